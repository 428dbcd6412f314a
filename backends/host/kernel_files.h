/* The files under kernels/ as the host runs them: compiled by cmake/Kernels.cmake for each
 * instruction set. */
#ifndef FYI_HOST_KERNEL_FILES_H
#define FYI_HOST_KERNEL_FILES_H

#include <ferry/dtype.h>

typedef struct fyi_host_entry {
    const char *name;
    fy_dtype dtype;
    /* `ender` is a fy_ender (kernels/ending.h), or NULL. */
    void (*run)(int64_t group, int64_t groups, const void *arguments, void *const *pointers,
                void *ender);
} fyi_host_entry;

/* A family lists these in the order of their paths, and then of their vectors. */
typedef struct fyi_host_build {
    const char *path;
    int vector_bytes;
    const fyi_host_entry *entries; /* up to one without a name */
} fyi_host_build;

struct fyi_kernel_family;

/* The build for the widest vectors, of at most `vector_bytes`, that has the type; or NULL. */
const fyi_host_entry *fyi_host_find_entry(const struct fyi_kernel_family *family, const char *file,
                                          const char *name, fy_dtype dtype, int vector_bytes);

#endif
