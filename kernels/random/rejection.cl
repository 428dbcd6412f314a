/* Rejection samplers, in either shape. Attempt a of element i uses the block that comes
 * i * REJECTION_ATTEMPTS + a after the draw's counter, so no element affects another. The methods
 * and their parameters are:
 *
 *   gamma            a shape of at least 1
 *   von Mises        the concentration; it gives the tangent of half the angle
 *   Zipf             the exponent less 1
 *   Poisson          the mean
 *   binomial         the trials, and a probability of at most a half
 *   hypergeometric   the items, the good ones and the sample, each at most half of the first
 *
 * Those of the first two may be NaN, whose margin is not negative. */
/* host types: f32 f64 */
/* widest types: f32 f64 */
#include "random/arguments.h"

#include "random/philox.h"

#include "random/floats.h"

#include "random/lanes.h"

#include "random/counts.h"

/* Marsaglia and Tsang, "A simple method for generating gamma variables". */
FY_FUNCTION void FY_NAME(prepare_gamma)(LANES *lanes) {
    EACH_LANE(i) {
        lanes->centre[i] = lanes->given[0][i] - K(1.0) / 3;
        lanes->width[i] = (K(1.0) / 3) / M(sqrt)(lanes->centre[i]);
    }
}

FY_FUNCTION void FY_NAME(attempt_gamma)(LANES *lanes) {
    EACH_LANE(i) {
        T turn = FY_NAME(fraction_of)(lanes->words[2][i], lanes->words[0][i] << 20) - K(0.5);
        T radius = M(sqrt)(M(fabs)(2 * LOG(FY_NAME(lane_fraction)(lanes, 0, i))));
        lanes->value[i] = radius * FY_NAME(fy_fast_sin)(turn * K(6.283185307179586));
    }
    EACH_LANE(i) lanes->margin[i] = -LOG(FY_NAME(fraction_of)(lanes->words[3][i], 0));
    EACH_LANE(i) {
        T normal = lanes->value[i];
        T t = normal * lanes->width[i];
        T bend = 3 * FY_NAME(log_rest)(t) - t * t * (3 + t);
        T margin = lanes->margin[i] + normal * normal / 2 + lanes->centre[i] * bend;
        lanes->value[i] = lanes->centre[i] * ((1 + t) * (1 + t) * (1 + t));
        lanes->margin[i] = t <= -1 ? -1 : margin;
    }
}

/* Best and Fisher, "Efficient simulation of the von Mises distribution", in half angles, which keep
 * their precision at any concentration. */
FY_FUNCTION void FY_NAME(prepare_von_mises)(LANES *lanes) {
    EACH_LANE(i) {
        T concentration = lanes->given[0][i];
        T root = M(sqrt)(K(0.25) + concentration * concentration);
        lanes->level[i] = K(0.5) + K(0.25) / (root + concentration);
        lanes->width[i] = M(sqrt)(lanes->level[i] / 2 / (lanes->level[i] / 2 + concentration));
    }
}

FY_FUNCTION void FY_NAME(attempt_von_mises)(LANES *lanes) {
    EACH_LANE(i) {
        T angle = (FY_NAME(lane_fraction)(lanes, 0, i) - K(0.5)) * K(3.141592653589793);
        T t = lanes->width[i] * FY_NAME(fy_fast_tan)(angle);
        T c = lanes->level[i] + lanes->given[0][i] * (2 * t * t / (1 + t * t));
        lanes->value[i] = t;
        lanes->margin[i] = LOG(c / FY_NAME(lane_fraction)(lanes, 1, i)) + 1 - c;
    }
}

/* 1 - exp(-x), for x that is not negative. */
FY_FUNCTION T FY_NAME(decayed)(T x) {
    T grown = FY_NAME(fy_exp_less_one)(FY_MIN(x, 80), 0);
    return grown / (grown + 1);
}

/* Devroye, "Non-uniform random variate generation", X.6, with the hat cut off at 2^63. */
FY_FUNCTION void FY_NAME(prepare_zipf)(LANES *lanes) {
    EACH_LANE(i) {
        lanes->slope[i] = FY_MAX(lanes->given[0][i], K(1e-12));
        lanes->level[i] = FY_NAME(decayed)(lanes->slope[i] * K(0.6931471805599453));
        lanes->width[i] = FY_NAME(decayed)(lanes->slope[i] * (63 * K(0.6931471805599453)));
    }
}

FY_FUNCTION void FY_NAME(attempt_zipf)(LANES *lanes) {
    EACH_LANE(i) {
        T reach = FY_NAME(lane_fraction)(lanes, 0, i) * lanes->width[i];
        T exponent = -FY_NAME(fy_log_one_plus)(-reach) / lanes->slope[i];
        T count = M(floor)(FY_NAME(fy_fast_exp)(exponent));
        lanes->value[i] = (reach < 1) & (count < K(0x1p63)) ? count : 0;
    }
    EACH_LANE(i) {
        T count = lanes->value[i];
        T hat = count * FY_NAME(decayed)(lanes->slope[i] * FY_NAME(fy_log_one_plus)(1 / count));
        T margin = lanes->level[i] - FY_NAME(lane_fraction)(lanes, 1, i) * hat;
        lanes->margin[i] = count > 0 ? margin : -1;
    }
}

