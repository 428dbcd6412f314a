/* Regular files, named by UTF-8 paths. A failure sets FY_ERR_IO with errno and the system's
 * reason, and without the path, which the caller adds. */
#ifndef FYI_PLATFORM_FILE_H
#define FYI_PLATFORM_FILE_H

#include "base/base.h"

/* A file open for reading. Threads may read it at once. */
typedef struct fyi_input {
    intptr_t handle;
    uint64_t size; /* when it was opened */
} fyi_input;

fy_status fyi_input_open(const char *path, fyi_input *input);
/* Reads exactly `bytes`, or fails. */
fy_status fyi_input_read(const fyi_input *input, uint64_t offset, void *data, size_t bytes);
void fyi_input_close(fyi_input *input);

/* All its bytes, of which there are 1 to SIZE_MAX, as read-only memory that outlives the input. */
void *fyi_input_map(const fyi_input *input);
void fyi_unmap(void *data, size_t bytes);
/* Lets the system take pages of a mapping out of the process. Reading them brings them back. */
void fyi_mapped_pages_drop(void *data, size_t bytes);

/* The next contents of a file, written beside it under another name until they are whole. The
 * replacement keeps the old file's permissions, and a symbolic link stays one. */
typedef struct fyi_output {
    intptr_t handle;
    uint64_t size; /* written so far */
    void *target;  /* both paths are in the system's own encoding */
    void *temporary;
} fyi_output;

fy_status fyi_output_open(const char *path, fyi_output *output);
fy_status fyi_output_append(fyi_output *output, const void *data, size_t bytes);
/* Overwrites bytes that were appended earlier. */
fy_status fyi_output_patch(fyi_output *output, uint64_t offset, const void *data, size_t bytes);

/* Ends an output that opened. If `status` is FY_OK the new file takes the old one's place, after
 * reaching the disk if `durable`; otherwise it is removed. Returns the first failure. */
fy_status fyi_output_close(fyi_output *output, fy_status status, bool durable);

/* Opens or creates the file itself, for writes that others see at once, and reserves it until it is
 * closed. It is emptied unless its size is `kept_size`. One that another process has reserved is
 * left alone, and the failure's errno is EBUSY. */
fy_status fyi_output_open_in_place(const char *path, uint64_t kept_size, fyi_output *output);
void fyi_output_close_in_place(fyi_output *output);

/* Whether a name, without its folder, is that of an unfinished output. */
bool fyi_output_is_temporary(const char *name);

#endif
