/* The two resizings that need no tables, on a CPU: picking pixels, and halving an image.
 * Both give what taps.cl would, at the speed of memory. A group has a tile of the result. */
/* host types: u8 */
/* host code: compact */
#include "compiler.h"
#include "image/move_pixels.h"

#define RUN 32

FY_FUNCTION int64_t picked(const whole_arguments *s, int axis, int64_t pixel) {
    return (pixel * s->scales[axis] + s->shifts[axis]) / s->units[axis];
}

/* A quarter of the sum, with ties to even. */
FY_FUNCTION uint8_t quarter(uint16_t sum) {
    return (uint8_t)((uint16_t)(sum + 1 + (sum >> 2 & 1)) >> 2);
}

FY_FUNCTION void halve_grey(FY_GLOBAL uint8_t *FY_RESTRICT to, const FY_GLOBAL uint8_t *upper,
                            const FY_GLOBAL uint8_t *lower) {
    for (int i = 0; i < RUN; i++) {
        uint16_t a;
        uint16_t b;
        MOVE((uint8_t *)&a, upper + 2 * i, 2);
        MOVE((uint8_t *)&b, lower + 2 * i, 2);
        to[i] = quarter((uint16_t)((a & 255) + (a >> 8) + (b & 255) + (b >> 8)));
    }
}

/* Vectors take the means at every pixel, and every other one is then kept. */
FY_SLOW_FUNCTION void halve_bytes(const whole_arguments *s, FY_GLOBAL uint8_t *FY_RESTRICT to,
                                  const FY_GLOBAL uint8_t *upper, int64_t count) {
    const FY_GLOBAL uint8_t *lower = upper + s->strides[2];
    const int64_t bytes = s->pixel_bytes;
    int64_t done = 0;
    for (; bytes == 1 && done + RUN <= count; done += RUN)
        halve_grey(to + done, upper + 2 * done, lower + 2 * done);
    uint8_t means[2 * 4 * WHOLE_TILE_PIXELS];
    const int64_t length = (2 * count - 1) * bytes;
    int64_t at = 2 * done;
    for (; at + RUN <= length; at += RUN)
        for (int i = 0; i < RUN; i++)
            means[at + i] = quarter((uint16_t)(upper[at + i] + upper[at + bytes + i] +
                                               lower[at + i] + lower[at + bytes + i]));
    for (; at < length; at++)
        means[at] =
            quarter((uint16_t)(upper[at] + upper[at + bytes] + lower[at] + lower[at + bytes]));
    if (s->is_reversed)
        for (; bytes == 3 && done < count; done++)
            FY_UNROLL for (int i = 0; i < 3; i++) to[3 * done + i] = means[6 * done + 2 - i];
    else
        for (; bytes > 1 && done + 4 < count; done += 4)
            FY_UNROLL for (int i = 0; i < 4; i++) {
                MOVE(to + (done + i) * bytes, means + 2 * (done + i) * bytes, 4);
            }
    for (; done < count; done++)
        for (int64_t i = 0; i < bytes; i++)
            to[done * bytes + i] = means[2 * done * bytes + (s->is_reversed ? bytes - 1 - i : i)];
}

/* Quarters are added, so that no sum overflows. */
#define MEAN_AT(at, next)                      \
    ((0.25f * upper[at] + 0.25f * lower[at]) + \
     (0.25f * upper[(at) + (next)] + 0.25f * lower[(at) + (next)]))

FY_SLOW_FUNCTION void halve_floats(FY_GLOBAL float *FY_RESTRICT to, const FY_GLOBAL float *upper,
                                   const FY_GLOBAL float *lower, int64_t count, int64_t channels) {
    int64_t done = 0;
    for (; channels == 1 && done + RUN <= count; done += RUN)
        for (int64_t i = 0; i < RUN; i++)
            to[done + i] = MEAN_AT(2 * (done + i), 1);
    for (; channels > 1 && done + 1 < count; done++)
        KEEP_AS_LOOP for (int64_t i = 0; i < 4; i++) {
            to[done * channels + i] = MEAN_AT(2 * done * channels + i, channels);
        }
    for (; done < count; done++)
        for (int64_t i = 0; i < channels; i++)
            to[done * channels + i] = MEAN_AT(2 * done * channels + i, channels);
}

FY_ENTRY(resize_whole)
(fy_work work, whole_arguments s, const FY_GLOBAL uint8_t *x, FY_GLOBAL uint8_t *out) {
    const int64_t across = (s.lengths[2] + WHOLE_TILE_PIXELS - 1) / WHOLE_TILE_PIXELS;
    const int64_t left = work.group % across * WHOLE_TILE_PIXELS;
    const int64_t top = work.group / across * WHOLE_TILE_ROWS;
    const int64_t count = FY_MIN(WHOLE_TILE_PIXELS, s.lengths[2] - left);
    const int64_t bytes = s.pixel_bytes;
    uint32_t offsets[WHOLE_TILE_PIXELS];
    int64_t readable = 0;
    for (int64_t i = 0; i < count && !s.halves; i++) {
        offsets[i] = (uint32_t)(picked(&s, 2, left + i) * bytes);
        readable += offsets[i] + WHOLE_PIXEL_BYTES <= s.row_bytes;
    }
    for (int64_t row = top; row < FY_MIN(s.rows, top + WHOLE_TILE_ROWS); row++) {
        const int64_t slice = row / s.lengths[1];
        const FY_GLOBAL uint8_t *from = x + slice / s.lengths[0] * s.strides[0] +
                                        picked(&s, 0, slice % s.lengths[0]) * s.strides[1] +
                                        picked(&s, 1, row % s.lengths[1]) * s.strides[2];
        FY_GLOBAL uint8_t *to = out + (row * s.lengths[2] + left) * bytes;
        if (s.halves == sizeof(float))
            halve_floats((FY_GLOBAL float *)to, (const FY_GLOBAL float *)(from + 2 * left * bytes),
                         (const FY_GLOBAL float *)(from + 2 * left * bytes + s.strides[2]), count,
                         bytes / s.halves);
        else if (s.halves)
            halve_bytes(&s, to, from + 2 * left * bytes - (s.is_reversed ? bytes - 1 : 0), count);
        else
            move_pixels(to, from, offsets, readable, count, bytes);
    }
}
