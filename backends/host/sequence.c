/* Jobs that run many times, with their programs prepared once. A job of a few tiles is unrolled
 * further, into the very calls of loops that interpret.c would make, with their addresses. */
#include "host/program.h"

#include "device/sequencer.h"
#include "host/rows.h"

#include <stdlib.h>
#include <string.h>

/* Beyond these, the work hides the cost of walking the program. */
#define MOST_TILES 16
#define MOST_CALLS 128
#define MOST_SCRATCH_BYTES 32768

typedef enum call_kind {
    LOOP,
    LOOP_OVER_INPUT,
    GATHER,
    SCATTER,
    FOLD
} call_kind;

typedef struct call {
    call_kind kind;
    int count; /* of elements, or of a move's or a fold's columns */
    union {
        fyi_loop loop;
        const fyi_step *step;
        fyi_gather gather;
        fyi_scatter scatter;
        fyi_fold fold;
    };
    union {
        fyi_loop_call arguments;
        struct {
            void *to;
            const void *from;
            int rows;
            int64_t row_stride;
            int64_t column_stride;
        };
    };
} call;

typedef struct prepared {
    call *calls; /* NULL unless it is unrolled */
    int call_count;
    char *numbers; /* each scalar, spread as the loops read it */
    fyi_job *job;  /* a copy, whose axes the program has ordered */
    fyi_host_program *program;
} prepared;

typedef struct sequence {
    size_t count;
    char *scratch; /* for whichever job runs; it begins on a cache line */
    void *scratch_block;
    prepared jobs[];
} sequence;

typedef struct unrolling {
    const prepared *job;
    int count;
    call calls[MOST_CALLS];
    char *values[FYI_MAX_INSTRUCTIONS];
    int64_t top; /* the tile */
    int64_t left;
    int rows;
    int columns;
} unrolling;

static bool can_unroll(const fyi_host_program *program) {
    const fyi_job *job = program->job;
    const fyi_tiling *tiling = &program->tiling;
    for (int i = 0; i < job->instruction_count; i++)
        if (job->instructions[i].action == FYI_INDEX || job->instructions[i].action > FYI_APPLY)
            return false;
    int64_t calls = tiling->tiles * (program->active_count + 2 * job->operand_count);
    bool is_one_fold = tiling->walk == FYI_WALK_ALONG && job->shape[job->rank - 1] <= FY_SEGMENT;
    return job->rank == 2 && (tiling->walk == FYI_WALK_MAP || is_one_fold) && tiling->tasks == 1 &&
           tiling->tiles <= MOST_TILES && calls <= MOST_CALLS && !tiling->streaming &&
           program->scratch_bytes <= MOST_SCRATCH_BYTES;
}

static char *corner(const unrolling *u, const fyi_operand *operand) {
    int64_t at = operand->offset + u->top * operand->strides[0] + u->left * operand->strides[1];
    return (char *)operand->memory + at * (int64_t)fy_dtype_size(operand->dtype);
}

static call *add_move(unrolling *u, call_kind kind, void *to, const void *from,
                      const fyi_operand *operand) {
    u->calls[u->count] = (call){kind,
                                u->columns,
                                .to = to,
                                .from = from,
                                .rows = u->rows,
                                .row_stride = operand->strides[0],
                                .column_stride = operand->strides[1]};
    return &u->calls[u->count++];
}

