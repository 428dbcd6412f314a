/* `ferry selftest` reaches every kernel of the device's shape. What exists is read from kernels/
 * and src/ops/, so a kernel that is added without a check fails here.
 *
 * The driver compiles and runs nothing, and reads give zeros, unless FERRY_TEST_FULL is set. */
#include "support/support.h"

#include "cli/selftest.h"
#include "codegen/interpreter_parts.h"
#include "codegen/plan.h"
#include "kernel/kernel.h"
#include "kernel/source.h"

#include <glob.h>

/* A GPU has no use for these. Every file that the host builds is one of the CPU shape. */
static const char *const cpu_only[] = {
    "basic/extreme.cl",      "basic/scan_cpu.cl",   "conv/patch.cl",      "fft/cpu.cl",
    "image/distance.cl",     "image/label.cl",      "image/linear.cl",    "image/taps.cl",
    "image/whole_pixels.cl", "index/nonzero.cl",    "linalg/panel.cl",    "linalg/rows.cl",
    "matmul/combine.cl",     "matmul/direct.cl",    "matmul/few_rows.cl", "matmul/packed.cl",
    "sort/best.cl",          "sort/network.cl",     "sort/radix.cl",      "statistics/select.cl",
    "signal/recur_cpu.cl",   "sparse/transpose.cl", "nn/attention.cl"};
/* A result that the host reads decides whether these run. */
static const char *const needing_results[] = {"expand", "krylov_decide", "krylov_sweep"};

/* Forms whose macros an operation works out. */
static const char *const gpu_forms[] = {
    "gemm_tiled_gpu with the largest tile", "conv_product_gpu with the largest tile",
    "gemm_tiled_gpu GEMM_WHOLE 0",          "gemm_tiled_gpu GEMM_WHOLE 1",
    "gemm_tiled_gpu GEMM_INDEX int64_t",    "gemm_tiled_gpu GEMM_DOWN 4",
    "gemm_tiled_gpu GEMM_ACROSS 4",         "gemm_tiled_gpu GEMM_DEPTH 16",
    "gemm_direct_gpu GEMM_WHOLE 0",         "gemm_direct_gpu GEMM_WHOLE 1",
    "gemm_direct_gpu GEMM_ROWS 1",          "gemm_direct_gpu GEMM_ROWS 4",
    "gemm_direct_gpu GEMM_ALONG_STEPS 0",   "gemm_direct_gpu GEMM_ALONG_STEPS 1",
    "conv_product_gpu GEMM_WHOLE 0",        "conv_product_gpu GEMM_WHOLE 1",
    "conv_direct_gpu CONV_OPERATION 0",     "conv_direct_gpu CONV_OPERATION 1",
    "conv_direct_gpu CONV_OPERATION 2",     "conv_direct_gpu CONV_FILTERS 1",
    "conv_direct_gpu CONV_FILTERS 8"};
#define LARGEST_TILE "GEMM_ACROSS 16\n#define GEMM_EACH_ROWS 8\n#define GEMM_EACH_COLUMNS 8"

/* Lines such as "sort/radix.cl sort_count", and "#define INDEX_MANY_AXES". */
static fyi_text reached;
static uint32_t skeletons;
static bool has_wide_indices;
static uint32_t row_forms; /* a bit for rows kept in local memory, and one for those that are not */
static uint32_t parts;
static uint32_t team_forms;
static fyi_text operations; /* all of their source */
static fyi_text missing;

