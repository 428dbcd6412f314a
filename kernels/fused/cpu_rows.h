/* The loops of fy_compute over a block of whole rows. With FY_PLAIN the rows are too short for
 * vectors, so a loop takes them all as one, and a per-row value is written out for each element. */

#define FY_EACH_ROW for (int i = 0; i < rows; i++)

#if FY_PLAIN
#define FY_EACH_IN_ROWS FY_EACH_ELEMENT(i, count)
#else
#define FY_EACH_IN_ROWS                                                                          \
    for (int row = 0; row < rows; row++)                                                         \
        for (int end = (row + 1) * columns, from = end - columns, to = end - columns % FY_WHOLE; \
             from < to; from = to < end ? end - FY_WHOLE : end, to = end)                        \
            for (int i = from; i < to; i++)
#endif

/* Pieces of a fixed length, which run over into the next row, or into room beyond the block. */
#define FY_SPREAD_PIECE 16
#define FY_SPREAD_ROWS(elements, values)                            \
    for (int row = 0; row < rows; row++) {                          \
        FY_NO_UNROLL                                                \
        for (int done = 0; done < columns; done += FY_SPREAD_PIECE) \
            for (int i = 0; i < FY_SPREAD_PIECE; i++)               \
                elements[row * columns + done + i] = values[row];   \
    }

FY_FUNCTION int fy_some_row_has(const fy_bool_t *mask, int rows, int side) {
    int found = 0;
    FY_EACH_ROW found |= mask[i] == side;
    return found;
}
