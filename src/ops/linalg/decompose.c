/* QR, the singular value decomposition and eigenproblems: on the device where it can, and else
 * through the host's library. */
#include "ops/linalg/decompose.h"

#include "ops/linalg/householder.h"
#include "ops/linalg/jacobi.h"
#include "ops/linalg/library.h"
#include "tensor/scope.h"

typedef struct decomposition {
    const char *operation;
    fyi_factoring task;
    const fy_tensor *x;
    fyi_stack a; /* the host's copy */
    fy_tensor *results[3];
} decomposition;

/* QR, and the small ones of the other problems, have kernels in the GPU shape. */
static fy_status try_kernels(decomposition *d, bool full, bool with_vectors, bool *done) {
    const fy_device *device = fyi_device_of(d->x);
    bool is_inexact = fyi_is_inexact(fyi_dtype_of(d->x));
    fy_dtype dtype = is_inexact ? fyi_compute_type(fyi_dtype_of(d->x)) : FY_F64;
    int64_t side = fyi_min(fy_dim(d->x, -2), fy_dim(d->x, -1));
    fyi_method method = d->task.method;
    *done = device->capabilities.gpu_shaped && (is_inexact || device->capabilities.fp64) &&
            (method == FYI_QR || (method != FYI_EIG && fy_size(d->x) > 0 &&
                                  fyi_suits_jacobi(device, dtype, side, with_vectors)));
    if (!*done)
        return FY_OK;
    const fy_tensor *x = fyi_stored(fy_to_as(d->x, fyi_device_of(d->x), dtype));
    if (!x)
        return fyi_last_failure();
    if (method == FYI_EIGH)
        return fyi_jacobi_eigh(d->operation, x, with_vectors, d->results);
    if (method == FYI_SVD)
        return fyi_jacobi_svd(d->operation, x, with_vectors, full, d->results);
    fyi_qr_factors factors;
    FYI_TRY(fyi_householder(d->operation, x, full ? fy_dim(x, -2) : side, with_vectors, &factors));
    d->results[0] = factors.q;
    d->results[1] = fy_mul(factors.r, factors.scales);
    return d->results[1] ? FY_OK : fyi_last_failure();
}

/* Checks the matrices, and offers them to their own device: to its library, and then to its
 * kernels. */
static fy_status offer(decomposition *d, bool square, bool full, bool with_vectors, bool *done) {
    FYI_TRY(fyi_check_matrices(d->operation, d->x, square));
    fyi_library_job job = {d->operation, d->task.method, full, with_vectors};
    FYI_TRY(fyi_library_decompose(&job, d->x, done));
    if (!*done)
        return try_kernels(d, full, with_vectors, done);
    memcpy(d->results, job.results, sizeof d->results);
    return FY_OK;
}

static fy_status begin(decomposition *d, bool square) {
    fy_tensor *on_host = fy_to(d->x, fy_device_get("cpu"));
    if (d->task.method == FYI_EIGH)
        on_host = fy_tril(on_host, 0);
    return fyi_stack_to_factor(d->operation, on_host, square, &d->a);
}

static fy_status add_values(decomposition *d, fy_dtype dtype) {
    fy_dims shape = fyi_stack_shape_with(d->x, FY_DIMS(fyi_min(d->a.rows, d->a.columns)));
    d->results[0] = fyi_empty(d->operation, fyi_device_of(d->a.tensor), dtype, &shape);
    return d->results[0] ? FY_OK : fyi_last_failure();
}

/* Any basis suits a matrix without elements, which the library never sees. */
static fy_status add_basis(decomposition *d, int index, fy_dtype dtype, fy_dims sides) {
    fy_device *host = fyi_device_of(d->a.tensor);
    fy_dims shape = fyi_stack_shape_with(d->x, sides);
    fyi_stack basis;
    FYI_TRY(fyi_stack_new(d->operation, host, dtype, shape, &basis));
    d->results[index] = basis.tensor;
    return fy_size(d->x) == 0 ? fy_assign(basis.tensor, fyi_identities(host, dtype, shape)) : FY_OK;
}

static fy_status run(decomposition *d) {
    if (fy_size(d->x) == 0)
        return FY_OK;
    for (size_t i = 0; i < FYI_COUNT(d->results); i++)
        if (d->results[i])
            d->task.results[i] = fyi_address_of(d->results[i]);
    return fyi_stack_hand_over(&d->a, d->task);
}

/* Moves the wanted results to the device of x, in its precision, and ends the scope. */
static fy_status deliver(fy_scope scope, decomposition *d, fy_status status, size_t count,
                         fy_tensor **const *outputs) {
    for (size_t i = 0; i < count && status == FY_OK; i++) {
        fy_tensor *result = d->results[i];
        if (!outputs[i] || !result)
            continue;
        /* A result of the host is converted there, so that the device compiles nothing. */
        result = fyi_contiguous(result, fyi_result_type(d->x, result));
        d->results[i] = fy_to(result, fyi_device_of(d->x));
    }
    return fyi_finish_several(scope, status, count, d->results, outputs);
}

