/* What only the CUDA backend does, on the stand-in: contexts, staging, peers, cuBLAS and faults. */
#include "backends.h"
#include "support/support.h"

#include "device/sharing.h"
#include "stand_in/stand_in.h"

#include <pthread.h>

#define RERUN_WITH(...)                          \
    do {                                         \
        if (!test_is_child()) {                  \
            rerun(__func__, WORDS(__VA_ARGS__)); \
            return;                              \
        }                                        \
    } while (0)

static const fyi_backend *const cuda = &fyi_cuda_backend;

static void rerun(const char *name, const char *const *settings) {
    (strstr(name, "fault") ? test_rerun_quietly : test_rerun)(name, settings);
}

static fyi_address allocate(fy_device *device, size_t bytes) {
    fyi_address address = {0};
    assert_ok(cuda->allocate(device, bytes, &address.memory));
    return address;
}

static fyi_address upload(fy_device *device, const void *data, size_t bytes) {
    fyi_address address = allocate(device, bytes);
    assert_ok(cuda->write(device, address, data, bytes));
    return address;
}

static void assert_holds(fy_device *device, fyi_address address, const void *data, size_t bytes) {
    void *seen = test_memory(bytes);
    assert_ok(cuda->read(device, address, seen, bytes));
    assert_true(memcmp(seen, data, bytes) == 0);
}

static char *random_bytes(size_t bytes) {
    uint64_t *words = test_memory(bytes + 8);
    for (size_t i = 0; i <= bytes / 8; i++)
        words[i] = test_random_bits();
    return (char *)words;
}

/* out[thread] += amount */
static fyi_compiled compile_adder(fy_device *device) {
    fyi_program program = {"adder", "extern \"C\" __global__ void fy_main(int *out, int amount) {\n"
                                    "    out[threadIdx.x] += amount;\n"
                                    "}\n"};
    fyi_compiled kernel;
    assert_ok(cuda->compile(device, &program, &kernel));
    return kernel;
}

static fy_status add(fy_device *device, fyi_compiled kernel, fyi_address to, size_t count,
                     int amount) {
    fyi_launch launch = {&to.memory, 1, &amount, sizeof amount, {1, 1, 1}, {count, 1, 1}};
    return cuda->launch(device, kernel.handle, &launch);
}

static void assert_adder_works(fy_device *device) {
    fyi_address x = upload(device, (int[]){1, 2}, 2 * sizeof(int));
    assert_ok(add(device, compile_adder(device), x, 2, 10));
    assert_holds(device, x, (int[]){11, 12}, 2 * sizeof(int));
}

static void describes_each_card(void **state) {
    fy_device_properties card = test_properties(test_second_device());
    assert_string_equal(card.backend, "cuda");
    assert_string_equal(card.name, "Stand-in GPU 1");
    assert_string_equal(card.architecture, "sm_75");
    assert_string_equal(card.driver_version, "13.0");
    assert_string_equal(card.matmul_provider, "cuBLAS");
    assert_true(card.is_gpu && card.has_fp64 && card.memory_bytes == UINT64_C(8) << 30);
    assert_int_equal(test_device()->tuning.last_cache_bytes, 6 << 20);
    assert_int_equal(fy_cuda_device_count(), 2);
    int major;
    int minor;
    assert_ok(fy_cuda_compute_capability(test_device(), &major, &minor));
    assert_true(major == 9 && minor == 0);
    int architectures[3] = {0};
    size_t count;
    assert_ok(fy_cuda_architectures(architectures, 2, &count));
    assert_int_equal(count, 5);
    assert_memory_equal(architectures, ((int[]){75, 80, 0}), sizeof architectures);
}

static void leaves_the_callers_context_as_it_was(void **state) {
    CUcontext mine;
    CUcontext current;
    assert_adder_works(test_device());
    assert_int_equal(cuCtxGetCurrent(&current), CUDA_SUCCESS);
    assert_null(current);

    assert_int_equal(cuDevicePrimaryCtxRetain(&mine, 1), CUDA_SUCCESS);
    assert_int_equal(cuCtxPushCurrent(mine), CUDA_SUCCESS);
    assert_adder_works(test_device());
    assert_adder_works(test_second_device());
    assert_int_equal(cuCtxPopCurrent(&current), CUDA_SUCCESS);
    assert_ptr_equal(current, mine);
    assert_int_equal(cuCtxGetCurrent(&current), CUDA_SUCCESS);
    assert_null(current);
}

