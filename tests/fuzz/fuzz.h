/* What the fuzz targets share. */
#ifndef FUZZ_H
#define FUZZ_H

#include <ferry/ferry.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) ((condition) ? (void)0 : broken(#condition))

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline _Noreturn void broken(const char *condition) {
    fprintf(stderr, "not true: %s\nthe last error: %s\n", condition, fy_error_message());
    abort();
}

/* The input with a zero after it. Release with free(). */
static inline char *text_of(const uint8_t *data, size_t size) {
    char *text = calloc(size + 1, 1);
    REQUIRE(text);
    return memcpy(text, data, size);
}

#endif
