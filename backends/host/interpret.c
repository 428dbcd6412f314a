/* Running a job on the host, a block at a time. kernels/fused/cpu.h is the same walk, compiled. */
#include "host/program.h"

#include "dialect/host.h"
#include "host/kept.h"
#include "host/rows.h"
#include "host/workers.h"

#include "common.h"
#include "fused/tile.h"

#include <stdlib.h>

#define STACK_SCRATCH_BYTES 32768

typedef struct run {
    const fyi_host_program *program;
    char *scratch; /* for all the workers; NULL if each has enough on its stack */
} run;

/* What an operand's place was last filled with. */
typedef struct gathered {
    const char *from;
    int rows;
    int columns;
} gathered;

/* Where an operand's rows and columns lie, in the tile's plane. */
typedef struct plane {
    char *first;
    int64_t row_bytes;
    int64_t column_bytes;
} plane;

/* One worker's progress through a job. */
typedef struct cursor {
    const fyi_host_program *program;
    const fyi_job *job;
    char *scratch;
    int64_t origin[FY_MAX_RANK]; /* the tile's; `top` and `left` stand for the last two */
    int64_t top;
    int64_t left;
    int rows;
    int columns;
    /* In a reduction across rows, the way from this block to the next. */
    int rows_to_next;
    int columns_to_next;
    plane planes[FYI_MAX_OPERANDS];
    char *values[FYI_MAX_INSTRUCTIONS];
    gathered held[FYI_MAX_OPERANDS];
} cursor;

static int64_t row_stride(const cursor *c, const fyi_operand *operand) {
    return operand->strides[c->job->rank - 2];
}

static int64_t column_stride(const cursor *c, const fyi_operand *operand) {
    return operand->strides[c->job->rank - 1];
}

/* An operand's element at the corner of the tile's plane. */
static int64_t plane_offset(const cursor *c, const fyi_operand *operand) {
    return fy_tile_offset(c->origin, operand->offset, operand->strides, c->job->rank - 2, -1);
}

static char *address(const cursor *c, int operand, int row) {
    const plane *p = &c->planes[operand];
    return p->first + (c->top + row) * p->row_bytes + c->left * p->column_bytes;
}

/* Where a reduction's tile puts its results. The stride of the reduced axis counts segments. */
static char *results_address(const cursor *c) {
    const plane *p = &c->planes[c->job->input_count];
    bool across = c->program->tiling.walk == FYI_WALK_ACROSS;
    return p->first + (across ? c->top / FY_SEGMENT : c->top) * p->row_bytes +
           (across ? c->left : c->left / FY_SEGMENT) * p->column_bytes;
}

static int operand_of(const cursor *c, int value) {
    return c->job->instructions[value].inputs[0];
}

/* A per-row value has one column of a block, or one row if that has been turned. */

static int columns_of(const cursor *c, int value) {
    return c->job->instructions[value].per_row && !c->program->tiling.turned ? 1 : c->columns;
}

static int rows_of(const cursor *c, int value) {
    return c->job->instructions[value].per_row && c->program->tiling.turned ? 1 : c->rows;
}

static void gather(cursor *c, int value, int row, int height) {
    const fyi_step *step = &c->program->steps[value];
    const fyi_operand *operand = &c->job->operands[operand_of(c, value)];
    const fyi_type_moves *moves = c->program->set->moves[operand->dtype];
    if (!operand->memory) {
        int64_t at = plane_offset(c, operand) + (c->top + row) * row_stride(c, operand) +
                     c->left * column_stride(c, operand);
        moves->count(c->values[value], at, height, columns_of(c, value), row_stride(c, operand),
                     column_stride(c, operand));
        return;
    }
    const char *from = address(c, operand_of(c, value), row);
    gathered now = {from, step->uniform ? 1 : height,
                    step->uniform ? FYI_RUN : columns_of(c, value)};
    gathered *held = &c->held[operand_of(c, value)];
    if ((step->uniform || step->lasting) && held->from == from && held->rows == now.rows &&
        held->columns == now.columns)
        return;
    *held = now;
    moves->gather(c->values[value], from, now.rows, now.columns, row_stride(c, operand),
                  column_stride(c, operand));
}

