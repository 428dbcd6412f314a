/* The precompiled loops that the host runs programs with, one set for each instruction set. */
#ifndef FYI_HOST_LOOPS_H
#define FYI_HOST_LOOPS_H

#include "codegen/operation.h"

/* A value that is the same in every element is held as this many copies, and a loop reads those
 * again for each run of this length. */
#define FYI_RUN 32

typedef void (*fyi_vector_function)(void);

typedef struct fyi_loop_call {
    void *out; /* may be an input of the same width */
    const void *inputs[3];
    int advances[3];              /* FYI_RUN, or 0 for an input that is the same everywhere */
    fyi_vector_function function; /* from the vector math library, for its loops */
} fyi_loop_call;

typedef void (*fyi_loop)(const fyi_loop_call *call, int count);

/* Reduces each row of a packed block to one result. */
typedef void (*fyi_fold)(void *results, int64_t stride, const void *values, int rows, int columns);

typedef void (*fyi_gather)(void *to, const void *from, int rows, int columns, int64_t row_stride,
                           int64_t column_stride);
typedef void (*fyi_scatter)(void *to, const void *from, int rows, int columns, int64_t row_stride,
                            int64_t column_stride, int streaming);
typedef void (*fyi_count)(void *to, int64_t first, int rows, int columns, int64_t row_stride,
                          int64_t column_stride);

typedef enum fyi_fold_kind {
    FYI_FOLD_ADD,
    FYI_FOLD_MUL,
    FYI_FOLD_MINIMUM,
    FYI_FOLD_MAXIMUM
} fyi_fold_kind;

/* The steps of a loop that computes second(first(a, b), c). SUB_FROM is only ever the second. */
typedef enum fyi_pair_step {
    FYI_PAIR_ADD,
    FYI_PAIR_SUB,
    FYI_PAIR_MUL,
    FYI_PAIR_SUB_FROM,
    FYI_PAIR_STEPS
} fyi_pair_step;

#define FYI_PAIR_COUNT (FYI_PAIR_SUB_FROM * FYI_PAIR_STEPS)

typedef struct fyi_type_moves {
    fyi_gather gather;
    fyi_scatter scatter;
    fyi_count count;
} fyi_type_moves;

typedef struct fyi_instruction_set {
    const char *name;
    int vector_bytes;
    const fyi_loop *const *loops;       /* by type, then by operation */
    const fyi_loop *const *casts;       /* by the new type, then by the old */
    const fyi_fold *const *folds;       /* by type, then by kind */
    const fyi_type_moves *const *moves; /* by type */
    const fyi_loop (
        *pairs)[FYI_PAIR_COUNT]; /* by f32 or f64, then first * FYI_PAIR_STEPS + second */
    /* Call a function of one or two vectors: by f32 or f64, then by arity. NULL if there are none.
     */
    const fyi_loop (*library_loops)[2];
    const char *library_prefix; /* what the library's names for this set begin and end with */
    const char *library_suffix;
} fyi_instruction_set;

/* The best set that the processor has, or the one that FERRY_CPU_ISA names if that is lower. */
const fyi_instruction_set *fyi_host_instruction_set(void);

/* The vector library's function for a LIBRARY operation on f32 or f64; NULL if it is not there. */
fyi_vector_function fyi_host_find_vector_function(fyi_operation operation, fy_dtype dtype);

typedef struct fyi_host_entry {
    const char *name;
    fy_dtype dtype;
    void (*run)(int64_t group, int64_t groups, const void *arguments, void *const *pointers);
} fyi_host_entry;

const fyi_host_entry *fyi_host_find_entry(const char *file, const char *name, fy_dtype dtype);

#endif
