"""The strongest contrast, against every conditional probability worked out by brute force."""

from itertools import product

import pytest

from factorbook.engine.dependence import contrast
from tests import oracles


@pytest.mark.parametrize("seed", range(40))
def test_no_two_settings_differ_more_than_the_contrast(seed):
    model = oracles.random_bayesian_network(seed, count=4, zeros=0.3)
    table = oracles.joint(model, ["v0", "v1", "v2"])
    widest = 0.0
    for x, z in product(range(table.shape[0]), range(table.shape[2])):
        chances = [column[x] / column.sum() for column in table[:, :, z].T if column.any()]
        widest = max(widest, max(chances, default=0) - min(chances, default=0))
    found = contrast(model, ["v0"], ["v1"], ["v2"])
    assert found.gap == pytest.approx(widest, abs=1e-12)
    x = model.encode(found.event)["v0"]
    for chance, setting in [(found.low, found.low_at), (found.high, found.high_at)]:
        assert chance == pytest.approx(oracles.joint(model, ["v0"], setting | found.given)[x])
