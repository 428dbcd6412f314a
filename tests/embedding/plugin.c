/* A plug-in, built once on the static library and once on the shared one. */
#include <ferry/ferry.h>

#include <stdio.h>

#define COUNT (1 << 20)

/* Returns 0, or prints why not. It leaves work queued. */
int plugin_compute(const char *device_name);
int plugin_end(void);

static int verdict(bool right) {
    if (!right)
        fprintf(stderr, "the plug-in failed: %s\n", fy_error_message());
    return !right;
}

int plugin_compute(const char *device_name) {
    fy_scope scope = fy_scope_begin();
    fy_device_set_current(fy_device_get(device_name));
    fy_tensor *threes = fy_full(fy_device_current(), FY_F32, FY_DIMS(COUNT), fy_int(3));
    double last = 0;
    bool right = fy_eval(1, &threes) == FY_OK &&
                 fy_item_float(fy_select(threes, 0, -1), &last) == FY_OK && last == 3 &&
                 fy_assign(threes, fy_int(4)) == FY_OK;
    fy_scope_end(scope, NULL);
    return verdict(right);
}

int plugin_end(void) {
    return verdict(fy_shutdown() == FY_OK);
}
