#include "weights.h"

#define assert_damaged(file, ...) \
    assert_fails(fy_file_open(saved_gguf(file)), FY_ERR_FORMAT, __VA_ARGS__)

static gguf begin(uint64_t tensors, uint64_t entries) {
    return gguf_begin(test_memory(4096), 3, tensors, entries);
}

static fy_file *opened(gguf file) {
    return fy_scope_adopt(fy_file_open(saved_gguf(file)));
}

static fy_metadata_value value_at(const fy_file *file, const char *key, fy_dims position) {
    fy_metadata_value value = {sizeof value};
    assert_ok(fy_file_metadata(file, key, position, &value));
    return value;
}

void every_tensor_type_reads_with_its_shape_in_row_major_order(void **state) {
    static const struct {
        uint32_t type;
        fy_dtype dtype;
        int64_t block_bytes;
    } cases[] = {{GGUF_F32, FY_F32},    {GGUF_F16, FY_F16}, {GGUF_BF16, FY_BF16},
                 {GGUF_F64, FY_F64},    {GGUF_I8, FY_I8},   {GGUF_I16, FY_I16},
                 {GGUF_I32, FY_I32},    {GGUF_I64, FY_I64}, {GGUF_Q8_0, FY_U8, 34},
                 {GGUF_Q4_0, FY_U8, 18}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        if (!test_has_type(cases[i].dtype))
            continue;
        test_context("type %d", (int)cases[i].type);
        int64_t block = cases[i].block_bytes;
        fy_dims shape = block ? FY_DIMS(3, 2, 2, block) : FY_DIMS(3, 2, 64);
        size_t bytes = (size_t)dims_product(shape) * fy_dtype_size(cases[i].dtype);
        gguf out = begin(1, 0);
        gguf_tensor(&out, "w", FY_DIMS(3, 2, 64), cases[i].type, 0);
        gguf_pad(&out, 32);
        const char *data = out.data + out.length;
        for (size_t k = 0; k < bytes; k++)
            gguf_number(&out, test_random_bits(), 1);
        fy_tensor *x = fy_load(test_device(), saved_gguf(out));
        assert_type(x, cases[i].dtype);
        assert_shape(x, shape);
        assert_memory_equal(bytes_of(x), data, bytes);
        assert_memory_equal(bytes_of(fy_file_read_rows(opened(out), test_device(), "w", 1, 2)),
                            data + bytes / 3, bytes / 3);
    }
}

void a_tensor_of_another_type_does_not_hide_the_rest(void **state) {
    static const uint32_t alignments[] = {1, 8, 24, 64};
    for (size_t i = 0; i < COUNT_OF(alignments); i++) {
        const char *path = saved_gguf(sample(2 + i % 2, alignments[i]));
        assert_values(fy_load_member(test_device(), path, "x"), 3, 1, 4, 2);
        assert_fails(fy_load_member(test_device(), path, "other"), FY_ERR_FORMAT, "'other'",
                     "Q6_K");
    }
    fy_member_properties member = {sizeof member};
    assert_ok(fy_file_member_info(opened(sample(3, 32)), 1, &member));
    assert_string_equal(member.unsupported, "type Q6_K");
    assert_dims(member.shape, FY_DIMS(1, 256));

    gguf out = begin(3, 0);
    gguf_tensor(&out, "future", FY_DIMS(5), 999, 0);
    gguf_tensor(&out, "deep", (fy_dims){FY_MAX_RANK}, GGUF_Q8_0, 0);
    gguf_tensor(&out, "empty", FY_DIMS(0, 32), GGUF_Q4_0, 0);
    fy_file *file = opened(out);
    assert_fails(fy_file_read(file, test_device(), "future"), FY_ERR_FORMAT, "type number 999");
    assert_fails(fy_file_read(file, test_device(), "deep"), FY_ERR_FORMAT, "16 axes");
    assert_shape(fy_file_read(file, test_device(), "empty"), FY_DIMS(0, 1, 18));
    assert_refused(fy_save_members(test_path("x"), WORDS("x"), FY_LIST(fy_int(1)),
                                   &(fy_save_options){sizeof(fy_save_options), FY_FILE_GGUF}),
                   FY_ERR_ARGUMENT, "does not write .gguf");
}

