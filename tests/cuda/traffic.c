/* What GPU-shaped kernels read and write in global memory, as the stand-in counts it. */
#include "support/support.h"

#include "device/device.h"
#include "stand_in/stand_in.h"

typedef struct traffic {
    long accesses;
    long bytes;
    uint64_t launches;
} traffic;

static traffic so_far(void) {
    assert_ok(fy_synchronize(test_device()));
    return (traffic){stand_in_count.accesses, stand_in_count.accessed_bytes,
                     test_counters(test_device()).launches};
}

static traffic spent_on(traffic before, fy_tensor *result) {
    assert_ok(fy_eval(1, &result));
    traffic after = so_far();
    return (traffic){after.accesses - before.accesses, after.bytes - before.bytes,
                     after.launches - before.launches};
}

static void check_softmax(fy_dtype dtype, int64_t rows, int64_t length, long bytes_at_once) {
    test_context("%d rows of %d %s", (int)rows, (int)length, fy_dtype_name(dtype));
    fy_tensor *x = tensor_random(dtype, FY_DIMS(rows, length), -4, 4);
    traffic before = so_far();
    fy_tensor *y = fy_softmax(x, 1);
    traffic spent = spent_on(before, y);
    assert_int_equal(spent.launches, 1);
    assert_int_equal(spent.bytes, 2 * fy_nbytes(x));
    assert_int_equal(spent.accesses, spent.bytes / bytes_at_once);
    double error = 16 * type_epsilon(FY_F32) + type_epsilon(dtype);
    assert_close(y, (size_t)fy_size(x), values_of(fy_softmax(fy_to(x, test_cpu()), 1)), error,
                 type_tiny(dtype) * type_epsilon(dtype));
}

static void softmax_reads_and_writes_each_element_once(void **state) {
    test_set_compile_mode(FY_COMPILE_ALWAYS);
    check_softmax(FY_F16, 19, 1024, 16);
    check_softmax(FY_F16, 513, 128, 16);
    check_softmax(FY_F16, 3, 16384, 16);
    check_softmax(FY_F16, 5, 1001, 2);
    check_softmax(FY_BF16, 5, 4096, 16);
    check_softmax(FY_F32, 9, 1000, 16);
}

typedef fy_tensor *(*transform)(const fy_tensor *x, fy_dims lengths, fy_dims axes,
                                fy_fft_norm norm);

/* Tables count too, and each butterfly reads its roots from one. The first call makes them. */
static double bytes_for(transform call, fy_dtype dtype, fy_dims shape, fy_dims lengths) {
    fy_tensor *x = tensor_random(dtype, shape, -1, 1);
    spent_on(so_far(), call(x, lengths, FY_ALL_AXES, FY_FFT_BACKWARD));
    traffic before = so_far();
    return (double)spent_on(before, call(x, lengths, FY_ALL_AXES, FY_FFT_BACKWARD)).bytes;
}

/* Over the last axes, which have `lengths`. */
static void check_share(int64_t lines, fy_dims lengths, double most) {
    test_context("%d transforms of %s", (int)lines, dims_text(lengths));
    fy_dims shape = {lengths.count + 1, {lines}};
    memcpy(shape.values + 1, lengths.values, (size_t)lengths.count * sizeof *shape.values);
    fy_dims half = shape;
    half.values[lengths.count] = half.values[lengths.count] / 2 + 1;
    double there =
        bytes_for(fy_rfftn, FY_F32, shape, lengths) / bytes_for(fy_fftn, FY_C64, shape, lengths);
    double back =
        bytes_for(fy_irfftn, FY_C64, half, lengths) / bytes_for(fy_ifftn, FY_C64, shape, lengths);
    assert_at_most(there, most);
    assert_at_most(back, most);
}

static void a_real_transform_moves_half_as_much_through_the_library(void **state) {
    test_set_compile_mode(FY_COMPILE_ALWAYS);
    check_share(64, FY_DIMS(256), 0.52);
    check_share(1, FY_DIMS(1 << 15), 0.52);
    check_share(1, FY_DIMS(128, 256), 0.55);
}

static void a_real_transform_moves_half_as_much_in_the_built_in_kernel(void **state) {
    test_set_compile_mode(FY_COMPILE_ALWAYS);
    check_share(4, FY_DIMS(1024), 0.6);
    check_share(1, FY_DIMS(8192), 0.6);
    check_share(1, FY_DIMS(15000), 0.6);
    check_share(1, FY_DIMS(64, 128), 0.6);
    check_share(1, FY_DIMS(2 * 1009), 0.6);
    check_share(1, FY_DIMS(10125), 0.65);
    check_share(4, FY_DIMS(729), 0.88);
    check_share(1, FY_DIMS(1009), 0.8);
}

static traffic spent_on_product(const fy_tensor *a, const fy_tensor *b) {
    traffic before = so_far();
    traffic spent = spent_on(before, fy_matmul(a, b));
    assert_int_equal(spent.launches, 1);
    return spent;
}

/* Each four lines of the matrix also read the vector. */
static void a_product_with_a_vector_reads_the_matrix_once(void **state) {
    const long side = 256;
    for (fy_dtype dtype = FY_F16; dtype <= FY_F32; dtype++) {
        fy_tensor *matrix = tensor_random(dtype, FY_DIMS(side, side), -1, 1);
        fy_tensor *vector = tensor_random(dtype, FY_DIMS(side), -1, 1);
        long quads = side * side / 4;
        long bytes = (side * side + quads + side) * (long)fy_dtype_size(dtype);
        traffic along_rows = spent_on_product(matrix, vector);
        assert_int_equal(along_rows.bytes, bytes);
        assert_at_most(along_rows.accesses, quads + quads / 4 + side);
        traffic across_rows = spent_on_product(vector, matrix);
        assert_int_equal(across_rows.bytes, bytes);
        assert_at_most(across_rows.accesses, quads + quads + side);
    }
}

/* One tile, which loads a strip beyond the last of each operand. */
static void a_tile_moves_four_elements_at_once_in_every_layout(void **state) {
    const long side = 128;
    fyi_tuning *tuning = &test_device()->tuning;
    fyi_tuning real = *tuning;
    tuning->product_tiles = 1;
    tuning->library_work = FY_NO_LIBRARY_WORK;
    long elements = side * side + 2 * side * (side + tuning->product_depth);
    for (fy_dtype dtype = FY_F16; dtype <= FY_F32; dtype++) {
        fy_tensor *x = tensor_random(dtype, FY_DIMS(side, side), -1, 1);
        const fy_tensor *layouts[] = {x, fy_transpose(x)};
        for (int i = 0; i < 4; i++) {
            traffic spent = spent_on_product(layouts[i / 2], layouts[i % 2]);
            assert_int_equal(spent.bytes, elements * (long)fy_dtype_size(dtype));
            assert_int_equal(spent.accesses, elements / 4);
        }
    }
    *tuning = real;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(softmax_reads_and_writes_each_element_once),
        TEST(a_real_transform_moves_half_as_much_through_the_library),
        TEST(a_real_transform_moves_half_as_much_in_the_built_in_kernel),
        TEST(a_product_with_a_vector_reads_the_matrix_once),
        TEST(a_tile_moves_four_elements_at_once_in_every_layout),
    };
    return RUN_TESTS(tests);
}
