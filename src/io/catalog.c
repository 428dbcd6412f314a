#include "io/catalog.h"

#include "base/dims.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* A list's capacity is the power of two at or above its count, so it is full at each of them. */
static void *with_room(const fyi_catalog *file, void *list, size_t count, size_t item_bytes) {
    if (file->member_count + file->metadata_count >= FYI_MAX_ENTRIES)
        return fyi_fail_null(FY_ERR_FORMAT, "it has more entries than the limit of %d",
                             FYI_MAX_ENTRIES);
    if ((count & (count - 1)) != 0)
        return list;
    return fyi_reallocate(list, (count > 0 ? 2 * count : 1) * item_bytes);
}

fyi_member *fyi_catalog_add_member(fyi_catalog *file, const char *name) {
    fyi_member *members = with_room(file, file->members, file->member_count, sizeof *members);
    if (!members)
        return NULL;
    file->members = members;
    fyi_member *member = &members[file->member_count++];
    *member = (fyi_member){fyi_duplicate(name)};
    return member->name ? member : NULL;
}

fy_status fyi_catalog_add_metadata(fyi_catalog *file, const char *key, const char *value) {
    size_t count = file->metadata_count;
    char **keys = with_room(file, file->keys, count, sizeof *keys);
    if (!keys)
        return fyi_last_failure();
    file->keys = keys;
    char **values = with_room(file, file->values, count, sizeof *values);
    if (!values)
        return fyi_last_failure();
    file->values = values;
    keys[count] = fyi_duplicate(key);
    values[count] = fyi_duplicate(value);
    file->metadata_count++;
    return keys[count] && values[count] ? FY_OK : FY_ERR_MEMORY;
}

fy_status fyi_catalog_end_metadata(fyi_catalog *file) {
    file->by_key =
        fyi_names_sort(file->keys, sizeof *file->keys, file->metadata_count, FY_ERR_FORMAT);
    return file->by_key ? FY_OK : fyi_last_failure();
}

static int compare_places(const void *left, const void *right) {
    const fyi_extent *a = &(*(const fyi_member *const *)left)->extent;
    const fyi_extent *b = &(*(const fyi_member *const *)right)->extent;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return (a->bytes > b->bytes) - (a->bytes < b->bytes);
}

fy_status fyi_catalog_check_places(const fyi_catalog *file, uint64_t start, bool allows_gaps) {
    const fyi_member **placed = fyi_allocate_zeroed(file->member_count, sizeof(const fyi_member *));
    if (!placed)
        return FY_ERR_MEMORY;
    for (size_t i = 0; i < file->member_count; i++)
        placed[i] = &file->members[i];
    qsort(placed, file->member_count, sizeof(const fyi_member *), compare_places);
    fy_status status = FY_OK;
    uint64_t end = start;
    for (size_t i = 0; status == FY_OK && i < file->member_count; i++) {
        const fyi_extent *extent = &placed[i]->extent;
        if (allows_gaps && extent->bytes == 0)
            continue;
        if (allows_gaps ? extent->offset < end : extent->offset != end)
            status = fyi_fail(FY_ERR_FORMAT,
                              "member '%s' starts at %" PRIu64
                              ", but the data before it ends at %" PRIu64,
                              placed[i]->name, extent->offset - start, end - start);
        end = extent->offset + extent->bytes;
    }
    free(placed);
    if (status == FY_OK && !allows_gaps && end != file->inputs->size)
        return fyi_fail(FY_ERR_FORMAT, "its last %" PRIu64 " bytes belong to no member",
                        file->inputs->size - end);
    return status;
}

static fy_status fill(fyi_catalog *file, const char *path, fy_status (*list)(fyi_catalog *file)) {
    file->path = fyi_duplicate(path);
    file->inputs = fyi_allocate(sizeof *file->inputs);
    if (!file->path || !file->inputs)
        return FY_ERR_MEMORY;
    FYI_TRY(fyi_input_open(path, file->inputs));
    file->input_count = 1;
    FYI_TRY(list(file));
    file->by_name =
        fyi_names_sort(file->members, sizeof *file->members, file->member_count, FY_ERR_FORMAT);
    return file->by_name ? FY_OK : fyi_last_failure();
}

fyi_catalog *fyi_catalog_open(const char *path, fy_status (*list)(fyi_catalog *file)) {
    fyi_catalog *file = fyi_allocate_zeroed(1, sizeof *file);
    if (!file || fill(file, path, list) == FY_OK)
        return file;
    fyi_catalog_close(file);
    return NULL;
}

fy_status fyi_catalog_map(fyi_catalog *file) {
    file->mappings = fyi_allocate_zeroed(file->input_count, sizeof(fyi_mapping *));
    if (!file->mappings)
        return FY_ERR_MEMORY;
    for (size_t i = 0; i < file->input_count; i++) {
        file->mappings[i] = fyi_mapping_new(&file->inputs[i]);
        if (!file->mappings[i])
            return fyi_last_failure();
    }
    return FY_OK;
}

void fyi_catalog_close(fyi_catalog *file) {
    if (!file)
        return;
    for (size_t i = 0; i < file->input_count; i++)
        fyi_input_close(&file->inputs[i]);
    for (size_t i = 0; file->mappings && i < file->input_count; i++)
        fyi_mapping_release(file->mappings[i]);
    for (size_t i = 0; i < file->member_count; i++) {
        free(file->members[i].name);
        free(file->members[i].unsupported);
    }
    for (size_t i = 0; i < file->metadata_count; i++) {
        free(file->keys[i]);
        free(file->values[i]);
    }
    free(file->members);
    free(file->by_name);
    free(file->keys);
    free(file->values);
    free(file->by_key);
    free(file->lists.data);
    free(file->entries);
    free(file->mappings);
    fyi_bookmarks_free(file->bookmarks);
    free(file->inputs);
    free(file->path);
    free(file);
}

fy_status fyi_member_refuse(fyi_member *member, const char *format, ...) {
    member->dtype = FY_DEFAULT_TYPE;
    if (member->unsupported)
        return FY_OK;
    char reason[80];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    /* Part of it comes from the file, and it must be fit to show. */
    for (char *next = reason; *next; next++)
        if (*next < ' ' || *next > '~')
            *next = '?';
    member->unsupported = fyi_duplicate(reason);
    return member->unsupported ? FY_OK : FY_ERR_MEMORY;
}

fy_status fyi_member_context(const char *name, fy_status status) {
    if (status == FY_OK || name[0] == '\0')
        return status;
    return fyi_fail(status, "member '%.1000s': %s", name, fy_error_message());
}

fy_status fyi_member_bytes(const fyi_member *member, uint64_t *bytes) {
    if (fyi_shape_check("the header", &member->shape, member->dtype) != FY_OK)
        return fyi_fail(FY_ERR_FORMAT, "%s", fy_error_message());
    *bytes = (uint64_t)fyi_shape_size(&member->shape) * fy_dtype_size(member->dtype);
    return FY_OK;
}
