"""The array as a Python object, and its errors."""

import copy
import pickle
import sys
import weakref

import ferry
import numpy as np
import pytest


def test_python_habits(device):
    x = ferry.asarray([[1, 2], [3, 4]], device=device)
    assert (len(x), x.ndim, x.size, x.nbytes, x.element_strides) == (2, 2, 4, 32, (2, 1))
    assert [row.tolist() for row in x] == [[1, 2], [3, 4]]
    assert (x[1, 0].item(), float(x[0, 1]), complex(x[0, 0]), "abc"[x[0, 1]]) == (3, 2, 1, "c")
    assert [row.tolist() for row in reversed(x)] == [[3, 4], [1, 2]]
    assert 3 in x and 5 not in x
    assert repr(x) == f"Array([[1 2]\n       [3 4]], dtype=int64, device='{device}')"
    assert f"{x[0, 0]:03d}" == "001"
    assert weakref.ref(x)() is x
    for clone in (pickle.loads(pickle.dumps(x.T)), copy.copy(x.T), copy.deepcopy(x.T)):
        assert (clone.tolist(), clone.device, clone.dtype) == ([[1, 3], [2, 4]], device, x.dtype)
        clone[...] = 0
    assert x[1, 1] == 4


def test_numpy_operands_join_the_array(device):
    x = ferry.asarray([1, 2], dtype="float32", device=device)
    for result in (np.float64(2) * x, x * np.int8(2), np.float32([2, 2]) * x, x * [2.0, 2.0]):
        assert (result.tolist(), result.dtype, result.device) == ([2, 4], ferry.float32, device)
    assert (x == "text") is False


def test_floats_in_lists_keep_their_precision_beside_float64():
    x = ferry.zeros(2, dtype=ferry.float64)
    assert (x + [0.1, 0.2]).tolist() == [0.1, 0.2]  # noqa: RUF005
    x[:1] = [0.1]
    ferry.put(x, ferry.asarray([1]), [0.3])
    assert x.tolist() == [0.1, 0.3]
    assert ferry.asarray([np.float64(0.1), 0.2]).tolist() == [0.1, 0.2]


@pytest.mark.parametrize(
    ("statement", "exception", "words"),
    [
        ("x + ferry.ones(4)", ValueError, r"\(2, 3\).*\(4,?\)"),
        ("x[2]", IndexError, "2"),
        ("x[[0, 5]]", IndexError, "5"),
        ("x[0, 0, 0]", IndexError, "too many"),
        ("x[..., ...]", IndexError, "only one"),
        ("x[1.5]", IndexError, "float"),
        ("x[x]", IndexError, "float32"),
        ("x[(None,) * 15]", ValueError, "16"),
        ("x[(True,) * 33]", IndexError, "16"),
        ("del x[0]", TypeError, "deleted"),
        ("x.sum(axis=2)", IndexError, "axis 2"),
        ("x.sum(axis=1.0)", TypeError, "integer"),
        ("x & x", TypeError, "f32"),
        ("x + 'a'", TypeError, "str"),
        ("ferry.add(x, None)", TypeError, "NoneType"),
        ("x += 1j", TypeError, "in place"),
        ("x @= ferry.ones((3, 1))", ValueError, "in place"),
        ("bool(x)", ValueError, "ambiguous"),
        ("float(x)", TypeError, "6 elements"),
        ("iter(x[0, 0])", TypeError, "0-d"),
        ("hash(x)", TypeError, "unhashable"),
        ("ferry.put(x[0].get(), [0], 2.0)", TypeError, "written"),
        ("ferry.arange(2**63, 2**63 + 3, dtype='int64')", OverflowError, "int64"),
        ("ferry.arange(2**64 - 1, 2**64 + 1, dtype='uint64')", OverflowError, "uint64"),
        ("x[ferry.asarray(2)]", IndexError, "2"),
        ("x[0, ferry.asarray(2**64 - 1)]", IndexError, "index"),
        ("x[1, -4]", IndexError, "-4"),
        ("ferry.asarray([1j], dtype='float32')", TypeError, "c128"),
        ("ferry.Array()", TypeError, "cannot create"),
        ("x.astype('int8') + 300", OverflowError, "300"),
        ("x.astype('int8') + 2**64", OverflowError, "64 bits"),
        ("x.astype('text')", TypeError, "float32"),
        ("x.to('cuda:99')", ferry.DeviceError, "cuda:99"),
        ("x.to(1.5)", TypeError, "a device is"),
        ("ferry.zeros((1,) * 17)", ValueError, "17"),
        ("ferry.asarray([[1], [2, 3]])", ValueError, "length"),
        ("ferry.asarray([1, [2]])", ValueError, "length"),
        ("ferry.asarray([-1], dtype='uint8')", OverflowError, "uint8"),
        ("ferry.asarray([1], copy=False)", ValueError, "copied"),
        ("ferry.asarray('text')", TypeError, "NumPy and PyTorch"),
        ("ferry.asarray([None])", TypeError, "NoneType"),
    ],
)
def test_errors_name_the_cause_and_change_nothing(statement, exception, words):
    x = ferry.ones((2, 3))
    with pytest.raises(exception, match=words):
        exec(statement, {"ferry": ferry, "x": x})
    assert x.tolist() == [[1] * 3] * 2


@pytest.mark.usefixtures("no_garbage")
def test_calls_leave_no_references_or_memory():
    used = ferry.memory_stats().used
    x, index = ferry.asarray([1.0, 2.0]), ferry.asarray([0, 1])
    counts = sys.getrefcount(x), sys.getrefcount(index)
    for _ in range(10):
        x += ferry.concat([x, x])[index].sum() * 0
        x[index] = np.asarray(x)
        x.__dlpack__(), x.__dlpack__(max_version=(1, 0))
        ferry.eval(x, *ferry.broadcast_arrays(x, index))
        with pytest.raises(TypeError):
            ferry.where(x, index, None)
    assert (sys.getrefcount(x), sys.getrefcount(index)) == counts
    del x, index
    assert ferry.memory_stats().used == used
