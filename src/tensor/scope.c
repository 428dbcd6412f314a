/* Handles and the scopes that own them. */
#include "tensor/scope.h"

#include "tensor/write.h"

#include <stdlib.h>

/* Scopes nest without limit, but only this many can tell that they have ended already. */
#define CHECKED_DEPTH 32

static _Thread_local struct {
    fy_tensor *newest; /* depths never fall along the list from oldest to newest */
    uint32_t depth;
    uint64_t last_serial;
    uint64_t serials[CHECKED_DEPTH];
} scopes;

static void adopt(fy_tensor *x, uint32_t depth) {
    x->scope_depth = depth;
    if (depth == 0)
        return;
    x->older = scopes.newest;
    x->newer = NULL;
    if (x->older)
        x->older->newer = x;
    scopes.newest = x;
}

static void disown(fy_tensor *x) {
    if (x->scope_depth == 0)
        return;
    if (x->older)
        x->older->newer = x->newer;
    *(x->newer ? &x->newer->older : &scopes.newest) = x->older;
}

fy_tensor *fyi_handle_new(fy_device *device, fyi_storage *storage, fy_dtype dtype,
                          const fyi_layout *layout) {
    if (!storage)
        return NULL;
    fy_tensor *x = fyi_spares_take(&device->graph->spare_handles, sizeof *x);
    if (!x) {
        fyi_storage_release(device, storage);
        return NULL;
    }
    x->storage = storage;
    x->device = device;
    x->dtype = dtype;
    fyi_layout_copy(&x->layout, layout);
    device->graph->handle_count++;
    adopt(x, scopes.depth);
    if (scopes.depth == 0)
        fyi_storage_mark_lasting(device, storage);
    return x;
}

static fy_tensor *weak_scalar(fyi_number number, fy_dtype dtype, uint32_t depth) {
    fy_tensor *x = fyi_allocate(sizeof *x);
    if (!x)
        return NULL;
    x->storage = NULL;
    x->device = NULL;
    x->dtype = dtype;
    x->number = number;
    x->layout.shape.count = 0;
    x->layout.offset = 0;
    adopt(x, depth);
    return x;
}

fy_tensor *fy_bool(bool value) {
    return weak_scalar((fyi_number){FYI_KIND_BOOL, value}, FY_BOOL, scopes.depth);
}

fy_tensor *fy_int(int64_t value) {
    return weak_scalar((fyi_number){FYI_KIND_SIGNED, (uint64_t)value}, FY_I64, scopes.depth);
}

fy_tensor *fy_uint(uint64_t value) {
    return weak_scalar((fyi_number){FYI_KIND_UNSIGNED, value}, FY_U64, scopes.depth);
}

fy_tensor *fy_float(double value) {
    return weak_scalar((fyi_number){FYI_KIND_REAL, 0, value}, fy_default_float(), scopes.depth);
}

fy_tensor *fy_complex(double real, double imaginary) {
    return weak_scalar((fyi_number){FYI_KIND_COMPLEX, 0, real, imaginary},
                       fyi_complex_type(fy_default_float()), scopes.depth);
}

void fy_free(fy_tensor *x) {
    if (!x)
        return;
    disown(x);
    fy_device *device = x->device;
    fyi_storage *storage = x->storage;
    if (!storage) {
        free(x);
        return;
    }
    fyi_graph_lock(device);
    fyi_spares_keep(&device->graph->spare_handles, x);
    device->graph->handle_count--;
    fyi_storage_shed_readers(device, storage);
    fyi_storage_release(device, storage);
    fyi_graph_unlock(device);
}

fy_tensor *fy_retain(const fy_tensor *x) {
    if (!fyi_present("retain", x))
        return NULL;
    if (!x->storage)
        return weak_scalar(x->number, x->dtype, 0);
    uint32_t depth = scopes.depth;
    scopes.depth = 0;
    fyi_graph_lock(x->device);
    x->storage->references++;
    fy_tensor *second = fyi_handle_new(x->device, x->storage, x->dtype, &x->layout);
    scopes.depth = depth;
    fyi_graph_unlock(x->device);
    return second;
}

fy_scope fy_scope_begin(void) {
    fy_scope scope = {++scopes.depth, ++scopes.last_serial};
    if (scope.depth < CHECKED_DEPTH)
        scopes.serials[scope.depth] = scope.serial;
    return scope;
}

/* Gives a disowned handle to the innermost scope, or to the caller. */
static void hand_over(fy_tensor *x, bool lasting) {
    adopt(x, scopes.depth);
    if (x->storage && (lasting || scopes.depth == 0)) {
        fyi_graph_lock(x->device);
        fyi_storage_mark_lasting(x->device, x->storage);
        fyi_graph_unlock(x->device);
    }
}

static fy_tensor *end_scope(fy_scope scope, fy_tensor *keep, bool lasting) {
    bool moves = keep && keep->scope_depth >= scope.depth;
    if (moves)
        disown(keep);
    /* The handles leave the list first, as a release callback may make and free others. */
    fy_tensor *x = scopes.newest;
    while (scopes.newest && scopes.newest->scope_depth >= scope.depth)
        scopes.newest = scopes.newest->older;
    fy_tensor *outer = scopes.newest;
    if (outer)
        outer->newer = NULL;
    scopes.depth = (uint32_t)scope.depth - 1;
    while (x != outer) {
        fy_tensor *older = x->older;
        x->scope_depth = 0;
        fy_free(x);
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
    return end_scope(scope, keep, true);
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
            disown(results[i]);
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
        disown(results[i]);
    end_scope(scope, NULL, false);
    for (size_t i = 0; results && i < count; i++) {
        if (status == FY_OK)
            hand_over(results[i], false);
        else
            results[i] = NULL;
    }
    return status;
}
