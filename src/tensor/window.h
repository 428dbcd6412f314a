/* The bytes of a buffer that the host can see without asking a device. It sees all of its own
 * memory. Of a driver's buffer it sees a window: what the last read of one element fetched, until
 * the buffer is written. Called with the graph's lock held, and never while recording. */
#ifndef FYI_WINDOW_H
#define FYI_WINDOW_H

#include "fusion/graph.h"

/* The longest row that the host writes or copies in the place of a job. */
#define FYI_MAX_ROW_BYTES 4096

static inline fyi_window *fyi_window_of(fy_device *device, const fyi_buffer *buffer) {
    fyi_window *window = &device->graph->windows[buffer->stamp % FYI_WINDOW_COUNT];
    return buffer->stamp && window->stamp == buffer->stamp ? window : NULL;
}

/* Where the host has `size` bytes from byte `at` of the buffer, or NULL. */
static inline unsigned char *fyi_visible(fy_device *device, const fyi_buffer *buffer, size_t at,
                                         size_t size) {
    if (device->capabilities.host_memory)
        return (unsigned char *)buffer->memory + at;
    const fyi_window *window = fyi_window_of(device, buffer);
    return window && at >= window->start && at + size <= window->start + window->bytes
               ? window->data + (at - window->start)
               : NULL;
}

/* Whether nothing but a write to a tensor can change the buffer. */
static inline bool fyi_can_have_window(const fyi_buffer *buffer) {
    return buffer->block && !buffer->was_shared;
}

/* Waits for the device, without the lock, and moves the buffer's window to `size` bytes from
 * byte `at`, at most 4096. If another thread writes the buffer meanwhile, it is left with none. */
fy_status fyi_window_fetch(fy_device *device, fyi_buffer *buffer, size_t at, size_t size);

/* Counts a write of one element that the host has made or could have, and the jobs that it took. */
void fyi_window_earn(fy_device *device, int jobs);

/* Whether such writes have been so many that the next should wait for the windows that it needs. */
bool fyi_window_spend(fy_device *device);

/* Whether they have been so many that visible bytes are written with no job. */
bool fyi_window_takes_writes(const fy_device *device);

/* Counts other work that the host has done in the place of a job. */
void fyi_window_charge(fy_device *device);

/* Writes visible bytes with no job, if the windows take writes. Nothing may need their old values.
 */
bool fyi_window_store(fy_device *device, fyi_buffer *buffer, size_t at, const void *element,
                      size_t size);

/* Fills a short buffer that nobody has seen yet from the visible bytes of another, with no job, and
 * keeps it visible. False, with nothing done, unless the windows take writes. */
bool fyi_window_copy(fy_device *device, fyi_buffer *to, const fyi_buffer *from, size_t at);

/* After a write, this or the next. */
static inline void fyi_window_drop(fyi_buffer *buffer) {
    buffer->stamp = 0;
}

/* For a write of one element, whose bytes the host has. */
void fyi_window_update(fy_device *device, fyi_buffer *buffer, size_t at, const void *element,
                       size_t size);

#endif
