/* What the interpreter kernel reads: pieces, each of which is one job, one after the other.
 *
 *     fy_piece | operands | constants | steps
 *
 * A job is cut into tiles of rows and columns, and the steps run once for each tile. A reduced axis
 * is the rows. Of an array for the axes, only the job's own are there. */
#ifndef FY_INTERPRETER_FORMAT_H
#define FY_INTERPRETER_FORMAT_H

#define FY_MOST_AXES 16
/* On a CPU, a value that is the same in every element is held as this many copies. */
#define FY_CPU_RUN 32

typedef struct {
    int32_t bytes; /* to the next piece */
    int32_t rank;
    int32_t first_step; /* in bytes from the piece */
    int32_t step_count;
    int32_t tile_rows;
    int32_t tile_columns;
    int32_t last_rows; /* of the last tile on that axis */
    int32_t last_columns;
    int64_t tiles;
    int64_t counts[FY_MOST_AXES]; /* of tiles */
} fy_piece;

/* The offset and the steps from tile to tile count bytes, or for an index, positions. */
typedef struct {
    int64_t slot; /* which of the kernel's memories */
    int64_t offset;
    int64_t row_stride; /* in elements */
    int64_t column_stride;
    int64_t tile_steps[FY_MOST_AXES];
} fy_operand;

/* A place is one of these, plus an offset in bytes that is a multiple of 8. The first three lie in
 * the group's scratch memory, and the others count from the piece. */
#define FY_IN_BLOCK 0   /* the tile's elements, row after row */
#define FY_IN_ROW 1     /* one for each column */
#define FY_IN_OPERAND 2 /* the offset is that of the fy_operand */
#define FY_IN_RUN 4     /* copies of one element */
#define FY_IN_CONSTANT 6
#define FY_PLACE_KIND 7
#define FY_PLACE_IN_PIECE 2
#define FY_PLACE_REPEATS 4

/* What a step covers. The last three follow kernels/fused/order.h for the rows from `first_row`, of
 * which they take at most `most_rows`. Segment s has its lanes from row s of the step's `out`. */
#define FY_OVER_TILE 0
#define FY_OVER_ROW 1
#define FY_OVER_RUN 2
#define FY_OVER_LANES 3  /* the rows that fill the lanes first */
#define FY_OVER_ROUNDS 4 /* each turn joins the next rows to the lanes */
#define FY_OVER_TREE 5   /* each turn joins the upper half of the lanes to the lower */

/* A step's routine is one of these, or else the type of the loop's first input. */
#define FY_DO_MOVE 32   /* its operation is one of FY_ELEMENT_... */
#define FY_DO_GATHER 33 /* likewise, plus FY_WIDE_POSITIONS */
#define FY_DO_COUNT 34  /* the positions of an index */

#define FY_ELEMENT_BYTE 0
#define FY_ELEMENT_SHORT 1
#define FY_ELEMENT_INT 2
#define FY_ELEMENT_LONG 3
#define FY_ELEMENT_TWO_INTS 4
#define FY_ELEMENT_TWO_LONGS 5
#define FY_WIDE_POSITIONS 8
/* A loop's operation is one of the table's, or the first of these plus the type to cast to. The
 * second is for two steps of float arithmetic in one pass, outer(inner(a, b), c): it is added to 4
 * times the inner link, and the outer one. */
#define FY_CAST_TO 128
#define FY_JOINT 160
#define FY_LINK_ADD 0
#define FY_LINK_SUB 1
#define FY_LINK_MUL 2
#define FY_LINK_SUB_FROM 3 /* only the outer one */

typedef struct {
    uint8_t routine;
    uint8_t operation;
    uint8_t over;
    uint8_t turns;
    uint16_t first_row;
    uint16_t most_rows;
    int32_t element_bytes;
    int32_t out;
    int32_t inputs[3];
} fy_step;

#endif
