"""A square for each factor: what an ordinary graph cannot show about how a product is split."""

from functools import cached_property, lru_cache
from math import prod
from typing import Literal

import numpy as np
from pydantic import Field

from factorbook.engine.conversion import by_clique
from factorbook.engine.factor import Factor, product
from factorbook.errors import FactorbookError
from factorbook.figures.base import Figure, View
from factorbook.figures.factor_picture import FactorPicture, Scopes, factor_picture
from factorbook.figures.limits import check_place, check_size
from factorbook.figures.options import Node
from factorbook.figures.picture import Mark
from factorbook.figures.state import State
from factorbook.figures.tables import Table, tabulate

LIGHT_VARIABLES = 12
MOST_VARIABLES = 1_000
MOST_CELLS = 4096
MOST_TERMS = 12


class FactorGraphState(State):
    grouping: Literal["own", "cliques", "edges"] = "own"
    factor: int = Field(default=1, ge=1)
    node: Node = ""  # takes the place of `factor`


class FactorGraph(Figure[FactorGraphState]):
    kind = "factor-graph"
    title = "Factor graph"
    State = FactorGraphState

    def opening(self, state: FactorGraphState) -> FactorGraphState:
        check_size(self.kind, len(self.graph.nodes), MOST_VARIABLES)
        if not self.model.scopes:
            raise FactorbookError("A factor-graph figure needs a model with at least one factor.")
        return state if state.grouping in self.groupings else state.but(grouping="cliques")

    @cached_property
    def heavy(self) -> bool:
        return len(self.graph.nodes) > LIGHT_VARIABLES

    @cached_property
    def groupings(self) -> dict[str, str]:
        """An undirected graph with no numbers has no factors of its own."""
        own = self.has_tables or self.graph.directed
        first = {"own": "As written"} if own else {"edges": "One per edge"}
        return first | {"cliques": "One per clique"}

    def on_group(self, state: FactorGraphState, field: str, grouping: str) -> FactorGraphState:
        return self.on_set(state.but(factor=1), field, grouping)

    def on_node(self, state: FactorGraphState, key: str) -> FactorGraphState:
        factors = self._picture(state.grouping).factors
        if key in factors:
            return state.but(factor=factors.index(key) + 1, node="")
        return state.but(factor=1, node=key)

    def view(self, state: FactorGraphState) -> View:
        scopes, picture = self._scopes(state.grouping), self._picture(state.grouping)
        check_place("factor", state.factor, len(scopes))
        picked = state.node or picture.factors[state.factor - 1]
        near = picture.graph.neighbours[picked]
        terms = list(zip(picture.factors, scopes, strict=True))
        return {
            "picture": picture,
            "picked": picked,
            "near": near,
            "neighbours": [picture.labels[key] for key in near],
            "marks": dict.fromkeys(near, Mark("lit")) | {picked: Mark("asked", says="picked")},
            "edges": {edge: "lit" for edge in picture.graph.edges if picked in edge},
            "terms": terms if len(terms) <= MOST_TERMS else [],
            "tree": _has_no_loop(picture),
            "free": self._free_parameters(scopes),
            "parts": [] if state.node else self._parts(state),
            "table": None if state.node else self._table(state),
        }

    @cached_property
    def _cliques(self) -> dict[tuple[str, ...], list[int]]:
        return by_clique(self.model.scopes, self.graph.nodes)

    def _scopes(self, grouping: str) -> Scopes:
        if grouping not in self.groupings:
            raise FactorbookError(f"This model's groupings are {' and '.join(self.groupings)}.")
        if grouping == "edges":
            lone = ((name,) for name, others in self.graph.neighbours.items() if not others)
            return (*self.graph.edges, *lone)
        return self.model.scopes if grouping == "own" else tuple(self._cliques)

    def _picture(self, grouping: str) -> FactorPicture:
        scopes = self._scopes(grouping)
        return self._small_pictures.get(grouping) or factor_picture(self.model, scopes)

    @cached_property
    def _small_pictures(self) -> dict[str, FactorPicture]:
        """All are laid out as the figure opens, so that no light click waits for Graphviz."""
        groupings = () if self.heavy else self.groupings
        return {each: factor_picture(self.model, self._scopes(each)) for each in groupings}

    def _members(self, state: FactorGraphState) -> list[int]:
        """The model's own factors that multiply to make the picked one."""
        if "own" not in self.groupings:
            return []
        i = state.factor - 1
        return [i] if state.grouping == "own" else self._cliques[self._scopes("cliques")[i]]

    def _parts(self, state: FactorGraphState) -> list[tuple[str, ...]]:
        return [self.model.scopes[i] for i in self._members(state)]

    def _table(self, state: FactorGraphState) -> Table | None:
        scope = self._scopes(state.grouping)[state.factor - 1]
        if not self.has_tables or prod(shape := self.model.shape(scope)) > MOST_CELLS:
            return None
        parts = [self.discrete.factors[i] for i in self._members(state)]
        return tabulate(self.model, product([Factor(scope, np.ones(shape)), *parts]), most=8)

    def _free_parameters(self, scopes: Scopes) -> int | None:
        """Only for a small undirected model; variables without states are taken to be binary."""
        if self.graph.directed or self.heavy:
            return None
        sizes = {name: len(states) or 2 for name, states in self.model.variables.items()}
        return self.model.parameters_in(scopes, sizes)


@lru_cache(maxsize=256)
def _has_no_loop(picture: FactorPicture) -> bool:
    import networkx

    return bool(networkx.is_forest(picture.graph.to_networkx()))
