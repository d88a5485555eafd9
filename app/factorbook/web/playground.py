"""The playground's work. All of it runs in a pool, since every model here is a stranger's."""

from dataclasses import replace
from typing import Any, Literal

from markupsafe import Markup
from pydantic import BaseModel, Field

from factorbook import formats
from factorbook.book import PlacedFigure
from factorbook.book.urls import address
from factorbook.engine.model import Model
from factorbook.errors import FactorbookError
from factorbook.figures import KINDS
from factorbook.figures.base import File
from factorbook.formats.native import keys
from factorbook.playground import edits, exports, grid, opening, sharing, views
from factorbook.playground.board import board_of
from factorbook.playground.consequences import consequences
from factorbook.playground.editor import Editor, Mode
from factorbook.web.live import LiveFigure
from factorbook.web.replies import status_of
from factorbook.web.site import Address, NotFound, Site
from factorbook.web.templates import render

WIDE_FROM = 20  # variables, past which the page takes the whole screen

Reply = dict[str, Any]
Source = Literal["starter", "directed", "undirected", "book"]


class Edit(BaseModel):
    """What the page holds, and what to do with it."""

    model: str = ""
    selected: tuple[str, ...] = Field(default=(), max_length=2)
    mode: Mode = "select"
    table: int = 0
    page: int = 0
    action: tuple[str, ...] = Field(default=("show",), min_length=1)
    notation: opening.Notation | None = None  # in which to send the model back as text


class View(BaseModel):
    model: str
    options: str = ""


def edit(site: Site, asked: Edit) -> Reply:
    editor = Editor(
        sharing.unpack(asked.model), asked.selected, asked.mode, asked.table, asked.page
    )
    after = editor.act(asked.action)
    return _reply(after, asked.notation, asked.model if after.model is editor.model else "")


def start(site: Site, source: Source, name: str) -> Reply:
    if source == "starter":
        return _reply(Editor(opening.starter(), ("late",)))
    if source == "book":
        return _opened(site.model(name), name)
    return _reply(Editor(edits.blank(source == "directed"), ("a",), note="Started a new model."))


def read_file(site: Site, data: bytes, name: str) -> Reply:
    return _opened(sharing.read_file(data, name), name)


def read_text(site: Site, data: bytes, notation: opening.Notation, packed: str) -> Reply:
    before = sharing.unpack(packed)
    model = opening.read(sharing.contents(data).decode(errors="replace"), notation, before)
    return _reply(Editor(model, note=consequences(before, model) if notation == "arrows" else ""))


def offer(site: Site, view: View) -> list[dict[str, str]]:
    kinds = views.offered(sharing.unpack(view.model))
    return [{"kind": kind, "title": KINDS[kind].title} for kind in kinds]


def draw(site: Site, view: View, kind: str, query: str) -> tuple[str, int]:
    figure = views.figure_of(sharing.unpack(view.model), kind, view.options)
    live = LiveFigure(
        address("playground", "views", kind), PlacedFigure("view", "", Markup(), figure)
    )
    frame = figure.respond(query)
    return live.html(frame), status_of(frame.error)


def download(site: Site, view: View, kind: str, query: str) -> File:
    return views.figure_of(sharing.unpack(view.model), kind, view.options).download(query)


def block(site: Site, view: View, kind: str, query: str) -> File:
    model = sharing.unpack(view.model)
    figure = views.figure_of(model, kind, view.options)
    return File(f"{exports.stem(model)}.md", exports.block(figure, figure.respond(query).state))


def export(site: Site, view: View, extension: str) -> File:
    return exports.file(sharing.unpack(view.model), extension)


def link_to_figure(site: Site, where: Address, query: str) -> str:
    figure = site.figure(where).placed.figure
    if not figure.has_model:
        raise NotFound("This figure has no model to open.")
    frame = figure.respond(query)
    if frame.error:
        raise frame.error
    return views.link_from(figure, frame.state)


def link_to_question(site: Site, path: dict[str, Any]) -> str:
    live = site.practice(**path) if "seed" in path else site.question(**path)
    if not (model := getattr(live.question, "model", None)):
        raise NotFound("This question has no model to open.")
    return views.link_to(model)


def _opened(model: Model, name: str) -> Reply:
    if not model.presentation.title:
        model = edits.presented(model, title=formats.model_name(name) or name)
    return _reply(Editor(model, note=f"Opened {name}. Undo brings back what was here."))


def _reply(editor: Editor, notation: opening.Notation | None = None, packed: str = "") -> Reply:
    """The model is read back from its packed form, so the page shows just what a link holds."""
    packed = packed or sharing.pack(editor.model)
    try:
        model = sharing.unpack(packed)
    except FactorbookError as error:
        error.file = error.line = None
        raise
    editor = replace(editor, model=model).steadied()
    values = {"editor": editor, "board": board_of(model), "join": keys.join, "shown": grid.shown}
    return {
        "selected": editor.selected,
        "mode": editor.mode,
        "table": editor.table,
        "page": editor.page,
        "note": editor.note,
        "model": packed,
        "title": model.presentation.title,
        "wide": len(model.variables) > WIDE_FROM,
        "html": str(render("playground/editor.html", **values)),
        "text": notation and opening.write(model, notation),
    }
