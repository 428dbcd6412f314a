/* Folders and the names in them, by UTF-8 paths. Failures are reported as in file.h. */
#ifndef FYI_PLATFORM_FOLDER_H
#define FYI_PLATFORM_FOLDER_H

#include "base/base.h"

/* The folder where this user's Ferry keeps its cache; "" if there is none. */
void fyi_folder_for_cache(char *path, size_t capacity);

/* Makes a folder and those above it, for this user alone. It may exist already. */
fy_status fyi_folder_make(const char *path);

typedef struct fyi_folder_entry {
    const char *name;
    uint64_t bytes;
    int64_t age; /* nanoseconds since it was written or touched */
} fyi_folder_entry;

/* Visits the regular files until `visit` fails. A folder that does not exist has none. */
fy_status fyi_folder_list(const char *path,
                          fy_status (*visit)(const fyi_folder_entry *entry, void *context),
                          void *context);

/* Offers the names of all kinds that fit a pattern with `*`, until `take` gives true, and says
 * whether it did. It sets no error: a folder that cannot be read has no names. */
bool fyi_folder_match(const char *path, const char *pattern,
                      bool (*take)(const char *name, void *context), void *context);

/* Succeeds if the file is gone already. */
fy_status fyi_file_remove(const char *path);

/* Makes the file's age 0, if it may. */
void fyi_file_touch(const char *path);

#endif
