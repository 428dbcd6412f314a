"""einsum, beside NumPy's."""

import random

import ferry
import ferry.numpy as fnp
import pytest
from conformance import TYPES, agrees, check, refuses, sample

CPU = ferry.Device("cpu")


def random_call(chooser):
    """Any subscripts that fit the shapes, and now and then some that do not."""
    lengths = {letter: chooser.choice([0, 1, 2, 2, 3, 3, 4, 5] * 9) or 2 for letter in "aBcdef"}
    lengths["f"] *= chooser.random() > 0.1
    terms, arrays = [], {}
    for index in range(chooser.choice([1, 1, 2, 2, 2, 3, 4, 5])):
        letters = chooser.choices(list(lengths), k=chooser.randint(0, 4))
        shape = [1 if chooser.random() < 0.1 else lengths[letter] for letter in letters]
        if chooser.random() < 0.3:
            place = chooser.randint(0, len(letters))
            letters.insert(place, "...")
            shape[place:place] = chooser.choice([(), (2,), (3, 2), (3, 1)])
        terms.append("".join(letters))
        arrays[f"x{index}"] = sample(shape[::-1], "l", index).T
    subscripts = ", ".join(terms)
    if chooser.random() < 0.7:
        letters = sorted(set(subscripts) & set(lengths))
        kept = [*chooser.sample(letters, chooser.randint(0, len(letters))), "..."]
        chooser.shuffle(kept)
        subscripts += "->" + "".join(kept)
    return f"xp.einsum({subscripts!r}, {', '.join(arrays)})", arrays


def test_random_subscripts():
    chooser = random.Random(5)
    calls = [random_call(chooser) for _ in range(600)]
    assert sum(check(call, CPU, **arrays) for call, arrays in calls) > 450


@pytest.mark.parametrize("subscripts", ["ij,jk", "ij,jk->", "ij,ji->i", "ii->", "ij,jk,kl"])
def test_types(subscripts):
    operands = ", ".join(["a", "b", "a"][: subscripts.count(",") + 1])
    for first in TYPES:
        for second in first, "f":
            a, b = sample((5, 5), first), sample((5, 5), second, 1)
            agrees(f"xp.einsum({subscripts!r}, {operands})", CPU, a=a, b=b)


def test_runs_on_the_device(device):
    call = "xp.einsum('bij,bkj,bi->kb', t, t, t[..., 0]), xp.einsum('bii', t)"
    agrees(call, device, t=sample((2, 6, 6)))


@pytest.mark.parametrize(
    "call",
    [
        "xp.einsum(m, [0, 30], m, [30, 2]), xp.einsum(m, [..., 5], v, [5], [5, ...])",
        "xp.einsum(m, [30, 0]), xp.einsum(',i', 2, v), xp.einsum('i,i', [1, 2], [3, 4])",
        "xp.einsum('ij,j', m, v, out=v) is v",
        "xp.einsum('i,->i', xp.asarray([100, 1, 2], 'b'), np.int8(9), out=v)",
        "xp.einsum('ij,j', m, v, dtype='f', casting='same_kind', optimize='optimal')",
        "xp.einsum('ij,jk->ki', m, m, order='C').flags.c_contiguous",
        "xp.einsum('ij,jk', m, m, order='F').flags.f_contiguous, xp.einsum('ji', m, dtype='D')",
        "xp.einsum('ii->i', m).__setitem__(..., 7), xp.einsum('ij->ji', m).__setitem__(0, 1)",
        "xp.einsum('ij->i', m[:, :1]).__setitem__(..., 7)",
    ],
)
def test_options_and_views(call):
    agrees(call, CPU, m=sample((3, 3)), v=sample(3))


@pytest.mark.parametrize(
    "arguments",
    [
        *(f"{text!r}, m" for text in ("i", "ijk", "i.j", "i1", "ij->k", "ij->ii", "ij,j", "ij-j")),
        *(f"{text!r}, m" for text in ("ii", "...->", "...i...", "ij->i->j", "ij->i,j")),
        "'ij,ij', m, m.T",
        "m, [0, 52]",
        "m, [0, 'j']",
        "'ij'",
        "'ij,ij', m, m, dtype='f'",
        "'ij', m, out=m[0]",
    ],
)
def test_bad_input(arguments):
    refuses(f"xp.einsum({arguments})", CPU, m=sample((2, 3)))


def test_the_path_is_the_best_and_numpy_can_follow_it():
    chain = [sample(shape) for shape in [(30, 2), (2, 30), (30, 3), (3, 40)]]
    subscripts = "ab,bc,cd,de"
    path, report = fnp.einsum_path(subscripts, *chain)
    assert path == ["einsum_path", (1, 2), (1, 2), (0, 1)]
    assert str(2 * 30 * 3 + 2 * 3 * 40 + 30 * 2 * 40) in report
    operands = {f"x{i}": x for i, x in enumerate(chain)}
    agrees(f"xp.einsum({subscripts!r}, x0, x1, x2, x3, optimize={path})", CPU, **operands)
