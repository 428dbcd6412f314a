/* How the host gets one value of a program: the loop for it, and running that loop. */
#ifndef FYI_HOST_STEP_H
#define FYI_HOST_STEP_H

#include "codegen/job.h"
#include "host/loops.h"

typedef struct fyi_step {
    fyi_loop loop; /* NULL for an input, and for a value that a joint loop makes on its way */
    fyi_vector_function function;
    int bytes; /* of an element */
    int input_bytes[FYI_LOOP_INPUTS];
    int inputs[FYI_LOOP_INPUTS]; /* the first stands in for those that the loop does not read */
    int advances[FYI_LOOP_INPUTS];
    bool forks;
    uint8_t links[3]; /* the fyi_link of each step that the loop takes, if all have one */
    int place;        /* in bytes; unused if the value is read or written where it lies */
    int output;       /* the operand that the loop writes directly, or -1 */
    bool uniform;     /* the same in every element of a block, and held as FYI_RUN copies */
    bool direct;      /* an input that is read where it lies */
    bool lasting; /* an input that is gathered into a place of its own, as the next block may want
                     the same */
} fyi_step;

/* The loop for an operation on `dtype`, and the function that it calls, if any. */
static inline fyi_loop fyi_loop_of(const fyi_instruction_set *set, fyi_operation operation,
                                   fy_dtype dtype, fyi_vector_function *function) {
    const fyi_operation_info *info = &fyi_operations[operation];
    bool is_library = info->function && !info->fast && fyi_kind_of(dtype) == FYI_KIND_REAL;
    *function = is_library ? fyi_host_find_vector_function(operation, dtype) : NULL;
    return *function ? set->library_loops[dtype == FY_F64][info->arity - 1]
                     : set->loops[dtype][operation];
}

/* Sets all that comes before `advances`, for an instruction that has inputs. */
void fyi_step_choose_loop(fyi_step *step, const fyi_instruction_set *set, const fyi_job *job,
                          const fyi_instruction *instruction);

/* Makes the step of `value` take on the work of the inputs that nothing else wants, as far as there
 * is a joint loop for that. `uses` counts each value's readers. */
void fyi_step_join(fyi_step *steps, int value, const fyi_instruction_set *set, const fyi_job *job,
                   const int *uses);

/* The step that combines `count` values of a reduction in order; it has no loop if there is none.
 */
fyi_step fyi_step_combining(const fyi_instruction_set *set, fyi_operation operation, fy_dtype dtype,
                            int count);

void fyi_step_run_over_input(const fyi_step *step, const fyi_loop_call *call, int count);

static inline bool fyi_step_is_over_input(const fyi_loop_call *call, int count) {
    const void *const *inputs = call->inputs;
    const void *out = call->out;
    return count > FYI_RUN && count % FYI_RUN != 0 &&
           (inputs[0] == out || inputs[1] == out || inputs[2] == out || inputs[3] == out);
}

/* The output may be an input of the same width. */
static inline void fyi_step_run(const fyi_step *step, const fyi_loop_call *call, int count) {
    if (fyi_step_is_over_input(call, count))
        fyi_step_run_over_input(step, call, count);
    else
        step->loop(call, count);
}

#endif
