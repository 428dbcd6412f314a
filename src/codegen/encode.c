#include "codegen/encode.h"

#include "codegen/tiling.h"

#include "interpreter/format.h"

#include <string.h>

_Static_assert(FY_MOST_AXES == FY_MAX_RANK, "the kernel has room for every axis");

#define GPU_BLOCK 1024
/* Shorter rows are reduced several at a time, even if each lies in order. */
#define LONG_ROW 32
/* Neighbouring outputs that are reduced together, so that a tile uses whole cache lines. */
#define FEW_COLUMNS 16
#define MOST_TILE_ELEMENTS 16384
/* A gap between blocks keeps those of a power of two from the same sets of a cache. */
#define BLOCK_GAP 64

typedef struct encoder {
    const fyi_job *job;
    char *start;
    char *end;
    bool overflowed;
    int row_axis; /* of the job; with `column_axis`, its last two */
    int column_axis;
    int rows; /* of a tile */
    int columns;
    int block_bytes;
    int block_count;
    int free_count;
    int free_blocks[FYI_MAX_INSTRUCTIONS + 2];
    int operands[FYI_MAX_OPERANDS]; /* places, as are the values' */
    int values[FYI_MAX_INSTRUCTIONS];
    int last_use[FYI_MAX_INSTRUCTIONS];
    int uses[FYI_MAX_INSTRUCTIONS];
    int open_value; /* that the last step makes, if that could take a further link; else -1 */
} encoder;

static bool reads_rows_in_order(const fyi_job *job) {
    bool in_order = job->shape[job->rank - 1] >= LONG_ROW;
    for (int i = 0; i < job->input_count; i++)
        in_order &= !fyi_operand_is_transposed(job, &job->operands[i]);
    return in_order;
}

static void choose_tile(encoder *e, const fy_device *device, fyi_job *job, int widest) {
    bool combines = job->reduces || job->folds;
    int block =
        device->capabilities.gpu_shaped ? GPU_BLOCK : (int)device->tuning.block_bytes / widest;
    e->row_axis = job->rank - (combines ? 1 : 2);
    e->column_axis = job->rank - (combines ? 2 : 1);
    int64_t rows = job->shape[e->row_axis];
    int64_t columns = job->shape[e->column_axis];
    if (combines) {
        e->rows = (int)(job->reduces ? fyi_min(rows, FY_SEGMENT) : rows);
        int64_t wanted =
            fyi_max(block / e->rows, fyi_min(FEW_COLUMNS, MOST_TILE_ELEMENTS / e->rows));
        e->columns = reads_rows_in_order(job) ? 1 : (int)fyi_min(columns, fyi_max(wanted, 1));
    } else if (rows == 1 || device->capabilities.gpu_shaped) {
        e->columns = (int)fyi_min(columns, block);
        e->rows = rows == 1 ? 1 : (int)fyi_min(rows, block / e->columns);
    } else {
        fyi_tiling tiling = fyi_tile(device, job, block);
        e->rows = tiling.tile_rows;
        e->columns = tiling.tile_columns;
    }
    /* The lanes of a long row's segments begin a row apart. */
    int bytes = (e->rows + e->rows / FY_SEGMENT) * e->columns * widest;
    e->block_bytes = (bytes + 63) / 64 * 64 + BLOCK_GAP;
}

static void *extend(encoder *e, size_t bytes) {
    if ((size_t)(e->end - e->start) + bytes > FYI_MAX_PIECE_BYTES) {
        e->overflowed = true;
        e->end = e->start;
    }
    e->end += bytes;
    e->open_value = -1;
    return e->end - bytes;
}

static int next_place(const encoder *e, int kind) {
    return (int)(e->end - e->start) + kind;
}

/* The job's axis that is the piece's `axis`, and the length of a tile along it. */
static int axis_of(const encoder *e, int axis, int *length) {
    int from_last = e->job->rank - 1 - axis;
    *length = from_last == 0 ? e->columns : from_last == 1 ? e->rows : 1;
    return from_last == 0 ? e->column_axis : from_last == 1 ? e->row_axis : axis;
}

