#include "fusion/graph.h"

#include "device/epochs.h"
#include "device/interrupt.h"
#include "device/pool.h"
#include "device/queue.h"
#include "fusion/deferred.h"
#include "fusion/draft.h"
#include "fusion/loops.h"
#include "fusion/work.h"
#include "trace/log.h"

#include <stdlib.h>

/* How many of a buffer's newest leaves are compared with a new one. */
#define LEAVES_TO_SEARCH 12
#define MAX_COST 100000
/* A smaller buffer takes little more than the records of the expression that keeps it. */
#define LEAST_WASTE 4096

fy_status fyi_graph_open(fy_device *device) {
    device->graph = fyi_allocate_zeroed(1, sizeof *device->graph);
    if (!device->graph)
        return FY_ERR_MEMORY;
    fyi_graph_forget_waiters(device);
    return FY_OK;
}

void fyi_graph_free_spares(fy_device *device) {
    struct fyi_graph *graph = device->graph;
    fyi_graph_lock(device);
    fyi_spares_free(&graph->spare_nodes, free);
    fyi_spares_free(&graph->spare_storages, free);
    fyi_spares_free(&graph->spare_handles, graph->free_handle);
    for (int i = 0; i < FYI_WINDOW_COUNT; i++) {
        free(graph->windows[i].data);
        graph->windows[i] = (fyi_window){0};
    }
    fyi_graph_unlock(device);
}

void fyi_graph_close(fy_device *device) {
    fyi_graph_free_spares(device);
    free(device->graph);
}

fyi_latch *fyi_graph_latch(fy_device *device) {
    return &device->graph->latch;
}

void fyi_graph_await_write(fy_device *device) {
    struct fyi_graph *graph = device->graph;
    fyi_notice_delay();
    graph->waiter_count++;
    fyi_lock(&graph->waiting);
    fyi_latch_leave(&graph->latch);
    fyi_wait(&graph->write_ended, &graph->waiting);
    fyi_unlock(&graph->waiting);
    fyi_latch_take(&graph->latch);
    graph->waiter_count--;
}

void fyi_graph_announce_write(fy_device *device) {
    struct fyi_graph *graph = device->graph;
    if (graph->waiter_count == 0)
        return;
    fyi_lock(&graph->waiting);
    fyi_wake_all(&graph->write_ended);
    fyi_unlock(&graph->waiting);
}

void fyi_graph_forget_waiters(fy_device *device) {
    device->graph->waiter_count = 0;
    fyi_mutex_init(&device->graph->waiting);
    fyi_condition_init(&device->graph->write_ended);
}

static _Thread_local int open_writes;

void fyi_graph_count_open_writes(int change) {
    open_writes += change;
    fyi_interrupt_hold(change);
}

void fyi_graph_unlock_and_hand_back(fy_device *device) {
    fyi_buffer *released = open_writes == 0 ? device->graph->released : NULL;
    if (released)
        device->graph->released = NULL;
    fyi_latch_leave(&device->graph->latch);
    if (!released)
        return;
    fyi_notice_delay();
    /* The owner may free the memory, so queued work finishes first. It may also call back in. */
    fyi_error earlier;
    fyi_error_save(&earlier);
    if (!fyi_device_is_inherited(device) && fyi_queue_finish(device) != FY_OK)
        fyi_log(FY_LOG_WARNING, "releasing shared memory: %s", fy_error_message());
    fyi_error_restore(&earlier);
    while (released) {
        fyi_buffer *next = released->next_released;
        released->release(released->release_context);
        free(released);
        released = next;
    }
}

static void hold(fyi_resource *resource, bool held) {
    fy_device *device = resource->device;
    fyi_graph_lock(device);
    if (held)
        ((fyi_buffer *)resource)->references++;
    else
        fyi_buffer_release(device, (fyi_buffer *)resource);
    fyi_graph_unlock(device);
}

static fyi_buffer *describe(fy_device *device, fyi_buffer *buffer, void *memory, size_t bytes,
                            bool aligned) {
    static const fyi_buffer fresh = {
        .resource.hold = hold, .references = 1, .ready_at = UINT64_MAX};
    if (!buffer)
        return NULL;
    *buffer = fresh;
    buffer->resource.device = device;
    buffer->memory = memory;
    buffer->bytes = bytes;
    buffer->aligned = aligned;
    return buffer;
}

