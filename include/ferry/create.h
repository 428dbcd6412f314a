/* Making tensors. All but fy_empty take no memory until something needs them stored. */
#ifndef FERRY_CREATE_H
#define FERRY_CREATE_H

#include <ferry/dtype.h>

FY_BEGIN_DECLARATIONS

/* Row-major tensors of unspecified values, of zeros and of ones. */
FY_API fy_tensor *fy_empty(fy_device *device, fy_dtype dtype, fy_dims shape);
FY_API fy_tensor *fy_zeros(fy_device *device, fy_dtype dtype, fy_dims shape);
FY_API fy_tensor *fy_ones(fy_device *device, fy_dtype dtype, fy_dims shape);

/* `value` is a weak scalar, or a tensor on `device` that broadcasts to the shape. FY_DEFAULT_TYPE
 * means the value's own type. */
FY_API fy_tensor *fy_full(fy_device *device, fy_dtype dtype, fy_dims shape, const fy_tensor *value);

/* With the device, type and shape of `x`. */
FY_API fy_tensor *fy_empty_like(const fy_tensor *x);
FY_API fy_tensor *fy_zeros_like(const fy_tensor *x);
FY_API fy_tensor *fy_ones_like(const fy_tensor *x);
FY_API fy_tensor *fy_full_like(const fy_tensor *x, const fy_tensor *value);

/* start, start + step, ... up to but not including stop. An integer type needs a whole start and
 * step, and values that fit it. */
FY_API fy_tensor *fy_arange(fy_device *device, fy_dtype dtype, double start, double stop,
                            double step);

/* The same, exact over the whole 64-bit range. FY_DEFAULT_TYPE means FY_I64. */
FY_API fy_tensor *fy_arange_int(fy_device *device, fy_dtype dtype, int64_t start, int64_t stop,
                                int64_t step);

/* The same for unsigned ends. FY_DEFAULT_TYPE means FY_U64. */
FY_API fy_tensor *fy_arange_uint(fy_device *device, fy_dtype dtype, uint64_t start, uint64_t stop,
                                 int64_t step);

/* `count` evenly spaced values of a float or complex type from start to stop, which is the last of
 * them if `endpoint` is set. */
FY_API fy_tensor *fy_linspace(fy_device *device, fy_dtype dtype, double start, double stop,
                              int64_t count, bool endpoint);

/* Ones on a diagonal, zeros elsewhere. Diagonal 0 is the main one; positive ones lie above it. */
FY_API fy_tensor *fy_eye(fy_device *device, fy_dtype dtype, int64_t rows, int64_t columns,
                         int64_t diagonal);

FY_END_DECLARATIONS

#endif
