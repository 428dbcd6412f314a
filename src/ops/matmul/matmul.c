/* fy_matmul: from two tensors to batches of matrices in memory. */
#include "ops/matmul/matmul.h"

#include "base/axes.h"
#include "ops/matmul/quantize.h"
#include "ops/matmul/small.h"
#include "ops/matmul/strips.h"
#include "tensor/task.h"

#include "matmul/arguments.h"

/* A product of at least this length on every side dwarfs a copy of its operands. */
#define WORTH_A_COPY 256
#define FEW_LINES 16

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
    fyi_forms forms;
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
static fyi_matrices matrices_of(const fyi_layout *layout, int64_t batch_stride) {
    int64_t rank = layout->shape.count;
    return (fyi_matrices){
        {0}, batch_stride, layout->strides[fyi_max(0, rank - 2)], layout->strides[rank - 1]};
}

/* The built-in kernels take any strides, but a copy wins where it brings a GPU's library into play,
 * and for a scattered vector that many rows will read. */
static bool copy_pays(const fy_tensor *x, const fyi_gemm *gemm, int64_t rows, int64_t columns) {
    fyi_matrices matrices = matrices_of(fyi_layout_of(x), 0);
    if (fyi_shape_of(x)->count == 1)
        return matrices.row_stride != 1 && gemm->k >= 32 && gemm->m * gemm->n >= 32;
    return fyi_device_of(x)->capabilities.gpu_shaped && !fyi_layout_repeats(fyi_layout_of(x)) &&
           fyi_min(gemm->k, fyi_min(gemm->m, gemm->n)) >= WORTH_A_COPY &&
           !fyi_matrices_normalize(&matrices, rows, columns) &&
           fyi_gemm_wants_library(fyi_device_of(x), gemm);
}

static const fy_tensor *operand(const fy_tensor *x, int form, const fyi_gemm *gemm, int64_t rows,
                                int64_t columns) {
    if (form != GEMM_PLAIN)
        return fyi_task_input(x, fyi_dtype_of(x));
    const fy_tensor *stored = fyi_task_input(x, gemm->dtype);
    return stored && copy_pays(stored, gemm, rows, columns) ? fyi_contiguous(stored, gemm->dtype)
                                                            : stored;
}

/* Lists the batch's axes, merged where all three tensors allow. There is at least one, and the
 * longest comes first. */
