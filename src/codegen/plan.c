/* Choosing a kernel for a job. */
#include "codegen/plan.h"

#include "codegen/rows.h"
#include "codegen/tiling.h"

#define TILE_SIDE 32
/* A kernel loops over the work that its groups leave. A turn may be a long program, and a launch
 * can be cut only between groups. */
#define MOST_TURNS 64
#define SHORT_ROW 256
#define MANY_ELEMENTS 65536
/* Of the rows that a group keeps. Several such groups fit a compute unit; a row that needs it gets
 * twice as much. */
#define ROW_TILE_BYTES 16384
#define TILE_PADDING INT64_C(256) /* elements */
#define DRIVERS_LOCAL_BYTES 1024  /* which some take for themselves */

/* Among the first `count`. */
static size_t widest_operand(const fyi_job *job, int count) {
    size_t widest = 1;
    for (int i = 0; i < count; i++)
        if (job->operands[i].memory && fy_dtype_size(job->operands[i].dtype) > widest)
            widest = fy_dtype_size(job->operands[i].dtype);
    return widest;
}

static void mark_per_row(const fyi_job *job, fyi_variant *variant) {
    for (int i = 0; i < job->instruction_count; i++) {
        const fyi_instruction *instruction = &job->instructions[i];
        if (instruction->per_row && instruction->input_count == 0)
            variant->modes[instruction->inputs[0]] = FYI_MODE_ROW;
    }
    for (int i = job->input_count; i < job->operand_count; i++)
        if (job->instructions[job->operands[i].value].per_row)
            variant->modes[i] = FYI_MODE_ROW;
}

void fyi_plan_cpu(const fy_device *device, fyi_job *job, fyi_plan *plan) {
    static const uint8_t skeletons[] = {[FYI_WALK_MAP] = FYI_CPU_MAP,
                                        [FYI_WALK_ALONG] = FYI_CPU_ALONG,
                                        [FYI_WALK_ACROSS] = FYI_CPU_ACROSS};
    static const uint8_t modes[] = {[FYI_ACCESS_DIRECT] = FYI_MODE_DIRECT,
                                    [FYI_ACCESS_UNIFORM] = FYI_MODE_UNIFORM,
                                    [FYI_ACCESS_STRIDED] = FYI_MODE_STRIDED};
    /* Blocks live on a driver thread's stack. */
    bool crowded = job->operand_count > 8 || job->instruction_count > 48;
    fyi_tiling tiling = fyi_tile(device, job, crowded ? 256 : 1024);
    *plan = (fyi_plan){
        .variant = {.skeleton = skeletons[tiling.walk],
                    .plain = tiling.plain || tiling.turned,
                    .in_place = job->in_place,
                    .width = (uint16_t)tiling.block,
                    .group_limit = 1},
        .words = {tiling.tile_rows, tiling.tile_columns, tiling.block_rows, tiling.streaming,
                  tiling.tiles},
        .tasks = tiling.tasks,
        .tiling = tiling,
    };
    for (int i = 0; i < job->operand_count; i++) {
        const fyi_operand *operand = &job->operands[i];
        fyi_access access = fyi_tiled_access(job, &tiling, operand);
        bool input = i < job->input_count;
        if (input ? operand->memory != NULL : !job->reduces && access == FYI_ACCESS_DIRECT)
            plan->variant.modes[i] = modes[access];
        /* The inputs to ask memory for ahead of time, and the outputs to compute where they belong.
         * A loop may do an element twice, so it must not overwrite what it reads. */
        bool marked = input ? !tiling.cached && !fyi_trails_another(job, operand)
                            : !tiling.streaming && !job->in_place;
        plan->words[5] |= (int64_t)(marked && access == FYI_ACCESS_DIRECT) << i;
    }
    if (job->folds)
        mark_per_row(job, &plan->variant);
}

