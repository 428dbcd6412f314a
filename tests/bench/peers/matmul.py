"""Matrix products."""

import ctypes
from typing import Any

import numpy as np
from libraries import ARRAY_LIBRARIES, Array, peer


@peer("matmul_f32", *ARRAY_LIBRARIES)
@peer("matmul_f64", *ARRAY_LIBRARIES)
@peer("matmul_f16", "CuPy")
@peer("matvec", *ARRAY_LIBRARIES)
def matmul(library: Any, x: Array, y: Array) -> Array:
    return x @ y


@peer("matmul_f32", "CLBlast")
@peer("matmul_f64", "CLBlast")
def clblast_matmul(library: Any, x: Array, y: Array) -> Array:
    row_major, as_it_lies = 101, 111
    single = x.dtype == np.float32
    gemm = library.blas.CLBlastSgemm if single else library.blas.CLBlastDgemm
    number = ctypes.c_float if single else ctypes.c_double
    result = library.xp.empty_like(x)
    side = ctypes.c_size_t(len(x))
    a, b, c = ((ctypes.c_void_p(m.data.int_ptr), ctypes.c_size_t(0), side) for m in (x, y, result))
    queue = ctypes.byref(ctypes.c_void_p(library.queue.int_ptr))
    layout = (row_major, as_it_lies, as_it_lies, side, side, side)
    status = gemm(*layout, number(1), *a, *b, number(0), *c, queue, None)
    if status != 0:
        raise RuntimeError(f"CLBlast gave error {status}")
    return result
