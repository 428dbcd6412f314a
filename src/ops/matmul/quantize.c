/* fy_quantize and fy_dequantize. */
#include "ops/matmul/quantize.h"

#include "kernel/kernel.h"

#include "matmul/blocks.h"

#define CPU_CHUNK 1024 /* blocks */

/* The kernels work in f32, and read or write the halves too. */
static fy_dtype kernel_type(fy_dtype dtype) {
    return fyi_is_half(dtype) ? dtype : FY_F32;
}

static fy_tensor *convert(const char *entry, const fy_tensor *from, fy_dtype dtype,
                          const fy_dims *shape, int bits) {
    fy_device *device = from ? fyi_device_of(from) : NULL;
    fy_tensor *to = from ? fyi_empty(entry, device, dtype, shape) : NULL;
    if (!to || fy_size(to) == 0)
        return to;
    const fy_tensor *values = dtype == FY_U8 ? from : to;
    block_arguments g = {
        fy_size(values) / BLOCK_VALUES,
        device->capabilities.gpu_shaped ? (int32_t)device->tuning.group_size : CPU_CHUNK, bits};
    fyi_kernel_call call = {.file = "matmul/quantize.cl",
                            .entry = entry,
                            .dtype = fyi_dtype_of(values),
                            FYI_ARGUMENTS(block_arguments, &g),
                            .addresses = {fyi_address_of(to), fyi_address_of(from)},
                            .groups = fyi_divide_up(g.count, g.chunk),
                            .group_size = fyi_usual_group(device),
                            .steps = 2 * (double)fy_size(values) * FYI_STEPS_PER_ACCESS};
    return fyi_kernel_run(device, &call) == FY_OK ? to : NULL;
}

static fy_status check_values(const fy_tensor *x, fy_quantization kind) {
    const fy_dims *shape = fyi_shape_of(x);
    if (kind != FY_Q4_0 && kind != FY_Q8_0)
        return fyi_fail(FY_ERR_ARGUMENT, "quantize: a value takes 4 or 8 bits, not %d", (int)kind);
    if (fyi_holds_complex(x))
        return fyi_fail(FY_ERR_TYPE, "quantize: the values are complex");
    if (shape->count == 0 || shape->values[shape->count - 1] % BLOCK_VALUES != 0)
        return fyi_fail(FY_ERR_SHAPE, "quantize: shape %s does not end in a multiple of %d",
                        FYI_DIMS_TEXT(shape), BLOCK_VALUES);
    if (shape->count == FY_MAX_RANK)
        return fyi_fail(FY_ERR_SHAPE, "quantize: shape %s leaves no room for the axis of a block",
                        FYI_DIMS_TEXT(shape));
    return FY_OK;
}

fy_tensor *fy_quantize(const fy_tensor *x, fy_quantization kind) {
    if (!fyi_present("quantize", x) || check_values(x, kind) != FY_OK)
        return NULL;
    fy_dims shape = *fyi_shape_of(x);
    shape.values[shape.count - 1] /= BLOCK_VALUES;
    shape.values[shape.count++] = BLOCK_BYTES((int)kind);
    fy_scope scope = fy_scope_begin();
    const fy_tensor *values = fyi_contiguous(x, kernel_type(fyi_dtype_of(x)));
    return fyi_finish(scope, convert("quantize", values, FY_U8, &shape, (int)kind));
}

fy_status fyi_check_blocks(const char *operation, const fy_tensor *blocks, int *bits) {
    const fy_dims *shape = fyi_shape_of(blocks);
    if (fyi_dtype_of(blocks) != FY_U8)
        return fyi_fail(FY_ERR_TYPE, "%s: blocks are u8, not %s", operation,
                        fy_dtype_name(fyi_dtype_of(blocks)));
    int64_t bytes = shape->count >= 2 ? shape->values[shape->count - 1] : 0;
    *bits = bytes == BLOCK_BYTES(8) ? 8 : 4;
    if (bytes != BLOCK_BYTES(*bits) || shape->values[shape->count - 2] > INT64_MAX / BLOCK_VALUES)
        return fyi_fail(FY_ERR_SHAPE,
                        "%s: blocks have shape (..., n / 32, 34) or (..., n / 32, 18), not %s",
                        operation, FYI_DIMS_TEXT(shape));
    return FY_OK;
}

fy_tensor *fy_dequantize(const fy_tensor *blocks, fy_dtype dtype) {
    int bits = 0;
    if (!fyi_present("dequantize", blocks) ||
        fyi_check_blocks("dequantize", blocks, &bits) != FY_OK)
        return NULL;
    fy_dims shape = *fyi_shape_of(blocks);
    shape.values[--shape.count - 1] *= BLOCK_VALUES;
    if (fyi_check_new("dequantize", fyi_device_of(blocks), &dtype, &shape) != FY_OK)
        return NULL;
    if (fyi_kind_of(dtype) != FYI_KIND_REAL) {
        fyi_set_error(FY_ERR_TYPE, "dequantize: %s is not a real floating type",
                      fy_dtype_name(dtype));
        return NULL;
    }
    fy_scope scope = fy_scope_begin();
    const fy_tensor *bytes = fyi_contiguous(blocks, FY_U8);
    fy_tensor *values = convert("dequantize", bytes, kernel_type(dtype), &shape, bits);
    return fyi_finish(scope, fyi_in_type(values, dtype));
}
