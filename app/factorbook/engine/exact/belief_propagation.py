"""Belief propagation on a factor graph: exact if it is a tree, and approximate if it has loops."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from math import log

import numpy as np

from factorbook.engine.discrete import require_tables
from factorbook.engine.exact.evidence import indicators
from factorbook.engine.exact.flooding import Runs, Side
from factorbook.engine.exact.message_passing import MessageGraph, Node
from factorbook.engine.factor import Factor, Floats
from factorbook.engine.model import Assignment, Model
from factorbook.errors import FactorbookError

SETTLED = 1e-4  # no entry of a message moved by more than this in a round


def factor_graph(
    model: Model, evidence: Assignment | None = None, maximise: bool = False, root: str = ""
) -> MessageGraph:
    """A node for each variable, which holds its evidence, and one for each factor, by index."""
    factors, variables = require_tables(model).factors, indicators(model, evidence)
    model.graph.check([root] if root else [])
    nodes: dict[Node, Factor] = {name: variables[name] for name in (root, *variables) if name}
    nodes.update(enumerate(factors))
    edges = tuple((i, name) for i, factor in enumerate(factors) for name in factor.scope)
    return MessageGraph(nodes, edges, maximise)


def sum_product(model: Model, evidence: Assignment | None = None) -> dict[str, Floats]:
    """Every marginal of a model whose factor graph has no loop."""
    beliefs = factor_graph(model, evidence).beliefs()
    return {name: beliefs[name].values for name in model.variables}


def max_product(model: Model, evidence: Assignment | None = None) -> dict[str, str]:
    """A most probable assignment of a model whose factor graph has no loop."""
    best = factor_graph(model, evidence, maximise=True).trace_back()
    return {name: states[best[name]] for name, states in model.variables.items()}


@dataclass(frozen=True, eq=False)
class Round:
    """Approximate marginals, and the most that an entry of a message moved, before damping."""

    model: Model
    probabilities: Floats  # of every state of every variable
    change: float

    @cached_property
    def beliefs(self) -> Mapping[str, Floats]:
        spans = pairwise(accumulate(self.model.sizes.values(), initial=0))
        return {
            n: self.probabilities[a:b] for n, (a, b) in zip(self.model.sizes, spans, strict=True)
        }

    @property
    def settled(self) -> bool:
        return self.change < SETTLED


def loopy(
    model: Model, evidence: Assignment | None = None, rounds: int = 100, damping: float = 0
) -> Iterator[Round]:
    """Start from flat messages, and send them all again until they settle or the rounds run out.

    In a round every variable sends, and then every factor. `damping` is the share of its old
    message that a factor keeps. The first result is the start, before any round.
    """
    if not 0 <= damping < 1:
        raise FactorbookError("The damping must be at least 0 and less than 1.")
    messages, variables, factors = _sides(model, evidence)
    beliefs = Runs([*model.sizes.values()])

    def result(sent: Floats, change: float) -> Round:
        return Round(model, np.exp(beliefs.normalised(variables.gather(sent))), change)

    sent = messages.normalised(np.zeros(messages.size))
    yield result(sent, 1.0)
    for _ in range(rounds):
        new = messages.normalised(factors.send(variables.send(sent)))
        change = float(np.abs(np.exp(new) - np.exp(sent)).max(initial=0))
        sent = messages.normalised(_mixed(sent, new, damping)) if damping else new
        yield (latest := result(sent, change))
        if latest.settled:
            return


def _sides(model: Model, evidence: Assignment | None) -> tuple[Runs, Side, Side]:
    """Where each edge's message lies, the variables, and the factors."""
    tables, allowed = require_tables(model).factors, indicators(model, evidence)
    edges = [(i, name) for i, table in enumerate(tables) for name in table.scope]
    messages, ends = (
        Runs([model.sizes[name] for _, name in edges]),
        defaultdict[Node, dict[int, str]](dict),
    )
    for (i, name), first in zip(edges, messages.starts.tolist(), strict=True):
        ends[i][first] = ends[name][first] = name
    variables = Side([(table, ends[name]) for name, table in allowed.items()], messages.size)
    factors = Side([(table, ends[i]) for i, table in enumerate(tables)], messages.size)
    return messages, variables, factors


def _mixed(old: Floats, new: Floats, damping: float) -> Floats:
    """A zero proves a state impossible, so it is never damped away."""
    logs = np.logaddexp(old + log(damping), new + log(1 - damping))
    return np.where(new > -np.inf, logs, -np.inf)
