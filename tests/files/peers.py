"""Compares Ferry's files and printing with NumPy's and safetensors'. Usage: peers.py RELAY"""

import io
import json
import os
import struct
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

import numpy as np

try:
    import safetensors
    import safetensors.numpy
except ImportError:
    safetensors = None

RELAY = sys.argv.pop(1)
FULL = os.environ.get("FERRY_TEST_FULL") == "1"
TYPES = ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"]
SHAPES = [(), (0,), (3, 0, 2), (1,), (5,), (2, 3), (2, 3, 4)]
NAMES = ["é 漢", "a/b.c", 'quote " and \\', "line\nbreak", "x.npy", "😀", ""]


def skip(reason):
    print(f"\nSkipped: {reason}", flush=True)
    raise unittest.SkipTest(reason)


def random_bits(rng, dtype, shape):
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return np.asarray(rng.random(shape) < 0.5)
    count = int(np.prod(shape))
    return np.frombuffer(rng.bytes(count * dtype.itemsize), dtype)[:count].reshape(shape).copy()


def npy_bytes(array, version=None):
    stream = io.BytesIO()
    np.lib.format.write_array(stream, array, version)
    return stream.getvalue()


def safetensors_members(path):
    """Each member's type, shape and bytes, by the format's description."""
    data = Path(path).read_bytes()
    start = 8 + struct.unpack("<Q", data[:8])[0]
    header = json.loads(data[8:start])
    metadata = header.pop("__metadata__", None) or {}
    body = data[start:]
    members = {
        name: (entry["dtype"], entry["shape"], body[slice(*entry["data_offsets"])])
        for name, entry in header.items()
    }
    return members, metadata


class Unseekable(io.BytesIO):
    """Makes zipfile stream: sizes follow the data, and the local headers have none."""

    def seek(self, *_):
        raise OSError


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="é 漢")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.rng = np.random.default_rng(int(os.environ.get("FERRY_TEST_SEED") or 1))

    def relay(self, *arguments):
        done = subprocess.run([RELAY, *arguments], capture_output=True, encoding="utf-8")
        self.assertEqual(done.returncode, 0, done.stderr)
        return done

    def every_array(self, types):
        return {f"{t}{s}": random_bits(self.rng, t, s) for t in types for s in SHAPES}

    def assert_same(self, got, expected):
        self.assertEqual(list(got), list(expected))
        for name, array in expected.items():
            native = array.astype(array.dtype.newbyteorder("="))
            self.assertEqual((got[name].dtype, got[name].shape), (native.dtype, array.shape), name)
            self.assertEqual(got[name].tobytes(), native.tobytes(), name)

    def assert_reads(self, source, expected, action="copy"):
        """Returns Ferry's refusals."""
        target = self.folder / "out.npz"
        refusals = self.relay(action, source, target).stderr
        with np.load(target) as got:
            self.assert_same({n[:-4]: got[n] for n in got.zip.namelist()}, expected)
        return refusals


