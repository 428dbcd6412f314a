#include "weights.h"

#define LENGTH 100000

static uint64_t used(void) {
    return test_memory_stats(test_cpu()).used;
}

static fy_tensor *mapped(const char *path, const char *name) {
    fy_file *file = fy_file_map(path);
    fy_tensor *x = fy_file_read(file, test_cpu(), name);
    fy_file_close(file);
    assert_made(x);
    return x;
}

static fy_tensor *counting(void) {
    fy_tensor *x = fy_arange_int(test_cpu(), FY_F32, 0, LENGTH, 1);
    assert_ok(fy_eval(1, &x));
    return x;
}

static const char *saved(const char *name, const fy_tensor *x) {
    assert_ok(fy_save(test_path(name), x));
    return test_path(name);
}

void mapping_takes_no_memory_in_any_format(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 3, 1, 4, 2);
    const char *index = "{\"weight_map\": {\"arr_0\": \"x.safetensors\"}}";
    test_write_file(test_path("index"), index, strlen(index));
    const char *files[][2] = {{saved("x.npy", x), ""},
                              {saved("x.npz", x), "arr_0"},
                              {saved("x.safetensors", x), "arr_0"},
                              {test_path("index"), "arr_0"},
                              {saved_gguf(sample(3, 32)), "x"}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        test_context("%s", files[i][0]);
        fy_file *file = fy_scope_adopt(fy_file_map(files[i][0]));
        uint64_t before = used();
        assert_ok(fy_memory_reset_peaks(test_cpu()));
        fy_tensor *whole = fy_file_read(file, test_cpu(), files[i][1]);
        fy_tensor *rows = fy_file_read_rows(file, test_cpu(), files[i][1], 1, 3);
        assert_int_equal(test_memory_stats(test_cpu()).peak_used, before);
        assert_values(whole, 3, 1, 4, 2);
        assert_values(rows, 1, 4);
        assert_shape(fy_file_read_rows(file, test_cpu(), files[i][1], 4, 4), FY_DIMS(0));
        assert_same_bits(fy_file_read(file, test_device(), files[i][1]), x);
        assert_same_bits(fy_to(whole, test_device()), x);
    }
    assert_fails(fy_file_map(test_path("absent")), FY_ERR_IO, "file_map", "absent");
    assert_fails(fy_file_map(NULL), FY_ERR_ARGUMENT, "file_map", "NULL");
}

/* A .npy file of shape (2, 2), whose elements begin at `start`. */
static fy_file *mapped_npy(const char *type, const char *order, int start, const char *data) {
    char *file = test_memory(256);
    char *header = test_text("{'descr':'%s','fortran_order':%s,'shape':(2,2)}", type, order);
    snprintf(file, 256, "\x93NUMPY\1%c%c%c%-*s", 0, start - 10, 0, start - 10, header);
    memcpy(file + start, data, 8);
    const char *path = test_path(test_text("%d%s.npy", start, order));
    test_write_file(path, file, (size_t)start + 8);
    return fy_scope_adopt(fy_file_map(path));
}

void what_cannot_lie_in_the_file_is_copied(void **state) {
    const char *data = "\1\0\2\0\3\0\4\0";
    fy_file *by_columns = mapped_npy("<i2", "True", 80, data);
    uint64_t before = used();
    fy_tensor *whole = fy_file_read(by_columns, test_cpu(), "");
    assert_int_equal(used(), before);
    assert_values(whole, 1, 3, 2, 4);
    assert_values(fy_file_read_rows(by_columns, test_cpu(), "", 1, 2), 2, 4);
    assert_values(fy_file_read(mapped_npy(">i2", "False", 80, data), test_cpu(), ""), 256, 512, 768,
                  1024);
    fy_file *odd = mapped_npy("<i2", "False", 81, data);
    before = used();
    whole = fy_file_read(odd, test_cpu(), "");
    assert_true(used() > before);
    assert_values(whole, 1, 2, 3, 4);

    fy_tensor *bools =
        fy_file_read(mapped_npy("|b1", "False", 83, "\2\0\xff\1...."), test_cpu(), "");
    assert_values(fy_sum(bools, FY_ALL_AXES, false), 3);
    assert_ok(fy_assign(fy_view(bools, "0, 1"), fy_bool(true)));
    assert_memory_equal(bytes_of(bools), "\1\1\1\1", 4);

    const fy_save_options options = {sizeof options, .compress = true};
    assert_ok(fy_save_members(test_path("x.npz"), WORDS("x"), 1, &whole, &options));
    assert_values(mapped(test_path("x.npz"), "x"), 1, 2, 3, 4);
}

void a_mapped_member_of_an_archive_is_checked(void **state) {
    size_t bytes;
    char *archive = test_read_file(saved("x.npz", counting()), &bytes);
    archive[bytes / 2] ^= 1;
    test_write_file(test_path("damaged.npz"), archive, bytes);
    assert_fails(
        fy_file_read(fy_scope_adopt(fy_file_map(test_path("damaged.npz"))), test_cpu(), "arr_0"),
        FY_ERR_FORMAT, "checksum");
}

/* Only Linux can tell. */
static void assert_mappings(const char *name, int expected) {
#ifdef __linux__
    FILE *list = fopen("/proc/self/maps", "r");
    assert_non_null(list);
    int count = 0;
    for (char line[4096]; fgets(line, sizeof line, list);)
        count += strstr(line, name) != NULL;
    fclose(list);
    assert_int_equal(count, expected);
#endif
}

