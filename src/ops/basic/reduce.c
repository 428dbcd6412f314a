#include "ops/basic/reduce.h"

#include "fusion/evaluate.h"
#include "fusion/folds.h"
#include "platform/config.h"
#include "tensor/handle.h"
#include "tensor/interval.h"

/* A pass takes neighbouring axes together until they hold this many elements. */
#define WORTHWHILE_PASS 64

static bool is_reduced(const fy_dims *shape, uint32_t mask, int axis) {
    return mask & 1u << axis && shape->values[axis] > 1;
}

/* The choice looks only at the shape, and so does the order of the arithmetic. */
int fyi_reduce_plan_pass(fy_dims *shape, uint32_t mask, int last) {
    int first = last;
    int64_t length = shape->values[last];
    while (first > 0 && length < WORTHWHILE_PASS &&
           (mask & 1u << (first - 1) || shape->values[first - 1] == 1)) {
        length *= shape->values[--first];
        shape->values[first] = 1;
    }
    shape->values[last] = fyi_divide_up(length, FY_SEGMENT);
    return first;
}

static fy_tensor *reduce_once(const fy_tensor *x, fyi_operation combine, uint32_t mask, int last) {
    fy_dims shape = *fyi_shape_of(x);
    int first = fyi_reduce_plan_pass(&shape, mask, last);
    fy_tensor *partial = fyi_empty("reduce", fyi_device_of(x), fyi_dtype_of(x), &shape);
    if (!partial)
        return NULL;
    fyi_graph_lock(fyi_device_of(x));
    fyi_node *node = fyi_node_of("reduce", fyi_device_of(x), x, fyi_dtype_of(x));
    bool done = node && fyi_evaluate_reduction(fyi_device_of(x), node, combine, first, last,
                                               fyi_storage_of(partial)->buffer,
                                               fyi_layout_of(partial)) == FY_OK;
    fyi_node_release(fyi_device_of(x), node);
    fyi_graph_unlock(fyi_device_of(x));
    return done ? partial : NULL;
}

static bool reduces_only_rows(const fy_dims *shape, uint32_t mask) {
    int last = (int)shape->count - 1;
    for (int axis = 0; axis < last; axis++)
        if (is_reduced(shape, mask, axis))
            return false;
    return last >= 0 && is_reduced(shape, mask, last);
}

/* With the graph locked: sets `*rows` to a reference to the node of `x` if its reduction can wait,
 * and otherwise to NULL. */
static fy_status find_rows(const fy_tensor *x, uint32_t mask, fyi_node **rows) {
    fy_device *device = fyi_device_of(x);
    *rows = NULL;
    if (!reduces_only_rows(fyi_shape_of(x), mask) || fyi_is_pinned(x) || fyi_config()->no_fusion)
        return FY_OK;
    fyi_node *node = fyi_node_of("reduce", device, x, fyi_dtype_of(x));
    if (!node)
        return fyi_last_failure();
    if (fyi_fold_can_wait(device, node))
        *rows = node;
    else
        fyi_node_release(device, node);
    return FY_OK;
}

bool fyi_reduction_can_wait(const fy_tensor *x, const fy_dims *axes) {
    if (fyi_is_weak(x) || fy_size(x) == 0)
        return false;
    uint32_t mask = 0;
    for (int64_t i = 0; i < axes->count; i++)
        mask |= 1u << axes->values[i];
    fyi_node *rows;
    fyi_error before;
    fyi_error_save(&before);
    fyi_graph_lock(fyi_device_of(x));
    /* The answer only steers a choice, so the caller goes on after a failure. */
    if (find_rows(x, mask, &rows) != FY_OK)
        fyi_error_restore(&before);
    fyi_node_release(fyi_device_of(x), rows);
    fyi_graph_unlock(fyi_device_of(x));
    return rows != NULL;
}

