/* What `ferry selftest` computes. Sizes are odd, so that every kernel has a tail. */
#include "cli/selftest.h"

#include "base/base.h"

#include <math.h>

enum {
    LENGTH = 100003
};

static fy_tensor *vector(fy_device *device, fy_dtype dtype, double low, double high,
                         uint64_t seed) {
    return fyi_check_sample(device, dtype, FY_DIMS(LENGTH), low, high, seed);
}

static fy_tensor *matrix(fy_device *device, fy_dtype dtype, int64_t rows, int64_t columns) {
    return fyi_check_sample(device, dtype, FY_DIMS(rows, columns), -2, 2, (uint64_t)rows);
}

/* ---- Known answers ---- */

static fy_tensor *small_product(fy_device *device, fy_dtype dtype) {
    fy_tensor *x = fy_from_host(device, dtype, FY_DIMS(3, 2), (float[]){1, 2, 3, 4, 5, 6});
    return fy_matmul(fy_transpose(x), x);
}

static fy_tensor *small_product_answer(fy_device *cpu) {
    return fy_from_host(cpu, FY_F32, FY_DIMS(2, 2), (float[]){35, 44, 44, 56});
}

static fy_tensor *sum_of_squares(fy_device *device, fy_dtype dtype) {
    return fy_sum(fy_square(fy_arange_int(device, dtype, 1, 1000001, 1)), FY_ALL_AXES, false);
}

static fy_tensor *sum_of_squares_answer(fy_device *cpu) {
    return fy_from_host(cpu, FY_I64, FY_NO_DIMS, &(int64_t){INT64_C(333333833333500000)});
}

static fy_tensor *sines(fy_device *device, fy_dtype dtype) {
    const float angles[16] = {1e7f, 0.00091f, 1, -2, 0.00091f, INFINITY, 0.00091f};
    return fy_sin(fy_from_host(device, dtype, FY_DIMS(16), angles));
}

static fy_tensor *sines_answer(fy_device *cpu) {
    const float values[16] = {0.42054779f, 0.00091f, 0.84147098f, -0.90929743f,
                              0.00091f,    NAN,      0.00091f};
    return fy_from_host(cpu, FY_F32, FY_DIMS(16), values);
}

/* ---- Transfers, creation and views ---- */

static fy_tensor *round_trip(fy_device *device, fy_dtype dtype) {
    return fyi_check_sample(device, dtype, FY_DIMS(1200007), -1e18, 1e18, 1);
}

static fy_tensor *strided_write(fy_device *device, fy_dtype dtype) {
    fy_tensor *x = matrix(device, dtype, 5, 7);
    const float data[] = {1, 2, 3, 4, 5, 6};
    return fy_write(fy_view(x, "::-2, 1:5:2"), data, sizeof data) == FY_OK ? x : NULL;
}

static fy_tensor *created(fy_device *device, fy_dtype dtype) {
    fy_tensor *ramp = fy_linspace(device, dtype, -1, 3, 301, true);
    return fy_add(fy_mul(fy_eye(device, dtype, 77, 301, 2), fy_arange(device, dtype, 0, 301, 1)),
                  ramp);
}

static fy_tensor *transposed(fy_device *device, fy_dtype dtype) {
    return fy_copy(fy_transpose(matrix(device, dtype, 257, 391)));
}

static fy_tensor *permuted(fy_device *device, fy_dtype dtype) {
    fy_tensor *x = fyi_check_sample(device, dtype, FY_DIMS(7, 33, 5, 19), -100, 100, 1);
    return fy_add(fy_permute_dims(fy_flip(x, FY_DIMS(1)), FY_DIMS(2, 0, 3, 1)),
                  fyi_check_sample(device, dtype, FY_DIMS(19, 1), -100, 100, 2));
}

static fy_tensor *overlapping_assignment(fy_device *device, fy_dtype dtype) {
    fy_tensor *x = matrix(device, dtype, 131, 67);
    fy_tensor *neighbours = fy_add(fy_view(x, ":-2, 1:-1"), fy_view(x, "2:, 1:-1"));
    return fy_assign(fy_view(x, "1:-1, 1:-1"), neighbours) == FY_OK ? x : NULL;
}

/* ---- Elementwise ---- */

