/* The files under kernels/ as the build puts them in the library: a table for each family, which
 * only that family's operations name. A static link therefore takes no other family's kernels. */
#ifndef FYI_KERNEL_FAMILY_H
#define FYI_KERNEL_FAMILY_H

#include <stddef.h>

typedef struct fyi_embedded_file {
    const char *path; /* relative to kernels/; NULL ends a list */
    const unsigned char *text;
} fyi_embedded_file;

typedef struct fyi_kernel_family {
    /* The files in its folder, and those of other families that they include. */
    const fyi_embedded_file *files;
    const struct fyi_host_build *builds; /* see backends/host/kernel_files.h */
    size_t build_count;
} fyi_kernel_family;

/* The files that are in no family's folder. */
extern const fyi_embedded_file fyi_files_common[];

/* The build defines this for the sources under src/ops/. Others have only the common files. */
#ifdef FYI_FAMILY
extern const fyi_kernel_family FYI_FAMILY;
#define FYI_OWN_FAMILY (&FYI_FAMILY)
#else
#define FYI_OWN_FAMILY NULL
#endif

#endif
