"""What a link leads to: its label, for a link with no text, and whether it is there at all."""

import re
from contextlib import suppress
from hashlib import blake2b
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from markupsafe import Markup

from factorbook import figures
from factorbook.book import urls
from factorbook.book.folder import stamp
from factorbook.book.lesson import Lesson, Link
from factorbook.book.outline import PAGE_IDS, Target
from factorbook.bundled import STATIC
from factorbook.errors import FactorbookError, unknown
from factorbook.figures.base import Figure
from factorbook.questions.practice import kind_named

if TYPE_CHECKING:
    from factorbook.book.entry import Entry
    from factorbook.book.render import Author


def label(href: str, author: "Author") -> Markup:
    """As in "Figure 5.2" or "Lesson 5". Needs only the outline of the lesson linked to."""
    here = author.lesson.entry
    to = urls.destination(href, here.slug)
    match to and (*to.segments, to.anchor):
        case "lessons", slug, "":
            return Markup(f"Lesson\u00a0{here.book.entry(slug).number}")
        case ("lessons", slug, id) | ("figures", slug, id, _):
            there = here.book.entry(slug)
            # Not a heading's own empty links, or two headings could cite each other forever.
            text = _target(there, id).label.replace("[](", "(") or id
            text = re.sub(r"^(\w+) (?=\d)", "\\1\u00a0", text)  # the number stays with its word
            return there.author.at(author.line).label(text)  # with that lesson's macros
    raise FactorbookError(f"The link to {href} has no text, and only a lesson's parts have labels.")


def attach(href: str, lesson: Lesson) -> str:
    """Add the file that a link leads to to those that the lesson serves, and give its address."""
    entry = lesson.entry
    name = _file(href, entry)
    lesson.files.add(name)
    # A changed image gets a new address, or an open page would go on showing the old one.
    version = blake2b(str(stamp(entry.book.folder.root / name)).encode(), digest_size=4)
    address = urls.address(
        "files", entry.slug, *name.split("/"), query={"v": [version.hexdigest()]}
    )
    return address + "".join(href.partition("#")[1:])


def _file(href: str, entry: "Entry") -> str:
    path = unquote(re.split("[?#]", href)[0]).replace("\\", "/")  # as typed on Windows
    # Every page's address is without an extension, so this spares most links a look at the disk.
    if "." not in path or urls.destination(href, entry.slug) is None:
        raise FactorbookError(f"The book has no page at {path}. See its contents for the address.")
    return entry.book.folder.attachment(path, entry.file)


def follow(link: Link, author: "Author") -> None:
    """Raise an error unless the link leads somewhere."""
    here = author.lesson.entry
    book, to = here.book, urls.destination(link.href, here.slug)
    if to is None:
        if link.is_image:
            raise FactorbookError("Pages load nothing from another host. Copy the image in.")
        return
    with suppress(FactorbookError):
        if _file(link.href, here):
            return
    match to.segments:
        case "lessons", slug if "." not in slug or any(e.slug == slug for e in book.entries):
            entry = book.entry(slug)
            if to.anchor and to.anchor not in PAGE_IDS:
                _target(entry, to.anchor)
        case "figures", slug, id:
            there = book.lesson(slug)
            if id not in there.figures:
                raise unknown("live figure", id, there.figures, f"in {there.entry.file.name}")
            _open(there.figures[id].figure, to.query)
        case "models", name, kind:
            _open(figures.build(kind, book.model(name), {}, author), to.query)
        case "practice", kind if kind != "worksheet":
            kind_named(kind)
        case "static", *rest if ".." not in rest and STATIC.joinpath(*rest).is_file():
            pass
        case _ if to.path not in urls.FIXED_PATHS:
            _file(link.href, here)


def _target(entry: "Entry", id: str) -> Target:
    targets = entry.outline.targets
    if id not in targets:
        raise unknown("anchor", id, targets, f"in {entry.file.name}")
    return targets[id]


def _open(figure: Figure[Any], query: str) -> None:
    if error := figure.respond(query).error:
        raise error
