"""The editor is a pure function too: a model, a selection and an action give the next of each.

The action `["connect", "rain", "wet"]` calls `on_connect("rain", "wet")`.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, ValidationError

from factorbook.engine.discrete import DiscreteModel
from factorbook.engine.gaussian import GaussianNetwork
from factorbook.engine.model import Model
from factorbook.errors import FactorbookError
from factorbook.figures.base import handler
from factorbook.figures.numbers import plural
from factorbook.formats.native import keys
from factorbook.playground import board, edits, grid, tables
from factorbook.playground.consequences import consequences
from factorbook.playground.randomising import randomise

Mode = Literal["select", "connect"]
Pixels = Annotated[float, Field(ge=-1e5, le=1e5)]
DIRECTIONS = {"left": (-1, 0), "up": (0, -1), "down": (0, 1), "right": (1, 0)}


@dataclass(frozen=True)
class Editor:
    model: Model
    selected: tuple[str, ...] = ()  # nothing, a node, or the two ends of an edge
    mode: Mode = "select"
    table: int = 0  # among those of the selection
    page: int = 0
    note: str = ""  # what just happened

    def act(self, action: Sequence[str]) -> Editor:
        verb, *arguments = action
        try:
            after: Editor = handler(Editor, verb)(self.steadied(), *arguments)
        except ValidationError:
            raise FactorbookError(f'The action "{verb}" has the wrong arguments.') from None
        return after

    def steadied(self) -> Editor:
        """Let go of a selection that is gone, as after an undo."""
        graph = self.model.graph
        there = self.selected in graph.edges or (self.node and self.node in graph.index)
        return self if there else replace(self, selected=())

    @property
    def node(self) -> str | None:
        return self.selected[0] if len(self.selected) == 1 else None

    @property
    def grids(self) -> list[grid.Grid]:
        """A node's tables, or those that an edge stands for."""
        if not isinstance(self.model, DiscreteModel):
            return []
        factors = tables.factors_of(self.model, self.selected[-1:])
        mine = (factor for factor in factors if set(self.selected) <= set(factor.scope))
        return [grid.Grid(self.model, factor, self.page) for factor in mine]

    @property
    def open_grid(self) -> grid.Grid | None:
        return grids[self.table % len(grids)] if (grids := self.grids) else None

    def on_show(self) -> Editor:
        return self

    def on_mode(self, mode: Mode) -> Editor:
        return Editor(self.model, (), mode)

    def on_select(self, *names: str) -> Editor:
        return Editor(self.model, names, self.mode if len(names) < 2 else "select").steadied()

    def on_node(self, name: str) -> Editor:
        if self.node == name:
            return self.on_select()
        if self.mode == "connect" and self.node:
            return replace(self.on_connect(self.node, name), selected=())
        return self.on_select(name)

    def on_table(self, table: int, page: int) -> Editor:
        return replace(self, table=table, page=page)

    def on_add(self) -> Editor:
        name = edits.unused_name(self.model)
        added = board.settle(self.model, edits.add(self.model, name))
        return Editor(added, (name,), self.mode, note=f"Added {name}.")

    def on_delete(self, name: str) -> Editor:
        return self._edited(edits.delete(self.model, name), f"Deleted {name}.")

    def on_connect(self, tail: str, head: str) -> Editor:
        return self._edited(edits.connect(self.model, tail, head), f"Joined {tail} to {head}.")

    def on_disconnect(self, tail: str, head: str) -> Editor:
        note = f"Removed the edge from {tail} to {head}."
        return self._edited(edits.disconnect(self.model, tail, head), note)

    def on_reverse(self, tail: str, head: str) -> Editor:
        model, parents = edits.reverse(self.model, tail, head), self.model.graph.parents
        note = f"The arrow now runs from {head} to {tail}."
        selected = self.selected if self.node else (head, tail)
        if not isinstance(model, DiscreteModel):
            return replace(self._edited(model, note), selected=selected)
        exact = {*parents[tail], tail} == {*parents[head]}
        how = "so the distribution is the same" if exact else "averaging over unshared parents"
        return Editor(model, selected, note=f"{note} Bayes' rule gave both tables, {how}.")

    def on_describe(self, old: str, new: str, listed: str | None = None) -> Editor:
        """A variable's name and, unless it is continuous, its states."""
        model, new, notes = self.model, new.strip(), []
        model.graph.check([old])
        if listed is not None and (states := tuple(keys.names(listed, 0))) != model.variables[old]:
            model = edits.set_states(model, old, states)
            notes = [f"{new} has the states {', '.join(states)}.", consequences(self.model, model)]
        notes += [f"Renamed {old} to {new}."] * (new != old)
        return replace(
            self, model=edits.rename(model, old, new), selected=(new,), note=" ".join(notes)
        )

    def on_title(self, title: str) -> Editor:
        return self._edited(edits.presented(self.model, title=title), "Changed the title.")

    def on_directed(self, directed: bool) -> Editor:
        model = edits.set_directed(self.model, directed)
        note = f"The graph is {'directed' if directed else 'undirected'}"
        more = len(model.graph.edges) - len(self.model.graph.edges)
        note += f", with {plural(more, 'more edge')}." if more > 0 else "."
        same = isinstance(self.model, DiscreteModel)
        return Editor(model, note=note + " The distribution is the same." * same)

    def on_move(self, name: str, across: Pixels, down: Pixels) -> Editor:
        return self._edited(board.move(self.model, name, across, down), f"Moved {name}.")

    def on_nudge(self, name: str, way: Literal["left", "up", "down", "right"]) -> Editor:
        return self._edited(board.nudge(self.model, name, *DIRECTIONS[way]), f"Moved {name} {way}.")

    def on_arrange(self) -> Editor:
        return self._edited(edits.presented(self.model, positions={}), "Arranged the nodes afresh.")

    def on_numbers(self, *typed: str) -> Editor:
        if self.open_grid:
            return self._edited(self.open_grid.filled(typed), "Saved the table.")
        if isinstance(self.model, GaussianNetwork) and self.selected:
            model = grid.set_gaussian(self.model, self.selected[-1], typed)
            return self._edited(model, "Saved the numbers.")
        raise FactorbookError("Select a variable that has a table first.")

    def on_tabulate(self) -> Editor:
        bare = type(self.model) is Model
        return self._edited(tables.with_tables(self.model), "") if bare else self

    def on_potential(self, name: str) -> Editor:
        model = edits.add_potential(self.model, name)
        return Editor(model, (name,), table=len(self.grids), note=f"Gave {name} its own potential.")

    def on_randomise(self, seed: NonNegativeInt) -> Editor:
        """The table on show, or with nothing selected every table."""
        model = randomise(self.model, self.selected[-1:] or self.model.graph.nodes, seed)
        if self.open_grid and (drawn := replace(self, model=model).open_grid):
            model = tables.with_factors(self.open_grid.model, drawn.factor)
        what = "this table" if self.selected else "every table"
        return replace(self, model=model, note=f"Filled {what} at random.")

    def _edited(self, model: Model, note: str) -> Editor:
        note = f"{note} {consequences(self.model, model)}".strip()
        return replace(self, model=model, note=note).steadied()
