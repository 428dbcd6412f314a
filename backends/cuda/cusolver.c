/* Factorisations through cuSOLVER, one matrix of a stack after another. */
#include "cuda/card.h"

#include "device/factoring.h"
#include "platform/config.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

/* The work on one matrix. While it only measures, the library sets the two sizes and gets no
 * memory. */
typedef struct call {
    const fyi_cusolver_api *api;
    cusolverDnHandle_t handle;
    cusolverDnParams_t options;
    const fyi_factoring *task;
    cudaDataType type;
    cudaDataType real_type;
    bool measures;
    size_t device_bytes;
    size_t host_bytes;
    void *device_work;
    void *host_work;
    void *a;
    void *results[3];
    int *code;
} call;

static bool load(fyi_card *card, int toolkit, fyi_reason *reason) {
    return fyi_cusolver_load(&card->cusolver.api, fyi_config()->cusolver_library, toolkit, reason);
}

fyi_provider *fyi_cuda_factor_library(fy_device *device) {
    fyi_card *card = device->state;
    return fyi_cuda_find(device, &card->cusolver.library, "cuSOLVER", load);
}

/* ---- The methods ---- */

static cusolverStatus_t lu(call *c) {
    int64_t m = c->task->m;
    int64_t n = c->task->n;
    if (c->measures)
        return c->api->cusolverDnXgetrf_bufferSize(c->handle, c->options, m, n, c->type, NULL, m,
                                                   c->type, &c->device_bytes, &c->host_bytes);
    return c->api->cusolverDnXgetrf(c->handle, c->options, m, n, c->type, c->a, m, c->results[0],
                                    c->type, c->device_work, c->device_bytes, c->host_work,
                                    c->host_bytes, c->code);
}

static cusolverStatus_t cholesky(call *c) {
    int64_t n = c->task->n;
    if (c->measures)
        return c->api->cusolverDnXpotrf_bufferSize(c->handle, c->options, CUBLAS_FILL_MODE_LOWER, n,
                                                   c->type, NULL, n, c->type, &c->device_bytes,
                                                   &c->host_bytes);
    return c->api->cusolverDnXpotrf(c->handle, c->options, CUBLAS_FILL_MODE_LOWER, n, c->type, c->a,
                                    n, c->type, c->device_work, c->device_bytes, c->host_work,
                                    c->host_bytes, c->code);
}

static cusolverStatus_t qr(call *c) {
    int64_t m = c->task->m;
    int64_t n = c->task->n;
    if (c->measures)
        return c->api->cusolverDnXgeqrf_bufferSize(c->handle, c->options, m, n, c->type, NULL, m,
                                                   c->type, NULL, c->type, &c->device_bytes,
                                                   &c->host_bytes);
    return c->api->cusolverDnXgeqrf(c->handle, c->options, m, n, c->type, c->a, m, c->type,
                                    c->results[0], c->type, c->device_work, c->device_bytes,
                                    c->host_work, c->host_bytes, c->code);
}

#define FORM_Q(name)                                                                        \
    (c->measures ? c->api->name##_bufferSize(c->handle, m, n, k, NULL, m, NULL, &length)    \
                 : c->api->name(c->handle, m, n, k, c->a, m, c->results[0], c->device_work, \
                                length, c->code))

/* These functions count their workspace in elements. */
static cusolverStatus_t form_q(call *c) {
    fy_dtype dtype = c->task->dtype;
    int m = (int)c->task->m;
    int n = (int)c->task->n;
    int k = (int)c->task->count;
    int length = (int)(c->device_bytes / fy_dtype_size(dtype));
    cusolverStatus_t status = dtype == FY_F32   ? FORM_Q(cusolverDnSorgqr)
                              : dtype == FY_F64 ? FORM_Q(cusolverDnDorgqr)
                              : dtype == FY_C64 ? FORM_Q(cusolverDnCungqr)
                                                : FORM_Q(cusolverDnZungqr);
    if (length < 0)
        return CUSOLVER_STATUS_NOT_SUPPORTED;
    c->device_bytes = (size_t)length * fy_dtype_size(dtype);
    return status;
}

static cusolverStatus_t svd(call *c) {
    int64_t m = c->task->m;
    int64_t n = c->task->n;
    signed char job = (signed char)(c->task->count == 0 ? 'N' : c->task->full ? 'A' : 'S');
    if (c->measures)
        return c->api->cusolverDnXgesvd_bufferSize(
            c->handle, c->options, job, job, m, n, c->type, NULL, m, c->real_type, NULL, c->type,
            NULL, m, c->type, NULL, n, c->type, &c->device_bytes, &c->host_bytes);
    return c->api->cusolverDnXgesvd(c->handle, c->options, job, job, m, n, c->type, c->a, m,
                                    c->real_type, c->results[0], c->type, c->results[1], m, c->type,
                                    c->results[2], n, c->type, c->device_work, c->device_bytes,
                                    c->host_work, c->host_bytes, c->code);
}

