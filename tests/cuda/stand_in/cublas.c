/* cuBLAS's general matrix product, as plain loops. It takes every liberty with precision that the
 * caller grants, so that a liberty granted by mistake shows in the result. */
#include "stand_in.h"

#include "dialect/host.h"

#include "common.h"

#include <cublas_v2.h>
#include <stdlib.h>

struct cublasContext {
    CUcontext context;
    CUstream stream;
    cublasMath_t mode;
};

typedef struct number {
    double real;
    double imag;
} number;

/* Column-major, and of `rows` by `columns` after any transposition. */
typedef struct matrices {
    char *data;
    bool transposed;
    int rows;
    int columns;
    int leading;
    long long stride;
} matrices;

typedef struct product {
    CUcontext context;
    cudaDataType type;
    cublasComputeType_t compute;
    bool narrow_sums;
    int batch;
    number alpha;
    number beta;
    matrices a;
    matrices b;
    matrices c;
} product;

static bool is_complex(cudaDataType type) {
    return type == CUDA_C_32F || type == CUDA_C_64F;
}

static size_t part_bytes(cudaDataType type) {
    if (type == CUDA_R_16F || type == CUDA_R_16BF)
        return 2;
    return type == CUDA_R_64F || type == CUDA_C_64F ? 8 : 4;
}

static size_t element_bytes(cudaDataType type) {
    return part_bytes(type) * (is_complex(type) ? 2 : 1);
}

static double load_part(cudaDataType type, const void *at) {
    if (type == CUDA_R_16F)
        return fy_widen_f16(*(const uint16_t *)at);
    if (type == CUDA_R_16BF)
        return fy_widen_bf16(*(const uint16_t *)at);
    return part_bytes(type) == 8 ? *(const double *)at : *(const float *)at;
}

static void store_part(cudaDataType type, void *at, double value) {
    if (type == CUDA_R_16F)
        *(uint16_t *)at = fy_narrow_f16((float)value);
    else if (type == CUDA_R_16BF)
        *(uint16_t *)at = fy_narrow_bf16((float)value);
    else if (part_bytes(type) == 8)
        *(double *)at = value;
    else
        *(float *)at = (float)value;
}

static number load(cudaDataType type, const char *at) {
    return (number){load_part(type, at),
                    is_complex(type) ? load_part(type, at + part_bytes(type)) : 0};
}

static char *element(const product *job, const matrices *m, int batch, int row, int column) {
    long long index =
        m->transposed ? (long long)row * m->leading + column : (long long)column * m->leading + row;
    return m->data + (batch * m->stride + index) * (long long)element_bytes(job->type);
}

/* TF32 keeps ten bits after the point. */
static double to_tf32(double value) {
    return fy_f32_of_bits(fy_bits_of_f32((float)value) & 0xffffe000u);
}

static number load_input(const product *job, const matrices *m, int batch, int row, int column) {
    number value = load(job->type, element(job, m, batch, row, column));
    if (job->compute == CUBLAS_COMPUTE_32F_FAST_TF32)
        return (number){to_tf32(value.real), to_tf32(value.imag)};
    return value;
}

static number multiply_add(const product *job, number a, number b, number sum) {
    sum.real += a.real * b.real;
    if (is_complex(job->type)) {
        sum.real -= a.imag * b.imag;
        sum.imag += a.real * b.imag + a.imag * b.real;
    }
    if (job->narrow_sums) {
        uint16_t narrow;
        store_part(job->type, &narrow, sum.real);
        sum.real = load_part(job->type, &narrow);
    }
    return job->compute == CUBLAS_COMPUTE_64F ? sum : (number){(float)sum.real, (float)sum.imag};
}

static void compute_element(const product *job, int batch, int row, int column) {
    number sum = {0, 0};
    for (int i = 0; i < job->a.columns; i++)
        sum = multiply_add(job, load_input(job, &job->a, batch, row, i),
                           load_input(job, &job->b, batch, i, column), sum);
    sum = multiply_add(job, job->alpha, sum, (number){0, 0});
    char *out = element(job, &job->c, batch, row, column);
    if (job->beta.real != 0 || job->beta.imag != 0)
        sum = multiply_add(job, job->beta, load(job->type, out), sum);
    store_part(job->type, out, sum.real);
    if (is_complex(job->type))
        store_part(job->type, out + part_bytes(job->type), sum.imag);
}

static bool is_valid(const product *job, const matrices *m) {
    size_t bytes = element_bytes(job->type);
    char *last = element(job, m, job->batch - 1, m->rows - 1, m->columns - 1);
    return m->leading >= (m->transposed ? m->columns : m->rows) && m->stride >= 0 &&
           (uintptr_t)m->data % bytes == 0 &&
           is_device_range(job->context, (uintptr_t)m->data, (size_t)(last - m->data) + bytes);
}

static bool are_valid(const product *job) {
    return is_valid(job, &job->a) && is_valid(job, &job->b) && is_valid(job, &job->c);
}