static bool needs_wide_indices(const fyi_job *job) {
    /* Half the range is left for the overshoot of a loop's last step. */
    bool wide = fyi_job_size(job) > INT32_MAX / 2;
    for (int i = 0; i < job->operand_count; i++) {
        int64_t reach = fyi_abs(job->operands[i].offset);
        for (int axis = 0; axis < job->rank; axis++)
            reach += (job->shape[axis] - 1) * fyi_abs(job->operands[i].strides[axis]);
        wide |= reach > INT32_MAX / 2;
    }
    return wide;
}

static bool is_packed(const fyi_job *job, const fyi_operand *operand, int width) {
    bool packed =
        operand->strides[job->rank - 1] == 1 && operand->aligned && operand->offset % width == 0;
    for (int axis = 0; axis < job->rank - 1; axis++)
        packed &= operand->strides[axis] % width == 0;
    return packed;
}

/* Chooses each input's access, and tells the kernel whether whole vectors can move at once. */
static void plan_vectors(const fyi_job *job, int width, fyi_plan *plan) {
    bool packed = true;
    for (int i = 0; i < job->input_count; i++) {
        const fyi_operand *input = &job->operands[i];
        int64_t stride = input->strides[job->rank - 1];
        if (!input->memory || width == 1 || (stride != 0 && stride != 1))
            continue;
        plan->variant.modes[i] = stride == 0 ? FYI_MODE_UNIFORM : FYI_MODE_VECTOR;
        packed &= stride == 0 || is_packed(job, input, width);
    }
    for (int i = job->input_count; i < job->operand_count && !job->reduces; i++)
        packed &= is_packed(job, &job->operands[i], width);
    plan->variant.width = (uint16_t)width;
    plan->words[4] = packed;
}

static bool plan_gpu_tiles(const fy_device *device, const fyi_job *job, fyi_plan *plan) {
    int64_t rows = job->shape[job->rank - 2];
    int64_t columns = job->shape[job->rank - 1];
    size_t room = device->capabilities.local_bytes * 3 / 4;
    for (int i = 0; i < job->input_count && rows >= 8 && columns >= 8; i++) {
        size_t bytes = (size_t)TILE_SIDE * (TILE_SIDE + 1) * fy_dtype_size(job->operands[i].dtype);
        if (fyi_operand_is_transposed(job, &job->operands[i]) && bytes <= room) {
            plan->variant.modes[i] = FYI_MODE_TILED;
            plan->variant.skeleton = FYI_GPU_TILED;
            room -= bytes;
        }
    }
    plan->variant.width = 1;
    plan->tasks = fyi_job_size(job) / (rows * columns) * fyi_divide_up(rows, TILE_SIDE) *
                  fyi_divide_up(columns, TILE_SIDE);
    return plan->variant.skeleton == FYI_GPU_TILED;
}

static void plan_gpu_map(const fy_device *device, const fyi_job *job, fyi_plan *plan) {
    /* A long program is bound by its arithmetic, and would only take longer to compile. */
    int width = job->instruction_count > FYI_SHORT_PROGRAM
                    ? 1
                    : (int)(16 / widest_operand(job, job->operand_count));
    plan_vectors(job, width, plan);
    int64_t columns = job->shape[job->rank - 1];
    int64_t vectors_in_row = fyi_divide_up(columns, width);
    plan->tasks = fyi_job_size(job) / columns * vectors_in_row;
    plan->team = 1;
    plan->max_groups = fyi_max(device->capabilities.compute_units * device->tuning.groups_per_unit,
                               plan->tasks / plan->variant.group_limit / MOST_TURNS);
    plan->words[0] = plan->tasks;
    plan->words[1] = vectors_in_row;
}

/* Narrow elements fill 16 bytes too, where local memory has room for as many results. */
static int reduction_width(const fyi_job *job, bool across) {
    size_t widest = widest_operand(job, job->input_count);
    bool widens = widest < 4 && !across && job->shape[job->rank - 1] >= FY_LANES &&
                  job->instruction_count <= FYI_SHORT_PROGRAM &&
                  fy_dtype_size(job->operands[job->input_count].dtype) <= 4;
    return widens ? (int)(16 / widest) : 4;
}

