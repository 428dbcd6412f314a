/* Replays on the stand-in: runs of kernels are graphs, and libraries' calls come between them. */
#include "support/support.h"

#include "stand_in/stand_in.h"

static void add_to(fy_tensor *x, const fy_tensor *y, int times) {
    for (int i = 0; i < times; i++) {
        fy_scope scope = fy_scope_begin();
        assert_ok(fy_assign(x, fy_add(x, y)));
        fy_scope_end(scope, NULL);
    }
}

static void a_step_is_one_launch_of_a_graph(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 0, 0, 0);
    fy_tensor *y = VECTOR(FY_F32, 1, 2, 3);
    fy_recording *step = fy_record_begin(test_device());
    add_to(x, y, 100);
    assert_ok(fy_record_end(step));
    stand_in_totals before = stand_in_count;
    assert_ok(fy_replay(step, 5));
    assert_int_equal(stand_in_count.graph_launches, before.graph_launches + 5);
    assert_int_equal(stand_in_count.launches, before.launches);
    assert_int_equal(stand_in_count.node_updates, before.node_updates);
    assert_int_equal(stand_in_count.waits, before.waits);

    /* The queued launches must keep the old memory, and outlive the graph. */
    fy_tensor *earlier = fy_copy(x);
    assert_ok(fy_eval(1, &earlier));
    assert_ok(fy_replay(step, 1));
    assert_true(stand_in_count.node_updates > before.node_updates);
    fy_recording_free(step);
    assert_int_equal(stand_in_count.graphs, 0);
    assert_values(earlier, 500, 1000, 1500);
    assert_values(x, 600, 1200, 1800);
}

static void products_run_between_graphs(void **state) {
    fy_tensor *x = fy_zeros(test_device(), FY_F32, FY_DIMS(128, 128));
    fy_tensor *ones = fy_ones_like(x);
    fy_tensor *total = fy_zeros_like(x);
    fy_recording *step = fy_scope_adopt(fy_record_begin(test_device()));
    fy_scope scope = fy_scope_begin();
    add_to(x, ones, 2);
    add_to(total, fy_matmul(x, ones), 2);
    fy_scope_end(scope, NULL);
    assert_ok(fy_record_end(step));
    stand_in_totals before = stand_in_count;
    assert_ok(fy_replay(step, 3));
    assert_int_equal(stand_in_count.graph_launches, before.graph_launches + 6);
    assert_int_equal(stand_in_count.launches, before.launches);
    assert_all(total, 2 * 128 * (2 + 4 + 6));
    assert_int_equal(stand_in_count.products, before.products + 3);
}

static void a_graph_that_cannot_be_built_fails_the_recording(void **state) {
    if (!test_is_child()) {
        test_rerun(__func__, WORDS("FERRY_STAND_IN_NO_GRAPHS=1"));
        return;
    }
    fy_tensor *x = VECTOR(FY_F32, 1, 2, 3);
    fy_recording *step = fy_scope_adopt(fy_record_begin(test_device()));
    add_to(x, VECTOR(FY_F32, 1, 1, 1), 2);
    assert_refused(fy_record_end(step), FY_ERR_MEMORY, "record_end", "building a graph");
    assert_int_equal(stand_in_count.graphs, 0);
    assert_values(x, 1, 2, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_step_is_one_launch_of_a_graph),
        TEST(products_run_between_graphs),
        TEST(a_graph_that_cannot_be_built_fails_the_recording),
    };
    return RUN_TESTS(tests);
}
