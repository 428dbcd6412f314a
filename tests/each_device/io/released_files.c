/* What the last release saved still opens. FERRY_RELEASED names the folder that holds it. */
#include "support/support.h"

static const char *released(const char *name) {
    const char *folder = getenv("FERRY_RELEASED");
    if (!folder || !*folder)
        SKIP("FERRY_RELEASED names no folder of files that a release saved");
    return test_text("%s/%s", folder, name);
}

static void assert_is_the_matrix(const fy_tensor *x) {
    assert_made(x);
    assert_type(x, FY_F32);
    assert_shape(x, FY_DIMS(2, 2));
    assert_values(x, 0, 1.5, 2, 0);
}

static void each_format_gives_the_matrix(void **state) {
    assert_is_the_matrix(fy_load(test_device(), released("x.npy")));
    assert_is_the_matrix(fy_load_member(test_device(), released("x.npz"), "x"));
    assert_is_the_matrix(fy_load_member(test_device(), released("x.safetensors"), "x"));
}

/* The pickle ends with a generator's seed, stream and counter, each as "K" and a byte. */
static void a_generator_goes_on_from_its_state(void **state) {
    size_t bytes;
    const char *pickle = test_read_file(released("objects.pickle"), &bytes);
    const char *numbers = NULL;
    for (const char *at = pickle; at + 7 <= pickle + bytes; at++)
        if (at[0] == 'K' && at[2] == 'K' && at[4] == 'K' && at[6] == '\x87')
            numbers = at;
    if (!numbers)
        FAIL("the pickle holds no generator's state");
    const fy_generator_state saved = {sizeof saved, (uint8_t)numbers[1], (uint8_t)numbers[3],
                                      (uint8_t)numbers[5]};
    fy_generator *generator = fy_generator_new(0);
    assert_ok(fy_generator_set_state(generator, &saved));
    fy_tensor *drawn = fy_random_integers_inclusive(generator, test_device(), FY_I64, FY_DIMS(4),
                                                    fy_int(0), fy_int(999));
    fy_generator_free(generator);
    assert_values(drawn, 795, 957, 8, 848);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_format_gives_the_matrix),
        TEST(a_generator_goes_on_from_its_state),
    };
    return RUN_TESTS(tests);
}
