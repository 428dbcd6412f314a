/* Sorts run on the rows of a row-major matrix, whose elements they see as unsigned integers. */
#ifndef FY_SORT_ARGUMENTS_H
#define FY_SORT_ARGUMENTS_H

#define SORT_DIGIT_BITS 11 /* the most that a radix pass takes */
#define SORT_LANES 8       /* short rows that a CPU sorts side by side */
#define SORT_MOST_KEPT 256 /* of a CPU's chunk, when only the best are wanted */

/* The elements of one of a GPU's work-items. Their group holds them all in local memory, with gaps
 * that keep the work-items in different banks. */
#define SORT_GPU_EACH(bytes) ((bytes) == 8 ? 8 : 16)
#define SORT_PADDED(slot) ((slot) + ((slot) >> 5))

/* A GPU's radix pass. An odd share of a tile keeps the work-items in different banks. */
#define RADIX_GPU_BITS 8
#define RADIX_DIGITS (1 << RADIX_GPU_BITS)
#define RADIX_GPU_EACH(bytes) ((bytes) == 8 ? 11 : 15)
/* Counts are kept several times over, so that few work-items wait for a common digit's. */
#define RADIX_COPIES 8
#define RADIX_COPY_WORDS (RADIX_DIGITS + 1)
/* The counts of so few chunks are added up by each group that needs them, with no launch. */
#define RADIX_FEW_CHUNKS 16
#define RADIX_SCAN_DIGITS(items) ((items) < 8 ? (items) : 8) /* for a group */

/* How an element's bits become a key: see sort/key.h. */
typedef struct {
    uint64_t infinity; /* its bits, or 0 for an integer type */
    uint64_t flip;     /* bits to invert */
    uint64_t least;    /* taken from an integer's key, so that the keys need fewer bits */
} sort_order;

/* What goes with the elements. */
#define SORT_NO_POSITIONS 0
#define SORT_NEW_POSITIONS 1   /* each one's place in its row */
#define SORT_GIVEN_POSITIONS 2 /* those of an earlier step */

typedef struct {
    sort_order order;
    int64_t rows;
    int64_t length;
    int64_t chunk;       /* elements of a row that are taken together */
    int64_t chunks;      /* in a row */
    int64_t each;        /* rows or chunks for a group */
    int64_t kept;        /* of each chunk */
    int64_t kept_length; /* of a row of the result */
    int32_t shift;       /* of a radix pass's digit */
    int32_t digit_bits;
    int32_t positions;
    int32_t is_last_pass;
} sort_arguments;

#endif
