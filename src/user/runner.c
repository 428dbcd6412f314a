/* "cpu" has no compiler, so it lends its memory to a driver's device that is the same processor. */
#include "device/queue.h"
#include "registry/registry.h"
#include "user/call.h"

#include <stdlib.h>

/* Mesa's software renderer is left out, as it ends long loops early. */
static bool can_serve_host(const fy_device *device) {
    const fyi_identity *identity = &device->identity;
    return identity->is_cpu && device->backend->borrow && !identity->unusable[0] &&
           (!identity->has_generic_driver || identity->family == FYI_FAMILY_POCL);
}

fy_device *fyi_user_runner(const char *operation, fy_device *device) {
    if (device->backend->compile)
        return device;
    if (fyi_list_drivers() != FY_OK)
        return NULL;
    for (size_t i = 0; i < fyi_driver_device_count(); i++)
        if (can_serve_host(fyi_driver_device_at(i)))
            return fyi_driver_device_at(i);
    return fyi_fail_null(FY_ERR_UNAVAILABLE,
                         "%s: user kernels on %s need an OpenCL driver for the processor; install "
                         "PoCL (pocl-opencl-icd on Debian and Ubuntu, pocl elsewhere) or Intel's "
                         "CPU runtime for OpenCL",
                         operation, device->name);
}

fy_status fy_device_check_user_kernels(fy_device *device) {
    const char *operation = "device_check_user_kernels";
    fy_device *runner = fyi_present(operation, device) ? fyi_user_runner(operation, device) : NULL;
    if (!runner)
        return fyi_last_failure();
    bool hopeless = runner->identity.unusable[0] || fyi_device_is_inherited(runner);
    return hopeless ? fyi_device_ready(runner) : FY_OK;
}

fyi_reach fyi_reach_of_array(const fyi_argument *argument, fyi_address *address) {
    const fy_tensor *array = fyi_array_of(argument);
    *address = fyi_address_of(array);
    return (fyi_reach){&address->memory, address->offset + (size_t)fy_nbytes(array),
                       argument->target != NULL};
}

typedef struct loan {
    void *pointer;
    size_t bytes;
    bool is_written;
    void *memory;
} loan;

static loan *loan_of(loan *loans, size_t *count, void *pointer) {
    for (size_t i = 0; i < *count; i++)
        if (loans[i].pointer == pointer)
            return &loans[i];
    loans[*count] = (loan){pointer};
    return &loans[(*count)++];
}

static fy_status lend(fy_device *runner, const fyi_reach *reaches, size_t count,
                      fy_status (*launch)(fy_device *runner, void *context), void *context) {
    /* Views of one buffer share a loan, as OpenCL leaves overlapping ones undefined. */
    loan loans[FYI_MAX_OPERANDS];
    size_t loan_count = 0;
    for (size_t i = 0; i < count; i++) {
        loan *shared = loan_of(loans, &loan_count, *reaches[i].memory);
        shared->bytes = reaches[i].bytes > shared->bytes ? reaches[i].bytes : shared->bytes;
        shared->is_written |= reaches[i].is_written;
    }
    fy_status status = fyi_device_ready(runner);
    for (loan *each = loans; each < loans + loan_count && status == FY_OK; each++)
        status = runner->backend->borrow(runner, each->pointer, each->bytes, &each->memory);
    for (size_t i = 0; i < count; i++)
        *reaches[i].memory = loan_of(loans, &loan_count, *reaches[i].memory)->memory;
    if (status == FY_OK)
        status = launch(runner, context);
    for (const loan *each = loans; each < loans + loan_count && each->memory; each++) {
        fy_status returned =
            runner->backend->give_back(runner, each->memory, each->is_written ? each->bytes : 0);
        status = status == FY_OK ? returned : status;
    }
    return status;
}

/* A runner's launch in a recording on "cpu", which lends the memory each time that it runs. */
typedef struct lent_launch {
    fyi_routine routine;
    int users;
    fyi_commands list; /* of one command */
    fyi_reach reaches[FYI_MAX_OPERANDS];
} lent_launch;

static void hold_lent(fyi_resource *resource, bool held) {
    lent_launch *lent = (lent_launch *)resource;
    if ((lent->users += held ? 1 : -1) > 0)
        return;
    if (!fyi_device_is_inherited(lent->list.device))
        fyi_commands_truncate(&lent->list, 0);
    free(lent);
}

static fy_status submit(fy_device *runner, void *command) {
    return fyi_queue_submit(runner, command);
}

static fy_status run_lent(fyi_routine *routine, const fyi_command *command) {
    const lent_launch *lent = (lent_launch *)routine;
    size_t count = command->launch.memory_count;
    for (size_t i = 0; i < count; i++)
        *lent->reaches[i].memory = command->launch.memories[i];
    return lend(lent->list.device, lent->reaches, count, submit, lent->list.commands[0]);
}

static fy_status record_lent(fyi_recorder *recorder, lent_launch *lent, const fyi_reach *reaches,
                             size_t count) {
    const fyi_command *inner = lent->list.commands[0];
    for (size_t i = 0; i < inner->launch.memory_count; i++) {
        fyi_reach *reach = &lent->reaches[i];
        reach->memory = (void **)&inner->launch.memories[i];
        for (const fyi_reach *given = reaches; given < reaches + count; given++)
            if (*given->memory == *reach->memory) {
                reach->bytes = given->bytes > reach->bytes ? given->bytes : reach->bytes;
                reach->is_written |= given->is_written;
            }
    }
    fyi_command outer = {FYI_COMMAND_ROUTINE, .label = inner->label, .owners = inner->owners,
                         .code = &lent->routine.resource,
                         .launch = {inner->launch.memories, inner->launch.memory_count}};
    return fyi_recorder_add(recorder, &outer);
}

fy_status fyi_call_launch(const fyi_call *call, const fyi_reach *reaches, size_t count,
                          fy_status (*launch)(fy_device *runner, void *context), void *context) {
    if (call->runner == call->device)
        return launch(call->runner, context);
    fyi_recorder *recorder = fyi_recorder_on(call->device);
    if (!recorder) {
        /* The thread may be recording on the runner, whose part this is not. */
        recorder = fyi_recorder_swap(NULL);
        fy_status status = lend(call->runner, reaches, count, launch, context);
        fyi_recorder_swap(recorder);
        call->device->counters.launches += status == FY_OK;
        return status;
    }
    FYI_TRY(fyi_device_ready(call->runner));
    lent_launch *lent = fyi_allocate_zeroed(1, sizeof *lent);
    if (!lent)
        return FY_ERR_MEMORY;
    fyi_commands own = recorder->list;
    recorder->list = (fyi_commands){call->runner};
    fy_status status = launch(call->runner, context);
    *lent = (lent_launch){{{call->device, hold_lent}, run_lent}, 1, recorder->list};
    recorder->list = own;
    if (status == FY_OK && lent->list.count > 0)
        status = record_lent(recorder, lent, reaches, count);
    hold_lent(&lent->routine.resource, false);
    return status;
}
