/* Moving a block between strided memory and its packed form, as a template over T. */
#include "fused/weave.h"

/* Four rows of eight columns, from memory in which each column is contiguous. */
FY_FUNCTION void FY_NAME(fy_turn_patch)(T *FY_RESTRICT to, FY_GLOBAL const T *FY_RESTRICT from,
                                        int64_t columns, int64_t column_stride) {
#if FY_SHUFFLES && FY_BITS == 32
    typedef float four_floats __attribute__((vector_size(16), aligned(4), may_alias));
    typedef float eight_floats __attribute__((vector_size(32), aligned(4), may_alias));
    /* Each half of the vectors turns a square of its own. */
    eight_floats pairs[4];
    FY_UNROLL
    for (int k = 0; k < 4; k++)
        pairs[k] = __builtin_shufflevector(
            *(FY_GLOBAL const four_floats *)(from + k * column_stride),
            *(FY_GLOBAL const four_floats *)(from + (k + 4) * column_stride), 0, 1, 2, 3, 4, 5, 6,
            7);
    eight_floats ab_low = __builtin_shufflevector(pairs[0], pairs[1], 0, 8, 1, 9, 4, 12, 5, 13);
    eight_floats cd_low = __builtin_shufflevector(pairs[2], pairs[3], 0, 8, 1, 9, 4, 12, 5, 13);
    eight_floats ab_high = __builtin_shufflevector(pairs[0], pairs[1], 2, 10, 3, 11, 6, 14, 7, 15);
    eight_floats cd_high = __builtin_shufflevector(pairs[2], pairs[3], 2, 10, 3, 11, 6, 14, 7, 15);
    *(eight_floats *)to = __builtin_shufflevector(ab_low, cd_low, 0, 1, 8, 9, 4, 5, 12, 13);
    *(eight_floats *)(to + columns) =
        __builtin_shufflevector(ab_low, cd_low, 2, 3, 10, 11, 6, 7, 14, 15);
    *(eight_floats *)(to + 2 * columns) =
        __builtin_shufflevector(ab_high, cd_high, 0, 1, 8, 9, 4, 5, 12, 13);
    *(eight_floats *)(to + 3 * columns) =
        __builtin_shufflevector(ab_high, cd_high, 2, 3, 10, 11, 6, 7, 14, 15);
#else
    for (int row = 0; row < 4; row++) {
        FY_UNROLL
        for (int k = 0; k < 8; k++)
            to[row * columns + k] = from[k * column_stride + row];
    }
#endif
}

/* The last patch of a column, and of a row, overlaps the one before it. */
FY_FUNCTION void FY_NAME(fy_turn_block)(T *FY_RESTRICT to, FY_GLOBAL const T *FY_RESTRICT from,
                                        int rows, int columns, int64_t column_stride) {
    /* No hardware prefetcher follows long strides, so the columns to come are asked for. */
    int64_t stride_bytes = column_stride * (int64_t)sizeof(T);
    int ahead =
        rows <= 64 && (stride_bytes > 2048 || stride_bytes < -2048) ? rows * (int)sizeof(T) : 0;
    for (int64_t next = 0; next < columns; next += 8) {
        int64_t column = FY_MIN(next, columns - 8);
        FY_GLOBAL const T *top = from + column * column_stride;
        for (int k = 0; k < 8 && ahead; k++)
            for (int line = 0; line < ahead; line += 64)
                fy_prefetch(top, (8 + k) * stride_bytes + line);
        for (int64_t below = 0; below < rows; below += 4) {
            int64_t row = FY_MIN(below, rows - 4);
            FY_NAME(fy_turn_patch)(to + row * columns + column, top + row, columns, column_stride);
        }
    }
}

/* Copies at least a piece's elements, or with a `step` of 0 repeats one. Pieces of a fixed length,
 * of which the last overlaps, spare a short row the ends of a vectorised loop. */
#undef FY_PIECE
#define FY_PIECE (32 / (int)sizeof(T))
#undef FY_COPY_PIECES
#define FY_COPY_PIECES(to, element, count)                   \
    for (int64_t next = 0; next < count; next += FY_PIECE) { \
        int64_t first = FY_MIN(next, count - FY_PIECE);      \
        for (int i = 0; i < FY_PIECE; i++)                   \
            to[first + i] = element;                         \
    }

/* Packs the first of many short rows, and tells how many. */
#undef FY_WEAVE_ROWS
#if FY_WEAVES && FY_BITS <= 32
#define FY_WEAVE_ROWS(rows, columns, row_stride, column_stride)                                 \
    ((rows) < 64 || (columns) > 128 / FY_BITS                                                   \
         ? 0                                                                                    \
         : fy_weave((char *)to, (FY_GLOBAL const char *)from, rows, columns,                    \
                    (row_stride) * (FY_BITS / 8), (column_stride) * (FY_BITS / 8), FY_BITS / 8, \
                    0))
