/* cuSOLVER's dense factorisations, in double precision on the host. It demands and overwrites both
 * workspaces as late as it can, spoils all that the manual leaves undefined, and takes a value that
 * is not finite for a broken rule, as the real one may then never return. */
#include "dense.h"
#include "stand_in.h"

#include <cusolverDn.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define WORKSPACE_ALIGNMENT 256
#define INVALID CUSOLVER_STATUS_INVALID_VALUE

struct cusolverDnContext {
    CUcontext context;
    CUstream stream;
    bool is_deterministic;
    long queued;
};

struct cusolverDnParams {
    char unused;
};

typedef enum method {
    LU,
    CHOLESKY,
    QR,
    FORM_Q,
    SVD,
    EIGH
} method;

typedef struct stored {
    void *data;
    cudaDataType type;
    int64_t rows;
    int64_t columns;
    int64_t leading;
} stored;

typedef struct task {
    cusolverDnHandle_t handle;
    method method;
    cudaDataType compute;
    stored a;
    stored values; /* or the weights of reflections */
    stored u;      /* these two have no columns if they are not wanted */
    stored vh;
    bool with_vectors;
    int64_t *pivots;
    void *device_work;
    size_t device_bytes;
    void *host_work;
    size_t host_bytes;
    int *code;
    double error; /* relative, and planted */
} task;

static bool is_complex(cudaDataType type) {
    return type == CUDA_C_32F || type == CUDA_C_64F;
}

static cudaDataType real_type(cudaDataType type) {
    return type == CUDA_C_32F ? CUDA_R_32F : type == CUDA_C_64F ? CUDA_R_64F : type;
}

static size_t element_bytes(cudaDataType type) {
    return (size_t)(real_type(type) == CUDA_R_64F ? 8 : 4) << is_complex(type);
}

/* ---- Running ---- */

static dense load(stored x) {
    dense a = dense_new(x.rows, x.columns);
    int64_t parts = 1 + is_complex(x.type);
    for (int64_t j = 0; j < x.columns; j++)
        for (int64_t i = 0; i < x.rows * parts; i++) {
            int64_t at = j * x.leading * parts + i;
            ((double *)&AT(a, i / parts, j))[i % parts] =
                real_type(x.type) == CUDA_R_64F ? ((double *)x.data)[at] : ((float *)x.data)[at];
        }
    return a;
}

/* It frees `a`. */
static void store(stored x, dense a, double error) {
    int64_t parts = 1 + is_complex(x.type);
    for (int64_t j = 0; j < x.columns; j++)
        for (int64_t i = 0; i < x.rows * parts; i++) {
            int64_t at = j * x.leading * parts + i;
            double part = ((double *)&AT(a, i / parts, j))[i % parts] * (1 + error);
            if (real_type(x.type) == CUDA_R_64F)
                ((double *)x.data)[at] = part;
            else
                ((float *)x.data)[at] = (float)part;
        }
    free(a.at);
}

static void spoil(dense a, bool only_upper) {
    for (int64_t j = 0; j < a.columns; j++)
        for (int64_t i = 0; i < (only_upper ? j : a.rows); i++)
            AT(a, i, j) = NAN;
}

/* What the methods that square their elements can take, in the precision of the real ones. */
static bool is_safe(const task *t, dense a) {
    bool is_hermitian = t->method == CHOLESKY || t->method == EIGH;
    double huge = real_type(t->a.type) == CUDA_R_64F ? DBL_MAX : FLT_MAX;
    double limit = t->method >= SVD ? sqrt(huge) : huge;
    for (int64_t j = 0; j < a.columns; j++)
        for (int64_t i = is_hermitian ? j : 0; i < a.rows; i++) {
            double complex x = AT(a, i, j);
            if (!(fabs(creal(x)) <= limit && fabs(cimag(x)) <= limit) ||
                (is_hermitian && i == j && cimag(x) != 0))
                return false;
        }
    return true;
}

static int iterate(const task *t, dense a, dense values) {
    if (t->method == EIGH) {
        for (int64_t j = 0; j < a.columns; j++)
            for (int64_t i = 0; i < j; i++)
                AT(a, i, j) = conj(AT(a, j, i));
        dense_eigh(a, values.at);
    } else {
        dense u = dense_new(a.rows, t->with_vectors ? t->u.columns : a.columns);
        dense vh = dense_new(a.columns, a.columns);
        dense_svd(a, values.at, u, vh);
        store(t->u, u, 0);
        store(t->vh, vh, 0);
    }
    if (t->method == SVD || !t->with_vectors)
        spoil(a, false);
    return ++stand_in_count.iterations == setting("FERRY_STAND_IN_DIVERGING", 0);
}