/* Exact, so it also shows a driver that contracts a product and a sum. */
static fy_tensor *arithmetic(fy_device *device, fy_dtype dtype) {
    fy_tensor *x = vector(device, dtype, -4, 4, 1);
    fy_tensor *y = vector(device, dtype, -4, 4, 2);
    return fy_sub(fy_add(fy_mul(x, y), fy_float(0.3)), fy_maximum(fy_abs(x), fy_round(y)));
}

static fy_tensor *functions(fy_device *device, fy_dtype dtype) {
    fy_tensor *x = vector(device, dtype, -3, 3, 1);
    fy_tensor *y = vector(device, dtype, 0.5, 2, 2);
    fy_tensor *bell = fy_mul(fy_exp(fy_negative(fy_square(x))), fy_sin(x));
    fy_tensor *rest = fy_add(fy_div(fy_log(y), fy_sqrt(y)), fy_mul(fy_erf(x), fy_pow(y, x)));
    return fy_add(fy_add(bell, fy_tanh(x)), fy_add(rest, fy_atan2(x, y)));
}

static fy_tensor *special_functions(fy_device *device, fy_dtype dtype) {
    fy_tensor *x = vector(device, dtype, -9, 9, 1);
    fy_tensor *p = vector(device, dtype, 0.001, 0.999, 2);
    fy_tensor *gammas = fy_add(fy_gammaln(p), fy_digamma(fy_gamma(p)));
    return fy_add(fy_add(gammas, fy_ndtri(p)), fy_add(fy_erfc(x), fy_i1e(x)));
}

static fy_tensor *integers(fy_device *device, fy_dtype dtype) {
    fy_tensor *x = vector(device, dtype, -2e9, 2e9, 1);
    fy_tensor *y = vector(device, dtype, -9, 9, 2);
    fy_tensor *divided = fy_add(fy_floor_divide(x, y), fy_remainder(x, y));
    return fy_bitwise_xor(fy_mul(divided, x), fy_bitwise_right_shift(x, fy_abs(y)));
}

static fy_tensor *selection(fy_device *device, fy_dtype dtype) {
    fy_tensor *x = vector(device, dtype, -300, 300, 1);
    fy_tensor *y = vector(device, dtype, -300, 300, 2);
    fy_tensor *chosen = fy_logical_or(fy_less(x, y), fy_isnan(fy_sqrt(x)));
    return fy_astype(fy_where(chosen, x, fy_mul(y, fy_float(INFINITY))), FY_I8);
}

static fy_tensor *complex_functions(fy_device *device, fy_dtype dtype) {
    fy_tensor *z = vector(device, dtype, -1, 1, 1);
    fy_tensor *w = vector(device, dtype, 1, 2, 2);
    return fy_add(fy_div(fy_mul(z, fy_conj(w)), w), fy_exp(z));
}

/* A few elements that lie so far apart take the kernels with 64-bit positions. */
static fy_tensor *far_apart(fy_device *device, fy_dtype dtype) {
    fy_tensor *room = fyi_check_room(device, dtype, FY_DIMS(1025, 1 << 20));
    fy_tensor *x = fy_view(room, "::256, :67");
    fy_tensor *values = fyi_check_sample(device, dtype, FY_DIMS(5, 67), 0, 100, 1);
    return fy_assign(x, values) == FY_OK ? fy_add(x, fy_flip(x, FY_DIMS(0))) : NULL;
}

/* ---- Reductions ---- */

static fy_tensor *long_sum(fy_device *device, fy_dtype dtype) {
    return fy_sum(fyi_check_sample(device, dtype, FY_DIMS(1000003), 0, 1, 1), FY_ALL_AXES, false);
}

static fy_tensor *column_means(fy_device *device, fy_dtype dtype) {
    return fy_mean(matrix(device, dtype, 1031, 259), FY_DIMS(0), false);
}

static fy_tensor *short_rows(fy_device *device, fy_dtype dtype) {
    return fy_max(matrix(device, dtype, 10007, 3), FY_DIMS(1), true);
}

static fy_tensor *row_variances(fy_device *device, fy_dtype dtype) {
    return fy_var(fy_add(matrix(device, dtype, 37, 1009), fy_float(50)), FY_DIMS(1), 1, false);
}

static fy_tensor *first_largest(fy_device *device, fy_dtype dtype) {
    return fy_argmax(vector(device, dtype, 0, 5000, 1), FY_ALL_AXES, false);
}

