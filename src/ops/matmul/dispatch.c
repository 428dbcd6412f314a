/* Chooses between a device's library and the built-in kernels. */
#include "ops/matmul/matmul.h"

#include "base/dtype.h"
#include "device/queue.h"
#include "device/watchdog.h"

#include "matmul/arguments.h"

#include <math.h>

/* Multiplications in a product that costs less than a library call. */
#define TINY_PRODUCT 512.0
/* A host BLAS barely uses a second thread on fewer. */
#define SMALL_PRODUCT (128.0 * 128.0 * 128.0)
/* A product is cut at multiples of this, which keeps the pieces aligned. */
#define PIECE_MULTIPLE 64

int fyi_form_of(fy_dtype stored, fy_dtype product) {
    if (product != FY_F32 && product != FY_I32 && product != FY_U32)
        return GEMM_PLAIN;
    if (fyi_is_half(stored) && product == FY_F32)
        return stored == FY_F16 ? GEMM_F16 : GEMM_BF16;
    return stored == FY_I8 ? GEMM_I8 : stored == FY_U8 ? GEMM_U8 : GEMM_PLAIN;
}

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

static bool repays_copies(const fyi_tuning *tuning, const fyi_gemm *gemm) {
    double m = (double)gemm->m;
    double n = (double)gemm->n;
    double k = (double)gemm->k;
    double elements = m * k + k * n + m * n;
    bool cached =
        elements * (double)fy_dtype_size(gemm->dtype) <= (double)tuning->second_cache_bytes;
    int64_t least = cached ? tuning->cached_library_reuse : tuning->library_reuse;
    return fyi_kind_of(gemm->dtype) == FYI_KIND_COMPLEX ||
           ceil(m * n * k / elements) >= (double)least;
}

/* Libraries spread one matrix of results over the device, and so leave it idle when that is a
 * vector or small. The built-in kernels also spread the batch and the inner axis. */
static bool shape_suits_library(const fy_device *device, const fyi_gemm *gemm) {
    double results = (double)gemm->m * (double)gemm->n;
    double product = results * (double)gemm->k;
    if (gemm->m == 1 || gemm->n == 1 || product <= TINY_PRODUCT ||
        product * (double)gemm->batch < (double)fyi_rounding_tuning(device)->library_work)
        return false;
    if ((results <= 64 * 64 && gemm->k >= 16384) || !repays_copies(&device->tuning, gemm))
        return false;
    const fyi_capabilities *can = &device->capabilities;
    return can->gpu_shaped || can->compute_units == 1 || gemm->batch < can->compute_units ||
           product > SMALL_PRODUCT;
}