static void list_batch_axes(product *p, const fyi_layout *const *operands) {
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
            leading = *operands[i];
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
static fy_status run_batches(fy_device *device, fyi_gemm gemm, const product *p, int count,
                             fyi_manner manner) {
    fyi_matrices *matrices[MATRICES] = {&gemm.a, &gemm.b, &gemm.c};
    const int forms[MATRICES] = {p->forms.a, p->forms.b, GEMM_PLAIN};
    if (count == 1)
        return fyi_gemm_run_with(device, &gemm, p->forms, manner);
    for (int64_t position = 0; position < p->axes.lengths[count - 1]; position++) {
        FYI_TRY(run_batches(device, gemm, p, count - 1, manner));
        for (int i = 0; i < MATRICES; i++) {
            int64_t stride = p->axes.strides[i][count - 1];
            matrices[i]->address.offset += forms[i] != GEMM_PLAIN
                                               ? (size_t)FORM_OFFSET(forms[i], stride)
                                               : (size_t)stride * fy_dtype_size(gemm.dtype);
        }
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
    return run_batches(device, gemm, p, p->axes.count, manner);
}

/* The operands are in memory, and `right` is the layout of the second one's values. */
static fy_tensor *queue_product(fy_device *device, const fy_tensor *const *operands,
                                const fyi_layout *right, product *p) {
    fyi_gemm *gemm = &p->gemm;
    const fyi_layout *layouts[] = {fyi_layout_of(operands[LEFT]), right};
    list_batch_axes(p, layouts);
    gemm->batch = p->axes.lengths[0];
    gemm->a = matrices_of(layouts[LEFT], p->axes.strides[LEFT][0]);
    gemm->b = matrices_of(layouts[RIGHT], p->axes.strides[RIGHT][0]);
    gemm->c = (fyi_matrices){{0}, p->axes.strides[RESULT][0], gemm->n, 1};
    fyi_task task = {run_product, p, sizeof *p, FYI_COUNT(layouts)};
    bool is_built_in = p->forms.a || p->forms.b || fyi_gemm_is_built_in(device, gemm);
    return fyi_task_result(&task, operands, gemm->dtype, &p->shape,
                           p->axes.count == 1 && is_built_in);
}

static int form_of(const fy_tensor *x, int64_t lines, const fyi_gemm *gemm) {
    bool repays =
        gemm->k >= FYI_SHORTEST_NARROW && lines >= fyi_divide_up(FYI_FEWEST_NARROW, gemm->k);
    return repays ? fyi_form_of(fyi_dtype_of(x), gemm->dtype) : GEMM_PLAIN;
}

/* Chooses the operands to read where they lie, although they lack the product's type. */
static void choose_forms(const fy_tensor *a, const fy_tensor *b, product *p) {
    fyi_gemm *gemm = &p->gemm;
    /* Bytes beside halves are as exact in f32, which is the type of their sums anyway. */
    bool has_bytes = fy_dtype_size(fyi_dtype_of(a)) == 1 || fy_dtype_size(fyi_dtype_of(b)) == 1;
    if (fyi_is_half(gemm->dtype) && has_bytes)
        gemm->dtype = FY_F32;
    p->forms = (fyi_forms){form_of(a, gemm->m, gemm), form_of(b, gemm->n, gemm)};
    /* A few lines are soon converted, which opens every kernel to a larger, plain matrix. */
    if (p->forms.b == GEMM_PLAIN && gemm->m <= FEW_LINES && gemm->n > FEW_LINES)
        p->forms.a = GEMM_PLAIN;
    if (p->forms.a == GEMM_PLAIN && gemm->n <= FEW_LINES && gemm->m > FEW_LINES)
        p->forms.b = GEMM_PLAIN;
}

static fy_tensor *multiply(fy_device *device, const fy_tensor *a, const fy_tensor *b, product *p) {
    fyi_gemm *gemm = &p->gemm;
    choose_forms(a, b, p);
    fy_tensor *result;
    if (fyi_multiply_in_strips(a, b, gemm, &p->shape, &result))
        return result;
    const fy_tensor *operands[] = {operand(a, p->forms.a, gemm, gemm->m, gemm->k), NULL};
    if (operands[LEFT])
        operands[RIGHT] = operand(b, p->forms.b, gemm, gemm->k, gemm->n);
    return operands[RIGHT] ? queue_product(device, operands, fyi_layout_of(operands[RIGHT]), p)
                           : NULL;
}

/* The blocks in memory, where those of a row follow each other. A GPU needs an even address. */
static const fy_tensor *blocks_in_rows(const fy_tensor *blocks) {
    const fy_tensor *stored = fyi_task_input(blocks, FY_U8);
    if (!stored)
        return NULL;
    const fyi_layout *layout = fyi_layout_of(stored);
    int64_t bytes = layout->shape.values[2];
    bool is_even = fyi_storage_of(stored)->buffer->aligned && layout->offset % 2 == 0;
    bool suits = layout->strides[2] == 1 && layout->strides[0] % bytes == 0 &&
                 (layout->strides[1] == bytes || layout->shape.values[1] == 1) &&
                 (is_even || !fyi_device_of(stored)->capabilities.gpu_shaped);
    if (suits)
        return stored;
    fy_tensor *copy = fyi_empty("linear", fyi_device_of(stored), FY_U8, &layout->shape);
    return fy_assign(copy, stored) == FY_OK ? fyi_contiguous(copy, FY_U8) : NULL;
}

fy_tensor *fyi_multiply_blocks(const fy_tensor *x, const fy_tensor *blocks, int bits) {
    fy_device *device = fyi_device_of(blocks);
    const fy_dims *shape = fyi_shape_of(blocks);
    fyi_layout values = {{2, {shape->values[1] * BLOCK_VALUES, shape->values[0]}}};
    product p = {.gemm = {FY_F32, .alpha = 1}};
    if (measure(fyi_shape_of(x), &values.shape, &p) != FY_OK ||
        fyi_check_new("linear", device, &p.gemm.dtype, &p.shape) != FY_OK)
        return NULL;
    if (p.gemm.k == 0 || fyi_shape_size(&p.shape) == 0)
        return fy_zeros(device, FY_F32, p.shape);
    p.forms = (fyi_forms){form_of(x, p.gemm.m, &p.gemm), bits == 8 ? GEMM_Q8 : GEMM_Q4};
    const fy_tensor *operands[] = {operand(x, p.forms.a, &p.gemm, p.gemm.m, p.gemm.k), NULL};
    if (!operands[LEFT] || !(operands[RIGHT] = blocks_in_rows(blocks)))
        return NULL;
    values.strides[0] = 1;
    values.strides[1] =
        fyi_layout_of(operands[RIGHT])->strides[0] / BLOCK_BYTES(bits) * BLOCK_VALUES;
    return queue_product(device, operands, &values, &p);
}

/* Integers wrap alike in any width. */
fy_status fyi_widen_for_result(const char *operation, fy_dtype result, fy_dtype *common) {
    if (fyi_kind_of(*common) == FYI_KIND_COMPLEX && fyi_kind_of(result) != FYI_KIND_COMPLEX)
        return fyi_fail(FY_ERR_TYPE, "%s: %s cannot hold a complex product", operation,
                        fy_dtype_name(result));
    if (result == *common || result == FY_BOOL)
        return FY_OK;
    if (fyi_is_inexact(*common) && fyi_is_inexact(result))
        return fyi_promote(operation, *common, result, common);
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
        fyi_widen_for_result("matmul", dtype, &common) != FY_OK)
        return NULL;
    if (p.gemm.k == 0 || fyi_shape_size(&p.shape) == 0)
        return fy_zeros(device, dtype, p.shape);
    p.gemm.allow_tf32 = settings.allow_tf32;
    p.gemm.dtype = fyi_product_type(common, 2, operands);
    fy_scope scope = fy_scope_begin();
    fy_tensor *result = fyi_product_is_small(device, p.gemm.dtype, &p.shape, p.gemm.k)
                            ? fyi_small_product(a, b, p.gemm.dtype)
                            : multiply(device, a, b, &p);
    return fyi_finish(scope, fyi_in_type(result, dtype));
}

fy_tensor *fy_matmul(const fy_tensor *a, const fy_tensor *b) {
    return fy_matmul_with(a, b, NULL);
}
