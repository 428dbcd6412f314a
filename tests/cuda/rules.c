/* The stand-in itself: each rule that it claims to enforce is broken here once. */
#include "support/support.h"

#include "stand_in/stand_in.h"

#include <nvrtc.h>
#include <pthread.h>

#define assert_result(call, expected) assert_int_equal(call, expected)
#define assert_success(call) assert_int_equal(call, 0)
#define KERNEL "extern \"C\" __global__ void fy_main"

static CUstream stream;

/* A fault ruins a card for good, so a test that causes one takes a card of its own. */
static void use_card(CUdevice device) {
    CUcontext context;
    assert_success(cuInit(0));
    assert_success(cuCtxGetCurrent(&context));
    if (context)
        assert_success(cuCtxPopCurrent(NULL));
    assert_success(cuDevicePrimaryCtxRetain(&context, device));
    assert_success(cuCtxPushCurrent(context));
    assert_success(cuStreamCreate(&stream, 0));
}

static CUfunction compile(const char *source) {
    nvrtcProgram program;
    const char *options[] = {"--gpu-architecture=sm_75", "--fmad=false",
                             "--modify-stack-limit=false"};
    char *text = test_memory(8192);
    assert_success(nvrtcCreateProgram(&program, source, "test", 0, NULL, NULL));
    if (nvrtcCompileProgram(program, 3, options) != NVRTC_SUCCESS) {
        nvrtcGetProgramLog(program, text);
        FAIL("%s", text);
    }
    assert_success(nvrtcGetCUBIN(program, text));
    assert_success(nvrtcDestroyProgram(&program));
    CUmodule module;
    CUfunction function;
    assert_success(cuModuleLoadData(&module, text));
    assert_success(cuModuleGetFunction(&function, module, "fy_main"));
    return function;
}

static CUdeviceptr allocate(size_t bytes) {
    CUdeviceptr memory;
    assert_success(cuMemAlloc(&memory, bytes));
    return memory;
}

static CUresult run(CUfunction function, unsigned blocks, unsigned threads, CUdeviceptr memory) {
    void *parameters[] = {&memory};
    assert_success(cuLaunchKernel(function, blocks, 1, 1, threads, 1, 1, 0, stream, parameters, 0));
    return cuStreamSynchronize(stream);
}

static const char fill[] = KERNEL "(int *out) { out[threadIdx.x] = 7; }";

static void threads_meet_at_barriers_and_share_memory(void **state) {
    use_card(0);
    CUfunction sum = compile(KERNEL "(int *out) {\n"
                                    "    __shared__ int parts[256];\n"
                                    "    parts[threadIdx.x] = threadIdx.x * (blockIdx.x + 1);\n"
                                    "    for (int step = 128; step; step /= 2) {\n"
                                    "        __syncthreads();\n"
                                    "        if (threadIdx.x < step)\n"
                                    "            parts[threadIdx.x] += parts[threadIdx.x + step];\n"
                                    "    }\n"
                                    "    if (threadIdx.x == 0) out[blockIdx.x] = parts[0];\n"
                                    "}");
    int sums[3];
    CUdeviceptr out = allocate(sizeof sums);
    assert_success(run(sum, 3, 256, out));
    assert_success(cuMemcpyDtoHAsync(sums, out, sizeof sums, stream));
    for (int i = 0; i < 3; i++)
        assert_int_equal(sums[i], 32640 * (i + 1));
}

static void *allocate_elsewhere(void *result) {
    CUdeviceptr memory;
    *(CUresult *)result = cuMemAlloc(&memory, 4);
    return NULL;
}

static void a_context_is_current_on_one_thread(void **state) {
    use_card(0);
    pthread_t thread;
    CUresult result = CUDA_SUCCESS;
    assert_success(pthread_create(&thread, NULL, allocate_elsewhere, &result));
    assert_success(pthread_join(thread, NULL));
    assert_result(result, CUDA_ERROR_INVALID_CONTEXT);

    CUstream foreign = stream;
    use_card(1);
    assert_result(cuStreamSynchronize(foreign), CUDA_ERROR_INVALID_HANDLE);
}

static void sizes_and_ranges_are_checked(void **state) {
    use_card(0);
    CUdeviceptr memory = allocate(100);
    CUdeviceptr refused;
    char host[101] = {0};
    assert_result(cuMemAlloc(&refused, 0), CUDA_ERROR_INVALID_VALUE);
    assert_result(cuMemAlloc(&refused, card_memory_bytes()), CUDA_ERROR_OUT_OF_MEMORY);
    assert_success(cuMemcpyHtoDAsync(memory, host, 100, stream));
    assert_result(cuMemcpyHtoDAsync(memory, host, 101, stream), CUDA_ERROR_INVALID_VALUE);
    assert_result(cuMemcpyDtoHAsync(host, memory + 1, 100, stream), CUDA_ERROR_INVALID_VALUE);
    assert_result(cuMemFree(memory + 1), CUDA_ERROR_INVALID_VALUE);
    assert_success(cuMemFree(memory));
    assert_result(cuMemFree(memory), CUDA_ERROR_INVALID_VALUE);
}

