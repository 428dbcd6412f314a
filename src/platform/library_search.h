/* Finding libraries that pip, conda or an installer has put off the system's search path. Each
 * function offers paths, whose files need not exist, until one is taken, and says whether one was.
 * A pattern is a relative path with `/` between its parts, which may hold `*`. None sets an error.
 */
#ifndef FYI_LIBRARY_SEARCH_H
#define FYI_LIBRARY_SEARCH_H

#include <stdbool.h>

#define FYI_LIBRARY_PATH_BYTES 2048

/* Under a folder of Python packages, where Ferry's wheel has the libraries that ci/wheel bundles.
 */
#define FYI_WHEEL_FOLDER "ferry/libs"

typedef struct fyi_library_search {
    const char *file; /* the last part of every pattern */
    bool (*take)(const char *path, void *context);
    void *context;
} fyi_library_search;

/* A root of NULL has nothing. */
bool fyi_search_under(const fyi_library_search *search, const char *root, const char *folder);

/* Under the folders of Python packages: those of fy_config, then those of the active virtual
 * environment and conda environment. */
bool fyi_search_packages(const fyi_library_search *search, const char *folder);

/* Among the active conda environment's own libraries. */
bool fyi_search_conda(const fyi_library_search *search);

#endif
