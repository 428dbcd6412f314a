#include "host/program.h"

/* Of prefetches. A longer one stalls, and the processor's own prefetcher takes over from this. */
#define BURST_BYTES 2048
#define SLOW_COST 10
/* Of neighbouring rows that are reduced together. Memory is slow to start after each jump. */
#define BAND_BYTES 65536
/* Longer rows are taken one at a time. */
#define MOST_PITCH 256

static void describe_input(fyi_host_program *program, int value) {
    const fyi_job *job = program->job;
    const fyi_instruction *instruction = &job->instructions[value];
    fyi_step *step = &program->steps[value];
    step->bytes = (int)fy_dtype_size(instruction->dtype);
    step->uniform = instruction->action == FYI_SCALAR;
    if (instruction->action == FYI_TABLE) {
        step->uniform = step->direct = true;
        program->directs[program->direct_count++] = (fyi_direct){value, instruction->inputs[0]};
    }
    if (instruction->action != FYI_LOAD)
        return;
    const fyi_operand *operand = &job->operands[instruction->inputs[0]];
    fyi_access access = fyi_tiled_access(job, &program->tiling, operand);
    if (program->pitch && access == FYI_ACCESS_STRIDED)
        access = FYI_ACCESS_DIRECT;
    step->uniform = access == FYI_ACCESS_UNIFORM;
    step->direct = access == FYI_ACCESS_DIRECT;
    step->lasting = access == FYI_ACCESS_STRIDED && operand->strides[job->rank - 2] == 0;
    if (step->direct)
        program->directs[program->direct_count++] = (fyi_direct){value, instruction->inputs[0]};
}

static void divide_by_reciprocal(fyi_host_program *program, int value) {
    const fyi_instruction *instruction = &program->job->instructions[value];
    bool remainder = instruction->operation == FYI_OP_remainder;
    fyi_loop loop = program->set->divisions[instruction->dtype][remainder];
    if (loop && instruction->action == FYI_APPLY &&
        (remainder || instruction->operation == FYI_OP_floor_divide) &&
        program->steps[instruction->inputs[1]].uniform)
        program->steps[value].loop = loop;
}

static bool crosses_rows(const fyi_instruction *instruction) {
    return instruction->action == FYI_FOLD || instruction->action == FYI_SPREAD;
}

/* Whether a block computes the value from the step's inputs. */
static bool is_computed(const fyi_host_program *program, int value) {
    return program->steps[value].loop || crosses_rows(&program->job->instructions[value]);
}

static void describe_steps(fyi_host_program *program) {
    const fyi_job *job = program->job;
    int uses[FYI_MAX_INSTRUCTIONS];
    for (int value = 0; value < job->instruction_count; value++) {
        uses[value] = 0;
        for (int i = 0; i < job->instructions[value].input_count; i++)
            uses[job->instructions[value].inputs[i]]++;
    }
    for (int i = job->input_count; i < job->operand_count; i++)
        uses[job->operands[i].value]++;
    program->direct_count = 0;
    for (int value = 0; value < job->instruction_count; value++) {
        fyi_step *step = &program->steps[value];
        *step = (fyi_step){.output = -1};
        if (job->instructions[value].input_count == 0) {
            describe_input(program, value);
            continue;
        }
        if (crosses_rows(&job->instructions[value])) {
            step->bytes = (int)fy_dtype_size(job->instructions[value].dtype);
            for (int i = 0; i < FYI_LOOP_INPUTS; i++)
                step->inputs[i] = job->instructions[value].inputs[0];
            continue;
        }
        fyi_step_choose_loop(step, program->set, job, &job->instructions[value]);
        divide_by_reciprocal(program, value);
        fyi_step_join(program->steps, value, program->set, job, uses);
        step->uniform = true;
        for (int i = 0; i < FYI_LOOP_INPUTS; i++) {
            bool uniform = program->steps[step->inputs[i]].uniform;
            step->uniform &= uniform;
            bool stays = fyi_host_repeats(program, step->inputs[i]) && !program->tiling.turned;
            step->advances[i] = uniform || stays ? 0 : FYI_RUN;
        }
    }
}

/* A step that takes long enough to hide the fetching of the next block. */
static int find_slow_step(const fyi_host_program *program) {
    const fyi_job *job = program->job;
    for (int value = 0; value < job->instruction_count; value++) {
        const fyi_instruction *instruction = &job->instructions[value];
        if (instruction->action == FYI_APPLY && !instruction->per_row &&
            !program->steps[value].uniform && program->guards[value].mask < 0 &&
            fyi_operations[instruction->operation].cost >= SLOW_COST)
            return value;
    }
    return -1;
}

/* Several loops leave memory idle while they work in the first-level cache. For data that is in a
 * cache already, asking ahead only takes time. */
