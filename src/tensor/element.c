/* Single elements. One of host memory is taken at once and becomes a constant. Any other is a
 * pending copy, which a write to its source protects as it does every reader. */
#include "tensor/element.h"

#include "tensor/handle.h"

#include <inttypes.h>
#include <string.h>

/* With the lock: the node of a pending tensor, if it is of this kind and of the tensor's type. */
static const fyi_node *pending_as(const fyi_record *x, fyi_action action) {
    const fyi_node *node = x->storage->node;
    return node && node->action == action && node->dtype == x->dtype ? node : NULL;
}

/* With the lock: reads host memory where it lies, or a constant, which is no transfer. */
static inline bool peek(const fyi_record *x, int64_t offset, fyi_element *element) {
    if (!x->device->capabilities.host_memory)
        return false;
    const fyi_buffer *buffer = x->storage->buffer;
    if (!buffer) {
        const fyi_node *scalar = pending_as(x, FYI_SCALAR);
        if (scalar)
            *element = scalar->element;
        return scalar != NULL;
    }
    size_t size = fy_dtype_size(x->dtype);
    *element = (fyi_element){0};
    memcpy(element->bytes, (char *)buffer->memory + (size_t)offset * size, size);
    if (x->dtype == FY_BOOL)
        element->bytes[0] = element->bytes[0] != 0;
    return true;
}

/* With the lock: peek for a pending value, of which it may evaluate only the one element. */
static bool compute(const fyi_record *x, int64_t offset, fyi_element *element) {
    fyi_record one = *x;
    one.layout = (fyi_layout){.offset = offset};
    fyi_node *excerpt;
    if (fyi_evaluate_view(&one, &excerpt) != FY_OK)
        return false;
    if (!excerpt)
        return peek(x, offset, element);
    *element = (fyi_element){0};
    memcpy(element->bytes, excerpt->buffer->memory, fy_dtype_size(x->dtype));
    fyi_node_release(x->device, excerpt);
    return true;
}

static inline fy_status locate(const fyi_layout *layout, size_t count, const int64_t *indices,
                               int64_t *offset) {
    if (count != (size_t)layout->shape.count)
        return fyi_fail(FY_ERR_INDEX, "element: shape %s does not take %zu indices",
                        FYI_DIMS_TEXT(&layout->shape), count);
    if (count > 0 && !indices)
        return fyi_fail(FY_ERR_ARGUMENT, "element: the list of indices is NULL");
    *offset = layout->offset;
    for (size_t axis = 0; axis < count; axis++) {
        int64_t length = layout->shape.values[axis];
        int64_t index = indices[axis];
        if (index < -length || index >= length)
            return fyi_fail(FY_ERR_INDEX,
                            "element: index %" PRId64
                            " is out of range for axis %zu of length %" PRId64,
                            index, axis, length);
        *offset += (index < 0 ? index + length : index) * layout->strides[axis];
    }
    return FY_OK;
}

static fy_tensor *pending_copy(const fy_tensor *x, int64_t offset) {
    fy_tensor *view = fyi_view(x, &(fyi_layout){.offset = offset});
    fy_tensor *copy = view ? fy_copy(view) : NULL;
    fy_free(view);
    return copy;
}

/* With the lock. */
static fy_tensor *constant(fy_device *device, fy_dtype dtype, fyi_element element) {
    static const fyi_layout no_axes;
    fyi_node *node = fyi_node_scalar(device, dtype, element, &no_axes.shape);
    if (!node)
        return NULL;
    fyi_storage *storage = fyi_storage_new(device, NULL, node);
    fyi_node_release(device, node);
    return fyi_handle_new(device, storage, dtype, &no_axes);
}

fy_tensor *fy_element(const fy_tensor *x, size_t count, const int64_t *indices) {
    int64_t offset = 0;
    if (!fyi_present("element", x) || locate(fyi_layout_of(x), count, indices, &offset) != FY_OK)
        return NULL;
    const fyi_record *record = fyi_record_of(x);
    fy_device *device = record->device;
    if (!device || !device->capabilities.host_memory)
        return pending_copy(x, offset);
    fy_tensor *result = NULL;
    fyi_element element;
    fyi_graph_lock(device);
    if (peek(record, offset, &element) || compute(record, offset, &element))
        result = constant(device, record->dtype, element);
    fyi_graph_unlock(device);
    return result;
}

bool fyi_read_constant(const fy_tensor *x, void *data) {
    const fyi_record *record = fyi_record_of(x);
    fyi_element element;
    fyi_graph_lock(record->device);
    bool found = record->storage->node && peek(record, 0, &element);
    fyi_graph_unlock(record->device);
    if (found)
        memcpy(data, element.bytes, fy_dtype_size(record->dtype));
    return found;
}

fy_tensor *fyi_stored_element(const fy_tensor *x) {
    const fyi_record *record = fyi_record_of(x);
    fy_device *device = record->device;
    fyi_graph_lock(device);
    const fyi_node *leaf = pending_as(record, FYI_LOAD);
    bool is_copy = leaf && leaf->layout.shape.count == 0;
    fy_tensor *found = is_copy ? fyi_handle_new(device, fyi_storage_new(device, leaf->buffer, NULL),
                                                record->dtype, &leaf->layout)
                               : NULL;
    fyi_graph_unlock(device);
    return is_copy ? found : fyi_stored(x);
}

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
        fyi_graph_lock(record->device);
        bool found = peek(record, record->layout.offset, &element);
        fyi_graph_unlock(record->device);
        if (!found)
            FYI_TRY(fy_read(x, element.bytes, fy_dtype_size(record->dtype)));
    }
    fyi_number number =
        record->storage ? fyi_number_from(record->dtype, element.bytes) : fyi_number_of(x);
    memcpy(value, fyi_number_as(&number, dtype).bytes, fy_dtype_size(dtype));
    return FY_OK;
}

fy_status fy_item_float(const fy_tensor *x, double *value) {
    return read_item("item_float", x, FY_F64, value);
}

fy_status fy_item_int(const fy_tensor *x, int64_t *value) {
    return read_item("item_int", x, FY_I64, value);
}