/* Tells whether it set `*result`, to a pending fold or after a failure to NULL. */
static bool fold_later(const fy_tensor *x, fyi_operation combine, uint32_t mask,
                       fy_tensor **result) {
    fy_device *device = fyi_device_of(x);
    fyi_node *rows;
    fyi_graph_lock(device);
    fy_status status = find_rows(x, mask, &rows);
    *result =
        rows ? fyi_tensor_of_node(device, fyi_build_fold(device, combine, rows), false) : NULL;
    fyi_node_release(device, rows);
    fyi_graph_unlock(device);
    return rows || status != FY_OK;
}

/* Combines the elements along the axes in `mask`, each of which has some, and leaves those axes
 * with length 1. `combine` is add, mul, minimum or maximum, and the type is not f16 or bf16. */
static fy_tensor *reduce_axes(fy_tensor *x, fyi_operation combine, uint32_t mask) {
    if (!x)
        return NULL;
    fy_tensor *result = x;
    for (int axis = fy_ndim(x) - 1; axis >= 0; axis--)
        while (result && is_reduced(fyi_shape_of(result), mask, axis))
            result = reduce_once(result, combine, mask, axis);
    return result == x ? fy_copy(x) : result;
}

typedef struct reduction {
    const char *name;
    fy_scope scope;
    fy_tensor *x; /* on a device */
    uint32_t mask;
    int64_t count; /* of the elements behind each result */
    fy_dims kept;  /* the result's shape with keepdims */
    fy_dims result;
} reduction;

/* Opens the scope that `finish` ends, unless it fails. */
static bool begin(reduction *r, const char *name, const fy_tensor *x, fy_dims axes, bool keepdims) {
    if (!fyi_present(name, x) || fyi_axes_resolve(name, &axes, fy_ndim(x), &r->mask) != FY_OK)
        return false;
    r->name = name;
    r->count = 1;
    r->kept = *fyi_shape_of(x);
    r->result.count = 0;
    for (int axis = 0; axis < r->kept.count; axis++) {
        if (r->mask & 1u << axis) {
            r->count *= r->kept.values[axis];
            r->kept.values[axis] = 1;
        }
        if (keepdims || !(r->mask & 1u << axis))
            r->result.values[r->result.count++] = r->kept.values[axis];
    }
    r->scope = fy_scope_begin();
    r->x = fyi_is_weak(x) ? fy_copy(x) : (fy_tensor *)x;
    if (!r->x)
        fyi_finish(r->scope, NULL);
    return r->x != NULL;
}

/* Values that are a tensor of their own, in their final shape. Whatever is computed from them
 * afterwards stays fusible. */
static fy_tensor *shaped(const reduction *r, fy_tensor *values) {
    if (!values || fyi_dims_equal(fyi_shape_of(values), &r->result))
        return values;
    fyi_layout layout;
    fyi_layout_init(&layout, &r->result);
    return fyi_view(values, &layout);
}

static fy_tensor *finish(const reduction *r, fy_tensor *values, fy_dtype dtype) {
    return fyi_finish(r->scope, fyi_in_type(values, dtype));
}

/* A segment's sum of small integers fits a narrower type than the total, which is faster. */
static fy_tensor *summed_narrowly(fy_tensor *values, uint32_t mask) {
    fy_dtype narrow = fyi_dtype_of(values) == FY_BOOL ? FY_I16 : FY_I32;
    for (int axis = fy_ndim(values) - 1; axis >= 0; axis--)
        if (is_reduced(fyi_shape_of(values), mask, axis)) {
            values = fyi_in_type(values, narrow);
            return values ? reduce_once(values, FYI_OP_add, mask, axis) : NULL;
        }
    return values;
}

