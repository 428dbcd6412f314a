/* Whole programs as a user would write them, with no fy_eval, each beside its plain C. */
#include "cli/bench/row.h"

#include "base/base.h"
#include "platform/platform.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PI 3.14159265358979323846

static fy_tensor *times(double factor, const fy_tensor *x) {
    return fy_mul(fy_float(factor), x);
}

static fy_tensor *plus(double term, const fy_tensor *x) {
    return fy_add(fy_float(term), x);
}

/* Makes `*variable`, which outlives the scope of a loop's step, hold a new value. */
static void replace(fy_tensor **variable, const fy_tensor *value) {
    fy_free(*variable);
    *variable = fy_retain(value);
}

enum {
    MANDELBROT_STEPS = 100
};

static fy_tensor *mandelbrot(bench_job *job) {
    fy_tensor *a = plus(-2.25, times(3, job->in[0]));
    fy_tensor *b = plus(-1.5, times(3, job->in[1]));
    fy_tensor *u = fy_retain(a);
    fy_tensor *v = fy_retain(b);
    fy_tensor *steps = fy_retain(fy_zeros_like(a));
    for (int step = 0; step < MANDELBROT_STEPS; step++) {
        fy_scope scope = fy_scope_begin();
        fy_tensor *uu = fy_mul(u, u);
        fy_tensor *vv = fy_mul(v, v);
        fy_tensor *inside = fy_less_equal(fy_add(uu, vv), fy_float(4));
        replace(&v, fy_where(inside, fy_add(times(2, fy_mul(u, v)), b), v));
        replace(&u, fy_where(inside, fy_add(fy_sub(uu, vv), a), u));
        replace(&steps, fy_add(steps, inside));
        fy_scope_end(scope, NULL);
    }
    fy_free(u);
    fy_free(v);
    return fy_scope_adopt(steps);
}

static double plain_mandelbrot(const bench_host *host, int64_t i) {
    float a = (float)host->in[0][i] * 3 - 2.25f;
    float b = (float)host->in[1][i] * 3 - 1.5f;
    float u = a;
    float v = b;
    int step = 0;
    for (; step < MANDELBROT_STEPS && u * u + v * v <= 4; step++) {
        float next = u * u - v * v + a;
        v = u * v * 2 + b;
        u = next;
    }
    return step;
}

/* The inputs are each option's spot price, strike price and years to run. */
#define RATE 0.02
#define VOLATILITY 0.3

static fy_status make_options(bench_job *job) {
    job->in[0] = bench_uniform(job, job->shape, 5, 30);
    job->in[1] = bench_uniform(job, job->shape, 5, 30);
    job->in[2] = bench_uniform(job, job->shape, 0.25, 10);
    job->bytes = 4 * (double)fy_nbytes(job->in[0]);
    return FY_OK;
}

static fy_tensor *normal_share(const fy_tensor *x) {
    return times(0.5, plus(1, fy_erf(times(sqrt(0.5), x))));
}

static fy_tensor *black_scholes(bench_job *job) {
    fy_tensor *spot = job->in[0];
    fy_tensor *strike = job->in[1];
    fy_tensor *years = job->in[2];
    fy_tensor *deviation = times(VOLATILITY, fy_sqrt(years));
    fy_tensor *drift = times(RATE + VOLATILITY * VOLATILITY / 2, years);
    fy_tensor *d1 = fy_div(fy_add(fy_log(fy_div(spot, strike)), drift), deviation);
    fy_tensor *discounted = fy_mul(strike, fy_exp(times(-RATE, years)));
    return fy_sub(fy_mul(spot, normal_share(d1)),
                  fy_mul(discounted, normal_share(fy_sub(d1, deviation))));
}

static double plain_black_scholes(const bench_host *host, int64_t i) {
    double spot = host->in[0][i];
    double strike = host->in[1][i];
    double years = host->in[2][i];
    double deviation = VOLATILITY * sqrt(years);
    double d1 = (log(spot / strike) + RATE * years) / deviation + deviation / 2;
    return spot * erfc(-d1 / sqrt(2)) / 2 -
           strike * exp(-RATE * years) * erfc((deviation - d1) / sqrt(2)) / 2;
}

/* The inputs are the squared wave speed of the interior, in cells a step, and the source's signal.
 * The source is in the middle, and every eighth cell of the row a quarter down is a receiver. */
enum {
    RECEIVER_SPACING = 8,
    WAVE_STAGES = 10
};

static fy_status make_medium(bench_job *job) {
    int64_t side = job->shape.values[0];
    int64_t steps = 25 * side;
    job->in[0] = bench_uniform(job, FY_DIMS(side - 2, side - 2), 0.2, 0.25);
    /* A Ricker wavelet. */
    fy_tensor *time = fy_arange(fy_device_get("cpu"), FY_F32, -40, (double)steps - 40, 1);
    fy_tensor *square = fy_square(times(0.1, time));
    job->in[1] =
        fy_to(fy_mul(plus(1, times(-2, square)), fy_exp(fy_negative(square))), job->device);
    return FY_OK;
}