static fy_piece *write_tiles(encoder *e) {
    const fyi_job *job = e->job;
    fy_piece *piece = extend(e, offsetof(fy_piece, counts) + (size_t)job->rank * sizeof(int64_t));
    int64_t *counts = piece->counts;
    piece->rank = job->rank;
    piece->tile_rows = e->rows;
    piece->tile_columns = e->columns;
    piece->last_columns = 0;
    piece->tiles = 1;
    for (int axis = 0, length; axis < job->rank; axis++) {
        int64_t whole = job->shape[axis_of(e, axis, &length)];
        counts[axis] = whole == length ? 1 : fyi_divide_up(whole, length);
        piece->tiles *= counts[axis];
        piece->last_rows = piece->last_columns;
        piece->last_columns = (int32_t)(whole - (counts[axis] - 1) * length);
    }
    return piece;
}

static size_t operand_bytes(const fyi_job *job) {
    return offsetof(fy_operand, tile_steps) + (size_t)job->rank * sizeof(int64_t);
}

static void write_operand(encoder *e, int index) {
    const fyi_job *job = e->job;
    const fyi_operand *operand = &job->operands[index];
    int64_t size = operand->memory ? (int64_t)fy_dtype_size(operand->dtype) : 1;
    e->operands[index] = next_place(e, FY_IN_OPERAND);
    fy_operand *written = extend(e, operand_bytes(job));
    written->slot = 0;
    written->offset = operand->offset * size;
    written->row_stride = operand->strides[e->row_axis];
    written->column_stride = operand->strides[e->column_axis];
    for (int axis = 0, length; axis < job->rank; axis++) {
        int own = axis_of(e, axis, &length);
        bool counts_segments = job->reduces && index == job->input_count && own == e->row_axis;
        written->tile_steps[axis] = operand->strides[own] * (counts_segments ? 1 : length) * size;
    }
}

static void write_constant(encoder *e, int value, int copies) {
    const fyi_instruction *instruction = &e->job->instructions[value];
    size_t size = fy_dtype_size(instruction->dtype);
    size_t bytes = ((size_t)copies * size + 7) / 8 * 8;
    const uint64_t *words = &e->job->scalars[instruction->inputs[0]];
    e->values[value] = next_place(e, FY_IN_CONSTANT);
    char *run = extend(e, bytes);
    memcpy(run, words, size > 8 ? 16 : 8);
    for (size_t done = size; done < bytes; done *= 2)
        memcpy(run + done, run, bytes - done < done ? bytes - done : done);
}

static int take_block(encoder *e, int kind) {
    int block = e->free_count > 0 ? e->free_blocks[--e->free_count] : e->block_count++;
    return block * e->block_bytes + kind;
}

static void give_back(encoder *e, int place) {
    if (!(place & FY_PLACE_IN_PIECE))
        e->free_blocks[e->free_count++] = place / e->block_bytes;
}

static uint8_t element_of(fy_dtype dtype) {
    static const uint8_t elements[] = {[1] = FY_ELEMENT_BYTE,
                                       [2] = FY_ELEMENT_SHORT,
                                       [4] = FY_ELEMENT_INT,
                                       [8] = FY_ELEMENT_LONG,
                                       [16] = FY_ELEMENT_TWO_LONGS};
    return dtype == FY_C64 ? FY_ELEMENT_TWO_INTS : elements[fy_dtype_size(dtype)];
}

/* The inputs that a step does not read are an ordinary block, which costs least to look up. */
static fy_step *add_step(encoder *e, int routine, int operation, int over, int out, int input) {
    fy_step *step = extend(e, sizeof *step);
    *step = (fy_step){(uint8_t)routine, (uint8_t)operation, (uint8_t)over, 1,
                      .out = out,       .inputs = {input}};
    return step;
}

