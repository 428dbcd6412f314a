#include "codegen/tiling.h"

#include "codegen/rows.h"
#include "device/watchdog.h"

/* Shorter rows than the first are packed several to a block, and so are those up to the second if
 * that takes few copies. */
#define SHORT_ROW 48
#define MIDDLING_ROW 256
/* The longest that kernels/fused/weave.h takes. */
#define WOVEN_ROW 16
/* Rows this long are reduced across one at a time. */
#define LONG_ROW 128
/* The blocks that the host gives to a transposing tile of whole rows. */
#define WHOLE_ROWS_ROOM 2
/* Work, in additions of four bytes, that is worth handing to one of Ferry's own threads. */
#define TASK_WORK 65536
#define TASKS_PER_CORE 16
#define GATHER_COST 8
/* Arithmetic of this cost hides the time of ordinary stores, and would wait for streamed ones. */
#define STREAMING_COST 12
/* Memory delivers long runs faster, so rows that need no block are taken this many bytes at once.
 * The host takes others in several blocks, and needs longer runs as it reads one row at a time. */
#define PLAIN_ROW_BYTES 16384
#define HOST_ROW_BYTES 32768

static int power_of_two_below(int64_t limit) {
    int power = 1;
    while (2 * (int64_t)power <= limit)
        power *= 2;
    return power;
}

/* The bytes from column to column of the first input that is transposed; 0 if none is. */
static int64_t transposed_pitch(const fyi_job *job) {
    for (int i = 0; i < job->input_count && job->shape[job->rank - 2] > 1; i++) {
        const fyi_operand *input = &job->operands[i];
        if (fyi_operand_is_transposed(job, input))
            return input->strides[job->rank - 1] * (int64_t)fy_dtype_size(input->dtype);
    }
    return 0;
}

static bool is_worth_packing(const fyi_job *job) {
    int64_t columns = job->shape[job->rank - 1];
    if (columns < SHORT_ROW || columns > MIDDLING_ROW)
        return columns < SHORT_ROW;
    int64_t copies = 0;
    for (int i = 0; i < job->operand_count; i++) {
        int64_t row_stride = job->operands[i].strides[job->rank - 2];
        copies += row_stride != 0 && row_stride != columns;
    }
    return copies * columns < SHORT_ROW * (2 + job->instruction_count);
}

/* Few values at a time leave the cache room for larger tiles. */
static int room_for_turning(const fyi_job *job) {
    return job->instruction_count <= 4 && job->operand_count <= 3 ? 4 : 1;
}

int64_t fyi_most_block_bytes(const fyi_job *job, int64_t asked) {
    return fyi_max(asked * room_for_turning(job) * WHOLE_ROWS_ROOM, FYI_COPY_BYTES);
}

/* The columns of a tile that transposes. */
static int64_t turned_columns(const fy_device *device, const fyi_job *job, fyi_tiling *tiling) {
    int64_t rows = job->shape[job->rank - 2];
    int64_t columns = job->shape[job->rank - 1];
    tiling->block *= room_for_turning(job);
    /* Whole rows need no second copy, and in a cache it matters little if few fit, unless the
     * columns all compete for the same few of its sets. */
    int64_t few = fyi_max(8, 32 / (int64_t)fyi_job_widest_value(job));
    int64_t most =
        (int64_t)tiling->block * (device->capabilities.host_memory ? WHOLE_ROWS_ROOM : 1);
    if (tiling->cached && transposed_pitch(job) % 1024 != 0 && rows >= few &&
        columns * few <= most) {
        tiling->block = (int)fyi_max(tiling->block, columns * few);
        return columns;
    }
    /* About square, so that both sides use whole cache lines. */
    int64_t height = fyi_min(rows, tiling->block >= 4096 ? 64 : tiling->block >= 1024 ? 32 : 16);
    return power_of_two_below(tiling->block / height);
}

