"""Roles put the engine in the prose: each shows a result, and names the figure that shows why."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import prod

from markupsafe import Markup

from factorbook.engine import dependence, paths
from factorbook.engine.discrete import DiscreteModel
from factorbook.engine.gaussian import GaussianNetwork
from factorbook.engine.model import Assignment, Model
from factorbook.errors import FactorbookError
from factorbook.figures import numbers
from factorbook.figures.labels import Labels
from factorbook.typeset import tex

_DO = re.compile(r"\bdo\s*\(([^()]*)\)")

_OTHERWISE = "Change what is given, or claim {independent}."
_SPOKEN = {r"\indep": "independent of", r"\nindep": "not independent of"}

Names = list[str]


@dataclass(frozen=True)
class Result:
    shown: str | Markup
    kind: str
    state: Mapping[str, Sequence[str]] = field(default_factory=dict)
    says: str = ""  # in words, if what is shown is a formula


def probability(model: Model, text: str) -> Result:
    """`rain=yes, wet=no | do(sprinkler=on), season=summer; 4`"""
    text, semicolon, digits = text.partition(";")
    if semicolon and not re.fullmatch(r"[1-9]|1[0-2]", digits.strip()):
        raise FactorbookError("After the semicolon, give the number of decimals: 1 to 12.")
    asked, _, given = text.partition("|")
    event = model.read_assignment(_items(asked))
    if not event:
        raise FactorbookError("Say what to find, as in {p}`lawn: rain=yes | wet=yes`.")
    model.shape(event)  # refuses a continuous variable, whose values have no probability
    do = model.read_assignment(_items(",".join(_DO.findall(given))))
    evidence = model.read_assignment(_items(_DO.sub("", given)))
    shown = numbers.probability(_chain_rule(model, event, evidence, do), int(digits or 3))
    return Result(
        shown, "posterior", {"evidence": _pairs(evidence), "do": _pairs(do), "ask": [*event]}
    )


def parameters(model: Model, text: str) -> Result:
    _nothing_more(text)
    return Result(numbers.count(model.free_parameters), "parameters")


def entries(model: Model, text: str) -> Result:
    _nothing_more(text)
    return Result(numbers.count(prod(model.shape(model.variables)) - 1), "parameters")


def partition_function(model: Model, text: str) -> Result:
    _nothing_more(text)
    if not isinstance(model, DiscreteModel):
        raise FactorbookError("Only a model with potentials or tables has a partition function.")
    return Result(numbers.from_log(model.log_z), "energy")


def independent(model: Model, text: str) -> Result:
    """`rain; sprinkler | season`"""
    xs, ys, given = _sets(text)
    if path := paths.open_path(model.graph, xs, ys, given):
        claim = _in_words(xs, ys, given)
        raise FactorbookError(
            f"The graph does not separate {claim}: the path {path.text} is open. "
            "Change what is given so as to block it, or claim {dependent}."
        )
    return _statement(model, r"\indep", xs, ys, given)


def dependent(model: Model, text: str) -> Result:
    xs, ys, given = _sets(text)
    claim = _in_words(xs, ys, given)
    if model.separated(xs, ys, given):
        raise FactorbookError(f"The graph separates {claim}, so they are independent. {_OTHERWISE}")
    if _numbers_cancel(model, xs, ys, given):
        raise FactorbookError(
            f"The graph does not separate {claim}, but the model's numbers make them independent."
            " Change the numbers, or say this in words."
        )
    return _statement(model, r"\nindep", xs, ys, given)


ROLES: Mapping[str, Callable[[Model, str], Result]] = {
    "p": probability,
    "parameters": parameters,
    "entries": entries,
    "z": partition_function,
    "independent": independent,
    "dependent": dependent,
}


def _chain_rule(model: Model, event: Assignment, evidence: Assignment, do: Assignment) -> float:
    """p(a, b | e) = p(a | e) p(b | a, e)."""
    p, known = 1.0, dict(evidence)
    for name, state in event.items():
        p *= float(model.posterior(known, do)[name][model.variables[name].index(state)])
        if not p:
            break
        known[name] = state
    return p


def _numbers_cancel(model: Model, xs: Names, ys: Names, given: Names) -> bool:
    if isinstance(model, DiscreteModel):
        return not dependence.contrast(model, xs, ys, given).dependent
    return isinstance(model, GaussianNetwork) and not model.dependent(xs, ys, given)


def _statement(model: Model, relation: str, xs: Names, ys: Names, given: Names) -> Result:
    labels = Labels(model)
    x, y, z = (", ".join(labels[name].tex for name in names) for names in (xs, ys, given))
    formula = rf"{x} {relation} {y} \mid {z}" if given else f"{x} {relation} {y}"
    state = {"x": xs, "y": ys, "given": given}
    x, y, z = (", ".join(labels[name].text for name in names) for names in (xs, ys, given))
    says = f"{x} {_SPOKEN[relation]} {y}" + (f" given {z}" if given else "")
    return Result(tex.render(formula), "separation", state, says)


def _sets(text: str) -> tuple[Names, Names, Names]:
    sides, _, given = text.partition("|")
    if sides.count(";") != 1:
        raise FactorbookError("Part the two sides with a semicolon: `lawn: rain; sprinkler | wet`.")
    xs, ys = sides.split(";")
    return _items(xs), _items(ys), _items(given)


def _in_words(xs: Names, ys: Names, given: Names) -> str:
    return f"{', '.join(xs)} from {', '.join(ys)}" + (f" given {', '.join(given)}" if given else "")


def _items(text: str) -> Names:
    return list(dict.fromkeys(filter(None, map(str.strip, text.split(",")))))


def _pairs(assignment: Assignment) -> list[str]:
    return [f"{name}={state}" for name, state in assignment.items()]


def _nothing_more(text: str) -> None:
    if text.strip():
        raise FactorbookError(f'This role takes only a model. Remove ": {text.strip()}".')
