#include "cli/display.h"

#include "base/base.h"

#include <stdio.h>

#ifdef _WIN32
#include <io.h>
#define IS_TERMINAL _isatty(1)
#else
#include <unistd.h>
#define IS_TERMINAL isatty(STDOUT_FILENO)
#endif

#if defined(_WIN32)
#define SYSTEM "Windows"
#elif defined(__APPLE__)
#define SYSTEM "macOS"
#elif defined(__linux__)
#define SYSTEM "Linux"
#else
#define SYSTEM "another system"
#endif

static const char full_bar[] = "####################";
/* Of the line that a terminal shows. */
static int progress_width;

static fy_status print_tuning(fy_device *device) {
    bool is_usual = true;
    printf("%-12s", "tuning");
    for (size_t i = 0; i < fy_tuning_count(device); i++) {
        fy_tuning_setting setting = {.size = sizeof setting};
        FYI_TRY(fy_tuning_info(device, i, &setting));
        if (setting.value != setting.usual)
            printf(" %s=%lld", setting.name, (long long)setting.value);
        is_usual &= setting.value == setting.usual;
    }
    printf("%s%s\n", is_usual ? " usual" : "", fy_is_deterministic() ? ", deterministic" : "");
    return FY_OK;
}

fy_status fyi_display_device(fy_device *device) {
    fy_device_properties properties = {.size = sizeof properties};
    FYI_TRY(fy_device_info(device, &properties));
    printf("Ferry %s on %s, %d-bit\n", fy_version(), SYSTEM, (int)(8 * sizeof(void *)));
    const char *lines[][2] = {
        {"device", fy_device_name(device)},
        {"product", properties.name},
        {"vendor", properties.vendor},
        {"architecture", properties.architecture},
        {"backend", properties.backend},
        {"platform", properties.platform},
        {"version", properties.platform_version},
        {"driver", properties.driver_version},
        {"matmul", properties.matmul_provider},
        {"linalg", fy_linalg_provider(device)},
        {"convolution", fy_conv_provider(device)},
        {"fft", fy_fft_provider(device)},
        {"kernel shape", properties.is_gpu_shaped ? "gpu" : "cpu"},
        {"note", properties.note},
    };
    for (size_t i = 0; i < FYI_COUNT(lines); i++)
        if (lines[i][1] && lines[i][1][0])
            printf("%-12s %s\n", lines[i][0], lines[i][1]);
    printf("%-12s %d compute units, %llu MiB, %s\n", "size", properties.compute_units,
           (unsigned long long)(properties.memory_bytes >> 20),
           properties.has_fp64 ? "fp64" : "no fp64");
    return print_tuning(device);
}

void fyi_display_clear(void) {
    if (progress_width > 0)
        printf("\r%*s\r", progress_width, "");
    progress_width = 0;
}

void fyi_display_progress(int step, int steps, const char *subject, const char *detail) {
    const int length = (int)sizeof full_bar - 1;
    fyi_display_clear();
    if (IS_TERMINAL)
        progress_width = printf("[%-*.*s] %d/%d %s %s", length, length * step / steps, full_bar,
                                step + 1, steps, subject, detail);
    else
        printf("[%2d/%2d] %s %s\n", step + 1, steps, subject, detail);
    fflush(stdout);
}
