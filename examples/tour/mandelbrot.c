/* The Mandelbrot set from array operations. */
#include "picture.h"
#include "tour.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    SIDE = 1024,
    STEPS = 100
};

static const double left = -2.25;
static const double top = 1.5;
static const double width = 3;

/* For each point c, how many steps of z = z*z + c stay within 2 of the origin. */
static fy_tensor *escape_times(fy_device *device) {
    fy_tensor *x = fy_linspace(device, FY_F32, left, left + width, SIDE, false);
    fy_tensor *y = fy_linspace(device, FY_F32, top, top - width, SIDE, false);
    fy_tensor *c = fy_make_complex(x, fy_view(y, ":, None"));
    fy_tensor *z = fy_copy(c);
    fy_tensor *times = fy_zeros(device, FY_I32, FY_DIMS(SIDE, SIDE));
    fy_status status = fy_eval(FY_LIST(c, z, times));
    for (int step = 0; step < STEPS && status == FY_OK; step++) {
        fy_scope scope = fy_scope_begin();
        fy_tensor *inside = fy_less_equal(fy_abs(z), fy_float(2));
        status = fy_assign(times, fy_add(times, inside));
        if (status == FY_OK)
            status = fy_assign(z, fy_where(inside, fy_add(fy_mul(z, z), c), z));
        fy_scope_end(scope, NULL);
    }
    return status == FY_OK ? times : NULL;
}

static int plain_escape_time(int row, int column) {
    double c_real = left + width * column / SIDE;
    double c_imaginary = top - width * row / SIDE;
    double real = c_real;
    double imaginary = c_imaginary;
    int time = 0;
    for (; time < STEPS && real * real + imaginary * imaginary <= 4; time++) {
        double next_real = real * real - imaginary * imaginary + c_real;
        imaginary = 2 * real * imaginary + c_imaginary;
        real = next_real;
    }
    return time;
}

bool show_mandelbrot(fy_device *device) {
    static int32_t values[SIDE][SIDE];
    double start = seconds();
    fy_tensor *times = escape_times(device);
    if (fy_read(times, values, sizeof values) != FY_OK)
        return false;
    double taken = seconds() - start;

    int differing = 0;
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++)
            differing += values[row][column] != plain_escape_time(row, column);

    char path[64];
    snprintf(path, sizeof path, "mandelbrot-%s.png", fy_device_name(device));
    for (char *colon = strchr(path, ':'); colon; colon = strchr(colon, ':'))
        *colon = '-';
    if (!save_escape_times(path, times, STEPS))
        return false;
    printf("  Mandelbrot, %d steps on %d x %d points: %.0f ms, drawn in %s\n", STEPS, SIDE, SIDE,
           1e3 * taken, path);
    /* The edge of the set is chaotic, so there single and double precision part ways. */
    return differing < SIDE * SIDE / 1000;
}
