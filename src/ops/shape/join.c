/* Joining tensors, and the calls that give several. */
#include "tensor/view.h"

#include <inttypes.h>

/* More parts than this are stored at once. */
#define MAX_PENDING_PARTS 8
/* The channels that are woven from planes, and the bytes for which that repays a second pass. */
#define MOST_CHANNELS 4
#define FEWEST_WOVEN (1 << 17)

typedef struct join {
    const char *operation;
    bool stacking;
    size_t count;
    fy_tensor *const *parts;
    int axis;
    fy_device *device;
    fy_dtype dtype;
    fyi_layout result;
} join;

static fy_status add_part(join *j, size_t i) {
    fy_dims shape = *fyi_shape_of(j->parts[i]);
    const fy_dims *first = fyi_shape_of(j->parts[0]);
    int64_t length = 1;
    if (!j->stacking && shape.count == first->count) {
        length = shape.values[j->axis];
        shape.values[j->axis] = first->values[j->axis];
    }
    if (!fyi_dims_equal(&shape, first))
        return fyi_fail(FY_ERR_SHAPE, "%s: shape %s of tensor %zu does not match %s%s",
                        j->operation, FYI_DIMS_TEXT(fyi_shape_of(j->parts[i])), i,
                        FYI_DIMS_TEXT(first), j->stacking ? "" : " on the other axes");
    int64_t *total = &j->result.shape.values[j->axis];
    if (length > INT64_MAX - *total)
        return fyi_fail(FY_ERR_OVERFLOW, "%s: axis %d would be too long to address", j->operation,
                        j->axis);
    *total += length;
    return FY_OK;
}

static fy_status plan_join(join *j) {
    FYI_TRY(fyi_check_list(j->operation, "tensors", j->count, j->parts));
    if (j->count == 0)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: it needs at least one tensor", j->operation);
    const fy_tensor *const *operands = (const fy_tensor *const *)j->parts;
    j->device = fyi_common_device(j->operation, j->count, operands);
    if (!j->device)
        return fyi_last_failure();
    FYI_TRY(fyi_common_type(j->operation, j->count, operands, &j->dtype));
    j->result = *fyi_layout_of(j->parts[0]);
    FYI_TRY(fyi_axis_resolve(j->operation, j->axis, j->result.shape.count + j->stacking, &j->axis));
    if (j->stacking)
        FYI_TRY(fyi_layout_insert_axis(j->operation, &j->result, j->axis));
    j->result.shape.values[j->axis] = 0;
    for (size_t i = 0; i < j->count; i++)
        FYI_TRY(add_part(j, i));
    return FY_OK;
}

/* A part with the result's rank and type. */
static fy_tensor *fitted(const join *j, fy_tensor *part) {
    if (fyi_is_weak(part) || fyi_dtype_of(part) != j->dtype)
        part = fyi_convert(j->operation, part, j->device, j->dtype, fyi_shape_of(part));
    return j->stacking ? fy_expand_dims(part, FY_DIMS(j->axis)) : part;
}

static fy_tensor *pending(const join *j) {
    fy_tensor *result = NULL;
    int taken = 0;
    for (size_t i = 0; i < j->count && (result || taken == 0); i++)
        if (fy_size(j->parts[i]) > 0) {
            fy_tensor *part = fitted(j, j->parts[i]);
            result = taken++ > 0 ? fyi_join(result, part, j->axis) : part;
        }
    return taken == 1 ? fy_copy(result) : result;
}

/* Joins made one at a time would each be stored, where they cannot wait. */
static bool can_wait(const join *j) {
    for (size_t i = 0; i < j->count; i++)
        if (j->count > MAX_PENDING_PARTS || (j->count > 2 && !fyi_can_be_deferred(j->parts[i])))
            return false;
    return fyi_shape_size(&j->result.shape) > 0;
}

/* A CPU stores bytes that lie apart one at a time, but reads them with shuffles. So a few channels
 * are joined as planes, if the cache holds those, and the result is a pending copy of them. */
static bool is_worth_weaving(const join *j) {
    const fy_dims *shape = &j->result.shape;
    int64_t size = fyi_shape_size(shape);
    return fy_dtype_size(j->dtype) == 1 && !j->device->capabilities.gpu_shaped &&
           j->axis == shape->count - 1 && j->count > 1 && j->count <= MOST_CHANNELS &&
           shape->values[j->axis] <= MOST_CHANNELS && size >= FEWEST_WOVEN &&
           size <= j->device->tuning.cached_bytes;
}

static fy_tensor *woven(const join *j) {
    fy_tensor *planes[MOST_CHANNELS];
    for (size_t i = 0; i < j->count; i++)
        if (!(planes[i] = fy_moveaxis(fitted(j, j->parts[i]), FY_DIMS(-1), FY_DIMS(0))))
            return NULL;
    fy_tensor *all = fy_concat(j->count, planes, 0);
    if (!all || fy_eval(1, &all) != FY_OK)
        return NULL;
    return fy_copy(fy_moveaxis(all, FY_DIMS(0), FY_DIMS(-1)));
}

