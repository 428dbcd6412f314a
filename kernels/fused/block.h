/* Moving a block between strided memory and its packed form, as a template over T. */

/* Four rows of four columns, from memory in which each column is contiguous. */
FY_FUNCTION void FY_NAME(fy_turn_square)(T *FY_RESTRICT to, FY_GLOBAL const T *FY_RESTRICT from,
                                         int64_t columns, int64_t column_stride) {
#if FY_SHUFFLES && FY_BITS == 32
    typedef float four_floats __attribute__((vector_size(16), aligned(4), may_alias));
    four_floats a = *(FY_GLOBAL const four_floats *)from;
    four_floats b = *(FY_GLOBAL const four_floats *)(from + column_stride);
    four_floats c = *(FY_GLOBAL const four_floats *)(from + 2 * column_stride);
    four_floats d = *(FY_GLOBAL const four_floats *)(from + 3 * column_stride);
    four_floats ab_low = __builtin_shufflevector(a, b, 0, 4, 1, 5);
    four_floats cd_low = __builtin_shufflevector(c, d, 0, 4, 1, 5);
    four_floats ab_high = __builtin_shufflevector(a, b, 2, 6, 3, 7);
    four_floats cd_high = __builtin_shufflevector(c, d, 2, 6, 3, 7);
    *(four_floats *)to = __builtin_shufflevector(ab_low, cd_low, 0, 1, 4, 5);
    *(four_floats *)(to + columns) = __builtin_shufflevector(ab_low, cd_low, 2, 3, 6, 7);
    *(four_floats *)(to + 2 * columns) = __builtin_shufflevector(ab_high, cd_high, 0, 1, 4, 5);
    *(four_floats *)(to + 3 * columns) = __builtin_shufflevector(ab_high, cd_high, 2, 3, 6, 7);
#else
    FY_UNROLL
    for (int row = 0; row < 4; row++) {
        FY_UNROLL
        for (int k = 0; k < 4; k++)
            to[row * columns + k] = from[k * column_stride + row];
    }
#endif
}

FY_SLOW_FUNCTION void FY_NAME(fy_gather)(T *FY_RESTRICT to, FY_GLOBAL const T *FY_RESTRICT from,
                                         int rows, int columns, int64_t row_stride,
                                         int64_t column_stride) {
    int64_t down = row_stride < 0 ? -row_stride : row_stride;
    int64_t along = column_stride < 0 ? -column_stride : column_stride;
    if (rows > 1 && (columns < 8 || (rows >= 8 && down != 0 && down < along))) {
        int column = 0;
        /* No hardware prefetcher follows such strides, so the columns to come are asked for. */
        for (; row_stride == 1 && rows >= 4 && column + 4 <= columns;
             column += 4, from += 4 * column_stride, to += 4) {
            for (int k = 0; k < 4 && rows <= 64; k++)
                for (int line = 0; line < rows * (int)sizeof(T); line += 64)
                    fy_prefetch(from, (12 + k) * column_stride * (int64_t)sizeof(T) + line);
            /* The last square overlaps the one before it. */
            for (int64_t next = 0; next < rows; next += 4) {
                int64_t row = FY_MIN(next, rows - 4);
                FY_NAME(fy_turn_square)(to + row * columns, from + row, columns, column_stride);
            }
        }
        for (; column < columns; column++, from += column_stride, to++)
            for (int64_t row = 0; row < rows; row++)
                to[row * columns] = from[row * row_stride];
        return;
    }
    for (int row = 0; row < rows; row++, from += row_stride, to += columns) {
        if (column_stride == 0)
            for (int column = 0; column < columns; column++)
                to[column] = from[0];
        else if (column_stride == -1)
            for (int column = 0; column < columns; column++)
                to[column] = from[-column];
        else if (column_stride == 1)
            for (int column = 0; column < columns; column++)
                to[column] = from[column];
#if defined(FY_HOST) && FY_BITS <= 64
        else if (column_stride == 2)
            for (int64_t column = 0; column < columns; column++)
                to[column] = from[2 * column];
        else if (column_stride == 3)
            for (int64_t column = 0; column < columns; column++)
                to[column] = from[3 * column];
#endif
        else
            for (int64_t column = 0; column < columns; column++)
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