void numbers_in_metadata_are_exact(void **state) {
    static const struct {
        uint32_t type;
        fy_dtype dtype;
        uint64_t bits;
        int64_t integer;
        double real;
        const char *text;
    } cases[] = {
        {AS_U8, FY_U8, 255, 255, 255, "255"},
        {AS_I8, FY_I8, 255, -1, -1, "-1"},
        {AS_U16, FY_U16, 65535, 65535, 65535, "65535"},
        {AS_I16, FY_I16, 32768, -32768, -32768, "-32768"},
        {AS_U32, FY_U32, UINT32_MAX, UINT32_MAX, UINT32_MAX, "4294967295"},
        {AS_I32, FY_I32, UINT32_MAX - 1, -2, -2, "-2"},
        {AS_U64, FY_U64, UINT64_MAX, -1, 0x1p64, "18446744073709551615"},
        {AS_I64, FY_I64, INT64_MAX, INT64_MAX, 0x1p63, "9223372036854775807"},
        {AS_BOOL, FY_BOOL, 2, 1, 1, "True"},
        {AS_F32, FY_F32, 0xff800000, 0, -INFINITY, "-inf"},
        {AS_F32, FY_F32, 1, 0, 0x1p-149, "1e-45"},
        {AS_F64, FY_F64, 0x3fb999999999999a, 0, 0.1, "0.1"},
        {AS_F64, FY_F64, UINT64_MAX, 0, NAN, "nan"},
    };
    gguf out = begin(0, COUNT_OF(cases));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        gguf_key(&out, cases[i].text, cases[i].type);
        gguf_number(&out, cases[i].bits, fy_dtype_size(cases[i].dtype));
    }
    fy_file *file = opened(out);
    fy_file_properties contents = {sizeof contents};
    assert_ok(fy_file_info(file, &contents));
    assert_int_equal(contents.format, FY_FILE_GGUF);
    assert_int_equal(contents.metadata_count, COUNT_OF(cases));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fy_metadata_value value = value_at(file, cases[i].text, FY_NO_DIMS);
        assert_string_equal(contents.metadata_values[i], cases[i].text);
        assert_int_equal(value.kind, FY_METADATA_NUMBER);
        assert_int_equal(value.dtype, cases[i].dtype);
        assert_true(value.integer == cases[i].integer);
        assert_true(isnan(cases[i].real) ? isnan(value.real) : value.real == cases[i].real);
    }
}

void strings_and_lists_are_found_by_position(void **state) {
    fy_file *file = opened(sample(3, 32));
    assert_int_equal(value_at(file, "words", FY_NO_DIMS).length, 2);
    fy_metadata_value value = value_at(file, "words", FY_DIMS(1));
    assert_true(value.kind == FY_METADATA_LIST && value.length == 0 && !value.text);
    value = value_at(file, "words", FY_DIMS(0, 1));
    assert_true(value.kind == FY_METADATA_STRING && value.length == 3);
    assert_memory_equal(value.text, "b\0\xff", 4);

    const fy_dims absent[] = {FY_DIMS(2), FY_DIMS(-1), FY_DIMS(1, 0), FY_DIMS(0, 0, 0)};
    for (size_t i = 0; i < COUNT_OF(absent); i++)
        assert_refused(fy_file_metadata(file, "words", absent[i], &value), FY_ERR_INDEX, "'words'",
                       "no item at");
    assert_refused(fy_file_metadata(file, "word", FY_NO_DIMS, &value), FY_ERR_INDEX, "'word'");
    assert_refused(fy_file_metadata(file, NULL, FY_NO_DIMS, &value), FY_ERR_ARGUMENT, "NULL");
    assert_refused(fy_file_metadata(file, "words", FY_NO_DIMS, NULL), FY_ERR_ARGUMENT, "NULL");
    assert_int_not_equal(fy_file_metadata(file, "words", (fy_dims){17}, &value), FY_OK);

    gguf out = begin(0, 1);
    gguf_key(&out, "raw", AS_STRING);
    gguf_string(&out, "é\0\xc3", 4);
    fy_file_properties contents = {sizeof contents};
    assert_ok(fy_file_info(opened(out), &contents));
    assert_string_equal(contents.metadata_values[0], "é??");
}

static gguf nested(int depth) {
    gguf out = begin(0, 1);
    gguf_key(&out, "deep", AS_LIST);
    for (int i = 1; i < depth; i++)
        gguf_list(&out, AS_LIST, 1);
    gguf_list(&out, AS_U8, 1);
    gguf_number(&out, 7, 1);
    return out;
}

void long_and_deep_lists_are_read_up_to_the_limits(void **state) {
    assert_int_equal(value_at(opened(nested(16)), "deep", (fy_dims){16}).integer, 7);
    assert_damaged(nested(17), "'deep'", "limit of 16");

    const size_t limit = 32 << 20;
    const int count = 150000;
    gguf out = gguf_begin(test_memory(limit + 1), 3, 0, 2);
    gguf_key(&out, "tokens", AS_LIST);
    gguf_list(&out, AS_STRING, count);
    char word[16];
    for (int i = 0; i < count; i++)
        gguf_string(&out, word, (size_t)snprintf(word, sizeof word, "%d", i));
    gguf_key(&out, "rest", AS_STRING);
    gguf longer = out;
    gguf_number(&out, 0, 8);
    fy_file *file = opened(out);
    for (int i = 0; i < count; i += 7)
        assert_int_equal(strtol(value_at(file, "tokens", FY_DIMS(i)).text, NULL, 10), i);
    gguf_number(&longer, limit + 1 - out.length, 8);
    longer.length = limit + 1;
    assert_damaged(longer, "'rest'", "limit of 33554432");
}

