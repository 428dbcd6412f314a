#include "ops/linalg/library.h"

#include "device/queue.h"
#include "device/watchdog.h"

#include <float.h>
#include <math.h>

/* The library takes a stack one matrix at a time, with many launches for each. It is given those
 * with at least the work of a square of this side. Where the built-in kernels are the rival, whose
 * launches cover the whole stack, that side grows with the number of matrices. */
#define LEAST_SIDE 128.0
/* A factorisation of no more columns is a single panel of the built-in kernels. */
#define PANEL_COLUMNS 32

#define MATRIX_AXES FY_DIMS(-2, -1)

const char *fy_linalg_provider(fy_device *device) {
    if (!fyi_present("linalg_provider", device))
        return NULL;
    return fyi_provider_name(device, device->backend->factor_library);
}

static double work_of(int64_t m, int64_t n) {
    return (double)m * (double)n * (double)fyi_min(m, n);
}

static bool pays(fyi_method method, const fy_tensor *x) {
    int64_t m = fy_dim(x, -2);
    int64_t n = fy_dim(x, -1);
    bool iterates = method == FYI_SVD || method == FYI_EIGH;
    if (fy_size(x) == 0 || method == FYI_EIG || (!iterates && fyi_min(m, n) <= PANEL_COLUMNS))
        return false;
    int64_t rounds = iterates ? 1 : fy_size(x) / (m * n);
    double side = LEAST_SIDE * (double)rounds;
    return work_of(m, n) >= side * side * side;
}

/* The library is loaded only for work that it would be given. */
static fy_status open_route(fyi_method method, const fy_tensor *x, fy_dtype dtype, fyi_route *route,
                            bool *is_open) {
    static const char *const labels[] = {[FYI_LU] = "LU",
                                         [FYI_CHOLESKY] = "Cholesky",
                                         [FYI_QR] = "QR",
                                         [FYI_SVD] = "the SVD",
                                         [FYI_EIGH] = "eigh"};
    fy_device *device = fyi_device_of(x);
    *is_open = false;
    if (!device->backend->factor_workspace || !pays(method, x))
        return FY_OK;
    FYI_TRY(fyi_device_ready(device));
    fyi_provider *library = device->backend->factor_library(device);
    *route = (fyi_route){device, library, labels[method], (int)method, dtype};
    return library ? fyi_route_check(route, fyi_library_knows_answer, is_open) : FY_OK;
}

/* ---- Commands ---- */

static fy_tensor *vectors_for(const fyi_stack *a, fy_dtype dtype, int64_t length) {
    fy_dims shape = fyi_stack_shape_with(a->tensor, FY_DIMS(length));
    return fyi_empty(a->operation, fyi_device_of(a->tensor), dtype, &shape);
}

/* Queues a task whose method, count and results are set, and gives its codes. */
static fy_tensor *queue(const fyi_stack *a, fyi_factoring task) {
    fy_device *device = fyi_device_of(a->tensor);
    fyi_stack_describe(a, &task);
    if (device->backend->factor_workspace(device, &task) != FY_OK)
        return NULL;
    fy_tensor *codes = fyi_empty(a->operation, device, FY_I32, &(fy_dims){1, {a->batch}});
    fy_dims bytes = FY_DIMS(fyi_max(1, (int64_t)task.workspace_bytes));
    fy_tensor *workspace = codes ? fyi_empty(a->operation, device, FY_U8, &bytes) : NULL;
    if (!workspace)
        return NULL;
    task.codes = fyi_address_of(codes);
    task.workspace = fyi_address_of(workspace);
    fyi_resource *owners[6] = {task.a.owner, task.codes.owner, task.workspace.owner};
    size_t count = 3;
    for (size_t i = 0; i < FYI_COUNT(task.results) && task.results[i].owner; i++)
        owners[count++] = task.results[i].owner;
    fyi_command command = {FYI_COMMAND_FACTOR, .label = a->operation,
                           .steps = (double)a->batch * work_of(a->rows, a->columns) *
                                    fyi_steps_of(task.dtype),
                           .owners = owners, .launch = {NULL, count, &task, sizeof task}};
    fy_status status = fyi_queue_submit(device, &command);
    fy_free(workspace);
    return status == FY_OK ? codes : NULL;
}