static cusolverStatus_t eigh(call *c) {
    int64_t n = c->task->n;
    cusolverEigMode_t job = c->task->count ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR;
    if (c->measures)
        return c->api->cusolverDnXsyevd_bufferSize(
            c->handle, c->options, job, CUBLAS_FILL_MODE_LOWER, n, c->type, NULL, n, c->real_type,
            NULL, c->type, &c->device_bytes, &c->host_bytes);
    return c->api->cusolverDnXsyevd(c->handle, c->options, job, CUBLAS_FILL_MODE_LOWER, n, c->type,
                                    c->a, n, c->real_type, c->results[0], c->type, c->device_work,
                                    c->device_bytes, c->host_work, c->host_bytes, c->code);
}

static cusolverStatus_t (*const methods[FYI_EIG + 1])(call *) = {
    [FYI_LU] = lu,         [FYI_CHOLESKY] = cholesky, [FYI_QR] = qr,
    [FYI_FORM_Q] = form_q, [FYI_SVD] = svd,           [FYI_EIGH] = eigh};

/* ---- The handle. From here on the mutex is held and the context is current. ---- */

static void destroy_handle(fyi_cusolver *solver) {
    if (solver->options)
        solver->api.cusolverDnDestroyParams(solver->options);
    if (solver->handle)
        solver->api.cusolverDnDestroy(solver->handle);
    solver->options = NULL;
    solver->handle = NULL;
}

static cusolverStatus_t create_handle(fyi_card *card) {
    fyi_cusolver *solver = &card->cusolver;
    const fyi_cusolver_api *api = &solver->api;
    cusolverDnHandle_t handle;
    cusolverDnParams_t options;
    cusolverStatus_t status = api->cusolverDnCreate(&handle);
    if (status != CUSOLVER_STATUS_SUCCESS)
        return status;
    solver->handle = handle;
    status = api->cusolverDnSetStream(handle, card->stream);
    if (status == CUSOLVER_STATUS_SUCCESS)
        status = api->cusolverDnSetDeterministicMode(handle, CUSOLVER_DETERMINISTIC_RESULTS);
    if (status == CUSOLVER_STATUS_SUCCESS)
        status = api->cusolverDnCreateParams(&options);
    if (status == CUSOLVER_STATUS_SUCCESS)
        solver->options = options;
    else
        destroy_handle(solver);
    return status;
}

/* ---- A stack ---- */

/* cuSOLVER hides the fault of an earlier kernel behind codes of its own. */
static fy_status explain(fy_device *device, const fyi_factoring *task, fy_status failure,
                         cusolverStatus_t status) {
    const fyi_card *card = device->state;
    FYI_TRY(fyi_cuda_check(device, task->operation, fyi_driver.cuStreamSynchronize(card->stream)));
    return fyi_fail(
        failure, "%s on %s: cuSOLVER gave error %d for (%" PRId64 ", %" PRId64 ") in %s",
        task->operation, device->name, status, task->m, task->n, fy_dtype_name(task->dtype));
}

/* A size whose workspace would overflow the library's own integers is an invalid value to it. */
static fy_status measure(fy_device *device, call *c) {
    fyi_card *card = device->state;
    cusolverStatus_t status = card->cusolver.handle ? CUSOLVER_STATUS_SUCCESS : create_handle(card);
    c->handle = card->cusolver.handle;
    c->options = card->cusolver.options;
    c->measures = true;
    if (status == CUSOLVER_STATUS_SUCCESS)
        status = methods[c->task->method](c);
    c->measures = false;
    if (status == CUSOLVER_STATUS_SUCCESS)
        return FY_OK;
    bool declines = status == CUSOLVER_STATUS_NOT_SUPPORTED ||
                    status == CUSOLVER_STATUS_ARCH_MISMATCH ||
                    status == CUSOLVER_STATUS_INVALID_VALUE;
    fy_status failure = status == CUSOLVER_STATUS_ALLOC_FAILED ? FY_ERR_MEMORY : FY_ERR_DRIVER;
    return explain(device, c->task, declines ? FY_ERR_UNAVAILABLE : failure, status);
}

