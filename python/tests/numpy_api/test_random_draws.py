"""ferry.numpy.random. The samplers have a C suite; here each call must reach the right one."""

import copy
import pickle
import subprocess
import sys

import ferry
import ferry.cupy as cp
import ferry.numpy as fnp
import numpy as np
import pytest
from conformance import refuses

CPU = ferry.Device("cpu")
COUNT = 4000
DRAWS = """
random() | standard_normal() | standard_exponential() | standard_gamma(0.4) | standard_cauchy()
uniform(-2, 5) | normal(3, 2) | lognormal(1, 0.5) | exponential(3) | laplace(1, 2) | logistic(1, 2)
gumbel(1, 2) | rayleigh(2) | weibull(1.5) | pareto(3) | power(2) | triangular(-1, 0, 4) | wald(2, 5)
vonmises(3, 2) | gamma(3, 2) | beta(0.5, 2) | chisquare(3) | noncentral_chisquare(3, 5) | f(3, 9)
noncentral_f(3, 9, 5) | standard_t(2) | poisson(40) | binomial(30, 0.7) | negative_binomial(3, 0.2)
geometric(0.2) | hypergeometric(30, 12, 20) | zipf(1.8) | logseries(0.8) | integers(-3, 9)
integers(5, endpoint=True, dtype='u1') | integers(2, dtype=bool) | dirichlet([0.5, 2, 3])
multinomial(20, [0.1, 0.5, 0.1]) | multivariate_hypergeometric([9, 4, 12], 10)
multivariate_normal([1, -2], [[4, -1.5], [-1.5, 1]])
multivariate_normal([1, -2], [[4, 2], [2, 1]], method='eigh')
multivariate_normal([1, -2], [[4, 1.5], [1.5, 1]], method='cholesky')
choice(7) | choice([2.5, 4, 9], p=[0.2, 0.7, 0.1]) | choice(10**12, replace=False)
"""
CALLS = [call.strip() for line in DRAWS.strip().splitlines() for call in line.split("|")]


def draw(generator, call, size):
    name, arguments = call[:-1].split("(", 1)
    return eval(f"generator.{name}({arguments}{',' * bool(arguments)} size=size)")


def assert_alike(mine, theirs):
    """Kolmogorov and Smirnov's test of two samples, at about one in a million."""
    mine, theirs = np.sort(mine), np.sort(theirs)
    shares = [np.searchsorted(x, [*mine, *theirs], "right") / len(x) for x in (mine, theirs)]
    assert abs(shares[0] - shares[1]).max() < 2.7 * np.sqrt(1 / len(mine) + 1 / len(theirs))


@pytest.mark.parametrize("call", CALLS)
def test_draws_are_like_numpys(call, device):
    with device:
        drawn = draw(fnp.random.default_rng(1), call, COUNT)
    mine, theirs = drawn.get(), draw(np.random.default_rng(1), call, 4 * COUNT)
    assert type(drawn) is fnp.ndarray and drawn.device == device
    assert (mine.dtype, mine.shape[1:]) == (theirs.dtype, theirs.shape[1:])
    if mine.ndim == 1:
        assert_alike(mine, theirs)
        return
    for weights in *np.eye(mine.shape[1]), np.arange(1, mine.shape[1] + 1):
        assert_alike(mine @ weights, theirs @ weights)


@pytest.mark.parametrize("call", CALLS)
def test_sizes(call):
    for size in None, (), 0, (2, 3):
        with CPU:
            mine = draw(fnp.random.default_rng(1), call, size)
        assert mine.shape == np.shape(draw(np.random.default_rng(1), call, size))


