"""Files that NumPy, SciPy and safetensors wrote, and the errors of the system."""

import errno
import json
import os
import pickle
import zipfile

import ferry
import numpy as np
import pytest
import safetensors.numpy
import scipy.sparse


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("shape", [(200_000,), (30_000, 5), (40, 60, 70), (3, 50_000), (5, 0)])
@pytest.mark.parametrize("save", [np.save, np.savez, np.savez_compressed])
def test_rows_in_any_order(device, tmp_path, save, shape, order):
    random = np.random.default_rng(1)
    x = random.integers(0, 1000, shape).astype(">i4", order=order)
    with open(tmp_path / "x", "wb") as stream:
        save(stream, x)
    cuts = np.linspace(0, len(x), 8).astype(int).tolist()
    parts = list(map(slice, cuts, cuts[1:]))
    scattered = [slice(*sorted(random.integers(0, len(x) + 1, 2).tolist())) for _ in range(8)]
    with ferry.File(tmp_path / "x") as file:
        (name,) = file.members
        for rows in [*parts, *reversed(parts), *scattered, slice(None)]:
            got = file.read(name, rows=rows, device=device)
            np.testing.assert_array_equal(got.get(), x[rows].astype("i4"), strict=True)


def test_only_asking_for_an_unsupported_member_is_an_error(tmp_path):
    others = {
        "name": "run",
        "objects": np.array([{}, None]),
        "day": np.datetime64("2020-01-01"),
        "long_header": np.zeros(1, [(f"field{i}", "f4") for i in range(1000)]),
    }
    np.savez(tmp_path / "x.npz", x=np.arange(3), **others)
    with zipfile.ZipFile(tmp_path / "x.npz", "a") as archive:
        archive.writestr("future.npy", b"\x93NUMPY\x09\x00")
    loaded = ferry.load(tmp_path / "x.npz")
    assert {name: x.tolist() for name, x in loaded.items()} == {"x": [0, 1, 2]}
    assert list(loaded.unsupported) == [*others, "future"]
    for name in loaded.unsupported:
        for ask in loaded.__getitem__, loaded.get, pickle.loads(pickle.dumps(loaded)).get:
            with pytest.raises(ValueError, match=f"'{name}': Ferry does not support"):
                ask(name)
    assert loaded.get("absent", 7) == 7
    with pytest.raises(KeyError):
        loaded["absent"]


@pytest.mark.parametrize("kind", [scipy.sparse.coo_array, scipy.sparse.coo_matrix])
@pytest.mark.parametrize("format", ["csr", "csc", "coo", "bsr", "dia"])
@pytest.mark.parametrize(
    ("shape", "density", "dtype"),
    [((6, 9), 0.3, "f4"), ((12, 3), 0.5, "i8"), ((4, 6), 0, "c8"), ((2, 3), 0.7, "?")],
)
def test_scipy_sparse_files(device, tmp_path, kind, format, shape, density, dtype):
    random = np.random.default_rng(2)
    dense = (random.integers(1, 99, shape) * (random.random(shape) < density)).astype(dtype)
    matrix = kind(dense).tobsr((2, 3)) if format == "bsr" else kind(dense).asformat(format)
    scipy.sparse.save_npz(tmp_path / "a.npz", matrix, compressed=dtype != "i8")
    got = ferry.sparse.load_npz(tmp_path / "a.npz", device=device)
    assert (got.device, got.nnz) == (device, matrix.tocsr().nnz)
    np.testing.assert_array_equal(got.dense().get(), dense, strict=True)
    assert ferry.load(tmp_path / "a.npz")["data"].tolist() == matrix.data.tolist()


def test_archives_that_hold_no_sparse_matrix(tmp_path):
    path = tmp_path / "a.npz"
    good = {"format": "csr", "shape": [1, 2], "data": [5], "indices": [1], "indptr": [0, 1]}
    np.savez(path, **good)
    assert ferry.sparse.load_npz(path).dense().tolist() == [[0, 5]]
    for change, words in [
        ({"format": "lil"}, "none of csr"),
        ({"format": "coo"}, "no member 'row'"),
        ({"shape": [2]}, "2 axes"),
        ({"indices": [2]}, "columns"),
        ({"indices": [1.0]}, "not integers"),
        ({"data": ["text"]}, "'data': Ferry does not support"),
    ]:
        np.savez(path, **good | change)
        with pytest.raises(ValueError, match=f"a.npz: .*{words}"):
            ferry.sparse.load_npz(path)


