"""asarray, NumPy and DLPack."""

import array
import collections
import operator
import weakref

import ferry
import ml_dtypes
import numpy as np
import pandas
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


class HasArray:
    def __array__(self, dtype=None, copy=None):
        return GRID[0]


class Producer:
    """Knows only DLPack, and notes the streams that it is given."""

    def __init__(self, array, home=None, is_legacy=False):
        self.array, self.home, self.is_legacy, self.streams = array, home, is_legacy, []

    def __dlpack_device__(self):
        return self.home or self.array.__dlpack_device__()

    def __dlpack__(self, stream=None, **options):
        if self.is_legacy and options:
            raise TypeError("unexpected keyword")
        self.streams.append(stream)
        return self.array.__dlpack__(**options)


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
        (range(3), "int64", [0, 1, 2]),
        ([range(2), collections.deque([2, 3])], "int64", [[0, 1], [2, 3]]),
        ([1, 2**63], "uint64", [1, 2**63]),
        (np.array([1, 2.5], object), "float32", [1, 2.5]),
        (HasArray(), "int32", GRID[0].tolist()),
        (Producer(GRID[0]), "int32", GRID[0].tolist()),
        (pandas.Series([0.1, 0.2]), "float64", [0.1, 0.2]),
        (pandas.DataFrame({"a": [1, 2], "b": [3, 4]}), "int64", [[1, 3], [2, 4]]),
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
@pytest.mark.usefixtures("no_garbage")
def test_ferry_memory_is_shared_and_kept_alive(share):
    used = ferry.memory_stats().used
    x = ferry.arange(4)
    values = share(x[::3])
    x[0] = 9
    values[1] = 7
    assert x.tolist() == [9, 1, 2, 7]
    del x
    assert values.tolist() == [9, 7] and ferry.memory_stats().used > used
    del values
    assert ferry.memory_stats().used == used


def test_bools_that_were_shared_are_indexed_like_any():
    mask = ferry.asarray(np.eye(4)) > 0
    np.asarray(mask)
    assert mask[:, 1:][[1, 2]].tolist() == (np.eye(4) > 0)[:, 1:][[1, 2]].tolist()


def test_read_only_memory_stays_so():
    frozen = np.frombuffer(b"ab", np.uint8)
    with pytest.raises(ValueError, match="read-only"):
        ferry.asarray(frozen, copy=False)[0] = 1
    assert not np.asarray(ferry.broadcast_to(ferry.ones(1), (3,))).flags.writeable
    with pytest.raises(ValueError, match="needs a copy"):
        ferry.asarray(GRID.astype(">i4"), copy=False)


def test_device_memory_is_shared_only_on_the_device(pocl):
    x = ferry.asarray([1, 2], device=pocl)
    ferry.from_dlpack(Producer(x))[...] = ferry.asarray([3, 4], device=pocl)
    assert np.from_dlpack(x, device="cpu").tolist() == [3, 4]
    assert ferry.from_dlpack(Producer(x), device="cpu").device == "cpu"
    with pytest.raises(ValueError, match="copy=False"):
        np.asarray(x, copy=False)
    with pytest.raises(ValueError, match="copy=False"):
        ferry.asarray(x, device="cpu", copy=False)


def test_views_that_consumers_mishandle_are_exported_as_read_only_copies():
    x = ferry.arange(3)
    frozen = ferry.asarray(np.frombuffer(b"ab", np.uint8), copy=False)
    for view in (x[::-1], ferry.broadcast_to(x, (2, 3)), frozen):
        exported = np.from_dlpack(view)
        assert exported.tolist() == view.tolist() and not exported.flags.writeable
        assert min(exported.strides) > 0 and not np.shares_memory(exported, np.asarray(view))
        assert np.from_dlpack(view, copy=True).flags.writeable
        assert ferry.from_dlpack(Producer(view, is_legacy=True)).tolist() == view.tolist()
        with pytest.raises(BufferError, match="copy=False"):
            np.from_dlpack(view, copy=False)
    np.asarray(x[::-1])[0] = 7
    ferry.from_dlpack(x[::-1], copy=False)[1] = 8
    np.from_dlpack(x[::-1][2:], copy=False)[0] = 9
    assert x.tolist() == [9, 8, 7]


@pytest.mark.parametrize("is_legacy", [False, True])
def test_a_cuda_producer_is_given_the_stream(pocl, monkeypatch, is_legacy):
    """PoCL stands in for the card."""
    monkeypatch.setattr(ferry._core, "device_from_dlpack", lambda *home: {(2, 5): pocl}[home])
    x = ferry.asarray([1, 2], device=pocl)
    on_card, on_host = Producer(x, (2, 5), is_legacy), Producer(GRID, None, is_legacy)
    assert ferry.from_dlpack(on_card).tolist() == [1, 2]
    assert ferry.from_dlpack(on_host).shape == GRID.shape
    assert on_card.streams == [ferry.native.handles(pocl).queue] and on_host.streams == [None]


