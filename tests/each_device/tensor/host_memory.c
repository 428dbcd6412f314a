/* Pinned and unified memory, and reads and writes that do not wait. */
#include "support/support.h"

#include "device/region.h"
#include "platform/platform.h"

#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

enum {
    COUNT = 3000,
    BYTES = COUNT * sizeof(int32_t)
};

static int32_t *allocate(size_t count, bool unified) {
    fy_host_options options = {sizeof options, unified};
    int32_t *data = fy_host_allocate(test_device(), count * sizeof *data, &options);
    assert_made(data);
    assert_int_equal((uintptr_t)data % 64, 0);
    return data;
}

static int32_t *fill(int32_t *data, size_t count, int32_t first) {
    for (size_t i = 0; i < count; i++)
        data[i] = first + (int32_t)i;
    return data;
}

static void assert_counts(const int32_t *data, size_t count, int32_t first, int32_t step) {
    for (size_t i = 0; i < count; i++)
        assert_int_equal(data[i], first + step * (int32_t)i);
}

static fy_tensor *counting(int32_t first) {
    return fy_from_host(test_device(), FY_I32, FY_DIMS(COUNT),
                        fill(test_memory(BYTES), COUNT, first));
}

static void forget(fy_transfer *transfer) {
    assert_made(transfer);
    fy_transfer_free(transfer);
}

static void finish(fy_transfer *transfer) {
    bool done = false;
    assert_ok(fy_transfer_wait(transfer));
    assert_ok(fy_transfer_poll(transfer, &done));
    assert_true(done);
    fy_transfer_free(transfer);
}

static void tensors_behave_as_if_a_transfer_were_done_at_once(void **state) {
    int32_t *in = fill(allocate(COUNT, false), COUNT, 100);
    int32_t *out = allocate(COUNT, false);
    fy_tensor *x = counting(0);
    fy_tensor *before = fy_add(x, x);
    fy_counters start = test_counters(test_device());
    forget(fy_write_async(x, in, BYTES));
    fy_transfer *read = fy_read_async(x, out, BYTES);
    fy_counters counted = test_counters_since(test_device(), start);
    assert_int_equal(counted.uploaded_bytes, BYTES);
    assert_int_equal(counted.downloaded_bytes, BYTES);
    assert_ok(fy_assign(x, fy_add(x, x)));
    assert_counts(bytes_of(x), COUNT, 200, 2);
    assert_counts(bytes_of(before), COUNT, 0, 2);
    for (bool done = false; !done;)
        assert_ok(fy_transfer_poll(read, &done));
    assert_counts(out, COUNT, 100, 1);
    finish(read);
    fy_host_free(in);
    fy_host_free(out);
}

static void everything_may_be_freed_early(void **state) {
    int32_t *in = fill(allocate(COUNT, false), COUNT, 5);
    int32_t *out = allocate(COUNT, false);
    uint64_t used = test_memory_stats(test_device()).used;
    fy_tensor *x = counting(0);
    forget(fy_write_async(x, in, BYTES));
    fy_host_free(in);
    forget(fy_read_async(x, out, BYTES));
    fy_free(x);
    fy_tensor *successor = counting(-9);
    assert_ok(fy_synchronize(test_device()));
    assert_counts(out, COUNT, 5, 1);
    assert_counts(bytes_of(successor), COUNT, -9, 1);
    forget(fy_read_async(successor, out, BYTES));
    fy_free(successor);
    fy_host_free(out);
    assert_ok(fy_memory_empty_cache(test_device()));
    assert_int_equal(test_memory_stats(test_device()).reserved, used);
}

static void memory_that_transfers_hold_makes_way(void **state) {
    int32_t *data = allocate(COUNT, false);
    assert_ok(fy_memory_empty_cache(test_device()));
    assert_ok(fy_memory_set_limit(test_device(), 3 * (uint64_t)BYTES));
    for (int i = 0; i < 200; i++) {
        fy_tensor *x = counting(i);
        for (int k = 0; k < (i == 0 ? 100 : 1); k++)
            forget(fy_read_async(x, data, BYTES));
        fy_free(x);
    }
    assert_ok(fy_memory_set_limit(test_device(), 0));
    assert_ok(fy_synchronize(test_device()));
    assert_counts(data, COUNT, 199, 1);
    fy_host_free(data);
}