static void unroll_step(unrolling *u, int value) {
    const fyi_host_program *program = u->job->program;
    const fyi_step *step = &program->steps[value];
    int count = u->rows * u->columns;
    if (!step->loop) {
        const fyi_job *job = program->job;
        const fyi_operand *input = &job->operands[job->instructions[value].inputs[0]];
        call *move = add_move(u, GATHER, u->values[value], corner(u, input), input);
        move->gather = program->set->moves[input->dtype]->gather;
        if (step->uniform) {
            move->rows = 1;
            move->count = (int)fyi_min(count, FYI_RUN);
        }
        return;
    }
    call *c = &u->calls[u->count++];
    *c = (call){LOOP, step->uniform && count > FYI_RUN ? FYI_RUN : count, .loop = step->loop,
                .arguments = {.out = u->values[value], .function = step->function}};
    for (int k = 0; k < FYI_LOOP_INPUTS; k++) {
        c->arguments.inputs[k] = u->values[step->inputs[k]];
        c->arguments.advances[k] = step->advances[k];
    }
    if (fyi_step_is_over_input(&c->arguments, c->count)) {
        c->kind = LOOP_OVER_INPUT;
        c->step = step;
    }
}

static void unroll_output(unrolling *u, int index, char *spare) {
    const fyi_host_program *program = u->job->program;
    const fyi_operand *output = &program->job->operands[index];
    const fyi_type_moves *moves = program->set->moves[output->dtype];
    const char *values = u->values[output->value];
    if (program->steps[output->value].output == index)
        return;
    if (program->steps[output->value].uniform) {
        u->calls[u->count++] = (call){GATHER,      u->rows * u->columns, .gather = moves->gather,
                                      .to = spare, .from = values,       .rows = 1};
        values = spare;
    }
    call *last =
        add_move(u, program->job->reduces ? FOLD : SCATTER, corner(u, output), values, output);
    if (program->job->reduces)
        last->fold = fyi_host_find_fold(program->set, program->job->combine, output->dtype);
    else
        last->scatter = moves->scatter;
}

static void unroll(unrolling *u, char *scratch) {
    const fyi_host_program *program = u->job->program;
    const fyi_job *job = program->job;
    char *number = u->job->numbers;
    for (int value = 0; value < job->instruction_count; value++) {
        const fyi_instruction *instruction = &job->instructions[value];
        u->values[value] = scratch + program->steps[value].place;
        if (instruction->action != FYI_SCALAR)
            continue;
        fyi_element element;
        size_t size = fy_dtype_size(instruction->dtype);
        memcpy(&element, &job->scalars[instruction->inputs[0]], size);
        program->set->moves[instruction->dtype]->gather(number, &element, 1, FYI_RUN, 0, 0);
        u->values[value] = number;
        number += FYI_RUN * size;
    }
    u->count = 0;
    for (u->top = 0; u->top < job->shape[0]; u->top += program->tiling.tile_rows)
        for (u->left = 0; u->left < job->shape[1]; u->left += u->columns) {
            u->rows = (int)fyi_min(program->tiling.tile_rows, job->shape[0] - u->top);
            u->columns = (int)fyi_min(program->tiling.tile_columns, job->shape[1] - u->left);
            for (int i = 0; i < program->direct_count; i++)
                u->values[program->directs[i].value] =
                    corner(u, &job->operands[program->directs[i].operand]);
            for (int i = 0; i < program->active_count; i++)
                unroll_step(u, program->active[i]);
            for (int i = job->input_count; i < job->operand_count; i++)
                unroll_output(u, i, scratch + program->spare_place);
        }
}

/* The calls are as many whatever the memory, so only the first time allocates. */
static fy_status write_calls(const sequence *s, prepared *p) {
    if (!p->numbers)
        return FY_OK;
    unrolling u;
    u.job = p;
    unroll(&u, s->scratch);
    p->call_count = u.count;
    if (!p->calls && !(p->calls = fyi_allocate_zeroed((size_t)u.count + 1, sizeof(call))))
        return FY_ERR_MEMORY;
    memcpy(p->calls, u.calls, (size_t)u.count * sizeof(call));
    return FY_OK;
}

