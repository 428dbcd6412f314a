/* fy_matmul: from two tensors to batches of matrices in memory. */
#include "ops/matmul/matmul.h"

#include "base/axes.h"
#include "ops/matmul/small.h"
#include "ops/matmul/strips.h"
#include "tensor/task.h"

/* A product of at least this length on every side dwarfs a copy of its operands. */
#define WORTH_A_COPY 256

enum {
    LEFT,
    RIGHT,
    RESULT,
    MATRICES
};

typedef struct batch_axes {
    int count;
    int64_t lengths[FY_MAX_RANK];
    int64_t strides[MATRICES][FY_MAX_RANK];
} batch_axes;

typedef struct product {
    fy_dims batch; /* the broadcast leading axes */
    fy_dims shape; /* of the result */
    fyi_gemm gemm; /* along the first of the axes, without addresses */
    batch_axes axes;
} product;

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
    p->batch.count = 0;
    if (a->count > 2 || b->count > 2) {
        fy_dims a_batch = leading_axes(a);
        fy_dims b_batch = leading_axes(b);
        if (fyi_shape_broadcast("matmul", &a_batch, &b_batch, &p->batch) != FY_OK)
            return refuse_shapes(a, b, "have leading axes that do not broadcast");
    }
    fyi_dims_copy(&p->shape, &p->batch);
    if (a->count > 1)
        p->shape.values[p->shape.count++] = p->gemm.m;
    if (b->count > 1)
        p->shape.values[p->shape.count++] = p->gemm.n;
    return FY_OK;
}

/* A vector is one row, or one column, by the stride that is used. */
static fyi_matrices matrices_of(const fy_tensor *x, int64_t batch_stride) {
    const fyi_layout *layout = fyi_layout_of(x);
    int64_t rank = layout->shape.count;
    return (fyi_matrices){
        {0}, batch_stride, layout->strides[fyi_max(0, rank - 2)], layout->strides[rank - 1]};
}

/* The built-in kernels take any strides, but a copy wins where it brings a GPU's library into play,
 * and for a scattered vector that many rows will read. */
static bool copy_pays(const fy_tensor *x, const fyi_gemm *gemm, int64_t rows, int64_t columns) {
    fyi_matrices matrices = matrices_of(x, 0);
    if (fyi_shape_of(x)->count == 1)
        return matrices.row_stride != 1 && gemm->k >= 32 && gemm->m * gemm->n >= 32;
    return fyi_device_of(x)->capabilities.gpu_shaped && !fyi_layout_repeats(fyi_layout_of(x)) &&
           fyi_min(gemm->k, fyi_min(gemm->m, gemm->n)) >= WORTH_A_COPY &&
           !fyi_matrices_normalize(&matrices, rows, columns) &&
           fyi_gemm_wants_library(fyi_device_of(x), gemm);
}

static const fy_tensor *operand(const fy_tensor *x, const fyi_gemm *gemm, int64_t rows,
                                int64_t columns) {
    const fy_tensor *stored = fyi_task_input(x, gemm->dtype);
    return stored && copy_pays(stored, gemm, rows, columns) ? fyi_contiguous(stored, gemm->dtype)
                                                            : stored;
}

/* Lists the batch's axes, merged where all three tensors allow. There is at least one, and the
 * longest comes first. */
static void list_batch_axes(product *p, const fy_tensor *const *operands) {
    batch_axes *batch = &p->axes;
    int64_t *const lists[] = {batch->strides[LEFT], batch->strides[RIGHT], batch->strides[RESULT]};
    /* A single matrix is a batch of one. */
    batch->count = 1;
    batch->lengths[0] = 1;
    lists[LEFT][0] = lists[RIGHT][0] = lists[RESULT][0] = 0;
    if (p->batch.count == 0)
        return;
    memcpy(batch->lengths, p->batch.values, (size_t)p->batch.count * sizeof(int64_t));
    for (int i = 0; i < MATRICES; i++) {
        fyi_layout leading;
        if (i == RESULT)
            fyi_layout_init(&leading, &p->shape);
        else
            leading = *fyi_layout_of(operands[i]);
        leading.shape.count = i == RESULT ? p->batch.count : fyi_max(0, leading.shape.count - 2);
        fyi_layout_broadcast_strides(&leading, p->batch.count, lists[i]);
    }
    fyi_axes axes = {(int)p->batch.count, batch->lengths, MATRICES, lists};
    batch->count = (int)fyi_max(1, fyi_axes_merge(&axes, 0, axes.rank));
    for (int i = 1; i < batch->count; i++)
        if (batch->lengths[i] > batch->lengths[0])
            fyi_axes_swap(&axes, 0, i);
}