/* Each write finds the block still being read unless the device keeps up, and moves to another. */
static void transfers_alone_keep_few_large_blocks(void **state) {
    test_needs_speed();
    const uint64_t bytes = 16 << 20;
    int32_t *data = allocate(1, false);
    fy_tensor *x = fy_zeros(test_device(), FY_I32, FY_DIMS((int64_t)(bytes / sizeof *data)));
    fy_tensor *first = fy_view(x, ":1");
    assert_ok(fy_eval(1, &x));
    assert_ok(fy_memory_reset_peaks(test_device()));
    uint64_t used = test_memory_stats(test_device()).used;
    for (int32_t i = 1; i <= 16; i++) {
        assert_ok(fy_write(first, &i, sizeof i));
        forget(fy_read_async(first, data, sizeof *data));
    }
    assert_ok(fy_synchronize(test_device()));
    assert_int_equal(*data, 16);
    assert_in_range(test_memory_stats(test_device()).peak_used, used, used + 5 * bytes);
    fy_host_free(data);
}

static void bools_views_and_other_memory_are_taken_too(void **state) {
    unsigned char *bytes = (unsigned char *)allocate(2, false);
    memcpy(bytes, (unsigned char[]){0, 1, 1, 0, 0, 7, 1, 0}, 8);
    fy_tensor *flags = fy_empty(test_device(), FY_BOOL, FY_DIMS(2, 4));
    finish(fy_write_async(fy_view(flags, "0"), bytes, 4));
    finish(fy_write_async(fy_view(flags, "1, ::-1"), bytes + 4, 4));
    finish(fy_read_async(fy_transpose(flags), bytes, 8));
    assert_memory_equal(bytes, ((unsigned char[]){0, 0, 1, 1, 1, 1, 0, 0}), 8);
    finish(fy_read_async(fy_view(flags, ":0"), NULL, 0));
    fy_host_free(bytes);

    int32_t plain[COUNT];
    fy_tensor *x = counting(0);
    forget(fy_write_async(x, fill(plain, COUNT, 3), BYTES));
    memset(plain, 0, BYTES);
    forget(fy_read_async(x, plain, BYTES));
    assert_counts(plain, COUNT, 3, 1);
}

static void calls_that_wait_take_pinned_memory(void **state) {
    const size_t count = (5 << 20) / sizeof(int32_t);
    int32_t *data = fill(allocate(count, false), count, 1);
    fy_tensor *x = fy_from_host(test_device(), FY_I32, FY_DIMS((int64_t)count), data);
    memset(data, 0, count * sizeof *data);
    assert_ok(fy_read(x, data, count * sizeof *data));
    assert_counts(data, count, 1, 1);
    fy_host_free(data);
}

static void mistakes_are_refused(void **state) {
    int32_t *data = allocate(COUNT, false);
    fy_tensor *x = counting(0);
    assert_fails(fy_read_async(x, data, 4), FY_ERR_SHAPE, "read_async", "not 4");
    assert_fails(fy_write_async(x, NULL, BYTES), FY_ERR_ARGUMENT, "write_async", "NULL");
    assert_fails(fy_write_async(fy_broadcast_to(fy_view(x, ":1"), FY_DIMS(COUNT)), data, BYTES),
                 FY_ERR_ARGUMENT, "broadcast");
    assert_fails(fy_host_allocate(test_device(), SIZE_MAX, NULL), FY_ERR_MEMORY, "host_allocate");
    fy_transfer *transfer = fy_read_async(x, data, BYTES);
    assert_refused(fy_transfer_poll(transfer, NULL), FY_ERR_ARGUMENT, "NULL");
    finish(transfer);
    assert_refused(fy_transfer_wait(transfer), FY_ERR_ARGUMENT, "transfer_wait");

    fy_recording *step = fy_record_begin(test_device());
    assert_fails(fy_write_async(x, data, BYTES), FY_ERR_ARGUMENT, "cannot be recorded");
    assert_fails(fy_read_async(x, data, BYTES), FY_ERR_ARGUMENT, "cannot be recorded");
    assert_refused(fy_record_end(step), FY_ERR_ARGUMENT, "write_async");
    fy_recording_free(step);
    fy_error_clear();
    fy_host_free(data);
    assert_int_equal(fy_error_code(), FY_OK);
    fy_host_free(data);
    assert_contains(fy_error_message(), "host_free", "has been freed");
}

enum {
    TENSORS = 3,
    ROWS = 4
};

/* Tensors and rows of pinned memory, and what they would hold if each call were done at once. */
typedef struct program {
    fy_tensor *tensors[TENSORS];
    int32_t held[TENSORS][COUNT];
    int32_t *rows;
    int32_t expected[ROWS][COUNT];
    fy_transfer *last[ROWS];
    fy_recording *step; /* adds the second tensor to the first */
} program;

