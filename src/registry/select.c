#include "registry/select.h"

#include "base/text.h"
#include "platform/config.h"
#include "registry/registry.h"

#include <string.h>

static bool names_host(const fyi_selector *selector) {
    return selector->kind == FYI_DEVICE_CPU || strcmp(selector->id, "id:cpu") == 0;
}

static bool is_of_kind(const fyi_listing *listing, fyi_device_kind kind) {
    return kind == FYI_DEVICE_GPU ? listing->device->identity.is_gpu : listing->index[kind] >= 0;
}

static bool matches(const fyi_listing *listing, const fyi_selector *selector,
                    const fy_device *current) {
    const fy_device *device = listing->device;
    if (selector->kind == FYI_DEVICE_ID)
        return strcmp(device->id, selector->id) == 0;
    if (selector->platform != FYI_NO_INDEX)
        return is_of_kind(listing, FYI_DEVICE_OPENCL) &&
               device->identity.platform_index == selector->platform &&
               device->identity.index == selector->index;
    if (selector->index == FYI_NO_INDEX)
        return current && device == current && is_of_kind(listing, selector->kind);
    return listing->index[selector->kind] == selector->index;
}

/* Sets an error with only the reason. */
static void explain_absence(const fyi_selector *selector) {
    fyi_device_kind kind = selector->kind;
    if (kind == FYI_DEVICE_ID) {
        fyi_set_error(FY_ERR_DEVICE, "no device has this id");
        return;
    }
    int count = 0;
    while (fyi_numbered_device(kind, count))
        count++;
    if (count == 0) {
        fyi_set_error(FY_ERR_DEVICE, "no driver lists any %s", fyi_device_kind_noun(kind));
        for (const fyi_driver_row *row = fyi_drivers; row->backend; row++)
            if (row->absence[0] && (row->kind == kind || row->other_kinds & 1u << kind))
                fyi_set_error(FY_ERR_DEVICE, "%s (%s)", fy_error_message(), row->absence);
    } else if (selector->platform != FYI_NO_INDEX)
        fyi_set_error(FY_ERR_DEVICE, "no such index: OpenCL has no device %d on platform %d",
                      selector->index, selector->platform);
    else
        fyi_set_error(FY_ERR_DEVICE, "no such index: the last %s is %s:%d",
                      fyi_device_kind_noun(kind), fyi_device_kind_name(kind), count - 1);
}

static fy_device *find(const fyi_selector *selector, fy_device *(*current)(void)) {
    if (selector->kind == FYI_DEVICE_AUTO) {
        fy_device *gpu = fy_is_cpu_forced() ? NULL : fyi_numbered_device(FYI_DEVICE_GPU, 0);
        return gpu ? gpu : fyi_host_device();
    }
    if (names_host(selector))
        return selector->index <= 0
                   ? fyi_host_device()
                   : fyi_fail_null(FY_ERR_DEVICE, "no such index: there is one cpu");
    if (fy_is_cpu_forced())
        return fyi_fail_null(FY_ERR_DEVICE, FYI_FORCED_CPU);
    bool bare = selector->kind != FYI_DEVICE_ID && selector->index == FYI_NO_INDEX;
    const fy_device *preferred = bare && current ? current() : NULL;
    size_t count;
    const fyi_listing *listings = fyi_listings(&count);
    for (size_t i = 0; i < count; i++)
        if (matches(&listings[i], selector, preferred))
            return listings[i].device;
    fy_device *first = bare ? fyi_numbered_device(selector->kind, 0) : NULL;
    if (!first)
        explain_absence(selector);
    return first;
}

fy_status fyi_device_admit(fy_device *device) {
    if (device->identity.family != FYI_FAMILY_HOST && fy_is_cpu_forced())
        return fyi_fail(FY_ERR_DEVICE, "%s is refused: " FYI_FORCED_CPU, device->name);
    if (device->identity.unusable[0])
        return fyi_fail(FY_ERR_DEVICE, "%s cannot be used: %s", device->name,
                        device->identity.unusable);
    return fyi_device_ready(device);
}

static void list_what_exists(fyi_text *text) {
    fyi_text_add(text, ". The devices are: cpu");
    for (size_t i = 0; !fy_is_cpu_forced() && i < fyi_driver_device_count(); i++) {
        const fy_device *device = fyi_driver_device_at(i);
        fyi_text_add(text, ", %s (%s%s)", device->name, device->identity.name,
                     device->identity.unusable[0] ? "; unusable" : "");
    }
}

/* Tries each item of a string whose syntax is good, and adds to `reasons` why each one failed. */
static fy_device *first_that_opens(const char *name, fy_device *(*current)(void),
                                   fyi_text *reasons) {
    bool is_list = strchr(name, ',') != NULL;
    for (const char *cursor = name; cursor;) {
        const char *item = cursor + strspn(cursor, " ");
        fyi_selector selector;
        fyi_selector_parse(name, &cursor, &selector);
        /* A list that could not be made must not pass for a machine without the device. */
        if (!names_host(&selector) && !fy_is_cpu_forced() && fyi_list_drivers() != FY_OK) {
            fyi_text_add(reasons, "%s%s", reasons->length ? "; " : "", fy_error_message());
            return NULL;
        }
        fy_device *device = find(&selector, current);
        if (device && fyi_device_admit(device) == FY_OK)
            return device;
        if (is_list)
            fyi_text_add(reasons, "%s[%.*s] ", reasons->length ? "; " : "",
                         (int)fyi_min((int64_t)strcspn(item, ","), 200), item);
        fyi_text_add(reasons, "%s", fy_error_message());
    }
    return NULL;
}

fy_device *fyi_device_select(const char *name, fy_device *(*current)(void)) {
    if (!name)
        return fyi_fail_null(FY_ERR_ARGUMENT, "device: the name is NULL");
    if (fyi_config_check() != FY_OK)
        return NULL;
    /* A slip late in a list must show on the machine where an earlier item works, too. */
    fyi_selector selector;
    for (const char *cursor = name; cursor;)
        if (fyi_selector_parse(name, &cursor, &selector) != FY_OK)
            return NULL;

    fyi_error earlier;
    fyi_error_save(&earlier);
    fyi_text reasons = {0};
    fy_device *device = first_that_opens(name, current, &reasons);
    if (device) {
        fyi_error_restore(&earlier);
    } else {
        fy_status code = fy_error_code() == FY_ERR_MEMORY ? FY_ERR_MEMORY : FY_ERR_DEVICE;
        if (code == FY_ERR_DEVICE)
            list_what_exists(&reasons);
        if (!reasons.failed)
            fyi_set_error(code, "device: \"%.200s\" is not available: %s", name, reasons.data);
    }
    fyi_text_free(&reasons);
    return device;
}
