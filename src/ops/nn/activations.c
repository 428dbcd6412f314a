/* GELU and SiLU: an element times a gate between 0 and 1. */
#include "ops/nn/operands.h"

#define ROOT_OF_8_OVER_PI 1.5957691216057307118
/* Every gate is 0 from here down, in f64 too. */
#define CLOSED_BELOW (-1000)

/* (1 + tanh(y)) / 2 is sigmoid(2 y), which does not cancel in the tail. */
static fy_tensor *approximate_probability(const fy_tensor *x) {
    fy_tensor *bend = fy_mul(fy_square(x), fy_float(0.044715 * ROOT_OF_8_OVER_PI));
    return fy_sigmoid(fy_mul(x, fy_add(bend, fy_float(ROOT_OF_8_OVER_PI))));
}

static fy_tensor *gated(const char *operation, const fy_tensor *x,
                        fy_tensor *(*gate)(const fy_tensor *)) {
    fy_dtype dtype;
    if (fyi_layer_type(operation, 1, &x, &dtype) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    /* -inf times a closed gate would be NaN. */
    fy_tensor *bounded = fy_maximum(fyi_widened(x, dtype), fy_int(CLOSED_BELOW));
    return fyi_finish(scope, fyi_in_type(fy_mul(bounded, gate(bounded)), dtype));
}

fy_tensor *fy_gelu(const fy_tensor *x, const fy_gelu_options *options) {
    fy_gelu_options chosen;
    if (fyi_options_read("gelu", options, &chosen, sizeof chosen) != FY_OK)
        return NULL;
    return gated("gelu", x, chosen.approximate ? approximate_probability : fy_ndtr);
}

fy_tensor *fy_silu(const fy_tensor *x) {
    return gated("silu", x, fy_sigmoid);
}