def test_parameters_broadcast_and_choose_the_device(device):
    generator = fnp.random.default_rng(2)
    means = fnp.asarray([0.5, 20, 300], device=device)
    ends = fnp.asarray([3, 200, 256], device=device)
    for call in (
        "poisson(means)",
        "gamma(means, [[1], [2]])",
        "noncentral_f(4, 9, means)",
        "binomial(ends, 0.6)",
        "uniform(0, ends)",
        "integers(1, ends, dtype='u1')",
    ):
        mine = eval(f"generator.{call[:-1]}, size=(500, 2, 3))")
        host = {"generator": np.random.default_rng(2), "means": means.get(), "ends": ends.get()}
        theirs = eval(f"generator.{call[:-1]}, size=(2000, 2, 3))", host)
        assert (mine.device, mine.dtype) == (device, theirs.dtype)
        for column, expected in zip(
            mine.get().reshape(-1, 6).T, theirs.reshape(-1, 6).T, strict=True
        ):
            assert_alike(column, expected)
    counts = generator.multinomial(ends, [[[0.5, 0.5, 0]], [[0, 0.2, 0.8]]]).get()
    assert counts.sum(-1).tolist() == [[3, 200, 256]] * 2
    assert not counts[0, :, 2].any() and not counts[1, :, 0].any()


def test_integers_reach_the_ends_of_their_types():
    with CPU:
        generator = fnp.random.default_rng(3)
        for dtype in map(np.dtype, "bBhHiIlL"):
            least, most = np.iinfo(dtype).min, np.iinfo(dtype).max
            for low in most - 1, np.array([most - 1], dtype):
                assert set(generator.integers(low, most + 1, 60, dtype).tolist()) == {
                    most - 1,
                    most,
                }
            spread = generator.integers([least], most, 60, dtype, endpoint=True).tolist()
            assert min(spread) < (least + most) // 2 < max(spread)


BAD = """
normal(0, -1) | normal(0, x) | normal([1, 2], 1, 3) | normal(size=-1) | normal(size=1.5)
beta(0, 1) | gamma(x) | poisson(-1) | poisson(1e19) | poisson([float('nan')]) | binomial(-1, 0.5)
binomial(3, 1.5) | binomial(x, 0.5) | geometric(0) | zipf(1) | logseries(1)
hypergeometric(3, 4, 8) | wald(0, 1) | hypergeometric(3, -1, 1) | negative_binomial(1, 0)
negative_binomial(1e18, 1e-3) | chisquare(0) | triangular(0, 2, 1) | triangular(1, 1, 1)
uniform(2, 1) | uniform(0, float('inf')) | uniform(0, x) | integers(0) | integers(3, [4, 3])
integers(0, 257, dtype='u1') | integers([-1], 5, dtype='u8') | integers(5, dtype=float)
random(dtype='f2') | random(2, out=x) | random(out=x, dtype='f4') | random(out=x[::2])
dirichlet([1, -1]) | dirichlet([[1]]) | multinomial(3, [0.7, 0.7, 0]) | multinomial(-1, [1])
multinomial(3, []) | multivariate_normal([0, 0], [[1]])
multivariate_normal([0, 0], [[1, 2], [2, 1]], check_valid='raise')
multivariate_normal([0, 0], [[1, 2], [2, 1]], method='cholesky')
multivariate_hypergeometric([1], 2) | choice(0) | choice([]) | choice(2.5) | choice(3, 4, False)
choice(3, p=[0.5, 0.5]) | choice(3, p=x) | choice(2, p=[0.5, 0.6]) | choice(3, 2, False, [1, 0, 0])
choice(x, axis=1) | shuffle(x[0]) | shuffle((1, 2)) | shuffle(x, 1) | permutation(2.5)
permuted(x, axis=1)
"""


@pytest.mark.parametrize("call", BAD.strip().replace("\n", " | ").split(" | "))
def test_bad_parameters_raise_numpys_errors(call):
    refuses(f"xp.random.default_rng(0).{call}", CPU, x=np.array([1.0, -1.0, 1.0]))


def test_shuffling_keeps_slices_and_lines_whole(device):
    generator, host = fnp.random.default_rng(4), np.arange(60).reshape(3, 20)
    x = fnp.asarray(host, device=device)
    columns, lines = generator.permutation(x, 1).get(), generator.permuted(x, axis=1).get()
    assert (columns - columns[0] == host[:, :1]).all() and (lines - lines[0] != host[:, :1]).any()
    generator.shuffle(x.T)
    for result in columns, lines, x.get():
        assert (result != host).any() and (np.sort(result) == host).all()
    assert generator.permuted(x, out=x) is x and (np.sort(x.get()) != host).any()
    assert sorted(x.get().flat) == list(range(60))
    picked = generator.choice(fnp.asarray(host, device=device), (4, 5), False, [0.05] * 20, 1).get()
    assert (np.sort(picked.reshape(3, 20)) == host).all()


