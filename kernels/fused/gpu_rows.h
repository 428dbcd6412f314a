/* A job that folds, on a GPU, in the order of order.h. A team of work-items takes one row, and goes
 * over it once for each level of folds and once for the outputs. It first copies the row of each
 * TILED input into local memory; a longer row comes from a cache after the first time. The team is
 * made of crews, which take a segment each. A member of a crew holds FY_DEPTH lanes, a crew's width
 * apart.
 *
 *   FY_FOLDS_0(X)    X(value, type suffix, combiner) for each fold
 *   FY_LEVELS(X)     X(such a list) for each set of folds that need only the sets before it
 *
 * `packed` says that the rows of all operands but the ROW ones are whole, aligned vectors. */
#define FY_LANE_COLUMN (column + lane)
#include "dialect/subgroups.h"
#include "fused/gpu.h"
#include "fused/order.h"

#define FY_CREW (FY_LANES / FY_DEPTH)
#define FY_EACH_DEPTH FY_UNROLL for (int depth = 0; depth < FY_DEPTH; depth++)

#define FY_VECTOR_AT(n, column) \
    ((FY_GLOBAL fy_vector##n *)memory##n)[(fy_count_t)(place##n + (column)) / FY_WIDTH]
#define FY_KEPT_VECTOR(n, column) \
    ((FY_LOCAL fy_vector##n *)tile##n)[(uint32_t)(tile_start + (column)) / FY_WIDTH]
#define FY_KEPT_ELEMENT(n) tile##n[tile_start + column]

/* A store to the tile waits for its load, so several loads go before the first. AMD's compiler
 * keeps a struct in memory if it is only ever copied whole, so a vector is taken by its lanes. */
#define FY_IN_FLIGHT 4
#define FY_EACH_IN_FLIGHT                                             \
    FY_UNROLL for (int turn = 0, column = first; turn < FY_IN_FLIGHT; \
                   turn++, column += step) if (column < columns)
#define FY_HOLD_VECTOR(n)                                         \
    do {                                                          \
        const fy_vector##n loaded = FY_VECTOR_AT(n, column);      \
        FY_EACH_LANE held[turn].lanes[lane] = loaded.lanes[lane]; \
    } while (0)
#define FY_HOLD_ELEMENT(n) held[turn] = memory##n[FY_AT(n, column)]
#define FY_COPY_ROW(Type, width, HOLD, to)                                            \
    const int step = team_size * (width);                                             \
    FY_NO_UNROLL                                                                      \
    for (int first = mate * (width); first < columns; first += FY_IN_FLIGHT * step) { \
        Type held[FY_IN_FLIGHT];                                                      \
        FY_EACH_IN_FLIGHT HOLD;                                                       \
        FY_EACH_IN_FLIGHT to = held[turn];                                            \
    }

/* What is the same for a whole row is read once too. */
#define FY_KEEP_STRIDED(n, suffix)
#define FY_KEEP_ROW(n, suffix) const FY_TYPE_OF(suffix) kept##n = memory##n[place##n];
#define FY_KEEP_TILED(n, suffix)                                                          \
    FY_SHARED FY_TYPE_OF(suffix) FY_ALIGNED(16) tile##n[FY_ROW_TILE];                     \
    if (packed) {                                                                         \
        FY_COPY_ROW(fy_vector##n, FY_WIDTH, FY_HOLD_VECTOR(n), FY_KEPT_VECTOR(n, column)) \
    } else {                                                                              \
        FY_COPY_ROW(FY_TYPE_OF(suffix), 1, FY_HOLD_ELEMENT(n), FY_KEPT_ELEMENT(n))        \
    }
#define FY_KEEP(n, suffix, access) FY_KEEP_##access(n, suffix)
#define FY_READ_STRIDED(n) memory##n[FY_AT(n, column)],
#define FY_READ_ROW(n) kept##n,
#define FY_READ_TILED(n) FY_KEPT_ELEMENT(n),
#define FY_READ(n, suffix, access) FY_READ_##access(n)
#define FY_READ_VECTOR_STRIDED(n) vector##n = FY_VECTOR_AT(n, column);
#define FY_READ_VECTOR_ROW(n) FY_EACH_LANE vector##n.lanes[lane] = kept##n;
#define FY_READ_VECTOR_TILED(n) vector##n = FY_KEPT_VECTOR(n, column);
#define FY_READ_VECTOR(n, suffix, access) FY_READ_VECTOR_##access(n)

#define FY_DECLARE_FOLD(n, suffix, combine)                                                     \
    FY_SHARED FY_TYPE_OF(suffix) shared##n[FY_MAX(FY_GROUP_LIMIT, FY_MOST_SEGMENTS * FY_CREW)]; \
    FY_TYPE_OF(suffix) fold##n = {0};
#define FY_DECLARE_TERM(n, suffix, combine) FY_TYPE_OF(suffix) term##n;
#define FY_FOLD_ARGUMENTS(n, suffix, combine) fold##n, &term##n,
#define FY_COMPUTE_COLUMN                                                               \
    FY_FOLDS_0(FY_DECLARE_TERM)                                                         \
    FY_OUTPUTS(FY_ONE_RESULT)                                                           \
    fy_compute(FY_FOLDS_0(FY_FOLD_ARGUMENTS) FY_LOADS(FY_READ) FY_INDICES(FY_ONE_INDEX) \
                   FY_OUTPUTS(FY_ONE_OUTPUT) FY_UNIFORM_ARGUMENTS 1)

#define FY_DECLARE_LANES(n, suffix, combine) \
    FY_TYPE_OF(suffix) lanes##n[FY_DEPTH];   \
    FY_EACH_DEPTH lanes##n[depth] = fold##n;
#define FY_ADD_TERM(n, suffix, combine) \
    if (done == 0)                      \
        lanes##n[depth] = term##n;      \
    else if (at < count)                \
        lanes##n[depth] = combine(lanes##n[depth], term##n);
#define FY_ADD_OWN_LANE(n, suffix, combine) \
    lanes##n[depth] = combine(lanes##n[depth], lanes##n[(depth + reach) % FY_DEPTH]);
/* Both members of a pair compute the same, so that in the end the whole crew has the result. */
#define FY_ADD_EXCHANGED(n, suffix, combine)                                                  \
    {                                                                                         \
        FY_TYPE_OF(suffix) other;                                                             \
        FY_EXCHANGE(FY_TYPE_OF(suffix), other, lanes##n[0], reach);                           \
        const FY_TYPE_OF(suffix) lower = member & reach ? other : lanes##n[0];                \
        const FY_TYPE_OF(suffix) upper = member & reach ? lanes##n[0] : other;                \
        lanes##n[0] = (member & (reach - 1)) + reach < count ? combine(lower, upper) : lower; \
    }
#define FY_TAKE_LANE(n, suffix, combine) fold##n = lanes##n[0];
#define FY_OFFER_LANE(n, suffix, combine) shared##n[FY_PLACE_OF(segment) + member] = lanes##n[0];
#define FY_ADD_SHARED(n, suffix, combine) shared##n[at] = combine(shared##n[at], shared##n[other]);
#define FY_TAKE_FOLD(n, suffix, combine) fold##n = shared##n[FY_PLACE_OF(0)];

/* Where a segment's crew leaves one lane a member, and how many of those hold anything. */
#define FY_PLACE_OF(segment) ((item / team_size * segments + (segment)) * crew_size)
#define FY_LENGTH_OF(segment) FY_MIN(columns - (segment)*FY_SEGMENT, FY_SEGMENT)
#define FY_HELD_BY(segment) FY_MIN(FY_LENGTH_OF(segment), crew_size)
#define FY_EACH_OWN_SEGMENT \
    for (int segment = mate / crew_size; segment < segments; segment += team_size / crew_size)

/* A branch between loads would make each wait for the last. So a lane beyond the segment's end
 * repeats an element before it, and is never used. */
#define FY_FILL_LANES(FOLDS)                                                 \
    FY_UNROLL_LOADS                                                          \
    for (int done = 0; done < count; done += FY_LANES)                       \
        FY_EACH_DEPTH {                                                      \
            const int at = done + member + depth * crew_size;                \
            const int column = segment * FY_SEGMENT + FY_MIN(at, count - 1); \
            FY_COMPUTE_COLUMN;                                               \
            FOLDS(FY_ADD_TERM)                                               \
        }

#define FY_JOIN_OWN_LANES(FOLDS)                                                 \
    FY_UNROLL                                                                    \
    for (int reach = FY_DEPTH / 2; reach >= 1; reach /= 2)                       \
        FY_EACH_DEPTH {                                                          \
            if (depth < reach && member + (depth + reach) * crew_size < count) { \
                FOLDS(FY_ADD_OWN_LANE)                                           \
            }                                                                    \
        }

/* One work-item combines up to 16 shared values, which lie `apart`, into the first. */
#define FY_JOIN_SHARED(FOLDS, first, apart, values)                                           \
    FY_NO_UNROLL                                                                              \
    for (int last = (values)-1; last > 0; last--) {                                           \
        const int other = (first) + last * (apart);                                           \
        const int at = other - (last >= 8 ? 8 : last >= 4 ? 4 : last >= 2 ? 2 : 1) * (apart); \
        FOLDS(FY_ADD_SHARED)                                                                  \
    }

/* A crew that lies in one subgroup joins its lanes by exchanges, which every crew must reach. */
#define FY_FOLD_SEGMENTS(FOLDS)                                                \
    for (int first = 0; first < segments; first += team_size / crew_size) {    \
        const int segment = first + mate / crew_size;                          \
        const int count = FY_LENGTH_OF(segment);                               \
        FOLDS(FY_DECLARE_LANES)                                                \
        FY_FILL_LANES(FOLDS)                                                   \
        FY_JOIN_OWN_LANES(FOLDS)                                               \
        for (int reach = crew_size / 2; exchanges && reach >= 1; reach /= 2) { \
            FOLDS(FY_ADD_EXCHANGED)                                            \
        }                                                                      \
        if (is_one_crew) {                                                     \
            FOLDS(FY_TAKE_LANE)                                                \
        } else if (segment < segments) {                                       \
            FOLDS(FY_OFFER_LANE)                                               \
        }                                                                      \
    }

/* Without exchanges, four members of a crew take every fourth lane each. The first of the team does
 * the rest. No barrier lies in a loop, which would take a CPU's compiler many times as long. */
#define FY_JOIN_CREWS(FOLDS)                                                               \
    fy_barrier();                                                                          \
    if (!exchanges) {                                                                      \
        FY_EACH_OWN_SEGMENT {                                                              \
            FY_JOIN_SHARED(FOLDS, FY_PLACE_OF(segment) + member, 4,                        \
                           member < 4 ? (FY_HELD_BY(segment) - member + 3) / 4 : 0);       \
        }                                                                                  \
        fy_barrier();                                                                      \
    }                                                                                      \
    if (mate == 0) {                                                                       \
        for (int segment = 0; !exchanges && segment < segments; segment++) {               \
            FY_JOIN_SHARED(FOLDS, FY_PLACE_OF(segment), 1, FY_MIN(FY_HELD_BY(segment), 4)) \
        }                                                                                  \
        FY_JOIN_SHARED(FOLDS, FY_PLACE_OF(0), crew_size, segments)                         \
    }                                                                                      \
    fy_barrier();                                                                          \
    FOLDS(FY_TAKE_FOLD)

#define FY_FOLD_LEVEL(FOLDS) \
    FY_FOLD_SEGMENTS(FOLDS)  \
    if (!is_one_crew) {      \
        FY_JOIN_CREWS(FOLDS) \
    }

#define FY_STORE_WIDE_STRIDED(n) memory##n[FY_AT(n, column)] = result##n;
#define FY_STORE_WIDE_ROW(n)
#define FY_STORE_WIDE(n, suffix, access) FY_STORE_WIDE_##access(n)
#define FY_STORE_VECTOR_STRIDED(n) FY_VECTOR_AT(n, column) = vector##n;
#define FY_STORE_VECTOR_ROW(n)
#define FY_STORE_VECTOR(n, suffix, access) FY_STORE_VECTOR_##access(n)
#define FY_STORE_PER_ROW_STRIDED(n)
#define FY_STORE_PER_ROW_ROW(n) memory##n[place##n] = result##n;
#define FY_STORE_PER_ROW(n, suffix, access) FY_STORE_PER_ROW_##access(n)

FY_KERNEL fy_main(FY_KERNEL_PARAMETERS) {
    FY_BEGIN_KERNEL
    FY_FOLDS_0(FY_DECLARE_FOLD)
    const fy_count_t rows = (fy_count_t)a.plan[0];
    const int team_size = (int)a.plan[2];
    const int crew_size = (int)a.plan[3];
    const int packed = FY_WIDTH > 1 && a.plan[4];
    const int segments = ((int)a.shape[FY_RANK - 1] + FY_SEGMENT - 1) / FY_SEGMENT;
    const int exchanges = FY_SHUFFLES && crew_size <= fy_subgroup_width();
    const int is_one_crew = FY_SHUFFLES && exchanges && team_size == crew_size && segments == 1;
    const int item = fy_local_id(0);
    const int mate = item & (team_size - 1);
    const int member = item & (crew_size - 1);
    const int tile_start = item / team_size * (int)a.plan[1];
    /* A team beyond the last row has an empty one, as it must reach the barriers. */
    const fy_count_t row = FY_GROUP * ((int)fy_local_size(0) / team_size) + item / team_size;
    const int columns = row < rows ? (int)a.shape[FY_RANK - 1] : 0;
    FY_PLACE_OPERANDS(FY_MIN(row, rows - 1), FY_RANK - 1)
    FY_LOADS(FY_KEEP)
#if FY_ROW_TILE > 0
    fy_barrier();
#endif

    FY_LEVELS(FY_FOLD_LEVEL)

#if FY_WIDTH > 1
    FY_NO_UNROLL
    for (int column = mate * FY_WIDTH; packed && column < columns; column += team_size * FY_WIDTH) {
        FY_LOADS(FY_DECLARE_VECTOR)
        FY_OUTPUTS(FY_DECLARE_VECTOR)
        FY_LOADS(FY_READ_VECTOR)
        FY_FOLDS_0(FY_DECLARE_TERM)
        FY_EACH_LANE fy_compute(FY_FOLDS_0(FY_FOLD_ARGUMENTS) FY_LOADS(FY_LANE_LOAD) FY_INDICES(
            FY_LANE_INDEX) FY_OUTPUTS(FY_LANE_OUTPUT) FY_UNIFORM_ARGUMENTS 1);
        FY_OUTPUTS(FY_STORE_VECTOR)
    }
#endif
    FY_NO_UNROLL
    for (int column = mate; !packed && column < columns; column += team_size) {
        FY_COMPUTE_COLUMN;
        FY_OUTPUTS(FY_STORE_WIDE)
    }
    if (row < rows && mate == 0) {
        const int column = 0;
        FY_COMPUTE_COLUMN;
        FY_OUTPUTS(FY_STORE_PER_ROW)
    }
}
