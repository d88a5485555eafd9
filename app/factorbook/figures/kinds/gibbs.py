"""Gibbs sampling: one update with its arithmetic, then four chains that may or may not agree."""

from collections.abc import Mapping
from functools import cached_property
from itertools import islice
from typing import Literal

import numpy as np
from pydantic import Field

from factorbook.draw import pixels
from factorbook.draw.plot import Axis, Plot, Series
from factorbook.engine.approximate.entries import NoSampleMatched
from factorbook.engine.approximate.gibbs import Run, gibbs_sampling, updates
from factorbook.engine.approximate.schedule import is_tiny
from factorbook.engine.discrete import DiscreteModel
from factorbook.figures.approximate import Watching, WatchingState, kept
from factorbook.figures.base import View
from factorbook.figures.picture import Mark, edges_of
from factorbook.figures.plots import level

UPDATES = 40
CHAINS = 4
SWEEPS = 300
AGREED = 1.05  # the largest R-hat at which the chains are said to agree
STYLES = ("asked", "open", "right", "soft")
Seen = Mapping[str, str]


class GibbsState(WatchingState):
    step: int = Field(default=1, ge=0)  # how many single updates have been made
    mode: Literal["one", "chains"] = "one"
    sweeps: int = Field(default=SWEEPS, ge=1, le=SWEEPS)
    burn_in: int = Field(default=0, ge=0, le=SWEEPS)


class Gibbs(Watching[GibbsState]):
    kind = "gibbs"
    title = "Gibbs sampling"
    State = GibbsState

    @cached_property
    def heavy(self) -> bool:
        return not is_tiny(self.discrete)

    def last_step(self, state: GibbsState) -> int:
        return UPDATES

    def view_step(self, state: GibbsState) -> View:
        if len(state.evidence) == len(self.graph.nodes):
            return {"no_start": "Every variable is observed, so there is nothing to update."}
        try:
            view = (self._one if state.mode == "one" else self._chains)(state)
        except NoSampleMatched as error:
            return {"no_start": f"The chain has nowhere to start. {error.message}"}
        return view | {"no_start": ""}

    def _one(self, state: GibbsState) -> View:
        walk = list(islice(updates(self.discrete, state.evidence, state.seed), state.step + 1))
        coming = walk[state.step]
        marks = self.marks(state, coming.before)
        view: View = {"marks": marks, "coming": coming.variable, "edges": {}}
        if not state.step:
            return view | {"update": None}
        update = walk[state.step - 1]
        name, blanket = update.conditional.variable, update.conditional.blanket
        for each in blanket.keys() - state.evidence.keys():
            marks[each] = Mark("lit", blanket[each], "in the blanket")
        marks[name] = Mark("asked", update.after[name], "just updated")
        scopes = [scope for scope in self.model.scopes if name in scope]
        edges = dict.fromkeys(edges_of(self.graph, scopes), "lit")
        return view | {"update": update, "scopes": scopes, "edges": edges}

    def _chains(self, state: GibbsState) -> View:
        run = _run(self.discrete, state.evidence, state.seed).between(0, state.sweeps)
        event, exact = self.event(state), self.exact_chance(state, self.exact(state))
        burn_in = min(state.burn_in, state.sweeps - 1)
        traces = run.trace(event)
        counted, r_hat = traces[burn_in:], run.between(burn_in, SWEEPS).r_hat(event)
        return {
            "watch": event,
            "exact": exact,
            "strips": [pixels.binary(trace) for trace in traces.T],
            "styles": STYLES,
            "burn_in": burn_in,
            "shares": counted.mean(axis=0).tolist(),
            "changes": (counted[1:] != counted[:-1]).sum(axis=0).tolist(),
            "pooled": float(counted.mean()),
            "r_hat": r_hat,
            "agreed": r_hat <= AGREED,
            "most": SWEEPS,
            "plot": _plot(counted, burn_in, exact),
        }


def _plot(counted: np.ndarray, burn_in: int, exact: float | None) -> Plot:
    counts = np.unique(np.linspace(1, len(counted), 75).astype(int))
    shares = counted.cumsum(axis=0)[counts - 1].T / counts
    lines = [Series("", burn_in + counts, *line) for line in zip(shares, STYLES, strict=True)]
    return Plot(
        "Each chain's running estimate; the table gives where each ends.",
        Axis("sweeps", 0, burn_in + len(counted), whole=True),
        Axis("each chain’s estimate", 0, 1),
        [*lines, *level("exact", exact, 0, SWEEPS)],
        height=220,
    )


@kept
def _run(model: DiscreteModel, evidence: Seen, seed: int) -> Run:
    return gibbs_sampling(model, evidence, SWEEPS, seed, chains=CHAINS, burn_in=0, scattered=True)
