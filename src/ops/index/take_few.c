/* Taking a few rows in host memory, where launching a check and a gather would cost many times the
 * copying. Anything unusual, an index out of range included, is left to the general path. */
#include "ops/index/index.h"

#include "tensor/handle.h"

#include <string.h>

#define MAX_INDICES 64
#define MAX_BYTES 8192

static bool is_simple(const fy_tensor *x, const fy_tensor *indices) {
    return fyi_is_live(x) && fyi_is_live(indices) && fyi_device_of(x) &&
           fyi_device_of(x) == fyi_device_of(indices) &&
           fyi_device_of(x)->capabilities.host_memory && fyi_dtype_of(x) != FY_BOOL &&
           fyi_shape_of(x)->count > 0 && fyi_layout_is_contiguous(fyi_layout_of(x)) &&
           fyi_dtype_of(indices) == FY_I64 && fyi_shape_of(indices)->count == 1 &&
           fyi_shape_of(indices)->values[0] <= MAX_INDICES;
}

static bool copy_rows(char *to, const fy_tensor *x, const fy_tensor *indices, size_t row_bytes) {
    const char *rows = fyi_stored_elements(x);
    const int64_t *list = fyi_stored_elements(indices);
    int64_t length = fyi_shape_of(x)->values[0];
    for (int64_t i = 0; i < fyi_shape_of(indices)->values[0]; i++, to += row_bytes) {
        int64_t index = rows && list ? list[i * fyi_layout_of(indices)->strides[0]] : length;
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
    size_t row_bytes = (size_t)fyi_shape_size(&shape) * fy_dtype_size(fyi_dtype_of(x));
    shape.values[0] = fyi_shape_of(indices)->values[0];
    if (row_bytes == 0 || shape.values[0] == 0 || row_bytes > MAX_BYTES / (size_t)shape.values[0])
        return false;
    *result = fyi_empty("take", fyi_device_of(x), fyi_dtype_of(x), &shape);
    if (!*result)
        return true;
    fyi_graph_lock(fyi_device_of(x));
    bool done = copy_rows(fyi_storage_of(*result)->buffer->memory, x, indices, row_bytes);
    fyi_graph_unlock(fyi_device_of(x));
    if (!done)
        fy_free(*result);
    return done;
}
