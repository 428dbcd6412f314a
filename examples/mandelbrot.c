/* The Mandelbrot set as one kernel of your own, whose loop ends as soon as a point escapes.
 *
 *     mandelbrot [DEVICE [FILE.png]] */
#include "picture.h"

#include <stdio.h>

enum {
    SIDE = 1024,
    STEPS = 500
};

static const char body[] = "float x = 0, y = 0;\n"
                           "int step = 0;\n"
                           "for (; step < steps && x*x + y*y <= 4; step++) {\n"
                           "    float next = x*x - y*y + real[i];\n"
                           "    y = 2*x*y + imaginary[i];\n"
                           "    x = next;\n"
                           "}\n"
                           "times[i] = step;\n";

int main(int argc, char **argv) {
    fy_device *device = argc > 1 ? fy_device_get(argv[1]) : fy_device_current();
    const char *path = argc > 2 ? argv[2] : "mandelbrot.png";
    fy_scope scope = fy_scope_begin();
    fy_kernel *escape = fy_scope_adopt(fy_elementwise_kernel(
        "float *real, float *imaginary, int steps, int *times", body, "escape", NULL));

    /* A row and a column, which broadcast to the whole picture. */
    fy_tensor *real = fy_linspace(device, FY_F32, -2.1, 0.7, SIDE, true);
    fy_tensor *imaginary =
        fy_reshape(fy_linspace(device, FY_F32, 1.4, -1.4, SIDE, true), FY_DIMS(SIDE, 1));
    fy_tensor *times = fy_empty(device, FY_I32, FY_DIMS(SIDE, SIDE));

    bool done = fy_kernel_run(escape, FY_LIST(real, imaginary, fy_int(STEPS), times)) == FY_OK;
    if (!done)
        fprintf(stderr, "mandelbrot: %s\n", fy_error_message());
    done = done && save_escape_times(path, times, STEPS);
    if (done)
        printf("Drew %s on %s\n", path, fy_device_name(device));
    fy_scope_end(scope, NULL);
    return done ? 0 : 1;
}
