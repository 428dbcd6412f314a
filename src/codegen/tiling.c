#include "codegen/tiling.h"

/* Shorter rows than this are packed several to a block. */
#define SHORT_ROW 48
/* Work, in additions, that is worth waking another thread for. */
#define TASK_WORK 262144
#define TASKS_PER_CORE 16
#define STREAMING_BYTES (12 << 20)

static int power_of_two_below(int64_t limit) {
    int power = 1;
    while (2 * (int64_t)power <= limit)
        power *= 2;
    return power;
}

static void tile_map(const fyi_job *job, fyi_tiling *tiling) {
    int64_t rows = job->shape[job->rank - 2];
    int64_t columns = job->shape[job->rank - 1];
    bool transposed = false;
    for (int i = 0; i < job->input_count && rows > 1; i++)
        transposed |= fyi_operand_is_transposed(job, &job->operands[i]);
    if (transposed) {
        /* About square, so that both sides use whole cache lines. */
        int64_t height = fyi_min(rows, tiling->block >= 1024 ? 32 : 16);
        tiling->tile_columns = (int)fyi_min(columns, power_of_two_below(tiling->block / height));
    } else {
        tiling->tile_columns = (int)fyi_min(columns, tiling->block);
    }
    bool packed = rows > 1 && (transposed || columns < SHORT_ROW);
    tiling->tile_rows = packed ? (int)fyi_min(rows, tiling->block / tiling->tile_columns) : 1;
    tiling->block_rows = tiling->tile_rows;
}

static bool reduces_across(const fyi_job *job) {
    int64_t outputs = job->shape[job->rank - 2];
    int64_t length = job->shape[job->rank - 1];
    if (outputs == 1)
        return false;
    int votes = 0;
    for (int i = 0; i < job->input_count; i++) {
        const fyi_operand *operand = &job->operands[i];
        if (fyi_operand_is_transposed(job, operand))
            votes++;
        else if (operand->memory && operand->strides[job->rank - 1] != 0 &&
                 operand->strides[job->rank - 2] != 0)
            votes--;
    }
    return votes > 0 || (length < 24 && outputs >= length);
}

static void tile_reduction(fyi_job *job, fyi_tiling *tiling) {
    tiling->block = FY_SEGMENT;
    if (!reduces_across(job)) {
        tiling->walk = FYI_WALK_ALONG;
        tiling->tile_columns = (int)fyi_min(job->shape[job->rank - 1], FY_SEGMENT);
        int64_t rows = tiling->tile_columns < 256 ? FY_SEGMENT / tiling->tile_columns : 1;
        tiling->tile_rows = (int)fyi_min(job->shape[job->rank - 2], rows);
        tiling->block_rows = tiling->tile_rows;
        return;
    }
    tiling->walk = FYI_WALK_ACROSS;
    fyi_job_swap_axes(job, job->rank - 2, job->rank - 1);
    int64_t element = (int64_t)fy_dtype_size(job->operands[job->input_count].dtype);
    int64_t widest = fyi_min(FY_SEGMENT, FYI_LANE_BYTES / (FY_LANES * element));
    tiling->tile_rows = FY_SEGMENT;
    tiling->tile_columns = (int)fyi_min(job->shape[job->rank - 1], widest);
    bool long_rows = tiling->tile_columns >= 256;
    tiling->block_rows = long_rows ? 1 : power_of_two_below(FY_SEGMENT / tiling->tile_columns);
}

static int64_t cost_of_element(const fyi_job *job) {
    int64_t cost = 2 * (int64_t)job->operand_count + (job->custom ? job->custom->cost : 0);
    for (int i = 0; i < job->instruction_count; i++)
        if (job->instructions[i].action == FYI_APPLY)
            cost += fyi_operations[job->instructions[i].operation].cost;
    return cost;
}

fyi_tiling fyi_tile(const fy_device *device, fyi_job *job, int block) {
    fyi_tiling tiling = {.walk = FYI_WALK_MAP, .block = block, .tiles = 1, .tasks = 1};
    if (job->reduces)
        tile_reduction(job, &tiling);
    else
        tile_map(job, &tiling);
    int64_t size = fyi_job_size(job);
    if (job->rank == 2 && job->shape[0] <= tiling.tile_rows && job->shape[1] <= tiling.tile_columns)
        return tiling;

    for (int axis = 0; axis < job->rank - 2; axis++)
        tiling.tiles *= job->shape[axis];
    tiling.tiles *= fyi_divide_up(job->shape[job->rank - 2], tiling.tile_rows) *
                    fyi_divide_up(job->shape[job->rank - 1], tiling.tile_columns);
    int64_t worthwhile = size / fyi_divide_up(TASK_WORK, cost_of_element(job));
    int64_t useful = (int64_t)device->capabilities.compute_units * TASKS_PER_CORE;
    tiling.tasks = fyi_max(1, fyi_min(tiling.tiles, fyi_min(worthwhile, useful)));
    int64_t element = (int64_t)fy_dtype_size(job->operands[job->input_count].dtype);
    tiling.streaming = !job->reduces && size >= STREAMING_BYTES / element;
    return tiling;
}

fyi_access fyi_tiled_access(const fyi_job *job, const fyi_tiling *tiling,
                            const fyi_operand *operand) {
    int64_t row_stride = operand->strides[job->rank - 2];
    int64_t column_stride = operand->strides[job->rank - 1];
    int64_t columns = job->shape[job->rank - 1];
    bool one_row = tiling->block_rows == 1;
    if (column_stride == 0 && (one_row || row_stride == 0))
        return FYI_ACCESS_UNIFORM;
    if (column_stride == 1 &&
        (one_row || (row_stride == columns && tiling->tile_columns == columns)))
        return FYI_ACCESS_DIRECT;
    return FYI_ACCESS_STRIDED;
}