fyi_buffer *fyi_buffer_wrap(fy_device *device, void *memory, size_t bytes, bool aligned) {
    return describe(device, fyi_allocate(sizeof(fyi_buffer)), memory, bytes, aligned);
}

static fyi_buffer *take_from_pool(fy_device *device, size_t bytes) {
    fyi_block *block = fyi_pool_take(device, bytes);
    if (!block)
        return NULL;
    /* Work on the block's old contents may still be queued, and so may its allocation. */
    const fyi_buffer *previous = block->record;
    uint64_t last_use = previous ? previous->resource.last_use : fyi_epoch_now(device);
    if (!block->record)
        block->record = fyi_allocate(sizeof(fyi_buffer));
    fyi_buffer *buffer = describe(device, block->record, block->memory, bytes, true);
    if (!buffer) {
        fyi_pool_give_back(device, block);
        return NULL;
    }
    buffer->block = block;
    atomic_init(&buffer->resource.last_use, last_use);
    return buffer;
}

fyi_buffer *fyi_buffer_new(fy_device *device, size_t bytes) {
    fyi_buffer *buffer = take_from_pool(device, bytes);
    fyi_draft *draft = fyi_draft_on(device);
    if (!buffer || !draft)
        return buffer;
    fyi_graph_lock(device);
    fyi_buffer *placeholder = fyi_placeholder_new(draft, buffer);
    fyi_buffer_release(device, buffer);
    fyi_graph_unlock(device);
    return placeholder;
}

void fyi_buffer_release(fy_device *device, fyi_buffer *buffer) {
    if (!buffer || --buffer->references > 0)
        return;
    if (buffer->release) {
        buffer->next_released = device->graph->released;
        device->graph->released = buffer;
        return;
    }
    if (buffer->resource.is_placeholder)
        fyi_placeholder_vacate(device, (fyi_placeholder *)buffer);
    else if (buffer->block)
        fyi_pool_give_back(device, buffer->block);
    else
        free(buffer);
}

static fyi_node *new_node(fy_device *device, fyi_action action, fy_dtype dtype) {
    fyi_node *node = fyi_spares_take(&device->graph->spare_nodes, sizeof *node);
    if (!node)
        return NULL;
    node->operation = 0;
    node->input_count = node->consumers = node->storages = node->evaluations = node->slot = 0;
    node->buffer = NULL;
    node->is_summary = node->ends_step = false;
    node->overwriter = NULL;
    node->deferred = NULL;
    node->later_axes = node->view_count = 0;
    node->viewed_share = 0;
    node->views = node->origin = NULL;
    node->action = action;
    node->dtype = dtype;
    node->references = 1;
    node->extent = (fyi_extent){.instructions = 1};
    return node;
}

size_t fyi_leaf_bytes(const fyi_node *leaf) {
    size_t bytes = fy_dtype_size(leaf->dtype);
    for (int64_t axis = 0; axis < leaf->layout.shape.count; axis++)
        bytes *= leaf->layout.strides[axis] != 0 ? (size_t)leaf->layout.shape.values[axis] : 1;
    return bytes;
}

/* Follows every change of a buffer's owners or readers. */
static void review_waste(struct fyi_graph *graph, fyi_buffer *buffer) {
    if (buffer->resource.is_placeholder)
        return;
    bool is_orphaned = buffer->owners == 0 && buffer->readers && buffer->bytes >= LEAST_WASTE;
    if (is_orphaned != buffer->is_orphaned)
        graph->orphaned_bytes += is_orphaned ? buffer->bytes : 0 - buffer->bytes;
    buffer->is_orphaned = is_orphaned;
    bool is_wasted = is_orphaned && buffer->bytes_read < buffer->bytes / FYI_SMALL_SHARE;
    if (is_wasted && !buffer->link_to_wasted) {
        buffer->next_wasted = graph->wasted;
        if (graph->wasted)
            graph->wasted->link_to_wasted = &buffer->next_wasted;
        graph->wasted = buffer;
        buffer->link_to_wasted = &graph->wasted;
        graph->wasted_bytes += buffer->bytes;
    } else if (!is_wasted && buffer->link_to_wasted) {
        *buffer->link_to_wasted = buffer->next_wasted;
        if (buffer->next_wasted)
            buffer->next_wasted->link_to_wasted = buffer->link_to_wasted;
        buffer->link_to_wasted = NULL;
        graph->wasted_bytes -= buffer->bytes;
    }
}

