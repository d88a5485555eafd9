"""Learning the graph: hill climbing on the BIC, by the reader's moves or by the greedy ones."""

from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from itertools import islice
from math import cos, prod, sin, tau
from typing import Annotated, Literal

from pydantic import Field

from factorbook.engine.graph import Graph
from factorbook.engine.learning import search
from factorbook.engine.learning.comparison import compare
from factorbook.engine.learning.data import Data
from factorbook.engine.learning.score import Bic
from factorbook.engine.learning.search import Move, Position
from factorbook.engine.model import Model, Presentation
from factorbook.errors import FactorbookError
from factorbook.figures.base import View
from factorbook.figures.learner import MOST_DRAWN, DataState, Learner, read_file
from factorbook.figures.options import Author, Listed, Node
from factorbook.figures.picture import Mark
from factorbook.figures.plots import ascent
from factorbook.figures.rewired import FEW_NODES, rewired

MOST_MOVES = 300  # up to the reader's last
MOVES_SHOWN = 6


class StructureState(DataState):
    moves: Annotated[tuple[str, ...], Listed] = Field(default=(), max_length=2 * MOST_MOVES)
    tail: Node = ""  # of the arrow that the reader has begun
    search: Literal["climb", "tabu"] = "climb"


class StructureOptions(StructureState):
    data: str = ""


class Structure(Learner[StructureState]):
    """A run makes the `moves`, each a tail and then a head, and searches on from there."""

    kind = "structure"
    title = "Searching for the graph"
    State = StructureState
    Options = StructureOptions
    most_variables = 60

    def __init__(
        self, model: Model | None, options: Mapping[str, object], author: Author | None = None
    ):
        self.has_truth = model is not None
        if model is None and isinstance(name := options.get("data"), str):
            model = _in_a_ring(read_file(author, name, None))
        super().__init__(model, options, author)

    @cached_property
    def heavy(self) -> bool:
        if self.available > MOST_DRAWN or len(self.graph.nodes) > FEW_NODES:
            return True
        return prod(self.model.sizes.values()) > 10_000

    def last_step(self, state: StructureState) -> int:
        return len(self._run(state)) - 1

    def rerun(self, before: StructureState, after: StructureState) -> StructureState:
        if after.search != before.search:
            return after.but(step=min(after.step, self.last_step(after)))
        return super().rerun(before, after.but(moves=(), tail=""))

    def on_node(self, state: StructureState, name: str) -> StructureState:
        if state.tail in ("", name):
            return state.but(tail="" if state.tail else name)
        return self.on_move(state, state.tail, name)

    def on_move(self, state: StructureState, tail: str, head: str) -> StructureState:
        if state.step >= MOST_MOVES:
            raise FactorbookError(f"You may choose among at most the first {MOST_MOVES} moves.")
        made = [each.move for each in self._run(state)[: state.step + 1] if each.move]
        moves = (*(name for move in made for name in (move.tail, move.head)), tail, head)
        return state.but(moves=moves, step=len(made) + 1, tail="")

    def view_step(self, state: StructureState) -> View:
        run = self._run(state)
        now, before = run[state.step], run[max(state.step - 1, 0)]
        comparison = compare(now.graph, self.graph) if self.has_truth else None
        wrong = (*comparison.extra, *comparison.misdirected) if comparison else ()
        edges = dict.fromkeys(wrong, "open")
        if now.move:
            edges.setdefault((now.move.tail, now.move.head), "lit")
        true_score = now.bic(self.graph) if self.has_truth else None
        truth = true_score.bic if true_score else None
        return {
            "now": now,
            "found": rewired(self.picture, now.graph.edges),
            "given": rewired(self.picture, self.graph.edges),
            "edges": edges,
            "marks": {state.tail: Mark("asked", says="the arrow starts here")}
            if state.tail
            else {},
            "comparison": comparison,
            "truth": true_score,
            "made": now.move and _priced(before, now.move),
            "offers": [_priced(now, move) for move in islice(now.moves(), MOVES_SHOWN)],
            "graphs": self._graphs,
            "plot": ascent("moves", "BIC", [each.score.bic for each in run], state.step, truth),
        }

    @cached_property
    def _graphs(self) -> int:
        return search.count_dags(len(self.graph.nodes))

    def _run(self, state: StructureState) -> list[Position]:
        return self._runs(state.but(step=0, tail=""))

    @cached_property
    def _runs(self) -> Callable[[StructureState], list[Position]]:
        return lru_cache(maxsize=16)(self._search)

    @cached_property
    def _empty(self) -> Callable[[StructureState], Position]:
        """Runs on the same data share their families' scores."""
        return lru_cache(maxsize=8)(lambda state: Position.at(Bic(self._complete_rows(state))))

    def _complete_rows(self, state: StructureState) -> Data:
        if not len(data := self.rows(state).complete()):
            raise FactorbookError("The search needs rows with no empty cell, and there are none.")
        return data

    def _search(self, state: StructureState) -> list[Position]:
        if len(state.moves) % 2:
            raise FactorbookError("Each of the moves needs two nodes: a tail, and then a head.")
        run = [self._empty(state.but(moves=(), search="climb"))]
        for tail, head in zip(state.moves[::2], state.moves[1::2], strict=True):
            run.append(run[-1].after(run[-1].find(tail, head)))
        rest = list((search.tabu_search if state.search == "tabu" else search.climb)(run.pop()))
        return run + rest[: rest.index(search.highest(rest)) + 1]


def _priced(position: Position, move: Move) -> tuple[Move, float, int]:
    """A move, with what it adds to the log likelihood and to the free parameters."""
    changed = move.made_on(position.parents)
    after = position.bic.total(changed)
    before = position.bic.total({name: position.parents[name] for name in changed})
    return move, after.fit - before.fit, after.parameters - before.parameters


def _in_a_ring(data: Data) -> Model:
    turn = tau / len(data.variables)
    places = {name: (sin(i * turn), -cos(i * turn)) for i, name in enumerate(data.variables)}
    return Model(Graph(tuple(data.variables), ()), data.variables, Presentation(positions=places))
