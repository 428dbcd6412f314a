/* Tensors between files and a device, and as text. */
#include "support/support.h"

static const char *const paths[] = {"é 漢.npy", "é 漢.npz", "é 漢.safetensors"};

static fy_tensor *random_bits(fy_dtype dtype, fy_dims shape) {
    size_t bytes = (size_t)dims_product(shape) * fy_dtype_size(dtype);
    unsigned char *data = test_memory(bytes + 8);
    for (size_t i = 0; i < bytes; i += 8) {
        uint64_t bits = test_random_bits();
        memcpy(data + i, &bits, sizeof bits);
    }
    return fy_from_host(test_device(), dtype, shape, data);
}

static fy_tensor *saved_and_loaded(const char *name, const fy_tensor *x) {
    assert_ok(fy_save(test_path(name), x));
    fy_tensor *loaded = fy_load(test_device(), test_path(name));
    assert_made(loaded);
    assert_ptr_equal(fy_device_of(loaded), test_device());
    return loaded;
}

static void every_type_comes_back_from_every_format_that_has_it(void **state) {
    const fy_dims shapes[] = {FY_NO_DIMS, FY_DIMS(0), FY_DIMS(2, 0, 3), FY_DIMS(3, 5)};
    FOR_EACH_TYPE (dtype) {
        for (size_t i = 0; test_has_type(dtype) && i < COUNT_OF(shapes) * COUNT_OF(paths); i++) {
            const char *path = paths[i % COUNT_OF(paths)];
            fy_tensor *x = random_bits(dtype, shapes[i / COUNT_OF(paths)]);
            test_context("%s %s in %s", fy_dtype_name(dtype), dims_text(fy_shape(x)), path);
            if (dtype == (strstr(path, ".safetensors") ? FY_C128 : FY_BF16))
                assert_refused(fy_save(test_path(path), x), FY_ERR_TYPE, fy_dtype_name(dtype),
                               "cast");
            else
                assert_same_bits(saved_and_loaded(path, x), x);
        }
    }
}

static void reads_a_range_of_rows(void **state) {
    const char *members[] = {"", "arr_0", "arr_0"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        assert_ok(fy_save(test_path(paths[i]), tensor_counting(FY_I16, FY_DIMS(4, 2))));
        fy_file *file = fy_file_open(test_path(paths[i]));
        fy_counters before = test_counters(test_device());
        fy_tensor *middle = fy_file_read_rows(file, test_device(), members[i], 1, 3);
        assert_at_most(test_counters_since(test_device(), before).uploaded_bytes, 8);
        assert_shape(middle, FY_DIMS(2, 2));
        assert_values(middle, 2, 3, 4, 5);
        assert_values(fy_file_read_rows(file, test_device(), members[i], -1, FY_OPEN), 6, 7);
        assert_values(fy_file_read_rows(file, test_device(), members[i], 3, 99), 6, 7);
        assert_shape(fy_file_read_rows(file, test_device(), members[i], 9, 2), FY_DIMS(0, 2));
        assert_fails(fy_file_read_rows(file, test_device(), "other", 0, 1), FY_ERR_INDEX, "other");
        fy_file_close(file);
    }
    assert_ok(fy_save(test_path(paths[0]), fy_int(3)));
    fy_file *file = fy_file_open(test_path(paths[0]));
    assert_fails(fy_file_read_rows(file, test_device(), "", 0, 1), FY_ERR_INDEX, "axis 0");
    fy_file_close(file);
}

static void views_and_pending_tensors_are_saved_by_value(void **state) {
    fy_tensor *grid = tensor_counting(FY_F32, FY_DIMS(2, 3));
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        fy_tensor *repeated = fy_broadcast_to(VECTOR(FY_F32, 7, 8), FY_DIMS(2, 2));
        fy_tensor *loaded = saved_and_loaded(paths[i], repeated);
        assert_shape(loaded, FY_DIMS(2, 2));
        assert_values(loaded, 7, 8, 7, 8);
        assert_values(saved_and_loaded(paths[i], fy_transpose(grid)), 0, 3, 1, 4, 2, 5);
        assert_values(saved_and_loaded(paths[i], fy_view(grid, "::-1, 1:")), 4, 5, 1, 2);
        assert_values(saved_and_loaded(paths[i], fy_add(grid, grid)), 0, 2, 4, 6, 8, 10);
    }
}

static void a_large_view_goes_through_in_pieces(void **state) {
    test_needs_speed();
    /* Each row is larger than a piece, and no piece divides it. */
    fy_tensor *x = random_bits(FY_I32, FY_DIMS(2, 1100, 1001));
    fy_tensor *view = fy_view(x, "::-1, :, ::-1");
    const int32_t *source = bytes_of(x);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const int32_t *got = bytes_of(saved_and_loaded(paths[i], view));
        for (int64_t at = 0; at < fy_size(x); at++) {
            int64_t row = (at / 1001 + 1100) % 2200;
            if (got[at] != source[row * 1001 + 1000 - at % 1001])
                FAIL("element %lld differs in %s", (long long)at, paths[i]);
        }
    }
}

