"""Views, joins, takes, folds, products, writes and recordings, all in the same programs."""

import os
import subprocess
import sys

import ferry
import mixes
import numpy as np
import pytest


def test_integers_agree_with_numpy(device):
    for seed in range(200 if device == "cpu" else 4):
        mixes.Program(seed, device, mixes.EXACT if device == "cpu" else ["int32"]).run()


def test_floats_have_the_bits_of_unfused_calls():
    command = [sys.executable, mixes.__file__, "cpu", "rounded", "0", "80"]
    unfused = subprocess.check_output(command, env={**os.environ, "FERRY_FUSION": "0"}, text=True)
    fused = [f"{seed} {mixes.Program(seed, 'cpu', mixes.ROUNDED).run()}" for seed in range(80)]
    assert fused == unfused.splitlines()


def test_replays_have_the_bits_of_plain_calls():
    for seed in range(120):
        plain, replayed = (
            mixes.Program(seed, "cpu", mixes.EXACT + mixes.ROUNDED, replays).run()
            for replays in (False, True)
        )
        assert plain == replayed, seed


@pytest.mark.parametrize(
    "summarise",
    [
        lambda t: t.sum(axis=-1) * 2,
        lambda t: (t * 2)[3] + 1,
        lambda t: ferry.concat([t[0], t[-1]]),
        lambda t: ferry.roll(t, 1, axis=0)[:2] + 1,
        lambda t: t.reshape(-1)[ferry.arange(400) * 7],
        lambda t: ferry.tanh(t @ t[0]),
        lambda t: ferry.softmax(t, axis=-1)[2] + 1,
    ],
)
def test_small_results_do_not_keep_their_temporaries(summarise):
    values = np.ones((512, 512), np.float32)
    before = ferry.memory_stats().used
    results = [summarise(ferry.asarray(values, copy=True)) for _ in range(20)]
    assert ferry.memory_stats().used - before < 3 * values.nbytes, len(results)


def test_a_join_that_is_reduced_again_and_again_is_stored_once():
    half = ferry.asarray(np.ones((300, 300), np.float32), copy=True)
    joined = ferry.concat([half, half])
    for factor in range(2, 6):
        before = ferry.Device("cpu").counters.computed_bytes
        assert float((joined * factor).sum()) == joined.size * factor
    assert ferry.Device("cpu").counters.computed_bytes - before < half.nbytes
