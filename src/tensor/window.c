#include "tensor/window.h"

#include "device/batch.h"
#include "device/epochs.h"
#include "device/queue.h"

#include <stdlib.h>

/* A window grows each time that a read misses it. The largest takes about as long to fetch as a
 * device takes to answer at all. */
#define LEAST_BYTES 256
#define GROWTH 16
#define MOST_BYTES 65536

/* A loop that writes single elements is better run by the host, at the price of a wait for a window
 * and an upload before each other piece of work. So each such write earns credit, other work and
 * waits spend it, and a program that does little of the first never pays. */
#define COST_OF_OTHER_WORK 4
#define COST_OF_WAITING 48
#define CREDIT_TO_PATCH 32
#define MOST_CREDIT 128

void fyi_window_earn(fy_device *device, int jobs) {
    struct fyi_graph *graph = device->graph;
    uint64_t position = fyi_queue_position(device);
    int64_t others = fyi_min((int64_t)(position - graph->credited_at) - jobs, MOST_CREDIT);
    graph->credited_at = position;
    graph->credit =
        fyi_min(graph->credit + 1 - COST_OF_OTHER_WORK * fyi_max(others, 0), MOST_CREDIT);
    graph->credit = fyi_max(graph->credit, 0);
}

bool fyi_window_spend(fy_device *device) {
    if (device->graph->credit < CREDIT_TO_PATCH + COST_OF_WAITING)
        return false;
    device->graph->credit -= COST_OF_WAITING;
    return true;
}

bool fyi_window_takes_writes(const fy_device *device) {
    return device->graph->credit >= CREDIT_TO_PATCH;
}

void fyi_window_charge(fy_device *device) {
    device->graph->credit = fyi_max(device->graph->credit - 1 - COST_OF_OTHER_WORK, 0);
}

bool fyi_window_store(fy_device *device, fyi_buffer *buffer, size_t at, const void *element,
                      size_t size) {
    const fyi_window *window = fyi_window_of(device, buffer);
    if (!fyi_window_takes_writes(device) || fyi_device_is_inherited(device) ||
        !fyi_batch_patch(device, (fyi_address){buffer->memory, at}, element, size,
                         &(fyi_stretch){window->start, window->bytes, window->data}))
        return false;
    fyi_note_use(&buffer->resource);
    memcpy(window->data + (at - window->start), element, size);
    fyi_window_earn(device, 0);
    return true;
}

/* A stamp names its place in the table. A buffer keeps its place, and others take turns. */
static uint64_t next_stamp(struct fyi_graph *graph, const fyi_window *own) {
    uint64_t serial = ++graph->stamps_made;
    return serial * FYI_WINDOW_COUNT + (own ? own->stamp : serial) % FYI_WINDOW_COUNT;
}

/* The oldest of the windows that are no larger, such as earlier copies, or else of all. */
static fyi_window *place_for_copy(struct fyi_graph *graph, const fyi_window *source, size_t bytes) {
    fyi_window *best = NULL;
    for (fyi_window *each = graph->windows; each < graph->windows + FYI_WINDOW_COUNT; each++) {
        int gain = best ? (each->bytes <= bytes) - (best->bytes <= bytes) : 1;
        if (each != source && (gain > 0 || (gain == 0 && each->stamp < best->stamp)))
            best = each;
    }
    return best;
}

bool fyi_window_copy(fy_device *device, fyi_buffer *to, const fyi_buffer *from, size_t at) {
    struct fyi_graph *graph = device->graph;
    const unsigned char *seen = fyi_visible(device, from, at, to->bytes);
    if (!fyi_window_takes_writes(device) || !seen || to->bytes > FYI_MAX_ROW_BYTES ||
        !fyi_can_have_window(from) || fyi_device_is_inherited(device))
        return false;
    unsigned char *data = malloc(to->bytes);
    if (!data || !fyi_batch_patch(device, (fyi_address){to->memory}, seen, to->bytes,
                                  &(fyi_stretch){0, to->bytes, data})) {
        free(data);
        return false;
    }
    fyi_note_use(&to->resource);
    fyi_window *place = place_for_copy(graph, fyi_window_of(device, from), to->bytes);
    to->stamp = ++graph->stamps_made * FYI_WINDOW_COUNT + (uint64_t)(place - graph->windows);
    free(place->data);
    *place = (fyi_window){to->stamp, 0, to->bytes, memcpy(data, seen, to->bytes)};
    return true;
}

fy_status fyi_window_fetch(fy_device *device, fyi_buffer *buffer, size_t at, size_t size) {
    const fyi_window *missed = fyi_window_of(device, buffer);
    size_t span = fyi_window_takes_writes(device) ? LEAST_BYTES * GROWTH : LEAST_BYTES;
    while ((span < 2 * size || (missed && span <= missed->bytes)) && span < MOST_BYTES)
        span *= GROWTH;
    /* Most loops go forwards. No element may lie partly in a window. */
    size_t start = buffer->bytes <= span || at < span / 4
                       ? 0
                       : (at - span / 4) / sizeof(fyi_element) * sizeof(fyi_element);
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
    /* Without a window, the stamp may be that of one which is on its way. An element of a wider
     * type than the buffer's own may lie partly in one. */
    if (!window || (!seen && at < window->start + window->bytes && at + size > window->start))
        fyi_window_drop(buffer);
}
