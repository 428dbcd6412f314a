/* Timers, the log, the trace file and generated source. */
#include "platform/platform.h"
#include "support/support.h"

static void add_once(void) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2, 3);
    assert_values(fy_add(x, x), 2, 4, 6);
}

static void a_timer_measures_between_its_points(void **state) {
    uint64_t start = fyi_nanoseconds();
    fy_timer *timer = fy_timer_start(test_device());
    add_once();
    assert_ok(fy_timer_stop(timer));
    double first = -1;
    double again = -1;
    assert_ok(fy_timer_seconds(timer, &first));
    assert_true(first > 0);
    assert_at_most(first, (double)(fyi_nanoseconds() - start) * 1.1e-9);
    add_once();
    assert_ok(fy_timer_seconds(timer, &again));
    assert_true(again == first);
    assert_ok(fy_timer_stop(timer));
    assert_ok(fy_timer_seconds(timer, &again));
    assert_true(again > first);
    assert_refused(fy_timer_seconds(timer, NULL), FY_ERR_ARGUMENT, "NULL");
    fy_timer_free(timer);
    assert_fails(fy_timer_start(fy_device_get("nothing")), FY_ERR_ARGUMENT, "nothing");
}

static void the_stops_of_two_timers_can_be_compared(void **state) {
    fy_timer *outer = fy_scope_adopt(fy_timer_start(test_device()));
    fy_timer *first = fy_scope_adopt(fy_timer_start(test_device()));
    double forth;
    double back;
    double whole;
    bool passed = false;
    assert_ok(fy_timer_stop(first));
    assert_refused(fy_timer_between(first, outer, &forth), FY_ERR_ARGUMENT, "not been stopped");
    assert_refused(fy_timer_poll(outer, &passed), FY_ERR_ARGUMENT, "not been stopped");
    add_once();
    assert_ok(fy_timer_stop(outer));
    while (!passed)
        assert_ok(fy_timer_poll(outer, &passed));
    assert_ok(fy_timer_between(first, outer, &forth));
    assert_ok(fy_timer_between(outer, first, &back));
    assert_ok(fy_timer_seconds(outer, &whole));
    assert_true(forth > 0 && back == -forth);
    assert_at_most(forth, whole);
    assert_refused(fy_timer_between(first, outer, NULL), FY_ERR_ARGUMENT, "NULL");
    assert_refused(fy_timer_poll(first, NULL), FY_ERR_ARGUMENT, "NULL");
    assert_refused(fy_timer_between(first, NULL, &forth), FY_ERR_ARGUMENT, "timer_between");
}

static void collect(fy_log_level level, const char *message, void *context) {
    const char **log = context;
    *log = test_text("%s%d %s\n", *log, (int)level, message);
}

static void the_log_keeps_to_its_level(void **state) {
    static const char *log = "";
    add_once();
    assert_ok(fy_set_log_callback(FY_LOG_INFO, collect, (void *)&log));
    add_once();
    assert_string_equal(log, "");
    assert_ok(fy_set_log_callback(FY_LOG_DEBUG, collect, (void *)&log));
    add_once();
    assert_ok(fy_set_log_callback(FY_LOG_DEBUG, NULL, NULL));
    const char *name = fy_device_name(test_device());
    assert_contains(log, test_text("3 %s: launched add", name), "upload of 12 bytes",
                    "download of 12 bytes");
    const char *before = log;
    add_once();
    assert_ptr_equal(log, before);
    assert_refused(fy_set_log_callback((fy_log_level)9, collect, NULL), FY_ERR_ARGUMENT, "9");
}

static void assert_is_json(const char *text) {
    static const char *const names[] = {"libjansson.so.4", "libjansson.4.dylib", NULL};
    char reason[256];
    void *jansson = fyi_library_open(NULL, names, reason, sizeof reason);
    if (!jansson) {
        test_note_skip("parsing the trace, as Jansson is absent");
        return;
    }
    typedef void *parser(const char *text, size_t flags, void *error);
    void *parsed = ((parser *)fyi_library_symbol(jansson, "json_loads"))(text, 0, NULL);
    assert_non_null(parsed);
    ((void (*)(void *))fyi_library_symbol(jansson, "json_delete"))(parsed);
}

