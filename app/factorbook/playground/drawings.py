"""A model's picture as a file of its own, in SVG or TikZ."""

import re

from markupsafe import Markup

from factorbook.draw.shapes import Box, Point, Wire
from factorbook.figures.labels import Label
from factorbook.figures.picture import SYMBOL_SIZE, WORD_SIZE, Picture
from factorbook.typeset.tex import escape_tex

INK, EDGE = "#22211e", "#75736b"
SERIF = "'Source Serif 4', Georgia, serif"
POINTS_PER_PIXEL = 0.72  # which sets a word in a node at TeX's 10 pt


def svg(picture: Picture) -> str:
    """It needs no style sheet, and brings its own white ground."""
    bounds, wires = picture.layout.bounds, picture.layout.wires.values()
    size = f'width="{bounds.width:.0f}" height="{bounds.height:.0f}"'
    view = f"{bounds.left:.1f} {bounds.top:.1f} {bounds.width:.1f} {bounds.height:.1f}"
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="{view}" role="img">',
        Markup("<title>{}</title>").format(picture.account),
        f'<rect {bounds.rect} fill="#fff"/>',
        f'<g fill="none" stroke="{EDGE}" stroke-width="1.4">',
        *(f'<path d="{wire.path}"/>' for wire in wires),
        *(f'<path d="{w.head}" fill="{EDGE}" stroke-width="0.6"/>' for w in wires if w.directed),
        f'</g>\n<g font-family="{SERIF}" text-anchor="middle" fill="{INK}">',
        *(_svg_node(box, picture.labels[name]) for name, box in picture.layout.boxes.items()),
        "</g>\n</svg>\n",
    ]
    return "\n".join(lines)


def tikz(picture: Picture) -> str:
    """It needs TikZ and amsmath, and no library."""
    ids = {name: f"n{i}" for i, name in enumerate(picture.graph.nodes, start=1)}
    edge = r"\draw[-stealth]" if picture.graph.directed else r"\draw"
    nodes = (_tikz_node(ids[n], box, picture.labels[n]) for n, box in picture.layout.boxes.items())
    edges = (
        f"{edge} {_tikz_path(ids[tail], ids[head], wire)};"
        for (tail, head), wire in picture.layout.wires.items()
    )
    body = "".join(f"  {line}\n" for line in (*nodes, *edges))
    return f"\\begin{{tikzpicture}}[x=1pt, y=1pt]\n{body}\\end{{tikzpicture}}\n"


def _svg_node(box: Box, label: Label) -> str:
    size = SYMBOL_SIZE if label.is_symbol else WORD_SIZE
    text = str(label.svg)  # its own markup is all that can hold a quotation mark
    italic, small = ' font-style="italic"', f' font-size="{0.7 * size:g}"'
    styles = {"": "", "var": italic, "script": small, "var script": italic + small}
    for style, attributes in styles.items():
        text = text.replace(f' class="{style}"', attributes)
    return (
        f'<rect {box.rect} fill="#fff" stroke="{INK}" stroke-width="1.3"/>'
        f'<text x="{box.x}" y="{box.y + 0.3 * size:.1f}" font-size="{size}">{text}</text>'
    )


def _tikz_node(id: str, box: Box, label: Label) -> str:
    width, height, radius = (
        f"{POINTS_PER_PIXEL * x:.1f}pt" for x in (box.width, box.height, box.radius)
    )
    pill = f"rounded corners={radius}, minimum width={width}, minimum height={height}"
    shape = f"circle, minimum size={width}" if box.width == box.height else pill
    place, text = _point((box.x, box.y)), _tikz_label(label)
    return rf"\node[draw, inner sep=0, {shape}] ({id}) at {place} {{{text}}};"


def _tikz_label(label: Label) -> str:
    """A word is set as text. TeX's oldest fonts have <, > and | only in mathematics."""
    if label.tex != rf"\text{{{escape_tex(str(label))}}}":
        return f"${label.tex}$"
    pieces = re.split(r"([<>|]|[^\x00-\x7f])", str(label))
    pieces[::2] = map(escape_tex, pieces[::2])
    pieces[1::2] = (f"${char}$" if char.isascii() else char for char in pieces[1::2])
    return "".join(pieces)


def _tikz_path(tail: str, head: str, wire: Wire) -> str:
    if len(wire.points) == 2:
        return f"({tail}) -- ({head})"
    first, *rest = map(_point, wire.points)
    curves = zip(rest[::3], rest[1::3], rest[2::3], strict=True)
    return first + "".join(f" .. controls {a} and {b} .. {end}" for a, b, end in curves)


def _point(point: Point) -> str:
    return f"({POINTS_PER_PIXEL * point[0]:.1f}, {0 - POINTS_PER_PIXEL * point[1]:.1f})"