/* With keepdims, in the type that `dtype` is computed in. No elements give `identity`. */
static fy_tensor *combined(const reduction *r, fy_tensor *values, fyi_operation combine,
                           fy_dtype dtype, bool identity) {
    if (!values)
        return NULL;
    dtype = fyi_compute_type(dtype);
    if (fy_size(values) == 0)
        return fy_full(fyi_device_of(values), dtype, r->kept, fy_bool(identity));
    if (combine == FYI_OP_add && fyi_is_integer(dtype) &&
        fy_dtype_size(fyi_dtype_of(values)) <= 2 && r->count > FY_SEGMENT)
        values = summed_narrowly(values, r->mask);
    values = fyi_in_type(values, dtype);
    /* The host calculates with a single stored number faster than any job does. */
    bool is_number =
        r->result.count == 0 && values && fyi_device_of(values)->capabilities.host_memory;
    fy_tensor *fold;
    if (values && !is_number && fold_later(values, combine, r->mask, &fold))
        return fold;
    return reduce_axes(values, combine, r->mask);
}

fy_dtype fyi_total_type(fy_dtype dtype) {
    if (fyi_is_inexact(dtype))
        return dtype;
    return fyi_kind_of(dtype) == FYI_KIND_UNSIGNED ? FY_U64 : FY_I64;
}

static fy_tensor *accumulate(const char *name, const fy_tensor *x, fy_dims axes, bool keepdims,
                             fyi_operation combine) {
    reduction r;
    if (!begin(&r, name, x, axes, keepdims))
        return NULL;
    fy_dtype dtype = fyi_total_type(fyi_dtype_of(x));
    return finish(&r, shaped(&r, combined(&r, r.x, combine, dtype, combine == FYI_OP_mul)), dtype);
}

fy_tensor *fy_sum(const fy_tensor *x, fy_dims axes, bool keepdims) {
    return accumulate("sum", x, axes, keepdims, FYI_OP_add);
}

fy_tensor *fy_prod(const fy_tensor *x, fy_dims axes, bool keepdims) {
    return accumulate("prod", x, axes, keepdims, FYI_OP_mul);
}

fy_tensor *fy_any(const fy_tensor *x, fy_dims axes, bool keepdims) {
    reduction r;
    if (!begin(&r, "any", x, axes, keepdims))
        return NULL;
    return finish(&r, shaped(&r, combined(&r, r.x, FYI_OP_add, FY_BOOL, false)), FY_BOOL);
}

fy_tensor *fy_all(const fy_tensor *x, fy_dims axes, bool keepdims) {
    reduction r;
    if (!begin(&r, "all", x, axes, keepdims))
        return NULL;
    return finish(&r, shaped(&r, combined(&r, r.x, FYI_OP_mul, FY_BOOL, true)), FY_BOOL);
}

static fy_dtype index_type(const reduction *r) {
    return r->count < INT32_MAX ? FY_I32 : FY_I64;
}

fy_tensor *fy_count_nonzero(const fy_tensor *x, fy_dims axes, bool keepdims) {
    reduction r;
    if (!begin(&r, "count_nonzero", x, axes, keepdims))
        return NULL;
    fy_tensor *counts = combined(&r, fyi_in_type(r.x, FY_BOOL), FYI_OP_add, index_type(&r), false);
    return finish(&r, shaped(&r, counts), FY_I64);
}

static fy_tensor *extremes(const reduction *r, fyi_operation combine) {
    if (fyi_holds_complex(r->x))
        return fyi_fail_null(FY_ERR_TYPE, "%s: %s has no order", r->name,
                             fy_dtype_name(fyi_dtype_of(r->x)));
    if (r->count == 0)
        return fyi_fail_null(FY_ERR_SHAPE, "%s: the reduced axes of shape %s are empty", r->name,
                             FYI_DIMS_TEXT(fyi_shape_of(r->x)));
    return combined(r, r->x, combine, fyi_dtype_of(r->x), false);
}

fy_tensor *fy_min(const fy_tensor *x, fy_dims axes, bool keepdims) {
    reduction r;
    return begin(&r, "min", x, axes, keepdims)
               ? finish(&r, shaped(&r, extremes(&r, FYI_OP_minimum)), fyi_dtype_of(x))
               : NULL;
}

