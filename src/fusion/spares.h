/* Freed records of one size, kept for the next use. An operation makes several records, and on
 * small tensors malloc would cost more than the arithmetic. The caller provides the locking. */
#ifndef FYI_SPARES_H
#define FYI_SPARES_H

#include "base/base.h"

#include <stdlib.h>

/* AddressSanitizer sees a use after free only if the record is really freed. */
#if defined(__SANITIZE_ADDRESS__)
#define FYI_MAX_SPARES 0
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define FYI_MAX_SPARES 0
#endif
#endif
#ifndef FYI_MAX_SPARES
#define FYI_MAX_SPARES 64
#endif

typedef struct fyi_spares {
    int count;
    void *records[FYI_MAX_SPARES + 1];
} fyi_spares;

static inline void *fyi_spares_take(fyi_spares *spares, size_t bytes) {
    return spares->count > 0 ? spares->records[--spares->count] : fyi_allocate(bytes);
}

static inline bool fyi_spares_have_room(const fyi_spares *spares) {
    return FYI_MAX_SPARES > 0 && spares->count < FYI_MAX_SPARES;
}

static inline void fyi_spares_keep(fyi_spares *spares, void *record) {
    if (fyi_spares_have_room(spares))
        spares->records[spares->count++] = record;
    else
        free(record);
}

static inline void fyi_spares_free(fyi_spares *spares, void (*destroy)(void *record)) {
    while (spares->count > 0)
        destroy(spares->records[--spares->count]);
}

#endif
