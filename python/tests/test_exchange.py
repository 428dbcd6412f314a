"""asarray, NumPy, DLPack and files."""

import array
import weakref

import ferry
import ml_dtypes
import numpy as np
import pytest

NAMES = [name for name, value in vars(ferry).items() if isinstance(value, ferry.DType)]
GRID = np.arange(24, dtype=np.int32).reshape(4, 6)
PACKED = np.array([(1, 2), (3, 4)], dtype=[("small", "u1"), ("wide", "i4")])
LAYOUTS = [
    *(GRID.T, GRID[::-1, ::-2], GRID.astype(">i4"), GRID[:0], GRID[1, 2, ...], GRID[1, 2]),
    *(np.broadcast_to(GRID[0], (3, 6)), PACKED["wide"]),
    np.arange(10000, dtype=np.int32).reshape(100, 100)[::-1, ::2].T,
    np.tile(PACKED, 5000)["wide"],
]


@pytest.mark.parametrize("name", NAMES)
def test_every_type_makes_the_round_trip(device, name):
    values = np.array([0, 1, 100]).astype(ml_dtypes.bfloat16 if name == "bfloat16" else name)
    x = ferry.asarray(values, device=device)
    assert x.dtype is getattr(ferry, name) and x.tolist() == values.tolist()
    for back in (x.get(), np.asarray(x), ferry.asarray([0, 1, 100], dtype=name).get()):
        np.testing.assert_array_equal(back, values, strict=True)


@pytest.mark.parametrize("values", LAYOUTS)
def test_any_layout_is_taken(device, values):
    x = ferry.asarray(values, device=device)
    assert (x.shape, x.tolist()) == (values.shape, values.tolist())


@pytest.mark.parametrize(
    ("source", "name", "values"),
    [
        ([True, False], "bool", [True, False]),
        (((True, 2),), "int64", [[1, 2]]),
        ([1, 2.5], "float32", [1, 2.5]),
        ([1, 2j], "complex64", [1, 2j]),
        ([[], []], "float32", [[], []]),
        ([GRID[0, :2], (np.int32(5), GRID[1, 0])], "int32", [[0, 1], [5, 6]]),
        (array.array("h", [1, -2]), "int16", [1, -2]),
    ],
)
def test_python_values(source, name, values):
    x = ferry.asarray(source)
    assert (x.dtype.name, x.tolist()) == (name, values)


@pytest.mark.parametrize("size", [3, 10000])
def test_asarray_and_to_numpy_copy(device, size):
    values = np.ones(size, np.float32)
    x = ferry.asarray(values, device=device)[:3]
    cast = ferry.asarray(values, dtype=int, device=device)[:3]
    values[0] = 5
    x[1] = 7
    ferry.to_numpy(x)[2] = 9
    assert (x.tolist(), cast.tolist(), values[:3].tolist()) == ([1, 7, 1], [1, 1, 1], [5, 1, 1])
    assert ferry.to_numpy(values) is values and ferry.asarray(x) is x


@pytest.mark.parametrize("share", [ferry.from_dlpack, lambda x: ferry.asarray(x, copy=False)])
def test_numpy_memory_is_shared_and_kept_alive(share):
    values = np.arange(4.0)
    alive = weakref.ref(values)
    x = share(values[::-1])
    before = x + 0
    values[0] = 9
    x[0] = 7
    assert values.tolist() == [9, 1, 2, 7] and before.tolist() == [3, 2, 1, 0]
    del values
    assert x.tolist() == [7, 2, 1, 9] and alive() is not None
    del x
    assert alive() is None


@pytest.mark.parametrize("share", [np.from_dlpack, np.asarray])
def test_ferry_memory_is_shared_and_kept_alive(share):
    used = ferry.memory_stats().used
    x = ferry.arange(4)
    values = share(x[::-1])
    x[0] = 9
    values[0] = 7
    assert x.tolist() == [9, 1, 2, 7]
    del x
    assert values.tolist() == [7, 2, 1, 9] and ferry.memory_stats().used > used
    del values
    assert ferry.memory_stats().used == used


def test_read_only_memory_stays_so():
    frozen = np.frombuffer(b"ab", np.uint8)
    with pytest.raises(ValueError, match="read-only"):
        ferry.asarray(frozen, copy=False)[0] = 1
    assert not np.asarray(ferry.broadcast_to(ferry.ones(1), (3,))).flags.writeable
    with pytest.raises(ValueError, match="needs a copy"):
        ferry.asarray(GRID.astype(">i4"), copy=False)


def test_device_memory_is_shared_only_on_the_device(pocl):
    x = ferry.asarray([1, 2], device=pocl)
    ferry.from_dlpack(x)[...] = ferry.asarray([3, 4], device=pocl)
    assert np.from_dlpack(x, device="cpu").tolist() == [3, 4]
    assert ferry.from_dlpack(x, device="cpu").device == "cpu"
    with pytest.raises(ValueError, match="copy=False"):
        np.asarray(x, copy=False)
    with pytest.raises(ValueError, match="copy=False"):
        ferry.asarray(GRID, device=pocl, copy=False)


def test_native_handles(device):
    x = ferry.asarray([1, 2, 3], device=device)
    pin = ferry.native.pin(x[1:])
    y = ferry.native.wrap(
        pin.memory, x.dtype, (2,), device=device, owner=pin, byte_offset=pin.byte_offset
    )
    assert y.tolist() == [2, 3]
    assert ferry.native.handles(device)[:2] == x.__dlpack_device__()


def test_files(device, tmp_path):
    x = ferry.asarray(GRID, device=device)
    ferry.save(tmp_path / "x.npy", x)
    ferry.save(tmp_path / "x.npz", {"x": x, "y": [1, 2]}, compress=True)
    ferry.save(tmp_path / "x.safetensors", {"x": x}, metadata={"unit": "metres"})
    assert np.load(tmp_path / "x.npy").tolist() == GRID.tolist()
    assert ferry.load(tmp_path / "x.npy", device=device).device == device
    assert np.load(tmp_path / "x.npz")["y"].tolist() == [1, 2]
    assert ferry.load(tmp_path / "x.npz")["x"].tolist() == GRID.tolist()
    with ferry.File(tmp_path / "x.safetensors") as file:
        assert file.metadata == {"unit": "metres"}
        assert file.members["x"] == ("x", ferry.int32, (4, 6), None)
        for rows in slice(1, 3), slice(-1, None), slice(None, 99), slice(3, 1):
            assert file.read("x", rows=rows, device=device).tolist() == GRID[rows].tolist()
        with pytest.raises(ValueError, match="step 2"):
            file.read("x", rows=slice(None, None, 2))
    with pytest.raises(FileNotFoundError):
        ferry.load(tmp_path / "absent.npy")
    with pytest.raises(OSError, match="absent"):
        ferry.save(tmp_path / "absent" / "x.npy", x)
