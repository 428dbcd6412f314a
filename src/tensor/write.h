/* Changing a storage while expressions and other storages still need its old values. */
#ifndef FYI_WRITE_H
#define FYI_WRITE_H

#include "tensor/handle.h"

/* fy_assign, for a destination that may have no handle. Called without the lock. */
fy_status fyi_assign(const fyi_record *to, const fy_tensor *source);

/* Writes a known value to a writable view of one element, if that takes no job and no reader is in
 * the way. Called with the graph locked, and not while recording. */
bool fyi_store_at_once(const fyi_record *to, const fyi_element *element);

/* Evaluates a storage and leaves it the only user of its buffer. Called with the graph locked. */
fy_status fyi_storage_isolate(fy_device *device, fyi_storage *storage, fy_dtype dtype);

/* fyi_write_begin and fyi_write_end for all of a storage that has a buffer, with the graph locked.
 */
fy_status fyi_storage_begin_write(fy_device *device, fyi_storage *storage, bool overwrites);
void fyi_storage_end_write(fy_device *device, fyi_storage *storage, fy_status status);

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