static void plan_gpu_reduction(const fyi_job *job, fyi_plan *plan) {
    int64_t length = job->shape[job->rank - 1];
    bool across = false;
    for (int i = 0; i < job->input_count; i++)
        across |= fyi_operand_is_transposed(job, &job->operands[i]);
    int width = reduction_width(job, across);
    /* On short rows, a work-item with one load and a round of barriers would leave memory idle. */
    bool deepens = length > width && length <= SHORT_ROW && fyi_job_size(job) >= MANY_ELEMENTS &&
                   job->instruction_count <= FYI_SHORT_PROGRAM;
    /* One team must fit a group, so small groups too hold more lanes a work-item. */
    int lanes = (int)fyi_max(deepens ? 16 : width, FY_LANES / plan->variant.group_limit);
    plan_vectors(job, width, plan);
    plan->variant.skeleton = FYI_GPU_REDUCE;
    plan->variant.depth = (uint16_t)(lanes / width);
    plan->team = 1;
    while ((int64_t)plan->team * lanes < fyi_min(length, FY_LANES))
        plan->team *= 2;
    plan->words[0] = fyi_job_size(job) / length;
    plan->words[1] = fyi_divide_up(length, FY_SEGMENT);
    plan->words[2] = plan->team;
    plan->words[3] = across;
    plan->tasks = plan->words[0] * plan->words[1];
}

/* Of a job that folds: what it computes for each element, and not once a row. */
static int wide_instructions(const fyi_job *job) {
    int count = 0;
    for (int i = 0; i < job->instruction_count; i++)
        count += !job->instructions[i].per_row && job->instructions[i].action != FYI_SPREAD &&
                 job->instructions[i].action != FYI_SCALAR;
    return count;
}

static void plan_row_vectors(const fyi_job *job, bool is_short, fyi_plan *plan) {
    int64_t widest = 2;
    for (int i = 0; i < job->operand_count; i++)
        if (job->operands[i].memory && plan->variant.modes[i] != FYI_MODE_ROW)
            widest = fyi_max(widest, (int64_t)fy_dtype_size(job->operands[i].dtype));
    int width = is_short ? (int)(16 / widest) : 1;
    bool packed = job->shape[job->rank - 1] % width == 0;
    for (int i = 0; i < job->operand_count; i++)
        if (job->operands[i].memory && plan->variant.modes[i] != FYI_MODE_ROW)
            packed &= is_packed(job, &job->operands[i], width);
    plan->variant.width = (uint16_t)width;
    plan->words[4] = packed;
}

/* Lists the inputs that folds read and that differ from row to row, and gives the bytes of one
 * element of them all. */
static int64_t find_folded_inputs(const fyi_job *job, bool *inputs) {
    bool is_folded[FYI_MAX_INSTRUCTIONS] = {false};
    bool has_one_row = fyi_job_size(job) == job->shape[job->rank - 1];
    int64_t bytes = 0;
    for (int value = job->instruction_count - 1; value >= 0; value--) {
        const fyi_instruction *step = &job->instructions[value];
        for (int k = 0; k < step->input_count; k++)
            is_folded[step->inputs[k]] |= is_folded[value] || step->action == FYI_FOLD;
        if (step->action != FYI_LOAD || step->per_row || !is_folded[value])
            continue;
        const fyi_operand *input = &job->operands[step->inputs[0]];
        inputs[step->inputs[0]] = has_one_row || input->strides[job->rank - 2] != 0;
        bytes += inputs[step->inputs[0]] ? (int64_t)fy_dtype_size(input->dtype) : 0;
    }
    return bytes;
}