/* This must be inlined: GCC drops the calls of a function that only prefetches. */
FY_FUNCTION void prefetch_part(const cursor *c, int count, int part) {
    const fyi_host_program *program = c->program;
    for (int i = 0; i < program->ahead_count; i++) {
        fyi_lookahead ahead = program->ahead[i];
        int bytes = count * program->steps[ahead.value].bytes;
        int end = FY_MIN((part + 1) * ahead.part_bytes, bytes);
        const plane *p = &c->planes[operand_of(c, ahead.value)];
        int64_t next = program->tiling.walk != FYI_WALK_ACROSS
                           ? bytes
                           : c->rows_to_next * p->row_bytes + c->columns_to_next * p->column_bytes;
        for (int at = part * ahead.part_bytes; at < end; at += 64)
            fy_prefetch(c->values[ahead.value], next + at);
    }
}

static void point_at_operands(cursor *c, int row) {
    const fyi_host_program *program = c->program;
    for (int i = 0; i < program->direct_count; i++)
        c->values[program->directs[i].value] = address(c, program->directs[i].operand, row);
}

static void compute_block(cursor *c, int row, int height) {
    const fyi_host_program *program = c->program;
    int count = program->pitch ? (height - 1) * program->pitch + c->columns : height * c->columns;
    int part = 0;
    point_at_operands(c, row);
    for (int i = 0; i < program->active_count; i++) {
        int value = program->active[i];
        const fyi_step *step = &program->steps[value];
        if (!step->loop) {
            gather(c, value, row, height);
            continue;
        }
        fyi_loop_call call = {.out = c->values[value], .function = step->function};
        for (int k = 0; k < FYI_LOOP_INPUTS; k++) {
            call.inputs[k] = c->values[step->inputs[k]];
            call.advances[k] = step->advances[k];
        }
        fyi_step_run(step, &call, step->uniform && count > FYI_RUN ? FYI_RUN : count);
        prefetch_part(c, count, part++);
    }
}

static void compute_rows(cursor *c) {
    const fyi_host_program *program = c->program;
    const fyi_rows block = {program, c->values, c->scratch + program->spare_place, c->rows,
                            c->columns};
    int part = 0;
    fyi_guard asked = {-1};
    bool needed = true;
    point_at_operands(c, 0);
    for (int i = 0; i < program->active_count; i++) {
        int value = program->active[i];
        fyi_guard guard = program->guards[value];
        if (guard.mask >= 0 && !fyi_guards_equal(guard, asked)) {
            asked = guard;
            needed = fyi_rows_need(&block, guard);
        }
        if (guard.mask >= 0 && !needed)
            continue;
        if (c->job->instructions[value].input_count == 0) {
            gather(c, value, 0, rows_of(c, value));
            continue;
        }
        fyi_rows_compute(&block, value);
        if (program->slow_step < 0 && fyi_host_is_long(program, value))
            prefetch_part(c, c->rows * c->columns, part++);
    }
}

static void store(const cursor *c, int operand, const char *values) {
    const fyi_operand *output = &c->job->operands[operand];
    const fyi_type_moves *moves = c->program->set->moves[output->dtype];
    int rows = rows_of(c, output->value);
    int columns = columns_of(c, output->value);
    const fyi_step *step = &c->program->steps[output->value];
    if (c->program->pitch && !step->uniform) {
        for (int row = 0; row < rows;
             row++, values += (size_t)c->program->pitch * (size_t)step->bytes)
            if (column_stride(c, output) == 1)
                memmove(address(c, operand, row), values, (size_t)columns * (size_t)step->bytes);
            else
                moves->scatter(address(c, operand, row), values, 1, columns, 0,
                               column_stride(c, output), 0);
        return;
    }
    /* Gathering has vectors for turning a block back. */
    if (c->program->tiling.turned && row_stride(c, output) == 1 && column_stride(c, output) == rows)
        moves->gather(address(c, operand, 0), values, columns, rows, 1, columns);
    else
        moves->scatter(address(c, operand, 0), values, rows, columns, row_stride(c, output),
                       column_stride(c, output), c->program->tiling.streaming);
}

