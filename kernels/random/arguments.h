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
    int32_t words;   /* of 32 bits, that an element takes: 1, 2 or 4 */
    int32_t digits;  /* the precision of a float type, in bits */
    int32_t normal;
    int32_t unused;
} random_arguments;

#endif
