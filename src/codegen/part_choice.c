#include "codegen/part_choice.h"

#include "kernel/hot.h"
#include "trace/log.h"

#include <stdlib.h>

#define CLASSES (FYI_PART_F32 | FYI_PART_F64 | FYI_PART_INDICES | FYI_PART_INTEGERS)
/* The special functions are left out, as few programs should wait for them to compile. */
#define WHOLE (CLASSES | FYI_PART_COMPLEX | FYI_PART_COSTLY)

fy_status fyi_part_choice_open(fy_device *device) {
    device->part_choice = fyi_allocate_zeroed(1, sizeof *device->part_choice);
    return device->part_choice ? FY_OK : FY_ERR_MEMORY;
}

void fyi_part_choice_close(fy_device *device) {
    free(device->part_choice);
}

/* Few jobs mix more than two classes, and there are many ways to do so. */
static uint32_t usual_part(uint32_t needs) {
    uint32_t others = needs & CLASSES;
    for (int i = 0; i < 2; i++)
        others &= others - 1;
    return others ? WHOLE | needs : needs;
}

/* A large part that the device has used already, or else the one most likely to serve again. */
static uint32_t choose(const fy_device *device, const fyi_job *job, uint32_t needs) {
    uint32_t last = device->part_choice->last;
    if (last != 0 && (needs & ~last) == 0)
        return last;
    for (uint32_t part = FYI_PART_COUNT - 1; part > 0; part--)
        if ((needs & ~part) == 0 && device->part_choice->used[part])
            return part;
    if (needs == 0)
        return fyi_job_widest_value(job) >= 8 && device->capabilities.fp64 ? FYI_PART_F64
                                                                           : FYI_PART_F32;
    return usual_part(needs);
}

/* Jobs that take turns between two parts cannot share a launch, until one that serves both is hot.
 * No job needs that one, so its failure is no job's. */
static void change_to(fy_device *device, uint32_t part) {
    struct fyi_part_choice *choice = device->part_choice;
    uint32_t both = usual_part(atomic_exchange(&choice->last, part) | part);
    choice->used[part] = true;
    if (both == part || device->compile_mode == FY_COMPILE_NEVER || choice->failed[both])
        return;
    const uint32_t *key = FYI_PART_KEY(device, both);
    fyi_kernel_request request = fyi_part_request(device, key);
    fyi_kernel *kernel;
    fyi_error before;
    fyi_error_save(&before);
    int64_t work = fyi_launch_work(device, true) + 1;
    if (fyi_kernel_if_hot(device, &request, work, &kernel) != FY_OK)
        choice->failed[both] = true;
    else if (kernel)
        choice->used[both] = true;
    fyi_kernel_release(kernel);
    fyi_error_restore(&before);
}

/* A driver that cannot compile so large a kernel may still compile the job's own. */
static fy_status compile_or_do_without(fy_device *device, uint32_t part,
                                       const fyi_kernel_request *request, fyi_kernel **kernel) {
    fyi_error before;
    fyi_error_save(&before);
    *kernel = fyi_kernel_acquire(device, request);
    if (*kernel || fyi_last_failure() != FY_ERR_COMPILE)
        return *kernel ? FY_OK : fyi_last_failure();
    fyi_log(FY_LOG_WARNING, "%s: compiling jobs in place of the interpreter: %s", device->name,
            fy_error_message());
    fyi_error_restore(&before);
    device->part_choice->failed[part] = true;
    return FY_OK;
}

fy_status fyi_part_acquire(fy_device *device, const fyi_job *job, fyi_piece *piece,
                           fyi_kernel **kernel) {
    const struct fyi_part_choice *choice = device->part_choice;
    piece->needs = fyi_part_needed(job);
    uint32_t part = piece->serves = choose(device, job, piece->needs);
    const uint32_t *key = FYI_PART_KEY(device, part);
    fyi_kernel_request request = fyi_part_request(device, key);
    bool is_used = choice->used[part];
    *kernel = NULL;
    if (!is_used && choice->failed[part])
        return FY_OK;
    if (part == choice->last || device->compile_mode == FY_COMPILE_NEVER) {
        if (!(*kernel = fyi_kernel_acquire(device, &request)))
            return fyi_last_failure();
    } else if (is_used || ((part & WHOLE) != WHOLE && piece->work < device->tuning.hot_work)) {
        FYI_TRY(compile_or_do_without(device, part, &request, kernel));
    } else {
        *kernel = fyi_kernel_find_or_load(device, &request);
    }
    if (*kernel && part != choice->last)
        change_to(device, part);
    return FY_OK;
}