static void the_trace_is_whole_even_without_exit_handlers(void **state) {
    if (test_is_child()) {
        add_once();
        assert_ok(fy_synchronize(test_device()));
        _Exit(0);
    }
    const char *path = test_path("\xc3\xa9 \xe6\xbc\xa2.json");
    test_rerun(__func__,
               WORDS(test_text("FERRY_TRACE=%s", path), "FERRY_CACHE=0", "FERRY_COMPILE"));
    const char *trace = test_read_file(path, NULL);
    assert_is_json(trace);
    assert_contains(trace, "\"cat\":\"launch\",\"name\":\"add\"",
                    "\"cat\":\"transfer\",\"name\":\"upload\"", "\"name\":\"download\"",
                    "\"bytes\":12", fy_device_name(test_device()));
    if (!test_on_cpu())
        assert_contains(trace, "\"cat\":\"compile\",\"name\":\"interpreter\"",
                        "\"cat\":\"kernel\",\"name\":\"add\"");
}

static void assert_traces(const char *path, const char *present, const char *absent) {
    const char *trace = test_read_file(path, NULL);
    assert_is_json(trace);
    assert_contains(trace, present);
    assert_null(strstr(trace, absent));
}

static void a_child_process_traces_beside_its_parent(void **state) {
    if (getenv("FERRY_TEST_GRANDCHILD")) {
        assert_values(fy_negative(VECTOR(FY_F32, 1)), -1);
        const char *own = test_text("%s.%d.json", getenv("FERRY_TEST_STEM"), (int)fyi_process_id());
        assert_traces(own, "\"negative\"", "\"add\"");
    } else if (test_is_child()) {
        add_once();
        test_rerun(__func__, WORDS("FERRY_TEST_GRANDCHILD=1"));
        assert_values(VECTOR(FY_I8, 1), 1);
        assert_traces(getenv("FERRY_TRACE"), "\"add\"", "\"negative\"");
    } else {
        const char *stem = test_path("family");
        const char *old = test_text("%100000s", "negative");
        test_write_file(test_text("%s.json", stem), old, strlen(old));
        test_rerun(__func__, WORDS(test_text("FERRY_TRACE=%s.json", stem),
                                   test_text("FERRY_TEST_STEM=%s", stem)));
    }
}

static void the_trace_goes_on_after_a_shutdown(void **state) {
    if (!test_is_child()) {
        const char *path = test_path("twice.json");
        test_rerun(__func__, WORDS(test_text("FERRY_TRACE=%s", path)));
        const char *trace = test_read_file(path, NULL);
        assert_is_json(trace);
        assert_contains(trace, "\"add\"", "\"negative\"");
        return;
    }
    for (int round = 0; round < 2; round++) {
        fy_scope scope = fy_scope_begin();
        fy_tensor *x = tensor_on(fy_device_get("cpu"), FY_F32, FY_DIMS(2), (double[]){0, 0});
        assert_all(round ? fy_negative(x) : fy_add(x, x), 0);
        fy_scope_end(scope, NULL);
        assert_ok(fy_shutdown());
    }
}

static void a_trace_that_cannot_be_written_is_an_error(void **state) {
    if (!test_is_child()) {
        test_rerun(__func__, WORDS(test_text("FERRY_TRACE=%s", test_path("absent/trace.json"))));
        return;
    }
    assert_null(fy_device_get("cpu"));
    assert_contains(fy_error_message(), "FERRY_TRACE", "absent/trace.json");
}

static void an_expression_gives_its_source(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2, 3);
    fy_tensor *y = fy_tanh(fy_mul(x, fy_float(2)));
    fy_counters before = test_counters(test_device());
    int64_t length = fy_generated_source(y, NULL, 0);
    assert_true(length > 0);
    char *text = test_memory((size_t)length + 1);
    assert_int_equal(fy_generated_source(y, text, (size_t)length + 1), length);
    assert_int_equal(strlen(text), length);
    if (test_on_cpu())
        assert_string_equal(text, "f32 v0 = load(input0)\nf32 v1 = scalar()\nf32 v2 = mul(v0, v1)\n"
                                  "f32 v3 = tanh(v2)\nstore(v3)\n");
    else
        assert_contains(text, "fy_main", "fy_op_mul_f32(v0, v1)", "fy_op_tanh_f32(v2)");
    fy_counters rise = test_counters_since(test_device(), before);
    assert_int_equal(rise.launches + rise.compilations, 0);
    assert_int_equal(fy_generated_source(x, text, 8), 0);
    assert_string_equal(text, "");
    assert_int_equal(fy_generated_source(NULL, text, 8), -1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_timer_measures_between_its_points),
        TEST(the_stops_of_two_timers_can_be_compared),
        TEST(the_log_keeps_to_its_level),
        TEST(the_trace_is_whole_even_without_exit_handlers),
        TEST(a_child_process_traces_beside_its_parent),
        TEST(the_trace_goes_on_after_a_shutdown),
        TEST(a_trace_that_cannot_be_written_is_an_error),
        TEST(an_expression_gives_its_source),
    };
    return RUN_TESTS(tests);
}
