/* From tensors to nodes and memory, and back. */
#include "device/flight.h"
#include "device/queue.h"
#include "fusion/build.h"
#include "fusion/deferred.h"
#include "fusion/evaluate.h"
#include "fusion/loops.h"
#include "fusion/overwrite.h"
#include "fusion/views.h"
#include "platform/config.h"
#include "tensor/handle.h"
#include "tensor/shadow.h"

#include <stdlib.h>

#define MAX_EXCERPTS 16
/* A value with fewer elements takes no longer to evaluate than a part of it. */
#define LEAST_FOR_EXCERPTS 4096

fy_status fyi_storage_evaluate(fy_device *device, fyi_storage *storage) {
    while (!fyi_storage_is_stored(device, storage)) {
        fyi_node *node = storage->node;
        FYI_TRY(fyi_evaluate_borrowed(device, 1, &node));
    }
    return FY_OK;
}

static fyi_node *find_excerpt(const fyi_storage *storage, const fyi_layout *layout) {
    for (const fyi_excerpt *excerpt = storage->excerpts; excerpt; excerpt = excerpt->next)
        if (fyi_layout_equal(&excerpt->layout, layout))
            return excerpt->node;
    return NULL;
}

/* Sets `*view` to NULL if the storage is to be evaluated first. */
static fy_status view_of_pending(fy_device *device, fyi_storage *storage, const fyi_layout *layout,
                                 fyi_node **view) {
    *view = find_excerpt(storage, layout);
    if (*view) {
        (*view)->references++;
        return FY_OK;
    }
    fyi_node *node = storage->node;
    node->references++;
    fy_status status = fyi_view_if_cheaper(device, node, layout, view);
    fyi_node_release(device, node);
    return status;
}

static fyi_node *node_of_view(fy_device *device, fyi_storage *storage, fy_dtype dtype,
                              const fyi_layout *layout) {
    fyi_node *node = storage->node;
    fyi_loops_note_use(device, storage);
    if (node && fyi_view_is_whole(node, layout)) {
        node->references++;
        if (storage->lasting && fyi_trim_lasting(device, node) != FY_OK) {
            fyi_node_release(device, node);
            return NULL;
        }
        return node;
    }
    if (node && !fyi_node_is_stored(node) &&
        (view_of_pending(device, storage, layout, &node) != FY_OK || node))
        return node;
    if (fyi_storage_evaluate(device, storage) != FY_OK)
        return NULL;
    fy_dtype loaded = fyi_has_foreign_bools(storage, dtype) ? FY_U8 : dtype;
    return fyi_build_cast(device, fyi_node_load(device, storage->buffer, loaded, layout), dtype);
}

/* Reads whole complex numbers, so that pending ones stay fused. */
static fyi_node *node_of_part(const fyi_record *x) {
    fyi_layout whole = {x->layout.shape, .offset = x->layout.offset / 2};
    for (int64_t axis = 0; axis < whole.shape.count; axis++)
        whole.strides[axis] = x->layout.strides[axis] / 2;
    fyi_node *numbers = node_of_view(x->device, x->storage, fyi_complex_type(x->dtype), &whole);
    fyi_operation part = x->layout.offset % 2 ? FYI_OP_imag : FYI_OP_real;
    fyi_node *node =
        numbers ? fyi_build(x->device, FYI_APPLY, part, x->dtype, &whole.shape, 1, &numbers) : NULL;
    fyi_node_release(x->device, numbers);
    return node;
}

fyi_node *fyi_node_of_record(const fyi_record *x) {
    fyi_record room;
    if (!(x = fyi_record_to_use(x, false, &room)))
        return NULL;
    fyi_overwrite_await(x->device, x->storage->node);
    return x->is_part ? node_of_part(x) : node_of_view(x->device, x->storage, x->dtype, &x->layout);
}

fyi_node *fyi_node_of(const char *operation, fy_device *device, const fy_tensor *x,
                      fy_dtype dtype) {
    const fyi_record *record = fyi_record_of(x);
    if (record->storage)
        return fyi_build_cast(device, fyi_node_of_record(record), dtype);
    fyi_number number = fyi_number_of(x);
    if (fyi_number_check_fits(operation, &number, dtype) != FY_OK)
        return NULL;
    return fyi_node_scalar(device, dtype, fyi_number_as(&number, dtype), &record->layout.shape);
}

fy_tensor *fyi_tensor_of_node(fy_device *device, fyi_node *node, bool now) {
    if (!node)
        return NULL;
    fy_tensor *x = NULL;
    if (!(now || fyi_config()->no_fusion) || fyi_evaluate(device, 1, &node) == FY_OK) {
        fyi_layout layout;
        fyi_layout_init(&layout, &node->layout.shape);
        x = fyi_handle_new(device, fyi_storage_new(device, NULL, node), node->dtype, &layout);
    }
    fyi_node_release(device, node);
    return x;
}

