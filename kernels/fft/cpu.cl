/* A pass in the CPU shape: each lane of a vector carries one line, in a workspace that stays in the
 * cache. */
/* host types: f32 f64 */
#include "fft/lanes.h"

#include "fft/line.h"

#ifndef FY_FFT_CPU
#define FY_FFT_CPU

/* The processor does not foresee long strides. */
#define STRIDES_AHEAD 8

/* A block of lines in a tensor, counted in reals. */
typedef struct {
    int64_t offsets[FFT_CPU_LANES];
    int counts[FFT_CPU_LANES];
    int64_t step; /* between the elements of a line */
    int parts;
    int spread; /* real q of a line is part q * spread of its rows */
    int common; /* the least of the counts */
    int adjacent;
} fft_block;

FY_FUNCTION fft_block fft_begin_block(int64_t step, int parts, int packed) {
    fft_block block = {{0}, {0}, step * parts, parts, parts == 1 && !packed ? 2 : 1, 1 << 30, 1};
    return block;
}

FY_FUNCTION void fft_add_lane(fft_block *block, int lane, int64_t offset, int count) {
    block->offsets[lane] = offset * block->parts;
    block->counts[lane] = count * block->parts;
    block->common = FY_MIN(block->common, block->counts[lane]);
    block->adjacent &= block->offsets[lane] == block->offsets[0] + lane * block->parts;
}

/* From the start of a line to its real q. */
FY_FUNCTION int64_t fft_offset_of(const fft_block *block, int q) {
    int pairs = block->parts - 1;
    return (q >> pairs) * block->step + (q & pairs);
}

FY_FUNCTION int fft_slot_of(FY_GLOBAL const int *slots, int part) {
    return 2 * slots[part >> 1] + (part & 1);
}
#endif

/* Where the lines have nothing, the first `rows` rows get zeros. */
FY_SLOW_FUNCTION void FY_NAME(fft_gather)(FY_GLOBAL V *to, int rows, FY_GLOBAL const R *from,
                                          const fft_block *given) {
    const fft_block b = *given;
    for (int part = b.spread == 1 ? b.common : 0; part < 2 * rows; part++)
        to[part] = ZERO_LANES;
    int q = 0;
    if (b.step == b.parts) {
        for (; q + LANES <= b.common; q += LANES) {
            V square[LANES];
            FY_UNROLL for (int i = 0; i < LANES; i++) square[i] = LOAD(from + b.offsets[i] + q);
            FY_NAME(fft_transpose)(square);
            FY_UNROLL for (int i = 0; i < LANES; i++) to[(q + i) * b.spread] = square[i];
        }
    } else if (b.adjacent) {
        for (; q < b.common; q += b.parts) {
            FY_GLOBAL const R *at = from + b.offsets[0] + fft_offset_of(&b, q);
            fy_prefetch(at, STRIDES_AHEAD * b.step * (int64_t)sizeof(R));
            if (b.parts == 1) {
                to[q * b.spread] = LOAD(at);
            } else {
                V low = LOAD(at);
                V high = LOAD(at + LANES);
                to[q] = PICK(EVEN, low, high);
                to[q + 1] = PICK(ODD, low, high);
            }
        }
    } else {
        for (; q < b.common; q++) {
            FY_GLOBAL const R *at = from + fft_offset_of(&b, q);
            FY_GLOBAL R *lanes = (FY_GLOBAL R *)(to + q * b.spread);
            FY_UNROLL for (int i = 0; i < LANES; i++) lanes[i] = at[b.offsets[i]];
        }
    }
    for (int lane = 0; lane < LANES; lane++)
        for (int rest = q; rest < b.counts[lane]; rest++)
            ((FY_GLOBAL R *)to)[rest * b.spread * LANES + lane] =
                from[b.offsets[lane] + fft_offset_of(&b, rest)];
}

