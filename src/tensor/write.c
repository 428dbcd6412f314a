/* There are two ways to keep old values for their readers, and a write takes the one that copies
 * fewer bytes. It can move the storage to a new buffer, copying only the elements that it leaves,
 * or it can copy out what each overlapping leaf reads and then write in place. A leaf that
 * only the write's own source needs, element for element, takes neither (fusion/overwrite.h). */
#include "tensor/write.h"

#include "base/axes.h"
#include "device/interrupt.h"
#include "device/queue.h"
#include "fusion/build.h"
#include "fusion/deferred.h"
#include "fusion/evaluate.h"
#include "fusion/overwrite.h"
#include "fusion/summaries.h"
#include "tensor/known.h"
#include "tensor/overlap.h"
#include "tensor/pin.h"
#include "tensor/shadow.h"

/* With more leaves than this on a buffer, all count as overlapping, which shortens the list. */
#define MAX_READERS 64
/* Buffers that are mostly waste may add up to this, as their leaves are often about to go. */
#define TOLERATED_WASTE (1 << 20)

/* A view's elements in rising order of address: strides are positive and falling, and axes that
 * continue each other are merged. */
static fyi_layout in_memory_order(const fyi_layout *view) {
    fyi_layout sorted = *view;
    int64_t highest;
    fyi_layout_span(view, &sorted.offset, &highest);
    fyi_axes axes = {(int)view->shape.count, sorted.shape.values, 1, (int64_t *[]){sorted.strides}};
    for (int axis = 0; axis < axes.rank; axis++)
        sorted.strides[axis] = fyi_abs(view->strides[axis]);
    fyi_axes_sort(&axes, axes.rank, 0);
    sorted.shape.count = fyi_axes_merge(&axes, 0, axes.rank);
    return sorted;
}

typedef struct move {
    fy_device *device;
    fy_dtype dtype;
    const fyi_buffer *from;
    const fyi_buffer *to;
} move;

static fy_status copy_part(const move *m, const fyi_layout *part) {
    if (fyi_shape_size(&part->shape) <= 0)
        return FY_OK;
    return fyi_copy_view(m->device, m->dtype, m->to, part, m->from, part);
}

static fy_status copy_runs(const move *m, int64_t start, int64_t length, int64_t runs,
                           int64_t step) {
    return copy_part(m, &(fyi_layout){{2, {runs, length}}, {step, 1}, start});
}

/* Copies every element outside a view, or all of them if it is NULL: those before it, those after
 * it, and for each axis the gaps between its steps. */
static fy_status copy_around(const move *m, const fyi_layout *view) {
    int64_t total = (int64_t)(m->from->bytes / fy_dtype_size(m->dtype));
    /* A view in a wider type than the buffer's own may not divide it. */
    int64_t odd_bytes = (int64_t)(m->from->bytes % fy_dtype_size(m->dtype));
    if (odd_bytes > 0)
        FYI_TRY(copy_runs(&(move){m->device, FY_U8, m->from, m->to},
                          (int64_t)m->from->bytes - odd_bytes, odd_bytes, 1, 0));
    if (!view)
        return copy_runs(m, 0, total, 1, 0);
    if (fyi_shape_size(&view->shape) == total)
        return FY_OK;
    fyi_layout sorted = in_memory_order(view);
    int64_t reach = 1;
    for (int64_t axis = sorted.shape.count - 1; axis >= 0; axis--) {
        fyi_layout gaps = sorted;
        gaps.offset += reach;
        gaps.shape.values[axis]--;
        gaps.shape.count = axis + 2;
        if (gaps.shape.count > FY_MAX_RANK || sorted.strides[axis] < reach)
            return copy_runs(m, 0, total, 1, 0);
        gaps.shape.values[axis + 1] = sorted.strides[axis] - reach;
        gaps.strides[axis + 1] = 1;
        FYI_TRY(copy_part(m, &gaps));
        reach += (sorted.shape.values[axis] - 1) * sorted.strides[axis];
    }
    int64_t end = sorted.offset + reach;
    if (sorted.offset == total - end)
        return copy_runs(m, 0, sorted.offset, 2, end);
    FYI_TRY(copy_runs(m, 0, sorted.offset, 1, 0));
    return copy_runs(m, end, total - end, 1, 0);
}

