/* The slots that handles name. */
#include "tensor/record.h"

#include "platform/platform.h"

#include <stdlib.h>

fyi_slot *fyi_chunks[1 << FYI_CHUNK_BITS];

static fyi_mutex mutex = FYI_MUTEX_INIT;
static size_t chunk_count;
static _Atomic(fyi_slot *) first_free;
static size_t slots_in_use;
static bool is_shut_down; /* and no handle has been made since */
/* That of a new slot: above those of the slots that a shutdown has freed. */
static uintptr_t first_generation = FYI_GENERATION;

static void reset_mutex(void) {
    fyi_mutex_init(&mutex);
}

static void watch_forks(void) {
    fyi_at_fork(NULL, NULL, reset_mutex);
}

void fyi_records_lock(void) {
    static fyi_once once = FYI_ONCE_INIT;
    fyi_call_once(&once, watch_forks);
    fyi_lock(&mutex);
}

void fyi_records_unlock(void) {
    fyi_unlock(&mutex);
}

static size_t chunk_length(size_t chunk) {
    return (size_t)1 << fyi_min((int64_t)chunk + 8, FYI_INDEX_BITS);
}

static fyi_slot *add_chunk(void) {
    if (chunk_count == FYI_COUNT(fyi_chunks))
        return fyi_fail_null(FY_ERR_MEMORY, "out of handles: %zu are alive", slots_in_use);
    size_t length = chunk_length(chunk_count);
    fyi_slot *slots = fyi_allocate(length * sizeof *slots);
    if (!slots)
        return NULL;
    for (size_t i = 0; i < length; i++) {
        uintptr_t place = (i << FYI_CHUNK_BITS | chunk_count) << FYI_TAG_BITS;
        atomic_init(&slots[i].handle, first_generation + place + 1);
        slots[i].next_free = i + 1 < length ? &slots[i + 1] : NULL;
    }
    fyi_chunks[chunk_count++] = slots;
    return slots;
}

fyi_record *fyi_record_new(void) {
    fyi_record *record = fyi_allocate(sizeof *record);
    if (!record)
        return NULL;
    fyi_records_lock();
    fyi_slot *slot = first_free ? first_free : add_chunk();
    if (slot) {
        first_free = slot->next_free;
        slots_in_use++;
        is_shut_down = false;
        slot->record = record;
        record->slot = slot;
    }
    fyi_records_unlock();
    if (slot)
        return record;
    free(record);
    return NULL;
}

static void free_unused_chunks(void) {
    for (; slots_in_use == 0 && chunk_count > 0; chunk_count--) {
        fyi_slot *slots = fyi_chunks[chunk_count - 1];
        for (size_t i = 0; i < chunk_length(chunk_count - 1); i++)
            if (slots[i].handle > first_generation)
                first_generation = slots[i].handle / FYI_GENERATION * FYI_GENERATION;
        free(slots);
        fyi_chunks[chunk_count - 1] = NULL;
        first_free = NULL;
    }
}

void fyi_record_free(fyi_record *record) {
    fyi_records_lock();
    record->slot->next_free = first_free;
    first_free = record->slot;
    slots_in_use--;
    if (is_shut_down)
        free_unused_chunks();
    fyi_records_unlock();
    free(record);
}

void fyi_records_shut_down(void) {
    fyi_records_lock();
    is_shut_down = true;
    free_unused_chunks();
    fyi_records_unlock();
}

void fyi_refuse_handle(const char *operation, const fy_tensor *x) {
    if (x)
        fyi_set_error(FY_ERR_ARGUMENT,
                      "%s: the handle has been freed, or its scope has ended; fy_scope_keep lets "
                      "one outlive its scope",
                      operation);
    else
        fyi_keep_error(operation);
}

bool fyi_handle_present(const char *operation, const void *handle) {
    const fy_tensor *x = handle;
    if (fyi_tag_of(x) || fyi_index_in_chunk(x) < chunk_length(fyi_chunk_of(x)))
        return fyi_present(operation, x);
    fyi_set_error(FY_ERR_ARGUMENT, "%s: the pointer is no handle that a scope can own", operation);
    return false;
}