static void map_tile(cursor *c) {
    if (c->job->folds)
        compute_rows(c);
    else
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
        store(c, i, values);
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
    fyi_fold fold = fyi_host_find_fold(c->program->set, job->combine, output->dtype);
    char *results = results_address(c);
    const char *values = reduced_block(c, 0, c->rows);
    /* Whole segments that need no computing are folded where they lie, many at once. */
    int64_t segments =
        fyi_min(fyi_min(most, 1 << 20), (job->shape[job->rank - 1] - c->left) / FY_SEGMENT);
    if (segments < 2 || !c->program->steps[output->value].direct) {
        fold(results, row_stride(c, output), values, c->rows, c->columns);
        return 1;
    }
    fold(results, column_stride(c, output), values, (int)segments, FY_SEGMENT);
    c->left += (segments - 1) * FY_SEGMENT;
    return segments;
}

/* Combines the values at `first`, at `others`, and at as many more as the step takes, each `apart`
 * bytes from the one before. */
static void combine(const fyi_step *step, char *out, const char *first, const char *others,
                    int64_t apart, int count) {
    fyi_loop_call call = {out,
                          {first, others, others + apart, others + 2 * apart},
                          {FYI_RUN, FYI_RUN, FYI_RUN, FYI_RUN}};
    fyi_step_run(step, &call, count);
}

/* Reduces a block into the lanes of a band, which lie `row_bytes` apart. */
static void fill_from_block(cursor *c, char *running, int row, size_t row_bytes) {
    int height = FY_MIN(c->program->tiling.block_rows, c->rows - row);
    const char *values = reduced_block(c, row, height);
    running += (size_t)(row & (c->program->band - 1)) * row_bytes;
    for (int done = 0; done < height; done += FY_LANES, values += FY_LANES * row_bytes) {
        int count = FY_MIN(height - done, FY_LANES) * c->columns;
        if (row + done < FY_LANES)
            memcpy(running, values, (size_t)count * (size_t)c->program->combine.bytes);
        else
            combine(&c->program->combine, running, running, values, 0, count);
    }
}

/* Reduces the rows that fall to the band of lanes from `lane` on, in the order of memory. The
 * cursor is narrowed to each block in turn. */
static void fill_band(cursor *c, char *running, int lane) {
    const fyi_host_program *program = c->program;
    size_t size = (size_t)program->combine.bytes;
    int64_t left = c->left;
    int width = c->columns;
    for (int row = lane, next; row < c->rows; row = next) {
        next = row + program->tiling.block_rows;
        next += next & (program->band - 1) ? 0 : FY_LANES - program->band;
        for (int done = 0; done < width; done += c->columns) {
            c->left = left + done;
            c->columns = FY_MIN(program->block_columns, width - done);
            bool ends_row = done + c->columns == width;
            c->rows_to_next = ends_row && next < c->rows ? next - row : 0;
            c->columns_to_next = c->rows_to_next ? -done : c->columns;
            fill_from_block(c, running + (size_t)done * size, row, (size_t)width * size);
        }
    }
    c->left = left;
    c->columns = width;
}

/* The results for a band of lanes, or for several that have been combined. */
typedef struct partial {
    const char *values; /* in its room, or a row of the input */
    char *room;
    int count; /* of the values; the lanes that got no rows are the last, and have none */
} partial;

/* A loop that ends in a part of a run is slower if it overwrites an input, so then the results move
 * to the spare room. */
static void accumulate(const fyi_step *step, partial *p, char **spare, const char *rows,
                       int64_t apart, int count) {
    if (p->values == p->room && count == p->count && count % FYI_RUN != 0) {
        char *vacant = *spare;
        *spare = p->room;
        p->room = vacant;
    }
    combine(step, p->room, p->values, rows, apart, count);
    p->values = p->room;
}

