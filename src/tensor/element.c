/* Single elements. One that the host can see is taken at once and becomes a number. Any other is a
 * pending copy, which a write to its source protects as it does every reader. */
#include "tensor/element.h"

#include "tensor/assign.h"
#include "tensor/known.h"

#include <inttypes.h>
#include <string.h>

/* The place of the element that the indices name, or -1. */
static inline int64_t locate(const fyi_layout *layout, size_t count, const int64_t *indices) {
    if (count != (size_t)layout->shape.count || (count > 0 && !indices))
        return -1;
    int64_t offset = layout->offset;
    for (size_t axis = 0; axis < count; axis++) {
        int64_t length = layout->shape.values[axis];
        int64_t index = indices[axis] < 0 ? indices[axis] + length : indices[axis];
        if (index < 0 || index >= length)
            return -1;
        offset += index * layout->strides[axis];
    }
    return offset;
}

static fy_status refuse_indices(const char *operation, const fy_dims *shape, size_t count,
                                const int64_t *indices) {
    if (count != (size_t)shape->count)
        return fyi_fail(FY_ERR_INDEX, "%s: shape %s does not take %zu indices", operation,
                        FYI_DIMS_TEXT(shape), count);
    if (!indices)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the list of indices is NULL", operation);
    size_t axis = 0;
    while (indices[axis] >= -shape->values[axis] && indices[axis] < shape->values[axis])
        axis++;
    return fyi_fail(FY_ERR_INDEX,
                    "%s: index %" PRId64 " is out of range for axis %zu of length %" PRId64,
                    operation, indices[axis], axis, shape->values[axis]);
}

static fy_status view_element(const char *operation, const fy_tensor *x, size_t count,
                              const int64_t *indices, fyi_record *view) {
    if (!fyi_present(operation, x))
        return fyi_last_failure();
    int64_t offset = locate(fyi_layout_of(x), count, indices);
    fyi_record_element(view, fyi_record_of(x), offset);
    return offset >= 0 ? FY_OK : refuse_indices(operation, fyi_shape_of(x), count, indices);
}

/* With the lock: fyi_peek for a pending value of the host, of which it may evaluate only the one
 * element. */
static bool compute(const fyi_record *view, fyi_element *element) {
    fyi_node *excerpt;
    if (fyi_evaluate_view(view, &excerpt) != FY_OK)
        return false;
    if (!excerpt)
        return fyi_peek(view, view->layout.offset, element);
    *element = (fyi_element){0};
    memcpy(element->bytes, excerpt->buffer->memory, fy_dtype_size(view->dtype));
    fyi_node_release(view->device, excerpt);
    return true;
}

/* With the lock. A number that a device may treat in a way of its own is left for it to read. */
static inline bool see(const fyi_record *x, int64_t offset, fyi_element *element) {
    return fyi_peek(x, offset, element) &&
           (x->device->capabilities.host_memory || fyi_is_ordinary(x->dtype, element));
}

/* With the lock. */
static fy_tensor *take_element(const fyi_record *view, bool is_pinned) {
    fy_device *device = view->device;
    fyi_element element;
    if (fyi_can_know(device) && see(view, view->layout.offset, &element))
        return fyi_handle_of_number(device, view->dtype, &element);
    if (fyi_can_know(device) && device->capabilities.host_memory &&
        view->storage->standing == FYI_REAL)
        return compute(view, &element) ? fyi_handle_of_number(device, view->dtype, &element) : NULL;
    return fyi_tensor_of_node(device, fyi_node_of_record(view), is_pinned);
}

fy_tensor *fy_element(const fy_tensor *x, size_t count, const int64_t *indices) {
    fyi_record view;
    if (view_element("element", x, count, indices, &view) != FY_OK)
        return NULL;
    if (!view.device)
        return fy_copy(x);
    if (fyi_device_ready(view.device) != FY_OK)
        return NULL;
    fyi_graph_lock(view.device);
    fy_tensor *element = take_element(&view, fyi_is_pinned(x));
    fyi_graph_unlock(view.device);
    return element;
}

