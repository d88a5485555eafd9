"""Edits to a model's variables and edges. Each returns a new model, or refuses and says why."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from factorbook.engine.discrete import BayesianNetwork, DiscreteModel, MarkovNetwork
from factorbook.engine.factor import Factor
from factorbook.engine.gaussian import GaussianNetwork
from factorbook.engine.graph import Cycle, Edge, Graph
from factorbook.engine.model import Model, Presentation
from factorbook.errors import FactorbookError
from factorbook.formats.draft import Draft
from factorbook.formats.limits import check
from factorbook.playground import limits, tables


def blank(directed: bool) -> Model:
    return tables.with_tables(Model(Graph(("a",), (), directed)))


def unused_name(model: Model) -> str:
    names = (letter + str(round or "") for round in count() for letter in "abcdefghijkmnqrstuvwxyz")
    return next(name for name in names if name not in model.variables)


def add(model: Model, name: str) -> Model:
    _check_new(model, name)
    return _rewired(model, (*model.graph.nodes, name), model.graph.edges)


def delete(model: Model, name: str) -> Model:
    model.graph.check([name])
    if len(model.variables) == 1:
        raise FactorbookError("A model needs at least one variable. Rename this one instead.")
    nodes = [each for each in model.graph.nodes if each != name]
    return _rewired(model, nodes, [edge for edge in model.graph.edges if name not in edge])


def connect(model: Model, tail: str, head: str) -> Model:
    graph = model.graph
    graph.check([tail, head])
    if tail == head:
        raise FactorbookError("An edge joins two different variables.")
    if head in graph.neighbours[tail] and tail not in graph.children[head]:
        raise FactorbookError(f'"{tail}" and "{head}" are joined already.')
    return _rewired(model, graph.nodes, [*graph.edges, (tail, head)])


def disconnect(model: Model, tail: str, head: str) -> Model:
    return _rewired(model, model.graph.nodes, _other_edges(model, tail, head))


def reverse(model: Model, tail: str, head: str) -> Model:
    turned = _rewired(model, model.graph.nodes, [*_other_edges(model, tail, head), (head, tail)])
    if isinstance(model, BayesianNetwork) and isinstance(turned, BayesianNetwork):
        return tables.with_factors(turned, *tables.turned_round(model, tail, head))
    return turned


def rename(model: Model, old: str, new: str) -> Model:
    """Any label or display name goes too, since it would hide the new name."""
    model.graph.check([old])
    if new == old:
        return model
    _check_new(model, new)
    names = {name: new if name == old else name for name in model.variables}
    shown = _shown(model.presentation, names)
    shown = replace(shown, labels=_but(shown.labels, new), names=_but(shown.names, new))
    variables = {names[name]: states for name, states in model.variables.items()}

    def renamed(scope: Sequence[str]) -> tuple[str, ...]:
        return tuple(names[name] for name in scope)

    if isinstance(model, DiscreteModel):
        factors = [Factor(renamed(f.scope), f.table, f.is_energy) for f in model.factors]
        return tables.rebuilt(model, variables, factors, shown)
    if isinstance(model, GaussianNetwork):
        gaussians = [replace(each, scope=renamed(each.scope)) for each in model.gaussians.values()]
        return GaussianNetwork(gaussians, shown)
    edges = tuple((names[tail], names[head]) for tail, head in model.graph.edges)
    return Model(Graph(tuple(variables), edges, model.graph.directed), variables, shown)


def set_states(model: Model, name: str, states: Sequence[str]) -> Model:
    """A state keeps its numbers if it keeps its name, or if it takes the place of one that goes."""
    model.graph.check([name])
    if isinstance(model, GaussianNetwork):
        raise FactorbookError("A Gaussian variable is continuous, so it has no states.")
    _check_words(name, states)
    old, variables = model.variables[name], {**model.variables, name: tuple(states)}
    if not isinstance(model, DiscreteModel):
        return Model(model.graph, variables, model.presentation)
    if not states:
        raise FactorbookError(f'"{name}" needs at least one state.')
    limits.check_tables(model.scopes, variables)
    gone = (i for i, state in enumerate(old) if state not in states)
    sources = [old.index(state) if state in old else next(gone, None) for state in states]
    factors = [tables.restated(f, name, sources, model.graph.directed) for f in model.factors]
    return tables.rebuilt(model, variables, factors, model.presentation)


def set_directed(model: Model, directed: bool) -> Model:
    """The same distribution in the other kind of graph, which may take more edges."""
    graph, shown = model.graph, model.presentation
    if directed == graph.directed:
        return model
    if isinstance(model, BayesianNetwork):
        return MarkovNetwork(model.variables, model.factors, shown)
    if isinstance(model, MarkovNetwork):
        check(model.inference_cost, 10 * limits.MOST_CELLS, "table entries once it is directed")
        return BayesianNetwork(model.variables, model.conditionals, shown)
    if isinstance(model, GaussianNetwork):
        raise FactorbookError("A linear-Gaussian network is always directed.")
    ordered = tuple((a, b) for a, b in map(graph.sorted, graph.edges))
    return tables.carried_over(
        model, Graph(graph.nodes, ordered) if directed else graph.moral(), shown
    )


def set_graph(model: Model, graph: Graph) -> Model:
    """Typed arrows. Variables that keep their names keep their states and numbers."""
    directed = graph.directed if graph.edges else model.graph.directed
    return _rewired(set_directed(model, directed), graph.nodes, graph.edges)


def add_potential(model: Model, name: str) -> Model:
    """A potential over this variable alone, which says nothing yet."""
    model.graph.check([name])
    if model.graph.directed or not isinstance(model, DiscreteModel):
        raise FactorbookError("Only an undirected model with numbers has potentials.")
    ones = Factor((name,), np.ones(model.sizes[name]))
    return tables.rebuilt(model, model.variables, [*model.factors, ones], model.presentation)


def presented(model: Model, **changes: object) -> Model:
    shown = replace(model.presentation, **changes)  # type: ignore[arg-type]
    return tables.carried_over(model, model.graph, shown)


def _rewired(model: Model, nodes: Sequence[str], edges: Sequence[Edge]) -> Model:
    try:
        graph = Graph(tuple(nodes), tuple(edges), model.graph.directed)
    except Cycle as cycle:
        message = f"That would make a cycle: {' → '.join(cycle.nodes)}."
        raise FactorbookError(f"{message} No variable can be its own ancestor.") from None
    shown = _shown(model.presentation, {name: name for name in nodes})
    return tables.carried_over(model, graph, shown)


def _other_edges(model: Model, tail: str, head: str) -> list[Edge]:
    graph = model.graph
    unwanted = {(tail, head)} if graph.directed else {(tail, head), (head, tail)}
    if unwanted.isdisjoint(graph.edges):
        raise FactorbookError(f'There is no edge from "{tail}" to "{head}".')
    return [edge for edge in graph.edges if edge not in unwanted]


def _shown(shown: Presentation, names: Mapping[str, str]) -> Presentation:
    """For these variables only, under their new names."""
    by_variable = {
        field: {
            names[name]: value for name, value in getattr(shown, field).items() if name in names
        }
        for field in ("labels", "names", "positions")
    }
    plates = {
        plate: members
        for plate, old in shown.plates.items()
        if (members := tuple(names[name] for name in old if name in names))
    }
    return Presentation(shown.title, shown.source, plates=plates, **by_variable)


def _but(texts: Mapping[str, str], name: str) -> dict[str, str]:
    return {key: text for key, text in texts.items() if key != name}


def _check_new(model: Model, name: str) -> None:
    if name in model.variables:
        raise FactorbookError(f'There is a variable "{name}" already.')
    _check_words(name, ())


def _check_words(name: str, states: Sequence[str]) -> None:
    """The rules for names in a file, since every model here is written to one."""
    Draft().declare(name, states, line=0)