/* Sets the storage's destination to a new buffer with all but the `overwritten` elements. */
static fy_status move_storage(fy_device *device, fyi_storage *storage, fy_dtype dtype, size_t bytes,
                              const fyi_layout *overwritten) {
    fyi_buffer *old = storage->buffer;
    fyi_graph_unlock(device);
    fyi_buffer *fresh = fyi_buffer_new(device, bytes);
    fy_status status = fresh ? FY_OK : fyi_last_failure();
    if (fresh && old)
        status = copy_around(&(move){device, dtype, old, fresh}, overwritten);
    fyi_graph_lock(device);
    if (fresh && old)
        fresh->was_shared = old->was_shared;
    storage->destination = fresh;
    return status;
}

/* The shape of the distinct elements that a leaf reads. */
static fyi_layout without_repeats(const fyi_layout *layout) {
    fyi_layout distinct = *layout;
    for (int64_t axis = 0; axis < layout->shape.count; axis++)
        if (layout->strides[axis] == 0)
            distinct.shape.values[axis] = 1;
    return distinct;
}

/* Gives a leaf a copy of what it reads. */
static fy_status copy_out(fy_device *device, fyi_node *leaf) {
    fyi_buffer *from = leaf->buffer;
    size_t bytes = fyi_leaf_bytes(leaf);
    fyi_layout source = without_repeats(&leaf->layout);
    fyi_layout packed;
    fyi_layout_init(&packed, &source.shape);
    leaf->references++;
    from->references++;
    fyi_graph_unlock(device);
    fyi_buffer *copy = fyi_buffer_new(device, bytes);
    fy_status status = copy ? FY_OK : fyi_last_failure();
    fyi_graph_lock(device);
    size_t first = (size_t)source.offset * fy_dtype_size(leaf->dtype);
    if (copy && !(fyi_layout_is_contiguous(&source) && fyi_can_calculate(device) &&
                  fyi_window_copy(device, copy, from, first))) {
        fyi_graph_unlock(device);
        status = fyi_copy_view(device, leaf->dtype, copy, &packed, from, &source);
        fyi_graph_lock(device);
    }
    if (status == FY_OK && leaf->buffer == from) {
        fyi_layout repeated = {leaf->layout.shape};
        fyi_layout_broadcast_strides(&packed, packed.shape.count, repeated.strides);
        fyi_node_settle(device, leaf, copy, &repeated);
    }
    fyi_buffer_release(device, copy);
    fyi_buffer_release(device, from);
    fyi_node_release(device, leaf);
    return status;
}

void fyi_shed_wasted_buffers(fy_device *device) {
    struct fyi_graph *graph = device->graph;
    fyi_summaries_shed(device);
    if (graph->wasted_bytes < TOLERATED_WASTE || fyi_queue_is_recording(device))
        return;
    fyi_error before;
    fyi_error_save(&before);
    fyi_interrupt_hold(1);
    while (graph->wasted && copy_out(device, graph->wasted->readers) == FY_OK)
        continue;
    fyi_interrupt_hold(-1);
    fyi_error_restore(&before);
}

static bool reaches(const fyi_change *c, const fyi_node *leaf) {
    return !c->view || fyi_views_overlap(&leaf->layout, leaf->dtype, c->view, c->dtype);
}

/* The first leaf from this one on that has to be kept from the change. */
static fyi_node *next_endangered(fyi_node *leaf, const fyi_change *c, bool all) {
    while (leaf && (leaf == c->spared || !(all || reaches(c, leaf))))
        leaf = leaf->next_reader;
    return leaf;
}

