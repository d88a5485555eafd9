"""Markdown rules that keep a formula whole, whatever its lines and bars look like."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline

from factorbook.book.spans import Span, span_at, spans

MOST_LINES = 1000  # of one formula or picture
_NEARBY = 24  # lines to search before going as far as that
SHORT = 40  # a formula up to this long is kept on one line with the punctuation after it
_LINE_END = re.compile(r"[ \t]*(?:\n|\Z)")
STOP = re.compile(r"[.,;:?)]+")
# The parser has already replaced every NUL in the source, so one can stand in for a bar.
_BAR = "\0"


def formulas_plugin(md: MarkdownIt) -> None:
    md.core.ruler.before("block", "hide_bars", _hide_bars)
    md.core.ruler.after("block", "restore_bars", _restore_bars)
    md.block.ruler.before("lheading", "formula_paragraph", _paragraph)
    md.block.ruler.before("lheading", "end_of_table", _end_of_table, {"alt": ["blockquote"]})
    md.inline.ruler.before("escape", "formula", _formula)


def _formula(state: StateInline, silent: bool) -> bool:
    span = span_at(state.src, state.pos) if state.src[state.pos] in "$\\" else None
    if not span or span.end > state.posMax:
        return False
    source = state.src[span.start : span.end]
    short = span.kind == "inline" and len(source) <= SHORT
    stop = STOP.match(state.src, span.end, state.posMax) if short else None
    if not silent and span.kind == "unclosed" and not _stands_apart(state.src, span):
        state.pending += source
    elif not silent:
        token = state.push("picture" if span.is_picture else f"math_{span.kind}", "", 0)
        token.content, token.markup = span.content, source
        token.meta["stop"] = stop[0] if stop else ""
    state.pos = stop.end() if stop else span.end
    return True


def _stands_apart(text: str, span: Span) -> bool:
    """Whether an opener begins or ends its line, as the $$ of "a $$ restaurant" does not."""
    at = span.start
    while at and text[at - 1] in " \t":
        at -= 1
    return not at or text[at - 1] == "\n" or bool(_LINE_END.match(text, span.end))


def _hide_bars(state: StateCore) -> None:
    """Keep the bars of a formula, role or code span from parting the cells of a table."""
    state.src = "\n".join(_hidden(line) if "|" in line else line for line in state.src.split("\n"))


def _hidden(line: str) -> str:
    characters = list(line)
    for span in spans(line):
        # In code, \| is the table's own way to write a bar. In math it is a double bar.
        bar = r"(?<!\\)\|" if span.kind == "code" else r"\|"
        characters[span.start : span.end] = re.sub(bar, _BAR, line[span.start : span.end])
    return "".join(characters)


def _restore_bars(state: StateCore) -> None:
    for token in state.tokens:
        token.content, token.info = token.content.replace(_BAR, "|"), token.info.replace(_BAR, "|")


def _end_of_table(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A display formula straight under a table is not one more row."""
    if not silent or state.parentType != "table":
        return False
    text = _text(state, line)
    return text.startswith("$$") and "|" not in text


def _paragraph(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A paragraph with a formula of several lines, none of which may start a list or a quote."""
    line, held = start, False
    while line == start or (line < end and not _interrupts(state, line, end)):
        last = _last_line_held(state, line, end)
        line, held = last + 1, held or last > line
    if held:
        state.push("paragraph_open", "p", 1).map = [start, line]
        inline = state.push("inline", "", 0)
        inline.content = state.getLines(start, line, state.blkIndent, False).strip()
        inline.map, inline.children = [start, line], []
        state.push("paragraph_close", "p", -1)
        state.line = line
    return held


def _interrupts(state: StateBlock, line: int, end: int) -> bool:
    if state.isEmpty(line) or re.fullmatch(r"=+\s*", _text(state, line)):
        return True
    if not 0 <= state.sCount[line] <= state.blkIndent + 3:
        return False
    outer, state.parentType = state.parentType, "paragraph"
    found = any(rule(state, line, end, True) for rule in state.md.block.ruler.getRules("paragraph"))
    state.parentType = outer
    return found


def _last_line_held(state: StateBlock, first: int, end: int, reach: int = _NEARBY) -> int:
    """The first line, from `first` on, that does not end inside a formula or code span."""
    if not _leaves_open(_text(state, first)):
        return first
    text, last = "\n".join(_lines_ahead(state, first, min(end, first + reach))), first
    for span in spans(text):
        opens, closes = (first + text.count("\n", 0, at) for at in (span.start, span.end))
        if opens > last:
            break
        if span.kind == "unclosed" and reach < MOST_LINES and not _reopens(text, span):
            return _last_line_held(state, first, end, MOST_LINES)
        if span.kind == "display" or _may_run_on(state, span, range(opens + 1, closes + 1), end):
            last = closes
    return last


def _reopens(text: str, span: Span) -> bool:
    """Whether an unclosed opener comes again, so that no later closer can be its own."""
    opener = text[span.start : span.end]
    return opener != "$$" and opener in text[span.end :].replace("\\\\", "")


def _leaves_open(line: str) -> bool:
    closed = [span for span in spans(line) if span.kind != "unclosed"]
    openers = re.compile(r"[$`]|\\begin|\\[(\[]")
    inside = sum(len(openers.findall(line, span.start, span.end)) for span in closed)
    return len(openers.findall(line)) > inside


def _may_run_on(state: StateBlock, span: Span, lines: range, end: int) -> bool:
    """Inline math runs over what looks like a list or quote, but not out of its own list item."""
    return all(
        not _interrupts(state, line, end)
        or (span.kind == "inline" and state.sCount[line] >= state.blkIndent)
        for line in lines
    )


def _lines_ahead(state: StateBlock, first: int, end: int) -> Iterator[str]:
    for line in range(first, end):
        text = _text(state, line)
        if line > first and re.match(r"```|~~~|#{1,6} ", text):
            return
        yield text


def _text(state: StateBlock, line: int) -> str:
    """A line without its indentation and the markers of the quotes and lists around it."""
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]
