/* The interpreter kernel, in both shapes. The generator defines FY_MEMORIES(X), FY_MEMORY_COUNT and
 * FY_ROUTINES(X), which has X(type's number, function) for each type with loops.
 *
 * The work-items of a group all walk the same steps, share the elements of each, and meet after it.
 * That walk is one flat loop, as drivers for CPUs handle nested barriers badly. */
#include "fused/order.h"
#include "interpreter/batch_arguments.h"
#include "interpreter/moves.h"

typedef struct {
    FY_GLOBAL char *memories[FY_MEMORY_COUNT];
    FY_GLOBAL char *scratch;
    FY_GLOBAL const fy_piece *piece;
    FY_GLOBAL const fy_step *step;
    int64_t origin[FY_MOST_AXES]; /* counted in tiles */
    int64_t tiles_left;
    int steps_left;
    int turn;
    int rows;
    int columns;
} fy_machine;

FY_FUNCTION void fy_enter_tile(fy_machine *m) {
    FY_GLOBAL const fy_piece *piece = m->piece;
    const int rank = piece->rank;
    m->rows =
        m->origin[rank - 2] + 1 < piece->counts[rank - 2] ? piece->tile_rows : piece->last_rows;
    m->columns = m->origin[rank - 1] + 1 < piece->counts[rank - 1] ? piece->tile_columns
                                                                   : piece->last_columns;
    m->step = (FY_GLOBAL const fy_step *)((FY_GLOBAL const char *)piece + piece->first_step);
    m->steps_left = piece->step_count;
}

/* Takes a group's share of the tiles from `first` to before `end`, which is at least one. */
FY_SLOW_FUNCTION void fy_enter_piece(fy_machine *m, int64_t first, int64_t end, int64_t group,
                                     int64_t groups) {
    int64_t tiles = FY_MIN(end, m->piece->tiles) - first;
    if (groups > 1) {
        first += group * (tiles / groups) + FY_MIN(group, tiles % groups);
        tiles = tiles / groups + (group < tiles % groups);
    }
    m->tiles_left = tiles;
    FY_NO_UNROLL
    for (int axis = m->piece->rank - 1; axis >= 0; axis--) {
        m->origin[axis] = first == 0 ? 0 : first % m->piece->counts[axis];
        first = first == 0 ? 0 : first / m->piece->counts[axis];
    }
    fy_enter_tile(m);
}

/* Goes on to the next turn, and tells whether the piece has ended. */
FY_FUNCTION int fy_advance(fy_machine *m) {
    if (++m->turn < m->step->turns)
        return 0;
    m->turn = 0;
    m->step++;
    if (--m->steps_left > 0)
        return 0;
    if (--m->tiles_left == 0)
        return 1;
    int axis = m->piece->rank - 1;
    FY_NO_UNROLL
    while (++m->origin[axis] == m->piece->counts[axis])
        m->origin[axis--] = 0;
    fy_enter_tile(m);
    return 0;
}

FY_FUNCTION FY_GLOBAL const fy_operand *fy_operand_at(const fy_machine *m, int place) {
    return (FY_GLOBAL const fy_operand *)((FY_GLOBAL const char *)m->piece +
                                          (place & ~FY_PLACE_KIND));
}

FY_FUNCTION int64_t fy_offset_of(const fy_machine *m, FY_GLOBAL const fy_operand *operand) {
    int64_t offset = operand->offset + m->origin[0] * operand->tile_steps[0] +
                     m->origin[1] * operand->tile_steps[1];
    FY_SCALAR_LOOP
    for (int axis = 2; axis < m->piece->rank; axis++)
        offset += m->origin[axis] * operand->tile_steps[axis];
    return offset;
}

FY_FUNCTION FY_GLOBAL char *fy_address_of(const fy_machine *m, int place) {
    if ((place & FY_PLACE_KIND) == FY_IN_OPERAND) {
        FY_GLOBAL const fy_operand *operand = fy_operand_at(m, place);
        return m->memories[operand->slot] + fy_offset_of(m, operand);
    }
    return (place & FY_PLACE_IN_PIECE ? (FY_GLOBAL char *)m->piece : m->scratch) +
           (place & ~FY_PLACE_KIND);
}

FY_FUNCTION fy_plane fy_plane_of(const fy_machine *m, int place, FY_GLOBAL char *first,
                                 int is_out) {
    const int kind = place & FY_PLACE_KIND;
    fy_plane plane = {first, kind == FY_IN_BLOCK ? m->columns : 0,
                      is_out || !(place & FY_PLACE_REPEATS)};
    if (kind == FY_IN_OPERAND) {
        plane.row_stride = fy_operand_at(m, place)->row_stride;
        plane.column_stride = fy_operand_at(m, place)->column_stride;
    }
    return plane;
}

#define FY_ROUTINE_CASE(type, routine) \
    case type:                         \
        routine(FY_LOOP_ARGUMENTS);    \
        break;

