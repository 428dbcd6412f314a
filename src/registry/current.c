/* The default device, each thread's current one, and forcing the CPU. */
#include "registry/current.h"

#include "platform/config.h"
#include "registry/registry.h"
#include "registry/select.h"

#define MAX_PUSHES 128

enum {
    AS_CONFIGURED,
    FORCED,
    NOT_FORCED
};

static atomic_int forcing;
static _Atomic(fy_device *) default_device;

/* The top is the current device; NULL stands for the default. */
static _Thread_local fy_device *stack[MAX_PUSHES + 1];
static _Thread_local int depth;

/* Each fy_shutdown begins an era, and a thread clears its stack when it finds itself in a new one.
 */
static atomic_uint era;
static _Thread_local unsigned era_of_stack;

void fyi_forget_current_devices(void) {
    default_device = NULL;
    era++;
}

static fy_device **top(void) {
    unsigned now = atomic_load_explicit(&era, memory_order_relaxed);
    if (era_of_stack != now) {
        era_of_stack = now;
        for (int i = 0; i <= depth; i++)
            stack[i] = NULL;
    }
    return &stack[depth];
}

void fy_set_force_cpu(bool force) {
    forcing = force ? FORCED : NOT_FORCED;
}

bool fy_is_cpu_forced(void) {
    int setting = forcing;
    return setting == AS_CONFIGURED ? fyi_config()->force_cpu : setting == FORCED;
}

fy_device *fy_device_default(void) {
    if (fy_is_cpu_forced())
        return fyi_device_select("cpu", NULL);
    fy_device *device = default_device;
    /* After a fork the choice is made afresh, so that a list can go on to "cpu". */
    if (device && !fyi_device_is_inherited(device))
        return device;
    const char *name = fyi_config()->device;
    device = fyi_device_select(name ? name : "auto", NULL);
    if (!device && name)
        fyi_set_error(fy_error_code(), "the default device (FERRY_DEVICE or fy_configure): %s",
                      fy_error_message());
    if (device && !fy_is_cpu_forced())
        default_device = device;
    return device;
}

fy_device *fy_device_current(void) {
    fy_device *device = *top();
    return device && !fy_is_cpu_forced() ? device : fy_device_default();
}

/* Asking for one device should not open the GPU that "auto" stands for. */
static fy_device *peek_current(void) {
    if (*top())
        return *top();
    if (!fyi_config()->device)
        return fyi_numbered_device(FYI_DEVICE_GPU, 0);
    fyi_error earlier;
    fyi_error_save(&earlier);
    fy_device *device = fy_device_default();
    fyi_error_restore(&earlier);
    return device;
}

fy_device *fy_device_get(const char *name) {
    return fyi_device_select(name, peek_current);
}

static fy_status admit(const char *operation, fy_device *device) {
    if (!fyi_present(operation, device))
        return fyi_last_failure();
    fy_status status = fyi_device_admit(device);
    return status == FY_OK ? FY_OK : fyi_fail(status, "%s: %s", operation, fy_error_message());
}

fy_status fy_device_set_current(fy_device *device) {
    FYI_TRY(admit("device_set_current", device));
    *top() = device;
    return FY_OK;
}

fy_status fy_device_push(fy_device *device) {
    FYI_TRY(admit("device_push", device));
    if (depth == MAX_PUSHES)
        return fyi_fail(FY_ERR_ARGUMENT, "device_push: %d pushes are open already", MAX_PUSHES);
    top()[1] = device;
    depth++;
    return FY_OK;
}

fy_status fy_device_pop(void) {
    if (depth == 0)
        return fyi_fail(FY_ERR_ARGUMENT, "device_pop: this thread has pushed no device");
    depth--;
    return FY_OK;
}
