"""Dask, xarray and einops compute on the device, with either class of array."""

import dask.array as da
import einops
import einops.array_api
import ferry
import ferry.numpy as fnp
import numpy as np
import pytest
import xarray as xr
from conformance import sample

A, B = sample((6, 4)), sample((6, 4), seed=1)
HOLES = np.where(B > 2, np.nan, A)
LABELS = {"time": np.arange(6), "kind": ("time", list("abaabc"))}


@pytest.fixture(params=[ferry, fnp], ids=["Array", "ndarray"])
def make(request, device):
    """Copies to the device, which is not the current one."""
    return lambda values: request.param.asarray(ferry.asarray(values, device=device))


def compare(compute, make, device):
    before = device.counters.downloads
    result = compute(make)
    assert isinstance(result, ferry.Array) and result.device == device
    ferry.eval(result)
    assert device == "cpu" or device.counters.downloads == before
    np.testing.assert_allclose(result.get(), compute(np.copy), 1e-12, 1e-12, strict=True)


@pytest.mark.parametrize(
    "call",
    [
        *("np.sin(x) * 2 + y", "x + b", "b - x", "np.hypot(b, x)", "np.concatenate([b, x])"),
        *("x.sum()", "x.mean(axis=0)", "x.std(axis=1)", "x.max(axis=0)"),
        *("da.nanmean(x, axis=0)", "x.cumsum(axis=0)", "x.T @ y", "da.tensordot(x, y, (1, 1))"),
        *("da.where(x > 0, x, y)", "da.stack([x, y])", "x[1:, ::-1].rechunk(2)", "x.reshape(-1)"),
        *("x[[4, 0, 1]]", "x.astype('f4')", "x.map_blocks(np.exp)", "da.einsum('ij,ij->j', x, y)"),
        "x.map_overlap(lambda block: np.roll(block, 1, 0), 1, boundary='periodic')",
    ],
)
def test_dask(make, device, call):
    def compute(make):
        x, y = (da.from_array(make(values), chunks=(3, 2)) for values in (A, B))
        return eval(call, globals(), {"x": x, "y": y, "b": make(B)}).compute()

    compare(compute, make, device)


def test_dask_finds_positions_on_the_device(make, device):
    before = device.counters.downloaded_bytes
    graph = da.from_array(make(A), chunks=(3, 2)).argmax(axis=0)
    # Dask learns the result's type from argmin([1]), and reads that scalar.
    assert device == "cpu" or device.counters.downloaded_bytes - before == 8
    compare(lambda make: A.argmax(axis=0) if make is np.copy else graph.compute(), make, device)


@pytest.mark.parametrize("call", ["da.percentile(x[:, 0], [30, 50])", "da.isin(x, x[0])"])
def test_dask_finds_what_it_would_in_numpys_chunks(call):
    result, expected = (
        eval(call, globals(), {"x": da.from_array(values, chunks=3)}).compute()
        for values in (ferry.asarray(A), A)
    )
    np.testing.assert_allclose(result, expected, 1e-12, strict=True)
    assert type(ferry.asarray(A).copy()) is ferry.Array


def test_dask_tells_an_array_from_its_later_self(make):
    x = make(A)
    first = da.from_array(x)
    x += 1
    np.testing.assert_allclose((da.from_array(x) - first).compute(), 1)


@pytest.mark.parametrize(
    "call",
    [
        *(
            "np.sin(x) * 0.1 + y.T",
            "x - x.mean('time')",
            "x + b",
            "np.hypot(b, x)",
            "x.fillna(0.1)",
        ),
        *("x.sum()", "x.std('place')", "x.max('time')", "x.count('time')", "x.cumsum('time')"),
        *("x.median('time')", "x.where(x > x.mean())", "xr.where(y > 0, np.exp(y), y)"),
        *("x.groupby('kind').mean()", "x.groupby('kind') - x.groupby('kind').sum()"),
        *("x.rolling(time=3).mean()", "x.rolling(time=2, min_periods=1).sum()"),
        *("x.coarsen(place=2).max()", "x.shift(time=1)", "x.diff('time')", "x.sel(time=[4, 1])"),
        *("xr.concat([x, np.cos(y)], 'time')", "xr.dot(y, y, dim='time')", "x.clip(0, 1)"),
        "(x.chunk(time=3) * 2).mean('time').compute()",
    ],
)
def test_xarray(make, device, call):
    def compute(make):
        x, y = (xr.DataArray(make(values), LABELS, ("time", "place")) for values in (HOLES, B))
        return eval(call, globals(), {"x": x, "y": y, "b": make(B)}).data

    compare(compute, make, device)


def test_others_get_the_namespace_of_the_class():
    assert ferry.ones(1).__array_namespace__() is ferry
    assert fnp.ones(1).__array_namespace__() is fnp


@pytest.mark.parametrize(
    "call",
    [
        *("rearrange(x, '(a b) c -> c b a', a=2)", "rearrange([x, y], 'n a c -> a (n c)')"),
        *("reduce(x, '(a 2) c -> c a', 'mean')", "reduce(x, 'a c -> c', 'max')"),
        *("repeat(x, 'a c -> a (3 c) 2')", "einsum(x, y, 'a c, b c -> a b')"),
        *("pack([x, y], 'a *')[0]", "array_api.rearrange(x, 'a c -> (c a)')"),
    ],
)
def test_einops(make, device, call):
    compare(lambda make: eval(call, dict(vars(einops), x=make(A), y=make(B))), make, device)
