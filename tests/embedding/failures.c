/* Fails the Nth host allocation, and the Nth driver call, for every N at each stop of the tour.
 * Each call must give the right result or an error, keep the tensors whole, and leak nothing. */
#include "device/queue.h"
#include "embedding/faults.h"
#include "embedding/tour/tour.h"
#include "fusion/graph.h"

typedef struct fault_kind {
    const char *name;
    bool of_driver;
    fault_plan plan;
} fault_kind;

static const fault_kind starvations[] = {{"allocation", false},
                                         {"every allocation from", false, {.persists = true}}};
static const fault_kind driver_faults[] = {{"broken call", true},
                                           {"call without memory", true, {.of_memory = true}}};

static const char *path;
static heap_totals heap_at_rest;
static long objects_at_rest;
static long runs;

static void start_afresh(void) {
    path = test_path("tour");
    assert_ok(fy_shutdown());
    heap_at_rest = heap_now();
    objects_at_rest = driver_objects();
}

static void assert_nothing_is_left(void) {
    assert_ok(fy_shutdown());
    heap_totals now = heap_now();
    if (now.blocks != heap_at_rest.blocks || now.bytes != heap_at_rest.bytes)
        FAIL("%ld blocks and %ld bytes leaked", now.blocks - heap_at_rest.blocks,
             now.bytes - heap_at_rest.bytes);
    if (driver_objects() != objects_at_rest)
        FAIL("%ld of the driver's objects leaked", driver_objects() - objects_at_rest);
}

static void begin_faults(const fault_kind *kind, long first) {
    fault_plan plan = kind->plan;
    plan.first = first;
    (kind->of_driver ? driver_refuse : heap_refuse)(plan);
}

/* Returns whether the run was long enough to meet the fault. */
static bool end_faults(const fault_kind *kind, const tour *t, const char *where, long first) {
    const char *refused = kind->of_driver ? driver_relent() : heap_relent() ? "the heap" : NULL;
    test_context("%s, %s %ld (%s)", where, kind->name, first, refused ? refused : "not reached");
    bool is_apt = kind->of_driver ? t->failure != FY_ERR_SHAPE && t->failure != FY_ERR_TYPE
                                  : t->failure == FY_OK || t->failure == FY_ERR_MEMORY;
    if (!is_apt)
        FAIL("the error is %s: %s", fy_status_name(t->failure), fy_error_message());
    runs += refused != NULL;
    return refused != NULL;
}

/* Drivers keep their kernels between runs; the start of a program has a test of its own. */
static void sweep(const fault_kind *kind, const tour_stop *stop, void (*prepare)(tour *t)) {
    tour t = tour_on_test_devices(path);
    test_context("%s", stop->name);
    assert_no_complaint(tour_take(&t, stop));
    bool met = true;
    for (long first = 1; met; first++) {
        assert_ok(test_on_cpu() ? fy_release_caches(t.device) : fy_memory_empty_cache(t.device));
        assert_int_equal(test_memory_stats(t.device).used, 0);
        tour_begin(&t);
        if (prepare)
            prepare(&t);
        fyi_graph_free_spares(t.device);
        begin_faults(kind, first);
        tour_visit(&t, stop);
        met = end_faults(kind, &t, stop->name, first);
        tour_check_tensors(&t);
        assert_no_complaint(tour_end(&t, met));
    }
}

static void sweep_the_tour(const fault_kind kinds[2]) {
    start_afresh();
    runs = 0;
    for (const tour_stop *stop = tour_stops; stop->name; stop++) {
        sweep(&kinds[0], stop, NULL);
        sweep(&kinds[1], stop, NULL);
        if (test_exhaustive() || !stop[1].name)
            assert_nothing_is_left();
    }
    printf("%ld runs met a fault\n", runs);
    assert_true(runs > 200);
}

static void any_host_allocation_may_fail(void **state) {
    sweep_the_tour(starvations);
}

static void any_driver_call_may_fail(void **state) {
    sweep_the_tour(driver_faults);
}

static void forget_kernels(tour *t) {
    assert_ok(fy_release_caches(test_on_cpu() ? fy_device_get("pocl") : t->device));
}

static void sweep_with_every_kind(const tour_stop *stop, void (*prepare)(tour *t)) {
    start_afresh();
    sweep(&starvations[0], stop, prepare);
    sweep(&driver_faults[0], stop, prepare);
    sweep(&driver_faults[1], stop, prepare);
    assert_nothing_is_left();
}

