/* Handles and the scopes that own them. */
#include "tensor/scope.h"

#include "tensor/scalar.h"
#include "tensor/write.h"

/* Scopes nest without limit, but only this many can tell that they have ended already. */
#define CHECKED_DEPTH 32

static _Thread_local struct {
    fyi_record *newest; /* depths never fall along the list from oldest to newest */
    uint32_t depth;
    uint64_t last_serial;
    uint64_t serials[CHECKED_DEPTH];
} scopes;

static void adopt(fyi_record *x, uint32_t depth) {
    x->scope_depth = depth;
    if (depth == 0)
        return;
    x->older = scopes.newest;
    x->newer = NULL;
    if (x->older)
        x->older->newer = x;
    scopes.newest = x;
}

static void disown(fyi_record *x) {
    if (x->scope_depth == 0)
        return;
    if (x->older)
        x->older->newer = x->newer;
    *(x->newer ? &x->newer->older : &scopes.newest) = x->older;
}

static fy_tensor *open_in_scope(fyi_record *x) {
    adopt(x, scopes.depth);
    return fyi_record_open(x);
}

fy_tensor *fyi_handle_new(fy_device *device, fyi_storage *storage, fy_dtype dtype,
                          const fyi_layout *layout) {
    if (!storage)
        return NULL;
    fyi_spares *spares = &device->graph->spare_handles;
    fyi_record *x = spares->count > 0 ? spares->records[--spares->count] : fyi_record_new();
    if (!x) {
        fyi_storage_release(device, storage);
        return NULL;
    }
    x->storage = storage;
    x->device = device;
    x->dtype = dtype;
    x->is_part = x->of_broadcast = false;
    fyi_layout_copy(&x->layout, layout);
    device->graph->handle_count++;
    if (scopes.depth == 0)
        fyi_storage_mark_lasting(device, storage);
    return open_in_scope(x);
}

fy_tensor *fyi_handle_of_view(const fyi_record *base, fy_dtype dtype, const fyi_layout *layout) {
    base->storage->references++;
    fy_tensor *view = fyi_handle_new(base->device, base->storage, dtype, layout);
    if (view) {
        fyi_record *x = fyi_slot_record(view);
        x->is_part = base->is_part || dtype != base->dtype;
        x->of_broadcast = base->of_broadcast || fyi_layout_repeats(&base->layout);
    }
    return view;
}

void fyi_handles_free_spares(fy_device *device) {
    fyi_spares *spares = &device->graph->spare_handles;
    fyi_graph_lock(device);
    while (spares->count > 0)
        fyi_record_free(spares->records[--spares->count]);
    fyi_graph_unlock(device);
}

bool fyi_scope_is_open(void) {
    return scopes.depth > 0;
}

fy_tensor *fyi_scalar_handle_new(const fyi_number *number, fy_dtype dtype) {
    fyi_record *x = fyi_record_new();
    if (!x)
        return NULL;
    *x = (fyi_record){.dtype = dtype, .slot = x->slot, .number = *number};
    return open_in_scope(x);
}

/* No scope owns the record any longer. */
static void free_record(fyi_record *x) {
    fy_device *device = x->device;
    fyi_storage *storage = x->storage;
    if (!storage) {
        fyi_scalar_release(x);
        return;
    }
    fyi_record_close(x);
    fyi_graph_lock(device);
    fyi_spares *spares = &device->graph->spare_handles;
    if (spares->count < FYI_MAX_SPARES)
        spares->records[spares->count++] = x;
    else
        fyi_record_free(x);
    device->graph->handle_count--;
    fyi_storage_release(device, storage);
    fyi_shed_wasted_buffers(device);
    fyi_graph_unlock(device);
}

void fy_free(fy_tensor *x) {
    if (!x || fyi_tag_of(x) || !fyi_present("free", x))
        return;
    fyi_record *record = fyi_slot_record(x);
    disown(record);
    free_record(record);
}

