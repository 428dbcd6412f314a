/* Moving a block between strided memory and its packed form, as a template over T. */

FY_SLOW_FUNCTION void FY_NAME(fy_gather)(T *FY_RESTRICT to, FY_GLOBAL const T *FY_RESTRICT from,
                                         int rows, int columns, int64_t row_stride,
                                         int64_t column_stride) {
    int64_t down = row_stride < 0 ? -row_stride : row_stride;
    int64_t along = column_stride < 0 ? -column_stride : column_stride;
    if (rows > 1 && (columns < 8 || (down != 0 && down < along))) {
        int column = 0;
        /* Several columns at once make whole vectors to store. No hardware prefetcher
         * follows such strides, so the columns to come are asked for. */
        for (; row_stride == 1 && column + 8 <= columns; column += 8) {
            for (int k = 0; k < 8 && rows <= 64; k++)
                for (int line = 0; line < rows * (int)sizeof(T); line += 64)
                    fy_prefetch(from, (16 + k) * column_stride * (int64_t)sizeof(T) + line);
            for (int64_t row = 0; row < rows; row++) {
                FY_UNROLL
                for (int k = 0; k < 8; k++)
                    to[row * columns + k] = from[k * column_stride + row];
            }
            from += 8 * column_stride;
            to += 8;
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
