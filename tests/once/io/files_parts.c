/* Members read in parts, models in shards, and sparse matrices. */
#include "support/support.h"

#include <errno.h>
#include <pthread.h>

#define ROWS 2000
#define COLUMNS 1000
#define ARCHIVE test_path("noise.npz")

/* Noise does not deflate, so a row lies in the file about where it lies in the tensor. */
static fy_tensor *save_noise(bool compress) {
    fy_tensor *x = tensor_random(FY_U8, FY_DIMS(ROWS, COLUMNS), 0, 255);
    const fy_save_options options = {sizeof options, .compress = compress};
    assert_ok(fy_save_members(ARCHIVE, WORDS("x"), 1, &x, &options));
    return x;
}

static void spoil(int64_t start, int64_t stop) {
    FILE *file = fopen(ARCHIVE, "r+b");
    assert_non_null(file);
    assert_int_equal(fseek(file, (long)start, SEEK_SET), 0);
    for (; start < stop; start++)
        fputc(0xff, file);
    assert_int_equal(fclose(file), 0);
}

static void assert_rows(const fy_file *file, const fy_tensor *x, int64_t start, int64_t stop) {
    test_context("rows from %d", (int)start);
    fy_tensor *rows = fy_file_read_rows(file, test_cpu(), "x", start, stop);
    assert_made(rows);
    assert_same_bits(rows, fy_slice(x, 0, start, stop, 1));
}

/* What has been read is destroyed, so a part that went back to it would fail. */
static void parts_in_order_never_go_back(void **state) {
    for (int compress = 0; compress < 2; compress++) {
        fy_tensor *x = save_noise(compress);
        fy_file *file = fy_file_open(ARCHIVE);
        for (int64_t row = 0; row < ROWS; row += 20) {
            assert_rows(file, x, row, row + 20);
            spoil(row * COLUMNS, (row + 19) * COLUMNS);
        }
        fy_file_close(file);
    }
}

static void a_part_anywhere_reads_only_what_is_near(void **state) {
    const int64_t near = 200;
    for (int64_t row = 300; row < ROWS - near; row += 450) {
        fy_tensor *x = save_noise(true);
        fy_file *file = fy_file_open(ARCHIVE);
        assert_rows(file, x, ROWS - 1, ROWS);
        spoil(0, (row - near) * COLUMNS);
        spoil((row + near) * COLUMNS, (int64_t)ROWS * COLUMNS);
        assert_rows(file, x, row, row + 5);
        fy_file_close(file);
    }
}

static void no_part_of_a_damaged_member_is_given(void **state) {
    for (int compress = 0; compress < 2; compress++) {
        save_noise(compress);
        spoil(5000, 5010);
        fy_file *file = fy_file_open(ARCHIVE);
        for (int attempt = 0; attempt < 2; attempt++)
            assert_fails(fy_file_read_rows(file, test_cpu(), "x", 0, 9), FY_ERR_FORMAT, "damaged");
        fy_file_close(file);
    }
}

typedef struct reader {
    const fy_file *file;
    const unsigned char *expected;
    int64_t first;
    int wrong;
} reader;

static void *read_every_fourth_part(void *context) {
    reader *own = context;
    unsigned char got[10 * COLUMNS];
    for (int64_t row = own->first; row < ROWS; row += 40) {
        fy_tensor *rows = fy_file_read_rows(own->file, fy_device_get("cpu"), "x", row, row + 10);
        own->wrong += fy_read(rows, got, sizeof got) != FY_OK ||
                      memcmp(got, own->expected + row * COLUMNS, sizeof got) != 0;
        fy_free(rows);
    }
    return NULL;
}

static void threads_read_parts_of_one_member(void **state) {
    const unsigned char *expected = bytes_of(save_noise(true));
    fy_file *file = fy_file_open(ARCHIVE);
    reader readers[4];
    pthread_t threads[4];
    for (int k = 0; k < 4; k++) {
        readers[k] = (reader){file, expected, INT64_C(10) * k};
        assert_int_equal(pthread_create(&threads[k], NULL, read_every_fourth_part, &readers[k]), 0);
    }
    for (int k = 0; k < 4; k++)
        pthread_join(threads[k], NULL);
    fy_file_close(file);
    for (int k = 0; k < 4; k++)
        assert_int_equal(readers[k].wrong, 0);
}

static const char *index_holding(const char *text) {
    const char *path = test_path("model.safetensors.index.json");
    assert_ok(fy_save_members(test_path("1.safetensors"), WORDS("a", "b"),
                              FY_LIST(VECTOR(FY_F32, 1, 2), VECTOR(FY_I8, 3)), NULL));
    assert_ok(
        fy_save_members(test_path("2.safetensors"), WORDS("b"), FY_LIST(VECTOR(FY_I8, 4)), NULL));
    test_write_file(path, text, strlen(text));
    return path;
}

