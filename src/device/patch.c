#include "device/patch.h"

#include <stdlib.h>
#include <string.h>

static fyi_patch *begin_patch(fyi_patches *patches, fyi_address to, const fyi_stretch *around) {
    if (patches->count == FYI_MAX_PATCHES)
        return NULL;
    fyi_error before;
    fyi_error_save(&before);
    unsigned char *data = fyi_allocate(around->bytes);
    fyi_error_restore(&before);
    if (!data)
        return NULL;
    fyi_patch *patch = &patches->list[patches->count++];
    *patch = (fyi_patch){to.memory, {around->start, around->bytes, data}, to.offset, to.offset};
    return patch;
}

static void fill_gap(fyi_patch *patch, const fyi_stretch *around, size_t begin, size_t end) {
    if (begin < end)
        memcpy(patch->copy.data + (begin - around->start), around->data + (begin - around->start),
               end - begin);
}

bool fyi_patches_add(fyi_patches *patches, fyi_address to, const void *element, size_t size,
                     const fyi_stretch *around) {
    fyi_patch *patch = patches->list;
    const fyi_patch *none = patch + patches->count;
    while (patch < none && patch->memory != to.memory)
        patch++;
    if (patch == none)
        patch = begin_patch(patches, to, around);
    if (!patch || patch->copy.start != around->start || patch->copy.bytes != around->bytes)
        return false;
    fill_gap(patch, around, patch->end, to.offset);
    fill_gap(patch, around, to.offset + size, patch->begin);
    memcpy(patch->copy.data + (to.offset - around->start), element, size);
    patch->begin = to.offset < patch->begin ? to.offset : patch->begin;
    patch->end = to.offset + size > patch->end ? to.offset + size : patch->end;
    return true;
}

fy_status fyi_patches_send(fy_device *device, fyi_patches *patches) {
    for (; patches->count > 0; patches->count--) {
        const fyi_patch *patch = &patches->list[patches->count - 1];
        size_t bytes = patch->end - patch->begin;
        FYI_TRY(device->backend->write(device, (fyi_address){patch->memory, patch->begin},
                                       patch->copy.data + (patch->begin - patch->copy.start),
                                       bytes));
        fyi_count_upload(device, bytes);
        free(patch->copy.data);
    }
    return FY_OK;
}

void fyi_patches_forget(fyi_patches *patches, const void *memory) {
    size_t kept = 0;
    for (size_t i = 0; i < patches->count; i++) {
        if (memory && patches->list[i].memory != memory)
            patches->list[kept++] = patches->list[i];
        else
            free(patches->list[i].copy.data);
    }
    patches->count = kept;
}