/* ---- Looking at values. Each waits for the device. ---- */

static fy_status decline_unless_all(const fyi_stack *a, const fy_tensor *flags, const char *why) {
    int64_t all = 0;
    FYI_TRY(fy_item_int(fy_all(flags, FY_ALL_AXES, false), &all));
    return all ? FY_OK : fyi_fail(FY_ERR_UNAVAILABLE, "%s: %s", a->operation, why);
}

/* There is a flag for each matrix. */
static fy_status refuse_unless_all(const fyi_stack *a, const fy_tensor *flags, fyi_fault fault) {
    int64_t all = 0;
    int64_t first = 0;
    FYI_TRY(fy_item_int(fy_all(flags, FY_ALL_AXES, false), &all));
    if (all)
        return FY_OK;
    FYI_TRY(fy_item_int(fy_argmin(fy_astype(flags, FY_I32), FY_ALL_AXES, false), &first));
    return fyi_stack_report(a, first, fault);
}

/* ---- LU and Cholesky ---- */

static double least_normal(fy_dtype dtype) {
    return fyi_needs_fp64(dtype) ? DBL_MIN : FLT_MIN;
}

/* A write may move a tensor to other memory. */
static fy_status write_into(fyi_stack *a, fy_tensor *view, const fy_tensor *values) {
    FYI_TRY(fy_assign(view, values));
    a->at.address = fyi_address_of(a->tensor);
    return FY_OK;
}

static fy_status make_diagonal_real(fyi_stack *a) {
    if (!fyi_holds_complex(a->tensor))
        return FY_OK;
    return write_into(a, fy_imag(fy_diagonal(a->tensor, 0)), fy_float(0));
}

/* A library may multiply by a pivot's reciprocal, which must then be a normal number, and may leave
 * anything behind a pivot of zero. */
static fy_status lu(fyi_stack *a, fy_tensor **pivots) {
    FYI_TRY(decline_unless_all(a, fy_isfinite(a->tensor), "an element is not finite"));
    fy_tensor *rows = vectors_for(a, FY_I64, fyi_min(a->rows, a->columns));
    if (!rows || !queue(a, (fyi_factoring){.method = FYI_LU, .results = {fyi_address_of(rows)}}))
        return fyi_last_failure();
    double least = 2 * least_normal(fyi_dtype_of(a->tensor));
    fy_tensor *sizes = fy_abs(fy_diagonal(a->tensor, 0));
    fy_tensor *safe = fy_equal(sizes, fy_clip(sizes, fy_float(least), fy_float(1 / least)));
    *pivots =
        fyi_contiguous(fy_clip(fy_sub(rows, fy_int(1)), fy_int(0), fy_int(a->rows - 1)), FY_I32);
    return *pivots ? decline_unless_all(a, safe, "a pivot is zero, or near an end of the range")
                   : fyi_last_failure();
}

static fy_status cholesky(fyi_stack *a) {
    FYI_TRY(write_into(a, a->tensor, fy_tril(a->tensor, 0)));
    FYI_TRY(make_diagonal_real(a));
    FYI_TRY(decline_unless_all(a, fy_isfinite(a->tensor), "an element is not finite"));
    fy_tensor *codes = queue(a, (fyi_factoring){.method = FYI_CHOLESKY});
    if (!codes)
        return fyi_last_failure();
    FYI_TRY(decline_unless_all(a, fy_equal(codes, fy_int(0)), "a pivot is not positive"));
    return write_into(a, a->tensor, fy_tril(a->tensor, 0));
}

static fy_status factor(fyi_stack *a, fy_tensor **pivots, bool *done) {
    fyi_route route;
    fyi_method method = pivots ? FYI_LU : FYI_CHOLESKY;
    FYI_TRY(open_route(method, a->tensor, fyi_dtype_of(a->tensor), &route, done));
    if (!*done)
        return FY_OK;
    fyi_error earlier;
    fyi_error_save(&earlier);
    FYI_TRY(fyi_route_settle(&route, pivots ? lu(a, pivots) : cholesky(a), &earlier, done));
    return *done ? FY_OK : write_into(a, a->tensor, a->source);
}

