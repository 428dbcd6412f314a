/* Listing files, and refusing those that are damaged, lie, or hold what Ferry lacks. */
#include "support/support.h"

#ifdef _WIN32
#define NOT_FOUND "(error 2)"
#else
#define NOT_FOUND "No such file"
#endif

#define FILE_PATH test_path("file")

static fy_tensor *load_bytes(const void *data, size_t bytes) {
    test_write_file(FILE_PATH, data, bytes);
    return fy_load(test_cpu(), FILE_PATH);
}

/* `prefix`, the header's length, the header, and zeros for data. */
static fy_tensor *load_framed(const char *prefix, size_t prefix_bytes, size_t length_bytes,
                              const char *header, size_t data_bytes) {
    uint64_t length = strlen(header);
    size_t start = prefix_bytes + length_bytes;
    char *file = test_memory(start + length + data_bytes + 1);
    memcpy(file, prefix, prefix_bytes);
    memcpy(file + prefix_bytes, &length, length_bytes);
    memcpy(file + start, header, length + 1);
    return load_bytes(file, start + length + data_bytes);
}

static fy_tensor *load_npy(const char *type, const char *shape, size_t data_bytes) {
    const char *header = test_text("{'descr':%s,'fortran_order':False,'shape':%s}", type, shape);
    return load_framed("\x93NUMPY\2", 8, 4, header, data_bytes);
}

static fy_tensor *load_safetensors(const char *header, size_t data_bytes) {
    return load_framed("", 0, 8, header, data_bytes);
}

#define ENTRY(name, type, shape, offsets) \
    "\"" name "\":{\"dtype\":\"" type "\",\"shape\":[" shape "],\"data_offsets\":[" offsets "]}"
#define assert_damaged(call, ...) assert_fails(call, FY_ERR_FORMAT, __VA_ARGS__)

static void npy_headers_that_lie_are_refused(void **state) {
    assert_values(load_npy("'<f4'", "(2,)", 8), 0, 0);
    assert_damaged(load_npy("'<f4'", "(100,)", 8), "truncated", "(100,)", "400", "8 follow");
    assert_damaged(load_npy("'<f4'", "(1000000000000,)", 8), "truncated", "4000000000000");
    assert_damaged(load_npy("'<f4'", "(4294967296, 4294967297)", 8), "too large");
    assert_damaged(load_npy("'<f4'", "(9223372036854775808,)", 8), "63 bits");
    assert_damaged(load_npy("'<f4'", "(-1,)", 8), "0 or more");
    assert_damaged(load_npy("'<f4'", "(2,),'shape':(1,)", 8), "once each");
    assert_damaged(load_framed("\x93NUMPY\1", 8, 2, "{'descr':'<f4','shape':()}", 4),
                   "lacks 'fortran_order'");
    assert_damaged(load_bytes("\x93NUMPY\2\0\xff\xff\xff\xff", 12), "4294967295", "10000");
    assert_damaged(load_bytes("\x93NUMPY\4\0\0\0\0\0", 12), "version 4.0");
}

static void types_that_ferry_lacks_are_named(void **state) {
    assert_damaged(load_npy("'|O'", "(1,)", 8), "'|O'", "pickled");
    assert_damaged(load_npy("'<U3'", "(1,)", 12), "'<U3'", "strings");
    assert_damaged(load_npy("'<f16'", "(1,)", 16), "'<f16'");
    assert_damaged(load_npy("[('a]', '<f4', (2,))]", "(1,)", 8), "structured");
    assert_damaged(load_npy("'|u1'", "(1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1)", 1), "17 axes");
    assert_damaged(load_safetensors("{" ENTRY("w", "F8_E5M2", "2", "0,2") "}", 2), "'w'",
                   "F8_E5M2");
}

