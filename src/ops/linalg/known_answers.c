/* Whether a device's library factors a fixed matrix: its results, multiplied out on "cpu", must
 * give that matrix back. */
#include "ops/linalg/library.h"

#include <float.h>

/* Enough for several blocks of a library's, and no multiple of their width. */
#define SIDE 72
#define MORE_ROWS 7
/* Of the worst element, in roundings of the largest. A sound library stays well below it, and
 * one that multiplies in TF32 far above. */
#define TOLERANCE 512

typedef struct trial {
    const fyi_route *route;
    fy_tensor *matrix; /* as all here on "cpu", in c128 */
    fy_tensor *results[3];
    bool right;
} trial;

static fy_tensor *identity(int64_t side) {
    return fy_eye(fy_device_get("cpu"), FY_C128, side, side, 0);
}

static fy_tensor *adjoint(const fy_tensor *x) {
    return fy_conj(fy_transpose(x));
}

/* Small whole numbers with no pattern, so that every type holds the matrices made of them. */
static fy_tensor *noise(fy_dtype dtype, int64_t rows) {
    fy_tensor *places = fy_arange(fy_device_get("cpu"), FY_F64, 0, (double)(rows * SIDE), 1);
    fy_tensor *angles = fy_square(fy_reshape(places, FY_DIMS(rows, SIDE)));
    fy_tensor *real = fy_round(fy_mul(fy_sin(angles), fy_float(15)));
    fy_tensor *imaginary = fy_round(fy_mul(fy_cos(fy_mul(angles, fy_float(3))), fy_float(15)));
    return fyi_kind_of(dtype) == FYI_KIND_COMPLEX ? fy_make_complex(real, imaginary)
                                                  : fy_astype(real, FY_C128);
}

static fy_tensor *matrix_for(fyi_method method, fy_dtype dtype) {
    fy_tensor *x = noise(dtype, method == FYI_QR || method == FYI_SVD ? SIDE + MORE_ROWS : SIDE);
    if (method == FYI_EIGH)
        return fy_add(x, adjoint(x));
    if (method == FYI_CHOLESKY)
        return fy_add(fy_matmul(x, adjoint(x)), fy_mul(identity(SIDE), fy_float(100)));
    return x;
}

static fy_status run(trial *t, bool with_vectors) {
    const fyi_route *route = t->route;
    fyi_library_job job = {route->label, (fyi_method)route->number, .with_vectors = with_vectors};
    fy_tensor *x = fyi_kind_of(route->dtype) == FYI_KIND_COMPLEX ? t->matrix : fy_real(t->matrix);
    FYI_TRY(fyi_library_attempt(&job, fy_to(fyi_contiguous(x, route->dtype), route->device)));
    for (size_t i = 0; i < FYI_COUNT(job.results); i++) {
        if (!job.results[i])
            continue;
        t->results[i] = fy_astype(fy_to(job.results[i], fy_device_get("cpu")), FY_C128);
        if (!t->results[i])
            return fyi_last_failure();
    }
    return FY_OK;
}

static fy_status expect(trial *t, const fy_tensor *got, const fy_tensor *wanted) {
    double epsilon = fyi_needs_fp64(t->route->dtype) ? DBL_EPSILON : FLT_EPSILON;
    fy_tensor *largest = fy_max(fy_abs(wanted), FY_ALL_AXES, false);
    fy_tensor *within =
        fy_less_equal(fy_abs(fy_sub(got, wanted)), fy_mul(largest, fy_float(TOLERANCE * epsilon)));
    int64_t all = 0;
    FYI_TRY(fy_item_int(fy_all(within, FY_ALL_AXES, false), &all));
    t->right = t->right && all;
    return FY_OK;
}

static fy_status expect_orthonormal(trial *t, const fy_tensor *columns) {
    return expect(t, fy_matmul(adjoint(columns), columns), identity(SIDE));
}

static fy_status check_lu(trial *t) {
    int32_t pivots[SIDE];
    int32_t order[SIDE];
    FYI_TRY(fy_read(fy_astype(fy_real(t->results[1]), FY_I32), pivots, sizeof pivots));
    for (int32_t i = 0; i < SIDE; i++)
        order[i] = i;
    for (int32_t i = 0; i < SIDE; i++) {
        int32_t row = order[pivots[i]];
        order[pivots[i]] = order[i];
        order[i] = row;
    }
    fy_tensor *rows = fy_from_host(fy_device_get("cpu"), FY_I32, FY_DIMS(SIDE), order);
    fy_tensor *l = fy_add(fy_tril(t->results[0], -1), identity(SIDE));
    return expect(t, fy_matmul(l, fy_triu(t->results[0], 0)),
                  fy_take(t->matrix, rows, 0, FY_INDEX_CLIP));
}

/* The values come in order, and are the same when no vectors are wanted. */
static fy_status check_spectrum(trial *t, const fy_tensor *right_vectors, bool descending) {
    fy_tensor *values = fy_real(t->results[0]);
    FYI_TRY(expect(t, fy_matmul(fy_mul(t->results[1], values), right_vectors), t->matrix));
    FYI_TRY(expect_orthonormal(t, t->results[1]));
    FYI_TRY(expect_orthonormal(t, right_vectors));
    FYI_TRY(expect(t, values, fy_sort(descending ? fy_abs(values) : values, 0, descending)));
    FYI_TRY(run(t, false));
    return expect(t, t->results[0], values);
}

static fy_status check_results(trial *t) {
    switch (t->route->number) {
    case FYI_LU:
        return check_lu(t);
    case FYI_CHOLESKY:
        return expect(t, fy_matmul(t->results[0], adjoint(t->results[0])), t->matrix);
    case FYI_QR:
        FYI_TRY(expect_orthonormal(t, t->results[0]));
        return expect(t, fy_matmul(t->results[0], t->results[1]), t->matrix);
    case FYI_SVD:
        return check_spectrum(t, t->results[2], true);
    default:
        return check_spectrum(t, adjoint(t->results[1]), false);
    }
}

fy_status fyi_library_knows_answer(const fyi_route *route, bool *right) {
    trial t = {route, matrix_for((fyi_method)route->number, route->dtype), .right = true};
    FYI_TRY(run(&t, true));
    FYI_TRY(check_results(&t));
    *right = t.right;
    return FY_OK;
}
