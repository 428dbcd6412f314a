/* From a job to a launch. */
#include "codegen/interpret.h"
#include "codegen/plan.h"
#include "codegen/recent.h"
#include "codegen/tiling.h"
#include "device/queue.h"
#include "kernel/cache.h"
#include "kernel/fit.h"
#include "kernel/hot.h"

#include <string.h>

#define MAX_ARGUMENT_WORDS \
    (FYI_PLAN_WORDS + FY_MAX_RANK + FYI_MAX_OPERANDS * (1 + FY_MAX_RANK) + FYI_MAX_SCALAR_WORDS)

/* A built-in job on more gives notice of a delay. */
#define MOST_BRIEF_ELEMENTS 32768

typedef struct kernel_key {
    uint8_t tag;
    uint8_t rank;
    uint8_t combine;
    uint8_t output_count;
    fyi_variant variant;
    uint16_t outputs[FYI_MAX_OPERANDS];
    fyi_instruction instructions[FYI_MAX_INSTRUCTIONS];
} kernel_key;

typedef struct planned_job {
    fy_device *device;
    fyi_job *job;
    fyi_plan plan;
    fyi_kernel *kernel;
    int64_t work; /* above 0 if the kernel is wanted only once it is hot */
} planned_job;

static void make_plan(const fy_device *device, fyi_job *job, size_t group_limit, fyi_plan *plan) {
    if (device->capabilities.gpu_shaped)
        fyi_plan_gpu(device, job, group_limit, plan);
    else
        fyi_plan_cpu(device, job, plan);
}

void fyi_job_write_source(fyi_text *source, const fy_device *device, fyi_job *job) {
    fyi_plan plan;
    make_plan(device, job, (size_t)device->tuning.group_size, &plan);
    fyi_generate(source, device, job, &plan.variant);
}

static void write_source(fyi_text *source, const fy_device *device, const void *context) {
    const planned_job *planned = context;
    fyi_generate(source, device, planned->job, &planned->plan.variant);
}

/* The last operation names the kernel in messages and traces. */
static const char *label_of(const fyi_job *job) {
    if (job->custom)
        return job->custom->label;
    if (job->reduces)
        return "reduce";
    for (int i = job->instruction_count - 1; i >= 0; i--)
        if (job->instructions[i].action == FYI_APPLY)
            return fyi_operations[job->instructions[i].operation].name;
    return job->input_count > 0 ? "copy" : "fill";
}

static fy_status obtain(planned_job *planned, const fyi_kernel_request *request) {
    if (planned->work > 0)
        return fyi_kernel_if_hot(planned->device, request, planned->work, &planned->kernel);
    planned->kernel = fyi_kernel_acquire(planned->device, request);
    return planned->kernel ? FY_OK : fyi_last_failure();
}

static fy_status acquire(planned_job *planned) {
    const fyi_job *job = planned->job;
    kernel_key key;
    memset(&key, 0, offsetof(kernel_key, instructions));
    key.tag = 'J';
    key.rank = (uint8_t)job->rank;
    key.combine = (uint8_t)(job->reduces ? job->combine : 0);
    key.variant = planned->plan.variant;
    for (int i = job->input_count; i < job->operand_count; i++)
        key.outputs[key.output_count++] = (uint16_t)job->operands[i].value;
    size_t program_bytes = (size_t)job->instruction_count * sizeof *key.instructions;
    memcpy(key.instructions, job->instructions, program_bytes);
    size_t key_bytes = offsetof(kernel_key, instructions) + program_bytes;
    fyi_kernel_request request = {label_of(job), &key, key_bytes, write_source, planned};
    request.group_size = key.variant.group_limit;
    if (!job->custom)
        return obtain(planned, &request);
    fyi_text joined = {0};
    fyi_text_append(&joined, job->custom->key.data, job->custom->key.length);
    fyi_text_append(&joined, request.key, request.key_bytes);
    request.key = joined.data;
    request.key_bytes = joined.length;
    fy_status status = joined.failed ? FY_ERR_MEMORY : obtain(planned, &request);
    fyi_text_free(&joined);
    return status;
}

static size_t append(uint64_t *words, size_t count, const void *more, int more_count) {
    memcpy(words + count, more, (size_t)more_count * sizeof *words);
    return count + (size_t)more_count;
}

size_t fyi_job_list_arguments(const fyi_job *job, const fyi_plan *plan, uint64_t *words) {
    size_t count = append(words, 0, plan->words, FYI_PLAN_WORDS);
    count = append(words, count, job->shape, job->rank);
    for (int i = 0; i < job->operand_count; i++) {
        const fyi_operand *operand = &job->operands[i];
        count = append(words, count, &operand->offset, 1);
        count = append(words, count, operand->strides, job->rank);
    }
    return append(words, count, job->scalars, job->scalar_words) * sizeof *words;
}

