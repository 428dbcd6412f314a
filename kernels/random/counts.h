/* Poisson, binomial and hypergeometric counts; a template over f32 and f64.
 *
 * All three take the ratio of uniforms, with the hat of Stadlober, "The ratio of uniforms approach
 * for generating discrete random variates". Each probability is a power over one, two or four
 * factorials. It is worked out relative to the mode's and from the distance to the mode, so nothing
 * large cancels. The hat fits a small mean loosely, so the first two then search upward from 0. */
#undef SEARCHED_MEAN
#undef SEARCHED_COUNTS
#undef LARGEST_MEAN
#define SEARCHED_MEAN 12
#define SEARCHED_COUNTS 64
#if FY_BITS == 32
#define LARGEST_MEAN 0x1.fffffep62f
#else
#define LARGEST_MEAN 9.223372006484771e18
#endif

/* What Stirling's formula lacks of log Gamma(n), for a whole n. */
FY_FUNCTION T FY_NAME(stirling_error)(T n) {
    T r = 1 / n;
    T z = r * r;
    T tail = K(1.0) / 1680 - z * (K(1.0) / 1188 - z * (K(691.0) / 360360));
    T error = r * (K(1.0) / 12 - z * (K(1.0) / 360 - z * (K(1.0) / 1260 - z * tail)));
    error = n == 4 ? K(0.020790672103765093) : error;
    error = n == 3 ? K(0.027677925684998339) : error;
    error = n == 2 ? K(0.041340695955409294) : error;
    return n == 1 ? K(0.081061466795327258) : error;
}

FY_FUNCTION T FY_NAME(hat_width)(T variance) {
    return K(1.7155277699214135) * M(sqrt)(variance + K(0.5)) + K(0.8989161620588988);
}

/* A Poisson count is a binomial one of endless trials, with the probability 0. */
FY_FUNCTION void FY_NAME(prepare_binomial)(LANES *lanes, int is_poisson) {
    const T finite = is_poisson ? 0 : 1;
    U searches = 0;
    EACH_LANE(i) {
        T trials = lanes->given[0][i];
        T p = finite * lanes->given[1][i];
        T mean = FY_MIN(trials * (p + (1 - finite)), LARGEST_MEAN);
        T whole = M(floor)(mean);
        T up = mean - whole + p >= 1 ? 1 : 0;
        lanes->mode[i] = mean < SEARCHED_MEAN ? 0 : whole + up;
        lanes->centre[i] = mean - whole - up + K(0.5);
        lanes->odds[i] = p / (1 - p);
        lanes->first_ratio[i] = trials * (lanes->odds[i] + (1 - finite));
        lanes->width[i] = FY_NAME(hat_width)(mean * (1 - p));
        lanes->chance_of_none[i] = mean < SEARCHED_MEAN ? 1 : 0;
        searches += mean < SEARCHED_MEAN;
    }
    lanes->searches = (int)searches;
    if (searches > 0 && is_poisson) {
        EACH_LANE(i) lanes->chance_of_none[i] *= FY_NAME(fy_fast_exp)(-lanes->given[0][i]);
    } else if (searches > 0) {
        EACH_LANE(i) {
            T each = FY_NAME(fy_log_one_plus)(lanes->odds[i]);
            lanes->chance_of_none[i] *= FY_NAME(fy_fast_exp)(-lanes->given[0][i] * each);
        }
    }
    if (searches < BLOCKS) {
        EACH_LANE(i) {
            T p = finite * lanes->given[1][i];
            T successes = lanes->mode[i] + 1;
            T failures = lanes->given[0][i] - lanes->mode[i] + 1;
            T excess = lanes->centre[i] + 2 * p - K(1.5);
            lanes->corners[0][i] = successes;
            lanes->corners[1][i] = failures;
            lanes->slope[i] = FY_NAME(fy_log_one_plus)(excess / (successes * (1 - p)));
            lanes->level[i] = FY_NAME(stirling_error)(successes);
        }
    }
    if (searches < BLOCKS && !is_poisson) {
        EACH_LANE(i) lanes->level[i] += FY_NAME(stirling_error)(lanes->corners[1][i]);
    }
}

