/* A growing string. Start from {0}. Appends after a failure do nothing, so check once at the end.
 */
#ifndef FYI_TEXT_H
#define FYI_TEXT_H

#include "base/base.h"

typedef struct fyi_text {
    char *data; /* ends with a zero; NULL until the first append */
    size_t length;
    size_t capacity;
    bool failed; /* out of memory, with the thread's error set */
} fyi_text;

void fyi_text_append(fyi_text *text, const char *bytes, size_t count);
void fyi_text_add(fyi_text *text, const char *format, ...) FYI_PRINTF(2);
void fyi_text_free(fyi_text *text);

/* Hands the text to a caller as snprintf would, and frees it. Returns its length, or -1. */
int64_t fyi_text_deliver(fyi_text *text, const char *operation, char *out, size_t capacity);

/* The length of the first character. If it is not UTF-8 that is 0, and `point` is its first byte.
 */
int fyi_utf8_decode(const char *text, uint32_t *point);

#endif
