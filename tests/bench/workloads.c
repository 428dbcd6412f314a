/* The workloads, each beside its definition in plain C. */
#include "workload.h"

#include <math.h>
#include <stdlib.h>

static fy_tensor *doubled(inputs in) {
    return fy_mul(in.x, fy_float(2));
}

static fy_tensor *doubled_into(inputs in) {
    return fy_assign(in.y, fy_mul(in.x, fy_float(2))) == FY_OK ? in.y : NULL;
}

static double plain_doubled(const outcome *out, int64_t i) {
    return 2 * out->x[i];
}

static fy_tensor *fused(inputs in) {
    fy_tensor *bell = fy_exp(fy_mul(fy_negative(in.x), in.x));
    return fy_add(fy_mul(bell, fy_sin(in.x)), fy_tanh(in.x));
}

static double plain_fused(const outcome *out, int64_t i) {
    double x = out->x[i];
    return exp(-x * x) * sin(x) + tanh(x);
}

static fy_tensor *sum(inputs in) {
    return fy_sum(in.x, FY_ALL_AXES, false);
}

static double plain_sum(const outcome *out, int64_t index) {
    (void)index;
    double total = 0;
    for (int64_t i = 0; i < out->size; i++)
        total += out->x[i];
    return total;
}

static fy_tensor *mean_square(inputs in) {
    return fy_mean(fy_pow(fy_sub(in.x, fy_float(0.5)), fy_int(2)), FY_ALL_AXES, false);
}

static double plain_mean_square(const outcome *out, int64_t index) {
    (void)index;
    double total = 0;
    for (int64_t i = 0; i < out->size; i++)
        total += (out->x[i] - 0.5) * (out->x[i] - 0.5);
    return total / (double)out->size;
}

/* x was the first draw after this seed, so the timed call must give it again. */
static fy_tensor *uniform(inputs in) {
    fy_seed(1);
    return fy_random_uniform(fy_generator_global(), fy_device_of(in.x), FY_F32, fy_shape(in.x));
}

static fy_tensor *copied(inputs in) {
    return fy_assign(in.y, in.x) == FY_OK ? in.y : NULL;
}

static double plain_copied(const outcome *out, int64_t i) {
    return out->x[i];
}

static fy_tensor *transposed(inputs in) {
    return fy_copy(fy_transpose(in.x));
}

static double plain_transposed(const outcome *out, int64_t i) {
    return out->x[i % out->rows * out->columns + i / out->rows];
}

static fy_tensor *column_sums(inputs in) {
    return fy_sum(in.x, FY_DIMS(0), false);
}

static double plain_column_sums(const outcome *out, int64_t column) {
    double total = 0;
    for (int64_t row = 0; row < out->rows; row++)
        total += out->x[row * out->columns + column];
    return total;
}

static fy_tensor *running_sums(inputs in) {
    return fy_cumulative_sum(in.x, 0, false);
}

static void accumulate(double *values, int64_t count) {
    for (int64_t i = 1; i < count; i++)
        values[i] += values[i - 1];
}

