#include "device/watchdog.h"

#include "base/dtype.h"

#include <math.h>

#define ITEM_TURNS 65536

/* What the slowest compute unit of its kind does in under a tenth of a second at its peak rate.
 * Intel counts execution units of 8 lanes, and a discrete GPU's units have 64 or more. */
static double steps_of_a_unit(const fyi_identity *identity) {
    if (identity->family == FYI_FAMILY_INTEL)
        return 0x1p29;
    return identity->is_integrated && identity->family != FYI_FAMILY_APPLE ? 0x1p30 : 0x1p32;
}

void fyi_watchdog_set_bounds(fy_device *device) {
    fyi_capabilities *can = &device->capabilities;
    can->launch_steps =
        can->gpu_shaped ? can->compute_units * steps_of_a_unit(&device->identity) : HUGE_VAL;
    can->item_turns = can->gpu_shaped ? ITEM_TURNS : INT64_MAX / 1024;
}

double fyi_steps_of(fy_dtype dtype) {
    double part = fyi_needs_fp64(dtype) ? 16 : dtype == FY_I64 || dtype == FY_U64 ? 8 : 1;
    return fyi_kind_of(dtype) == FYI_KIND_COMPLEX ? 4 * part : part;
}

void fyi_watchdog_note(fy_device *device, double steps) {
    if (!device->capabilities.gpu_shaped ||
        steps * FYI_LAUNCHES_PER_BATCH < device->capabilities.launch_steps)
        return;
    fyi_error before;
    fyi_error_save(&before);
    if (device->backend->flush(device) != FY_OK)
        fyi_error_restore(&before);
}
