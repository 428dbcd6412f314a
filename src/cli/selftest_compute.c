/* Running one check of the self-test, with its settings. */
#include "cli/selftest.h"

#include "base/base.h"

#include <string.h>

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
        result = fy_to(check->compute(device, check->dtype), fy_device_get("cpu"));
    bool is_computed = fy_eval(1, &result) == FY_OK;
    return apply_settings(check, device, true) == FY_OK && is_computed ? result : NULL;
}