static bool cannot_change(const fyi_buffer *buffer) {
    return buffer->owners > 1 || buffer->in_flight > 0 || !buffer->block;
}

static bool is_threatened(const fyi_node *leaf, const void *context) {
    const fyi_change *c = context;
    return leaf->buffer == c->buffer && reaches(c, leaf);
}

/* Sets the storage's destination to a buffer in which the change can be made. */
static fy_status protect_readers(fy_device *device, fyi_storage *storage, fyi_change *c) {
    const fyi_layout *overwritten = c->overwrites ? c->view : NULL;
    size_t replaced =
        overwritten ? (size_t)fyi_shape_size(&overwritten->shape) * fy_dtype_size(c->dtype) : 0;
    if (overwritten && storage->node &&
        replaced == (size_t)fyi_shape_size(&storage->node->layout.shape) *
                        fy_dtype_size(storage->node->dtype))
        return move_storage(device, storage, c->dtype, replaced, overwritten);
    if (storage->node)
        FYI_TRY(fyi_storage_evaluate(device, storage));
    c->buffer = storage->buffer;
    if (c->buffer->in_flight > 0)
        FYI_TRY(fyi_deferred_run_reader(device, c->buffer));
    /* A summary's value is cheaper to keep than what it reads. */
    if (device->graph->summary_count > 0 && c->buffer->readers)
        FYI_TRY(fyi_summaries_rescue(device, is_threatened, c));

    fyi_buffer *buffer = storage->buffer;
    if (buffer->pins == 0 && (buffer->readers || cannot_change(buffer))) {
        bool all = buffer->reader_count > MAX_READERS;
        if (c->source && !cannot_change(buffer))
            c->spared = fyi_overwrite_begin(device, c->source, buffer, c->view);
        size_t wanted = 0;
        for (fyi_node *leaf = buffer->readers; (leaf = next_endangered(leaf, c, all));
             leaf = leaf->next_reader)
            wanted += fyi_leaf_bytes(leaf);
        bool moving =
            wanted > buffer->bytes / FYI_SMALL_SHARE && wanted >= buffer->bytes - replaced;
        for (fyi_node *leaf; wanted > 0 && !moving && !cannot_change(buffer) &&
                             (leaf = next_endangered(buffer->readers, c, all));)
            FYI_TRY(copy_out(device, leaf));
        if (moving || cannot_change(buffer)) {
            if (c->spared)
                fyi_overwrite_end(device, c->source, NULL, NULL);
            c->spared = NULL;
            return move_storage(device, storage, c->dtype, buffer->bytes, overwritten);
        }
    }
    buffer->references++;
    storage->destination = buffer;
    return FY_OK;
}

fy_status fyi_change_close(fy_device *device, fyi_storage *storage, fy_status status) {
    if (status == FY_OK && storage->destination) {
        if (storage->destination != storage->buffer)
            fyi_storage_hold(device, storage, storage->destination);
        storage->buffer->ready_at = UINT64_MAX;
    }
    fyi_buffer_release(device, storage->destination);
    storage->destination = NULL;
    storage->writing = false;
    fyi_graph_count_open_writes(-1);
    fyi_graph_announce_write(device);
    return status;
}

fy_status fyi_change_end(fy_device *device, fyi_storage *storage, fy_status status) {
    if (storage->destination)
        fyi_window_drop(storage->destination);
    return fyi_change_close(device, storage, status);
}

fy_status fyi_change_begin(fy_device *device, fyi_storage *storage, fyi_change *c) {
    while (storage->writing)
        fyi_graph_await_write(device);
    storage->writing = true;
    fyi_graph_count_open_writes(1);
    if (c->view ? fyi_shape_size(&c->view->shape) == 0 : !storage->buffer && !storage->node)
        return FY_OK;
    fy_status status = protect_readers(device, storage, c);
    if (status != FY_OK)
        return fyi_change_end(device, storage, status);
    fyi_buffer_forget_interval(storage->destination);
    return FY_OK;
}

