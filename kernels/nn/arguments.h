/* What the kernels of layers take. Strides count elements. */
#ifndef FY_NN_ARGUMENTS_H
#define FY_NN_ARGUMENTS_H

/* The pairs of a row that one unit of work turns, on a CPU. */
#define ROTARY_CPU_RUN 64

/* Rows lie along three axes. Those along `shared` have one position, and so one sine and cosine. */
typedef struct {
    int64_t outer;
    int64_t inner;
    int64_t shared;
} rotary_axes;

typedef struct {
    rotary_axes lengths;
    rotary_axes x;
    rotary_axes out;
    rotary_axes positions;
    int64_t elements;
    int64_t pairs;
    uint64_t start;
    uint64_t ratio; /* of a pair's frequency to the one before, times 2^64 */
    /* A unit is a run of pairs, or of the elements after them, in up to `sharers` rows. */
    int64_t turned_runs;
    int64_t runs;
    int64_t sharers;
    int64_t bundles; /* of that many rows, along `shared` */
    int64_t units;
    int64_t chunk; /* the units of a group */
    int64_t interleaved;
    int32_t reads_positions; /* or else their strides give the positions themselves */
    int32_t frequency_bits;  /* 32 or 64, or 0 to use the ratio */
} rotary_arguments;

/* How keys, values and masks are stored. */
#define ATTENTION_PLAIN 0 /* as T */
#define ATTENTION_F16 1
#define ATTENTION_BF16 2
#define ATTENTION_BOOL 3
#define ATTENTION_ABSENT 4

/* The rows and the keys that a CPU takes at a time, and the columns that it merges. */
#define ATTENTION_CPU_ROWS 48
#define ATTENTION_CPU_KEYS 96
#define ATTENTION_CPU_RUN 64

typedef struct {
    int64_t batch;
    int64_t head;
    int64_t row;
} attention_strides;

/* The rows of a key head are its queries, each for all the heads that it serves. A task is a tile
 * of those rows, a chunk of the values' columns, and a part of the keys. */
typedef struct {
    attention_strides queries;
    attention_strides keys;
    attention_strides values;
    attention_strides mask;
    int64_t mask_column;
    int64_t length_stride; /* from one batch to the next */
    int64_t out_stride;
    int64_t key_heads;
    int64_t sharers; /* the heads that a key head serves */
    int64_t query_count;
    int64_t key_count;
    int64_t width;
    int64_t value_width;
    int64_t tile_rows;
    int64_t tiles;
    int64_t chunk_columns;
    int64_t chunks;
    int64_t parts;
    int64_t first_key; /* of this launch */
    int64_t end_key;
    int64_t count; /* of tasks, or when merging of runs of the result */
    int64_t group_share;
    uint64_t scale_bits; /* of a T */
    int32_t key_format;
    int32_t value_format;
    int32_t mask_format;
    int32_t has_lengths;
    int32_t causal;
    int32_t keeps_states; /* for a later launch, in place of writing the result */
} attention_arguments;

/* Where a row lies in each operand. */
typedef struct {
    int64_t query;
    int64_t mask;
    int64_t out;
    int64_t state;
    int64_t end; /* of the keys that it may see */
} attention_row;

#endif