static void safetensors_headers_that_lie_are_refused(void **state) {
    static const struct {
        const char *entries;
        const char *words;
    } cases[] = {
        {ENTRY("a", "F32", "100", "0,8"), "(100,) of F32 needs 400 bytes"},
        {ENTRY("a", "F32", "100", "0,400"), "truncated"},
        {ENTRY("a", "U8", "9007199254740993", "0,9007199254740993"), "(0, 9007199254740993)"},
        {ENTRY("a", "F32", "4294967296,4294967296", "0,0"), "too large"},
        {ENTRY("a", "F32", "2", "8,0"), "not a start and an end"},
        {ENTRY("a", "F32", "-2", "0,8"), "whole number"},
        {ENTRY("a", "F32", "2.0", "0,8"), "whole number"},
        {ENTRY("a", "F32", "1", "0,4"), "last 4 bytes"},
        {ENTRY("a", "F32", "1", "4,8"), "starts at 4"},
        {ENTRY("a", "F32", "2", "0,8") "," ENTRY("b", "F32", "1", "4,8"), "'b' starts at 4"},
        {ENTRY("a", "F32", "1", "0,4") "," ENTRY("\\u0061", "F32", "1", "4,8"),
         "'a' appears twice"},
        {ENTRY("a", "F32", "2],\"shape\":[2", "0,8"), "duplicate"},
        {ENTRY("\xff", "F32", "2", "0,8"), "damaged"},
        {ENTRY("a\\u0000b", "F32", "2", "0,8"), "damaged"},
        {ENTRY("a", "F32", "2", "0,8") ",", "damaged"},
        {ENTRY("a", "F32", "2", "0,8") "} {", "only spaces"},
        {"\"a\":{\"dtype\":\"F32\",\"shape\":[2]}", "data_offsets"},
        {"\"__metadata__\":{\"k\":1}", "a string should begin"},
        {"\"__metadata__\":{\"k\":\"\",\"k\":\"\"}", "'k' appears twice"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context("%s", cases[i].entries);
        assert_damaged(load_safetensors(test_text("{%s}", cases[i].entries), 8), cases[i].words);
    }
    assert_damaged(load_bytes("\0\0\0\0\1\0\0\0{}", 10), "4294967296", "limit");
    assert_damaged(load_safetensors(test_text("{\"a\":{%*s}}", 20000, ""), 0), "limit");
    assert_values(
        load_safetensors(" { \"__metadata__\" : null ,\n" ENTRY("a", "F32", "2", "0,8") " }  ", 8),
        0, 0);
}

static char *saved_bytes(const fy_tensor *x, fy_file_format format, bool compress, size_t *bytes) {
    fy_save_options options = {sizeof options, format, compress};
    assert_ok(fy_save_members(FILE_PATH, WORDS("a"), FY_LIST((fy_tensor *)x), &options));
    return test_read_file(FILE_PATH, bytes);
}

static void a_file_cut_anywhere_is_refused(void **state) {
    fy_tensor *x = tensor_counting(FY_I16, FY_DIMS(3, 4));
    for (int format = FY_FILE_NPY; format <= FY_FILE_SAFETENSORS; format++) {
        size_t bytes;
        const char *whole = saved_bytes(x, (fy_file_format)format, false, &bytes);
        for (size_t kept = 0; kept < bytes; kept++) {
            test_context("format %d cut to %zu bytes", format, kept);
            assert_damaged(load_bytes(whole, kept), kept > 8 ? "truncated" : "load: ");
        }
    }
}

static void a_changed_bit_in_an_archive_never_changes_a_value(void **state) {
    fy_tensor *x = tensor_counting(FY_I16, FY_DIMS(3, 4));
    for (int compress = 0; compress < 2; compress++) {
        size_t bytes;
        size_t refused = 0;
        unsigned char *file = (unsigned char *)saved_bytes(x, FY_FILE_NPZ, compress, &bytes);
        for (size_t i = 0; i < bytes; i++) {
            unsigned char bit = (unsigned char)(1 << test_random_int(0, 8));
            file[i] ^= bit;
            test_context("byte %zu", i);
            fy_tensor *loaded = load_bytes(file, bytes);
            if (loaded)
                assert_same_bits(loaded, x);
            refused += !loaded;
            file[i] ^= bit;
        }
        assert_true(refused > bytes / 3);
    }
}

/* In an archive of one member, its inflated size stands before two more fields and the ends. */
#define CLAIM_FROM_END (24 + 56 + 20 + 22)

static void a_compressed_member_cannot_make_a_false_claim_on_memory(void **state) {
    size_t bytes;
    fy_tensor *noise = tensor_random(FY_U8, FY_DIMS(100000), 0, 255);
    char *file = saved_bytes(noise, FY_FILE_NPZ, true, &bytes);
    static const struct {
        uint64_t claim;
        const char *words;
    } cases[] = {{UINT64_C(1) << 40, "cannot hold"}, {80000000, "ends after 100128"}};
    assert_ok(fy_memory_reset_peaks(test_cpu()));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        memcpy(file + bytes - CLAIM_FROM_END, &cases[i].claim, sizeof cases[i].claim);
        assert_damaged(load_bytes(file, bytes), "member 'a'", cases[i].words);
    }
    fy_memory_stats memory = test_memory_stats(test_cpu());
    assert_int_equal(memory.peak_used, memory.used);
}