static void plan_prefetching(fyi_host_program *program, int loops) {
    const fyi_job *job = program->job;
    const fyi_tiling *tiling = &program->tiling;
    program->ahead_count = 0;
    program->slow_step =
        job->folds && !tiling->cached && !tiling->turned ? find_slow_step(program) : -1;
    if (tiling->cached || loops == 0)
        return;
    for (int i = 0; i < program->direct_count; i++) {
        int value = program->directs[i].value;
        const fyi_step *step = &program->steps[value];
        if (step->uniform || fyi_trails_another(job, &job->operands[program->directs[i].operand]))
            continue;
        int bytes = tiling->block_rows * program->block_columns * step->bytes;
        int part = (int)fyi_min(bytes / loops, BURST_BYTES);
        program->ahead[program->ahead_count++] = (fyi_lookahead){value, (part + 63) / 64 * 64};
    }
}

/* Whether the step goes over every element of every block. */
static bool takes_a_while(const fyi_host_program *program, int value) {
    return !program->job->folds ||
           (program->guards[value].mask < 0 && fyi_host_is_long(program, value));
}

/* Lists the steps that a block takes, and notes the last that reads each value. */
static void schedule(fyi_host_program *program, int *last_use) {
    const fyi_job *job = program->job;
    int loops = 0;
    program->active_count = 0;
    for (int value = 0; value < job->instruction_count; value++) {
        const fyi_step *step = &program->steps[value];
        fyi_action action = job->instructions[value].action;
        last_use[value] = value;
        bool computed = is_computed(program, value);
        for (int i = 0; i < FYI_LOOP_INPUTS && computed; i++)
            last_use[step->inputs[i]] = value;
        loops += computed && takes_a_while(program, value);
        if (computed || action == FYI_INDEX || (action == FYI_LOAD && !step->direct))
            program->active[program->active_count++] = value;
    }
    for (int i = job->input_count; i < job->operand_count; i++) {
        fyi_step *step = &program->steps[job->operands[i].value];
        last_use[job->operands[i].value] = job->instruction_count;
        if (!step->uniform && !step->direct && step->output < 0 && !job->reduces &&
            !program->pitch && !program->tiling.streaming &&
            fyi_tiled_access(job, &program->tiling, &job->operands[i]) == FYI_ACCESS_DIRECT) {
            step->output = i;
            step->lasting = false;
            program->directs[program->direct_count++] = (fyi_direct){job->operands[i].value, i};
        }
    }
    plan_prefetching(program, loops);
}

static int take(fyi_host_program *program, size_t bytes) {
    size_t place = program->scratch_bytes;
    program->scratch_bytes += (bytes + 63) / 64 * 64;
    return (int)place;
}

/* The elements of a value that has too few for a block; else 0. */
static int few_elements(const fyi_host_program *program, int value) {
    if (program->steps[value].uniform)
        return FYI_RUN;
    const fyi_tiling *tiling = &program->tiling;
    if (program->job->instructions[value].per_row)
        return tiling->turned ? tiling->tile_columns : tiling->block_rows;
    if (fyi_host_repeats(program, value))
        return tiling->turned ? tiling->tile_columns : tiling->block_rows * FYI_RUN;
    return 0;
}

static bool shares_a_block(const fyi_host_program *program, int value) {
    const fyi_step *step = &program->steps[value];
    return !step->direct && !step->lasting && step->output < 0 && !few_elements(program, value);
}

/* A block is used again as soon as its value is dead, which keeps the working set small. A loop may
 * overwrite an input only element for element, and it is faster not to if rows have tails. */
static void place_values(fyi_host_program *program, int *last_use, size_t block_bytes) {
    int free_places[FYI_MAX_INSTRUCTIONS];
    int free_count = 0;
    int rows = program->job->folds ? 1 : program->tiling.block_rows;
    bool tails = program->pitch || rows * program->block_columns % FYI_RUN != 0;
    for (int value = 0; value < program->job->instruction_count; value++) {
        fyi_step *step = &program->steps[value];
        int few = few_elements(program, value);
        if (few || step->lasting)
            step->place = take(program, few ? (size_t)(few * step->bytes) : block_bytes);
    }
    for (int k = 0; k < program->active_count; k++) {
        int value = program->active[k];
        fyi_step *step = &program->steps[value];
        for (int early = 1; early >= 0; early--) {
            for (int i = 0; i < FYI_LOOP_INPUTS && is_computed(program, value); i++) {
                const fyi_step *input = &program->steps[step->inputs[i]];
                if (last_use[step->inputs[i]] == value &&
                    shares_a_block(program, step->inputs[i]) &&
                    (input->bytes == step->bytes && !tails) == early) {
                    free_places[free_count++] = input->place;
                    last_use[step->inputs[i]] = -1;
                }
            }
            if (early && shares_a_block(program, value))
                step->place =
                    free_count > 0 ? free_places[--free_count] : take(program, block_bytes);
        }
    }
}