fy_status fyi_storage_isolate(fy_device *device, fyi_storage *storage, fy_dtype dtype) {
    if (storage->read_only)
        return FY_OK;
    FYI_TRY(fyi_change_begin(device, storage, &(fyi_change){dtype}));
    return fyi_change_end(device, storage, FY_OK);
}

fy_status fyi_storage_begin_write(fy_device *device, fyi_storage *storage, bool overwrites) {
    fyi_layout whole;
    fy_dtype dtype = fyi_buffer_as_words(storage->buffer, &whole);
    return fyi_change_begin(device, storage, &(fyi_change){dtype, &whole, overwrites});
}

fy_status fyi_check_writable(const char *operation, const fyi_record *x) {
    if (!x->storage)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: a weak scalar cannot be written", operation);
    if (x->storage->read_only)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the tensor wraps read-only memory", operation);
    if ((x->is_sealed || fyi_layout_repeats(&x->layout)) && fyi_shape_size(&x->layout.shape) > 0)
        return fyi_fail(FY_ERR_ARGUMENT,
                        "%s: the view of shape %s cannot be written: it is read-only, or repeats "
                        "its elements as a broadcast and its parts do; write to an fy_copy of it",
                        operation, FYI_DIMS_TEXT(&x->layout.shape));
    return fyi_device_ready(x->device);
}

static fy_status begin_write(const char *operation, fy_tensor *x, bool overwrites, bool is_whole) {
    if (!fyi_present(operation, x))
        return fyi_last_failure();
    FYI_TRY(fyi_check_writable(operation, fyi_record_of(x)));
    FYI_TRY(fyi_queue_make_room(fyi_device_of(x), operation));
    fyi_graph_lock(fyi_device_of(x));
    fyi_record room;
    const fyi_record *to = fyi_record_to_use(fyi_record_of(x), true, &room);
    fy_status status =
        to ? fyi_change_begin(to->device, to->storage,
                              &(fyi_change){to->dtype, is_whole ? NULL : &to->layout, overwrites})
           : fyi_last_failure();
    fyi_graph_unlock(fyi_device_of(x));
    return status;
}

fy_status fyi_write_begin(const char *operation, fy_tensor *x, bool overwrites) {
    return begin_write(operation, x, overwrites, false);
}

fy_status fyi_write_begin_anywhere(const char *operation, fy_tensor *x) {
    return begin_write(operation, x, false, true);
}

fy_status fyi_write_end(fy_tensor *x, fy_status status) {
    fyi_graph_lock(fyi_device_of(x));
    fyi_change_end(fyi_device_of(x), fyi_storage_in_use(fyi_record_of(x)), status);
    fyi_shed_wasted_buffers(fyi_device_of(x));
    fyi_graph_unlock(fyi_device_of(x));
    return status;
}

fy_tensor *fyi_apart_from(const fy_tensor *x, const fy_tensor *destination) {
    if (!fyi_common_device("write", 2, (const fy_tensor *[]){x, destination}))
        return NULL;
    bool shared = false;
    if (fyi_storage_of(x)) {
        fyi_graph_lock(fyi_device_of(x));
        shared = fyi_is_pinned(x) && fyi_is_pinned(destination);
        fyi_graph_unlock(fyi_device_of(x));
    }
    return shared ? fy_copy(x) : fyi_view(x, fyi_layout_of(x));
}

bool fyi_can_change_in_place(const fyi_record *x) {
    const fyi_buffer *buffer = x->storage->buffer;
    return buffer->pins > 0 ||
           (!cannot_change(buffer) &&
            !(buffer->readers &&
              next_endangered(buffer->readers, &(fyi_change){x->dtype, &x->layout},
                              buffer->reader_count > MAX_READERS)));
}
