"""Creation, manipulation, methods and assignment in ferry.numpy, against NumPy."""

import subprocess
import sys
import weakref

import ferry
import ferry.numpy as fnp
import numpy as np
import pytest
from conformance import TYPES, agrees, check, refuses, same, sample

VALUES = {
    "v": sample(6),
    "m": sample((3, 4), seed=1),
    "t": sample((2, 3, 4), "i4", seed=2),
    "z": sample((3, 4), "c8", seed=3),
    "s": sample((), seed=4),
    "e": sample((0, 3)),
    "i": np.array([2, 0, -1]),
}


def lines(text):
    """The calls in a text, which has them between semicolons and line ends."""
    return [call.strip() for line in text.splitlines() for call in line.split(";") if call.strip()]


CREATION = lines("""
    xp.array([[1, 2.5]], ndmin=3); xp.array([v, v + 1]); xp.array([[s, 1], [2, 3]], "f4")
    xp.array(range(3)); xp.array([]); xp.array(np.float32(2)); xp.array([True, 2j])
    xp.asarray(m) is m; xp.array(m, copy=False) is m; xp.asarray(m, "f8", "F") is m
    xp.isscalar(xp.asarray(m.sum())); xp.isscalar(m.sum()); xp.ascontiguousarray(s)
    xp.asfortranarray(m); xp.asarray_chkfinite(m, "f4"); xp.require(m.T, "f4", ["C", "W"])
    xp.copy(m.T); xp.astype(m, "i2"); xp.astype(m, "f8", copy=False) is m; xp.from_dlpack(m)
    xp.zeros(3); xp.ones([2, 1], bool); xp.zeros((), complex); xp.empty(np.int8(2), int).shape
    xp.full(2, 7); xp.full(2, 2.7, "u1"); xp.full((2, 6), v); xp.full(2, np.float32(1.5))
    xp.full(2, True); xp.full(2, 2**63); xp.full(2, [[1, 2]]); xp.full(3, s, "i4")
    xp.full(2, 1j); xp.full_like(t, 2.9); xp.ones_like([1, 2]); xp.zeros_like(m, "i1", shape=2)
    xp.full_like(m.T, i); xp.full_like(t, np.float32(2)); xp.zeros_like(m.T, shape=(2, 5)).strides
    xp.ndarray((2, 3), "i2", order="F").strides; xp.eye(2, 4, 1, "i4"); xp.identity(3)
    xp.arange(4); xp.arange(1, 2, 0.1); xp.arange(5, 0, -2, "f4"); xp.arange(stop=3); xp.arange(-2)
    xp.arange(0.5, 6, 1.5, int); xp.arange(300, dtype="i1"); xp.arange(2, dtype=bool)
    xp.arange(i[0], 9); xp.arange(3, dtype=complex); xp.arange(2**62, 2**62 + 3)
    xp.arange(2**63, 2**63 + 3, dtype="u8"); xp.arange(0, 1, np.inf); xp.arange(5, 0, -1, "u1")
    xp.arange(0.25, 4, dtype="f2"); xp.arange(np.float32(3)); xp.arange(0, 5, 0.5, int)
    xp.linspace(0, 1, 5); xp.linspace(2, -7, 4, False, True); xp.linspace(-3, 8, 5, dtype=int)
    xp.linspace(v, 1, 3, axis=1); xp.linspace(0, 1j, 3); xp.linspace(s, 2, 1)
    xp.linspace(1, 2, 0); xp.linspace(np.float32(0), 1, 3); xp.linspace([0, 1], [[2], [3]], 3)
    xp.logspace(0, 2, 3); xp.logspace(0, 2, 3, base=[2, 3], axis=1); xp.geomspace(-1, -8, 4)
    xp.geomspace([1, 2], 16, 3, False); xp.geomspace(1j, 8j, 4); xp.geomspace(1, 9, 3, dtype="f4")
    xp.meshgrid(v, i); xp.meshgrid(v, i, [1], indexing="ij", sparse=True); xp.meshgrid(m)
    xp.diag(i); xp.diag(v, 2); xp.diag(i, -1); xp.diag(m, 1); xp.diag(v > 0); xp.diagflat(z, -1)
    xp.tri(3, 4, -1); xp.tril(t, 1); xp.triu(v); xp.vander(i); xp.vander(v, 3, True)
    xp.vander(i, 0); xp.vander(i, 1); xp.fromfunction(lambda a, b: a * 10 + b, (2, 3))
    xp.fromiter(range(4), "f4", 3); xp.frombuffer(b"abcd", "u1", 2, 1)
    xp.fromstring("1 2", int, sep=" "); xp.asarray(np.arange(3, dtype=">i4")).tolist()
""")
MANIPULATION = lines("""
    xp.shape([v, v]); xp.ndim(2); xp.size(t); xp.size(t, -1); xp.reshape(t, (4, -1), order="F")
    m.T.reshape(2, 6, order="A"); m.reshape(12, order="F"); m.reshape([6, 2], copy=True)
    m.T.ravel("K"); t.transpose(1, 0, 2)[::-1].flatten("K"); xp.transpose(t, (1, -1, 0))
    t.transpose(); t.transpose(None); xp.matrix_transpose(t); xp.moveaxis(t, [0, 1], [-1, 0])
    xp.rollaxis(t, 2); xp.rollaxis(t, 0, 3); xp.rollaxis(t, 0, -1); t.swapaxes(0, -1)
    xp.atleast_1d(1, v); xp.atleast_2d(v); xp.atleast_3d(s, v, m); xp.expand_dims(m, (0, -1))
    xp.squeeze(m[None, :1], 0); s.squeeze(0); xp.broadcast_to(v, (2, 6)); xp.broadcast_arrays(1, i)
    xp.broadcast_shapes(3, (2, 1)); xp.broadcast(m, s).shape; list(xp.broadcast(i, [[1], [2]]))
    xp.concatenate([m, m]); xp.stack([v, v]); xp.concatenate([v, m[0]]); xp.stack((s, s))
    xp.concatenate((m, z), 1); xp.concatenate(t); xp.concatenate([m, i], None, dtype="f4")
    xp.concatenate([i, i], out=v); xp.stack([m, m], -1); xp.stack([s, 1]); xp.vstack([i, e, i])
    xp.hstack([1, v]); xp.hstack([m, m]); xp.dstack([m, m]); xp.column_stack([i, m])
    xp.block([[m, i[:, None]], [v[:4], 1]]); xp.block(m); xp.block([1, v]); xp.unstack(t, axis=1)
    xp.split(v, 3); xp.array_split(v, 4); xp.split(v, [4, 2, 9]); xp.split(v, i[:1])
    xp.hsplit(m, 2); xp.vsplit(m, [1]); xp.dsplit(t, 2); xp.append(m, 1); xp.append(m, m, 1)
    xp.tile(m, 2); xp.tile(i, (2, 0)); m.repeat(2); xp.repeat(m, [1, 0, 2], 0); xp.repeat(s, 2, 0)
    xp.repeat(i, abs(i)); xp.delete(m, 1, 1); xp.delete(v, -1); xp.delete(v, slice(1, None, 2))
    xp.delete(v, slice(4, 2)); xp.delete(m, i, 1); xp.delete(v, v > 0); xp.delete(v, [])
    xp.insert(m, 1, 5); xp.insert(m, 1, i, 1); xp.insert(m, [1], i[:, None], 1); xp.insert(i, 3, v)
    xp.insert(v, [2, 0, 2, -1], [1, 2, 3, 4]); xp.insert(m, i, 7, 0); xp.insert(v, slice(3), 0)
    xp.insert(v, [], []); xp.resize(v, (4, 2)); xp.resize(v, 2); xp.resize(e, 2); xp.resize(v, 0)
    xp.trim_zeros(xp.array([0, 1, 0, 2, 0])); xp.trim_zeros(i - 2, "f"); xp.trim_zeros(i * 0, "b")
    xp.flip(t); xp.flip(t, (0, 2)); xp.fliplr(m); xp.flipud(v); xp.roll(m, 5); xp.roll(m, -1, 1)
    xp.roll(t, (1, 2, 1), (0, 2, 2)); xp.roll(m, [1, 2]); xp.roll(t, i, 1); xp.roll(e, 1, 0)
    xp.roll(m, 1, (0, 1)); xp.roll(m, 2**70, 0); [xp.rot90(t, k, (2, 0)) for k in range(-1, 4)]
    xp.copyto(m, i[:, None]); xp.copyto(m, 0, where=m > 0); xp.copyto(t, m, "unsafe")
    xp.copyto(v, v[None, ::-1]); xp.apply_along_axis(xp.diag, 1, t); xp.apply_along_axis(len, 0, m)
    xp.apply_over_axes(xp.sum, t, [0, -1]); xp.lib.stride_tricks.sliding_window_view(m * 2, (2, 3))
    xp.lib.stride_tricks.sliding_window_view(t.T, (2, 2), (0, 0)).sum(-1)
    xp.lib.stride_tricks.as_strided(v, (2, 3), (16, 8)); xp.lib.stride_tricks.as_strided(m, (2, 2))
    xp.shares_memory(v[::2], v[1::2]); xp.may_share_memory(v[::2], v[1::2])
    xp.shares_memory(z.imag, z); xp.shares_memory(z.imag, z.real); xp.may_share_memory(v, [1])
""")
METHODS = lines("""
    t.T.strides; z.real.strides; z.itemsize; m.T.flags.f_contiguous; m[::2].flags["C"]
    xp.broadcast_to(v, (2, 6)).flags.writeable; m.astype("i1", casting="unsafe"); m.astype(bool)
    m.astype(float, copy=False) is m; m.fill(2); t.fill(s); t.item(5); t.T.item(-2); s.item()
    t.item(1, 2, 3); m.item((1, 1)); m.tobytes("F"); bytes(t)
    m.T.tobytes("A"); m.T.tobytes("K")
    list(m.T.flat); m.T.flat[5]; m.flat[1::5]; m.T.flat[i]; len(t.flat); m.flat == m.flat
    setattr(m, "flat", [1, 2]); m.T.flat.__setitem__(slice(None, None, 5), i)
    m.T.flat.__setitem__(-2, 8); m.flat.__setitem__(i, 0); setattr(m, "shape", (2, -1))
    m.resize(2, 7, refcheck=False); v.resize((2, 2), refcheck=False); m.resize(12); m.T.resize()
    m.view("u8"); z.view("f4"); t.view("u1"); m.view().fill(1); t.view("u2").fill(3)
    t.T.byteswap(); z.byteswap().view("u4"); t.byteswap(True); t[0, 0, 0].view("u4")
    xp.result_type(z, 1.0, "i2"); xp.can_cast(t, "f4"); xp.common_type(t, z); xp.iscomplexobj(z)
    xp.min_scalar_type(i[0]); xp.isrealobj([s, 1j]); xp.iterable(s); xp.iterable(v)
    xp.isfortran(m.T); xp.issubdtype(t.dtype, xp.integer); xp.finfo(m.dtype).bits
""")
ASSIGNMENTS = [
    f"{target}.__setitem__(np.s_[{key}], {value})"
    for target, key, value in [
        ("t", "0", "m"),
        ("t", "0, 0", "[1.9, -2.5, True, 4]"),
        ("t", "0, 0, 0", "-2.7"),
        ("m", ":, 0", "i[None, None]"),
        ("m", "i[:2]", "m[None, None, :2] * 2"),
        ("v", "i", "i[None]"),
        ("v", "v > 9", "[]"),
        ("v", "v > 0", "[0]"),
        ("v", ":2", "[s, 1]"),
        ("v", ":3", "range(3)"),
        ("v", "[1, 1]", "(4, 5)"),
        ("v", ":2", "np.array([3, 4], '>i2')"),
        ("v", ":2", "[2**70, 1]"),
        ("z", "1", "[1, 2j, 3, 4]"),
        ("s", "()", "i[0]"),
    ]
]
REFUSALS = lines("""
    xp.array([[1], [1, 2]]); xp.array([v, i]); xp.array([1], copy=False); xp.array(300, "u1")
    xp.array(m, order="F", copy=False); xp.asarray(m, "f4", copy=False); xp.array(m, order="Q")
    xp.zeros(-1); xp.zeros(1.5); xp.zeros(None); xp.zeros(2, order="K"); xp.zeros(2, "nothing")
    xp.full(2, i); xp.full(2, 300, "u1"); xp.asarray_chkfinite([np.inf]); xp.arange(0, 1, 0)
    xp.arange(); xp.arange(3, dtype=bool); xp.arange(np.nan); xp.linspace(0, 1, -1); xp.eye(-1)
    xp.linspace(0, 1, 2.5); xp.geomspace(0, 1); xp.meshgrid(v, indexing="yx"); xp.diag(t)
    xp.vander(m); m.reshape(5); m.reshape(); m.T.reshape(12, copy=False); m.reshape(12, order="K")
    t.transpose(0, 1); t.transpose(0, 1, 3); xp.moveaxis(t, 3, 0); xp.rollaxis(t, 0, 4); v.mT
    m.swapaxes(0, 2); m.squeeze(0); m.squeeze(2); xp.expand_dims(m, 3); xp.broadcast_to(v, 2)
    xp.concatenate([]); xp.concatenate([s, s]); xp.concatenate([m, v]); xp.concatenate([m], 2)
    xp.concatenate([m], dtype=int); xp.concatenate([i], out=v); xp.stack([v, i]); xp.stack([v], 2)
    xp.vstack(x for x in [v]); xp.block([v, [v]]); xp.block((v, v)); xp.block([[]]); xp.split(v, 4)
    xp.array_split(v, 0); xp.vsplit(v, 2); xp.dsplit(m, 2); xp.hsplit(s, 1); xp.repeat(v, -1)
    xp.repeat(v, [1, 2]); xp.repeat(v, v); xp.delete(v, 6); xp.delete(v, [1, 6]); xp.resize(v, -1)
    xp.delete(v, [True]); xp.delete(v, [1.5]); xp.insert(v, 7, 0); xp.insert(v, [9, 1], 0)
    xp.flip(v, 1); xp.rot90(v); xp.rot90(m, 1, (0, 0)); xp.roll(v, 1, 1); xp.copyto(t, m)
    xp.copyto(t, 1.5); xp.copyto(v, m); xp.copyto(v, 0, where=v); xp.apply_along_axis(sum, 1, e)
    m.astype(int, casting="safe"); m.fill(v); m.item(); m.item(12); t.item(0, 0); m.flat[12]
    m[:, ::2].resize(6); m[1:].resize(6)
    xp.concatenate([s, v]); xp.concatenate([v, s])
    setattr(m, "shape", 5); s.view("f4"); m.T.view("f4"); hash(m); f"{v:.2f}"
    xp.lib.stride_tricks.sliding_window_view(v, 7); xp.lib.stride_tricks.sliding_window_view(m, 2)
    xp.lib.stride_tricks.sliding_window_view(v, 2).fill(0); v.setflags(write=False) or v.fill(0)
    t.__setitem__(0, np.nan); v.__setitem__(0, 1j); v.__setitem__(i, v); t.__setitem__(0, [2**40])
    v.__setitem__(slice(1), [1j]); v["a"]; v[1.5]; v[m > 0]; m[i, [0, 1]]
    v.__setitem__(m[0] > 0, 0); m.__setitem__((i, [0, 1]), 0); v.__setitem__(slice(2), [[1], 2])
""")


