"""The ufuncs."""

from ._base import core
from ._ufunc import ufunc

__all__ = [
    "abs",
    "absolute",
    "add",
    "arccos",
    "arcsin",
    "arctan",
    "arctan2",
    "bitwise_and",
    "bitwise_or",
    "bitwise_xor",
    "ceil",
    "conj",
    "conjugate",
    "cos",
    "divide",
    "equal",
    "exp",
    "floor",
    "floor_divide",
    "greater",
    "greater_equal",
    "invert",
    "isfinite",
    "isinf",
    "isnan",
    "left_shift",
    "less",
    "less_equal",
    "log",
    "logical_and",
    "logical_not",
    "logical_or",
    "logical_xor",
    "maximum",
    "minimum",
    "multiply",
    "negative",
    "not_equal",
    "positive",
    "power",
    "remainder",
    "right_shift",
    "sign",
    "sin",
    "sqrt",
    "square",
    "subtract",
    "tan",
    "tanh",
    "trunc",
    "ufunc",
]

add = ufunc("add", core.add)
subtract = ufunc("subtract", core.subtract)
multiply = ufunc("multiply", core.multiply)
divide = ufunc("divide", core.divide)
floor_divide = ufunc("floor_divide", core.floor_divide)
remainder = ufunc("remainder", core.remainder)
power = ufunc("power", core.pow)
negative = ufunc("negative", core.negative)
positive = ufunc("positive", core.positive)
absolute = ufunc("absolute", core.abs)
bitwise_and = ufunc("bitwise_and", core.bitwise_and)
bitwise_or = ufunc("bitwise_or", core.bitwise_or)
bitwise_xor = ufunc("bitwise_xor", core.bitwise_xor)
invert = ufunc("invert", core.bitwise_invert)
left_shift = ufunc("left_shift", core.bitwise_left_shift)
right_shift = ufunc("right_shift", core.bitwise_right_shift)
arctan2 = ufunc("arctan2", core.atan2)
arcsin = ufunc("arcsin", core.asin)
arccos = ufunc("arccos", core.acos)
arctan = ufunc("arctan", core.atan)
less = ufunc("less", core.less)
less_equal = ufunc("less_equal", core.less_equal)
greater = ufunc("greater", core.greater)
greater_equal = ufunc("greater_equal", core.greater_equal)
equal = ufunc("equal", core.equal)
not_equal = ufunc("not_equal", core.not_equal)
logical_and = ufunc("logical_and", core.logical_and)
logical_or = ufunc("logical_or", core.logical_or)
logical_xor = ufunc("logical_xor", core.logical_xor)
logical_not = ufunc("logical_not", core.logical_not)
maximum = ufunc("maximum", core.maximum)
minimum = ufunc("minimum", core.minimum)
sqrt = ufunc("sqrt", core.sqrt)
square = ufunc("square", core.square)
exp = ufunc("exp", core.exp)
log = ufunc("log", core.log)
sin = ufunc("sin", core.sin)
cos = ufunc("cos", core.cos)
tan = ufunc("tan", core.tan)
tanh = ufunc("tanh", core.tanh)
floor = ufunc("floor", core.floor)
ceil = ufunc("ceil", core.ceil)
trunc = ufunc("trunc", core.trunc)
isnan = ufunc("isnan", core.isnan)
isinf = ufunc("isinf", core.isinf)
isfinite = ufunc("isfinite", core.isfinite)
sign = ufunc("sign", core.sign)
conjugate = ufunc("conjugate", core.conj)
abs = absolute
conj = conjugate
