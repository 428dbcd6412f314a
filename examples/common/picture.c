#include "picture.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>

/* Three waves of different phases, for red, green and blue. */
static fy_tensor *colours(const fy_tensor *times, int steps) {
    const float phases[] = {3.0f, 3.6f, 4.2f};
    fy_tensor *phase = fy_from_host(fy_device_of(times), FY_F32, FY_DIMS(3), phases);
    fy_tensor *time = fy_astype(fy_view(times, "..., None"), FY_F32);
    fy_tensor *wave = fy_cos(fy_add(fy_mul(time, fy_float(0.15)), phase));
    fy_tensor *level = fy_mul(fy_add(wave, fy_float(1)), fy_float(127.5));
    return fy_astype(fy_where(fy_less(time, fy_int(steps)), level, fy_float(0)), FY_U8);
}

bool save_escape_times(const char *path, const fy_tensor *times, int steps) {
    fy_scope scope = fy_scope_begin();
    fy_tensor *rgb = colours(times, steps);
    size_t bytes = rgb ? (size_t)fy_nbytes(rgb) : 1;
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .format = PNG_FORMAT_RGB,
                       .height = (png_uint_32)fy_dim(rgb, 0),
                       .width = (png_uint_32)fy_dim(rgb, 1)};
    void *pixels = malloc(bytes);
    const char *problem = NULL;
    if (!pixels)
        problem = "out of memory";
    else if (fy_read(rgb, pixels, bytes) != FY_OK)
        problem = fy_error_message();
    else if (!png_image_write_to_file(&image, path, 0, pixels, 0, NULL))
        problem = image.message;
    if (problem)
        fprintf(stderr, "cannot write %s: %s\n", path, problem);
    free(pixels);
    fy_scope_end(scope, NULL);
    return !problem;
}