/* A pending part is computed straight into its place. */
static fy_tensor *joined(join j) {
    if (plan_join(&j) != FY_OK ||
        fyi_check_new(j.operation, j.device, &j.dtype, &j.result.shape) != FY_OK)
        return NULL;
    if (can_wait(&j)) {
        fy_scope scope = fy_scope_begin();
        return fyi_finish(scope, is_worth_weaving(&j) ? woven(&j) : pending(&j));
    }
    fy_tensor *out = fyi_empty(j.operation, j.device, j.dtype, &j.result.shape);
    int64_t start = 0;
    for (size_t i = 0; out && i < j.count; i++) {
        int64_t end = start + (j.stacking ? 1 : fy_dim(j.parts[i], j.axis));
        fy_tensor *place =
            j.stacking ? fy_select(out, j.axis, start) : fy_slice(out, j.axis, start, end, 1);
        fy_status status = fy_assign(place, j.parts[i]);
        fy_free(place);
        if (status != FY_OK) {
            fy_free(out);
            return NULL;
        }
        start = end;
    }
    return out;
}

fy_tensor *fy_concat(size_t count, fy_tensor *const *tensors, int axis) {
    return joined((join){"concat", false, count, tensors, axis});
}

fy_tensor *fy_stack(size_t count, fy_tensor *const *tensors, int axis) {
    return joined((join){"stack", true, count, tensors, axis});
}

static fy_status clear_results(const char *operation, size_t count, fy_tensor **results) {
    if (count > 0 && !results)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the list for the results is NULL", operation);
    for (size_t i = 0; i < count; i++)
        results[i] = NULL;
    return FY_OK;
}

/* Keeps all the results or none. */
static fy_status settle_results(size_t count, fy_tensor **results) {
    size_t made = 0;
    while (made < count && results[made])
        made++;
    for (size_t i = 0; made < count && i < count; i++) {
        fy_free(results[i]);
        results[i] = NULL;
    }
    return made == count ? FY_OK : fyi_last_failure();
}

fy_status fy_unstack(const fy_tensor *x, int axis, size_t count, fy_tensor **results) {
    FYI_TRY(clear_results("unstack", count, results));
    if (!fyi_present("unstack", x))
        return fyi_last_failure();
    FYI_TRY(fyi_axis_resolve("unstack", axis, fy_ndim(x), &axis));
    if ((uint64_t)fy_dim(x, axis) != count)
        return fyi_fail(FY_ERR_SHAPE,
                        "unstack: axis %d of shape %s gives %" PRId64 " views, not %zu", axis,
                        FYI_DIMS_TEXT(fyi_shape_of(x)), fy_dim(x, axis), count);
    for (size_t i = 0; i < count; i++)
        results[i] = fy_select(x, axis, (int64_t)i);
    return settle_results(count, results);
}

fy_status fy_broadcast_arrays(size_t count, fy_tensor *const *tensors, fy_tensor **results) {
    const char *operation = "broadcast_arrays";
    FYI_TRY(clear_results(operation, count, results));
    FYI_TRY(fyi_check_list(operation, "tensors", count, tensors));
    if (count == 0)
        return FY_OK;
    fy_device *device = fyi_common_device(operation, count, (const fy_tensor *const *)tensors);
    if (!device)
        return fyi_last_failure();
    fy_dims shape = {0};
    for (size_t i = 0; i < count; i++)
        FYI_TRY(fyi_shape_broadcast(operation, &shape, fyi_shape_of(tensors[i]), &shape));
    for (size_t i = 0; i < count; i++)
        results[i] = fyi_storage_of(tensors[i])
                         ? fy_broadcast_to(tensors[i], shape)
                         : fy_full(device, FY_DEFAULT_TYPE, shape, tensors[i]);
    return settle_results(count, results);
}

static size_t grid_axis(size_t vector, size_t count, fy_grid_order order) {
    return order == FY_GRID_XY && count > 1 && vector < 2 ? 1 - vector : vector;
}

fy_status fy_meshgrid(size_t count, fy_tensor *const *vectors, fy_grid_order order,
                      fy_tensor **results) {
    FYI_TRY(clear_results("meshgrid", count, results));
    FYI_TRY(fyi_check_list("meshgrid", "tensors", count, vectors));
    if (order != FY_GRID_XY && order != FY_GRID_IJ)
        return fyi_fail(FY_ERR_ARGUMENT, "meshgrid: %d is not a grid order", (int)order);
    if (count > FY_MAX_RANK)
        return fyi_fail(FY_ERR_SHAPE, "meshgrid: %zu vectors, but a tensor has at most %d axes",
                        count, FY_MAX_RANK);
    if (count > 0 && !fyi_common_device("meshgrid", count, (const fy_tensor *const *)vectors))
        return fyi_last_failure();
    fy_dims shape = {(int64_t)count};
    for (size_t i = 0; i < count; i++) {
        if (fy_ndim(vectors[i]) != 1)
            return fyi_fail(FY_ERR_SHAPE, "meshgrid: tensor %zu, of shape %s, is not a vector", i,
                            FYI_DIMS_TEXT(fyi_shape_of(vectors[i])));
        shape.values[grid_axis(i, count, order)] = fy_size(vectors[i]);
    }
    for (size_t i = 0; i < count; i++)
        FYI_TRY(fyi_shape_check("meshgrid", &shape, fyi_dtype_of(vectors[i])));
    for (size_t i = 0; i < count; i++) {
        fyi_layout spread = {.shape = shape, .offset = fyi_layout_of(vectors[i])->offset};
        spread.strides[grid_axis(i, count, order)] = fyi_layout_of(vectors[i])->strides[0];
        fy_tensor *view = fyi_view(vectors[i], &spread);
        results[i] = fy_copy(view);
        fy_free(view);
    }
    return settle_results(count, results);
}
