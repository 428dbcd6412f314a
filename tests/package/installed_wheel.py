"""Uses the installed wheel where no other package, BLAS, LAPACK or Jansson can be loaded.

ci/wheel runs it. Products of Python's own numbers are the reference.
"""

import ctypes
import importlib.metadata
import json
import math
import os
import random
import re
import struct
import tempfile
import unittest
import zipfile
from pathlib import Path

import ferry
from ferry import linalg

SIZE = 40


def noise(seed):
    generator = random.Random(seed)
    rows = [[generator.uniform(-1, 1) for _ in range(SIZE)] for _ in range(SIZE)]
    return ferry.asarray(rows, dtype=ferry.float64, device="cpu")


def product(a, b):
    columns = list(zip(*b.tolist(), strict=True))
    return [
        [sum(x * y for x, y in zip(row, column, strict=True)) for column in columns]
        for row in a.tolist()
    ]


class Wheel(unittest.TestCase):
    def setUp(self):
        self.a, self.b = noise(1), noise(2)
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def assert_product(self, a, b, wanted):
        for row, wanted_row in zip(product(a, b), wanted.tolist(), strict=True):
            for x, y in zip(row, wanted_row, strict=True):
                self.assertLess(abs(x - y), 1e-11)

    def load_weights(self):
        path = self.folder / "weights.safetensors"
        header = json.dumps({"w": {"dtype": "F32", "shape": [3], "data_offsets": [0, 12]}}).encode()
        path.write_bytes(struct.pack("<Q", len(header)) + header + struct.pack("<3f", 1, -2, 0.5))
        return ferry.load(path, device="cpu")

    def test_the_system_is_out_of_reach(self):
        self.assertEqual(os.confstr("CS_GNU_LIBC_VERSION"), "glibc 2.17")
        self.assertEqual([d.name for d in importlib.metadata.distributions()], ["ferry-tensor"])
        for name in ("openblas.so.0", "blas.so.3", "lapack.so.3", "jansson.so.4"):
            self.assertRaises(OSError, ctypes.CDLL, f"lib{name}")

    def test_only_the_bundled_libraries_are_mapped(self):
        linalg.svdvals(self.a).tolist()
        self.load_weights()
        maps = Path("/proc/self/maps").read_text()
        mapped = re.findall(r"/.*/lib\w*(?:blas|lapack|jansson|gfortran|quadmath).*", maps)
        bundled = Path(ferry.__file__).resolve().with_name("libs").iterdir()
        self.assertEqual(set(map(Path, mapped)), set(bundled))

    def test_multiplies_with_openblas_and_the_wide_loops(self):
        properties = ferry.Device("cpu").properties
        self.assertEqual(properties.matmul_provider, "OpenBLAS")
        if " avx2" in Path("/proc/cpuinfo").read_text():
            self.assertIn("avx", properties.architecture)
        self.assert_product(self.a, self.b, self.a @ self.b)
        steps = ferry.arange(1200, dtype=ferry.float64, device="cpu")
        square = steps[:, None] - steps
        corner = -sum(i * i for i in range(1200))
        self.assertEqual((square @ square)[0, 0].item(), corner)

    def test_solves(self):
        self.assert_product(self.a, linalg.solve(self.a, self.b), self.b)
        self.assert_product(self.a, linalg.lu_solve(*linalg.lu_factor(self.a), self.b), self.b)

    def test_decomposes(self):
        a, gram = self.a, self.a @ self.a.T
        lower = linalg.cholesky(gram)
        self.assert_product(lower, lower.T, gram)
        q, r = linalg.qr(a)
        self.assert_product(q, r, a)
        self.assert_product(q.T, q, ferry.eye(SIZE, device="cpu"))
        u, s, vh = linalg.svd(a)
        self.assert_product(u * s, vh, a)
        values, vectors = linalg.eigh(gram)
        self.assert_product(vectors * values, vectors.T, gram)
        values, vectors = linalg.eig(a)
        self.assert_product(a, vectors, vectors * values)
        self.assertAlmostEqual(linalg.matrix_norm(vectors).item(), math.sqrt(SIZE))

    def test_loads_safetensors(self):
        self.assertEqual(self.load_weights()["w"].tolist(), [1, -2, 0.5])

    def test_loads_compressed_npz(self):
        header = b"{'descr': '<i4', 'fortran_order': False, 'shape': (500,), }".ljust(117) + b"\n"
        start = b"\x93NUMPY\1\0" + struct.pack("<H", len(header))
        with zipfile.ZipFile(self.folder / "a.npz", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("x.npy", start + header + struct.pack("<500i", *range(500)))
        x = ferry.load(self.folder / "a.npz", device="cpu")["x"]
        self.assertEqual(x.tolist(), list(range(500)))

    def test_ships_types_and_licences(self):
        self.assertEqual(importlib.metadata.version("ferry-tensor"), ferry.__version__)
        files = {file.name: file for file in importlib.metadata.files("ferry-tensor")}
        self.assertLessEqual({"py.typed", "_core.pyi"}, set(files))
        for name, words in [
            ("OpenBLAS", ["OpenBLAS", "LAPACK", "libgfortran", "libquadmath"]),
            ("Jansson", ["Permission is hereby granted"]),
            ("VkFFT", ["Permission is hereby granted", "DEALINGS IN"]),
        ]:
            for word in words:
                self.assertTrue(word in files[f"LICENSE-{name}.txt"].read_text(), (name, word))


if __name__ == "__main__":
    unittest.main()