static void add_to_model(program *p, int64_t to, int64_t from) {
    for (int i = 0; i < COUNT; i++)
        p->held[to][i] = (int32_t)((uint32_t)p->held[to][i] + (uint32_t)p->held[from][i]);
}

static void transfer_at_random(program *p, int64_t t, int64_t row, bool writes) {
    int32_t *data = p->rows + row * COUNT;
    int64_t stride = test_random_int(0, 4) == 0 ? 2 : 1;
    int64_t first = test_random_int(0, 2) * 1000;
    int64_t count = (COUNT - first) / stride;
    fy_tensor *view = fy_view(p->tensors[t], test_text("%d::%d", (int)first, (int)stride));
    size_t bytes = (size_t)count * sizeof *data;
    fy_transfer_free(p->last[row]);
    p->last[row] = writes ? fy_write_async(view, data, bytes) : fy_read_async(view, data, bytes);
    assert_made(p->last[row]);
    for (int64_t i = 0; i < count; i++)
        if (writes)
            p->held[t][first + i * stride] = p->expected[row][i];
        else
            p->expected[row][i] = p->held[t][first + i * stride];
}

static void step_at_random(program *p) {
    int64_t t = test_random_int(0, TENSORS);
    int64_t other = test_random_int(0, TENSORS);
    int64_t row = test_random_int(0, ROWS);
    int64_t kind = test_random_int(0, 12);
    fy_tensor *x = p->tensors[t];
    if (kind < 5) {
        transfer_at_random(p, t, row, kind < 3);
    } else if (kind < 7) {
        assert_ok(fy_assign(x, fy_add(x, p->tensors[other])));
        add_to_model(p, t, other);
    } else if (kind == 7) {
        assert_ok(fy_replay(p->step, 1));
        add_to_model(p, 0, 1);
    } else if (kind == 8) {
        for (int64_t i = 0; i < 150 && other == 0; i++) {
            p->held[t][i] = (int32_t)test_random_int(0, 1000);
            assert_ok(fy_assign_element(x, 1, &i, fy_int(p->held[t][i])));
        }
    } else if (kind == 9) {
        fy_tensor *seen = other == 0 ? fy_to(x, test_second_device()) : x;
        assert_memory_equal(bytes_of(seen), p->held[t], BYTES);
    } else if (kind == 10) {
        assert_ok(p->last[row] ? fy_transfer_wait(p->last[row]) : FY_OK);
        assert_memory_equal(p->rows + row * COUNT, p->expected[row], BYTES);
        fill(p->expected[row], COUNT, (int32_t)test_random_int(0, 1000000));
        memcpy(p->rows + row * COUNT, p->expected[row], BYTES);
    } else {
        fy_timer_free(fy_timer_start(test_device()));
    }
}

/* The last tensor is pinned in the second round. */
static void random_programs_match_their_calls_made_at_once(void **state) {
    test_needs_speed();
    for (int round = 0; round < 2; round++) {
        program *p = test_memory(sizeof *p);
        p->rows = memset(allocate((size_t)ROWS * COUNT, false), 0, sizeof p->expected);
        for (int t = 0; t < TENSORS; t++) {
            p->tensors[t] = counting(t);
            fill(p->held[t], COUNT, t);
        }
        fy_native_memory native = {sizeof native};
        fy_pin *pin = round ? fy_pin_memory(p->tensors[TENSORS - 1], &native) : NULL;
        p->step = fy_record_begin(test_device());
        fy_scope recorded = fy_scope_begin();
        assert_ok(fy_assign(p->tensors[0], fy_add(p->tensors[0], p->tensors[1])));
        fy_scope_end(recorded, NULL);
        assert_ok(fy_record_end(p->step));
        for (int step = 0; step < 300; step++) {
            test_context("round %d, step %d", round, step);
            fy_scope scope = fy_scope_begin();
            step_at_random(p);
            fy_scope_end(scope, NULL);
        }
        assert_ok(fy_synchronize(test_device()));
        assert_memory_equal(p->rows, p->expected, sizeof p->expected);
        for (int row = 0; row < ROWS; row++)
            fy_transfer_free(p->last[row]);
        fy_recording_free(p->step);
        fy_unpin(pin);
        fy_host_free(p->rows);
    }
}

