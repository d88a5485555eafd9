"""A book's files: which there are, which a reader may have, and whether any has changed."""

import os
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from factorbook.errors import FactorbookError, TooLarge, unknown

Stamp = tuple[int, ...]  # differs after any save; empty for a file that is not there

MOST_BYTES = 2_000_000  # of a lesson, or of book.yaml
_PARTS = ("lessons", "models", "data")
_MARKDOWN = (".md", ".markdown")


class Folder:
    """The files as they were when it was opened. `path` is the folder, or one lesson in it."""

    def __init__(self, path: Path):
        self.path, self.root = path, path
        self.is_one_file = _is_markdown(path) and not path.is_dir()
        if self.is_one_file:
            in_lessons = path.absolute().parent.name == "lessons"
            self.root = Path(os.path.normpath(path.parent / "..")) if in_lessons else path.parent
        self.settings = self.root / "book.yaml"
        self.front_page = self.root / "index.md"
        self.stamps = self._stamp_sources()
        self._linked: dict[Path, Stamp] = {}
        self.lessons = self._lessons(self.stamps)
        self.models = [file for file in self.stamps if file.parent == self.root / "models"]

    @property
    def problem(self) -> FactorbookError | None:
        """Why this is not a book."""
        if self.lessons:
            return None
        if not self.path.exists():
            return FactorbookError("There is no such file or folder.", file=self.path)
        message = (
            "There are no lessons here. A book is a folder with lessons/*.md, or one .md file."
        )
        return FactorbookError(message, file=self.path)

    @property
    def has_front_page(self) -> bool:
        return not self.is_one_file and bool(self.stamps[self.front_page])

    def data_file(self, name: str) -> Path:
        """A name is looked up among the files of data/, so it can lead nowhere else."""
        files = {composed(file.name): file for file in _files(self.root / "data")}
        if not (file := files.get(composed(name))):
            raise unknown("file", name, files, "in data/")
        if file.resolve().parent != self.root.resolve() / "data":
            raise FactorbookError(f'"{name}" is a link that leads out of data/. Copy the file in.')
        return file

    def attachment(self, path: str, lesson: Path) -> str:
        """The name from the book's root of a file that a lesson links to, if readers may have it.

        The path starts from beside the lesson, or else from the root.
        """
        root = os.path.abspath(self.root)  # noqa: PTH100 (Path.resolve would follow links)
        starts = [self.root] if path.startswith("/") else [lesson.parent, self.root]
        spellings = [path, *(unicodedata.normalize(form, path) for form in ("NFC", "NFD"))]
        tried = [
            Path(os.path.normpath(start.absolute() / each.lstrip("/")))
            for start in starts
            for each in spellings
        ]
        inside = [file for file in tried if file.is_relative_to(root)]
        for file in inside:
            self._linked.setdefault(file, stamp(file))
            if os.path.isfile(file):  # noqa: PTH113 (Path.is_file raises on a name too long)
                name = file.relative_to(root).as_posix()
                self.servable(name)
                return name
        if not inside:
            raise FactorbookError("This is outside the book's folder. Copy the file in.")
        nearby = {file.name for each in inside for file in _files(each.parent)}
        raise unknown("page or file", inside[0].name, nearby, "there")

    def servable(self, name: str) -> Path:
        """The real file behind this name, unless it is one that readers must never see."""
        root, file = self.root.resolve(), Path(os.path.realpath(self.root / name))
        if not file.is_relative_to(root):
            raise FactorbookError("This is a link out of the book's folder. Copy the file in.")
        for each in (Path(name), file.relative_to(root)):
            if any(part.startswith(".") for part in each.parts):
                raise FactorbookError("Hidden files are not served. Take the dot off its name.")
            if any(suffix.lower().rstrip("~#") in _MARKDOWN for suffix in each.suffixes):
                raise FactorbookError(
                    "Markdown is not served, since it may hold answers. "
                    "Link to a lesson by its address: /lessons/NAME for 01-NAME.md."
                )
        if not file.is_file():
            raise FactorbookError("This file is no longer there.")
        return file

    def has_changed(self) -> bool:
        linked = self._linked.copy().items()  # a lesson being compiled may add to them
        return self._stamp_sources() != self.stamps or any(stamp(f) != s for f, s in linked)

    def places(self) -> set[Path]:
        """The folders in which a change would matter."""
        linked = {file.parent for file in self._linked.copy()}
        return {each for each in {self.root, *self._parts(), *linked} if os.path.isdir(each)}  # noqa: PTH112

    def _parts(self) -> list[Path]:
        return [self.root / part for part in _PARTS]

    def _lessons(self, files: Iterable[Path]) -> list[Path]:
        if self.is_one_file:
            return [self.path] if self.stamps[self.path] else []
        return [f for f in files if f.parent == self.root / "lessons" and _is_markdown(f)]

    def _stamp_sources(self) -> dict[Path, Stamp]:
        lessons, models, data = map(_files, self._parts())
        whole = [self.front_page, *filter(_is_markdown, lessons)]
        pages = [self.path] if self.is_one_file else whole
        return {file: stamp(file) for file in (self.settings, *pages, *models, *data)}


def read_text(file: Path) -> tuple[str, list[FactorbookError]]:
    """A file's text; or no text, and the reason."""
    try:
        if file.stat().st_size > MOST_BYTES:
            message = f"This file is over the limit of {MOST_BYTES:,} bytes. Split it."
            return "", [TooLarge(message, file=file, line=1)]
        return file.read_text(encoding="utf-8-sig"), []
    except UnicodeDecodeError as error:
        message = "This is not UTF-8 text. Save it as UTF-8."
        line = error.object.count(b"\n", 0, error.start) + 1
    except OSError as error:
        message, line = f"Cannot read this: {error.strerror}.", 1
    return "", [FactorbookError(message, file=file, line=line)]


def stamp(file: Path) -> Stamp:
    try:
        status = file.stat()
    except (OSError, ValueError):
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def composed(name: str) -> str:
    """A name as a link would have it: macOS stores é as two characters, and keyboards type one."""
    return unicodedata.normalize("NFC", name)


def _is_markdown(file: Path) -> bool:
    return file.suffix.lower() in _MARKDOWN


def _files(folder: Path) -> list[Path]:
    """Without hidden files, or the lock files that Word and Excel keep beside an open one."""
    with suppress(OSError, ValueError), os.scandir(folder) as listing:
        names = sorted(each.name for each in listing if os.path.isfile(each))  # noqa: PTH113
        return [folder / name for name in names if not name.startswith((".", "~$"))]
    return []
