#include "platform/file.h"

#include "base/text.h"
#include "platform/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* macOS refuses a single transfer of 2 GiB. */
#define MAX_TRANSFER ((size_t)1 << 30)
#define MAX_LINKS 40
#define MAX_LINK_BYTES 4096
#define NAME_ATTEMPTS 100

static fy_status system_failure(const char *action) {
    return fyi_fail_io(errno, "cannot %s: %s", action, strerror(errno));
}

static fy_status check_regular(const struct stat *facts) {
    if (S_ISREG(facts->st_mode))
        return FY_OK;
    if (S_ISDIR(facts->st_mode))
        return fyi_fail_io(EISDIR, "it is a directory, not a regular file");
    return fyi_fail_io(EINVAL, "it is a pipe, socket or device, not a regular file");
}

fy_status fyi_input_open(const char *path, fyi_input *input) {
    /* Without O_NONBLOCK, opening a pipe would wait for a writer. */
    int handle = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (handle < 0)
        return system_failure("open it");
    struct stat facts;
    fy_status status = fstat(handle, &facts) ? system_failure("examine it") : check_regular(&facts);
    if (status != FY_OK) {
        close(handle);
        return status;
    }
    *input = (fyi_input){handle, (uint64_t)facts.st_size};
    return FY_OK;
}

fy_status fyi_input_read(const fyi_input *input, uint64_t offset, void *data, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        size_t wanted = bytes - done < MAX_TRANSFER ? bytes - done : MAX_TRANSFER;
        ssize_t got =
            pread((int)input->handle, (char *)data + done, wanted, (off_t)(offset + done));
        if (got == 0)
            return fyi_fail_io(EIO, "it ends before byte %" PRIu64, offset + bytes);
        if (got < 0 && errno != EINTR)
            return system_failure("read it");
        done += got > 0 ? (size_t)got : 0;
    }
    return FY_OK;
}

void fyi_input_close(fyi_input *input) {
    close((int)input->handle);
}

void *fyi_input_map(const fyi_input *input) {
    void *data = mmap(NULL, (size_t)input->size, PROT_READ, MAP_PRIVATE, (int)input->handle, 0);
    if (data != MAP_FAILED)
        return data;
    if (errno == ENOMEM)
        return fyi_fail_null(FY_ERR_MEMORY, "the process has no room to map it");
    system_failure("map it");
    return NULL;
}

void fyi_unmap(void *data, size_t bytes) {
    munmap(data, bytes);
}

void fyi_mapped_pages_drop(void *data, size_t bytes) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t lead = (0 - (uintptr_t)data) % page;
    if (bytes >= lead + page)
        madvise((char *)data + lead, (bytes - lead) / page * page, MADV_DONTNEED);
}

/* The path of `name` in the directory that holds `path`. */
static char *beside(const char *path, const char *name) {
    const char *slash = strrchr(path, '/');
    fyi_text text = {0};
    fyi_text_append(&text, path, slash && name[0] != '/' ? (size_t)(slash + 1 - path) : 0);
    fyi_text_append(&text, name, strlen(name));
    if (text.failed)
        fyi_text_free(&text);
    return text.data;
}

/* Unlike realpath, this also finds a target that does not exist yet. */
static char *follow_links(const char *path) {
    char *current = fyi_duplicate(path);
    for (int i = 0; current && i < MAX_LINKS; i++) {
        char link[MAX_LINK_BYTES];
        ssize_t length = readlink(current, link, sizeof link - 1);
        if (length < 0)
            break;
        link[length] = '\0';
        char *next = beside(current, link);
        free(current);
        current = next;
    }
    return current;
}

static fy_status create_temporary(fyi_output *output, mode_t mode) {
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        char name[64];
        snprintf(name, sizeof name, ".ferry-%ld-%" PRIx64 ".tmp", (long)getpid(),
                 fyi_nanoseconds() + (uint64_t)attempt);
        free(output->temporary);
        output->temporary = beside(output->target, name);
        if (!output->temporary)
            return FY_ERR_MEMORY;
        output->handle = open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (output->handle >= 0)
            return FY_OK;
        if (errno != EEXIST)
            break;
    }
    return system_failure("create a file in its directory");
}

/* Only root may give a file away, and some file systems have no modes, so neither is a failure. A
 * group that cannot be kept must not pass its rights to another. */
static void copy_permissions(int handle, const struct stat *old) {
    bool same_group = fchown(handle, old->st_uid, old->st_gid) == 0 ||
                      fchown(handle, (uid_t)-1, old->st_gid) == 0;
    fchmod(handle, old->st_mode & (same_group ? 0777 : 0707));
}

static void free_paths(fyi_output *output) {
    free(output->target);
    free(output->temporary);
}

fy_status fyi_output_open(const char *path, fyi_output *output) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!exists && (errno != ENOENT || path[0] == '\0'))
        return system_failure("create it");
    if (exists)
        FYI_TRY(check_regular(&old));
    if (exists && access(path, W_OK) != 0)
        return system_failure("replace it");

    *output = (fyi_output){.target = follow_links(path)};
    fy_status status =
        output->target ? create_temporary(output, exists ? 0600 : 0666) : FY_ERR_MEMORY;
    if (status != FY_OK)
        free_paths(output);
    else if (exists)
        copy_permissions((int)output->handle, &old);
    return status;
}

/* Where the file system has no locks, the file is taken to be free. */
static fy_status reserve(fyi_output *output, uint64_t kept_size) {
    int handle = (int)output->handle;
    struct stat facts;
    if (fstat(handle, &facts) == 0 && !S_ISREG(facts.st_mode))
        return FY_OK;
    if (flock(handle, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return fyi_fail_io(EBUSY, "another process is writing it");
    if (fstat(handle, &facts) != 0)
        return system_failure("examine it");
    output->size = (uint64_t)facts.st_size == kept_size ? kept_size : 0;
    if (output->size < (uint64_t)facts.st_size && ftruncate(handle, 0) != 0)
        return system_failure("empty it");
    return FY_OK;
}

fy_status fyi_output_open_in_place(const char *path, uint64_t kept_size, fyi_output *output) {
    int flags = O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK | O_NOCTTY;
    *output = (fyi_output){.handle = open(path, flags, 0666)};
    if (output->handle < 0)
        return system_failure("create it");
    fy_status status = reserve(output, kept_size);
    if (status != FY_OK)
        fyi_output_close_in_place(output);
    return status;
}

void fyi_output_close_in_place(fyi_output *output) {
    close((int)output->handle);
}

fy_status fyi_output_patch(fyi_output *output, uint64_t offset, const void *data, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        size_t wanted = bytes - done < MAX_TRANSFER ? bytes - done : MAX_TRANSFER;
        ssize_t put =
            pwrite((int)output->handle, (const char *)data + done, wanted, (off_t)(offset + done));
        if (put < 0 && errno != EINTR)
            return system_failure("write it");
        done += put > 0 ? (size_t)put : 0;
    }
    return FY_OK;
}

fy_status fyi_output_close(fyi_output *output, fy_status status, bool durable) {
    int handle = (int)output->handle;
    if (status == FY_OK && durable && fsync(handle) != 0 && errno != EINVAL)
        status = system_failure("write it");
    if (close(handle) != 0 && status == FY_OK)
        status = system_failure("write it");
    if (status == FY_OK && rename(output->temporary, output->target) != 0)
        status = system_failure("replace it");
    if (status != FY_OK)
        unlink(output->temporary);
    free_paths(output);
    return status;
}
