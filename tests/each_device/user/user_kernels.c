/* Elementwise, reduction and raw kernels, against values worked out on the host. */
#include "support/support.h"

#include <pthread.h>

static fy_kernel *kernels[32];
static size_t kernel_count;

static fy_kernel *kept(fy_kernel *kernel) {
    assert_made(kernel);
    fy_kernel **slot = &kernels[kernel_count++ % COUNT_OF(kernels)];
    fy_kernel_free(*slot);
    return *slot = kernel;
}

static fy_kernel *elementwise(const char *parameters, const char *body) {
    return kept(fy_elementwise_kernel(parameters, body, "k", NULL));
}

static fy_kernel *reduction(const char *parameters, const char *type, const char *map,
                            const char *combine, const char *identity) {
    const fy_reduction text = {sizeof text, type, map, combine, identity};
    return kept(fy_reduction_kernel(parameters, &text, "k", NULL));
}

static fy_kernel *raw(const char *parameters, const char *body) {
    return kept(fy_raw_kernel(parameters, body, "k", NULL));
}

static fy_kernel *doubling(void) {
    return elementwise("float *in, float *out", "out[i] = 2*in[i];");
}

static fy_tensor *fresh(fy_dtype dtype, fy_dims shape) {
    return fy_empty(test_device(), dtype, shape);
}

static fy_tensor *part(const fy_tensor *x, int64_t start, int64_t stop, int64_t step) {
    return fy_slice(x, -1, start, stop, step);
}

static void doubles_in_one_launch(void **state) {
    assert_ok(fy_device_check_user_kernels(test_device()));
    const int64_t lengths[] = {0, 1, 5, 1025, 70001};
    for (size_t k = 0; k < COUNT_OF(lengths); k++) {
        size_t count = (size_t)lengths[k];
        double *values = test_random_reals(count, -9, 9);
        fy_tensor *x = tensor_of(FY_F32, FY_DIMS(lengths[k]), values);
        fy_tensor *out = fresh(FY_F32, FY_DIMS(lengths[k]));
        fy_counters before = test_counters(test_device());
        assert_ok(fy_kernel_run(doubling(), FY_LIST(x, out)));
        fy_counters rise = test_counters_since(test_device(), before);
        assert_int_equal(rise.launches, count > 0);
        assert_int_equal(rise.uploads + rise.downloads, 0);
        for (size_t i = 0; i < count; i++)
            values[i] = 2 * (double)(float)values[i];
        assert_close(out, count, values, 0, 0);
    }
}

static void takes_views_and_broadcasts(void **state) {
    fy_tensor *x = part(tensor_counting(FY_F32, FY_DIMS(2, 4)), 0, 4, 2);
    fy_tensor *y = part(TENSOR(FY_F32, FY_DIMS(2, 4), 1, 7, 1, 7, 1, 7, 1, 7), 0, 4, 2);
    fy_tensor *out = fresh(FY_F32, FY_DIMS(2, 2));
    fy_kernel *blend = elementwise("float *x, float *y, float *out", "out[i] = 0.5*x[i] + 2*y[i]");
    assert_ok(fy_kernel_run(blend, FY_LIST(x, y, out)));
    assert_values(out, 2, 3, 4, 5);

    fy_tensor *grid = tensor_counting(FY_F32, FY_DIMS(2, 5));
    fy_tensor *row = fy_broadcast_to(VECTOR(FY_F32, 10, 20), FY_DIMS(2, 2));
    assert_ok(fy_kernel_run(doubling(), FY_LIST(row, part(grid, 3, 0, -2))));
    assert_values(grid, 0, 40, 2, 20, 4, 5, 40, 7, 20, 9);
}

