/* Reading and writing the elements that index tensors and masks pick.
 *
 * Indices have any integer type, and may be weak scalars. They and masks lie on the device of `x`
 * or on "cpu", where they are checked without waiting for that device.
 *
 * Reads give a new tensor. Writes change `x`, which may be a view; `values` is broadcast to the
 * shape that the matching read gives, is cast as by fy_assign, and may overlap `x`. Where an
 * element is picked more than once, the last value in row-major order stays. */
#ifndef FERRY_INDEX_H
#define FERRY_INDEX_H

#include <ferry/base.h>

FY_BEGIN_DECLARATIONS

/* What an index outside 0 to length - 1 means. An axis of length 0 has no valid index. */
typedef enum fy_index_mode {
    /* A negative index counts from the end. One that is still outside fails the call with
     * FY_ERR_INDEX before anything is written, so the call waits for the indices unless their
     * range is known (docs/indexing.md). */
    FY_INDEX_CHECK = 0,
    FY_INDEX_CLIP = 1, /* the nearer end, which is 0 for every negative index; never waits */
    FY_INDEX_WRAP = 2  /* the index modulo the length; never waits */
} fy_index_mode;

/* x[:, indices] for axis 1: the axis is replaced by the shape of `indices`. */
FY_API fy_tensor *fy_take(const fy_tensor *x, const fy_tensor *indices, int axis,
                          fy_index_mode mode);
FY_API fy_status fy_put(fy_tensor *x, const fy_tensor *indices, const fy_tensor *values, int axis,
                        fy_index_mode mode);

/* result[i, j, k] is x[i, indices[i, j, k], k] for axis 1. The two have one rank, and their other
 * axes broadcast; a write cannot broadcast `x`. */
FY_API fy_tensor *fy_take_along_axis(const fy_tensor *x, const fy_tensor *indices, int axis,
                                     fy_index_mode mode);
FY_API fy_status fy_put_along_axis(fy_tensor *x, const fy_tensor *indices, const fy_tensor *values,
                                   int axis, fy_index_mode mode);

/* NumPy's indexing by arrays: x[:, i, j] is fy_gather(x, FY_DIMS(1, 2), FY_LIST(i, j), mode).
 * indices[n] picks along axes[n], and all of them broadcast to one shape. That shape replaces the
 * axes if they are neighbours, and otherwise comes first. A bool tensor of rank r stands for the
 * positions of its true elements on r axes from axes[n] on, whose lengths it must have. */
FY_API fy_tensor *fy_gather(const fy_tensor *x, fy_dims axes, size_t count,
                            fy_tensor *const *indices, fy_index_mode mode);
FY_API fy_status fy_scatter(fy_tensor *x, fy_dims axes, size_t count, fy_tensor *const *indices,
                            const fy_tensor *values, fy_index_mode mode);

/* Adds the values instead, each of them where an element is picked more than once: NumPy's add.at.
 * The order of the additions is fixed, so a run on one device repeats bit for bit. */
FY_API fy_status fy_scatter_add(fy_tensor *x, fy_dims axes, size_t count, fy_tensor *const *indices,
                                const fy_tensor *values, fy_index_mode mode);

/* The same with fy_mul, fy_maximum or fy_minimum. */
FY_API fy_status fy_scatter_mul(fy_tensor *x, fy_dims axes, size_t count, fy_tensor *const *indices,
                                const fy_tensor *values, fy_index_mode mode);
FY_API fy_status fy_scatter_max(fy_tensor *x, fy_dims axes, size_t count, fy_tensor *const *indices,
                                const fy_tensor *values, fy_index_mode mode);
FY_API fy_status fy_scatter_min(fy_tensor *x, fy_dims axes, size_t count, fy_tensor *const *indices,
                                const fy_tensor *values, fy_index_mode mode);

/* x[mask] and x[mask] = values. The bool mask has the shape of the leading axes of `x`, which give
 * way to one axis as long as its count of true elements. The calls wait for that count, except a
 * write whose values are the same all along that axis. An axis of length 0 in a mask, here and in
 * fy_gather, suits any axis of `x` and picks nothing. */
FY_API fy_tensor *fy_take_masked(const fy_tensor *x, const fy_tensor *mask);
FY_API fy_status fy_put_masked(fy_tensor *x, const fy_tensor *mask, const fy_tensor *values);

FY_END_DECLARATIONS

#endif
