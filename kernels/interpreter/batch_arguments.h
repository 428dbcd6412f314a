/* The arguments of a kernel that runs a batch, after its memories. Several groups share the tiles
 * of one piece; several pieces have one group.
 *
 * The first memory begins with the pieces, unless they are short enough to come here, which saves
 * an upload. Each group then copies them to the end of its scratch memory. */
#ifndef FY_BATCH_ARGUMENTS_H
#define FY_BATCH_ARGUMENTS_H

/* With 31 memories, the arguments stay within the 1,024 bytes that every driver takes. */
#define FY_CARRIED_BYTES 704

typedef struct {
    int32_t piece_count;
    int32_t carried_bytes; /* 0 if the pieces were uploaded */
    int64_t first_tile;
    int64_t end_tile;      /* may lie beyond the last */
    int64_t scratch;       /* where the first group's begins, in the first memory */
    int64_t scratch_bytes; /* of each group */
    int64_t carried[FY_CARRIED_BYTES / 8];
} fy_batch_arguments;

#endif