void a_file_cut_anywhere_is_refused(void **state) {
    gguf whole = sample(3, 32);
    for (size_t kept = 4; kept < whole.length; kept += test_on_cpu() ? 1 : 37) {
        test_context("cut to %d bytes", (int)kept);
        assert_damaged(((gguf){whole.data, kept}), "truncated");
    }
}

static gguf with_number(const char *key, uint32_t type, uint64_t bits) {
    gguf out = begin(0, 1);
    gguf_key(&out, key, type);
    gguf_number(&out, bits, 8);
    return out;
}

void headers_that_lie_are_refused(void **state) {
    assert_damaged(sample(1, 32), "version 1");
    assert_damaged(sample(4, 32), "version 4");
    assert_damaged(sample(3 << 24, 32), "big-endian");
    assert_damaged(begin(UINT64_MAX, 2), "18446744073709551615 members", "100000");
    assert_damaged(begin(1, 100000), "100000 metadata", "limit");
    assert_damaged(with_number("k", 13, 0), "'k'", "13 is not a type");
    assert_damaged(with_number("k", AS_STRING, UINT64_MAX), "'k'", "truncated");
    assert_damaged(with_number("\xff", AS_U8, 0), "not UTF-8");
    static const uint64_t alignments[][2] = {
        {AS_U32, 0}, {AS_U32, 12}, {AS_I32, 0xfffffff8}, {AS_U64, 1ull << 40}, {AS_STRING, 0}};
    for (size_t i = 0; i < COUNT_OF(alignments); i++)
        assert_damaged(
            with_number("general.alignment", (uint32_t)alignments[i][0], alignments[i][1]),
            "general.alignment", "multiple of 8");
    for (uint32_t type = AS_U8; type <= AS_F64; type++) {
        gguf out = begin(0, 1);
        gguf_key(&out, "k", AS_LIST);
        gguf_list(&out, type, UINT64_C(1) << 63);
        assert_damaged(out, "truncated", "9223372036854775808");
    }
    gguf out = begin(0, 2);
    for (int i = 0; i < 2; i++) {
        gguf_key(&out, "k", AS_U8);
        gguf_number(&out, 0, 1);
    }
    assert_damaged(out, "'k' appears twice");
    out = begin(1, 0);
    gguf_string(&out, "a\0b", 3);
    assert_damaged(out, "zero byte");
    out = begin(1, 0);
    gguf_number(&out, 65536, 8);
    assert_damaged(out, "65536", "limit");
}

void tensors_that_lie_are_refused(void **state) {
    const struct {
        const char *name;
        fy_dims shape;
        uint32_t type;
        uint64_t offset;
        const char *words;
    } cases[] = {
        {"a", FY_DIMS(1), GGUF_F32, 64, "'a' appears twice"},
        {"b", FY_DIMS(1), GGUF_F32, 32, "'b' starts at 32, but the data before it ends at 64"},
        {"b", FY_DIMS(256), GGUF_Q6_K, 32, "'b' starts at 32"},
        {"b", FY_DIMS(1), GGUF_F32, 68, "not a multiple of the alignment, 32"},
        {"b", FY_DIMS(8), GGUF_F32, UINT64_MAX - 31, "truncated"},
        {"b", FY_DIMS(INT64_C(1) << 40), GGUF_F16, 64, "truncated"},
        {"b", FY_DIMS(INT64_C(1) << 32, INT64_C(1) << 32), GGUF_I8, 64, "too large"},
        {"b", FY_DIMS(INT64_MAX - 31), GGUF_Q8_0, 64, "too large"},
        {"b", FY_DIMS(-1), GGUF_F32, 64, "too large"},
        {"b", FY_DIMS(32, 2), GGUF_Q4_0, 64, "not whole Q4_0 blocks"},
        {"b", FY_NO_DIMS, GGUF_Q8_0, 64, "not whole Q8_0 blocks"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        gguf out = begin(2, 0);
        gguf_tensor(&out, "a", FY_DIMS(16), GGUF_F32, 0);
        gguf_tensor(&out, cases[i].name, cases[i].shape, cases[i].type, cases[i].offset);
        out.length = 1024;
        assert_damaged(out, cases[i].words);
    }
}

void the_command_shows_metadata_and_the_values_of_blocks(void **state) {
    const char *path = saved_gguf(sample(3, 32));
    assert_string_equal(test_run(WORDS(FERRY_BUILD_DIR "/ferry", "info", path),
                                 WORDS("FERRY_JANSSON_LIBRARY=absent"))
                            .output,
                        ".gguf with 3 members\n"
                        "metadata general.alignment: 32\n"
                        "metadata scale: 0.1\n"
                        "metadata words: [2 items]\n"
                        "name    type  shape       range\n"
                        "x       f32   (4,)        1.0 to 4.0\n"
                        "other   -     (1, 256)    unsupported: type Q6_K\n"
                        "blocks  u8    (1, 1, 34)  Q8_0 blocks of -8.0 to 7.5\n");
}