bool fyi_can_be_deferred(const fy_tensor *x) {
    bool is_pinned = false;
    if (!fyi_is_weak(x)) {
        fyi_graph_lock(fyi_device_of(x));
        is_pinned = fyi_is_pinned(x);
        fyi_graph_unlock(fyi_device_of(x));
    }
    return !is_pinned && !fyi_config()->no_fusion;
}

fy_status fyi_check_new(const char *operation, fy_device *device, fy_dtype *dtype,
                        const fy_dims *shape) {
    if (!fyi_present(operation, device))
        return fyi_last_failure();
    FYI_TRY(fyi_dtype_resolve(operation, dtype));
    FYI_TRY(fyi_shape_check(operation, shape, *dtype));
    FYI_TRY(fyi_device_check_type(operation, device, *dtype));
    return fyi_device_ready(device);
}

fy_tensor *fyi_empty(const char *operation, fy_device *device, fy_dtype dtype,
                     const fy_dims *shape) {
    if (fyi_check_new(operation, device, &dtype, shape) != FY_OK)
        return NULL;
    size_t bytes = (size_t)fyi_shape_size(shape) * fy_dtype_size(dtype);
    fyi_buffer *buffer = bytes > 0 ? fyi_buffer_new(device, bytes) : NULL;
    if (bytes > 0 && !buffer)
        return NULL;
    fyi_layout layout;
    fyi_layout_init(&layout, shape);
    fyi_graph_lock(device);
    fy_tensor *x = fyi_handle_new(device, fyi_storage_new(device, buffer, NULL), dtype, &layout);
    fyi_buffer_release(device, buffer);
    fyi_graph_unlock(device);
    return x;
}

fy_tensor *fyi_constant(fy_device *device, fy_dtype dtype, const fy_dims *shape,
                        fyi_element element) {
    if (fyi_shape_size(shape) == 0)
        return fyi_empty("full", device, dtype, shape);
    fyi_graph_lock(device);
    fy_tensor *x =
        fyi_tensor_of_node(device, fyi_node_scalar(device, dtype, element, shape), false);
    fyi_graph_unlock(device);
    return x;
}

/* A weak scalar as a 0-d tensor on the current device. */
static fy_tensor *place_scalar(const char *operation, const fy_tensor *x) {
    fy_device *device = fy_device_current();
    fy_dtype dtype = fyi_dtype_of(x);
    if (fyi_check_new(operation, device, &dtype, fyi_shape_of(x)) != FY_OK)
        return NULL;
    return fyi_constant(device, dtype, fyi_shape_of(x), fyi_number_as(FYI_NUMBER(x), dtype));
}

fy_tensor *fyi_indices_as(fy_device *device, fy_dtype dtype, const fyi_layout *layout) {
    if (fyi_shape_size(&layout->shape) == 0)
        return fyi_empty("indices", device, dtype, &layout->shape);
    fyi_graph_lock(device);
    fy_tensor *x = fyi_tensor_of_node(device, fyi_node_index(device, dtype, layout), false);
    fyi_graph_unlock(device);
    return x;
}

fy_tensor *fyi_indices(fy_device *device, const fyi_layout *layout) {
    return fyi_indices_as(device, FY_I64, layout);
}

/* Calls `use` on a weak scalar placed on the current device. */
static fy_tensor *with_placed(const fy_tensor *x, const fyi_layout *layout,
                              fy_tensor *(*use)(const fy_tensor *, const fyi_layout *)) {
    fy_tensor *placed = place_scalar("scalar", x);
    fy_tensor *result = placed ? use(placed, layout) : NULL;
    fy_free(placed);
    return result;
}

static fy_tensor *view_as(const fyi_record *base, fy_dtype dtype, const fyi_layout *layout) {
    fy_device *device = base->device;
    fyi_graph_lock(device);
    fy_tensor *view = fyi_handle_of_view(base, dtype, layout);
    fyi_graph_unlock(device);
    return view;
}

fy_tensor *fyi_view(const fy_tensor *x, const fyi_layout *layout) {
    const fyi_record *base = fyi_record_of(x);
    return base->storage ? view_as(base, base->dtype, layout) : with_placed(x, layout, fyi_view);
}

fy_tensor *fyi_view_of_parts(const fy_tensor *x, const fyi_layout *layout) {
    const fyi_record *base = fyi_record_of(x);
    return base->storage ? view_as(base, fyi_real_type(base->dtype), layout)
                         : with_placed(x, layout, fyi_view_of_parts);
}

/* With the lock: whether a tensor is worth evaluating without the rest of its storage. */
static bool is_excerpt(const fyi_record *x) {
    const fyi_node *whole = x->storage->node;
    return whole && !x->is_part && !fyi_node_is_stored(whole) &&
           fyi_view_is_small(whole, &x->layout) &&
           fyi_shape_size(&whole->layout.shape) >= LEAST_FOR_EXCERPTS;
}

