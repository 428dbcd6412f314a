#ifndef BENCH_BARE_LAUNCH_H
#define BENCH_BARE_LAUNCH_H

#include "cli/bench/row.h"

/* The row "small_add" without Ferry: the driver's own cost of a launch. OpenCL devices have it. */
extern const bench_row bare_launch;

#endif
