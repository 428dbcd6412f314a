/* Products with a dense vector or matrix. kernels/sparse/rows.cl describes the two passes. */
#include "kernel/kernel.h"
#include "ops/sparse/parts.h"

#include "sparse/arguments.h"

#define CPU_SHARE 32768 /* entries and rows for a group, if the result is a vector */
#define CPU_LEAST_SHIFT 12
#define GPU_LEAST_SHIFT 7
#define GPU_MOST_LANES 64
#define GPU_ENTRIES_PER_ITEM 4

/* Contiguous tensors, the last three of the type that the sums have. */
typedef struct operands {
    const fy_tensor *starts;
    const fy_tensor *indices;
    const fy_tensor *values; /* NULL where they are all 1 */
    const fy_tensor *dense;
    const fy_tensor *partials; /* NULL without a first pass */
} operands;

/* `mean` is the number of entries in a typical unit. */
static fy_status shape_for_gpu(fy_device *device, fyi_kernel_call *call, sparse_rows_arguments *a,
                               int64_t mean) {
    size_t size;
    call->group_size = (size_t)fyi_rounding_tuning(device)->group_size;
    call->local_bytes = call->group_size * fy_dtype_size(call->dtype);
    FYI_TRY(fyi_kernel_group_size(device, call, &size));
    int items = (int)size;
    while (a->lanes < fyi_min(a->width, fyi_min(GPU_MOST_LANES, items)))
        a->lanes *= 2;
    while (a->lanes * a->team < items && (int64_t)a->team * GPU_ENTRIES_PER_ITEM < mean)
        a->team *= 2;
    call->groups =
        fyi_divide_up(a->units, items / (a->lanes * a->team)) * fyi_divide_up(a->width, a->lanes);
    return FY_OK;
}

static fy_status run_pass(sparse_rows_arguments a, const operands *in, const fy_tensor *out) {
    int64_t count = fy_size(in->indices);
    a.units = a.blocks ? count >> a.shift : a.rows;
    /* A vector register holds some eight columns. */
    a.share = fyi_divide_up(CPU_SHARE, fyi_divide_up(a.width, 8));
    fyi_kernel_call call = {
        .file = "sparse/rows.cl",
        .entry = "sparse_rows",
        .dtype = fyi_dtype_of(out),
        FYI_ARGUMENTS(sparse_rows_arguments, &a),
        .addresses = {fyi_address_of(in->starts), fyi_address_of(in->indices),
                      fyi_address_or(in->values, in->dense), fyi_address_of(in->dense),
                      fyi_address_or(in->partials, in->dense), fyi_address_of(out)},
        .groups = a.blocks ? a.units : fyi_divide_up(count + a.rows, a.share),
        .steps = (double)(count + a.units) * (double)a.width * FYI_STEPS_PER_ACCESS};
    if (fyi_device_of(out)->capabilities.gpu_shaped)
        FYI_TRY(shape_for_gpu(fyi_device_of(out), &call, &a, count / a.units));
    return fyi_kernel_run(fyi_device_of(out), &call);
}

/* Blocks of about the root of the longest row leave it as many partial sums as loose entries. */
static int block_shift(const fy_device *device, int64_t longest_row) {
    int shift = device->capabilities.gpu_shaped ? GPU_LEAST_SHIFT : CPU_LEAST_SHIFT;
    while (longest_row >> shift >> shift > 2)
        shift++;
    return shift;
}

static fy_tensor *ready_for_sums(const fy_tensor *x, fy_dtype dtype) {
    return fyi_contiguous(x, fyi_type_of_sums(dtype));
}

/* `matrix` has entries, and `out` has elements. */
static fy_status multiply(const char *operation, const fyi_parts *matrix, const fy_tensor *dense,
                          fy_dtype dtype, const fy_tensor *out) {
    int64_t width = fy_ndim(dense) == 2 ? fy_dim(dense, 1) : 1;
    int64_t count = fy_size(matrix->indices);
    sparse_rows_arguments a = {.rows = fy_size(out) / width,
                               .width = width,
                               .row_length = matrix->is_csr ? 0 : fy_dim(dense, 0),
                               .wide = fyi_dtype_of(matrix->indices) == FY_I64,
                               .has_values = matrix->is_csr,
                               .lanes = 1,
                               .team = 1};
    int64_t longest_row = matrix->is_csr ? matrix->longest_row : fyi_min(count, a.row_length);
    a.shift = block_shift(fyi_device_of(out), longest_row);
    operands in = {
        fyi_stored(matrix->is_csr ? matrix->starts
                                  : fyi_row_starts(matrix->indices, a.rows, a.row_length)),
        fyi_stored(matrix->indices), matrix->is_csr ? ready_for_sums(matrix->values, dtype) : NULL,
        ready_for_sums(dense, dtype)};
    if (!in.starts || !in.indices || !in.dense || (matrix->is_csr && !in.values))
        return fyi_last_failure();
    if (longest_row >> a.shift > 1) {
        fy_dims shape = {2, {count >> a.shift, width}};
        fy_tensor *partials = fyi_empty(operation, fyi_device_of(out), fyi_dtype_of(out), &shape);
        if (!partials)
            return fyi_last_failure();
        sparse_rows_arguments first = a;
        first.blocks = 1;
        FYI_TRY(run_pass(first, &in, partials));
        in.partials = partials;
    }
    return run_pass(a, &in, out);
}

static fy_status shape_of_product(const char *operation, const fy_dims *a, const fy_dims *b,
                                  fy_dims *result) {
    const char *reason = NULL;
    if (a->count == 0 || b->count == 0 || b->count > 2)
        reason = "must be at least a vector, and a vector or a matrix";
    else if (a->values[a->count - 1] != b->values[0])
        reason = "do not align";
    if (reason)
        return fyi_fail(FY_ERR_SHAPE, "%s: shapes %s and %s %s", operation, FYI_DIMS_TEXT(a),
                        FYI_DIMS_TEXT(b), reason);
    *result = *a;
    result->count--;
    if (b->count == 2)
        result->values[result->count++] = b->values[1];
    return fyi_shape_check(operation, result, FY_U8);
}

static fy_tensor *product(const char *operation, const void *object, const fy_tensor *dense) {
    const fyi_parts *matrix = fyi_parts_of(operation, object);
    if (!matrix)
        return NULL;
    fy_device *device =
        fyi_common_device(operation, 2, (const fy_tensor *[]){matrix->indices, dense});
    fy_dims shape;
    if (!device ||
        shape_of_product(operation, &matrix->shape, fyi_shape_of(dense), &shape) != FY_OK)
        return NULL;
    fy_dtype dtype = fyi_dtype_of(dense);
    if (matrix->is_csr &&
        fyi_promote(operation, fyi_dtype_of(matrix->values), dtype, &dtype) != FY_OK)
        return NULL;
    if (fy_size(matrix->indices) == 0 || fyi_shape_size(&shape) == 0)
        return fy_zeros(device, dtype, shape);
    fy_scope scope = fy_scope_begin();
    fy_tensor *out = fyi_empty(operation, device, fyi_type_of_sums(dtype), &shape);
    if (!out || multiply(operation, matrix, dense, dtype, out) != FY_OK)
        return fyi_finish(scope, NULL);
    return fyi_finish(scope, fyi_dtype_of(out) == dtype ? out : fy_astype(out, dtype));
}

fy_tensor *fy_sparse_matmul(const fy_sparse *x, const fy_tensor *weights) {
    return product("sparse_matmul", x, weights);
}

fy_tensor *fy_csr_matmul(const fy_csr *a, const fy_tensor *b) {
    return product("csr_matmul", a, b);
}
