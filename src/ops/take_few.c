/* Taking a few rows in host memory, where launching a check and a gather would cost many times the
 * copying. Anything unusual, an index out of range included, is left to the general path. */
#include "ops/index.h"

#include "tensor/handle.h"

#include <string.h>

#define MAX_INDICES 64
#define MAX_BYTES 8192

static bool is_simple(const fy_tensor *x, const fy_tensor *indices) {
    return x && indices && x->device && x->device == indices->device &&
           x->device->capabilities.host_memory && x->dtype != FY_BOOL &&
           x->layout.shape.count > 0 && fyi_layout_is_contiguous(&x->layout) &&
           indices->dtype == FY_I64 && indices->layout.shape.count == 1 &&
           indices->layout.shape.values[0] <= MAX_INDICES;
}

static bool copy_rows(char *to, const fy_tensor *x, const fy_tensor *indices, size_t row_bytes) {
    const char *rows = fyi_stored_elements(x);
    const int64_t *list = fyi_stored_elements(indices);
    int64_t length = x->layout.shape.values[0];
    for (int64_t i = 0; i < indices->layout.shape.values[0]; i++, to += row_bytes) {
        int64_t index = rows && list ? list[i * indices->layout.strides[0]] : length;
        if (index < -length || index >= length)
            return false;
        memcpy(to, rows + (size_t)(index < 0 ? index + length : index) * row_bytes, row_bytes);
    }
    return true;
}

bool fyi_take_few(const fy_tensor *x, const fy_tensor *indices, fy_tensor **result) {
    if (!is_simple(x, indices))
        return false;
    fy_dims shape;
    fyi_dims_copy(&shape, fyi_shape_of(x));
    shape.values[0] = 1;
    size_t row_bytes = (size_t)fyi_shape_size(&shape) * fy_dtype_size(x->dtype);
    shape.values[0] = indices->layout.shape.values[0];
    if (row_bytes == 0 || shape.values[0] == 0 || row_bytes > MAX_BYTES / (size_t)shape.values[0])
        return false;
    *result = fyi_empty("take", x->device, x->dtype, &shape);
    if (!*result)
        return true;
    fyi_graph_lock(x->device);
    bool done = copy_rows((*result)->storage->buffer->memory, x, indices, row_bytes);
    fyi_graph_unlock(x->device);
    if (!done)
        fy_free(*result);
    return done;
}
