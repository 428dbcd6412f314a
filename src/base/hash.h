#ifndef FYI_HASH_H
#define FYI_HASH_H

#include <stdint.h>
#include <string.h>

/* For tables in memory: it depends on the host's byte order. All its bits are well mixed. */
static inline uint64_t fyi_hash(const void *data, size_t bytes) {
    uint64_t hash = bytes;
    for (size_t done = 0; done < bytes; done += 8) {
        uint64_t word = 0;
        if (bytes - done >= 8)
            memcpy(&word, (const char *)data + done, 8);
        else
            memcpy(&word, (const char *)data + done, bytes - done);
        hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    return hash;
}

#endif