fy_tensor *fy_max(const fy_tensor *x, fy_dims axes, bool keepdims) {
    reduction r;
    return begin(&r, "max", x, axes, keepdims)
               ? finish(&r, shaped(&r, extremes(&r, FYI_OP_maximum)), fyi_dtype_of(x))
               : NULL;
}

/* The position of each element among those that are reduced with it. */
static fy_tensor *positions_of(const reduction *r) {
    fyi_layout positions = {*fyi_shape_of(r->x)};
    int64_t stride = 1;
    for (int axis = fy_ndim(r->x) - 1; axis >= 0; axis--)
        if (r->mask & 1u << axis) {
            positions.strides[axis] = stride;
            stride *= positions.shape.values[axis];
        }
    return fyi_indices_as(fyi_device_of(r->x), index_type(r), &positions);
}

/* An i32 that is least for the element wanted, and the same for elements that compare equal. */
static fy_tensor *rank_of(fy_tensor *x, bool least) {
    if (!fyi_is_inexact(fyi_dtype_of(x))) {
        fy_tensor *value = fyi_dtype_of(x) == FY_U32 ? fy_bitwise_xor(x, fy_uint(1u << 31)) : x;
        value = fyi_in_type(value, FY_I32);
        return least ? value : fy_bitwise_invert(value);
    }
    fy_tensor *value = fyi_in_type(x, FY_F32);
    fy_tensor *bits = fyi_reinterpret(least ? value : fy_negative(value), FY_I32);
    fy_tensor *lowest = fy_int(INT32_MIN);
    fy_tensor *rank = fy_where(fy_less(bits, fy_int(0)), fy_sub(lowest, bits), bits);
    return fy_where(fy_isnan(value), lowest, rank);
}

/* One pass, for a GPU, whose arithmetic is cheaper than a second reading: the least of numbers that
 * have an element's rank in their high half and its position in their low half. */
static fy_tensor *locate_by_rank(const reduction *r, bool least) {
    fy_tensor *high = fy_mul(fyi_in_type(rank_of(r->x, least), FY_I64), fy_int(INT64_C(1) << 32));
    fy_tensor *best = combined(r, fy_add(high, positions_of(r)), FYI_OP_minimum, FY_I64, false);
    return fy_bitwise_and(shaped(r, best), fy_int(UINT32_MAX));
}

/* The least position whose element is the extreme. If any is NaN, so is the extreme. */
static fy_tensor *locate(const reduction *r, fyi_operation combine) {
    fy_tensor *best;
    if (fyi_locate_extreme(r->x, r->mask, combine == FYI_OP_minimum, &r->kept, &best))
        return best;
    if (fyi_device_of(r->x)->capabilities.gpu_shaped && fy_dtype_size(fyi_dtype_of(r->x)) <= 4 &&
        index_type(r) == FY_I32 && r->count > 0)
        return locate_by_rank(r, combine == FYI_OP_minimum);
    best = extremes(r, combine);
    if (!best)
        return NULL;
    fy_tensor *found = fy_equal(r->x, best);
    if (fyi_is_inexact(fyi_dtype_of(r->x)))
        found = fy_logical_or(found, fy_isnan(r->x));
    return combined(r, fy_where(found, positions_of(r), fy_int(r->count)), FYI_OP_minimum,
                    index_type(r), false);
}

static fy_tensor *position_of_extreme(const char *name, const fy_tensor *x, fy_dims axes,
                                      bool keepdims, fyi_operation combine) {
    reduction r;
    if (!begin(&r, name, x, axes, keepdims))
        return NULL;
    return fyi_known_below(finish(&r, shaped(&r, locate(&r, combine)), FY_I64), r.count);
}

fy_tensor *fy_argmin(const fy_tensor *x, fy_dims axes, bool keepdims) {
    return position_of_extreme("argmin", x, axes, keepdims, FYI_OP_minimum);
}

fy_tensor *fy_argmax(const fy_tensor *x, fy_dims axes, bool keepdims) {
    return position_of_extreme("argmax", x, axes, keepdims, FYI_OP_maximum);
}
