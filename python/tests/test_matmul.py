"""Products."""

from agreement import check_call, each_call

CALLS = """
a @ b.T; xp.matmul(a.mT, b); xp.tensordot(a, b.T, axes=1); xp.tensordot(a, b, axes=([0], [0]))
xp.vecdot(a, b, axis=-2)
"""


@each_call(CALLS)
def test_calls_agree_with_numpy(call):
    check_call(call)
