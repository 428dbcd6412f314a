/* The arguments of the kernels that convolve and filter. */
#ifndef FY_SIGNAL_ARGUMENTS_H
#define FY_SIGNAL_ARGUMENTS_H

#define CONVOLVE_AXES 4
#define CONVOLVE_ITEM_OUTPUTS 4 /* on a GPU */

/* Output o is the sum over j of x[o + first + j] * taps[j], leaving out what lies beyond `length`.
 * Along an axis that is not convolved there is one tap, which may be each output's own. */
typedef struct {
    int64_t length;
    int64_t taps;
    int64_t outputs;
    int64_t first;
    int64_t x_stride;
    int64_t tap_stride;
    int64_t own_stride; /* of the taps, from one output to the next */
} convolve_axis;

/* Along the last axis, x is contiguous and all outputs share their taps. A row of outputs is cut
 * into pieces. */
typedef struct {
    convolve_axis axes[CONVOLVE_AXES];
    int64_t x_offset;
    int64_t tap_offset;
    int64_t out_offset;
    int64_t span; /* the outputs of a piece */
    int64_t row_pieces;
    int64_t pieces;
    int64_t chunk; /* on a CPU the pieces of a group, and on a GPU the work-items of a piece */
    int32_t adds;  /* to what the outputs hold */
    int32_t picks; /* only the outputs that are wanted; it adds too */
} convolve_arguments;

/* What a group of recur_lanes holds: a tile's samples, and the states of all its lines. */
#define RECUR_TILE_STEPS 256
#define RECUR_STATE_BYTES 8192
#define RECUR_VECTOR_BYTES 32 /* at most */
#define RECUR_LANES_ORDER 32  /* beyond which vectors along one line's state do better */

/* The samples are (outer, length, inner), and a line runs along the middle axis. The states are
 * (lines, sections, order), and the coefficients (sections, b and a, order + 1), with a[0] = 1. */
typedef struct {
    int64_t lines;
    int64_t length;
    int64_t inner;
    int64_t begin; /* the samples of this launch */
    int64_t end;
    int64_t sections;
    int64_t order; /* at least 1 */
    int64_t chunk; /* the lines of a group */
    int64_t steps; /* of a tile */
} recur_arguments;

#endif
