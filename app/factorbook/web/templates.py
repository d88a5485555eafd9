"""The Jinja environment. Every macro under templates/macros/ is there as `ui.NAME`."""

import re
from functools import cache
from types import SimpleNamespace
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from jinja2.runtime import Context
from markupsafe import Markup, escape

from factorbook.book.urls import address, on_site
from factorbook.bundled import TEMPLATES
from factorbook.course.exports import moment
from factorbook.figures import labels, numbers
from factorbook.typeset.speech import spoken
from factorbook.web import assets, svg

_SPECIAL = re.compile("[&<>'\"]").search


class _PlainCalls(Context):
    """Jinja asks of each callable whether it wants the context. None of ours does, and the
    asking took a sixth of a click."""

    def call(
        self, function: Any, /, *args: Any, _loop_vars: Any = 0, _block_vars: Any = 0, **named: Any
    ) -> Any:
        return function(*args, **named)


class _Loader(FileSystemLoader):
    """Spares each click a tenth of its time. Jinja would copy all that it writes into a new
    `Markup`, and gather the globals from a chain of dictionaries."""

    def load(self, *arguments: Any, **named: Any) -> Template:
        template = super().load(*arguments, **named)
        template.root_render_func.__globals__["escape"] = _escaped
        template.globals = dict(template.globals)
        return template


def _escaped(value: object) -> str:
    if type(value) is Markup or (type(value) is str and not _SPECIAL(value)):
        return value
    return value.html if type(value) is labels.Label else escape(value)


@cache
def environment() -> Environment:
    jinja = Environment(
        loader=_Loader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        cache_size=-1,  # a plain dictionary
    )
    jinja.context_class = _PlainCalls
    filters = (numbers.probability, numbers.significant, numbers.from_log, numbers.plural)
    jinja.filters |= {each.__name__: each for each in (*filters, numbers.chance, labels.listing)}
    jinja.filters["moment"] = moment
    jinja.filters["spoken"] = spoken
    jinja.filters["fixed"] = numbers.fixed
    jinja.filters["thousands"] = numbers.count
    ui = SimpleNamespace(**{piece.__name__: piece for piece in svg.PIECES})
    jinja.globals.clear()  # each template copies these whenever it is rendered
    jinja.globals.update(
        ui=ui,
        address=address,
        static=on_site(assets.root()),
        unmarked=svg.UNMARKED,
        zip=zip,
        range=range,
    )
    for name in jinja.list_templates(filter_func=lambda name: name.startswith("macros/")):
        exported = vars(jinja.get_template(name).module)
        vars(ui).update({key: macro for key, macro in exported.items() if not key.startswith("_")})
    return jinja


def render(template: str, /, **values: object) -> Markup:
    return Markup(environment().get_template(template).render(values))