static void other_files_and_missing_ones_say_what_they_are(void **state) {
    const char *pointer = "version https://git-lfs.github.com/spec/v1\n";
    assert_damaged(load_bytes(pointer, strlen(pointer)), "Git LFS");
    assert_damaged(load_bytes("", 0), "empty");
    assert_damaged(load_bytes("1,2\n3,4\n", 8), "not .npy, .npz, .safetensors or .gguf");
    assert_fails(fy_load(test_cpu(), test_path("absent")), FY_ERR_IO, "absent", NOT_FOUND);
    assert_fails(fy_load(test_cpu(), test_path("")), FY_ERR_IO, "directory");
    assert_fails(fy_load(test_cpu(), NULL), FY_ERR_ARGUMENT, "path");
    assert_fails(fy_load(fy_device_get("cpu0"), FILE_PATH), FY_ERR_ARGUMENT, "cpu0");
    assert_fails(fy_file_read(fy_file_open(test_path("absent")), test_cpu(), "a"), FY_ERR_IO,
                 "absent");
}

#define MIXED_HEADER                                                                             \
    "{" ENTRY("z", "F32", "1,2", "2,10") ",\"__metadata__\":{\"by\":\"\\u00e9\\u001b\"}," ENTRY( \
        "a", "F8_E4M3", "2", "0,2") "}"

static void members_are_listed_in_order_and_read_by_name(void **state) {
    assert_fails(load_safetensors(MIXED_HEADER, 10), FY_ERR_ARGUMENT, "fy_load_member", "'z', 'a'");
    fy_file *file = fy_file_open(FILE_PATH);
    fy_file_properties contents = {sizeof contents};
    assert_ok(fy_file_info(file, &contents));
    assert_int_equal(contents.format, FY_FILE_SAFETENSORS);
    assert_int_equal(contents.member_count, 2);
    assert_int_equal(contents.metadata_count, 1);
    assert_string_equal(contents.metadata_keys[0], "by");
    assert_string_equal(contents.metadata_values[0], "é\x1b");

    fy_member_properties member = {sizeof member};
    assert_ok(fy_file_member_info(file, 0, &member));
    assert_string_equal(member.name, "z");
    assert_null(member.unsupported);
    assert_int_equal(member.dtype, FY_F32);
    assert_dims(member.shape, FY_DIMS(1, 2));
    assert_ok(fy_file_member_info(file, 1, &member));
    assert_string_equal(member.unsupported, "type F8_E4M3");
    assert_refused(fy_file_member_info(file, 2, &member), FY_ERR_INDEX, "2 members");

    assert_fails(fy_file_read(file, test_cpu(), "b"), FY_ERR_INDEX, "'b'", "'z', 'a'");
    fy_tensor *z = fy_file_read(file, test_cpu(), "z");
    test_write_file(FILE_PATH, "", 0);
    assert_fails(fy_file_read(file, test_cpu(), "z"), FY_ERR_IO, "ends before");
    fy_file_close(file);
    assert_values(z, 0, 0);
}

static test_process run_info(const char *path) {
    return test_run(WORDS(FERRY_BUILD_DIR "/ferry", "info", path), NULL);
}

