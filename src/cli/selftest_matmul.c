/* The self-test's products. The sizes are m, n and k. */
#include "cli/selftest.h"

static fy_tensor *matrix(fy_device *device, fy_dtype dtype, int64_t rows, int64_t columns,
                         uint64_t seed) {
    return fyi_check_sample(device, dtype, FY_DIMS(rows, columns), -2, 2, seed);
}

fy_tensor *fyi_check_product(fy_device *device, fy_dtype dtype, const int64_t *sizes) {
    return fy_matmul(matrix(device, dtype, sizes[0], sizes[2], 1),
                     matrix(device, dtype, sizes[2], sizes[1], 2));
}

fy_tensor *fyi_check_transposed_product(fy_device *device, fy_dtype dtype, const int64_t *sizes) {
    return fy_matmul(matrix(device, dtype, sizes[0], sizes[2], 1),
                     fy_transpose(matrix(device, dtype, sizes[1], sizes[2], 2)));
}

fy_tensor *fyi_check_batched_product(fy_device *device, fy_dtype dtype, const int64_t *sizes) {
    return fy_matmul(fyi_check_sample(device, dtype, FY_DIMS(5, sizes[0], sizes[2]), -2, 2, 1),
                     matrix(device, dtype, sizes[2], sizes[1], 2));
}

/* With no handle left on the product, the elementwise work runs in its kernel. */
fy_tensor *fyi_check_layer(fy_device *device, fy_dtype dtype, const int64_t *sizes) {
    fy_tensor *bias = matrix(device, dtype, 1, sizes[1], 3);
    fy_scope scope = fy_scope_begin();
    fy_tensor *product = fyi_check_product(device, dtype, sizes);
    return fy_scope_end(scope, fy_maximum(fy_add(product, bias), fy_float(0)));
}

fy_tensor *fyi_check_narrow_product(fy_device *device, fy_dtype dtype, const int64_t *sizes) {
    return fy_matmul(matrix(device, FY_F32, sizes[0], sizes[2], 1),
                     matrix(device, dtype, sizes[2], sizes[1], 2));
}

/* Each block has the largest magnitude that makes its scale 1, so that no device rounds. The last
 * size is the bits. */
fy_tensor *fyi_check_block_product(fy_device *device, fy_dtype dtype, const int64_t *sizes) {
    fy_tensor *values = fyi_check_sample(device, FY_I8, FY_DIMS(sizes[1], sizes[2]), -7, 8, 2);
    if (fy_assign(fy_view(values, ":, ::32"), fy_int(sizes[3] == 8 ? 127 : -8)) != FY_OK)
        return NULL;
    fy_tensor *blocks = fy_quantize(values, (fy_quantization)sizes[3]);
    fy_tensor *rows = fy_dequantize(fy_slice(blocks, 0, 0, sizes[0], 1), dtype);
    return fy_linear(rows, blocks, NULL);
}

/* Rows so far apart take the kernel with 64-bit positions. */
fy_tensor *fyi_check_spread_product(fy_device *device, fy_dtype dtype, const int64_t *sizes) {
    fy_tensor *room = fyi_check_room(device, dtype, FY_DIMS(sizes[0], (1 << 24) + 1));
    fy_tensor *a = fy_slice(room, 1, 0, sizes[2], 1);
    if (fy_assign(a, fyi_check_sample(device, dtype, fy_shape(a), 0, 9, 1)) != FY_OK)
        return NULL;
    return fy_matmul(a, fyi_check_sample(device, dtype, FY_DIMS(sizes[2], sizes[1]), 0, 9, 2));
}
