#include "platform/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define CACHES "Library/Caches"
#define MODIFIED st_mtimespec
#else
#define CACHES ".cache"
#define MODIFIED st_mtim
#endif

void fyi_folder_for_cache(char *path, size_t capacity) {
    const char *caches = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    int length = -1;
    if (caches && caches[0] == '/')
        length = snprintf(path, capacity, "%s/ferry", caches);
    else if (home && home[0] == '/')
        length = snprintf(path, capacity, "%s/" CACHES "/ferry", home);
    if (length < 0 || (size_t)length >= capacity)
        path[0] = '\0';
}

fy_status fyi_folder_make(const char *path) {
    char *parent = fyi_duplicate(path);
    if (!parent)
        return FY_ERR_MEMORY;
    for (char *slash = parent; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(parent, 0700);
        *slash = '/';
    }
    free(parent);
    if (mkdir(path, 0700) != 0 && errno != EEXIST)
        return fyi_fail_io(errno, "cannot create the folder: %s", strerror(errno));
    return FY_OK;
}

fy_status fyi_folder_list(const char *path,
                          fy_status (*visit)(const fyi_folder_entry *entry, void *context),
                          void *context) {
    DIR *folder = opendir(path);
    if (!folder)
        return errno == ENOENT ? FY_OK
                               : fyi_fail_io(errno, "cannot list the folder: %s", strerror(errno));
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    fy_status status = FY_OK;
    for (const struct dirent *found; status == FY_OK && (found = readdir(folder));) {
        struct stat facts;
        if (fstatat(dirfd(folder), found->d_name, &facts, AT_SYMLINK_NOFOLLOW) != 0 ||
            !S_ISREG(facts.st_mode))
            continue;
        int64_t seconds =
            fyi_max(INT32_MIN, fyi_min(now.tv_sec - facts.MODIFIED.tv_sec, INT32_MAX));
        int64_t age = seconds * 1000000000 + (now.tv_nsec - facts.MODIFIED.tv_nsec);
        status = visit(&(fyi_folder_entry){found->d_name, (uint64_t)facts.st_size, age}, context);
    }
    closedir(folder);
    return status;
}

bool fyi_folder_match(const char *path, const char *pattern,
                      bool (*take)(const char *name, void *context), void *context) {
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    bool taken = false;
    for (const struct dirent *found; !taken && (found = readdir(folder));)
        taken = fnmatch(pattern, found->d_name, FNM_PERIOD) == 0 && take(found->d_name, context);
    closedir(folder);
    return taken;
}

fy_status fyi_file_remove(const char *path) {
    if (unlink(path) != 0 && errno != ENOENT)
        return fyi_fail_io(errno, "cannot remove it: %s", strerror(errno));
    return FY_OK;
}

void fyi_file_touch(const char *path) {
    utimensat(AT_FDCWD, path, NULL, 0);
}
