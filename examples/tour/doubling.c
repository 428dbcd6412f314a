/* y = 2 x on 50 million floats, beside a plain C loop. */
#include "tour.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    COUNT = 50000000,
    RUNS = 5
};

static double plain_seconds(const float *x, float *y) {
    double best = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        double start = seconds();
        for (size_t i = 0; i < COUNT; i++)
            y[i] = 2 * x[i];
        best = fmin(best, seconds() - start);
    }
    return best;
}

static bool compare(fy_device *device, float *input, float *expected) {
    for (size_t i = 0; i < COUNT; i++)
        input[i] = (float)(i % 1000003) - 0.25f;
    double plain = plain_seconds(input, expected);

    fy_tensor *x = fy_from_host(device, FY_F32, FY_DIMS(COUNT), input);
    fy_tensor *y = NULL;
    double first = 0;
    double warm = INFINITY;
    for (int run = 0; run <= RUNS; run++) {
        fy_free(y);
        double start = seconds();
        y = fy_mul(x, fy_float(2));
        if (!finish(y))
            return false;
        if (run == 0)
            first = seconds() - start;
        else
            warm = fmin(warm, seconds() - start);
    }
    printf("  2*x, 50 M floats: first call %.1f ms, warm %.1f ms; a plain C loop %.1f ms\n",
           1e3 * first, 1e3 * warm, 1e3 * plain);

    float *result = input;
    bool right = fy_read(y, result, COUNT * sizeof *result) == FY_OK;
    for (size_t i = 0; i < COUNT; i++)
        right &= result[i] == expected[i];
    return right;
}

bool show_doubling(fy_device *device) {
    float *input = malloc(COUNT * sizeof *input);
    float *expected = malloc(COUNT * sizeof *expected);
    if (!input || !expected)
        fprintf(stderr, "out of memory\n");
    bool right = input && expected && compare(device, input, expected);
    free(input);
    free(expected);
    return right;
}
