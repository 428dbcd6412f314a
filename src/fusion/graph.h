/* What lies behind tensors: buffers, the expressions that read them, and storages.
 *
 * A storage is what a tensor and its views share. It holds a buffer, or is pending and holds a
 * node. A node is a value that never changes: a leaf that reads a buffer, or an operation on other
 * nodes. Evaluating a node turns it into a leaf, in place, so everything that uses it gains.
 *
 * One lock a device guards all of these. It is never held while a kernel compiles or runs. Unless
 * its comment says otherwise, a function here is called with the lock held. */
#ifndef FYI_GRAPH_H
#define FYI_GRAPH_H

#include "base/dims.h"
#include "codegen/job.h"
#include "fusion/interval.h"
#include "fusion/spares.h"
#include "platform/latch.h"

typedef struct fyi_node fyi_node;

typedef struct fyi_buffer {
    fyi_resource resource;
    void *memory;
    size_t bytes;
    bool aligned; /* to 16 bytes */
    int references;
    int owners;       /* storages */
    int in_flight;    /* jobs that have been planned to read it and are not queued yet */
    int pins;         /* while above 0, outside code knows the memory and may change it */
    bool was_shared;  /* it has been pinned or reinterpreted, so its bools may be any byte */
    bool is_orphaned; /* only leaves hold it; not noted for a small buffer */
    bool is_carried;  /* a step of a loop has made it (fusion/loops.h) */
    int reader_count;
    fyi_node *readers; /* the leaves on it, newest first */
    size_t bytes_read; /* by all of them; not counted for a small buffer */
    /* Its place in the graph's list of wasted buffers; the second is NULL if it has none. */
    struct fyi_buffer *next_wasted;
    struct fyi_buffer **link_to_wasted;
    uint64_t ready_at; /* the queue position that finishes its contents; UINT64_MAX if not noted */
    uint64_t stamp;    /* that of its window (tensor/window.h), or 0 */
    fy_dtype interval_type; /* of the elements that lie in the interval; 0 if none is known */
    fyi_interval interval;
    struct fyi_block *block; /* NULL if the memory is someone else's */
    void (*release)(void *context);
    void *release_context;
    struct fyi_buffer *next_released;
} fyi_buffer;

/* Upper bounds on what computing a node takes, which count a shared part once for each use. */
typedef struct fyi_extent {
    int instructions;
    int operands;
    int scalar_words;
    int cost;
    int row_length;      /* of the folds in it, or the outermost if they differ; 0 if it had none */
    int joins;           /* the most that lie within one another */
    bool has_steps;      /* a step of a loop ends within it */
    bool continues_loop; /* it reads a carried buffer */
    bool has_deferred;   /* it may need a node of fusion/deferred.h */
    uint64_t leaf_bytes;
} fyi_extent;

struct fyi_node {
    fyi_action action;
    fyi_operation operation;
    fy_dtype dtype;
    int input_count;
    fyi_node *inputs[3];
    int references;
    int consumers; /* nodes that have it as an input */
    int storages;
    int evaluations;   /* times that it was computed and not kept */
    int slot;          /* its place in the last walk that reached it */
    bool is_summary;   /* it is in the graph's list of them */
    bool ends_step;    /* of a loop */
    uint64_t recorder; /* of a summary: the serial of the one under which it was built, or 0 */
    fyi_extent extent;
    fyi_buffer *buffer;
    struct fyi_deferred *deferred;
    fyi_node *next_reader;
    fyi_node *previous_reader;
    const void *overwriter; /* the thread that computes it over what it reads (overwrite.h) */
    int later_axes;         /* than the one along which it joins its inputs, which have its rank */
    int view_count;         /* that have been moved down through it (fusion/views.h) */
    double viewed_share;    /* of its elements, that those and the views of its consumers compute */
    fyi_node *views;        /* the pending ones, newest first; they are not references */
    fyi_node *origin;       /* the node that lists it as a view; not a reference */
    fyi_node *next_view;
    fyi_node **link_to_view;
    union {
        fyi_element element;   /* a scalar's value */
        fyi_interval interval; /* of integers that are computed from inputs */
    };
    fyi_layout layout; /* only the shape, except in a leaf, or within the origin */
};

/* A small view of a pending storage that has been evaluated by itself. */
typedef struct fyi_excerpt {
    struct fyi_excerpt *next;
    fyi_node *node;
    fyi_layout layout;
} fyi_excerpt;

