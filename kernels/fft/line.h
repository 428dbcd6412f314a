/* Where the lines of a pass lie, and the arithmetic on them. The file that includes this defines V,
 * a real or a vector with a lane for each line, and SPACE, the memory that lines are held in.
 *
 * A line is transformed in place, forwards, by decimation in frequency. That leaves it shuffled:
 * element k of the result is in row slots[k]. An inverse differs only in its tables. */
#include "fft/arguments.h"

#ifndef FY_FFT_LINE_H
#define FY_FFT_LINE_H

/* In elements. The counts are how many of the line's elements exist in each tensor. */
typedef struct {
    int64_t from;
    int64_t to;
    int64_t mirror;  /* of the line's last row, which the earlier ones follow */
    int64_t twiddle; /* its column in the table */
    int from_count;
    int to_count;
    int mirror_count;
    int ends[2]; /* the rows of the ends of half a spectrum, or -1 */
} fft_place;

/* How many of `first`, `first + step` and so on lie before `end`. */
FY_FUNCTION int fft_count_before(int64_t end, int64_t first, int64_t step, int most) {
    return (int)FY_MAX(FY_MIN((end - first + step - 1) / step, (int64_t)most), (int64_t)0);
}

/* The two ends of half a spectrum mirror themselves, and so are real. Unless the reals are packed,
 * they come from twice the real part of the padded half's transform, and the ends are halved. */
FY_FUNCTION float fft_share_of_ends(const fft_arguments *a) {
    return a->hermitian && !a->packed ? 0.5f : 1.0f;
}

/* Gives the position of the column's first row in the half spectrum. The place's `mirror` is left
 * as a position too. */
FY_FUNCTION int64_t fft_place_in_half(const fft_arguments *a, int64_t column, fft_place *place) {
    const int kept = a->real_points / 2 + 1;
    const int64_t step = a->reads_mirror ? a->input_step : a->output_step;
    const int64_t held = a->reads_mirror ? a->input_count : a->output_length;
    const int residue = (int)(column % kept);
    const int64_t first = column / kept * a->real_points + residue;
    place->mirror = step - first;
    /* The mirror of such a column is another that the pass computes. */
    if (a->reads_mirror || (residue != 0 && 2 * residue != a->real_points))
        place->mirror_count =
            fft_count_before(FY_MIN(held, (a->points + 1) / 2), place->mirror, step, a->length);
    if (a->reads_mirror && first == 0)
        place->ends[0] = 0;
    if (a->reads_mirror && a->points % 2 == 0 && a->points / 2 % step == first)
        place->ends[1] = (int)(a->points / 2 / step);
    return first;
}

FY_FUNCTION fft_place fft_place_of(const fft_arguments *a, int64_t line) {
    int64_t outer = a->inner == 1 ? line : line / a->inner;
    int64_t inner = line - outer * a->inner;
    fft_place place = {0, 0, 0, 0, (int)a->input_count, (int)a->output_length, 0, {-1, -1}};
    int64_t from = 0;
    int64_t to = 0;
    if (a->columns > 1) {
        from = outer % a->columns;
        outer /= a->columns;
        place.twiddle = from % a->span;
        to = (from - place.twiddle) * a->output_rows + place.twiddle;
        if (a->reads_mirror || a->writes_mirror) {
            const int64_t first = fft_place_in_half(a, from, &place);
            from = a->reads_mirror ? first : from;
            to = a->reads_mirror ? to : first;
        }
        place.from_count = fft_count_before(a->input_count, from, a->input_step, 2 * a->length);
        place.to_count = fft_count_before(a->output_length, to, a->output_step, a->output_rows);
    }
    place.from = (outer * a->input_length + from) * a->inner + inner;
    place.to = (outer * a->output_length + to) * a->inner + inner;
    place.mirror += outer * (a->reads_mirror ? a->input_length : a->output_length);
    place.mirror = place.mirror * a->inner + inner;
    if (a->hermitian) {
        place.ends[0] = 0;
        place.ends[1] = a->packed ? a->length : -1;
    }
    return place;
}

/* A GPU keeps an array in registers only if each index is a constant. */
#if FY_GPU_SHAPED
#define FFT_PAIRS (FFT_RADIX_LIMIT / 2)
#define FFT_EACH_PAIR(first) FY_UNROLL for (int j = first; j < FFT_PAIRS; j++) if (j < radix / 2)
#else
#define FFT_PAIRS (FFT_LARGEST_RADIX / 2)
#define FFT_EACH_PAIR(first) for (int j = first; j < radix / 2; j++)
#endif

#define Z FY_NAME(fft_complex)
#endif

typedef struct {
    V real;
    V imag;
} Z;

FY_FUNCTION R FY_NAME(fft_scale)(const fft_arguments *a) {
#if FY_BITS == 64
    return fy_f64_of_bits(a->scale_bits);
#else
    return fy_f32_of_bits((uint32_t)a->scale_bits);
#endif
}

