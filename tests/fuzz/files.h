/* What the targets for files share. */
#ifndef FUZZ_FILES_H
#define FUZZ_FILES_H

#include "fuzz.h"
#include "io/formats.h"

#include <unistd.h>

enum {
    NPY,
    NPZ,
    SAFETENSORS,
    GGUF,
    INDEX
};

/* Inputs that another reader would take are left to that reader's target. */
static inline int kind_of(const uint8_t *data, size_t size) {
    char *text = text_of(data, size);
    bool is_index = (strlen(text) == size || strlen(text) >= 8) && fyi_begins_shard_index(text);
    int kind = text[0] == '\x93' ? NPY : strncmp(text, "PK", 2) == 0 ? NPZ : SAFETENSORS;
    bool is_gguf = strncmp(text, FYI_GGUF_MAGIC, 4) == 0;
    free(text);
    return is_gguf ? GGUF : is_index ? INDEX : kind;
}

static inline void overwrite(int handle, const uint8_t *data, size_t size) {
    REQUIRE(pwrite(handle, data, size, 0) == (ssize_t)size && ftruncate(handle, (off_t)size) == 0);
}

/* A long name is cut, which may happen within a character. */
static inline void check_refusal(void) {
    REQUIRE(fy_error_code() == FY_ERR_FORMAT);
    REQUIRE(strlen(fy_error_message()) > 1000 || fyi_is_utf8(fy_error_message()));
}

static inline void check_metadata(const fy_file_properties *contents) {
    for (size_t i = 0; i < contents->metadata_count; i++)
        REQUIRE(fyi_is_utf8(contents->metadata_keys[i]) &&
                fyi_is_utf8(contents->metadata_values[i]));
}

#endif