static CUresult run_task(void *work) {
    const task *t = work;
    dense a = load(t->a);
    dense values = load(t->values);
    t->handle->queued--;
    memset(t->device_work, 0xff, t->device_bytes);
    if (t->host_bytes > 0)
        memset(t->host_work, 0xff, t->host_bytes);
    *t->code = 0;
    if (t->method != QR && t->method != FORM_Q && !is_safe(t, a)) {
        *t->code = rule_broken(1, "cuSOLVER's method %d got an unsafe value", t->method);
    } else if (t->method == LU) {
        *t->code = dense_lu(a, t->pivots);
    } else if (t->method == CHOLESKY) {
        *t->code = dense_cholesky(a);
        spoil(a, true);
    } else if (t->method == QR) {
        dense_qr(a, values.at);
    } else if (t->method == FORM_Q) {
        dense q = dense_q(a, values.at, values.rows, a.columns);
        free(a.at);
        a = q;
    } else {
        *t->code = iterate(t, a, values);
    }
    store(t->a, a, t->error);
    store(t->values, values, t->method >= SVD ? t->error : 0);
    return CUDA_SUCCESS;
}

/* ---- Checking ---- */

static cusolverStatus_t check_handle(cusolverDnHandle_t handle) {
    REQUIRE(handle && handle->context && handle->context == current_context(),
            CUSOLVER_STATUS_NOT_INITIALIZED, "cuSOLVER with no handle, or outside its context");
    return CUSOLVER_STATUS_SUCCESS;
}

#define WITH_HANDLE(handle)   \
    LOCKED;                   \
    if (check_handle(handle)) \
    return CUSOLVER_STATUS_NOT_INITIALIZED

static bool is_memory(const void *data, size_t bytes, size_t alignment) {
    return bytes == 0 || ((uintptr_t)data % alignment == 0 &&
                          is_device_range(current_context(), (uintptr_t)data, bytes));
}

static bool fits(stored x) {
    int64_t elements = x.columns > 0 ? (x.columns - 1) * x.leading + x.rows : 0;
    return is_memory(x.data, (size_t)elements * element_bytes(x.type), element_bytes(x.type));
}

/* The sizes differ with everything that the real ones may depend on. */
static cusolverStatus_t measure(task t, size_t *device_bytes, size_t *host_bytes) {
    WITH_HANDLE(t.handle);
    cudaDataType type = t.a.type;
    REQUIRE((real_type(type) == CUDA_R_32F || real_type(type) == CUDA_R_64F) && t.compute == type &&
                (t.method < QR || t.values.type == (t.method >= SVD ? real_type(type) : type)) &&
                (t.method != SVD || (t.u.type == type && t.vh.type == type)),
            INVALID, "cuSOLVER has no such combination of types");
    REQUIRE(t.a.rows >= 0 && t.a.columns >= 0 && t.a.leading >= t.a.rows && t.a.leading >= 1 &&
                (t.method != SVD || (t.u.leading >= t.a.rows && t.vh.leading >= t.a.columns)),
            INVALID, "a negative size, or too small a leading dimension");
    REQUIRE((t.method != SVD && t.method != FORM_Q) ||
                (t.a.rows >= t.a.columns && t.a.columns >= t.values.rows),
            INVALID, "gesvd and orgqr take no wide matrix, nor more reflections than columns");
    if (setting("FERRY_STAND_IN_SOLVER_SIZE_ERROR", 0))
        return (cusolverStatus_t)setting("FERRY_STAND_IN_SOLVER_SIZE_ERROR", 0);
    int64_t elements = t.a.rows * (32 + t.method + t.with_vectors) + t.a.columns + t.u.columns;
    *device_bytes = (size_t)elements * element_bytes(type);
    *host_bytes = t.method == QR || t.method == SVD ? *device_bytes : 0;
    return CUSOLVER_STATUS_SUCCESS;
}