static void attach(fy_device *device, fyi_node *node, fyi_buffer *buffer,
                   const fyi_layout *layout) {
    node->action = node->action == FYI_TABLE ? FYI_TABLE : FYI_LOAD;
    fyi_layout_copy(&node->layout, layout);
    node->extent = (fyi_extent){.instructions = 1,
                                .operands = 1,
                                .continues_loop = buffer->is_carried,
                                .leaf_bytes = buffer->bytes};
    node->buffer = buffer;
    node->previous_reader = NULL;
    node->next_reader = buffer->readers;
    if (buffer->readers)
        buffer->readers->previous_reader = node;
    buffer->readers = node;
    buffer->reader_count++;
    buffer->references++;
    if (buffer->bytes >= LEAST_WASTE) {
        buffer->bytes_read += fyi_leaf_bytes(node);
        review_waste(device->graph, buffer);
    }
}

void fyi_node_forget_summary(fy_device *device, fyi_node *node) {
    struct fyi_graph *graph = device->graph;
    int kept = 0;
    for (int i = 0; i < graph->summary_count; i++)
        if (graph->summaries[i] != node)
            graph->summaries[kept++] = graph->summaries[i];
    graph->summary_count = kept;
    node->is_summary = false;
}

void fyi_node_list_view(fyi_node *origin, fyi_node *view, const fyi_layout *layout) {
    fyi_layout_copy(&view->layout, layout);
    view->origin = origin;
    view->next_view = origin->views;
    if (origin->views)
        origin->views->link_to_view = &view->next_view;
    origin->views = view;
    view->link_to_view = &origin->views;
}

static void unlist_view(fyi_node *view) {
    *view->link_to_view = view->next_view;
    if (view->next_view)
        view->next_view->link_to_view = view->link_to_view;
    view->origin = NULL;
}

/* Lets go of what the node was computed from. Expressions are capped, which bounds the recursion.
 */
static void detach(fy_device *device, fyi_node *node) {
    if (node->is_summary)
        fyi_node_forget_summary(device, node);
    if (node->origin)
        unlist_view(node);
    while (node->views)
        unlist_view(node->views);
    for (int i = 0; i < node->input_count; i++) {
        node->inputs[i]->consumers--;
        fyi_node_release(device, node->inputs[i]);
    }
    node->input_count = 0;
    if (node->deferred)
        fyi_deferred_release(device, node->deferred);
    node->deferred = NULL;
    fyi_buffer *buffer = node->buffer;
    if (!buffer)
        return;
    *(node->previous_reader ? &node->previous_reader->next_reader : &buffer->readers) =
        node->next_reader;
    if (node->next_reader)
        node->next_reader->previous_reader = node->previous_reader;
    buffer->reader_count--;
    if (buffer->bytes >= LEAST_WASTE) {
        buffer->bytes_read -= fyi_leaf_bytes(node);
        review_waste(device->graph, buffer);
    }
    node->buffer = NULL;
    fyi_buffer_release(device, buffer);
}

static inline fyi_node *reader(fy_device *device, fyi_action action, fyi_buffer *buffer,
                               fy_dtype dtype, const fyi_layout *layout) {
    fyi_node *node = buffer->readers;
    for (int i = 0; node && i < LEAVES_TO_SEARCH; i++, node = node->next_reader)
        if (node->action == action && node->dtype == dtype &&
            fyi_layout_equal(&node->layout, layout)) {
            node->references++;
            return node;
        }
    node = new_node(device, action, dtype);
    if (node)
        attach(device, node, buffer, layout);
    return node;
}

fyi_node *fyi_node_load(fy_device *device, fyi_buffer *buffer, fy_dtype dtype,
                        const fyi_layout *layout) {
    return reader(device, FYI_LOAD, buffer, dtype, layout);
}

