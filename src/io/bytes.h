/* Little-endian integers in file headers. */
#ifndef FYI_BYTES_H
#define FYI_BYTES_H

#include "base/text.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Elements go to and from files as they lie in memory, which must be little-endian"
#endif

static inline uint64_t fyi_little_endian(const unsigned char *bytes, int count) {
    uint64_t value = 0;
    for (int i = count - 1; i >= 0; i--)
        value = value << 8 | bytes[i];
    return value;
}

static inline void fyi_text_add_little_endian(fyi_text *text, uint64_t value, size_t count) {
    fyi_text_append(text, (const char *)&value, count);
}

#endif
