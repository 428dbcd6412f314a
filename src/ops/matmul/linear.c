/* fy_linear. */
#include "ops/matmul/quantize.h"

static fy_tensor *linear(const fy_tensor *x, const fy_tensor *weights,
                         const fy_linear_options *options) {
    fy_matmul_options chosen = {.size = sizeof chosen, .dtype = options->dtype};
    int bits;
    if (fy_ndim(weights) == 3) {
        if (fyi_check_blocks("linear", weights, &bits) != FY_OK)
            return NULL;
        if (!chosen.dtype && fyi_is_inexact(fyi_dtype_of(x)))
            chosen.dtype = fyi_dtype_of(x);
        weights = fy_dequantize(weights, FY_F32);
    }
    fy_tensor *product = fy_matmul_with(x, fy_transpose(weights), &chosen);
    return options->bias.tensor ? fy_add(product, options->bias.tensor) : product;
}

fy_tensor *fy_linear(const fy_tensor *x, const fy_tensor *weights,
                     const fy_linear_options *options) {
    fy_linear_options chosen;
    if (!fyi_common_device("linear", 2, (const fy_tensor *[]){x, weights}) ||
        fyi_options_read("linear", options, &chosen, sizeof chosen) != FY_OK ||
        fyi_check_optional("linear", chosen.bias) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    return fyi_finish(scope, linear(x, weights, &chosen));
}
