"""A node's Markov blanket, and what the other nodes can still tell once it is observed."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from math import prod
from typing import Literal

from factorbook.engine.blanket import blanket
from factorbook.engine.dependence import contrast_in
from factorbook.engine.elimination import Scope
from factorbook.engine.factor import Floats
from factorbook.engine.paths import open_path
from factorbook.errors import FactorbookError, TooLarge
from factorbook.figures.base import Figure, View
from factorbook.figures.contrast import MOST_CELLS
from factorbook.figures.evidence import OBSERVED
from factorbook.figures.options import Node, Nodes
from factorbook.figures.path_marks import mark_paths
from factorbook.figures.picture import Mark
from factorbook.figures.state import State, toggled, without

MOST_OTHERS = 5


class BlanketState(State):
    node: Node = ""
    # The whole blanket is observed and nothing else is, but for these.
    flipped: Nodes = ()
    mode: Literal["pick", "observe"] = "pick"


class Blanket(Figure[BlanketState]):
    kind = "blanket"
    title = "Markov blanket"
    State = BlanketState

    def opening(self, state: BlanketState) -> BlanketState:
        return state.but(node=state.node or self.busiest)

    def on_node(self, state: BlanketState, name: str) -> BlanketState:
        if state.mode == "pick":
            return state.but(node=name, flipped=())
        if name == state.node:
            raise FactorbookError(f"The question is about {self.labels[name]}; observe the others.")
        return state.but(flipped=toggled(state.flipped, name))

    def view(self, state: BlanketState) -> View:
        parts = blanket(self.graph, state.node)
        given = self.graph.sorted((parts.members ^ set(state.flipped)) - {state.node})
        rest = without(self.graph.nodes, state.node, *given)
        # A member that is not observed is where the shield leaks.
        gaps = self.graph.sorted(parts.members - set(given))
        leak = open_path(self.graph, [state.node], gaps, given) if gaps else None
        marks = dict.fromkeys(given, OBSERVED)
        for name in parts.members:
            style, says = ("missing", "not observed") if name in gaps else ("observed", "observed")
            marks[name] = Mark(style, ", ".join(parts.parts_of(name)), says)
        marks[state.node] = Mark("asked", says="picked")
        return {
            "parts": parts,
            "given": given,
            "rest": rest,
            "leak": leak,
            "marks": marks,
            "edges": mark_paths([leak])[1] if leak else {},
            "numbers": self._numbers(state.node, given, (*gaps, *without(rest, *gaps))),
        }

    @cached_property
    def likeliest(self) -> Mapping[str, str]:
        """States that can all be observed together; none if the model has no numbers to give."""
        try:
            return self.discrete.most_probable().states if self.has_tables else {}
        except TooLarge:
            return {}

    def _numbers(self, node: str, given: Sequence[str], rest: Scope) -> View | None:
        """How far each of a few other variables, and then all at once, can move the node."""
        if not self.likeliest:
            return None
        evidence = {name: self.likeliest[name] for name in given}
        joints = self._joints(node, rest, evidence)
        own = next(iter(joints.values())) if rest else self.discrete.joint([node], evidence)
        return {
            "evidence": evidence,
            "event": self.model.decode([node], 0),
            "p": float(own[0].sum()),
            "rows": [
                (group, contrast_in(joint, self.discrete, [node], group, state=0))
                for group, joint in joints.items()
            ],
        }

    def _joints(self, node: str, rest: Scope, evidence: Mapping[str, str]) -> dict[Scope, Floats]:
        """The node's joint table with each of the first few, and with all if that is small."""
        few = rest[:MOST_OTHERS]
        if len(rest) < 2 or prod(self.model.shape([node, *rest])) > MOST_CELLS:
            return {(name,): self.discrete.joint([node, name], evidence) for name in few}
        whole = self.discrete.joint([node, *rest], evidence)
        axes = range(1, whole.ndim)
        pairs: dict[Scope, Floats] = {
            (name,): whole.sum(without(axes, 1 + rest.index(name))) for name in few
        }
        return pairs | {rest: whole}
