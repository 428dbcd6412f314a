/* Matrix products through cuBLAS. */
#include "cuda/card.h"

#include "platform/config.h"

#include <limits.h>

/* cuBLAS is column-major, and so sees each row-major matrix as its transpose. */
typedef struct operand {
    void *pointer;
    cublasOperation_t operation;
    int leading;
    long long batch_stride;
} operand;

/* Complex in either precision; cuBLAS reads only the real part for a real product. */
typedef union scalar {
    _Alignas(16) float narrow[2];
    double wide[2];
} scalar;

typedef struct product {
    cudaDataType type;
    cublasComputeType_t compute;
    scalar alpha;
    scalar beta;
    operand a;
    operand b;
    operand c;
} product;

static bool choose_types(const fyi_gemm *gemm, product *call) {
    cublasComputeType_t single =
        gemm->allow_tf32 ? CUBLAS_COMPUTE_32F_FAST_TF32 : CUBLAS_COMPUTE_32F;
    const struct {
        fy_dtype dtype;
        cudaDataType type;
        cublasComputeType_t compute;
    } rows[] = {
        {FY_F32, CUDA_R_32F, single},
        {FY_C64, CUDA_C_32F, single},
        {FY_F16, CUDA_R_16F, CUBLAS_COMPUTE_32F},
        {FY_BF16, CUDA_R_16BF, CUBLAS_COMPUTE_32F},
        {FY_F64, CUDA_R_64F, CUBLAS_COMPUTE_64F},
        {FY_C128, CUDA_C_64F, CUBLAS_COMPUTE_64F},
    };
    for (size_t i = 0; i < FYI_COUNT(rows); i++) {
        if (rows[i].dtype == gemm->dtype) {
            call->type = rows[i].type;
            call->compute = rows[i].compute;
            return true;
        }
    }
    return false;
}

static scalar scalar_of(double value, cublasComputeType_t compute) {
    if (compute == CUBLAS_COMPUTE_64F)
        return (scalar){.wide = {value, 0}};
    return (scalar){.narrow = {(float)value, 0}};
}

static bool describe_operand(const fyi_gemm *gemm, const fyi_matrices *matrices, int64_t rows,
                             int64_t columns, operand *result) {
    bool row_major = matrices->column_stride == 1;
    int64_t leading = row_major ? matrices->row_stride : matrices->column_stride;
    /* The stride of an axis of length 1 means nothing, but cuBLAS checks it all the same. */
    if ((row_major ? rows : columns) == 1)
        leading = row_major ? columns : rows;
    CUdeviceptr pointer = fyi_cuda_pointer(matrices->address);
    *result = (operand){
        .pointer = (void *)(uintptr_t)pointer, /* NOLINT(performance-no-int-to-ptr) */
        .operation = row_major ? CUBLAS_OP_N : CUBLAS_OP_T,
        .leading = (int)leading,
        .batch_stride = matrices->batch_stride,
    };
    return rows <= INT_MAX && columns <= INT_MAX && leading <= INT_MAX &&
           (gemm->batch == 1 || matrices->batch_stride >= 0) &&
           pointer % fy_dtype_size(gemm->dtype) == 0;
}

/* False for a product that cuBLAS cannot take. */
static bool describe_product(const fyi_gemm *gemm, product *call) {
    if (gemm->batch > INT_MAX || !choose_types(gemm, call))
        return false;
    call->alpha = scalar_of(gemm->alpha, call->compute);
    call->beta = scalar_of(gemm->beta, call->compute);
    return describe_operand(gemm, &gemm->a, gemm->m, gemm->k, &call->a) &&
           describe_operand(gemm, &gemm->b, gemm->k, gemm->n, &call->b) &&
           describe_operand(gemm, &gemm->c, gemm->m, gemm->n, &call->c);
}

static bool load(fyi_card *card, int toolkit, fyi_reason *reason) {
    return fyi_cublas_load(&card->blas.api, fyi_config()->cublas_library, toolkit, reason);
}

const char *fyi_cuda_gemm_provider(fy_device *device) {
    fyi_card *card = device->state;
    const fyi_provider *found = fyi_cuda_find(device, &card->blas.library, "cuBLAS", load);
    return found ? found->name : NULL;
}