static void the_host_and_the_device_take_turns_at_unified_memory(void **state) {
    int32_t *data = fill(allocate(COUNT, true), COUNT, 0);
    fy_tensor *x = fy_wrap_unified(test_device(), FY_I32, FY_DIMS(COUNT), data, NULL);
    fy_wrap_options reversed = {sizeof reversed, (int64_t[]){-1}};
    fy_tensor *tail = fy_wrap_unified(test_device(), FY_I32, FY_DIMS(2), data + 9, &reversed);
    assert_ptr_equal(fy_device_of(x), test_device());
    assert_ok(fy_assign(x, fy_add(x, x)));
    assert_values(tail, 18, 16);
    assert_ok(fy_synchronize(test_device()));
    assert_counts(data, COUNT, 0, 2);

    fy_recording *step = fy_record_begin(test_device());
    fy_scope recorded = fy_scope_begin();
    assert_ok(fy_assign(x, fy_add(x, x)));
    fy_scope_end(recorded, NULL);
    assert_ok(fy_record_end(step));
    fill(data, COUNT, 1);
    assert_ok(fy_replay(step, 2));
    assert_ok(fy_synchronize(test_device()));
    assert_counts(data, COUNT, 4, 4);
    fy_recording_free(step);

    int32_t *pinned = allocate(COUNT, false);
    fill(data, COUNT, 7);
    finish(fy_read_async(x, pinned, BYTES));
    assert_counts(pinned, COUNT, 7, 1);
    forget(fy_write_async(x, fill(pinned, COUNT, 20), BYTES));
    assert_ok(fy_synchronize(test_device()));
    assert_counts(data, COUNT, 20, 1);
    fy_host_free(pinned);
    fy_host_free(data);
    assert_values(tail, 29, 28);
}

static void an_immutable_part_leaves_the_host_its_turn_at_the_rest(void **state) {
    int32_t *data = fill(allocate(COUNT, true), COUNT, 1);
    fy_wrap_options options = {sizeof options, .immutable = true};
    fy_tensor *x = fy_wrap_unified(test_device(), FY_I32, FY_DIMS(2), data, &options);
    fy_tensor *doubled = fy_add(x, x);
    assert_ok(fy_synchronize(test_device()));
    assert_true(test_on_cpu() || !fy_is_pending(doubled));
    assert_values(doubled, 2, 4);
    data[COUNT - 1] = -1;
    assert_ok(fy_synchronize(test_device()));
    assert_int_equal(data[COUNT - 1], -1);
    fy_host_free(data);
}

static void count_release(void *releases) {
    ++*(int *)releases;
}

static void a_transfer_does_not_keep_shared_memory_from_its_owner(void **state) {
    int32_t *data = allocate(COUNT, true);
    int32_t *pinned = fill(allocate(COUNT, false), COUNT, 3);
    int releases = 0;
    fy_wrap_options options = {sizeof options, .release = count_release, .context = &releases};
    for (int reads = 0; reads < 2; reads++) {
        fy_tensor *x = fy_wrap_unified(test_device(), FY_I32, FY_DIMS(COUNT), data, &options);
        forget(reads ? fy_read_async(x, memset(pinned, 0, BYTES), BYTES)
                     : fy_write_async(x, pinned, BYTES));
        fy_free(x);
        assert_int_equal(releases, reads + 1);
        assert_ok(fy_synchronize(test_device()));
        assert_counts(reads ? pinned : data, COUNT, 3, 1);
    }
    fy_host_free(data);
    fy_host_free(pinned);
}

/* A device refuses what it cannot use where it lies, which "cpu" always can. */
static void a_tensor_keeps_host_memory_of_any_kind_and_device(void **state) {
    enum {
        MEBIBYTE = 1 << 20
    };
    fy_device *devices[] = {test_device(), fy_device_get("cpu")};
    for (int i = 0; i < 8; i++) {
        fy_device *owner = devices[i & 1];
        fy_device *user = devices[i >> 1 & 1];
        size_t blocks = fyi_regions_allocated(owner);
        int32_t *data =
            fy_host_allocate(owner, MEBIBYTE, &(fy_host_options){sizeof(fy_host_options), i >= 4});
        fy_tensor *x =
            fy_wrap_unified(user, FY_I32, FY_DIMS(MEBIBYTE / sizeof *data), fill(data, 2, i), NULL);
        assert_true(x || (user != devices[1] && fy_error_code() == FY_ERR_DEVICE));
        fy_host_free(data);
        assert_int_equal(fyi_regions_allocated(owner), blocks + (x != NULL));
        fy_scope scope = fy_scope_begin();
        if (x)
            assert_values(fy_view(x, ":2"), i, i + 1);
        fy_scope_end(scope, NULL);
        fy_free(x);
        assert_int_equal(fyi_regions_allocated(owner), blocks);
    }
}

