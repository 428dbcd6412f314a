/* Products of random matrices, from 256 to 4096 on a side. */
#include "tour.h"

#include <math.h>
#include <stdio.h>

enum {
    SMALLEST = 256,
    LARGEST = 4096,
    PATIENCE_SECONDS = 30
};

/* Checks elements spread over the product against sums in double precision. */
static bool is_product(const fy_tensor *c, const fy_tensor *a, const fy_tensor *b, int side) {
    float row[LARGEST];
    float column[LARGEST];
    size_t bytes = (size_t)side * sizeof(float);
    for (int probe = 1; probe <= 16; probe++) {
        int i = probe * side / 16 - 1;
        int j = probe * 1031 % side;
        double value;
        if (fy_read(fy_select(a, 0, i), row, bytes) != FY_OK ||
            fy_read(fy_select(b, 1, j), column, bytes) != FY_OK ||
            fy_item_float(fy_select(fy_select(c, 0, i), 0, j), &value) != FY_OK)
            return false;
        double expected = 0;
        for (int k = 0; k < side; k++)
            expected += (double)row[k] * column[k];
        if (!(fabs(value - expected) <= 1e-5 * expected))
            return false;
    }
    return true;
}

/* The seconds of the quickest run, or NaN on failure. A slow run is not repeated, except for the
 * smallest size, where the time went into compiling. */
static double time_product(fy_device *device, int side) {
    fy_tensor *a = fy_random_uniform(fy_generator_global(), device, FY_F32, FY_DIMS(side, side));
    fy_tensor *b = fy_random_uniform(fy_generator_global(), device, FY_F32, FY_DIMS(side, side));
    if (!finish(a) || !finish(b))
        return NAN;
    fy_tensor *c = NULL;
    double best = INFINITY;
    for (int run = 0; run < 3 && (run == 0 || best < 3 || side == SMALLEST); run++) {
        fy_free(c);
        double start = seconds();
        c = fy_matmul(a, b);
        if (!finish(c))
            return NAN;
        best = fmin(best, seconds() - start);
    }
    return is_product(c, a, b, side) ? best : NAN;
}

bool show_products(fy_device *device) {
    double taken = 0;
    for (int side = SMALLEST; side <= LARGEST; side *= 2) {
        if (8 * taken > PATIENCE_SECONDS) {
            printf("  matmul %4d: left out, as it would take about %.0f s\n", side, 8 * taken);
            break;
        }
        fy_scope scope = fy_scope_begin();
        taken = time_product(device, side);
        fy_scope_end(scope, NULL);
        fy_device_properties properties = {.size = sizeof properties};
        if (isnan(taken) || fy_device_info(device, &properties) != FY_OK)
            return false;
        printf("  matmul %4d: %7.1f GFLOP/s (%s)\n", side, 2e-9 * pow(side, 3) / taken,
               properties.matmul_provider);
    }
    return true;
}