static int64_t bytes_of_folds(const fyi_job *job, const fyi_variant *variant) {
    int64_t bytes = 0;
    for (int i = 0; i < job->instruction_count; i++)
        if (job->instructions[i].action == FYI_FOLD)
            bytes += (int64_t)fy_dtype_size(job->instructions[i].dtype);
    return bytes * fyi_max(variant->group_limit, FYI_MOST_SEGMENTS * FY_LANES / variant->depth);
}

/* Keeps a group's rows in local memory if one fits, with teams so large that all of them do. */
static void plan_row_tile(const fy_device *device, const fyi_job *job, int crew, fyi_plan *plan) {
    bool inputs[FYI_MAX_OPERANDS] = {false};
    int64_t bytes = find_folded_inputs(job, inputs);
    if (bytes == 0)
        return;
    /* An odd number of these units puts neighbouring crews on different banks. */
    int64_t unit = fyi_max(plan->variant.width, fyi_min(crew, 16));
    int64_t pitch = (fyi_divide_up(job->shape[job->rank - 1], unit) | 1) * unit;
    int64_t tile = FYI_LONGEST_ROW;
    while (tile * bytes > (pitch > tile / 2 + TILE_PADDING ? 2 : 1) * ROW_TILE_BYTES)
        tile /= 2;
    tile += TILE_PADDING;
    int64_t needed = tile * bytes + bytes_of_folds(job, &plan->variant) + DRIVERS_LOCAL_BYTES;
    if (pitch > tile || tile < 2 * TILE_PADDING ||
        needed > (int64_t)device->capabilities.local_bytes)
        return;
    while (plan->variant.group_limit / plan->team * pitch > tile)
        plan->team *= 2;
    for (int i = 0; i < job->input_count; i++)
        if (inputs[i])
            plan->variant.modes[i] = FYI_MODE_TILED;
    plan->variant.tile = (uint16_t)tile;
    plan->words[1] = pitch;
}

/* A crew is a subgroup, or less where rows are short, and a long row gets several crews. */
static void plan_gpu_rows(const fy_device *device, const fyi_job *job, fyi_plan *plan) {
    int64_t length = job->shape[job->rank - 1];
    int limit = plan->variant.group_limit;
    bool is_short = wide_instructions(job) <= FYI_SHORT_PROGRAM;
    bool deepens = length <= SHORT_ROW && fyi_job_size(job) >= MANY_ELEMENTS && is_short;
    int usual_depth = deepens ? 8 : device->tuning.subgroup_width < 32 ? 4 : 2;
    int depth = (int)fyi_max(usual_depth, FY_LANES / limit);
    int crew = 1;
    while ((int64_t)crew * depth < fyi_min(length, FY_LANES))
        crew *= 2;
    plan->team = crew;
    while (plan->team < limit && plan->team / crew < fyi_divide_up(length, FY_SEGMENT))
        plan->team *= 2;
    plan->tasks = fyi_job_size(job) / length;
    plan->variant.skeleton = FYI_GPU_ROWS;
    plan->variant.depth = (uint16_t)depth;
    mark_per_row(job, &plan->variant);
    plan_row_vectors(job, is_short, plan);
    plan_row_tile(device, job, crew, plan);
    plan->words[0] = plan->tasks;
    plan->words[2] = plan->team;
    plan->words[3] = crew;
}

void fyi_plan_gpu(const fy_device *device, const fyi_job *job, size_t group_limit, fyi_plan *plan) {
    *plan = (fyi_plan){.variant = {.skeleton = FYI_GPU_MAP,
                                   .wide_indices = needs_wide_indices(job),
                                   .in_place = job->in_place,
                                   .group_limit = (uint16_t)group_limit}};
    if (job->reduces)
        plan_gpu_reduction(job, plan);
    else if (job->folds)
        plan_gpu_rows(device, job, plan);
    else if (!plan_gpu_tiles(device, job, plan))
        plan_gpu_map(device, job, plan);
}
