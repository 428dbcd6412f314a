/* Running a job on the host, a block at a time. kernels/fused/cpu.h is the same walk, compiled. */
#include "host/program.h"

#include "dialect/host.h"
#include "host/workers.h"

#include "common.h"
#include "fused/tile.h"

#include <stdlib.h>

#define STACK_SCRATCH_BYTES 16384

typedef struct run {
    const fyi_host_program *program;
    char *scratch;
} run;

/* One worker's progress through a task. */
typedef struct cursor {
    const fyi_host_program *program;
    const fyi_job *job;
    char *scratch;
    int64_t origin[FY_MAX_RANK];
    int rows;
    int columns;
    char *values[FYI_MAX_INSTRUCTIONS];
} cursor;

static int64_t row_stride(const cursor *c, const fyi_operand *operand) {
    return operand->strides[c->job->rank - 2];
}

static int64_t column_stride(const cursor *c, const fyi_operand *operand) {
    return operand->strides[c->job->rank - 1];
}

static int64_t position(const cursor *c, const fyi_operand *operand, int row, int segmented) {
    return fy_tile_offset(c->origin, operand->offset, operand->strides, c->job->rank, segmented) +
           row * row_stride(c, operand);
}

static char *address(const cursor *c, const fyi_operand *operand, int row, int segmented) {
    return (char *)operand->memory +
           position(c, operand, row, segmented) * (int64_t)fy_dtype_size(operand->dtype);
}

static void fetch(cursor *c, int value, int row, int height) {
    const fyi_step *step = &c->program->steps[value];
    const fyi_operand *operand = &c->job->operands[c->job->instructions[value].inputs[0]];
    const fyi_type_moves *moves = c->program->set->moves[operand->dtype];
    if (step->direct)
        c->values[value] = address(c, operand, row, -1);
    else if (step->uniform)
        moves->gather(c->values[value], address(c, operand, row, -1), 1, FYI_RUN, 0, 0);
    else if (operand->memory)
        moves->gather(c->values[value], address(c, operand, row, -1), height, c->columns,
                      row_stride(c, operand), column_stride(c, operand));
    else
        moves->count(c->values[value], position(c, operand, row, -1), height, c->columns,
                     row_stride(c, operand), column_stride(c, operand));
}

/* Memory would be idle while the steps work in the cache, so after each loop the interpreter asks
 * for another part of the inputs' next block. */
static void prefetch_part(const cursor *c, int count, int part) {
    const fyi_host_program *program = c->program;
    for (int i = 0; i < program->stream_count; i++) {
        int value = program->streams[i];
        int bytes = count * (int)fy_dtype_size(c->job->instructions[value].dtype);
        int share = (bytes / program->prefetch_parts + 63) / 64 * 64;
        for (int at = part * share; at < (part + 1) * share && at < bytes; at += 64)
            fy_prefetch(c->values[value], bytes + at);
    }
}

static void compute_block(cursor *c, int row, int height) {
    const fyi_job *job = c->job;
    const fyi_step *steps = c->program->steps;
    int count = height * c->columns;
    int part = 0;
    for (int i = 0; i < c->program->stream_count; i++)
        fetch(c, c->program->streams[i], row, height);
    for (int value = 0; value < job->instruction_count; value++) {
        const fyi_instruction *instruction = &job->instructions[value];
        const fyi_step *step = &steps[value];
        if (!step->loop) {
            if (instruction->action != FYI_SCALAR && !step->direct)
                fetch(c, value, row, height);
            continue;
        }
        if (step->output >= 0)
            c->values[value] = address(c, &job->operands[step->output], row, -1);
        fyi_loop_call call = {.out = c->values[value], .function = step->function};
        for (int i = 0; i < 3; i++) {
            int input = instruction->inputs[i < instruction->input_count ? i : 0];
            call.inputs[i] = c->values[input];
            call.advances[i] = steps[input].uniform ? 0 : FYI_RUN;
        }
        step->loop(&call, step->uniform && count > FYI_RUN ? FYI_RUN : count);
        if (part < c->program->prefetch_parts)
            prefetch_part(c, count, part++);
    }
}

static void map_tile(cursor *c) {
    compute_block(c, 0, c->rows);
    for (int i = c->job->input_count; i < c->job->operand_count; i++) {
        const fyi_operand *output = &c->job->operands[i];
        const fyi_step *step = &c->program->steps[output->value];
        const fyi_type_moves *moves = c->program->set->moves[output->dtype];
        if (step->output == i)
            continue;
        const char *values = c->values[output->value];
        if (step->uniform) {
            moves->gather(c->scratch + c->program->spare_place, values, 1, c->rows * c->columns, 0,
                          0);
            values = c->scratch + c->program->spare_place;
        }
        moves->scatter(address(c, output, 0, -1), values, c->rows, c->columns,
                       row_stride(c, output), column_stride(c, output),
                       c->program->tiling.streaming);
    }
}

/* The block that a reduction combines, with every element present. */
static const char *reduced_block(cursor *c, int row, int height) {
    const fyi_operand *output = &c->job->operands[c->job->input_count];
    compute_block(c, row, height);
    if (!c->program->steps[output->value].uniform)
        return c->values[output->value];
    char *spread = c->scratch + c->program->spare_place;
    c->program->set->moves[output->dtype]->gather(spread, c->values[output->value], 1,
                                                  height * c->columns, 0, 0);
    return spread;
}

