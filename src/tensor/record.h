/* What a handle stands for.
 *
 * A handle, of a tensor or an object, is never an address. It names a slot, and the generation of
 * the slot's record that it was made for, so a freed one is recognised whatever took its place:
 *
 *     generation | index in the chunk | chunk | 000
 *
 * Any other three low bits give the type of a weak scalar whose value is the rest of the handle
 * (tensor/scalar.c). */
#ifndef FYI_RECORD_H
#define FYI_RECORD_H

#include "base/dims.h"
#include "base/dtype.h"

#include <stdatomic.h>

#define FYI_TAG_BITS 3
#define FYI_CHUNK_BITS 5
#define FYI_INDEX_BITS (sizeof(uintptr_t) == 8 ? 24 : 16)
#define FYI_GENERATION ((uintptr_t)1 << (FYI_TAG_BITS + FYI_CHUNK_BITS + FYI_INDEX_BITS))

/* Its type and layout never change. */
typedef struct fyi_record {
    struct fyi_storage *storage; /* shared with its views; NULL for a weak scalar or an object */
    fy_device *device;           /* NULL likewise */
    fy_dtype dtype;              /* for a weak scalar, the type that it has on its own */
    uint32_t scope_depth;        /* 0 if no scope owns it */
    bool is_part;                /* the real or imaginary parts of a storage of complex numbers */
    bool is_sealed;              /* a view that takes no writes, as one of a broadcast */
    bool began_pending;          /* if not, its storage is known to be stored without the lock */
    struct fyi_slot *slot;       /* its own, for as long as it is allocated */
    /* While a scope owns it: the scope's thread, and its place in the scope's list. */
    const void *thread;
    struct fyi_record *next;
    struct fyi_record **link; /* what points to it */
    /* Without a storage: */
    const struct fyi_object_type *object_type; /* NULL for a weak scalar */
    void *object;
    fyi_number number; /* a weak scalar's value */
    size_t sharers;    /* of a weak scalar: the further calls that have returned its handle */
    fyi_layout layout;
} fyi_record;

typedef struct fyi_slot {
    /* The handle that is live, or else the next one plus 1, which matches none. */
    _Atomic uintptr_t handle;
    union {
        fyi_record *record;
        struct fyi_slot *next_free;
    };
} fyi_slot;

/* Each is twice as long as the one before, and never moves. */
extern fyi_slot *fyi_chunks[1 << FYI_CHUNK_BITS];
extern const fyi_record fyi_tagged_records[1 << FYI_TAG_BITS];

static inline unsigned fyi_tag_of(const fy_tensor *x) {
    return (uintptr_t)x & ((1u << FYI_TAG_BITS) - 1);
}

static inline size_t fyi_chunk_of(const fy_tensor *x) {
    return (uintptr_t)x >> FYI_TAG_BITS & ((1u << FYI_CHUNK_BITS) - 1);
}

static inline size_t fyi_index_in_chunk(const fy_tensor *x) {
    return (uintptr_t)x >> (FYI_TAG_BITS + FYI_CHUNK_BITS) & ((1u << FYI_INDEX_BITS) - 1);
}

static inline bool fyi_is_live(const fy_tensor *x) {
    if (fyi_tag_of(x))
        return true;
    fyi_slot *chunk = fyi_chunks[fyi_chunk_of(x)];
    return chunk && atomic_load_explicit(&chunk[fyi_index_in_chunk(x)].handle,
                                         memory_order_relaxed) == (uintptr_t)x;
}

/* Sets the error for a handle that is NULL or has been freed. */
void fyi_refuse_handle(const char *operation, const fy_tensor *x);

static inline bool fyi_tensor_present(const char *operation, const fy_tensor *x) {
    if (fyi_is_live(x))
        return true;
    fyi_refuse_handle(operation, x);
    return false;
}

/* The same for a handle of any kind, where the compiler would let any pointer pass. */
bool fyi_handle_present(const char *operation, const void *handle);

/* A tensor that has been freed is no more present than NULL. */
/* clang-format off */
#define fyi_present(operation, handle)         \
    _Generic((handle),                         \
        fy_tensor *: fyi_tensor_present,       \
        const fy_tensor *: fyi_tensor_present, \
        default: fyi_present)(operation, handle)
/* clang-format on */

/* These take a live handle: one that the library has just made, or fyi_present has passed. */

/* For a handle that has no tag. */
static inline fyi_record *fyi_slot_record(const fy_tensor *x) {
    return fyi_chunks[fyi_chunk_of(x)][fyi_index_in_chunk(x)].record;
}

static inline const fyi_record *fyi_record_of(const fy_tensor *x) {
    return fyi_tag_of(x) ? &fyi_tagged_records[fyi_tag_of(x)] : fyi_slot_record(x);
}

static inline fy_dtype fyi_dtype_of(const fy_tensor *x) {
    return fyi_record_of(x)->dtype;
}

static inline const fyi_layout *fyi_layout_of(const fy_tensor *x) {
    return &fyi_record_of(x)->layout;
}

static inline const fy_dims *fyi_shape_of(const fy_tensor *x) {
    return &fyi_record_of(x)->layout.shape;
}

static inline fy_device *fyi_device_of(const fy_tensor *x) {
    return fyi_record_of(x)->device;
}

static inline struct fyi_storage *fyi_storage_of(const fy_tensor *x) {
    return fyi_record_of(x)->storage;
}

static inline bool fyi_holds_complex(const fy_tensor *x) {
    return fyi_kind_of(fyi_dtype_of(x)) == FYI_KIND_COMPLEX;
}

static inline bool fyi_is_weak(const fy_tensor *x) {
    return !fyi_storage_of(x);
}

/* The value of a weak scalar. */
fyi_number fyi_number_of(const fy_tensor *x);
/* A pointer to it, until the end of the block. */
#define FYI_NUMBER(x) ((const fyi_number[]){fyi_number_of(x)})

/* A record with a slot and no live handle, or NULL. Nothing else in it is set. */
fyi_record *fyi_record_new(void);
void fyi_record_free(fyi_record *record);

static inline fy_tensor *fyi_handle_of(const fyi_record *record) {
    return (fy_tensor *)atomic_load_explicit(&record->slot->handle, memory_order_relaxed);
}

/* Makes the record's next handle live, and returns it. */
static inline fy_tensor *fyi_record_open(fyi_record *record) {
    uintptr_t handle = (uintptr_t)fyi_handle_of(record) - 1;
    atomic_store_explicit(&record->slot->handle, handle, memory_order_relaxed);
    return (fy_tensor *)handle;
}

/* Ends the record's handle for good. Generation 0 is left out, as it holds NULL. */
static inline void fyi_record_close(fyi_record *record) {
    uintptr_t next = (uintptr_t)fyi_handle_of(record) + FYI_GENERATION;
    next += next < FYI_GENERATION ? FYI_GENERATION : 0;
    atomic_store_explicit(&record->slot->handle, next + 1, memory_order_relaxed);
}

/* Guards the slots and the shared scalars. A forked child finds it free, so each step under it must
 * leave them usable. */
void fyi_records_lock(void);
void fyi_records_unlock(void);

/* Frees the slots, now or with the last of the handles that may outlive a shutdown. */
void fyi_records_shut_down(void);

#endif