FY_FUNCTION void fy_take_turn(const fy_machine *m, int item, int items) {
    const fy_step step = *m->step;
    const int operation = step.operation;
    int rows = step.over == FY_OVER_TILE ? m->rows : 1;
    const int columns =
        step.over == FY_OVER_RUN ? FY_MIN(m->rows * m->columns, FY_RUN) : m->columns;
    FY_GLOBAL char *out = fy_address_of(m, step.out);
    if (step.routine == FY_DO_COUNT) {
        FY_GLOBAL const fy_operand *index = fy_operand_at(m, step.inputs[0]);
        fy_count_cells(operation, out, fy_offset_of(m, index), index->row_stride,
                       index->column_stride, rows, columns, item, items);
        return;
    }
    FY_GLOBAL char *first = fy_address_of(m, step.inputs[0]);
    FY_GLOBAL char *second = fy_address_of(m, step.inputs[1]);
    if (step.over >= FY_OVER_LANES) {
        const int64_t row_bytes = (int64_t)columns * step.element_bytes;
        const int length = FY_MIN(m->rows - step.first_row, step.most_rows);
        const int from = step.over == FY_OVER_LANES    ? 0
                         : step.over == FY_OVER_ROUNDS ? (m->turn + 1) * FY_LANES
                                                       : 1 << (step.turns - 1 - m->turn);
        rows = FY_MIN(length - from, step.over == FY_OVER_TREE ? from : FY_LANES);
        out += step.first_row / FY_SEGMENT * row_bytes;
        second = step.over == FY_OVER_TREE ? out + from * row_bytes
                                           : first + (step.first_row + from) * row_bytes;
        first = step.over == FY_OVER_LANES ? second : out;
        if (rows <= 0)
            return;
    }
    if (step.routine == FY_DO_MOVE) {
        fy_plane from = fy_plane_of(m, step.inputs[0], first, 0);
        from.column_stride = step.over == FY_OVER_RUN ? 0 : from.column_stride;
        fy_move(operation, fy_plane_of(m, step.out, out, 1), from, rows, columns, item, items);
        return;
    }
    FY_GLOBAL const char *third = fy_address_of(m, step.inputs[2]);
    const int keep_first = step.inputs[0] & FY_PLACE_REPEATS ? 0 : -1;
    const int keep_second = step.inputs[1] & FY_PLACE_REPEATS ? 0 : -1;
    const int keep_third = step.inputs[2] & FY_PLACE_REPEATS ? 0 : -1;
    const int count = rows * columns;
    switch (step.routine) {
        FY_ROUTINES(FY_ROUTINE_CASE)
        FY_ROUTINE_CASE(FY_DO_GATHER, fy_gather_cells)
    }
}

/* Takes one turn, and gives the number of pieces that are left. */
#if FY_GPU_SHAPED
FY_SLOW_FUNCTION
#else
FY_FUNCTION
#endif
int fy_go_on(fy_machine *m, int pieces, int item, int items) {
    fy_take_turn(m, item, items);
    if (!fy_advance(m) || --pieces == 0)
        return pieces;
    m->piece = (FY_GLOBAL const fy_piece *)((FY_GLOBAL const char *)m->piece + m->piece->bytes);
    fy_enter_piece(m, 0, m->piece->tiles, 0, 1);
    return pieces;
}

#define FY_MEMORY_PARAMETER(n) FY_GLOBAL char *memory##n,
#define FY_KEEP_MEMORY(n) m.memories[n] = memory##n;

/* Given an index that is not a constant, the compilers for AMD's and Intel's GPUs copy the
 * arguments to memory for every work-item, and Mesa's crashes. */
#define FY_CARRY(k) ((FY_GLOBAL int64_t *)copy)[k] = a.carried[k];
#define FY_CARRY_4(k) FY_CARRY(k) FY_CARRY(k + 1) FY_CARRY(k + 2) FY_CARRY(k + 3)
#define FY_CARRY_8(k) FY_CARRY_4(k) FY_CARRY_4(k + 4)
#define FY_CARRY_24(k) FY_CARRY_8(k) FY_CARRY_8(k + 8) FY_CARRY_8(k + 16)
#define FY_CARRY_ALL FY_CARRY_24(0) FY_CARRY_24(24) FY_CARRY_24(48) FY_CARRY_8(72) FY_CARRY_8(80)
typedef char fy_carries_every_word[FY_CARRIED_BYTES == 88 * 8 ? 1 : -1];

FY_KERNEL fy_main(FY_MEMORIES(FY_MEMORY_PARAMETER) fy_batch_arguments a) {
    FY_BEGIN_KERNEL
    fy_machine m;
    FY_MEMORIES(FY_KEEP_MEMORY)
    m.scratch = memory0 + a.scratch + (int64_t)fy_group_id(0) * a.scratch_bytes;
    FY_GLOBAL char *copy = m.scratch + a.scratch_bytes - FY_CARRIED_BYTES;
    const int item = fy_local_id(0);
    const int items = fy_local_size(0);
    if (item == 0 && a.carried_bytes > 0) {
        FY_CARRY_ALL
    }
#if FY_GPU_SHAPED
    fy_global_barrier();
#endif
    m.piece = (FY_GLOBAL const fy_piece *)(a.carried_bytes > 0 ? copy : memory0);
    m.turn = 0;
    fy_enter_piece(&m, a.first_tile, a.end_tile, fy_group_id(0), fy_group_count(0));
    for (int pieces = a.piece_count; pieces > 0;) {
        pieces = fy_go_on(&m, pieces, item, items);
#if FY_GPU_SHAPED
        fy_global_barrier();
#endif
    }
}