typedef struct worker {
    fy_device *device;
    int32_t *pinned;
    int32_t *unified;
    int wrong_rounds;
} worker;

/* Its timers make the others change queues, and its waits land their transfers. */
static void *take_rounds(void *context) {
    worker *w = context;
    for (int32_t round = 0; round < 60; round++) {
        fy_scope scope = fy_scope_begin();
        fy_tensor *x = fy_empty(w->device, FY_I32, FY_DIMS(COUNT));
        fy_tensor *shared = fy_wrap_unified(w->device, FY_I32, FY_DIMS(COUNT), w->unified, NULL);
        fill(w->unified, COUNT, 1);
        fy_scope_adopt(fy_write_async(x, fill(w->pinned, COUNT, round), BYTES));
        fy_scope_adopt(round % 4 == 0 ? fy_timer_start(w->device) : NULL);
        fy_assign(shared, fy_add(shared, x));
        bool is_right =
            fy_transfer_wait(fy_scope_adopt(fy_read_async(fy_add(x, x), w->pinned, BYTES))) ==
                FY_OK &&
            w->pinned[0] == 2 * round && w->pinned[COUNT - 1] == 2 * (round + COUNT - 1) &&
            fy_synchronize(w->device) == FY_OK && w->unified[0] == round + 1;
        w->wrong_rounds += !is_right;
        fy_scope_end(scope, NULL);
    }
    return NULL;
}

static void threads_transfer_and_time_side_by_side(void **state) {
    test_needs_speed();
    worker workers[4];
    fyi_thread threads[COUNT_OF(workers)];
    for (size_t i = 0; i < COUNT_OF(workers); i++)
        workers[i] = (worker){test_device(), allocate(COUNT, false), allocate(COUNT, true)};
    for (size_t i = 0; i < COUNT_OF(workers); i++)
        assert_true(fyi_thread_start(&threads[i], take_rounds, &workers[i]));
    int wrong_rounds = 0;
    for (size_t i = 0; i < COUNT_OF(workers); i++) {
        fyi_thread_join(threads[i]);
        wrong_rounds += workers[i].wrong_rounds;
        fy_host_free(workers[i].pinned);
        fy_host_free(workers[i].unified);
    }
    assert_int_equal(wrong_rounds, 0);
}

static void a_shutdown_waits_for_transfers_but_not_for_their_memory(void **state) {
    int32_t *data = fill(allocate(COUNT, false), COUNT, 0);
    fy_tensor *x = counting(4);
    fy_transfer *read = fy_read_async(x, data, BYTES);
    fy_free(x);
    assert_refused(fy_shutdown(), FY_ERR_ARGUMENT, "1 blocks of host memory");
    assert_counts(data, COUNT, 4, 1);
    x = counting(0);
    forget(fy_write_async(x, data, BYTES));
    fy_free(x);
    fy_host_free(data);
    assert_ok(fy_shutdown());
    finish(read);
}

#ifndef _WIN32
static void a_child_gets_an_error_for_its_parents_transfer(void **state) {
    int32_t *data = allocate(COUNT, false);
    fy_tensor *x = counting(4);
    fy_transfer *read = fy_read_async(x, data, BYTES);
    fy_status expected = test_on_cpu() ? FY_OK : FY_ERR_DEVICE;
    pid_t child = fork();
    if (child == 0) {
        bool is_right = fy_transfer_wait(read) == expected;
        fy_transfer_free(read);
        fy_free(x);
        fy_host_free(data);
        _exit(!is_right);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    finish(read);
    assert_counts(data, COUNT, 4, 1);
    fy_host_free(data);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(tensors_behave_as_if_a_transfer_were_done_at_once),
        TEST(everything_may_be_freed_early),
        TEST(memory_that_transfers_hold_makes_way),
        TEST(transfers_alone_keep_few_large_blocks),
        TEST(bools_views_and_other_memory_are_taken_too),
        TEST(calls_that_wait_take_pinned_memory),
        TEST(mistakes_are_refused),
        TEST(random_programs_match_their_calls_made_at_once),
        TEST(the_host_and_the_device_take_turns_at_unified_memory),
        TEST(an_immutable_part_leaves_the_host_its_turn_at_the_rest),
        TEST(a_transfer_does_not_keep_shared_memory_from_its_owner),
        TEST(a_tensor_keeps_host_memory_of_any_kind_and_device),
        TEST(threads_transfer_and_time_side_by_side),
        POSIX_TEST(a_child_gets_an_error_for_its_parents_transfer),
        TEST(a_shutdown_waits_for_transfers_but_not_for_their_memory),
    };
    return RUN_TESTS(tests);
}