static void anything_may_fail_while_a_kernel_is_built(void **state) {
    if (!test_on_cpu())
        sweep_with_every_kind(tour_stop_named("sorting"), forget_kernels);
    if (!test_on_cpu() || test_full())
        sweep_with_every_kind(tour_stop_named("user_kernels"), forget_kernels);
    else
        sweep_with_every_kind(tour_stop_named("user_kernels"), NULL);
}

enum {
    PIECEMEAL_COUNT = (9 << 20) / sizeof(int32_t)
};

/* Each round has other values, so that what an earlier one left in the staging memory shows. */
static void transfer_in_pieces(tour *t) {
    static int32_t there[PIECEMEAL_COUNT];
    static int32_t back[PIECEMEAL_COUNT];
    static int32_t serial;
    for (int round = 0; round < 2; round++) {
        for (int32_t i = 0; i < PIECEMEAL_COUNT; i += 1024)
            there[i] = ++serial;
        fy_tensor *x = fy_from_host(t->device, FY_I32, FY_DIMS(PIECEMEAL_COUNT), there);
        if (SUCCEEDS(t, fy_read(x, back, sizeof back)))
            HOLDS(t, memcmp(there, back, sizeof back) == 0);
        fy_free(x);
    }
}

static void any_driver_call_may_fail_in_a_transfer_of_several_pieces(void **state) {
    start_afresh();
    sweep(&driver_faults[0], &(tour_stop){"pieces", transfer_in_pieces}, NULL);
    assert_nothing_is_left();
}

static void anything_may_fail_with_host_memory(void **state) {
    sweep_with_every_kind(tour_stop_named("transfers_beside_the_queue"), NULL);
    sweep_with_every_kind(tour_stop_named("unified_memory"), NULL);
    sweep_with_every_kind(tour_stop_named("queues"), NULL);
}

/* What was to be released in the context is lost, so the driver's objects are not counted. */
static void entering_a_context_may_fail(void **state) {
    start_afresh();
    for (const tour_stop *stop = tour_stops; stop->name; stop++)
        sweep(&(fault_kind){"entry", true, {.of_entry = true}}, stop, NULL);
    assert_ok(fy_shutdown());
    assert_int_equal(heap_now().bytes, heap_at_rest.bytes);
}

/* A question that the driver failed must not pass for an answer of zero. */
static void assert_described_as(const fy_device *device, const fy_device_properties *expected) {
    const fyi_capabilities *found = &device->capabilities;
    if (found->memory_bytes != expected->memory_bytes || found->fp64 != expected->has_fp64 ||
        found->compute_units != expected->compute_units)
        FAIL("%s was opened with a wrong description", fy_device_name(device));
}

/* Listing, opening, starting threads and compiling. A list of devices must not fall through to
 * "cpu" because the host was short of memory, and all must work at the next attempt. */
static void sweep_the_start(const fault_kind *kind) {
    const char *name = test_text("%s", fy_device_name(test_device()));
    const char *list = kind->of_driver ? name : test_text("%s,cpu", name);
    fy_device_properties expected = test_properties(test_device());
    const tour_stop *stop = tour_stop_named(test_on_cpu() ? "transfers" : "upload");
    start_afresh();
    bool met = true;
    for (long first = 1; met; first++) {
        begin_faults(kind, first);
        fy_device *device = fy_device_get(list);
        tour t = {device, device, path, .failure = device ? FY_OK : fy_error_code()};
        if (device) {
            tour_begin(&t);
            tour_visit(&t, stop);
            EXPECT(&t, t.reader, 2, 4, 6, 8);
        }
        met = end_faults(kind, &t, "the start", first);
        if (device) {
            assert_no_complaint(tour_end(&t, met));
            assert_true(kind->of_driver || strcmp(fy_device_name(device), name) == 0);
            assert_described_as(device, &expected);
        }
        /* What a driver said of its devices holds until a shutdown. */
        if (!kind->of_driver) {
            t.device = t.other = test_device();
            assert_no_complaint(tour_take(&t, stop));
        }
        assert_nothing_is_left();
    }
}

static void any_host_allocation_may_fail_at_the_start(void **state) {
    sweep_the_start(&starvations[0]);
}

static void any_driver_call_may_fail_at_the_start(void **state) {
    sweep_the_start(&driver_faults[0]);
}

