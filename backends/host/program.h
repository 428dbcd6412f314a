/* A job's instructions as steps over blocks: a loop for each, and a place for its value in a
 * worker's scratch memory. */
#ifndef FYI_HOST_PROGRAM_H
#define FYI_HOST_PROGRAM_H

#include "codegen/rows.h"
#include "codegen/tiling.h"
#include "host/step.h"

/* A value that is read or written where its operand lies. */
typedef struct fyi_direct {
    int value;
    int operand;
} fyi_direct;

/* A value whose next block is asked of memory, a part after each loop. */
typedef struct fyi_lookahead {
    int value;
    int part_bytes;
} fyi_lookahead;

typedef struct fyi_host_program {
    const fyi_job *job;
    const fyi_instruction_set *set;
    fyi_tiling tiling;
    /* Unless it is 0, a block's rows lie this far apart, as they do in every input. Those are then
     * read where they lie, and what is computed from the gaps between the rows is dropped. */
    int pitch;
    int spare_place;   /* a block for spreading a uniform result */
    int block_columns; /* fewer than a tile's only in a reduction across long rows */
    /* A reduction across rows fills this many neighbouring lanes together, in a room of so many
     * bytes. There is a room for each level of the tree over the bands, and one to spare. */
    int band;
    size_t band_bytes;
    int lanes_place;
    fyi_step combine;      /* of a reduction */
    fyi_step combine_four; /* the same for four values at once, if it has a loop */
    int direct_count;
    fyi_direct directs[FYI_MAX_OPERANDS];
    int ahead_count;
    fyi_lookahead ahead[FYI_MAX_OPERANDS];
    int slow_step; /* in a job that folds, the one that asks for all of them as it goes, or -1 */
    int active_count;
    int active[FYI_MAX_INSTRUCTIONS];       /* the values that each block gathers or computes */
    size_t scratch_bytes;                   /* for each worker */
    fyi_guard guards[FYI_MAX_INSTRUCTIONS]; /* only in a job that folds */
    fyi_step steps[FYI_MAX_INSTRUCTIONS];
} fyi_host_program;

/* Whether a value is a spread, which is held as FYI_RUN copies for each row of a block, or if that
 * has been turned, as one row for all. */
static inline bool fyi_host_repeats(const fyi_host_program *program, int value) {
    return program->job->instructions[value].action == FYI_SPREAD;
}

/* Whether the step of a computed value goes over all the elements of a block. */
static inline bool fyi_host_is_long(const fyi_host_program *program, int value) {
    const fyi_instruction *instruction = &program->job->instructions[value];
    return instruction->action == FYI_FOLD ||
           !(instruction->per_row || fyi_host_repeats(program, value));
}

/* Runs the job if it is one row too short to be worth a program, and tells whether it did. */
bool fyi_host_run_short_row(const fyi_instruction_set *set, const fyi_job *job);

/* `skips_gaps` leaves the pitch 0, as a part of a larger job must: others may be writing there. */
void fyi_host_prepare(fy_device *device, fyi_job *job, bool skips_gaps, fyi_host_program *program);

/* For all the workers that the program uses. The memory begins on a multiple of 64 bytes. */
size_t fyi_host_scratch_bytes(const fyi_host_program *program);
void fyi_host_run_program(const fyi_host_program *program, char *scratch);

extern const struct fyi_sequencer fyi_host_sequencer;

fy_status fyi_host_run_job(fy_device *device, fyi_job *job);

/* Runs an elementwise job on the calling thread alone, with scratch memory that is aligned to 64
 * bytes. The second gives a multiple of 64 that is enough for its program over any shape. */
void fyi_host_run_alone(fy_device *device, fyi_job *job, char *scratch);
size_t fyi_host_most_scratch(const fy_device *device, const fyi_job *job);

#endif
