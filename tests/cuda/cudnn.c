/* The cuDNN hook on the stand-in: what reaches it, its results, its plans, and its failures. */
#include "log.h"

#include "device/device.h"
#include "platform/folder.h"
#include "stand_in/stand_in.h"

typedef struct layer {
    fy_tensor *x;
    fy_tensor *weights;
    fy_conv_options options;
} layer;

/* How many calls of cuDNN there have been since this was last asked. */
static long calls(void) {
    static long counted;
    long before = counted;
    counted = stand_in_count.convolutions;
    return counted - before;
}

/* Whole numbers, whose sums are exact in f32 and too large for the others' own digits. */
static fy_tensor *whole(fy_dtype dtype, fy_dims shape, int64_t limit) {
    double *values = test_memory((size_t)dims_product(shape) * sizeof *values);
    for (int64_t i = 0; i < dims_product(shape); i++)
        values[i] = (double)test_random_int(-limit / 4, limit);
    return tensor_of(dtype, shape, values);
}

/* Just enough work for the library: 2^24 multiplications are 1,821 positions of it. */
static layer usual_layer(fy_dtype dtype) {
    int64_t limit = fy_dtype_size(dtype) == 2 ? 16 : 4096;
    return (layer){
        whole(dtype, FY_DIMS(2, 32, 31, 30), limit),
        whole(dtype, FY_DIMS(32, 32, 3, 3), 8),
        {sizeof(fy_conv_options), fy_given(whole(dtype, FY_DIMS(32), 256)), .padding = FY_DIMS(1)}};
}

static fy_tensor *apply(layer l) {
    return (fy_ndim(l.weights) == 3 ? fy_conv1d : fy_conv2d)(l.x, l.weights, &l.options);
}

static fy_tensor *wide(const fy_tensor *x) {
    return fy_astype(fy_to(x, test_cpu()), FY_F64);
}

static fy_tensor *reference(layer l) {
    layer exact = {wide(l.x), wide(l.weights), l.options};
    if (l.options.bias.tensor)
        exact.options.bias = fy_given(wide(l.options.bias.tensor));
    return fy_astype(apply(exact), fy_dtype_of(l.x));
}

/* Returns how many calls of cuDNN it took. */
static long check(layer l) {
    calls();
    assert_same_bits(apply(l), reference(l));
    return calls();
}

/* This comes first. A known answer is two convolutions. */
static void each_type_is_checked_once_and_rounds_once(void **state) {
    assert_string_equal(fy_conv_provider(test_device()), "cuDNN");
    start_log();
    for (fy_dtype dtype = FY_F16; dtype <= FY_F64; dtype++) {
        test_context("%s", fy_dtype_name(dtype));
        layer l = usual_layer(dtype);
        assert_int_equal(check(l), 3);
        assert_int_equal(check(l), 1);
        l.options.bias = (fy_optional){0};
        assert_int_equal(check(l), fy_dtype_size(dtype) == 2 ? 3 : 1);
    }
    assert_string_equal(logged, "");
}

static void windows_and_layouts_of_every_kind_are_right(void **state) {
    layer l = {whole(FY_F32, FY_DIMS(3, 41, 37, 48), 64),
               whole(FY_F32, FY_DIMS(57, 16, 3, 5), 8),
               {sizeof(fy_conv_options), .stride = FY_DIMS(2, 1), .padding = FY_DIMS(0, 3),
                .dilation = FY_DIMS(1, 2), .groups = 3}};
    l.x = fy_permute_dims(l.x, FY_DIMS(0, 3, 1, 2));
    l.weights = fy_flip(l.weights, FY_DIMS(0));
    assert_int_equal(check(l), 1);
    fy_tensor *shifted = fy_view(whole(FY_F32, FY_DIMS(1 + 32 * 2000), 64), "1:");
    layer line = {fy_reshape(shifted, FY_DIMS(32, 2000)),
                  whole(FY_I8, FY_DIMS(32, 32, 9), 8),
                  {sizeof(fy_conv_options), .same_padding = true}};
    assert_int_equal(check(line), 1);
}

static void the_rest_is_declined(void **state) {
    layer l = usual_layer(FY_F32);
    assert_int_equal(check((layer){fy_view(l.x, ":, :, :2"), l.weights, l.options}), 0);
    /* An even window needs one more zero after an axis than before it. */
    layer uneven = {l.x,
                    whole(FY_F32, FY_DIMS(32, 32, 3, 4), 8),
                    {sizeof(fy_conv_options), .same_padding = true}};
    assert_int_equal(check(uneven), 0);
    start_log();
    l = usual_layer(FY_BF16);
    l = (layer){fy_to(l.x, test_second_device()),
                fy_to(l.weights, test_second_device()),
                {sizeof(fy_conv_options), .padding = FY_DIMS(1)}};
    assert_int_equal(check(l), 0);
    assert_contains(logged, "note", "cuDNN for convolution in bf16");
    assert_ok(fy_release_caches(test_second_device()));
}

