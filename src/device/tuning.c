#include "device/tuning.h"

#include "device/device.h"

#include <math.h>

#define ITEM_TURNS 65536

/* What the slowest compute unit of its kind does in under a tenth of a second at its peak rate.
 * Intel counts execution units of 8 lanes, and a discrete GPU's units have 64 or more. */
static double steps_of_a_unit(const fyi_identity *identity) {
    if (identity->family == FYI_FAMILY_INTEL)
        return 0x1p29;
    return identity->is_integrated && identity->family != FYI_FAMILY_APPLE ? 0x1p30 : 0x1p32;
}

void fyi_tuning_fill(fy_device *device) {
    const fyi_capabilities *can = &device->capabilities;
    device->tuning.launch_steps =
        can->gpu_shaped ? can->compute_units * steps_of_a_unit(&device->identity) : HUGE_VAL;
    device->tuning.item_turns = can->gpu_shaped ? ITEM_TURNS : INT64_MAX / 1024;
}
