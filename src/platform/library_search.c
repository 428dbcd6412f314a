#include "platform/library_search.h"

#include "platform/config.h"
#include "platform/folder.h"

#include <stdio.h>
#include <string.h>

#ifdef _WIN32
#define LIST_SEPARATOR ";"
#define SITE_PACKAGES "Lib/site-packages"
#else
#define LIST_SEPARATOR ":"
#define SITE_PACKAGES "lib/python3*/site-packages"
#endif

typedef struct walk {
    const fyi_library_search *search;
    char *path; /* so far; it has room for FYI_LIBRARY_PATH_BYTES */
    size_t length;
    const char *rest; /* of the pattern */
} walk;

static bool follow(walk at);

static bool enter(const char *name, void *context) {
    walk at = *(const walk *)context;
    size_t room = FYI_LIBRARY_PATH_BYTES - at.length;
    size_t added = (size_t)snprintf(at.path + at.length, room, "/%s", name);
    at.length += added;
    return added < room && follow(at);
}

static bool follow(walk at) {
    if (!*at.rest)
        return at.search->take(at.path, at.search->context);
    char part[128];
    size_t length = strcspn(at.rest, "/");
    snprintf(part, sizeof part, "%.*s", (int)length, at.rest);
    at.rest += length + (at.rest[length] == '/');
    return strchr(part, '*') ? fyi_folder_match(at.path, part, enter, &at) : enter(part, &at);
}

static bool search_from(const fyi_library_search *search, const char *root, size_t root_length,
                        const char *folder) {
    char path[FYI_LIBRARY_PATH_BYTES];
    char pattern[256];
    if (root_length == 0 || root_length >= sizeof path)
        return false;
    snprintf(path, sizeof path, "%.*s", (int)root_length, root);
    snprintf(pattern, sizeof pattern, "%s/%s", folder, search->file);
    return follow((walk){search, path, root_length, pattern});
}

bool fyi_search_under(const fyi_library_search *search, const char *root, const char *folder) {
    return root && search_from(search, root, strlen(root), folder);
}

bool fyi_search_packages(const fyi_library_search *search, const char *folder) {
    for (const char *list = fyi_config()->package_path; list && *list;) {
        size_t length = strcspn(list, LIST_SEPARATOR);
        if (search_from(search, list, length, folder))
            return true;
        list += length + (list[length] != '\0');
    }
    char inside[128];
    snprintf(inside, sizeof inside, SITE_PACKAGES "/%s", folder);
    return fyi_search_under(search, fyi_environment("VIRTUAL_ENV"), inside) ||
           fyi_search_under(search, fyi_environment("CONDA_PREFIX"), inside);
}

bool fyi_search_conda(const fyi_library_search *search) {
    const char *root = fyi_environment("CONDA_PREFIX");
#ifdef _WIN32
    return fyi_search_under(search, root, "Library/bin") ||
           fyi_search_under(search, root, "Library/bin/x64") ||
           fyi_search_under(search, root, "bin");
#else
    return fyi_search_under(search, root, "lib");
#endif
}
