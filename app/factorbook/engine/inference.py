"""Exact inference on a product of factors: plan, build the tree, and choose how to run it.

Each stage is worked out when it is first needed, and kept. States are indices here; their names
belong to the model.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate
from string import ascii_letters

import numpy as np

from factorbook.engine import compiler, sum_product
from factorbook.engine.clique_tree import CliqueTree, clique_tree, elimination_tree
from factorbook.engine.compiled import CompiledTree
from factorbook.engine.elimination import HOPELESS, MOST_CELLS, Plan, Scope, Sizes, best_plan, cells
from factorbook.engine.factor import Factor, Floats, log_max, log_sum, product
from factorbook.engine.posterior import Posterior
from factorbook.engine.sum_product import Collected, Evidence, certain_states
from factorbook.engine.tuning import tuned
from factorbook.errors import FactorbookError, ImpossibleEvidence, TooLarge

FEW_CELLS = 4096
MOST_JOINT_CELLS = 2**22
MOST_JOINT_VARIABLES = 32
MOST_JOINT_WORK = 40 * MOST_CELLS  # cells times queries, for a joint table made by the chain rule


class Inference:
    """The exact queries. A `plan` made for wider scopes may be handed in, to save planning."""

    def __init__(self, factors: Sequence[Factor], sizes: Sizes, plan: Plan | None = None):
        certain = certain_states(sizes)
        self.factors = tuple(factor.reduce(certain) for factor in factors)
        self.scopes = tuple(factor.scope for factor in self.factors)
        self.sizes = dict(sizes)
        self._given_plan = plan

    @cached_property
    def plan(self) -> Plan:
        return self._given_plan or best_plan(self.scopes, self.sizes)

    @cached_property
    def tree(self) -> CliqueTree:
        return clique_tree(_affordable(self.plan), self.scopes, self.sizes)

    @cached_property
    def cost(self) -> int:
        return self.plan.cost if self.plan.cost > MOST_CELLS else self.tree.cost

    @cached_property
    def compiled(self) -> CompiledTree | None:
        tree = tuned(self.tree, self.scopes)
        return compiler.compile_tree(self._calibrate(tree)) if compiler.fits(tree) else None

    @cached_property
    def log_z(self) -> float:
        return self._calibrate(self.tree).log_total

    @cached_property
    def whole(self) -> Floats | None:
        """Every assignment's log weight, if they are so few that a plan would take longer."""
        names = tuple(self.sizes)
        if len(names) > MOST_JOINT_VARIABLES or cells(names, self.sizes) > FEW_CELLS:
            return None
        return product([Factor(names, np.ones([*self.sizes.values()])), *self.factors]).logs

    def posterior(self, evidence: Evidence) -> Posterior:
        compiled = self.compiled
        quick = None if compiled is None else compiled.posterior(evidence)
        return self.posterior_in_logs(evidence) if quick is None else quick

    def posterior_in_logs(self, evidence: Evidence) -> Posterior:
        """Slower than the compiled tree, and right however unlikely the evidence."""
        log_z, collected = self.log_z, self._collect(evidence)
        found = sum_product.marginals(collected)
        for name, state in evidence.items():
            found[name] = (np.arange(self.sizes[name]) == state).astype(float)
        ends = zip(self.sizes.items(), accumulate(self.sizes.values()), strict=True)
        places = {name: slice(end - size, end) for (name, size), end in ends}
        marginals = np.concatenate([found[name] for name in places])
        return Posterior(marginals, places, min(collected.log_total - log_z, 0.0))

    def most_probable(self, evidence: Evidence) -> tuple[dict[str, int], float]:
        """The likeliest assignment, and its log probability given the evidence."""
        log_total = self._collect(evidence).log_total
        best = self._collect(evidence, log_max)
        return {**sum_product.trace_back(best), **evidence}, min(best.log_total - log_total, 0.0)

    def joint(self, names: Scope, evidence: Evidence) -> Floats:
        """P(names | evidence). A factor of ones over the names puts them all in one clique."""
        if len(names) > MOST_JOINT_VARIABLES or cells(names, self.sizes) > MOST_JOINT_CELLS:
            raise TooLarge(
                f"A joint table may have {MOST_JOINT_VARIABLES} variables and {MOST_JOINT_CELLS:,} "
                f"entries. This one over {len(names)} variables would be larger."
            )
        if self.whole is not None:
            return self._joint_from_whole(self.whole, names, evidence)
        table = np.zeros([self.sizes[name] for name in names])
        ones = Factor(names, table + 1)
        factors = [factor.reduce(evidence) for factor in (*self.factors, ones)]
        joined = Inference(factors, self.sizes | dict.fromkeys(evidence, 1))
        if joined.plan.cost > MOST_CELLS and names and self._affords(cells(names[:-1], self.sizes)):
            return self._joint_by_chain_rule(names, evidence)
        collected = sum_product.collect(joined.tree, joined.factors, {})
        if collected.log_total == -np.inf:
            raise self._impossible()
        free = joined.scopes[-1]
        where = (slice(None) if name in free else evidence.get(name, 0) for name in names)
        table[tuple(where)] = sum_product.joint(collected, joined.tree.homes[-1], free)
        return table

    def _joint_from_whole(self, whole: Floats, names: Scope, evidence: Evidence) -> Floats:
        """Strike out, sum and normalise."""
        weights = self._struck_out(whole, evidence) if evidence else self._weights
        letter = dict(zip(self.sizes, ascii_letters, strict=False))
        every, wanted = "".join(letter.values()), "".join([letter[name] for name in names])
        table = np.einsum(f"{every}->{wanted}", weights)
        return np.asarray(table / np.add.reduce(table, axis=None))

    @cached_property
    def _weights(self) -> Floats:
        assert self.whole is not None
        return self._struck_out(self.whole, {})

    def _struck_out(self, whole: Floats, evidence: Evidence) -> Floats:
        """Weights that are 0 where they disagree with the evidence, and 1 at the largest."""
        kept = tuple([evidence.get(name, slice(None)) for name in self.sizes])
        logs = whole[kept]
        if (largest := np.maximum.reduce(logs, axis=None)) == -np.inf:
            raise self._impossible()
        weights = np.zeros(whole.shape)
        weights[kept] = np.exp(logs - largest)
        return weights

    def _joint_by_chain_rule(self, names: Scope, evidence: Evidence) -> Floats:
        """P(a, b) = P(a) P(b | a), with a query for each state of a, and no wider clique."""
        first = self.posterior(evidence)[names[0]]
        if len(names) == 1:
            return first.copy()
        table = np.zeros([self.sizes[name] for name in names])
        for state in np.flatnonzero(first).tolist():
            rest = self._joint_by_chain_rule(names[1:], {**evidence, names[0]: state})
            table[state] = first[state] * rest
        return table

    def _affords(self, queries: int) -> bool:
        return self.plan.cost <= MOST_CELLS and queries * self.plan.cost <= MOST_JOINT_WORK

    def conditionals(self) -> tuple[Factor, ...]:
        """Elimination run backwards: P(variable | the neighbours it had), last eliminated first."""
        tree = elimination_tree(_affordable(self.plan), self.scopes, self.sizes)
        pairs = zip(tree.cliques, self._calibrate(tree).conditionals, strict=True)
        return tuple(
            Factor(clique.separator + clique.own, _rows(logs))
            for clique, logs in pairs
            if clique.own
        )

    def _calibrate(self, tree: CliqueTree) -> Collected:
        collected = sum_product.collect(tree, self.factors, {})
        if collected.log_total == -np.inf:
            raise FactorbookError("Together, the factors make every assignment impossible: Z is 0.")
        return collected

    def _collect(
        self, evidence: Evidence, eliminate: Callable[[Floats], Floats] = log_sum
    ) -> Collected:
        collected = sum_product.collect(self.tree, self.factors, evidence, eliminate)
        if collected.log_total == -np.inf:
            raise self._impossible()
        return collected

    def _impossible(self) -> ImpossibleEvidence:
        if self.plan.cost <= MOST_CELLS:
            _ = self.log_z  # if Z is zero, that refusal comes first: the evidence is not to blame
        return ImpossibleEvidence("The evidence is impossible: the model gives it probability 0.")


def _rows(logs: Floats) -> Floats:
    """Put the variable's axis last. A row that can never be reached is made uniform."""
    table = np.exp(logs)
    table[:, table.sum(axis=0) == 0] = 1
    table /= table.sum(axis=0)
    return np.moveaxis(table, 0, -1)


def _affordable(plan: Plan) -> Plan:
    if plan.cost <= MOST_CELLS:
        return plan
    step = max(plan.steps, key=lambda each: each.cells)
    raise TooLarge(
        "This is too wide for exact inference. The best elimination order found needs a "
        f"table of {'at least ' * (step.cells > HOPELESS)}{_count(step.cells)} entries, over "
        f"{len(step.clique)} variables, and {_count(plan.cost)} in all. "
        f"The limit is {MOST_CELLS:,}."
    )


def _count(number: int) -> str:
    digits = int(number.bit_length() * 0.30102)  # a float could not hold it
    return f"{number:,}" if digits < 20 else f"10^{digits - 1}"