/* Runs one batched product along the first axis for each position along the others. */
static fy_status run_batches(fy_device *device, fyi_gemm gemm, const batch_axes *axes, int count,
                             fyi_manner manner) {
    fyi_matrices *matrices[MATRICES] = {&gemm.a, &gemm.b, &gemm.c};
    if (count == 1)
        return fyi_gemm_run_with(device, &gemm, manner);
    for (int64_t position = 0; position < axes->lengths[count - 1]; position++) {
        FYI_TRY(run_batches(device, gemm, axes, count - 1, manner));
        for (int i = 0; i < MATRICES; i++)
            matrices[i]->address.offset +=
                (size_t)axes->strides[i][count - 1] * fy_dtype_size(gemm.dtype);
    }
    return FY_OK;
}

static fy_status run_product(fy_device *device, const void *description,
                             const fyi_address *addresses, fyi_manner manner) {
    const product *p = description;
    fyi_gemm gemm = p->gemm;
    gemm.c.address = addresses[0];
    gemm.a.address = addresses[1 + LEFT];
    gemm.b.address = addresses[1 + RIGHT];
    return run_batches(device, gemm, &p->axes, p->axes.count, manner);
}

static fy_tensor *multiply(fy_device *device, const fy_tensor *a, const fy_tensor *b, product *p) {
    fyi_gemm *gemm = &p->gemm;
    fy_tensor *result;
    if (fyi_multiply_in_strips(a, b, gemm, &p->shape, &result))
        return result;
    const fy_tensor *operands[] = {operand(a, gemm, gemm->m, gemm->k), NULL};
    if (operands[LEFT])
        operands[RIGHT] = operand(b, gemm, gemm->k, gemm->n);
    if (!operands[RIGHT])
        return NULL;
    list_batch_axes(p, operands);
    gemm->batch = p->axes.lengths[0];
    gemm->a = matrices_of(operands[LEFT], p->axes.strides[LEFT][0]);
    gemm->b = matrices_of(operands[RIGHT], p->axes.strides[RIGHT][0]);
    gemm->c = (fyi_matrices){{0}, p->axes.strides[RESULT][0], gemm->n, 1};
    fyi_task task = {run_product, p, sizeof *p, FYI_COUNT(operands)};
    bool takes_ending = p->axes.count == 1 && fyi_gemm_is_built_in(device, gemm);
    return fyi_task_result(&task, operands, gemm->dtype, &p->shape, takes_ending);
}

/* Turns the operands' common type into the one to multiply in. Integers wrap alike in any width. */
static fy_status widen_for_result(fy_dtype result, fy_dtype *common) {
    if (result == *common || result == FY_BOOL)
        return FY_OK;
    if (fyi_is_inexact(*common) && fyi_is_inexact(result))
        return fyi_promote("matmul", *common, result, common);
    *common = fyi_is_inexact(*common) ? fyi_compute_type(*common) : result;
    return FY_OK;
}

fy_tensor *fy_matmul_with(const fy_tensor *a, const fy_tensor *b,
                          const fy_matmul_options *options) {
    const fy_tensor *operands[] = {a, b};
    fy_device *device = fyi_common_device("matmul", 2, operands);
    fy_matmul_options settings;
    product p;
    fy_dtype common;
    p.gemm.batch = 1;
    p.gemm.alpha = 1;
    p.gemm.beta = 0;
    if (!device || fyi_options_read("matmul", options, &settings, sizeof settings) != FY_OK ||
        measure(fyi_shape_of(a), fyi_shape_of(b), &p) != FY_OK ||
        fyi_common_type("matmul", 2, operands, &common) != FY_OK)
        return NULL;
    fy_dtype dtype = settings.dtype == FY_DEFAULT_TYPE ? common : settings.dtype;
    if (fyi_check_new("matmul", device, &dtype, &p.shape) != FY_OK ||
        widen_for_result(dtype, &common) != FY_OK)
        return NULL;
    if (p.gemm.k == 0 || fyi_shape_size(&p.shape) == 0)
        return fy_zeros(device, dtype, p.shape);
    p.gemm.allow_tf32 = settings.allow_tf32;
    p.gemm.dtype = fyi_product_type(common, 2, operands);
    fy_scope scope = fy_scope_begin();
    fy_tensor *result = fyi_product_is_small(device, p.gemm.dtype, &p.shape, p.gemm.k)
                            ? fyi_small_product(a, b, p.gemm.dtype)
                            : multiply(device, a, b, &p);
    return fyi_finish(scope, p.gemm.dtype == dtype ? result : fy_astype(result, dtype));
}

fy_tensor *fy_matmul(const fy_tensor *a, const fy_tensor *b) {
    return fy_matmul_with(a, b, NULL);
}