/* A driver gets only the method in use, which saves registers and much of Mesa's time. */
#undef MAY_USE
#undef USES
#ifdef REJECTION_METHOD
#define MAY_USE(first, last) (REJECTION_METHOD >= (first) && REJECTION_METHOD <= (last))
#define USES(wanted) (REJECTION_METHOD == (wanted))
#else
#define MAY_USE(first, last) 1
#define USES(wanted) (of_counts == ((wanted) >= REJECTION_ZIPF) && method == (wanted))
#endif

/* One attempt in each lane, after preparing them all if `is_new`. */
FY_FUNCTION void FY_NAME(attempt)(LANES *lanes, int64_t method, int of_counts, int is_new) {
#if MAY_USE(REJECTION_GAMMA, REJECTION_GAMMA)
    if (USES(REJECTION_GAMMA)) {
        if (is_new)
            FY_NAME(prepare_gamma)(lanes);
        FY_NAME(attempt_gamma)(lanes);
    }
#endif
#if MAY_USE(REJECTION_VON_MISES, REJECTION_VON_MISES)
    if (USES(REJECTION_VON_MISES)) {
        if (is_new)
            FY_NAME(prepare_von_mises)(lanes);
        FY_NAME(attempt_von_mises)(lanes);
    }
#endif
#if MAY_USE(REJECTION_ZIPF, REJECTION_ZIPF)
    if (USES(REJECTION_ZIPF)) {
        if (is_new)
            FY_NAME(prepare_zipf)(lanes);
        FY_NAME(attempt_zipf)(lanes);
    }
#endif
#if MAY_USE(REJECTION_POISSON, REJECTION_BINOMIAL)
    if (USES(REJECTION_POISSON) || USES(REJECTION_BINOMIAL)) {
        if (is_new)
            FY_NAME(prepare_binomial)(lanes, USES(REJECTION_POISSON));
        if (lanes->searches < BLOCKS)
            FY_NAME(attempt_ratio)(lanes, USES(REJECTION_POISSON) ? 1 : 2);
        if (lanes->searches > 0)
            FY_NAME(attempt_search)(lanes);
    }
#endif
#if MAY_USE(REJECTION_HYPERGEOMETRIC, REJECTION_HYPERGEOMETRIC)
    if (USES(REJECTION_HYPERGEOMETRIC)) {
        if (is_new)
            FY_NAME(prepare_hypergeometric)(lanes);
        FY_NAME(attempt_ratio)(lanes, 4);
    }
#endif
}

/* A lane's ticket is the number of the block for its next attempt. Lanes that are rejected move to
 * the front and new elements join them, so all stay busy. Idle ones at the end repeat old work. */
FY_FUNCTION void FY_NAME(run_lanes)(fy_work work, const sampler_arguments *a,
                                    const FY_GLOBAL T *first, const FY_GLOBAL T *second,
                                    const FY_GLOBAL T *third, int of_counts, FY_GLOBAL void *out) {
    int64_t next = work.group * a->draw.turns * work.items + work.item;
    int64_t end = FY_MIN(a->draw.count, (work.group + 1) * a->draw.turns * work.items);
    uint64_t tickets[BLOCKS];
    LANES lanes;
    lanes.searches = 0;
    EACH_LANE(i) {
        tickets[i] = 0;
        lanes.value[i] = lanes.margin[i] = lanes.mode[i] = 0;
    }
    for (int live = 0, prepared = 0; live > 0 || next < end;) {
        for (; live < BLOCKS && next < end; next += work.items)
            tickets[live++ & (BLOCKS - 1)] = (uint64_t)next * REJECTION_ATTEMPTS;
        if (!prepared) {
            EACH_LANE(i) {
                int64_t element = (int64_t)(tickets[i] / REJECTION_ATTEMPTS);
                lanes.given[0][i] = first[element & -a->strides[0]];
                lanes.given[1][i] = second[element & -a->strides[1]];
                lanes.given[2][i] = third[element & -a->strides[2]];
            }
        }
        EACH_LANE(i) {
            lanes.words[0][i] = (uint32_t)(a->draw.counter + tickets[i]);
            lanes.words[1][i] = (uint32_t)((a->draw.counter + tickets[i]) >> 32);
        }
        philox_rounds(&a->draw, lanes.words);
        FY_NAME(attempt)(&lanes, a->method, of_counts, !prepared);
        prepared = !(a->strides[0] | a->strides[1] | a->strides[2]);
        int kept = 0;
        EACH_LANE(i) if (i < live) {
            uint64_t ticket = tickets[i];
            if (of_counts)
                ((FY_GLOBAL uint64_t *)out)[ticket / REJECTION_ATTEMPTS] =
                    (uint64_t)(int64_t)lanes.mode[i] + (uint64_t)(int64_t)lanes.value[i];
            else
                ((FY_GLOBAL T *)out)[ticket / REJECTION_ATTEMPTS] = lanes.value[i];
            int again = (lanes.margin[i] < 0) & ((ticket + 1) % REJECTION_ATTEMPTS != 0);
            tickets[kept & (BLOCKS - 1)] = ticket + (uint64_t)again;
            kept += again;
        }
        live = kept;
    }
}

FY_ENTRY(random_reals)
(fy_work work, sampler_arguments a, const FY_GLOBAL T *first, FY_GLOBAL T *out) {
    FY_NAME(run_lanes)(work, &a, first, first, first, 0, out);
}

FY_ENTRY(random_counts)
(fy_work work, sampler_arguments a, const FY_GLOBAL T *first, const FY_GLOBAL T *second,
 const FY_GLOBAL T *third, FY_GLOBAL uint64_t *out) {
    FY_NAME(run_lanes)(work, &a, first, second, third, 1, out);
}
