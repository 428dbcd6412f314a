/* A job that folds, on a GPU, in the order of order.h. A team of work-items takes one row, and goes
 * over it once for each level of folds and once for the outputs; after the first time it comes from
 * a cache. The team is made of crews, which take a segment each. A member of a crew holds FY_DEPTH
 * lanes, a crew's width apart.
 *
 *   FY_FOLDS_0(X)    X(value, type suffix, combiner) for each fold
 *   FY_LEVELS(X)     X(such a list) for each set of folds that need only the sets before it */
#include "fused/gpu.h"
#include "fused/order.h"

#define FY_CREW (FY_LANES / FY_DEPTH)
#define FY_EACH_DEPTH FY_UNROLL for (int depth = 0; depth < FY_DEPTH; depth++)

/* What is the same for a whole row is read once. */
#define FY_KEEP_STRIDED(n, suffix)
#define FY_KEEP_ROW(n, suffix) const FY_TYPE_OF(suffix) kept##n = memory##n[place##n];
#define FY_KEEP(n, suffix, access) FY_KEEP_##access(n, suffix)
#define FY_READ_STRIDED(n) memory##n[FY_AT(n, column)],
#define FY_READ_ROW(n) kept##n,
#define FY_READ(n, suffix, access) FY_READ_##access(n)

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

/* Four members of a crew take every fourth lane each, and the first of the team does the rest. No
 * barrier lies in a loop, which would take a CPU's compiler many times as long. */
#define FY_FOLD_LEVEL(FOLDS)                                                                   \
    FY_EACH_OWN_SEGMENT {                                                                      \
        const int count = FY_LENGTH_OF(segment);                                               \
        FOLDS(FY_DECLARE_LANES)                                                                \
        FY_FILL_LANES(FOLDS)                                                                   \
        FY_JOIN_OWN_LANES(FOLDS)                                                               \
        FOLDS(FY_OFFER_LANE)                                                                   \
    }                                                                                          \
    fy_barrier();                                                                              \
    FY_EACH_OWN_SEGMENT{                                                                       \
        FY_JOIN_SHARED(FOLDS, FY_PLACE_OF(segment) + member, 4,                                \
                       member < 4 ? (FY_HELD_BY(segment) - member + 3) / 4 : 0)} fy_barrier(); \
    if (mate == 0) {                                                                           \
        for (int segment = 0; segment < segments; segment++) {                                 \
            FY_JOIN_SHARED(FOLDS, FY_PLACE_OF(segment), 1, FY_MIN(FY_HELD_BY(segment), 4))     \
        }                                                                                      \
        FY_JOIN_SHARED(FOLDS, FY_PLACE_OF(0), crew_size, segments)                             \
    }                                                                                          \
    fy_barrier();                                                                              \
    FOLDS(FY_TAKE_FOLD)

#define FY_STORE_WIDE_STRIDED(n) memory##n[FY_AT(n, column)] = result##n;
#define FY_STORE_WIDE_ROW(n)
#define FY_STORE_WIDE(n, suffix, access) FY_STORE_WIDE_##access(n)
#define FY_STORE_PER_ROW_STRIDED(n)
#define FY_STORE_PER_ROW_ROW(n) memory##n[place##n] = result##n;
#define FY_STORE_PER_ROW(n, suffix, access) FY_STORE_PER_ROW_##access(n)

FY_KERNEL fy_main(FY_KERNEL_PARAMETERS) {
    FY_BEGIN_KERNEL
    FY_FOLDS_0(FY_DECLARE_FOLD)
    const fy_count_t rows = (fy_count_t)a.plan[0];
    const int segments = (int)a.plan[1];
    const int team_size = (int)a.plan[2];
    const int crew_size = (int)a.plan[3];
    const int columns = (int)a.shape[FY_RANK - 1];
    const int item = fy_local_id(0);
    const int mate = item & (team_size - 1);
    const int member = item & (crew_size - 1);
    /* A team beyond the last row repeats that one, as it must reach the barriers. */
    const fy_count_t row = FY_GROUP * ((int)fy_local_size(0) / team_size) + item / team_size;
    FY_PLACE_OPERANDS(FY_MIN(row, rows - 1), FY_RANK - 1)
    FY_LOADS(FY_KEEP)

    FY_LEVELS(FY_FOLD_LEVEL)

    FY_UNROLL_LOADS
    for (int column = mate; row < rows && column < columns; column += team_size) {
        FY_COMPUTE_COLUMN;
        FY_OUTPUTS(FY_STORE_WIDE)
    }
    if (row < rows && mate == 0) {
        const int column = 0;
        FY_COMPUTE_COLUMN;
        FY_OUTPUTS(FY_STORE_PER_ROW)
    }
}
