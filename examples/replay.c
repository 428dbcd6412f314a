/* A step of 100 small launches, called and replayed: masses on springs, which are kicked at random.
 * Usage: replay [device] */
#include <ferry/ferry.h>

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    MASSES = 64,
    SUBSTEPS = 49,
    STEPS = 1000
};

static void check(fy_status status) {
    if (status != FY_OK) {
        fprintf(stderr, "%s\n", fy_error_message());
        exit(1);
    }
}

static void advance(fy_tensor *x, fy_tensor *v) {
    fy_scope scope = fy_scope_begin();
    fy_tensor *kicks =
        fy_random_normal(fy_generator_global(), fy_device_of(v), FY_F32, fy_shape(v));
    check(fy_assign(v, fy_add(v, fy_mul(kicks, fy_float(0.01)))));
    fy_scope_end(scope, NULL);
    for (int i = 0; i < SUBSTEPS; i++) {
        scope = fy_scope_begin();
        check(fy_assign(x, fy_add(x, fy_mul(v, fy_float(0.01)))));
        check(fy_assign(v, fy_add(v, fy_mul(x, fy_float(-0.01)))));
        fy_scope_end(scope, NULL);
    }
}

static double seconds(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void restart(fy_tensor *x, fy_tensor *v) {
    fy_seed(1);
    check(fy_assign(x, fy_int(1)));
    check(fy_assign(v, fy_int(0)));
    check(fy_synchronize(fy_device_of(x)));
}

int main(int count, char **arguments) {
    fy_device *device = count > 1 ? fy_device_get(arguments[1]) : fy_device_current();
    fy_scope scope = fy_scope_begin();
    fy_tensor *x = fy_zeros(device, FY_F32, FY_DIMS(MASSES));
    fy_tensor *v = fy_zeros(device, FY_F32, FY_DIMS(MASSES));

    fy_recording *step = fy_scope_adopt(fy_record_begin(device));
    advance(x, v);
    check(fy_record_end(step));

    uint32_t ends[2][MASSES]; /* the bits of the positions */
    double times[2];
    for (int replaying = 0; replaying < 2; replaying++) {
        advance(x, v); /* the first calls on a device may compile */
        restart(x, v);
        double start = seconds();
        if (replaying)
            check(fy_replay(step, STEPS));
        else
            for (int i = 0; i < STEPS; i++)
                advance(x, v);
        check(fy_read(x, ends[replaying], sizeof ends[0]));
        times[replaying] = 1e6 * (seconds() - start) / STEPS;
    }
    bool same = memcmp(ends[0], ends[1], sizeof ends[0]) == 0;
    printf("%s: a step takes %.1f us called and %.1f us replayed, with %s bits\n",
           fy_device_name(device), times[0], times[1], same ? "the same" : "different");
    fy_scope_end(scope, NULL);
    return !same;
}
