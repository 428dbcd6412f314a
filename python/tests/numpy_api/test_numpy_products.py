"""Products, beside NumPy's."""

import ferry
import numpy as np
import pytest
from conformance import TYPES, agrees, check, refuses, sample

CPU = ferry.Device("cpu")
SHAPES = [(), (3,), (1,), (0,), (2, 3), (3, 3), (3, 0), (2, 3, 3), (2, 1, 3, 2)]
PAIRS = ["dot", "vdot", "inner", "outer", "kron", "matmul", "vecdot", "linalg.outer"]
PAIRS += [name for name in ("matvec", "vecmat") if hasattr(np, name)]


@pytest.mark.parametrize("name", PAIRS)
def test_every_pair_of_shapes(name):
    answers = [
        check(f"xp.{name}(a, b)", CPU, a=sample(first, "D"), b=sample(second, "d", 1))
        for first in SHAPES
        for second in SHAPES
    ]
    assert sum(answers) >= 9


@pytest.mark.parametrize("name", PAIRS)
def test_types_promote(name):
    a, b = {"matvec": ((2, 3), 3), "vecmat": (3, (3, 2))}.get(name, (3, 3))
    for first in TYPES:
        for second in (first, "b", "L", "f"):
            agrees(f"xp.{name}(a, b)", CPU, a=sample(a, first), b=sample(b, second, 1))


def test_each_runs_on_the_device(device):
    call = "xp.dot(a, b), a.dot(v), xp.outer(v, v), xp.kron(a, b), xp.vdot(a, b), a.trace()"
    agrees(call, device, a=sample((3, 3)), b=sample((3, 3), seed=1), v=sample(3))


@pytest.mark.parametrize(
    "call",
    [
        "xp.dot(xp.asarray(m, 'f'), 2.0), xp.dot([1, 2], [3, 4]), xp.inner(2, v)",
        "xp.dot(m, m, out=o) is o, xp.outer(v, v, o) is o",
        "xp.matmul(m, m, out=m) is m",
        "xp.matmul(m, m, dtype='f'), xp.matmul(m, m, dtype='i', casting='unsafe')",
        "xp.matmul(t, t, axes=[(0, 1), (1, 0), (2, 0)])",
        "xp.vecdot(t, t, axis=0), xp.vecdot(t, t, axis=1, keepdims=True)",
        "xp.vecdot(t, v, axes=[1, 0]), xp.vecdot(m, v, keepdims=True)",
        "xp.tensordot(t, t, 0), xp.tensordot(m, t, 1), xp.tensordot(t, t, ([0, -1], [0, 2]))",
        "xp.tensordot(t, m, (1, 0)), xp.tensordot(2, 3, 0)",
        "xp.trace(t, 1, 2, 1), xp.trace(t, -1), xp.trace(m, dtype='b'), xp.trace(m > 0)",
        "xp.trace(t, 0, 1, 2, out=v) is v",
        "xp.cross(m, v), xp.cross(t, v, 1, 0, 0), xp.cross(m, m.T, axis=0)",
        "xp.cross(m[:, :2], v), xp.cross(m, v[:2]), xp.cross(m[:, :2], v[:2])",
        "xp.linalg.multi_dot([v, m, m[:, :2], t[0, :2], t[1, 0, :]])",
        "xp.linalg.multi_dot([m, t[0], t[1].T, v]), xp.linalg.multi_dot([m, v])",
    ],
)
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_options(call):
    agrees(call, CPU, t=sample((3, 3, 4)), m=sample((3, 3)), v=sample(3), o=np.zeros((3, 3)))


@pytest.mark.parametrize(
    "call",
    [
        "xp.dot(m, m, out=xp.asarray(m, 'f'))",
        "xp.matmul(m, m, dtype='i')",
        "xp.matmul(m, m, out=xp.asarray(m, 'i'))",
        "xp.matmul(m, m, axis=0)",
        "xp.matmul(m, m, nonsense=0)",
        "xp.tensordot(m, m, 3)",
        "xp.tensordot(m, m[:2], 1)",
        "xp.trace(m[0])",
        "xp.trace(m, 0, 1, 1)",
        "xp.cross(m[:, :1], m)",
        "xp.linalg.multi_dot([m, m[0], m])",
    ],
)
def test_bad_input(call):
    refuses(call, CPU, m=sample((3, 3)))