fy_tensor *fy_retain(const fy_tensor *x) {
    if (!fyi_present("retain", x))
        return NULL;
    uint32_t depth = scopes.depth;
    scopes.depth = 0;
    fy_tensor *second;
    if (fyi_is_weak(x)) {
        fyi_number number = fyi_number_of(x);
        second = fyi_weak_scalar(&number, fyi_dtype_of(x));
    } else {
        const fyi_record *first = fyi_record_of(x);
        fyi_graph_lock(first->device);
        second = fyi_handle_of_view(first, first->dtype, &first->layout);
        scopes.depth = depth; /* unlocking may run a release callback */
        fyi_graph_unlock(first->device);
    }
    scopes.depth = depth;
    return second;
}

fy_scope fy_scope_begin(void) {
    fy_scope scope = {++scopes.depth, ++scopes.last_serial};
    if (scope.depth < CHECKED_DEPTH)
        scopes.serials[scope.depth] = scope.serial;
    return scope;
}

/* Gives a disowned handle to the innermost scope, or to the caller. */
static void hand_over(fy_tensor *handle, bool lasting) {
    fyi_record *x = fyi_slot_record(handle);
    adopt(x, scopes.depth);
    if (x->storage && (lasting || scopes.depth == 0)) {
        fyi_graph_lock(x->device);
        fyi_storage_mark_lasting(x->device, x->storage);
        fyi_graph_unlock(x->device);
    }
}

static fy_tensor *end_scope(fy_scope scope, fy_tensor *keep, bool lasting) {
    bool moves = keep && fyi_record_of(keep)->scope_depth >= scope.depth;
    if (moves)
        disown(fyi_slot_record(keep));
    /* The handles leave the list first, as a release callback may make and free others. */
    fyi_record *x = scopes.newest;
    while (scopes.newest && scopes.newest->scope_depth >= scope.depth)
        scopes.newest = scopes.newest->older;
    fyi_record *outer = scopes.newest;
    if (outer)
        outer->newer = NULL;
    scopes.depth = (uint32_t)scope.depth - 1;
    while (x != outer) {
        fyi_record *older = x->older;
        free_record(x);
        x = older;
    }
    if (moves)
        hand_over(keep, lasting);
    return keep;
}

fy_tensor *fy_scope_end(fy_scope scope, fy_tensor *keep) {
    if (scope.depth == 0 || scope.depth > scopes.depth ||
        (scope.depth < CHECKED_DEPTH && scopes.serials[scope.depth] != scope.serial))
        return fyi_fail_null(FY_ERR_ARGUMENT, "scope_end: this scope is not open on this thread");
    return end_scope(scope, keep && fyi_present("scope_end", keep) ? keep : NULL, true);
}

fy_tensor *fyi_finish(fy_scope scope, fy_tensor *result) {
    return end_scope(scope, result, false);
}

fy_status fyi_finish_status(fy_scope scope, fy_status status) {
    end_scope(scope, NULL, false);
    return status;
}

fy_status fyi_finish_several(fy_scope scope, fy_status status, size_t count,
                             fy_tensor *const *results, fy_tensor **const *outputs) {
    for (size_t i = 0; i < count && status == FY_OK; i++)
        if (outputs[i] && !results[i])
            status = fyi_last_failure();
    for (size_t i = 0; i < count && status == FY_OK; i++)
        if (outputs[i])
            disown(fyi_slot_record(results[i]));
    end_scope(scope, NULL, false);
    for (size_t i = 0; i < count; i++) {
        if (outputs[i] && status == FY_OK)
            hand_over(results[i], false);
        if (outputs[i])
            *outputs[i] = status == FY_OK ? results[i] : NULL;
    }
    return status;
}

fy_status fyi_finish_list(fy_scope scope, fy_status status, size_t count, fy_tensor **results) {
    for (size_t i = 0; i < count && status == FY_OK; i++)
        disown(fyi_slot_record(results[i]));
    end_scope(scope, NULL, false);
    for (size_t i = 0; results && i < count; i++) {
        if (status == FY_OK)
            hand_over(results[i], false);
        else
            results[i] = NULL;
    }
    return status;
}