FY_FUNCTION Z FY_NAME(fft_make)(V real, V imag) {
    Z z = {real, imag};
    return z;
}

#ifndef PLUS
#define MAKE FY_NAME(fft_make)
#define PLUS(a, b) MAKE((a).real + (b).real, (a).imag + (b).imag)
#define MINUS(a, b) MAKE((a).real - (b).real, (a).imag - (b).imag)
#define PLUS_I(a, b) MAKE((a).real - (b).imag, (a).imag + (b).real)
#define MINUS_I(a, b) MAKE((a).real + (b).imag, (a).imag - (b).real)
#define SCALED(a, by) MAKE((a).real *(by), (a).imag *(by))
#define TIMES(a, x, y) MAKE((a).real *(x) - (a).imag * (y), (a).real * (y) + (a).imag * (x))
/* Stores output k of a butterfly, turned by its root. */
#define PUT(k, value) FY_NAME(fft_put)(at + (k)*stride, value, roots, (k)*step)
#endif

/* `roots` has the 2 * length roots of unity, clockwise, as pairs of reals. */
FY_FUNCTION void FY_NAME(fft_put)(SPACE Z *to, Z value, FY_GLOBAL const R *roots, int root) {
    if (root != 0) {
        R x = roots[2 * root];
        R y = roots[2 * root + 1];
        value = TIMES(value, x, y);
    }
    to->real = value.real;
    to->imag = value.imag;
}

/* Each output is a sum over the pairs of inputs that mirror each other. */
FY_FUNCTION void FY_NAME(fft_odd_butterfly)(int radix, int length, SPACE Z *at, int stride,
                                            FY_GLOBAL const R *roots, int step) {
    Z sums[FFT_PAIRS];
    Z differences[FFT_PAIRS];
    Z first = at[0];
    Z total = first;
    FFT_EACH_PAIR(0) {
        Z a = at[(j + 1) * stride];
        Z b = at[(radix - 1 - j) * stride];
        sums[j] = PLUS(a, b);
        differences[j] = MINUS(a, b);
        total = PLUS(total, sums[j]);
    }
    PUT(0, total);
    int unit = 4 * length / radix;
    for (int k = 1; k <= radix / 2; k++) {
        Z even = PLUS(first, SCALED(sums[0], roots[k * unit]));
        Z odd = SCALED(differences[0], roots[k * unit + 1]);
        int power = k;
        FFT_EACH_PAIR(1) {
            power += power + k >= radix ? k - radix : k;
            even = PLUS(even, SCALED(sums[j], roots[power * unit]));
            odd = PLUS(odd, SCALED(differences[j], roots[power * unit + 1]));
        }
        PUT(k, PLUS_I(even, odd));
        PUT(radix - k, MINUS_I(even, odd));
    }
}

/* Transforms `radix` rows that lie `stride` apart, and turns output k by root k * step. */
FY_FUNCTION void FY_NAME(fft_butterfly)(int radix, int length, SPACE Z *at, int stride,
                                        FY_GLOBAL const R *roots, int step) {
    if (radix == 4) {
        Z a = PLUS(at[0], at[2 * stride]);
        Z b = MINUS(at[0], at[2 * stride]);
        Z c = PLUS(at[stride], at[3 * stride]);
        Z d = MINUS(at[stride], at[3 * stride]);
        PUT(0, PLUS(a, c));
        PUT(1, MINUS_I(b, d));
        PUT(2, MINUS(a, c));
        PUT(3, PLUS_I(b, d));
    } else if (radix < 3) { /* with ==, Clang makes a 5-bit switch that Oclgrind gets wrong */
        Z difference = MINUS(at[0], at[stride]);
        PUT(0, PLUS(at[0], at[stride]));
        PUT(1, difference);
    } else {
        FY_NAME(fft_odd_butterfly)(radix, length, at, stride, roots, step);
    }
}

/* Turns elements k and length - k of the spectrum of packed reals into those of the reals' own
 * spectrum, doubled; or, for a Hermitian input, the other way. Row `length` is used too. */
FY_FUNCTION void FY_NAME(fft_repack)(const fft_arguments *a, SPACE Z *line, int k,
                                     FY_GLOBAL const R *roots, FY_GLOBAL const int *slots) {
    int near = a->hermitian ? k : slots[k];
    int far = a->hermitian ? a->length - k : slots[a->length - k];
    Z x = line[near];
    Z y = line[k == 0 && !a->hermitian ? near : far];
    Z sum = MAKE(x.real + y.real, x.imag - y.imag);
    Z difference = MAKE(x.real - y.real, x.imag + y.imag);
    R real = roots[2 * k + 1];
    R imag = a->hermitian ? roots[2 * k] : -roots[2 * k];
    Z turned = TIMES(difference, real, imag);
    line[far] = MAKE(sum.real - turned.real, turned.imag - sum.imag);
    line[near] = PLUS(sum, turned);
}
