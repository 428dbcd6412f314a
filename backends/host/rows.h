/* The steps of a job that folds, over a block of whole rows. */
#ifndef FYI_HOST_ROWS_H
#define FYI_HOST_ROWS_H

#include "host/program.h"

typedef struct fyi_rows {
    const fyi_host_program *program;
    char *const *values;
    char *spare; /* a block */
    int rows;
    int columns;
} fyi_rows;

fyi_fold fyi_host_find_fold(const fyi_instruction_set *set, fyi_operation combine, fy_dtype dtype);

/* Computes a value that has inputs, unless no row needs it, and tells whether it did. */
bool fyi_rows_compute(const fyi_rows *block, int value);

#endif
