/* What a rejection sampler keeps for the BLOCKS elements that a work-item has in hand, and the
 * functions that its methods share; a template over f32 and f64. A step is a loop over the lanes
 * with no branch, so that a CPU vectorises it. */
#undef LANES
#undef EACH_LANE
#undef LOG
#define LANES FY_NAME(rejection_lanes)
#define LOG FY_NAME(fy_fast_log)
#if FY_GPU_SHAPED
/* With one lane every index is a constant, so the lanes stay in registers. */
enum {
    i = 0
};
#define EACH_LANE(i)
#else
#define EACH_LANE(i) for (int i = 0; i < BLOCKS; i++)
#endif

typedef struct {
    T given[3][BLOCKS]; /* the parameters */
    uint32_t words[4][BLOCKS];

    /* A method prepares these from the parameters. */
    T centre[BLOCKS];
    T width[BLOCKS];
    T level[BLOCKS];
    T slope[BLOCKS];
    T mode[BLOCKS]; /* a count is this and the value, which may be too small to add as a float */
    T corners[4][BLOCKS];
    T chance_of_none[BLOCKS]; /* 0 where the mean is too large for a search */
    T first_ratio[BLOCKS];
    T odds[BLOCKS];
    int searches; /* how many lanes have a chance of none */

    /* An attempt gives these. */
    T value[BLOCKS];
    T margin[BLOCKS]; /* negative if the value is rejected */
} LANES;

/* In (0, 1]. It leaves the last 12 bits of `low` unused. */
FY_FUNCTION T FY_NAME(fraction_of)(uint32_t high, uint32_t low) {
    const uint32_t words[2] = {low, high};
    return FY_NAME(positive_fraction)(words, FY_BITS == 32);
}

/* The first or the second of the two that a lane's block holds. */
FY_FUNCTION T FY_NAME(lane_fraction)(const LANES *lanes, int which, int i) {
    return FY_NAME(fraction_of)(lanes->words[2 * which + 1][i], lanes->words[2 * which][i]);
}

/* log(1 + t) - t, without the cancellation near 0. log(1 + t) is 2 atanh(s), and t - 2s is ts. */
FY_FUNCTION T FY_NAME(log_rest)(T t) {
    T s = t / (t + 2);
    T z = s * s;
    T tail = K(2.0) / 9 + z * (K(2.0) / 11 + z * (K(2.0) / 13 + z * (K(2.0) / 15)));
    T series = s * (z * (K(2.0) / 3 + z * (K(2.0) / 5 + z * (K(2.0) / 7 + z * tail))) - t);
    T direct = LOG(1 + t) - t;
    return z < K(0.01) ? series : direct;
}
