#include "runtime/schedule.h"

#include "device/conv_library.h"
#include "device/factoring.h"
#include "device/queue.h"
#include "device/sequencer.h"
#include "device/watchdog.h"
#include "fusion/draft.h"

#include <stdlib.h>

/* A longer sequence saves no more time, and keeps a device waiting for the whole of it. */
#define LONGEST_SEQUENCE 1024

/* One command, or several that are a sequence of the backend's. */
typedef struct fyi_part {
    fyi_command *const *commands;
    size_t count;
    void *sequence;
    double steps;
    bool is_unbounded;
    bool is_supplied;
    bool is_stale; /* an update failed, so the sequence may differ from any of its commands */
} part;

/* Tells whether the memory has changed. */
static bool follow(void **memory, fyi_resource **owner) {
    const fyi_placeholder *placeholder = *owner ? fyi_placeholder_of(*owner) : NULL;
    if (!placeholder)
        return false;
    fyi_buffer *buffer = &placeholder->bearer->buffer;
    void *before = *memory;
    *owner = &buffer->resource;
    *memory = buffer->memory;
    return before != *memory;
}

static bool follow_address(fyi_address *address) {
    return follow(&address->memory, &address->owner);
}

/* A command in a list owns all that it points to. */
static bool rebind(fyi_command *command) {
    int changes = 0;
    for (size_t i = 0; i < command->launch.memory_count; i++) {
        void *unlisted = NULL;
        void **memories = (void **)command->launch.memories;
        bool changed =
            follow(memories ? &memories[i] : &unlisted, (fyi_resource **)&command->owners[i]);
        changes += changed && memories;
    }
    changes += follow_address(&command->address);
    if (command->kind == FYI_COMMAND_JOB) {
        fyi_job *job = command->launch.arguments;
        for (int i = 0; i < job->operand_count; i++)
            changes += follow(&job->operands[i].memory, &job->operands[i].owner);
    } else if (command->kind == FYI_COMMAND_GEMM) {
        fyi_gemm *gemm = command->launch.arguments;
        changes += follow_address(&gemm->a.address) + follow_address(&gemm->b.address) +
                   follow_address(&gemm->c.address);
    } else if (command->kind == FYI_COMMAND_FFT) {
        fyi_transform *transform = command->launch.arguments;
        changes += follow_address(&transform->from) + follow_address(&transform->to) +
                   follow_address(&transform->workspace);
    } else if (command->kind == FYI_COMMAND_CONV) {
        fyi_conv_operands *conv = command->launch.arguments;
        changes += follow_address(&conv->out) + follow_address(&conv->x) +
                   follow_address(&conv->weights) + follow_address(&conv->workspace);
    } else if (command->kind == FYI_COMMAND_FACTOR) {
        fyi_factoring *task = command->launch.arguments;
        changes += follow_address(&task->a) + follow_address(&task->codes) +
                   follow_address(&task->workspace);
        for (size_t i = 0; i < FYI_COUNT(task->results); i++)
            changes += follow_address(&task->results[i]);
    }
    return changes > 0;
}

static bool suits_a_sequence(const fy_device *device, const fyi_command *command) {
    const fyi_sequencer *sequencer = device->backend->sequencer;
    return sequencer && command->kind == sequencer->kind && !command->is_fallback &&
           fyi_command_is_one_launch(device, command);
}

/* A sequence reaches a device whole, so it keeps to the bounds on one batch (device/watchdog.h). */
static part first_part(const fy_device *device, size_t count, fyi_command *const *commands) {
    part p = {commands};
    for (int unbounded = 0; p.count < count && p.count < LONGEST_SEQUENCE; p.count++) {
        const fyi_command *next = commands[p.count];
        unbounded += next->is_unbounded;
        if (p.count > 0 && (!suits_a_sequence(device, commands[0]) ||
                            !suits_a_sequence(device, next) || unbounded > FYI_LAUNCHES_PER_BATCH ||
                            p.steps + next->steps > (double)device->tuning.launch_steps))
            break;
        p.steps += next->steps;
        p.is_unbounded |= next->is_unbounded;
        p.is_supplied |= next->supply != NULL;
    }
    return p;
}

