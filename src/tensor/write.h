/* Changing a storage while expressions and other storages still need its old values. */
#ifndef FYI_WRITE_H
#define FYI_WRITE_H

#include "tensor/handle.h"

/* What a write changes. */
typedef struct fyi_change {
    fy_dtype dtype;
    const fyi_layout *view;   /* NULL for the whole storage */
    bool overwrites;          /* every element of the view is written, and none is read */
    fyi_node *source;         /* optional */
    fyi_node *spared;         /* set to the leaf that the source may overwrite, if there is one */
    const fyi_buffer *buffer; /* set to the one that holds the old values */
} fyi_change;

fy_status fyi_check_writable(const char *operation, const fyi_record *x);

/* These three are called with the graph locked. The first sets the storage's destination to a
 * buffer in which the change can be made. Writers take turns, so that two threads can fill
 * different parts of one tensor. The others end a change that has begun and return `status`; the
 * last is for a writer that has seen to the buffer's window itself. */
fy_status fyi_change_begin(fy_device *device, fyi_storage *storage, fyi_change *c);
fy_status fyi_change_end(fy_device *device, fyi_storage *storage, fy_status status);
fy_status fyi_change_close(fy_device *device, fyi_storage *storage, fy_status status);

/* Whether a view of a buffer can be written with no copy for a reader. Called with the graph
 * locked. */
bool fyi_can_change_in_place(const fyi_record *x);

/* Evaluates a storage and leaves it the only user of its buffer. Called with the graph locked. */
fy_status fyi_storage_isolate(fy_device *device, fyi_storage *storage, fy_dtype dtype);

/* fyi_change_begin for all of a storage that has a buffer. */
fy_status fyi_storage_begin_write(fy_device *device, fyi_storage *storage, bool overwrites);

/* A type and a layout in which to copy all of a buffer, whatever it holds. */
static inline fy_dtype fyi_buffer_as_words(const fyi_buffer *buffer, fyi_layout *layout) {
    bool has_words = buffer->bytes % 4 == 0;
    layout->shape.count = layout->strides[0] = 1;
    layout->shape.values[0] = (int64_t)(has_words ? buffer->bytes / 4 : buffer->bytes);
    layout->offset = 0;
    return has_words ? FY_U32 : FY_U8;
}

/* Evaluates the summaries, and gives copies to the leaves, that alone keep much larger buffers
 * alive, where it can. Called with the graph locked, which it may drop, and with no write open. */
void fyi_shed_wasted_buffers(fy_device *device);

#endif
