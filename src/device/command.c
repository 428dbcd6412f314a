#include "device/command.h"

#include "device/batch.h"
#include "device/conv_library.h"
#include "device/factoring.h"
#include "device/fft_library.h"
#include "device/sequencer.h"
#include "device/watchdog.h"

#include <stdlib.h>
#include <string.h>

/* AMD refuses a grid of 2^32 work-items, and NVIDIA's OpenCL has numbered them wrongly from 2^31.
 */
#define MAX_SLICE_ITEMS ((int64_t)1 << 30)

const fyi_command fyi_blank_command = {0};

static int64_t groups_in_a_slice(const fy_device *device, const fyi_command *command) {
    int64_t each = MAX_SLICE_ITEMS / (int64_t)command->launch.group_size[0];
    double share = (double)device->tuning.launch_steps / command->steps;
    if (share >= 1)
        return each;
    each = fyi_min(each, fyi_max(1, (int64_t)((double)command->launch.groups[0] * share)));
    /* The units end a slice together if they have as many groups each. */
    int units = device->capabilities.compute_units;
    return each > units ? each - each % units : each;
}

bool fyi_command_is_one_launch(const fy_device *device, const fyi_command *command) {
    return !command->is_sliced ||
           groups_in_a_slice(device, command) >= (int64_t)command->launch.groups[0];
}

/* All the slices are one submission, so that nothing but a failure stops it midway. */
static fy_status start_slices(fy_device *device, const fyi_command *command) {
    fyi_launch slice = command->launch;
    int64_t groups = (int64_t)slice.groups[0];
    int64_t each = groups_in_a_slice(device, command);
    uint64_t *first_group = (uint64_t *)slice.arguments + command->first_group_word;
    for (int64_t left; (left = groups - (int64_t)*first_group) > 0;) {
        slice.groups[0] = (size_t)fyi_min(left, each);
        FYI_TRY(device->backend->launch(device, command->handle, &slice));
        fyi_watchdog_note(device, command->steps / (double)groups * (double)slice.groups[0]);
        *first_group += slice.groups[0];
    }
    return FY_OK;
}

static fy_status start_gemm(fy_device *device, fyi_command *command) {
    bool done = false;
    FYI_TRY(device->backend->gemm(device, command->launch.arguments, &done));
    command->was_declined = !done;
    if (done)
        fyi_watchdog_note(device, command->steps);
    return FY_OK;
}

static fy_status note_if_queued(fy_device *device, const fyi_command *command, fy_status status) {
    if (status == FY_OK)
        fyi_watchdog_note(device, command->steps);
    return status;
}

static fy_status start_fft(fy_device *device, const fyi_command *command) {
    const fyi_transform *t = command->launch.arguments;
    fyi_lock(t->running);
    fy_status status = t->library->run(device, command->handle, t->from, t->to, t->workspace);
    fyi_unlock(t->running);
    return note_if_queued(device, command, status);
}

void fyi_command_rewind(fyi_command *command) {
    if (command->is_sliced)
        ((uint64_t *)command->launch.arguments)[command->first_group_word] = 0;
    if (command->kind == FYI_COMMAND_PIECE)
        ((fyi_piece *)command->launch.arguments)->tiles_done = 0;
}

fy_status fyi_command_start(fy_device *device, fyi_command *command) {
    const fyi_backend *backend = device->backend;
    void *arguments = command->launch.arguments;
    size_t bytes = command->launch.argument_bytes;
    const fyi_fetch *fetch = arguments;
    if (command->kind == FYI_COMMAND_PIECE)
        return fyi_batch_add(device, command);
    if (command->kind == FYI_COMMAND_FETCH)
        FYI_TRY(fyi_batch_launch(fetch->peer));
    FYI_TRY(fyi_batch_launch(device));
    switch (command->kind) {
    case FYI_COMMAND_KERNEL:
        return command->is_sliced ? start_slices(device, command)
                                  : backend->launch(device, command->handle, &command->launch);
    case FYI_COMMAND_JOB:
        return backend->run_job(device, arguments);
    case FYI_COMMAND_GEMM:
        return start_gemm(device, command);
    case FYI_COMMAND_FFT:
        return start_fft(device, command);
    case FYI_COMMAND_CONV:
        return note_if_queued(device, command,
                              backend->conv->run(device, command->handle, arguments));
    case FYI_COMMAND_SEQUENCE:
        FYI_TRY(backend->sequencer->run(device, command->handle));
        fyi_watchdog_note(device, (double)device->tuning.launch_steps);
        return FY_OK;
    case FYI_COMMAND_ROUTINE:
        return ((fyi_routine *)command->code)->run((fyi_routine *)command->code, command);
    case FYI_COMMAND_UPLOAD:
        return backend->write(device, command->address, arguments, bytes);
    case FYI_COMMAND_DOWNLOAD:
        return backend->read(device, command->address, arguments, bytes);
    case FYI_COMMAND_FETCH:
        return backend->copy_from_peer(device, command->address, fetch->peer, fetch->from,
                                       fetch->bytes);
    default:
        return note_if_queued(device, command, backend->factor(device, arguments));
    }
}

static void hold_all(const fyi_command *command, bool held) {
    if (command->code)
        command->code->hold(command->code, held);
    if (command->supply)
        command->supply->resource.hold(&command->supply->resource, held);
    for (size_t i = 0; i < command->launch.memory_count; i++)
        command->owners[i]->hold(command->owners[i], held);
}

static void *append(char **end, const void *data, size_t bytes) {
    void *start = *end;
    *end += bytes;
    return bytes > 0 ? memcpy(start, data, bytes) : NULL;
}

/* One block, with its parts in falling order of alignment. */
static fyi_command *copy_of(const fyi_command *command) {
    const fyi_launch *launch = &command->launch;
    size_t owner_bytes = launch->memory_count * sizeof(void *);
    size_t memory_bytes = launch->memories ? owner_bytes : 0;
    size_t padding = (0 - launch->argument_bytes) % sizeof(void *);
    size_t label_bytes = strlen(command->label) + 1;
    fyi_command *copy = fyi_allocate(sizeof *copy + launch->argument_bytes + padding + owner_bytes +
                                     memory_bytes + label_bytes);
    if (!copy)
        return NULL;
    *copy = *command;
    char *end = (char *)(copy + 1);
    copy->launch.arguments = append(&end, launch->arguments, launch->argument_bytes);
    end += padding;
    copy->owners = append(&end, command->owners, owner_bytes);
    copy->launch.memories = append(&end, launch->memories, memory_bytes);
    copy->label = append(&end, command->label, label_bytes);
    return copy;
}

fy_status fyi_commands_add(fyi_commands *list, const fyi_command *command) {
    if (list->count == list->capacity) {
        size_t capacity = 2 * list->capacity + 16;
        fyi_command **grown = fyi_reallocate(list->commands, capacity * sizeof(void *));
        if (!grown)
            return FY_ERR_MEMORY;
        list->commands = grown;
        list->capacity = capacity;
    }
    fyi_command *copy = copy_of(command);
    if (!copy)
        return FY_ERR_MEMORY;
    hold_all(copy, true);
    list->commands[list->count++] = copy;
    return FY_OK;
}

void fyi_commands_truncate(fyi_commands *list, size_t count) {
    while (list->count > count) {
        fyi_command *last = list->commands[--list->count];
        hold_all(last, false);
        free(last);
    }
    if (count == 0) {
        free(list->commands);
        *list = (fyi_commands){list->device};
    }
}
