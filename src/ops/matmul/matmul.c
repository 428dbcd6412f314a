/* fy_matmul: from two tensors to batches of matrices in memory. */
#include "ops/matmul/matmul.h"

#include "base/axes.h"
#include "ops/matmul/small.h"
#include "tensor/tensor.h"

/* A product of at least this length on every side dwarfs a copy of its operands. */
#define WORTH_A_COPY 256

enum {
    LEFT,
    RIGHT,
    RESULT,
    MATRICES
};

typedef struct product {
    fy_dims batch; /* the broadcast leading axes */
    fy_dims shape; /* of the result */
    fyi_gemm gemm;
} product;

typedef struct batch_axes {
    int64_t lengths[FY_MAX_RANK];
    int64_t strides[MATRICES][FY_MAX_RANK];
} batch_axes;

static fy_dims leading_axes(const fy_dims *shape) {
    fy_dims leading = *shape;
    leading.count = fyi_max(0, shape->count - 2);
    return leading;
}

static fy_status refuse_shapes(const fy_dims *a, const fy_dims *b, const char *reason) {
    return fyi_fail(FY_ERR_SHAPE, "matmul: shapes %s and %s %s", FYI_DIMS_TEXT(a), FYI_DIMS_TEXT(b),
                    reason);
}

static fy_status measure(const fy_dims *a, const fy_dims *b, product *p) {
    if (a->count == 0 || b->count == 0)
        return refuse_shapes(a, b, "need at least one axis each; use fy_mul for a scalar");
    p->gemm.m = a->count > 1 ? a->values[a->count - 2] : 1;
    p->gemm.n = b->count > 1 ? b->values[b->count - 1] : 1;
    p->gemm.k = a->values[a->count - 1];
    if (p->gemm.k != b->values[fyi_max(0, b->count - 2)])
        return refuse_shapes(a, b, "do not align");
    fy_dims a_batch = leading_axes(a);
    fy_dims b_batch = leading_axes(b);
    if (fyi_shape_broadcast("matmul", &a_batch, &b_batch, &p->batch) != FY_OK)
        return refuse_shapes(a, b, "have leading axes that do not broadcast");
    p->shape = p->batch;
    if (a->count > 1)
        p->shape.values[p->shape.count++] = p->gemm.m;
    if (b->count > 1)
        p->shape.values[p->shape.count++] = p->gemm.n;
    return FY_OK;
}

/* A vector is one row, or one column, by the stride that is used. */
static fyi_matrices matrices_of(const fy_tensor *x) {
    int64_t rank = fyi_shape_of(x)->count;
    return (fyi_matrices){.address = fyi_address_of(x),
                          .row_stride = fyi_layout_of(x)->strides[fyi_max(0, rank - 2)],
                          .column_stride = fyi_layout_of(x)->strides[rank - 1]};
}

/* The built-in kernels take any strides, but a copy wins where it brings a GPU's library into play,
 * and for a scattered vector that many rows will read. */
static bool copy_pays(const fy_tensor *x, const fyi_gemm *gemm, int64_t rows, int64_t columns) {
    fyi_matrices matrices = matrices_of(x);
    if (fyi_shape_of(x)->count == 1)
        return matrices.row_stride != 1 && gemm->k >= 32 && gemm->m * gemm->n >= 32;
    return fyi_device_of(x)->capabilities.gpu_shaped && !fyi_layout_repeats(fyi_layout_of(x)) &&
           fyi_min(gemm->k, fyi_min(gemm->m, gemm->n)) >= WORTH_A_COPY &&
           !fyi_matrices_normalize(&matrices, rows, columns) &&
           fyi_gemm_wants_library(fyi_device_of(x), gemm);
}

static fy_tensor *operand(const fy_tensor *x, const fyi_gemm *gemm, int64_t rows, int64_t columns) {
    if (fyi_dtype_of(x) != gemm->dtype)
        return fyi_contiguous(x, gemm->dtype);
    fy_tensor *stored = fyi_stored(x);
    if (stored && copy_pays(stored, gemm, rows, columns))
        return fyi_contiguous(stored, gemm->dtype);
    return stored;
}

/* Lists the batch's axes, merged where all three tensors allow. There is at least one, and the
 * longest comes first. */
