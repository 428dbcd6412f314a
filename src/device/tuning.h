/* The numbers that suit work to a device. */
#ifndef FYI_TUNING_H
#define FYI_TUNING_H

#include <ferry/device.h>

typedef struct fyi_tuning {
    double launch_steps;
    int64_t item_turns;
} fyi_tuning;

/* Fills the tuning of a device that is being opened. */
void fyi_tuning_fill(fy_device *device);

#endif
