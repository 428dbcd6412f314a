/* Binary sparse tensors, such as spike trains: the positions of the ones, kept on a device.
 *
 * A fy_sparse never changes, and any thread may use it. Like a tensor's handle it belongs to the
 * thread's innermost scope, or to the caller when none is open, and a NULL one fails the call and
 * keeps the error that made it. */
#ifndef FERRY_SPARSE_H
#define FERRY_SPARSE_H

#include <ferry/conv.h>

FY_BEGIN_DECLARATIONS

typedef struct fy_sparse fy_sparse;

/* Has a one wherever fy_greater(x, threshold) holds, so never at a NaN. The threshold is a weak
 * scalar such as fy_float(0.5), or a tensor that broadcasts to the shape of `x`. Waits for the
 * count. */
FY_API fy_sparse *fy_sparse_from_dense(const fy_tensor *x, const fy_tensor *threshold);

/* Has ones at a vector of row-major positions, on its device. They are integers in any order, and
 * may repeat. One outside 0 to size - 1 is FY_ERR_INDEX. Waits for that check. */
FY_API fy_sparse *fy_sparse_from_positions(const fy_tensor *positions, fy_dims shape);

/* Frees it now; NULL is ignored. One that a scope owns must be freed on that scope's thread. */
FY_API void fy_sparse_free(fy_sparse *x);

/* The same value, sharing its memory, that no scope owns: to outlive one, or for another thread. */
FY_API fy_sparse *fy_sparse_retain(const fy_sparse *x);

/* The same value on a device. Only the positions travel. */
FY_API fy_sparse *fy_sparse_to(const fy_sparse *x, fy_device *device);

/* The same ones in row-major order, sharing their memory. One dimension may be -1. */
FY_API fy_sparse *fy_sparse_reshape(const fy_sparse *x, fy_dims shape);

/* The zeros and ones as a new u8 tensor. */
FY_API fy_tensor *fy_sparse_dense(const fy_sparse *x);

/* The row-major positions of the ones, ascending, as a new i64 vector. */
FY_API fy_tensor *fy_sparse_positions(const fy_sparse *x);

/* Properties, which never wait. On failure the numbers are -1, and a list fails the call that
 * receives it. */
FY_API fy_device *fy_sparse_device(const fy_sparse *x);
FY_API fy_dims fy_sparse_shape(const fy_sparse *x);
FY_API int64_t fy_sparse_count(const fy_sparse *x);   /* of ones */
FY_API double fy_sparse_density(const fy_sparse *x);  /* the share of ones; 0 with no elements */
FY_API double fy_sparse_sparsity(const fy_sparse *x); /* the share of zeros; 1 with no elements */

/* The bytes on the device: 4 for each one, or 8 if there are 2^31 elements or more. */
FY_API int64_t fy_sparse_nbytes(const fy_sparse *x);

/* The products below give dense tensors. They add up the weights that the ones pick, so an infinite
 * or NaN weight that meets a zero has no effect. The order of the additions is fixed, so a run on
 * one device repeats bit for bit. The work is queued at once. */

/* x @ weights, for `x` of shape (..., k) and weights of shape (k, n) or (k). The result has the
 * type of the weights, and the arithmetic of fy_matmul. */
FY_API fy_tensor *fy_sparse_matmul(const fy_sparse *x, const fy_tensor *weights);

/* fy_conv1d and fy_conv2d, except that any axes may come before the channels, as in (time, batch,
 * channels, height, width); the result keeps them. The weights and the bias decide the type. The
 * workspace is a copy of the weights, a few words for each one, and two for each row of a group's
 * image, with or without `low_memory`. */
FY_API fy_tensor *fy_sparse_conv1d(const fy_sparse *x, const fy_tensor *weights,
                                   const fy_conv_options *options);
FY_API fy_tensor *fy_sparse_conv2d(const fy_sparse *x, const fy_tensor *weights,
                                   const fy_conv_options *options);

/* The calls below give binary sparse tensors, so layers chain. They take any axes before the
 * channels too, and wait for the number of ones. */

/* Has a one wherever that convolution is greater than the threshold, which is a scalar or has one
 * value for each output channel. The dense result is never made: the sums exist a few megabytes at
 * a time, and only near the ones, unless those are many or a bias alone is above its threshold. */
FY_API fy_sparse *fy_sparse_conv1d_above(const fy_sparse *x, const fy_tensor *weights,
                                         const fy_tensor *threshold,
                                         const fy_conv_options *options);
FY_API fy_sparse *fy_sparse_conv2d_above(const fy_sparse *x, const fy_tensor *weights,
                                         const fy_tensor *threshold,
                                         const fy_conv_options *options);

/* fy_max_pool1d and fy_max_pool2d: a one for each window that holds any. */
FY_API fy_sparse *fy_sparse_max_pool1d(const fy_sparse *x, fy_dims window,
                                       const fy_pool_options *options);
FY_API fy_sparse *fy_sparse_max_pool2d(const fy_sparse *x, fy_dims window,
                                       const fy_pool_options *options);

FY_END_DECLARATIONS

#endif
