/* What a batch and a held-back product owe to a failing driver, and to code that shares the queue.
 */
#include "device/device.h"
#include "support/support.h"
#include "tensor/pin.h"

#include "interpreter/batch_arguments.h"
#include "interpreter/format.h"

#include <string.h>

/* The device's backend, with some functions watched or failed. */
static struct {
    const fyi_backend *real;
    fyi_backend watched;
    fy_status refusal;       /* of every launch */
    bool relents_after_free; /* as a driver that finds memory at its first use */
    int waits;
    int uploads;
    fy_piece first; /* of the last batch */
} driver;

static fy_status launch(fy_device *device, void *kernel, const fyi_launch *grid) {
    if (driver.refusal != FY_OK)
        return fyi_fail(driver.refusal, "launch: planted");
    const fy_batch_arguments *batch = grid->arguments;
    if (grid->argument_bytes == sizeof *batch && batch->carried_bytes > 0)
        memcpy(&driver.first, batch->carried, sizeof driver.first);
    return driver.real->launch(device, kernel, grid);
}

static void free_memory(fy_device *device, void *memory, size_t bytes) {
    if (driver.relents_after_free)
        driver.refusal = FY_OK;
    driver.real->free(device, memory, bytes);
}

static fy_status synchronize(fy_device *device) {
    driver.waits++;
    return driver.real->synchronize(device);
}

static fy_status upload(fy_device *device, fyi_address to, const void *data, size_t bytes) {
    driver.uploads++;
    if (bytes >= sizeof driver.first)
        memcpy(&driver.first, data, sizeof driver.first);
    return driver.real->write(device, to, data, bytes);
}

/* For the rest of the process, so that a test that fails leaves nothing to undo. */
static void watch_driver(void) {
    if (test_on_cpu())
        SKIP("batches, as cpu has no queue");
    driver.refusal = FY_OK;
    driver.relents_after_free = false;
    test_set_compile_mode(FY_COMPILE_DEFAULT);
    assert_ok(fy_synchronize(test_device()));
    if (driver.real)
        return;
    driver.real = test_device()->backend;
    driver.watched = *driver.real;
    driver.watched.launch = launch;
    driver.watched.free = free_memory;
    driver.watched.synchronize = synchronize;
    driver.watched.write = upload;
    test_device()->backend = &driver.watched;
}

static fy_status count_up(fy_tensor *x) {
    fy_scope scope = fy_scope_begin();
    fy_status status = fy_assign(x, fy_add(x, fy_int(1)));
    fy_scope_end(scope, NULL);
    return status;
}

static fy_status launch_by(int way, fy_tensor *x) {
    if (way < 2)
        return way ? fy_eval(1, &x) : fy_synchronize(test_device());
    fy_pin *pin = fy_pin_memory(x, &(fy_native_memory){.size = sizeof(fy_native_memory)});
    fy_unpin(pin);
    return pin ? FY_OK : fy_error_code();
}

static void a_batch_that_lacks_memory_gets_the_cached_blocks(void **state) {
    watch_driver();
    driver.relents_after_free = true;
    for (int way = 0; way < 3; way++) {
        fy_tensor *x = VECTOR(FY_F32, 1, 1);
        fy_free(fy_empty(test_device(), FY_F32, FY_DIMS(4096)));
        assert_ok(count_up(x));
        driver.refusal = FY_ERR_MEMORY;
        assert_ok(launch_by(way, x));
        assert_int_equal(driver.refusal, FY_OK);
        assert_all(x, 2);
    }
}

static void a_write_that_fails_has_no_effect_later(void **state) {
    watch_driver();
    fy_tensor *x = VECTOR(FY_F32, 0, 0);
    driver.refusal = FY_ERR_DEVICE;
    int done = 0;
    for (int i = 0; i < 1000; i++)
        done += count_up(x) == FY_OK;
    driver.refusal = FY_OK;
    assert_in_range(done, 1, 999);
    assert_all(x, done);
}

static void note_waits(void *waits) {
    *(int *)waits = driver.waits;
}

