"""Printing, pickles and files in ferry.numpy, and ndarrays in the functions of ferry itself."""

import copy
import io
import pickle
import re

import ferry
import ferry.numpy as fnp
import numpy as np
import pytest
from conformance import TYPES, same, sample

SHAPES = [(), (0,), (2, 0), (5,), (3, 4), (1001,), (7, 200), (8, 7, 6, 5), (10**4, 1)]
OPTIONS = [{}, {"precision": 2, "linewidth": 40}, {"threshold": 4, "edgeitems": 1}]
OPTIONS += [{"formatter": {"all": "<{}>".format}}]


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("dtype", "?ifdD")
def test_arrays_print_as_in_numpy(dtype, options):
    for shape in SHAPES:
        host = sample(shape, dtype)
        x = fnp.asarray(host, device="cpu")
        with fnp.printoptions(**options):
            assert (repr(x), str(x), f"{x}") == (repr(host), str(host), f"{host}")
        settings = {"separator": ",", "edgeitems": 2, "threshold": 9}
        assert fnp.array2string(x, 50, **settings) == np.array2string(host, 50, **settings)


@pytest.mark.parametrize("dtype", TYPES)
def test_elements_print_as_numpys_scalars(dtype):
    host = sample(1, dtype)
    mine, theirs = fnp.asarray(host, device="cpu")[0], host[0]
    for show in (repr, str, "{}".format, "{:9.2f}".format):
        assert show(mine) == show(theirs)


def test_printing_downloads_only_what_it_shows(device):
    x = fnp.arange(10**6, device=device).reshape(1000, 1000)
    before = device.counters.downloaded_bytes
    assert str(x) == str(np.arange(10**6).reshape(1000, 1000))
    assert device.counters.downloaded_bytes - before <= 7 * 7 * 8


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda x: pickle.loads(x.dumps())])
def test_duplicates_keep_the_class_the_order_and_the_device(duplicate, device):
    host = sample((3, 4), "f4")
    x = fnp.asarray(host, device=device)
    twin = duplicate(x.T)
    same(twin, host.T, device)
    assert twin.flags.f_contiguous and not fnp.shares_memory(twin, x)
    assert fnp.isscalar(duplicate(x[0, 0])) and not fnp.isscalar(duplicate(x[0, 0, ...]))


def test_files_are_numpys(tmp_path, device):
    host = sample((3, 4))
    with device:
        x = fnp.asarray(host)
        fnp.save(tmp_path / "one", x.T)
        fnp.savez(tmp_path / "plain", x, ids=[1, 2])
        fnp.savez_compressed(tmp_path / "small", x, ids=[x[0, 0]])
        fnp.savetxt(tmp_path / "text", x, delimiter=",", header="numbers")
        x.tofile(tmp_path / "raw")
        x.dump(tmp_path / "pickle")
        assert np.load(tmp_path / "one.npy").flags.f_contiguous
        same(fnp.load(tmp_path / "one.npy", "r"), host.T, device)
        for name, ids in ("plain.npz", [1, 2]), ("small.npz", [host[0, 0]]):
            with fnp.load(tmp_path / name) as archive:
                assert sorted(archive.files) == ["arr_0", "ids"]
                same([archive["arr_0"], archive["ids"]], [host, np.array(ids)], device)
        same(fnp.loadtxt(tmp_path / "text", delimiter=",", unpack=True), host.T, device)
        same(fnp.genfromtxt(io.StringIO("1,\n"), delimiter=","), np.array([1, np.nan]), device)
        same(fnp.fromfile(tmp_path / "raw", offset=8), host.ravel()[1:], device)
        same(fnp.load(tmp_path / "pickle", allow_pickle=True), host, device)
        with pytest.raises(NotImplementedError, match="mmap_mode"):
            fnp.load(tmp_path / "one.npy", "r+")


OWN_CALLS = """
    ferry.sum(m, dtype=m.dtype); ferry.clip(i, -1, 2**70); ferry.clip(m, 0, 1.5); round(m, 1)
    ferry.astype(m, "float16"); ferry.zeros_like(m); ferry.full_like(i, 3); ferry.sort(m)
    ferry.reshape(m.T, (9,), copy=True); ferry.unstack(i); ferry.pad(m, 1); ferry.diff(m)
    ferry.take(m, i, axis=0); ferry.var(m, correction=1); ferry.unique_counts(i); ferry.add(m, [1])
    ferry.less(i, [2**70]); ferry.isin(i, [1, 2**64]); ferry.searchsorted(i, 1.5)
    ferry.asarray([m, m]); ferry.asarray(i, dtype="float32"); ferry.from_dlpack(m)
    ferry.linalg.solve(m, m); ferry.linalg.svd(m); ferry.linalg.matrix_norm(m); ferry.fft.rfft(m)
    ferry.linalg.trace(m); ferry.linalg.eigh(m); ferry.linalg.pinv(m); ferry.tensordot(m, m)
    ferry.conv2d(m[None, None], m[None, None]); ferry.histogram(m, 2); ferry.top_k(m, 2)
    ferry.parallel.gather(ferry.parallel.split(m, ["cpu", "cpu"])); ferry.softmax(m)
    ferry.sparse.to_csr(m) @ m; ferry.result_type(m, i.dtype); ferry.finfo(m)
    ferry.iinfo(i.dtype); ferry.can_cast(i, m.dtype); ferry.isdtype(i.dtype, "integral")
    ferry.isdtype(ferry.int64, i.dtype); ferry.linspace(m[0, 0], 1, 3); ferry.arange(i[2])
    ferry.full(2, m[0, 0]); ferry.random.normal(shape=i[2:], dtype=m.dtype).shape
    ferry.to_numpy(m).tolist(); ferry.to_torch(m).tolist(); m.to("cpu", "float64")
"""


def plain(result):
    if isinstance(result, tuple):
        return tuple(map(plain, result))
    return (result.dtype.name, result.tolist()) if isinstance(result, ferry.Array) else result


@pytest.mark.parametrize("call", re.split(r"\s*[;\n]\s*", OWN_CALLS.strip()))
def test_ferrys_own_functions_treat_an_ndarray_as_an_array(call):
    if "torch" in call:
        pytest.importorskip("torch")
    hosts = {"m": sample((3, 3), "f4"), "i": np.arange(3)}
    with ferry.Device("cpu"):
        results = [
            plain(eval(call, {"ferry": ferry} | {name: make(x) for name, x in hosts.items()}))
            for make in (fnp.asarray, ferry.asarray)
        ]
    assert results[0] == results[1]


def test_ndarrays_are_saved_recorded_transferred_and_given_to_kernels(tmp_path, device):
    host = sample(5, "f4")
    x = fnp.asarray(host, device=device)
    ferry.save(tmp_path / "x.npy", x)
    assert np.array_equal(np.load(tmp_path / "x.npy"), host)
    with device:
        with ferry.record() as step:
            x *= 2
        step.replay(2)
        pinned = ferry.empty_pinned(x.shape, dtype=x.dtype)
        ferry.read_async(x, pinned).wait()
    assert np.array_equal(pinned, host * 4)
    if device != "cpu":
        ferry.ElementwiseKernel("float *x", "x[i] = -x[i]")(x)
        same(x, host * -4, device)
