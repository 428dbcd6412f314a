"""GGUF files, from a writer of the tests' own, and mapped files."""

import math
import os
import struct

import ferry
import numpy as np
import pytest

STRING, LIST = 8, 9
CODES = dict(enumerate("BbHhIif?")) | {10: "Q", 11: "q", 12: "d"}


def encoded(kind, value):
    """A list is a pair: the kind of its items, and those."""
    if kind == STRING:
        return struct.pack("<Q", len(value)) + value
    if kind != LIST:
        return struct.pack(f"<{CODES[kind]}", value)
    inner, items = value
    return struct.pack("<IQ", inner, len(items)) + b"".join(encoded(inner, each) for each in items)


def write_gguf(path, metadata, tensors):
    header = b"GGUF" + struct.pack("<IQQ", 3, len(tensors), len(metadata))
    for key, (kind, value) in metadata.items():
        header += encoded(STRING, key.encode()) + struct.pack("<I", kind) + encoded(kind, value)
    data = b""
    for name, (kind, shape, stored) in tensors.items():
        header += encoded(STRING, name.encode())
        header += struct.pack(f"<I{len(shape)}QIQ", len(shape), *shape[::-1], kind, len(data))
        data += stored + bytes(-len(stored) % 32)
    path.write_bytes(header + bytes(-len(header) % 32) + data)
    return path


def test_metadata_has_pythons_types(tmp_path):
    tokens = [f"é{i}" for i in range(150_000)]
    cases = {
        "unsigned": (10, 2**64 - 1, 2**64 - 1),
        "signed": (11, -(2**63), -(2**63)),
        "flag": (7, True, True),
        "single": (6, 0.1, float(np.float32(0.1))),
        "reals": (LIST, (12, [2.0, -math.inf, math.nan]), [2.0, -math.inf, math.nan]),
        "raw": (STRING, b"a\0\xff", "a\0\udcff"),
        "nested": (LIST, (LIST, [(1, [-1, 2]), (STRING, [b""]), (0, [])]), [[-1, 2], [""], []]),
        "tokens": (LIST, (STRING, [token.encode() for token in tokens]), tokens),
    }
    path = write_gguf(tmp_path / "m", {key: case[:2] for key, case in cases.items()}, {})
    with ferry.File(path) as file:
        assert (file.format, file.members) == ("gguf", {})
    assert file.metadata.pop("tokens") == cases.pop("tokens")[2]
    assert repr(file.metadata) == repr({key: case[2] for key, case in cases.items()})


@pytest.mark.parametrize("mmap", [False, True])
def test_blocks_load_beside_an_unsupported_type(device, tmp_path, mmap):
    steps = np.random.default_rng(1).integers(-127, 128, (3, 2, 32), dtype=np.int8)
    blocks = b"".join(np.float16(0.25).tobytes() + row.tobytes() for row in steps.reshape(6, 32))
    tensors = {"output": (14, (256,), bytes(210)), "w": (8, (3, 64), blocks)}
    arrays = ferry.load(write_gguf(tmp_path / "m", {}, tensors), device=device, mmap=mmap)
    assert (arrays["w"].shape, arrays["w"].device) == ((3, 2, 34), ferry.Device(device))
    values = ferry.dequantize(arrays["w"].to_device("cpu"))
    np.testing.assert_array_equal(ferry.to_numpy(values), steps.reshape(3, 64) / 4)
    with pytest.raises(ValueError, match="Q6_K"):
        arrays["output"]


def test_gguf_is_not_written_and_damage_is_a_value_error(tmp_path):
    with pytest.raises(ValueError, match="format"):
        ferry.save(tmp_path / "m.gguf", {"x": [1]}, format="gguf")
    path = write_gguf(tmp_path / "m", {}, {"x": (0, (9,), bytes(32))})
    with pytest.raises(ValueError, match="'x': it is truncated"):
        ferry.load(path, mmap=True)


def test_a_mode_of_numpys_is_not_taken_for_true(tmp_path):
    np.save(tmp_path / "x.npy", np.arange(9))
    with pytest.raises(TypeError, match="no write reaches the file"):
        ferry.load(tmp_path / "x.npy", mmap="r+")


def test_saving_typed_metadata_names_the_key(tmp_path):
    with pytest.raises(TypeError, match="metadata 'layers' must be str, not int"):
        ferry.save(tmp_path / "m.safetensors", {"x": [1]}, metadata={"name": "m", "layers": 30})


@pytest.mark.parametrize("name", ["x.npz", "x.safetensors"])
def test_mapped_arrays_take_no_memory_and_can_be_written(tmp_path, name):
    path = tmp_path / name
    values = {"a" * size: np.arange(5000.0) + size for size in range(1, 5)}
    ferry.save(path, values)
    stored = path.read_bytes()
    before = ferry.memory_stats("cpu").used
    arrays = ferry.load(path, device="cpu", mmap=True)
    assert ferry.memory_stats("cpu").used <= before
    arrays["a"] += 1
    arrays["aa"][7] = 0
    arrays["aaaa"][[1, 2]] = 3
    assert path.read_bytes() == stored
    ferry.save(path, arrays)
    values["a"] += 1
    values["aa"][7] = 0
    values["aaaa"][[1, 2]] = 3
    for loaded in arrays, ferry.load(path, device="cpu"):
        np.testing.assert_equal({key: ferry.to_numpy(x) for key, x in loaded.items()}, values)


@pytest.mark.skipif(not os.path.isdir("/proc/self/fd"), reason="only Linux lists descriptors")
def test_a_mapped_array_holds_no_descriptor(tmp_path):
    np.save(tmp_path / "x.npy", np.arange(9))
    x = ferry.load(tmp_path / "x.npy", device="cpu", mmap=True)
    held = [os.path.realpath(entry.path) for entry in os.scandir("/proc/self/fd")]
    assert str(tmp_path / "x.npy") not in held
    (tmp_path / "x.npy").unlink()
    assert int(x.sum()) == 36
