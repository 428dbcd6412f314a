/* Packing short rows with a shuffle of bytes, whatever their type, order and spacing. It reverses
 * an image's channels, picks some, repeats one, and weaves planes into pixels. */
#ifndef FY_WEAVE_H
#define FY_WEAVE_H

#if defined(__SSSE3__) && (defined(__GNUC__) || defined(__clang__))
#define FY_WEAVES 1
#define FY_MOST_WINDOWS 8
#define FY_MOST_CHOSEN 64

typedef char fy_window __attribute__((vector_size(16), aligned(1), may_alias));
/* A negative place gives 0. */
#define FY_PICK_BYTES(from, places) \
    __builtin_ia32_pshufb128(*(FY_GLOBAL const fy_window *)(from), places)

/* A step fills 16 bytes with whole rows, from windows of 16 bytes: those that the rows span if the
 * columns are near each other, and otherwise one for each column. The strides are in bytes.
 * `chosen` is 0, or lists which of the first FY_MOST_CHOSEN columns to take.
 * Returns the rows done. It leaves the last few, so that nothing beyond the block is touched. */
FY_SLOW_FUNCTION int fy_weave(char *FY_RESTRICT to, FY_GLOBAL const char *FY_RESTRICT from,
                              int rows, int columns, int64_t row_stride, int64_t column_stride,
                              int size, const int *chosen) {
    int is_near = column_stride > -16 && column_stride < 16;
    int along = is_near ? (int)column_stride : 16;
    int last = chosen ? 0 : columns - 1;
    for (int column = 0; chosen && column < columns; column++)
        last = FY_MAX(last, chosen[column]);
    int reach = is_near ? last * along : 0;
    int width = FY_MAX(reach, 0) - FY_MIN(reach, 0) + size;
    int room = is_near ? 64 : chosen ? 0 : 16;
    if (row_stride == 0 || row_stride < -64 || row_stride > 64 || width > room)
        return 0;
    int down = (int)row_stride * (row_stride < 0 ? -1 : 1);
    int row_bytes = columns * size;
    int step = FY_MIN(16 / row_bytes, (room - width) / down + 1);
    int span = (step - 1) * down + width;
    int covered = (span + 15) / 16 * 16;
    int windows = is_near ? covered / 16 : columns;
    if (windows > FY_MOST_WINDOWS || windows > step * columns)
        return 0;

    /* What the windows cover in vain lies towards the rows that are still to come. */
    int origin = (row_stride < 0 ? covered - width : 0) - FY_MIN(reach, 0);
    char listed[16] = {0};
    for (int row = 0, at = 0; row < step; row++)
        for (int column = 0; column < columns; column++)
            for (int byte = 0; byte < size; byte++)
                listed[at++] = (char)(origin + row * (int)row_stride +
                                      (chosen ? chosen[column] : column) * along + byte);
    fy_window places = *(fy_window *)listed;
    fy_window picks[FY_MOST_WINDOWS];
    for (int i = 0; i < windows; i++, places -= (char)16)
        picks[i] = places | (fy_window)(places > (char)15);

    int spare = FY_MAX((covered - span + down - 1) / down, 15 / row_bytes + 1 - step);
    int steps = FY_MAX(0, rows - spare) / step;
    int64_t apart = is_near ? 16 : column_stride;
    from -= origin;
    int64_t written = (int64_t)step * row_bytes;
    int64_t passed = step * row_stride;
    int left = steps;
    for (; windows == 1 && left >= 4; left -= 4) {
        FY_UNROLL for (int i = 0; i < 4; i++, to += written, from += passed) {
            *(fy_window *)to = FY_PICK_BYTES(from, picks[0]);
        }
    }
    for (; left > 0; left--, to += written, from += passed) {
        fy_window all = FY_PICK_BYTES(from, picks[0]);
#ifdef __clang__
#pragma clang loop unroll(disable)
#endif
        for (int64_t i = 1; i < windows; i++)
            all |= FY_PICK_BYTES(from + i * apart, picks[i]);
        *(fy_window *)to = all;
    }
    return steps * step;
}
#else
#define FY_WEAVES 0
#endif

#endif