static cublasStatus_t create_handle(fyi_card *card) {
    const fyi_cublas_api *api = &card->blas.api;
    cublasHandle_t handle;
    cublasStatus_t status = api->cublasCreate(&handle);
    if (status != CUBLAS_STATUS_SUCCESS)
        return status;
    status = api->cublasSetStream(handle, card->stream);
    /* Otherwise the partial sums of a 16-bit product may be added in 16 bits. */
    if (status == CUBLAS_STATUS_SUCCESS)
        status = api->cublasSetMathMode(handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
    if (status == CUBLAS_STATUS_SUCCESS)
        card->blas.handle = handle;
    else
        api->cublasDestroy(handle);
    return status;
}

/* c' = b' a', so the operands change places. */
static cublasStatus_t multiply(const fyi_blas *blas, const fyi_gemm *gemm, const product *call) {
    const operand *a = &call->a;
    const operand *b = &call->b;
    const operand *c = &call->c;
    if (gemm->batch == 1)
        return blas->api.cublasGemmEx(
            blas->handle, b->operation, a->operation, (int)gemm->n, (int)gemm->m, (int)gemm->k,
            &call->alpha, b->pointer, call->type, b->leading, a->pointer, call->type, a->leading,
            &call->beta, c->pointer, call->type, c->leading, call->compute, CUBLAS_GEMM_DEFAULT);
    return blas->api.cublasGemmStridedBatchedEx(
        blas->handle, b->operation, a->operation, (int)gemm->n, (int)gemm->m, (int)gemm->k,
        &call->alpha, b->pointer, call->type, b->leading, b->batch_stride, a->pointer, call->type,
        a->leading, a->batch_stride, &call->beta, c->pointer, call->type, c->leading,
        c->batch_stride, (int)gemm->batch, call->compute, CUBLAS_GEMM_DEFAULT);
}

/* With the mutex held and the context current. */
static fy_status run(fy_device *device, const fyi_gemm *gemm, const product *call, bool *done) {
    fyi_card *card = device->state;
    fyi_blas *blas = &card->blas;
    cublasStatus_t status = blas->handle ? CUBLAS_STATUS_SUCCESS : create_handle(card);
    if (status == CUBLAS_STATUS_SUCCESS)
        status = multiply(blas, gemm, call);
    *done = status == CUBLAS_STATUS_SUCCESS;
    if (*done || status == CUBLAS_STATUS_NOT_SUPPORTED || status == CUBLAS_STATUS_ARCH_MISMATCH)
        return FY_OK;
    /* cuBLAS hides the fault of an earlier kernel behind codes of its own. */
    FYI_TRY(fyi_cuda_check(device, "matmul", fyi_driver.cuStreamSynchronize(card->stream)));
    /* A library that does not start, as happens when memory is short, is tried again next time. */
    if (!blas->handle && status != CUBLAS_STATUS_ALLOC_FAILED)
        return FY_OK;
    return fyi_fail(status == CUBLAS_STATUS_ALLOC_FAILED ? FY_ERR_MEMORY : FY_ERR_DRIVER,
                    "matmul on %s: cuBLAS gave %s for %lld of (%lld, %lld) by (%lld, %lld) in %s",
                    device->name, blas->api.cublasGetStatusName(status), (long long)gemm->batch,
                    (long long)gemm->m, (long long)gemm->k, (long long)gemm->k, (long long)gemm->n,
                    fy_dtype_name(gemm->dtype));
}

fy_status fyi_cuda_gemm(fy_device *device, const fyi_gemm *gemm, bool *done) {
    fyi_card *card = device->state;
    product call;
    *done = false;
    if (!describe_product(gemm, &call) || !fyi_cuda_gemm_provider(device))
        return FY_OK;
    fyi_lock(&card->blas.library.mutex);
    fyi_visit visit = fyi_cuda_enter(card);
    fy_status status = visit.result == CUDA_SUCCESS
                           ? run(device, gemm, &call, done)
                           : fyi_cuda_check(device, "matmul", visit.result);
    fyi_cuda_leave(visit);
    fyi_unlock(&card->blas.library.mutex);
    return status;
}

void fyi_cuda_release_blas(fyi_card *card) {
    fyi_blas *blas = &card->blas;
    fyi_lock(&blas->library.mutex);
    if (blas->handle) {
        fyi_driver.cuStreamSynchronize(card->stream);
        blas->api.cublasDestroy(blas->handle);
        blas->handle = NULL;
    }
    fyi_unlock(&blas->library.mutex);
}
