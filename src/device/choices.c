#include "device/choices.h"

#include "device/device.h"

#include <string.h>

#define KIB(count) (INT64_C(count) << 10)

typedef enum shapes {
    CPU_SHAPE = 1,
    GPU_SHAPE = 2,
    EITHER_SHAPE = 3
} shapes;

struct fyi_setting {
    size_t offset;
    const char *name;
    shapes shapes;
    const char *benchmarks;
    int64_t candidates[FY_MAX_CANDIDATES - 1];
};

#define AT(name) offsetof(fyi_tuning, name), #name

/* `ferry tune` takes these in order, each with the winners before it. A field has no values but its
 * usual one and these, so a file cannot make a kernel that no test has seen. */
static const fyi_setting settings[] = {
    {AT(group_size),
     GPU_SHAPE,
     "fused sum transpose cumulative_sum softmax sort matmul_built_in conv_3x3",
     {64, 128, 256}},
    {AT(small_group_size), GPU_SHAPE, "solve_stack", {32, 64, 128}},
    {AT(groups_per_unit), GPU_SHAPE, "double fused", {4, 16, 64, 256, 4096}},
    {AT(team_form), GPU_SHAPE, "sum cumulative_sum softmax matvec", {1, 2}},
    {AT(product_rows), GPU_SHAPE, "matmul_built_in", {4, 8}},
    {AT(product_columns), GPU_SHAPE, "matmul_built_in", {4, 8}},
    {AT(product_depth), GPU_SHAPE, "matmul_built_in", {8, 16}},
    {AT(product_tiles), GPU_SHAPE, "matmul_built_in conv_3x3", {1, 64, 256, 1024}},
    {AT(block_bytes), CPU_SHAPE, "fused softmax conv_3x3", {KIB(2), KIB(4), KIB(8)}},
    {AT(panel_bytes), CPU_SHAPE, "matmul_built_in", {KIB(128), KIB(256), KIB(512), KIB(1024)}},
    {AT(patch_bytes), CPU_SHAPE, "conv_3x3 conv_stem", {KIB(64), KIB(128), KIB(256), KIB(512)}},
    {AT(library_work), EITHER_SHAPE, "matmul_f32 matmul_f64 matmul_f16", {FY_NO_LIBRARY_WORK}},
};

const fyi_setting *fyi_setting_at(const fy_device *device, size_t index) {
    shapes shape = device->capabilities.gpu_shaped ? GPU_SHAPE : CPU_SHAPE;
    for (const fyi_setting *each = settings; each < settings + FYI_COUNT(settings); each++)
        if (each->shapes & shape && index-- == 0)
            return each;
    return NULL;
}

const fyi_setting *fyi_setting_named(const fy_device *device, const char *name) {
    const fyi_setting *each;
    for (size_t i = 0; (each = fyi_setting_at(device, i)); i++)
        if (strcmp(each->name, name) == 0)
            break;
    return each;
}

const char *fyi_setting_name(const fyi_setting *setting) {
    return setting->name;
}

int64_t *fyi_setting_place(const fyi_setting *setting, fyi_tuning *tuning) {
    return (int64_t *)((char *)tuning + setting->offset);
}

static int64_t value_in(const fyi_setting *setting, fyi_tuning tuning) {
    return *fyi_setting_place(setting, &tuning);
}

/* A value that the device's limits would alter is no candidate. */
static bool stands(const fy_device *device, const fyi_setting *setting, int64_t value) {
    fyi_tuning answers = device->choices.answers;
    *fyi_setting_place(setting, &answers) = value;
    return value_in(setting, fyi_tuning_complete(device, answers)) == value;
}

fy_tuning_setting fyi_setting_describe(const fy_device *device, const fyi_setting *setting) {
    int64_t usual = value_in(setting, fyi_tuning_complete(device, device->choices.answers));
    fy_tuning_setting found = {.name = setting->name,
                               .benchmarks = setting->benchmarks,
                               .value = value_in(setting, device->tuning),
                               .usual = usual,
                               .saved = value_in(setting, device->choices.saved),
                               .candidate_count = 1,
                               .candidates = {usual}};
    for (size_t i = 0; i < FYI_COUNT(setting->candidates) && setting->candidates[i]; i++)
        if (setting->candidates[i] != usual && stands(device, setting, setting->candidates[i]))
            found.candidates[found.candidate_count++] = setting->candidates[i];
    return found;
}

bool fyi_setting_takes(const fy_device *device, const fyi_setting *setting, int64_t value) {
    fy_tuning_setting found = fyi_setting_describe(device, setting);
    for (size_t i = 0; i < found.candidate_count; i++)
        if (found.candidates[i] == value)
            return true;
    return false;
}

static fyi_tuning outcome(const fy_device *device, bool deterministic) {
    const fyi_choices *choices = &device->choices;
    fyi_tuning answers = choices->answers;
    const fyi_setting *each;
    for (size_t i = 0; (each = fyi_setting_at(device, i)); i++) {
        int64_t value = value_in(each, choices->set);
        if (value == 0 && !deterministic)
            value = value_in(each, choices->saved);
        if (value != 0)
            *fyi_setting_place(each, &answers) = value;
    }
    return fyi_tuning_complete(device, answers);
}

void fyi_choices_apply(fy_device *device) {
    device->choices.deterministic = outcome(device, true);
    device->tuning = outcome(device, fy_is_deterministic());
}

const fyi_tuning *fyi_rounding_tuning(const fy_device *device) {
    return fy_is_deterministic() ? &device->choices.deterministic : &device->tuning;
}
