/* A GPU that drives a display is reset when one batch of commands runs for about 2 s. Not every
 * driver says whether it has such a watchdog, so all GPU-shaped devices keep to three bounds:
 *
 *   launch_steps   the work of one launch. kernel/cache.h cuts larger grids into slices.
 *   item_turns     the turns of a work-item's loops, each of which may wait for memory. An
 *                  algorithm must cut a loop that grows with its operands.
 *   a batch        ends after a launch of much work, or after a few small ones.
 *
 * Work is estimated in steps. A step is a multiply-add of f32. */
#ifndef FYI_WATCHDOG_H
#define FYI_WATCHDOG_H

#include "device/device.h"

/* To load or store a byte, and an element of a usual size. */
#define FYI_STEPS_PER_BYTE 16.0
#define FYI_STEPS_PER_ACCESS 64.0

#define FYI_LAUNCHES_PER_BATCH 16

/* Of one multiply-add in the type. */
double fyi_steps_of(fy_dtype dtype);

/* Call after queueing that much work. It ends the batch if the work is much, and cannot fail: the
 * work will have its effect, and a later wait reports any fault. */
void fyi_watchdog_note(fy_device *device, double steps);

#endif
