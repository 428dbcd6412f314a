/* The fields of the tuning that a user may choose, and the values chosen for a device. */
#ifndef FYI_CHOICES_H
#define FYI_CHOICES_H

#include "device/tuning.h"

#include <ferry/tuning.h>

typedef struct fyi_setting fyi_setting;

/* The device's settings in turn; NULL after the last. */
const fyi_setting *fyi_setting_at(const fy_device *device, size_t index);
const fyi_setting *fyi_setting_named(const fy_device *device, const char *name);

const char *fyi_setting_name(const fyi_setting *setting);
int64_t *fyi_setting_place(const fyi_setting *setting, fyi_tuning *tuning);
fy_tuning_setting fyi_setting_describe(const fy_device *device, const fyi_setting *setting);
bool fyi_setting_takes(const fy_device *device, const fyi_setting *setting, int64_t value);

/* Gives the device the tuning that its choices come to, in the present mode. */
void fyi_choices_apply(fy_device *device);

#endif
