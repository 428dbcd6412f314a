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
#include "tensor/lifted.h"
#include "tensor/overlap.h"
#include "tensor/pin.h"
#include "tensor/shadow.h"

#include <string.h>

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

/* What a write changes. */
typedef struct change {
    fy_dtype dtype;
    const fyi_layout *view;   /* NULL for the whole storage */
    bool overwrites;          /* every element of the view is written, and none is read */
    fyi_node *source;         /* optional */
    fyi_node *spared;         /* set to the leaf that the source may overwrite, if there is one */
    const fyi_buffer *buffer; /* set to the one that holds the old values */
} change;

static bool reaches(const change *c, const fyi_node *leaf) {
    return !c->view || fyi_views_overlap(&leaf->layout, leaf->dtype, c->view, c->dtype);
}

/* The first leaf from this one on that has to be kept from the change. */
static fyi_node *next_endangered(fyi_node *leaf, const change *c, bool all) {
    while (leaf && (leaf == c->spared || !(all || reaches(c, leaf))))
        leaf = leaf->next_reader;
    return leaf;
}

static bool cannot_change(const fyi_buffer *buffer) {
    return buffer->owners > 1 || buffer->in_flight > 0 || !buffer->block;
}

static bool is_threatened(const fyi_node *leaf, const void *context) {
    const change *c = context;
    return leaf->buffer == c->buffer && reaches(c, leaf);
}

