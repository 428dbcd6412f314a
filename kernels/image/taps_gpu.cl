/* Separable resampling by tables of taps, in the GPU shape: a work-item for each element of the
 * result. Neighbours read the same lines of the image and of the tables, which the caches hold. */
#include "image/pixel.h"
#include "image/resample_arguments.h"

FY_ENTRY(sum_taps)
(fy_work work, taps_arguments s, const FY_GLOBAL void *x, const FY_GLOBAL int32_t *indices,
 const FY_GLOBAL T *weights, FY_GLOBAL void *out) {
    const T fill = CONSTANT_OF(s.pixels);
    const int64_t end = FY_MIN(s.rows * s.row_length, (work.group + 1) * GROUP_ELEMENTS);
    for (int64_t at = work.group * GROUP_ELEMENTS + work.item; at < end; at += work.items) {
        INDEX rest = (INDEX)at / (INDEX)s.result.channels;
        int64_t first = (at - (int64_t)rest * s.result.channels) * s.strides[4];
        int64_t tables[3];
        FY_UNROLL for (int axis = 2; axis >= 0; axis--) {
            tables[axis] = s.tables[axis] + (int64_t)(rest % (INDEX)s.result.lengths[axis]);
            rest /= (INDEX)s.result.lengths[axis];
        }
        first += (int64_t)rest * s.strides[0];
        T sum = -K(0.0);
        int has_pixel = 0;
        for (int i = 0; i < (int)s.taps[0]; i++)
            for (int j = 0; j < (int)s.taps[1]; j++) {
                const int64_t z_tap = tables[0] + i * s.entries[0];
                const int64_t y_tap = tables[1] + j * s.entries[1];
                const int32_t z = indices[z_tap];
                const int32_t y = indices[y_tap];
                const T weight = weights[z_tap] * weights[y_tap];
                const int64_t row = first + z * s.strides[1] + y * s.strides[2];
                for (int k = 0; k < (int)s.taps[2]; k++) {
                    const int64_t tap = tables[2] + k * s.entries[2];
                    const int32_t column = indices[tap];
                    const int32_t least = FY_MIN(FY_MIN(z, y), column);
                    T value = least == TAP_CONSTANT ? fill : -K(0.0);
                    if (least >= 0)
                        value = FY_NAME(fy_read_pixel)(x, KERNEL_TYPE(s.pixels.image_type),
                                                       row + column * s.strides[3]);
                    has_pixel |= least >= 0;
                    sum += least == TAP_ABSENT ? value : weight * weights[tap] * value;
                }
            }
        FY_NAME(fy_write_pixel)
        (out, KERNEL_TYPE(s.pixels.result_type), at, has_pixel ? sum : fill);
    }
}