fyi_node *fyi_node_table(fy_device *device, fyi_buffer *buffer, fy_dtype dtype, int64_t first,
                         int64_t count) {
    return reader(device, FYI_TABLE, buffer, dtype, &(fyi_layout){{1, {count}}, {1}, first});
}

fyi_node *fyi_node_index(fy_device *device, fy_dtype dtype, const fyi_layout *layout) {
    fyi_node *node = new_node(device, FYI_INDEX, dtype);
    if (node) {
        fyi_layout_copy(&node->layout, layout);
        node->extent.operands = 1;
    }
    return node;
}

fyi_node *fyi_node_scalar(fy_device *device, fy_dtype dtype, fyi_element element,
                          const fy_dims *shape) {
    fyi_node *node = new_node(device, FYI_SCALAR, dtype);
    if (node) {
        node->element = element;
        fyi_dims_copy(&node->layout.shape, shape);
        node->extent.scalar_words = dtype == FY_C128 ? 2 : 1;
    }
    return node;
}

int fyi_node_own_cost(const fyi_node *node) {
    /* Each element may be a miss of the caches. */
    if (node->action == FYI_GATHER)
        return FYI_COSTLY;
    if (node->action != FYI_APPLY)
        return node->action == FYI_CAST || node->action == FYI_FOLD;
    return fyi_operation_cost(node->operation, node->inputs[0]->dtype);
}

fyi_node *fyi_node_compute(fy_device *device, fyi_action action, fyi_operation operation,
                           fy_dtype dtype, const fy_dims *shape, int input_count,
                           fyi_node *const *inputs) {
    fyi_node *node = new_node(device, action, dtype);
    if (!node)
        return NULL;
    node->operation = operation;
    fyi_dims_copy(&node->layout.shape, shape);
    node->input_count = input_count;
    fyi_extent *extent = &node->extent;
    for (int i = 0; i < input_count; i++) {
        node->inputs[i] = inputs[i];
        inputs[i]->references++;
        inputs[i]->consumers++;
        extent->instructions += inputs[i]->extent.instructions;
        extent->operands += inputs[i]->extent.operands;
        extent->scalar_words += inputs[i]->extent.scalar_words;
        extent->cost += inputs[i]->extent.cost;
        extent->leaf_bytes += inputs[i]->extent.leaf_bytes;
        extent->has_steps |=
            inputs[i]->extent.has_steps || (inputs[i]->ends_step && inputs[i]->input_count > 0);
        extent->continues_loop |= inputs[i]->extent.continues_loop;
        extent->has_deferred |= inputs[i]->extent.has_deferred;
        extent->joins = (int)fyi_max(extent->joins, inputs[i]->extent.joins);
        if (inputs[i]->extent.row_length > 0)
            extent->row_length = inputs[i]->extent.row_length;
    }
    extent->joins += action == FYI_CONCAT;
    extent->cost = (int)fyi_min(extent->cost + fyi_node_own_cost(node), MAX_COST);
    if (input_count > 0 && fyi_is_integer(dtype))
        fyi_node_infer_interval(node);
    return node;
}

void fyi_node_release(fy_device *device, fyi_node *node) {
    if (!node || --node->references > 0)
        return;
    detach(device, node);
    fyi_spares_keep(&device->graph->spare_nodes, node);
}

void fyi_node_settle(fy_device *device, fyi_node *node, fyi_buffer *buffer,
                     const fyi_layout *layout) {
    fyi_interval known = fyi_node_interval(node);
    buffer->is_carried |= node->ends_step && node->extent.continues_loop;
    while (node->views && fyi_layout_is_contiguous(layout)) {
        fyi_layout part = node->views->layout;
        part.offset += layout->offset;
        fyi_node_settle(device, node->views, buffer, &part);
    }
    detach(device, node);
    attach(device, node, buffer, layout);
    /* This replaces whatever its views have said. */
    fyi_buffer_forget_interval(buffer);
    if (fyi_is_integer(node->dtype) && fyi_leaf_bytes(node) == buffer->bytes)
        fyi_buffer_set_interval(buffer, node->dtype, known);
}