/* Reduces one lane of rows that need no computing, several rows a pass. */
static void fill_plain_lane(const cursor *c, partial *p, char **spare, int lane) {
    const fyi_host_program *program = c->program;
    int64_t apart = FY_LANES * c->planes[0].row_bytes;
    p->values = address(c, 0, lane);
    for (int row = lane + FY_LANES; row < c->rows;) {
        bool three = program->combine_four.loop && row + 2 * FY_LANES < c->rows;
        accumulate(three ? &program->combine_four : &program->combine, p, spare, address(c, 0, row),
                   three ? apart : 0, c->columns);
        row += three ? 3 * FY_LANES : FY_LANES;
    }
}

/* The upper levels of the lanes' tree, which leave one band. If that is one lane, it is left at
 * `target` if it can be. */
static partial reduce_to_band(cursor *c, char *target) {
    const fyi_host_program *program = c->program;
    int band = program->band;
    /* With few rows, the first levels of the tree have nothing to combine. */
    int steps = FY_LANES / band;
    while (steps / 2 * band >= c->rows)
        steps /= 2;
    partial stack[FY_LANE_LEVELS];
    char *spare = c->scratch + program->lanes_place;
    int level = 0;
    do {
        stack[level].room = spare;
        spare += program->band_bytes;
    } while (1 << level++ < steps);
    partial *top = stack;
    for (int step = 0; step < steps; step++, top++) {
        int lane = fy_lane_at(step * (FY_LANES / steps)) * band;
        top->values = top->room;
        top->count = FY_MAX(0, FY_MIN(band, c->rows - lane)) * c->columns;
        if (top->count > 0 && program->tiling.plain)
            fill_plain_lane(c, top, &spare, lane);
        else if (top->count > 0)
            fill_band(c, top->room, lane);
        for (int span = 1; step & span; span *= 2) {
            const partial *upper = top--;
            if (target && band == 1 && span == steps / 2)
                top->room = target;
            if (upper->count > 0)
                accumulate(&program->combine, top, &spare, upper->values, 0, upper->count);
        }
    }
    return stack[0];
}

static void reduce_across(cursor *c) {
    const fyi_operand *output = &c->job->operands[c->job->input_count];
    size_t row_bytes = (size_t)c->columns * fy_dtype_size(output->dtype);
    char *target = results_address(c);
    partial p = reduce_to_band(c, column_stride(c, output) == 1 ? target : NULL);
    for (int reach = c->program->band / 2; reach >= 1; reach /= 2)
        if (c->rows > reach)
            combine(&c->program->combine, p.room, p.room, p.room + (size_t)reach * row_bytes, 0,
                    FY_MIN(c->rows - reach, reach) * c->columns);
    if (p.values != target)
        c->program->set->moves[output->dtype]->scatter(target, p.values, 1, c->columns, 0,
                                                       column_stride(c, output), 0);
}

static void begin_job(cursor *c, const fyi_host_program *program, char *scratch) {
    const fyi_job *job = program->job;
    c->program = program;
    c->job = job;
    c->scratch = scratch;
    for (int value = 0; value < job->instruction_count; value++) {
        const fyi_instruction *instruction = &job->instructions[value];
        c->values[value] = scratch + program->steps[value].place;
        if (instruction->action == FYI_SCALAR) {
            fyi_element element;
            memcpy(&element, &job->scalars[instruction->inputs[0]],
                   fy_dtype_size(instruction->dtype));
            program->set->moves[instruction->dtype]->gather(c->values[value], &element, 1, FYI_RUN,
                                                            0, 0);
        }
    }
    for (int i = 0; i < job->operand_count; i++) {
        const fyi_operand *operand = &job->operands[i];
        int64_t size = (int64_t)fy_dtype_size(operand->dtype);
        c->held[i].from = NULL;
        c->planes[i] =
            (plane){NULL, row_stride(c, operand) * size, column_stride(c, operand) * size};
    }
}

static void go_to_origin(cursor *c) {
    const fyi_job *job = c->job;
    c->top = c->origin[job->rank - 2];
    c->left = c->origin[job->rank - 1];
    for (int i = 0; i < job->operand_count; i++) {
        const fyi_operand *operand = &job->operands[i];
        int64_t size = (int64_t)fy_dtype_size(operand->dtype);
        if (operand->memory)
            c->planes[i].first = (char *)operand->memory + plane_offset(c, operand) * size;
    }
}