static cusolverStatus_t submit(task t, void *device_work, size_t device_bytes, void *host_work,
                               size_t host_bytes, int *code) {
    cusolverStatus_t status = measure(t, &t.device_bytes, &t.host_bytes);
    if (status != CUSOLVER_STATUS_SUCCESS)
        return status;
    LOCKED;
    if (t.handle->context->fault || check_stream("cuSOLVER", t.handle->stream))
        return CUSOLVER_STATUS_EXECUTION_FAILED;
    REQUIRE(t.handle->is_deterministic, INVALID, "cuSOLVER was not asked for results that repeat");
    REQUIRE(device_bytes >= t.device_bytes &&
                is_memory(device_work, device_bytes, WORKSPACE_ALIGNMENT) &&
                host_bytes >= t.host_bytes && (host_work || host_bytes == 0),
            INVALID, "a workspace is too small, or misaligned");
    size_t pivots = t.method != LU ? 0 : (size_t)(t.a.rows < t.a.columns ? t.a.rows : t.a.columns);
    REQUIRE(fits(t.a) && fits(t.values) && fits(t.u) && fits(t.vh) &&
                is_memory(t.pivots, pivots * sizeof(int64_t), sizeof(int64_t)) &&
                is_memory(code, sizeof *code, sizeof *code),
            INVALID, "an operand of cuSOLVER's method %d is not in device memory", t.method);
    t.device_work = device_work;
    t.host_work = host_work;
    t.code = code;
    t.error = setting("FERRY_STAND_IN_SOLVER_WRONG", 0) >> t.method & 1 ? 0x1p-11 : 0;
    t.handle->queued++;
    enqueue(t.handle->stream, run_task, memcpy(allocate_or_abort(sizeof t), &t, sizeof t));
    /* A failure comes after the matrix has been overwritten. */
    return ++stand_in_count.factorisations == setting("FERRY_STAND_IN_SOLVER_FAILING", 0)
               ? CUSOLVER_STATUS_ALLOC_FAILED
               : CUSOLVER_STATUS_SUCCESS;
}