/* ---- Random numbers ---- */

typedef fy_tensor *distribution(fy_generator *, fy_device *, fy_dtype, fy_dims);

static fy_tensor *draw(distribution *from, fy_device *device, fy_dtype dtype) {
    fy_generator *generator = fy_generator_new(42);
    fy_tensor *x = from(generator, device, dtype, FY_DIMS(LENGTH));
    fy_generator_free(generator);
    return x;
}

static fy_tensor *uniform(fy_device *device, fy_dtype dtype) {
    return draw(fy_random_uniform, device, dtype);
}

static fy_tensor *normal(fy_device *device, fy_dtype dtype) {
    return draw(fy_random_normal, device, dtype);
}

/* Rounding may change a rare element altogether, so the check is of sums over many. */
static fy_tensor *by_rejection(fy_device *device, fy_dtype dtype, const int64_t *which) {
    fy_generator *generator = fy_generator_new(42);
    fy_random_options options = {sizeof options, FY_F32};
    fy_tensor *x =
        fy_random_from(generator, device, dtype, FY_DIMS(LENGTH), (fy_distribution)*which,
                       FY_LIST(vector(device, FY_F32, 2, 60, 1)), &options);
    fy_generator_free(generator);
    return fy_mean(fy_astype(x, FY_F32), FY_ALL_AXES, false);
}

static fy_tensor *permuted_and_bounded(fy_device *device, fy_dtype dtype) {
    fy_generator *generator = fy_generator_new(42);
    fy_tensor *order = fy_random_permutation(generator, device, FY_DIMS(LENGTH), LENGTH);
    fy_tensor *x = fy_random_from(generator, device, dtype, FY_DIMS(LENGTH), FY_RANDOM_INTEGERS,
                                  FY_LIST(fy_int(0), order), NULL);
    fy_generator_free(generator);
    return x;
}

/* ---- Scans, sorting and searching ---- */

static fy_tensor *running_total(fy_device *device, fy_dtype dtype) {
    return fy_cumulative_sum(vector(device, dtype, 0, 1, 1), 0, false);
}

static fy_tensor *running_maximum(fy_device *device, fy_dtype dtype) {
    return fy_cumulative_max(vector(device, dtype, -1000, 1000, 1), 0);
}

static fy_tensor *column_totals(fy_device *device, fy_dtype dtype) {
    return fy_cumulative_sum(matrix(device, dtype, 391, 67), 0, true);
}

/* Longer than any that one thread sorts. */
static fy_tensor *sorted(fy_device *device, fy_dtype dtype) {
    return fy_sort(fyi_check_sample(device, dtype, FY_DIMS(270001), -1000, 1000, 1), 0, false);
}

static fy_tensor *long_order(fy_device *device, fy_dtype dtype) {
    return fy_argsort(vector(device, dtype, -1e15, 1e15, 1), 0, true);
}

static fy_tensor *sorted_rows(fy_device *device, fy_dtype dtype) {
    return fy_sort(matrix(device, dtype, 3, 4001), 1, false);
}

static fy_tensor *best_few(fy_device *device, fy_dtype dtype) {
    fy_tensor *values;
    fy_tensor *places;
    fy_top_k(matrix(device, dtype, 3, 10007), 5, 1, true, &values, &places);
    return places;
}

static fy_tensor *quartiles(fy_device *device, fy_dtype dtype) {
    fy_quantile_options options = {sizeof options, FY_QUANTILE_LOWER};
    return fy_quantile(matrix(device, dtype, 3, 20011), 3, (double[]){0.25, 0.5, 0.75}, FY_DIMS(1),
                       &options);
}

/* The order within each side differs between devices. */
static fy_tensor *lesser_sides(fy_device *device, fy_dtype dtype) {
    fy_tensor *rows = fy_partition(matrix(device, dtype, 3, 20011), 1, (int64_t[]){4000}, 1);
    return fy_sort(fy_view(rows, ":, :4001"), 1, false);
}

static fy_tensor *searched(fy_device *device, fy_dtype dtype) {
    fy_tensor *list = fy_to(fy_arange(fy_device_get("cpu"), dtype, -40, 41, 0.25), device);
    return fy_searchsorted(list, vector(device, dtype, -50, 50, 1), NULL);
}