static int list_batch_axes(const product *p, fy_tensor *const *tensors, batch_axes *batch) {
    int64_t *const lists[] = {batch->strides[LEFT], batch->strides[RIGHT], batch->strides[RESULT]};
    /* A single matrix is a batch of one. */
    batch->lengths[0] = 1;
    memcpy(batch->lengths, p->batch.values, (size_t)p->batch.count * sizeof(int64_t));
    for (int i = 0; i < MATRICES; i++) {
        fyi_layout leading = *fyi_layout_of(tensors[i]);
        leading.shape = i == RESULT ? p->batch : leading_axes(&leading.shape);
        lists[i][0] = 0;
        fyi_layout_broadcast_strides(&leading, p->batch.count, lists[i]);
    }
    fyi_axes axes = {(int)p->batch.count, batch->lengths, MATRICES, lists};
    int count = fyi_axes_merge(&axes, 0, axes.rank);
    for (int i = 1; i < count; i++)
        if (batch->lengths[i] > batch->lengths[0])
            fyi_axes_swap(&axes, 0, i);
    return count > 0 ? count : 1;
}

/* Runs one batched product along the first axis for each position along the others. */
static fy_status run_batches(fy_device *device, fyi_gemm gemm, const batch_axes *axes, int count) {
    fyi_matrices *matrices[MATRICES] = {&gemm.a, &gemm.b, &gemm.c};
    if (count == 1) {
        gemm.batch = axes->lengths[0];
        for (int i = 0; i < MATRICES; i++)
            matrices[i]->batch_stride = axes->strides[i][0];
        return fyi_gemm_run(device, &gemm);
    }
    for (int64_t position = 0; position < axes->lengths[count - 1]; position++) {
        FYI_TRY(run_batches(device, gemm, axes, count - 1));
        for (int i = 0; i < MATRICES; i++)
            matrices[i]->address.offset +=
                (size_t)axes->strides[i][count - 1] * fy_dtype_size(gemm.dtype);
    }
    return FY_OK;
}

static fy_tensor *multiply(fy_device *device, const fy_tensor *a, const fy_tensor *b, product *p) {
    fyi_gemm *gemm = &p->gemm;
    fy_tensor *tensors[MATRICES] = {operand(a, gemm, gemm->m, gemm->k)};
    if (tensors[LEFT])
        tensors[RIGHT] = operand(b, gemm, gemm->k, gemm->n);
    if (tensors[RIGHT])
        tensors[RESULT] = fyi_empty("matmul", device, gemm->dtype, &p->shape);
    if (!tensors[RESULT])
        return NULL;
    gemm->a = matrices_of(tensors[LEFT]);
    gemm->b = matrices_of(tensors[RIGHT]);
    gemm->c = (fyi_matrices){fyi_address_of(tensors[RESULT]), 0, gemm->n, 1};
    batch_axes axes;
    int count = list_batch_axes(p, tensors, &axes);
    return run_batches(device, *gemm, &axes, count) == FY_OK ? tensors[RESULT] : NULL;
}

fy_tensor *fy_matmul_with(const fy_tensor *a, const fy_tensor *b,
                          const fy_matmul_options *options) {
    const fy_tensor *operands[] = {a, b};
    fy_device *device = fyi_common_device("matmul", 2, operands);
    fy_matmul_options settings;
    product p = {.gemm = {.batch = 1, .alpha = 1}};
    if (!device || fyi_options_read("matmul", options, &settings, sizeof settings) != FY_OK ||
        measure(fyi_shape_of(a), fyi_shape_of(b), &p) != FY_OK ||
        fyi_common_type("matmul", 2, operands, &p.gemm.dtype) != FY_OK ||
        fyi_check_new("matmul", device, &p.gemm.dtype, &p.shape) != FY_OK)
        return NULL;
    if (p.gemm.k == 0 || fyi_shape_size(&p.shape) == 0)
        return fy_zeros(device, p.gemm.dtype, p.shape);
    p.gemm.allow_tf32 = settings.allow_tf32;
    fy_dtype dtype = p.gemm.dtype;
    p.gemm.dtype = fyi_product_type(dtype, 2, operands);
    fy_scope scope = fy_scope_begin();
    fy_tensor *result = fyi_product_is_small(device, p.gemm.dtype, &p.shape, p.gemm.k)
                            ? fyi_small_product(a, b, p.gemm.dtype)
                            : multiply(device, a, b, &p);
    return fyi_finish(scope, p.gemm.dtype == dtype ? result : fy_astype(result, dtype));
}

fy_tensor *fy_matmul(const fy_tensor *a, const fy_tensor *b) {
    return fy_matmul_with(a, b, NULL);
}