static int over_of(int kind) {
    return kind == FY_IN_BLOCK ? FY_OVER_TILE : kind == FY_IN_ROW ? FY_OVER_ROW : FY_OVER_RUN;
}

static int copy_to_block(encoder *e, fy_dtype dtype, int kind, int from) {
    int place = take_block(e, kind);
    add_step(e, FY_DO_MOVE, element_of(dtype), over_of(kind), place, from);
    return place;
}

/* Whether the elements of each tile lie as in a block, or with `per_row`, as in one of its rows. */
static bool lies_packed(const encoder *e, const fyi_operand *operand, bool per_row) {
    if (e->columns > 1 && operand->strides[e->column_axis] != 1)
        return false;
    return per_row || e->rows == 1 ||
           (operand->strides[e->row_axis] == e->columns &&
            (e->columns == 1 || e->columns == e->job->shape[e->column_axis]));
}

static int load(encoder *e, const fyi_instruction *instruction, int kind) {
    const fyi_operand *operand = &e->job->operands[instruction->inputs[0]];
    int place = e->operands[instruction->inputs[0]];
    if (instruction->action == FYI_TABLE || lies_packed(e, operand, instruction->per_row))
        return place;
    bool repeats = operand->strides[e->column_axis] == 0 &&
                   (e->rows == 1 || operand->strides[e->row_axis] == 0);
    repeats |= e->columns == 1 && operand->strides[e->row_axis] == 0;
    return copy_to_block(e, instruction->dtype, repeats ? FY_IN_RUN : kind, place);
}

static int levels_for(int rows) {
    int levels = 0;
    while (1 << levels < fyi_min(rows, FY_LANES))
        levels++;
    return levels;
}

static void add_folding(encoder *e, fy_step step, int over, int turns) {
    step.over = (uint8_t)over;
    step.turns = (uint8_t)turns;
    if (turns > 0)
        *(fy_step *)extend(e, sizeof step) = step;
}

/* Returns the place of the results, one for each column. */
static int fold(encoder *e, fyi_operation combine, fy_dtype dtype, int values) {
    int spread = values & FY_PLACE_REPEATS ? copy_to_block(e, dtype, FY_IN_BLOCK, values) : -1;
    int lanes = take_block(e, FY_IN_BLOCK);
    fy_step join = {(uint8_t)dtype,
                    (uint8_t)combine,
                    .most_rows = FY_SEGMENT,
                    .element_bytes = (int32_t)fy_dtype_size(dtype),
                    .out = lanes,
                    .inputs = {spread >= 0 ? spread : values}};
    for (int first = 0; first < e->rows; first += FY_SEGMENT) {
        int rows = (int)fyi_min(e->rows - first, FY_SEGMENT);
        join.first_row = (uint16_t)first;
        fy_step fill = join;
        fill.routine = FY_DO_MOVE;
        fill.operation = element_of(dtype);
        add_folding(e, fill, FY_OVER_LANES, 1);
        add_folding(e, join, FY_OVER_ROUNDS, (rows - 1) / FY_LANES);
        add_folding(e, join, FY_OVER_TREE, levels_for(rows));
    }
    join.first_row = 0;
    join.most_rows = (uint16_t)fyi_divide_up(e->rows, FY_SEGMENT);
    add_folding(e, join, FY_OVER_TREE, levels_for(join.most_rows));
    if (spread >= 0)
        give_back(e, spread);
    return lanes + FY_IN_ROW;
}

/* The output that a loop can write where it lies, or -1. */
static int direct_output(const encoder *e, int value) {
    const fyi_job *job = e->job;
    for (int i = job->input_count; i < job->operand_count && !job->reduces; i++)
        if (job->operands[i].value == value &&
            lies_packed(e, &job->operands[i], job->instructions[value].per_row))
            return i;
    return -1;
}

