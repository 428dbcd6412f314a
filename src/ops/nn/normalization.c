/* Layer and RMS normalisation, as folds of the same rows, which share one job. */
#include "base/float_mode.h"
#include "ops/nn/operands.h"

#include <math.h>

static fy_tensor *row_sums(const fy_tensor *x) {
    return fy_sum(x, FY_DIMS(-1), true);
}

/* The second mean is what rounding took from the first, whose terms cannot overflow. */
static fy_tensor *centred(const fy_tensor *x, const fy_tensor *share) {
    fy_tensor *rough = fy_sub(x, row_sums(fy_mul(x, share)));
    return fy_sub(rough, row_sums(fy_mul(rough, share)));
}

/* Shrunken squares serve where the plain ones overflow. A CPU skips them elsewhere. */
static fy_tensor *root_mean_square(const fy_tensor *x, double share, double epsilon,
                                   fy_dtype dtype) {
    double shrink = dtype == FY_F64 ? 0x1p-600 : 0x1p-80;
    fy_tensor *plain = fy_add(fy_mul(row_sums(fy_square(x)), fy_float(share)), fy_float(epsilon));
    fy_tensor *shrunken = fy_sqrt(row_sums(fy_square(fy_mul(x, fy_float(shrink)))));
    return fy_where(fy_isfinite(plain), fy_sqrt(plain),
                    fy_mul(shrunken, fy_float(sqrt(share) / shrink)));
}

static fy_tensor *normalise(const char *operation, const fy_tensor *x,
                            const fy_normalization_options *options, bool centres) {
    fy_normalization_options o;
    if (!fyi_present(operation, x) || fyi_options_read(operation, options, &o, sizeof o) != FY_OK ||
        fyi_check_layer_option(operation, "weight", o.weight, x, fyi_shape_of(x)) != FY_OK ||
        fyi_check_layer_option(operation, "bias", o.bias, x, fyi_shape_of(x)) != FY_OK)
        return NULL;
    const fy_tensor *weight = o.weight.tensor;
    const fy_tensor *bias = o.bias.tensor;
    const fy_tensor *operands[] = {x, weight ? weight : x, bias ? bias : x};
    fy_dtype dtype;
    if (fyi_layer_type(operation, 3, operands, &dtype) != FY_OK)
        return NULL;
    if (fy_ndim(x) == 0)
        return fyi_fail_null(FY_ERR_SHAPE, "%s: the tensor has no axes", operation);
    if (!isfinite(o.epsilon) || o.epsilon < 0)
        return fyi_fail_null(FY_ERR_ARGUMENT, "%s: epsilon is negative or not finite", operation);
    if (fy_size(x) == 0)
        return fyi_empty(operation, fyi_device_of(x), dtype, fyi_shape_of(x));
    fy_scope scope = fy_scope_begin();
    double share = 1 / (double)fy_dim(x, -1);
    x = fyi_widened(x, dtype);
    x = centres ? centred(x, fy_float(share)) : x;
    fy_tensor *root = root_mean_square(x, share, o.epsilon == 0 ? 1e-5 : o.epsilon, dtype);
    fy_tensor *y = fy_div(x, root);
    y = weight ? fy_mul(y, weight) : y;
    y = bias ? fy_add(y, bias) : y;
    return fyi_finish(scope, fyi_in_type(y, dtype));
}

fy_tensor *fy_rms_norm(const fy_tensor *x, const fy_normalization_options *options) {
    fy_tensor *result;
    FYI_IN_DEFAULT_FLOAT_MODE(result = normalise("rms_norm", x, options, false));
    return result;
}

fy_tensor *fy_layer_norm(const fy_tensor *x, const fy_normalization_options *options) {
    fy_tensor *result;
    FYI_IN_DEFAULT_FLOAT_MODE(result = normalise("layer_norm", x, options, true));
    return result;
}