def test_lists_text_and_numpys_arrays_stay_on_the_host():
    generator, letters, numbers = fnp.random.RandomState(5), list("abcdefghij"), np.arange(10)
    assert sorted(generator.choice(letters, 10, False)) == letters
    assert generator.choice(letters, p=np.eye(10)[3]) == "d"
    for items in letters, numbers:
        before = list(items)
        generator.shuffle(items)
        assert list(items) != before == sorted(items)


def test_out_and_dtype(device):
    out = fnp.zeros((2, 3), "f4", device=device)
    assert fnp.random.default_rng(6).standard_gamma(2, dtype="f4", out=out) is out
    with device:
        assert out.tolist() == fnp.random.default_rng(6).gamma(2, 1, (2, 3), "f4").tolist()
        assert fnp.random.randn(2, dtype="f4").dtype == "f4"
        assert fnp.random.poisson(3, 2, "i2").dtype == "i2"


def test_seeds_repeat_and_differ():
    random = fnp.random
    seeds = 0, 1, 2**64, 2**200, [1, 2], np.array([2, 1]), random.SeedSequence(9, spawn_key=[1])
    makers = (
        *(lambda seed=seed: random.default_rng(seed) for seed in seeds),
        lambda: random.RandomState(0),
        lambda: random.default_rng(0).spawn(2)[0],
        lambda: random.default_rng(0).spawn(2)[1],
        lambda: random.Generator(random.PCG64(0).jumped()),
        lambda: random.Generator(random.Philox(key=3, counter=2)),
        lambda: random.Generator(np.random.PCG64(0)),
        lambda: cp.random.Generator(cp.random.XORWOW(0)),
    )
    values = [float(make().random()) for make in makers]
    assert values == [float(make().random()) for make in makers] and len(set(values)) == len(values)
    assert values[0] == float(random.Generator(random.PCG64(0)).random())
    assert float(random.default_rng().random()) != float(random.default_rng().random())
    for seed, error in (-1, ValueError), (0.5, TypeError):
        with pytest.raises(error):
            random.default_rng(seed)


def test_unseeded_runs_differ():
    command = [sys.executable, "-c", "import ferry.numpy as np; print(np.random.bytes(16))"]
    assert subprocess.check_output(command) != subprocess.check_output(command)


def test_states_and_pickles_go_on_from_where_they_were():
    random = fnp.random
    random.seed(7)
    assert random.rand(3).tolist() == random.RandomState(7).rand(3).tolist()
    states, expected = (random.get_state(), random.get_state(False)), random.poisson(50, 9).tolist()
    for state in states:
        random.set_state(state)
        assert random.poisson(50, 9).tolist() == expected
    with pytest.raises(ValueError, match="MT19937"):
        random.set_state(np.random.get_state())
    for generator in random.default_rng(7), random.RandomState(7):
        generator.random(5)
        copies = pickle.loads(pickle.dumps(generator)), copy.deepcopy(generator)
        assert copies[0].bytes(16) == copies[1].bytes(16) == generator.bytes(16)


def test_cupys_functions_follow_the_state_that_is_set():
    state = cp.random.RandomState(8)
    cp.random.set_random_state(state)
    assert cp.random.get_random_state() is state
    assert cp.random.bytes(16) == cp.random.RandomState(8).bytes(16)
    cp.random.reset_states()
    assert cp.random.get_random_state() is not state


def test_a_recording_draws_afresh(device):
    def step(generator):
        return generator.poisson(means) + generator.choice(3, 3, p=means / 64)

    means = fnp.asarray([1.0, 3, 60], device=device)
    direct, recorded = fnp.random.default_rng(9), fnp.random.default_rng(9)
    with ferry.record(device) as recording:
        result = step(recorded)
    for _ in range(3):
        recording.replay()
        assert result.tolist() == step(direct).tolist()
