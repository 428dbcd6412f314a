#include "host/kernel_files.h"

#include <stdlib.h>
#include <string.h>

typedef struct build {
    const char *path;
    int vector_bytes;
    const fyi_host_entry *entries; /* up to one without a name */
} build;

#define FYI_HOST_FILE(path, vector_bytes, entries) extern const fyi_host_entry entries[];
#include "host_files.h"
#undef FYI_HOST_FILE

/* In the order of their paths, and then of their vectors. */
static const build builds[] = {
#define FYI_HOST_FILE(path, vector_bytes, entries) {path, vector_bytes, entries},
#include "host_files.h"
};

static int compare_builds(const void *first, const void *second) {
    const build *a = first;
    const build *b = second;
    int order = strcmp(a->path, b->path);
    return order != 0 ? order : a->vector_bytes - b->vector_bytes;
}

const fyi_host_entry *fyi_host_find_entry(const char *file, const char *name, fy_dtype dtype,
                                          int vector_bytes) {
    for (build wanted = {file, vector_bytes}; wanted.vector_bytes >= 16; wanted.vector_bytes /= 2) {
        const build *found = bsearch(&wanted, builds, sizeof builds / sizeof *builds,
                                     sizeof *builds, compare_builds);
        for (const fyi_host_entry *entry = found ? found->entries : NULL; entry && entry->name;
             entry++)
            if (entry->dtype == dtype && strcmp(entry->name, name) == 0)
                return entry;
    }
    return NULL;
}
