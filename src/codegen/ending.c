#include "codegen/ending.h"

#include "base/axes.h"
#include "codegen/plan.h"
#include "codegen/tiling.h"
#include "kernel/hot.h"

#include <string.h>

/* Every operand has a block on a driver thread's stack, beside what the kernel keeps there. */
#define BLOCK 256

_Static_assert(offsetof(fyi_job, operands) + FYI_MAX_ENDING_MEMORIES * sizeof(fyi_operand) <=
                   FYI_MAX_ENDING_BYTES,
               "room for a job");

/* The kernel names its results by their row-major positions, so the axes keep their order. */
static void merge_axes(fyi_job *job) {
    int64_t *lists[FYI_MAX_OPERANDS];
    for (int i = 0; i < job->operand_count; i++)
        lists[i] = job->operands[i].strides;
    fyi_axes axes = {job->rank, job->shape, job->operand_count, lists};
    for (job->rank = fyi_axes_merge(&axes, 0, job->rank); job->rank < 2; job->rank++) {
        job->shape[job->rank] = 1;
        for (int i = 0; i < job->operand_count; i++)
            lists[i][job->rank] = 0;
        fyi_axes_swap(&axes, 0, job->rank);
    }
}

static bool has_wide_positions(const fyi_job *job) {
    return fyi_job_size(job) > INT32_MAX;
}

static void write_source(fyi_text *source, const fy_device *device, const void *context,
                         size_t group_size) {
    bool gpu_shaped = device->capabilities.gpu_shaped;
    fyi_variant variant = {.skeleton = gpu_shaped ? FYI_GPU_END : FYI_CPU_END,
                           .wide_indices = has_wide_positions(context),
                           .width = gpu_shaped ? 1 : BLOCK,
                           .group_limit = (uint16_t)group_size};
    fyi_generate(source, device, context, &variant);
}

static void describe_for_driver(const fy_device *device, const fyi_job *job, uint64_t *words,
                                fyi_ending *ending) {
    int facts[] = {job->rank, has_wide_positions(job), job->operands[job->input_count].value};
    fyi_text_append(&ending->key, (const char *)facts, sizeof facts);
    fyi_text_append(&ending->key, (const char *)job->instructions,
                    (size_t)job->instruction_count * sizeof *job->instructions);
    ending->write_source = write_source;
    ending->context = job;
    /* It saves a launch, and a store and a load of each element. */
    ending->work = fyi_launch_work(device, true) + 2 * fyi_job_size(job);
    ending->steps = fyi_job_steps(job);
    ending->arguments = words;
    ending->argument_bytes = fyi_job_list_arguments(job, &(fyi_plan){0}, words);
}

void fyi_ending_of_job(const fy_device *device, fyi_job *job, uint64_t *words, fyi_ending *ending) {
    merge_axes(job);
    *ending = (fyi_ending){.memory_count = (size_t)job->operand_count};
    for (int i = 0; i < job->operand_count; i++) {
        /* An index has no memory, and the output's fills its place. */
        const fyi_operand *operand = &job->operands[job->operands[i].memory ? i : job->input_count];
        ending->memories[i] = (fyi_address){operand->memory, 0, operand->owner};
    }
    if (device->backend->compile) {
        describe_for_driver(device, job, words, ending);
        return;
    }
    ending->arguments = job;
    ending->argument_bytes = (size_t)((char *)(job->operands + job->operand_count) - (char *)job);
}
