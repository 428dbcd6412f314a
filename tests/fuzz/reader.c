/* Fuzzes one file reader: FUZZ_FORMAT is its fy_file_format. Whatever opens must list and read
 * consistently, and whatever fails must say why in valid UTF-8. */
#include "io/names.h"

#include <ferry/ferry.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define REQUIRE(condition) ((condition) ? (void)0 : broken(#condition))

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void broken(const char *condition) {
    fprintf(stderr, "not true: %s\nthe last error: %s\n", condition, fy_error_message());
    abort();
}

/* Inputs that another reader would take are left to that reader's target. */
static bool is_for_this_reader(const uint8_t *data, size_t size) {
    bool npy = size > 0 && data[0] == 0x93;
    bool npz = size > 1 && data[0] == 'P' && data[1] == 'K';
    return FUZZ_FORMAT == (npy ? FY_FILE_NPY : npz ? FY_FILE_NPZ : FY_FILE_SAFETENSORS);
}

static const char *file_holding(const uint8_t *data, size_t size) {
    static int handle = -1;
    static char path[64];
    if (handle < 0) {
        handle = memfd_create("fuzz", 0);
        snprintf(path, sizeof path, "/proc/self/fd/%d", handle);
    }
    REQUIRE(pwrite(handle, data, size, 0) == (ssize_t)size && ftruncate(handle, (off_t)size) == 0);
    return path;
}

static void check_refusal(void) {
    REQUIRE(fy_error_code() == FY_ERR_FORMAT);
    REQUIRE(strlen(fy_error_message()) > 1000 || fyi_is_utf8(fy_error_message()));
}

static void check_member(const fy_file *file, size_t index) {
    fy_member_properties member = {sizeof member};
    REQUIRE(fy_file_member_info(file, index, &member) == FY_OK && fyi_is_utf8(member.name));
    REQUIRE((member.unsupported != NULL) == (member.dtype == FY_DEFAULT_TYPE));
    fy_tensor *x = fy_file_read(file, fy_device_get("cpu"), member.name);
    if (!x) {
        /* Only an archive can hide damage from the headers. */
        REQUIRE(member.unsupported || FUZZ_FORMAT == FY_FILE_NPZ);
        check_refusal();
        return;
    }
    REQUIRE(fy_dtype_of(x) == member.dtype && fy_ndim(x) == member.shape.count);
    for (int axis = 0; axis < fy_ndim(x); axis++)
        REQUIRE(fy_dim(x, axis) == member.shape.values[axis]);
    if (fy_size(x) <= 16)
        REQUIRE(fy_format(x, NULL, 0) > 0);
    fy_free(x);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!is_for_this_reader(data, size))
        return 0;
    /* Without the cache, the sanitizer sees each tensor's block come and go. */
    REQUIRE(fy_memory_set_caching(fy_device_get("cpu"), false) == FY_OK);
    fy_error_clear();
    fy_file *file = fy_file_open(file_holding(data, size));
    fy_file_properties contents = {sizeof contents};
    if (fy_file_info(file, &contents) != FY_OK)
        check_refusal();
    for (size_t i = 0; i < contents.member_count; i++)
        check_member(file, i);
    for (size_t i = 0; i < contents.metadata_count; i++)
        REQUIRE(fyi_is_utf8(contents.metadata_keys[i]) && fyi_is_utf8(contents.metadata_values[i]));
    fy_file_close(file);
    return 0;
}
