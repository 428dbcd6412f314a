"""User kernels on shared operands, and their division against a model of C's."""

import random

import ferry
import pytest

VALUES = {"a": 97, "b": -13, "c": 5, "z": 0, "m": -1}
OPERAND, PRODUCT, SUM = range(3)


def quotient(a, b):
    return 0 if b == 0 else abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


BINARY = [
    ("/", PRODUCT, quotient),
    ("%", PRODUCT, lambda a, b: a - quotient(a, b) * b if b else 0),
    ("*", PRODUCT, lambda a, b: a * b),
    ("-", SUM, lambda a, b: a - b),
]
PREFIXES = [
    ("- ", lambda a: -a),
    ("~", lambda a: ~a),
    ("!", lambda a: int(not a)),
    ("(uchar)", lambda a: a % 256),
    ("(byte)", lambda a: a % 256),
]


def expression(generator, depth, loosest):
    """Text with only the parentheses that it needs, and its value, which stays within int."""
    choice = generator.random()
    if depth == 0 or choice < 0.1:
        return generator.choice([*VALUES.items(), ("0", 0), ("3", 3), ("t[1]", 7), ("*t", 2)])
    if choice < 0.3:
        prefix, function = generator.choice(PREFIXES)
        text, value = expression(generator, depth - 1, OPERAND)
        return prefix + text, function(value)
    sign, level, function = generator.choice(BINARY)
    left, a = expression(generator, depth - 1, level)
    right, b = expression(generator, depth - 1, level - 1)
    if abs(function(a, b)) > 30_000:
        return "c", VALUES["c"]
    text = f"{left} {sign} {right}"
    return f"({text})" if level > loosest else text, function(a, b)


def test_random_expressions_divide_as_in_c_and_by_zero(device, pocl):
    generator = random.Random(1)
    texts, values = zip(*(expression(generator, 5, SUM) for _ in range(200)), strict=True)
    body = "int t[] = {2, 7};\n" + "".join(f"o[{k}] = {text};\n" for k, text in enumerate(texts))
    parameters = "".join(f"int {name}, " for name in VALUES) + "int *o"
    out = ferry.zeros(len(texts), dtype=ferry.int32, device=device)
    ferry.RawKernel(parameters, body, preamble="typedef uchar byte;")(1, 1, *VALUES.values(), out)
    assert list(zip(texts, out.tolist(), strict=True)) == list(zip(texts, values, strict=True))


@pytest.mark.parametrize("twin", [lambda x: x, ferry.Array.copy])
def test_one_array_given_twice(device, pocl, twin):
    x, w, out = (ferry.asarray(pair, device=device) for pair in ([1, 2], [5, 7], [0, 0]))
    ferry.ElementwiseKernel("T *a, T *b, T *c, T *o", "o[i] = a[i]*b[i] + c[i]")(x, twin(x), w, out)
    assert out.tolist() == [6, 11]
    dot = ferry.ReductionKernel("T *x, T *y", "T", "x[i]*y[i]", "a + b", "0")
    assert dot(x, twin(x)).item() == 5


def test_user_kernels(device, pocl):
    x = ferry.asarray([1.0, 2.0, 3.0, 4.0], device=device)
    out = ferry.empty_like(x)
    scale = ferry.ElementwiseKernel("float *in, float k, float *out", "out[i] = k*in[i];", "scale")
    scale(x, 2, out)
    assert out.tolist() == [2, 4, 6, 8]
    dot = ferry.ReductionKernel("float *x, float *y", "float", "x[i] * y[i]", "a + b", "0")
    assert dot(x, out).item() == 60
    ferry.RawKernel("float *out", "out[fy_global_id(0)] = fy_local_id(0);")(2, 2, out)
    assert out.tolist() == [0, 1, 0, 1]
    with pytest.raises(TypeError, match="ndarray"):
        scale(x, 2, out.get())
    with pytest.raises(RuntimeError, match="absent"):
        ferry.ElementwiseKernel("float *out", "out[i] = absent;")(out)
