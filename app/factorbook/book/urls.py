"""The addresses of a book's pages."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import quote, unquote, urlencode, urljoin, urlsplit

from factorbook.errors import FactorbookError

# The pages that every book has, whatever its lessons and models.
FIXED_PATHS = frozenset({
    "/", "/search", "/glossary", "/notation", "/practice", "/practice/worksheet", "/playground",
    "/progress", "/openapi.json", "/healthz",
})  # fmt: skip
# The front page has figures and files as a lesson does, so it has a slug too.
FRONT_SLUG = "_front"


# In the environment, so that every process which the server starts makes the same addresses.
_PREFIX = "FACTORBOOK_PREFIX"


def prefix() -> str:
    """The path under which the book is served, such as /pgm; empty at the root."""
    return os.environ.get(_PREFIX, "")


def set_prefix(text: str) -> None:
    """Before any page is made, for pages are kept."""
    path = f"/{text.strip('/')}".rstrip("/")
    if not re.fullmatch(r"(/[A-Za-z0-9_~-][A-Za-z0-9._~-]*)*", path):
        raise FactorbookError("--prefix takes a path such as /pgm, of letters, digits and ._~-")
    os.environ[_PREFIX] = path


def on_site(path: str) -> str:
    """Every root-relative link in a lesson, generated or the author's own, goes through here."""
    return prefix() + path


def address(*segments: str, query: Mapping[str, Sequence[str]] | None = None) -> str:
    path = "".join("/" + quote(segment, safe="") for segment in segments)
    fields = urlencode(query or {}, doseq=True)
    return on_site(f"{path}?{fields}" if fields else path)


@dataclass(frozen=True)
class Destination:
    segments: tuple[str, ...]
    query: str
    anchor: str

    @property
    def path(self) -> str:
        return "/" + "/".join(self.segments)


def destination(href: str, slug: str) -> Destination | None:
    """Where a link in this lesson leads; None if that is another site."""
    is_from_root = slug == FRONT_SLUG and not href.startswith("#")
    try:
        url = urlsplit(urljoin("/" if is_from_root else f"/lessons/{quote(slug, safe='')}", href))
    except ValueError:
        raise FactorbookError(f'"{href[:80]}" is not a valid address.') from None
    if url.scheme or url.netloc:
        return None
    segments = tuple(unquote(segment) for segment in url.path.strip("/").split("/"))
    return Destination(segments, url.query, unquote(url.fragment))
