/* The devices under test, and their counters. */
#include "support/support.h"

#include "codegen/part_choice.h"
#include "platform/config.h"

static fy_device *required_device(const char *name) {
    fy_device *device = fy_device_get(name && *name ? name : "cpu");
    if (!device)
        FAIL("a device that the tests need is absent: %s", fy_error_message());
    return device;
}

void test_retune(fy_device *device, int64_t cache_bytes, int64_t group_size) {
    const fyi_tuning answers = {.vector_bytes = device->tuning.vector_bytes,
                                .first_cache_bytes = cache_bytes / 8,
                                .second_cache_bytes = cache_bytes,
                                .last_cache_bytes = cache_bytes,
                                .group_size = group_size};
    device->tuning = fyi_tuning_complete(device, answers);
}

fy_device *test_device(void) {
    fy_device *device = required_device(getenv("FERRY_TEST_DEVICE"));
    if (getenv("FERRY_TEST_TIGHT_BOUNDS") && device->tuning.item_turns > 256) {
        device->tuning.launch_steps = 2000000;
        device->tuning.item_turns = 256;
    }
    if (getenv("FERRY_TEST_NO_SUBGROUPS") && device->capabilities.shuffles)
        device->capabilities.shuffles = false;
    /* A part of the interpreter has every function of its types, the excluded ones too. */
    const char *excluded = getenv("FERRY_TEST_EXCLUDE");
    if (excluded && strstr(excluded, "abs.i") && !device->part_choice->failed[FYI_PART_INDICES]) {
        for (unsigned part = 0; part < FYI_PART_COUNT; part++)
            if (part & (FYI_PART_INDICES | FYI_PART_INTEGERS))
                device->part_choice->failed[part] = true;
    }
    if (getenv("FERRY_TEST_SMALL_TUNING") && device->tuning.last_cache_bytes != 32768)
        test_retune(device, 32768, 64);
    return device;
}

static fy_device *changed_device;

void test_set_compile_mode(fy_compile_mode mode) {
    changed_device = test_device();
    assert_ok(fy_set_compile_mode(changed_device, mode));
    if (mode == FY_COMPILE_NEVER && changed_device->part_choice->failed[FYI_PART_INDICES])
        test_note_skip("interpreting integers, as FERRY_TEST_EXCLUDE has their abs");
}

void test_restore_compile_mode(void) {
    if (changed_device)
        changed_device->compile_mode = fyi_config()->compile;
    changed_device = NULL;
}

bool test_take_way(int way) {
    bool exists = way < (test_on_cpu() ? 1 : 2);
    if (exists)
        test_set_compile_mode(way == 0 ? FY_COMPILE_ALWAYS : FY_COMPILE_NEVER);
    else
        test_restore_compile_mode();
    return exists;
}

fy_device *test_second_device(void) {
    return required_device(getenv("FERRY_TEST_SECOND_DEVICE"));
}

fy_device *test_cpu(void) {
    return required_device("cpu");
}

fy_device_properties test_properties(fy_device *device) {
    fy_device_properties properties = {.size = sizeof properties};
    assert_ok(fy_device_info(device, &properties));
    return properties;
}

bool test_on_cpu(void) {
    return test_device() == test_cpu();
}

bool test_exhaustive(void) {
    return test_on_cpu() || test_full();
}

bool test_has_type(fy_dtype dtype) {
    static int has_fp64 = -1;
    if (type_of_part(dtype) != FY_F64)
        return true;
    if (has_fp64 < 0) {
        has_fp64 = test_properties(test_device()).has_fp64;
        if (!has_fp64)
            test_note_skip("f64 and c128, as %s has no fp64", fy_device_name(test_device()));
    }
    return has_fp64;
}

bool test_flushes_denormals(void) {
    static int flushes = -1;
    if (test_on_cpu())
        return false;
    if (flushes < 0) {
        fy_tensor *x = VECTOR(FY_F32, 0x1p-70, 0x1p-70);
        flushes = getenv("FERRY_TEST_NO_DENORMALS") || values_of(fy_mul(x, x))[0] == 0;
        if (flushes)
            test_note_skip("denormals, which %s flushes", fy_device_name(test_device()));
    }
    return flushes;
}

fy_counters test_counters(fy_device *device) {
    fy_counters counters = {.size = sizeof counters};
    assert_ok(fy_device_counters(device, &counters));
    return counters;
}

fy_counters test_counters_since(fy_device *device, fy_counters before) {
    fy_counters rise = test_counters(device);
    rise.launches -= before.launches;
    rise.compilations -= before.compilations;
    rise.uploads -= before.uploads;
    rise.uploaded_bytes -= before.uploaded_bytes;
    rise.downloads -= before.downloads;
    rise.downloaded_bytes -= before.downloaded_bytes;
    rise.computed_bytes -= before.computed_bytes;
    rise.allocations -= before.allocations;
    rise.cache_loads -= before.cache_loads;
    return rise;
}

fy_memory_stats test_memory_stats(fy_device *device) {
    fy_memory_stats stats = {.size = sizeof stats};
    assert_ok(fy_memory_info(device, &stats));
    return stats;
}
