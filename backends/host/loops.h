/* The precompiled loops that the host runs programs with, one set for each instruction set. */
#ifndef FYI_HOST_LOOPS_H
#define FYI_HOST_LOOPS_H

#include "codegen/operation.h"

/* A value that is the same in every element is held as this many copies, and a loop reads those
 * again for each run of this length. */
#define FYI_RUN 32

typedef void (*fyi_vector_function)(void);

#define FYI_LOOP_INPUTS 4

typedef struct fyi_loop_call {
    void *out;
    const void *inputs[FYI_LOOP_INPUTS];
    int advances[FYI_LOOP_INPUTS]; /* FYI_RUN, or 0 for an input that is the same everywhere */
    fyi_vector_function function;  /* from the vector math library, for its loops */
} fyi_loop_call;

/* If a count above FYI_RUN leaves a part of a run, the last run overlaps the one before it. For any
 * other count the output may be an input of the same width. */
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

/* One of the arithmetic steps in a joint loop. Each takes x, and y if it has two operands. */
typedef enum fyi_link {
    FYI_LINK_NONE,
    FYI_LINK_ADD,
    FYI_LINK_SUB,
    FYI_LINK_SUB_FROM, /* y - x */
    FYI_LINK_MUL,
    FYI_LINK_DIV,
    FYI_LINK_NEGATIVE,
    FYI_LINK_SQUARE,
    FYI_LINK_MINIMUM,
    FYI_LINK_MAXIMUM,
    FYI_LINK_COUNT
} fyi_link;

/* A joint loop over a, b, c and d is a chain, third(second(first(a, b), c), d), or a fork,
 * third(first(a, b), second(c, d)). */
#define FYI_FORM(forks, first, second, third) \
    ((((forks)*FYI_LINK_COUNT + (first)) * FYI_LINK_COUNT + (second)) * FYI_LINK_COUNT + (third))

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
    /* The loop of an FYI_FORM for f32, or for f64 if `wide`; NULL if there is none. */
    fyi_loop (*find_joint)(int form, bool wide);
    /* By type, then floor_divide or remainder, for a divisor that is the same everywhere. */
    const fyi_loop (*divisions)[2];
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

#endif