static void tile_map(const fy_device *device, const fyi_job *job, fyi_tiling *tiling) {
    int64_t rows = job->shape[job->rank - 2];
    int64_t columns = job->shape[job->rank - 1];
    bool transposed = transposed_pitch(job) != 0;
    /* Packing short rows takes some setting up for each block, and a copy holds no other values. */
    if (!transposed && !job->custom && job->instruction_count == 1 && columns <= WOVEN_ROW &&
        rows > tiling->block)
        tiling->block =
            (int)fyi_max(tiling->block, FYI_COPY_BYTES / (int64_t)fyi_job_widest_value(job));
    tiling->tile_columns =
        (int)fyi_min(columns, transposed ? turned_columns(device, job, tiling) : tiling->block);
    bool packed = rows > 1 && (transposed || is_worth_packing(job));
    tiling->tile_rows = packed ? (int)fyi_min(rows, tiling->block / tiling->tile_columns) : 1;
    if (transposed && tiling->tile_rows < rows && tiling->tile_rows > 8)
        tiling->tile_rows -= tiling->tile_rows % 8;
    tiling->block_rows = tiling->tile_rows;
}

/* Vectors run across rows that are shorter than a reduction's lanes, if there are enough of them.
 */
static void tile_rows(fyi_job *job, fyi_tiling *tiling) {
    int64_t rows = job->shape[job->rank - 2];
    int length = (int)job->shape[job->rank - 1];
    tiling->block = (int)fyi_max(tiling->block, fyi_rows_block(length));
    int most = tiling->block / (int)fyi_max(length, FYI_ROOM_PER_ROW);
    tiling->turned = length < FY_LANES && rows > length;
    tiling->tile_rows = tiling->turned ? length : (int)fyi_min(rows, most);
    tiling->tile_columns = tiling->turned ? (int)fyi_min(rows, most - most % 32) : length;
    tiling->block_rows = tiling->tile_rows;
    if (tiling->turned)
        fyi_job_move_axis(job, job->rank - 2, job->rank - 1);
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

/* The number of tiles side by side in a reduction across rows. Unless `row_bytes` is 0, a tile's
 * rows may be that long, even if a block's may not. */
static int64_t pieces_across(const fy_device *device, const fyi_job *job, int64_t row_bytes) {
    int64_t cores = device->capabilities.compute_units;
    int64_t rows = job->shape[job->rank - 2];
    int64_t columns = job->shape[job->rank - 1];
    int64_t others = fyi_job_size(job) / columns / rows * fyi_divide_up(rows, FY_SEGMENT);
    int64_t pieces = fyi_divide_up(columns, FY_SEGMENT);
    if (row_bytes > 0) {
        int64_t widest = row_bytes / (int64_t)fyi_job_widest_value(job);
        bool even = others % cores == 0 && (rows < FY_SEGMENT || rows % FY_SEGMENT == 0);
        int64_t balanced = even ? 1 : fyi_min(pieces, fyi_divide_up(4 * cores, others));
        pieces = fyi_max(balanced, fyi_divide_up(columns, widest));
    }
    /* Narrower tiles are slower, but better than idle cores. */
    return fyi_max(pieces, fyi_min(cores / others, columns / LONG_ROW));
}

static bool is_plain(const fyi_job *job) {
    return !job->custom && job->instruction_count == 1 && job->instructions[0].action == FYI_LOAD &&
           job->operands[0].strides[job->rank - 1] == 1;
}

static void tile_reduction(const fy_device *device, fyi_job *job, fyi_tiling *tiling) {
    tiling->block = FY_SEGMENT;
    if (!reduces_across(job)) {
        tiling->walk = FYI_WALK_ALONG;
        tiling->tile_columns = (int)fyi_min(job->shape[job->rank - 1], FY_SEGMENT);
        int64_t rows = tiling->tile_columns < 256 ? FY_SEGMENT / tiling->tile_columns : 1;
        tiling->tile_rows = (int)fyi_min(job->shape[job->rank - 2], rows);
        tiling->block_rows = tiling->tile_rows;
        tiling->plain =
            is_plain(job) && fyi_tiled_access(job, tiling, job->operands) == FYI_ACCESS_DIRECT;
        return;
    }
    tiling->walk = FYI_WALK_ACROSS;
    fyi_job_move_axis(job, job->rank - 2, job->rank - 1);
    tiling->tile_rows = FY_SEGMENT;
    bool streams = device->capabilities.host_memory && !tiling->cached && !transposed_pitch(job);
    int64_t pieces = pieces_across(device, job,
                                   is_plain(job) ? PLAIN_ROW_BYTES
                                   : streams     ? HOST_ROW_BYTES
                                                 : 0);
    tiling->tile_columns = (int)fyi_divide_up(job->shape[job->rank - 1], pieces);
    bool long_rows = tiling->tile_columns >= LONG_ROW;
    tiling->block_rows = long_rows ? 1 : power_of_two_below(FY_SEGMENT / tiling->tile_columns);
    tiling->plain = long_rows && is_plain(job);
}

static int64_t cost_of_arithmetic(const fyi_job *job) {
    int64_t cost = job->custom ? job->custom->cost : 0;
    for (int i = 0; i < job->instruction_count; i++)
        if (job->instructions[i].action == FYI_APPLY && !job->instructions[i].per_row)
            cost += fyi_operations[job->instructions[i].operation].cost;
        else if (job->instructions[i].action == FYI_GATHER)
            cost += GATHER_COST;
        else
            cost += job->instructions[i].action == FYI_FOLD;
    return cost;
}

/* What an element brings from memory or leaves there. */
static int64_t bytes_of_element(const fyi_job *job) {
    int64_t bytes = 0;
    for (int i = 0; i < job->operand_count - job->reduces; i++) {
        const fyi_operand *operand = &job->operands[i];
        bool repeats = operand->strides[job->rank - 1] == 0 ||
                       (operand->strides[job->rank - 2] == 0 && job->shape[job->rank - 2] > 1);
        if (operand->memory && !repeats && !fyi_trails_another(job, operand))
            bytes += (int64_t)fy_dtype_size(operand->dtype);
    }
    return bytes;
}

double fyi_job_steps(const fyi_job *job) {
    double each = fyi_steps_of(fyi_job_widest_value(job) > 4 ? FY_F64 : FY_F32);
    return (double)fyi_job_size(job) * ((double)(cost_of_arithmetic(job) + job->rank) * each +
                                        (double)bytes_of_element(job) * FYI_STEPS_PER_BYTE);
}

fyi_tiling fyi_tile(const fy_device *device, fyi_job *job, int block) {
    const fyi_tuning *tuning = &device->tuning;
    fyi_tiling tiling = {.walk = FYI_WALK_MAP, .block = block, .tiles = 1, .tasks = 1};
    int64_t size = fyi_job_size(job);
    tiling.cached =
        size <= block || size <= tuning->cached_bytes / fyi_max(1, bytes_of_element(job));
    if (job->reduces)
        tile_reduction(device, job, &tiling);
    else if (job->folds)
        tile_rows(job, &tiling);
    else
        tile_map(device, job, &tiling);
    if (job->rank == 2 && job->shape[0] <= tiling.tile_rows && job->shape[1] <= tiling.tile_columns)
        return tiling;

    for (int axis = 0; axis < job->rank - 2; axis++)
        tiling.tiles *= job->shape[axis];
    tiling.tiles *= fyi_divide_up(job->shape[job->rank - 2], tiling.tile_rows) *
                    fyi_divide_up(job->shape[job->rank - 1], tiling.tile_columns);
    int64_t work = TASK_WORK * tuning->thread_cost;
    int64_t cost = cost_of_arithmetic(job);
    int64_t weight = (cost + 2 * (int64_t)job->operand_count) * (int64_t)fyi_job_widest_value(job);
    int64_t worthwhile = size / fyi_divide_up(4 * work, weight);
    int64_t useful = (int64_t)device->capabilities.compute_units * TASKS_PER_CORE;
    tiling.tasks = fyi_max(1, fyi_min(tiling.tiles, fyi_min(worthwhile, useful)));
    if (tiling.tasks > device->capabilities.compute_units)
        tiling.tasks -= tiling.tasks % device->capabilities.compute_units;
    const fyi_operand *output = &job->operands[job->input_count];
    int64_t element = (int64_t)fy_dtype_size(output->dtype);
    tiling.streaming = !job->reduces && !job->in_place &&
                       !job->instructions[output->value].per_row &&
                       size >= tuning->streaming_bytes / element && cost < STREAMING_COST;
    return tiling;
}

void fyi_untile(fyi_job *job, const fyi_tiling *tiling) {
    if (tiling->walk == FYI_WALK_ACROSS || tiling->turned)
        fyi_job_move_axis(job, job->rank - 2, job->rank - 1);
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

bool fyi_trails_another(const fyi_job *job, const fyi_operand *operand) {
    int64_t reach = 4 * fyi_abs(operand->strides[job->rank - 2]) + 64;
    for (const fyi_operand *other = job->operands; other < job->operands + job->input_count;
         other++)
        if (other->memory == operand->memory && other->offset > operand->offset &&
            other->offset < operand->offset + reach)
            return true;
    return false;
}
