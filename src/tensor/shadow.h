/* What a thread that records sees of a tensor, and what others see of one that it made. Whatever
 * reads or writes a tensor's storage gets it here. fusion/draft.h has the idea. */
#ifndef FYI_SHADOW_H
#define FYI_SHADOW_H

#include "fusion/draft.h"
#include "tensor/record.h"

/* A real storage that a recording uses, and the placeholder that its commands know it by. */
typedef struct fyi_binding {
    struct fyi_binding *older;
    fyi_storage *storage; /* a reference */
    fyi_placeholder *placeholder;
    /* Until the recording ends, references to the storage's shadow and to the placeholder, which
     * the shadow may leave for another. A storage that the recording made has no shadow. */
    fyi_storage *shadow;
    bool is_written;
    bool is_made;
    bool is_late;          /* made only by the commands that follow the last step */
    bool has_plain_bools;  /* the commands take them to be 0 or 1 */
    fyi_buffer *in_replay; /* the memory that a replay has claimed */
} fyi_binding;

fyi_binding *fyi_binding_of(const fyi_draft *draft, const fyi_storage *storage);
const fyi_record *fyi_record_in_recordings(const fyi_record *x, bool writes, fyi_record *room);

/* With the graph's lock, which it may drop: `x`, which has a storage, or a copy in `room` that has
 * the shadow of that. NULL, with an error, if the tensor has no value. */
static inline const fyi_record *fyi_record_to_use(const fyi_record *x, bool writes,
                                                  fyi_record *room) {
    bool is_plain = x->storage->standing == FYI_REAL &&
                    atomic_load_explicit(&fyi_recording_threads, memory_order_relaxed) == 0;
    return is_plain ? x : fyi_record_in_recordings(x, writes, room);
}

/* With or without the lock: the storage that this has given for the tensor, or else its own. */
static inline fyi_storage *fyi_storage_in_use(const fyi_record *x) {
    const fyi_draft *draft = fyi_draft_on(x->device);
    const fyi_binding *binding = draft ? fyi_binding_of(draft, x->storage) : NULL;
    return binding ? binding->shadow : x->storage;
}

#endif
