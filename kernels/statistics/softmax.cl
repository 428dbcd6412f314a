/* Softmax and its logarithm over contiguous rows that are short enough to stay in a cache. The
 * search for the greatest element may pass over a NaN, which spoils the sum in any case. */
/* host types: f32 f64 */
/* widest types: f32 f64 */
#include "statistics/softmax_arguments.h"

FY_FUNCTION T FY_NAME(softmax_join)(int adding, T a, T b) {
    return adding ? a + b : FY_MAX(a, b);
}

#if FY_GPU_SHAPED

/* Gives every member of a team the sum or the greatest of their values. Each round joins four. */
FY_FUNCTION T FY_NAME(softmax_share)(int adding, fy_work work, int team, T value) {
    FY_LOCAL T *shared = (FY_LOCAL T *)work.shared + adding * work.items;
    const int member = work.item & (team - 1);
    shared[work.item] = value;
    fy_barrier();
    for (int left = team; left > 1; left /= 4) {
        const int reach = FY_MAX(left / 4, 1);
        if (member < reach) {
            for (int other = reach; other < left; other += reach)
                value = FY_NAME(softmax_join)(adding, value, shared[work.item + other]);
            shared[work.item] = value;
        }
        fy_barrier();
    }
    return shared[work.item - member];
}

#define SOFTMAX_EACH_HELD FY_UNROLL for (int turn = 0; turn < SOFTMAX_HELD; turn++)

/* A member keeps its first elements in registers, and reads any others again for each step. */
FY_FUNCTION void FY_NAME(softmax_group)(fy_work work, softmax_arguments a, const FY_GLOBAL T *x,
                                        FY_GLOBAL T *out) {
    const int member = work.item & (a.team - 1);
    const int64_t row = work.group * a.rows_per_group + work.item / a.team;
    const int length = row < a.rows ? a.length : 0;
    const int rest = member + SOFTMAX_HELD * a.team;
    x += row * length;
    out += row * length;
    T held[SOFTMAX_HELD];
    T greatest = -FY_INFINITY;
    SOFTMAX_EACH_HELD {
        const int i = member + turn * a.team;
        held[turn] = i < length ? x[i] : -FY_INFINITY;
    }
    SOFTMAX_EACH_HELD greatest = FY_NAME(softmax_join)(0, held[turn], greatest);
    for (int i = rest; i < length; i += a.team)
        greatest = FY_NAME(softmax_join)(0, x[i], greatest);
    greatest = FY_NAME(softmax_share)(0, work, a.team, greatest);

    T sum = 0;
    SOFTMAX_EACH_HELD {
        const T power = M(exp)(held[turn] - greatest);
        sum += power;
        held[turn] = a.logarithm ? held[turn] - greatest : power;
    }
    /* Kahan's summation, as a small group leaves each member a long chain of additions. */
    T excess = 0;
    for (int i = rest; i < length; i += a.team) {
        T term = M(exp)(x[i] - greatest) - excess;
        T next = sum + term;
        excess = (next - sum) - term;
        sum = next;
    }
    sum = FY_NAME(softmax_share)(1, work, a.team, sum);

    const T scale = a.logarithm ? FY_NAME(fy_fast_log)(sum) : 1 / sum;
    SOFTMAX_EACH_HELD {
        const int i = member + turn * a.team;
        if (i < length)
            out[i] = a.logarithm ? held[turn] - scale : held[turn] * scale;
    }
    for (int i = rest; i < length; i += a.team) {
        T shifted = x[i] - greatest;
        out[i] = a.logarithm ? shifted - scale : M(exp)(shifted) * scale;
    }
}

#else

#define SOFTMAX_LANES 32
#define SOFTMAX_SEGMENT 1024

/* The sum or the greatest of a row, in lanes that a compiler keeps in vectors. */
FY_FUNCTION T FY_NAME(softmax_fold)(int adding, const FY_GLOBAL T *row, int length) {
    T result = adding ? K(0.0) : -FY_INFINITY;
    int done = 0;
    if (length >= SOFTMAX_LANES) {
        T lanes[SOFTMAX_LANES];
        for (int lane = 0; lane < SOFTMAX_LANES; lane++)
            lanes[lane] = row[lane];
        for (done = SOFTMAX_LANES; done + SOFTMAX_LANES <= length; done += SOFTMAX_LANES)
            for (int lane = 0; lane < SOFTMAX_LANES; lane++)
                lanes[lane] = FY_NAME(softmax_join)(adding, lanes[lane], row[done + lane]);
        FY_UNROLL
        for (int level = 4; level >= 0; level--)
            for (int lane = 0; lane < 1 << level; lane++)
                lanes[lane] =
                    FY_NAME(softmax_join)(adding, lanes[lane], lanes[lane + (1 << level)]);
        result = lanes[0];
    }
    for (; done < length; done++)
        result = FY_NAME(softmax_join)(adding, result, row[done]);
    return result;
}

/* Segments keep each chain of additions short, and with it the rounding error. */
FY_FUNCTION T FY_NAME(softmax_sum)(const FY_GLOBAL T *row, int length) {
    T sum = 0;
    for (int done = 0; done < length; done += SOFTMAX_SEGMENT)
        sum += FY_NAME(softmax_fold)(1, row + done, FY_MIN(SOFTMAX_SEGMENT, length - done));
    return sum;
}

/* The exponentials of all the rows are one loop, which vectorises however short a row is. */
FY_FUNCTION void FY_NAME(softmax_block)(int rows, int length, int logarithm,
                                        const FY_GLOBAL T *FY_RESTRICT x,
                                        FY_GLOBAL T *FY_RESTRICT out) {
    T greatest[SOFTMAX_BLOCK_ROWS];
    T scales[SOFTMAX_BLOCK_ROWS];
    for (int row = 0, start = 0; row < rows; row++, start += length) {
        const T shift = greatest[row] = FY_NAME(softmax_fold)(0, x + start, length);
        for (int i = start; i < start + length; i++)
            out[i] = x[i] - shift;
    }
    for (int i = 0; i < rows * length; i++)
        out[i] = FY_NAME(fy_fast_exp)(out[i]);
    for (int row = 0, start = 0; row < rows; row++, start += length)
        scales[row] = FY_NAME(softmax_sum)(out + start, length);
    if (logarithm) {
        for (int row = 0; row < rows; row++)
            scales[row] = FY_NAME(fy_fast_log)(scales[row]);
        for (int row = 0, start = 0; row < rows; row++, start += length)
            for (int i = start; i < start + length; i++)
                out[i] = x[i] - greatest[row] - scales[row];
    } else {
        for (int row = 0, start = 0; row < rows; row++, start += length) {
            const T scale = 1 / scales[row];
            for (int i = start; i < start + length; i++)
                out[i] *= scale;
        }
    }
}

FY_FUNCTION void FY_NAME(softmax_group)(fy_work work, softmax_arguments a, const FY_GLOBAL T *x,
                                        FY_GLOBAL T *out) {
    const int64_t end = FY_MIN((work.group + 1) * a.rows_per_group, a.rows);
    for (int64_t row = work.group * a.rows_per_group; row < end; row += a.block_rows)
        FY_NAME(softmax_block)
    ((int)FY_MIN(a.block_rows, end - row), a.length, a.logarithm, x + row * a.length,
     out + row * a.length);
}

#endif

FY_ENTRY(softmax_rows)(fy_work work, softmax_arguments a, const FY_GLOBAL T *x, FY_GLOBAL T *out) {
    FY_NAME(softmax_group)(work, a, x, out);
}
