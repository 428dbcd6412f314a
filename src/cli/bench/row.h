/* A row of the benchmarks: a workload, its reference in plain C, and its targets.
 *
 * Each file rows/NAME.c ends with BENCH_GROUP(NAME, its array of rows), and the build finds it.
 * tests/bench/peers/NAME.py has the same workloads in the libraries that the targets name. */
#ifndef FYI_BENCH_ROW_H
#define FYI_BENCH_ROW_H

#include <ferry/ferry.h>

enum {
    BENCH_MAX_INPUTS = 8,
    BENCH_MAX_TARGETS = 4,
    BENCH_MAX_SIZES = 6
};

/* A row on one device. */
typedef struct bench_job {
    fy_device *device;
    fy_dtype dtype;
    /* The row's sizes. Where memory is small the longest of them have been halved. */
    fy_dims shape;
    /* Stored on the device before any timing, and given to the peers. The first NULL ends them. */
    fy_tensor *in[BENCH_MAX_INPUTS];
    void *state;       /* for what is not a tensor; the row's `release` frees it */
    double bytes;      /* that a call must move, if memory bounds it */
    double operations; /* floating-point ones in a call, if arithmetic bounds it */
    double tolerance;  /* the row's, unless `setup` changes it */
    /* `run` may report a further property of the workload, and that it falls short. */
    char note[160];
    bool note_missed;
} bench_job;

/* The inputs in host memory, in row-major order. A complex element is two doubles. */
typedef struct bench_host {
    const int64_t *shape;
    const double *in[BENCH_MAX_INPUTS];
    int64_t count[BENCH_MAX_INPUTS]; /* of doubles */
} bench_host;

/* The least ratio of the fastest of `peers`' time to Ferry's, for each kind of device; 0 for none.
 * `peers` is "all", names such as "NumPy PyTorch", "row:NAME" for another row on the same device,
 * "seconds:N" for a fixed time, or "bandwidth" for the time that the job's bytes take at the rate
 * of the fastest copy. */
typedef struct bench_target {
    const char *peers;
    double host;   /* "cpu" */
    double driver; /* a driver for the processor, such as PoCL */
    double gpu;
} bench_target;

typedef struct bench_row {
    const char *name;  /* unique among all groups */
    const char *title; /* without the sizes */
    fy_dtype dtype;    /* a device that lacks it leaves the row out */
    int64_t shape[BENCH_MAX_SIZES];
    int64_t small[BENCH_MAX_SIZES]; /* the sizes that try the harness in a moment */

    /* The job starts with this many tensors of its shape, uniform in [0, 1). */
    int inputs;
    /* With no `setup`, how many times a call must read or write a tensor of that shape. */
    int passes;
    /* Optional. Adds or replaces inputs, in a scope that lasts as long as the job. */
    fy_status (*setup)(bench_job *job);
    void (*release)(void *state);

    /* The timed call, in a scope. The caller evaluates the result and waits for the device. */
    fy_tensor *(*run)(bench_job *job);
    int calls;         /* in one timing, for a call too short for the clock; 0 means 1 */
    bool is_uncounted; /* it goes to the driver itself, so the counters cannot show its work */

    /* One of these: double number `index` of the result, asked for at up to 2,000 places; or all
     * of the result, which gives false if memory runs out. `answer` starts as zeros. */
    double (*expected)(const bench_host *host, int64_t index);
    bool (*solve)(const bench_host *host, double *answer);
    /* An element may be wrong by tolerance * (its size + floor). */
    double tolerance;
    double floor;

    bench_target targets[BENCH_MAX_TARGETS];
} bench_row;

/* Types with sizes, and a target, that rows of several groups have. */
#define LONG_VECTOR FY_F32, .shape = {50000000}, .small = {50000}
#define LARGE_MATRIX FY_F32, .shape = {4096, 4096}, .small = {128, 128}
#define NEAR_BANDWIDTH \
    { "bandwidth", .gpu = 0.9 }

typedef struct bench_group {
    const char *name;
    const bench_row *rows;
    size_t count;
} bench_group;

#define BENCH_GROUP(name, rows) \
    const bench_group bench_group_##name = {#name, rows, sizeof(rows) / sizeof(rows)[0]}

/* Numbers in [low, high) on the job's device, the same on every device and in every run. */
fy_tensor *bench_uniform(const bench_job *job, fy_dims shape, double low, double high);

#endif
