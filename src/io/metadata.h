/* Typed metadata, kept in about as many bytes as it has in its file. */
#ifndef FYI_METADATA_H
#define FYI_METADATA_H

#include "base/text.h"

#include <ferry/io.h>

/* The type of a list's items is a fy_dtype or one of these. A string is a list of FY_U8. */
enum {
    FYI_ITEM_STRING = 256,
    FYI_ITEM_LIST
};

/* Lists, one after another, each known by its place, which is below 4 GiB. Start from {0}. */
typedef struct fyi_lists {
    char *data;
    size_t length;
    size_t capacity;
} fyi_lists;

/* Appends a list, and gives the room for its items, which lasts until the next is added. */
void *fyi_lists_add(fyi_lists *lists, uint32_t type, uint32_t count, uint32_t *place);

/* Sets an item of a list of strings or of lists. */
void fyi_lists_link(fyi_lists *lists, uint32_t place, uint32_t index, uint32_t inner);

/* An item that exists. If it is a list, `inner`, unless NULL, gets its place. */
fy_metadata_value fyi_lists_item(const fyi_lists *lists, uint32_t place, uint32_t index,
                                 uint32_t *inner);

/* The value as fy_file_properties shows it. */
fyi_text fyi_metadata_text(const fy_metadata_value *value);

#endif