static fy_tensor *sorted(inputs in) {
    return fy_sort(in.x, 0, false);
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void sort_doubles(double *values, int64_t count) {
    qsort(values, (size_t)count, sizeof *values, compare_doubles);
}

static fy_tensor *product(inputs in) {
    return fy_matmul(in.x, in.y);
}

static double plain_product(const outcome *out, int64_t i) {
    int64_t side = out->columns;
    double total = 0;
    for (int64_t k = 0; k < side; k++)
        total += out->x[i - i % side + k] * out->y[k * side + i % side];
    return total;
}

enum {
    MANDELBROT_STEPS = 100
};

static fy_tensor *mandelbrot(inputs in) {
    fy_tensor *a = fy_sub(fy_mul(in.x, fy_float(3)), fy_float(2.25));
    fy_tensor *b = fy_sub(fy_mul(in.y, fy_float(3)), fy_float(1.5));
    fy_tensor *state[] = {fy_retain(a), fy_retain(b), fy_retain(fy_zeros_like(a))};
    fy_status status = fy_eval(FY_LIST(a, b, state[2]));
    for (int step = 0; step < MANDELBROT_STEPS && status == FY_OK; step++) {
        fy_scope scope = fy_scope_begin();
        fy_tensor *u = state[0];
        fy_tensor *v = state[1];
        fy_tensor *uu = fy_mul(u, u);
        fy_tensor *vv = fy_mul(v, v);
        fy_tensor *inside = fy_less_equal(fy_add(uu, vv), fy_float(4));
        fy_tensor *next[] = {fy_where(inside, fy_add(fy_sub(uu, vv), a), u),
                             fy_where(inside, fy_add(fy_mul(fy_mul(u, v), fy_float(2)), b), v),
                             fy_add(state[2], inside)};
        for (int i = 0; i < 3; i++) {
            fy_free(state[i]);
            state[i] = fy_retain(next[i]);
        }
        fy_scope_end(scope, NULL);
        status = fy_eval(3, state);
    }
    fy_tensor *times = status == FY_OK ? fy_view(state[2], "...") : NULL;
    for (int i = 0; i < 3; i++)
        fy_free(state[i]);
    return times;
}

static double plain_mandelbrot(const outcome *out, int64_t i) {
    float a = (float)out->x[i] * 3 - 2.25f;
    float b = (float)out->y[i] * 3 - 1.5f;
    float u = a;
    float v = b;
    int time = 0;
    for (; time < MANDELBROT_STEPS && u * u + v * v <= 4; time++) {
        float next = u * u - v * v + a;
        v = u * v * 2 + b;
        u = next;
    }
    return time;
}

static fy_tensor *added(inputs in) {
    return fy_add(in.x, in.y);
}

static double plain_added(const outcome *out, int64_t i) {
    return (float)(out->x[i] + out->y[i]);
}

static fy_tensor *softmax(inputs in) {
    return fy_softmax(in.x, 1);
}

static double plain_softmax(const outcome *out, int64_t i) {
    double total = 0;
    for (int64_t column = 0; column < out->columns; column++)
        total += exp(out->x[i - i % out->columns + column]);
    return exp(out->x[i]) / total;
}

/* The length is a power of two, so the product is exact. */
static fy_tensor *taken(inputs in) {
    fy_tensor *indices = fy_astype(fy_mul(in.y, fy_int(fy_size(in.x))), FY_I64);
    return fy_take(in.x, indices, 0, FY_INDEX_CHECK);
}

static double plain_taken(const outcome *out, int64_t i) {
    return out->x[(int64_t)(out->y[i] * (double)out->size)];
}

const workload workloads[] = {
    {"copy", FY_F32, 0, 50000000, copied, plain_copied, 0},
    {"double", FY_F32, 0, 50000000, doubled, plain_doubled, 0},
    {"double_into", FY_F32, 0, 50000000, doubled_into, plain_doubled, 0},
    {"fused", FY_F32, 0, 50000000, fused, plain_fused, 1e-6},
    {"sum", FY_F32, 0, 50000000, sum, plain_sum, 1e-6},
    {"mean_square", FY_F32, 0, 50000000, mean_square, plain_mean_square, 1e-6},
    {"uniform", FY_F32, 0, 50000000, uniform, plain_copied, 0},
    {"transpose", FY_F32, 4096, 4096, transposed, plain_transposed, 0},
    {"column_sums", FY_F32, 4096, 4096, column_sums, plain_column_sums, 1e-6},
    {"cumulative_sum", FY_F32, 0, 50000000, running_sums, plain_copied, 1e-5,
     .prepare = accumulate},
    {"sort", FY_F32, 0, 10000000, sorted, plain_copied, 0, .prepare = sort_doubles},
    {"softmax", FY_F32, 4096, 4096, softmax, plain_softmax, 2e-6},
    {"take", FY_F32, 0, 1 << 22, taken, plain_taken, 0},
    {"matmul_f32", FY_F32, 2048, 2048, product, plain_product, 1e-5},
    {"matmul_f64", FY_F64, 2048, 2048, product, plain_product, 1e-13},
    {"mandelbrot", FY_F32, 1024, 1024, mandelbrot, plain_mandelbrot, 0},
    {"small_add", FY_F32, 0, 16, added, plain_added, 0, .calls = 10000},
};

const size_t workload_count = sizeof workloads / sizeof workloads[0];
