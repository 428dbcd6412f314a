#include "tensor/shadow.h"

#include "tensor/handle.h"

#include <stdlib.h>

fyi_binding *fyi_binding_of(const fyi_draft *draft, const fyi_storage *storage) {
    fyi_binding *binding = draft->bindings;
    while (binding && binding->storage != storage)
        binding = binding->older;
    return binding;
}

/* A pending tensor is evaluated in earnest, as each replay reads what it holds by then. */
static fyi_binding *bind(fyi_draft *draft, const fyi_record *x) {
    fy_device *device = x->device;
    fyi_storage *storage = x->storage;
    fyi_recorder_swap(NULL);
    fy_status status = fyi_storage_evaluate(device, storage);
    fyi_recorder_swap(&draft->recorder);
    fyi_binding *binding = status == FY_OK ? fyi_allocate(sizeof *binding) : NULL;
    fyi_buffer *buffer = binding ? fyi_placeholder_new(draft, storage->buffer) : NULL;
    fyi_storage *shadow = buffer ? fyi_storage_new(device, buffer, NULL) : NULL;
    if (!shadow) {
        fyi_buffer_release(device, buffer);
        free(binding);
        return NULL;
    }
    storage->references++;
    shadow->read_only = storage->read_only;
    *binding = (fyi_binding){draft->bindings, storage, (fyi_placeholder *)buffer, shadow,
                             .has_plain_bools =
                                 x->dtype == FY_BOOL && !fyi_has_foreign_bools(storage, FY_BOOL)};
    binding->placeholder->is_bound = true;
    draft->bindings = binding;
    return binding;
}

static const fyi_record *refuse(const fyi_storage *storage) {
    return fyi_fail_null(FY_ERR_ARGUMENT, "evaluate: the tensor was made in a recording %s",
                         storage->standing == FYI_ABANDONED
                             ? "that failed or was freed unfinished, and has no value"
                             : "and has no value until that is replayed");
}

const fyi_record *fyi_record_in_recordings(const fyi_record *x, bool writes, fyi_record *room) {
    fyi_storage *storage = x->storage;
    fyi_draft *draft = fyi_draft_on(x->device);
    if (draft && storage->draft == draft)
        return x;
    /* Another recording may give it a value before this one is replayed. */
    if (storage->standing != FYI_REAL && !(draft && storage->standing == FYI_UNREPLAYED))
        return refuse(storage);
    fyi_draft *elsewhere = draft ? NULL : (fyi_draft *)fyi_recorder_current();
    if (elsewhere &&
        (!x->device->capabilities.host_memory || storage->serial < elsewhere->host_storages))
        elsewhere->recorder.depends_on_others = true;
    if (!draft || (!storage->buffer && !storage->node))
        return x;
    fyi_binding *binding = fyi_binding_of(draft, storage);
    if (!binding && !(binding = bind(draft, x)))
        return NULL;
    binding->is_written |= writes;
    *room = (fyi_record){binding->shadow, x->device,  x->dtype,
                         x->scope_depth,  x->is_part, x->is_sealed};
    fyi_layout_copy(&room->layout, &x->layout);
    return room;
}
