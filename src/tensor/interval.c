#include "tensor/interval.h"

#include "tensor/handle.h"
#include "tensor/shadow.h"

#include <string.h>

/* Elements that are read between two looks at whether the rest are worth reading. */
#define BLOCK 4096
/* Beside work on a longer axis, a wait costs nothing. */
#define LONGEST_AXIS (INT64_C(1) << 30)
/* More elements than this that reach the top bit of their type are taken for pixels or samples. */
#define MANY_ELEMENTS (1 << 22)

fyi_interval fyi_interval_of(const fy_tensor *x) {
    const fyi_record *record = fyi_record_of(x);
    fyi_interval known = fyi_interval_of_type(record->dtype);
    fyi_graph_lock(record->device);
    const fyi_storage *storage = fyi_storage_in_use(record);
    /* A replay reads a tensor from before its recording as it is by then. */
    if (fyi_is_integer(record->dtype) && storage->draft == fyi_draft_on(record->device)) {
        if (storage->node)
            known = fyi_node_interval(storage->node);
        else if (storage->buffer)
            known = fyi_buffer_interval(storage->buffer, record->dtype);
    }
    fyi_graph_unlock(record->device);
    return known;
}

/* With the lock: the buffer that the tensor fills, or NULL. A thread that has begun to read it
 * during a write may have got other values. */
static fyi_buffer *filled_buffer(const fyi_record *x) {
    fyi_storage *storage = fyi_storage_in_use(x);
    fyi_buffer *buffer = storage->writing ? storage->destination : storage->buffer;
    if (!buffer ||
        (size_t)fyi_shape_size(&x->layout.shape) * fy_dtype_size(x->dtype) != buffer->bytes)
        return NULL;
    bool is_read = buffer->readers || buffer->in_flight > 0 || buffer->owners > 1;
    return storage->writing && is_read ? NULL : buffer;
}

fy_tensor *fyi_known_within(fy_tensor *x, fyi_interval known) {
    if (!x || !fyi_is_integer(fyi_dtype_of(x)))
        return x;
    const fyi_record *record = fyi_record_of(x);
    fyi_graph_lock(record->device);
    fyi_storage *storage = fyi_storage_in_use(record);
    if (storage->writing || fyi_storage_is_stored(record->device, storage)) {
        fyi_buffer *buffer = filled_buffer(record);
        if (buffer)
            fyi_buffer_set_interval(buffer, record->dtype, known);
    } else if (fyi_shape_size(&storage->node->layout.shape) == fy_size(x)) {
        fyi_node_narrow_interval(storage->node, known);
    }
    fyi_graph_unlock(record->device);
    return x;
}

/* The least and the greatest of some elements, which need not be aligned, with `flip` inverted in
 * each. Unsigned numbers are ordered as signed ones are once their top bit is. */
#define DEFINE_EXTREMES(Type)                                                               \
    static fyi_interval extremes_of_##Type(const char *data, int64_t count, int64_t flip) { \
        Type least;                                                                         \
        memcpy(&least, data, sizeof least);                                                 \
        Type greatest = least = (Type)(least ^ (Type)flip);                                 \
        for (int64_t i = 0; i < count; i++) {                                               \
            Type value;                                                                     \
            memcpy(&value, data + (size_t)i * sizeof value, sizeof value);                  \
            value = (Type)(value ^ (Type)flip);                                             \
            least = value < least ? value : least;                                          \
            greatest = value > greatest ? value : greatest;                                 \
        }                                                                                   \
        return (fyi_interval){least ^ flip, greatest ^ flip};                               \
    }

DEFINE_EXTREMES(int8_t)
DEFINE_EXTREMES(int16_t)
DEFINE_EXTREMES(int32_t)
DEFINE_EXTREMES(int64_t)

static fyi_interval interval_of_block(fy_dtype dtype, const char *data, int64_t count) {
    size_t size = fy_dtype_size(dtype);
    fyi_kind kind = fyi_kind_of(dtype);
    uint64_t top = kind == FYI_KIND_SIGNED ? 0 : UINT64_MAX << (8 * size - 1);
    fyi_interval ends = (size == 1   ? extremes_of_int8_t
                         : size == 2 ? extremes_of_int16_t
                         : size == 4 ? extremes_of_int32_t
                                     : extremes_of_int64_t)(data, count, (int64_t)top);
    uint64_t mask = kind == FYI_KIND_SIGNED ? UINT64_MAX : UINT64_MAX >> (64 - 8 * size);
    return fyi_interval_between(&(fyi_number){kind, (uint64_t)ends.lowest & mask},
                                &(fyi_number){kind, (uint64_t)ends.highest & mask});
}

void fyi_note_upload(fy_tensor *x, const void *data) {
    const fyi_record *record = fyi_record_of(x);
    if (!fyi_is_integer(record->dtype) || record->device->capabilities.host_memory)
        return;
    fyi_graph_lock(record->device);
    bool is_whole = filled_buffer(record) != NULL;
    fyi_graph_unlock(record->device);
    if (!is_whole)
        return;
    int64_t count = fy_size(x);
    int64_t top = fyi_interval_of_type(record->dtype).highest;
    int64_t most = fyi_min(count > MANY_ELEMENTS ? top / 2 + 1 : top, LONGEST_AXIS);
    fyi_interval seen = {FYI_FAR, -FYI_FAR};
    for (int64_t start = 0; start < count; start += BLOCK) {
        const char *block = (const char *)data + (size_t)start * fy_dtype_size(record->dtype);
        seen =
            fyi_hull(seen, interval_of_block(record->dtype, block, fyi_min(BLOCK, count - start)));
        if (seen.highest >= most || seen.lowest < -LONGEST_AXIS)
            return;
    }
    fyi_known_within(x, seen);
}

void fyi_note_move(fy_tensor *copy, const fy_tensor *source) {
    if (!fyi_is_integer(fyi_dtype_of(source)) || fy_size(source) == 0)
        return;
    fyi_address address = fyi_address_of(source);
    if (fyi_device_of(source)->capabilities.host_memory)
        fyi_note_upload(copy, (const char *)address.memory + address.offset);
    else
        fyi_known_within(copy, fyi_interval_of(source));
}