static void counts_in_row_major_order_whatever_the_strides(void **state) {
    fy_kernel *label =
        elementwise("int *in, long *out", "out[i] = 1000000*in[i] + 1000*i + n % 7;");
    for (int round = 0; round < 4; round++) {
        int64_t rows = test_random_int(20, 40);
        int64_t columns = test_random_int(20, 40);
        fy_tensor *in = tensor_counting(FY_I32, FY_DIMS(rows, columns));
        fy_tensor *out = fy_flip(fy_transpose(fresh(FY_I64, FY_DIMS(columns, rows))), FY_DIMS(0));
        assert_ok(fy_kernel_run(label, FY_LIST(in, out)));
        const double *got = values_of(out);
        for (int64_t i = 0; i < rows * columns; i++)
            assert_int_equal((int64_t)got[i], 1001000 * i + rows * columns % 7);
    }
}

static void has_scalars_loops_helpers_and_a_generic_type(void **state) {
    const fy_kernel_options options = {sizeof options, "T times(T a, T b) { return a * b; }"};
    fy_kernel *power = kept(fy_elementwise_kernel(
        "const T *x, int count, T start, T *result, bool *large",
        "result[i] = start; /* x[0] = 1; */\n"
        "for (int k = 0; k < count; k++) result[i] = times(result[i], x[i]);\n"
        "large[i] = result[i] > 20 ? 256 : 0;",
        "power", &options));
    FOR_EACH_TYPE (dtype) {
        bool covering = dtype == FY_F16 || dtype == FY_U8;
        if (dtype == FY_BOOL || type_is_complex(dtype) || !(covering || test_full()) ||
            !test_has_type(dtype))
            continue;
        test_context("%s", fy_dtype_name(dtype));
        fy_tensor *result = fresh(dtype, FY_DIMS(3));
        fy_tensor *large = fresh(FY_BOOL, FY_DIMS(3));
        assert_ok(fy_kernel_run(
            power, FY_LIST(VECTOR(dtype, 1, 2, 3), fy_int(3), fy_int(2), result, large)));
        assert_values(result, 2, 16, 54);
        assert_memory_equal(bytes_of(large), "\0\0\1", 3);
    }
}

static void has_the_math_functions(void **state) {
    double values[] = {0.001, 0.7, 9, 1e7};
    fy_tensor *x = tensor_of(FY_F32, FY_DIMS(4), values);
    fy_kernel *mix = elementwise(
        "float *x", "x[i] = exp(-x[i]) + log(x[i]) * tanh(x[i]) + sin(x[i]) + sqrt(4.0f);");
    assert_ok(fy_kernel_run(mix, FY_LIST(x)));
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        double v = (float)values[i];
        values[i] = exp(-v) + log(v) * tanh(v) + sin(v) + 2;
    }
    assert_close(x, 4, values, 2e-6, 0);
}

static void takes_complex_numbers(void **state) {
    fy_tensor *z = VECTOR(FY_C64, 1, 2, 3, 4);
    fy_kernel *turn =
        elementwise("c64 *z, c64 w", "z[i] = fy_product_c64(z[i], w); z[i].imag += 1;");
    assert_ok(fy_kernel_run(turn, FY_LIST(z, fy_complex(0, 1))));
    assert_values(z, -2, 2, -4, 4);
}

static void keeps_what_the_body_does_not_assign(void **state) {
    fy_tensor *out = VECTOR(FY_I32, 7, 8, 9);
    fy_kernel *some = elementwise("int *in, int *out", "if (in[i] < 0) return;\nout[i] = in[i];");
    assert_ok(fy_kernel_run(some, FY_LIST(VECTOR(FY_I32, 1, -1, 3), out)));
    assert_values(out, 1, 8, 3);
}

static void writes_as_assign_does(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2, 3, 4);
    fy_tensor *reader = fy_add(x, x);
    assert_ok(fy_kernel_run(doubling(), FY_LIST(part(x, 0, 3, 1), part(x, 1, 4, 1))));
    assert_values(x, 1, 2, 4, 6);
    assert_values(reader, 2, 4, 6, 8);

    fy_kernel *swap = elementwise("float *a, float *b", "float t = a[i]; a[i] = b[i]; b[i] = t;");
    assert_ok(fy_kernel_run(swap, FY_LIST(part(x, 0, 2, 1), part(x, 2, 4, 1))));
    assert_values(x, 4, 6, 1, 2);
}

