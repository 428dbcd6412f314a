"""Seeded images of any type."""

import numpy


def image(rng, shape, dtype):
    dtype = numpy.dtype(dtype)
    values = rng.uniform(-100 * (dtype.kind not in "ub"), 100, shape)
    if dtype.kind == "c":
        values = values + 1j * rng.uniform(-100, 100, shape)
    return numpy.asarray(values > 50 if dtype.kind == "b" else values.astype(dtype))