class Files(Case):
    def test_npz_in_every_type_order_and_compression(self):
        arrays = self.every_array(TYPES)
        for name, array in list(arrays.items()):
            arrays[name + " big"] = array.astype(array.dtype.newbyteorder(">"))
            arrays[name + " fortran"] = arrays[name + " big"].copy(order="F")
        for save, action in [(np.savez, "compress"), (np.savez_compressed, "copy")]:
            save(self.folder / "in.npz", **arrays)
            self.assert_reads(self.folder / "in.npz", arrays, action)

    def test_npy_of_every_version_is_written_back_as_numpy_reads_it(self):
        for index, dtype in enumerate(TYPES):
            array = random_bits(self.rng, dtype, (3, 4))
            (self.folder / "in").write_bytes(npy_bytes(array, (1 + index % 3, 0)))
            self.relay("copy", self.folder / "in", self.folder / "out.npy")
            self.assert_same({"": np.load(self.folder / "out.npy", mmap_mode="r")}, {"": array})

    def test_archives_of_other_zip_writers(self):
        arrays = {name: self.rng.random(300) for name in NAMES}
        for stream in [io.BytesIO(), Unseekable()]:
            with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
                archive.comment = b"a comment"
                archive.writestr("folder/", b"")
                archive.writestr("notes.txt", b"not an array")
                archive.writestr("other.npy", npy_bytes(np.ones(2)), zipfile.ZIP_BZIP2)
                for name, array in arrays.items():
                    archive.writestr(name + ".npy", npy_bytes(array))
            (self.folder / "in.zip").write_bytes(stream.getvalue())
            refusals = self.assert_reads(self.folder / "in.zip", arrays)
            self.assertIn("'notes.txt': Ferry does not support content other than .npy", refusals)
            self.assertIn("'other': Ferry does not support ZIP compression method 12", refusals)

    def test_names_in_the_old_zip_code_page(self):
        path = self.folder / "in.npz"
        np.savez(path, QQQ=np.arange(3))
        path.write_bytes(path.read_bytes().replace(b"QQQ", "é░a".encode("cp437")))
        self.assert_reads(path, {"é░a": np.arange(3)})

    def test_an_archive_without_members(self):
        np.savez(self.folder / "in.npz")
        self.assert_reads(self.folder / "in.npz", {})

    def test_more_members_than_plain_zip_can_count(self):
        if not FULL:
            skip("an archive of 70,000 members needs FERRY_TEST_FULL=1")
        arrays = {f"m{i}": np.array(i) for i in range(70_000)}
        np.savez(self.folder / "in.npz", **arrays)
        self.assert_reads(self.folder / "in.npz", arrays)

    def test_an_archive_beyond_4_gib(self):
        if not FULL:
            skip("an archive above 4 GiB needs FERRY_TEST_FULL=1")
        large = np.broadcast_to(np.arange(4096, dtype="u2"), (2**19 + 1, 4096))
        np.savez(self.folder / "in.npz", large=large, after=np.arange(5))
        self.relay("copy", self.folder / "in.npz", self.folder / "out.npz")
        with np.load(self.folder / "out.npz") as got:
            self.assertEqual(got["after"].tolist(), [0, 1, 2, 3, 4])
            rows = got["large"]
        self.assertEqual(rows.shape, large.shape)
        self.assertEqual(rows.min(0).tolist(), large[0].tolist())
        self.assertEqual(rows.max(0).tolist(), large[0].tolist())

    def test_safetensors_both_ways(self):
        if not safetensors:
            skip("the Python package safetensors is not installed")
        arrays = self.every_array(TYPES[:-1]) | {name: self.rng.random(3) for name in NAMES}
        metadata = {name: name + "\t" for name in NAMES}
        source, target = self.folder / "in.safetensors", self.folder / "out.safetensors"
        safetensors.numpy.save_file(arrays, source, metadata)
        self.assert_reads(source, {name: arrays[name] for name in safetensors_members(source)[0]})
        self.relay("copy", source, target)
        with safetensors.safe_open(target, "np") as got:
            self.assertEqual(got.metadata(), metadata)
            self.assertEqual(set(got.keys()), set(arrays))
            self.assert_same({name: got.get_tensor(name) for name in arrays}, arrays)

    def test_written_safetensors_are_aligned(self):
        arrays = {t: random_bits(self.rng, t, (3,)) for t in TYPES[:-1]}
        np.savez(self.folder / "in.npz", **arrays)
        self.relay("copy", self.folder / "in.npz", self.folder / "out.safetensors")
        data = (self.folder / "out.safetensors").read_bytes()
        start = 8 + struct.unpack("<Q", data[:8])[0]
        header = json.loads(data[8:start])
        self.assertEqual(list(header), list(arrays))
        for name, array in arrays.items():
            first, end = (start + offset for offset in header[name]["data_offsets"])
            self.assertEqual((first % array.itemsize, data[first:end]), (0, array.tobytes()))


