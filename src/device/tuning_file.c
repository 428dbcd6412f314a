/* The file is text: the device, the versions, a line for each choice, and a checksum of all that.
 * Only the device decides its name, so tuning under another driver replaces a stale file. */
#include "device/tuning_file.h"

#include "base/hash.h"
#include "device/choices.h"
#include "platform/config.h"
#include "platform/file.h"
#include "platform/folder.h"
#include "trace/log.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Every device's opening comes here, so nothing is allocated. */
typedef struct page {
    size_t length;
    char text[2048];
} page;

static void add(page *to, const char *format, ...) FYI_PRINTF(2);
static void add(page *to, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(to->text + to->length, sizeof to->text - to->length, format, arguments);
    va_end(arguments);
    to->length += strlen(to->text + to->length);
}

static void begin_with_device(page *to, const fy_device *device) {
    const fyi_identity *identity = &device->identity;
    to->length = 0;
    add(to, "device: %s, %s, %s, %d compute units\nplatform: %s, %s\nshape: %s\n", identity->name,
        identity->vendor, identity->architecture, device->capabilities.compute_units,
        device->backend->name, identity->platform, device->capabilities.gpu_shaped ? "gpu" : "cpu");
}

static void begin_with_key(page *to, const fy_device *device) {
    begin_with_device(to, device);
    add(to, "driver: %s, %s\nferry: %s\n\n", device->identity.driver_version,
        device->identity.platform_version, fy_version());
}

static void compose(page *to, const fy_device *device, fyi_tuning saved) {
    begin_with_key(to, device);
    const fyi_setting *each;
    for (size_t i = 0; (each = fyi_setting_at(device, i)); i++)
        if (*fyi_setting_place(each, &saved) != 0)
            add(to, "%s %" PRId64 "\n", fyi_setting_name(each), *fyi_setting_place(each, &saved));
    add(to, "checksum: %016" PRIx64 "\n", fyi_hash(to->text, to->length));
}

fy_status fyi_tuning_file_path(const fy_device *device, fyi_tuning_path *path) {
    if (!fyi_cache_directory()[0])
        return fyi_fail(FY_ERR_UNAVAILABLE, "this user has no cache folder; set FERRY_CACHE_DIR");
    page name;
    begin_with_device(&name, device);
    snprintf(path->text, sizeof path->text, "%s/%016" PRIx64 ".fytuning", fyi_cache_directory(),
             fyi_hash(name.text, name.length));
    return FY_OK;
}

/* It takes what it knows, and the file is sound if writing that gives the same text. */
static fy_status parse(const fy_device *device, const page *found, fyi_tuning *saved) {
    page expected;
    begin_with_key(&expected, device);
    if (strncmp(found->text, expected.text, expected.length) != 0)
        return fyi_fail(FY_ERR_FORMAT, "it is not for this driver and this version of Ferry");
    const char *line = found->text + expected.length;
    const fyi_setting *each;
    for (size_t i = 0; (each = fyi_setting_at(device, i)); i++) {
        const char *name = fyi_setting_name(each);
        if (strncmp(line, name, strlen(name)) != 0 || line[strlen(name)] != ' ')
            continue;
        char *end;
        int64_t value = strtoll(line + strlen(name), &end, 10);
        if (!fyi_setting_takes(device, each, value))
            return fyi_fail(FY_ERR_FORMAT, "%" PRId64 " is no candidate for %s", value, name);
        *fyi_setting_place(each, saved) = value;
        line = end + (*end == '\n');
    }
    compose(&expected, device, *saved);
    bool is_same = found->length == expected.length && strcmp(found->text, expected.text) == 0;
    return is_same ? FY_OK : fyi_fail(FY_ERR_FORMAT, "it is damaged");
}

static fy_status read_from(const fy_device *device, const fyi_input *input, fyi_tuning *saved) {
    page found = {0};
    if (input->size >= sizeof found.text)
        return fyi_fail(FY_ERR_FORMAT, "it is damaged");
    found.length = (size_t)input->size;
    FYI_TRY(fyi_input_read(input, 0, found.text, found.length));
    return parse(device, &found, saved);
}

fyi_tuning fyi_tuning_file_read(const fy_device *device) {
    fyi_error earlier;
    fyi_error_save(&earlier);
    fyi_tuning saved = {0};
    fyi_tuning_path path;
    fyi_input input;
    if (fyi_tuning_file_path(device, &path) == FY_OK &&
        fyi_input_open(path.text, &input) == FY_OK) {
        if (read_from(device, &input, &saved) != FY_OK) {
            saved = (fyi_tuning){0};
            fyi_log(FY_LOG_WARNING, "%s: ignoring the tuning in %s, as %s", device->name, path.text,
                    fy_error_message());
        }
        fyi_input_close(&input);
    }
    fyi_error_restore(&earlier);
    return saved;
}

static fy_status write_to(const char *path, const page *contents) {
    fyi_output output;
    FYI_TRY(fyi_folder_make(fyi_cache_directory()));
    FYI_TRY(fyi_output_open(path, &output));
    fy_status status = fyi_output_append(&output, contents->text, contents->length);
    return fyi_output_close(&output, status, true);
}

static fy_status naming(const fyi_tuning_path *path, fy_status status) {
    return status == FY_OK ? FY_OK : fyi_fail(status, "%s: %s", path->text, fy_error_message());
}

fy_status fyi_tuning_file_write(const fy_device *device, fyi_tuning saved) {
    fyi_tuning_path path;
    FYI_TRY(fyi_tuning_file_path(device, &path));
    page contents;
    compose(&contents, device, saved);
    return naming(&path, write_to(path.text, &contents));
}

fy_status fyi_tuning_file_remove(const fy_device *device) {
    fyi_tuning_path path;
    FYI_TRY(fyi_tuning_file_path(device, &path));
    return naming(&path, fyi_file_remove(path.text));
}
