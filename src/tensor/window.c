#include "tensor/window.h"

#include "device/queue.h"

#include <stdlib.h>

/* A window grows each time that a read misses it. The largest takes about as long to fetch as a
 * device takes to answer at all. */
#define LEAST_BYTES 256
#define GROWTH 16
#define MOST_BYTES 65536

/* A stamp names its place in the table. A buffer keeps its place, and others take turns. */
static uint64_t next_stamp(struct fyi_graph *graph, const fyi_window *own) {
    uint64_t serial = ++graph->stamps_made;
    return serial * FYI_WINDOW_COUNT + (own ? own->stamp : serial) % FYI_WINDOW_COUNT;
}

fy_status fyi_window_fetch(fy_device *device, fyi_buffer *buffer, size_t at) {
    const fyi_window *missed = fyi_window_of(device, buffer);
    size_t span = LEAST_BYTES;
    while (missed && span <= missed->bytes && span < MOST_BYTES)
        span *= GROWTH;
    size_t start = buffer->bytes <= span ? 0 : at / span * span;
    /* One that was cut short by the buffer's end would never grow. */
    if (start > 0 && start + span > buffer->bytes)
        start = buffer->bytes - span;
    fyi_window fetched = {next_stamp(device->graph, missed), start,
                          buffer->bytes < span ? buffer->bytes : span};
    fetched.data = fyi_allocate(fetched.bytes);
    if (!fetched.data)
        return FY_ERR_MEMORY;
    buffer->stamp = fetched.stamp;
    buffer->references++;
    buffer->in_flight++;
    fyi_graph_unlock(device);
    fy_status status =
        fyi_queue_read(device, (fyi_address){buffer->memory, start, &buffer->resource},
                       fetched.data, fetched.bytes);
    fyi_graph_lock(device);
    fyi_window *place = &device->graph->windows[fetched.stamp % FYI_WINDOW_COUNT];
    if (status == FY_OK) {
        free(place->data);
        *place = fetched;
    } else {
        free(fetched.data);
    }
    buffer->in_flight--;
    fyi_buffer_release(device, buffer);
    return status;
}

void fyi_window_update(fy_device *device, fyi_buffer *buffer, size_t at, const void *element,
                       size_t size) {
    const fyi_window *window = fyi_window_of(device, buffer);
    unsigned char *seen = window ? fyi_visible(device, buffer, at, size) : NULL;
    if (seen)
        memcpy(seen, element, size);
    /* Without a window, the stamp may be that of one which is on its way. */
    if (!window)
        fyi_window_drop(buffer);
}
