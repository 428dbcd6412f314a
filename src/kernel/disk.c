/* One file a kernel, named by a hash of its key: a header, the whole key, then the binary.
 * Comparing the key rules out a wrong kernel, and the checksum keeps damaged binaries from the
 * drivers, some of which abort on them. Files are replaced whole, so processes need no lock. */
#include "kernel/disk.h"

#include "platform/config.h"
#include "platform/file.h"
#include "platform/folder.h"
#include "trace/log.h"

#include <ferry/cache.h>

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Raise it when the layout changes. It is part of the key too, so versions can share a folder. */
#define FORMAT_VERSION 1
#define MAGIC "FYKERNEL"
#define SUFFIX ".fykernel"
#define NAME_DIGITS 16
#define DEFAULT_LIMIT ((uint64_t)256 << 20)
/* A temporary file this old was left by a process that died. */
#define ABANDONED_AGE ((int64_t)3600 * 1000000000)

/* In the host's byte order, like the binary itself. */
typedef struct header {
    char magic[8];
    uint64_t version;
    uint64_t key_bytes;
    uint64_t binary_bytes;
    uint64_t checksum; /* of the binary */
} header;

/* FNV-1a. */
static uint64_t hash_of(const void *data, size_t bytes) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < bytes; i++)
        hash = (hash ^ ((const unsigned char *)data)[i]) * UINT64_C(0x100000001b3);
    return hash;
}

static uint64_t limit(void) {
    return fyi_config()->cache_limit ? fyi_config()->cache_limit : DEFAULT_LIMIT;
}

bool fyi_disk_is_enabled(void) {
    return !fyi_config()->no_cache && fyi_cache_directory()[0];
}

void fyi_disk_begin_key(fyi_text *key, const fy_device *device) {
    const fyi_identity *identity = &device->identity;
    const fyi_backend *backend = device->backend;
    fyi_text_add(key, "%d\n%s\n%s\n%s\n%s\n%s\n%s\n%s\n%s\n%s\n", FORMAT_VERSION, fy_version(),
                 backend->name, identity->name, identity->vendor, identity->architecture,
                 identity->platform, identity->platform_version, identity->driver_version,
                 backend->compiler_options ? backend->compiler_options(device) : "");
}

static fyi_text path_of(const fyi_text *key) {
    fyi_text path = {0};
    fyi_text_add(&path, "%s/%016" PRIx64 SUFFIX, fyi_cache_directory(),
                 hash_of(key->data, key->length));
    return path;
}

static header header_for(const fyi_text *key, const void *binary, size_t bytes) {
    header made = {.version = FORMAT_VERSION,
                   .key_bytes = key->length,
                   .binary_bytes = bytes,
                   .checksum = hash_of(binary, bytes)};
    memcpy(made.magic, MAGIC, sizeof made.magic);
    return made;
}

static fy_status load(fy_device *device, const char *label, const fyi_text *key,
                      const fyi_input *input, fyi_compiled *compiled) {
    size_t start = sizeof(header) + key->length;
    if (input->size <= start || input->size > limit())
        return fyi_fail(FY_ERR_FORMAT, "it has the wrong size");
    char *contents = fyi_allocate((size_t)input->size);
    if (!contents)
        return FY_ERR_MEMORY;
    fyi_program program = {label, NULL, contents + start, (size_t)input->size - start};
    fy_status status = fyi_input_read(input, 0, contents, (size_t)input->size);
    if (status == FY_OK) {
        header expected = header_for(key, program.binary, program.binary_bytes);
        bool intact = memcmp(contents, &expected, sizeof expected) == 0 &&
                      memcmp(contents + sizeof expected, key->data, key->length) == 0;
        status = intact ? device->backend->compile(device, &program, compiled)
                        : fyi_fail(FY_ERR_FORMAT, "it is damaged");
    }
    free(contents);
    return status;
}

bool fyi_disk_load(fy_device *device, const char *label, const fyi_text *key,
                   fyi_compiled *compiled) {
    fyi_error earlier;
    fyi_error_save(&earlier);
    fyi_text path = path_of(key);
    fyi_input input;
    bool loaded = false;
    if (!path.failed && fyi_input_open(path.data, &input) == FY_OK) {
        loaded = load(device, label, key, &input, compiled) == FY_OK;
        fyi_input_close(&input);
        if (loaded)
            fyi_file_touch(path.data);
        else
            fyi_log(FY_LOG_WARNING, "%s: compiling %s again, as %s cannot be used: %s",
                    device->name, label, path.data, fy_error_message());
    }
    fyi_text_free(&path);
    fyi_error_restore(&earlier);
    return loaded;
}

typedef struct entry {
    char name[NAME_DIGITS + sizeof SUFFIX];
    uint64_t bytes;
    int64_t age;
} entry;

typedef struct listing {
    bool sweeps; /* removes abandoned files as it goes */
    entry *entries;
    size_t count;
    uint64_t bytes;
} listing;