fy_status fyi_schedule_make_ready(fyi_schedule *schedule) {
    fyi_commands *list = &schedule->list;
    fy_device *device = list->device;
    if (list->count == 0)
        return FY_OK;
    for (size_t i = 0; i < list->count; i++) {
        rebind(list->commands[i]);
        fyi_command_rewind(list->commands[i]);
    }
    /* From here the list may be rewritten. An owner stands for the same memory throughout, and two
     * owners share memory only if neither is written. A command must name the owner beside each
     * memory, for `rebind`, and one with a supply or that is a fallback must stay as it is. */
    schedule->parts = fyi_allocate_zeroed(list->count, sizeof(part));
    if (!schedule->parts)
        return FY_ERR_MEMORY;
    for (size_t done = 0; done < list->count;) {
        part *p = &schedule->parts[schedule->part_count++];
        *p = first_part(device, list->count - done, list->commands + done);
        done += p->count;
        if (suits_a_sequence(device, p->commands[0]))
            FYI_TRY(
                device->backend->sequencer->prepare(device, p->count, p->commands, &p->sequence));
    }
    return FY_OK;
}

static fy_status update(fy_device *device, const part *p, size_t index) {
    if (!p->sequence)
        return FY_OK;
    return device->backend->sequencer->update(device, p->sequence, index, p->commands[index]);
}

fy_status fyi_schedule_rebind(fyi_schedule *schedule) {
    for (size_t k = 0; k < schedule->part_count; k++) {
        part *p = &schedule->parts[k];
        bool was_stale = p->is_stale;
        p->is_stale = true;
        for (size_t i = 0; i < p->count; i++)
            if (rebind(p->commands[i]) || was_stale)
                FYI_TRY(update(schedule->list.device, p, i));
        p->is_stale = false;
    }
    return FY_OK;
}

static fy_status run_part(fy_device *device, const part *p) {
    for (size_t i = 0; p->is_supplied && i < p->count; i++) {
        fyi_command *command = p->commands[i];
        if (command->supply) {
            command->supply->renew(command->supply, command);
            FYI_TRY(update(device, p, i));
        }
    }
    if (!p->sequence)
        return fyi_queue_submit(device, p->commands[0]);
    fyi_command whole = fyi_blank_command;
    whole.kind = FYI_COMMAND_SEQUENCE;
    whole.label = "replay";
    whole.handle = p->sequence;
    whole.steps = p->steps;
    whole.is_unbounded = p->is_unbounded;
    FYI_TRY(fyi_queue_submit(device, &whole));
    device->counters.launches += p->count - 1;
    return FY_OK;
}

fy_status fyi_schedule_run(const fyi_schedule *schedule) {
    bool was_declined = false;
    for (size_t k = 0; k < schedule->part_count; k++) {
        const part *p = &schedule->parts[k];
        const fyi_command *first = p->commands[0];
        if (first->is_fallback && !was_declined)
            continue;
        FYI_TRY(run_part(schedule->list.device, p));
        if (!first->is_fallback)
            was_declined = first->was_declined;
    }
    if (schedule->list.computed_bytes > 0)
        fyi_count_computed(schedule->list.device, schedule->list.computed_bytes);
    return FY_OK;
}

void fyi_schedule_free(fyi_schedule *schedule) {
    fy_device *device = schedule->list.device;
    for (size_t k = 0; k < schedule->part_count; k++)
        if (schedule->parts[k].sequence)
            device->backend->sequencer->release(device, schedule->parts[k].sequence);
    free(schedule->parts);
    fyi_commands_truncate(&schedule->list, 0);
    *schedule = (fyi_schedule){0};
}