/* What the end of each tenth of the steps finds. */
typedef struct wave_stage {
    uint64_t clock;
    uint64_t reserved;
} wave_stage;

static wave_stage end_stage(fy_device *device) {
    fy_memory_stats memory = {.size = sizeof memory};
    fy_synchronize(device);
    fy_memory_info(device, &memory);
    return (wave_stage){fyi_nanoseconds(), memory.reserved};
}

/* The fastest of three stages shows a trend, and hides another process's passing by. */
static double step_microseconds(const wave_stage *stages, int64_t steps) {
    double least = INFINITY;
    for (int i = 0; i < 3; i++)
        least = fmin(least, (double)(stages[i + 1].clock - stages[i].clock));
    return 1e-3 * least * WAVE_STAGES / (double)steps;
}

static void note_flatness(bench_job *job, const wave_stage stages[WAVE_STAGES], int64_t steps) {
    double early = step_microseconds(stages, steps);
    double late = step_microseconds(stages + WAVE_STAGES - 4, steps);
    double first = 1e-6 * (double)stages[0].reserved;
    double last = 1e-6 * (double)stages[WAVE_STAGES - 1].reserved;
    snprintf(job->note, sizeof job->note,
             "%lld steps; a step takes %.1f us early and %.1f us late, memory is %.1f and %.1f MB",
             (long long)steps, early, late, first, last);
    job->note_missed = late > 1.25 * early || last > first;
}

static fy_tensor *wave(bench_job *job) {
    int64_t side = job->shape.values[0];
    int64_t steps = fy_size(job->in[1]);
    fy_tensor *u = fy_zeros(job->device, FY_F32, job->shape);
    fy_tensor *other = fy_zeros_like(u); /* the step before, and then the step after */
    fy_tensor *traces = fy_zeros(job->device, FY_F32, FY_DIMS(steps, side / RECEIVER_SPACING));
    wave_stage stages[WAVE_STAGES] = {0};
    for (int64_t step = 0; step < steps; step++) {
        fy_scope scope = fy_scope_begin();
        fy_tensor *centre = fy_view(u, "1:-1, 1:-1");
        fy_tensor *around = fy_add(fy_add(fy_view(u, ":-2, 1:-1"), fy_view(u, "2:, 1:-1")),
                                   fy_add(fy_view(u, "1:-1, :-2"), fy_view(u, "1:-1, 2:")));
        fy_tensor *force = fy_mul(job->in[0], fy_sub(around, times(4, centre)));
        fy_tensor *next = fy_view(other, "1:-1, 1:-1");
        fy_tensor *source = fy_select(fy_select(other, 0, side / 2), 0, side / 2);
        fy_tensor *receivers =
            fy_slice(fy_select(other, 0, side / 4), 0, 4, side, RECEIVER_SPACING);
        bool working = fy_assign(next, fy_add(fy_sub(times(2, centre), next), force)) == FY_OK &&
                       fy_assign(source, fy_add(source, fy_select(job->in[1], 0, step))) == FY_OK &&
                       fy_assign(fy_select(traces, 0, step), receivers) == FY_OK;
        fy_scope_end(scope, NULL);
        if (!working)
            return NULL;
        fy_tensor *newest = other;
        other = u;
        u = newest;
        int64_t stage = step * WAVE_STAGES / steps;
        if ((step + 1) * WAVE_STAGES / steps > stage)
            stages[stage] = end_stage(job->device);
    }
    note_flatness(job, stages, steps);
    return traces;
}

static bool plain_wave(const bench_host *host, double *traces) {
    int64_t side = host->shape[0];
    double *both = fyi_allocate_zeroed((size_t)(2 * side * side), sizeof *both);
    if (!both)
        return false;
    for (int64_t step = 0; step < host->count[1]; step++) {
        const double *u = both + step % 2 * side * side;
        double *other = both + (step + 1) % 2 * side * side;
        for (int64_t row = 1; row < side - 1; row++) {
            const double *speed = host->in[0] + (row - 1) * (side - 2);
            for (int64_t column = 1; column < side - 1; column++) {
                int64_t i = row * side + column;
                double around = u[i - side] + u[i + side] + u[i - 1] + u[i + 1];
                other[i] = 2 * u[i] - other[i] + speed[column - 1] * (around - 4 * u[i]);
            }
        }
        other[side / 2 * side + side / 2] += host->in[1][step];
        for (int64_t column = 4; column < side; column += RECEIVER_SPACING)
            *traces++ = other[side / 4 * side + column];
    }
    free(both);
    return true;
}

