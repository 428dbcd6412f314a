/* fy_linear. */
#include "ops/matmul/matmul.h"
#include "ops/matmul/quantize.h"

typedef struct layer {
    const fy_tensor *x;
    const fy_tensor *weights;
    const fy_tensor *bias; /* optional */
    int bits;              /* of a value in blocks; otherwise 0 */
} layer;

static fy_status check_shapes(layer *l) {
    const fy_dims *x = fyi_shape_of(l->x);
    const fy_dims *weights = fyi_shape_of(l->weights);
    if (weights->count == 3 && fyi_dtype_of(l->weights) == FY_U8)
        FYI_TRY(fyi_check_blocks("linear", l->weights, &l->bits));
    else if (weights->count != 2)
        return fyi_fail(FY_ERR_SHAPE,
                        "linear: the weights have shape %s, but must be (outputs, inputs), or u8 "
                        "blocks with three axes",
                        FYI_DIMS_TEXT(weights));
    int64_t inputs = weights->values[1] * (l->bits ? FY_BLOCK_VALUES : 1);
    if (x->count == 0 || x->values[x->count - 1] != inputs)
        return fyi_fail(FY_ERR_SHAPE, "linear: the weights take %lld inputs, but x has shape %s",
                        (long long)inputs, FYI_DIMS_TEXT(x));
    const fy_dims *bias = l->bias ? fyi_shape_of(l->bias) : NULL;
    if (bias && (bias->count != 1 || bias->values[0] != weights->values[0]))
        return fyi_fail(FY_ERR_SHAPE,
                        "linear: the weights give %lld outputs, but the bias has shape %s",
                        (long long)weights->values[0], FYI_DIMS_TEXT(bias));
    return FY_OK;
}

static fy_status find_common_type(const layer *l, fy_dtype *common) {
    const fy_tensor *operands[] = {l->x, l->bits ? l->x : l->weights, l->bias};
    size_t count = l->bias ? 3 : 2;
    if (!l->bits || fyi_is_inexact(fyi_dtype_of(l->x)))
        return fyi_common_type("linear", count, operands, common);
    return fyi_promote("linear", FY_F32, l->bias ? fyi_dtype_of(l->bias) : FY_F32, common);
}

static fy_tensor *multiply(const layer *l, fy_dtype dtype) {
    if (l->bits && fyi_compute_type(dtype) == FY_F32)
        return fyi_multiply_blocks(l->x, l->weights, l->bits);
    const fy_tensor *weights = l->bits ? fy_dequantize(l->weights, FY_F32) : l->weights;
    fy_matmul_options options = {.size = sizeof options, .dtype = dtype};
    return fy_matmul_with(l->x, fy_transpose(weights), &options);
}

fy_tensor *fy_linear(const fy_tensor *x, const fy_tensor *weights,
                     const fy_linear_options *options) {
    fy_linear_options chosen;
    if (fyi_options_read("linear", options, &chosen, sizeof chosen) != FY_OK ||
        fyi_check_optional("linear", chosen.bias) != FY_OK)
        return NULL;
    layer l = {x, weights, chosen.bias.tensor};
    fy_device *device =
        fyi_common_device("linear", l.bias ? 3 : 2, (const fy_tensor *[]){x, weights, l.bias});
    fy_dtype summed;
    if (!device || check_shapes(&l) != FY_OK || find_common_type(&l, &summed) != FY_OK)
        return NULL;
    fy_dtype dtype = chosen.dtype == FY_DEFAULT_TYPE ? summed : chosen.dtype;
    if (fyi_check_new("linear", device, &dtype, &(fy_dims){0}) != FY_OK ||
        fyi_widen_for_result("linear", dtype, &summed) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    fy_tensor *product = multiply(&l, summed);
    if (product && l.bias)
        product = fy_add(product, fy_astype(l.bias, fyi_dtype_of(product)));
    return fyi_finish(scope, fyi_in_type(product, dtype));
}
