/* The lifetime and the properties of sparse objects. */
#include "ops/sparse/parts.h"

#include "tensor/object.h"

#include <stdlib.h>

typedef struct shared_parts {
    fyi_parts parts;
    atomic_size_t handles;
} shared_parts;

static void destroy(void *object) {
    shared_parts *shared = object;
    if (--shared->handles > 0)
        return;
    fy_free(shared->parts.indices);
    fy_free(shared->parts.starts);
    fy_free(shared->parts.values);
    free(shared);
}

static const fyi_object_type sparse_type = {"a sparse tensor or matrix", destroy};

static fy_tensor *held(const fy_tensor *x) {
    return fy_retain(fyi_contiguous(x, FY_DEFAULT_TYPE));
}

static shared_parts *hold_parts(const fyi_parts *draft) {
    shared_parts *shared = fyi_allocate(sizeof *shared);
    if (!shared)
        return NULL;
    atomic_init(&shared->handles, 1);
    fyi_parts *parts = &shared->parts;
    *parts = (fyi_parts){draft->shape, held(draft->indices), .is_csr = draft->is_csr,
                         .is_tidy = draft->is_tidy, .longest_row = draft->longest_row};
    if (draft->is_csr) {
        parts->starts = held(draft->starts);
        parts->values = held(draft->values);
    }
    if (parts->indices && (!draft->is_csr || (parts->starts && parts->values)))
        return shared;
    destroy(shared);
    return NULL;
}

const fyi_parts *fyi_parts_of(const char *operation, const void *object) {
    return fyi_object_of(operation, &sparse_type, object);
}

void *fyi_parts_finish(fy_scope scope, const fyi_parts *draft) {
    shared_parts *shared = draft ? hold_parts(draft) : NULL;
    fyi_finish(scope, NULL);
    return shared ? fy_scope_adopt(fyi_object_handle(&sparse_type, shared)) : NULL;
}

void fyi_parts_free(const char *operation, void *object) {
    fyi_object_free(operation, &sparse_type, object);
}

void *fyi_parts_retain(const char *operation, const void *object) {
    shared_parts *shared = fyi_object_of(operation, &sparse_type, object);
    if (shared)
        shared->handles++;
    return fyi_object_handle(&sparse_type, shared);
}

void *fyi_parts_to(const char *operation, const void *object, fy_device *device) {
    const fyi_parts *parts = fyi_parts_of(operation, object);
    if (!parts || !fyi_present(operation, device))
        return NULL;
    fyi_parts draft = *parts;
    fy_scope scope = fy_scope_begin();
    if (device != fyi_device_of(draft.indices)) {
        draft.indices = fy_to(draft.indices, device);
        if (draft.is_csr) {
            draft.starts = fy_to(draft.starts, device);
            draft.values = fy_to(draft.values, device);
        }
    }
    return fyi_parts_finish(scope, &draft);
}

fy_device *fyi_parts_device(const char *operation, const void *object) {
    const fyi_parts *parts = fyi_parts_of(operation, object);
    return parts ? fyi_device_of(parts->indices) : NULL;
}

fy_dims fyi_parts_shape(const char *operation, const void *object) {
    const fyi_parts *parts = fyi_parts_of(operation, object);
    return parts ? parts->shape : (fy_dims){.count = FYI_DIMS_FAILED};
}

int64_t fyi_parts_count(const char *operation, const void *object) {
    const fyi_parts *parts = fyi_parts_of(operation, object);
    return parts ? fy_size(parts->indices) : -1;
}

int64_t fyi_parts_bytes(const char *operation, const void *object) {
    const fyi_parts *parts = fyi_parts_of(operation, object);
    if (!parts)
        return -1;
    return fy_nbytes(parts->indices) +
           (parts->is_csr ? fy_nbytes(parts->starts) + fy_nbytes(parts->values) : 0);
}
