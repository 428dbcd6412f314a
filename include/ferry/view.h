/* Views: tensors that share the elements of another, so that a write shows in both. */
#ifndef FERRY_VIEW_H
#define FERRY_VIEW_H

#include <ferry/dtype.h>

FY_BEGIN_DECLARATIONS

/* One dimension may be -1, to take what is left. Where no strides can express the new shape, the
 * result is a copy, as in NumPy. */
FY_API fy_tensor *fy_reshape(const fy_tensor *x, fy_dims shape);

/* A start or stop that is left out, as in x[:5] or x[::-1]. */
#define FY_OPEN INT64_MIN

/* start:stop:step along one axis, by Python's rules: negative bounds count from the end, bounds out
 * of range are clipped, and the step is anything but 0. */
FY_API fy_tensor *fy_slice(const fy_tensor *x, int axis, int64_t start, int64_t stop, int64_t step);

/* One position along an axis, which the result lacks. A negative index counts from the end. */
FY_API fy_tensor *fy_select(const fy_tensor *x, int axis, int64_t index);

/* One axis of a subscript: a slice, or with a step of 0 the position `start`. */
typedef struct fy_range {
    int64_t start;
    int64_t stop;
    int64_t step;
} fy_range;

/* fy_slice or fy_select along each of the first `count` axes, in one call. */
FY_API fy_tensor *fy_subscript(const fy_tensor *x, size_t count, const fy_range *ranges);

/* A NumPy subscript of integers, slices, None and "...": fy_view(x, "1:-1, ::2, None"). */
FY_API fy_tensor *fy_view(const fy_tensor *x, const char *subscript);

/* Axis i of the result is axis axes[i] of `x`. */
FY_API fy_tensor *fy_permute_dims(const fy_tensor *x, fy_dims axes);

/* Swaps the last two axes: the transpose of a matrix, or of each in a stack. */
FY_API fy_tensor *fy_transpose(const fy_tensor *x);

/* Moves each axis of `source` to the position in `destination`; the others keep their order. */
FY_API fy_tensor *fy_moveaxis(const fy_tensor *x, fy_dims source, fy_dims destination);

/* Reverses the order of the elements along the axes. */
FY_API fy_tensor *fy_flip(const fy_tensor *x, fy_dims axes);

/* Repeats the elements without storing them again. A view that repeats any cannot be written, and
 * nor can any view of that. */
FY_API fy_tensor *fy_broadcast_to(const fy_tensor *x, fy_dims shape);

typedef struct fy_strided_options {
    size_t size;
    bool read_only FY_OR_ZERO;
} fy_strided_options;

/* Element (i, j, ...) lies i, j, ... times the strides after the first element of `x`, counted in
 * elements as by fy_strides. All must lie between the lowest and the highest that `x` reaches. If
 * the axes interleave, as those of sliding windows do, the view cannot be written. */
FY_API fy_tensor *fy_as_strided(const fy_tensor *x, fy_dims shape, fy_dims strides,
                                const fy_strided_options *options);

/* False for a weak scalar, a broadcast, read-only memory and their views. */
FY_API bool fy_is_writable(const fy_tensor *x);

/* Whether both are views of one tensor, or that tensor itself, whichever elements they reach. */
FY_API bool fy_same_origin(const fy_tensor *a, const fy_tensor *b);

typedef enum fy_overlap {
    FY_OVERLAP_FAILED = -1,
    FY_OVERLAP_NONE = 0,
    FY_OVERLAP_INTERLEAVED = 1, /* one lies in the gaps of the other, as x[::2] and x[1::2] do */
    FY_OVERLAP_ELEMENTS = 2     /* a write to one can show in the other */
} fy_overlap;

/* How two tensors lie in memory. It evaluates nothing. Where the exact answer would take long,
 * which needs strides that no slices have, it is FY_OVERLAP_ELEMENTS. Tensors that wrap outside
 * memory are compared by address on "cpu", and by buffer elsewhere. */
FY_API fy_overlap fy_overlap_of(const fy_tensor *a, const fy_tensor *b);

/* The shape that two shapes broadcast to. */
FY_API fy_status fy_broadcast_shapes(fy_dims a, fy_dims b, fy_dims *result);

/* Removes axes of length 1; FY_ALL_AXES removes every such axis. */
FY_API fy_tensor *fy_squeeze(const fy_tensor *x, fy_dims axes);

/* Adds axes of length 1, at these positions of the result. */
FY_API fy_tensor *fy_expand_dims(const fy_tensor *x, fy_dims axes);

/* The same bytes as elements of another type. If that has another size, the last axis must be
 * contiguous, and changes its length. Each new element must lie at a multiple of its size from the
 * start of the memory. Any byte but 0 is a true bool. A pending `x` is evaluated, with no wait. */
FY_API fy_tensor *fy_reinterpret(const fy_tensor *x, fy_dtype dtype);

FY_END_DECLARATIONS

#endif