static fy_status compute_qr(decomposition *d, bool complete, bool with_q) {
    bool done;
    FYI_TRY(offer(d, false, complete, with_q, &done));
    if (done)
        return FY_OK;
    FYI_TRY(begin(d, false));
    d->task.count = complete ? d->a.rows : fyi_min(d->a.rows, d->a.columns);
    if (with_q)
        FYI_TRY(add_basis(d, 0, fyi_dtype_of(d->a.tensor), FY_DIMS(d->a.rows, d->task.count)));
    FYI_TRY(run(d));
    d->results[1] = fy_triu(fy_slice(d->a.tensor, -2, 0, d->task.count, 1), 0);
    return FY_OK;
}

fy_status fy_qr(const fy_tensor *x, bool complete, fy_tensor **q, fy_tensor **r) {
    decomposition d = {"qr", {.method = FYI_QR}, x};
    fy_scope scope = fy_scope_begin();
    return deliver(scope, &d, compute_qr(&d, complete, q != NULL), 2, (fy_tensor * *[]){q, r});
}

static fy_status compute_svd(decomposition *d, bool with_vectors) {
    bool done;
    FYI_TRY(offer(d, false, d->task.full, with_vectors, &done));
    if (done)
        return FY_OK;
    FYI_TRY(begin(d, false));
    fy_dtype dtype = fyi_dtype_of(d->a.tensor);
    FYI_TRY(add_values(d, fyi_real_type(dtype)));
    if (with_vectors) {
        int64_t m = d->a.rows;
        int64_t n = d->a.columns;
        d->task.count = d->task.full ? m : fyi_min(m, n);
        FYI_TRY(add_basis(d, 1, dtype, FY_DIMS(m, d->task.count)));
        FYI_TRY(add_basis(d, 2, dtype, FY_DIMS(d->task.full ? n : fyi_min(m, n), n)));
    }
    return run(d);
}

fy_status fyi_svd(const char *operation, const fy_tensor *x, bool full, fy_tensor **u,
                  fy_tensor **values, fy_tensor **vh) {
    decomposition d = {operation, {.method = FYI_SVD, .full = full && (u || vh)}, x};
    fy_scope scope = fy_scope_begin();
    return deliver(scope, &d, compute_svd(&d, u || vh), 3, (fy_tensor * *[]){values, u, vh});
}

fy_status fy_svd(const fy_tensor *x, bool full_matrices, fy_tensor **u, fy_tensor **values,
                 fy_tensor **vh) {
    return fyi_svd("svd", x, full_matrices, u, values, vh);
}

fy_tensor *fy_svdvals(const fy_tensor *x) {
    fy_tensor *values;
    fyi_svd("svdvals", x, false, NULL, &values, NULL);
    return values;
}

static fy_status compute_eigen(decomposition *d, bool with_vectors) {
    bool done;
    FYI_TRY(offer(d, true, false, with_vectors, &done));
    if (done)
        return FY_OK;
    FYI_TRY(begin(d, true));
    bool is_hermitian = d->task.method == FYI_EIGH;
    fy_dtype dtype =
        is_hermitian ? fyi_dtype_of(d->a.tensor) : fyi_complex_type(fyi_dtype_of(d->a.tensor));
    FYI_TRY(add_values(d, is_hermitian ? fyi_real_type(dtype) : dtype));
    if (with_vectors)
        FYI_TRY(add_basis(d, 1, dtype, FY_DIMS(d->a.rows, d->a.rows)));
    return run(d);
}

static fy_status eigen(const char *operation, fyi_method method, const fy_tensor *x,
                       fy_tensor **values, fy_tensor **vectors) {
    decomposition d = {operation, {.method = method}, x};
    fy_scope scope = fy_scope_begin();
    return deliver(scope, &d, compute_eigen(&d, vectors != NULL), 2,
                   (fy_tensor * *[]){values, vectors});
}

fy_status fy_eigh(const fy_tensor *x, fy_tensor **values, fy_tensor **vectors) {
    return eigen("eigh", FYI_EIGH, x, values, vectors);
}

fy_tensor *fy_eigvalsh(const fy_tensor *x) {
    fy_tensor *values;
    eigen("eigvalsh", FYI_EIGH, x, &values, NULL);
    return values;
}

fy_status fy_eig(const fy_tensor *x, fy_tensor **values, fy_tensor **vectors) {
    return eigen("eig", FYI_EIG, x, values, vectors);
}

fy_tensor *fy_eigvals(const fy_tensor *x) {
    fy_tensor *values;
    eigen("eigvals", FYI_EIG, x, &values, NULL);
    return values;
}