static fy_status launch(fyi_kernel *kernel, const fyi_job *job, const fyi_plan *plan) {
    void *memories[FYI_MAX_OPERANDS];
    fyi_resource *owners[FYI_MAX_OPERANDS];
    uint64_t words[MAX_ARGUMENT_WORDS];
    fyi_command command = {.owners = owners,
                           .launch = {memories, 0, words, 0, {1, 1, 1}, {1, 1, 1}}};
    fyi_launch *grid = &command.launch;
    grid->memory_count = fyi_job_list_memories(job, memories, owners);
    grid->argument_bytes = fyi_job_list_arguments(job, plan, words);

    int64_t group_size = (int64_t)fyi_kernel_fit_group(kernel, plan->variant.group_limit);
    int64_t groups = plan->team ? fyi_divide_up(plan->tasks * plan->team, group_size) : plan->tasks;
    grid->group_size[0] = (size_t)group_size;
    grid->groups[0] = (size_t)(plan->max_groups ? fyi_min(groups, plan->max_groups) : groups);
    if (plan->max_groups)
        words[FYI_GROUP_COUNT_WORD] = grid->groups[0];
    command.steps = fyi_job_steps(job);
    command.is_unbounded = job->custom != NULL;
    command.is_sliced = plan->variant.skeleton >= FYI_GPU_MAP;
    command.first_group_word = FYI_FIRST_GROUP_WORD;
    return fyi_kernel_launch(kernel, &command);
}

/* A kernel takes any group that holds the team of one task. */
static fy_status find_kernel(void *context, size_t *size) {
    planned_job *planned = context;
    make_plan(planned->device, planned->job, *size, &planned->plan);
    FYI_TRY(acquire(planned));
    if (!planned->kernel)
        return FY_OK;
    size_t limit = fyi_kernel_fit_group(planned->kernel, planned->plan.variant.group_limit);
    if ((int)limit < planned->plan.team) {
        fyi_kernel_release(planned->kernel);
        *size = limit;
    }
    return FY_OK;
}

static fy_status submit_compiled(planned_job *planned, fyi_job_use use) {
    size_t usual = (size_t)planned->device->tuning.group_size;
    FYI_TRY(fyi_plan_until_it_fits(usual, find_kernel, planned));
    if (!planned->kernel) {
        fyi_untile(planned->job, &planned->plan.tiling);
        return FY_OK;
    }
    fy_status status =
        use == FYI_JOB_RUN ? launch(planned->kernel, planned->job, &planned->plan) : FY_OK;
    fyi_kernel_release(planned->kernel);
    return status;
}

/* Tiny work is interpreted however often it comes, as it then shares a launch. Other work is until
 * its kernel is ready; each launch counts, as the interpreter's takes an upload too. */
static fy_status submit_to_driver(fy_device *device, fyi_job *job, fyi_job_use use) {
    planned_job planned;
    planned.device = device;
    planned.job = job;
    planned.work = 0;
    int64_t work = fyi_job_work(job);
    fy_compile_mode mode = device->compile_mode;
    bool wants_kernel = work > device->tuning.tiny_work && mode != FY_COMPILE_NEVER;
    /* A recording keeps the way that it is given, and a backend's sequences take only kernels. */
    bool is_recorded = fyi_queue_is_recording(device);
    if (job->custom || mode == FY_COMPILE_ALWAYS ||
        (is_recorded && device->backend->sequencer && mode != FY_COMPILE_NEVER) ||
        (wants_kernel && (is_recorded || use == FYI_JOB_COMPILE)))
        return submit_compiled(&planned, use);
    if (wants_kernel) {
        planned.work = work + fyi_launch_work(device, false);
        FYI_TRY(submit_compiled(&planned, use));
        if (planned.kernel)
            return FY_OK;
    }
    if (job->reduces && use == FYI_JOB_RUN)
        fyi_recent_note(device, job, wants_kernel);
    bool done;
    FYI_TRY(fyi_job_interpret(device, job, work, use, label_of(job), &done));
    planned.work = 0;
    return done ? FY_OK : submit_compiled(&planned, use);
}

static fy_status submit_built_in(fy_device *device, fyi_job *job) {
    void *memories[FYI_MAX_OPERANDS];
    fyi_resource *owners[FYI_MAX_OPERANDS];
    fyi_command command = fyi_blank_command;
    command.kind = FYI_COMMAND_JOB;
    command.is_brief = fyi_job_size(job) <= MOST_BRIEF_ELEMENTS;
    command.label = label_of(job);
    command.owners = owners;
    command.launch.memory_count = fyi_job_list_memories(job, memories, owners);
    command.launch.arguments = job;
    command.launch.argument_bytes = fyi_job_bytes(job);
    return fyi_queue_submit(device, &command);
}

static uint64_t bytes_written(const fyi_job *job) {
    int64_t count = fyi_job_size(job);
    int64_t length = job->shape[job->rank - 1];
    if (job->reduces)
        count = count / length * fyi_divide_up(length, FY_SEGMENT);
    uint64_t bytes = 0;
    for (int i = job->input_count; i < job->operand_count; i++)
        bytes +=
            (uint64_t)(job->instructions[job->operands[i].value].per_row ? count / length : count) *
            fy_dtype_size(job->operands[i].dtype);
    return bytes;
}

fy_status fyi_job_submit(fy_device *device, fyi_job *job, fyi_job_use use) {
    uint64_t bytes = bytes_written(job);
    if (!device->backend->run_job)
        FYI_TRY(submit_to_driver(device, job, use));
    else if (use == FYI_JOB_RUN)
        FYI_TRY(submit_built_in(device, job));
    if (use == FYI_JOB_RUN)
        fyi_count_computed(device, bytes);
    return FY_OK;
}