bool fyi_node_is_stored(const fyi_node *node) {
    return node->action == FYI_LOAD && node->buffer->pins == 0 && node->layout.offset == 0 &&
           (size_t)fyi_shape_size(&node->layout.shape) * fy_dtype_size(node->dtype) ==
               node->buffer->bytes &&
           fyi_layout_is_contiguous(&node->layout);
}

fyi_storage *fyi_storage_new(fy_device *device, fyi_buffer *buffer, fyi_node *node) {
    fyi_storage *storage = fyi_spares_take(&device->graph->spare_storages, sizeof *storage);
    if (!storage)
        return NULL;
    *storage = (fyi_storage){
        .references = 1, .serial = device->graph->storages_made++, .buffer = buffer, .node = node};
    if (buffer) {
        buffer->references++;
        buffer->owners++;
        review_waste(device->graph, buffer);
    }
    if (node) {
        node->references++;
        node->storages++;
    }
    fyi_draft *draft = fyi_draft_on(device);
    if (draft && (node || (buffer && buffer->resource.is_placeholder)) &&
        !fyi_draft_enlist(draft, storage)) {
        fyi_storage_release(device, storage);
        return NULL;
    }
    return storage;
}

static void forget_lasting(struct fyi_graph *graph, const fyi_storage *storage) {
    int kept = 0;
    for (int i = 0; i < graph->lasting_count; i++)
        if (graph->lasting[i] != storage)
            graph->lasting[kept++] = graph->lasting[i];
    graph->lasting_count = kept;
}

void fyi_storage_mark_lasting(fy_device *device, fyi_storage *storage, bool unscoped) {
    struct fyi_graph *graph = device->graph;
    if (!storage->node || fyi_node_is_number(storage->node) || storage->standing != FYI_REAL)
        return;
    if (unscoped && !storage->link_to_unscoped) {
        storage->next_unscoped = graph->unscoped;
        if (graph->unscoped)
            graph->unscoped->link_to_unscoped = &storage->next_unscoped;
        graph->unscoped = storage;
        storage->link_to_unscoped = &graph->unscoped;
    }
    if (storage->lasting || storage->node->input_count == 0)
        return;
    storage->lasting = true;
    storage->result = ++graph->results_made;
    graph->lasting_count = (int)fyi_min(graph->lasting_count + 1, FYI_LASTING_COUNT);
    for (int i = graph->lasting_count - 1; i > 0; i--)
        graph->lasting[i] = graph->lasting[i - 1];
    graph->lasting[0] = storage;
}

void fyi_excerpts_free(fy_device *device, fyi_excerpt **link) {
    while (*link) {
        fyi_excerpt *excerpt = *link;
        *link = excerpt->next;
        fyi_node_release(device, excerpt->node);
        free(excerpt);
    }
}

void fyi_storage_hold(fy_device *device, fyi_storage *storage, fyi_buffer *buffer) {
    if (buffer) {
        buffer->references++;
        buffer->owners++;
        review_waste(device->graph, buffer);
    }
    if (storage->node) {
        if (storage->lasting)
            forget_lasting(device->graph, storage);
        fyi_storage_forget_unscoped(storage);
        fyi_excerpts_free(device, &storage->excerpts);
        storage->node->storages--;
        fyi_node_release(device, storage->node);
    }
    if (storage->buffer) {
        storage->buffer->owners--;
        review_waste(device->graph, storage->buffer);
        fyi_buffer_release(device, storage->buffer);
    }
    storage->node = NULL;
    storage->buffer = buffer;
}

void fyi_storage_release(fy_device *device, fyi_storage *storage) {
    if (--storage->references > 0)
        return;
    if (storage->draft)
        fyi_draft_delist(storage, FYI_ABANDONED);
    if (storage->first_result > 0)
        fyi_loops_note_death(device, storage);
    fyi_storage_hold(device, storage, NULL);
    fyi_spares_keep(&device->graph->spare_storages, storage);
}

bool fyi_storage_is_stored(fy_device *device, fyi_storage *storage) {
    if (storage->node && fyi_node_is_stored(storage->node))
        fyi_storage_hold(device, storage, storage->node->buffer);
    return !storage->node;
}
