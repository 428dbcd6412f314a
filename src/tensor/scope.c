/* Handles and the scopes that own them. */
#include "tensor/scope.h"

#include "fusion/deferred.h"
#include "fusion/loops.h"
#include "tensor/object.h"
#include "tensor/scalar.h"
#include "tensor/write.h"

/* Scopes nest without limit. The deepest level serves all those from there down, which cannot tell
 * that they have ended already. */
#define DEEPEST_LEVEL 32

static _Thread_local struct {
    uint32_t depth;
    uint64_t last_serial;
    uint64_t serials[DEEPEST_LEVEL];
    fyi_record
        *owned[DEEPEST_LEVEL + 1]; /* a list for each level, with its deepest records first */
} scopes;

static fyi_record **list_at(uint32_t depth) {
    return &scopes.owned[depth < DEEPEST_LEVEL ? depth : DEEPEST_LEVEL];
}

static void own(fyi_record *x, uint32_t depth) {
    x->scope_depth = depth;
    if (depth == 0)
        return;
    fyi_record **link = list_at(depth);
    while (depth >= DEEPEST_LEVEL && *link && (*link)->scope_depth > depth)
        link = &(*link)->next;
    x->thread = &scopes;
    x->link = link;
    x->next = *link;
    if (x->next)
        x->next->link = &x->next;
    *link = x;
}

/* For a record that one of this thread's scopes owns. */
static void disown(fyi_record *x) {
    *x->link = x->next;
    if (x->next)
        x->next->link = x->link;
}

static fy_tensor *open_in_scope(fyi_record *x) {
    own(x, scopes.depth);
    return fyi_record_open(x);
}

static void free_spare(void *record) {
    fyi_record_free(record);
}

static fyi_record *fresh_record(fy_device *device) {
    device->graph->free_handle = free_spare;
    return fyi_record_new();
}

/* A record that lacks only its handle, and what it knows of its base. */
static inline fyi_record *new_record(fy_device *device, fyi_storage *storage, fy_dtype dtype,
                                     const fyi_layout *layout) {
    fyi_spares *spares = &device->graph->spare_handles;
    fyi_record *x = spares->count > 0 ? spares->records[--spares->count] : fresh_record(device);
    if (!x) {
        fyi_storage_release(device, storage);
        return NULL;
    }
    x->storage = storage;
    x->device = device;
    x->dtype = dtype;
    x->began_pending = storage->node != NULL;
    fyi_layout_copy(&x->layout, layout);
    device->graph->handle_count++;
    if (x->began_pending && scopes.depth == 0)
        fyi_storage_mark_lasting(device, storage, true);
    return x;
}

fy_tensor *fyi_handle_new(fy_device *device, fyi_storage *storage, fy_dtype dtype,
                          const fyi_layout *layout) {
    fyi_record *x = storage ? new_record(device, storage, dtype, layout) : NULL;
    if (!x)
        return NULL;
    x->is_part = x->is_sealed = false;
    return open_in_scope(x);
}

fy_tensor *fyi_handle_of_view(const fyi_record *base, fy_dtype dtype, const fyi_layout *layout) {
    base->storage->references++;
    fyi_record *x = new_record(base->device, base->storage, dtype, layout);
    if (!x)
        return NULL;
    x->is_part = base->is_part || dtype != base->dtype;
    x->is_sealed = base->is_sealed || fyi_layout_repeats(&base->layout);
    return open_in_scope(x);
}

const fyi_record *fyi_next_in_scopes(const fyi_record *x) {
    if (x && x->next)
        return x->next;
    fyi_record **list = x ? list_at(x->scope_depth) - 1 : list_at(scopes.depth);
    while (list > scopes.owned && !*list)
        list--;
    return *list;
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
        (x->object_type ? fyi_object_release : fyi_scalar_release)(x);
        return;
    }
    fyi_record_close(x);
    fyi_graph_lock(device);
    fyi_spares *spares = &device->graph->spare_handles;
    if (fyi_spares_have_room(spares))
        spares->records[spares->count++] = x;
    else
        fyi_record_free(x);
    device->graph->handle_count--;
    fyi_storage_release(device, storage);
    if (device->graph->held_back)
        fyi_deferred_let_go(device);
    if (device->graph->orphaned_bytes > 0)
        fyi_shed_wasted_buffers(device);
    fyi_graph_unlock(device);
}

