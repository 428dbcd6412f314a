/* The real NVRTC, with the backend's options, on the kernels that the stand-in was given. */
#include "support/support.h"

#include "cuda/nvrtc.h"
#include "platform/platform.h"

#include <glob.h>
#include <pthread.h>
#include <regex.h>
#include <stdatomic.h>

static fyi_cuda_target target_for(int architecture, bool ptx) {
    static fyi_nvrtc_api api;
    fyi_reason reason;
    int major;
    int minor;
    if (!fyi_nvrtc_load(&api, REAL_NVRTC, 0, &reason))
        FAIL("%s", reason.text);
    assert_int_equal(api.nvrtcVersion(&major, &minor), NVRTC_SUCCESS);
    return (fyi_cuda_target){&api, 1000 * major + 10 * minor, architecture, ptx};
}

typedef struct kernels {
    size_t count;
    const char **paths;
    const char **sources;
} kernels;

static kernels kernels_in(const char *folder) {
    glob_t found;
    if (glob(test_text("%s/*.cu", folder), 0, NULL, &found) != 0)
        FAIL("no kernel was recorded in %s", folder);
    kernels all = {found.gl_pathc, test_memory(found.gl_pathc * sizeof(char *)),
                   test_memory(found.gl_pathc * sizeof(char *))};
    for (size_t i = 0; i < all.count; i++) {
        all.paths[i] = test_text("%s", found.gl_pathv[i]);
        all.sources[i] = test_read_file(all.paths[i], NULL);
    }
    globfree(&found);
    return all;
}

typedef struct batch {
    kernels all;
    fyi_cuda_target targets[2];
    atomic_size_t next;
    atomic_size_t compiled;
} batch;

static void *compile_some(void *argument) {
    batch *work = argument;
    for (size_t i = work->next++; i < 2 * work->all.count; i = work->next++) {
        fyi_cuda_image image;
        const fyi_cuda_target *target = &work->targets[i % 2];
        if (fyi_nvrtc_compile(target, work->all.paths[i / 2], work->all.sources[i / 2], &image)) {
            fprintf(stderr, "sm_%d: %s\n", target->architecture, fy_error_message());
            continue;
        }
        work->compiled += memcmp(image.data, "\177ELF", 4) == 0;
        free(image.data);
    }
    return NULL;
}

static void every_recorded_kernel_compiles_for_sm_75_and_sm_90(void **state) {
    batch work = {kernels_in(RECORDED_KERNELS), {target_for(75, false), target_for(90, false)}};
    pthread_t threads[16];
    int count = (int)fyi_min(fyi_processor_count(), COUNT_OF(threads));
    for (int i = 0; i < count; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, compile_some, &work), 0);
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    printf("%zu kernels\n", work.all.count);
    assert_int_equal(work.compiled, 2 * work.all.count);
}

static const char *ptx_of(const char *source) {
    fyi_cuda_target target = target_for(90, true);
    fyi_cuda_image image;
    assert_ok(fyi_nvrtc_compile(&target, "test", source, &image));
    const char *ptx = test_text("%s", image.data);
    free(image.data);
    return ptx;
}

static void products_are_not_contracted(void **state) {
    const char *ptx =
        ptx_of("extern \"C\" __global__ void fy_main(float *x) { x[0] = x[1] * x[2] + x[3]; }");
    /* The explicit rounding also forbids the assembler to fuse them. */
    assert_contains(ptx, "mul.rn.f32", "add.rn.f32");
    assert_null(strstr(ptx, "fma"));
}

static bool has_wide_access(const char *ptx, const char *instruction) {
    regex_t pattern;
    const char *text = test_text("%s[.]global([.]nc)?[.](v4[.].32|v2[.].64)", instruction);
    assert_int_equal(regcomp(&pattern, text, REG_EXTENDED | REG_NOSUB), 0);
    bool found = regexec(&pattern, ptx, 0, NULL, 0) == 0;
    regfree(&pattern);
    return found;
}

/* Kernels made from now on go to a folder of this name. */
static void begin_case(const char *name) {
    test_context("%s", name);
    setenv("FERRY_STAND_IN_RECORD", test_path(name), 1);
}

/* Evaluates `x` on the stand-in, and reads the PTX of each kernel of the case. */
static void assert_streams(fy_tensor *x, bool stores_too) {
    assert_ok(fy_eval(FY_LIST(x)));
    kernels made = kernels_in(getenv("FERRY_STAND_IN_RECORD"));
    for (size_t i = 0; i < made.count; i++) {
        const char *ptx = ptx_of(made.sources[i]);
        if (!has_wide_access(ptx, "ld") || (stores_too && !has_wide_access(ptx, "st")))
            FAIL("a kernel lacks 16-byte accesses");
        if (strstr(ptx, ".local"))
            FAIL("a kernel keeps values in local memory");
    }
}

static void contiguous_kernels_use_16_byte_accesses_and_no_local_memory(void **state) {
    const fy_dtype dtypes[] = {FY_U8, FY_F16, FY_BF16, FY_F32, FY_F64, FY_C64};
    for (size_t i = 0; i < COUNT_OF(dtypes); i++) {
        fy_tensor *x = tensor_random(dtypes[i], FY_DIMS(64, 256), 0, 9);
        fy_tensor *row = tensor_random(dtypes[i], FY_DIMS(256), 0, 9);
        begin_case(test_text("broadcast %s", fy_dtype_name(dtypes[i])));
        assert_streams(fy_add(fy_mul(x, row), x), true);
    }
    fy_tensor *x = tensor_random(FY_F32, FY_DIMS(1 << 16), 0, 1);
    begin_case("doubling");
    assert_streams(fy_mul(x, fy_float(2)), true);
    begin_case("math functions");
    assert_streams(fy_mul(fy_exp(x), fy_tanh(x)), true);
    begin_case("sum");
    assert_streams(fy_sum(x, FY_ALL_AXES, false), false);
    begin_case("fused maximum");
    assert_streams(fy_max(fy_square(fy_sub(x, fy_float(0.5))), FY_ALL_AXES, false), false);
}

static void a_mistake_is_reported_with_the_compilers_words(void **state) {
    fyi_cuda_target target = target_for(75, false);
    fyi_cuda_image image;
    assert_refused(fyi_nvrtc_compile(&target, "mistaken", "\nint f() { return nowhere; }", &image),
                   FY_ERR_COMPILE, "compiling mistaken", "kernel.cu(2)", "nowhere");
}

int main(void) {
    /* A kernel found in the cache would not reach the stand-in's compiler. */
    setenv("FERRY_CACHE_DIR", test_path("cache"), 1);
    /* Small jobs would be interpreted. */
    setenv("FERRY_COMPILE", "always", 1);
    const struct CMUnitTest tests[] = {
        TEST(products_are_not_contracted),
        TEST(a_mistake_is_reported_with_the_compilers_words),
        TEST(contiguous_kernels_use_16_byte_accesses_and_no_local_memory),
        TEST(every_recorded_kernel_compiles_for_sm_75_and_sm_90),
    };
    return RUN_TESTS(tests);
}