/* Only the first has a value. The rest come of a recording (fusion/draft.h). */
typedef enum fyi_standing {
    FYI_REAL,
    FYI_DRAFTED,
    FYI_UNREPLAYED, /* it has a real buffer, which a replay will fill */
    FYI_ABANDONED
} fyi_standing;

typedef struct fyi_storage {
    int references;
    bool read_only;
    bool writing; /* a thread is between fyi_write_begin and fyi_write_end */
    bool lasting; /* its handle has outlived a scope, so it is no mere temporary */
    /* Its number among the graph's lasting results, and that of the first one made from it; or 0.
     */
    uint64_t result;
    uint64_t first_result;
    uint64_t serial; /* how many its graph had made before it */
    fyi_buffer *buffer;
    fyi_node *node;          /* with elements laid out row-major in its shape */
    fyi_excerpt *excerpts;   /* of the node, newest first */
    fyi_buffer *destination; /* while writing: the buffer that it will hold afterwards */
    /* Its place in the graph's list of unscoped storages; the second is NULL if it has none. */
    struct fyi_storage *next_unscoped;
    struct fyi_storage **link_to_unscoped;
    fyi_standing standing;
    uint32_t place;          /* among its draft's storages */
    struct fyi_draft *draft; /* while it is drafted */
} fyi_storage;

#define FYI_LASTING_COUNT 8
#define FYI_SUMMARY_COUNT 32
/* Leaves that read less than this part of a buffer get copies rather than keep all of it alive. */
#define FYI_SMALL_SHARE 8

/* A copy of some bytes of the buffer that has the same stamp. */
typedef struct fyi_window {
    uint64_t stamp;
    size_t start;
    size_t bytes;
    unsigned char *data;
} fyi_window;

#define FYI_WINDOW_COUNT 8

/* How much a chain of a loop's steps has stored while it had no kernel (fusion/loops.h). */
typedef struct fyi_chain_record {
    uint64_t signature;
    double elements;
} fyi_chain_record;

#define FYI_CHAIN_COUNT 128

struct fyi_graph {
    fyi_latch latch;
    int waiter_count;
    fyi_mutex waiting; /* a waiter holds it from before it leaves the latch until it sleeps */
    fyi_condition write_ended;
    size_t handle_count;
    uint64_t storages_made;
    uint64_t results_made;
    fyi_buffer *released; /* of outside code, to be handed back once the lock is dropped */
    /* The buffers that no storage owns, and of which leaves read a small share. */
    fyi_buffer *wasted;
    size_t wasted_bytes;
    size_t orphaned_bytes;
    /* The pending nodes that fusion/summaries.h watches, oldest first. They are not references. */
    fyi_node *summaries[FYI_SUMMARY_COUNT];
    int summary_count;
    /* The most recent lasting storages that are pending, newest first. They are not references. */
    fyi_storage *lasting[FYI_LASTING_COUNT];
    int lasting_count;
    /* The pending storages that have had a handle which no scope owns, newest first. */
    fyi_storage *unscoped;
    fyi_chain_record chains[FYI_CHAIN_COUNT];
    bool loop_is_regular; /* the latest chain was a loop's first, or had earned its kernel */
    fyi_node *held_back;  /* a reference to the deferred node that is owed a launch, or NULL */
    fyi_spares spare_nodes;
    fyi_spares spare_storages;
    fyi_spares spare_handles;
    void (*free_handle)(void *record); /* set by whoever makes one */
    uint64_t stamps_made;
    int64_t credit;       /* that writes of single elements have earned (tensor/window.c) */
    uint64_t credited_at; /* the queue's position by then */
    fyi_window windows[FYI_WINDOW_COUNT];
};

/* The graph as a part of its device. These are called without the lock. */
fy_status fyi_graph_open(fy_device *device);
void fyi_graph_free_spares(fy_device *device);
void fyi_graph_close(fy_device *device);
fyi_latch *fyi_graph_latch(fy_device *device);
/* For the child of a fork, which has none of the threads that waited for a write. */
void fyi_graph_forget_waiters(fy_device *device);

/* The first drops the lock until some write has ended, which the second tells it. */
void fyi_graph_await_write(fy_device *device);
void fyi_graph_announce_write(fy_device *device);

/* A thread hands no memory back while it has a write open, as the owner may wait for that write.
 * Nor is it interrupted, which would leave the write half done. */
void fyi_graph_count_open_writes(int change);
void fyi_graph_unlock_and_hand_back(fy_device *device);

