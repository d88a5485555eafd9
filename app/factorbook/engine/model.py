"""A model: named variables, the graph that joins them, and how the author wants them shown."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from math import prod
from typing import TYPE_CHECKING

from frozendict import frozendict

from factorbook.engine import blanket, separation, separators
from factorbook.engine.dimension import dimension
from factorbook.engine.factor import Floats, Ints
from factorbook.engine.graph import Graph
from factorbook.errors import FactorbookError, unknown

if TYPE_CHECKING:
    from factorbook.engine.posterior import Explanation, Posterior

Variables = Mapping[str, tuple[str, ...]]
Assignment = Mapping[str, str]


@dataclass(frozen=True)
class Presentation:
    """All that an author says about a model without changing its distribution."""

    title: str = ""
    source: str = ""
    labels: Mapping[str, str] = field(default_factory=dict)  # TeX
    names: Mapping[str, str] = field(default_factory=dict)  # plain text
    positions: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # y runs down
    plates: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for each in fields(self):
            if isinstance(value := getattr(self, each.name), Mapping):
                object.__setattr__(self, each.name, frozendict(value))


PLAIN = Presentation()


class Model:
    """A structure with no numbers. Its subclasses add them, and answer numerical questions.

    A variable whose states are not known has the empty tuple for them.
    """

    graph: Graph
    variables: Variables
    presentation: Presentation

    def __init__(
        self, graph: Graph, variables: Variables | None = None, presentation: Presentation = PLAIN
    ):
        states = {name: tuple((variables or {}).get(name, ())) for name in graph.nodes}
        vars(self).update(graph=graph, variables=frozendict(states), presentation=presentation)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("A model cannot be changed; make a new one.")

    def __delattr__(self, name: str) -> None:
        self.__setattr__(name, None)

    def __repr__(self) -> str:
        title = f" {self.presentation.title!r}" if self.presentation.title else ""
        return f"<{type(self).__name__}{title} with {len(self.variables)} variables>"

    @cached_property
    def scopes(self) -> tuple[tuple[str, ...], ...]:
        """The variables of each factor: (*parents, child) for each node, or the maximal cliques."""
        if self.graph.directed:
            return tuple((*self.graph.parents[name], name) for name in self.graph.nodes)
        return tuple(self.graph.maximal_cliques())

    def shape(self, scope: Collection[str]) -> tuple[int, ...]:
        """How many states each of these variables has."""
        for name in scope:
            if not self.variables[name]:
                raise FactorbookError(f'The model does not list the states of "{name}".')
        return tuple([len(self.variables[name]) for name in scope])

    @cached_property
    def sizes(self) -> Mapping[str, int]:
        """How many states every variable has."""
        return frozendict(zip(self.variables, self.shape(self.variables), strict=True))

    @cached_property
    def free_parameters(self) -> int:
        """How many numbers it takes to specify a distribution with these factors."""
        return self.parameters_in(self.scopes, self.sizes)

    def parameters_in(self, scopes: Sequence[tuple[str, ...]], sizes: Mapping[str, int]) -> int:
        """The free parameters of some of the factors, were the variables to have these sizes."""
        if not self.graph.directed:
            return dimension(scopes, sizes)
        return sum(prod(sizes[p] for p in parents) * (sizes[x] - 1) for *parents, x in scopes)

    def decode(self, scope: Sequence[str], cell: int) -> dict[str, str]:
        """The states that one cell of a flattened table over `scope` stands for."""
        states = {}
        for name in reversed(scope):
            cell, index = divmod(cell, len(self.variables[name]))
            states[name] = self.variables[name][index]
        return dict(reversed(states.items()))

    def encode(self, assignment: Assignment) -> dict[str, int]:
        """State names as state indices."""
        try:
            return {name: self._indices[name][state] for name, state in assignment.items()}
        except (AttributeError, KeyError, TypeError):
            raise self._fault_in(assignment) from None

    @cached_property
    def _indices(self) -> dict[str, dict[str, int]]:
        return {
            name: {state: i for i, state in enumerate(states)}
            for name, states in self.variables.items()
        }

    def _fault_in(self, assignment: object) -> FactorbookError:
        if isinstance(assignment, Mapping):
            self.graph.check(assignment)
            for name, state in assignment.items():
                states = self.variables[name]
                if not isinstance(state, str):
                    return FactorbookError(
                        f'Give the state of "{name}" by its name, as text, not as {state!r}. '
                        f"Its states are: {', '.join(states[:16])}."
                    )
                if state not in states:
                    return unknown("state", state, states, f'of "{name}"')
        return FactorbookError("Give a mapping from variables to their states.")

    def read_assignment(self, pairs: Collection[str]) -> dict[str, str]:
        """Read `VAR=STATE` texts. Either name may itself hold an equals sign."""
        assignment: dict[str, str] = {}
        for pair in pairs:
            cuts = [(pair[:i], pair[i + 1 :]) for i, char in enumerate(pair) if char == "="]
            cuts += [(name.strip(), state.strip()) for name, state in cuts]
            if not cuts:
                raise FactorbookError(f'"{pair}" should have the form VARIABLE=STATE.')
            known = (cut for cut in cuts if cut[1] in self.variables.get(cut[0], ()))
            name, state = next(known, cuts[len(cuts) // 2])
            if assignment.setdefault(name, state) != state:
                raise FactorbookError(f'"{name}" cannot be both {assignment[name]} and {state}.')
        self.encode(assignment)
        return assignment

    def separated(
        self, xs: Collection[str], ys: Collection[str], given: Collection[str] = ()
    ) -> bool:
        """Whether `given` blocks every path between `xs` and `ys`."""
        return separation.separated(self.graph, xs, ys, given)

    def blanket(self, name: str) -> frozenset[str]:
        """The Markov blanket: the nodes that shield this one from all the rest."""
        return blanket.blanket(self.graph, name).members

    def minimal_separators(
        self, xs: Collection[str], ys: Collection[str]
    ) -> Iterator[frozenset[str]]:
        """Each set that separates `xs` from `ys` and has no member to spare, one at a time."""
        return separators.minimal_separators(self.graph, xs, ys)

    def smallest_separator(self, xs: Collection[str], ys: Collection[str]) -> frozenset[str] | None:
        """A separator with the fewest members, or None if an edge joins the two sides."""
        return separators.smallest_separator(self.graph, xs, ys)

    def posterior(
        self, evidence: Assignment | None = None, do: Assignment | None = None
    ) -> "Posterior":
        """Every variable's exact marginal, given the evidence and after the interventions."""
        raise self._no_tables()

    def joint(
        self, names: Sequence[str], evidence: Assignment | None = None, do: Assignment | None = None
    ) -> Floats:
        """The exact joint distribution of a few variables, with its axes in the order asked."""
        raise self._no_tables()

    def most_probable(
        self, evidence: Assignment | None = None, do: Assignment | None = None
    ) -> "Explanation":
        """The likeliest states of all the variables together, not of each alone."""
        raise self._no_tables()

    def sample(self, count: int, seed: int | None = None) -> dict[str, Ints]:
        """Independent draws from the joint distribution, as state indices."""
        raise self._no_tables()

    def _no_tables(self) -> FactorbookError:
        return FactorbookError("This needs a model with tables or potentials; this one has none.")