/* The first points are the first centres. */
enum {
    CLUSTERS = 16,
    FEATURES = 16,
    ITERATIONS = 10
};

static fy_tensor *kmeans(bench_job *job) {
    fy_tensor *points = job->in[0];
    fy_tensor *numbers = fy_arange_int(job->device, FY_I64, 0, CLUSTERS, 1);
    fy_tensor *centres = fy_slice(points, 0, 0, CLUSTERS, 1);
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        fy_scope scope = fy_scope_begin();
        /* The squared distance, less the point's own square, which is the same for all centres. */
        fy_tensor *distances = fy_sub(fy_sum(fy_square(centres), FY_DIMS(1), false),
                                      times(2, fy_matmul(points, fy_transpose(centres))));
        fy_tensor *nearest = fy_argmin(distances, FY_DIMS(1), true);
        fy_tensor *members = fy_astype(fy_equal(nearest, numbers), FY_F32);
        fy_tensor *sums = fy_matmul(fy_transpose(members), points);
        fy_tensor *counts = fy_transpose(fy_sum(members, FY_DIMS(0), true));
        centres = fy_scope_end(scope, fy_div(sums, counts));
    }
    return centres;
}

static int nearest_centre(const double *point, const double *centres) {
    int nearest = 0;
    double least = INFINITY;
    for (int cluster = 0; cluster < CLUSTERS; cluster++) {
        double distance = 0;
        for (int i = 0; i < FEATURES; i++) {
            double gap = point[i] - centres[cluster * FEATURES + i];
            distance += gap * gap;
        }
        nearest = distance < least ? cluster : nearest;
        least = distance < least ? distance : least;
    }
    return nearest;
}

static bool plain_kmeans(const bench_host *host, double *centres) {
    memcpy(centres, host->in[0], sizeof *centres * CLUSTERS * FEATURES);
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        double sums[CLUSTERS * FEATURES] = {0};
        int64_t counts[CLUSTERS] = {0};
        for (int64_t index = 0; index < host->shape[0]; index++) {
            const double *point = host->in[0] + index * FEATURES;
            int cluster = nearest_centre(point, centres);
            counts[cluster]++;
            for (int i = 0; i < FEATURES; i++)
                sums[cluster * FEATURES + i] += point[i];
        }
        for (int i = 0; i < CLUSTERS * FEATURES; i++) {
            int64_t members = counts[i / FEATURES];
            centres[i] = sums[i] / (double)members;
        }
    }
    return true;
}

/* The inputs are the batch, the hidden layers' weights, the last layer's weights, and for each
 * hidden layer three rows: its bias, and its norm's gain and shift. GELU has the tanh form. */
enum {
    WIDTH = 64,
    HIDDEN_LAYERS = 2,
    CLASSES = 10
};
#define NORM_EPSILON 1e-5
#define GELU_CUBIC 0.044715

static fy_status make_network(bench_job *job) {
    job->in[1] = bench_uniform(job, FY_DIMS(HIDDEN_LAYERS, WIDTH, WIDTH), -0.2, 0.2);
    job->in[2] = bench_uniform(job, FY_DIMS(WIDTH, CLASSES), -0.2, 0.2);
    job->in[3] = bench_uniform(job, FY_DIMS(HIDDEN_LAYERS, 3, WIDTH), -1, 1);
    return FY_OK;
}

static fy_tensor *layer_norm(const fy_tensor *x, const fy_tensor *gain, const fy_tensor *shift) {
    fy_tensor *centred = fy_sub(x, fy_mean(x, FY_DIMS(-1), true));
    fy_tensor *variance = fy_mean(fy_square(centred), FY_DIMS(-1), true);
    return fy_add(fy_mul(fy_div(centred, fy_sqrt(plus(NORM_EPSILON, variance))), gain), shift);
}

static fy_tensor *gelu(const fy_tensor *x) {
    fy_tensor *curve = fy_add(x, times(GELU_CUBIC, fy_mul(fy_square(x), x)));
    return fy_mul(times(0.5, x), plus(1, fy_tanh(times(sqrt(2 / PI), curve))));
}

static fy_tensor *mlp(bench_job *job) {
    fy_tensor *x = job->in[0];
    for (int layer = 0; layer < HIDDEN_LAYERS; layer++) {
        fy_scope scope = fy_scope_begin();
        fy_tensor *vectors = fy_select(job->in[3], 0, layer);
        x = fy_add(fy_matmul(x, fy_select(job->in[1], 0, layer)), fy_select(vectors, 0, 0));
        x = gelu(layer_norm(x, fy_select(vectors, 0, 1), fy_select(vectors, 0, 2)));
        x = fy_scope_end(scope, x);
    }
    return fy_matmul(x, job->in[2]);
}

