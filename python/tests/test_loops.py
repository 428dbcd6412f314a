"""Loops settle on a few kernels, though no scope says where their steps end."""

import os
import subprocess
import sys

import pytest

PROGRAM = """
import random, sys
import ferry, numpy

def leapfrog(x, v, w, xp):
    for step in range(1, 121):
        v = v - x / 16
        x = x + v / 16
        if step % 7 == 0 or step % 11 == 0:
            float(x[0])
    return x

def branches(x, v, w, xp):
    choices = random.Random(1)
    steps = [lambda x: x * 0.875 + 1, abs, lambda x: x - x / 8 - 0.5]
    for _ in range(600):
        x = choices.choice(steps)(x)
    return x

def layers(x, v, w, xp):
    x = xp.reshape(x[:256], (4, 64))
    for _ in range(30):
        x = x + xp.tanh(x / xp.sqrt(xp.mean(x * x, axis=-1, keepdims=True) + 1e-6) @ w)
    return x

loop = globals()[sys.argv[1]]
draw = numpy.random.default_rng(1).random
inputs = [draw(1000, "f4"), draw(1000, "f4"), draw((64, 64), "f4") / 64]
result = loop(*[ferry.asarray(x) for x in inputs], ferry)
expected = loop(*[x.astype("f8") for x in inputs], numpy)
numpy.testing.assert_allclose(ferry.to_numpy(result), expected, rtol=1e-5, atol=1e-5)
print(result.device.counters.compilations)
"""


@pytest.mark.parametrize(("loop", "most"), [("leapfrog", 5), ("branches", 4), ("layers", 8)])
def test_a_loop_settles(pocl, loop, most):
    settings = {"FERRY_DEVICE": "pocl:0", "FERRY_COMPILE": "always", "FERRY_CACHE": "0"}
    command = [sys.executable, "-c", PROGRAM, loop]
    output = subprocess.check_output(command, env={**os.environ, **settings})
    assert 0 < int(output) <= most