static int link_of(const fyi_instruction *instruction) {
    if (instruction->action != FYI_APPLY ||
        (instruction->dtype != FY_F32 && instruction->dtype != FY_F64))
        return -1;
    return instruction->operation == FYI_OP_add   ? FY_LINK_ADD
           : instruction->operation == FYI_OP_sub ? FY_LINK_SUB
           : instruction->operation == FYI_OP_mul ? FY_LINK_MUL
                                                  : -1;
}

/* Has the last step make this value too, in the place of one that nothing else reads. Returns the
 * value's place, or -1. */
static int join_last_step(encoder *e, int value) {
    const fyi_instruction *instruction = &e->job->instructions[value];
    int inner = e->open_value;
    int link = link_of(instruction);
    int side = instruction->inputs[1] == inner;
    if (inner < 0 || link < 0 || instruction->inputs[side] != inner || e->uses[inner] > 1)
        return -1;
    fy_step *step = (fy_step *)e->end - 1;
    link = link == FY_LINK_SUB && side ? FY_LINK_SUB_FROM : link;
    step->operation = (uint8_t)(FY_JOINT + 4 * link_of(&e->job->instructions[inner]) + link);
    step->inputs[2] = e->values[instruction->inputs[!side]];
    e->open_value = -1;
    int output = direct_output(e, value);
    if (output >= 0)
        step->out = e->operands[output];
    else
        e->last_use[inner] = -1;
    return step->out;
}

static int loop(encoder *e, int value, int kind) {
    const fyi_instruction *instruction = &e->job->instructions[value];
    fy_dtype from = e->job->instructions[instruction->inputs[0]].dtype;
    int joined = join_last_step(e, value);
    if (joined >= 0)
        return joined;
    bool repeats = true;
    for (int i = 0; i < instruction->input_count; i++)
        repeats &= (e->values[instruction->inputs[i]] & FY_PLACE_REPEATS) != 0;
    int output = direct_output(e, value);
    kind = repeats && output < 0 ? FY_IN_RUN : kind;
    int out = output >= 0 ? e->operands[output] : take_block(e, kind);
    fy_step *step = add_step(e, from, instruction->operation, over_of(kind), out, 0);
    for (int i = 0; i < instruction->input_count; i++)
        step->inputs[i] = e->values[instruction->inputs[i]];
    if (instruction->action == FYI_CAST)
        step->operation = (uint8_t)(FY_CAST_TO + instruction->dtype);
    if (instruction->action == FYI_GATHER) {
        step->routine = FY_DO_GATHER;
        step->operation = element_of(instruction->dtype) | (from == FY_I64 ? FY_WIDE_POSITIONS : 0);
    }
    if (link_of(instruction) >= 0 && output < 0 && !repeats && !e->overflowed)
        e->open_value = value;
    return out;
}

/* A per-row value in an operand has a stride of 0 along the rows, as one in a block does. */
static int compute(encoder *e, int value) {
    const fyi_instruction *instruction = &e->job->instructions[value];
    int kind = instruction->per_row ? FY_IN_ROW : FY_IN_BLOCK;
    int input = instruction->input_count > 0 ? e->values[instruction->inputs[0]] : 0;
    switch (instruction->action) {
    case FYI_SCALAR:
        return e->values[value];
    case FYI_LOAD:
    case FYI_TABLE:
        return load(e, instruction, kind);
    case FYI_INDEX:
        return add_step(e, FY_DO_COUNT, element_of(instruction->dtype), over_of(kind),
                        take_block(e, kind), e->operands[instruction->inputs[0]])
            ->out;
    case FYI_REINTERPRET:
        return copy_to_block(e, instruction->dtype, kind, input);
    case FYI_SPREAD:
        return copy_to_block(e, instruction->dtype, e->columns == 1 ? FY_IN_RUN : kind, input);
    case FYI_FOLD:
        return fold(e, instruction->operation, instruction->dtype, input);
    default:
        return loop(e, value, kind);
    }
}