fy_status fyi_library_lu(fyi_stack *a, fy_tensor **pivots, bool *done) {
    return factor(a, pivots, done);
}

fy_status fyi_library_cholesky(fyi_stack *a, bool *done) {
    return factor(a, NULL, done);
}

/* ---- Decompositions ---- */

/* The power of two below the largest part along the axes, as far as its reciprocal is normal; or 1
 * if that part is not finite. Dividing by it is exact, and keeps sums of squares in range. */
static fy_tensor *unit_of(const fy_tensor *x, fy_dims axes) {
    fy_dtype real = fyi_real_type(fyi_dtype_of(x));
    fy_tensor *parts =
        fyi_holds_complex(x) ? fy_maximum(fy_abs(fy_real(x)), fy_abs(fy_imag(x))) : fy_abs(x);
    fy_tensor *largest = fy_max(parts, axes, true);
    if (!largest)
        return NULL;
    fy_tensor *bits = fyi_reinterpret(largest, real == FY_F64 ? FY_I64 : FY_I32);
    bits = fy_bitwise_and(bits, fy_int(real == FY_F64 ? INT64_C(0x7ff) << 52 : 0xff << 23));
    if (!bits)
        return NULL;
    double least = least_normal(real);
    fy_tensor *unit = fy_clip(fyi_reinterpret(bits, real), fy_float(least), fy_float(1 / least));
    return fyi_contiguous(fy_where(fy_isfinite(largest), unit, fy_float(1)), real);
}

/* Copies `x` in its units, and gives those. */
static fy_tensor *copy_scaled(const char *operation, const fy_tensor *x, fy_dims axes,
                              fyi_stack *a) {
    fy_tensor *unit = x ? unit_of(x, axes) : NULL;
    if (!unit || fyi_stack_copy(operation, fy_mul(x, fy_reciprocal(unit)), fyi_dtype_of(x), a))
        return NULL;
    return unit;
}

static fy_status add_basis(const fyi_stack *a, int64_t rows, int64_t columns, fyi_stack *basis) {
    return fyi_stack_new(a->operation, fyi_device_of(a->tensor), fyi_dtype_of(a->tensor),
                         fyi_stack_shape_with(a->tensor, FY_DIMS(rows, columns)), basis);
}

/* Reflections never branch on the data, so what is not finite only spreads. Each column has its own
 * unit, which leaves q as it is. */
static fy_status qr(fyi_library_job *job, const fy_tensor *x) {
    fyi_stack a;
    fy_tensor *unit = copy_scaled(job->operation, x, FY_DIMS(-2), &a);
    if (!unit)
        return fyi_last_failure();
    int64_t k = fyi_min(a.rows, a.columns);
    int64_t count = job->full ? a.rows : k;
    fy_tensor *weights = vectors_for(&a, fyi_dtype_of(x), k);
    if (!weights)
        return fyi_last_failure();
    fyi_factoring task = {.method = FYI_QR, .count = k, .results = {fyi_address_of(weights)}};
    if (!queue(&a, task))
        return fyi_last_failure();
    job->results[1] = fy_triu(fy_mul(fy_slice(a.tensor, -2, 0, count, 1), unit), 0);
    if (!job->results[1] || !job->with_vectors)
        return job->results[1] ? FY_OK : fyi_last_failure();
    fyi_stack q;
    FYI_TRY(add_basis(&a, a.rows, count, &q));
    FYI_TRY(write_into(&q, fy_slice(q.tensor, -1, k, count, 1), fy_float(0)));
    FYI_TRY(write_into(&q, fy_slice(q.tensor, -1, 0, k, 1), fy_slice(a.tensor, -1, 0, k, 1)));
    job->results[0] = q.tensor;
    task.method = FYI_FORM_Q;
    return queue(&q, task) ? FY_OK : fyi_last_failure();
}

