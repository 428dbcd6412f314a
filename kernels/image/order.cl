/* Order filters by tiles, in either shape. The rows of a patch follow one another, so a tap is one
 * offset for the whole tile. Places that fall between two rows are computed too, and dropped.
 *
 * A minimum is a list of steps that the host has planned, and a maximum is the minimum of inverted
 * keys. A driver is told the method in ORDER_METHOD, and compiles no other. */
/* host types: i8 i16 i32 i64 */
/* host code: compact */
#include "image/order_patch.h"
#if !FY_GPU_SHAPED
#include "image/order_ranks.h"
#endif

#ifndef ORDER_METHOD
#define ORDER_METHOD a.method
#endif

FY_FUNCTION T FY_NAME(order_lifted)(order_lift lift, T key, int is_float) {
    if (is_float)
        return FY_NAME(order_float_sum)(key, (T)lift.height);
    T clamped = ORDER_MIN(ORDER_MAX(key, (T)lift.low), (T)lift.high);
    return (T)((U)clamped + (U)lift.height);
}

/* Each caller gives constants for the last three, and so gets a loop of its own. */
FY_FUNCTION void FY_NAME(order_combine)(fy_work work, T flip, order_step step, int count,
                                        ORDER_SPACE T *scratch, int sources, int is_lifted,
                                        int is_float) {
    (void)work;
    ORDER_EACH(i, count) {
        T least = 0;
        FY_UNROLL for (int j = 0; j < ORDER_SOURCES; j++) {
            if (j >= sources)
                continue;
            T key = scratch[step.from[j] + i];
            if (is_lifted)
                key = FY_NAME(order_lifted)(step.lifts[j], key, is_float);
            if (j > 0)
                key = is_float ? FY_NAME(order_float_least)(least, key) : ORDER_MIN(least, key);
            least = key;
        }
        /* A sum of 0 must not come back from its negation as -0. */
        scratch[step.to + i] = is_float ? FY_NAME(order_float_sum)(least ^ flip, 0) ^ flip : least;
    }
}

FY_FUNCTION void FY_NAME(order_take_step)(fy_work work, const order_arguments *a, order_step step,
                                          int count, ORDER_SPACE T *scratch) {
    if (FY_BITS >= 32 && a->has_floats)
        FY_NAME(order_combine)(work, (T)a->keys.flip, step, count, scratch, ORDER_SOURCES, 1, 1);
    else if (step.is_lifted)
        FY_NAME(order_combine)(work, 0, step, count, scratch, ORDER_SOURCES, 1, 0);
    else if (step.sources > 3)
        FY_NAME(order_combine)(work, 0, step, count, scratch, ORDER_SOURCES, 0, 0);
    else
        FY_NAME(order_combine)(work, 0, step, count, scratch, 3, 0, 0);
}

#if !FY_GPU_SHAPED
FY_SLOW_FUNCTION void FY_NAME(order_step_by_chunks)(fy_work work, const order_arguments *a,
                                                    const FY_GLOBAL order_step *given,
                                                    FY_GLOBAL T *scratch, order_ahead *ahead) {
    const order_step step = *given;
    for (int64_t left = step.count; left > 0;
         left -= ORDER_CHUNK_KEYS, scratch += ORDER_CHUNK_KEYS) {
        order_fetch(ahead);
        FY_NAME(order_take_step)(work, a, step, (int)FY_MIN(left, ORDER_CHUNK_KEYS), scratch);
    }
}
#endif

/* A GPU's group has one tile, and uses no `memory`. */
FY_ENTRY(order_tiles)
(fy_work work, order_arguments a, const FY_GLOBAL T *x, const FY_GLOBAL int64_t *table,
 FY_GLOBAL T *out, FY_GLOBAL T *memory) {
    const FY_GLOBAL order_step *steps = (const FY_GLOBAL order_step *)table;
    order_tile tile;
#if FY_GPU_SHAPED
    FY_LOCAL T *scratch = (FY_LOCAL T *)work.shared;
    order_find_tile(&a, work.group, &tile);
    FY_NAME(order_load)(work, &a, &tile, x, scratch);
    fy_barrier();
    int step = 0;
    do {
        FY_NAME(order_take_step)(work, &a, steps[step], (int)steps[step].count, scratch);
        fy_barrier();
    } while (++step < a.entries);
    FY_NAME(order_store)(work, &a, &tile, scratch + a.result, out);
#else
    FY_GLOBAL T *scratch = memory + work.group * a.scratch;
    int64_t end = a.tiles * (work.group + 1) / work.groups;
    for (int64_t index = a.tiles * work.group / work.groups; index < end; index++) {
        order_tile next;
        order_ahead ahead = {x, out};
        order_find_tile(&a, index, &tile);
        order_find_tile(&a, index + 1, &next);
        order_look_ahead(&a, &tile, &next, FY_BITS / 8, &ahead);
        FY_NAME(order_load)(work, &a, &tile, x, scratch);
        if (ORDER_METHOD == ORDER_STEPS)
            for (int64_t step = 0; step < a.entries; step++)
                FY_NAME(order_step_by_chunks)(work, &a, steps + step, scratch, &ahead);
        else
            FY_NAME(order_rank_patch)(&a, ORDER_METHOD, table, scratch, &ahead);
        FY_NAME(order_store)(work, &a, &tile, scratch + a.result, out);
    }
#endif
}
