"""Unroll a model's plates, and see which copies of a variable can tell about each other."""

from collections.abc import Mapping
from functools import cached_property
from itertools import product
from typing import Annotated, Literal

from pydantic import Field

from factorbook.engine.paths import open_path
from factorbook.engine.plates import Index, plates_of, unrolled_size
from factorbook.errors import FactorbookError
from factorbook.figures.base import Figure, View
from factorbook.figures.contrast import strongest_contrast
from factorbook.figures.evidence import OBSERVED
from factorbook.figures.limits import check_size
from factorbook.figures.options import Listed, Node, Nodes
from factorbook.figures.path_marks import mark_paths
from factorbook.figures.picture import Mark
from factorbook.figures.plate_picture import rolled, unrolled
from factorbook.figures.state import State, toggled

MOST_COPIES = 6
MOST_PLATES, PREPARED_PLATES = 4, 2
MOST_PARTS, LIGHT_PARTS = 400, 100  # nodes and edges, once unrolled


class PlateState(State):
    copies: Annotated[tuple[Annotated[int, Field(ge=1, le=MOST_COPIES)], ...], Listed] = ()
    observed: Nodes = ()
    ask: Node = ""
    show: Literal["rolled", "unrolled"] = "unrolled"
    mode: Literal["observe", "ask"] = "observe"


class Plate(Figure[PlateState]):
    kind = "plate"
    title = "Plates"
    State = PlateState

    @property
    def plates(self) -> Mapping[str, tuple[str, ...]]:
        return self.model.presentation.plates

    def opening(self, state: PlateState) -> PlateState:
        if not 0 < len(self.plates) <= MOST_PLATES:
            raise FactorbookError(f"A plate figure needs a model with 1 to {MOST_PLATES} `plates`.")
        deepest = max(reversed(self.graph.order), key=lambda n: len(plates_of(self.model, n)))
        copies = (3,) if len(self.plates) == 1 else (2,) * len(self.plates)
        self._lay_out_all()
        return state.but(copies=state.copies or copies, ask=state.ask or deepest)

    @cached_property
    def heavy(self) -> bool:
        return unrolled_size(self.model, dict.fromkeys(self.plates, MOST_COPIES)) > LIGHT_PARTS

    def _lay_out_all(self) -> None:
        """Where the numbers of copies are few and small, no click need wait for a layout."""
        if len(self.plates) <= PREPARED_PLATES and not self.heavy:
            for counts in product(range(1, MOST_COPIES + 1), repeat=len(self.plates)):
                unrolled(self.model, counts)

    def on_copies(self, state: PlateState, plate: str, count: int) -> PlateState:
        counts = self._counts(state) | {plate: count}
        return state.but(copies=tuple(counts.values()), show="unrolled")

    def on_node(self, state: PlateState, key: str) -> PlateState:
        """A click on any copy stands for all of them."""
        self._counts(state)
        copies = unrolled(self.model, state.copies)[0].copies
        name = next((name for name in copies if key in copies[name]), key)
        if state.mode == "ask":
            return state.but(ask=name, show="unrolled")
        return state.but(observed=toggled(state.observed, name))

    def view(self, state: PlateState) -> View:
        self.graph.check([state.ask])
        counts = self._counts(state)
        marks = dict.fromkeys(state.observed, OBSERVED)
        view: View = {
            "rolled": rolled(self.model),
            "rolled_marks": marks,
            "counts": counts,
            "most": MOST_COPIES,
            "products": self._products,
        }
        return view | (self._unrolled(state) if state.show == "unrolled" else {})

    def _counts(self, state: PlateState) -> dict[str, int]:
        if len(state.copies) != len(self.plates):
            raise FactorbookError(f"Give a number of copies for each of: {', '.join(self.plates)}.")
        counts = dict(zip(self.plates, state.copies, strict=True))
        check_size(self.kind, unrolled_size(self.model, counts), MOST_PARTS, "nodes and edges")
        return counts

    @cached_property
    def _products(self) -> list[tuple[tuple[str, ...], list[tuple[str, ...]]]]:
        """The factors, grouped by the plates that repeat them."""
        groups: dict[tuple[str, ...], list[tuple[str, ...]]] = {}
        for scope in self.model.scopes:
            plates = plates_of(self.model, *(scope[-1:] if self.graph.directed else scope))
            groups.setdefault(plates, []).append(scope)
        return sorted(groups.items())

    def _unrolled(self, state: PlateState) -> View:
        whole, labels, picture = unrolled(self.model, state.copies)
        first, *others = copies = whole.copies[state.ask]
        shaded = [copy for name in state.observed for copy in whole.copies[name]]
        given = [copy for copy in shaded if copy not in copies]
        paths = {other: open_path(picture.graph, [first], [other], given) for other in others}
        coupled = [other for other in others if paths[other]]
        styles = {first: "asked"} | dict.fromkeys(coupled, "open")
        says = {first: "asked about"} | dict.fromkeys(coupled, "coupled")
        marks = dict.fromkeys(shaded, OBSERVED)
        marks |= {
            n: Mark(f"{s} observed" if n in shaded else s, says=says[n]) for n, s in styles.items()
        }
        pairs = [
            (other, paths[other], strongest_contrast(whole.model, [other], [first], given))
            for other in others
            if _is_next(copies[other])
        ]
        return {
            "picture": picture,
            "copy_labels": labels,
            "marks": marks,
            "edges": mark_paths([path for _, path, _ in pairs if path])[1],
            "first": first,
            "given": given,
            "coupled": coupled,
            "free": [other for other in others if not paths[other]],
            "pairs": pairs,
        }


def _is_next(index: Index) -> bool:
    """Whether this copy is one step from the first, along one plate."""
    return sum(index.values()) == len(index) + 1
