/* How the host gets one value of a program: the loop for it, and running that loop. */
#ifndef FYI_HOST_STEP_H
#define FYI_HOST_STEP_H

#include "codegen/job.h"
#include "host/loops.h"

typedef struct fyi_step {
    fyi_loop loop; /* NULL for an input, and for the first of a pair */
    fyi_vector_function function;
    int bytes; /* of an element */
    int input_bytes[3];
    int inputs[3]; /* the first stands in for those that the loop does not read */
    int advances[3];
    int place;    /* in bytes; unused if the value is read or written where it lies */
    int output;   /* the operand that the loop writes directly, or -1 */
    bool uniform; /* the same in every element of a block, and held as FYI_RUN copies */
    bool direct;  /* an input that is read where it lies */
    bool lasting; /* an input that is gathered into a place of its own, as the next block may want
                     the same */
} fyi_step;

/* Sets all that comes before `advances`, for an instruction that has inputs. */
void fyi_step_choose_loop(fyi_step *step, const fyi_instruction_set *set, const fyi_job *job,
                          const fyi_instruction *instruction);

/* Makes `second` compute its input `which` too, if there is a loop for the two. */
bool fyi_step_pair(fyi_step *second, const fyi_instruction_set *set, const fyi_job *job,
                   const fyi_instruction *instruction, int which);

void fyi_step_run_with_tail(const fyi_step *step, const fyi_loop_call *call, int count);

static inline void fyi_step_run(const fyi_step *step, const fyi_loop_call *call, int count) {
    if (count > FYI_RUN && count % FYI_RUN > 4)
        fyi_step_run_with_tail(step, call, count);
    else
        step->loop(call, count);
}

#endif
