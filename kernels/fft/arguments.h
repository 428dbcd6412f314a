/* One pass of a transform along the middle axis of [outer][points][inner].
 *
 * The points form `length` rows of `columns`. Each column of each outer and inner index is a line,
 * which the pass loads, transforms in fast memory, and stores where Stockham's scheme wants it. A
 * short transform is one pass with one column.
 *
 * A real transform has one pass whose lines are real: the first on the way to half a spectrum, and
 * the last on the way back. Only half of such a line's spectrum is kept, so the other passes have
 * half as many columns. The one that meets the whole transform's half spectrum finds the later rows
 * of its lines in the *mirror*: backwards and conjugated, where the lines left out would lie. */
#ifndef FY_FFT_ARGUMENTS_H
#define FY_FFT_ARGUMENTS_H

#define FFT_LARGEST_RADIX 31
#define FFT_LARGEST_SMALL_RADIX 7 /* a GPU needs far fewer registers up to here */
/* The radices of up to 12 stages share a word, as an indexed array would keep a GPU's arguments out
 * of its registers. */
#define FFT_RADIX_BITS 5
#define FFT_RADIX(a, stage) ((int)((a)->radices >> (stage)*FFT_RADIX_BITS) & FFT_LARGEST_RADIX)

/* The most lines that the CPU shape takes at once, and the bytes of one element of them all. */
#define FFT_CPU_LANES 8
#define FFT_CPU_ROW_BYTES 64

/* The GPU shape's local memory holds the places of its lines, then their elements. */
#define FFT_GPU_LINES 128
#define FFT_GPU_PLACE_BYTES 56
#define FFT_GPU_DATA_BYTES 20480

typedef struct {
    int64_t lines;
    int64_t lines_per_group;
    int64_t inner;
    int64_t columns;
    int64_t span;       /* the product of the rows that the earlier passes stored */
    int64_t points;     /* of the whole transform */
    int64_t input_step; /* along the axis, from row to row */
    int64_t output_step;
    int64_t input_length;  /* of the input's axis */
    int64_t input_count;   /* how much of it to read; zeros follow */
    int64_t output_length; /* later points are dropped */
    uint64_t scale_bits;   /* of a real that multiplies the output */
    uint64_t radices;
    int length;
    int output_rows;
    int real_points; /* of a line of the real pass */
    int reads_mirror;
    int writes_mirror;
    int input_parts; /* 1 for reals, 2 for complex numbers */
    int output_parts;
    int hermitian; /* each line of the input is half a spectrum */
    int packed;    /* each two reals count as one complex number, so `length` is half the points */
    /* Row r's twiddle factor is the product of table rows r mod 2^fine_bits and
     * 2^fine_bits + r / 2^fine_bits. A table row has `span` elements. */
    int fine_bits;
    int twiddle_rows; /* 0 in the first pass */
    int stage_count;
} fft_arguments;

#endif