static void write_program(encoder *e) {
    const fyi_job *job = e->job;
    for (int value = 0; value < job->instruction_count; value++) {
        e->last_use[value] = value;
        e->uses[value] = 0;
        for (int i = 0; i < job->instructions[value].input_count; i++) {
            e->last_use[job->instructions[value].inputs[i]] = value;
            e->uses[job->instructions[value].inputs[i]]++;
        }
    }
    for (int i = job->input_count; i < job->operand_count; i++) {
        e->last_use[job->operands[i].value] = job->instruction_count;
        e->uses[job->operands[i].value]++;
    }
    for (int value = 0; value < job->instruction_count; value++) {
        const fyi_instruction *instruction = &job->instructions[value];
        e->values[value] = compute(e, value);
        for (int i = 0; i < instruction->input_count; i++)
            if (e->last_use[instruction->inputs[i]] == value) {
                give_back(e, e->values[instruction->inputs[i]]);
                e->last_use[instruction->inputs[i]] = -1;
            }
    }
    for (int i = job->input_count; i < job->operand_count; i++) {
        const fyi_operand *output = &job->operands[i];
        int place = e->values[output->value];
        if (job->reduces)
            place = fold(e, job->combine, output->dtype, place);
        bool one_row = job->reduces || job->instructions[output->value].per_row;
        if (place != e->operands[i])
            add_step(e, FY_DO_MOVE, element_of(output->dtype), one_row ? FY_OVER_ROW : FY_OVER_TILE,
                     e->operands[i], place);
    }
}

/* A copy or a fill moves its elements once, however they lie. */
static void write_copy(encoder *e) {
    const fyi_job *job = e->job;
    int from = job->input_count > 0 ? e->operands[0] : e->values[0];
    for (int i = job->input_count; i < job->operand_count; i++)
        add_step(e, FY_DO_MOVE, element_of(job->operands[i].dtype), FY_OVER_TILE, e->operands[i],
                 from);
}

bool fyi_encode(const fy_device *device, fyi_job *job, fyi_encoded *encoded) {
    encoder e;
    e.job = job;
    e.start = e.end = (char *)encoded->data;
    e.overflowed = false;
    e.block_count = e.free_count = e.operands[0] = e.values[0] = 0;
    choose_tile(&e, device, job, (int)fyi_job_widest_value(job));
    fy_piece *piece = write_tiles(&e);
    encoded->piece.tiles = piece->tiles;
    encoded->piece.first_slot = (uint32_t)next_place(&e, 0);
    encoded->piece.slot_stride = (uint32_t)operand_bytes(job);
    for (int has_memory = 1; has_memory >= 0; has_memory--)
        for (int i = 0; i < job->operand_count; i++)
            if ((job->operands[i].memory != NULL) == has_memory)
                write_operand(&e, i);
    int copies = device->capabilities.gpu_shaped ? 1 : (int)fyi_min(e.rows * e.columns, FY_CPU_RUN);
    for (int value = 0; value < job->instruction_count; value++)
        if (job->instructions[value].action == FYI_SCALAR)
            write_constant(&e, value, copies);

    int first_step = next_place(&e, 0);
    if (job->instruction_count == 1 && !job->reduces && job->instructions[0].action != FYI_INDEX)
        write_copy(&e);
    else
        write_program(&e);
    piece->first_step = first_step;
    piece->step_count = (next_place(&e, 0) - first_step) / (int)sizeof(fy_step);
    size_t padding = (size_t)(-next_place(&e, 0) & 7);
    memset(extend(&e, padding), 0, padding);
    piece->bytes = next_place(&e, 0);
    encoded->data_bytes = (size_t)piece->bytes;
    encoded->piece.scratch_bytes = (int64_t)e.block_count * e.block_bytes;
    if (e.overflowed)
        return false;
    const fy_step *steps = (const fy_step *)(e.start + first_step);
    encoded->piece.tile_turns = 0;
    for (int i = 0; i < piece->step_count; i++)
        encoded->piece.tile_turns += steps[i].turns;
    return encoded->piece.tile_turns <= device->tuning.batch_turns;
}