static void plain_layer(double x[WIDTH], const double *weights, const double *vectors) {
    double y[WIDTH];
    double mean = 0;
    double variance = 0;
    for (int j = 0; j < WIDTH; j++) {
        y[j] = vectors[j];
        for (int k = 0; k < WIDTH; k++)
            y[j] += x[k] * weights[k * WIDTH + j];
        mean += y[j] / WIDTH;
    }
    for (int j = 0; j < WIDTH; j++)
        variance += (y[j] - mean) * (y[j] - mean) / WIDTH;
    for (int j = 0; j < WIDTH; j++) {
        double z = (y[j] - mean) / sqrt(variance + NORM_EPSILON) * vectors[WIDTH + j] +
                   vectors[2 * WIDTH + j];
        x[j] = z / 2 * (1 + tanh(sqrt(2 / PI) * (z + GELU_CUBIC * z * z * z)));
    }
}

static double plain_mlp(const bench_host *host, int64_t i) {
    double x[WIDTH];
    memcpy(x, host->in[0] + i / CLASSES * WIDTH, sizeof x);
    for (int layer = 0; layer < HIDDEN_LAYERS; layer++)
        plain_layer(x, host->in[1] + layer * WIDTH * WIDTH, host->in[3] + layer * 3 * WIDTH);
    double total = 0;
    for (int k = 0; k < WIDTH; k++)
        total += x[k] * host->in[2][k * CLASSES + i % CLASSES];
    return total;
}

static fy_status allow_five_deviations(bench_job *job) {
    job->tolerance = 5 * sqrt((4 / PI - 1) / (double)job->shape.values[0]);
    return FY_OK;
}

static fy_tensor *monte_carlo_pi(bench_job *job) {
    fy_tensor *x = fy_random_uniform(fy_generator_global(), job->device, FY_F32, job->shape);
    fy_tensor *y = fy_random_uniform(fy_generator_global(), job->device, FY_F32, job->shape);
    fy_tensor *inside = fy_less(fy_add(fy_square(x), fy_square(y)), fy_float(1));
    return times(4.0 / (double)fy_size(x), fy_count_nonzero(inside, FY_ALL_AXES, false));
}

static double plain_pi(const bench_host *host, int64_t index) {
    (void)host;
    (void)index;
    return PI;
}

#define BEATS_EAGER \
    { "NumPy PyTorch", 3, 3 }
#define MATCHES_JIT \
    { "JAX", 1, 1 }

static const bench_row rows[] = {
    {.name = "mandelbrot",
     .title = "Mandelbrot, 100 steps",
     .dtype = FY_F32,
     .shape = {1024, 1024},
     .small = {32, 32},
     .inputs = 2,
     .run = mandelbrot,
     .expected = plain_mandelbrot,
     .targets = {BEATS_EAGER}},
    {.name = "black_scholes",
     .title = "Black-Scholes",
     .dtype = FY_F32,
     .shape = {10000000},
     .small = {10000},
     .setup = make_options,
     .run = black_scholes,
     .expected = plain_black_scholes,
     .tolerance = 2e-6,
     .floor = 10,
     .targets = {BEATS_EAGER, MATCHES_JIT}},
    {.name = "wave",
     .title = "Wave equation, 10,000 steps",
     .dtype = FY_F32,
     .shape = {400, 400},
     .small = {16, 16},
     .setup = make_medium,
     .run = wave,
     .solve = plain_wave,
     .tolerance = 1e-3,
     .floor = 0.1,
     .targets = {BEATS_EAGER, MATCHES_JIT}},
    {.name = "kmeans",
     .title = "k-means, 10 iterations",
     .dtype = FY_F32,
     .shape = {500000, FEATURES},
     .small = {1000, FEATURES},
     .inputs = 1,
     .run = kmeans,
     .solve = plain_kmeans,
     .tolerance = 2e-3,
     .targets = {BEATS_EAGER, MATCHES_JIT}},
    {.name = "mlp",
     .title = "MLP with layer norm and GELU",
     .dtype = FY_F32,
     .shape = {65536, WIDTH},
     .small = {100, WIDTH},
     .inputs = 1,
     .setup = make_network,
     .run = mlp,
     .expected = plain_mlp,
     .tolerance = 1e-5,
     .floor = 1,
     .targets = {BEATS_EAGER, MATCHES_JIT}},
    {.name = "monte_carlo_pi",
     .title = "Monte Carlo pi",
     .dtype = FY_F32,
     .shape = {20000000},
     .small = {100000},
     .setup = allow_five_deviations,
     .run = monte_carlo_pi,
     .expected = plain_pi,
     .targets = {BEATS_EAGER, MATCHES_JIT}},
};

BENCH_GROUP(programs, rows);