static void memory_is_released_after_a_wait_even_if_the_batch_fails(void **state) {
    watch_driver();
    fy_tensor *x = VECTOR(FY_F32, 0, 0);
    fy_tensor *lender = VECTOR(FY_F32, 0, 0);
    int waits_at_release = -1;
    fyi_foreign_memory foreign = {fyi_address_of(lender).memory, 2 * sizeof(float),
                                  .release = note_waits, .release_context = &waits_at_release};
    fy_tensor *wrapped = fyi_wrap("wrap", test_device(), FY_F32, fyi_layout_of(lender), &foreign);
    assert_ok(count_up(wrapped));
    assert_ok(count_up(x));
    driver.refusal = FY_ERR_DEVICE;
    int waits = driver.waits;
    fy_free(wrapped);
    driver.refusal = FY_OK;
    assert_true(waits_at_release > waits);
    assert_all(x, 1);
}

static bool stop_at_the_third(void *asked) {
    return ++*(int *)asked == 3;
}

static void an_interrupted_replay_leaves_its_work_on_pinned_memory_queued(void **state) {
    watch_driver();
    fy_tensor *x = VECTOR(FY_F32, 0, 0);
    fy_recording *step = fy_scope_adopt(fy_record_begin(test_device()));
    assert_ok(count_up(x));
    assert_ok(fy_record_end(step));
    fy_native_memory native = {.size = sizeof native};
    fy_pin *pin = fy_pin_memory(x, &native);
    assert_made(pin);
    int asked = 0;
    fy_set_interrupt_check(stop_at_the_third, &asked);
    fy_status status = fy_replay(step, 1000);
    fy_set_interrupt_check(NULL, NULL);
    float seen = 0;
    assert_ok(driver.real->read(test_device(), (fyi_address){native.memory, native.byte_offset},
                                &seen, sizeof seen));
    fy_unpin(pin);
    assert_int_equal(status, FY_ERR_INTERRUPTED);
    assert_true(seen > 0);
    assert_all(x, seen);
}

static void only_a_long_batch_takes_an_upload(void **state) {
    watch_driver();
    fy_tensor *x = VECTOR(FY_F32, 0, 0);
    int total = 0;
    for (int calls = 1; calls <= 16; calls *= 2) {
        assert_ok(fy_synchronize(test_device()));
        int before = driver.uploads;
        for (int i = 0; i < calls; i++)
            assert_ok(count_up(x));
        assert_ok(fy_synchronize(test_device()));
        assert_in_range(driver.uploads - before, calls == 16, calls > 1);
        assert_all(x, total += calls);
    }
}

static void short_last_axes_fill_a_gpus_tiles(void **state) {
    watch_driver();
    if (!test_device()->capabilities.gpu_shaped)
        SKIP("tiles for many work-items, as this device has one in a group");
    double *values = test_random_reals(2700, -8, 8);
    fy_tensor *results[2][2];
    for (int i = 0; i < 2; i++) {
        fy_tensor *x =
            tensor_on(i ? test_cpu() : test_device(), FY_F32, FY_DIMS(300, 3, 3), values);
        x = fy_slice(fy_slice(x, 1, 0, 2, 1), 2, 0, 2, 1);
        results[i][0] = fy_add(x, x);
        results[i][1] = fy_sum(x, FY_DIMS(-1), false);
    }
    for (int k = 0; k < 2; k++) {
        assert_ok(fy_eval(1, &results[0][k]));
        assert_in_range(driver.first.tiles, 1, 4);
        assert_all(fy_equal(fy_to(results[0][k], test_cpu()), results[1][k]), 1);
    }
}

/* The queue stays shared, so this comes last. */
static void a_product_joins_a_shared_queue_at_its_call(void **state) {
    watch_driver();
    fy_tensor *x = fy_ones(test_device(), FY_F32, FY_DIMS(32, 32));
    assert_ok(fy_eval(1, &x));
    fy_tensor *earlier = fy_matmul(x, x);
    fy_native_device native = {.size = sizeof native};
    assert_ok(fy_device_native(test_device(), &native));
    assert_false(fy_is_pending(earlier));
    fy_tensor *later = fy_matmul(x, x);
    assert_false(fy_is_pending(later));
    assert_all(later, 32);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_batch_that_lacks_memory_gets_the_cached_blocks),
        TEST(a_write_that_fails_has_no_effect_later),
        TEST(memory_is_released_after_a_wait_even_if_the_batch_fails),
        TEST(an_interrupted_replay_leaves_its_work_on_pinned_memory_queued),
        TEST(only_a_long_batch_takes_an_upload),
        TEST(short_last_axes_fill_a_gpus_tiles),
        TEST(a_product_joins_a_shared_queue_at_its_call),
    };
    return RUN_TESTS(tests);
}