static inline void fyi_graph_lock(fy_device *device) {
    fyi_latch_take(&device->graph->latch);
}

static inline void fyi_graph_unlock(fy_device *device) {
    if (device->graph->released)
        fyi_graph_unlock_and_hand_back(device);
    else
        fyi_latch_leave(&device->graph->latch);
}

/* Without the lock. Each returns one reference. */
fyi_buffer *fyi_buffer_new(fy_device *device, size_t bytes);
fyi_buffer *fyi_buffer_wrap(fy_device *device, void *memory, size_t bytes, bool aligned);
void fyi_buffer_release(fy_device *device, fyi_buffer *buffer);

static inline void fyi_buffer_forget_interval(fyi_buffer *buffer) {
    buffer->interval_type = 0;
}

/* Each returns one reference, and takes its own to the buffer or the inputs. */
fyi_node *fyi_node_load(fy_device *device, fyi_buffer *buffer, fy_dtype dtype,
                        const fyi_layout *layout);
/* A table is a flat leaf, so a copy of what it reads keeps every position. */
fyi_node *fyi_node_table(fy_device *device, fyi_buffer *buffer, fy_dtype dtype, int64_t first,
                         int64_t count);
fyi_node *fyi_node_index(fy_device *device, fy_dtype dtype, const fyi_layout *layout);
fyi_node *fyi_node_scalar(fy_device *device, fy_dtype dtype, fyi_element element,
                          const fy_dims *shape);
fyi_node *fyi_node_compute(fy_device *device, fyi_action action, fyi_operation operation,
                           fy_dtype dtype, const fy_dims *shape, int input_count,
                           fyi_node *const *inputs);
void fyi_node_release(fy_device *device, fyi_node *node);
void fyi_node_forget_summary(fy_device *device, fyi_node *node);

/* Notes that a node which has inputs is this view of another, for as long as both are pending. */
void fyi_node_list_view(fyi_node *origin, fyi_node *view, const fyi_layout *layout);

/* Turns a node into a leaf on a buffer that holds its value, with these strides. Its views become
 * leaves too. */
void fyi_node_settle(fy_device *device, fyi_node *node, fyi_buffer *buffer,
                     const fyi_layout *layout);

/* The size of the distinct elements that a leaf reads. */
size_t fyi_leaf_bytes(const fyi_node *leaf);

/* Whether a node is the whole of a buffer in row-major order, so that a storage can take that. */
bool fyi_node_is_stored(const fyi_node *node);

/* The cost of a node's own step. */
int fyi_node_own_cost(const fyi_node *node);

/* One of `buffer` and `node` is given, or neither if there are no elements. Takes its own
 * reference. */
fyi_storage *fyi_storage_new(fy_device *device, fyi_buffer *buffer, fyi_node *node);
void fyi_storage_release(fy_device *device, fyi_storage *storage);

/* Replaces what the storage holds; `buffer` may be NULL. */
void fyi_storage_hold(fy_device *device, fyi_storage *storage, fyi_buffer *buffer);

/* Frees the excerpts from this link on. */
void fyi_excerpts_free(fy_device *device, fyi_excerpt **link);

/* Whether the storage has its buffer, which it takes if its node has been evaluated. */
bool fyi_storage_is_stored(fy_device *device, fyi_storage *storage);

/* For a storage whose handle has left a scope, and with `unscoped` belongs to none. */
void fyi_storage_mark_lasting(fy_device *device, fyi_storage *storage, bool unscoped);

static inline void fyi_storage_forget_unscoped(fyi_storage *storage) {
    if (!storage->link_to_unscoped)
        return;
    *storage->link_to_unscoped = storage->next_unscoped;
    if (storage->next_unscoped)
        storage->next_unscoped->link_to_unscoped = storage->link_to_unscoped;
    storage->link_to_unscoped = NULL;
}

/* The axis of a join, in a shape that it broadcasts to. */
static inline int64_t fyi_join_axis(const fyi_node *join, const fy_dims *shape) {
    return shape->count - 1 - join->later_axes;
}

/* Where on that axis the second input begins. */
static inline int64_t fyi_join_seam(const fyi_node *join) {
    return join->inputs[0]->layout.shape.values[fyi_join_axis(join, &join->layout.shape)];
}

/* Whether a node is one number, which takes no work. */
static inline bool fyi_node_is_number(const fyi_node *node) {
    return node->action == FYI_SCALAR && node->layout.shape.count == 0;
}

#endif