static void reduce_along(cursor *c) {
    const fyi_operand *output = &c->job->operands[c->job->input_count];
    fyi_operation combine = c->job->combine;
    fyi_fold_kind kind = combine == FYI_OP_add       ? FYI_FOLD_ADD
                         : combine == FYI_OP_mul     ? FYI_FOLD_MUL
                         : combine == FYI_OP_minimum ? FYI_FOLD_MINIMUM
                                                     : FYI_FOLD_MAXIMUM;
    c->program->set->folds[output->dtype][kind](address(c, output, 0, c->job->rank - 1),
                                                row_stride(c, output), reduced_block(c, 0, c->rows),
                                                c->rows, c->columns);
}

static void reduce_across(cursor *c) {
    const fyi_operand *output = &c->job->operands[c->job->input_count];
    const fyi_instruction_set *set = c->program->set;
    fyi_loop combine = set->loops[output->dtype][c->job->combine];
    int block_rows = c->program->tiling.block_rows;
    size_t row_bytes = (size_t)c->columns * fy_dtype_size(output->dtype);
    char *lanes = c->scratch + c->program->lanes_place;
    for (int lane = 0; lane < FY_LANES; lane += block_rows) {
        char *running = lanes + (size_t)lane * row_bytes;
        for (int row = lane; row < c->rows; row += FY_MAX(block_rows, FY_LANES)) {
            int height = FY_MIN(block_rows, c->rows - row);
            const char *values = reduced_block(c, row, height);
            for (int done = 0; done < height; done += FY_LANES, values += FY_LANES * row_bytes) {
                int count = FY_MIN(height - done, FY_LANES);
                if (row + done < FY_LANES)
                    memcpy(running, values, (size_t)count * row_bytes);
                else
                    combine(
                        &(fyi_loop_call){running, {running, values, values}, {FYI_RUN, FYI_RUN}},
                        count * c->columns);
            }
        }
    }
    for (int reach = FY_LANES / 2; reach >= 1; reach /= 2)
        if (c->rows > reach)
            combine(&(fyi_loop_call){lanes,
                                     {lanes, lanes + (size_t)reach * row_bytes, lanes},
                                     {FYI_RUN, FYI_RUN}},
                    FY_MIN(c->rows - reach, reach) * c->columns);
    set->moves[output->dtype]->scatter(address(c, output, 0, c->job->rank - 2), lanes, 1,
                                       c->columns, 0, column_stride(c, output), 0);
}

static void run_task(void *context, int64_t task, int worker) {
    const run *r = context;
    const fyi_job *job = r->program->job;
    const fyi_tiling *tiling = &r->program->tiling;
    cursor c;
    c.program = r->program;
    c.job = job;
    c.scratch = r->scratch + (size_t)worker * r->program->scratch_bytes;
    for (int value = 0; value < job->instruction_count; value++) {
        const fyi_instruction *instruction = &job->instructions[value];
        c.values[value] = c.scratch + r->program->steps[value].place;
        if (instruction->action == FYI_SCALAR) {
            fyi_element element;
            memcpy(&element, &job->scalars[instruction->inputs[0]],
                   fy_dtype_size(instruction->dtype));
            r->program->set->moves[instruction->dtype]->gather(c.values[value], &element, 1,
                                                               FYI_RUN, 0, 0);
        }
    }
    bool whole = tiling->tasks == 1;
    int64_t tile = whole ? 0 : fy_first_tile(task, tiling->tasks, tiling->tiles);
    int64_t end = whole ? tiling->tiles : fy_first_tile(task + 1, tiling->tasks, tiling->tiles);
    fy_locate_tile(c.origin, job->shape, job->rank, tiling->tile_rows, tiling->tile_columns, tile);
    for (; tile < end; tile++) {
        c.rows =
            (int)fyi_min(tiling->tile_rows, job->shape[job->rank - 2] - c.origin[job->rank - 2]);
        c.columns =
            (int)fyi_min(tiling->tile_columns, job->shape[job->rank - 1] - c.origin[job->rank - 1]);
        if (tiling->walk == FYI_WALK_MAP)
            map_tile(&c);
        else if (tiling->walk == FYI_WALK_ALONG)
            reduce_along(&c);
        else
            reduce_across(&c);
        fy_next_tile(c.origin, job->shape, job->rank, tiling->tile_rows, tiling->tile_columns);
    }
    /* Streamed stores reach other threads only after a fence. */
    if (tiling->streaming)
        atomic_thread_fence(memory_order_seq_cst);
}

fy_status fyi_host_run_job(fy_device *device, fyi_job *job) {
    if (fyi_host_run_short_row(device->state, job))
        return FY_OK;
    fyi_host_program program;
    fyi_host_prepare(device, job, &program);
    size_t bytes =
        program.scratch_bytes * (size_t)(program.tiling.tasks > 1 ? fyi_worker_count() : 1);
    _Alignas(64) char small[STACK_SCRATCH_BYTES];
    char *large = bytes > sizeof small ? fyi_allocate(bytes + 64) : NULL;
    if (bytes > sizeof small && !large)
        return FY_ERR_MEMORY;
    fyi_run_tasks(program.tiling.tasks, run_task,
                  &(run){&program, large ? large + (0 - (uintptr_t)large) % 64 : small});
    free(large);
    return FY_OK;
}