FY_FUNCTION void FY_NAME(prepare_hypergeometric)(LANES *lanes) {
    EACH_LANE(i) {
        T items = lanes->given[0][i];
        T good = lanes->given[1][i];
        T sample = lanes->given[2][i];
        T share = good / FY_MAX(items, 1);
        T peak = (good + 1) / (items + 2) * (sample + 1);
        T mode = M(floor)(peak);
        T mean_less_peak = (2 * sample * share - good - sample - 1) / (items + 2);
        T variance = sample * share * (1 - share) * ((items - sample) / FY_MAX(items - 1, 1));
        T neither = items - good - sample + 1;
        lanes->mode[i] = mode;
        lanes->centre[i] = peak - mode + mean_less_peak + K(0.5);
        lanes->width[i] = FY_NAME(hat_width)(variance);
        lanes->corners[0][i] = mode + 1;
        lanes->corners[1][i] = good - mode + 1;
        lanes->corners[2][i] = sample - mode + 1;
        lanes->corners[3][i] = neither + mode;
        T rising = lanes->corners[0][i] * lanes->corners[3][i];
        T ratio = lanes->corners[1][i] * lanes->corners[2][i] / rising;
        T excess = ((peak - mode) * (items + 2) - 2 * mode - neither) / rising;
        T far = LOG(ratio);
        T near = FY_NAME(fy_log_one_plus)(excess);
        lanes->slope[i] = ratio < K(0.5) ? far : near;
        lanes->level[i] = 0;
    }
    FY_UNROLL for (int corner = 0; corner < 4; corner++) {
        EACH_LANE(i) lanes->level[i] += FY_NAME(stirling_error)(lanes->corners[corner][i]);
    }
}

/* A corner is one more than a factorial's argument at the mode. The second and third fall as the
 * count rises. The slope has the part of each logarithm that is linear in the distance. */
FY_FUNCTION void FY_NAME(attempt_ratio)(LANES *lanes, int factorials) {
    EACH_LANE(i) {
        T u = FY_NAME(lane_fraction)(lanes, 0, i);
        T ratio = (FY_NAME(lane_fraction)(lanes, 1, i) - K(0.5)) / u;
        T distance = M(floor)(lanes->centre[i] + lanes->width[i] * ratio);
        T margin = lanes->slope[i] * distance + lanes->level[i] - 2 * LOG(u);
        /* Beyond this, which is 27 deviations, nothing is likely and the terms would cancel. */
        lanes->value[i] = M(fabs)(ratio) < 16 ? distance : 0;
        lanes->margin[i] = M(fabs)(ratio) < 16 ? margin : -FY_INFINITY;
    }
    FY_UNROLL for (int corner = 0; corner < 4; corner++) {
        if (corner >= factorials)
            continue;
        EACH_LANE(i) {
            T step = corner % 3 == 0 ? lanes->value[i] : -lanes->value[i];
            T reached = lanes->corners[corner][i] + step;
            T t = step / lanes->corners[corner][i];
            T growth = (reached - K(0.5)) * FY_NAME(log_rest)(t) + (step - K(0.5)) * t +
                       FY_NAME(stirling_error)(reached);
            T margin = lanes->margin[i] - growth;
            lanes->margin[i] = (reached >= 1) & (t > -1) ? margin : -FY_INFINITY;
        }
    }
}

/* Rounding can leave the probabilities' sum below the fraction, which is then rejected. */
FY_FUNCTION void FY_NAME(attempt_search)(LANES *lanes) {
    T left[BLOCKS];
    T chance[BLOCKS];
    T count[BLOCKS];
    EACH_LANE(i) {
        T fraction = FY_NAME(lane_fraction)(lanes, 0, i);
        chance[i] = lanes->chance_of_none[i];
        left[i] = chance[i] > 0 ? fraction - chance[i] : 0;
        count[i] = 0;
    }
    U searching = 1;
    for (int k = 0; searching && k < SEARCHED_COUNTS; k++) {
        T inverse = 1 / (T)(k + 1);
        searching = 0;
        EACH_LANE(i) {
            count[i] += left[i] > 0 ? 1 : 0;
            T next = chance[i] * ((lanes->first_ratio[i] - (T)k * lanes->odds[i]) * inverse);
            chance[i] = left[i] > 0 ? next : 0;
            left[i] -= chance[i];
            searching |= left[i] > 0 ? ~(U)0 : 0;
        }
    }
    EACH_LANE(i) {
        lanes->value[i] = lanes->chance_of_none[i] > 0 ? count[i] : lanes->value[i];
        lanes->margin[i] = lanes->chance_of_none[i] > 0 ? -left[i] : lanes->margin[i];
    }
}
