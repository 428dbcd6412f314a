/* Linear filters for GPUs: in one go through local memory where a tile of one layer fits there with
 * its surroundings, and otherwise an axis at a time. */
#include "image/linear_pixel.h"

#define MULTIPLY_ADD FY_NAME(fy_multiply_add)

/* The place in a row of an element that may lie beyond it, or -1 for the constant. */
FY_FUNCTION int64_t place_in_row(int64_t element, int64_t columns, int64_t channels,
                                 int64_t border) {
    if (element >= 0 && element < columns * channels)
        return element;
    int64_t pixel = (element < 0 ? element - channels + 1 : element) / channels;
    int64_t column = fy_border_index(pixel, columns, border);
    return column < 0 ? -1 : element + (column - pixel) * channels;
}

FY_FUNCTION T weigh_run(T sum, const FY_LOCAL T *values, int apart, const FY_GLOBAL T *weights,
                        int count, int64_t skips_zeros) {
    for (int i = 0; i < count; i++) {
        T weight = weights[i];
        if (!skips_zeros || weight != 0)
            sum = MULTIPLY_ADD(weight, values[i * apart], sum);
    }
    return sum;
}

FY_ENTRY(filter_tiles)
(fy_work work, linear_tile_arguments s, const FY_GLOBAL void *x, const FY_GLOBAL T *weights,
 FY_GLOBAL void *out) {
    const linear_problem p = s.problem;
    int64_t rows = p.image.lengths[1];
    int64_t length = p.image.lengths[2] * p.image.channels;
    int64_t across = (length + s.width - 1) / s.width;
    int64_t down = (rows + s.height - 1) / s.height;
    int64_t left = work.group % across * s.width;
    int64_t top = work.group / across % down * s.height;
    int64_t first_row = work.group / across / down * rows;
    int64_t first = left - p.window.before[2] * p.image.channels;
    int height = (int)s.height;
    int width = (int)s.width;
    int channels = (int)p.image.channels;
    int tall = (int)p.window.taps[1];
    int wide = (int)p.window.taps[2];
    int pitch = width + (wide - 1) * channels;

    FY_LOCAL T *tile = (FY_LOCAL T *)work.shared;
    for (int i = work.item; i < (height + tall - 1) * pitch; i += work.items) {
        int64_t row =
            fy_border_index(top + i / pitch - p.window.before[1], rows, p.window.borders[1]);
        int64_t at = place_in_row(first + i % pitch, p.image.lengths[2], p.image.channels,
                                  p.window.borders[2]);
        tile[i] = row < 0 || at < 0
                      ? FY_NAME(linear_constant)(&p)
                      : FY_NAME(linear_read)(x, p.source_type, (first_row + row) * length + at);
    }
    fy_barrier();

    FY_LOCAL T *summed = tile + (height + tall - 1) * pitch;
    for (int i = work.item; i < (p.is_dense ? 0 : height * pitch); i += work.items) {
        int64_t at = first + i % pitch;
        summed[i] = p.window.borders[2] == IMAGE_CONSTANT && (at < 0 || at >= length)
                        ? FY_NAME(linear_constant)(&p)
                        : weigh_run(0, tile + i, pitch, weights + p.lists[1], tall, 0);
    }
    fy_barrier();

    for (int i = work.item; i < height * width; i += work.items) {
        int row = i / width;
        int column = i % width;
        const FY_LOCAL T *corner = (p.is_dense ? tile : summed) + row * pitch + column;
        T sum = 0;
        for (int line = 0; line < (p.is_dense ? tall : 1); line++)
            sum = weigh_run(sum, corner + line * pitch, channels,
                            weights + p.lists[2] + line * wide, wide, p.is_dense);
        if (top + row < rows && left + column < length)
            FY_NAME(linear_write)
        (out, p.result_type, (first_row + top + row) * length + left + column, sum);
    }
}

/* A window that has more taps than a work-item may take waits in `sums` between its parts. */
FY_ENTRY(filter_pass)
(fy_work work, linear_pass_arguments s, const FY_GLOBAL void *x, const FY_GLOBAL T *weights,
 FY_GLOBAL T *sums, FY_GLOBAL void *out) {
    const image_layout image = s.problem.image;
    const image_window window = s.problem.window;
    int64_t own = work.group * work.items + work.item;
    if (own >= s.count)
        return;
    int64_t pixel = (s.first + own) / image.channels;
    int64_t channel = s.first + own - pixel * image.channels;
    int64_t line = pixel / image.lengths[2];
    int64_t slice = line / image.lengths[1];
    int64_t plane = slice / image.lengths[0];
    int64_t left = pixel - line * image.lengths[2] - window.before[2];
    int64_t top = line - slice * image.lengths[1] - window.before[1];
    int64_t front = slice - plane * image.lengths[0] - window.before[0];

    int along = (int)(s.first_tap % window.taps[2]);
    int down = (int)(s.first_tap / window.taps[2] % window.taps[1]);
    int deep = (int)(s.first_tap / window.taps[2] / window.taps[1]);
    T sum = s.first_tap > 0 ? sums[own] : 0;
    for (int64_t tap = s.first_tap; tap < s.end_tap; tap++) {
        int64_t layer = fy_border_index(front + deep, image.lengths[0], window.borders[0]);
        int64_t row = fy_border_index(top + down, image.lengths[1], window.borders[1]);
        int64_t column = fy_border_index(left + along, image.lengths[2], window.borders[2]);
        int64_t rows = (plane * image.lengths[0] + layer) * image.lengths[1] + row;
        int64_t at = (rows * image.lengths[2] + column) * image.channels + channel;
        T value = (layer | row | column) < 0
                      ? FY_NAME(linear_constant)(&s.problem)
                      : FY_NAME(linear_read)(x, s.problem.source_type, at - s.source_first);
        T weight = weights[s.first_weight + tap];
        if (!s.problem.is_dense || weight != 0)
            sum = MULTIPLY_ADD(weight, value, sum);
        along = along + 1 < window.taps[2] ? along + 1 : 0;
        down = along > 0 ? down : down + 1 < window.taps[1] ? down + 1 : 0;
        deep += along == 0 && down == 0;
    }
    if (s.end_tap < window.taps[0] * window.taps[1] * window.taps[2])
        sums[own] = sum;
    else
        FY_NAME(linear_write)(out, s.problem.result_type, s.first + own - s.result_first, sum);
}
