/* The graph's side of a recording.
 *
 * A thread that records builds and evaluates expressions as ever, but nothing gets a value. So it
 * works on a graph apart, which shares no node, buffer or storage with the real one: the buffers
 * that it makes are placeholders, the storages are drafted, and it sees each real storage through a
 * drafted one, its shadow (tensor/shadow.h). Its commands get their memory afterwards.
 *
 * Unless its comment says otherwise, a function here is called with the graph's lock held. */
#ifndef FYI_DRAFT_H
#define FYI_DRAFT_H

#include "device/recorder.h"
#include "fusion/graph.h"

typedef struct fyi_placeholder {
    fyi_buffer buffer;
    /* A real buffer, while the graph uses the placeholder. Nothing that runs touches it. */
    fyi_buffer *backing;
    bool is_listed; /* by its draft, which keeps it for the commands */
    struct fyi_placeholder *older;

    bool is_bound; /* it stands for the memory of a real storage */
    /* For the rest, as runtime/scratch.c fills them: */
    struct fyi_placeholder *bearer; /* the first of those that share its memory */
    size_t last_use;                /* a command's number; of a bearer, over all of them */
    size_t room;                    /* the bytes of the largest */
    fyi_buffer *scratch;
} fyi_placeholder;

typedef struct fyi_draft {
    fyi_recorder recorder;
    fyi_placeholder *placeholders; /* newest first */
    fyi_storage **storages;        /* those drafted and alive */
    uint32_t storage_count;
    uint32_t storage_capacity;
    struct fyi_binding *bindings;
    uint64_t host_storages; /* how many "cpu" had made when the recording began */
} fyi_draft;

/* With or without the lock: the calling thread's draft for this device, or NULL. */
static inline fyi_draft *fyi_draft_on(const fy_device *device) {
    return (fyi_draft *)fyi_recorder_on(device);
}

static inline fyi_placeholder *fyi_placeholder_of(fyi_resource *resource) {
    return resource->is_placeholder ? (fyi_placeholder *)resource : NULL;
}

/* A placeholder that is like `real`, with one reference. It takes its own to `real`. */
fyi_buffer *fyi_placeholder_new(fyi_draft *draft, fyi_buffer *real);

/* For the end of its last reference. */
void fyi_placeholder_vacate(fy_device *device, fyi_placeholder *placeholder);

/* False, with an error, if memory is short. */
bool fyi_draft_enlist(fyi_draft *draft, fyi_storage *storage);
void fyi_draft_delist(fyi_storage *storage, fyi_standing standing);

/* Gives up the placeholders. The storages that are left never get a value. */
void fyi_draft_discard(fyi_draft *draft);

#endif
