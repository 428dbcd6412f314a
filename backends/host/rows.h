/* The steps of a job that folds, over a block of whole rows. */
#ifndef FYI_HOST_ROWS_H
#define FYI_HOST_ROWS_H

#include "host/program.h"

typedef struct fyi_rows {
    const fyi_host_program *program;
    char *const *values;
    char *spare; /* a block */
    int rows;    /* of the block, which may have been turned */
    int columns;
} fyi_rows;

fyi_fold fyi_host_find_fold(const fyi_instruction_set *set, fyi_operation combine, fy_dtype dtype);

/* Whether any row needs the values that have this guard. */
bool fyi_rows_need(const fyi_rows *block, fyi_guard guard);

/* For a value that has inputs. */
void fyi_rows_compute(const fyi_rows *block, int value);

#endif