/* With the lock: a reference to the node that has to be evaluated for a pending tensor. That is the
 * storage's, or an excerpt, which the storage keeps until it is written or evaluated. */
static fyi_node *node_to_evaluate(const fyi_record *x) {
    fyi_storage *storage = x->storage;
    fyi_node *whole = storage->node;
    fyi_node *node = NULL;
    whole->references++;
    fyi_overwrite_await(x->device, whole);
    if (is_excerpt(x) && view_of_pending(x->device, storage, &x->layout, &node) != FY_OK) {
        fyi_node_release(x->device, whole);
        return NULL;
    }
    if (!node)
        return whole;
    bool is_new = storage->node == whole && !find_excerpt(storage, &x->layout);
    fyi_node_release(x->device, whole);
    if (!is_new)
        return node;
    fyi_excerpt *excerpt = fyi_allocate(sizeof *excerpt);
    if (!excerpt) {
        fyi_node_release(x->device, node);
        return NULL;
    }
    node->references++;
    *excerpt = (fyi_excerpt){storage->excerpts, node, x->layout};
    storage->excerpts = excerpt;
    for (int kept = 1; kept < MAX_EXCERPTS && excerpt->next; kept++)
        excerpt = excerpt->next;
    fyi_excerpts_free(x->device, &excerpt->next);
    return node;
}

fy_status fyi_evaluate_view(const fyi_record *x, fyi_node **excerpt) {
    *excerpt = NULL;
    if (!is_excerpt(x) || !fyi_layout_is_contiguous(&x->layout))
        return fyi_storage_evaluate(x->device, x->storage);
    fyi_node *node = node_to_evaluate(x);
    fy_status status = node ? fyi_evaluate(x->device, 1, &node) : fyi_last_failure();
    if (status == FY_OK && fyi_dims_equal(&node->layout.shape, &x->layout.shape)) {
        *excerpt = node;
        return FY_OK;
    }
    fyi_node_release(x->device, node);
    return status == FY_OK ? fyi_storage_evaluate(x->device, x->storage) : status;
}

/* Called with the graph locked. */
static fy_tensor *second_owner(const fyi_record *x) {
    fyi_record room;
    fyi_node *excerpt;
    if (!(x = fyi_record_to_use(x, false, &room)) || fyi_evaluate_view(x, &excerpt) != FY_OK)
        return NULL;
    if (excerpt)
        return fyi_tensor_of_node(x->device, excerpt, true);
    return fyi_handle_new(x->device, fyi_storage_new(x->device, x->storage->buffer, NULL), x->dtype,
                          &x->layout);
}

static fy_tensor *share_buffer(const fy_tensor *handle, const fyi_layout *layout) {
    const fyi_record *x = fyi_record_of(handle);
    fy_device *device = x->device;
    if (!x->storage)
        return with_placed(handle, layout, share_buffer);
    if (fyi_shape_size(&layout->shape) == 0)
        return fyi_empty("copy", device, x->dtype, &layout->shape);
    fyi_graph_lock(device);
    fy_tensor *stored = fyi_has_foreign_bools(x->storage, x->dtype)
                            ? fyi_tensor_of_node(device, fyi_node_of_record(x), true)
                            : second_owner(x);
    if (stored)
        fyi_storage_is_stored(device, fyi_storage_of(stored));
    fyi_graph_unlock(device);
    return stored;
}

fy_tensor *fyi_stored(const fy_tensor *x) {
    return fyi_present("evaluate", x) ? share_buffer(x, fyi_layout_of(x)) : NULL;
}

fy_tensor *fyi_contiguous(const fy_tensor *x, fy_dtype dtype) {
    if (!fyi_present("evaluate", x))
        return NULL;
    dtype = dtype == FY_DEFAULT_TYPE ? fyi_dtype_of(x) : dtype;
    if (dtype == fyi_dtype_of(x) && fyi_layout_is_contiguous(fyi_layout_of(x)))
        return fyi_stored(x);
    fy_tensor *copy = fy_astype(x, dtype);
    if (copy && fy_eval(1, &copy) != FY_OK) {
        fy_free(copy);
        return NULL;
    }
    return copy;
}

fyi_address fyi_address_of(const fy_tensor *x) {
    const fyi_storage *storage = fyi_storage_in_use(fyi_record_of(x));
    const fyi_buffer *buffer = storage->destination ? storage->destination : storage->buffer;
    return (fyi_address){buffer ? buffer->memory : NULL,
                         (size_t)fyi_layout_of(x)->offset * fy_dtype_size(fyi_dtype_of(x)),
                         (fyi_resource *)buffer};
}

