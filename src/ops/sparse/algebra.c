/* Arithmetic on CSR matrices. */
#include "ops/sparse/runs.h"

#include <inttypes.h>

#define MOST_INSERTION_TURNS (1 << 19) /* for a row of a product; beyond it a sort is faster */
#define CPU_PRODUCT_ROWS 256

/* Ends the scope with the entries of `a` holding other values. */
static fy_csr *finish_with_values(fy_scope scope, const fyi_parts *a, fy_tensor *values) {
    fyi_parts draft = *a;
    draft.values = values;
    return fyi_parts_finish(scope, &draft);
}

fy_csr *fy_csr_with_values(const fy_csr *a, const fy_tensor *values) {
    const char *operation = "csr_with_values";
    const fyi_parts *parts = fyi_parts_of(operation, a);
    if (!parts || !fyi_common_device(operation, 2, (const fy_tensor *[]){parts->values, values}))
        return NULL;
    if (!fyi_dims_equal(fyi_shape_of(values), fyi_shape_of(parts->values)))
        return fyi_fail_null(
            FY_ERR_SHAPE, "%s: values of shape %s are not one for each of %" PRId64 " entries",
            operation, FYI_DIMS_TEXT(fyi_shape_of(values)), fy_size(parts->values));
    fy_scope scope = fy_scope_begin();
    return finish_with_values(scope, parts, fy_copy(values));
}

fy_csr *fy_csr_astype(const fy_csr *a, fy_dtype dtype) {
    const fyi_parts *parts = fyi_parts_of("csr_astype", a);
    if (!parts)
        return NULL;
    fy_scope scope = fy_scope_begin();
    return finish_with_values(scope, parts, fyi_in_type(parts->values, dtype));
}

/* The element of a factor that broadcasts to the matrix, for each entry. */
static const fy_tensor *at_entries(const fyi_parts *a, const fy_tensor *factor) {
    if (fy_ndim(factor) == 0)
        return factor;
    fy_tensor *flat = fy_reshape(factor, FY_DIMS(fy_size(factor)));
    if (fy_size(factor) == 1)
        return flat;
    bool by_rows = fy_ndim(factor) == 2 && fy_dim(factor, 0) != 1;
    return fyi_taken(flat, !by_rows                 ? a->indices
                           : fy_dim(factor, 1) == 1 ? fyi_csr_rows(a)
                                                    : fyi_csr_positions(a));
}

fy_csr *fy_csr_scale(const fy_csr *a, const fy_tensor *factor) {
    const char *operation = "csr_scale";
    const fyi_parts *parts = fyi_parts_of(operation, a);
    if (!parts || !fyi_common_device(operation, 2, (const fy_tensor *[]){parts->values, factor}))
        return NULL;
    if (!fyi_shape_broadcasts_to(fyi_shape_of(factor), &parts->shape))
        return fyi_fail_null(FY_ERR_SHAPE, "%s: a factor of shape %s does not broadcast to %s",
                             operation, FYI_DIMS_TEXT(fyi_shape_of(factor)),
                             FYI_DIMS_TEXT(&parts->shape));
    fy_scope scope = fy_scope_begin();
    return finish_with_values(scope, parts, fy_mul(parts->values, at_entries(parts, factor)));
}

static fy_status check_pair(const char *operation, const fy_csr *a, const fy_csr *b,
                            const fyi_parts **parts, fy_dtype *dtype) {
    parts[0] = fyi_parts_of(operation, a);
    parts[1] = parts[0] ? fyi_parts_of(operation, b) : NULL;
    return parts[1] ? fyi_check_pair(operation, parts[0]->values, parts[1]->values, dtype)
                    : fyi_last_failure();
}

static fy_csr *refuse_shapes(const char *operation, const fyi_parts **parts, const char *reason) {
    return fyi_fail_null(FY_ERR_SHAPE, "%s: shapes %s and %s %s", operation,
                         FYI_DIMS_TEXT(&parts[0]->shape), FYI_DIMS_TEXT(&parts[1]->shape), reason);
}