@pytest.mark.parametrize(
    "name", ["add", "sub", "mul", "floordiv", "mod", "pow", "and", "or", "xor", "lshift", "matmul"]
)
def test_numpy_arrays_are_updated_in_place_and_otherwise_give_way(device, name):
    values, other = np.array([[7, 2], [3, 4]]), np.array([[1, 2], [2, 1]])
    x, alias = ferry.asarray(other, device=device), values[:]
    expected = getattr(operator, f"__{name}__")(values, other).tolist()
    result = getattr(operator, f"__{name}__")(values, x)
    assert (result.device, result.tolist()) == (device, expected)
    assert getattr(operator, f"__i{name}__")(values, x) is values and alias.tolist() == expected


def test_numpy_scalars_give_way_and_masks_are_kept(device):
    x = ferry.asarray([1.0, 4.0], device=device)
    assert (np.ma.array([1, 2], mask=[True, False]) + x).tolist() == [None, 6]
    assert (np.float64(0.1) == x / 10).tolist() == (np.float32([1, 5]) == x).tolist() == [1, 0]


def test_labelled_arrays_keep_their_labels_but_cannot_replace_a_target():
    x = alias = ferry.asarray([1.0, 2.0])
    series = pandas.Series([3.0, 4.0], index=["a", "b"])
    assert (x + series).to_dict() == (series + x).to_dict() == {"a": 4, "b": 6}
    assert ferry.add(x, series).tolist() == [4, 6]
    x += series
    assert x is alias and x.tolist() == [4, 6]


def test_native_handles(device):
    x = ferry.asarray([1, 2, 3], device=device)
    pin = ferry.native.pin(x[1:])
    y = ferry.native.wrap(
        pin.memory, x.dtype, (2,), device=device, owner=pin, byte_offset=pin.byte_offset
    )
    assert y.tolist() == [2, 3]
    assert ferry.native.handles(device)[:2] == x.__dlpack_device__()


@pytest.mark.parametrize(
    "dtype",
    ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16", ">i4"],
)
def test_asarray_copies_small_numpy_arrays_of_each_type(dtype):
    values = np.arange(6).reshape(2, 3).astype(dtype)
    for source in (values, values.T, values[:0], values[1, 2, ...]):
        x = ferry.asarray(source)
        assert (x.dtype.name, x.shape) == (source.dtype.name, source.shape)
        assert x.tolist() == source.tolist()


def test_immutable_memory_fuses():
    values = np.arange(4, dtype="f4")
    x = ferry.native.wrap(
        values.ctypes.data, "float32", [4], device="cpu", owner=values, immutable=True
    )
    assert not ferry.is_ready(y := x * 2)
    assert y.tolist() == [0, 2, 4, 6]


@pytest.mark.parametrize("values", LAYOUTS)
def test_any_layout_is_cast(device, values):
    x = ferry.asarray(values, dtype="float32", device=device)
    np.testing.assert_array_equal(x.get(), np.asarray(values, "float32"), strict=True)


@pytest.mark.parametrize("name", NAMES)
def test_every_type_is_copied_or_shared_with_gaps(name):
    values = np.array([1, 0, 0, 0, 1]).astype(ml_dtypes.bfloat16 if name == "bfloat16" else name)
    copied, shared = (ferry.asarray(values[::-2], copy=copy) for copy in (True, False))
    values[0] = 0
    assert (copied.dtype, copied.tolist(), shared.tolist()) == (name, [1, 0, 1], [1, 0, 0])


def test_strides_of_part_of_an_element_need_a_copy():
    values = np.array([(1j, 0), (2j, 0)], dtype=[("z", "c8"), ("gap", "f4")])["z"]
    assert ferry.asarray(values).tolist() == [1j, 2j]
    for unshareable in (values, PACKED["wide"], GRID.astype(">i4"), GRID[1, 2]):
        with pytest.raises(ValueError, match="needs a copy"):
            ferry.asarray(unshareable, copy=False)


def test_a_numpy_scalar_must_fit_where_an_array_is_cast():
    assert ferry.asarray(np.array(300), dtype="uint8").item() == 44
    with pytest.raises(OverflowError, match="300"):
        ferry.asarray(np.int64(300), dtype="uint8")
    with pytest.raises(OverflowError, match="in int64"):
        ferry.asarray([-1, 2**63])
