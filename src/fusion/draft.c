#include "fusion/draft.h"

#include <stdlib.h>

/* The draft outlives its commands. */
static void hold_nothing(fyi_resource *resource, bool held) {
    (void)resource, (void)held;
}

fyi_buffer *fyi_placeholder_new(fyi_draft *draft, fyi_buffer *real) {
    fyi_placeholder *placeholder = fyi_allocate(sizeof *placeholder);
    if (!placeholder)
        return NULL;
    *placeholder = (fyi_placeholder){
        .buffer = {.resource = {real->resource.device, hold_nothing, .is_placeholder = true},
                   .memory = real->memory,
                   .bytes = real->bytes,
                   .aligned = real->aligned,
                   .references = 1,
                   .pins = real->pins,
                   .was_shared = real->was_shared,
                   .ready_at = UINT64_MAX,
                   .block = real->block},
        .backing = real,
        .is_listed = true,
        .older = draft->placeholders};
    real->references++;
    draft->placeholders = placeholder;
    return &placeholder->buffer;
}

void fyi_placeholder_vacate(fy_device *device, fyi_placeholder *placeholder) {
    fyi_buffer_release(device, placeholder->backing);
    placeholder->backing = NULL;
    if (!placeholder->is_listed)
        free(placeholder);
}

bool fyi_draft_enlist(fyi_draft *draft, fyi_storage *storage) {
    if (draft->storage_count == draft->storage_capacity) {
        uint32_t capacity = 2 * draft->storage_capacity + 16;
        fyi_storage **grown = fyi_reallocate(draft->storages, capacity * sizeof(fyi_storage *));
        if (!grown)
            return false;
        draft->storages = grown;
        draft->storage_capacity = capacity;
    }
    storage->standing = FYI_DRAFTED;
    storage->draft = draft;
    storage->place = draft->storage_count++;
    draft->storages[storage->place] = storage;
    return true;
}

void fyi_draft_delist(fyi_storage *storage, fyi_standing standing) {
    fyi_storage **all = storage->draft->storages;
    all[storage->place] = all[--storage->draft->storage_count];
    all[storage->place]->place = storage->place;
    storage->draft = NULL;
    storage->standing = standing;
}

void fyi_draft_discard(fyi_draft *draft) {
    for (; draft->storage_count > 0; draft->storage_count--) {
        draft->storages[draft->storage_count - 1]->draft = NULL;
        draft->storages[draft->storage_count - 1]->standing = FYI_ABANDONED;
    }
    free(draft->storages);
    draft->storages = NULL;
    while (draft->placeholders) {
        fyi_placeholder *placeholder = draft->placeholders;
        draft->placeholders = placeholder->older;
        fyi_buffer_release(draft->recorder.list.device, placeholder->scratch);
        placeholder->is_listed = false;
        if (!placeholder->backing)
            free(placeholder);
    }
}