static void low_memory_keeps_the_library_out(void **state) {
    layer l = usual_layer(FY_F32);
    l.options.low_memory = true;
    assert_ok(fy_release_caches(test_device()));
    assert_int_equal(check(l), 0);
    assert_int_equal(stand_in_count.cudnn_objects, 0);
}

static void a_batch_is_cut_to_the_bounds_on_a_launch(void **state) {
    layer l = {whole(FY_F32, FY_DIMS(11, 17, 15, 15), 64),
               whole(FY_F32, FY_DIMS(45, 17, 3, 3), 8),
               {sizeof(fy_conv_options), .padding = FY_DIMS(1)}};
    int64_t *bound = &test_device()->tuning.launch_steps;
    int64_t usual = *bound;
    /* Six images would fit, but only every fourth begins at an aligned address. */
    *bound = 10000000;
    long count = check(l);
    *bound = usual;
    assert_int_equal(count, 3);
}

static void plans_are_kept_and_workspaces_are_bounded(void **state) {
    layer l = usual_layer(FY_F32);
    assert_ok(fy_release_caches(test_device()));
    long plans = stand_in_count.conv_plans;
    assert_int_equal(check(l) + check(l), 2);
    assert_int_equal(stand_in_count.conv_plans, plans + 1);
    for (long mebibytes = 200; mebibytes <= 300; mebibytes += 100) {
        assert_ok(fy_release_caches(test_device()));
        assert_int_equal(stand_in_count.cudnn_objects, 0);
        plant("CUDNN_MEBIBYTES", mebibytes);
        fy_tensor *y = apply(l);
        plant("CUDNN_MEBIBYTES", 0);
        assert_int_equal(calls(), 1);
        assert_int_equal(test_memory_stats(test_device()).reserved >= 200 << 20, mebibytes == 200);
        assert_ok(fy_release_caches(test_device()));
        assert_same_bits(y, reference(l));
    }
}

static fy_tensor *activated(layer l) {
    return fy_tanh(fy_mul(apply(l), fy_float(0.01)));
}

static layer inexact_layer(void) {
    layer l = usual_layer(FY_F32);
    l.x = tensor_random(FY_F32, fy_shape(l.x), -1, 1);
    return l;
}

static void fusion_changes_no_bit(void **state) {
    const char *digest =
        test_text("%llx", (unsigned long long)digest_of(activated(inexact_layer())));
    if (test_is_child())
        assert_string_equal(digest, getenv("DIGEST"));
    else
        test_rerun(__func__, WORDS("FERRY_FUSION=0", test_text("DIGEST=%s", digest)));
    assert_true(calls() > 0);
}

static void a_replay_has_the_same_bits(void **state) {
    if (!test_is_child()) {
        test_rerun(__func__, NULL);
        return;
    }
    layer l = inexact_layer();
    layer halves = usual_layer(FY_F16);
    fy_recording *step = fy_record_begin(test_device());
    fy_tensor *results[] = {activated(l), apply(halves)};
    assert_ok(fy_record_end(step));
    for (int round = 0; round < 2; round++) {
        /* A pending copy makes the write move the input to other memory. */
        fy_tensor *earlier = fy_copy(l.x);
        assert_ok(fy_assign(l.x, inexact_layer().x));
        assert_ok(fy_release_caches(test_device()));
        calls();
        assert_ok(fy_replay(step, 2));
        assert_int_equal(calls(), 4);
        assert_same_bits(results[0], activated(l));
        assert_same_bits(results[1], reference(halves));
        fy_free(earlier);
    }
    fy_recording_free(step);
}

static void wrong_answers_set_a_type_aside(void **state) {
    if (!test_is_child()) {
        for (int fault = 1; fault <= 8; fault *= 2)
            test_rerun(__func__, WORDS(test_text("FERRY_STAND_IN_CUDNN_WRONG=%d", fault)));
        return;
    }
    const char *fault = getenv("FERRY_STAND_IN_CUDNN_WRONG");
    layer l = usual_layer(*fault == '2' || *fault == '4' ? FY_F16 : FY_F32);
    start_log();
    assert_int_equal(check(l), *fault == '8' ? 2 : 1);
    assert_contains(logged, "warning", "cuDNN", "does not give a known answer");
    l.options.bias = (fy_optional){0};
    if (*fault == '4')
        assert_int_equal(check(l), 3);
    assert_int_equal(logged_lines(), 1);
}

