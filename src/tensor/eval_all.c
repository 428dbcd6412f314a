/* Choosing and evaluating the pending tensors of a device that a program can still want. */
#include "tensor/eval_all.h"

#include "device/pool.h"
#include "device/queue.h"
#include "fusion/draft.h"
#include "fusion/evaluate.h"
#include "tensor/handle.h"
#include "trace/log.h"

#include <ferry/memory.h>

#include <inttypes.h>
#include <stdlib.h>

/* An intermediate may be this much larger than all that it reads, and still be stored. */
#define MOST_GROWTH ((uint64_t)64 << 20)
/* Results up to this part of the device's memory are stored without asking how much is free, which
 * would take longer than computing small ones. */
#define SLIGHT_SHARE 256
#define NODES_AT_ONCE 32

/* References to the chosen storages, newest first. */
typedef struct chosen {
    uint64_t since;
    const fyi_draft *draft; /* the thread's, to whose storages it keeps */
    fyi_storage **storages; /* NULL while they are only counted */
    size_t count;
    double bytes;
} chosen;

static uint64_t bytes_of(const fyi_node *node) {
    return (uint64_t)fyi_shape_size(&node->layout.shape) * fy_dtype_size(node->dtype);
}

/* Whether other work computes the value on its way, or has done so. */
static bool is_intermediate(const fyi_node *node) {
    return node->consumers > 0 || node->evaluations > 0 || node->viewed_share > 0;
}

static void add(chosen *list, fyi_storage *storage) {
    if (storage->serial < list->since || storage->draft != list->draft ||
        storage->standing == FYI_ABANDONED)
        return;
    if (list->storages) {
        list->storages[list->count] = storage;
        storage->references++;
    }
    list->count++;
    list->bytes += (double)bytes_of(storage->node);
}

/* A storage stays listed as unscoped after that handle is freed, which keeps fy_free short. Each
 * handle is a reference, so one that has no others than this thread's scopes hold is theirs. */
static void forget_freed_handles(const fy_device *device) {
    for (const fyi_record *x = fyi_next_in_scopes(NULL); x; x = fyi_next_in_scopes(x))
        if (x->device == device)
            x->storage->references--;
    for (const fyi_record *x = fyi_next_in_scopes(NULL); x; x = fyi_next_in_scopes(x))
        if (x->device == device && x->storage->references++ == 0)
            fyi_storage_forget_unscoped(x->storage);
}

/* Nothing tells a scope's dead temporaries from its results, except that they have been used. */
static void choose(fy_device *device, chosen *list) {
    for (const fyi_record *x = fyi_next_in_scopes(NULL); x; x = fyi_next_in_scopes(x)) {
        const fyi_node *node = x->device == device ? x->storage->node : NULL;
        if (node && !x->storage->link_to_unscoped && !is_intermediate(node) &&
            !fyi_node_is_number(node))
            add(list, x->storage);
    }
    for (fyi_storage *storage = device->graph->unscoped; storage;
         storage = storage->next_unscoped) {
        const fyi_node *node = storage->node;
        if (!is_intermediate(node) || bytes_of(node) <= node->extent.leaf_bytes + MOST_GROWTH)
            add(list, storage);
    }
}

/* Half of the memory that is left. */
static fy_status find_allowance(fy_device *device, double wanted, uint64_t *allowance) {
    uint64_t budget = fyi_pool_budget(device);
    *allowance = budget / SLIGHT_SHARE;
    if (wanted <= (double)*allowance)
        return FY_OK;
    fy_memory_stats memory = {.size = sizeof memory};
    fyi_graph_unlock(device);
    fy_status status = fy_memory_info(device, &memory);
    fyi_graph_lock(device);
    uint64_t room = budget > memory.used ? budget - memory.used : 0;
    uint64_t cached = memory.reserved - memory.used;
    if (memory.free < room && memory.free + cached < room)
        room = memory.free + cached;
    *allowance = room / 2;
    return status;
}

/* Drops the lock while the log's callback runs. */
static void note_left(fy_device *device, const fyi_node *node) {
    fy_dims shape = node->layout.shape;
    uint64_t bytes = bytes_of(node);
    fyi_graph_unlock(device);
    fyi_log(FY_LOG_WARNING,
            "%s: too little memory is left for %" PRIu64 " bytes of shape %s, which stay pending",
            device->name, bytes, FYI_DIMS_TEXT(&shape));
    fyi_graph_lock(device);
}

/* Nobody asked for any one of the values, so a lack of memory is no failure. */
static fy_status evaluate_what_fits(fy_device *device, size_t count, fyi_node *const *nodes) {
    fyi_error earlier;
    fyi_error_save(&earlier);
    fy_status status = fyi_evaluate(device, count, nodes);
    if (status != FY_ERR_MEMORY)
        return status;
    for (size_t i = 0; i < count; i++) {
        status = fyi_evaluate(device, 1, &nodes[i]);
        if (status == FY_ERR_MEMORY)
            note_left(device, nodes[i]);
        else
            FYI_TRY(status);
    }
    fyi_error_restore(&earlier);
    return FY_OK;
}

static bool is_among(const fyi_node *node, size_t count, fyi_node *const *nodes) {
    for (size_t i = 0; i < count; i++)
        if (nodes[i] == node)
            return true;
    return false;
}

/* The oldest go first, so that a value is stored before those that are made from it. */
static fy_status evaluate_chosen(fy_device *device, const chosen *list) {
    uint64_t allowance;
    fy_status status = find_allowance(device, list->bytes, &allowance);
    for (size_t left = list->count; left > 0 && status == FY_OK;) {
        fyi_node *nodes[NODES_AT_ONCE];
        size_t count = 0;
        while (left > 0 && count < NODES_AT_ONCE) {
            fyi_node *node = list->storages[--left]->node;
            if (!node || fyi_node_is_stored(node) || is_among(node, count, nodes))
                continue;
            if (bytes_of(node) > allowance) {
                note_left(device, node);
                continue;
            }
            allowance -= bytes_of(node);
            node->references++;
            nodes[count++] = node;
        }
        status = evaluate_what_fits(device, count, nodes);
        for (size_t i = 0; i < count; i++)
            fyi_node_release(device, nodes[i]);
    }
    return status;
}

static fy_status evaluate_all(fy_device *device, uint64_t since) {
    forget_freed_handles(device);
    chosen list = {since, fyi_draft_on(device)};
    choose(device, &list);
    if (list.count == 0)
        return FY_OK;
    list = (chosen){since, list.draft, fyi_allocate_zeroed(list.count, sizeof(fyi_storage *))};
    if (!list.storages)
        return FY_ERR_MEMORY;
    choose(device, &list);
    fy_status status = evaluate_chosen(device, &list);
    for (size_t i = 0; i < list.count; i++) {
        fyi_storage_is_stored(device, list.storages[i]);
        fyi_storage_release(device, list.storages[i]);
    }
    free(list.storages);
    return status;
}

uint64_t fyi_eval_mark(fy_device *device) {
    fyi_graph_lock(device);
    uint64_t mark = device->graph->storages_made;
    fyi_graph_unlock(device);
    return mark;
}

fy_status fyi_eval_since(fy_device *device, uint64_t mark) {
    fyi_graph_lock(device);
    fy_status status = evaluate_all(device, mark);
    fyi_graph_unlock(device);
    return status == FY_OK ? fyi_queue_flush(device) : status;
}

fy_status fy_eval_all(fy_device *device) {
    return fyi_present("eval_all", device) ? fyi_eval_since(device, 0) : fyi_last_failure();
}
