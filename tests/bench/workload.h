/* A benchmark is a row in workloads.c, and a function of the same name in peers.py. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include <ferry/ferry.h>

/* Two tensors of uniform random numbers in [0, 1), stored on the device. */
typedef struct inputs {
    fy_tensor *x;
    fy_tensor *y;
} inputs;

/* The same in host memory, with the result, all as doubles. */
typedef struct outcome {
    const double *x;
    const double *y;
    const double *result;
    int64_t rows;
    int64_t columns;
    int64_t size;
} outcome;

typedef struct workload {
    const char *name;
    fy_dtype dtype;
    int64_t rows; /* 0 for a vector */
    int64_t columns;
    /* The timed call. The caller evaluates the result, waits for the device and frees it. */
    fy_tensor *(*run)(inputs in);
    /* What element `index` of the result should be, from plain C. */
    double (*expected)(const outcome *out, int64_t index);
    double tolerance; /* relative */
    int calls;        /* in one timing, for a call too short for the clock; 0 means 1 */
    /* If set, it rewrites the host's copy of x before the result is checked. */
    void (*prepare)(double *x, int64_t size);
} workload;

void sort_doubles(double *values, int64_t count);

extern const workload workloads[];
extern const size_t workload_count;

#endif
