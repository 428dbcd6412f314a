#include "picture.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>

bool save_picture(const char *path, const fy_tensor *picture) {
    bool has_colours = picture && fy_ndim(picture) == 3 && fy_dim(picture, 2) == 3;
    size_t bytes = picture ? (size_t)fy_nbytes(picture) : 0;
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .format = has_colours ? PNG_FORMAT_RGB : PNG_FORMAT_GRAY,
                       .height = (png_uint_32)fy_dim(picture, 0),
                       .width = (png_uint_32)fy_dim(picture, 1)};
    void *pixels = malloc(bytes + 1);
    const char *problem = NULL;
    if (!pixels)
        problem = "out of memory";
    else if (fy_read(picture, pixels, bytes) != FY_OK)
        problem = fy_error_message();
    else if (fy_dtype_of(picture) != FY_U8 || (fy_ndim(picture) != 2 && !has_colours))
        problem = "a picture is u8, and has the shape (rows, columns) or (rows, columns, 3)";
    else if (!png_image_write_to_file(&image, path, 0, pixels, 0, NULL))
        problem = image.message;
    if (problem)
        fprintf(stderr, "cannot write %s: %s\n", path, problem);
    free(pixels);
    return !problem;
}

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
    bool saved = save_picture(path, colours(times, steps));
    fy_scope_end(scope, NULL);
    return saved;
}

fy_tensor *load_picture(fy_device *device, const char *path) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    void *pixels = NULL;
    fy_tensor *picture = NULL;
    const char *problem = image.message;
    if (png_image_begin_read_from_file(&image, path)) {
        image.format = PNG_FORMAT_GRAY;
        /* What is transparent lies on this black. */
        pixels = calloc(image.height, image.width);
        if (!pixels) {
            problem = "out of memory";
        } else if (png_image_finish_read(&image, NULL, pixels, 0, NULL)) {
            picture = fy_from_host(device, FY_U8, FY_DIMS(image.height, image.width), pixels);
            problem = fy_error_message();
        }
    }
    if (!picture)
        fprintf(stderr, "cannot read %s: %s\n", path, problem);
    png_image_free(&image);
    free(pixels);
    return picture;
}
