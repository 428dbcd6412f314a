/* A whole program, whose start ci/bench times. It prints a line as soon as it has its result, or
 * with a second argument as soon as the device is open. */
#include <ferry/ferry.h>

#include <stdio.h>

int main(int argc, char **argv) {
    const float values[] = {1, 2, 3, 4};
    float result[4] = {0};
    fy_device *device = fy_device_get(argc > 1 ? argv[1] : "cpu");
    fy_status status = device ? FY_OK : fy_error_code();
    if (argc <= 2) {
        fy_scope scope = fy_scope_begin();
        fy_tensor *x = fy_from_host(device, FY_F32, FY_DIMS(4), values);
        status = fy_read(fy_add(fy_mul(x, x), fy_float(1)), result, sizeof result);
        fy_scope_end(scope, NULL);
    }
    if (status != FY_OK) {
        fprintf(stderr, "%s\n", fy_error_message());
        return 1;
    }
    printf("%g %g %g %g\n", result[0], result[1], result[2], result[3]);
    return fflush(stdout) != 0;
}