static void launch_limits_are_checked(void **state) {
    use_card(0);
    CUfunction function = compile(fill);
    CUfunction greedy = compile("struct big { char bytes[4097]; };\n" KERNEL "(big) {}");
    void *parameters[] = {test_memory(4097)};
    const unsigned sizes[][7] = {
        {0, 1, 1, 1, 1, 1, CUDA_ERROR_INVALID_VALUE},
        {1u << 31, 1, 1, 1, 1, 1, CUDA_ERROR_INVALID_VALUE},
        {1, 65536, 1, 1, 1, 1, CUDA_ERROR_INVALID_VALUE},
        {1, 1, 1, 1, 1, 65, CUDA_ERROR_INVALID_VALUE},
        {1, 1, 1, 64, 32, 1, CUDA_ERROR_INVALID_VALUE},
        {1, 1, 1, 1024, 1, 1, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES},
    };
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const unsigned *s = sizes[i];
        assert_result(
            cuLaunchKernel(function, s[0], s[1], s[2], s[3], s[4], s[5], 0, stream, parameters, 0),
            s[6]);
    }
    assert_result(cuLaunchKernel(greedy, 1, 1, 1, 1, 1, 1, 0, stream, parameters, 0),
                  CUDA_ERROR_INVALID_VALUE);
}

static void a_copy_from_pinned_memory_happens_late(void **state) {
    use_card(0);
    void *pinned;
    int seen = 0;
    CUdeviceptr memory = allocate(sizeof seen);
    assert_success(cuMemHostAlloc(&pinned, sizeof seen, 0));
    *(int *)pinned = 1;
    assert_success(cuMemcpyHtoDAsync(memory, pinned, sizeof seen, stream));
    *(int *)pinned = 2;
    assert_success(cuMemcpyDtoHAsync(&seen, memory, sizeof seen, stream));
    assert_int_equal(seen, 2);
}

static void one_element_too_far_is_a_sticky_fault(void **state) {
    use_card(2);
    CUfunction function = compile(fill);
    CUdeviceptr memory = allocate(10 * sizeof(int));
    assert_success(run(function, 1, 10, memory));
    assert_result(run(function, 1, 11, memory), CUDA_ERROR_ILLEGAL_ADDRESS);
    assert_result(cuMemAlloc(&memory, 4), CUDA_ERROR_ILLEGAL_ADDRESS);
}

static void freeing_under_a_queued_kernel_is_a_fault(void **state) {
    use_card(3);
    CUdeviceptr memory = allocate(sizeof(int));
    void *parameters[] = {&memory};
    assert_success(cuLaunchKernel(compile(fill), 1, 1, 1, 1, 1, 1, 0, stream, parameters, 0));
    assert_success(cuMemFree(memory));
    assert_result(cuStreamSynchronize(stream), CUDA_ERROR_ILLEGAL_ADDRESS);
}

static void a_misaligned_vector_is_a_fault(void **state) {
    use_card(4);
    CUfunction function = compile("struct __align__(16) four { float lanes[4]; };\n" KERNEL
                                  "(four *x) { four first = x[0]; x[1] = first; }");
    CUdeviceptr memory = allocate(64);
    assert_success(run(function, 1, 1, memory + 16));
    assert_result(run(function, 1, 1, memory + 4), CUDA_ERROR_MISALIGNED_ADDRESS);
}

static void a_barrier_that_some_threads_miss_is_a_fault(void **state) {
    use_card(5);
    CUfunction function = compile(KERNEL "(int *) { if (threadIdx.x < 8) __syncthreads(); }");
    assert_success(run(function, 2, 8, 0));
    assert_result(run(function, 2, 9, 0), CUDA_ERROR_LAUNCH_FAILED);
}

static void a_warp_shuffles_only_if_all_of_it_does(void **state) {
    use_card(7);
    CUfunction function =
        compile(KERNEL "(int *out) {\n"
                       "    if (threadIdx.x < 40)\n"
                       "        out[threadIdx.x] = __shfl_xor_sync(~0u, threadIdx.x, 5);\n"
                       "}");
    int found[40];
    CUdeviceptr out = allocate(sizeof found);
    assert_success(run(function, 2, 40, out));
    assert_success(cuMemcpyDtoHAsync(found, out, sizeof found, stream));
    for (int i = 0; i < 40; i++)
        assert_int_equal(found[i], i ^ 5);
    assert_result(run(function, 1, 48, out), CUDA_ERROR_LAUNCH_FAILED);
}

static void a_long_loop_meets_the_watchdog(void **state) {
    use_card(6);
    CUfunction function =
        compile(KERNEL "(int *x) { for (int i = 0; i < gridDim.x << 17; i++) x[i % 4] = i; }");
    CUdeviceptr memory = allocate(4 * sizeof(int));
    assert_success(run(function, 1, 4, memory));
    assert_result(run(function, 3, 1, memory), CUDA_ERROR_LAUNCH_TIMEOUT);
}

int main(void) {
    setenv("FERRY_STAND_IN_CARDS", "75,75,75,75,75,75,75,75", 1);
    const struct CMUnitTest tests[] = {
        TEST(one_element_too_far_is_a_sticky_fault),
        TEST(freeing_under_a_queued_kernel_is_a_fault),
        TEST(a_misaligned_vector_is_a_fault),
        TEST(a_barrier_that_some_threads_miss_is_a_fault),
        TEST(a_warp_shuffles_only_if_all_of_it_does),
        TEST(a_long_loop_meets_the_watchdog),
        TEST(threads_meet_at_barriers_and_share_memory),
        TEST(a_context_is_current_on_one_thread),
        TEST(sizes_and_ranges_are_checked),
        TEST(launch_limits_are_checked),
        TEST(a_copy_from_pinned_memory_happens_late),
    };
    return RUN_TESTS(tests);
}
