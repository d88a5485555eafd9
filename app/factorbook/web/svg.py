"""A drawing, and its nodes, edges and bars. Templates call these as `ui.NAME`.

As Jinja macros they were most of the cost of a click. Whatever an author or a reader wrote must go
through `_text`; the rest is numbers, and labels that are HTML already.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from frozendict import frozendict
from markupsafe import Markup, escape

from factorbook.draw.layout import Layout
from factorbook.draw.shapes import Box, Wire
from factorbook.engine.graph import Edge
from factorbook.figures.cards import BAR, ROW, Card, Cards
from factorbook.figures.labels import Label
from factorbook.figures.numbers import probability
from factorbook.figures.picture import Mark, Picture
from factorbook.web.accounts import account, edge_styles

Link = Callable[..., str]
Caller = Callable[[], str]  # the markup inside a template's `call` block
Bars = Mapping[str, Sequence[float]]

UNMARKED = Mark()
LINE = 13  # of a note
_PAN_TOOLS = (
    '<div class="pan-tools">'
    '<input type="search" placeholder="Find a node" aria-label="Find a node" autocomplete="off">'
    '<button type="button" class="button" data-zoom="0.8" aria-label="Zoom out">−</button>'
    '<button type="button" class="button" data-zoom="1.25" aria-label="Zoom in">+</button>'
    '<button type="button" class="button" data-zoom="fit">Fit</button>'
    '<span role="status"></span></div>'
)


def graph(
    picture: Picture,
    marks: Mapping[str, Mark] = frozendict(),
    edges: Mapping[Edge, str] = frozendict(),
    link: Link | None = None,
    extra: Sequence[tuple[Edge, Wire, str]] = (),
    annotated: bool = True,
    bounds: Box | None = None,
    caller: Caller = str,
) -> Markup:
    """With `link`, a click on a node is the action `node NAME`. `extra` is more edges, each with
    its wire and class, and what a caller puts inside is drawn on top. Without `annotated` no room
    is kept for notes; `bounds` makes room for anything else."""
    layers = [_wire(line, style) for _, line, style in extra]
    layers += [wires(picture.layout, edges), nodes(picture, marks, link)]
    layers += [notes(picture, marks) if annotated else "", caller()]
    box = bounds or (picture.annotated if annotated else picture.layout.bounds)
    return canvas(box, account(picture, edges, extra), caller=lambda: "".join(layers))


def canvas(box: Box, account: str, style: str = "graph", *, caller: Caller) -> Markup:
    """A drawing that shrinks a little to fit, and past that pans."""
    tag = f'<svg class="{style}" role="group" aria-label="{escape(account)}" viewBox="{box.view}">'
    return pan(box, lambda: f"{tag}{caller()}</svg>")


def pan(box: Box, caller: Caller) -> Markup:
    """The frame around a drawing. One too large for a screen can be zoomed and searched."""
    style, tools = (" large", _PAN_TOOLS) if box.width > 1110 or box.height > 760 else ("", "")
    width = round(box.width)
    return Markup(f'<div class="pan{style}" style="--width: {width}px">{tools}{caller()}</div>')


def wire(line: Wire, style: str) -> Markup:
    return Markup(_wire(line, style))


def wires(layout: Layout, edges: Mapping[Edge, str]) -> Markup:
    """`edges` gives some of them a class: open, blocked, lit, faint, ghost, cut or right."""
    return Markup("".join([_wire(line, edges.get(e, "")) for e, line in layout.wires.items()]))


def shape(box: Box, label: Label) -> Markup:
    """A node's outline and label. The ring shows when it is asked about."""
    return Markup(_shape(box, label))


def spoken(label: Label, mark: Mark) -> str:
    return ", ".join(filter(None, (label.text, mark.says, mark.note)))


def nodes(picture: Picture, marks: Mapping[str, Mark], link: Link | None) -> Markup:
    drawn = []
    for name in picture.layout.boxes:
        mark = marks.get(name, UNMARKED)
        tag, role = ("a", f'href="{link("node", name)}"') if link else ("g", 'role="img"')
        rest = _node(picture, name, mark.says, mark.note)
        drawn.append(f'<{tag} class="node {mark.style}" {role} {rest}</{tag}>')
    return Markup("".join(drawn))


