/* The public calls that read files. */
#include "base/base.h"
#include "io/formats.h"
#include "io/zip.h"
#include "tensor/object.h"
#include "tensor/view.h"

#include <inttypes.h>
#include <string.h>

#define SNIFFED_BYTES 32
#define NAMES_SHOWN 8

static void *failure_in(const char *operation, const char *path) {
    return fyi_fail_null(fyi_last_failure(), "%s: %s: %s", operation, path, fy_error_message());
}

static bool begins(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static fy_status refuse_unknown(const char *start, uint64_t size) {
    static const struct {
        const char *prefix;
        const char *hint;
    } known[] = {
        {"version https://git-lfs", "; it is a Git LFS pointer, which `git lfs pull` replaces"},
        {"\x1f\x8b", "; it is compressed with gzip, so unpack it first"},
        {"\x89HDF", "; it is HDF5"},
    };
    const char *hint = size == 0 ? "; it is empty" : "";
    for (size_t i = 0; i < FYI_COUNT(known); i++)
        if (begins(start, known[i].prefix))
            hint = known[i].hint;
    return fyi_fail(FY_ERR_FORMAT,
                    "its %" PRIu64 " bytes are not .npy, .npz, .safetensors or .gguf%s", size,
                    hint);
}

static fy_status list_members(fyi_catalog *file) {
    char start[SNIFFED_BYTES + 1] = {0};
    size_t sniffed = (size_t)fyi_min((int64_t)file->inputs->size, SNIFFED_BYTES);
    FYI_TRY(fyi_input_read(file->inputs, 0, start, sniffed));
    if (begins(start, FYI_NPY_MAGIC)) {
        file->format = FY_FILE_NPY;
        return fyi_npy_list(file);
    }
    if (begins(start, FYI_ZIP_LOCAL_SIGNATURE) || begins(start, FYI_ZIP_END_SIGNATURE)) {
        file->format = FY_FILE_NPZ;
        return fyi_npz_list(file);
    }
    if (begins(start, FYI_GGUF_MAGIC)) {
        file->format = FY_FILE_GGUF;
        return fyi_gguf_list(file);
    }
    /* Safetensors has no magic: eight bytes of length, some of them zero, then a JSON object. */
    if (strlen(start) >= (size_t)fyi_min((int64_t)sniffed, 8) && fyi_begins_shard_index(start)) {
        file->format = FY_FILE_SAFETENSORS;
        return fyi_shards_list(file);
    }
    if (start[8 + strspn(start + 8, " \t\r\n")] == '{') {
        file->format = FY_FILE_SAFETENSORS;
        return fyi_safetensors_list(file);
    }
    return refuse_unknown(start, file->inputs->size);
}

fyi_catalog *fyi_file_open(const char *operation, const char *path) {
    if (!path)
        return fyi_fail_null(FY_ERR_ARGUMENT, "%s: the path is NULL", operation);
    fyi_catalog *file = fyi_catalog_open(path, list_members);
    return file ? file : failure_in(operation, path);
}

static void close_file(void *file) {
    fyi_catalog_close(file);
}

static const fyi_object_type file_type = {"a file", close_file};

fy_file *fy_file_open(const char *path) {
    return fyi_object_handle(&file_type, fyi_file_open("file_open", path));
}

fy_file *fy_file_map(const char *path) {
    fyi_catalog *file = fyi_file_open("file_map", path);
    if (file && fyi_catalog_map(file) != FY_OK) {
        fyi_catalog_close(file);
        return failure_in("file_map", path);
    }
    return fyi_object_handle(&file_type, file);
}

void fy_file_close(fy_file *file) {
    fyi_object_free("file_close", &file_type, file);
}

fy_status fy_file_info(const fy_file *handle, fy_file_properties *properties) {
    const fyi_catalog *file = fyi_object_of("file_info", &file_type, handle);
    if (!file)
        return fyi_last_failure();
    fy_file_properties info = {
        .format = file->format,
        .member_count = file->member_count,
        .metadata_count = file->metadata_count,
        .metadata_keys = (const char *const *)file->keys,
        .metadata_values = (const char *const *)file->values,
    };
    return fyi_info_write("file_info", properties, &info, sizeof info);
}

static fy_status find_value(const fyi_catalog *file, const char *key, const fy_dims *position,
                            fy_metadata_value *value) {
    if (!key)
        return fyi_fail(FY_ERR_ARGUMENT, "the key is NULL");
    fyi_name_slot slot =
        file->by_key ? fyi_names_find(file->by_key, file->metadata_count, key) : NULL;
    if (!slot)
        return fyi_fail(FY_ERR_INDEX, "no metadata has the key '%s'", key);
    ptrdiff_t entry = slot - (fyi_name_slot)file->keys;
    uint32_t list = 0;
    if (file->entries)
        *value = fyi_lists_item(&file->lists, file->entries[entry], 0, &list);
    else
        *value = (fy_metadata_value){.kind = FY_METADATA_STRING,
                                     .text = file->values[entry],
                                     .length = strlen(file->values[entry])};
    for (int64_t depth = 0; depth < position->count; depth++) {
        uint64_t index = (uint64_t)position->values[depth];
        if (value->kind != FY_METADATA_LIST || index >= value->length)
            return fyi_fail(FY_ERR_INDEX, "metadata '%s' has no item at %s", key,
                            FYI_DIMS_TEXT(position));
        *value = fyi_lists_item(&file->lists, list, (uint32_t)index, &list);
    }
    return FY_OK;
}

fy_status fy_file_metadata(const fy_file *handle, const char *key, fy_dims position,
                           fy_metadata_value *value) {
    const char *operation = "file_metadata";
    const fyi_catalog *file = fyi_object_of(operation, &file_type, handle);
    if (!file)
        return fyi_last_failure();
    FYI_TRY(fyi_dims_check(operation, "position", &position));
    fy_metadata_value found;
    if (find_value(file, key, &position, &found) == FY_OK)
        return fyi_info_write(operation, value, &found, sizeof found);
    failure_in(operation, file->path);
    return fyi_last_failure();
}

fy_status fy_file_member_info(const fy_file *handle, size_t index,
                              fy_member_properties *properties) {
    const fyi_catalog *file = fyi_object_of("file_member_info", &file_type, handle);
    if (!file)
        return fyi_last_failure();
    if (index >= file->member_count)
        return fyi_fail(FY_ERR_INDEX, "file_member_info: %s has %zu members, so none has index %zu",
                        file->path, file->member_count, index);
    const fyi_member *member = &file->members[index];
    fy_member_properties info = {
        .name = member->name,
        .unsupported = member->unsupported,
        .dtype = member->dtype,
        .shape = member->shape,
    };
    return fyi_info_write("file_member_info", properties, &info, sizeof info);
}

/* Ends the thread's error with what the file does hold. */
static void list_names_in_error(const fyi_catalog *file) {
    fyi_set_error(fy_error_code(), "%s; it has %zu member%s", fy_error_message(),
                  file->member_count, file->member_count == 1 ? "" : "s");
    for (size_t i = 0; i < file->member_count && i < NAMES_SHOWN; i++)
        fyi_set_error(fy_error_code(), "%s%s '%s'", fy_error_message(), i == 0 ? ":" : ",",
                      file->members[i].name);
    if (file->member_count > NAMES_SHOWN)
        fyi_set_error(fy_error_code(), "%s, ...", fy_error_message());
}

static fyi_member *only_member(const fyi_catalog *file) {
    if (file->member_count == 1)
        return file->members;
    fyi_set_error(FY_ERR_ARGUMENT, "a member must be named, with fy_load_member");
    list_names_in_error(file);
    return NULL;
}

static fyi_member *member_named(const fyi_catalog *file, const char *name) {
    if (!name)
        return fyi_fail_null(FY_ERR_ARGUMENT, "the member's name is NULL");
    fyi_name_slot slot = fyi_names_find(file->by_name, file->member_count, name);
    if (!slot) {
        fyi_set_error(FY_ERR_INDEX, "no member is named '%s'", name);
        list_names_in_error(file);
    }
    return (fyi_member *)slot;
}

/* A NULL member has set the error. */
static fy_tensor *read_member(const char *operation, const fyi_catalog *file, fyi_member *member,
                              fy_device *device, const fyi_rows *rows) {
    fy_tensor *x = member ? fyi_member_read(file, member, device, rows) : NULL;
    if (member && !x)
        fyi_member_context(member->name, fyi_last_failure());
    return x ? x : failure_in(operation, file->path);
}

fy_tensor *fy_file_read(const fy_file *handle, fy_device *device, const char *name) {
    const fyi_catalog *file = fyi_object_of("file_read", &file_type, handle);
    if (!file || !fyi_present("file_read", device))
        return NULL;
    return read_member("file_read", file, member_named(file, name), device, NULL);
}

fy_tensor *fy_file_read_rows(const fy_file *handle, fy_device *device, const char *name,
                             int64_t start, int64_t stop) {
    const char *operation = "file_read_rows";
    const fyi_catalog *file = fyi_object_of(operation, &file_type, handle);
    if (!file || !fyi_present(operation, device))
        return NULL;
    fyi_member *member = member_named(file, name);
    if (!member || member->unsupported)
        return read_member(operation, file, member, device, NULL);
    int axis;
    fyi_layout line = {{1, {member->shape.values[0]}}, {1}};
    if (fyi_axis_resolve(operation, 0, member->shape.count, &axis) != FY_OK ||
        fyi_layout_slice(operation, &line, axis, start, stop, 1) != FY_OK)
        return NULL;
    return read_member(operation, file, member, device,
                       &(fyi_rows){line.offset, line.shape.values[0]});
}

fy_tensor *fy_load(fy_device *device, const char *path) {
    fyi_catalog *file = fyi_present("load", device) ? fyi_file_open("load", path) : NULL;
    fy_tensor *x = file ? read_member("load", file, only_member(file), device, NULL) : NULL;
    fyi_catalog_close(file);
    return x;
}

fy_tensor *fy_load_member(fy_device *device, const char *path, const char *name) {
    const char *operation = "load_member";
    fyi_catalog *file = fyi_present(operation, device) ? fyi_file_open(operation, path) : NULL;
    fy_tensor *x =
        file ? read_member(operation, file, member_named(file, name), device, NULL) : NULL;
    fyi_catalog_close(file);
    return x;
}
