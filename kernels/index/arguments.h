/* The arguments of the gather and scatter kernels. */
#ifndef FY_INDEX_ARGUMENTS_H
#define FY_INDEX_ARGUMENTS_H

#define INDEX_AXES 16
/* The GPU shape takes more only if INDEX_MANY_AXES is defined. */
#define INDEX_FEW_AXES 4
/* The partial sums that a work-item joins in one pass over sorted indices. */
#define INDEX_RADIX 256
/* The table of index/tally.h, and its size for integers of some width. */
#define TALLY_SLOTS 2048
#define TALLY_BYTES(width) (TALLY_SLOTS * ((width) == 8 ? 12 : 8))

/* What happens to an element and a value that meet. */
#define INDEX_SCATTER 0
#define INDEX_ADD 1
#define INDEX_MULTIPLY 2
#define INDEX_MAXIMUM 3
#define INDEX_MINIMUM 4
#define INDEX_GATHER 5

/* The values are numbered in row-major order. Each has a place in x, which its index moves on by a
 * multiple of `stride`. Two values can meet in x only if they are among the `steps` of one lane,
 * whose numbers lie `inner` apart. */
typedef struct {
    int64_t shape[INDEX_AXES]; /* these four begin with the last axis */
    int64_t x_strides[INDEX_AXES];
    int64_t index_strides[INDEX_AXES];
    int64_t value_strides[INDEX_AXES];
    int64_t count; /* of values */
    int64_t x_offset;
    int64_t length; /* of the indexed axis */
    int64_t stride;
    int64_t lift; /* what a negative index gains: `length` to wrap, 0 to clip */
    int64_t steps;
    int64_t inner;
    int64_t turns;      /* that each work-item takes */
    int64_t owners;     /* CPU shape: groups that take the same values, each for a part of x */
    int64_t near_bytes; /* CPU shape: an x of up to so many is taken to be in a cache */
    int64_t index_step; /* sorted indices: the stride from one step to the next */
    int64_t reach;      /* sorted indices: the steps that each partial sum covers so far */
    int32_t rank;       /* at least 2 */
    int32_t wide;       /* the indices are i64, not i32 */
    int32_t action;
    int32_t is_signed; /* integers are, though the kernel's type is not */
} index_arguments;

typedef struct {
    int64_t count; /* of positions to write */
    int64_t length;
    int64_t turns;
} expand_arguments;

typedef struct {
    int64_t count; /* of indices */
    int64_t lowest;
    int64_t highest;
    int64_t turns;
} check_arguments;

#endif