void fyi_handle_free(const char *operation, fyi_record *x) {
    if (x->scope_depth > 0) {
        if (x->thread != &scopes) {
            fyi_set_error(FY_ERR_ARGUMENT, "%s: a scope of another thread owns the handle",
                          operation);
            return;
        }
        disown(x);
    }
    free_record(x);
}

void fy_free(fy_tensor *x) {
    if (x && !fyi_tag_of(x) && fyi_present("free", x))
        fyi_handle_free("free", fyi_slot_record(x));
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
    if (scope.depth < DEEPEST_LEVEL)
        scopes.serials[scope.depth] = scope.serial;
    return scope;
}

static bool is_open(const char *operation, fy_scope scope) {
    if (scope.depth > 0 && scope.depth <= scopes.depth &&
        (scope.depth >= DEEPEST_LEVEL || scopes.serials[scope.depth] == scope.serial))
        return true;
    fyi_set_error(FY_ERR_ARGUMENT, "%s: this scope is not open on this thread", operation);
    return false;
}

/* Passes a live handle to the scope around the one at `depth`, if that or one inside it owns it.
 * What only leaves a scope of the library's is still a temporary, and so not `lasting`. */
static void pass_out(const void *handle, uint32_t depth, bool lasting) {
    if (fyi_tag_of(handle))
        return;
    fyi_record *x = fyi_slot_record(handle);
    if (x->scope_depth < depth || x->thread != &scopes)
        return;
    disown(x);
    own(x, depth - 1);
    if (x->began_pending && (lasting || depth == 1)) {
        fyi_graph_lock(x->device);
        fyi_storage_mark_lasting(x->device, x->storage, depth == 1);
        if (lasting)
            fyi_loops_note_kept(x->device, x->storage);
        fyi_graph_unlock(x->device);
    }
}

/* A release callback may make and free handles, so the lists are whole whenever one is freed. */
static void end_scopes_from(uint32_t depth) {
    while (scopes.depth >= depth) {
        uint32_t ending = scopes.depth--;
        fyi_record **list = list_at(ending);
        for (fyi_record *x; (x = *list) && x->scope_depth >= ending;) {
            disown(x);
            free_record(x);
        }
    }
}

fy_tensor *fy_scope_end(fy_scope scope, fy_tensor *keep) {
    if (!is_open("scope_end", scope))
        return NULL;
    if (keep && !fyi_present("scope_end", keep))
        keep = NULL;
    if (keep)
        pass_out(keep, (uint32_t)scope.depth, true);
    end_scopes_from((uint32_t)scope.depth);
    return keep;
}

void *fy_scope_keep(fy_scope scope, void *handle) {
    if (!fyi_handle_present("scope_keep", handle) || !is_open("scope_keep", scope))
        return NULL;
    pass_out(handle, (uint32_t)scope.depth, true);
    return handle;
}

void *fy_scope_adopt(void *handle) {
    if (!fyi_handle_present("scope_adopt", handle))
        return NULL;
    fyi_record *x = fyi_tag_of(handle) ? NULL : fyi_slot_record(handle);
    if (!x || x->scope_depth > 0 || scopes.depth == 0)
        return handle;
    if (x->storage || x->object_type) {
        own(x, scopes.depth);
        return handle;
    }
    /* Other threads may have the same handle for an equal number. */
    fy_tensor *scalar = fyi_scalar_handle_new(&x->number, x->dtype);
    fyi_scalar_release(x);
    return scalar;
}

void *fyi_finish_any(fy_scope scope, void *result) {
    if (result)
        pass_out(result, (uint32_t)scope.depth, false);
    end_scopes_from((uint32_t)scope.depth);
    return result;
}

fy_status fyi_finish_several(fy_scope scope, fy_status status, size_t count,
                             fy_tensor *const *results, fy_tensor **const *outputs) {
    for (size_t i = 0; i < count && status == FY_OK; i++)
        if (outputs[i] && !results[i])
            status = fyi_last_failure();
    for (size_t i = 0; i < count; i++) {
        if (outputs[i] && status == FY_OK)
            pass_out(results[i], (uint32_t)scope.depth, false);
        if (outputs[i])
            *outputs[i] = status == FY_OK ? results[i] : NULL;
    }
    return fyi_finish_status(scope, status);
}

fy_status fyi_finish_list(fy_scope scope, fy_status status, size_t count, fy_tensor **results) {
    for (size_t i = 0; results && i < count; i++) {
        if (status == FY_OK)
            pass_out(results[i], (uint32_t)scope.depth, false);
        else
            results[i] = NULL;
    }
    return fyi_finish_status(scope, status);
}
