#include "host/kept.h"

#include "base/hash.h"

#include <stdatomic.h>

#define PLACES 16
#define MOST_ELEMENTS 8192

/* With the instructions, these two hold all that the program of one tile in the cache follows from.
 * Addresses and scalars are read from the job as it runs. Neither has padding. */
typedef struct outline {
    int64_t block_bytes;
    int32_t rows;
    int32_t columns;
    int16_t instruction_count;
    int16_t input_count;
    int16_t operand_count;
    uint8_t reduction; /* its operation plus 1, or 0 */
    uint8_t in_place;
} outline;

typedef struct operand_outline {
    int64_t strides[2];
    int64_t value; /* of an output; an input's type and kind are in its instruction */
} operand_outline;

typedef struct place {
    fyi_host_program program;
    _Atomic(bool) is_lent;
    bool is_reusable;
    outline job;
    operand_outline operands[FYI_MAX_OPERANDS];
    fyi_instruction instructions[FYI_MAX_INSTRUCTIONS];
} place;

static place places[PLACES];

/* Leaves `given` there, and tells whether it was there already. */
static bool renew(void *kept, const void *given, size_t bytes) {
    bool is_same = memcmp(kept, given, bytes) == 0;
    if (!is_same)
        memcpy(kept, given, bytes);
    return is_same;
}

static bool renew_key(place *p, const outline *whole, const fyi_job *job) {
    bool is_same = renew(&p->job, whole, sizeof *whole);
    is_same &= renew(p->instructions, job->instructions,
                     (size_t)job->instruction_count * sizeof *job->instructions);
    for (int i = 0; i < job->operand_count; i++) {
        const fyi_operand *operand = &job->operands[i];
        operand_outline each = {{operand->strides[0], operand->strides[1]},
                                i < job->input_count ? 0 : operand->value};
        is_same &= renew(&p->operands[i], &each, sizeof each);
    }
    return is_same;
}

const fyi_host_program *fyi_host_borrow_program(fy_device *device, fyi_job *job) {
    if (job->rank > 2 || fyi_job_size(job) > MOST_ELEMENTS)
        return NULL;
    const outline whole = {device->tuning.block_bytes,
                           (int32_t)job->shape[0],
                           (int32_t)job->shape[1],
                           (int16_t)job->instruction_count,
                           (int16_t)job->input_count,
                           (int16_t)job->operand_count,
                           (uint8_t)(job->reduces ? job->combine + 1 : 0),
                           job->in_place};
    place *p = &places[fyi_hash(&whole, sizeof whole) % PLACES];
    if (atomic_exchange(&p->is_lent, true))
        return NULL;
    fyi_host_program *program = &p->program;
    if (renew_key(p, &whole, job) && p->is_reusable && program->set == device->state) {
        program->job = job;
        /* Turning a job is its own inverse. */
        fyi_untile(job, &program->tiling);
    } else {
        fyi_host_prepare(device, job, false, program);
        p->is_reusable = program->tiling.tiles == 1 && program->tiling.cached;
    }
    return program;
}

void fyi_host_return_program(const fyi_host_program *program) {
    atomic_store_explicit(&((place *)program)->is_lent, false, memory_order_release);
}