static fy_tensor *interpolated(fy_device *device, fy_dtype dtype) {
    fy_tensor *points = fy_to(fy_arange(fy_device_get("cpu"), dtype, -40, 41, 0.25), device);
    fy_tensor *values = fyi_check_sample(device, dtype, fy_shape(points), -1, 1, 2);
    return fy_interp(vector(device, dtype, -50, 50, 1), points, values, NULL);
}

/* About half of it is 0, and its objects wind through many tiles. */
static fy_tensor *row_orders(fy_device *device, fy_dtype dtype) {
    return fy_argsort(fyi_check_sample(device, dtype, FY_DIMS(37, 301), -40, 40, 1), 1, true);
}

static fy_tensor *non_zero_places(fy_device *device, fy_dtype dtype) {
    return fy_flatnonzero(vector(device, dtype, 0, 1.2, 1));
}

static fy_tensor *binned(fy_device *device, fy_dtype dtype) {
    fy_tensor *counts;
    fy_tensor *edges;
    fy_histogram(vector(device, dtype, -50, 50, 1), 40, (double[]){-40, 40}, &counts, &edges);
    return counts;
}

/* ---- Indexing and softmax ---- */

/* The host cannot know the range of indices that were floats, so the device checks them. */
static fy_tensor *gathered(fy_device *device, fy_dtype dtype) {
    fy_tensor *indices = fy_astype(vector(device, FY_F32, -1030, 1030, 1), FY_I64);
    return fy_take(matrix(device, dtype, 1031, 5), indices, 0, FY_INDEX_CHECK);
}

/* No two of the axes merge, and too little is taken for it to be fused. */
static fy_tensor *gathered_on_many_axes(fy_device *device, fy_dtype dtype) {
    fy_tensor *x = fyi_check_sample(device, dtype, FY_DIMS(5, 5, 5, 5, 5, 41), -2, 2, 1);
    fy_tensor *indices = fyi_check_sample(device, FY_I64, FY_DIMS(3), -99, 99, 2);
    return fy_take(fy_permute_dims(x, FY_DIMS(5, 4, 3, 2, 1, 0)), indices, 0, FY_INDEX_WRAP);
}

/* So few indices are taken in their order. */
static fy_tensor *rows_changed(fy_device *device, fy_dtype dtype) {
    fy_tensor *x = matrix(device, dtype, 5, 1031);
    fy_tensor *rows = fy_from_host(device, FY_I64, FY_DIMS(3), (int64_t[]){3, 0, 3});
    fy_tensor *values = matrix(device, dtype, 3, 1031);
    bool is_done = fy_put(x, rows, values, 0, FY_INDEX_WRAP) == FY_OK &&
                   fy_scatter_add(x, FY_DIMS(0), 1, &rows, values, FY_INDEX_WRAP) == FY_OK;
    return is_done ? x : NULL;
}

static fy_tensor *scattered(fy_device *device, fy_dtype dtype) {
    fy_tensor *x = vector(device, dtype, -1, 1, 1);
    fy_tensor *indices = vector(device, FY_I64, 0, 30000, 2);
    return fy_put(x, indices, vector(device, dtype, 2, 3, 3), 0, FY_INDEX_WRAP) == FY_OK ? x : NULL;
}

static fy_tensor *binned_sums(fy_device *device, fy_dtype dtype) {
    fy_tensor *x = fyi_check_sample(device, dtype, FY_DIMS(101), 0, 1, 1);
    fy_tensor *bins = vector(device, FY_I64, 0, 101, 2);
    fy_tensor *values = vector(device, dtype, 0, dtype == FY_I64 ? 1e15 : 200, 3);
    return fy_scatter_add(x, FY_DIMS(0), 1, &bins, values, FY_INDEX_CLIP) == FY_OK ? x : NULL;
}

static fy_tensor *rows_raised(fy_device *device, fy_dtype dtype) {
    fy_tensor *x = fyi_check_sample(device, dtype, FY_DIMS(4, 1031), -99, 99, 1);
    fy_tensor *rows = fy_from_host(device, FY_I64, FY_DIMS(3), (int64_t[]){3, 0, 3});
    fy_tensor *values = fyi_check_sample(device, dtype, FY_DIMS(3, 1031), -99, 99, 2);
    return fy_scatter_max(x, FY_DIMS(0), 1, &rows, values, FY_INDEX_WRAP) == FY_OK ? x : NULL;
}