static void an_index_opens_its_shards_as_one_file(void **state) {
    fy_file *file = fy_file_open(index_holding(
        "\xef\xbb\xbf{\r\n  \"weight_map\": {\"b\": \"2.safetensors\", \"a\": "
        "\"1.safetensors\"},\r\n"
        "  \"metadata\": {\"total_size\": 9, \"by\": \"me\"}, \"more\": [1]\r\n}\r\n"));
    fy_file_properties contents = {sizeof contents};
    assert_ok(fy_file_info(file, &contents));
    assert_int_equal(contents.format, FY_FILE_SAFETENSORS);
    assert_int_equal(contents.member_count, 2);
    assert_int_equal(contents.metadata_count, 2);
    assert_string_equal(contents.metadata_values[0], "9");
    assert_string_equal(contents.metadata_values[1], "me");
    assert_values(fy_file_read(file, test_cpu(), "a"), 1, 2);
    assert_values(fy_file_read(file, test_cpu(), "b"), 4);
    fy_file_close(file);
}

static void a_bad_index_says_what_is_wrong(void **state) {
    static const char *const cases[][2] = {
        {"\"a\":\"2.safetensors\"", "shard '2.safetensors': it lacks 'a'"},
        {"\"a\":\"1.safetensors\",\"a\":\"1.safetensors\"", "'a' appears twice"},
        {"\"a\":\"model.safetensors.index.json\"", "shard 'model.safetensors.index.json'"},
        {"\"a\":\"../1.safetensors\"", "not a path below"},
        {"\"a\":\"b\\\\..\\\\..\\\\1.safetensors\"", "not a path below"},
        {"\"a\":\"/1.safetensors\"", "not a path below"},
        {"\"a\":\"\"", "not a path below"},
        {"\"a\":1", "a string should begin"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(fy_file_open(index_holding(test_text("{\"weight_map\":{%s}}", cases[i][0]))),
                     FY_ERR_FORMAT, cases[i][1]);
    assert_fails(fy_file_open(index_holding("{}")), FY_ERR_FORMAT, "no \"weight_map\"");
    assert_fails(fy_file_open(index_holding("{\"weight_map\":{\"a\":\"3\"}}")), FY_ERR_IO, "'3'");
    assert_int_equal(fy_error_errno(), ENOENT);
}

/* A length of 123 is the character that begins an index. */
static void a_header_length_that_looks_like_json_is_not_an_index(void **state) {
    char file[8 + 123 + 1] = "{";
    snprintf(file + 8, sizeof file - 8, "%-123s", "{}");
    test_write_file(ARCHIVE, file, sizeof file - 1);
    fy_file *opened = fy_file_open(ARCHIVE);
    assert_made(opened);
    fy_file_close(opened);
}

static fy_csr *load_matrix(const char *format, fy_tensor *indices) {
    assert_ok(fy_save_members(ARCHIVE, WORDS("format", "shape", "data", "indices", "indptr"),
                              FY_LIST(fy_from_host(test_cpu(), FY_U8, FY_DIMS(3), format),
                                      VECTOR(FY_I64, 2, 2), VECTOR(FY_F32, 5, 6, 7), indices,
                                      VECTOR(FY_I32, 0, 2, 3)),
                              NULL));
    return fy_csr_load(test_cpu(), ARCHIVE);
}

static void a_sparse_archive_gives_a_matrix(void **state) {
    assert_values(fy_csr_dense(load_matrix("csr", VECTOR(FY_I32, 0, 1, 1))), 5, 6, 0, 7);
    assert_values(fy_csr_dense(load_matrix("csc", VECTOR(FY_I32, 0, 1, 1))), 5, 0, 6, 7);
    assert_fails(load_matrix("csr", VECTOR(FY_I32, 0, 1, 2)), FY_ERR_FORMAT,
                 "csr_load: ", "columns");
    save_noise(false);
    assert_fails(fy_csr_load(test_cpu(), ARCHIVE), FY_ERR_FORMAT, "no member 'format'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(parts_in_order_never_go_back),
        TEST(a_part_anywhere_reads_only_what_is_near),
        TEST(no_part_of_a_damaged_member_is_given),
        TEST(threads_read_parts_of_one_member),
        TEST(an_index_opens_its_shards_as_one_file),
        TEST(a_bad_index_says_what_is_wrong),
        TEST(a_header_length_that_looks_like_json_is_not_an_index),
        TEST(a_sparse_archive_gives_a_matrix),
    };
    return RUN_TESTS(tests);
}