static bool has_narrow_columns(const fyi_parts **parts) {
    return fyi_dtype_of(parts[0]->indices) == FY_I32 && fyi_dtype_of(parts[1]->indices) == FY_I32;
}

/* Completes a drafting for an entry of combine.cl. */
static fy_csr *finish_pair(fy_scope scope, const fyi_parts **parts, fyi_drafting *d) {
    d->file = "sparse/combine.cl";
    d->drafted = d->kernel_type = fyi_type_of_sums(d->dtype);
    for (int i = 0; i < 2; i++) {
        d->operands[3 * i + 1] = fyi_stored(parts[i]->starts);
        d->operands[3 * i + 2] = fyi_stored(parts[i]->indices);
        d->operands[3 * i + 3] = fyi_contiguous(parts[i]->values, d->drafted);
    }
    return fyi_csr_finish_drafted(scope, fyi_device_of(parts[0]->values), d);
}

static fy_csr *combine(const char *operation, const fy_csr *a, const fy_csr *b, bool subtracts) {
    const fyi_parts *parts[2];
    fy_dtype dtype;
    if (check_pair(operation, a, b, parts, &dtype) != FY_OK)
        return NULL;
    if (!fyi_dims_equal(&parts[0]->shape, &parts[1]->shape))
        return refuse_shapes(operation, parts, "differ");
    if (subtracts && dtype == FY_BOOL)
        return fyi_fail_null(FY_ERR_TYPE, "%s: it does not take bool", operation);
    fy_scope scope = fy_scope_begin();
    if (parts[0]->is_tidy && parts[1]->is_tidy && has_narrow_columns(parts)) {
        int64_t room = fy_csr_count(a) + fy_csr_count(b);
        fyi_drafting drafting = {operation,
                                 parts[0]->shape,
                                 dtype,
                                 .entry = "sparse_merge",
                                 .steps = room + parts[0]->shape.values[0],
                                 .room = room,
                                 .work = 8,
                                 {.share = fyi_run_share(fy_csr_device(a)), .subtracts = subtracts},
                                 .count = 7};
        return finish_pair(scope, parts, &drafting);
    }
    fy_tensor *second = fyi_in_type(parts[1]->values, dtype);
    fy_tensor *values = fy_concat(
        FY_LIST(fyi_in_type(parts[0]->values, dtype), subtracts ? fy_negative(second) : second), 0);
    fy_tensor *positions =
        fy_concat(FY_LIST(fyi_csr_positions(parts[0]), fyi_csr_positions(parts[1])), 0);
    return fyi_csr_finish_merged(scope, &parts[0]->shape, values, positions, true);
}

fy_csr *fy_csr_add(const fy_csr *a, const fy_csr *b) {
    return combine("csr_add", a, b, false);
}

fy_csr *fy_csr_sub(const fy_csr *a, const fy_csr *b) {
    return combine("csr_sub", a, b, true);
}

/* The most turns that each term of a product takes to find its place in its row, or 0 if a row
 * could take too many. A single tidy row arrives in order. */
static int64_t turns_to_insert(const fyi_parts *left, const fyi_parts *right) {
    int64_t most =
        fyi_min(MOST_INSERTION_TURNS, fyi_device_of(left->values)->tuning.item_turns / 2);
    if (left->longest_row > most || right->longest_row > most)
        return 0;
    int64_t terms = left->longest_row * fyi_max(1, right->longest_row);
    int64_t each = left->longest_row == 1 && right->is_tidy ? 1 : terms / 2 + 1;
    return terms <= most / (each + 4) ? each : 0;
}

