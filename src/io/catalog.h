/* What an open file holds. Each format's reader fills this from the headers alone. Errors from here
 * down give the cause; the public call adds the operation and the path. */
#ifndef FYI_CATALOG_H
#define FYI_CATALOG_H

#include "io/bookmarks.h"
#include "io/mapping.h"
#include "io/metadata.h"
#include "io/names.h"

#include <ferry/io.h>

#include <stdatomic.h>

/* These bound the memory that any file, however it lies, can make a reader use. */
#define FYI_MAX_ENTRIES 100000                   /* members and metadata together */
#define FYI_MAX_INDEX_BYTES ((uint64_t)16 << 20) /* a ZIP directory, or JSON */

typedef struct fyi_member {
    char *name; /* first, so that a slot found by name is the member */
    char *unsupported;
    fy_dtype dtype;
    bool big_endian;
    bool fortran_order;
    fy_dims shape;
    size_t input; /* which of the file's holds it */
    fyi_extent extent;
    uint64_t header_bytes;   /* of the extent, before the elements */
    atomic_bool is_surveyed; /* its checksum was right, and it has been given bookmarks */
} fyi_member;

typedef struct fyi_catalog {
    char *path;
    fyi_input *inputs; /* the file itself, or the shards that it lists */
    size_t input_count;
    fyi_mapping **mappings;   /* one for each input, if the file was opened so */
    fyi_bookmarks *bookmarks; /* of an archive */
    fy_file_format format;
    fyi_member *members;
    size_t member_count;
    fyi_name_slot *by_name;
    char **keys;
    char **values;
    size_t metadata_count;
    fyi_name_slot *by_key;
    /* Where the values have types, each is the one item of the list at its entry's place. */
    fyi_lists lists;
    uint32_t *entries;
} fyi_catalog;

/* Opens a file, whose catalog `list` fills. */
fyi_catalog *fyi_catalog_open(const char *path, fy_status (*list)(fyi_catalog *file));

/* The same for a file of any format, as a public call: errors have the operation and the path. */
fyi_catalog *fyi_file_open(const char *operation, const char *path);

/* From now on, members are read as fy_file_map says. */
fy_status fyi_catalog_map(fyi_catalog *file);

/* NULL is ignored. */
void fyi_catalog_close(fyi_catalog *file);

/* Appends a zeroed member with a copy of the name. The pointer lasts until the next is added. */
fyi_member *fyi_catalog_add_member(fyi_catalog *file, const char *name);
fy_status fyi_catalog_add_metadata(fyi_catalog *file, const char *key, const char *value);
/* Called once, after any metadata has been added. Fails if a key appears twice. */
fy_status fyi_catalog_end_metadata(fyi_catalog *file);

/* Fails if members, which lie in the file from `start` on, overlap, or leave bytes to none. */
fy_status fyi_catalog_check_places(const fyi_catalog *file, uint64_t start, bool allows_gaps);

/* Marks a valid member that Ferry cannot read, with words such as "type F8_E5M2". The first reason
 * stays. */
fy_status fyi_member_refuse(fyi_member *member, const char *format, ...) FYI_PRINTF(2);

/* Adds the member's name to the error if `status` is a failure, and passes it on. */
fy_status fyi_member_context(const char *name, fy_status status);

/* The size of the elements; fails if the shape is not one that a tensor can have. */
fy_status fyi_member_bytes(const fyi_member *member, uint64_t *bytes);

/* Positions along axis 0, within the member. */
typedef struct fyi_rows {
    int64_t first;
    int64_t count;
} fyi_rows;

/* Reads some rows of a member, or with NULL all of it. */
fy_tensor *fyi_member_read(const fyi_catalog *file, fyi_member *member, fy_device *device,
                           const fyi_rows *rows);

#endif