static void counting_devices_tries_again_after_a_lack_of_memory(void **state) {
    size_t count = fy_device_count();
    start_afresh();
    heap_refuse((fault_plan){.first = 1});
    assert_int_equal(fy_device_count(), 0);
    assert_true(heap_relent());
    assert_int_equal(fy_error_code(), FY_ERR_MEMORY);
    assert_int_equal(fy_device_count(), count);
    assert_nothing_is_left();
}

static void a_generator_may_outlive_a_shutdown(void **state) {
    start_afresh();
    fy_generator *generator = fy_generator_new(7);
    assert_ok(fy_shutdown());
    fy_generator_state found = {sizeof found};
    assert_ok(fy_generator_get_state(generator, &found));
    assert_int_equal(found.seed, 7);
    fy_generator_free(generator);
    assert_int_equal(heap_now().bytes, heap_at_rest.bytes);
}

/* Leaves the target without readers, and the queue where the next submission places a fence. */
static void fill_the_queue(tour *t) {
    assert_ok(fy_eval(1, &t->reader));
    fy_tensor *scrap = FLOATS(t, FY_DIMS(1), 0);
    while (!test_on_cpu() && !fyi_queue_is_due_a_fence(t->device))
        assert_ok(fy_write(scrap, &(float){0}, sizeof(float)));
}

static void a_write_that_was_queued_succeeds_without_its_fence(void **state) {
    start_afresh();
    sweep(&starvations[0], tour_stop_named("upload"), fill_the_queue);
    assert_nothing_is_left();
}

static void a_lost_device_gives_errors_and_the_others_go_on(void **state) {
    start_afresh();
    tour doomed = tour_on_test_devices(path);
    tour_begin(&doomed);
    assert_ok(fy_eval(1, &doomed.reader));
    driver_lose(doomed.device);
    doomed.is_lost = true;
    for (const tour_stop *stop = tour_stops; stop->name; stop++) {
        test_context("%s", stop->name);
        doomed.failure = FY_OK;
        fy_error_clear();
        tour_visit(&doomed, stop);
        /* This one only joins a batch, whose failure comes at its launch. */
        if (stop == tour_stop_named("assignment_in_place"))
            SUCCEEDS(&doomed, fy_eval(1, &doomed.target));
        assert_int_not_equal(doomed.failure, FY_OK);
    }
    assert_refused(fy_synchronize(doomed.device), FY_ERR_DRIVER, fy_device_name(doomed.device));
    assert_fails(fy_to(doomed.x, doomed.other), FY_ERR_DRIVER, fy_device_name(doomed.device));
    assert_no_complaint(tour_end(&doomed, true));

    fy_device *const survivors[] = {doomed.other, test_cpu()};
    for (size_t i = 0; i < COUNT_OF(survivors); i++) {
        tour t = {survivors[i], survivors[!i], path};
        assert_no_complaint(tour_take(&t, tour_stop_named("transfers")));
        assert_no_complaint(tour_take(&t, tour_stop_named("assignment")));
    }
    assert_nothing_is_left();
    driver_lose(NULL);
    tour again = tour_on_test_devices(path);
    assert_no_complaint(tour_take(&again, tour_stop_named("transfers")));
}

int main(void) {
    const struct CMUnitTest on_cpu[] = {
        TEST(any_host_allocation_may_fail),
        TEST(any_host_allocation_may_fail_at_the_start),
        TEST(anything_may_fail_while_a_kernel_is_built),
        TEST(counting_devices_tries_again_after_a_lack_of_memory),
        TEST(a_generator_may_outlive_a_shutdown),
    };
    const struct CMUnitTest on_a_driver[] = {
        TEST(any_host_allocation_may_fail),
        TEST(any_host_allocation_may_fail_at_the_start),
        TEST(any_driver_call_may_fail),
        TEST(any_driver_call_may_fail_at_the_start),
        TEST(anything_may_fail_while_a_kernel_is_built),
        TEST(any_driver_call_may_fail_in_a_transfer_of_several_pieces),
        TEST(anything_may_fail_with_host_memory),
        TEST(a_write_that_was_queued_succeeds_without_its_fence),
        TEST(a_lost_device_gives_errors_and_the_others_go_on),
    };
    const struct CMUnitTest on_cuda[] = {TEST(entering_a_context_may_fail)};
    if (test_on_cpu())
        return RUN_TESTS(on_cpu);
    bool is_cuda = strcmp(test_properties(test_device()).backend, "cuda") == 0;
    int failed = RUN_TESTS(on_a_driver);
    return is_cuda ? failed + RUN_TESTS(on_cuda) : failed;
}