static void the_command_shows_names_types_shapes_and_ranges(void **state) {
    const char *path = test_path("shown.npz");
    assert_ok(fy_save_members(path, WORDS("é", "with NaN", "complex", "none", "unknown"),
                              FY_LIST(TENSOR(FY_I8, FY_DIMS(1, 2), 5, -3),
                                      VECTOR(FY_F32, 0.1, NAN, 2), VECTOR(FY_C64, 3, 4, 0, 1),
                                      fy_zeros(test_cpu(), FY_U8, FY_DIMS(0)), VECTOR(FY_F16, NAN)),
                              NULL));
    assert_string_equal(run_info(path).output, ".npz with 5 members\n"
                                               "name      type  shape   range\n"
                                               "é         i8    (1, 2)  -3 to 5\n"
                                               "with NaN  f32   (3,)    0.1 to 2.0, 1 NaN\n"
                                               "complex   c64   (2,)    magnitude 1.0 to 5.0\n"
                                               "none      u8    (0,)    empty\n"
                                               "unknown   f16   (1,)    all NaN\n");
    load_safetensors(MIXED_HEADER, 10);
    assert_contains(run_info(FILE_PATH).output, "metadata by: é\\x1b\n",
                    "unsupported: type F8_E4M3");
    test_process failed = run_info(test_path("absent"));
    assert_int_equal(failed.status, 1);
    assert_contains(failed.errors, "absent", NOT_FOUND);
}

static void the_command_escapes_names_in_lists_and_in_errors(void **state) {
#define NAME "a\\u001b[2J\\n\\u009b\\u202e"
    const char *shown = "a\\x1b[2J\\x0a\\x9b\\u202e";
    load_safetensors("{" ENTRY(NAME, "U8", "1", "0,1") "}", 1);
    assert_contains(run_info(FILE_PATH).output, shown);
    load_safetensors("{" ENTRY(NAME, "U8", "2", "0,1") "}", 1);
    assert_contains(run_info(FILE_PATH).errors, shown, "needs 2 bytes");
    assert_contains(run_info(test_path("absent\x7f")).errors, "absent\\x7f");

    assert_ok(fy_save_members(test_path("x.npz"), WORDS("\a"), FY_LIST(VECTOR(FY_U8, 1)), NULL));
    size_t bytes;
    char *archive = test_read_file(test_path("x.npz"), &bytes);
    char *end_of_header = memchr(archive + 100, '\n', bytes - 100);
    assert_non_null(end_of_header);
    end_of_header[1]++;
    test_write_file(FILE_PATH, archive, bytes);
    assert_contains(run_info(FILE_PATH).errors, "member '\\x07'", "checksum");
}

static void without_the_libraries_npy_works_and_the_rest_says_what_to_install(void **state) {
    if (!test_is_child()) {
        test_rerun(__func__, WORDS("FERRY_ZLIB_LIBRARY=absent", "FERRY_JANSSON_LIBRARY=absent"));
        return;
    }
    fy_tensor *x = VECTOR(FY_F32, 1, 2);
    assert_ok(fy_save(test_path("x.npy"), x));
    assert_values(fy_load(test_cpu(), test_path("x.npy")), 1, 2);
    assert_refused(fy_save(test_path("x.npz"), x), FY_ERR_UNAVAILABLE, "zlib", "install");
    assert_fails(load_bytes("PK\3\4", 4), FY_ERR_UNAVAILABLE, "zlib", "install");
    assert_fails(load_safetensors("{}", 0), FY_ERR_UNAVAILABLE, "Jansson", "install");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(npy_headers_that_lie_are_refused),
        TEST(types_that_ferry_lacks_are_named),
        TEST(safetensors_headers_that_lie_are_refused),
        TEST(a_file_cut_anywhere_is_refused),
        TEST(a_changed_bit_in_an_archive_never_changes_a_value),
        TEST(a_compressed_member_cannot_make_a_false_claim_on_memory),
        TEST(other_files_and_missing_ones_say_what_they_are),
        TEST(members_are_listed_in_order_and_read_by_name),
        TEST(the_command_shows_names_types_shapes_and_ranges),
        TEST(the_command_escapes_names_in_lists_and_in_errors),
        TEST(without_the_libraries_npy_works_and_the_rest_says_what_to_install),
    };
    return RUN_TESTS(tests);
}
