/* The self-test's problems for a card's libraries, which take only large ones. A device without the
 * library gets a small one. Each gives its largest errors, as worked out on "cpu". */
#include "cli/selftest.h"

#include <string.h>

static bool is_named(const char *provider, const char *name) {
    return provider && strcmp(provider, name) == 0;
}

static fy_tensor *on_cpu(const fy_tensor *x) {
    return fy_to(x, fy_device_get("cpu"));
}

static fy_tensor *waves(fy_dtype dtype, int64_t count, fy_dims shape) {
    fy_tensor *angles = fy_arange_int(fy_device_get("cpu"), FY_F64, 0, count, 1);
    return fy_reshape(fy_astype(fy_sin(fy_square(angles)), dtype), shape);
}

static fy_tensor *error_of(const fy_tensor *got, const fy_tensor *wanted) {
    return fy_div(fy_max(fy_abs(fy_sub(got, wanted)), FY_ALL_AXES, false),
                  fy_max(fy_abs(wanted), FY_ALL_AXES, false));
}

/* Of left @ diag(weights) @ right. */
static fy_tensor *error_of_product(const fy_tensor *left, const fy_tensor *weights,
                                   const fy_tensor *right, const fy_tensor *wanted) {
    fy_tensor *scaled = weights ? fy_mul(on_cpu(left), on_cpu(weights)) : on_cpu(left);
    return error_of(fy_matmul(scaled, on_cpu(right)), wanted);
}

static fy_tensor *error_of_decompositions(const fy_tensor *x, const fy_tensor *wanted) {
    fy_tensor *qr[2];
    fy_tensor *svd[3];
    fy_tensor *eigh[2];
    if (fy_qr(x, false, &qr[0], &qr[1]) != FY_OK ||
        fy_svd(x, false, &svd[0], &svd[1], &svd[2]) != FY_OK ||
        fy_eigh(x, &eigh[0], &eigh[1]) != FY_OK)
        return NULL;
    fy_tensor *error = fy_maximum(error_of_product(qr[0], NULL, qr[1], wanted),
                                  error_of_product(svd[0], svd[1], svd[2], wanted));
    return fy_maximum(error, error_of_product(eigh[1], eigh[0], fy_transpose(eigh[1]), wanted));
}

fy_tensor *fyi_check_library_factors(fy_device *device, fy_dtype dtype) {
    bool has_library = is_named(fy_linalg_provider(device), "cuSOLVER");
    int64_t side = has_library ? 131 : 5;
    fy_tensor *b = waves(dtype, side * side, FY_DIMS(side, side));
    fy_tensor *a = fy_add(fy_add(b, fy_transpose(b)),
                          fy_mul(fy_eye(fy_device_get("cpu"), dtype, side, side, 0), fy_int(40)));
    fy_tensor *x = fy_to(a, device);
    fy_tensor *lower = fy_cholesky(x, false);
    fy_tensor *error = fy_maximum(error_of_product(lower, NULL, fy_transpose(lower), a),
                                  error_of_product(a, NULL, fy_solve(x, fy_to(b, device)), b));
    return has_library ? fy_maximum(error, error_of_decompositions(x, a)) : error;
}

fy_tensor *fyi_check_library_conv(fy_device *device, fy_dtype dtype) {
    int64_t side = is_named(fy_conv_provider(device), "cuDNN") ? 48 : 3;
    fy_tensor *x = waves(dtype, 32 * side * side, FY_DIMS(1, 32, side, side));
    fy_tensor *weights = waves(dtype, 32 * 32 * 3 * 3, FY_DIMS(32, 32, 3, 3));
    return error_of(on_cpu(fy_conv2d(fy_to(x, device), fy_to(weights, device), NULL)),
                    fy_conv2d(x, weights, NULL));
}

fy_tensor *fyi_check_no_error(fy_device *cpu) {
    return fy_zeros(cpu, FY_F32, FY_NO_DIMS);
}