/* Sets the storage's destination to a buffer in which the change can be made. */
static fy_status protect_readers(fy_device *device, fyi_storage *storage, change *c) {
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

/* For a write that has seen to the buffer's window itself. */
static fy_status close_write(fy_device *device, fyi_storage *storage, fy_status status) {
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

static fy_status end_write(fy_device *device, fyi_storage *storage, fy_status status) {
    if (storage->destination)
        fyi_window_drop(storage->destination);
    return close_write(device, storage, status);
}

/* Writers take turns, so that two threads can fill different parts of one tensor. */
static fy_status begin_write(fy_device *device, fyi_storage *storage, change *c) {
    while (storage->writing)
        fyi_graph_await_write(device);
    storage->writing = true;
    fyi_graph_count_open_writes(1);
    if (c->view ? fyi_shape_size(&c->view->shape) == 0 : !storage->buffer && !storage->node)
        return FY_OK;
    fy_status status = protect_readers(device, storage, c);
    return status == FY_OK ? FY_OK : end_write(device, storage, status);
}

fy_status fyi_storage_isolate(fy_device *device, fyi_storage *storage, fy_dtype dtype) {
    if (storage->read_only)
        return FY_OK;
    FYI_TRY(begin_write(device, storage, &(change){dtype}));
    return end_write(device, storage, FY_OK);
}

static fy_status refuse_weak(const char *operation) {
    return fyi_fail(FY_ERR_ARGUMENT, "%s: a weak scalar cannot be written", operation);
}

fy_status fyi_storage_begin_write(fy_device *device, fyi_storage *storage, bool overwrites) {
    fyi_layout whole;
    fy_dtype dtype = fyi_buffer_as_words(storage->buffer, &whole);
    return begin_write(device, storage, &(change){dtype, &whole, overwrites});
}

void fyi_storage_end_write(fy_device *device, fyi_storage *storage, fy_status status) {
    end_write(device, storage, status);
}

static inline fy_status check_writable(const char *operation, const fyi_record *x) {
    if (!x->storage)
        return refuse_weak(operation);
    if (x->storage->read_only)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the tensor wraps read-only memory", operation);
    if ((x->of_broadcast || fyi_layout_repeats(&x->layout)) && fyi_shape_size(&x->layout.shape) > 0)
        return fyi_fail(FY_ERR_ARGUMENT,
                        "%s: the view of shape %s is a broadcast or part of one, which repeats its "
                        "elements and cannot be written; write to an fy_copy of it",
                        operation, FYI_DIMS_TEXT(&x->layout.shape));
    return fyi_device_ready(x->device);
}

fy_status fyi_write_begin(const char *operation, fy_tensor *x, bool overwrites) {
    if (!fyi_present(operation, x))
        return fyi_last_failure();
    FYI_TRY(check_writable(operation, fyi_record_of(x)));
    FYI_TRY(fyi_queue_make_room(fyi_device_of(x), operation));
    fyi_graph_lock(fyi_device_of(x));
    fyi_record room;
    const fyi_record *to = fyi_record_to_use(fyi_record_of(x), true, &room);
    fy_status status =
        to ? begin_write(to->device, to->storage, &(change){to->dtype, &to->layout, overwrites})
           : fyi_last_failure();
    fyi_graph_unlock(fyi_device_of(x));
    return status;
}

fy_status fyi_write_end(fy_tensor *x, fy_status status) {
    fyi_graph_lock(fyi_device_of(x));
    end_write(fyi_device_of(x), fyi_storage_in_use(fyi_record_of(x)), status);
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

static size_t first_byte(const fyi_record *x) {
    return (size_t)x->layout.offset * fy_dtype_size(x->dtype);
}

/* A 0-d value that is pending has no memory to write, so it takes the source's expression. */
static bool takes_node(const fyi_record *to) {
    const fyi_node *node = to->storage->node;
    return node && node->layout.shape.count == 0 && to->layout.shape.count == 0 && !to->is_part &&
           !to->storage->writing;
}

static bool is_read(const fyi_record *x) {
    const fyi_buffer *buffer = x->storage->buffer;
    return next_endangered(buffer->readers, &(change){x->dtype, &x->layout},
                           buffer->reader_count > MAX_READERS);
}

bool fyi_store_at_once(const fyi_record *to, const fyi_element *element) {
    fyi_storage *storage = to->storage;
    fyi_buffer *buffer = storage->buffer;
    if (storage->standing != FYI_REAL)
        return false;
    if (!buffer) {
        if (!takes_node(to) || !fyi_node_is_number(storage->node) || storage->node->references > 1)
            return false;
        storage->node->element = *element;
        return true;
    }
    size_t size = fy_dtype_size(to->dtype);
    unsigned char *seen = fyi_visible(to->device, buffer, first_byte(to), size);
    if (!seen || storage->writing)
        return false;
    bool is_host = to->device->capabilities.host_memory;
    if (!is_host && memcmp(seen, element->bytes, size) == 0)
        return true;
    if (buffer->pins == 0 && (cannot_change(buffer) || (buffer->readers && is_read(to))))
        return false;
    if (!is_host)
        return fyi_window_store(to->device, buffer, first_byte(to), element->bytes, size);
    fyi_copy_element(seen, element->bytes, size);
    return true;
}

/* Within a loop that writes single elements, a job for a short row would cost the loop its window,
 * and so a wait for the device. */
static fy_status write_row_in_window(const fyi_record *to, fyi_node *node, bool *done) {
    fy_device *device = to->device;
    fyi_buffer *buffer = to->storage->destination;
    const fy_dims *shape = &to->layout.shape;
    int64_t length = fyi_shape_size(shape);
    size_t bytes = (size_t)length * fy_dtype_size(to->dtype);
    unsigned char row[FYI_MAX_ROW_BYTES];
    if (length < 2 || bytes > sizeof row || length != shape->values[shape->count - 1] ||
        !fyi_layout_is_contiguous(&to->layout) || !fyi_can_calculate(device) ||
        !fyi_can_have_window(buffer) || !fyi_visible(device, buffer, first_byte(to), bytes))
        return FY_OK;
    FYI_TRY(fyi_work_out_row(device, node, length, row, done));
    *done = *done && fyi_visible(device, buffer, first_byte(to), bytes) &&
            fyi_window_store(device, buffer, first_byte(to), row, bytes);
    if (*done)
        fyi_window_charge(device);
    return FY_OK;
}

/* Carries out a write that has begun, and ends it. One known element of host memory needs no job.
 */
static fy_status write_node(const fyi_record *to, fyi_node *node) {
    fy_device *device = to->device;
    fyi_buffer *buffer = to->storage->destination;
    size_t size = fy_dtype_size(to->dtype);
    bool is_known = node->action == FYI_SCALAR && fyi_shape_size(&to->layout.shape) == 1 &&
                    fyi_can_know(device);
    fyi_element element = is_known ? node->element : (fyi_element){0};
    bool done = false;
    fy_status status =
        fyi_window_takes_writes(device) ? write_row_in_window(to, node, &done) : FY_OK;
    if (done || status != FY_OK)
        return close_write(device, to->storage, status);
    if (is_known && device->capabilities.host_memory)
        memcpy((char *)buffer->memory + first_byte(to), element.bytes, size);
    else
        status = fyi_evaluate_into(device, node, buffer, &to->layout);
    if (!is_known || status != FY_OK)
        return end_write(device, to->storage, status);
    fyi_window_update(device, buffer, first_byte(to), element.bytes, size);
    return close_write(device, to->storage, FY_OK);
}

/* The source's leaves are readers like any other, which is what makes overlap safe. */
static fy_status assign_node(const fyi_record *to, fyi_node *node, bool is_pinned) {
    fy_device *device = to->device;
    fyi_storage *storage = to->storage;
    if (takes_node(to) && !is_pinned && node->layout.shape.count == 0 &&
        fyi_can_calculate(device)) {
        fyi_storage_replace_node(to, node);
        return FY_OK;
    }
    if (is_pinned && storage->buffer && storage->buffer->pins > 0)
        FYI_TRY(fyi_evaluate(device, 1, &node));
    else
        FYI_TRY(fyi_store_if_repeated(device, node, &to->layout.shape));
    change c = {to->dtype, &to->layout, true, node};
    fy_status status = begin_write(device, storage, &c);
    if (status == FY_OK)
        status = write_node(to, node);
    if (c.spared)
        fyi_overwrite_end(device, node, status == FY_OK ? storage->buffer : NULL, c.view);
    return status;
}

/* Waits until the host can see the source and the destination of a write of one element. */
static fy_status look(const fyi_record *to, const fyi_record *from, fyi_element *element,
                      bool *is_known) {
    if (!*is_known) {
        FYI_TRY(fyi_work_out(from, element, is_known));
        *is_known = *is_known && fyi_known_cast(to->device, from->dtype, to->dtype, element);
    }
    fyi_buffer *buffer = to->storage->buffer;
    bool is_missing = *is_known && fyi_can_have_window(buffer) &&
                      !fyi_visible(to->device, buffer, first_byte(to), fy_dtype_size(to->dtype));
    return is_missing
               ? fyi_window_fetch(to->device, buffer, first_byte(to), fy_dtype_size(to->dtype))
               : FY_OK;
}

static fy_status assign_lifted(const fyi_record *to, const fy_tensor *source) {
    fyi_record lifted = {to->storage, to->device, to->dtype, .is_part = to->is_part};
    fyi_layout_copy(&lifted.layout, &to->layout);
    fyi_lift_layout(&lifted.layout);
    fyi_node *node = fyi_lifted_node_of("assign", to->device, source, to->dtype);
    fy_status status = node ? assign_node(&lifted, node, false) : fyi_last_failure();
    fyi_node_release(to->device, node);
    fyi_shed_wasted_buffers(to->device);
    return status;
}

static fy_status assign(const fyi_record *to, const fy_tensor *source) {
    fy_device *device = to->device;
    if (fyi_calls_for_lifting(source, &to->layout.shape))
        return assign_lifted(to, source);
    fyi_element element;
    bool is_single = fyi_shape_size(&to->layout.shape) == 1 && fyi_can_know(device);
    bool is_known = is_single && fyi_known_as(source, to->dtype, &element);
    if (is_known && fyi_store_at_once(to, &element))
        return FY_OK;
    const fyi_record *from = fyi_record_of(source);
    bool earns = is_single && !device->capabilities.host_memory && to->storage->buffer &&
                 fyi_can_calculate(device) &&
                 (is_known || (from->storage && fyi_could_work_out(from)));
    if (earns && fyi_window_spend(device)) {
        FYI_TRY(look(to, from, &element, &is_known));
        if (is_known && fyi_store_at_once(to, &element))
            return FY_OK;
    }
    fyi_node *node = is_known ? fyi_node_scalar(device, to->dtype, element, &to->layout.shape)
                              : fyi_node_of("assign", device, source, to->dtype);
    if (!node)
        return fyi_last_failure();
    fy_status status = assign_node(to, node, !is_known && fyi_is_pinned(source));
    fyi_node_release(device, node);
    if (earns)
        fyi_window_earn(device, 1);
    fyi_shed_wasted_buffers(device);
    return status;
}

fy_status fyi_assign(const fyi_record *to, const fy_tensor *source) {
    if (!fyi_present("assign", source))
        return fyi_last_failure();
    const fyi_record *from = fyi_record_of(source);
    fy_device *device = to->device;
    if (!device)
        return refuse_weak("assign");
    if (from->device && from->device != device)
        return fyi_refuse_devices("assign", device, from->device);
    FYI_TRY(check_writable("assign", to));
    if (from->dtype != to->dtype)
        FYI_TRY(fyi_check_cast("assign", from->dtype, to->dtype));
    const fy_dims *shape = &to->layout.shape;
    /* As in NumPy, the source may have more axes than the destination if they have length 1. */
    if (from->layout.shape.count > shape->count && from->layout.shape.values[0] == 1) {
        fy_tensor *inner = fy_select(source, 0, 0);
        fy_status status = inner ? fyi_assign(to, inner) : fyi_last_failure();
        fy_free(inner);
        return status;
    }
    if (from->layout.shape.count > 0 && !fyi_shape_broadcasts_to(&from->layout.shape, shape))
        return fyi_fail(FY_ERR_SHAPE, "assign: shape %s does not broadcast to %s",
                        FYI_DIMS_TEXT(&from->layout.shape), FYI_DIMS_TEXT(shape));
    if (fyi_shape_size(shape) == 0 || (from->storage == to->storage && from->dtype == to->dtype &&
                                       fyi_layout_equal(&from->layout, &to->layout)))
        return FY_OK;
    if (device->backend->fence)
        FYI_TRY(fyi_queue_make_room(device, "assign"));
    fyi_graph_lock(device);
    fyi_record room;
    to = fyi_record_to_use(to, true, &room);
    fy_status status = to ? assign(to, source) : fyi_last_failure();
    fyi_graph_unlock(device);
    return status;
}

fy_status fy_assign(fy_tensor *destination, const fy_tensor *source) {
    return fyi_present("assign", destination) ? fyi_assign(fyi_record_of(destination), source)
                                              : fyi_last_failure();
}
