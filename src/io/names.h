/* The names of members and the keys of metadata. */
#ifndef FYI_NAMES_H
#define FYI_NAMES_H

#include "base/base.h"

bool fyi_is_utf8(const char *text);

/* A name in the code page of old ZIP archives, as new UTF-8 text. */
char *fyi_from_code_page_437(const char *text);

/* Points at where a name is kept, such as the first field of a struct. */
typedef const char *const *fyi_name_slot;

/* The slots of `count` names that lie `stride` bytes apart, in the order of the names. Fails with
 * `code` if two are equal. Release with free(). */
fyi_name_slot *fyi_names_sort(const void *first, size_t stride, size_t count, fy_status code);

/* NULL, with no error, if the name is not there. */
fyi_name_slot fyi_names_find(const fyi_name_slot *sorted, size_t count, const char *name);

fy_status fyi_names_check_distinct(const char *const *names, size_t count, fy_status code);

#endif
