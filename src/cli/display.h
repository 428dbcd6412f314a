/* What several commands print, to standard output. */
#ifndef FYI_DISPLAY_H
#define FYI_DISPLAY_H

#include <ferry/ferry.h>

/* The head of a report: the versions, the device, its driver and any tuning that is not the usual.
 */
fy_status fyi_display_device(fy_device *device);

/* Says which step, from 0, begins. A terminal shows one line with a bar, which each step replaces
 * and fyi_display_clear removes; anything else gets a plain line for each step. */
void fyi_display_progress(int step, int steps, const char *subject, const char *detail);
void fyi_display_clear(void);

#endif
