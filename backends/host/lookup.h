/* The loops of FYI_GATHER. They wait for memory, so one build serves every instruction set. */
#ifndef FYI_HOST_LOOKUP_H
#define FYI_HOST_LOOKUP_H

#include "host/loops.h"

/* Its inputs are the positions, i32 or i64, and the table. */
fyi_loop fyi_host_lookup_loop(fy_dtype positions, fy_dtype elements);

#endif