fy_status fy_assign_element(fy_tensor *x, size_t count, const int64_t *indices,
                            const fy_tensor *source) {
    fyi_record view;
    FYI_TRY(view_element("assign", x, count, indices, &view));
    return fyi_assign(&view, source);
}

/* The record of a tensor on a device whose values can be known, or NULL. */
static inline const fyi_record *knowable(const fy_tensor *x) {
    const fyi_record *record = fyi_is_live(x) ? fyi_record_of(x) : NULL;
    return record && record->storage && fyi_can_know(record->device) ? record : NULL;
}

bool fy_known_at(const fy_tensor *x, size_t count, const int64_t *indices, fy_known *result) {
    const fyi_record *record = knowable(x);
    int64_t offset = record ? locate(&record->layout, count, indices) : -1;
    if (offset < 0 || !result)
        return false;
    fyi_element element;
    fyi_graph_lock(record->device);
    bool found = see(record, offset, &element);
    fyi_graph_unlock(record->device);
    if (found)
        *result = (fy_known){record->device, record->dtype, {element.words[0], element.words[1]}};
    return found;
}

bool fy_known_assign(fy_tensor *x, size_t count, const int64_t *indices, const fy_known *source) {
    const fyi_record *record = knowable(x);
    int64_t offset = record ? locate(&record->layout, count, indices) : -1;
    if (offset < 0 || !source || record->storage->read_only)
        return false;
    fyi_element element = {.words = {source->element[0], source->element[1]}};
    if (source->device ? source->device != record->device || source->dtype != record->dtype
                       : !fyi_weak_known_as(source, record->dtype, &element))
        return false;
    fyi_record view;
    fyi_record_element(&view, record, offset);
    if (view.is_sealed || (view.dtype == FY_BOOL && element.bytes[0] > 1))
        return false;
    fyi_graph_lock(view.device);
    bool stored = fyi_store_at_once(&view, &element);
    fyi_graph_unlock(view.device);
    return stored;
}

fy_tensor *fy_from_known(const fy_known *value) {
    if (!value)
        return fyi_fail_null(FY_ERR_ARGUMENT, "from_known: the value pointer is NULL");
    fy_device *device = value->device;
    fy_dtype dtype = value->dtype;
    if (device ? fy_dtype_size(dtype) == 0 : dtype != FY_I64 && dtype != FY_F64)
        return fyi_fail_null(FY_ERR_TYPE, "from_known: it does not take %s", fy_dtype_name(dtype));
    if (!device) {
        fyi_number number = fyi_number_from(dtype, value->element);
        return dtype == FY_I64 ? fy_int((int64_t)number.integer) : fy_float(number.real);
    }
    if (fyi_device_ready(device) != FY_OK ||
        fyi_device_check_type("from_known", device, dtype) != FY_OK)
        return NULL;
    fyi_element element = {0};
    fyi_copy_element(element.bytes, value->element, fy_dtype_size(dtype));
    if (dtype == FY_BOOL)
        element.bytes[0] = element.bytes[0] != 0;
    fyi_recorder *recorder = fyi_recorder_current() ? fyi_recorder_swap(NULL) : NULL;
    fyi_graph_lock(device);
    fy_tensor *x = fyi_handle_of_number(device, dtype, &element);
    fyi_graph_unlock(device);
    if (recorder)
        fyi_recorder_swap(recorder);
    return x;
}

fy_status fyi_read_known(const fy_tensor *x, fyi_element *element, bool *found) {
    const fyi_record *record = fyi_record_of(x);
    *found = false;
    if (!fyi_can_know(record->device))
        return FY_OK;
    fyi_graph_lock(record->device);
    fy_status status = fyi_work_out(record, element, found);
    fyi_graph_unlock(record->device);
    return status;
}

