/* The interpreter kernel of a device that compiles. It comes in parts, by class of type, so that
 * each compiles quickly; a part is a set of these bits, and any part moves elements of all types.
 */
#ifndef FYI_INTERPRETER_PARTS_H
#define FYI_INTERPRETER_PARTS_H

#include "codegen/job.h"
#include "kernel/cache.h"

enum {
    FYI_PART_F32 = 1, /* with f16 and bf16 */
    FYI_PART_F64 = 2,
    FYI_PART_INDICES = 4, /* i32 and i64 */
    FYI_PART_INTEGERS = 8,
    FYI_PART_COMPLEX = 16, /* of the part's real types */
    FYI_PART_COSTLY = 32,  /* their rarer and longer functions */
    FYI_PART_SPECIAL = 64, /* their special functions */
    FYI_PART_COUNT = 128
};

/* The least part that runs the job. */
uint32_t fyi_part_needed(const fyi_job *job);

/* The key is a FYI_PART_KEY that outlasts the request. */
fyi_kernel_request fyi_part_request(const fy_device *device, const uint32_t *key);
#define FYI_PART_KEY(device, part) \
    ((const uint32_t[]){'I', part, (uint32_t)(device)->tuning.group_size})

#endif
