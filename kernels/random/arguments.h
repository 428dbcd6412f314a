#ifndef FY_RANDOM_ARGUMENTS_H
#define FY_RANDOM_ARGUMENTS_H

/* Philox blocks that a work-item makes at a time: enough on a CPU to vectorise over. */
#define RANDOM_CPU_BLOCKS 64

/* Block i has the key `seed` and the 128-bit counter (counter + i, stream), low words first. */
typedef struct {
    uint64_t seed;
    uint64_t stream;
    uint64_t counter;
    int64_t count;   /* of elements */
    int64_t turns;   /* that each work-item takes */
    uint64_t lowest; /* of the integers */
    uint64_t span;   /* the highest integer less the lowest */
    int32_t words;   /* of 32 bits, that an element takes: 1, 2 or a multiple of 4 */
    int32_t digits;  /* the precision of a float type, in bits */
    int32_t normal;
    int32_t unused;
} random_arguments;

/* The structs below end with those arguments, which is where a replay renews them. */

/* The blocks that an element of a rejection sampler owns: one for each attempt. The worst case
 * accepts 23% of its attempts, so they run out with a probability of 1e-29. */
#define REJECTION_ATTEMPTS 256

#define REJECTION_GAMMA 0
#define REJECTION_VON_MISES 1
#define REJECTION_ZIPF 2
#define REJECTION_POISSON 3
#define REJECTION_BINOMIAL 4
#define REJECTION_HYPERGEOMETRIC 5

typedef struct {
    int64_t method;
    int64_t strides[3]; /* of the parameters: 0 or 1 */
    random_arguments draw;
} sampler_arguments;

/* The blocks that make the key of one permutation: one for every two rounds. */
#define PERMUTATION_BLOCKS 8

/* A value below `length` is a low part of `low_bits`, and a high part below `high_range`. The
 * draw's elements are the rows. */
typedef struct {
    int64_t length;
    int64_t width; /* of a row */
    int64_t groups_a_row;
    uint32_t low_bits;
    uint32_t high_range;
    random_arguments draw;
} permutation_arguments;

#endif
