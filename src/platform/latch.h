/* A lock for work that is brief and frequent. Leaving it is a plain store, where a mutex takes an
 * atomic exchange to learn whom to wake; in return, a thread that finds it taken has to poll. */
#ifndef FYI_LATCH_H
#define FYI_LATCH_H

#include <stdatomic.h>
#include <stdbool.h>

/* All zeros is a latch that is free. */
typedef struct fyi_latch {
    atomic_bool is_taken;
} fyi_latch;

void fyi_latch_contend(fyi_latch *latch);

static inline bool fyi_latch_try(fyi_latch *latch) {
    return !atomic_exchange_explicit(&latch->is_taken, true, memory_order_acquire);
}

static inline void fyi_latch_take(fyi_latch *latch) {
    if (!fyi_latch_try(latch))
        fyi_latch_contend(latch);
}

static inline void fyi_latch_leave(fyi_latch *latch) {
    atomic_store_explicit(&latch->is_taken, false, memory_order_release);
}

#endif
