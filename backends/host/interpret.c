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

/* What an operand's place was last filled with. */
typedef struct gathered {
    const char *from;
    int rows;
    int columns;
} gathered;

/* One worker's progress through a task. */
typedef struct cursor {
    const fyi_host_program *program;
    const fyi_job *job;
    char *scratch;
    int64_t origin[FY_MAX_RANK];
    int rows;
    int columns;
    char *values[FYI_MAX_INSTRUCTIONS];
    gathered held[FYI_MAX_OPERANDS];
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

static const fyi_operand *operand_of(const cursor *c, int value) {
    return &c->job->operands[c->job->instructions[value].inputs[0]];
}

static void gather(cursor *c, int value, int row, int height) {
    const fyi_step *step = &c->program->steps[value];
    const fyi_operand *operand = operand_of(c, value);
    const fyi_type_moves *moves = c->program->set->moves[operand->dtype];
    int64_t at = position(c, operand, row, -1);
    if (!operand->memory) {
        moves->count(c->values[value], at, height, c->columns, row_stride(c, operand),
                     column_stride(c, operand));
        return;
    }
    const char *from = (const char *)operand->memory + at * step->bytes;
    gathered now = {from, step->uniform ? 1 : height, step->uniform ? FYI_RUN : c->columns};
    gathered *held = &c->held[operand - c->job->operands];
    if ((step->uniform || step->lasting) && held->from == from && held->rows == now.rows &&
        held->columns == now.columns)
        return;
    *held = now;
    moves->gather(c->values[value], from, now.rows, now.columns, row_stride(c, operand),
                  column_stride(c, operand));
}

/* Memory would be idle while the steps work in the cache, so after each loop the interpreter asks
 * for another part of the inputs' next block. */
static void prefetch_part(const cursor *c, int count, int part) {
    const fyi_host_program *program = c->program;
    for (int i = 0; i < program->ahead_count; i++) {
        int value = program->ahead[i];
        int bytes = count * program->steps[value].bytes;
        int share = (bytes / program->prefetch_parts + 63) / 64 * 64;
        int end = FY_MIN((part + 1) * share, bytes);
        for (int at = part * share; at < end; at += 64)
            fy_prefetch(c->values[value], bytes + at);
    }
}

static void compute_block(cursor *c, int row, int height) {
    const fyi_host_program *program = c->program;
    int count = height * c->columns;
    int part = 0;
    for (int i = 0; i < program->stream_count; i++) {
        int value = program->streams[i];
        const fyi_operand *operand = operand_of(c, value);
        c->values[value] =
            (char *)operand->memory + position(c, operand, row, -1) * program->steps[value].bytes;
    }
    for (int i = c->job->input_count; i < c->job->operand_count; i++)
        if (program->steps[c->job->operands[i].value].output == i)
            c->values[c->job->operands[i].value] = address(c, &c->job->operands[i], row, -1);
    for (int i = 0; i < program->active_count; i++) {
        int value = program->active[i];
        const fyi_step *step = &program->steps[value];
        if (!step->loop) {
            gather(c, value, row, height);
            continue;
        }
        fyi_loop_call call = {
            c->values[value],
            {c->values[step->inputs[0]], c->values[step->inputs[1]], c->values[step->inputs[2]]},
            {step->advances[0], step->advances[1], step->advances[2]},
            step->function};
        fyi_step_run(step, &call, step->uniform && count > FYI_RUN ? FYI_RUN : count);
        if (part < program->prefetch_parts)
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

/* Returns the number of tiles that it took, which is at most `most`. */
static int64_t reduce_along(cursor *c, int64_t most) {
    const fyi_job *job = c->job;
    const fyi_operand *output = &job->operands[job->input_count];
    fyi_fold_kind kind = job->combine == FYI_OP_add       ? FYI_FOLD_ADD
                         : job->combine == FYI_OP_mul     ? FYI_FOLD_MUL
                         : job->combine == FYI_OP_minimum ? FYI_FOLD_MINIMUM
                                                          : FYI_FOLD_MAXIMUM;
    fyi_fold fold = c->program->set->folds[output->dtype][kind];
    char *results = address(c, output, 0, job->rank - 1);
    const char *values = reduced_block(c, 0, c->rows);
    /* Whole segments that need no computing are folded where they lie, many at once. */
    int64_t *column = &c->origin[job->rank - 1];
    int64_t segments =
        fyi_min(fyi_min(most, 1 << 20), (job->shape[job->rank - 1] - *column) / FY_SEGMENT);
    if (segments < 2 || !c->program->steps[output->value].direct) {
        fold(results, row_stride(c, output), values, c->rows, c->columns);
        return 1;
    }
    fold(results, column_stride(c, output), values, (int)segments, FY_SEGMENT);
    *column += (segments - 1) * FY_SEGMENT;
    return segments;
}

static void combine(const fyi_step *step, char *out, const char *a, const char *b, const char *c,
                    int count) {
    fyi_step_run(step, &(fyi_loop_call){out, {a, b, c}, {FYI_RUN, FYI_RUN, FYI_RUN}}, count);
}

/* Asks for the lane's next row, which no hardware prefetcher would guess. */
static void prefetch_below(const cursor *c) {
    for (int i = 0; i < c->program->stream_count; i++) {
        int value = c->program->streams[i];
        const fyi_operand *operand = operand_of(c, value);
        int64_t size = c->program->steps[value].bytes;
        for (int64_t at = 0; at < c->columns * size; at += 64)
            fy_prefetch(c->values[value], FY_LANES * row_stride(c, operand) * size + at);
    }
}

/* Reduces the rows that fall to the lanes from `lane` on. */
static void fill_lanes(cursor *c, char *running, int lane, size_t row_bytes) {
    int block_rows = c->program->tiling.block_rows;
    for (int row = lane; row < c->rows; row += FY_MAX(block_rows, FY_LANES)) {
        int height = FY_MIN(block_rows, c->rows - row);
        const char *values = reduced_block(c, row, height);
        if (block_rows == 1 && c->program->outgrows_caches)
            prefetch_below(c);
        for (int done = 0; done < height; done += FY_LANES, values += FY_LANES * row_bytes) {
            int count = FY_MIN(height - done, FY_LANES);
            if (row + done < FY_LANES)
                memcpy(running, values, (size_t)count * row_bytes);
            else
                combine(&c->program->combine, running, running, values, values, count * c->columns);
        }
    }
}

/* The same for one lane of rows that need no computing. Returns the result, which is the row itself
 * if there is only one. */
static const char *fill_lane_in_place(cursor *c, char *running, int lane) {
    const fyi_host_program *program = c->program;
    const fyi_operand *input = &c->job->operands[0];
    int64_t step = FY_LANES * row_stride(c, input) * program->combine.bytes;
    const char *row = address(c, input, lane, -1);
    const char *result = row;
    for (int left = (c->rows - lane - 1) / FY_LANES; left > 0; result = running) {
        int taken = left > 1 && program->combine_two.loop ? 2 : 1;
        combine(taken == 2 ? &program->combine_two : &program->combine, running, result, row + step,
                row + taken * step, c->columns);
        row += taken * step;
        left -= taken;
    }
    return result;
}

/* These two return the tile's results. */

static const char *reduce_long_rows(cursor *c, char *scratch, size_t row_bytes) {
    bool in_place = c->job->instruction_count == 1 && c->program->steps[0].direct;
    const char *results[FY_LANE_LEVELS];
    int top = 0;
    for (int step = 0; step < FY_LANES; step++, top++) {
        int lane = fy_lane_at(step);
        char *running = scratch + (size_t)top * row_bytes;
        results[top] = lane < c->rows ? running : NULL;
        if (results[top] && in_place)
            results[top] = fill_lane_in_place(c, running, lane);
        else if (results[top])
            fill_lanes(c, running, lane, row_bytes);
        for (int span = 1; step & span; span *= 2) {
            const char *upper = results[top--];
            running -= row_bytes;
            if (upper) {
                combine(&c->program->combine, running, results[top], upper, upper, c->columns);
                results[top] = running;
            }
        }
    }
    return results[0];
}

static const char *reduce_short_rows(cursor *c, char *lanes, size_t row_bytes) {
    for (int lane = 0; lane < FY_LANES; lane += c->program->tiling.block_rows)
        fill_lanes(c, lanes + (size_t)lane * row_bytes, lane, row_bytes);
    for (int reach = FY_LANES / 2; reach >= 1; reach /= 2) {
        const char *upper = lanes + (size_t)reach * row_bytes;
        if (c->rows > reach)
            combine(&c->program->combine, lanes, lanes, upper, upper,
                    FY_MIN(c->rows - reach, reach) * c->columns);
    }
    return lanes;
}

static void reduce_across(cursor *c) {
    const fyi_operand *output = &c->job->operands[c->job->input_count];
    size_t row_bytes = (size_t)c->columns * fy_dtype_size(output->dtype);
    char *lanes = c->scratch + c->program->lanes_place;
    const char *results = c->program->tiling.block_rows == 1
                              ? reduce_long_rows(c, lanes, row_bytes)
                              : reduce_short_rows(c, lanes, row_bytes);
    c->program->set->moves[output->dtype]->scatter(address(c, output, 0, c->job->rank - 2), results,
                                                   1, c->columns, 0, column_stride(c, output), 0);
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
    for (int i = 0; i < job->input_count; i++)
        c.held[i].from = NULL;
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
            tile += reduce_along(&c, end - tile) - 1;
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
