"""Learning the tables: by counting when the data are complete, and by EM when they are not."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise, product
from math import prod

import numpy as np
from pydantic import Field

from factorbook.draw.plot import Axis, Plot, Series
from factorbook.engine.discrete import BayesianNetwork
from factorbook.engine.factor import Floats, Ints
from factorbook.engine.learning import em
from factorbook.engine.learning.completion import Completer, completer
from factorbook.engine.learning.data import EMPTY, Data
from factorbook.engine.learning.entries import Entries, logarithms
from factorbook.engine.learning.tables import Family
from factorbook.errors import FactorbookError, TooLarge
from factorbook.figures.base import View
from factorbook.figures.learner import MOST_DRAWN, DataState, Learner
from factorbook.figures.options import Node, Nodes, Seed
from factorbook.figures.picture import Mark
from factorbook.figures.plots import ascent
from factorbook.figures.state import toggled

MOST_ITERATIONS, SETTLED = 100, 0.001
MOST_WORK = 1_500_000  # in an E step: cells of the clique tree, times distinct rows
MOST_CELLS_SHOWN, ROWS_SHOWN, COLUMNS_SHOWN = 32, 5, 6
LIGHT_VARIABLES, LIGHT_SIZE, LIGHT_GAPS = 12, 1024, 20
FRESH_ROWS = 1000
PLOTTED_ROWS = np.geomspace(1, MOST_DRAWN, 13).round().astype(int).tolist()


class FitState(DataState):
    node: Node = ""  # whose table is shown
    prior: float = Field(default=0, ge=0, le=1000)
    hidden: Nodes = ()
    gaps: int = Field(default=0, ge=0, le=90)  # per cent of the cells
    start: Seed = 1  # the seed of EM's first tables; 0 for uniform


class FitOptions(FitState):
    data: str = ""
    em: bool = True


@dataclass(frozen=True)
class Cell:
    """One entry of the table on show."""

    states: dict[str, str]
    count: float | None
    total: float  # of its row
    estimate: float
    truth: float | None


@dataclass(frozen=True, eq=False)
class Run:
    """With complete data there is nothing to iterate."""

    entries: Entries
    data: Data
    iterations: list[em.Iteration]
    truth: float | None = None  # the objective of the true tables, if it is finite

    @cached_property
    def counts(self) -> Ints:
        return self.entries.counts(self.entries.used_by(self.data))

    @cached_property
    def unseen(self) -> list[str]:
        return [name for name, column in self.data.columns.items() if column.max() == EMPTY]

    @cached_property
    def last_rows(self) -> Data:
        return self.data.rows(slice(-ROWS_SHOWN, None))

    @cached_property
    def guesser(self) -> Completer:
        return completer(self.entries, self.last_rows)


class Fit(Learner[FitState]):
    kind = "fit"
    title = "Learning the tables"
    State = FitState
    Options = FitOptions
    most_variables = 200

    def opening(self, state: FitState) -> FitState:
        widest = max(self.graph.nodes, key=lambda name: len(self.graph.parents[name]))
        return super().opening(state).but(node=state.node or widest)

    @cached_property
    def heavy(self) -> bool:
        return self.options.em or self._is_large

    def is_heavy_for(self, query: str) -> bool:
        """The more cells are rubbed out, the more completions and iterations there are."""
        gaps = map(int, re.findall(r"gaps(?:=|&act=)([0-9]{1,2})", query))
        return self._is_large or max([self.start.gaps, *gaps]) > LIGHT_GAPS

    @cached_property
    def _is_large(self) -> bool:
        if self.supplied is not None or len(self.graph.nodes) > LIGHT_VARIABLES:
            return True
        # A completion gives each variable a state, which the row either had or lacked.
        completions = prod(2 * size for size in self.model.sizes.values())
        return completions > LIGHT_SIZE if self.options.em else self.entries.count > LIGHT_SIZE

    @property
    def truth(self) -> BayesianNetwork | None:
        return self.model if isinstance(self.model, BayesianNetwork) else None

    @cached_property
    def entries(self) -> Entries:
        return Entries(self.graph, self.all_rows(0))

    @cached_property
    def true_entries(self) -> Floats | None:
        return self.entries.of(self.truth) if self.truth else None

    def last_step(self, state: FitState) -> int:
        return max(len(self._run(state).iterations) - 1, 0)

    def on_node(self, state: FitState, name: str) -> FitState:
        return state.but(node=name)

    def on_more(self, state: FitState) -> FitState:
        return state.but(count=min(state.count + 1, self.available), step=0)

    def on_hide(self, state: FitState) -> FitState:
        return state.but(hidden=toggled(state.hidden, state.node or self.start.node), step=0)

    def view_step(self, state: FitState) -> View:
        run, node = self._run(state), state.node or self.start.node
        family = (*self.graph.parents[node], node)
        marks = {
            name: Mark(says="hidden") if name in run.unseen else Mark("observed")
            for name in run.data.columns
        }
        marks[node] = Mark(f"{marks[node].style} asked", says="its table is shown")
        view = (self._by_em if run.iterations else self._by_counting)(state, run, family)
        omitted = max(prod(self.entries.shapes[family]) - MOST_CELLS_SHOWN, 0)
        return view | {"family": family, "marks": marks, "omitted": omitted, "run": run}

    def _by_counting(self, state: FitState, run: Run, family: Family) -> View:
        estimate = self.entries.normalised(run.counts, state.prior)
        cells = self._cells(estimate, run.counts, family)
        return {
            "cells": cells,
            "thinnest": min(cells, key=lambda cell: (not cell.total, cell.count, cell.total)),
            "size": run.data.sizes[family[-1]],
            **self._sheet(run, family),
            **self._against_the_truth(state, estimate),
        }

    def _against_the_truth(self, state: FitState, estimate: Floats) -> View:
        if self.true_entries is None or self.supplied is not None:
            return {"plot": None, "miss": None}
        miss = _miss(self, estimate)
        series = [
            Series(f"prior {prior:g}", *_errors(self, state.seed, prior), style)
            for prior, style in {0: "soft dashed", state.prior: "asked"}.items()
        ]
        plot = Plot(
            f"The mean error of an entry falls as rows are added. It is now {miss:.3f}.",
            Axis("rows of data", 1, self.available, log=True),
            Axis("mean error of an entry, log scale", 0.001, 1, log=True),
            [*series, Series("now", [state.count], [miss], shape="dots")],
            height=200,
        )
        impossible = np.count_nonzero((estimate == 0).take(_fresh(self, state.seed)).any(axis=0))
        return {"plot": plot, "miss": miss, "impossible": int(impossible), "fresh": FRESH_ROWS}

    def _by_em(self, state: FitState, run: Run, family: Family) -> View:
        now = run.iterations[state.step]
        before = run.iterations[state.step - 1] if state.step else None
        objective = "log likelihood" + " plus log prior" * bool(state.prior)
        values = [each.objective for each in run.iterations]
        return {
            "cells": self._cells(now.estimates, before.expected if before else None, family),
            "now": now,
            "objective": objective,
            "gain": max(now.objective - before.objective, 0) if before else 0,
            "settled": state.step < MOST_ITERATIONS,
            "unseen": run.unseen,
            "plot": ascent("iterations", objective, values, state.step, run.truth),
            **self._sheet(run, family, before),
        }

    def _cells(self, estimate: Floats, counts: Floats | Ints | None, family: Family) -> list[Cell]:
        table = self.entries.table(estimate, family)
        tally = None if counts is None else self.entries.table(np.asarray(counts), family)
        truth = None if self.true_entries is None else self.entries.table(self.true_entries, family)
        totals, size = None if tally is None else tally.sum(axis=-1), table.shape[-1]
        states = product(*(self.entries.variables[name] for name in family))
        return [
            Cell(
                dict(zip(family, values, strict=True)),
                None if tally is None else tally.item(i),
                0 if totals is None else totals.item(i // size),
                table.item(i),
                None if truth is None else truth.item(i),
            )
            for i, values in zip(range(MOST_CELLS_SHOWN), states, strict=False)
        ]

    def _sheet(self, run: Run, family: Family, before: em.Iteration | None = None) -> View:
        """The last rows. A cell is its state, and a probability if it is the E step's guess."""
        data, last = run.data, run.last_rows
        names = self.graph.sorted([*dict.fromkeys((*family, *self.graph.nodes))][:COLUMNS_SHOWN])
        guesses = run.guesser.marginals(logarithms(before.estimates)) if before else {}

        def cell(name: str, row: int) -> tuple[str | None, float | None]:
            if (code := last.columns[name][row]) != EMPTY:
                return data.variables[name][code], None
            if not guesses:
                return None, None
            return data.variables[name][guesses[name][row].argmax()], guesses[name][row].max()

        first = len(data) - len(last) + 1
        sheet = {first + row: [cell(name, row) for name in names] for row in range(len(last))}
        return {"columns": names, "sheet": sheet}

    def _run(self, state: FitState) -> Run:
        return self._runs(state.but(step=0, node=""))

    @cached_property
    def _runs(self) -> Callable[[FitState], Run]:
        return lru_cache(maxsize=16)(self._learn)

    def _learn(self, state: FitState) -> Run:
        data = self.rows(state)
        if state.hidden or state.gaps:
            data = data.hiding(state.hidden).with_gaps(state.gaps / 100, (state.seed, 1))
        if not data.empty_cells:
            return Run(self.entries, data, [])
        if not self.options.em:
            raise FactorbookError("Empty cells need EM, and this figure has em: false.")
        if (e_step := completer(self.entries, *data.distinct())).cost > MOST_WORK:
            most = MOST_WORK // self.entries.clique_tree.cost
            raise TooLarge(f"On this model, EM allows at most {most:,} different rows. Take fewer.")
        start = self.entries.drawn(state.start) if state.start else self.entries.uniform
        run = em.until_settled(em.iterate(e_step, start, state.prior), MOST_ITERATIONS, SETTLED)
        if self.true_entries is None:
            return Run(self.entries, data, run)
        truth = em.judged(e_step, self.true_entries, state.prior).objective
        return Run(self.entries, data, run, truth if truth > -np.inf else None)


def _miss(figure: Fit, estimate: Floats) -> float:
    assert figure.true_entries is not None
    return float(np.abs(estimate - figure.true_entries).sum()) / len(estimate)


@lru_cache(maxsize=64)
def _errors(figure: Fit, seed: int, prior: float) -> tuple[list[int], list[float]]:
    estimates = (figure.entries.normalised(each, prior) for each in _growing(figure, seed))
    return PLOTTED_ROWS, [_miss(figure, each) for each in estimates]


@lru_cache(maxsize=8)
def _growing(figure: Fit, seed: int) -> list[Ints]:
    """The counts in the first so many rows, for each number that is plotted."""
    used = figure.entries.used_by(figure.all_rows(seed))
    return [
        *accumulate(figure.entries.counts(used[:, a:b]) for a, b in pairwise([0, *PLOTTED_ROWS]))
    ]


@lru_cache(maxsize=8)
def _fresh(figure: Fit, seed: int) -> Ints:
    """The entries used by rows that the estimate has not seen."""
    return figure.entries.used_by(figure.all_rows(seed + 1).rows(slice(FRESH_ROWS)))
