/* How a backend prepares commands that run many times, in order, as one piece of work. */
#ifndef FYI_SEQUENCER_H
#define FYI_SEQUENCER_H

#include "device/command.h"

typedef struct fyi_sequencer {
    fyi_command_kind kind; /* of the commands that it takes; a kernel must be one launch */
    /* The commands outlive the sequence. */
    fy_status (*prepare)(fy_device *device, size_t count, fyi_command *const *commands,
                         void **sequence);
    /* Follows a change of a command's memories or of its kernel's numbers. Runs that are queued
     * already keep the old ones. */
    fy_status (*update)(fy_device *device, void *sequence, size_t index,
                        const fyi_command *command);
    /* After a failure, none of it has been queued. */
    fy_status (*run)(fy_device *device, void *sequence);
    /* Queued work may still use it. */
    void (*release)(fy_device *device, void *sequence);
} fyi_sequencer;

#endif