/* ---- Handles ---- */

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t *handle) {
    LOCKED;
    if (check_context(__func__) != CUDA_SUCCESS)
        return CUSOLVER_STATUS_NOT_INITIALIZED;
    if (setting("FERRY_STAND_IN_SOLVER_START_ERROR", 0))
        return (cusolverStatus_t)setting("FERRY_STAND_IN_SOLVER_START_ERROR", 0);
    *handle = allocate_or_abort(sizeof **handle);
    **handle = (struct cusolverDnContext){current_context()};
    stand_in_count.solver_objects++;
    return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle) {
    WITH_HANDLE(handle);
    REQUIRE(handle->queued == 0 || handle->context->fault, INVALID,
            "cusolverDnDestroy while the handle's work is queued");
    free(handle);
    stand_in_count.solver_objects--;
    return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream) {
    WITH_HANDLE(handle);
    handle->stream = stream;
    return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnSetDeterministicMode(cusolverDnHandle_t handle,
                                                cusolverDeterministicMode_t mode) {
    WITH_HANDLE(handle);
    handle->is_deterministic = mode == CUSOLVER_DETERMINISTIC_RESULTS;
    return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t *options) {
    LOCKED;
    *options = allocate_or_abort(sizeof **options);
    stand_in_count.solver_objects++;
    return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnDestroyParams(cusolverDnParams_t options) {
    LOCKED;
    free(options);
    stand_in_count.solver_objects--;
    return CUSOLVER_STATUS_SUCCESS;
}

/* ---- The methods. Each has a function that measures and one that runs, with the same first
 * parameters but for `const`. ---- */

/* NOLINTBEGIN(bugprone-macro-parentheses, readability-non-const-parameter) */
#define FIRST cusolverDnHandle_t handle, cusolverDnParams_t options
#define MATRIX(qualifier) cudaDataType type, qualifier void *a, int64_t leading
#define SIZES cudaDataType compute, size_t *device_bytes, size_t *host_bytes
#define WORKSPACES                                                                 \
    cudaDataType compute, void *device_work, size_t device_bytes, void *host_work, \
        size_t host_bytes, int *code
#define TASK(method, m, n, ...) \
    ((void)options, (task){handle, method, compute, {(void *)a, type, m, n, leading}, __VA_ARGS__})
#define MEASURE(task) measure(task, device_bytes, host_bytes)
#define SUBMIT(task) submit(task, device_work, device_bytes, host_work, host_bytes, code)
#define VECTOR(data, type, length) \
    { (void *)(data), type, length, 1, length }
#define REQUIRE_LOWER \
    REQUIRE(triangle == CUBLAS_FILL_MODE_LOWER, INVALID, "the stand-in lacks the upper triangle")

cusolverStatus_t cusolverDnXgetrf_bufferSize(FIRST, int64_t m, int64_t n, MATRIX(const), SIZES) {
    return MEASURE(TASK(LU, m, n, .pivots = NULL));
}

cusolverStatus_t cusolverDnXgetrf(FIRST, int64_t m, int64_t n, MATRIX(), int64_t *pivots,
                                  WORKSPACES) {
    return SUBMIT(TASK(LU, m, n, .pivots = pivots));
}

cusolverStatus_t cusolverDnXpotrf_bufferSize(FIRST, cublasFillMode_t triangle, int64_t n,
                                             MATRIX(const), SIZES) {
    REQUIRE_LOWER;
    return MEASURE(TASK(CHOLESKY, n, n, .pivots = NULL));
}

cusolverStatus_t cusolverDnXpotrf(FIRST, cublasFillMode_t triangle, int64_t n, MATRIX(),
                                  WORKSPACES) {
    REQUIRE_LOWER;
    return SUBMIT(TASK(CHOLESKY, n, n, .pivots = NULL));
}

#define QR_TASK TASK(QR, m, n, VECTOR(weights, weight_type, m < n ? m : n))

cusolverStatus_t cusolverDnXgeqrf_bufferSize(FIRST, int64_t m, int64_t n, MATRIX(const),
                                             cudaDataType weight_type, const void *weights, SIZES) {
    return MEASURE(QR_TASK);
}

cusolverStatus_t cusolverDnXgeqrf(FIRST, int64_t m, int64_t n, MATRIX(), cudaDataType weight_type,
                                  void *weights, WORKSPACES) {
    return SUBMIT(QR_TASK);
}

#define Q_TASK(type)                                                                     \
    (task) {                                                                             \
        handle, FORM_Q, type, {(void *)a, type, m, n, leading}, VECTOR(weights, type, k) \
    }
#define DEFINE_FORM_Q(name, T, type)                                                               \
    cusolverStatus_t name##_bufferSize(cusolverDnHandle_t handle, int m, int n, int k, const T *a, \
                                       int leading, const T *weights, int *length) {               \
        size_t bytes[2] = {0};                                                                     \
        cusolverStatus_t status = measure(Q_TASK(type), &bytes[0], &bytes[1]);                     \
        *length = (int)(bytes[0] / sizeof(T));                                                     \
        return status;                                                                             \
    }                                                                                              \
    cusolverStatus_t name(cusolverDnHandle_t handle, int m, int n, int k, T *a, int leading,       \
                          const T *weights, T *work, int length, int *code) {                      \
        return submit(Q_TASK(type), work, (size_t)length * sizeof(T), NULL, 0, code);              \
    }

DEFINE_FORM_Q(cusolverDnSorgqr, float, CUDA_R_32F)
DEFINE_FORM_Q(cusolverDnDorgqr, double, CUDA_R_64F)
DEFINE_FORM_Q(cusolverDnCungqr, cuComplex, CUDA_C_32F)
DEFINE_FORM_Q(cusolverDnZungqr, cuDoubleComplex, CUDA_C_64F)

#define SVD_PARAMETERS(qualifier)                                                                \
    FIRST, signed char u_job, signed char vh_job, int64_t m, int64_t n, MATRIX(qualifier),       \
        cudaDataType value_type, qualifier void *values, cudaDataType u_type, qualifier void *u, \
        int64_t u_leading, cudaDataType vh_type, qualifier void *vh, int64_t vh_leading
#define SVD_TASK                                                                   \
    TASK(SVD, m, n, VECTOR(values, value_type, n),                                 \
         {(void *)u, u_type, m, u_job == 'A' ? m : n * (u_job == 'S'), u_leading}, \
         {(void *)vh, vh_type, n, n * (vh_job != 'N'), vh_leading}, u_job != 'N')
#define REQUIRE_JOBS                                                                    \
    REQUIRE(u_job == vh_job && (u_job == 'A' || u_job == 'S' || u_job == 'N'), INVALID, \
            "the stand-in lacks these jobs of gesvd")

cusolverStatus_t cusolverDnXgesvd_bufferSize(SVD_PARAMETERS(const), SIZES) {
    REQUIRE_JOBS;
    return MEASURE(SVD_TASK);
}

cusolverStatus_t cusolverDnXgesvd(SVD_PARAMETERS(), WORKSPACES) {
    REQUIRE_JOBS;
    return SUBMIT(SVD_TASK);
}

#define EIGH_PARAMETERS(qualifier)                                                         \
    FIRST, cusolverEigMode_t job, cublasFillMode_t triangle, int64_t n, MATRIX(qualifier), \
        cudaDataType value_type, qualifier void *values
#define EIGH_TASK \
    TASK(EIGH, n, n, VECTOR(values, value_type, n), .with_vectors = job == CUSOLVER_EIG_MODE_VECTOR)

cusolverStatus_t cusolverDnXsyevd_bufferSize(EIGH_PARAMETERS(const), SIZES) {
    REQUIRE_LOWER;
    return MEASURE(EIGH_TASK);
}

cusolverStatus_t cusolverDnXsyevd(EIGH_PARAMETERS(), WORKSPACES) {
    REQUIRE_LOWER;
    return SUBMIT(EIGH_TASK);
}
/* NOLINTEND(bugprone-macro-parentheses, readability-non-const-parameter) */
