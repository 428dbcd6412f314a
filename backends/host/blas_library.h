/* Finding a BLAS or a LAPACK, and how to call it: builds differ in the names of their functions, in
 * the width of their integers, and in whether two threads may be inside. Nothing sets an error. */
#ifndef FYI_HOST_BLAS_LIBRARY_H
#define FYI_HOST_BLAS_LIBRARY_H

#include "platform/platform.h"

typedef struct fyi_blas_library {
    void *handle;
    const struct fyi_blas_naming *naming;
    bool is_wide;   /* its integers have 64 bits */
    bool is_serial; /* it has no threads, and may have no locks */
} fyi_blas_library;

typedef struct fyi_blas_search {
    bool (*take)(const fyi_blas_library *library, void *context);
    void *context;
    char reason[256]; /* the loader's words on the first file, if that did not load */
} fyi_blas_search;

/* Offers libraries until one is taken: `path` alone if it is not NULL, else each of `names` (ended
 * by NULL) from the system and from conda, and then the OpenBLAS in Python's packages. */
bool fyi_blas_find(fyi_blas_search *search, const char *path, const char *const *names);

/* By its usual name, such as "cblas_dgemm" or "dgesdd"; NULL if the library lacks it. */
fyi_function fyi_blas_c_function(const fyi_blas_library *library, const char *name);
fyi_function fyi_blas_fortran_routine(const fyi_blas_library *library, const char *name);

/* These enclose the calls into a library. */
void fyi_blas_enter(const fyi_blas_library *library);
void fyi_blas_leave(const fyi_blas_library *library);

#endif
