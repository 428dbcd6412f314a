/* The interpreter's routines that only move elements, whatever their type. */

/* Complex numbers are aligned only as their parts are. */
typedef struct {
    uint32_t parts[2];
} fy_two_ints;
typedef struct {
    uint64_t parts[2];
} fy_two_longs;

#define FY_EACH_WIDTH(X)                \
    X(FY_ELEMENT_BYTE, uint8_t)         \
    X(FY_ELEMENT_SHORT, uint16_t)       \
    X(FY_ELEMENT_INT, uint32_t)         \
    X(FY_ELEMENT_LONG, uint64_t)        \
    X(FY_ELEMENT_TWO_INTS, fy_two_ints) \
    X(FY_ELEMENT_TWO_LONGS, fy_two_longs)

/* Rows and columns in memory, with strides in elements. */
typedef struct {
    FY_GLOBAL char *first;
    int64_t row_stride;
    int64_t column_stride;
} fy_plane;

#define FY_CELL(Type, plane, row, column) \
    ((FY_GLOBAL Type *)plane##_first)[(row)*plane##_rows + (column)*plane##_columns]

#if FY_GPU_SHAPED
#define FY_MOVE_CASE(width, Type)                                                        \
    case width:                                                                          \
        FY_SHARE(k, (rows) * (columns)) {                                                \
            const int row = k / columns;                                                 \
            FY_CELL(Type, to, row, k % columns) = FY_CELL(Type, from, row, k % columns); \
        }                                                                                \
        break;
#else
#define FY_MOVE_ROWS(Type, SHARE, to_step, from_step)              \
    FY_NO_UNROLL                                                   \
    for (int row = 0; row < rows; row++) {                         \
        FY_GLOBAL Type *to = &FY_CELL(Type, to, row, 0);           \
        FY_GLOBAL const Type *from = &FY_CELL(Type, from, row, 0); \
        SHARE(k, columns) {                                        \
            to[k * (to_step)] = from[k * (from_step)];             \
        }                                                          \
    }
#define FY_MOVE_CASE(width, Type)                                         \
    case width:                                                           \
        if (to_columns == 1 && from_columns == 1) {                       \
            FY_MOVE_ROWS(Type, FY_SHARE, 1, 1)                            \
        } else if (to_columns == 1 && from_columns == 0) {                \
            FY_MOVE_ROWS(Type, FY_SHARE, 1, 0)                            \
        } else {                                                          \
            FY_MOVE_ROWS(Type, FY_SCALAR_SHARE, to_columns, from_columns) \
        }                                                                 \
        break;
#endif

FY_SLOW_FUNCTION void fy_move_cells(int width, FY_GLOBAL char *FY_RESTRICT to_first,
                                    int64_t to_rows, int64_t to_columns,
                                    FY_GLOBAL const char *FY_RESTRICT from_first, int64_t from_rows,
                                    int64_t from_columns, int rows, int columns, int item,
                                    int items) {
    switch (width) { FY_EACH_WIDTH(FY_MOVE_CASE) }
}

FY_FUNCTION void fy_move(int width, fy_plane to, fy_plane from, int rows, int columns, int item,
                         int items) {
    /* A CPU's inner loop should be long. */
    const int turns = !FY_GPU_SHAPED && columns < 8 && rows > columns;
    fy_move_cells(width, to.first, turns ? to.column_stride : to.row_stride,
                  turns ? to.row_stride : to.column_stride, from.first,
                  turns ? from.column_stride : from.row_stride,
                  turns ? from.row_stride : from.column_stride, turns ? columns : rows,
                  turns ? rows : columns, item, items);
}

#define FY_GATHER_CASE(width, Type)                                                              \
    case width:                                                                                  \
        FY_SCALAR_SHARE(k, count) {                                                              \
            const int64_t position = operation & FY_WIDE_POSITIONS ? FY_READ(int64_t, first, k)  \
                                                                   : FY_READ(int32_t, first, k); \
            ((FY_GLOBAL Type *)out)[k] = ((FY_GLOBAL const Type *)second)[position];             \
        }                                                                                        \
        break;

FY_SLOW_FUNCTION void fy_gather_cells(FY_LOOP_PARAMETERS) {
    switch (operation & ~FY_WIDE_POSITIONS) { FY_EACH_WIDTH(FY_GATHER_CASE) }
}

FY_SLOW_FUNCTION void fy_count_cells(int width, FY_GLOBAL char *out, int64_t position,
                                     int64_t row_stride, int64_t column_stride, int rows,
                                     int columns, int item, int items) {
    FY_NO_UNROLL
    for (int row = 0; row < rows; row++, position += row_stride) {
        FY_GLOBAL int64_t *wide = (FY_GLOBAL int64_t *)out + row * columns;
        FY_GLOBAL int32_t *narrow = (FY_GLOBAL int32_t *)out + row * columns;
        FY_SHARE(k, width == FY_ELEMENT_LONG ? columns : 0) {
            wide[k] = position + k * column_stride;
        }
        FY_SHARE(k, width == FY_ELEMENT_LONG ? 0 : columns) {
            narrow[k] = (int32_t)(position + k * column_stride);
        }
    }
}