static fy_status remove_file(const char *name) {
    fyi_text path = {0};
    fyi_text_add(&path, "%s/%s", fyi_cache_directory(), name);
    fy_status status = path.failed ? FY_ERR_MEMORY : fyi_file_remove(path.data);
    if (status == FY_ERR_IO)
        fyi_set_error(status, "%s: %s", name, fy_error_message());
    fyi_text_free(&path);
    return status;
}

static fy_status note_file(const fyi_folder_entry *file, void *context) {
    listing *list = context;
    if (list->sweeps && fyi_output_is_temporary(file->name) && file->age > ABANDONED_AGE)
        return remove_file(file->name);
    if (strspn(file->name, "0123456789abcdef") != NAME_DIGITS ||
        strcmp(file->name + NAME_DIGITS, SUFFIX) != 0)
        return FY_OK;
    if (list->count % 256 == 0) {
        entry *grown = fyi_reallocate(list->entries, (list->count + 256) * sizeof *grown);
        if (!grown)
            return FY_ERR_MEMORY;
        list->entries = grown;
    }
    entry *added = &list->entries[list->count++];
    *added = (entry){.bytes = file->bytes, .age = file->age};
    memcpy(added->name, file->name, sizeof added->name);
    list->bytes += file->bytes;
    return FY_OK;
}

static int oldest_first(const void *a, const void *b) {
    int64_t first = ((const entry *)a)->age;
    int64_t second = ((const entry *)b)->age;
    return (first < second) - (first > second);
}

/* Removes the kernels unused for longest until the rest take less than `room`. */
static fy_status trim(uint64_t room) {
    listing list = {.sweeps = true};
    fy_status status = fyi_folder_list(fyi_cache_directory(), note_file, &list);
    if (list.count > 0 && list.bytes >= room)
        qsort(list.entries, list.count, sizeof *list.entries, oldest_first);
    for (size_t i = 0; status == FY_OK && i < list.count && list.bytes >= room; i++) {
        status = remove_file(list.entries[i].name);
        list.bytes -= list.entries[i].bytes;
    }
    free(list.entries);
    return status;
}

static fy_status write_entry(fyi_output *output, fy_device *device, const fyi_text *key,
                             void *handle) {
    void *binary;
    size_t bytes;
    FYI_TRY(device->backend->export_kernel(device, handle, &binary, &bytes));
    header made = header_for(key, binary, bytes);
    fy_status status = sizeof made + key->length + bytes < limit()
                           ? fyi_output_append(output, &made, sizeof made)
                           : fyi_fail_io(EFBIG, "it is larger than the cache's limit");
    if (status == FY_OK)
        status = fyi_output_append(output, key->data, key->length);
    if (status == FY_OK)
        status = fyi_output_append(output, binary, bytes);
    free(binary);
    return status;
}

/* The file is opened first, so that a read-only cache does not cost the export too. */
static fy_status save(fy_device *device, const char *path, const fyi_text *key, void *handle) {
    fyi_output output;
    FYI_TRY(fyi_folder_make(fyi_cache_directory()));
    FYI_TRY(fyi_output_open(path, &output));
    fy_status status = write_entry(&output, device, key, handle);
    FYI_TRY(fyi_output_close(&output, status, false));
    return trim(limit());
}

void fyi_disk_save(fy_device *device, const char *label, const fyi_text *key, void *handle) {
    fyi_error earlier;
    fyi_error_save(&earlier);
    fyi_text path = path_of(key);
    if (path.failed || save(device, path.data, key, handle) != FY_OK)
        fyi_log(FY_LOG_WARNING, "%s: saving %s in %s: %s", device->name, label,
                fyi_cache_directory(), fy_error_message());
    fyi_text_free(&path);
    fyi_error_restore(&earlier);
}

static fy_status in_directory(const char *operation, fy_status status) {
    if (status == FY_OK)
        return FY_OK;
    return fyi_fail(status, "%s: %s: %s", operation, fyi_cache_directory(), fy_error_message());
}

fy_status fy_cache_info(fy_cache_stats *stats) {
    FYI_TRY(fyi_config_check());
    listing list = {0};
    fy_status status =
        fyi_cache_directory()[0] ? fyi_folder_list(fyi_cache_directory(), note_file, &list) : FY_OK;
    free(list.entries);
    FYI_TRY(in_directory("cache_info", status));
    const fy_cache_stats found = {.directory = fyi_cache_directory(),
                                  .kernels = list.count,
                                  .bytes = list.bytes,
                                  .limit = limit(),
                                  .enabled = fyi_disk_is_enabled()};
    return fyi_info_write("cache_info", stats, &found, sizeof found);
}

fy_status fy_cache_clear(void) {
    FYI_TRY(fyi_config_check());
    return fyi_cache_directory()[0] ? in_directory("cache_clear", trim(0)) : FY_OK;
}
