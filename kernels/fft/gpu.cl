/* A pass in the GPU shape: a group holds some lines in local memory, one after another, and shares
 * out their butterflies. FFT_RADIX_LIMIT is the largest radix that it must take. */
#define V R
#define SPACE FY_LOCAL

#include "fft/line.h"

/* Neighbouring work-items take neighbours in global memory: along a line if its elements touch, and
 * otherwise across the lines. */
FY_FUNCTION void fft_locate(int index, int lines, int count, int along, int *line, int *element) {
    *line = along ? index / count : index % lines;
    *element = along ? index % count : index / lines;
}

FY_FUNCTION Z fft_read(FY_GLOBAL const R *pairs, int64_t index) {
    return MAKE(pairs[2 * index], pairs[2 * index + 1]);
}

FY_FUNCTION Z fft_fetch(const fft_arguments *a, FY_LOCAL const fft_place *place, int row,
                        FY_GLOBAL const R *input, FY_GLOBAL const R *twiddles) {
    int64_t step = a->input_step * a->inner;
    int element = a->input_parts == 1 && a->packed ? 2 * row : row;
    int64_t at = place->from + element * step;
    int back = a->length - 1 - row;
    int is_mirrored = a->reads_mirror && back >= 0 && back < place->mirror_count;
    if (element >= place->from_count && !is_mirrored)
        return MAKE(0, 0);
    if (a->input_parts == 1)
        return MAKE(input[at], a->packed && element + 1 < place->from_count ? input[at + step] : 0);
    Z value = fft_read(input, is_mirrored ? place->mirror + back * step : at);
    if (a->twiddle_rows > 0) {
        int fine = 1 << a->fine_bits;
        Z coarse = fft_read(twiddles, (fine + (row >> a->fine_bits)) * a->span + place->twiddle);
        Z factor = fft_read(twiddles, (row & (fine - 1)) * a->span + place->twiddle);
        factor = TIMES(factor, coarse.real, coarse.imag);
        value = TIMES(value, factor.real, factor.imag);
    }
    if (row == place->ends[0] || row == place->ends[1])
        return MAKE(value.real * (R)fft_share_of_ends(a), 0);
    return MAKE(value.real, is_mirrored ? -value.imag : value.imag);
}

FY_FUNCTION void fft_store_lines(fy_work work, const fft_arguments *a, int lines,
                                 FY_LOCAL const fft_place *places, FY_LOCAL const Z *rows,
                                 FY_GLOBAL const int *slots, FY_GLOBAL R *output) {
    R scale = FY_NAME(fft_scale)(a);
    int64_t step = a->output_step * a->inner;
    int count = a->columns == 1 ? (int)a->output_length : a->output_rows;
    int pairs = a->output_parts == 1 && a->packed;
    for (int index = work.item; index < lines * count; index += work.items) {
        int line;
        int element;
        fft_locate(index, lines, count, step == 1, &line, &element);
        FY_LOCAL const fft_place *place = places + line;
        int back = a->length - 1 - element;
        int is_mirrored = a->writes_mirror && back < place->mirror_count;
        if (element < place->to_count || is_mirrored) {
            Z value = rows[line * (a->length + 1) + slots[element >> pairs]];
            int64_t at = is_mirrored ? place->mirror + back * step : place->to + element * step;
            FY_GLOBAL R *to = output + at * a->output_parts;
            to[0] = (element & pairs ? value.imag : value.real) * scale;
            if (a->output_parts == 2)
                to[1] = (is_mirrored ? -value.imag : value.imag) * scale;
        }
    }
}

FY_FUNCTION void fft_repack_lines(fy_work work, const fft_arguments *a, int lines, FY_LOCAL Z *rows,
                                  FY_GLOBAL const R *roots, FY_GLOBAL const int *slots) {
    int count = a->length / 2 + 1;
    for (int index = work.item; index < lines * count; index += work.items)
        FY_NAME(fft_repack)(a, rows + index / count * (a->length + 1), index % count, roots, slots);
}

FY_FUNCTION void fft_stage(fy_work work, int radix, int length, int size, int lines,
                           FY_LOCAL Z *rows, FY_GLOBAL const R *roots) {
    int stride = size / radix;
    int count = length / radix;
    for (int index = work.item; index < lines * count; index += work.items) {
        int k = index % stride;
        FY_LOCAL Z *at = rows + index / count * (length + 1) + (index % count - k) * radix + k;
        FY_NAME(fft_butterfly)(radix, length, at, stride, roots, k * (2 * length / size));
    }
}

FY_ENTRY(fft_pass)
(fy_work work, fft_arguments a, FY_GLOBAL const R *input, FY_GLOBAL R *output,
 FY_GLOBAL const R *roots, FY_GLOBAL const int *slots, FY_GLOBAL const R *twiddles) {
    FY_LOCAL fft_place *places = (FY_LOCAL fft_place *)work.shared;
    FY_LOCAL Z *rows = (FY_LOCAL Z *)(places + FFT_GPU_LINES);
    int64_t first = work.group * a.lines_per_group;
    int lines = (int)FY_MIN(a.lines_per_group, a.lines - first);
    int pitch = a.length + 1;
    for (int line = work.item; line < lines; line += work.items)
        places[line] = fft_place_of(&a, first + line);
    fy_barrier();
    for (int index = work.item; index < lines * pitch; index += work.items) {
        int line;
        int row;
        fft_locate(index, lines, pitch, a.input_step * a.inner == 1, &line, &row);
        rows[line * pitch + row] = fft_fetch(&a, places + line, row, input, twiddles);
    }
    fy_barrier();
    fft_repack_lines(work, &a, a.packed && a.hermitian ? lines : 0, rows, roots, slots);
    fy_barrier();
    for (int stage = 0, size = a.length; stage < a.stage_count; stage++) {
        fft_stage(work, FFT_RADIX(&a, stage), a.length, size, lines, rows, roots);
        size /= FFT_RADIX(&a, stage);
        fy_barrier();
    }
    fft_repack_lines(work, &a, a.packed && !a.hermitian ? lines : 0, rows, roots, slots);
    fy_barrier();
    fft_store_lines(work, &a, lines, places, rows, slots, output);
}
