"""What the last release saved still opens. FERRY_RELEASED names the folder that holds it."""

import os
import pickle
from pathlib import Path

import ferry
import pytest

MATRIX = [[0, 1.5], [2, 0]]


@pytest.fixture
def released():
    if not os.environ.get("FERRY_RELEASED"):
        pytest.skip("FERRY_RELEASED names no folder of files that a release saved")
    return Path(os.environ["FERRY_RELEASED"])


@pytest.fixture
def objects(released):
    return pickle.loads((released / "objects.pickle").read_bytes())


@pytest.mark.parametrize("name", ["x.npy", "x.npz", "x.safetensors"])
def test_each_format_gives_the_matrix(released, device, name):
    loaded = ferry.load(released / name, device=device)
    x = loaded if name == "x.npy" else loaded["x"]
    assert (x.dtype, x.device, x.tolist()) == (ferry.float32, device, MATRIX)


def test_pickled_arrays(objects):
    assert (objects["array"].dtype, objects["array"].tolist()) == (ferry.float32, MATRIX)
    assert (objects["bf16"].dtype, objects["bf16"].tolist()) == (ferry.bfloat16, MATRIX)
    assert objects["binary"].dense().tolist() == [[0, 1], [1, 0]]
    assert (objects["csr"].nnz, objects["csr"].dense().tolist()) == (2, MATRIX)


def test_a_pickled_generator_goes_on_from_its_state(objects, device):
    assert objects["generator"].integers(0, 1000, 4, device=device).tolist() == [795, 957, 8, 848]


@pytest.mark.parametrize(
    "path",
    [
        *("_convolution.conv2d", "_creation.zeros", "_devices.Counters", "_dtypes.FloatLimits"),
        *("_exchange.to_numpy", "_files.Member", "_kernels.RawKernel", "_manipulation.reshape"),
        *("_runtime.MemoryStats", "_searching.TopK", "_statistics.sum", "_core.tanh"),
    ],
)
def test_a_pickle_finds_what_it_names_where_the_release_had_it(path):
    module, name = path.split(".")
    assert pickle.loads(f"cferry.{module}\n{name}\n.".encode()) is getattr(ferry, name)