static fy_status prepare_job(fy_device *device, const fyi_command *command, prepared *p) {
    p->job = fyi_allocate(command->launch.argument_bytes);
    if (!p->job)
        return FY_ERR_MEMORY;
    fyi_host_program program;
    /* Unrolled calls take the rows of a block to be packed. */
    memcpy(p->job, command->launch.arguments, command->launch.argument_bytes);
    fyi_host_prepare(device, p->job, true, &program);
    bool unrolls = can_unroll(&program);
    if (!unrolls) {
        memcpy(p->job, command->launch.arguments, command->launch.argument_bytes);
        fyi_host_prepare(device, p->job, false, &program);
    }
    size_t bytes = (size_t)((char *)(program.steps + p->job->instruction_count) - (char *)&program);
    if (!(p->program = fyi_allocate(bytes)))
        return FY_ERR_MEMORY;
    memcpy(p->program, &program, bytes);
    if (!unrolls)
        return FY_OK;
    p->numbers = fyi_allocate(((size_t)p->job->scalar_words * FYI_RUN + 1) * sizeof(uint64_t));
    return p->numbers ? FY_OK : FY_ERR_MEMORY;
}

static void release(fy_device *device, void *context) {
    sequence *s = context;
    (void)device;
    for (prepared *p = s->jobs; p < s->jobs + s->count; p++) {
        free(p->calls);
        free(p->numbers);
        free(p->program);
        free(p->job);
    }
    free(s->scratch_block);
    free(s);
}

static fy_status prepare_jobs(fy_device *device, fyi_command *const *commands, sequence *s) {
    size_t most = 0;
    for (size_t i = 0; i < s->count; i++) {
        FYI_TRY(prepare_job(device, commands[i], &s->jobs[i]));
        size_t bytes = fyi_host_scratch_bytes(s->jobs[i].program);
        most = bytes > most ? bytes : most;
    }
    if (!(s->scratch_block = fyi_allocate(most + 64)))
        return FY_ERR_MEMORY;
    s->scratch = (char *)s->scratch_block + (0 - (uintptr_t)s->scratch_block) % 64;
    for (size_t i = 0; i < s->count; i++)
        FYI_TRY(write_calls(s, &s->jobs[i]));
    return FY_OK;
}

static fy_status prepare(fy_device *device, size_t count, fyi_command *const *commands,
                         void **made) {
    sequence *s = fyi_allocate_zeroed(1, sizeof *s + count * sizeof *s->jobs);
    if (!s)
        return FY_ERR_MEMORY;
    s->count = count;
    fy_status status = prepare_jobs(device, commands, s);
    if (status == FY_OK)
        *made = s;
    else
        release(device, s);
    return status;
}

static fy_status update(fy_device *device, void *context, size_t index,
                        const fyi_command *command) {
    sequence *s = context;
    const fyi_job *job = command->launch.arguments;
    (void)device;
    for (int i = 0; i < job->operand_count; i++)
        s->jobs[index].job->operands[i].memory = job->operands[i].memory;
    return write_calls(s, &s->jobs[index]);
}

static fy_status run(fy_device *device, void *context) {
    const sequence *s = context;
    (void)device;
    for (const prepared *p = s->jobs, *last = p + s->count; p < last; p++) {
        if (!p->calls) {
            fyi_host_run_program(p->program, s->scratch);
            continue;
        }
        for (const call *c = p->calls, *end = c + p->call_count; c < end; c++)
            if (c->kind == LOOP)
                c->loop(&c->arguments, c->count);
            else if (c->kind == GATHER)
                c->gather(c->to, c->from, c->rows, c->count, c->row_stride, c->column_stride);
            else if (c->kind == SCATTER)
                c->scatter(c->to, c->from, c->rows, c->count, c->row_stride, c->column_stride, 0);
            else if (c->kind == FOLD)
                c->fold(c->to, c->row_stride, c->from, c->rows, c->count);
            else
                fyi_step_run_over_input(c->step, &c->arguments, c->count);
    }
    return FY_OK;
}

const fyi_sequencer fyi_host_sequencer = {FYI_COMMAND_JOB, prepare, update, run, release};