#else
#define FY_WEAVE_ROWS(rows, columns, row_stride, column_stride) 0
#endif

FY_SLOW_FUNCTION void FY_NAME(fy_gather)(T *FY_RESTRICT to, FY_GLOBAL const T *FY_RESTRICT from,
                                         int rows, int columns, int64_t row_stride,
                                         int64_t column_stride) {
    int64_t down = row_stride < 0 ? -row_stride : row_stride;
    int64_t along = column_stride < 0 ? -column_stride : column_stride;
    int64_t woven = FY_WEAVE_ROWS(rows, columns, row_stride, column_stride);
    if (woven == rows)
        return;
    to += woven * columns;
    from += woven * row_stride;
    rows -= (int)woven;
    /* A long row of narrow elements that lie close is woven too, as rows of one element. */
    int is_close = FY_WEAVES && sizeof(T) < 4 && along * (int64_t)sizeof(T) <= 8 && columns >= 64;
    if (row_stride == 1 && rows >= 4 && columns >= 8 && along > 1 && !is_close) {
        FY_NAME(fy_turn_block)(to, from, rows, columns, column_stride);
        return;
    }
    if (column_stride == 0 && columns >= FY_PIECE) {
        for (int row = 0; row < rows; row++, from += row_stride, to += columns) {
            const T repeated = *from;
            FY_COPY_PIECES(to, repeated, columns)
        }
        return;
    }
    if (rows > 1 && (columns < 8 || (rows >= 8 && down != 0 && down < along && !is_close))) {
        for (int column = 0; column < columns; column++, from += column_stride, to++)
            for (int64_t row = 0; row < rows; row++)
                to[row * columns] = from[row * row_stride];
        return;
    }
    for (int row = 0; row < rows; row++, from += row_stride, to += columns) {
        if (column_stride == -1)
            for (int column = 0; column < columns; column++)
                to[column] = from[-column];
        else if (column_stride == 1 && columns >= FY_PIECE)
            FY_COPY_PIECES(to, from[first + i], columns)
#if defined(FY_HOST) && FY_BITS <= 64
        else if (column_stride == 2)
            for (int64_t column = 0; column < columns; column++)
                to[column] = from[2 * column];
        else if (column_stride == 3)
            for (int64_t column = 0; column < columns; column++)
                to[column] = from[3 * column];
#endif
        else
            for (int64_t column = is_close ? FY_WEAVE_ROWS(columns, 1, column_stride, (int64_t)0)
                                           : 0;
                 column < columns; column++)
                to[column] = from[column * column_stride];
    }
}

FY_FUNCTION void FY_NAME(fy_store_run)(FY_GLOBAL T *FY_RESTRICT to, const T *FY_RESTRICT from,
                                       int count, int streaming) {
    int done = 0;
    int gap = (int)((0 - (size_t)to) % 64);
    if (streaming && gap % sizeof(T) == 0 && count * (int)sizeof(T) >= gap + 64) {
        for (; done < gap / (int)sizeof(T); done++)
            to[done] = from[done];
        int lines = (count - done) * (int)sizeof(T) / 64;
        fy_stream((FY_GLOBAL char *)(to + done), (const char *)(from + done), lines);
        done += lines * 64 / (int)sizeof(T);
    }
    for (; done < count; done++)
        to[done] = from[done];
}

FY_SLOW_FUNCTION void FY_NAME(fy_scatter)(FY_GLOBAL T *FY_RESTRICT to, const T *FY_RESTRICT from,
                                          int rows, int columns, int64_t row_stride,
                                          int64_t column_stride, int streaming) {
    if (column_stride == 1 && row_stride == columns) {
        columns *= rows;
        rows = 1;
    }
    if (column_stride == 1 && !streaming && rows > 1 && columns >= FY_PIECE) {
        for (int row = 0; row < rows; row++, to += row_stride, from += columns)
            FY_COPY_PIECES(to, from[first + i], columns)
        return;
    }
    if (columns < 8 && rows > columns) {
        for (int column = 0; column < columns; column++, to += column_stride, from++)
            for (int64_t row = 0; row < rows; row++)
                to[row * row_stride] = from[row * columns];
        return;
    }
    for (int row = 0; row < rows; row++, to += row_stride, from += columns) {
        if (column_stride == 1)
            FY_NAME(fy_store_run)(to, from, columns, streaming);
        else
            for (int64_t column = 0; column < columns; column++)
                to[column * column_stride] = from[column];
    }
}

#if FY_IS_INTEGER
/* The positions that fy_gather would read. */
FY_FUNCTION void FY_NAME(fy_count)(T *to, int64_t first, int rows, int columns, int64_t row_stride,
                                   int64_t column_stride) {
    for (int row = 0; row < rows; row++, first += row_stride, to += columns) {
        W position = (W)first;
        for (int column = 0; column < columns; column++, position += (W)column_stride)
            to[column] = (T)position;
    }
}
#endif