/* With the lock: the leaf of a pending copy of elements that lie in order, and fit a window. */
static const fyi_node *short_run(const fyi_record *x) {
    const fyi_node *leaf = x->storage->node;
    return leaf && leaf->action == FYI_LOAD && x->storage->standing == FYI_REAL &&
                   fyi_layout_is_contiguous(&leaf->layout) && fyi_leaf_bytes(leaf) <= 2048 &&
                   fyi_can_have_window(leaf->buffer)
               ? leaf
               : NULL;
}

fy_status fyi_is_known_within(const fy_tensor *x, int64_t lowest, int64_t highest, bool *within) {
    const fyi_record *record = fyi_record_of(x);
    fy_device *device = record->device;
    size_t size = fy_dtype_size(record->dtype);
    fy_status status = FY_OK;
    fyi_graph_lock(device);
    const fyi_node *leaf = fyi_can_know(device) ? short_run(record) : NULL;
    size_t bytes = leaf ? fyi_leaf_bytes(leaf) : 0;
    if (leaf && !fyi_visible(device, leaf->buffer, (size_t)leaf->layout.offset * size, bytes)) {
        status = fyi_window_fetch(device, leaf->buffer, (size_t)leaf->layout.offset * size, bytes);
        leaf = short_run(record);
    }
    const unsigned char *seen =
        leaf ? fyi_visible(device, leaf->buffer, (size_t)leaf->layout.offset * size, bytes) : NULL;
    *within = seen != NULL;
    for (size_t at = 0; *within && at < bytes; at += size) {
        int64_t value = (int64_t)fyi_number_from(record->dtype, seen + at).integer;
        *within = value >= lowest && value <= highest;
    }
    fyi_graph_unlock(device);
    return status;
}

fy_tensor *fyi_stored_element(const fy_tensor *x) {
    const fyi_record *record = fyi_record_of(x);
    fy_device *device = record->device;
    fyi_graph_lock(device);
    const fyi_node *leaf = record->storage->node;
    bool is_copy = leaf && leaf->action == FYI_LOAD && leaf->dtype == record->dtype &&
                   leaf->layout.shape.count == 0 && record->storage->standing == FYI_REAL &&
                   !fyi_recorder_current();
    fy_tensor *found = is_copy ? fyi_handle_new(device, fyi_storage_new(device, leaf->buffer, NULL),
                                                record->dtype, &leaf->layout)
                               : NULL;
    fyi_graph_unlock(device);
    return is_copy ? found : fyi_stored(x);
}

/* `dtype` has 8 bytes. */
static fy_status read_item(const char *operation, const fy_tensor *x, fy_dtype dtype, void *value) {
    if (!fyi_present(operation, x))
        return fyi_last_failure();
    const fyi_record *record = fyi_record_of(x);
    if (fyi_shape_size(&record->layout.shape) != 1)
        return fyi_fail(FY_ERR_SHAPE, "%s: shape %s does not have exactly one element", operation,
                        FYI_DIMS_TEXT(&record->layout.shape));
    if (!value)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the value pointer is NULL", operation);
    FYI_TRY(fyi_check_cast(operation, record->dtype, dtype));
    fyi_element element;
    if (record->storage) {
        bool found;
        FYI_TRY(fyi_read_known(x, &element, &found));
        if (!found)
            FYI_TRY(fy_read(x, element.bytes, fy_dtype_size(record->dtype)));
    }
    fyi_number number =
        record->storage ? fyi_number_from(record->dtype, element.bytes) : fyi_number_of(x);
    memcpy(value, fyi_number_as(&number, dtype).bytes, sizeof(int64_t));
    return FY_OK;
}

fy_status fy_item_float(const fy_tensor *x, double *value) {
    return read_item("item_float", x, FY_F64, value);
}

fy_status fy_item_int(const fy_tensor *x, int64_t *value) {
    return read_item("item_int", x, FY_I64, value);
}
