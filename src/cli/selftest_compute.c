/* Running one check of the self-test: its inputs, its settings and its reference. */
#include "cli/selftest.h"

#include "base/base.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

fy_tensor *fyi_check_sample(fy_device *device, fy_dtype dtype, fy_dims shape, double low,
                            double high, uint64_t seed) {
    size_t count = 1;
    for (int64_t axis = 0; axis < shape.count; axis++)
        count *= (size_t)shape.values[axis];
    bool is_complex = dtype == FY_C64 || dtype == FY_C128;
    size_t parts = is_complex ? 2 * count : count;
    double *data = fyi_allocate_zeroed(parts, sizeof *data);
    if (!data)
        return NULL;
    for (size_t i = 0; i < parts; i++) {
        seed = seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
        data[i] = low + (high - low) * ldexp((double)(seed >> 11), -53);
    }
    fy_tensor *wide =
        fy_from_host(fy_device_get("cpu"), is_complex ? FY_C128 : FY_F64, shape, data);
    free(data);
    return fy_to(fy_astype(wide, dtype), device);
}

fy_tensor *fyi_check_room(fy_device *device, fy_dtype dtype, fy_dims shape) {
    fy_tensor *room = fy_empty(device, dtype, shape);
    if (!room && fy_error_code() == FY_ERR_MEMORY)
        return fyi_fail_null(FY_ERR_UNAVAILABLE, "%s", fy_error_message());
    return room;
}

static fy_tensor *run(const fyi_check *check, fy_device *device) {
    return check->compute ? check->compute(device, check->dtype)
                          : check->compute_sized(device, check->dtype, check->sizes);
}

fy_tensor *fyi_check_reference(const fyi_check *check) {
    fy_device *cpu = fy_device_get("cpu");
    return check->answer ? check->answer(cpu) : run(check, cpu);
}

static bool can_take(fy_device *device, const char *name, int64_t value) {
    fy_tuning_setting setting = {.size = sizeof setting};
    for (size_t i = 0; i < fy_tuning_count(device); i++) {
        if (fy_tuning_info(device, i, &setting) != FY_OK || strcmp(setting.name, name) != 0)
            continue;
        for (size_t k = 0; k < setting.candidate_count; k++)
            if (setting.candidates[k] == value)
                return true;
    }
    return false;
}

static fy_status apply_settings(const fyi_check *check, fy_device *device, bool takes_back) {
    for (size_t i = 0; i < FYI_COUNT(check->settings) && check->settings[i].name; i++)
        if (can_take(device, check->settings[i].name, check->settings[i].value))
            FYI_TRY(fy_tuning_set(device, check->settings[i].name,
                                  takes_back ? 0 : check->settings[i].value));
    return FY_OK;
}

fy_tensor *fyi_check_compute(const fyi_check *check, fy_device *device, fy_compile_mode mode) {
    fy_tensor *result = NULL;
    if (fy_set_compile_mode(device, mode) == FY_OK && apply_settings(check, device, false) == FY_OK)
        result = fy_to(run(check, device), fy_device_get("cpu"));
    bool is_computed = fy_eval(1, &result) == FY_OK;
    return apply_settings(check, device, true) == FY_OK && is_computed ? result : NULL;
}