static CUresult run_product(void *work) {
    const product *job = work;
    REQUIRE(are_valid(job), CUDA_ERROR_ILLEGAL_ADDRESS, "memory was freed under a queued product");
    for (int batch = 0; batch < job->batch; batch++)
        for (int column = 0; column < job->c.columns; column++)
            for (int row = 0; row < job->c.rows; row++)
                compute_element(job, batch, row, column);
    return CUDA_SUCCESS;
}

cublasStatus_t cublasCreate(cublasHandle_t *handle) {
    LOCKED;
    if (check_context(__func__) != CUDA_SUCCESS)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    *handle = allocate_or_abort(sizeof **handle);
    (*handle)->context = current_context();
    stand_in_count.blas_handles++;
    return CUBLAS_STATUS_SUCCESS;
}

#define WITH_HANDLE                                                              \
    LOCKED;                                                                      \
    REQUIRE(handle->context == current_context(), CUBLAS_STATUS_NOT_INITIALIZED, \
            "%s outside the handle's context", __func__)

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
    WITH_HANDLE;
    free(handle);
    stand_in_count.blas_handles--;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
    WITH_HANDLE;
    handle->stream = stream;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
    WITH_HANDLE;
    REQUIRE((mode & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION) == CUBLAS_DEFAULT_MATH,
            CUBLAS_STATUS_INVALID_VALUE, "the stand-in lacks math mode %d", mode);
    handle->mode = mode;
    return CUBLAS_STATUS_SUCCESS;
}

const char *cublasGetStatusName(cublasStatus_t status) {
    return status == CUBLAS_STATUS_INVALID_VALUE ? "CUBLAS_STATUS_INVALID_VALUE" : "CUBLAS_STATUS";
}

static bool types_agree(cudaDataType type, cublasComputeType_t compute) {
    if (part_bytes(type) == 8)
        return compute == CUBLAS_COMPUTE_64F;
    return compute == CUBLAS_COMPUTE_32F ||
           (compute == CUBLAS_COMPUTE_32F_FAST_TF32 && part_bytes(type) == 4);
}

cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t a_operation,
                                          cublasOperation_t b_operation, int m, int n, int k,
                                          const void *alpha, const void *a, cudaDataType a_type,
                                          int lda, long long a_stride, const void *b,
                                          cudaDataType b_type, int ldb, long long b_stride,
                                          const void *beta, void *c, cudaDataType type, int ldc,
                                          long long c_stride, int batch,
                                          cublasComputeType_t compute, cublasGemmAlgo_t algorithm) {
    WITH_HANDLE;
    if (handle->context->fault || check_stream(__func__, handle->stream))
        return CUBLAS_STATUS_EXECUTION_FAILED;
    REQUIRE(a_type == type && b_type == type && types_agree(type, compute) &&
                algorithm == CUBLAS_GEMM_DEFAULT,
            CUBLAS_STATUS_NOT_SUPPORTED, "a product of type %d computed as %d", type, compute);
    if (type == CUDA_R_16BF && handle->context->architecture < 80)
        return CUBLAS_STATUS_NOT_SUPPORTED;
    if (type == CUDA_R_32F && setting("FERRY_STAND_IN_TF32", 0))
        compute = CUBLAS_COMPUTE_32F_FAST_TF32;
    cudaDataType scalar_type = part_bytes(type) == 2 ? CUDA_R_32F : type;
    product job = {
        .context = handle->context,
        .type = type,
        .compute = compute,
        .narrow_sums = part_bytes(type) == 2 && handle->mode == CUBLAS_DEFAULT_MATH,
        .batch = batch,
        .alpha = load(scalar_type, alpha),
        .beta = load(scalar_type, beta),
        .a = {(char *)a, a_operation != CUBLAS_OP_N, m, k, lda, a_stride},
        .b = {(char *)b, b_operation != CUBLAS_OP_N, k, n, ldb, b_stride},
        .c = {c, false, m, n, ldc, c_stride},
    };
    REQUIRE(m > 0 && n > 0 && k > 0 && batch > 0 && are_valid(&job) && (batch == 1 || c_stride > 0),
            CUBLAS_STATUS_INVALID_VALUE,
            "%d products of m %d, n %d, k %d with leading dimensions %d, %d, %d do not fit", batch,
            m, n, k, lda, ldb, ldc);
    enqueue(handle->stream, run_product, memcpy(allocate_or_abort(sizeof job), &job, sizeof job));
    stand_in_count.products++;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t a_operation,
                            cublasOperation_t b_operation, int m, int n, int k, const void *alpha,
                            const void *a, cudaDataType a_type, int lda, const void *b,
                            cudaDataType b_type, int ldb, const void *beta, void *c,
                            cudaDataType type, int ldc, cublasComputeType_t compute,
                            cublasGemmAlgo_t algorithm) {
    return cublasGemmStridedBatchedEx(handle, a_operation, b_operation, m, n, k, alpha, a, a_type,
                                      lda, 0, b, b_type, ldb, 0, beta, c, type, ldc, 0, 1, compute,
                                      algorithm);
}