static fy_tensor *sized_softmax(fy_device *device, fy_dtype dtype, const int64_t *sizes) {
    return fy_log_softmax(matrix(device, dtype, sizes[0], sizes[1]), 1);
}

/* ---- Manipulation ---- */

static fy_tensor *rearranged(fy_device *device, fy_dtype dtype) {
    fy_tensor *x = matrix(device, dtype, 67, 45);
    fy_tensor *joined = fy_concat(FY_LIST(x, fy_roll(x, FY_DIMS(7), FY_DIMS(1))), 0);
    return fy_pad(joined, FY_DIMS(2), FY_DIMS(3), FY_PAD_REFLECT);
}

static fy_tensor *repeated(fy_device *device, fy_dtype dtype) {
    return fy_repeat(matrix(device, dtype, 1031, 5),
                     fyi_check_sample(device, FY_I64, FY_DIMS(1031), 0, 4, 1), 0);
}

#define SIZED(function, dtype, tolerance, ...) \
    NULL, dtype, tolerance, NULL, function, {  \
        __VA_ARGS__                            \
    }
#define PRODUCT(...) SIZED(fyi_check_product, __VA_ARGS__)
#define TRANSPOSED fyi_check_transposed_product
#define FACTORS(function, ...)                          \
    NULL, FY_F32, 2e-4, fyi_check_no_error, function, { \
        __VA_ARGS__                                     \
    }
#define ANY_TILE \
    { "product_tiles", 1 }
#define NO_SUBGROUPS \
    { "team_form", 1 }
#define BUILT_IN \
    { "library_work", FY_NO_LIBRARY_WORK }