def used(call):
    names = compile(call, "call", "eval")
    nested = [code.co_names for code in names.co_consts if hasattr(code, "co_names")]
    return {name: VALUES[name] for name in VALUES if name in sum(nested, names.co_names)}


@pytest.mark.parametrize("call", CREATION + MANIPULATION + METHODS + ASSIGNMENTS)
def test_a_call_agrees_with_numpy(call):
    agrees(call, ferry.Device("cpu"), **used(call))


@pytest.mark.parametrize("call", REFUSALS)
def test_what_numpy_refuses_is_refused(call):
    refuses(call, ferry.Device("cpu"), **used(call))


@pytest.mark.parametrize(
    "call",
    lines("""
        xp.linspace(v, 1, 3, axis=1); xp.arange(1, 2, 0.1); xp.diag(v, 2); xp.full((2, 6), v)
        xp.block([[m, m], [m, m]]).copy("F"); xp.insert(v, [2, 0, 2], 7); t.byteswap()
        xp.lib.stride_tricks.sliding_window_view(m * 2, (2, 3)); xp.copyto(m, 0, where=m > 0)
    """),
)
def test_each_device_agrees(call, device):
    agrees(call, device, **used(call))


@pytest.mark.parametrize("dtype", TYPES)
def test_every_type_is_made_and_joined(dtype):
    call = """(
        xp.ones(2, x.dtype), xp.full_like(x, 1), xp.eye(2, dtype=x.dtype), xp.diag(x, 1),
        xp.arange(2 if x.dtype == bool else 5, dtype=x.dtype), xp.linspace(0, 4, 3, dtype=x.dtype),
        xp.hstack([x, x.astype(bool), np.int8(1)]), xp.insert(x, [0, 2], 1), xp.vander(x, 3),
    )"""
    agrees(call, ferry.Device("cpu"), x=sample(4, dtype))