def test_a_model_in_shards(device, tmp_path):
    arrays = {"b": np.arange(6, dtype="f4").reshape(3, 2), "é": np.ones(2, "f2"), "a": np.int8([7])}
    places = {"b": "model-1.safetensors", "é": "model-2.safetensors", "a": "model-1.safetensors"}
    for shard in set(places.values()):
        held = {name: x for name, x in arrays.items() if places[name] == shard}
        safetensors.numpy.save_file(held, tmp_path / shard, {"format": "pt"})
    index = tmp_path / "model.safetensors.index.json"
    index.write_text(json.dumps({"metadata": {"total_size": 29}, "weight_map": places}, indent=2))
    loaded = ferry.load(index, device=device)
    assert list(loaded) == list(arrays)
    for name, x in arrays.items():
        np.testing.assert_array_equal(loaded[name].get(), x, strict=True)
    with ferry.File(index) as file:
        assert (file.format, file.metadata) == ("safetensors", {"total_size": "29"})
        assert file.read("b", rows=slice(2, 3)).tolist() == [[4, 5]]
    (tmp_path / "model-2.safetensors").unlink()
    with pytest.raises(FileNotFoundError, match=r"shard 'model-2\.safetensors'"):
        ferry.load(index)


def save_one(path):
    ferry.save(path, [1])


@pytest.mark.parametrize("call", [ferry.load, ferry.File, ferry.sparse.load_npz, save_one])
@pytest.mark.parametrize(
    ("name", "kind", "number"),
    [
        ("absent/x.npy", FileNotFoundError, errno.ENOENT),
        ("file/x.npy", NotADirectoryError, errno.ENOTDIR),
        (".", IsADirectoryError, errno.EISDIR),
        ("x" * 300, OSError, errno.ENAMETOOLONG),
    ],
    ids=["missing", "under a file", "folder", "long"],
)
def test_errors_of_the_system_have_their_class_and_errno(tmp_path, call, name, kind, number):
    (tmp_path / "file").touch()
    with pytest.raises(kind) as caught:
        call(tmp_path / name)
    assert (caught.value.errno, caught.value.filename) == (number, str(tmp_path / name))


@pytest.mark.parametrize("call", [ferry.load, save_one])
def test_a_file_without_permission(tmp_path, call):
    (tmp_path / "x.npy").touch(0)
    user = os.geteuid()
    os.seteuid(user or 65534)  # Root may open anything.
    try:
        with pytest.raises(PermissionError) as caught:
            call(tmp_path / "x.npy")
    finally:
        os.seteuid(user)
    assert caught.value.errno == errno.EACCES


def test_each_format_makes_the_round_trip(device, tmp_path):
    grid = np.arange(24, dtype=np.int32).reshape(4, 6)
    x = ferry.asarray(grid, device=device)
    ferry.save(tmp_path / "x.npy", x)
    ferry.save(tmp_path / "x.npz", {"x": x, "y": [1, 2]}, compress=True)
    ferry.save(tmp_path / "x.safetensors", {"x": x}, metadata={"unit": "metres"})
    assert np.load(tmp_path / "x.npy").tolist() == grid.tolist()
    assert ferry.load(tmp_path / "x.npy", device=device).device == device
    assert np.load(tmp_path / "x.npz")["y"].tolist() == [1, 2]
    assert ferry.load(tmp_path / "x.npz")["x"].tolist() == grid.tolist()
    with ferry.File(tmp_path / "x.safetensors") as file:
        assert file.metadata == {"unit": "metres"}
        assert file.members["x"] == ("x", ferry.int32, (4, 6), None)
        for rows in slice(1, 3), slice(-1, None), slice(None, 99), slice(3, 1):
            assert file.read("x", rows=rows, device=device).tolist() == grid[rows].tolist()
        with pytest.raises(ValueError, match="step 2"):
            file.read("x", rows=slice(None, None, 2))
    with pytest.raises(FileNotFoundError):
        ferry.load(tmp_path / "absent.npy")
    with pytest.raises(OSError, match="absent"):
        ferry.save(tmp_path / "absent" / "x.npy", x)