bool fyi_gemm_wants_library(fy_device *device, const fyi_gemm *gemm) {
    if (!device->backend->gemm || !fyi_is_inexact(gemm->dtype))
        return false;
    if (fyi_is_half(gemm->dtype) && !device->capabilities.gpu_shaped)
        return false;
    return shape_suits_library(device, gemm) && device->backend->gemm_provider(device);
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

static double steps_of(const fyi_gemm *gemm) {
    return (double)gemm->batch * (double)gemm->m * (double)gemm->n *
           ((double)gemm->k * fyi_steps_of(gemm->dtype) + FYI_STEPS_PER_ACCESS);
}

/* The size to halve, if the product is too much for one launch. The inner axis of f16 and bf16
 * stays whole, as they are rounded once. */
static int64_t *size_to_halve(const fyi_tuning *tuning, fyi_gemm *gemm) {
    int64_t *longest = gemm->m >= gemm->n ? &gemm->m : &gemm->n;
    if (!fyi_is_half(gemm->dtype) && gemm->k > fyi_max(tuning->item_turns, 2 * PIECE_MULTIPLE))
        return &gemm->k;
    if (steps_of(gemm) <= (double)tuning->launch_steps)
        return NULL;
    if (gemm->batch > 1)
        return &gemm->batch;
    if (!fyi_is_half(gemm->dtype) && gemm->k > *longest)
        longest = &gemm->k;
    return *longest >= 2 * PIECE_MULTIPLE ? longest : NULL;
}

/* What is left of `whole` after `first`, which is shorter along one axis. */
static fyi_gemm rest_of(const fyi_gemm *whole, const fyi_gemm *first) {
    int64_t batch = first->batch % whole->batch;
    int64_t m = first->m % whole->m;
    int64_t n = first->n % whole->n;
    int64_t k = first->k % whole->k;
    fyi_gemm rest = *whole;
    rest.batch -= batch;
    rest.m -= m;
    rest.n -= n;
    rest.k -= k;
    rest.beta = k > 0 ? 1 : whole->beta;
    fyi_matrices *matrices[] = {&rest.a, &rest.b, &rest.c};
    const int64_t corners[][2] = {{m, k}, {k, n}, {m, n}};
    for (size_t i = 0; i < FYI_COUNT(matrices); i++) {
        fyi_matrices *x = matrices[i];
        int64_t skipped = batch * x->batch_stride + corners[i][0] * x->row_stride +
                          corners[i][1] * x->column_stride;
        x->address.offset += (size_t)skipped * fy_dtype_size(whole->dtype);
    }
    return rest;
}

static fy_status run_by_library(fy_device *device, const fyi_gemm *gemm) {
    fyi_gemm piece = *gemm;
    int64_t *size = size_to_halve(&device->tuning, &piece);
    if (size) {
        *size /= 2;
        if (size != &piece.batch)
            *size -= *size % PIECE_MULTIPLE;
        fyi_gemm rest = rest_of(gemm, &piece);
        FYI_TRY(run_by_library(device, &piece));
        return run_by_library(device, &rest);
    }
    fyi_resource *owners[] = {gemm->a.address.owner, gemm->b.address.owner, gemm->c.address.owner};
    fyi_command command = {FYI_COMMAND_GEMM, .label = "gemm", .steps = steps_of(gemm),
                           .owners = owners, .launch = {NULL, 3, &piece, sizeof piece}};
    FYI_TRY(fyi_queue_submit(device, &command));
    fy_status status = command.was_declined
                           ? fyi_gemm_builtin(device, gemm, (fyi_forms){0}, (fyi_manner){0})
                           : FY_OK;
    fyi_recorder_end_fallback(device);
    return status;
}

static fyi_gemm with_batch_folded(const fyi_gemm *gemm, fyi_forms *forms) {
    bool turns = gemm->batch > 1 && gemm->a.batch_stride == 0 && !GEMM_IN_BLOCKS(forms->b);
    fyi_gemm folded = turns ? fyi_gemm_transposed(gemm) : *gemm;
    if (turns)
        *forms = (fyi_forms){forms->b, forms->a};
    fold_batch(&folded);
    return folded;
}

/* If so, `normal` is the product in the library's form. */
static bool goes_to_library(fy_device *device, const fyi_gemm *folded, fyi_gemm *normal) {
    if (!fyi_gemm_wants_library(device, folded))
        return false;
    const fyi_backend *backend = device->backend;
    *normal = *folded;
    return normalize(normal) &&
           !(backend->gemm_declines && backend->gemm_declines(device, folded->dtype));
}

bool fyi_gemm_is_built_in(fy_device *device, const fyi_gemm *gemm) {
    fyi_gemm folded = with_batch_folded(gemm, &(fyi_forms){0});
    fyi_gemm normal;
    return !goes_to_library(device, &folded, &normal);
}

fy_status fyi_gemm_run_with(fy_device *device, const fyi_gemm *gemm, fyi_forms forms,
                            fyi_manner manner) {
    if (gemm->batch == 0 || gemm->m == 0 || gemm->n == 0)
        return FY_OK;
    fyi_gemm folded = with_batch_folded(gemm, &forms);
    fyi_gemm normal;
    if (forms.a == GEMM_PLAIN && forms.b == GEMM_PLAIN && goes_to_library(device, &folded, &normal))
        return manner.only_compiles ? FY_OK : run_by_library(device, &normal);
    if (!manner.only_compiles)
        fyi_queue_expect(device, steps_of(gemm));
    return fyi_gemm_builtin(device, &folded, forms, manner);
}

fy_status fyi_gemm_run(fy_device *device, const fyi_gemm *gemm) {
    return fyi_gemm_run_with(device, gemm, (fyi_forms){0}, (fyi_manner){0});
}
