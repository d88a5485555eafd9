"""The dialect's grammar: Markdown to tokens, each of which knows its line."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.parser_inline import RuleFuncInlineType
from markdown_it.renderer import RendererHTML
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from factorbook.book.equations import REFERENCE
from factorbook.book.formulas import STOP, formulas_plugin
from factorbook.book.spans import span_at, spans

CALLOUTS = (
    "Definition", "Theorem", "Lemma", "Proposition", "Corollary", "Example", "Remark", "Proof",
)  # fmt: skip
_CALLOUT = re.compile(
    rf"(?P<bold>\*\*|__)(?P<kind>{'|'.join(CALLOUTS)})"
    r"(?:\s*\((?P<name>.+?)\)|(?<=Proof)\s+(?P<rest>[^*]+?))?[.:]?(?P=bold)[.:]?[ \t]*",
    re.DOTALL,
)
LIVE_FENCE = re.compile(r"^[ \t]*(?:```+|~~~+) *\{\w", re.MULTILINE)
_ROLE = re.compile(r"\{([A-Za-z][\w-]*)\}(?=`)")
_FOOTNOTE = re.compile(r"\[\^([^\]\s]+)\](?![(\[])")
_DIRECTIVE = re.compile(r"\{([A-Za-z][\w-]*)\}\s*(.*)")


def parse(text: str) -> list[Token]:
    return parser().parse(text)


def parse_inline(text: str) -> list[Token]:
    """One `inline` token: the text is never read as a list, a quote or a heading."""
    return parser().parseInline(text)


def parse_blocks(text: str) -> list[Token]:
    """The blocks alone, with their text unread: the quickest way to a heading."""
    tokens: list[Token] = []
    parser().block.parse(text, parser(), {}, tokens)
    for fence in (token for token in tokens if token.type == "fence"):
        _mark_fence(fence)
    return tokens


def stock_html(tokens: Sequence[Token], at: int) -> str:
    """One token, as the library renders it."""
    md = parser()
    assert isinstance(md.renderer, RendererHTML)
    rule: Callable[..., str] = md.renderer.rules.get(tokens[at].type, md.renderer.renderToken)
    return rule(tokens, at, md.options, {})


def without_footnotes(text: str) -> str:
    return _FOOTNOTE.sub("", text)


def walk(tokens: Sequence[Token]) -> Iterator[Token]:
    for token in tokens:
        yield token
        yield from walk(token.children or ())


def closing(tokens: Sequence[Token], opening: int) -> int:
    """The place of the token that closes this one."""
    depth, at = 1, opening
    while depth:
        at += 1
        depth += tokens[at].nesting
    return at


def line_of(token: Token) -> int:
    return token.map[0] + 1 if token.map else 1


def plain_text(source: str) -> str:
    """The words alone, for a title bar or an id. A formula keeps its letters and signs."""
    return words_of(parse_inline(source))


def words_of(tokens: Sequence[Token]) -> str:
    return " ".join("".join(map(_words, walk(tokens))).split())


def _words(token: Token) -> str:
    if token.type.startswith("math_"):
        tex = re.sub(r"\\(?:(?:math|text|operator)[a-z]*|left|right|[^A-Za-z])", "", token.content)
        return re.sub(r"[{}\\]", "", tex) + str(token.meta.get("stop", ""))
    if token.type in ("softbreak", "hardbreak"):
        return " "
    return token.content if token.type in ("text", "code_inline") else ""


@cache
def parser() -> MarkdownIt:
    md = MarkdownIt("commonmark", {"maxNesting": 50, "typographer": True})
    md.enable(["table", "strikethrough", "smartquotes"])
    md.use(footnote_plugin, inline=False).use(formulas_plugin)
    md.inline.ruler.before("backticks", "role", _role)
    md.inline.ruler.before("escape", "reference", _reference)
    md.inline.ruler.after("footnote_ref", "lost_footnote", _lost_footnote)
    md.core.ruler.before("inline", "blocks", _mark_blocks)
    md.core.ruler.after("inline", "lines", _number_lines)
    md.core.ruler.before("footnote_tail", "stray_footnotes", _stray_footnotes)
    md.add_render_rule("table_open", lambda *_: '<div class="table"><table>')
    md.add_render_rule("table_close", lambda *_: "</table></div>\n")
    md.add_render_rule(
        "footnote_caption", lambda _, tokens, at, *__: str(tokens[at].meta["id"] + 1)
    )
    rules = dict(zip(md.inline.ruler.get_active_rules(), md.inline.ruler.getRules(), strict=True))
    for name in ("formula", "role", "reference", "lost_footnote", "link", "image", "html_inline"):
        md.inline.ruler.at(name, _noting_offset(rules[name]))
    md.parse("Rules are compiled on first use, which two threads must not do at once.")
    return md


def _role(state: StateInline, silent: bool) -> bool:
    name = _ROLE.match(state.src, state.pos)
    code = name and span_at(state.src, name.end())
    if not name or not code or code.end > state.posMax:
        return False
    stop = STOP.match(state.src, code.end, state.posMax)
    if not silent:
        token = state.push("role", "", 0)
        token.meta["stop"] = stop[0] if stop else ""
        token.info, token.content = name[1], " ".join(code.content.replace(r"\|", "|").split())
    state.pos = stop.end() if stop else code.end
    return True


def _reference(state: StateInline, silent: bool) -> bool:
    use = REFERENCE.match(state.src, state.pos, state.posMax)
    if use:
        if not silent:
            state.pending = re.sub(r"~\Z", "\u00a0", state.pending)  # as in Equation~\ref{bayes}
            token = state.push("equation_reference", "", 0)
            token.info, token.content = use.groups()
        state.pos = use.end()
    return bool(use)


def _lost_footnote(state: StateInline, silent: bool) -> bool:
    """A footnote mark that the rule before this one found no text for."""
    mark = _FOOTNOTE.match(state.src, state.pos, state.posMax)
    if mark:
        if not silent:
            state.push("lost_footnote", "", 0).content = mark[1]
        state.pos = mark.end()
    return bool(mark)


def _stray_footnotes(state: StateCore) -> None:
    """The library drops a footnote that is never cited, or is written twice, without a word."""
    seen: set[str] = set()
    for token, following in pairwise(state.tokens.copy()):
        if token.type == "footnote_reference_open":
            label = token.meta["label"]
            is_repeated, is_cited = label in seen, state.env["footnotes"]["refs"][f":{label}"] >= 0
            if is_repeated or not is_cited:
                kind = "repeated_footnote" if is_repeated else "spare_footnote"
                line = token.map or following.map
                state.tokens.append(Token(kind, "", 0, content=label, map=line, block=True))
            seen.add(label)


def _noting_offset(rule: RuleFuncInlineType) -> RuleFuncInlineType:
    def noting(state: StateInline, silent: bool) -> bool:
        offset, count = state.pos, len(state.tokens)
        matched = rule(state, silent)
        for token in state.tokens[count:]:
            token.meta.setdefault("offset", offset)
        return matched

    return noting


def _number_lines(state: StateCore) -> None:
    for token in state.tokens:
        breaks = [found.start() for found in re.finditer("\n", token.content)]
        for child in token.children or ():
            line = line_of(token) - 1 + bisect_left(breaks, child.meta.get("offset", 0))
            child.map = [line, line + 1]


def _mark_blocks(state: StateCore) -> None:
    """Give the dialect's own blocks token types of their own."""
    marked: list[Token] = []
    for token in state.tokens:
        if token.type == "fence":
            _mark_fence(token)
        marked.append(token)
        types = [each.type for each in marked[-4:]]
        if types == ["blockquote_open", "paragraph_open", "inline", "paragraph_close"]:
            _mark_callout(marked[-4], marked[-2])
        if token.type == "paragraph_close" and "tikzpicture" in marked[-2].content:
            marked[-3:] = _lift_pictures(*marked[-3:])
    state.tokens = marked


