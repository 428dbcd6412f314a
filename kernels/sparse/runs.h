/* Making a CSR matrix whose size is not known. Each work-item drafts a run of its entries, at a
 * place that has room for the most that there could be. A scan of the runs' lengths then says where
 * each belongs. A run may begin and end within a row, so long rows are shared out too. */
#ifndef FY_SPARSE_RUNS_H
#define FY_SPARSE_RUNS_H

#define RUNS_GPU_LANES 8 /* the work-items that move a run to its place */

/* The draft is one list of i64. It begins with the values, and the other parts follow. */
typedef struct {
    int64_t rows;
    int64_t runs;
    int64_t share;      /* a run's steps, as its kernel counts them */
    int64_t columns_at; /* in the draft */
    int64_t ends_at;    /* for each row an i32: where it ends, within the run that finishes it */
    int64_t records_at; /* three lists by run: its length, its place, and the rows finished */
    int64_t bands;      /* the number of diagonals */
    uint64_t mask;      /* the bits of a value of which some are set if it is not zero */
    int32_t words;      /* of 4 bytes, in a value */
    int32_t wide;       /* the columns are i64, not i32 */
    int32_t subtracts;
    int32_t padding;
} sparse_runs_arguments;

/* A diagonal has values[base + step * (row - first)] in `length` rows from `first` on. */
typedef struct {
    int64_t offset;
    int64_t first;
    int64_t length;
    int64_t base;
    int64_t step;
} sparse_band;

typedef struct {
    int64_t first; /* row */
    int64_t length;
    int64_t offset;
    int64_t share; /* the rows of a work-item */
    int32_t words;
    int32_t wide;
} sparse_diagonal_arguments;

enum {
    TRANSPOSE_COUNT,
    TRANSPOSE_SCAN,
    TRANSPOSE_PLACE
};

typedef struct {
    int64_t rows;
    int64_t columns;
    int64_t parts; /* of the entries, each with a row in the table */
    int32_t words;
    int32_t stage;
} sparse_transpose_arguments;

#define RUNS_ITEM (work.group * work.items + work.item)
#define RUNS_ENDS(draft) ((FY_GLOBAL int32_t *)((draft) + a.ends_at))
#define RUNS_LENGTHS(draft) ((draft) + a.records_at)
#define RUNS_PLACES(draft) (RUNS_LENGTHS(draft) + a.runs)
#define RUNS_FINISHED(draft) (RUNS_PLACES(draft) + a.runs)
#define RUNS_RECORD(draft, run, place, end, row)                                    \
    (RUNS_LENGTHS(draft)[run] = (end) - (place), RUNS_PLACES(draft)[run] = (place), \
     RUNS_FINISHED(draft)[run] = (row))

#endif