/* Each value takes a block at most, and one is spare. */
size_t fyi_host_most_scratch(const fy_device *device, const fyi_job *job) {
    int64_t block = fyi_most_block_bytes(job, device->tuning.block_bytes);
    return (size_t)((job->instruction_count + 1) * block);
}

/* How many of the usual blocks make one of whole rows. A step over its few rows costs as much as a
 * long one, so it grows with their share, but leaves the first cache only if it is just read. */
static int blocks_for_rows(const fyi_host_program *program) {
    int counts[2] = {0, 0};
    int folds = 0;
    for (int value = 0; value < program->job->instruction_count; value++) {
        const fyi_instruction *instruction = &program->job->instructions[value];
        if (instruction->input_count == 0 || program->guards[value].mask >= 0)
            continue;
        counts[fyi_host_is_long(program, value)]++;
        folds += instruction->action == FYI_FOLD;
    }
    return folds == counts[true] ? 16 : counts[false] > counts[true] ? 4 : 2;
}

/* The distance between the rows of a stencil's inputs, if they have small gaps; else 0. */
static int common_pitch(const fyi_job *job) {
    int64_t columns = job->shape[job->rank - 1];
    int64_t pitch = 0;
    if (job->reduces || job->folds || job->shape[job->rank - 2] == 1)
        return 0;
    for (int i = 0; i < job->input_count; i++) {
        const int64_t *strides = job->operands[i].strides + job->rank - 2;
        if (job->operands[i].memory && strides[0] == 0 && strides[1] == 0)
            continue;
        if (!job->operands[i].memory || strides[1] != 1 || strides[0] <= columns ||
            strides[0] > fyi_min(columns + columns / 4, MOST_PITCH) ||
            (pitch && strides[0] != pitch))
            return 0;
        pitch = strides[0];
    }
    /* A gap may hold anything, which must not become an address. */
    for (int value = 0; pitch && value < job->instruction_count; value++)
        if (job->instructions[value].action == FYI_GATHER)
            return 0;
    return (int)pitch;
}

static void plan_lanes(fyi_host_program *program) {
    const fyi_job *job = program->job;
    const fyi_tiling *tiling = &program->tiling;
    fy_dtype dtype = job->operands[job->input_count].dtype;
    program->combine = fyi_step_combining(program->set, job->combine, dtype, 2);
    program->combine_four = fyi_step_combining(program->set, job->combine, dtype, 4);
    int64_t row_bytes = tiling->tile_columns * (int64_t)fy_dtype_size(dtype);
    bool has_jumps =
        !tiling->cached && !tiling->plain && tiling->tile_columns == job->shape[job->rank - 1];
    int band = FY_LANES;
    int rooms = 1;
    for (; band > tiling->block_rows && (!has_jumps || band * row_bytes > BAND_BYTES); band /= 2)
        rooms++;
    program->band = band;
    program->band_bytes =
        (size_t)(fyi_min(band, job->shape[job->rank - 2]) * row_bytes + 63) / 64 * 64;
    program->lanes_place = take(program, (size_t)(rooms + (rooms > 1)) * program->band_bytes);
}

void fyi_host_prepare(fy_device *device, fyi_job *job, bool skips_gaps, fyi_host_program *program) {
    size_t widest = fyi_job_widest_value(job);
    program->job = job;
    program->set = device->state;
    int block = (int)((size_t)device->tuning.block_bytes / widest);
    if (job->folds) {
        fyi_find_guards(job, program->guards);
        block *= blocks_for_rows(program);
    }
    int pitch = skips_gaps ? 0 : common_pitch(job);
    if (pitch > 0 && 2 * pitch <= block)
        block = block / pitch * (int)job->shape[job->rank - 1];
    else
        pitch = 0;
    program->tiling = fyi_tile(device, job, block);
    program->pitch = program->tiling.block_rows > 1 ? pitch : 0;
    program->scratch_bytes = 0;
    const fyi_tiling *tiling = &program->tiling;
    bool is_across = tiling->walk == FYI_WALK_ACROSS;
    program->block_columns =
        is_across && tiling->tile_columns > FY_SEGMENT ? FY_SEGMENT / 2 : tiling->tile_columns;
    size_t block_bytes = (size_t)tiling->block_rows *
                         (size_t)fyi_max(program->block_columns, program->pitch) * widest;
    int last_use[FYI_MAX_INSTRUCTIONS];
    describe_steps(program);
    schedule(program, last_use);
    place_values(program, last_use, block_bytes);
    program->spare_place = take(program, block_bytes);
    if (is_across)
        plan_lanes(program);
}
