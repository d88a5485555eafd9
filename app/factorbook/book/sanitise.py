"""What an author's own HTML may contain. Formulas and figures are put in after it is cleaned."""

import re
from collections.abc import Mapping
from functools import lru_cache
from html.parser import HTMLParser

import nh3
from frozendict import frozendict
from markupsafe import Markup

from factorbook.book import urls

TAGS = frozenset(nh3.ALLOWED_TAGS - {"area", "map"} | {"section", "tfoot"})
_EXTRA = {"*": {"id", "class", "style", "title", "lang", "dir"}, "a": {"name"}}
_EXTRA |= {"details": {"open"}, "data": {"value"}, "div": {"align"}, "p": {"align"}}
# Nothing that could lay an element over the page, or fetch from another host.
_STYLES = {"text-align", "color", "background-color", "font-weight", "font-style", "font-variant"}
_STYLES |= {"font-size", "width", "max-width", "height", "vertical-align", "white-space"}


def clean(html: str, served: Mapping[str, str] = frozendict()) -> str:
    """`served` gives the address of each file that the HTML links to."""
    return _cleaner(frozendict(served)).clean(html)


def without_links(html: Markup) -> Markup:
    """For HTML that is to go inside a link."""
    return Markup(re.sub(r"</?a\b[^>]*>", "", html))


@lru_cache(maxsize=16)
def _cleaner(served: Mapping[str, str]) -> nh3.Cleaner:
    def attribute(tag: str, name: str, value: str) -> str:
        if name not in ("href", "src"):
            return value
        return served.get(value) or (urls.on_site(value) if re.match("/(?!/)", value) else value)

    allowed = nh3.ALLOWED_ATTRIBUTES
    return nh3.Cleaner(
        tags=TAGS,
        attributes={tag: allowed.get(tag, set()) | _EXTRA.get(tag, set()) for tag in {*TAGS, "*"}},
        attribute_filter=attribute,
        filter_style_properties=_STYLES,
    )


class Survey(HTMLParser):
    """The tags, ids and addresses in a piece of HTML."""

    def __init__(self) -> None:
        super().__init__()
        self.tags: list[str] = []
        self.ids: list[str] = []
        self.addresses: list[tuple[str, str]] = []  # (tag, address)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tags.append(tag)
        for name, value in attrs:
            if value and (name == "id" or (tag, name) == ("a", "name")):
                self.ids.append(value)
            elif value and (tag, name) in (("a", "href"), ("img", "src")):
                self.addresses.append((tag, value))

    def handle_endtag(self, tag: str) -> None:
        self.tags.append(tag)

    @property
    def refused(self) -> list[str]:
        return [tag for tag in self.tags if tag not in TAGS]


def survey(html: str) -> Survey:
    found = Survey()
    # Python's parser raises on a marked section that it does not know.
    found.feed(html.replace("<![", "<!"))
    return found