/* Of each matrix's share of the first result. */
static size_t value_bytes(const fyi_factoring *task) {
    size_t k = (size_t)fyi_min(task->m, task->n);
    if (task->method == FYI_LU)
        return k * sizeof(int64_t);
    if (task->method == FYI_QR || task->method == FYI_FORM_Q)
        return (size_t)task->count * fy_dtype_size(task->dtype);
    return k * fy_dtype_size(fyi_real_type(task->dtype));
}

static cusolverStatus_t factor_one(call *c, size_t index) {
    const fyi_factoring *task = c->task;
    size_t column = (size_t)task->m * fy_dtype_size(task->dtype);
    size_t row = (size_t)task->n * fy_dtype_size(task->dtype);
    const size_t bytes[] = {value_bytes(task), column * (size_t)task->count, row * (size_t)task->n};
    for (size_t i = 0; i < FYI_COUNT(bytes); i++)
        c->results[i] = fyi_cuda_memory_at(task->results[i], index * bytes[i]);
    c->a = fyi_cuda_memory_at(task->a, index * column * (size_t)task->n);
    c->code = fyi_cuda_memory_at(task->codes, index * sizeof(int));
    return methods[task->method](c);
}

/* Nothing says when the library is done with a workspace on the host, so each matrix that has one
 * is waited for. Once it has begun, no failure is one of memory: the task could not run again. */
static fy_status factor_all(fy_device *device, call *c) {
    const fyi_card *card = device->state;
    const fyi_factoring *task = c->task;
    FYI_TRY(measure(device, c));
    if (c->device_bytes > task->workspace_bytes)
        return explain(device, task, FY_ERR_DRIVER, CUSOLVER_STATUS_INVALID_VALUE);
    c->device_work = fyi_cuda_memory_at(task->workspace, 0);
    if (c->host_bytes > 0 && !(c->host_work = fyi_allocate(c->host_bytes)))
        return FY_ERR_MEMORY;
    cusolverStatus_t status = CUSOLVER_STATUS_SUCCESS;
    for (int64_t index = 0; index < task->batch && status == CUSOLVER_STATUS_SUCCESS; index++) {
        status = factor_one(c, (size_t)index);
        if (c->host_work && fyi_driver.cuStreamSynchronize(card->stream) != CUDA_SUCCESS)
            status = CUSOLVER_STATUS_EXECUTION_FAILED;
    }
    bool succeeded = status == CUSOLVER_STATUS_SUCCESS;
    if (!succeeded)
        explain(device, task, FY_ERR_DRIVER, status);
    free(c->host_work);
    return succeeded ? FY_OK : FY_ERR_DRIVER;
}

static cudaDataType type_of(fy_dtype dtype) {
    if (fyi_kind_of(dtype) == FYI_KIND_COMPLEX)
        return dtype == FY_C64 ? CUDA_C_32F : CUDA_C_64F;
    return dtype == FY_F32 ? CUDA_R_32F : CUDA_R_64F;
}

static fy_status with_library(fy_device *device, fy_status (*work)(fy_device *, call *), call *c) {
    fyi_card *card = device->state;
    const fyi_factoring *task = c->task;
    /* Parts of the library index a matrix with 32 bits. */
    if (!methods[task->method] ||
        (double)task->m * (double)fyi_max(task->n, task->count) > INT_MAX ||
        !fyi_cuda_factor_library(device))
        return fyi_fail(FY_ERR_UNAVAILABLE, "%s: cuSOLVER does not take it", task->operation);
    c->api = &card->cusolver.api;
    c->type = type_of(task->dtype);
    c->real_type = type_of(fyi_real_type(task->dtype));
    fyi_lock(&card->cusolver.library.mutex);
    fyi_visit visit = fyi_cuda_enter(card);
    fy_status status = visit.result == CUDA_SUCCESS
                           ? work(device, c)
                           : fyi_cuda_check(device, task->operation, visit.result);
    fyi_cuda_leave(visit);
    fyi_unlock(&card->cusolver.library.mutex);
    return status;
}

fy_status fyi_cuda_factor_workspace(fy_device *device, fyi_factoring *task) {
    call c = {.task = task};
    FYI_TRY(with_library(device, measure, &c));
    task->workspace_bytes = c.device_bytes;
    return FY_OK;
}

fy_status fyi_cuda_factor(fy_device *device, fyi_factoring *task) {
    return with_library(device, factor_all, &(call){.task = task});
}

void fyi_cuda_release_solver(fyi_card *card) {
    fyi_lock(&card->cusolver.library.mutex);
    if (card->cusolver.handle)
        fyi_driver.cuStreamSynchronize(card->stream);
    destroy_handle(&card->cusolver);
    fyi_unlock(&card->cusolver.library.mutex);
}