def notes(picture: Picture, marks: Mapping[str, Mark]) -> Markup:
    drawn = []
    for name, mark in marks.items():
        if mark.note:
            spot, lines = picture.spots[name], mark.lines
            top = spot.box.y - LINE * (len(lines) - 1) / 2
            drawn.append(f'<text class="note {mark.style}" text-anchor="{spot.anchor}">')
            drawn += [
                f'<tspan x="{spot.x}" y="{top + LINE * i:.1f}">{_text(line)}</tspan>'
                for i, line in enumerate(lines)
            ]
            drawn.append("</text>")
    return Markup(f'<g aria-hidden="true">{"".join(drawn)}</g>')


def card_faces(
    cards: Cards,
    bars: Bars,
    ticks: Bars,
    link: Link,
    styles: Mapping[str, str],
    chosen: Mapping[str, str],
    tick_means: str,
) -> Markup:
    drawn = []
    for card in cards.cards:
        name = card.name
        drawn.append(_card_top(cards, card, styles.get(name, "")))
        for (state, said, before, after), p, old in zip(
            _card_rows(card), bars[name], ticks[name], strict=True
        ):
            shown = probability(p).replace("<", "&lt;")
            drawn.append(
                f'<a href="{link("state", name, state)}" '
                f'class="state{" chosen" if state == chosen.get(name) else ""}" '
                f'aria-label="{said}: {shown}, {tick_means} {probability(old)}" {before}'
                f'h{BAR * p:.1f}"/><path class="tick" d="M{card.bar + BAR * old:.1f} 4v17"/>'
                f"{after}{shown}</text></a>"
            )
        drawn.append("</g>")
    return Markup("".join(drawn))


@lru_cache(maxsize=4096)
def _card_top(cards: Cards, card: Card, style: str) -> str:
    name, box = card.name, card.box
    narrow = (cards.narrow or cards.wide).corners[name]
    badge = f'<text class="badge" x="{box.width - 10}" y="19">do</text>' if style == "set" else ""
    return (
        f'<g class="card {style}" data-node="{_text(name)}" role="group" '
        f'aria-label="{_text(spoken(card.label, Mark(says=style)))}" '
        f'style="--at: {cards.wide.corners[name]}; --narrow-at: {narrow}">'
        f'<rect class="shape" width="{box.width}" height="{box.height}" rx="8"/>'
        f'<text class="title" x="10" y="20">{card.label.svg}</text>{badge}'
    )


@lru_cache(maxsize=4096)
def _card_rows(card: Card) -> list[tuple[str, str, str, str]]:
    """Each state, its spoken name, and the markup before and after the lengths of its bar."""
    width, middle = card.box.width, f"{card.bar} {ROW / 2}"
    return [
        (
            state,
            _text(f"{card.label.text} = {state}"),
            f'transform="translate(0 {top})">'
            f'<rect class="hit" x="3" width="{width - 6}" height="{ROW}" rx="4"/>'
            f'<text x="10" y="17">{_text(text)}</text>'
            f'<path class="track" d="M{middle}h{BAR}"/><path class="bar" d="M{middle}',
            f'<text class="value" x="{width - 9}" y="17">',
        )
        for state, text, top in card.rows
    ]


@lru_cache(maxsize=2048)
def _node(picture: Picture, name: str, says: str, note: str) -> str:
    """The end of its opening tag, and all that is inside."""
    box, label = picture.layout.boxes[name], picture.labels[name]
    said = _text(spoken(label, Mark("", note, says)))
    return f'data-node="{_text(name)}" aria-label="{said}">{_shape(box, label)}'


def _wire(line: Wire, style: str) -> str:
    return (
        f'<g class="edge {style}"><path d="{line.path}"/><path class="head" d="{line.head}"/></g>'
    )


def _shape(box: Box, label: Label) -> str:
    return (
        f'<rect class="ring" {box.ring}/><rect class="shape" {box.rect}/>'
        f'<text class="{"symbol" if label.is_symbol else "word"}" {box.centre} aria-hidden="true">'
        f"{label.svg}</text>"
    )


@lru_cache(maxsize=16384)
def _text(text: str) -> str:
    return escape(text)


PIECES = (
    account,
    edge_styles,
    graph,
    canvas,
    pan,
    wire,
    wires,
    shape,
    spoken,
    nodes,
    notes,
    card_faces,
)