static void keeps_apart_tensors_that_wrap_one_array(void **state) {
    static float data[300];
    if (!test_on_cpu())
        SKIP("wrapped host memory, which is on cpu");
    for (int i = 0; i < 300; i++)
        data[i] = (float)i;
    fy_tensor *front = fy_wrap_host(FY_F32, FY_DIMS(299), data, NULL);
    fy_tensor *back = fy_wrap_host(FY_F32, FY_DIMS(299), data + 1, NULL);
    assert_ok(fy_kernel_run(doubling(), FY_LIST(front, back)));
    for (int i = 1; i < 300; i++)
        assert_int_equal((int)data[i], 2 * (i - 1));
}

static void reads_and_writes_whole_arrays(void **state) {
    fy_kernel *gather =
        elementwise("float *table, int *at, float *out", "out[i] = table[at[i]] + FY_SIZE(table);");
    fy_tensor *out = fresh(FY_F32, FY_DIMS(4));
    fy_tensor *table = part(VECTOR(FY_F32, 0, 10, 20, 30), 1, 4, 1);
    assert_ok(
        fy_kernel_run(gather, FY_LIST(table, VECTOR(FY_I32, 1, 0, 2000000000, -2000000000), out)));
    assert_values(out, 23, 13, 33, 13);

    fy_tensor *x = VECTOR(FY_F32, 1, 2, 3, 4);
    fy_kernel *reverse = elementwise("float *in, float *out", "out[n - 1 - i] = in[i];");
    assert_ok(fy_kernel_run(reverse, FY_LIST(x, x)));
    assert_values(x, 4, 3, 2, 1);
}

typedef struct worker {
    const fy_kernel *kernel;
    fy_tensor *outputs[2];
    fy_status status;
} worker;

static void *fill_often(void *context) {
    worker *own = context;
    for (int round = 0; round < 50 && own->status == FY_OK; round++)
        own->status = fy_kernel_run(own->kernel, 2, own->outputs);
    return NULL;
}

static void threads_share_a_kernel_and_fill_parts_of_two_tensors(void **state) {
    fy_kernel *fill = elementwise("int *a, int *b", "a[i] = 1; b[i] = 2;");
    fy_tensor *x = VECTOR(FY_I32, 0, 0, 0, 0);
    fy_tensor *y = VECTOR(FY_I32, 0, 0, 0, 0);
    worker workers[4];
    pthread_t threads[4];
    for (int k = 0; k < 4; k++) {
        workers[k] =
            (worker){fill, {part(k % 2 ? x : y, k, k + 1, 1), part(k % 2 ? y : x, k, k + 1, 1)}};
        assert_int_equal(pthread_create(&threads[k], NULL, fill_often, &workers[k]), 0);
    }
    for (int k = 0; k < 4; k++)
        pthread_join(threads[k], NULL);
    for (int k = 0; k < 4; k++)
        assert_ok(workers[k].status);
    assert_values(x, 2, 1, 2, 1);
    assert_values(y, 1, 2, 1, 2);
}

static void tells_kernels_of_one_name_apart(void **state) {
    fy_tensor *out = fresh(FY_F32, FY_DIMS(1));
    assert_ok(fy_kernel_run(elementwise("float *x, float *y", "y[i] = x[i]+1;"),
                            FY_LIST(VECTOR(FY_F32, 2), out)));
    assert_values(out, 3);
    assert_ok(fy_kernel_run(elementwise("float *x, float *y", "y[i] = x[i]*3;"),
                            FY_LIST(VECTOR(FY_F32, 2), out)));
    assert_values(out, 6);
}

