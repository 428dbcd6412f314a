"""Views, joining, repeating and padding."""

import ferry
from agreement import check_call, each_call

CALLS = """
xp.meshgrid(a[0], b[:, 0]); xp.meshgrid(a[0], b[:, 0], indexing="ij"); xp.tril(a, k=1)
xp.triu(a, k=-1); xp.permute_dims(a, (1, 0)); xp.moveaxis(a[None], 0, -1); a.transpose(1, 0)
xp.expand_dims(a, axis=(0, 2)); a[:1].squeeze(0); xp.broadcast_to(a, (2, 3, 4)); a.reshape(2, -1)
xp.broadcast_arrays(a, b[0]); xp.concat([a, b], axis=None); xp.stack([a, b], axis=1); a.T.flatten()
xp.unstack(a, axis=1); xp.tile(a, (2, 1)); xp.repeat(a, n[0], axis=1); xp.repeat(a, 2)
xp.roll(a, 5); xp.pad(a, 1); xp.pad(a, (1, 2), constant_values=5)
xp.pad(a, ((1, 0), (2, 3)), "reflect"); xp.pad(a, 2, "wrap"); xp.pad(a, 2, "symmetric")
xp.pad(a, 2, "edge"); xp.diff(a, n=2, prepend=b, append=1.0)
"""


@each_call(CALLS)
def test_calls_agree_with_numpy(call):
    check_call(call)


def test_a_diagonal_may_lie_anywhere():
    for k in (2**70, -(2**70)):
        assert not ferry.eye(2, k=k).any()
        assert ferry.tril(ferry.ones((2, 2)), k=k).sum() == (4 if k > 0 else 0)
        assert ferry.triu(ferry.ones((2, 2)), k=k).sum() == (0 if k > 0 else 4)
