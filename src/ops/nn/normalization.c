/* Layer and RMS normalisation, as folds of the same rows, which share one job. */
#include "base/float_mode.h"
#include "ops/nn/operands.h"

#include <float.h>
#include <math.h>

static fy_tensor *row_sums(const fy_tensor *x) {
    return fy_sum(x, FY_DIMS(-1), true);
}

/* Of a type in which norms are computed. */
typedef struct limits {
    double rescaling; /* brings the square of any number that is huge, or tiny, into range */
    double faint;     /* a mean square below this may have lost terms that underflowed */
    double least;     /* normal number */
    double epsilon;
} limits;

static const limits of_f32 = {0x1p90, 0x1p-100, FLT_MIN, FLT_EPSILON};
static const limits of_f64 = {0x1p600, 0x1p-900, DBL_MIN, DBL_EPSILON};

/* The second mean is what rounding took from the first. It is a quotient because that is exact
 * where all the elements are equal, and anything left of those would be normalised to 1. */
static fy_tensor *centred(const fy_tensor *x, double count) {
    fy_tensor *divisor = fy_float(count);
    fy_tensor *rough = fy_sub(x, fy_div(row_sums(x), divisor));
    return fy_sub(rough, fy_div(row_sums(rough), divisor));
}

/* The root by way of the squares of x times `factor`. It is a few roundings low, as one upwards
 * would overflow in a row of the largest numbers. */
static fy_tensor *rescaled_root(const fy_tensor *x, double count, double epsilon, double factor,
                                const limits *type) {
    fy_tensor *sums = row_sums(fy_square(fy_mul(x, fy_float(factor))));
    double added = epsilon * factor * factor * count;
    sums = added >= type->least ? fy_add(sums, fy_float(added)) : sums;
    return fy_mul(fy_sqrt(sums), fy_float((1 - 3 * type->epsilon) / (sqrt(count) * factor)));
}

/* Rescaled squares serve the rows whose plain ones do not fit. A CPU skips them elsewhere. */
static fy_tensor *root_mean_square(const fy_tensor *x, double count, double epsilon,
                                   const limits *type) {
    fy_tensor *plain =
        fy_add(fy_mul(row_sums(fy_square(x)), fy_float(1 / count)), fy_float(epsilon));
    fy_tensor *root = fy_where(fy_isfinite(plain), fy_sqrt(plain),
                               rescaled_root(x, count, epsilon, 1 / type->rescaling, type));
    if (epsilon >= type->faint)
        return root;
    return fy_where(fy_less(plain, fy_float(type->faint)),
                    rescaled_root(x, count, epsilon, type->rescaling, type), root);
}

static fy_tensor *unit_rows(const fy_tensor *x, double epsilon, bool centres) {
    if (!x)
        return NULL;
    double count = (double)fy_dim(x, -1);
    const limits *type = fyi_dtype_of(x) == FY_F64 ? &of_f64 : &of_f32;
    if (centres) {
        /* In these units neither a sum nor a difference overflows, and the result is the same. */
        double unit = ldexp(1, -2 - ilogb(count));
        x = centred(fy_mul(x, fy_float(unit)), count);
        epsilon *= unit * unit;
    }
    return fy_div(x, root_mean_square(x, count, epsilon, type));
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
    double epsilon = o.epsilon == 0 ? 1e-5 : o.epsilon < DBL_MIN ? 0 : o.epsilon;
    fy_tensor *y = unit_rows(fyi_widened(x, dtype), epsilon, centres);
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