static bool is_among(const char *name, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

static const char *text_of(const char *path) {
    return test_read_file(test_text(FERRY_SOURCE_DIR "/kernels/%s", path), NULL);
}

/* The name that follows the next `mark`, where `*text` then is. NULL at the end. */
static const char *name_after(const char **text, const char *mark, const char *ends) {
    const char *at = strstr(*text, mark);
    if (!at)
        return NULL;
    *text = at + strlen(mark);
    return test_text("%.*s", (int)strcspn(*text, ends), *text);
}

static bool has_reached(const char *line) {
    return reached.data && strstr(reached.data, test_text("\n%s\n", line));
}

static void reach_file(const char *path, const char *entry) {
    const char *line = test_text("%s %s", path, entry);
    if (has_reached(line))
        return;
    fyi_text_add(&reached, "\n%s\n%s\n", path, line);
    const char *text = text_of(path);
    for (const char *included; (included = name_after(&text, "\n#include \"", "\""));)
        reach_file(included, entry);
}

static bool is_in_family(const fyi_kernel_call *call) {
    for (const fyi_embedded_file *file = call->family ? call->family->files : fyi_files_common;
         file->path; file++)
        if (strcmp(file->path, call->file) == 0)
            return true;
    return false;
}

// NOLINTBEGIN(bugprone-reserved-identifier)
#define WRAP(type, name, parameters) \
    type __real_##name parameters;   \
    type __wrap_##name parameters;   \
    type __wrap_##name parameters

WRAP(fy_status, fyi_kernel_run, (fy_device * device, const fyi_kernel_call *call)) {
    if (!is_in_family(call))
        fyi_text_add(&missing, "\n    %s, as its call is not of that family", call->file);
    bool stands_in =
        !test_full() && is_among(call->entry, needing_results, COUNT_OF(needing_results));
    if ((device == test_device() || stands_in) && call->groups > 0 && !call->manner.only_compiles) {
        reach_file(call->file, call->entry);
        const char *text = call->defines ? call->defines : "";
        for (const char *line; (line = name_after(&text, "#define ", "\n"));)
            fyi_text_add(&reached, "\n#define %.*s\n#define %s\n%s %s\n", (int)strcspn(line, " "),
                         line, line, call->entry, line);
        if (call->defines && strstr(call->defines, LARGEST_TILE))
            fyi_text_add(&reached, "\n%s with the largest tile\n", call->entry);
    }
    return __real_fyi_kernel_run(device, call);
}

WRAP(void, fyi_source_include, (fyi_text * source, const char *path)) {
    reach_file(path, "");
    __real_fyi_source_include(source, path);
}

WRAP(void, fyi_generate,
     (fyi_text * source, const fy_device *device, const fyi_job *job, const fyi_variant *variant)) {
    skeletons |= 1u << variant->skeleton;
    team_forms |= variant->skeleton == FYI_GPU_REDUCE ? (uint32_t)device->tuning.team_form : 0;
    row_forms |= variant->skeleton == FYI_GPU_ROWS ? 1u << (variant->tile > 0) : 0;
    has_wide_indices |= variant->wide_indices;
    __real_fyi_generate(source, device, job, variant);
}

WRAP(fyi_kernel_request, fyi_part_request, (const fy_device *device, const uint32_t *key)) {
    parts |= key[1];
    return __real_fyi_part_request(device, key);
}
// NOLINTEND(bugprone-reserved-identifier)

static fy_status compile_nothing(fy_device *device, const fyi_program *program,
                                 fyi_compiled *kernel) {
    *kernel = (fyi_compiled){.handle = device, .max_group_size = 256};
    return FY_OK;
}

static void release_nothing(fy_device *device, void *kernel) {
}

static fy_status launch_nothing(fy_device *device, void *kernel, const fyi_launch *launch) {
    return FY_OK;
}

static fy_status read_zeros(fy_device *device, fyi_address from, void *data, size_t bytes) {
    memset(data, 0, bytes);
    return FY_OK;
}

/* A library takes all that it is offered, as the built-in kernels must be reached beside one. */
static fy_status take_product(fy_device *device, const fyi_gemm *gemm, bool *done) {
    *done = true;
    return FY_OK;
}

static const char *name_library(fy_device *device) {
    return "a library";
}

static void idle(fy_device *device) {
    static fyi_backend backend;
    backend = *device->backend;
    backend.compile = compile_nothing;
    backend.release_kernel = release_nothing;
    backend.launch = launch_nothing;
    backend.read = read_zeros;
    backend.gemm = take_product;
    backend.gemm_provider = name_library;
    backend.gemm_declines = NULL;
    device->backend = &backend;
    device->capabilities.shuffles = device->capabilities.gpu_shaped;
    device->tuning = fyi_tuning_complete(device, device->choices.answers);
}

static void run_checks(fy_device *device) {
    for (const fyi_check *check = fyi_checks; check < fyi_checks + fyi_check_count; check++) {
        fy_scope scope = fy_scope_begin();
        fyi_check_compute(check, device, FY_COMPILE_ALWAYS);
        if (device != test_cpu())
            fyi_check_compute(check, device, FY_COMPILE_NEVER);
        fy_scope_end(scope, NULL);
    }
}

static void expect(const char *line) {
    if (!has_reached(line))
        fyi_text_add(&missing, "\n    %s", line);
}

/* One that the host lacks is a plain function, whose name an operation gives. */
static void expect_entries(const char *path, const char *text) {
    const char *rest = text;
    for (const char *entry; (entry = name_after(&rest, "FY_ENTRY(", ")"));)
        expect(test_text("%s %s", path, entry));
    for (const char *entry; (entry = name_after(&text, "void FY_NAME(", ")"));) {
        bool is_called = strstr(operations.data, test_text("\"%s\"", entry));
        if (is_called && test_device()->capabilities.gpu_shaped)
            expect(test_text("%s %s", path, entry));
    }
}

static void expect_files(bool gpu_shaped) {
    int count = 0;
    glob_t files;
    assert_int_equal(glob(FERRY_SOURCE_DIR "/kernels/*/*.cl", 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        const char *path = files.gl_pathv[i] + strlen(FERRY_SOURCE_DIR "/kernels/");
        const char *text = text_of(path);
        bool is_for_cpu = strstr(text, "host types:");
        bool is_for_gpu = !is_among(path, cpu_only, COUNT_OF(cpu_only));
        if (!(gpu_shaped ? is_for_gpu : is_for_cpu))
            continue;
        expect(path);
        expect_entries(path, text);
        count++;
    }
    globfree(&files);
    assert_true(count >= 20);
}

static void read_operations(void) {
    glob_t sources;
    assert_int_equal(glob(FERRY_SOURCE_DIR "/src/ops/*/*.c", 0, NULL, &sources), 0);
    for (size_t i = 0; i < sources.gl_pathc; i++)
        fyi_text_add(&operations, "%s", test_read_file(sources.gl_pathv[i], NULL));
    globfree(&sources);
}

/* The macros by which operations choose among the forms of a file, with their values where
 * those are spelled out. */
static void expect_switches(void) {
    const char *text = operations.data;
    for (const char *line; (line = name_after(&text, "\"#define ", "%\\\""));) {
        size_t length = strlen(line);
        expect(test_text("#define %.*s", (int)length - (line[length - 1] == ' '), line));
    }
    for (size_t i = 0; i < COUNT_OF(gpu_forms); i++)
        expect(gpu_forms[i]);
}

static void the_selftest_reaches_every_kernel(void **state) {
    bool gpu_shaped = test_device()->capabilities.gpu_shaped;
    if (!test_full())
        idle(test_device());
    run_checks(test_device());
    run_checks(test_cpu());
    read_operations();
    expect_files(gpu_shaped);
    if (gpu_shaped)
        expect_switches();
    expect("interpreter/machine.h");
    for (int skeleton = 0; skeleton < FYI_SKELETON_COUNT; skeleton++)
        if ((skeleton >= FYI_GPU_END) == gpu_shaped && !(skeletons >> skeleton & 1))
            fyi_text_add(&missing, "\n    generated kernels of skeleton %d", skeleton);
    if (gpu_shaped && !has_wide_indices)
        fyi_text_add(&missing, "\n    generated kernels with 64-bit indices");
    if (gpu_shaped && team_forms != (test_device()->capabilities.shuffles ? 3 : 1))
        fyi_text_add(&missing, "\n    reductions both with subgroups and without");
    if (gpu_shaped && row_forms != 3)
        fyi_text_add(&missing, "\n    rows both in local memory and not");
    if (parts != FYI_PART_COUNT - 1)
        fyi_text_add(&missing, "\n    the interpreter's parts %#x", ~parts & (FYI_PART_COUNT - 1));
    if (missing.data)
        FAIL("no check of src/cli/selftest_checks.c reaches:%s", missing.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(the_selftest_reaches_every_kernel)};
    return RUN_TESTS(tests);
}
