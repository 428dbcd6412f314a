#include "host/kernel_files.h"

#include "kernel/family.h"

#include <stdlib.h>
#include <string.h>

static int compare_builds(const void *first, const void *second) {
    const fyi_host_build *a = first;
    const fyi_host_build *b = second;
    int order = strcmp(a->path, b->path);
    return order != 0 ? order : a->vector_bytes - b->vector_bytes;
}

const fyi_host_entry *fyi_host_find_entry(const fyi_kernel_family *family, const char *file,
                                          const char *name, fy_dtype dtype, int vector_bytes) {
    if (!family)
        return NULL;
    for (fyi_host_build wanted = {file, vector_bytes}; wanted.vector_bytes >= 16;
         wanted.vector_bytes /= 2) {
        const fyi_host_build *found =
            bsearch(&wanted, family->builds, family->build_count, sizeof wanted, compare_builds);
        for (const fyi_host_entry *entry = found ? found->entries : NULL; entry && entry->name;
             entry++)
            if (entry->dtype == dtype && strcmp(entry->name, name) == 0)
                return entry;
    }
    return NULL;
}
