/* While a thread records, what it submits to one device does not run, but is added to a list. */
#ifndef FYI_RECORDER_H
#define FYI_RECORDER_H

#include "device/command.h"

typedef struct fyi_recorder {
    fyi_commands list;
    bool is_in_fallback;
    /* The thread has used what another device held before, or drawn numbers there. What it has on
     * the host since might not be the same in each run of the step. */
    bool depends_on_others;
    uint64_t serial;   /* of no other recorder, and above 0 */
    fyi_error failure; /* the first that left the list short of what the thread asked for */
} fyi_recorder;

void fyi_recorder_init(fyi_recorder *recorder, fy_device *device);

/* Makes it the thread's, and returns the one before. Either may be NULL. */
fyi_recorder *fyi_recorder_swap(fyi_recorder *recorder);

extern atomic_int fyi_recording_threads;
fyi_recorder *fyi_recorder_of_thread(void);

/* The thread's, or NULL. While no thread records, these take no call. */
static inline fyi_recorder *fyi_recorder_current(void) {
    bool any = atomic_load_explicit(&fyi_recording_threads, memory_order_relaxed) > 0;
    return any ? fyi_recorder_of_thread() : NULL;
}

static inline fyi_recorder *fyi_recorder_on(const fy_device *device) {
    fyi_recorder *recorder = fyi_recorder_current();
    return recorder && recorder->list.device == device ? recorder : NULL;
}

static inline void fyi_count_computed(fy_device *device, uint64_t bytes) {
    fyi_recorder *recorder = fyi_recorder_on(device);
    if (recorder)
        recorder->list.computed_bytes += bytes;
    else
        device->counters.computed_bytes += bytes;
}

/* Refuses a command that gives the host an answer or involves another device. A library tells only
 * as it runs whether it takes a product, so here it declines: what the caller submits instead, up
 * to fyi_recorder_end_fallback, is kept for that case. */
fy_status fyi_recorder_add(fyi_recorder *recorder, fyi_command *command);
void fyi_recorder_end_fallback(const fy_device *device);

/* The bytes that each replay has at the address by this point, if the last command to use its
 * memory uploads them; else NULL. */
const void *fyi_recorder_uploaded(const fyi_recorder *recorder, fyi_address address, size_t bytes);

/* Has the command that was added last take numbers from the supply each time that it runs. */
void fyi_recorder_supply(fyi_recorder *recorder, fyi_supply *supply);

/* Each fails the call and the recording. The reason follows "it cannot be recorded, as". */
fy_status fyi_recorder_refuse(fyi_recorder *recorder, const char *operation, const char *reason);
fy_status fyi_recorder_refuse_answer(fyi_recorder *recorder, const char *operation);

#endif
