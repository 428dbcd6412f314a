/* cuda:N through OpenCL, where native CUDA cannot serve the card. The stand-in driver and the test
 * ICD describe the same two cards: a 5.2 on PCI bus 0x17, and a 7.5 on bus 0x65 with a UUID. */
#include "support/support.h"

#include <unistd.h>

#define BOTH_CARDS "FERRY_STAND_IN_CARDS=52:17,75:65:75"

static bool reran(const char *name, const char *const *settings) {
    if (!test_is_child())
        test_rerun(name, settings);
    return !test_is_child();
}

static void assert_served_by(const char *name, const char *backend, const char *product) {
    fy_device *device = fy_device_get(name);
    assert_made(device);
    assert_string_equal(test_properties(device).backend, backend);
    assert_contains(test_properties(device).name, product);
}

static void an_old_card_falls_to_opencl_beside_a_native_one(void **state) {
    if (reran(__func__, WORDS(BOTH_CARDS)))
        return;
    assert_served_by("cuda:0", "opencl", "GTX 970");
    assert_served_by("cuda:1", "cuda", "Stand-in GPU 1");
    assert_int_equal(fy_cuda_device_count(), 2);
    assert_null(fy_device_get("nvcuda:0"));
    assert_contains(fy_error_message(), "NVRTC 13.0", "5.2");

    fy_tensor *x = tensor_on(fy_device_get("cuda:0"), FY_F32, FY_DIMS(2), (double[]){1, 2});
    fy_tensor *moved = fy_to(fy_add(x, x), fy_device_get("cuda:1"));
    assert_values(fy_mul(moved, moved), 4, 16);
}

static void the_real_nvrtc_decides_by_its_own_list(void **state) {
    if (reran(__func__, WORDS(BOTH_CARDS, "FERRY_NVRTC_LIBRARY=" REAL_NVRTC)))
        return;
    int oldest;
    size_t count;
    assert_ok(fy_cuda_architectures(&oldest, 1, &count));
    assert_string_equal(test_properties(fy_device_get("cuda:0")).backend,
                        oldest > 52 ? "opencl" : "cuda");
    assert_served_by("cuda:1", "cuda", "Stand-in GPU 1");
}

static void an_older_nvrtc_serves_both(void **state) {
    if (reran(__func__, WORDS(BOTH_CARDS, "FERRY_STAND_IN_NVRTC=12080")))
        return;
    assert_served_by("cuda:0", "cuda", "Stand-in GPU 0");
    assert_served_by("cuda:1", "cuda", "Stand-in GPU 1");
}

/* The second card's bus matches nothing, so its UUID must. */
static void without_nvrtc_both_fall_in_the_drivers_order(void **state) {
    if (reran(__func__,
              WORDS("FERRY_STAND_IN_CARDS=52:17,75:99:75", "FERRY_NVRTC_LIBRARY=/no/such")))
        return;
    assert_served_by("cuda:0", "opencl", "GTX 970");
    assert_served_by("cuda:1", "opencl", "RTX 2080");
}

static void hidden_cards_stay_hidden(void **state) {
    if (reran(__func__, WORDS(BOTH_CARDS, "CUDA_VISIBLE_DEVICES=0")))
        return;
    assert_served_by("cuda:0", "opencl", "GTX 970");
    assert_null(fy_device_get("cuda:1"));
}

static void ferry_devices_says_so(void **state) {
    if (access(FERRY_BUILD_DIR "/ferry", X_OK) != 0)
        SKIP("the ferry command, which is not built");
    test_process listing = test_run(WORDS(FERRY_BUILD_DIR "/ferry", "devices"), WORDS(BOTH_CARDS));
    assert_contains(listing.output, "cuda:0 runs through OpenCL", "NVRTC 13.0", "5.2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(an_old_card_falls_to_opencl_beside_a_native_one),
        TEST(the_real_nvrtc_decides_by_its_own_list),
        TEST(an_older_nvrtc_serves_both),
        TEST(without_nvrtc_both_fall_in_the_drivers_order),
        TEST(hidden_cards_stay_hidden),
        TEST(ferry_devices_says_so),
    };
    return RUN_TESTS(tests);
}
