/* The "cpu" device: host memory, and loops built into the library. */
#include "backends.h"
#include "host/blas.h"
#include "host/kernel_files.h"
#include "host/lapack.h"
#include "host/launch.h"
#include "host/program.h"
#include "host/workers.h"

#include <ferry/memory.h>

#include <stdio.h>
#include <string.h>

#define COPY_TASK_BYTES ((size_t)1 << 20)

static fy_status list(void (*add)(fy_device *device)) {
    fy_device *host = fyi_device_new(&fyi_host_backend);
    if (!host)
        return FY_ERR_MEMORY;
    const fyi_instruction_set *set = fyi_host_instruction_set();
    uint64_t memory = fyi_physical_memory();
    host->state = (void *)set;
    host->capabilities =
        (fyi_capabilities){.host_memory = true,
                           .fp64 = true,
                           .compute_units = fyi_worker_count(),
                           .max_group_size = 1,
                           .argument_bytes = SIZE_MAX,
                           .memory_bytes = memory,
                           .max_allocation = memory < SIZE_MAX / 2 ? memory : SIZE_MAX / 2};
    host->tuning.vector_bytes = set->vector_bytes;
    fyi_identity *identity = &host->identity;
    identity->family = FYI_FAMILY_HOST;
    identity->is_cpu = true;
    fyi_processor_names(identity->name, sizeof identity->name, identity->vendor,
                        sizeof identity->vendor);
    snprintf(identity->platform, sizeof identity->platform, "Ferry");
    snprintf(identity->driver_version, sizeof identity->driver_version, "%s", fy_version());
    snprintf(identity->architecture, sizeof identity->architecture, "%s", set->name);
    add(host);
    return FY_OK;
}

static fy_status open_device(fy_device *device) {
    (void)device;
    return FY_OK;
}

static fy_status close_device(fy_device *device) {
    (void)device;
    fyi_workers_stop();
    return FY_OK;
}

static fy_status allocate(fy_device *device, size_t bytes, void **memory) {
    (void)device;
    *memory = fyi_pages_allocate(bytes);
    return *memory ? FY_OK : fyi_fail(FY_ERR_MEMORY, "the system refused %zu bytes", bytes);
}

static void release(fy_device *device, void *memory, size_t bytes) {
    (void)device;
    fyi_pages_free(memory, bytes);
}

static uint64_t free_memory(fy_device *device) {
    (void)device;
    return fyi_available_memory();
}

typedef struct copy {
    char *to;
    const char *from;
    size_t bytes;
    size_t piece;
} copy;

static void copy_piece(void *context, int64_t task, int worker) {
    const copy *c = context;
    size_t start = (size_t)task * c->piece;
    (void)worker;
    memmove(c->to + start, c->from + start,
            c->bytes - start < c->piece ? c->bytes - start : c->piece);
}

/* The caller's memory may overlap a tensor that wraps it. */
static fy_status copy_bytes(void *to, const void *from, size_t bytes) {
    uintptr_t distance = (uintptr_t)to > (uintptr_t)from ? (uintptr_t)to - (uintptr_t)from
                                                         : (uintptr_t)from - (uintptr_t)to;
    size_t piece = bytes <= COPY_TASK_BYTES || distance < bytes
                       ? bytes
                       : bytes / (size_t)fyi_worker_count() + 1;
    fyi_run_tasks((int64_t)((bytes + piece - 1) / piece), copy_piece,
                  &(copy){to, from, bytes, piece});
    return FY_OK;
}

static fy_status write_memory(fy_device *device, fyi_address to, const void *data, size_t bytes) {
    (void)device;
    return copy_bytes((char *)to.memory + to.offset, data, bytes);
}

static fy_status read_memory(fy_device *device, fyi_address from, void *data, size_t bytes) {
    (void)device;
    return copy_bytes(data, (char *)from.memory + from.offset, bytes);
}

static void *built_in_kernel(const struct fyi_kernel_family *family, const char *file,
                             const char *entry, fy_dtype dtype, int vector_bytes) {
    return (void *)fyi_host_find_entry(family, file, entry, dtype, vector_bytes);
}

const fyi_backend fyi_host_backend = {
    .name = "host",
    .list = list,
    .open = open_device,
    .close = close_device,
    .allocate = allocate,
    .free = release,
    .free_memory = free_memory,
    .write = write_memory,
    .read = read_memory,
    .run_job = fyi_host_run_job,
    .built_in_kernel = built_in_kernel,
    .launch = fyi_host_launch,
    .sequencer = &fyi_host_sequencer,
    .gemm = fyi_blas_gemm,
    .gemm_provider = fyi_blas_provider,
    .gemm_declines = fyi_blas_declines,
    .factor = fyi_lapack_factor,
    .factor_library = fyi_lapack_tuned,
};