def random_view(generator):
    """An expression in `t`, which has three axes."""
    key = ", ".join(generator.choice([":", ":", "::-1", "::2", "1:"], 3))
    view = f"t[{key}].transpose({generator.permutation(3).tolist()})"
    return view if generator.random() < 0.7 else f"xp.broadcast_to({view}[:, :1], {view}.shape)"


@pytest.mark.parametrize("order", "CFAK")
def test_orders_give_numpys_strides_and_sequence(order):
    generator, t = np.random.default_rng(0), sample((3, 4, 5))
    for _ in range(12):
        x = random_view(generator)
        for made in ("{}.copy({!r})", "{}.astype('f4', {!r})", "xp.ones_like({}, order={!r})"):
            new = made.format(x, order)
            agrees(f"{new}, {new}.strides", ferry.Device("cpu"), t=t)
        agrees(f"{x}.ravel({order!r}), {x}.tobytes({order!r})", ferry.Device("cpu"), t=t)
        host = eval(x, {"t": t, "xp": np})
        assert fnp.array(host, order=order).strides == np.array(host, order=order).strides


@pytest.mark.parametrize(
    "call",
    lines("""
        xp.array(m); xp.copy(m); m.astype(float); m.flatten(); m[:, 0].ravel(); m.ravel(); m.flat[:]
        xp.concatenate([m]); xp.stack([m]); xp.block([m]); xp.block(m); xp.tile(m, 1); xp.diag(m)
        xp.repeat(m, 1); xp.roll(m, 0); xp.resize(m, 3); xp.delete(m, [], 0); xp.append(m, [])
        xp.meshgrid(m)[0]; xp.meshgrid(m, copy=False)[0]; xp.split(m, 3)[1]; xp.rot90(m, 0)
        xp.full((3, 4), m); xp.tril(m, 9); xp.unstack(m)[0]; m.reshape(-1, copy=True); m.view()
        xp.atleast_3d(m); xp.array(m, copy=None, ndmin=3); xp.delete(m, slice(0), 0); xp.flip(m)
    """),
)
def test_copies_are_copies_and_views_are_views(call):
    call = f"xp.shares_memory({call}, m), {call}.base is m"
    agrees(call, ferry.Device("cpu"), m=VALUES["m"])