/* Each entry of the left matrix meets the entries of one row of the right. */
fy_csr *fy_csr_product(const fy_csr *a, const fy_csr *b) {
    const char *operation = "csr_product";
    const fyi_parts *parts[2];
    fy_dtype dtype;
    if (check_pair(operation, a, b, parts, &dtype) != FY_OK)
        return NULL;
    const fyi_parts *left = parts[0];
    const fyi_parts *right = parts[1];
    fy_dims shape = {2, {left->shape.values[0], right->shape.values[1]}};
    if (left->shape.values[1] != right->shape.values[0])
        return refuse_shapes(operation, parts, "do not align");
    if (fyi_check_matrix(operation, &shape) != FY_OK)
        return NULL;
    fy_device *device = fyi_device_of(left->values);
    fy_scope scope = fy_scope_begin();
    fy_tensor *counts = fyi_taken(fy_diff(right->starts, 1, 0, NULL), left->indices);
    fy_tensor *room = fyi_contiguous(fy_cumulative_sum(counts, 0, true), FY_I64);
    int64_t turns = turns_to_insert(left, right);
    /* The kernel would keep an element that only its rounding to 16 bits makes zero. */
    bool is_half = dtype == FY_F16 || dtype == FY_BF16;
    if (turns > 0 && !is_half && has_narrow_columns(parts)) {
        fyi_drafting drafting = {operation,
                                 shape,
                                 dtype,
                                 .entry = "sparse_product",
                                 .steps = shape.values[0],
                                 .work = (double)(8 + turns),
                                 {.share = device->capabilities.gpu_shaped ? 1 : CPU_PRODUCT_ROWS},
                                 .count = 8,
                                 .operands[7] = room};
        return fy_item_int(fy_select(room, 0, -1), &drafting.room) == FY_OK
                   ? finish_pair(scope, parts, &drafting)
                   : fyi_parts_finish(scope, NULL);
    }
    fy_tensor *of_left = fy_repeat(fy_arange_int(device, FY_I64, 0, fy_csr_count(a), 1), counts, 0);
    if (!of_left)
        return fyi_parts_finish(scope, NULL);
    fy_tensor *shifts = fy_sub(fyi_taken(right->starts, left->indices), fy_view(room, ":-1"));
    fy_tensor *of_right =
        fy_add(fy_arange_int(device, FY_I64, 0, fy_size(of_left), 1), fyi_taken(shifts, of_left));
    fy_tensor *terms = fy_mul(fyi_taken(left->values, of_left), fyi_taken(right->values, of_right));
    fy_tensor *positions = fyi_flat_positions(fyi_taken(fyi_csr_rows(left), of_left),
                                              fyi_taken(right->indices, of_right), shape.values[1]);
    return fyi_csr_finish_merged(scope, &shape, terms, positions, true);
}

/* It is the product of a single column with the number 1. */
fy_tensor *fyi_sums_of_rows(const fyi_parts *a, fy_tensor *values) {
    if (!values)
        return NULL;
    fy_device *device = fyi_device_of(values);
    fyi_parts column = *a;
    column.shape.values[1] = 1;
    column.is_tidy = false;
    fy_scope scope = fy_scope_begin();
    column.indices = fy_zeros(device, FY_I32, fy_shape(values));
    fy_csr *matrix = finish_with_values(scope, &column, values);
    return fy_csr_matmul(matrix, fy_ones(device, fyi_dtype_of(values), FY_DIMS(1)));
}

fy_tensor *fy_csr_sum(const fy_csr *a, int axis) {
    const fyi_parts *parts = fyi_parts_of("csr_sum", a);
    if (!parts || fyi_axis_resolve("csr_sum", axis, 2, &axis) != FY_OK)
        return NULL;
    fy_dtype dtype = fyi_dtype_of(parts->values);
    if (!fyi_is_inexact(dtype))
        dtype = fyi_kind_of(dtype) == FYI_KIND_UNSIGNED ? FY_U64 : FY_I64;
    fy_scope scope = fy_scope_begin();
    fy_tensor *values = fyi_in_type(parts->values, fyi_compute_type(dtype));
    fy_tensor *sums = axis == 1 ? fyi_sums_of_rows(parts, values)
                                : fyi_added_up(values, parts->indices, parts->shape.values[1]);
    return fyi_finish(scope, fyi_in_type(sums, dtype));
}