static void saving_a_view_takes_no_copy_of_it(void **state) {
    test_needs_speed();
    fy_tensor *view = fy_broadcast_to(tensor_counting(FY_F32, FY_DIMS(4096)), FY_DIMS(3000, 4096));
    assert_ok(fy_memory_reset_peaks(test_device()));
    uint64_t before = test_memory_stats(test_device()).used;
    assert_ok(fy_save(test_path("view.npy"), view));
    assert_at_most(test_memory_stats(test_device()).peak_used - before, fy_nbytes(view) / 4);
}

static fy_tensor *load_npy(const char *header, const char *data, size_t bytes) {
    size_t length = strlen(header);
    char *file = test_memory(10 + length + bytes + 1);
    memcpy(file, "\x93NUMPY\1", 8);
    file[8] = (char)length;
    memcpy(file + 10, header, length + 1);
    memcpy(file + 10 + length, data, bytes);
    test_write_file(test_path("by hand"), file, 10 + length + bytes);
    return fy_load(test_device(), test_path("by hand"));
}

static void old_foreign_and_unaligned_files_give_the_same_values(void **state) {
    fy_tensor *x = load_npy("{u\"shape\":(2L,3L),'fortran_order':True,'descr':'>i2'}",
                            "\0\1\0\4\0\2\0\5\0\3\xff\xfa", 12);
    assert_shape(x, FY_DIMS(2, 3));
    assert_values(x, 1, 2, 3, 4, 5, -6);
    x = load_npy("{'descr': '>c8', 'fortran_order': False, 'shape': (), }\n",
                 "\x3f\x80\0\0\xc0\0\0\0", 8);
    assert_values(x, 1, -2);
}

static void any_byte_but_zero_is_true(void **state) {
    fy_tensor *x = load_npy("{'descr':'|b1','fortran_order':False,'shape':(3,)}", "\0\2\xff", 3);
    assert_values(fy_astype(x, FY_I32), 0, 1, 1);
}

static void members_come_from_any_devices_and_are_read_one_by_one(void **state) {
    const char *names[] = {"weights", "é 漢", "step"};
    fy_tensor *large = random_bits(FY_U8, FY_DIMS(100001));
    fy_tensor *other = tensor_on(test_second_device(), FY_F32, FY_DIMS(2), (double[]){1.5, -2});
    const fy_save_options ways[] = {{sizeof *ways, FY_FILE_NPZ},
                                    {sizeof *ways, FY_FILE_NPZ, .compress = true},
                                    {sizeof *ways, FY_FILE_SAFETENSORS}};
    const char *path = test_path("told by its content.npy");
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        assert_ok(fy_save_members(path, names, FY_LIST(large, other, fy_int(7)), &ways[i]));
        fy_counters before = test_counters(test_device());
        fy_tensor *one = fy_load_member(test_device(), path, "é 漢");
        assert_at_most(test_counters_since(test_device(), before).uploaded_bytes, 8);
        assert_values(one, 1.5, -2);
        assert_values(fy_load_member(test_device(), path, "step"), 7);
        assert_same_bits(fy_load_member(test_device(), path, "weights"), large);
    }
}

static void printing_a_large_tensor_fetches_only_its_edges(void **state) {
    fy_tensor *x = tensor_counting(FY_F32, FY_DIMS(300, 100));
    fy_counters before = test_counters(test_device());
    char text[512];
    assert_true(fy_format(fy_view(x, ":, ::-1"), text, sizeof text) > 0);
    assert_string_equal(
        text, "[[9.9000e+01 9.8000e+01 9.7000e+01 ... 2.0000e+00 1.0000e+00 0.0000e+00]\n"
              " [1.9900e+02 1.9800e+02 1.9700e+02 ... 1.0200e+02 1.0100e+02 1.0000e+02]\n"
              " [2.9900e+02 2.9800e+02 2.9700e+02 ... 2.0200e+02 2.0100e+02 2.0000e+02]\n"
              " ...\n"
              " [2.9799e+04 2.9798e+04 2.9797e+04 ... 2.9702e+04 2.9701e+04 2.9700e+04]\n"
              " [2.9899e+04 2.9898e+04 2.9897e+04 ... 2.9802e+04 2.9801e+04 2.9800e+04]\n"
              " [2.9999e+04 2.9998e+04 2.9997e+04 ... 2.9902e+04 2.9901e+04 2.9900e+04]]");
    assert_at_most(test_counters_since(test_device(), before).downloaded_bytes, 36 * sizeof(float));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_type_comes_back_from_every_format_that_has_it),
        TEST(reads_a_range_of_rows),
        TEST(views_and_pending_tensors_are_saved_by_value),
        TEST(a_large_view_goes_through_in_pieces),
        TEST(saving_a_view_takes_no_copy_of_it),
        TEST(old_foreign_and_unaligned_files_give_the_same_values),
        TEST(any_byte_but_zero_is_true),
        TEST(members_come_from_any_devices_and_are_read_one_by_one),
        TEST(printing_a_large_tensor_fetches_only_its_edges),
    };
    return RUN_TESTS(tests);
}
