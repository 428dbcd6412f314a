/* The arguments of a kernel that runs a batch, after its memories. The first memory begins with the
 * pieces. Several groups share the tiles of one piece; several pieces have one group. */
#ifndef FY_BATCH_ARGUMENTS_H
#define FY_BATCH_ARGUMENTS_H

typedef struct {
    int64_t piece_count;
    int64_t first_tile;
    int64_t end_tile;      /* may lie beyond the last */
    int64_t scratch;       /* where the first group's begins, in the first memory */
    int64_t scratch_bytes; /* of each group */
} fy_batch_arguments;

#endif
