"""The ufuncs."""

from . import _formulas
from ._base import core
from ._formulas import integer_reciprocal, lexicographic, picking, with_remainder
from ._ufunc import ufunc

__all__ = [
    "abs",
    "absolute",
    "acos",
    "acosh",
    "add",
    "arccos",
    "arccosh",
    "arcsin",
    "arcsinh",
    "arctan",
    "arctan2",
    "arctanh",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "bitwise_and",
    "bitwise_count",
    "bitwise_invert",
    "bitwise_left_shift",
    "bitwise_not",
    "bitwise_or",
    "bitwise_right_shift",
    "bitwise_xor",
    "cbrt",
    "ceil",
    "conj",
    "conjugate",
    "copysign",
    "cos",
    "cosh",
    "deg2rad",
    "degrees",
    "divide",
    "divmod",
    "equal",
    "exp",
    "exp2",
    "expm1",
    "fabs",
    "float_power",
    "floor",
    "floor_divide",
    "fmax",
    "fmin",
    "fmod",
    "frexp",
    "gcd",
    "greater",
    "greater_equal",
    "heaviside",
    "hypot",
    "invert",
    "isfinite",
    "isinf",
    "isnan",
    "lcm",
    "ldexp",
    "left_shift",
    "less",
    "less_equal",
    "log",
    "log1p",
    "log2",
    "log10",
    "logaddexp",
    "logaddexp2",
    "logical_and",
    "logical_not",
    "logical_or",
    "logical_xor",
    "maximum",
    "minimum",
    "mod",
    "modf",
    "multiply",
    "negative",
    "nextafter",
    "not_equal",
    "positive",
    "pow",
    "power",
    "rad2deg",
    "radians",
    "reciprocal",
    "remainder",
    "right_shift",
    "rint",
    "sign",
    "signbit",
    "sin",
    "sinh",
    "spacing",
    "sqrt",
    "square",
    "subtract",
    "tan",
    "tanh",
    "true_divide",
    "trunc",
    "ufunc",
]  # fmt: skip

add = ufunc("add", core.add)
subtract = ufunc("subtract", core.subtract)
multiply = ufunc("multiply", core.multiply)
divide = ufunc("divide", core.divide)
remainder = ufunc("remainder", core.remainder)
fmod = ufunc("fmod", core.fmod)
gcd = ufunc("gcd", core.gcd)
lcm = ufunc("lcm", core.lcm)
negative = ufunc("negative", core.negative)
positive = ufunc("positive", core.positive)
square = ufunc("square", core.square)
sqrt = ufunc("sqrt", core.sqrt)
cbrt = ufunc("cbrt", core.cbrt)
exp = ufunc("exp", core.exp)
expm1 = ufunc("expm1", core.expm1)
log = ufunc("log", core.log)
log2 = ufunc("log2", core.log2)
log10 = ufunc("log10", core.log10)
log1p = ufunc("log1p", core.log1p)
logaddexp = ufunc("logaddexp", core.logaddexp)
logaddexp2 = ufunc("logaddexp2", core.logaddexp2)
sin = ufunc("sin", core.sin)
cos = ufunc("cos", core.cos)
tan = ufunc("tan", core.tan)
sinh = ufunc("sinh", core.sinh)
cosh = ufunc("cosh", core.cosh)
tanh = ufunc("tanh", core.tanh)
hypot = ufunc("hypot", core.hypot)
floor = ufunc("floor", core.floor)
ceil = ufunc("ceil", core.ceil)
trunc = ufunc("trunc", core.trunc)
copysign = ufunc("copysign", core.copysign)
nextafter = ufunc("nextafter", core.nextafter)
signbit = ufunc("signbit", core.signbit)
ldexp = ufunc("ldexp", core.ldexp)
frexp = ufunc("frexp", core.frexp)
modf = ufunc("modf", core.modf)
heaviside = ufunc("heaviside", core.heaviside)
isnan = ufunc("isnan", core.isnan)
isinf = ufunc("isinf", core.isinf)
isfinite = ufunc("isfinite", core.isfinite)
equal = ufunc("equal", core.equal)
not_equal = ufunc("not_equal", core.not_equal)
logical_and = ufunc("logical_and", core.logical_and)
logical_or = ufunc("logical_or", core.logical_or)
logical_xor = ufunc("logical_xor", core.logical_xor)
logical_not = ufunc("logical_not", core.logical_not)
bitwise_and = ufunc("bitwise_and", core.bitwise_and)
bitwise_or = ufunc("bitwise_or", core.bitwise_or)
bitwise_xor = ufunc("bitwise_xor", core.bitwise_xor)

# The library has other names for these.
absolute = ufunc("absolute", core.abs)
fabs = ufunc("fabs", core.abs)
conjugate = ufunc("conjugate", core.conj)
rint = ufunc("rint", core.round)
float_power = ufunc("float_power", core.pow)
arcsin = ufunc("arcsin", core.asin)
arccos = ufunc("arccos", core.acos)
arctan = ufunc("arctan", core.atan)
arctan2 = ufunc("arctan2", core.atan2)
arcsinh = ufunc("arcsinh", core.asinh)
arccosh = ufunc("arccosh", core.acosh)
arctanh = ufunc("arctanh", core.atanh)
invert = ufunc("invert", core.bitwise_invert)
left_shift = ufunc("left_shift", core.bitwise_left_shift)
right_shift = ufunc("right_shift", core.bitwise_right_shift)

# And other rules for these, or for some of their types.
floor_divide = ufunc("floor_divide", core.floor_divide, f=_formulas.real_floor_divide)
divmod = ufunc(
    "divmod", with_remainder(core.floor_divide), f=with_remainder(_formulas.real_floor_divide)
)
power = ufunc("power", core.pow, i=_formulas.signed_power)
reciprocal = ufunc("reciprocal", core.reciprocal, i=integer_reciprocal, u=integer_reciprocal)
exp2 = ufunc("exp2", core.exp2, c=_formulas.complex_exp2)
sign = ufunc("sign", core.sign, c=_formulas.complex_sign)
spacing = ufunc("spacing", _formulas.spacing)
bitwise_count = ufunc("bitwise_count", _formulas.bitwise_count)
degrees = ufunc("degrees", _formulas.degrees)
rad2deg = ufunc("rad2deg", _formulas.degrees)
radians = ufunc("radians", _formulas.radians)
deg2rad = ufunc("deg2rad", _formulas.radians)
less = ufunc("less", core.less, c=lexicographic(core.less, core.less))
less_equal = ufunc("less_equal", core.less_equal, c=lexicographic(core.less, core.less_equal))
greater = ufunc("greater", core.greater, c=lexicographic(core.greater, core.greater))
greater_equal = ufunc(
    "greater_equal", core.greater_equal, c=lexicographic(core.greater, core.greater_equal)
)
maximum = ufunc(
    "maximum", core.maximum, c=picking(core.greater, core.greater_equal, skips_nan=False)
)
minimum = ufunc("minimum", core.minimum, c=picking(core.less, core.less_equal, skips_nan=False))
fmax = ufunc("fmax", core.fmax, c=picking(core.greater, core.greater_equal, skips_nan=True))
fmin = ufunc("fmin", core.fmin, c=picking(core.less, core.less_equal, skips_nan=True))

abs = absolute
acos = arccos
acosh = arccosh
asin = arcsin
asinh = arcsinh
atan = arctan
atan2 = arctan2
atanh = arctanh
bitwise_invert = invert
bitwise_not = invert
bitwise_left_shift = left_shift
bitwise_right_shift = right_shift
conj = conjugate
mod = remainder
pow = power
true_divide = divide
