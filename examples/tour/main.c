/* demo [DEVICE...]: a checked tour of the devices named, or of all. It draws into the current
 * folder. */
#include "tour.h"

#include <stdio.h>
#include <time.h>

double seconds(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bool finish(fy_tensor *x) {
    return fy_eval(1, &x) == FY_OK && fy_synchronize(fy_device_of(x)) == FY_OK;
}

static bool visit(fy_device *device) {
    static bool (*const parts[])(fy_device *) = {show_doubling, show_products, show_mandelbrot};
    fy_device_properties properties = {.size = sizeof properties};
    if (fy_device_info(device, &properties) != FY_OK) {
        fprintf(stderr, "%s\n", fy_error_message());
        return false;
    }
    printf("\n%s: %s\n", fy_device_name(device), properties.name);
    bool right = true;
    for (size_t i = 0; i < sizeof parts / sizeof parts[0]; i++) {
        fy_error_clear();
        fy_scope scope = fy_scope_begin();
        if (!parts[i](device)) {
            printf("  FAILED: %s\n", fy_error_code() ? fy_error_message() : "a wrong result");
            right = false;
        }
        fy_scope_end(scope, NULL);
        fy_memory_empty_cache(device);
    }
    return right;
}

int main(int argc, char **argv) {
    setvbuf(stdout, NULL, _IONBF, 0);
    size_t count = argc > 1 ? (size_t)argc - 1 : fy_device_count();
    bool right = count > 0;
    for (size_t i = 0; i < count; i++)
        right &= visit(argc > 1 ? fy_device_get(argv[i + 1]) : fy_device_at(i));
    puts(right ? "\nEvery result agrees with plain C." : "\nSomething failed; see above.");
    return !right;
}
