"""ferry.scipy.special, against SciPy. The C suite has the bounds in last places."""

import pickle

import ferry.numpy as xp
import numpy as np
import pytest
import scipy.special
from ferry.scipy import special

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

UFUNCS = [name for name in special.__all__ if isinstance(getattr(special, name), xp.ufunc)]
EDGES = [0, -0.0, np.inf, -np.inf, np.nan, 1, -1, 2, -2, 0.5, -3, 25]
# SciPy's own error bounds these: it rounds a square, or subtracts large terms.
ABSOLUTE = {"gammaln": 1e-13, "psi": 1e-13, "digamma": 1e-13, "betaln": 1e-11, "kl_div": 1e-13}


def assert_same(ours, theirs, relative=1e-12, absolute=0.0):
    assert isinstance(ours, xp.ndarray)
    np.testing.assert_allclose(np.asarray(ours), theirs, relative, absolute, strict=True)


@pytest.mark.parametrize("name", UFUNCS)
def test_values_are_those_of_scipy(name):
    ours, theirs = getattr(special, name), getattr(scipy.special, name)
    generator = np.random.default_rng(1)
    sizes = np.exp(generator.uniform(-80, 3.2, 200)) * generator.choice([-1, 1], 200)
    x = np.concatenate([EDGES, sizes, generator.uniform(-26, 26, 100), generator.random(100)])
    operands = [x] if ours.nin == 1 else [x[:, None], np.concatenate([EDGES, x[-150::6]])]
    if name == "betaln":  # SciPy's values beside infinities and negative poles follow no rule.
        operands = [
            abs(each[np.isfinite(each[:, 0] if each.ndim > 1 else each)]) for each in operands
        ]
        operands[1] = np.append(operands[1], 300)
    assert_same(ours(*operands), theirs(*operands), absolute=ABSOLUTE.get(name, 0))
    if ours.nin == 1:
        zeros = theirs(x) == 0
        if name not in ("entr", "log_ndtr"):
            assert (np.signbit(np.asarray(ours(x))) == np.signbit(theirs(x)))[zeros].all()
        single = x.astype("f4")
        assert_same(ours(single), theirs(single), 3e-6, 1e-5 if name in ABSOLUTE else 2e-38)


@pytest.mark.parametrize("name", UFUNCS)
def test_types_are_those_of_scipy(name):
    ours, theirs = getattr(special, name), getattr(scipy.special, name)
    arrays = [np.ones(2, code) for code in "?Bhilef"]
    seconds = [()] if ours.nin == 1 else [(2,), (2.0,), (np.ones(2, "f"),), (np.ones(2, "b"),)]
    for x in [*arrays, 2, 0.5]:
        for rest in seconds:
            assert ours(x, *rest).dtype == theirs(x, *rest).dtype, (x, rest)


def test_betaln_keeps_its_digits_for_large_and_negative_arguments():
    n = np.array([1e3, 1e5, 1e12, 1e300])
    assert_same(special.betaln(n, 2.0), -np.log(n) - np.log1p(n), 1e-14)
    a, b = [-3.0, -3.0, -2.5, -0.5, -2.0, 30.0], [2.0, 4.0, 1.2, -1.25, 0.5, -4.5]
    assert_same(special.betaln(a, b), scipy.special.betaln(a, b))


def test_they_take_the_options_of_ufuncs():
    x = np.linspace(0.1, 0.9, 5)
    out = xp.zeros(5, "f4")
    assert special.ndtri(x, out=out, where=x > 0.4) is out
    assert_same(out, np.where(x > 0.4, scipy.special.ndtri(x), 0).astype("f4"), 1e-6)
    assert_same(special.gamma(x, dtype="f4"), scipy.special.gamma(x, dtype="f4"), 1e-6)
    assert_same(special.xlogy.outer(x, x), scipy.special.xlogy.outer(x, x))
    assert_same(special.log1p(x * 1j), scipy.special.log1p(x * 1j))
    assert pickle.loads(pickle.dumps(special.gammaln)) is special.gammaln
    with pytest.raises(NotImplementedError, match=r"gamma: .* complex"):
        special.gamma(x * 1j)
    with pytest.raises(TypeError):
        special.gamma(x, dtype="i4")


def test_the_ufuncs_of_scipy_stay_on_the_device_and_fuse(device):
    def program(x):
        s = scipy.special
        gammas = s.gamma(x) + s.gammaln(x) + s.psi(x) + s.xlogy(x, x) + s.logit(x)
        tails = s.erfc(x) + s.erfcx(x) + s.ndtr(x) + s.erfinv(x) + s.ndtri(x)
        return gammas + tails + s.i0(x) + s.i1(x) + s.i0e(x) + s.i1e(x)

    host = np.linspace(0.3, 0.9, 50)
    x = xp.asarray(host, device=device)
    before = device.counters
    y = program(x)
    assert y.device == device and device.counters.downloads == before.downloads
    assert_same(y, program(host))
    assert device.counters.launches == before.launches + 1


@pytest.mark.parametrize("axis", [None, 0, -1, (0, 2)])
def test_softmax_and_logsumexp(axis):
    generator = np.random.default_rng(2)
    x = generator.normal(0, 400, (3, 4, 5))
    x[0, 0, 0] = -np.inf
    for name in "softmax", "log_softmax", "logsumexp":
        ours, theirs = getattr(special, name), getattr(scipy.special, name)
        assert_same(ours(x, axis), theirs(x, axis), absolute=1e-15)
    infinite = x.copy()
    infinite[0, 0, 1] = infinite[1, 2, 3] = np.inf
    with np.errstate(all="ignore"):
        expected = scipy.special.log_softmax(infinite, axis)
    assert_same(special.log_softmax(infinite, axis), expected, absolute=1e-15)
    assert_same(special.logsumexp(x[:0], 0), scipy.special.logsumexp(x[:0], 0))
    x = x / 4  # Where exp overflows, SciPy multiplies it by a weight of 0.
    weights = generator.normal(size=5) * [1, 0, 1, 1, 1]
    for a, b in (x, None), (x, weights), (x * 0 - np.inf, None):
        for keepdims in False, True:
            ours = special.logsumexp(a, axis, b, keepdims, True)
            theirs = scipy.special.logsumexp(a, axis, b, keepdims, True)
            for own, their in zip(ours, theirs, strict=True):
                assert_same(own, their)
    assert_same(special.logsumexp(x, axis, weights), scipy.special.logsumexp(x, axis, weights))
