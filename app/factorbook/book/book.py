"""A folder of lessons and models, each prepared on first use and kept."""

import os
from collections.abc import Iterable
from pathlib import Path
from threading import RLock

from factorbook import formats
from factorbook.book.definitions import Definition, definitions
from factorbook.book.entry import Entry, FrontPage
from factorbook.book.folder import Folder, composed, read_text
from factorbook.book.front_matter import BookSettings
from factorbook.book.lesson import Lesson
from factorbook.book.ordering import in_reading_order
from factorbook.book.render import compile_lesson
from factorbook.engine.model import Model
from factorbook.errors import FactorbookError, unknown


class Book:
    """Opening a book reads its settings and its lessons' front matter, and compiles nothing.

    To follow an author's edits, open it again with the `earlier` one. It then keeps the models
    whose files are unchanged, and may be without lessons for a while.
    """

    def __init__(self, path: str | os.PathLike[str], earlier: "Book | None" = None):
        self.path = Path(path)
        self.folder = folder = Folder(self.path)
        if folder.problem and not earlier:
            raise folder.problem
        self.problems = [folder.problem] if folder.problem else []
        settings = self._settings(folder.settings)
        self.macros, self.subtitle = settings.macros, settings.subtitle
        self.notation = settings.notation
        self.entries = in_reading_order(Entry(self, file) for file in folder.lessons)
        self.front_page = FrontPage(self, folder.front_page) if folder.has_front_page else None
        self.pages = (*self.entries, self.front_page) if self.front_page else self.entries
        self._entries = self._by_slug(self.pages)
        self._model_files = self._by_name(folder.models)
        self.definitions = self._defined_in_lessons()
        self.model_names = (*self._model_files, *self.definitions)
        alone = self.entries[0] if folder.is_one_file and self.entries else None
        self.id = settings.id or (alone.slug if alone else folder.root.resolve().name)
        self.has_id = bool(settings.id)
        self.title = settings.title or (alone.plain_title if alone else folder.root.resolve().name)
        self._lessons: dict[str, Lesson] = {}
        self._models: dict[str, Model] = self._unchanged_models(earlier) if earlier else {}
        self._preparing = RLock()

    def entry(self, slug: str) -> Entry:
        if entry := self._entries.get(composed(slug)):
            return entry
        raise unknown("lesson", slug, (entry.slug for entry in self.entries))

    def lesson(self, slug: str) -> Lesson:
        entry = self.entry(slug)
        if entry.slug not in self._lessons:
            with self._preparing:
                if entry.slug not in self._lessons:
                    self._lessons[entry.slug] = compile_lesson(entry)
        return self._lessons[entry.slug]

    def is_compiled(self, slug: str) -> bool:
        return composed(slug) in self._lessons

    def model(self, name: str) -> Model:
        name = composed(name)
        if name not in self._models:
            # If two threads race to load it, both get the one that was stored first.
            self._models.setdefault(name, self._load(name))
        return self._models[name]

    def model_file(self, name: str) -> Path | None:
        return self._model_files.get(name)

    def _load(self, name: str) -> Model:
        if name in self._model_files:
            return formats.load(self._model_files[name])
        if name in self.definitions:
            return self.definitions[name].load()
        raise unknown("model", name, self.model_names, "in models/ or in a lesson")

    def _unchanged_models(self, earlier: "Book") -> dict[str, Model]:
        return {
            name: earlier._models[name]
            for name, file in self._model_files.items()
            if name in earlier._models
            and earlier.model_file(name) == file
            and earlier.folder.stamps[file] == self.folder.stamps[file]
        }

    def _defined_in_lessons(self) -> dict[str, Definition]:
        """The first under each name. A later one is reported where it stands."""
        found: dict[str, Definition] = {}
        for entry in self.pages:
            for each in definitions(entry.file, entry.body):
                if each.name not in self._model_files:
                    found.setdefault(each.name, each)
        return found

    def _settings(self, file: Path) -> BookSettings:
        text, unreadable = read_text(file) if file.exists() else ("", [])
        settings, remarks = BookSettings.read(text, file)
        self.problems += unreadable + remarks.problems
        self.line_of = remarks.document.line
        return settings

    def _by_slug(self, entries: Iterable[Entry]) -> dict[str, Entry]:
        found: dict[str, Entry] = {}
        for entry in entries:
            if first := found.get(entry.slug):
                self._clash(entry.file, f"the address /lessons/{entry.slug}", first.file)
            while entry.slug in found:  # it stays readable meanwhile
                entry.slug += f"-{entry.number}"
            found[entry.slug] = entry
        return found

    def _by_name(self, files: Iterable[Path]) -> dict[str, Path]:
        found: dict[str, Path] = {}
        for file in files:
            name = composed(formats.model_name(file) or "")
            if name and found.setdefault(name, file) != file:
                self._clash(file, f'the model name "{name}"', found[name])
        return found

    def _clash(self, file: Path, what: str, first: Path) -> None:
        message = f"{first.name} already has {what}. Rename one of the two files."
        self.problems.append(FactorbookError(message, file=file, line=1))
