#ifndef FYI_MATMUL_SMALL_H
#define FYI_MATMUL_SMALL_H

#include "device/device.h"

/* Whether the device takes this product as a fused job. Strides have no say, so that a view and its
 * copy give the same bits. */
bool fyi_product_is_small(const fy_device *device, fy_dtype dtype, const fy_dims *result,
                          int64_t depth);

/* Queues the product of operands that align and have elements. The temporaries belong to the
 * caller's scope. */
fy_tensor *fyi_small_product(const fy_tensor *a, const fy_tensor *b, fy_dtype dtype);

#endif