def test_a_view_knows_its_base_without_keeping_it():
    x = fnp.zeros((4, 3), order="F", device="cpu")
    views = [x[1:].T[None], x.view("u8"), x[:0], x[...], fnp.expand_dims(x, 0)]
    x.shape = (4, 3, 1)
    assert x.flags.owndata and x.copy("F").base is None and x[[0]].base is None
    assert all(view.base is x for view in views)
    reference = weakref.ref(x)
    del x
    assert reference() is None
    assert not views[0].flags.owndata and fnp.shares_memory(views[0].base, views[0])


def test_windows_of_pending_and_stored_values_agree_with_numpy():
    generator = np.random.default_rng(1)
    sources = ("t", "(t * 2 + 1)", "xp.concatenate([t, -t], 1)", "(t + xp.arange(5))")
    for _ in range(40):
        x = random_view(generator).replace("t[", f"{generator.choice(sources)}[")
        window, axes = generator.integers(1, 3, 2).tolist(), generator.integers(0, 3, 2).tolist()
        call = f"xp.lib.stride_tricks.sliding_window_view({x}, {window}, {axes}) - 1"
        check(call, ferry.Device("cpu"), t=sample((3, 4, 5), "i8"))


def test_resizing_in_place_keeps_fortrans_order():
    host = np.asfortranarray(VALUES["m"])
    x = fnp.asarray(host, device="cpu")
    for each in (x, host):
        each.resize((5, 3), refcheck=False)
    assert (x.tolist(), x.strides) == (host.tolist(), host.strides)