static void next_tile(cursor *c) {
    const fyi_job *job = c->job;
    c->left += c->columns;
    if (c->left < job->shape[job->rank - 1])
        return;
    c->left = 0;
    c->top += c->rows;
    if (c->top < job->shape[job->rank - 2] || job->rank == 2)
        return;
    c->origin[job->rank - 2] = job->shape[job->rank - 2];
    c->origin[job->rank - 1] = job->shape[job->rank - 1];
    fy_next_tile(c->origin, job->shape, job->rank, 1, 1);
    go_to_origin(c);
}

/* Begins at the cursor's tile, and leaves it at the next one. */
static void run_tiles(cursor *c, int64_t count) {
    const fyi_job *job = c->job;
    const fyi_tiling *tiling = &c->program->tiling;
    for (; count > 0; count--, next_tile(c)) {
        c->rows = (int)fyi_min(tiling->tile_rows, job->shape[job->rank - 2] - c->top);
        c->columns = (int)fyi_min(tiling->tile_columns, job->shape[job->rank - 1] - c->left);
        if (tiling->walk == FYI_WALK_MAP)
            map_tile(c);
        else if (tiling->walk == FYI_WALK_ALONG)
            count -= reduce_along(c, count) - 1;
        else
            reduce_across(c);
    }
}

static void run_tasks(void *context, fyi_tasks *tasks, int worker) {
    const run *r = context;
    const fyi_job *job = r->program->job;
    const fyi_tiling *tiling = &r->program->tiling;
    _Alignas(64) char small[STACK_SCRATCH_BYTES];
    cursor c;
    begin_job(&c, r->program,
              r->scratch ? r->scratch + (size_t)worker * r->program->scratch_bytes : small);
    for (int64_t task, at = -1; fyi_take_task(tasks, &task);) {
        int64_t first = fy_first_tile(task, tiling->tasks, tiling->tiles);
        if (at < 0 || first != at) {
            fy_locate_tile(c.origin, job->shape, job->rank, tiling->tile_rows, tiling->tile_columns,
                           first);
            go_to_origin(&c);
        }
        at = fy_first_tile(task + 1, tiling->tasks, tiling->tiles);
        run_tiles(&c, at - first);
    }
    /* Streamed stores reach other threads only after a fence. */
    if (tiling->streaming)
        atomic_thread_fence(memory_order_seq_cst);
}

size_t fyi_host_scratch_bytes(const fyi_host_program *program) {
    return program->scratch_bytes * (size_t)(program->tiling.tasks > 1 ? fyi_worker_count() : 1);
}

void fyi_host_run_program(const fyi_host_program *program, char *scratch) {
    bool is_large = program->scratch_bytes > STACK_SCRATCH_BYTES;
    fyi_share_tasks(program->tiling.tasks, run_tasks, &(run){program, is_large ? scratch : NULL});
}

static fy_status run_program(const fyi_host_program *program) {
    char *large = NULL;
    if (program->scratch_bytes > STACK_SCRATCH_BYTES) {
        large = fyi_allocate(fyi_host_scratch_bytes(program) + 64);
        if (!large)
            return FY_ERR_MEMORY;
    }
    fyi_host_run_program(program, large ? large + (0 - (uintptr_t)large) % 64 : NULL);
    free(large);
    return FY_OK;
}

void fyi_host_run_alone(fy_device *device, fyi_job *job, char *scratch) {
    if (fyi_host_run_short_row(device->state, job))
        return;
    fyi_host_program program;
    fyi_host_prepare(device, job, true, &program);
    program.tiling.tasks = 1;
    fyi_share_tasks(1, run_tasks, &(run){&program, scratch});
}

fy_status fyi_host_run_job(fy_device *device, fyi_job *job) {
    if (fyi_host_run_short_row(device->state, job))
        return FY_OK;
    fyi_host_program own;
    const fyi_host_program *kept = fyi_host_borrow_program(device, job);
    if (!kept)
        fyi_host_prepare(device, job, false, &own);
    const fyi_host_program *program = kept ? kept : &own;
    fy_status status = run_program(program);
    fyi_untile(job, &program->tiling);
    if (kept)
        fyi_host_return_program(kept);
    return status;
}
