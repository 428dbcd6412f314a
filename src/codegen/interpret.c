#include "codegen/interpret.h"

#include "codegen/encode.h"
#include "codegen/interpreter_parts.h"
#include "codegen/tiling.h"
#include "kernel/hot.h"
#include "trace/log.h"

#define HOT_CHANGES 65536
#define GROUPS_PER_UNIT 4
#define MOST_SCRATCH_BYTES (16 << 20)
/* How much longer a GPU takes than with the job's own kernel, for its watchdog. */
#define SLOWDOWN 16
#define CLASSES (FYI_PART_F32 | FYI_PART_F64 | FYI_PART_INDICES | FYI_PART_INTEGERS)

int64_t fyi_job_work(const fyi_job *job) {
    int64_t each = job->operand_count;
    for (int i = 0; i < job->instruction_count; i++) {
        const fyi_instruction *instruction = &job->instructions[i];
        int cost = instruction->action == FYI_APPLY ? fyi_operations[instruction->operation].cost
                                                    : instruction->input_count > 0;
        fy_dtype dtype = job->instructions[cost > 0 ? instruction->inputs[0] : i].dtype;
        each += fyi_kind_of(dtype) == FYI_KIND_COMPLEX ? 4 * cost : cost;
    }
    return fyi_min(fyi_job_size(job), INT64_MAX >> 20) * each;
}

/* Few jobs mix more than two classes, and there are many ways to do so. */
static uint32_t usual_part(uint32_t needs) {
    uint32_t others = needs & CLASSES;
    for (int i = 0; i < 2; i++)
        others &= others - 1;
    return others ? FYI_PART_COUNT - 1 : needs;
}

/* A large part that the device has used already, or else the one most likely to serve again. */
static uint32_t choose_part(const fy_device *device, const fyi_job *job, uint32_t needs) {
    uint32_t last = atomic_load_explicit(&device->last_part, memory_order_relaxed);
    if (last != 0 && (needs & ~last) == 0)
        return last;
    uint64_t used = atomic_load_explicit(&device->interpreter_parts, memory_order_relaxed);
    for (uint32_t part = FYI_PART_COUNT - 1; part > 0; part--)
        if (used >> part & 1 && (needs & ~part) == 0)
            return part;
    if (needs == 0)
        return fyi_job_widest_value(job) >= 8 && device->capabilities.fp64 ? FYI_PART_F64
                                                                           : FYI_PART_F32;
    return usual_part(needs);
}

/* Jobs that take turns between two parts cannot share a launch, until one that serves both is hot.
 * No job needs that one, so its failure is no job's. */
static void note_change(fy_device *device, uint32_t part) {
    uint32_t both = usual_part(atomic_exchange(&device->last_part, part) | part);
    uint64_t bit = UINT64_C(1) << both;
    if (both == part || device->compile_mode == FY_COMPILE_NEVER || device->failed_parts & bit)
        return;
    const uint32_t *key = FYI_PART_KEY(device, both);
    fyi_kernel_request request = fyi_part_request(device, key);
    fyi_kernel *kernel;
    fyi_error before;
    fyi_error_save(&before);
    int64_t work = device->tuning.hot_work / HOT_CHANGES + 1;
    if (fyi_kernel_if_hot(device, &request, work, &kernel) != FY_OK)
        device->failed_parts |= bit;
    else if (kernel)
        device->interpreter_parts |= bit;
    fyi_kernel_release(kernel);
    fyi_error_restore(&before);
}

static fy_status acquire(fy_device *device, uint32_t part, int64_t work, fyi_kernel **kernel) {
    const uint32_t *key = FYI_PART_KEY(device, part);
    fyi_kernel_request request = fyi_part_request(device, key);
    uint64_t bit = UINT64_C(1) << part;
    bool is_used = atomic_load_explicit(&device->interpreter_parts, memory_order_relaxed) & bit;
    *kernel = NULL;
    if (!is_used && device->failed_parts & bit)
        return FY_OK;
    bool is_forced = device->compile_mode == FY_COMPILE_NEVER;
    bool is_worth_compiling =
        is_used || is_forced || (part != FYI_PART_COUNT - 1 && work < device->tuning.hot_work);
    *kernel = is_worth_compiling ? fyi_kernel_acquire(device, &request)
                                 : fyi_kernel_find_or_load(device, &request);
    if (!*kernel)
        return is_worth_compiling ? fyi_last_failure() : FY_OK;
    if (!is_used)
        device->interpreter_parts |= bit;
    if (part != atomic_load_explicit(&device->last_part, memory_order_relaxed))
        note_change(device, part);
    return FY_OK;
}

/* A driver that cannot compile so large a kernel may still compile the job's own. */
static fy_status acquire_or_do_without(fy_device *device, uint32_t part, int64_t work,
                                       fyi_kernel **kernel) {
    if (device->compile_mode == FY_COMPILE_NEVER ||
        part == atomic_load_explicit(&device->last_part, memory_order_relaxed))
        return acquire(device, part, work, kernel);
    fyi_error before;
    fyi_error_save(&before);
    fy_status status = acquire(device, part, work, kernel);
    if (status != FY_ERR_COMPILE)
        return status;
    fyi_log(FY_LOG_WARNING, "%s: compiling jobs in place of the interpreter: %s", device->name,
            fy_error_message());
    fyi_error_restore(&before);
    device->failed_parts |= UINT64_C(1) << part;
    return FY_OK;
}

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

fy_status fyi_job_interpret(fy_device *device, fyi_job *job, fyi_job_use use, const char *label,
                            bool *done) {
    void *memories[FYI_MAX_OPERANDS];
    fyi_resource *owners[FYI_MAX_OPERANDS];
    size_t count = fyi_job_list_memories(job, memories, owners);
    fyi_encoded encoded;
    fyi_piece *piece = &encoded.piece;
    *done = false;
    if (device->capabilities.gpu_shaped)
        fill_tiles(device, job);
    if (has_too_many_memories(device, owners, count) || !fyi_encode(device, job, &encoded))
        return FY_OK;
    piece->work = fyi_job_work(job);
    piece->needs = fyi_part_needed(job);
    piece->serves = choose_part(device, job, piece->needs);
    fyi_kernel *kernel;
    FYI_TRY(acquire_or_do_without(device, piece->serves, piece->work, &kernel));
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
    command.runs_alone = piece->work > device->tuning.tiny_work;
    if (command.runs_alone)
        command.steps = steps_of(device, job, piece);
    command.is_brief = !command.runs_alone;
    fy_status status = fyi_kernel_launch(kernel, &command);
    fyi_kernel_release(kernel);
    return status;
}
