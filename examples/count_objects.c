/* Counts the bright objects in a picture, lists their centres, and draws each in its own colour.
 *
 *     count_objects [DEVICE [OUT.png [IN.png]]]
 *
 * Without a picture it makes a noisy one of 35 discs. */
#include "picture.h"

#include <stdio.h>

enum {
    ROWS = 5,
    COLUMNS = 7,
    CELL = 96
};

/* A number for each cell of a grid, whose axes are (row, y, column, x). */
static fy_tensor *for_each_cell(fy_device *device, int64_t low, int64_t high) {
    return fy_random_integers(fy_generator_global(), device, FY_I32, FY_DIMS(ROWS, 1, COLUMNS, 1),
                              low, high);
}

static fy_tensor *noisy_discs(fy_device *device) {
    fy_tensor *along = fy_arange_int(device, FY_I32, 0, CELL, 1);
    fy_tensor *y = fy_sub(fy_view(along, ":, None, None"), for_each_cell(device, 32, 64));
    fy_tensor *x = fy_sub(along, for_each_cell(device, 32, 64));
    fy_tensor *radius = for_each_cell(device, 8, 29);
    fy_tensor *inside = fy_less(fy_add(fy_square(x), fy_square(y)), fy_square(radius));
    fy_tensor *noise =
        fy_random_integers(fy_generator_global(), device, FY_U8, fy_shape(inside), 0, 176);
    return fy_reshape(fy_where(inside, fy_add(noise, fy_int(80)), noise),
                      FY_DIMS((int64_t)ROWS * CELL, (int64_t)COLUMNS * CELL));
}

/* Blurs away the noise, keeps what is nearer to the brightest than to the darkest, and removes the
 * specks that are left. */
static fy_tensor *bright_parts(const fy_tensor *picture) {
    const double sigmas[] = {2, 2};
    fy_tensor *smooth = fy_gaussian_filter(picture, 2, sigmas, NULL);
    fy_tensor *above = fy_sub(smooth, fy_min(smooth, FY_ALL_AXES, false));
    fy_tensor *below = fy_sub(fy_max(smooth, FY_ALL_AXES, false), smooth);
    const fy_footprint square = {.shape = FY_DIMS(5, 5)};
    return fy_binary_opening(fy_greater(above, below), square, NULL);
}

static bool list_centres(const fy_tensor *labels, int64_t count) {
    fy_tensor *centres = fy_to(fy_label_centers(fy_int(1), labels, count), fy_device_get("cpu"));
    printf("%lld objects\n", (long long)count);
    for (int64_t i = 1; i <= count; i++) {
        double row, column;
        if (fy_item_float(fy_element(centres, 2, (int64_t[]){i, 0}), &row) != FY_OK ||
            fy_item_float(fy_element(centres, 2, (int64_t[]){i, 1}), &column) != FY_OK)
            return false;
        printf("%4lld: row %6.1f, column %6.1f\n", (long long)i, row, column);
    }
    return true;
}

/* Each object's hue is a golden angle on from the last one's. The background is the dimmed picture.
 */
static fy_tensor *coloured(const fy_tensor *picture, const fy_tensor *labels) {
    fy_tensor *number = fy_astype(fy_view(labels, "..., None"), FY_F32);
    fy_tensor *phases = fy_linspace(fy_device_of(labels), FY_F32, 0, 6.283, 3, false);
    fy_tensor *wave = fy_cos(fy_add(fy_mul(number, fy_float(2.4)), phases));
    fy_tensor *colour = fy_astype(fy_add(fy_mul(wave, fy_float(70)), fy_float(185)), FY_U8);
    fy_tensor *dimmed = fy_floor_divide(fy_view(picture, "..., None"), fy_int(3));
    return fy_where(fy_greater(number, fy_int(0)), colour, dimmed);
}

static bool count_objects(const fy_tensor *picture, const char *path) {
    fy_tensor *labels, *total;
    int64_t count;
    if (fy_label(bright_parts(picture), 2, &labels, &total, NULL) != FY_OK ||
        fy_item_int(total, &count) != FY_OK || !list_centres(labels, count)) {
        fprintf(stderr, "count_objects: %s\n", fy_error_message());
        return false;
    }
    return save_picture(path, coloured(picture, labels));
}

int main(int argc, char **argv) {
    fy_device *device = argc > 1 ? fy_device_get(argv[1]) : fy_device_current();
    const char *path = argc > 2 ? argv[2] : "objects.png";
    fy_scope scope = fy_scope_begin();
    fy_tensor *picture = argc > 3 ? load_picture(device, argv[3]) : noisy_discs(device);
    bool done = (picture || argc <= 3) && count_objects(picture, path);
    fy_scope_end(scope, NULL);
    return done ? 0 : 1;
}