void the_mapping_lasts_as_long_as_its_readers(void **state) {
    fy_tensor *expected = counting();
    fy_file *file = fy_file_map(saved("lasting.npy", expected));
    fy_tensor *x = fy_file_read(file, test_cpu(), "");
    fy_tensor *pending = fy_negative(x);
    fy_free(x);
    fy_free(fy_file_read(file, test_cpu(), ""));
    fy_file_close(file);
    assert_mappings("lasting.npy", 1);
    assert_ok(fy_eval(1, &pending));
    assert_mappings("lasting.npy", 0);
    assert_same_bits(pending, fy_negative(expected));
    assert_same_bits(fy_load(test_cpu(), test_path("lasting.npy")), expected);
}

/* No library's products take an ending, but those with narrow weights are always Ferry's own. */
static fy_tensor *narrow_weights(void) {
    fy_tensor *x = fy_reshape(fy_view(counting(), ":2048"), FY_DIMS(64, 32));
    x = fy_astype(x, FY_F16);
    assert_ok(fy_eval(1, &x));
    return x;
}

static fy_tensor *rows_of_input(void) {
    return fy_reshape(fy_view(counting(), ":64"), FY_DIMS(2, 32));
}

void a_product_of_mapped_weights_takes_an_ending(void **state) {
    fy_tensor *x = rows_of_input();
    fy_tensor *weights[] = {narrow_weights(), mapped(saved("ending.npy", narrow_weights()), "")};
    fy_tensor *results[2];
    uint64_t launches[2];
    for (int i = 0; i < 2; i++) {
        fy_counters before = test_counters(test_cpu());
        results[i] = fy_negative(fy_linear(x, weights[i], NULL));
        assert_ok(fy_eval(1, &results[i]));
        launches[i] = test_counters_since(test_cpu(), before).launches;
    }
    assert_int_equal(launches[1], launches[0]);
    assert_same_bits(results[1], results[0]);
}

/* Once the program has let go of the weights, it may change their file in place. */
void a_product_does_not_outlast_the_weights_it_maps(void **state) {
    fy_tensor *x = rows_of_input();
    const char *path = saved("outlasted.npy", narrow_weights());
    fy_tensor *expected = fy_linear(x, narrow_weights(), NULL);
    for (int way = 0; way < 3; way++) {
        test_context("way %d", way);
        fy_tensor *weights = mapped(path, "");
        fy_recording *step = way == 2 ? fy_record_begin(test_cpu()) : NULL;
        if (step) {
            fy_free(fy_linear(x, weights, NULL));
            assert_ok(fy_record_end(step));
        }
        fy_tensor *product = fy_linear(x, weights, NULL);
        if (way == 0)
            fy_free(product);
        fy_free(weights);
        fy_recording_free(step);
        assert_mappings("outlasted.npy", 0);
        if (way > 0)
            assert_same_bits(product, expected);
    }

    /* A recording can launch nothing, so this waits for its end. */
    fy_tensor *weights = mapped(path, "");
    fy_free(fy_linear(x, weights, NULL));
    fy_recording *step = fy_scope_adopt(fy_record_begin(test_cpu()));
    fy_free(weights);
    assert_ok(fy_record_end(step));
    assert_mappings("outlasted.npy", 0);
}

static void write_by_replay(fy_tensor *x) {
    fy_recording *step = fy_record_begin(test_cpu());
    fy_scope scope = fy_scope_begin();
    assert_ok(fy_assign(x, fy_add(x, fy_int(1))));
    fy_scope_end(scope, NULL);
    assert_ok(fy_record_end(step));
    assert_ok(fy_replay(step, 2));
    fy_recording_free(step);
}

static void write_by_pointer(fy_tensor *x) {
    fy_native_memory native = {sizeof native};
    fy_pin *pin = fy_pin_memory(x, &native);
    assert_true(pin && !native.read_only);
    memset((char *)native.memory + native.byte_offset, 0, 64);
    fy_unpin(pin);
}

static void write_by_way(fy_tensor *x, int way) {
    if (way == 0)
        assert_ok(fy_assign(x, fy_mul(x, x)));
    else if (way == 1)
        assert_ok(fy_assign(fy_select(x, 0, 5), fy_int(-1)));
    else if (way == 2)
        assert_ok(fy_write(x, test_memory(LENGTH * sizeof(float)), LENGTH * sizeof(float)));
    else if (way == 3)
        assert_ok(fy_assign(fy_view(x, "1:"), fy_view(x, ":-1")));
    else if (way == 4)
        write_by_replay(x);
    else
        write_by_pointer(x);
}

void a_write_reaches_neither_the_file_nor_other_tensors(void **state) {
    fy_tensor *original = counting();
    const char *path = saved("written.npy", original);
    fy_file *file = fy_scope_adopt(fy_file_map(path));
    for (int way = 0; way < 6; way++) {
        test_context("way %d", way);
        fy_tensor *x = fy_file_read(file, test_cpu(), "");
        fy_tensor *view = fy_view(x, "::-1");
        fy_tensor *expected = counting();
        write_by_way(x, way);
        write_by_way(expected, way);
        assert_same_bits(view, fy_view(expected, "::-1"));
        assert_same_bits(fy_file_read(file, test_cpu(), ""), original);
    }
    assert_same_bits(fy_load(test_cpu(), path), original);
}

void saving_over_a_mapped_file_keeps_both(void **state) {
    fy_tensor *original = counting();
    const char *path = saved("replaced.safetensors", original);
    fy_tensor *x = mapped(path, "arr_0");
    assert_ok(fy_save(path, fy_view(x, "2:0:-1")));
    assert_values(mapped(path, "arr_0"), 2, 1);
    assert_same_bits(x, original);
}
