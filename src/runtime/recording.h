/* A recording, for the files that make and replay one. */
#ifndef FYI_RECORDING_H
#define FYI_RECORDING_H

#include "runtime/schedule.h"
#include "tensor/shadow.h"

#include <ferry/record.h>

/* The commands, in the order of a replay's last step. */
typedef enum fyi_stage {
    FYI_STAGE_STEP,    /* what the thread's calls submitted */
    FYI_STAGE_RESULTS, /* evaluates the tensors that it left pending; only the last step needs it */
    FYI_STAGE_CARRY,   /* copies home the inputs that a write has moved */
    FYI_STAGES
} fyi_stage;

typedef struct fyi_recording {
    fyi_draft draft;
    fy_device *device;
    bool is_open;
    atomic_bool is_replaying;
    bool is_unsettled; /* a placeholder has other memory than the commands know */
    fyi_schedule stages[FYI_STAGES];
    size_t binding_count;
    fyi_binding **bindings; /* by the address of the storage, the order in which writes begin */
} fyi_recording;

/* NULL, with an error, for a handle that is no recording. */
fyi_recording *fyi_recording_of(const char *operation, const fy_recording *handle);

/* Gives memory to the placeholders that stand for no storage, shared among those whose uses do not
 * overlap, and sets every placeholder's bearer. */
fy_status fyi_recording_assign_scratch(fyi_recording *recording);

#endif
