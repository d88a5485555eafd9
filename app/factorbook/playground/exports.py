"""What can be taken away: the model or its picture as a file, and a figure for a lesson."""

import re
from collections.abc import Mapping
from typing import Any

from factorbook import formats
from factorbook.engine.model import Model
from factorbook.figures.base import Figure, File
from factorbook.figures.state import State
from factorbook.formats.native.entry import dump
from factorbook.playground import drawings
from factorbook.playground.board import board_of
from factorbook.playground.views import fixed_options

DRAWINGS = {"svg": drawings.svg, "tex": drawings.tikz}


def file(model: Model, extension: str) -> File:
    draw = DRAWINGS.get(extension)
    text = draw(board_of(model).picture) if draw else formats.dumps(model, extension)
    return File(f"{stem(model)}.{extension}", text)


def stem(model: Model) -> str:
    """The title, made safe as the name of a file or of a model in a lesson."""
    return "-".join(re.findall(r"\w+", model.presentation.title.lower()))[:40].strip("-") or "model"


def block(figure: Figure[Any], state: State) -> str:
    """Markdown that defines the model, and then shows this figure of it in this state."""
    name, fields = stem(figure.model), type(state).model_fields
    chosen = {
        key: value
        for key, value in vars(state).items()
        if not value == getattr(figure.start, key) == fields[key].default
    }
    options = _as_text(fixed_options(figure) | chosen)
    model = _fence(f"{{model}} {name}", formats.dumps(figure.model, ".yaml"))
    return f"{model}\n{_fence(f'{{{figure.kind}}} {name}', dump(options, {}) if options else '')}"


def _fence(heading: str, body: str) -> str:
    ticks = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
    return f"{ticks}{heading}\n{body}{ticks}\n"


def _as_text(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _as_text(each) for key, each in value.items()}
    if isinstance(value, tuple):
        return [_as_text(each) for each in value]
    return str(value).lower() if isinstance(value, bool) else str(value)
