#include "ops/matmul/strips.h"

#include "device/queue.h"
#include "fusion/evaluate.h"
#include "fusion/views.h"
#include "fusion/work.h"
#include "ops/matmul/matmul.h"
#include "tensor/handle.h"

/* A strip is about this part of the last cache, and the matrix at least as many strips. */
#define STRIPS_IN_CACHE 8
/* A strip cuts its rows no shorter than this, or they would be slow to fetch. */
#define SHORTEST_RUN_BYTES 1024

/* The matrix, with the results along `axis`. */
typedef struct source {
    fy_device *device;
    fyi_node *node;
    int axis;
} source;

static fy_status view_of(const source *s, const fyi_layout *strip, fyi_node **view) {
    FYI_TRY(fyi_view_move(s->device, s->node, strip, view));
    if (*view)
        return FY_OK;
    FYI_TRY(fyi_evaluate(s->device, 1, &s->node));
    return fyi_view_move(s->device, s->node, strip, view);
}

static fy_status fill_strip(const void *context, int64_t first, int64_t count,
                            const fyi_matrices *to) {
    const source *s = context;
    fyi_graph_lock(s->device);
    fyi_layout whole;
    fyi_layout_init(&whole, &s->node->layout.shape);
    fyi_layout strip = fyi_view_range(&whole, s->axis, first, first + count);
    fyi_layout target = {strip.shape};
    target.strides[s->axis] = to->column_stride;
    target.strides[!s->axis] = to->row_stride;
    fyi_node *view;
    fy_status status = view_of(s, &strip, &view);
    if (status == FY_OK)
        status = fyi_evaluate_into(s->device, view, (fyi_buffer *)to->address.owner, &target);
    fyi_node_release(s->device, view);
    fyi_graph_unlock(s->device);
    return status;
}

/* A reference to the matrix's node in the type, if that is cheap and has not been computed before.
 * Whoever wants it a second time stores it. */
static fy_status take_cheap_node(const fy_tensor *matrix, fy_dtype dtype, fyi_node **taken) {
    fy_device *device = fyi_device_of(matrix);
    fyi_graph_lock(device);
    fyi_node *node = fyi_node_of("matmul", device, matrix, dtype);
    bool is_cheap = node && node->input_count > 0 && node->extent.cost < FYI_COSTLY &&
                    node->evaluations == 0 && node->viewed_share == 0;
    if (is_cheap)
        node->viewed_share = 1;
    else
        fyi_node_release(device, node);
    fyi_graph_unlock(device);
    *taken = is_cheap ? node : NULL;
    return node ? FY_OK : fyi_last_failure();
}

/* The strides that the matrix would have if it were stored. False if it would have gaps. */
static bool find_strides(const fy_tensor *matrix, fy_dtype dtype, int axis, fyi_matrices *b) {
    fyi_layout layout = *fyi_layout_of(matrix);
    if (fyi_dtype_of(matrix) != dtype)
        fyi_layout_init(&layout, fyi_shape_of(matrix));
    *b = (fyi_matrices){.row_stride = layout.strides[!axis], .column_stride = layout.strides[axis]};
    return (layout.strides[1] == 1 && layout.strides[0] == layout.shape.values[1]) ||
           (layout.strides[0] == 1 && layout.strides[1] == layout.shape.values[0]);
}

static fy_tensor *multiply(const fy_tensor *vector, fyi_gemm *gemm, const fy_dims *shape,
                           const fyi_strips *strips) {
    fy_device *device = fyi_device_of(vector);
    const fy_tensor *row = fyi_contiguous(vector, gemm->dtype);
    fy_tensor *result = row ? fyi_empty("matmul", device, gemm->dtype, shape) : NULL;
    if (!result)
        return NULL;
    gemm->a = (fyi_matrices){fyi_address_of(row), 0, gemm->k, 1};
    gemm->c = (fyi_matrices){fyi_address_of(result), 0, gemm->n, 1};
    return fyi_gemm_in_strips(device, gemm, strips) == FY_OK ? result : NULL;
}

bool fyi_multiply_in_strips(const fy_tensor *a, const fy_tensor *b, const fyi_gemm *gemm,
                            const fy_dims *shape, fy_tensor **result) {
    if (shape->count != 1)
        return false;
    fy_device *device = fyi_device_of(a);
    fyi_gemm by_row = {gemm->dtype, 1, 1, gemm->m * gemm->n, gemm->k, .alpha = 1};
    source s = {device, .axis = fy_ndim(a) == 1};
    const fy_tensor *matrix = s.axis ? b : a;
    fy_dtype own = fyi_dtype_of(matrix);
    fy_dtype dtype = fyi_form_of(own, gemm->dtype) ? own : gemm->dtype;
    int64_t element = (int64_t)fy_dtype_size(dtype);
    int64_t strip_bytes = device->tuning.last_cache_bytes / STRIPS_IN_CACHE;
    if (by_row.n < STRIPS_IN_CACHE * (strip_bytes / element) / by_row.k)
        return false;
    fyi_strips strips = {dtype, strip_bytes / element / by_row.k, fill_strip, &s};
    if (device->capabilities.gpu_shaped || fyi_queue_is_recording(device) || by_row.n < 32 ||
        by_row.k < 32 || !find_strides(matrix, dtype, s.axis, &by_row.b) ||
        (by_row.b.column_stride == 1 && strips.columns * element < SHORTEST_RUN_BYTES))
        return false;
    *result = NULL;
    if (take_cheap_node(matrix, dtype, &s.node) != FY_OK)
        return true;
    if (!s.node)
        return false;
    *result = multiply(s.axis ? a : b, &by_row, shape, &strips);
    fyi_graph_lock(device);
    fyi_node_release(device, s.node);
    fyi_graph_unlock(device);
    return true;
}
