/* "cpu" has no compiler, so it lends its memory to a driver's device that is the same processor. */
#include "registry/registry.h"
#include "user/call.h"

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

fy_status fyi_call_launch(const fyi_call *call, const fyi_reach *reaches, size_t count,
                          fy_status (*launch)(fy_device *runner, void *context), void *context) {
    fy_device *runner = call->runner;
    if (runner == call->device)
        return launch(runner, context);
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
    call->device->counters.launches += status == FY_OK;
    return status;
}