static void failing_calls_fall_back_and_a_lack_of_memory_fails(void **state) {
    layer l = usual_layer(FY_F32);
    start_log();
    plant("CUDNN_ERROR", 5000);
    assert_int_equal(check(l), 1);
    assert_contains(logged, "warning", "conv2d on", "CUDNN_STATUS_EXECUTION_FAILED");
    plant("CUDNN_ERROR", 4004);
    assert_fails(apply(l), FY_ERR_MEMORY, "conv2d", "cuDNN");
    /* Sums that started from the bias are not added twice. */
    assert_int_equal(check(usual_layer(FY_F16)), 1);
    plant("CUDNN_ERROR", 0);
    assert_ok(fy_release_caches(test_device()));
    plant("CUDNN_START_ERROR", 1001);
    assert_int_equal(check(l), 0);
    plant("CUDNN_START_ERROR", 0);
    assert_int_equal(stand_in_count.cudnn_objects, 0);
    assert_int_equal(check(l), 1);
    assert_int_equal(logged_lines(), 3);
}

static const char *const files[] = {"libcudnn.so.9",
                                    "libcublasLt.so.13",
                                    "libcudnn_graph.so.9",
                                    "libcudnn_ops.so.9",
                                    "libcudnn_cnn.so.9",
                                    "libcudnn_heuristic.so.9",
                                    "libcudnn_engines_precompiled.so.9",
                                    "libcudnn_engines_runtime_compiled.so.9"};

static void copy(const char *from, const char *folder, const char *name) {
    size_t bytes;
    const char *data = test_read_file(from, &bytes);
    test_write_file(test_text("%s/%s", folder, name), data, bytes);
}

/* Installs the stand-in as pip would, but for one file, and gives the setting that finds it. */
static const char *install(const char *site, const char *left_out) {
    const char *folder = test_path(test_text("%s/nvidia/cudnn/lib", site));
    assert_ok(fyi_folder_make(folder));
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (strcmp(files[i], left_out) != 0)
            copy(test_text("%s/%s", CUDNN_FOLDER, files[i]), folder, files[i]);
    return test_text("FERRY_PACKAGE_PATH=%s", test_path(site));
}

static void pips_library_is_found_with_its_parts(void **state) {
    if (test_is_child())
        assert_int_equal(check(usual_layer(FY_F32)), 3);
    else
        test_rerun(__func__, WORDS("FERRY_CUDNN_LIBRARY", install("whole", "")));
}

static void expect_refusal(const char *setting, const char *other, const char *words) {
    test_context("%s", words);
    test_rerun("an_absent_or_broken_library_is_never_called",
               WORDS(setting, test_text("WORDS=%s", words), other));
}

static void an_absent_or_broken_library_is_never_called(void **state) {
    if (test_is_child()) {
        start_log();
        assert_string_equal(fy_conv_provider(test_device()), "built-in");
        assert_string_equal(fy_conv_provider(test_device()), "built-in");
        assert_contains(logged, "cuDNN", getenv("WORDS"));
        assert_int_equal(logged_lines(), 1);
        if (strstr(logged, "/no/such"))
            assert_int_equal(check(usual_layer(FY_F32)), 0);
        return;
    }
    expect_refusal("FERRY_CUDNN_LIBRARY=/no/such/file", NULL, "/no/such/file");
    expect_refusal("FERRY_CUDNN_LIBRARY=" DRIVER_STUB, NULL, "lacks cudnn");
    expect_refusal("FERRY_STAND_IN_CUDNN_MIXED=1", NULL, "parts of different versions");
    expect_refusal("FERRY_STAND_IN_NVRTC=12080", NULL, "a newer toolkit");
    expect_refusal("FERRY_STAND_IN_CUDNN_TOOLKIT=1000", NULL, "cannot load libcublasLt.so.1");
    for (size_t i = 2; i < COUNT_OF(files); i++)
        expect_refusal(install(files[i], files[i]), "FERRY_CUDNN_LIBRARY",
                       test_text("cannot load %s", files[i]));
    const char *hollow = install("hollow", "");
    for (size_t i = 2; i < COUNT_OF(files); i++)
        copy(DRIVER_STUB, test_path("hollow/nvidia/cudnn/lib"), files[i]);
    expect_refusal(hollow, "FERRY_CUDNN_LIBRARY", "no part of cuDNN has");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_type_is_checked_once_and_rounds_once),
        TEST(windows_and_layouts_of_every_kind_are_right),
        TEST(the_rest_is_declined),
        TEST(low_memory_keeps_the_library_out),
        TEST(a_batch_is_cut_to_the_bounds_on_a_launch),
        TEST(plans_are_kept_and_workspaces_are_bounded),
        TEST(fusion_changes_no_bit),
        TEST(a_replay_has_the_same_bits),
        TEST(wrong_answers_set_a_type_aside),
        TEST(pips_library_is_found_with_its_parts),
        TEST(an_absent_or_broken_library_is_never_called),
        TEST(failing_calls_fall_back_and_a_lack_of_memory_fails),
    };
    return RUN_TESTS(tests) + (stand_in_count.broken_rules > 0);
}