typedef struct worker {
    pthread_t thread;
    fy_device *device;
    fyi_compiled kernel;
    fyi_address memory;
    int right_answers;
} worker;

static void *count_upwards(void *argument) {
    worker *self = argument;
    for (int i = 0; i < 200; i++) {
        int seen = 0;
        if (cuda->write(self->device, self->memory, &i, sizeof i) == FY_OK &&
            add(self->device, self->kernel, self->memory, 1, 5) == FY_OK &&
            cuda->read(self->device, self->memory, &seen, sizeof seen) == FY_OK)
            self->right_answers += seen == i + 5;
    }
    return NULL;
}

static void serves_several_threads_at_once(void **state) {
    worker workers[4];
    fyi_compiled kernel = compile_adder(test_device());
    for (size_t i = 0; i < COUNT_OF(workers); i++) {
        workers[i] = (worker){
            .device = test_device(), .kernel = kernel, .memory = allocate(test_device(), 4)};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, count_upwards, &workers[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(workers); i++)
        pthread_join(workers[i].thread, NULL);
    for (size_t i = 0; i < COUNT_OF(workers); i++)
        assert_int_equal(workers[i].right_answers, 200);
}

/* Runs of writes at every scale around that of the staging halves, checked against a host copy. */
static void check_random_transfers(void) {
    const size_t total = (size_t)14 << 20;
    char *noise = random_bytes(2 * total);
    char *model = memcpy(test_memory(total), noise, total);
    fyi_address memory = upload(test_device(), model, total);
    for (int step = 0; step < 120; step++) {
        size_t bytes = (size_t)test_random_int(1, (int64_t)total >> test_random_int(0, 8));
        if (step % 16 < 3)
            bytes = ((size_t)4 << 20) + (size_t)step % 16 - 1;
        memory.offset = (size_t)test_random_int(0, (int64_t)(total - bytes));
        const char *source = noise + test_random_int(0, (int64_t)total);
        memcpy(model + memory.offset, source, bytes);
        assert_ok(cuda->write(test_device(), memory, source, bytes));
        if (step % 30 == 29)
            assert_holds(test_device(), (fyi_address){memory.memory, 3}, model + 3, total - 3);
    }
    cuda->free(test_device(), memory.memory, total);
}

static void stages_transfers_of_any_size(void **state) {
    check_random_transfers();
    assert_true(stand_in_count.pinned_blocks > 0);
}

static void transfers_without_pinned_memory(void **state) {
    RERUN_WITH("FERRY_STAND_IN_PINNING=0");
    check_random_transfers();
    assert_int_equal(stand_in_count.pinned_blocks, 0);
}

static void small_uploads_and_launches_do_not_wait(void **state) {
    int value = 0;
    fyi_compiled kernel = compile_adder(test_device());
    fyi_address x = upload(test_device(), &value, sizeof value);
    assert_holds(test_device(), x, &value, sizeof value);
    long waits = stand_in_count.waits;
    for (; value < 300; value++) {
        assert_ok(cuda->write(test_device(), x, &value, sizeof value));
        assert_ok(add(test_device(), kernel, x, 1, 1));
    }
    assert_int_equal(stand_in_count.waits, waits);
    assert_holds(test_device(), x, &value, sizeof value);
}

static void check_peer_copy(void) {
    fy_device *source = test_device();
    fy_device *target = test_second_device();
    fyi_compiled kernel = compile_adder(source);
    fyi_address from = upload(source, (int[]){1}, sizeof(int));
    fyi_address to = allocate(target, sizeof(int));
    for (int round = 0; round < 2; round++) {
        long waits = stand_in_count.waits;
        assert_ok(add(source, kernel, from, 1, 10));
        assert_ok(cuda->copy_from_peer(target, to, source, from, sizeof(int)));
        assert_ok(add(source, kernel, from, 1, 100));
        assert_int_equal(stand_in_count.waits, waits);
        /* Whichever side runs first must wait for the other. */
        assert_ok(cuda->synchronize(round == 0 ? source : target));
        assert_holds(target, to, (int[]){11 + 110 * round}, sizeof(int));
    }
}

static void orders_a_peer_copy_in_both_streams(void **state) {
    check_peer_copy();
    long copies = stand_in_count.peer_copies;
    assert_values(fy_to(VECTOR(FY_F32, 1, 2), test_second_device()), 1, 2);
    assert_int_equal(stand_in_count.peer_copies, copies + 1);
}

static void maps_the_memory_of_a_peer_that_allows_it(void **state) {
    RERUN_WITH("FERRY_STAND_IN_CARDS=90,90");
    check_peer_copy();
    CUcontext target;
    assert_int_equal(cuDevicePrimaryCtxRetain(&target, 1), CUDA_SUCCESS);
    assert_int_equal(target->peers, 1);
}

static void fences_follow_the_stream(void **state) {
    fy_device *device = test_device();
    void *before;
    void *after;
    bool reached = true;
    double seconds = -1;
    fyi_address x = upload(device, (int[]){0}, sizeof(int));
    long events = stand_in_count.events;
    assert_ok(cuda->fence(device, &before));
    assert_ok(add(device, compile_adder(device), x, 1, 1));
    assert_ok(cuda->fence(device, &after));
    assert_ok(cuda->fence_reached(device, after, false, &reached));
    assert_false(reached);
    assert_ok(cuda->fence_reached(device, after, true, &reached));
    assert_true(reached);
    assert_ok(cuda->fence_seconds(device, before, after, &seconds));
    assert_true(seconds > 0);
    cuda->fence_release(device, before);
    cuda->fence_release(device, after);
    assert_int_equal(stand_in_count.events, events);
}

static void frees_what_queued_work_still_uses(void **state) {
    fy_device *device = test_device();
    fyi_address x = upload(device, (int[]){0}, sizeof(int));
    stand_in_totals before = stand_in_count;
    fyi_compiled kernel = compile_adder(device);
    assert_ok(add(device, kernel, x, 1, 1));
    cuda->release_kernel(device, kernel.handle);
    assert_int_equal(stand_in_count.modules, before.modules);
    assert_ok(cuda->write(device, x, (int[]){0}, sizeof(int)));
    cuda->release_caches(device);
    assert_int_equal(stand_in_count.pinned_blocks, before.pinned_blocks - 1);
    assert_ok(cuda->write(device, x, (int[]){0}, sizeof(int)));
    cuda->free(device, x.memory, sizeof(int));
    assert_int_equal(stand_in_count.blocks, before.blocks - 1);
    assert_ok(cuda->synchronize(device));
}

static void runs_out_of_memory_and_recovers(void **state) {
    void *memory;
    uint64_t available = cuda->free_memory(test_device());
    assert_refused(cuda->allocate(test_device(), available + 1, &memory), FY_ERR_MEMORY, "cuda:0",
                   test_text("%llu bytes", (unsigned long long)available + 1));
    memory = allocate(test_device(), available).memory;
    assert_int_equal(cuda->free_memory(test_device()), 0);
    cuda->free(test_device(), memory, available);
    assert_int_equal(cuda->free_memory(test_device()), available);
}

static void reloads_an_exported_kernel(void **state) {
    fyi_program saved = {.label = "saved"};
    void *binary;
    fyi_compiled kernel = compile_adder(test_device());
    assert_ok(cuda->export_kernel(test_device(), kernel.handle, &binary, &saved.binary_bytes));
    saved.binary = binary;
    assert_ok(cuda->compile(test_device(), &saved, &kernel));
    assert_int_equal(kernel.max_group_size, MAX_KERNEL_THREADS);
    fyi_address x = upload(test_device(), (int[]){1}, sizeof(int));
    assert_ok(add(test_device(), kernel, x, 1, 2));
    assert_holds(test_device(), x, (int[]){3}, sizeof(int));

    memset(binary, 'x', saved.binary_bytes);
    assert_refused(cuda->compile(test_device(), &saved, &kernel), FY_ERR_DRIVER, "loading saved",
                   "CUDA_ERROR_INVALID_IMAGE");
    free(binary);
}

static fy_status claim(fy_device *device, void *memory, int64_t first, int64_t end) {
    return cuda->sharing->claim("wrap", device, &(fyi_claim){memory, first, end});
}

static void checks_pointers_from_outside(void **state) {
    char *middle = (char *)allocate(test_device(), 100).memory + 40;
    assert_ok(claim(test_device(), middle, -40, 60));
    assert_refused(claim(test_device(), middle, 0, 61), FY_ERR_INDEX, "40 to 101", "100 bytes");
    assert_refused(claim(test_device(), middle, -41, 0), FY_ERR_ARGUMENT, "not in CUDA memory");
    assert_refused(claim(test_device(), &middle, 0, 4), FY_ERR_ARGUMENT, "not in CUDA memory");
    assert_refused(claim(test_second_device(), middle, 0, 4), FY_ERR_DEVICE, "cuda:0", "cuda:1");
}

static void a_fault_is_reported_by_every_later_call(void **state) {
    RERUN_WITH("FERRY_STAND_IN_CARDS=90,75");
    fy_device *device = test_device();
    void *memory;
    fyi_address x = allocate(device, sizeof(int));
    assert_ok(add(device, compile_adder(device), x, 2, 1));
    assert_refused(fy_synchronize(device), FY_ERR_DRIVER, "cuda:0", "CUDA_ERROR_ILLEGAL_ADDRESS",
                   "until the process restarts");
    assert_refused(cuda->allocate(device, 4, &memory), FY_ERR_DRIVER, "ILLEGAL_ADDRESS");
    fyi_matrices one = {x, 0, 1, 1};
    bool done;
    assert_refused(cuda->gemm(device, &(fyi_gemm){FY_F32, 1, 1, 1, 1, 1, 0, one, one, one}, &done),
                   FY_ERR_DRIVER, "matmul", "ILLEGAL_ADDRESS");
    cuda->free(device, x.memory, sizeof(int));
    assert_adder_works(test_second_device());
}

static void a_card_newer_than_nvrtc_gets_ptx(void **state) {
    RERUN_WITH("FERRY_STAND_IN_CARDS=120", "FERRY_STAND_IN_NVRTC=12020");
    assert_string_equal(test_device()->identity.platform_version, "NVRTC 12.2, compute_90");
    assert_adder_works(test_device());
}

static void a_cubin_serves_an_older_driver_of_its_release(void **state) {
    RERUN_WITH("FERRY_STAND_IN_CARDS=52,120", "FERRY_STAND_IN_NVRTC=12080",
               "FERRY_STAND_IN_DRIVER=12020");
    assert_adder_works(test_device());
    assert_null(fy_device_get("nvcuda:1"));
    assert_contains(fy_error_message(), "NVRTC 12.8", "CUDA 12.2", "update the driver");
}

static void refuses_an_nvrtc_of_a_later_release_than_the_driver(void **state) {
    RERUN_WITH("FERRY_STAND_IN_DRIVER=12080");
    assert_null(fy_device_get("nvcuda:0"));
    assert_contains(fy_error_message(), "NVRTC 13.0", "CUDA 12.8", "update the driver");
}

static void says_when_nvrtc_is_missing(void **state) {
    RERUN_WITH("FERRY_NVRTC_LIBRARY=/no/such/nvrtc");
    size_t count;
    assert_null(fy_device_get("nvcuda:0"));
    assert_contains(fy_error_message(), "NVRTC is missing", "/no/such/nvrtc");
    assert_refused(fy_cuda_architectures(NULL, 0, &count), FY_ERR_UNAVAILABLE, "NVRTC is missing");
}

static void says_when_there_is_no_card(void **state) {
    RERUN_WITH("CUDA_VISIBLE_DEVICES=");
    assert_refused(fy_backend_check("cuda"), FY_ERR_UNAVAILABLE, "CUDA_ERROR_NO_DEVICE");
}

static void eval_starts_the_work_and_does_not_wait(void **state) {
    fy_tensor *x = fy_negative(VECTOR(FY_F32, 1, 2));
    stand_in_totals before = stand_in_count;
    assert_ok(fy_eval(1, &x));
    assert_ok(fy_eval(1, &x));
    assert_int_equal(stand_in_count.flushes, before.flushes + 1);
    assert_int_equal(stand_in_count.waits, before.waits);
    assert_values(x, -1, -2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(describes_each_card),
        TEST(leaves_the_callers_context_as_it_was),
        TEST(serves_several_threads_at_once),
        TEST(stages_transfers_of_any_size),
        TEST(transfers_without_pinned_memory),
        TEST(small_uploads_and_launches_do_not_wait),
        TEST(fences_follow_the_stream),
        TEST(orders_a_peer_copy_in_both_streams),
        TEST(maps_the_memory_of_a_peer_that_allows_it),
        TEST(frees_what_queued_work_still_uses),
        TEST(runs_out_of_memory_and_recovers),
        TEST(reloads_an_exported_kernel),
        TEST(checks_pointers_from_outside),
        TEST(a_fault_is_reported_by_every_later_call),
        TEST(a_card_newer_than_nvrtc_gets_ptx),
        TEST(a_cubin_serves_an_older_driver_of_its_release),
        TEST(refuses_an_nvrtc_of_a_later_release_than_the_driver),
        TEST(says_when_nvrtc_is_missing),
        TEST(says_when_there_is_no_card),
        TEST(eval_starts_the_work_and_does_not_wait),
    };
    return RUN_TESTS(tests);
}
