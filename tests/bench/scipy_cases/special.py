"""Special functions, alone and in a formula, and a cosine transform."""

from collections.abc import Callable

from sweep_cases import Array

from . import ScipyCase

COUNT = (4 * 1024 * 1024,)


def cases() -> dict[str, ScipyCase]:
    def of_each(function: Callable[..., Array], dtype: str = "f8") -> ScipyCase:
        return ScipyCase(function, lambda size: [(size,)], dtype, COUNT)

    return {
        "gammaln": of_each(lambda xp, x: xp.special.gammaln(abs(x) * 20 + 3)),
        "gamma": of_each(lambda xp, x: xp.special.gamma(abs(x) * 5 + 1)),
        "ndtri": of_each(lambda xp, x: xp.special.ndtri(0.4 / (1 + 50 * x * x))),
        "i0": of_each(lambda xp, x: xp.special.i0(x * 3)),
        "GELU by ndtr, f32": of_each(lambda xp, x: x * xp.special.ndtr(x), "f4"),
        "dct of rows": ScipyCase(
            lambda xp, x: xp.fft.dct(x, norm="ortho"),
            lambda size: [(size // 1024, 1024)],
            "f8",
            COUNT,
        ),
    }
