/* The lifetime and the properties of sparse objects. */
#include "ops/sparse/parts.h"

#include "tensor/pin.h"

#include <stdlib.h>

static void destroy(void *object) {
    fyi_parts *parts = object;
    fy_free(parts->indices);
    fy_free(parts->starts);
    fy_free(parts->values);
    free(parts);
}

static fy_tensor *held(const fy_tensor *x) {
    return fy_retain(fyi_contiguous(x, FY_DEFAULT_TYPE));
}

static fy_tensor *new_object(const char *operation, const fyi_parts *draft) {
    fyi_parts *parts = fyi_allocate(sizeof *parts);
    if (!parts)
        return NULL;
    *parts = (fyi_parts){draft->shape, held(draft->indices), .is_csr = draft->is_csr,
                         .longest_row = draft->longest_row};
    if (draft->is_csr) {
        parts->starts = held(draft->starts);
        parts->values = held(draft->values);
    }
    fy_tensor *object = NULL;
    if (parts->indices && (!draft->is_csr || (parts->starts && parts->values))) {
        fyi_foreign_memory memory = {parts, sizeof *parts, .immutable = true, .release = destroy,
                                     .release_context = parts};
        object = fyi_wrap(operation, fy_device_get("cpu"), FY_U8, &(fyi_layout){0}, &memory);
    }
    if (!object)
        destroy(parts);
    return object;
}

const fyi_parts *fyi_parts_of(const char *operation, const void *object) {
    const fy_tensor *wrapper = object;
    return fyi_present(operation, wrapper) ? fyi_address_of(wrapper).memory : NULL;
}

void *fyi_parts_finish(const char *operation, fy_scope scope, const fyi_parts *draft) {
    return fyi_finish(scope, draft ? new_object(operation, draft) : NULL);
}

void *fyi_parts_retain(const char *operation, const void *object) {
    return fyi_parts_of(operation, object) ? fy_retain(object) : NULL;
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
    return fyi_parts_finish(operation, scope, &draft);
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
