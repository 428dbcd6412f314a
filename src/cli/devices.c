/* `ferry devices`. Listing opens no device, so it works where one would fail to open. */
#include "base/base.h"
#include "cli/commands.h"

#include <ferry/ferry.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Finding out would load the drivers, which someone who forces the CPU may be avoiding. */
static const char *user_kernels(fy_device *device, bool json) {
    if (fy_is_cpu_forced())
        return json ? "null" : "not checked while the CPU is forced";
    if (fy_device_check_user_kernels(device) == FY_OK)
        return json ? "true" : "yes";
    return json ? "false" : fy_error_message();
}

static void print_line(const char *label, const char *text) {
    if (text[0])
        printf("  %-12s %s\n", label, text);
}

static void print_device(fy_device *device, const fy_device_properties *properties) {
    const double gibibyte = 1 << 30;
    printf("%s: %s\n", fy_device_name(device), properties->name);
    printf("  %-12s %s %s\n", "selected by", properties->selectors, properties->id);
    print_line("vendor", properties->vendor);
    print_line("backend", properties->backend);
    print_line("platform", properties->platform);
    print_line("driver", properties->driver_version);
    print_line("architecture", properties->architecture);
    printf("  %-12s %.1f GiB, up to %.1f GiB a tensor\n", "memory",
           (double)properties->memory_bytes / gibibyte,
           (double)properties->max_allocation_bytes / gibibyte);
    printf("  %-12s %d units, %s fp64\n", "compute", properties->compute_units,
           properties->has_fp64 ? "with" : "no");
    print_line("matmul", properties->matmul_provider);
    print_line("linalg", fy_linalg_provider(device));
    print_line("convolution", fy_conv_provider(device));
    print_line("user kernels", user_kernels(device, false));
    print_line("note", properties->note);
    print_line("unusable", properties->problem);
    printf("\n");
}

static void print_json_text(const char *key, const char *text, const char *after) {
    printf("\"%s\": \"", key);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at < ' ')
            printf("\\u%04x", *at);
        else
            printf("%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
    }
    printf("\"%s", after);
}

static const char *json_bool(bool value) {
    return value ? "true" : "false";
}

static void print_json_device(fy_device *device, const fy_device_properties *properties) {
    const char *const texts[][2] = {
        {"device", fy_device_name(device)},
        {"name", properties->name},
        {"id", properties->id},
        {"vendor", properties->vendor},
        {"backend", properties->backend},
        {"platform", properties->platform},
        {"driver_version", properties->driver_version},
        {"architecture", properties->architecture},
        {"matmul_provider", properties->matmul_provider},
        {"linalg_provider", fy_linalg_provider(device)},
        {"conv_provider", fy_conv_provider(device)},
        {"problem", properties->problem},
        {"note", properties->note},
    };
    printf("    {");
    for (size_t i = 0; i < FYI_COUNT(texts); i++)
        print_json_text(texts[i][0], texts[i][1], ", ");
    printf("\"selectors\": [\"");
    for (const char *at = properties->selectors; *at; at++) {
        if (*at == ' ')
            printf("\", \"");
        else
            putchar(*at);
    }
    printf("\"], \"memory_bytes\": %" PRIu64 ", \"max_allocation_bytes\": %" PRIu64
           ", \"compute_units\": %d, \"is_gpu\": %s, \"has_fp64\": %s, \"has_user_kernels\": %s}",
           properties->memory_bytes, properties->max_allocation_bytes, properties->compute_units,
           json_bool(properties->is_gpu), json_bool(properties->has_fp64),
           user_kernels(device, true));
}

static void print_backends(void) {
    for (size_t i = 0; fy_backend_name(i); i++)
        if (fy_backend_check(fy_backend_name(i)) != FY_OK)
            printf("The %s backend is unavailable: %s\n", fy_backend_name(i), fy_error_message());
}

static void print_json_backends(void) {
    for (size_t i = 0; fy_backend_name(i); i++) {
        bool available = fy_backend_check(fy_backend_name(i)) == FY_OK;
        printf("    {");
        print_json_text("name", fy_backend_name(i), ", ");
        printf("\"available\": %s, ", json_bool(available));
        print_json_text("reason", available ? "" : fy_error_message(),
                        fy_backend_name(i + 1) ? "},\n" : "}\n");
    }
}

int fyi_command_devices(int count, char **arguments) {
    for (int i = 0; i < count; i++)
        if (strcmp(arguments[i], "--json") != 0)
            return fyi_command_refuse("devices", arguments[i]);
    if (!fy_device_at(0))
        return fyi_command_fail();
    bool json = count > 0;
    if (json)
        printf("{\n  \"devices\": [\n");
    size_t devices = fy_device_count();
    for (size_t i = 0; i < devices; i++) {
        fy_device *device = fy_device_at(i);
        fy_device_properties properties = {sizeof properties};
        if (fy_device_info(device, &properties) != FY_OK)
            return fyi_command_fail();
        (json ? print_json_device : print_device)(device, &properties);
        if (json)
            printf(i + 1 < devices ? ",\n" : "\n");
    }
    if (!json) {
        print_backends();
        return FYI_EXIT_OK;
    }
    printf("  ],\n  \"backends\": [\n");
    print_json_backends();
    printf("  ]\n}\n");
    return FYI_EXIT_OK;
}