FY_SLOW_FUNCTION void FY_NAME(fft_scatter)(FY_GLOBAL R *to, const fft_block *given,
                                           FY_GLOBAL const V *from, FY_GLOBAL const int *slots,
                                           R scale) {
    const fft_block b = *given;
    int q = 0;
    if (b.step == b.parts) {
        for (; q + LANES <= b.common; q += LANES) {
            V square[LANES];
            FY_UNROLL for (int i = 0; i < LANES; i++) {
                square[i] = from[fft_slot_of(slots, (q + i) * b.spread)] * scale;
            }
            FY_NAME(fft_transpose)(square);
            FY_UNROLL for (int i = 0; i < LANES; i++) STORE(to + b.offsets[i] + q, square[i]);
        }
    } else if (b.adjacent) {
        for (; q < b.common; q += b.parts) {
            FY_GLOBAL R *at = to + b.offsets[0] + fft_offset_of(&b, q);
            FY_GLOBAL const V *row = from + fft_slot_of(slots, q * b.spread);
            fy_prefetch(at, STRIDES_AHEAD * b.step * (int64_t)sizeof(R));
            V real = row[0] * scale;
            if (b.parts == 1) {
                STORE(at, real);
            } else {
                V imag = row[1] * scale;
                STORE(at, PICK(ZIP_LOW, real, imag));
                STORE(at + LANES, PICK(ZIP_HIGH, real, imag));
            }
        }
    } else {
        for (; q < b.common; q++) {
            FY_GLOBAL R *at = to + fft_offset_of(&b, q);
            FY_GLOBAL const R *lanes =
                (FY_GLOBAL const R *)(from + fft_slot_of(slots, q * b.spread));
            FY_UNROLL for (int i = 0; i < LANES; i++) at[b.offsets[i]] = lanes[i] * scale;
        }
    }
    for (int lane = 0; lane < LANES; lane++)
        for (int rest = q; rest < b.counts[lane]; rest++)
            to[b.offsets[lane] + fft_offset_of(&b, rest)] =
                ((FY_GLOBAL const R *)from)[fft_slot_of(slots, rest * b.spread) * LANES + lane] *
                scale;
}

FY_FUNCTION void FY_NAME(fft_stage)(int radix, int length, int size, FY_GLOBAL Z *rows,
                                    FY_GLOBAL const R *roots) {
    int stride = size / radix;
    int unit = 2 * length / size;
    for (int start = 0; start < length; start += size)
        for (int k = 0; k < stride; k++)
            FY_NAME(fft_butterfly)(radix, length, rows + start + k, stride, roots, k * unit);
}

/* The common radices are constants, so that their butterflies unroll into registers. */
FY_SLOW_FUNCTION void FY_NAME(fft_stages)(const fft_arguments *a, FY_GLOBAL Z *rows,
                                          FY_GLOBAL const R *roots) {
    for (int stage = 0, size = a->length; stage < a->stage_count; stage++) {
        int radix = FFT_RADIX(a, stage);
        if (radix == 4)
            FY_NAME(fft_stage)(4, a->length, size, rows, roots);
        else if (radix == 2)
            FY_NAME(fft_stage)(2, a->length, size, rows, roots);
        else if (radix == 3)
            FY_NAME(fft_stage)(3, a->length, size, rows, roots);
        else if (radix == 5)
            FY_NAME(fft_stage)(5, a->length, size, rows, roots);
        else
            FY_NAME(fft_stage)(radix | 1, a->length, size, rows, roots);
        size /= radix;
    }
}

FY_FUNCTION void FY_NAME(fft_twiddle)(const fft_arguments *a, FY_GLOBAL Z *rows,
                                      FY_GLOBAL const Z *table) {
    int fine = 1 << a->fine_bits;
    for (int row = 1; row < a->length + a->packed; row++) {
        Z coarse = table[fine + (row >> a->fine_bits)];
        Z factor = TIMES(table[row & (fine - 1)], coarse.real, coarse.imag);
        rows[row] = TIMES(rows[row], factor.real, factor.imag);
    }
}

