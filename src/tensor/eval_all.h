#ifndef FYI_EVAL_ALL_H
#define FYI_EVAL_ALL_H

#include <ferry/device.h>

/* The second is fy_eval_all for the values that have been made since the first gave its mark. */
uint64_t fyi_eval_mark(fy_device *device);
fy_status fyi_eval_since(fy_device *device, uint64_t mark);

#endif
