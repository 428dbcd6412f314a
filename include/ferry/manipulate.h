/* Joining, splitting, repeating and padding. Results are new tensors unless called views. */
#ifndef FERRY_MANIPULATE_H
#define FERRY_MANIPULATE_H

#include <ferry/base.h>

FY_BEGIN_DECLARATIONS

/* Joins one or more tensors, promoted to one type: fy_concat(FY_LIST(a, b), 0). fy_concat joins
 * along an axis, on which alone the shapes may differ; fy_stack along a new axis of the result. */
FY_API fy_tensor *fy_concat(size_t count, fy_tensor *const *tensors, int axis);
FY_API fy_tensor *fy_stack(size_t count, fy_tensor *const *tensors, int axis);

/* The next three store `count` new handles in `results`, or `count` NULLs if they fail. */

/* A view of each position along the axis, whose length `count` must be. */
FY_API fy_status fy_unstack(const fy_tensor *x, int axis, size_t count, fy_tensor **results);

/* A view of each tensor in the shape that they all broadcast to. */
FY_API fy_status fy_broadcast_arrays(size_t count, fy_tensor *const *tensors, fy_tensor **results);

typedef enum fy_grid_order {
    FY_GRID_XY = 0, /* the first two axes are swapped, so x runs along a row */
    FY_GRID_IJ = 1  /* vector n runs along axis n */
} fy_grid_order;

/* Each vector, repeated over the grid that they span. The results keep their types, and take no
 * memory until something needs them stored. */
FY_API fy_status fy_meshgrid(size_t count, fy_tensor *const *vectors, fy_grid_order order,
                             fy_tensor **results);

/* The whole of `x`, repeated along each axis. The shorter of its shape and `repetitions` gets
 * leading ones. */
FY_API fy_tensor *fy_tile(const fy_tensor *x, fy_dims repetitions);

/* Each position along the axis, repeated in place. `counts` holds integers, none negative: one for
 * all, as in fy_int(3), or a vector with one for each position. The call waits for counts that are
 * neither weak nor on "cpu". */
FY_API fy_tensor *fy_repeat(const fy_tensor *x, const fy_tensor *counts, int axis);

/* Moves the elements shifts[n] places up axes[n]; those that leave one end enter at the other. One
 * shift serves all the axes listed, and the shifts of a repeated axis add up. FY_ALL_AXES takes one
 * shift and rolls the elements in row-major order. */
FY_API fy_tensor *fy_roll(const fy_tensor *x, fy_dims shifts, fy_dims axes);

/* Each matrix in the last two axes, with zeros above a diagonal (tril) or below it (triu). Diagonal
 * 0 is the main one; positive ones lie above it. These fuse like elementwise operations. */
FY_API fy_tensor *fy_tril(const fy_tensor *x, int64_t diagonal);
FY_API fy_tensor *fy_triu(const fy_tensor *x, int64_t diagonal);

typedef enum fy_pad_mode {
    FY_PAD_ZEROS = 0,     /* 0 0 | a b c | 0 0 */
    FY_PAD_EDGE = 1,      /* a a | a b c | c c */
    FY_PAD_REFLECT = 2,   /* c b | a b c | b a */
    FY_PAD_SYMMETRIC = 3, /* b a | a b c | c b */
    FY_PAD_WRAP = 4       /* b c | a b c | a b */
} fy_pad_mode;

/* Adds before[n] and after[n] elements to the ends of axis n. Each list has a width for every axis,
 * or one for all. Widths are not negative, and may exceed the axis: the pattern then goes on. Only
 * a constant can pad an axis of length 0. */
FY_API fy_tensor *fy_pad(const fy_tensor *x, fy_dims before, fy_dims after, fy_pad_mode mode);

/* The same with a weak scalar or a 0-d tensor, which is cast to the type of `x`. */
FY_API fy_tensor *fy_pad_constant(const fy_tensor *x, fy_dims before, fy_dims after,
                                  const fy_tensor *value);

FY_END_DECLARATIONS

#endif
