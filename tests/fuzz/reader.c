/* Fuzzes one file reader, FUZZ_KIND. Whatever opens must list and read consistently, whole, in
 * parts and mapped, and whatever fails must say why in valid UTF-8. */
#include "files.h"

#include <sys/mman.h>

#define MOST_ROWS 100000

static const char *file_holding(const uint8_t *data, size_t size) {
    static int handle = -1;
    static char path[64];
    if (handle < 0) {
        handle = memfd_create("fuzz", 0);
        snprintf(path, sizeof path, "/proc/self/fd/%d", handle);
    }
    overwrite(handle, data, size);
    return path;
}

static void check_same(const fy_tensor *a, const fy_tensor *b) {
    REQUIRE(a && b && fy_nbytes(a) == fy_nbytes(b));
    size_t bytes = (size_t)fy_nbytes(a);
    char *both = malloc(2 * bytes + 1);
    REQUIRE(fy_read(a, both, bytes) == FY_OK && fy_read(b, both + bytes, bytes) == FY_OK);
    REQUIRE(memcmp(both, both + bytes, bytes) == 0);
    free(both);
}

static void check_rows(const fy_file *file, const char *name, const fy_tensor *whole) {
    int64_t third = fy_dim(whole, 0) / 3;
    const int64_t ranges[][2] = {{third, 2 * third}, {2 * third, FY_OPEN}, {0, 1}};
    for (size_t i = 0; i < FYI_COUNT(ranges); i++)
        check_same(fy_file_read_rows(file, fy_device_of(whole), name, ranges[i][0], ranges[i][1]),
                   fy_slice(whole, 0, ranges[i][0], ranges[i][1], 1));
}

/* A sparse matrix takes memory for each row, or column, that it claims, and may claim any number.
 */
static void check_matrix(const fy_file *file, const char *path) {
    fy_device *cpu = fy_device_get("cpu");
    int64_t longest;
    fy_tensor *shape = fy_astype(fy_file_read(file, cpu, "shape"), FY_I64);
    if (fy_item_int(fy_max(shape, FY_ALL_AXES, false), &longest) != FY_OK || longest > MOST_ROWS)
        return;
    const fy_csr *a = fy_csr_load(cpu, path);
    if (a)
        REQUIRE(fy_size(fy_csr_values(a)) == fy_csr_count(a));
    else
        check_refusal();
}

/* The lists nest at most FY_MAX_RANK deep, and each ends where its length says. */
static void check_value(const fy_file *file, const char *key, fy_dims position) {
    fy_metadata_value value = {sizeof value};
    REQUIRE(fy_file_metadata(file, key, position, &value) == FY_OK);
    if (value.kind == FY_METADATA_STRING)
        REQUIRE(value.text[value.length] == '\0');
    if (value.kind != FY_METADATA_LIST)
        return;
    REQUIRE(position.count < FY_MAX_RANK);
    int64_t *index = &position.values[position.count++];
    for (*index = 0; *index < (int64_t)value.length; ++*index)
        check_value(file, key, position);
    REQUIRE(fy_file_metadata(file, key, position, &value) == FY_ERR_INDEX);
}

static void check_member(const fy_file *file, const fy_file *mapped, size_t index) {
    fy_member_properties member = {sizeof member};
    REQUIRE(fy_file_member_info(file, index, &member) == FY_OK && fyi_is_utf8(member.name));
    REQUIRE((member.unsupported != NULL) == (member.dtype == FY_DEFAULT_TYPE));
    fy_tensor *x = fy_file_read(file, fy_device_get("cpu"), member.name);
    if (!x) {
        /* Only an archive can hide damage from the headers. */
        REQUIRE(member.unsupported || FUZZ_KIND == NPZ);
        check_refusal();
        return;
    }
    REQUIRE(fy_dtype_of(x) == member.dtype && fy_ndim(x) == member.shape.count);
    for (int axis = 0; axis < fy_ndim(x); axis++)
        REQUIRE(fy_dim(x, axis) == member.shape.values[axis]);
    check_same(fy_file_read(mapped, fy_device_get("cpu"), member.name), x);
    if (fy_size(x) <= 16)
        REQUIRE(fy_format(x, NULL, 0) > 0);
    if (fy_ndim(x) > 0)
        check_rows(file, member.name, x);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (kind_of(data, size) != FUZZ_KIND)
        return 0;
    /* Without the cache, the sanitizer sees each tensor's block come and go. */
    REQUIRE(fy_memory_set_caching(fy_device_get("cpu"), false) == FY_OK);
    fy_error_clear();
    const char *path = file_holding(data, size);
    fy_file *file = fy_file_open(path);
    fy_file_properties contents = {sizeof contents};
    if (fy_file_info(file, &contents) != FY_OK) {
        check_refusal();
        return 0;
    }
    fy_scope scope = fy_scope_begin();
    const fy_file *mapped = fy_scope_adopt(fy_file_map(path));
    for (size_t i = 0; i < contents.member_count; i++)
        check_member(file, mapped, i);
    for (size_t i = 0; i < contents.metadata_count; i++)
        check_value(file, contents.metadata_keys[i], FY_NO_DIMS);
    check_metadata(&contents);
    check_matrix(file, path);
    fy_scope_end(scope, NULL);
    fy_file_close(file);
    return 0;
}
