/* The arguments of the kernels that number connected components. */
#ifndef FY_LABEL_ARGUMENTS_H
#define FY_LABEL_ARGUMENTS_H

/* A pixel's earlier neighbours lie in four rows, three in each, and to its left. Those are the
 * first 13 elements of a 3x3x3 structure, in order. */
#define LABEL_ROWS 4
#define LABEL_LEFT 12
#define LABEL_ROW_DEPTH(row) ((row) / 3 - 1)
#define LABEL_ROW_HEIGHT(row) ((row) % 3 - 1)

/* A GPU's group takes a tile or a chunk of so many pixels. */
#define LABEL_TILE 1024
#define LABEL_WORD_BYTES 16 /* of a CPU's record of 64 pixels */

typedef struct {
    int64_t lengths[3];
    int64_t structure; /* a bit for each earlier neighbour */
    int64_t parts;     /* strips, tiles or chunks in an image */

    int64_t strip_rows;
    int64_t row_words;
    int64_t row_runs; /* the most that a row can have */

    int64_t tile_bits[3]; /* the logarithms of a tile's sides */
} label_arguments;

#endif
