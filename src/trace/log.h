#ifndef FYI_LOG_H
#define FYI_LOG_H

#include "base/base.h"

#include <ferry/trace.h>

bool fyi_log_wants(fy_log_level level);

/* Leaves the thread's error alone. */
void fyi_log(fy_log_level level, const char *format, ...) FYI_PRINTF(2);

#endif
