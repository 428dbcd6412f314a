#include "codegen/interpret.h"

#include "codegen/encode.h"
#include "codegen/part_choice.h"
#include "codegen/tiling.h"

#define GROUPS_PER_UNIT 4
#define MOST_SCRATCH_BYTES (16 << 20)
/* How much longer a GPU takes than with the job's own kernel, for its watchdog. */
#define SLOWDOWN 16

/* By their owners, as a recorded job gets its memories later. */
static bool has_too_many_memories(const fy_device *device, fyi_resource *const *owners,
                                  size_t count) {
    size_t room = fyi_batch_memory_count(device) - 1;
    size_t distinct = 0;
    for (size_t i = 0; i < count && count > room; i++) {
        size_t first = 0;
        while (owners[first] != owners[i])
            first++;
        distinct += first == i || !owners[i];
    }
    return distinct > room;
}

static int64_t groups_for(const fy_device *device, const fyi_piece *piece) {
    if (piece->work <= device->tuning.tiny_work)
        return 1;
    int64_t share = fyi_divide_up(device->tuning.tiny_work, 2);
    int64_t units = device->capabilities.compute_units;
    int64_t groups = fyi_min(fyi_min(piece->work / share, piece->tiles), units * GROUPS_PER_UNIT);
    groups = fyi_max(1, fyi_min(groups, MOST_SCRATCH_BYTES / fyi_max(piece->scratch_bytes, 1)));
    return groups > units ? groups - groups % units : groups;
}

/* A tile spans the last two axes, and a group takes one at a time, so short ones would leave most
 * of its work-items idle. The order of the other axes is free. */
static void fill_tiles(const fy_device *device, fyi_job *job) {
    int place = job->rank - 2;
    int longest = place;
    if (job->shape[place] * job->shape[place + 1] >= device->tuning.group_size)
        return;
    for (int axis = 0; axis < place; axis++)
        longest = job->shape[axis] > job->shape[longest] ? axis : longest;
    fyi_job_move_axis(job, longest, place);
}

/* For the watchdog. An idle work-item takes as long as a busy one. */
static double steps_of(const fy_device *device, const fyi_job *job, const fyi_piece *piece) {
    if (!device->capabilities.gpu_shaped)
        return fyi_job_steps(job);
    int64_t idleness = device->tuning.group_size / fyi_max(1, fyi_job_size(job) / piece->tiles);
    return fyi_job_steps(job) * SLOWDOWN * (double)fyi_max(1, idleness);
}

fy_status fyi_job_interpret(fy_device *device, fyi_job *job, int64_t work, fyi_job_use use,
                            const char *label, bool *done) {
    void *memories[FYI_MAX_OPERANDS];
    fyi_resource *owners[FYI_MAX_OPERANDS];
    size_t count = fyi_job_list_memories(job, memories, owners);
    fyi_encoded encoded;
    fyi_piece *piece = &encoded.piece;
    *done = false;
    if (has_too_many_memories(device, owners, count))
        return FY_OK;
    if (device->capabilities.gpu_shaped)
        fill_tiles(device, job);
    /* Only encoding tells whether the job fits, and one that does not must compile no part. */
    if (!fyi_encode(device, job, &encoded))
        return FY_OK;
    piece->work = work;
    fyi_kernel *kernel;
    FYI_TRY(fyi_part_acquire(device, job, piece, &kernel));
    *done = kernel != NULL;
    if (!kernel || use == FYI_JOB_COMPILE) {
        fyi_kernel_release(kernel);
        return FY_OK;
    }

    size_t groups = (size_t)groups_for(device, piece);
    size_t items = fyi_kernel_fit_group(kernel, (size_t)fyi_max(1, device->tuning.group_size));
    fyi_command command = fyi_blank_command;
    command.kind = FYI_COMMAND_PIECE;
    command.label = label;
    command.owners = owners;
    command.launch = (fyi_launch){
        memories, count, piece, sizeof *piece + encoded.data_bytes, {groups, 1, 1}, {items, 1, 1}};
    command.runs_alone = piece->work > device->tuning.tiny_work ||
                         piece->tiles * piece->tile_turns > device->tuning.batch_turns;
    if (command.runs_alone)
        command.steps = steps_of(device, job, piece);
    command.is_brief = !command.runs_alone;
    fy_status status = fyi_kernel_launch(kernel, &command);
    fyi_kernel_release(kernel);
    return status;
}