FY_FUNCTION void FY_NAME(fft_mend_ends)(const fft_arguments *a, const int *ends,
                                        FY_GLOBAL R *lane) {
    for (int end = 0; end < 2; end++) {
        int row = ends[end];
        if (row >= 0) {
            lane[2 * row * LANES] *= (R)fft_share_of_ends(a);
            lane[(2 * row + 1) * LANES] = 0;
        }
    }
}

/* Row r and row length - 1 - r change places, conjugated. That also holds for the elements of a
 * shuffled line, as it complements each digit of a row's number. */
FY_SLOW_FUNCTION void FY_NAME(fft_reflect)(FY_GLOBAL Z *rows, int length) {
    for (int low = 0, high = length - 1; low <= high; low++, high--) {
        Z first = rows[low];
        Z second = rows[high];
        rows[low] = MAKE(second.real, -second.imag);
        rows[high] = MAKE(first.real, -first.imag);
    }
}

/* Lanes beyond the last line repeat it. */
FY_ENTRY(fft_pass)
(fy_work work, fft_arguments a, FY_GLOBAL const R *input, FY_GLOBAL R *output,
 FY_GLOBAL const R *roots, FY_GLOBAL const int *slots, FY_GLOBAL const R *twiddles,
 FY_GLOBAL char *workspace) {
    int64_t held_rows = a.length + 1 + a.twiddle_rows;
    FY_GLOBAL Z *rows = (FY_GLOBAL Z *)(workspace + work.group * held_rows * FFT_CPU_ROW_BYTES);
    int64_t end = FY_MIN(a.lines, (work.group + 1) * a.lines_per_group);
    for (int64_t line = work.group * a.lines_per_group; line < end; line += LANES) {
        fft_block from = fft_begin_block(a.input_step * a.inner, a.input_parts, a.packed);
        fft_block to = fft_begin_block(a.output_step * a.inner, a.output_parts, a.packed);
        fft_block table = fft_begin_block(a.span, 2, 0);
        fft_block mirror = a.reads_mirror ? from : to;
        fft_place places[LANES];
        for (int lane = 0; lane < LANES; lane++) {
            fft_place place = fft_place_of(&a, FY_MIN(line + lane, end - 1));
            fft_add_lane(&from, lane, place.from, place.from_count);
            fft_add_lane(&to, lane, place.to, place.to_count);
            fft_add_lane(&table, lane, place.twiddle, a.twiddle_rows);
            fft_add_lane(&mirror, lane, place.mirror, place.mirror_count);
            places[lane] = place;
        }
        if (a.reads_mirror) {
            FY_NAME(fft_gather)((FY_GLOBAL V *)rows, a.length, input, &mirror);
            FY_NAME(fft_reflect)(rows, a.length);
        }
        FY_NAME(fft_gather)((FY_GLOBAL V *)rows, a.reads_mirror ? 0 : a.length + 1, input, &from);
        if (a.twiddle_rows > 0) {
            FY_GLOBAL Z *factors = rows + a.length + 1;
            FY_NAME(fft_gather)((FY_GLOBAL V *)factors, a.twiddle_rows, twiddles, &table);
            FY_NAME(fft_twiddle)(&a, rows, factors);
        }
        for (int lane = 0; (a.hermitian || a.reads_mirror) && lane < LANES; lane++)
            FY_NAME(fft_mend_ends)(&a, places[lane].ends, (FY_GLOBAL R *)rows + lane);
        if (!a.hermitian || !a.packed)
            FY_NAME(fft_stages)(&a, rows, roots);
        for (int k = 0; a.packed && k <= a.length / 2; k++)
            FY_NAME(fft_repack)(&a, rows, k, roots, slots);
        if (a.hermitian && a.packed)
            FY_NAME(fft_stages)(&a, rows, roots);
        FY_NAME(fft_scatter)(output, &to, (FY_GLOBAL V *)rows, slots, FY_NAME(fft_scale)(&a));
        if (a.writes_mirror) {
            FY_NAME(fft_reflect)(rows, a.length);
            FY_NAME(fft_scatter)
            (output, &mirror, (FY_GLOBAL V *)rows, slots, FY_NAME(fft_scale)(&a));
        }
    }
}