/* Runs a method whose first result scales with the matrix. It might never end on a NaN. */
static fy_status iterate(fyi_library_job *job, fyi_stack *a, const fy_tensor *unit,
                         fyi_factoring task) {
    fy_tensor *finite = fy_all(fy_isfinite(a->tensor), MATRIX_AXES, false);
    FYI_TRY(refuse_unless_all(a, finite, FYI_NOT_FINITE));
    if (task.method == FYI_EIGH)
        FYI_TRY(make_diagonal_real(a));
    fy_tensor *values = vectors_for(a, fyi_dtype_of(unit), a->columns);
    if (!values)
        return fyi_last_failure();
    task.results[0] = fyi_address_of(values);
    fy_tensor *codes = queue(a, task);
    if (!codes)
        return fyi_last_failure();
    FYI_TRY(refuse_unless_all(a, fy_equal(codes, fy_int(0)), FYI_NO_CONVERGENCE));
    job->results[0] = fy_mul(values, fy_squeeze(unit, FY_DIMS(-1)));
    return job->results[0] ? FY_OK : fyi_last_failure();
}

/* A wide matrix goes as its transpose, whose u and vh are the transposes of its own vh and u. */
static fy_status svd(fyi_library_job *job, const fy_tensor *x) {
    bool is_wide = fy_dim(x, -2) < fy_dim(x, -1);
    fyi_stack a;
    fy_tensor *unit = copy_scaled(job->operation, is_wide ? fy_transpose(x) : x, MATRIX_AXES, &a);
    if (!unit)
        return fyi_last_failure();
    fyi_factoring task = {.method = FYI_SVD, .full = job->full};
    if (!job->with_vectors)
        return iterate(job, &a, unit, task);
    fyi_stack u;
    fyi_stack vh;
    task.count = job->full ? a.rows : a.columns;
    FYI_TRY(add_basis(&a, a.rows, task.count, &u));
    FYI_TRY(add_basis(&a, a.columns, a.columns, &vh));
    task.results[1] = u.at.address;
    task.results[2] = vh.at.address;
    FYI_TRY(iterate(job, &a, unit, task));
    job->results[1] = is_wide ? fy_transpose(vh.tensor) : u.tensor;
    job->results[2] = is_wide ? fy_transpose(u.tensor) : vh.tensor;
    return job->results[1] && job->results[2] ? FY_OK : fyi_last_failure();
}

static fy_status eigh(fyi_library_job *job, const fy_tensor *x) {
    fyi_stack a;
    fy_tensor *unit = copy_scaled(job->operation, fy_tril(x, 0), MATRIX_AXES, &a);
    if (!unit)
        return fyi_last_failure();
    job->results[1] = job->with_vectors ? a.tensor : NULL;
    return iterate(job, &a, unit,
                   (fyi_factoring){.method = FYI_EIGH, .count = job->with_vectors ? a.rows : 0});
}

fy_status fyi_library_attempt(fyi_library_job *job, const fy_tensor *x) {
    if (!x)
        return fyi_last_failure();
    if (job->method != FYI_LU && job->method != FYI_CHOLESKY)
        return (job->method == FYI_QR ? qr : job->method == FYI_SVD ? svd : eigh)(job, x);
    fyi_stack a;
    FYI_TRY(fyi_stack_copy(job->operation, x, fyi_dtype_of(x), &a));
    job->results[0] = a.tensor;
    return job->method == FYI_LU ? lu(&a, &job->results[1]) : cholesky(&a);
}

fy_status fyi_library_decompose(fyi_library_job *job, const fy_tensor *x, bool *done) {
    fy_dtype given = fyi_dtype_of(x);
    fy_dtype dtype = fyi_is_inexact(given) ? fyi_compute_type(given) : FY_F64;
    fyi_route route;
    FYI_TRY(open_route(job->method, x, dtype, &route, done));
    if (!*done)
        return FY_OK;
    fyi_error earlier;
    fyi_error_save(&earlier);
    fy_status status = fyi_library_attempt(job, fy_astype(fyi_stored(x), dtype));
    return fyi_route_settle(&route, status, &earlier, done);
}
