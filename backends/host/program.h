/* A job's instructions as steps over blocks: a loop for each, and a place for its value in a
 * worker's scratch memory. */
#ifndef FYI_HOST_PROGRAM_H
#define FYI_HOST_PROGRAM_H

#include "codegen/tiling.h"
#include "host/loops.h"

typedef struct fyi_step {
    fyi_loop loop; /* NULL for an input */
    fyi_vector_function function;
    int place;    /* in bytes; unused if the value is read or written where it lies */
    int output;   /* the operand that the loop writes directly, or -1 */
    bool uniform; /* the same in every element of a block, and held as FYI_RUN copies */
    bool direct;  /* an input that is read where it lies */
} fyi_step;

typedef struct fyi_host_program {
    const fyi_job *job;
    const fyi_instruction_set *set;
    fyi_tiling tiling;
    int spare_place; /* a block for spreading a uniform result */
    int lanes_place;
    int prefetch_parts; /* 0 for a job that fits the caches */
    int stream_count;
    int streams[FYI_MAX_OPERANDS]; /* the values that are read where they lie */
    size_t scratch_bytes;          /* for each worker */
    fyi_step steps[FYI_MAX_INSTRUCTIONS];
} fyi_host_program;

/* Sets the step's loop and function, for an instruction that has inputs. */
void fyi_host_choose_loop(const fyi_instruction_set *set, const fyi_job *job,
                          const fyi_instruction *instruction, fyi_step *step);

/* Runs the job if it is one row too short to be worth a program, and tells whether it did. */
bool fyi_host_run_short_row(const fyi_instruction_set *set, const fyi_job *job);

void fyi_host_prepare(fy_device *device, fyi_job *job, fyi_host_program *program);

fy_status fyi_host_run_job(fy_device *device, fyi_job *job);

#endif
