/* The loops of fy_compute over a block of whole rows. With FY_PLAIN the block has been turned, and
 * each of the job's rows is one of its columns. */

#if FY_PLAIN
#define FY_ROW_COUNT columns
#define FY_OWN_ROW (i - row * columns)
#else
#define FY_ROW_COUNT rows
#define FY_OWN_ROW row
#endif

#define FY_EACH_ROW for (int i = 0; i < FY_ROW_COUNT; i++)

/* Left to itself, Clang gives a long body one vector at a time, whose steps wait for each other. */
#ifdef __clang__
#define FY_SEVERAL_VECTORS _Pragma("clang loop interleave_count(4)")
#else
#define FY_SEVERAL_VECTORS
#endif

/* FY_EACH_ELEMENT, a row of the block at a time. */
#define FY_EACH_IN_ROWS                                                    \
    for (int row = 0; row < rows; row++)                                   \
        for (int end = (row + 1) * columns, from = end - columns,          \
                 to = columns < FY_WHOLE ? end : end - columns % FY_WHOLE; \
             from < to; from = to < end ? end - FY_WHOLE : end, to = end)  \
    FY_SEVERAL_VECTORS for (int i = from; i < to; i++)

FY_FUNCTION int fy_some_row_has(const fy_bool_t *mask, int count, int side) {
    int found = 0;
    for (int i = 0; i < count; i++)
        found |= mask[i] == side;
    return found;
}
