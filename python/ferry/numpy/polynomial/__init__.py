"""The functions of numpy.polynomial that CuPy has. Coefficients have the lowest power first."""

from . import polynomial as polynomial, polyutils as polyutils