def test_complex_values_lose_their_imaginary_parts_with_a_warning():
    z = fnp.asarray(VALUES["z"])
    for value in (z, VALUES["z"], ferry.asarray(VALUES["z"])):
        x = fnp.zeros((3, 4), "f4")
        with pytest.warns(np.exceptions.ComplexWarning):
            x[...] = value
        assert x.tolist() == VALUES["z"].real.tolist()
    with pytest.warns(np.exceptions.ComplexWarning):
        assert z.astype("f4").tolist() == VALUES["z"].real.tolist()


def test_creation_and_views_run_no_kernel(device):
    x = fnp.ones((40, 50), device=device) * 2
    before = device.counters
    results = [
        *(fnp.zeros_like(x.T), fnp.full(3, 2, device=device), fnp.arange(9.5, like=x), x.copy()),
        *(fnp.linspace(0, 1, device=device), x.ravel(), fnp.flip(x), fnp.tril(x), x.astype("f4")),
        *(fnp.split(x, 2)[0], fnp.eye(3, like=x), fnp.vstack([x, x])),
    ]
    assert device.counters == before
    assert {result.device for result in results} == {device}


@pytest.mark.parametrize(
    "call",
    lines("""
        xp.zeros(2); xp.ones(2, float); xp.full(2, 1.5); xp.full(2, 1j); xp.full(2, np.float64(1))
        xp.array([1.5]); xp.arange(9.0); xp.linspace(0, 1); xp.linspace(i, 2); xp.logspace(0, 1)
        xp.geomspace(1, 8); xp.eye(2); xp.tri(2); xp.vander(i.astype("f4")); i.astype(float)
        xp.hstack([i, np.float32(1)]); xp.append(i, 1.5); xp.fromfunction(xp.negative, (2,))
        xp.fromstring("1", sep=" "); xp.frombuffer(bytes(8)); xp.loadtxt(["1 2"])
    """),
)
def test_a_device_without_fp64_gets_single_precision(call, monkeypatch):
    expected = eval(call, {"xp": np, "np": np, "i": VALUES["i"]})
    monkeypatch.setattr(ferry._core, "has_fp64", lambda where: False)
    with ferry.Device("cpu"):
        result = eval(call, {"xp": fnp, "np": np, "i": fnp.asarray(VALUES["i"])})
        same(
            result, expected.astype(expected.dtype.char.replace("d", "f").replace("D", "F")), "cpu"
        )


