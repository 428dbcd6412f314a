#include "host/program.h"

/* The size of a block, so that the few that are live at once fit the first-level cache. */
#define BLOCK_BYTES 4096
#define CACHED_ELEMENTS (2 << 20)

static size_t widest_value(const fyi_job *job) {
    size_t widest = 1;
    for (int i = 0; i < job->instruction_count; i++) {
        size_t size = fy_dtype_size(job->instructions[i].dtype);
        widest = size > widest ? size : widest;
    }
    return widest;
}

void fyi_host_choose_loop(const fyi_instruction_set *set, const fyi_job *job,
                          const fyi_instruction *instruction, fyi_step *step) {
    step->function = NULL;
    fy_dtype operand = job->instructions[instruction->inputs[0]].dtype;
    if (instruction->action == FYI_CAST) {
        step->loop = set->casts[instruction->dtype][operand];
    } else if (instruction->action == FYI_REINTERPRET) {
        fy_dtype bits = fyi_unsigned_type(fy_dtype_size(operand));
        step->loop = set->casts[bits][bits];
    } else {
        const fyi_operation_info *info = &fyi_operations[instruction->operation];
        if (info->function && !info->fast && fyi_kind_of(operand) == FYI_KIND_REAL)
            step->function = fyi_host_find_vector_function(instruction->operation, operand);
        step->loop = step->function ? set->library_loops[operand == FY_F64][info->arity - 1]
                                    : set->loops[operand][instruction->operation];
    }
}

static void describe_steps(fyi_host_program *program, int *last_use) {
    const fyi_job *job = program->job;
    bool large = program->tiling.walk != FYI_WALK_ACROSS && fyi_job_size(job) > CACHED_ELEMENTS;
    program->stream_count = 0;
    program->prefetch_parts = 0;
    for (int value = 0; value < job->instruction_count; value++) {
        const fyi_instruction *instruction = &job->instructions[value];
        fyi_step *step = &program->steps[value];
        *step = (fyi_step){.output = -1, .uniform = instruction->action != FYI_INDEX};
        last_use[value] = value;
        for (int i = 0; i < instruction->input_count; i++) {
            step->uniform &= program->steps[instruction->inputs[i]].uniform;
            last_use[instruction->inputs[i]] = value;
        }
        if (instruction->action == FYI_LOAD) {
            fyi_access access =
                fyi_tiled_access(job, &program->tiling, &job->operands[instruction->inputs[0]]);
            step->uniform = access == FYI_ACCESS_UNIFORM;
            step->direct = access == FYI_ACCESS_DIRECT;
            if (step->direct)
                program->streams[program->stream_count++] = value;
        } else if (instruction->input_count > 0) {
            fyi_host_choose_loop(program->set, job, instruction, step);
            program->prefetch_parts += large;
        }
    }
    for (int i = job->input_count; i < job->operand_count; i++) {
        fyi_step *step = &program->steps[job->operands[i].value];
        last_use[job->operands[i].value] = job->instruction_count;
        if (step->loop && !step->uniform && !job->reduces && !program->tiling.streaming &&
            fyi_tiled_access(job, &program->tiling, &job->operands[i]) == FYI_ACCESS_DIRECT)
            step->output = i;
    }
}

static int take(fyi_host_program *program, size_t bytes) {
    size_t place = program->scratch_bytes;
    program->scratch_bytes += (bytes + 63) / 64 * 64;
    return (int)place;
}

static bool needs_block(const fyi_step *step) {
    return !step->uniform && !step->direct && step->output < 0;
}

/* A block is used again as soon as its value is dead, which keeps the working set small. */
static void place_values(fyi_host_program *program, int *last_use, size_t block_bytes) {
    const fyi_job *job = program->job;
    int free_places[FYI_MAX_INSTRUCTIONS];
    int free_count = 0;
    for (int value = 0; value < job->instruction_count; value++) {
        const fyi_instruction *instruction = &job->instructions[value];
        size_t size = fy_dtype_size(instruction->dtype);
        fyi_step *step = &program->steps[value];
        /* A loop may overwrite an input only element for element. */
        for (int same_width = 1; same_width >= 0; same_width--) {
            for (int i = 0; i < instruction->input_count; i++) {
                int input = instruction->inputs[i];
                if (last_use[input] == value && needs_block(&program->steps[input]) &&
                    (fy_dtype_size(job->instructions[input].dtype) == size) == same_width) {
                    free_places[free_count++] = program->steps[input].place;
                    last_use[input] = -1;
                }
            }
            if (same_width && step->uniform)
                step->place = take(program, FYI_RUN * size);
            else if (same_width && needs_block(step))
                step->place =
                    free_count > 0 ? free_places[--free_count] : take(program, block_bytes);
        }
    }
}

void fyi_host_prepare(fy_device *device, fyi_job *job, fyi_host_program *program) {
    size_t widest = widest_value(job);
    program->job = job;
    program->set = device->state;
    program->tiling = fyi_tile(device, job, (int)(BLOCK_BYTES / widest));
    program->scratch_bytes = 0;
    const fyi_tiling *tiling = &program->tiling;
    size_t block_bytes = (size_t)tiling->block_rows * (size_t)tiling->tile_columns * widest;
    int last_use[FYI_MAX_INSTRUCTIONS];
    describe_steps(program, last_use);
    place_values(program, last_use, block_bytes);
    program->spare_place = take(program, block_bytes);
    if (tiling->walk == FYI_WALK_ACROSS)
        program->lanes_place =
            take(program, (size_t)fyi_min(job->shape[job->rank - 2], FY_LANES) *
                              (size_t)tiling->tile_columns *
                              fy_dtype_size(job->operands[job->input_count].dtype));
}