/* Whether a tensor may be pending, and is the first such in the list on its device. */
static bool leads_its_device(fy_tensor *const *tensors, size_t index) {
    const fyi_record *x = fyi_record_of(tensors[index]);
    while (x->began_pending && index > 0) {
        const fyi_record *earlier = fyi_record_of(tensors[--index]);
        if (earlier->began_pending && earlier->device == x->device)
            return false;
    }
    return x->began_pending;
}

fy_status fyi_for_pending(const char *operation, size_t count, fy_tensor *const *tensors,
                          fyi_pending_action run, void *context) {
    FYI_TRY(fyi_check_list(operation, "tensors", count, tensors));
    fyi_node *few[16];
    fyi_node **nodes =
        count <= FYI_COUNT(few) ? few : fyi_allocate_zeroed(count, sizeof(fyi_node *));
    fy_status status = nodes ? FY_OK : FY_ERR_MEMORY;
    for (size_t first = 0; first < count && status == FY_OK; first++) {
        if (!leads_its_device(tensors, first))
            continue;
        fy_device *device = fyi_device_of(tensors[first]);
        size_t pending = 0;
        fyi_graph_lock(device);
        for (size_t i = first; i < count && status == FY_OK; i++) {
            const fyi_record *x = fyi_record_of(tensors[i]);
            fyi_record room;
            if (x->device != device || !x->storage->node)
                continue;
            x = fyi_record_to_use(x, false, &room);
            if (x && !x->storage->node)
                continue;
            nodes[pending] = x ? node_to_evaluate(x) : NULL;
            status = nodes[pending] ? FY_OK : fyi_last_failure();
            pending += status == FY_OK;
        }
        if (status == FY_OK)
            status = run(device, pending, nodes, context);
        for (size_t i = first; i < count; i++) {
            const fyi_record *x = fyi_record_of(tensors[i]);
            if (x->device == device)
                fyi_storage_is_stored(device, x->storage);
        }
        for (size_t i = 0; i < pending; i++)
            fyi_node_release(device, nodes[i]);
        fyi_graph_unlock(device);
    }
    if (nodes != few)
        free(nodes);
    return status;
}

static fy_status evaluate(fy_device *device, size_t count, fyi_node **nodes, void *context) {
    (void)context;
    return fyi_evaluate(device, count, nodes);
}

fy_status fy_eval(size_t count, fy_tensor *const *tensors) {
    FYI_TRY(fyi_for_pending("eval", count, tensors, evaluate, NULL));
    for (size_t i = 0; i < count; i++)
        if (fyi_device_of(tensors[i]))
            FYI_TRY(fyi_queue_flush(fyi_device_of(tensors[i])));
    return FY_OK;
}

/* With the lock: whether the tensor's value is in memory, and in which buffer if it has elements.
 */
static bool find_buffer(const fyi_record *x, fyi_buffer **buffer) {
    bool stored = fyi_storage_is_stored(x->device, x->storage);
    *buffer = x->storage->buffer;
    const fyi_node *excerpt = find_excerpt(x->storage, &x->layout);
    if (!excerpt || x->is_part || !fyi_node_is_stored(excerpt))
        return stored;
    *buffer = excerpt->buffer;
    return true;
}

bool fy_is_pending(const fy_tensor *x) {
    if (!fyi_present("is_pending", x) || fyi_is_weak(x))
        return false;
    fyi_buffer *buffer;
    fyi_graph_lock(fyi_device_of(x));
    bool stored = find_buffer(fyi_record_of(x), &buffer);
    fyi_graph_unlock(fyi_device_of(x));
    return !stored;
}

bool fy_is_ready(const fy_tensor *x) {
    if (!fyi_present("is_ready", x))
        return false;
    if (fyi_is_weak(x))
        return true;
    fy_device *device = fyi_device_of(x);
    uint64_t position = 0;
    uint64_t arrival = 0;
    fyi_graph_lock(device);
    /* A program may wait for what counts as queued. A failure comes again at the value's use. */
    if (fyi_storage_of(x)->node && fyi_storage_of(x)->node == device->graph->held_back &&
        !fyi_queue_is_recording(device))
        fyi_deferred_run(device);
    fyi_buffer *buffer;
    bool stored = find_buffer(fyi_record_of(x), &buffer);
    if (buffer) {
        /* All that writes it is queued by now, so the present end of the queue will do. */
        if (buffer->ready_at == UINT64_MAX)
            buffer->ready_at = fyi_queue_position(device);
        position = buffer->ready_at;
        arrival = buffer->resource.arrival;
    }
    stored = stored && fyi_storage_of(x)->standing == FYI_REAL;
    fyi_graph_unlock(device);
    return stored && fyi_flights_have_delivered(device, arrival) &&
           fyi_queue_reached(device, position);
}
