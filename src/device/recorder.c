#include "device/recorder.h"

atomic_int fyi_recording_threads;
static _Thread_local fyi_recorder *current;

void fyi_recorder_init(fyi_recorder *recorder, fy_device *device) {
    static atomic_uint_least64_t made;
    *recorder = (fyi_recorder){.list = {device}, .serial = ++made};
}

fyi_recorder *fyi_recorder_swap(fyi_recorder *recorder) {
    fyi_recorder *before = current;
    if (!recorder != !before)
        fyi_recording_threads += recorder ? 1 : -1;
    current = recorder;
    return before;
}

fyi_recorder *fyi_recorder_of_thread(void) {
    return current;
}

static fy_status spoil(fyi_recorder *recorder, fy_status status) {
    if (recorder->failure.code == FY_OK)
        fyi_error_save(&recorder->failure);
    return status;
}

fy_status fyi_recorder_refuse(fyi_recorder *recorder, const char *operation, const char *reason) {
    return spoil(recorder,
                 fyi_fail(FY_ERR_ARGUMENT, "%s: it cannot be recorded, as %s", operation, reason));
}

fy_status fyi_recorder_refuse_answer(fyi_recorder *recorder, const char *operation) {
    return fyi_recorder_refuse(recorder, operation,
                               "it must wait for data, and a recording runs nothing; so do all "
                               "calls that read values, check indices or size a result by them");
}

fy_status fyi_recorder_add(fyi_recorder *recorder, fyi_command *command) {
    if (command->kind == FYI_COMMAND_DOWNLOAD ||
        (command->kind == FYI_COMMAND_FACTOR && command->launch.memory_count == 0))
        return fyi_recorder_refuse_answer(recorder, command->label);
    /* Memory that is no placeholder's would not be what a tensor holds by the time of a replay. */
    bool is_own = command->kind != FYI_COMMAND_FETCH;
    for (size_t i = 0; i < command->launch.memory_count; i++)
        is_own = is_own && command->owners[i] && command->owners[i]->is_placeholder;
    if (!is_own)
        return fyi_recorder_refuse(recorder, command->label,
                                   "it uses memory that a replay cannot follow");
    command->is_fallback = recorder->is_in_fallback;
    fy_status status = fyi_commands_add(&recorder->list, command);
    if (status != FY_OK)
        return spoil(recorder, status);
    if (command->kind == FYI_COMMAND_GEMM)
        command->was_declined = recorder->is_in_fallback = true;
    return FY_OK;
}

void fyi_recorder_end_fallback(const fy_device *device) {
    fyi_recorder *recorder = fyi_recorder_on(device);
    if (recorder)
        recorder->is_in_fallback = false;
}

static const fyi_command *last_user(const fyi_commands *list, const fyi_resource *owner) {
    for (size_t i = list->count; i-- > 0;)
        for (size_t k = 0; k < list->commands[i]->launch.memory_count; k++)
            if (list->commands[i]->owners[k] == owner)
                return list->commands[i];
    return NULL;
}

const void *fyi_recorder_uploaded(const fyi_recorder *recorder, fyi_address address, size_t bytes) {
    const fyi_command *last = last_user(&recorder->list, address.owner);
    bool is_upload = last && last->kind == FYI_COMMAND_UPLOAD &&
                     last->address.offset == address.offset && last->launch.argument_bytes >= bytes;
    return is_upload ? last->launch.arguments : NULL;
}

void fyi_recorder_supply(fyi_recorder *recorder, fyi_supply *supply) {
    recorder->list.commands[recorder->list.count - 1]->supply = supply;
    supply->resource.hold(&supply->resource, true);
}