class Samples(Case):
    def samples(self, pattern):
        if not os.environ.get("FERRY_SAMPLES"):
            skip("FERRY_SAMPLES names no folder of sample files")
        paths = sorted(Path(os.environ["FERRY_SAMPLES"]).glob(pattern))
        self.assertTrue(paths)
        return paths

    def test_numpy_samples_load_as_in_numpy_or_name_their_type(self):
        for path in self.samples("*.np[yz]"):
            with self.subTest(path.name):
                try:
                    loaded = np.load(path)
                except ValueError:
                    loaded = np.empty(0, object)
                arrays = dict(loaded) if path.suffix == ".npz" else {"": loaded}
                numeric = {n: a for n, a in arrays.items() if a.dtype.kind in "biufc"}
                refusals = self.assert_reads(path, numeric)
                for dtype in (a.dtype for n, a in arrays.items() if n not in numeric):
                    self.assertIn("structured" if dtype.names else dtype.str, refusals)

    def test_safetensors_samples_keep_their_bytes_or_name_their_type(self):
        for path in self.samples("*.safetensors"):
            with self.subTest(path.name):
                members, metadata = safetensors_members(path)
                target = self.folder / "out.safetensors"
                refusals = self.relay("copy", path, target).stderr
                kept = {n: m for n, m in members.items() if not m[0].startswith("F8")}
                self.assertEqual(safetensors_members(target), (kept, metadata))
                for name in members.keys() - kept.keys():
                    words = f"'{name}': Ferry does not support type {members[name][0]}"
                    self.assertIn(words, refusals)


class Printing(Case):
    def assert_prints_as_numpy(self, arrays):
        np.savez(self.folder / "in.npz", *arrays)
        texts = self.relay("print", self.folder / "in.npz").stdout.split("\n\f")[:-1]
        for text, array in zip(texts, arrays, strict=True):
            self.assertEqual(text, str(array), f"{array.dtype} {array.ravel()[:8].tolist()}")

    def floats(self, dtype, shape):
        style = self.rng.integers(5)
        if style == 0:
            return random_bits(self.rng, dtype, shape)
        if style == 1:
            limits = np.finfo(dtype)
            return np.asarray(2.0 ** self.rng.integers(limits.minexp, limits.maxexp, shape), dtype)
        values = self.rng.uniform(1, 10, shape) * self.rng.choice([1, 1, -1, 10], shape)
        values = np.round(values, self.rng.integers(12)) * 10.0 ** self.rng.integers(-6, 10)
        special = self.rng.choice([0.0, -0.0, np.nan, np.inf, -np.inf], shape)
        chance = self.rng.choice([0, 0, 0.3, 1])
        return np.where(self.rng.random(shape) < chance, special, values).astype(dtype)

    def array(self, dtype):
        shapes = [(), (), (1,), (2,), (3,), (40,), (2, 25), (2, 1, 3), (0, 3), (2, 2, 2, 14)]
        summarised = [(1000,), (1001,), (40, 40), (6, 7, 30), (1001, 1)]
        choices = summarised if self.rng.random() < 0.05 else shapes
        shape = choices[self.rng.integers(len(choices))]
        if dtype.kind == "f":
            return self.floats(dtype, shape)
        array = random_bits(self.rng, dtype, shape)
        if dtype.kind == "c":
            array.real = self.floats(array.real.dtype, shape)
            array.imag = self.floats(array.real.dtype, shape)
        elif dtype.kind != "b":
            array >>= dtype.type(self.rng.integers(8 * dtype.itemsize))
        return array

    def check_types(self, types, count):
        with np.errstate(all="ignore"):
            arrays = [self.array(np.dtype(t)) for t in types for _ in range(count)]
            self.assert_prints_as_numpy(arrays)

    def test_integers_and_doubles(self):
        self.check_types(TYPES[:9], 30)
        self.check_types(["f8", "c16"], 5000 if FULL else 300)

    def test_narrow_floats(self):
        if np.lib.NumpyVersion(np.__version__) < "2.3.0":
            skip("printing narrow floats is compared with NumPy 2.3 or later")
        self.check_types(["f2", "f4", "c8"], 5000 if FULL else 300)
        halves = np.arange(0, 2**15, 1 if FULL else 31, dtype="u2").view("f2")
        self.assert_prints_as_numpy([np.array(value) for value in halves])


if __name__ == "__main__":
    unittest.main()
