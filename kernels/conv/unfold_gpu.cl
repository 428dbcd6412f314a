/* Copies each window into a column of a matrix, so that a convolution becomes a matrix product. A
 * work-item copies one channel of one window. T is an unsigned integer as wide as the elements. */
#include "conv/window.h"

FY_ENTRY(conv_unfold_gpu)
(fy_work work, conv_unfold_arguments a, FY_GLOBAL T *matrices, FY_GLOBAL const T *x) {
    const conv_geometry *shape = &a.problem.shape;
    conv_strides strides = a.problem.x;
    int64_t channels = shape->groups * shape->group_inputs;
    int64_t taps = shape->rows.taps * shape->columns.taps;
    int64_t count = a.images * channels * a.positions;
    for (int64_t index = work.group * work.items + work.item; index < count;
         index += work.groups * work.items) {
        int64_t rest = index;
        int64_t position = conv_peel(&rest, a.positions);
        int64_t target = rest * taps * a.positions + position;
        int64_t channel = conv_peel(&rest, channels);
        int64_t source = (a.first_image + rest) * strides.outer + channel * strides.channel;
        int64_t output_row = a.first_position + position;
        int64_t output_column = conv_peel(&output_row, shape->columns.output);
        for (int i = 0; i < (int)shape->rows.taps; i++) {
            int64_t row = conv_position(&shape->rows, output_row, i);
            for (int j = 0; j < (int)shape->columns.taps; j++) {
                int64_t column = conv_position(&shape->columns, output_column, j);
                T value = 0;
                if (conv_is_input(shape, row, column))
                    value = x[source + row * strides.row + column * strides.column];
                matrices[target] = value;
                target += a.positions;
            }
        }
    }
}
