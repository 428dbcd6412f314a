/* Changing the tuning of a device that is open: ferry/tuning.h, and deterministic mode. The lock
 * that opens a device guards its choices. */
#include "base/text.h"
#include "device/choices.h"
#include "device/queue.h"
#include "device/tuning_file.h"
#include "kernel/hot.h"
#include "platform/config.h"

#include <inttypes.h>
#include <string.h>

static fy_status make_ready(const char *operation, fy_device *device) {
    return fyi_present(operation, device) ? fyi_device_ready(device) : fyi_last_failure();
}

/* Work that has been asked for runs, and is compiled, with the tuning of its call. */
static fy_status settle(fy_device *device) {
    fy_status status = device->catch_up(device);
    if (status == FY_OK)
        status = fyi_queue_launch_batch(device);
    fyi_hot_clear(device);
    return status;
}

static fy_status claim(const char *operation, fy_device *device) {
    FYI_TRY(make_ready(operation, device));
    if (fyi_queue_is_recording(device))
        return fyi_fail(FY_ERR_ARGUMENT, "%s: this thread is recording on %s", operation,
                        device->name);
    if (device->user == &fyi_is_guest)
        FYI_TRY(settle(device));
    if (fyi_device_claim(device))
        return FY_OK;
    return fyi_fail(FY_ERR_ARGUMENT,
                    "%s: other threads may be using %s; change its settings before they start",
                    operation, device->name);
}

size_t fy_tuning_count(fy_device *device) {
    size_t count = 0;
    if (make_ready("tuning_count", device) == FY_OK)
        while (fyi_setting_at(device, count))
            count++;
    return count;
}

fy_status fy_tuning_info(fy_device *device, size_t index, fy_tuning_setting *setting) {
    FYI_TRY(make_ready("tuning_info", device));
    const fyi_setting *row = fyi_setting_at(device, index);
    if (!row)
        return fyi_fail(FY_ERR_ARGUMENT, "tuning_info: %s has %zu settings, and none at %zu",
                        device->name, fy_tuning_count(device), index);
    fyi_lock(&device->open_mutex);
    fy_tuning_setting found = fyi_setting_describe(device, row);
    fyi_unlock(&device->open_mutex);
    return fyi_info_write("tuning_info", setting, &found, sizeof found);
}

/* Claims the device, unless it gives NULL. */
static const fyi_setting *begin_change(const char *operation, fy_device *device, const char *name,
                                       int64_t value) {
    if (claim(operation, device) != FY_OK)
        return NULL;
    const fyi_setting *setting = name ? fyi_setting_named(device, name) : NULL;
    if (setting && (value == 0 || fyi_setting_takes(device, setting, value)))
        return setting;
    fyi_device_release(device);
    if (!setting)
        return fyi_fail_null(FY_ERR_ARGUMENT, "%s: %s has no setting \"%.64s\"", operation,
                             device->name, name ? name : "");
    return fyi_fail_null(FY_ERR_ARGUMENT, "%s: %" PRId64 " is no candidate for %s on %s", operation,
                         value, name, device->name);
}

static fy_status end_change(const char *operation, fy_device *device, fy_status status) {
    if (status == FY_OK)
        fyi_choices_apply(device);
    fyi_device_release(device);
    return status == FY_OK ? FY_OK : fyi_fail(status, "%s: %s", operation, fy_error_message());
}

fy_status fy_tuning_set(fy_device *device, const char *name, int64_t value) {
    const fyi_setting *setting = begin_change("tuning_set", device, name, value);
    if (!setting)
        return fyi_last_failure();
    *fyi_setting_place(setting, &device->choices.set) = value;
    return end_change("tuning_set", device, FY_OK);
}

fy_status fy_tuning_save(fy_device *device, const char *name, int64_t value) {
    const fyi_setting *setting = begin_change("tuning_save", device, name, value);
    if (!setting)
        return fyi_last_failure();
    fyi_tuning saved = device->choices.saved;
    bool is_usual = value == fyi_setting_describe(device, setting).usual;
    *fyi_setting_place(setting, &saved) = is_usual ? 0 : value;
    fy_status status = fyi_tuning_file_write(device, saved);
    if (status == FY_OK)
        device->choices.saved = saved;
    return end_change("tuning_save", device, status);
}

fy_status fy_tuning_forget(fy_device *device) {
    FYI_TRY(claim("tuning_forget", device));
    fy_status status = fyi_tuning_file_remove(device);
    if (status == FY_OK)
        device->choices.saved = (fyi_tuning){0};
    return end_change("tuning_forget", device, status);
}

int64_t fy_tuning_path(fy_device *device, char *path, size_t capacity) {
    fyi_tuning_path found;
    if (make_ready("tuning_path", device) != FY_OK)
        return -1;
    if (fyi_tuning_file_path(device, &found) != FY_OK) {
        fyi_set_error(fy_error_code(), "tuning_path: %s", fy_error_message());
        return -1;
    }
    fyi_text text = {0};
    fyi_text_add(&text, "%s", found.text);
    return fyi_text_deliver(&text, "tuning_path", path, capacity);
}

static bool has_saved_choices(fy_device *device) {
    static const fyi_tuning none;
    if (fyi_device_is_inherited(device))
        return false;
    fyi_lock(&device->open_mutex);
    bool has_some = memcmp(&device->choices.saved, &none, sizeof none) != 0;
    fyi_unlock(&device->open_mutex);
    return has_some;
}

/* Held work that cannot be submitted stays held, and fails the call that needs it. A device with
 * other users keeps its tuning, and its results follow the mode through fyi_rounding_tuning. */
void fy_set_deterministic(bool deterministic) {
    fyi_config_choose_determinism(deterministic);
    for (fy_device *device = fyi_newest_device; device; device = device->older) {
        if (device->user != &fyi_is_guest || !has_saved_choices(device))
            continue;
        fyi_error earlier;
        fyi_error_save(&earlier);
        settle(device);
        fyi_error_restore(&earlier);
        if (fyi_device_claim(device))
            end_change("set_deterministic", device, FY_OK);
    }
}
