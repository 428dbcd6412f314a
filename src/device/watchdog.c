#include "device/watchdog.h"

#include "base/dtype.h"

double fyi_steps_of(fy_dtype dtype) {
    double part = fyi_needs_fp64(dtype) ? 16 : dtype == FY_I64 || dtype == FY_U64 ? 8 : 1;
    return fyi_kind_of(dtype) == FYI_KIND_COMPLEX ? 4 * part : part;
}

void fyi_watchdog_note(fy_device *device, double steps) {
    if (!device->capabilities.gpu_shaped ||
        steps * FYI_LAUNCHES_PER_BATCH < (double)device->tuning.launch_steps)
        return;
    fyi_error before;
    fyi_error_save(&before);
    if (device->backend->flush(device) != FY_OK)
        fyi_error_restore(&before);
}
