"""Products."""

import ferry
import numpy as np
import pytest
from agreement import check_call, each_call

CALLS = """
a @ b.T; xp.matmul(a.mT, b); xp.tensordot(a, b.T, axes=1); xp.tensordot(a, b, axes=([0], [0]))
xp.vecdot(a, b, axis=-2)
"""


@each_call(CALLS)
def test_calls_agree_with_numpy(call):
    check_call(call)


@pytest.mark.parametrize("rows", [4, 300])
def test_work_after_a_product_shares_its_launch(rows):
    random = np.random.default_rng(1)
    x, w, b = (random.integers(-5, 5, shape) for shape in [(rows, 80), (80, 80), (80,)])
    cpu = ferry.Device("cpu")
    operands = [ferry.asarray(each, device=cpu) for each in (x, w, b)]
    before = cpu.counters.launches
    result = ferry.maximum(operands[0] @ operands[1] + operands[2], 0)
    assert result.tolist() == np.maximum(x @ w + b, 0).tolist()
    assert cpu.counters.launches == before + 1
