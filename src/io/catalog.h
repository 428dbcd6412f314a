/* What an open file holds. Each format's reader fills this from the headers alone. Errors from here
 * down give the cause; the public call adds the operation and the path. */
#ifndef FYI_CATALOG_H
#define FYI_CATALOG_H

#include "io/names.h"
#include "io/reader.h"

#include <ferry/io.h>

/* These bound the memory that any file, however it lies, can make a reader use. */
#define FYI_MAX_ENTRIES 100000                   /* members and metadata together */
#define FYI_MAX_INDEX_BYTES ((uint64_t)16 << 20) /* a ZIP directory or a safetensors header */

typedef struct fyi_member {
    char *name; /* first, so that a slot found by name is the member */
    char *unsupported;
    fy_dtype dtype;
    bool big_endian;
    bool fortran_order;
    fy_dims shape;
    fyi_extent extent;
    uint64_t header_bytes; /* of the extent, before the elements */
} fyi_member;

struct fy_file {
    char *path;
    fyi_input input;
    fy_file_format format;
    fyi_member *members;
    size_t member_count;
    fyi_name_slot *by_name;
    char **keys;
    char **values;
    size_t metadata_count;
};

/* Appends a zeroed member with a copy of the name. The pointer lasts until the next is added. */
fyi_member *fyi_catalog_add_member(fy_file *file, const char *name);
fy_status fyi_catalog_add_metadata(fy_file *file, const char *key, const char *value);
void fyi_catalog_free(fy_file *file);

/* Marks a valid member that Ferry cannot read, with words such as "type F8_E5M2". The first reason
 * stays. */
fy_status fyi_member_refuse(fyi_member *member, const char *format, ...) FYI_PRINTF(2);

/* Adds the member's name to the error if `status` is a failure, and passes it on. */
fy_status fyi_member_context(const char *name, fy_status status);

/* The size of the elements; fails if the shape is not one that a tensor can have. */
fy_status fyi_member_bytes(const fyi_member *member, uint64_t *bytes);

/* Reads a supported member's elements. */
fy_tensor *fyi_member_read(const fy_file *file, const fyi_member *member, fy_device *device);

#endif
