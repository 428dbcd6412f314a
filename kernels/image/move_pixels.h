/* Copying scattered pixels of up to WHOLE_PIXEL_BYTES into a row, on a CPU. */
#ifndef FY_IMAGE_MOVE_PIXELS_H
#define FY_IMAGE_MOVE_PIXELS_H

#include "image/resample_arguments.h"

/* One unaligned move of a constant number of bytes. */
#if defined(__clang__) || (defined(FY_HOST) && defined(__GNUC__))
#define MOVE(to, from, count) __builtin_memcpy(to, from, count)
#else
#define MOVE(to, from, count)                  \
    for (int byte = 0; byte < (count); byte++) \
    (to)[byte] = (from)[byte]
#endif

FY_FUNCTION void move_words(FY_GLOBAL uint8_t *to, const FY_GLOBAL uint8_t *from,
                            const uint32_t *offsets, int64_t count, int64_t bytes, int width) {
    int64_t done = 0;
    for (; done + 4 <= count; done += 4, to += 4 * bytes)
        FY_UNROLL for (int i = 0; i < 4; i++) {
            MOVE(to + i * bytes, from + offsets[done + i], width);
        }
    for (; done < count; done++, to += bytes)
        MOVE(to, from + offsets[done], width);
}

/* A pixel moves as a whole word, and the next one overwrites the excess. So the first `readable`
 * offsets, which count bytes, must have WHOLE_PIXEL_BYTES behind them. */
FY_SLOW_FUNCTION void move_pixels(FY_GLOBAL uint8_t *to, const FY_GLOBAL uint8_t *from,
                                  const uint32_t *offsets, int64_t readable, int64_t count,
                                  int64_t bytes) {
    const int64_t spare = bytes == 1 || bytes == 4 ? 0 : bytes < 4 || bytes >= 8 ? 1 : 3;
    const int64_t words = FY_MAX(FY_MIN(readable, count - spare), 0);
    if (bytes == 1)
        move_words(to, from, offsets, words, 1, 1);
    else if (bytes <= 4)
        move_words(to, from, offsets, words, bytes, 4);
    else
        move_words(to, from, offsets, words, bytes, WHOLE_PIXEL_BYTES);
    for (int64_t i = words; i < count; i++)
        for (int64_t byte = 0; byte < bytes; byte++)
            to[i * bytes + byte] = from[offsets[i] + byte];
}

#endif
