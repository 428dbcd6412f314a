/* The arithmetic of the distance transform. It is exact while its terms are integers that T holds.
 */
#include "image/distance_arguments.h"

#define DISTANCE_FAR ((T)fy_f32_of_bits(0x7f800000u))

FY_FUNCTION T distance_spacing(const distance_arguments *a) {
    return FY_JOIN(FY_NAME(fy), _of_bits)((U)a->spacing_bits);
}

FY_FUNCTION T distance_at(T spacing, T steps, T height) {
    return height + (steps * spacing) * (steps * spacing);
}
