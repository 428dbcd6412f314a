/* Chooses between a device's library and the built-in kernels. */
#include "ops/matmul.h"

#include "base/dtype.h"
#include "device/queue.h"

/* Multiplications in a product that costs less than a library call. */
#define TINY_PRODUCT 512.0
/* A host BLAS barely uses a second thread on fewer. */
#define SMALL_PRODUCT (128.0 * 128.0 * 128.0)
/* From here on, a host BLAS is at least as fast as the built-in kernel. */
#define LARGE_PRODUCT (1024.0 * 1024.0 * 1024.0)

static fyi_matrices transposed(fyi_matrices x) {
    return (fyi_matrices){x.address, x.batch_stride, x.column_stride, x.row_stride};
}

fyi_gemm fyi_gemm_transposed(const fyi_gemm *gemm) {
    fyi_gemm result = *gemm;
    result.m = gemm->n;
    result.n = gemm->m;
    result.a = transposed(gemm->b);
    result.b = transposed(gemm->a);
    result.c = transposed(gemm->c);
    return result;
}

bool fyi_matrices_normalize(fyi_matrices *x, int64_t rows, int64_t columns) {
    if (columns == 1)
        x->column_stride = 1;
    if (rows == 1)
        x->row_stride = x->column_stride == 1 ? columns : 1;
    if (x->column_stride == 1)
        return x->row_stride >= columns && x->batch_stride >= 0;
    return x->row_stride == 1 && x->column_stride >= rows && x->batch_stride >= 0;
}

/* Where a side is short, a BLAS spends its time on copies that the built-in kernel does not make.
 * On vectors of 32 bytes, the widest it is built for, that kernel also wins on modest sizes. */
static bool cpu_kernel_wins(const fyi_capabilities *device, const fyi_gemm *gemm, double product) {
    if (device->gpu_shaped || (gemm->dtype != FY_F32 && gemm->dtype != FY_F64))
        return false;
    int64_t shortest = fyi_min(gemm->k, fyi_min(gemm->m, gemm->n));
    return device->vector_bytes == 32 ? shortest <= 64 || product <= LARGE_PRODUCT : shortest <= 16;
}

/* Libraries spread one matrix of results over the device, and so leave it idle when that is a
 * vector or small. The built-in kernels also spread the batch and the inner axis. */
static bool shape_suits_library(const fyi_capabilities *device, const fyi_gemm *gemm) {
    double results = (double)gemm->m * (double)gemm->n;
    double product = results * (double)gemm->k;
    if (gemm->m == 1 || gemm->n == 1 || product <= TINY_PRODUCT)
        return false;
    if ((results <= 64 * 64 && gemm->k >= 16384) || cpu_kernel_wins(device, gemm, product))
        return false;
    return device->gpu_shaped || device->compute_units == 1 ||
           gemm->batch < device->compute_units || product > SMALL_PRODUCT;
}

bool fyi_gemm_wants_library(fy_device *device, const fyi_gemm *gemm) {
    if (!device->backend->gemm || !fyi_is_inexact(gemm->dtype))
        return false;
    if (fyi_is_half(gemm->dtype) && !device->capabilities.gpu_shaped)
        return false;
    return shape_suits_library(&device->capabilities, gemm) &&
           device->backend->gemm_provider(device);
}

typedef struct library_call {
    fy_device *device;
    fyi_gemm gemm;
    bool done;
} library_call;

static fy_status call_library(void *context) {
    library_call *call = context;
    return call->device->backend->gemm(call->device, &call->gemm, &call->done);
}

static bool normalize(fyi_gemm *gemm) {
    if (gemm->c.column_stride != 1)
        *gemm = fyi_gemm_transposed(gemm);
    if (gemm->batch == 1)
        gemm->a.batch_stride = gemm->b.batch_stride = gemm->c.batch_stride = 0;
    return fyi_matrices_normalize(&gemm->a, gemm->m, gemm->k) &&
           fyi_matrices_normalize(&gemm->b, gemm->k, gemm->n) &&
           fyi_matrices_normalize(&gemm->c, gemm->m, gemm->n) && gemm->c.column_stride == 1;
}

/* Stacked matrices that meet one b are the rows of a single taller product. */
static void fold_batch(fyi_gemm *gemm) {
    if (gemm->batch == 1 || gemm->b.batch_stride != 0)
        return;
    if (gemm->m == 1) {
        gemm->a.row_stride = gemm->a.batch_stride;
        gemm->c.row_stride = gemm->c.batch_stride;
    }
    if (gemm->a.batch_stride == gemm->m * gemm->a.row_stride &&
        gemm->c.batch_stride == gemm->m * gemm->c.row_stride) {
        gemm->m *= gemm->batch;
        gemm->batch = 1;
    }
}

fy_status fyi_gemm_run(fy_device *device, const fyi_gemm *gemm) {
    if (gemm->batch == 0 || gemm->m == 0 || gemm->n == 0)
        return FY_OK;
    fyi_gemm folded =
        gemm->batch > 1 && gemm->a.batch_stride == 0 ? fyi_gemm_transposed(gemm) : *gemm;
    fold_batch(&folded);
    library_call call = {device, folded, false};
    if (normalize(&call.gemm) && fyi_gemm_wants_library(device, &call.gemm))
        FYI_TRY(fyi_queue_submit(device, "gemm", call_library, &call));
    return call.done ? FY_OK : fyi_gemm_builtin(device, &folded);
}