def _mark_fence(fence: Token) -> None:
    if directive := _DIRECTIVE.fullmatch(fence.info.strip()):
        name, argument = directive.groups()
        if name == "question":
            fence.type, fence.meta = "question", {"kind": argument}
        elif name == "model":
            fence.type, fence.meta = "model", {"name": argument}
        else:
            fence.type, fence.meta = "figure", {"kind": name, "model": argument}
    elif fence.info.split()[:1] == ["algorithm"]:
        fence.type = "algorithm"


def _mark_callout(quote: Token, inline: Token) -> None:
    if (head := _CALLOUT.match(inline.content)) and inline.map:
        quote.meta = {"kind": head["kind"], "name": head["name"] or "", "rest": head["rest"] or ""}
        inline.content = inline.content[head.end() :]
        inline.map = [inline.map[0] + head[0].count("\n"), inline.map[1]]


def _lift_pictures(opening: Token, inline: Token, closing: Token) -> Iterator[Token]:
    """Cut a paragraph around its pictures, since a figure cannot sit inside one."""
    text, position = inline.content, 0

    def lines_from(offset: int) -> list[int]:
        line = line_of(inline) - 1 + text.count("\n", 0, offset)
        return [line, line + 1]

    def paragraph(start: int, end: int) -> list[Token]:
        words = text[start:end].lstrip()
        piece = inline.copy(content=words.rstrip(), map=lines_from(end - len(words)), children=[])
        return [opening.copy(), piece, closing.copy()] if words else []

    for span in spans(text):
        if span.is_picture:
            yield from paragraph(position, span.start)
            yield Token(
                "picture", "", 0, content=span.content, map=lines_from(span.start), block=True
            )
            position = span.end
    yield from paragraph(position, len(text))
