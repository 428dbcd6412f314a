/* Lets a suite make the kernels of another vendor's GPU, at the speed of the CUDA stand-in. A suite
 * needs true results to reach all its kernels, and PoCL would take a second to compile each.
 *
 * The twin is the test driver's device whose name holds FERRY_TEST_TWIN. The stand-in's cards take
 * its capabilities and tuning, so work is planned as for it. Each kernel that they compile is then
 * written a second time, for the twin, and recorded. So is each kernel of a suite that runs on the
 * twin itself. The linker's --wrap leads two calls here. */
#include "journal.h"

#include "backends.h"
#include "kernel/cache.h"
#include "kernel/prune.h"

#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
fy_status __real_fyi_cuda_list(void (*add)(fy_device *device));
fy_status __wrap_fyi_cuda_list(void (*add)(fy_device *device));
fyi_kernel *__real_fyi_kernel_acquire(fy_device *device, const fyi_kernel_request *request);
fyi_kernel *__wrap_fyi_kernel_acquire(fy_device *device, const fyi_kernel_request *request);

static fy_device *twin;
static void (*add_to_registry)(fy_device *device);

static bool is_twin(const fy_device *device) {
    const char *name = getenv("FERRY_TEST_TWIN");
    return name && strstr(device->identity.name, name) && !device->identity.has_generic_driver;
}

static void keep_twin(fy_device *device) {
    if (is_twin(device)) {
        device->tuning = fyi_tuning_complete(device, device->tuning);
        twin = device;
    }
}

/* Memory stays within what the stand-in has. */
static void add_posing(fy_device *card) {
    fyi_capabilities own = card->capabilities;
    card->capabilities = twin->capabilities;
    card->capabilities.memory_bytes = own.memory_bytes;
    card->capabilities.max_allocation = own.max_allocation;
    card->tuning = twin->tuning;
    add_to_registry(card);
}

fy_status __wrap_fyi_cuda_list(void (*add)(fy_device *device)) {
    if (!twin)
        fyi_opencl_backend.list(keep_twin);
    if (!twin)
        return fyi_fail(FY_ERR_UNAVAILABLE, "no OpenCL device is named like FERRY_TEST_TWIN");
    add_to_registry = add;
    return __real_fyi_cuda_list(add_posing);
}

static void record(const fy_device *card, const fyi_kernel_request *request) {
    const fy_device *target = is_twin(card) ? card : twin;
    /* Some tests change the tuning. */
    fy_device copy = {target->backend, target->state, card->capabilities, target->identity,
                      card->tuning};
    fyi_text source = {0};
    request->write_source(&source, &copy, request->context);
    fyi_source_prune(&source, 0, &copy);
    if (source.failed)
        abort();
    /* The thread that compiles in the background has only the text that was written for the card.
     */
    if (!strstr(source.data, "__global__ void"))
        journal_build(journal_source(source.data, "cl"), target->backend->compiler_options(target));
    fyi_text_free(&source);
}

fyi_kernel *__wrap_fyi_kernel_acquire(fy_device *device, const fyi_kernel_request *request) {
    if (device->backend != &fyi_cuda_backend && !is_twin(device))
        return __real_fyi_kernel_acquire(device, request);
    uint64_t before = device->counters.compilations + device->counters.cache_loads;
    fyi_kernel *kernel = __real_fyi_kernel_acquire(device, request);
    bool is_new = device->counters.compilations + device->counters.cache_loads != before;
    /* Ferry launches no kernel that outgrows local memory, and a test writes one to see that. */
    if (kernel && is_new &&
        fyi_kernel_limits(kernel)->local_bytes <= device->capabilities.local_bytes)
        record(device, request);
    return kernel;
}
/* NOLINTEND(bugprone-reserved-identifier) */