static void reports_the_users_own_lines(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2);
    bool is_cuda = strcmp(test_properties(test_device()).backend, "cuda") == 0;
    fy_kernel *wrong = elementwise("float *x", "float y = 1;\n\nx[i] = y + missing;");
    assert_refused(fy_kernel_run(wrong, FY_LIST(x)), FY_ERR_COMPILE, "missing");
    assert_true(strstr(fy_error_message(), "k:3:") ||
                (is_cuda && strstr(fy_error_message(), "k(3)")));

    const fy_kernel_options options = {sizeof options, "\nfloat f(void) { return absent; }"};
    wrong = kept(fy_raw_kernel("float *x", "x[0] = f();", "k", &options));
    assert_refused(fy_kernel_launch(wrong, FY_DIMS(1), FY_DIMS(1), FY_LIST(x)), FY_ERR_COMPILE,
                   "absent");
    assert_true(strstr(fy_error_message(), "k.preamble:2:") ||
                (is_cuda && strstr(fy_error_message(), "k.preamble(2)")));
    assert_values(x, 1, 2);
}

static void refuses_bad_text(void **state) {
    static const char *const cases[][3] = {
        {"", "x[i] = 1;", "parameter 1"},
        {"float *x,", "x[i] = 1;", "parameter 2"},
        {"float **x", "x[i] = 1;", "float **x"},
        {"float x[3]", "x[i] = 1;", "parameter 1"},
        {"float *x, int x", "x[i] = 1;", "taken"},
        {"float *x, int i", "x[i] = 1;", "taken"},
        {"float *x", "float y = x[i] == 1;", "assigns to no tensor"},
        {"float *x", "for (int i = 0; i < 3; i++) x[i] = 1;", "sets i"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        assert_fails(fy_elementwise_kernel(cases[k][0], cases[k][1], "k", NULL), FY_ERR_ARGUMENT,
                     cases[k][2]);
    assert_fails(fy_elementwise_kernel("real *x", "x[i] = 1;", "k", NULL), FY_ERR_TYPE, "real");
    assert_fails(fy_elementwise_kernel("float *x", "x[i] = 1;", "a\"b", NULL), FY_ERR_ARGUMENT,
                 "identifier");
    assert_fails(fy_raw_kernel("float *x", NULL, "k", NULL), FY_ERR_ARGUMENT, "NULL");
    assert_fails(fy_reduction_kernel("float *x", NULL, "k", NULL), FY_ERR_ARGUMENT, "NULL");
}

static void reads_any_text_without_harm(void **state) {
    static const char *const pieces[] = {"x",      "y", "[",  "]",  "[i]", "i",      "=",  "&",
                                         "(",      ")", ";",  "\"", "/*",  "//",     "\n", " ",
                                         "return", ".", "\\", ",",  "*",   "float ", "x["};
    int made = 0;
    for (int round = 0; round < 3000; round++) {
        char *text = test_text("%s", round % 2 ? "y[i] = " : "");
        for (int64_t count = test_random_int(0, 14); count > 0; count--)
            text = test_text("%s%s", text, pieces[test_random_int(0, COUNT_OF(pieces))]);
        fy_error_clear();
        fy_kernel *kernel =
            fy_elementwise_kernel(round % 8 ? "float *x, float *y" : text, text, "k", NULL);
        assert_int_equal(kernel != NULL, fy_error_code() == FY_OK);
        made += kernel != NULL;
        fy_kernel_free(kernel);
    }
    assert_true(made > 1000);
}

static void refuses_bad_arguments_before_the_launch(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2);
    fy_tensor *three = VECTOR(FY_F32, 1, 2, 3);
    fy_tensor *whole = VECTOR(FY_I32, 1, 2);
    fy_kernel *twice = doubling();
    fy_kernel *add = elementwise("T *x, T *y, uchar step", "y[i] = x[i] + x[0] + step;");
    fy_counters before = test_counters(test_device());
    assert_refused(fy_kernel_run(twice, FY_LIST(x)), FY_ERR_ARGUMENT, "2 arguments, not 1");
    assert_refused(fy_kernel_run(twice, 2, NULL), FY_ERR_ARGUMENT, "2 arguments");
    assert_refused(fy_kernel_run(twice, FY_LIST(x, fy_select(x, 0, 9))), FY_ERR_INDEX, "9");
    assert_refused(fy_kernel_run(twice, FY_LIST(whole, x)), FY_ERR_TYPE, "in takes f32, not i32");
    assert_refused(fy_kernel_run(twice, FY_LIST(three, x)), FY_ERR_SHAPE, "(3", "(2");
    assert_refused(fy_kernel_run(twice, FY_LIST(fy_float(1), x)), FY_ERR_TYPE, "in takes a tensor");
    assert_refused(fy_kernel_run(twice, FY_LIST(x, fy_broadcast_to(x, FY_DIMS(2, 2)))),
                   FY_ERR_ARGUMENT, "out", "broadcast");
    assert_refused(fy_kernel_run(add, FY_LIST(x, whole, fy_int(1))), FY_ERR_TYPE, "generic");
    assert_refused(fy_kernel_run(add, FY_LIST(x, x, x)), FY_ERR_TYPE, "step takes a scalar");
    assert_refused(fy_kernel_run(add, FY_LIST(x, x, fy_float(1))), FY_ERR_TYPE, "step takes u8");
    assert_refused(fy_kernel_run(add, FY_LIST(x, x, fy_int(256))), FY_ERR_OVERFLOW, "256");
    assert_refused(fy_kernel_run(add, FY_LIST(x, three, fy_int(1))), FY_ERR_SHAPE, "too few");
    assert_fails(fy_kernel_reduce(twice, FY_ALL_AXES, false, FY_LIST(x, x)), FY_ERR_ARGUMENT,
                 "fy_kernel_run");
    if (test_second_device() != test_device())
        assert_refused(
            fy_kernel_run(twice, FY_LIST(x, fy_empty(test_second_device(), FY_F32, FY_DIMS(2)))),
            FY_ERR_DEVICE, fy_device_name(test_second_device()));
    assert_int_equal(test_counters_since(test_device(), before).launches, 0);
    assert_values(x, 1, 2);
}

static void reduces_with_the_bits_of_a_sum(void **state) {
    fy_kernel *dot = reduction("float *x, float *y", "float", "x[i] * y[i]", "a + b", "0");
    fy_tensor *x = tensor_random(FY_F32, FY_DIMS(3, 50, 60), -1, 1);
    fy_tensor *y = tensor_random(FY_F32, FY_DIMS(50, 1), -1, 1);
    fy_tensor *products = fy_mul(fy_to(x, test_cpu()), fy_to(y, test_cpu()));
    const fy_dims axes[] = {FY_ALL_AXES, FY_NO_DIMS, FY_DIMS(0, -1),
                            FY_DIMS(1),  FY_DIMS(2), FY_DIMS(0, 1)};
    for (size_t k = 0; k < (test_full() ? COUNT_OF(axes) : 3); k++) {
        test_context("case %zu", k);
        assert_same_bits(fy_kernel_reduce(dot, axes[k], k % 2, FY_LIST(x, y)),
                         fy_sum(products, axes[k], k % 2));
    }
    assert_fails(fy_kernel_reduce(dot, FY_DIMS(3), false, FY_LIST(x, y)), FY_ERR_INDEX, "3");
}

static void reduces_halves_and_nothing(void **state) {
    fy_kernel *nearest = reduction("T *x, float to", "T", "fabs(x[i] - to)", "fmin(a, b)", "1000");
    fy_tensor *x = TENSOR(FY_F16, FY_DIMS(2, 3), 1, 2, 9, -4, 5, 30);
    fy_tensor *gaps = fy_kernel_reduce(nearest, FY_DIMS(1), false, FY_LIST(x, fy_float(8)));
    assert_type(gaps, FY_F16);
    assert_values(gaps, 1, 3);
    fy_tensor *none = part(x, 0, 0, 1);
    assert_values(fy_kernel_reduce(nearest, FY_DIMS(1), false, FY_LIST(none, fy_int(8))), 1000,
                  1000);
    assert_shape(fy_kernel_reduce(nearest, FY_DIMS(0), true, FY_LIST(none, fy_int(8))),
                 FY_DIMS(1, 0));
}

static void runs_a_grid_with_local_memory(void **state) {
    fy_kernel *flip = raw("const float *in, int side, half *out",
                          "FY_SHARED float tile[2][2];\n"
                          "int x = fy_local_id(0), y = fy_local_id(1);\n"
                          "int64_t at = fy_global_id(1) * side + fy_global_id(0);\n"
                          "tile[y][x] = in[at];\n"
                          "fy_barrier();\n"
                          "out[at] += tile[x][y];");
    fy_tensor *in = tensor_counting(FY_F32, FY_DIMS(2, 4));
    fy_tensor *out = VECTOR(FY_F16, 0, 0, 0, 0, 0, 0, 0, 10);
    fy_status status =
        fy_kernel_launch(flip, FY_DIMS(2, 1), FY_DIMS(2, 2), FY_LIST(in, fy_int(4), out));
    /* The test driver can pose as a device whose groups have one work-item. */
    const char *limit = getenv("FERRY_TEST_ICD_GROUP_LIMIT");
    if (limit && strcmp(limit, "1") == 0) {
        assert_int_equal(status, FY_ERR_ARGUMENT);
        assert_contains(fy_error_message(), "(2, 2)", "too large");
        assert_values(out, 0, 0, 0, 0, 0, 0, 0, 10);
        return;
    }
    assert_ok(status);
    assert_values(out, 0, 4, 2, 6, 1, 5, 3, 17);
}

/* Branches like these make PoCL repeat a work-item where a group is 1 along axis 0. */
static void runs_each_work_item_of_a_narrow_group_once(void **state) {
    /* A stand-in plays a sound driver, so the PoCL behind it must not make the faulty loops. */
    if (getenv("FERRY_TEST_ICD") && !test_is_child()) {
        test_rerun(__func__, WORDS("POCL_WORK_GROUP_METHOD=repl"));
        return;
    }
    fy_kernel *count =
        raw("int mode, int *x", "int64_t at = fy_global_id(1) * 2 + fy_global_id(0);\n"
                                "x[at] += 1 + fy_local_id(1);\n"
                                "if (mode == 1)\n"
                                "    for (int k = 0; k < x[8]; k++) x[at] *= 3;\n"
                                "else if (mode == 2) {\n"
                                "    fy_barrier();\n"
                                "    x[at] = 0;\n"
                                "} else\n"
                                "    x[at] += 10 * fy_group_id(0);");
    fy_tensor *x = VECTOR(FY_I32, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    assert_ok(fy_kernel_launch(count, FY_DIMS(2, 4), FY_DIMS(1, 1), FY_LIST(fy_int(0), x)));
    assert_values(x, 1, 11, 1, 11, 1, 11, 1, 11, 0);
    if (!test_takes_wide_groups())
        return;
    assert_ok(fy_kernel_launch(count, FY_DIMS(2, 1), FY_DIMS(1, 4), FY_LIST(fy_int(0), x)));
    assert_values(x, 2, 22, 3, 23, 4, 24, 5, 25, 0);
}

static void keeps_a_loaded_value_across_a_barrier(void **state) {
    if (!test_takes_wide_groups())
        SKIP("a raw kernel whose work-items exchange values, in groups of 1");
    fy_kernel *rotate = raw("int *x", "FY_SHARED int row[4];\n"
                                      "row[fy_local_id(0)] = x[fy_local_id(0)];\n"
                                      "fy_barrier();\n"
                                      "int next = row[(fy_local_id(0) + 1) % 4];\n"
                                      "fy_barrier();\n"
                                      "row[fy_local_id(0)] = next;\n"
                                      "fy_barrier();\n"
                                      "x[fy_local_id(0)] = row[fy_local_id(0)];");
    fy_tensor *x = VECTOR(FY_I32, 1, 2, 3, 4);
    assert_ok(fy_kernel_launch(rotate, FY_DIMS(1), FY_DIMS(4), FY_LIST(x)));
    assert_values(x, 2, 3, 4, 1);
}

static void keeps_a_raw_kernel_within_its_tensors_and_the_device(void **state) {
    fy_kernel *fill = raw("int *x", "x[fy_global_id(0)] = 7;");
    fy_tensor *x = VECTOR(FY_I32, 1, 2, 3, 4);
    assert_ok(fy_kernel_launch(fill, FY_DIMS(1), FY_DIMS(1), FY_LIST(part(x, 0, 0, 1))));
    assert_ok(fy_kernel_launch(fill, FY_DIMS(0), FY_DIMS(1), FY_LIST(x)));
    assert_ok(fy_kernel_launch(fill, FY_DIMS(50), FY_DIMS(1), FY_LIST(part(x, 1, 3, 1))));
    assert_values(x, 1, 7, 7, 4);
    assert_refused(fy_kernel_launch(fill, FY_DIMS(1), FY_DIMS(1 << 20), FY_LIST(x)),
                   FY_ERR_ARGUMENT, "too large");
    assert_refused(fy_kernel_launch(fill, FY_DIMS(1 << 26), FY_DIMS(64), FY_LIST(x)),
                   FY_ERR_ARGUMENT, "2^32 work-items");
    assert_refused(fy_kernel_launch(fill, FY_DIMS(-1), FY_DIMS(1), FY_LIST(x)), FY_ERR_ARGUMENT,
                   "not a grid");
    assert_refused(fy_kernel_launch(fill, FY_DIMS(1, 1), FY_DIMS(1), FY_LIST(x)), FY_ERR_ARGUMENT,
                   "not a grid");
    assert_refused(fy_kernel_launch(fill, FY_DIMS(1), FY_DIMS(0), FY_LIST(x)), FY_ERR_ARGUMENT,
                   "not a grid");
    if (strcmp(test_properties(test_device()).backend, "cuda") == 0)
        return; /* there the compiler checks local memory */
    fy_kernel *greedy = raw("int *x", "FY_SHARED int all[1 << 24];\n"
                                      "all[x[0]] = 1; fy_barrier(); x[1] = all[x[2]];");
    assert_refused(fy_kernel_launch(greedy, FY_DIMS(1), FY_DIMS(1), FY_LIST(x)), FY_ERR_COMPILE,
                   "k");
}

static void says_what_to_install_without_a_driver(void **state) {
    if (!test_is_child()) {
        test_rerun(__func__, WORDS(test_text("FERRY_OPENCL_LIBRARY=%s", test_path("absent")),
                                   "FERRY_TEST_DEVICE=cpu"));
        return;
    }
    fy_tensor *x = VECTOR(FY_F32, 1);
    assert_refused(fy_device_check_user_kernels(test_cpu()), FY_ERR_UNAVAILABLE, "install PoCL");
    assert_refused(fy_kernel_run(doubling(), FY_LIST(x, x)), FY_ERR_UNAVAILABLE, "install PoCL");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(doubles_in_one_launch),
        TEST(takes_views_and_broadcasts),
        TEST(counts_in_row_major_order_whatever_the_strides),
        TEST(has_scalars_loops_helpers_and_a_generic_type),
        TEST(has_the_math_functions),
        TEST(takes_complex_numbers),
        TEST(keeps_what_the_body_does_not_assign),
        TEST(writes_as_assign_does),
        TEST(keeps_apart_tensors_that_wrap_one_array),
        TEST(reads_and_writes_whole_arrays),
        TEST(threads_share_a_kernel_and_fill_parts_of_two_tensors),
        TEST(tells_kernels_of_one_name_apart),
        TEST(reports_the_users_own_lines),
        TEST(refuses_bad_text),
        TEST(reads_any_text_without_harm),
        TEST(refuses_bad_arguments_before_the_launch),
        TEST(reduces_with_the_bits_of_a_sum),
        TEST(reduces_halves_and_nothing),
        TEST(runs_a_grid_with_local_memory),
        TEST(runs_each_work_item_of_a_narrow_group_once),
        TEST(keeps_a_loaded_value_across_a_barrier),
        TEST(keeps_a_raw_kernel_within_its_tensors_and_the_device),
        TEST(says_what_to_install_without_a_driver),
    };
    return RUN_TESTS(tests);
}