def test_what_is_not_supported_says_so():
    x = fnp.arange(6)
    subclass = type("Subclass", (fnp.ndarray,), {})
    tricks = fnp.lib.stride_tricks
    for call in (
        lambda: subclass(3),
        lambda: x.view(subclass),
        lambda: x.view(">i8"),
        lambda: fnp.ndarray(2, buffer=bytes(16)),
        lambda: tricks.as_strided(x, (2,), (4,)),
        lambda: tricks.sliding_window_view(x, 2, writeable=True),
    ):
        with pytest.raises(NotImplementedError, match="does not support"):
            call()
    with pytest.raises(ValueError, match="beyond"):
        tricks.as_strided(x, (4,), (16,))
    with pytest.raises(TypeError, match="no device has"):
        fnp.array(["text"])
    with pytest.raises(AttributeError, match="reshape"):
        x.reshape(2, 3).T.shape = 6


def test_host_memory_that_an_array_shares_is_recognised():
    host = np.arange(8.0)
    x = fnp.asarray(host[2:], device="cpu", copy=False)
    assert fnp.shares_memory(x, host[:3])
    assert not fnp.shares_memory(x, host[:2])
    assert not fnp.shares_memory(fnp.asarray(host), host)


def test_submodules_are_attributes_after_one_import():
    program = "import ferry.numpy as np; np.testing.assert_equal, np.lib.stride_tricks.as_strided"
    subprocess.run([sys.executable, "-c", program], check=True)
