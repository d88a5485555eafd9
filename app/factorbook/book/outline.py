"""The first pass over a lesson: ids and numbers, with nothing typeset and no model loaded.

It is cheap, so a lesson can ask for "Figure 5.2" of another without compiling it.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, pairwise

from markdown_it.token import Token

from factorbook.book import equations, markdown, sanitise
from factorbook.book.markdown import line_of
from factorbook.errors import FactorbookError, unknown
from factorbook.formats import located_yaml
from factorbook.formats.located_yaml import Document

_ID = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,79}")
_FOOTNOTE_ID = re.compile(r"fn(ref)?\d+")
# The ids of the page around the article.
PAGE_IDS = frozenset({"main"})


@dataclass(frozen=True)
class Target:
    """Something that a link can lead to. Its `label` is Markdown."""

    id: str
    label: str = ""
    number: str = ""


class Outline:
    """The tokens, with `meta["target"]` on those that have an id and `meta["error"]` on faults."""

    def __init__(self, body: str, number: int | None, title: str):
        self.tokens = _without_title(markdown.parse(body), title)
        self.targets: dict[str, Target] = {}
        self.equations: dict[str, Target] = {}  # by \label
        self._number = number
        self._counts: Counter[str] = Counter()
        self._chosen: dict[str, int] = {}
        # Ids that the author chose come first, so that no generated one can take them.
        for serial, token in enumerate(markdown.walk(self.tokens)):
            if token.type == "picture" and not token.block:
                token.meta["serial"] = serial  # to keep the ids inside it apart from others'
            self._reserve(token)
        for token, following in pairwise([*self.tokens, Token("end", "", 0)]):
            self._place(token, following)
        for token in markdown.walk(self.tokens):
            if token.type == "math_display":
                self._number_rows(token)

    def _number_rows(self, formula: Token) -> None:
        formula.meta |= {"numbers": [], "ids": []}
        for row in equations.rows(formula.content):
            number = row.tag
            if row.is_counted:
                self._counts["Equation"] += 1
                formula.meta["numbers"].append(number := str(self._counts["Equation"]))
            for label in row.labels if number else ():
                if label in self.equations:
                    message = f'Another equation has the label "{label}". Rename one of them.'
                    formula.meta["error"] = FactorbookError(message)
                    continue
                target = self._target(slug(label) or "equation", f"Equation {number}", number)
                self.equations[label] = target
                formula.meta["ids"].append(target.id)

    def cited(self, command: str, label: str) -> tuple[Target, str]:
        r"""The equation that `\eqref` or `\ref` refers to, and the text that stands for it."""
        if not (target := self.equations.get(label.strip())):
            raise unknown(r"\label", label, self.equations, "on a numbered equation of this lesson")
        return target, f"({target.number})" if command == "eqref" else target.number

    def _reserve(self, token: Token) -> None:
        try:
            if token.type in ("figure", "question"):
                self._choose(token, *_block_id(token))
            elif token.type == "picture" and token.block:
                self._choose(token, comment(token.content, "id"), line_of(token))
            elif token.type in ("html_block", "html_inline"):
                self.targets |= {id: Target(id) for id in sanitise.survey(token.content).ids}
        except FactorbookError as error:
            token.meta["error"] = error

    def _choose(self, token: Token, id: object, line: int) -> None:
        if not id and token.type == "question":
            raise FactorbookError('A question needs an "id", such as "id: first-try".')
        if not id:
            return
        if not isinstance(id, str) or not _ID.fullmatch(id):
            message = "An id is a letter, then up to 79 letters, digits, hyphens or underscores."
            raise FactorbookError(message, line=line)
        if self._is_taken(id):
            owner = f"on line {self._chosen[id]}" if id in self._chosen else "by the page"
            message = f'The id "{id}" is already used {owner}. Choose another.'
            raise FactorbookError(message, line=line)
        token.meta["id"], self._chosen[id] = id, line

    def _place(self, token: Token, following: Token) -> None:
        if token.type == "heading_open":
            words = markdown.words_of([following])
            self._add(token, slug(words) or "section", following.content)
        elif token.type == "blockquote_open" and token.meta:
            name = markdown.plain_text(token.meta["name"] or token.meta["rest"])
            self._count(token, token.meta["kind"], slug(name) and f"{token.meta['kind']} {name}")
        elif token.type == "figure":
            named = re.fullmatch(r"[\w .]+(-\w+)*", token.meta["model"])  # and not spelt in arrows
            self._count(token, "Figure", f"{token.meta['kind']} {named[0] if named else 'figure'}")
        elif token.type in ("picture", "algorithm", "question"):
            self._count(token, token.type.replace("picture", "figure").capitalize())

    def _count(self, token: Token, kind: str, name: str = "") -> None:
        self._counts[kind] += 1
        place = self._counts[kind]
        is_plain = kind == "Question" or self._number is None
        number = str(place) if is_plain else f"{self._number}.{place}"
        shown = "" if kind == "Proof" else number
        self._add(token, slug(name or f"{kind} {number}"), f"{kind} {shown}".strip(), shown)

    def _add(self, token: Token, stem: str, label: str, number: str = "") -> None:
        token.meta["target"] = self._target(stem, label, number, token.meta.get("id", ""))

    def _target(self, stem: str, label: str, number: str, chosen: str = "") -> Target:
        candidates = (
            stem if n == 1 else f"{stem}-{n}" for n in count(self._counts[f"#{stem}"] + 1)
        )
        id = chosen or next(each for each in candidates if not self._is_taken(each))
        self._counts[f"#{stem}"] += not chosen
        self.targets[id] = Target(id, label, number)
        return self.targets[id]

    def _is_taken(self, id: str) -> bool:
        used = id in self._chosen or id in self.targets or id in PAGE_IDS
        return used or bool(_FOOTNOTE_ID.fullmatch(id))


def slug(words: str) -> str:
    """Lower-case words joined by hyphens, in any script."""
    words = re.sub("['’]", "", unicodedata.normalize("NFC", words).lower())
    kept = (char if unicodedata.category(char)[0] in "LMN" else " " for char in words)
    return "-".join("".join(kept).split())[:80].rstrip("-")


def comment(code: str, key: str) -> str:
    """The text of a picture's `% key:` line."""
    found = re.search(rf"(?<!\\)%+[ \t]*{key}:(.*)", code, re.IGNORECASE)
    return found[1].strip() if found else ""


def title_heading(tokens: Sequence[Token]) -> Token | None:
    """The text of the first `#` heading that is not inside a quote or a list."""
    pairs = pairwise(tokens)
    return next(
        (text for tag, text in pairs if (tag.tag, tag.nesting, tag.level) == ("h1", 1, 0)), None
    )


def _without_title(tokens: list[Token], title: str) -> list[Token]:
    """The page shows the title itself, so a heading that only says it again goes."""
    heading = title_heading(tokens)
    if not heading or heading.content.casefold() != title.casefold():
        return tokens
    at = tokens.index(heading)
    return tokens[: at - 1] + tokens[at + 2 :]


def _block_id(fence: Token) -> tuple[object, int]:
    """Read a live block's YAML, keep it on the token, and return its id with that id's line."""
    document: Document = located_yaml.parse(fence.content, line_of(fence) + 1)
    if not isinstance(document.value or {}, dict):
        raise FactorbookError('Expected "key: value" lines here.', line=document.line())
    fence.meta["document"] = document
    return (document.value or {}).get("id"), document.line("id")
