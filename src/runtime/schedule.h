/* Recorded commands, made ready to run many times. */
#ifndef FYI_SCHEDULE_H
#define FYI_SCHEDULE_H

#include "device/command.h"

typedef struct fyi_schedule {
    fyi_commands list;
    size_t part_count;
    struct fyi_part *parts;
} fyi_schedule;

/* Gives the commands their placeholders' memory, and has the backend prepare what it can. */
fy_status fyi_schedule_make_ready(fyi_schedule *schedule);

/* Follows a change of some placeholders' memory. It may be called again after a failure. */
fy_status fyi_schedule_rebind(fyi_schedule *schedule);

fy_status fyi_schedule_run(const fyi_schedule *schedule);

/* For one that is zeroed, or at any later stage. */
void fyi_schedule_free(fyi_schedule *schedule);

#endif