const fyi_check fyi_checks[] = {
    {"transfer", "there and back", round_trip, FY_I64, 0},
    {"transfer", "write into a strided view", strided_write, FY_F32, 0},
    {"known", "a small matrix product", small_product, FY_F32, 0, small_product_answer},
    {"known", "a million squares, summed", sum_of_squares, FY_I64, 0, sum_of_squares_answer},
    {"known", "sines beside huge angles", sines, FY_F32, 1e-6, sines_answer},
    {"creation", "eye, arange and linspace", created, FY_F32, 1e-6},
    {"views", "transposed copy", transposed, FY_F32, 0},
    {"views", "permuted, flipped and broadcast", permuted, FY_I16, 0},
    {"views", "overlapping assignment", overlapping_assignment, FY_F32, 0},
    {"elementwise", "arithmetic", arithmetic, FY_F32, 0},
    {"elementwise", "arithmetic", arithmetic, FY_F16, 0},
    {"elementwise", "arithmetic", arithmetic, FY_BF16, 0},
    {"elementwise", "math functions", functions, FY_F32, 2e-5},
    {"elementwise", "math functions", functions, FY_F64, 1e-13},
    {"elementwise", "special functions", special_functions, FY_F32, 2e-5},
    {"elementwise", "division, wrapping and shifts", integers, FY_I32, 0},
    {"elementwise", "division, wrapping and shifts", integers, FY_I64, 0},
    {"elementwise", "comparisons, where and casts", selection, FY_F32, 0},
    {"elementwise", "complex functions", complex_functions, FY_C64, 1e-5},
    {"elementwise", "elements a gibibyte apart", far_apart, FY_U8, 0},
    {"reduction", "long sum", long_sum, FY_F32, 1e-5},
    {"reduction", "long sum, without subgroups", long_sum, FY_F32, 1e-5,
     .settings = {NO_SUBGROUPS}},
    {"reduction", "means of columns", column_means, FY_F32, 1e-5},
    {"reduction", "maxima of short rows", short_rows, FY_F16, 0},
    {"reduction", "variances of rows", row_variances, FY_F32, 1e-4},
    {"reduction", "argmax among ties", first_largest, FY_I32, 0},
    {"matmul", "large enough for a library", SIZED(fyi_check_product, FY_F32, 1e-4, 259, 263, 257)},
    {"matmul", "with a transposed operand", SIZED(TRANSPOSED, FY_F32, 1e-4, 131, 93, 77)},
    {"matmul", "with a transposed operand", SIZED(TRANSPOSED, FY_F16, 2e-3, 131, 93, 77)},
    {"matmul", "with a transposed operand", SIZED(TRANSPOSED, FY_I32, 0, 131, 93, 77)},
    {"matmul", "batched and broadcast", SIZED(fyi_check_batched_product, FY_F32, 1e-4, 33, 19, 47)},
    {"matmul", "batched and broadcast",
     SIZED(fyi_check_batched_product, FY_F64, 1e-12, 33, 19, 47)},
    {"matmul", "small tile, aligned", PRODUCT(FY_F16, 2e-3, 44, 40, 36), {BUILT_IN}},
    {"matmul", "flat tile", PRODUCT(FY_F32, 1e-4, 11, 203, 13), {BUILT_IN, ANY_TILE}},
    {"matmul", "tall tile", PRODUCT(FY_F32, 1e-4, 203, 11, 13), {BUILT_IN, ANY_TILE}},
    {"matmul", "middle tile", PRODUCT(FY_F32, 1e-4, 61, 59, 21), {BUILT_IN, ANY_TILE}},
    {"matmul", "large tile", PRODUCT(FY_F32, 1e-4, 251, 253, 37), {BUILT_IN, ANY_TILE}},
    {"matmul", "large tile, aligned", PRODUCT(FY_F32, 1e-4, 244, 252, 36), {BUILT_IN, ANY_TILE}},
    {"matmul",
     "largest tile, deep",
     PRODUCT(FY_F32, 1e-4, 244, 252, 36),
     {BUILT_IN, ANY_TILE, {"product_rows", 8}, {"product_columns", 8}, {"product_depth", 16}}},
    {"matmul",
     "with work on the tile",
     SIZED(fyi_check_layer, FY_F32, 1e-4, 131, 93, 77),
     {BUILT_IN}},
    {"matmul", "rows far apart", SIZED(fyi_check_spread_product, FY_U8, 0, 5, 203, 21)},
    {"matmul", "vector by narrow matrix",
     SIZED(fyi_check_narrow_product, FY_F16, 1e-4, 1, 260, 132)},
    {"matmul", "vector by 4-bit blocks", SIZED(fyi_check_block_product, FY_F32, 0, 1, 37, 160, 4)},
    {"matmul", "rows by 8-bit blocks", SIZED(fyi_check_block_product, FY_F32, 0, 19, 37, 96, 8)},
    {"matmul", "matrix by vector", PRODUCT(FY_F32, 1e-4, 259, 1, 131)},
    {"matmul", "matrix by vector, aligned", PRODUCT(FY_F32, 1e-4, 259, 1, 132)},
    {"matmul", "vector by matrix", PRODUCT(FY_F32, 1e-4, 1, 259, 131)},
    {"matmul", "three rows by matrix, aligned", PRODUCT(FY_F32, 1e-4, 3, 260, 131), {BUILT_IN}},
    {"matmul",
     "three rows by transposed matrix",
     SIZED(TRANSPOSED, FY_F32, 1e-4, 3, 259, 131),
     {BUILT_IN}},
    {"matmul", "a long dot product", PRODUCT(FY_I32, 0, 1, 1, 270001)},
    {"linalg", "solve, with pivoting", fyi_check_solve, FY_F32, 1e-4, fyi_check_solve_answer},
    {"linalg", "inverse", fyi_check_inverse, FY_F32, 1e-6, fyi_check_inverse_answer},
    {"linalg", "determinant", fyi_check_determinant, FY_F32, 1e-4, fyi_check_determinant_answer},
    {"linalg", "determinant of integers", fyi_check_whole_determinant, FY_F64, 0,
     fyi_check_whole_determinant_answer},
    {"linalg", "LU, too tall for local memory", SIZED(fyi_check_tall_lu, FY_F32, 1e-4, 1201)},
    {"linalg", "LU, too tall for one group", SIZED(fyi_check_tall_lu, FY_F32, 1e-4, 140001)},
    {"linalg", "Cholesky", fyi_check_cholesky, FY_F32, 1e-4, fyi_check_cholesky_answer},
    {"linalg", "systems, large enough for a library", FACTORS(fyi_check_systems, 1, 131, 131)},
    {"linalg", "QR", FACTORS(fyi_check_qr, 2, 77, 45)},
    {"linalg", "QR of a tall matrix", FACTORS(fyi_check_qr, 1, 20011, 3)},
    {"linalg", "QR, large enough for a library", FACTORS(fyi_check_qr, 1, 139, 131)},
    {"linalg", "eigenvectors of small matrices", FACTORS(fyi_check_eigh, 19, 7, 7)},
    {"linalg", "eigenvectors, filling local memory", FACTORS(fyi_check_eigh, 1, 51, 51)},
    {"linalg", "eigenvectors of a large matrix", FACTORS(fyi_check_eigh, 1, 131, 131)},
    {"linalg", "SVD of small matrices", FACTORS(fyi_check_svd, 19, 9, 7)},
    {"linalg", "SVD of a large matrix", FACTORS(fyi_check_svd, 1, 139, 131)},
    {"parallel", "map and all-reduce with cpu", fyi_check_parallel, FY_I32, 0,
     fyi_check_parallel_answer},
    {"user", "elementwise kernel", fyi_check_user_elementwise, FY_I32, 0,
     fyi_check_user_elementwise_answer},
    {"user", "reduction kernel", fyi_check_user_reduction, FY_I64, 0,
     fyi_check_user_reduction_answer},
    {"user", "raw kernel with a barrier", fyi_check_user_raw, FY_I32, 0, fyi_check_user_raw_answer},
    {"user", "each work-item runs once", fyi_check_user_counts, FY_I32, 0,
     fyi_check_user_counts_answer},
    {"user", "a value kept across a barrier", fyi_check_user_exchange, FY_I32, 0,
     fyi_check_user_exchange_answer},
    {"indexing", "rows by index", gathered, FY_F32, 0},
    {"indexing", "by index, on many axes", gathered_on_many_axes, FY_F32, 0},
    {"indexing", "a few rows, put and added", rows_changed, FY_F32, 0},
    {"indexing", "a few rows, put and added", rows_changed, FY_F16, 1e-3},
    {"indexing", "scatter-max", rows_raised, FY_I32, 0},
    {"indexing", "the last write stays", scattered, FY_F32, 0},
    {"indexing", "scatter-add", binned_sums, FY_F32, 1e-5},
    {"indexing", "scatter-add", binned_sums, FY_U8, 0},
    {"indexing", "scatter-add", binned_sums, FY_I32, 0},
    {"indexing", "scatter-add", binned_sums, FY_I64, 0},
    {"softmax", "logarithm over rows", SIZED(sized_softmax, FY_F32, 1e-5, 259, 131)},
    {"softmax", "many short rows", SIZED(sized_softmax, FY_F32, 1e-5, 523, 128)},
    {"softmax", "rows beyond local memory", SIZED(sized_softmax, FY_F32, 1e-5, 3, 16384)},
    {"softmax", "rows of halves", SIZED(sized_softmax, FY_F16, 2e-3, 5, 1024)},
    {"softmax", "without subgroups", SIZED(sized_softmax, FY_F32, 1e-5, 259, 131), {NO_SUBGROUPS}},
    {"conv", "3 by 3", fyi_check_conv, FY_F32, 1e-5, fyi_check_conv_answer},
    {"conv", "with low memory", fyi_check_conv_low_memory, FY_F32, 1e-5, fyi_check_conv_answer},
    {"conv", "large enough for a library",
     SIZED(fyi_check_sized_conv, FY_F32, 1e-4, 16, 32, 65, 1)},
    {"conv", "large tile", SIZED(fyi_check_sized_conv, FY_F32, 1e-4, 4, 125, 19, 1), {ANY_TILE}},
    {"conv", "few filters", SIZED(fyi_check_sized_conv, FY_F32, 1e-5, 3, 5, 19, 1)},
    {"conv", "depthwise", SIZED(fyi_check_sized_conv, FY_F32, 1e-5, 5, 5, 19, 5)},
    {"conv", "mean pooling", fyi_check_mean_pool, FY_F32, 1e-6},
    {"conv", "max pooling", fyi_check_max_pool, FY_F32, 0, fyi_check_max_pool_answer},
    {"image", "resizing", SIZED(fyi_check_resize, FY_F32, 1e-5, FY_RESIZE_CUBIC, 31, 200)},
    {"image", "picking pixels", SIZED(fyi_check_resize, FY_F32, 0, FY_RESIZE_NEAREST, 31, 200)},
    {"image", "warping", SIZED(fyi_check_warp, FY_F32, 1e-5, 1)},
    {"image", "minimum filter", SIZED(fyi_check_rank_filter, FY_U8, 0, 7, 0)},
    {"image", "median filter", SIZED(fyi_check_rank_filter, FY_F32, 0, 3, 4)},
    {"image", "Gaussian of planes", SIZED(fyi_check_gaussian, FY_U8, 1e-5, 2)},
    {"image", "Gaussian of a volume", SIZED(fyi_check_gaussian, FY_U8, 1e-5, 3)},
    {"image", "connected components", fyi_check_components, FY_U8, 0},
    {"image", "distance transform", fyi_check_distances, FY_U8, 1e-6},
    {"random", "uniform", uniform, FY_F32, 0},
    {"random", "normal", normal, FY_F32, 1e-5},
    {"random", "chi-square", SIZED(by_rejection, FY_F32, 1e-4, FY_RANDOM_CHISQUARE)},
    {"random", "Poisson", SIZED(by_rejection, FY_I64, 1e-4, FY_RANDOM_POISSON)},
    {"random", "permutation, and bounds that vary", permuted_and_bounded, FY_I64, 0},
    {"scan", "cumulative sum", running_total, FY_F32, 1e-4},
    {"scan", "without subgroups", running_total, FY_F32, 1e-4, .settings = {NO_SUBGROUPS}},
    {"scan", "cumulative maximum", running_maximum, FY_F32, 0},
    {"scan", "down columns", column_totals, FY_F32, 1e-4},
    {"sorting", "a long vector", sorted, FY_F32, 0},
    {"sorting", "argsort of rows with ties", row_orders, FY_I32, 0},
    {"sorting", "argsort of a long vector", long_order, FY_I64, 0},
    {"sorting", "a few long rows", sorted_rows, FY_F32, 0},
    {"sorting", "top-k", best_few, FY_F32, 0},
    {"sorting", "quantiles", quartiles, FY_F32, 0},
    {"sorting", "partition", lesser_sides, FY_F32, 0},
    {"searching", "searchsorted", searched, FY_F32, 0},
    {"searching", "interp", interpolated, FY_F32, 1e-5},
    {"searching", "nonzero", non_zero_places, FY_I32, 0},
    {"searching", "histogram", binned, FY_F32, 0},
    {"fft", "a batch of pure tones", fyi_check_fft_tones, FY_C64, 1e-5, fyi_check_fft_tones_answer},
    {"fft", "reals along two axes", fyi_check_fft_real, FY_F32, 1e-5},
    {"fft", "long reals, both ways", SIZED(fyi_check_fft_both_ways, FY_F32, 1e-5, 1, 4096)},
    {"fft", "reals, large enough for a library",
     SIZED(fyi_check_fft_both_ways, FY_F32, 1e-5, 523, 64)},
    {"nn", "rotary embedding", fyi_check_rotary, FY_F32, 1e-5},
    {"nn", "attention to a prompt", SIZED(fyi_check_attention, FY_F32, 1e-5, 30, 70)},
    {"nn", "to a long cache", SIZED(fyi_check_attention, FY_F32, 1e-5, 1, 600)},
    {"signal", "convolution", SIZED(fyi_check_convolve, FY_F32, 1e-5, 9, 300, 3, 4)},
    {"signal", "recursive filter", SIZED(fyi_check_lfilter, FY_F32, 1e-5, 300, 11, 4)},
    {"signal", "of high order", SIZED(fyi_check_lfilter, FY_F32, 1e-5, 50, 3, 35)},
    {"sparse", "convolution", fyi_check_sparse_conv, FY_F32, 0, fyi_check_sparse_conv_answer},
    {"sparse", "CSR with uneven rows by vector", fyi_check_csr, FY_F32, 0, fyi_check_csr_answer},
    {"sparse", "CSR arithmetic", fyi_check_csr_algebra, FY_F32, 0, fyi_check_csr_algebra_answer},
    {"sparse", "CG and GMRES", fyi_check_solvers, FY_F32, 1e-3, fyi_check_solvers_answer},
    {"manipulation", "roll, concat and pad", rearranged, FY_F32, 0},
    {"manipulation", "repeat by counts", repeated, FY_F32, 0},
};

const size_t fyi_check_count = FYI_COUNT(fyi_checks);
