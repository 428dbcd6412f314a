/* The distributions, permutations and choice. Draws are counted in bins and compared, by Pearson's
 * test, with probabilities that come from the textbook densities. */
#include "support/support.h"

#define PI 3.141592653589793238L
#define BINS 48

typedef long double real;

static int64_t sample_size(void) {
    return test_full() ? 4000000 : test_on_cpu() ? 300000 : 4000;
}

static fy_generator *seeded(uint64_t seed) {
    return fy_scope_adopt(fy_generator_new(seed));
}

/* Bins that expect few are pooled. A right sampler fails about once in a million seeds. */
static void assert_fits(size_t bins, const double *counts, const double *chances) {
    double total = 0;
    for (size_t i = 0; i < bins; i++)
        total += counts[i];
    double statistic = 0;
    double freedom = 0;
    double pooled_count = 0;
    double pooled_mean = 0;
    for (size_t i = 0; i < bins; i++) {
        double mean = chances[i] * total;
        if (chances[i] == 0 && counts[i] > 0)
            FAIL("%g draws fell in bin %zu, which is impossible", counts[i], i);
        if (mean < 20) {
            pooled_count += counts[i];
            pooled_mean += mean;
            continue;
        }
        statistic += pow(counts[i] - mean, 2) / mean;
        freedom++;
    }
    statistic += pow(pooled_count - pooled_mean, 2) / (pooled_mean + 2);
    assert_true(freedom > 0);
    assert_at_most(cbrt(statistic / freedom),
                   1 - 2 / (9 * freedom) + 4.8 * sqrt(2 / (9 * freedom)));
}

/* ---- Densities ---- */

static real log_choose(real n, real k) {
    return k < 0 || k > n ? -INFINITY : lgammal(n + 1) - lgammal(k + 1) - lgammal(n - k + 1);
}

static real log_beta(real a, real b) {
    return lgammal(a) + lgammal(b) - lgammal(a + b);
}

static real gamma_density(real x, real shape, real scale) {
    return expl((shape - 1) * logl(x / scale) - x / scale - lgammal(shape)) / scale;
}

static real poisson_mass(real k, real mean) {
    return expl(k * logl(mean) - mean - lgammal(k + 1));
}

static real normal_density(real z) {
    return expl(-z * z / 2) / sqrtl(2 * PI);
}

/* The sum of k^-a from 1 to 2^63, by Euler and Maclaurin from 100 on. */
static real zipf_total(real a) {
    real sum = (powl(100, 1 - a) - powl(0x1p63L, 1 - a)) / (a - 1) + powl(100, -a) / 2;
    for (int k = 1; k < 100; k++)
        sum += powl(k, -a);
    return sum + a * powl(100, -a - 1) / 12;
}

static real von_mises_density(real x, real mode, real kappa) {
    real reach = fminl(PI, 10 / sqrtl(kappa));
    real total = 0;
    for (int i = 0; i < 40; i++)
        total += expl(-2 * kappa * powl(sinl(reach * (i + 0.5L) / 80), 2)) * reach / 20;
    return expl(-2 * kappa * powl(sinl((x - mode) / 2), 2)) / total;
}

static real noncentral_density(real x, real freedom, real shift) {
    real sum = 0;
    for (int k = 0; k < 25; k++)
        sum += poisson_mass(k, shift / 2) * gamma_density(x, freedom / 2 + k, 2);
    return sum;
}

static real density(fy_distribution distribution, real x, real a, real b, real c) {
    real z = (x - a) / b;
    /* clang-format off */
    switch (distribution) {
    case FY_RANDOM_UNIFORM: return 1 / (b - a);
    case FY_RANDOM_NORMAL: return normal_density(z) / b;
    case FY_RANDOM_LOGNORMAL: return normal_density((logl(x) - a) / b) / (b * x);
    case FY_RANDOM_EXPONENTIAL: return expl(-x / a) / a;
    case FY_RANDOM_LAPLACE: return expl(-fabsl(z)) / (2 * b);
    case FY_RANDOM_LOGISTIC: return expl(-z) / powl(1 + expl(-z), 2) / b;
    case FY_RANDOM_GUMBEL: return expl(-z - expl(-z)) / b;
    case FY_RANDOM_CAUCHY: return 1 / (PI * b * (1 + z * z));
    case FY_RANDOM_RAYLEIGH: return x / (a * a) * expl(-x * x / (2 * a * a));
    case FY_RANDOM_WEIBULL: return a * powl(x, a - 1) * expl(-powl(x, a));
    case FY_RANDOM_PARETO: return a / powl(1 + x, a + 1);
    case FY_RANDOM_POWER: return a * powl(x, a - 1);
    case FY_RANDOM_TRIANGULAR: return 2 / (c - a) * fminl((x - a) / (b - a), (c - x) / (c - b));
    case FY_RANDOM_WALD: return sqrtl(b / powl(x, 3)) * normal_density(sqrtl(b / x) * (x - a) / a);
    case FY_RANDOM_VON_MISES: return von_mises_density(x, a, b);
    case FY_RANDOM_GAMMA: return gamma_density(x, a, b);
    case FY_RANDOM_BETA: return expl((a - 1) * logl(x) + (b - 1) * log1pl(-x) - log_beta(a, b));
    case FY_RANDOM_CHISQUARE: return gamma_density(x, a / 2, 2);
    case FY_RANDOM_NONCENTRAL_CHISQUARE: return noncentral_density(x, a, b);
    case FY_RANDOM_STUDENT_T:
        return powl(1 + x * x / a, -(a + 1) / 2) / sqrtl(a) / expl(log_beta(0.5, a / 2));
    case FY_RANDOM_F:
        return sqrtl(powl(a * x, a) * powl(b, b) / powl(a * x + b, a + b)) / x /
               expl(log_beta(a / 2, b / 2));
    case FY_RANDOM_POISSON: return poisson_mass(x, a);
    case FY_RANDOM_BINOMIAL: return expl(log_choose(a, x) + x * logl(b) + (a - x) * log1pl(-b));
    case FY_RANDOM_NEGATIVE_BINOMIAL:
        return expl(a * logl(b) + x * log1pl(-b) - log_beta(a, x + 1)) / (a + x);
    case FY_RANDOM_GEOMETRIC: return a * powl(1 - a, x - 1);
    case FY_RANDOM_HYPERGEOMETRIC:
        return expl(log_choose(b, x) + log_choose(a - b, c - x) - log_choose(a, c));
    case FY_RANDOM_ZIPF: return powl(x, -a) / zipf_total(a);
    case FY_RANDOM_LOGSERIES: return -powl(a, x) / (x * log1pl(-a));
    default: return x >= a && x <= b ? 1 / (b - a + 1) : 0;
    }
    /* clang-format on */
}

/* ---- Each distribution, from the smallest parameters to the largest ---- */

/* The bins lie side by side from `start`, and one more takes all other values. The parameters are
 * exact in f32, or their rounding is too small to show. */
typedef struct sampled {
    fy_distribution distribution;
    size_t count;
    double parameters[3];
    double start;
    double step;
} sampled;

static const sampled samples[] = {
    {FY_RANDOM_UNIFORM, 2, {-3, 9}, -3, 0.25},
    {FY_RANDOM_NORMAL, 2, {1, 2}, -7, 0.33},
    {FY_RANDOM_LOGNORMAL, 2, {1, 0.5}, 0.2, 0.25},
    {FY_RANDOM_EXPONENTIAL, 1, {3}, 0, 0.6},
    {FY_RANDOM_LAPLACE, 2, {1, 2}, -11, 0.5},
    {FY_RANDOM_LOGISTIC, 2, {1, 2}, -17, 0.75},
    {FY_RANDOM_GUMBEL, 2, {1, 2}, -4, 0.5},
    {FY_RANDOM_CAUCHY, 2, {1, 2}, -23, 1},
    {FY_RANDOM_RAYLEIGH, 1, {2}, 0, 0.2},
    {FY_RANDOM_WEIBULL, 1, {2.5}, 0.01, 0.05},
    {FY_RANDOM_PARETO, 1, {3}, 0, 0.1},
    {FY_RANDOM_POWER, 1, {2.5}, 0.01, 0.02},
    {FY_RANDOM_TRIANGULAR, 3, {-1, 2, 11}, -1, 0.25},
    {FY_RANDOM_WALD, 2, {2, 3}, 0.1, 0.2},
    {FY_RANDOM_VON_MISES, 2, {0, 0}, -3.14, 0.13},
    {FY_RANDOM_VON_MISES, 2, {8, 2}, -3.14, 0.13},
    {FY_RANDOM_VON_MISES, 2, {0, 1e14}, -4e-7, 1.7e-8},
    {FY_RANDOM_GAMMA, 2, {0.02, 1}, 0.02, 0.04},
    {FY_RANDOM_GAMMA, 2, {0.9, 2}, 0.1, 0.3},
    {FY_RANDOM_GAMMA, 2, {1, 1}, 1e-9, 0.2},
    {FY_RANDOM_GAMMA, 2, {4.5, 3}, 0.1, 1},
    {FY_RANDOM_GAMMA, 2, {0x1p20, 1}, 0x1p20 - 4096, 170},
    {FY_RANDOM_BETA, 2, {0.01, 0.03}, 0.02, 0.02},
    {FY_RANDOM_BETA, 2, {0.5, 3}, 0.02, 0.02},
    {FY_RANDOM_BETA, 2, {7, 2}, 0.02, 0.02},
    {FY_RANDOM_CHISQUARE, 1, {3}, 0.1, 0.4},
    {FY_RANDOM_NONCENTRAL_CHISQUARE, 2, {0.5, 4}, 0.3, 0.6},
    {FY_RANDOM_STUDENT_T, 1, {1.5}, -12, 0.5},
    {FY_RANDOM_F, 2, {3, 7}, 0.05, 0.2},
    {FY_RANDOM_POISSON, 1, {0.01}, 0, 1},
    {FY_RANDOM_POISSON, 1, {3.7}, 0, 1},
    {FY_RANDOM_POISSON, 1, {11.9}, 0, 1},
    {FY_RANDOM_POISSON, 1, {12.1}, 0, 1},
    {FY_RANDOM_POISSON, 1, {1000.6}, 880, 5},
    {FY_RANDOM_POISSON, 1, {0x1p30}, 0x1p30 - 120000, 5000},
    {FY_RANDOM_BINOMIAL, 2, {1, 0.3}, 0, 1},
    {FY_RANDOM_BINOMIAL, 2, {20, 0.8}, 0, 1},
    {FY_RANDOM_BINOMIAL, 2, {25, 0.5}, 0, 1},
    {FY_RANDOM_BINOMIAL, 2, {101, 0.73}, 50, 1},
    {FY_RANDOM_BINOMIAL, 2, {1e9, 5e-9}, 0, 1},
    {FY_RANDOM_BINOMIAL, 2, {1e9, 5e-8}, 26, 1},
    {FY_RANDOM_BINOMIAL, 2, {0x1p30, 0.25}, 0x1p28 - 48000, 2000},
    {FY_RANDOM_NEGATIVE_BINOMIAL, 2, {2.5, 0.1}, 0, 2},
    {FY_RANDOM_GEOMETRIC, 1, {0.2}, 1, 1},
    {FY_RANDOM_HYPERGEOMETRIC, 3, {2, 1, 1}, 0, 1},
    {FY_RANDOM_HYPERGEOMETRIC, 3, {15, 11, 6}, 0, 1},
    {FY_RANDOM_HYPERGEOMETRIC, 3, {120, 50, 90}, 20, 1},
    {FY_RANDOM_HYPERGEOMETRIC, 3, {1e9, 3, 1e7}, 0, 1},
    {FY_RANDOM_HYPERGEOMETRIC, 3, {0x1p32, 0x1p30, 0x1p30}, 0x1p28 - 48000, 2000},
    {FY_RANDOM_ZIPF, 1, {1.015625}, 1, 1},
    {FY_RANDOM_ZIPF, 1, {2.5}, 1, 1},
    {FY_RANDOM_LOGSERIES, 1, {0.9}, 1, 1},
    {FY_RANDOM_INTEGERS, 2, {-20, 17}, -24, 1},
};

/* A narrow bin of integers is summed, and any other is integrated by Simpson's rule. */
static double chance_of(const sampled *s, int bin) {
    const double *p = s->parameters;
    bool is_discrete = s->distribution >= FY_RANDOM_POISSON;
    real start = s->start + bin * (real)s->step;
    real sum = 0;
    if (is_discrete && s->step < 20) {
        for (int k = 0; k < s->step; k++)
            sum += density(s->distribution, start + k, p[0], p[1], p[2]);
        return (double)sum;
    }
    start -= is_discrete ? 0.5 : 0;
    for (int i = 0; i <= 16; i++)
        sum += (i % 16 == 0 ? 1 : 2 + i % 2 * 2) *
               density(s->distribution, start + s->step * i / 16, p[0], p[1], p[2]);
    return (double)(sum * s->step / 48);
}

static bool is_whole(fy_distribution distribution, size_t parameter) {
    return distribution == FY_RANDOM_HYPERGEOMETRIC || distribution == FY_RANDOM_INTEGERS ||
           (distribution == FY_RANDOM_BINOMIAL && parameter == 0);
}

static fy_tensor *draw_sample(fy_generator *generator, const sampled *s, fy_dtype precision,
                              int64_t size) {
    fy_tensor *parameters[3];
    for (size_t i = 0; i < s->count; i++)
        parameters[i] = is_whole(s->distribution, i) ? fy_int((int64_t)s->parameters[i])
                                                     : fy_float(s->parameters[i]);
    fy_random_options options = {sizeof options, precision};
    return fy_random_from(generator, test_device(),
                          s->distribution >= FY_RANDOM_POISSON ? FY_DEFAULT_TYPE : precision,
                          FY_DIMS(size), s->distribution, s->count, parameters, &options);
}

static void assert_follows(const sampled *s, const fy_tensor *x) {
    double counts[BINS + 1] = {0};
    double chances[BINS + 1] = {[BINS] = 1};
    for (int bin = 0; bin < BINS; bin++) {
        chances[bin] = chance_of(s, bin);
        chances[BINS] -= chances[bin];
    }
    chances[BINS] = fmax(chances[BINS], 1e-9);
    const double *values = values_of(x);
    for (int64_t i = 0, size = fy_size(x); i < size; i++) {
        if (!isfinite(values[i]))
            FAIL("element %lld is %g", (long long)i, values[i]);
        double bin = floor((values[i] - s->start) / s->step);
        counts[bin >= 0 && bin < BINS ? (int)bin : BINS]++;
    }
    assert_fits(BINS + 1, counts, chances);
}

/* A driver compiles each sampler only in the precision that the other tests give it. */
static bool is_due(const sampled *s, fy_dtype precision) {
    bool is_wide = s->distribution >= FY_RANDOM_POISSON && test_has_type(FY_F64);
    return test_exhaustive() ||
           (s->distribution >= FY_RANDOM_VON_MISES && is_wide == (precision == FY_F64));
}

static void each_distribution_has_its_density(void **state) {
    test_needs_speed();
    fy_generator *generator = seeded(1);
    for (fy_dtype precision = FY_F32; precision <= FY_F64 && test_has_type(precision);
         precision++) {
        for (const sampled *s = samples; s < samples + COUNT_OF(samples); s++) {
            if (!is_due(s, precision))
                continue;
            test_context("row %d in %s", (int)(s - samples), fy_dtype_name(precision));
            fy_scope scope = fy_scope_begin();
            assert_follows(s, draw_sample(generator, s, precision, sample_size()));
            fy_scope_end(scope, NULL);
        }
    }
}

/* They are normal to within 1e-9, and their last bits vary, which a double's would not. */
static void huge_counts_keep_their_spread_and_their_last_bits(void **state) {
    test_needs_speed();
    const sampled huge[] = {
        {FY_RANDOM_POISSON, 1, {0x1p60}, 0x1p60, 0x1p30},
        {FY_RANDOM_BINOMIAL, 2, {0x1p62, 0.5}, 0x1p61, 0x1p30},
        {FY_RANDOM_HYPERGEOMETRIC, 3, {0x1p62, 0x1p61, 0x1p61}, 0x1p60, 0x1p29}};
    const sampled standard = {FY_RANDOM_NORMAL, 2, {0, 1}, -4, 0.17};
    for (fy_dtype precision = FY_F32; precision <= FY_F64 && test_has_type(precision);
         precision++) {
        for (const sampled *s = huge; s < huge + COUNT_OF(huge); s++) {
            if (!is_due(s, precision))
                continue;
            test_context("row %d in %s", (int)(s - huge), fy_dtype_name(precision));
            fy_tensor *x = draw_sample(seeded(2), s, precision, sample_size());
            fy_tensor *distance = fy_to(fy_sub(x, fy_int((int64_t)s->start)), test_cpu());
            assert_follows(&standard, fy_div(fy_astype(distance, FY_F64), fy_float(s->step)));
            if (precision == FY_F64)
                assert_follows(&(sampled){FY_RANDOM_INTEGERS, 2, {0, 31}, 0, 1},
                               fy_remainder(distance, fy_int(32)));
        }
    }
}

/* ---- Parameters that are tensors ---- */

static fy_tensor *from(uint64_t seed, fy_dims shape, fy_distribution distribution, size_t count,
                       fy_tensor *const *parameters) {
    return fy_random_from(seeded(seed), test_device(), FY_DEFAULT_TYPE, shape, distribution, count,
                          parameters, NULL);
}

static void an_element_depends_only_on_its_position_and_parameters(void **state) {
    const double means[] = {0.5, 7, 30, 4000};
    fy_dims shape = FY_DIMS(test_small() ? 67 : 2503, 4);
    fy_tensor *row = tensor_of(FY_F32, FY_DIMS(4), means);
    const fy_distribution both[] = {FY_RANDOM_POISSON, FY_RANDOM_CHISQUARE};
    for (size_t n = 0; n < COUNT_OF(both); n++) {
        fy_tensor *mixed = from(3, shape, both[n], FY_LIST(row));
        for (int64_t i = 0; i < 4; i++) {
            fy_tensor *alone = from(3, shape, both[n], FY_LIST(fy_float(means[i])));
            assert_same_bits(fy_select(mixed, 1, i), fy_select(alone, 1, i));
        }
    }
    fy_tensor *few = from(3, FY_DIMS(5), FY_RANDOM_POISSON, FY_LIST(fy_int(30)));
    fy_tensor *many =
        from(3, FY_DIMS(test_small() ? 300 : 9001), FY_RANDOM_POISSON, FY_LIST(fy_int(30)));
    assert_same_bits(few, fy_view(many, ":5"));
}

static void the_ends_of_the_ranges_are_certain(void **state) {
    fy_dims two = FY_DIMS(2);
    fy_tensor *ends = VECTOR(FY_F32, 0, 1);
    assert_values(from(4, two, FY_RANDOM_BINOMIAL, FY_LIST(fy_int(70), ends)), 0, 70);
    assert_all(from(4, two, FY_RANDOM_BINOMIAL, FY_LIST(fy_int(0), fy_float(0.4))), 0);
    assert_all(from(4, two, FY_RANDOM_POISSON, FY_LIST(fy_int(0))), 0);
    assert_all(from(4, two, FY_RANDOM_GAMMA, FY_LIST(fy_float(-0.0), fy_int(1))), 0);
    assert_all(from(4, two, FY_RANDOM_GEOMETRIC, FY_LIST(fy_int(1))), 1);
    assert_all(from(4, two, FY_RANDOM_GEOMETRIC, FY_LIST(fy_float(1e-30))), 0x1p63);
    assert_all(from(4, two, FY_RANDOM_LOGSERIES, FY_LIST(fy_int(0))), 1);
    assert_all(from(4, two, FY_RANDOM_ZIPF, FY_LIST(fy_float(INFINITY))), 1);
    assert_all(from(4, two, FY_RANDOM_VON_MISES, FY_LIST(fy_int(1), fy_float(INFINITY))), 1);
    fy_tensor *items = VECTOR(FY_I32, 0, 9);
    assert_values(from(4, two, FY_RANDOM_HYPERGEOMETRIC, FY_LIST(items, items, items)), 0, 9);
    assert_shape(from(4, FY_DIMS(0, 2), FY_RANDOM_POISSON, FY_LIST(ends)), FY_DIMS(0, 2));
}

static void elements_out_of_range_are_marked_or_refused(void **state) {
    fy_tensor *bad = VECTOR(FY_F32, -1, NAN, 0);
    fy_dims three = FY_DIMS(3);
    assert_values(from(5, three, FY_RANDOM_POISSON, FY_LIST(bad)), -1, -1, 0);
    assert_values(from(5, three, FY_RANDOM_GAMMA, FY_LIST(bad, fy_int(1))), NAN, NAN, 0);
    assert_values(from(5, three, FY_RANDOM_INTEGERS, FY_LIST(VECTOR(FY_I8, 5, 6, 5), fy_int(5))), 5,
                  -1, 5);
    fy_tensor *rows = TENSOR(FY_F32, FY_DIMS(3, 2), 1, -1, 0, 0, 0, 2);
    assert_values(from(5, FY_DIMS(3, 2), FY_RANDOM_MULTINOMIAL, FY_LIST(fy_int(4), rows)), -1, -1,
                  -1, -1, 0, 4);
    fy_random_options check = {sizeof check, .check = true};
    assert_fails(fy_random_from(seeded(5), test_device(), FY_I64, three, FY_RANDOM_POISSON,
                                FY_LIST(bad), &check),
                 FY_ERR_ARGUMENT, "poisson", "mean");
}

static void bad_arguments_are_refused(void **state) {
    fy_dims two = FY_DIMS(2);
    fy_tensor *one = fy_int(1);
    fy_tensor *three = VECTOR(FY_F32, 1, 2, 3);
    assert_fails(from(6, two, FY_RANDOM_BETA, FY_LIST(one, fy_int(0))), FY_ERR_ARGUMENT, "above 0");
    assert_fails(from(6, two, FY_RANDOM_POISSON, FY_LIST(fy_float(NAN))), FY_ERR_ARGUMENT, "mean");
    assert_fails(from(6, two, FY_RANDOM_INTEGERS, FY_LIST(one, fy_int(0))), FY_ERR_ARGUMENT,
                 "exceed");
    assert_fails(from(6, two, FY_RANDOM_BETA, FY_LIST(one)), FY_ERR_ARGUMENT, "is 2, not 1");
    assert_fails(from(6, two, (fy_distribution)31, FY_LIST(one)), FY_ERR_ARGUMENT, "31");
    assert_fails(from(6, two, FY_RANDOM_POISSON, FY_LIST(three)), FY_ERR_SHAPE, "(3,)", "(2,)");
    assert_fails(from(6, two, FY_RANDOM_DIRICHLET, FY_LIST(one)), FY_ERR_SHAPE, "rows");
    assert_fails(from(6, two, FY_RANDOM_BINOMIAL, FY_LIST(fy_float(2), one)), FY_ERR_TYPE,
                 "trials");
    assert_fails(from(6, two, FY_RANDOM_ZIPF, FY_LIST(fy_complex(2, 0))), FY_ERR_TYPE, "real");
    fy_generator *generator = seeded(6);
    assert_fails(
        fy_random_from(generator, test_device(), FY_F32, two, FY_RANDOM_ZIPF, FY_LIST(one), NULL),
        FY_ERR_TYPE, "i64");
    assert_fails(fy_random_permutation(generator, test_device(), two, 1), FY_ERR_SHAPE, "longer");
    assert_fails(fy_random_shuffle(generator, three, 1), FY_ERR_INDEX, "random_shuffle");
    assert_fails(fy_random_choice(generator, one, two, NULL), FY_ERR_SHAPE, "vector");
    fy_random_choice_options distinct = {sizeof distinct, true};
    assert_fails(fy_random_choice(generator, three, FY_DIMS(4), &distinct), FY_ERR_SHAPE, "few");
}

/* Every category alone has a beta or a binomial distribution, and so has the sum of two. */
static void rows_have_their_marginals(void **state) {
    test_needs_speed();
    const double weights[] = {0.5, 2, 0, 1.25, 4.25};
    fy_tensor *row = tensor_of(FY_F32, FY_DIMS(5), weights);
    fy_dims shape = FY_DIMS(sample_size() / 4, 5);
    fy_tensor *shares = from(7, shape, FY_RANDOM_DIRICHLET, FY_LIST(row));
    fy_tensor *counts = from(7, shape, FY_RANDOM_MULTINOMIAL, FY_LIST(fy_int(40), row));
    assert_all(fy_sum(counts, FY_DIMS(1), false), 40);
    assert_all(fy_add(fy_select(shares, 1, 2), fy_select(counts, 1, 2)), 0);
    for (int64_t i = 0; i < 5; i++) {
        test_context("categories %d and the next", (int)i);
        int64_t next = (i + 1) % 5;
        double weight = weights[i] + weights[next];
        assert_follows(&(sampled){FY_RANDOM_BETA, 2, {weight, 8 - weight}, 0.02, 0.02},
                       fy_add(fy_select(shares, 1, i), fy_select(shares, 1, next)));
        assert_follows(&(sampled){FY_RANDOM_BINOMIAL, 2, {40, weight / 8}, 0, 1},
                       fy_add(fy_select(counts, 1, i), fy_select(counts, 1, next)));
    }
}

/* ---- Permutations and choice ---- */

static fy_tensor *orders(uint64_t seed, int64_t rows, int64_t width, int64_t length) {
    return fy_random_permutation(seeded(seed), test_device(), FY_DIMS(rows, width), length);
}

static void every_order_of_four_is_as_likely(void **state) {
    test_needs_speed();
    const int64_t rows = sample_size() / 4;
    const int64_t *x = bytes_of(orders(8, rows, 4, 4));
    double counts[256] = {0};
    double chances[256] = {0};
    for (int code = 0; code < 256; code++) {
        int seen = 1 << code % 4 | 1 << code / 4 % 4 | 1 << code / 16 % 4 | 1 << code / 64;
        chances[code] = seen == 15 ? 1.0 / 24 : 0;
    }
    for (int64_t row = 0; row < rows; row++, x += 4)
        counts[x[0] + 4 * x[1] + 16 * x[2] + 64 * x[3]]++;
    assert_fits(256, counts, chances);
}

/* Fails unless it is a permutation, which it destroys. */
static bool is_odd(int64_t *order, int64_t length) {
    int64_t cycles = 0;
    for (int64_t start = 0; start < length; start++) {
        cycles += order[start] >= 0;
        for (int64_t at = start, next; order[start] >= 0 || at != start; at = next) {
            next = order[at];
            if (next < 0 || next >= length)
                FAIL("%lld is repeated or out of range", (long long)at);
            order[at] = -1;
        }
    }
    return (length - cycles) % 2;
}

static void long_permutations_are_whole_and_odd_or_even(void **state) {
    test_needs_speed();
    const int64_t lengths[] = {4096, 4097, 8192, 16383};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        int64_t *x = bytes_of(orders(9, 40, lengths[i], lengths[i]));
        double counts[2] = {0};
        for (int64_t row = 0; row < 40; row++)
            counts[is_odd(x + row * lengths[i], lengths[i])]++;
        assert_fits(2, counts, (double[]){0.5, 0.5});
    }
}

static void a_long_permutation_is_the_same_as_on_cpu(void **state) {
    assert_same_bits(orders(9, 3, 70, 5000),
                     fy_random_permutation(seeded(9), test_cpu(), FY_DIMS(3, 70), 5000));
}

/* A cipher with too few rounds leaves neighbours alike in their high or their low parts. */
static void neighbours_in_a_long_permutation_are_independent(void **state) {
    test_needs_speed();
    const int64_t lengths[] = {4608, INT64_MAX / 8 * 8};
    const int64_t rows = 2000 + sample_size() / 10;
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        const int64_t *x = bytes_of(orders(10, rows, 2, lengths[i]));
        double high[64] = {0};
        double low[64] = {0};
        double chances[64];
        double eighth = (double)lengths[i] / 8;
        for (int code = 0; code < 64; code++)
            chances[code] = (eighth - (code % 9 == 0)) / (8 * eighth - 1) / 8;
        for (int64_t row = 0; row < rows; row++, x += 2) {
            high[x[0] / (lengths[i] / 8) * 8 + x[1] / (lengths[i] / 8)]++;
            low[x[0] % 8 * 8 + x[1] % 8]++;
        }
        assert_fits(64, high, chances);
        assert_fits(64, low, chances);
    }
}

static void a_shuffle_moves_whole_slices(void **state) {
    fy_tensor *x = tensor_counting(FY_F32, FY_DIMS(2, 50));
    fy_tensor *order = fy_select(orders(11, 1, 50, 50), 0, 0);
    assert_same_bits(fy_random_shuffle(seeded(11), x, -1), fy_take(x, order, 1, FY_INDEX_CHECK));
    assert_shape(fy_random_shuffle(seeded(11), fy_view(x, ":0"), 0), FY_DIMS(0, 50));
}

static void choice_follows_the_weights(void **state) {
    const double weights[] = {0, 1, 5, 0, 2, 0};
    fy_tensor *huge = fy_mul(tensor_of(FY_F32, FY_DIMS(6), weights), fy_float(6e37));
    const int64_t *x = bytes_of(fy_random_choice(seeded(12), huge, FY_DIMS(sample_size()), NULL));
    double counts[7] = {0};
    for (int64_t i = 0, size = sample_size(); i < size; i++)
        counts[x[i]]++;
    assert_fits(7, counts, (double[]){0, 0.125, 0.625, 0, 0.25, 0, 0});
    assert_all(fy_random_choice(seeded(12), VECTOR(FY_F32, 1, -1), FY_DIMS(3), NULL), 2);
    assert_all(fy_random_choice(seeded(12), VECTOR(FY_F32, 1, NAN), FY_DIMS(3), NULL), 2);
}

static void distinct_choices_follow_the_weights_that_are_left(void **state) {
    test_needs_speed();
    const double weights[] = {1, 5, 0, 2};
    fy_tensor *given = tensor_of(FY_F32, FY_DIMS(4), weights);
    fy_generator *generator = seeded(13);
    fy_random_choice_options distinct = {sizeof distinct, true};
    double counts[16] = {0};
    double chances[16];
    for (int code = 0; code < 16; code++)
        chances[code] =
            code % 5 == 0 ? 0 : weights[code / 4] / 8 * weights[code % 4] / (8 - weights[code / 4]);
    for (int turn = 0; turn < (test_on_cpu() ? 5000 : 100); turn++) {
        fy_scope scope = fy_scope_begin();
        int64_t x[4];
        assert_ok(fy_read(fy_random_choice(generator, given, FY_DIMS(4), &distinct), x, sizeof x));
        assert_int_equal(x[3], 4);
        counts[x[0] * 4 + x[1]]++;
        fy_scope_end(scope, NULL);
    }
    assert_fits(16, counts, chances);
}

/* ---- Recording ---- */

static fy_tensor *step(fy_generator *generator, fy_tensor *means) {
    fy_scope scope = fy_scope_begin();
    fy_dims shape = fy_shape(means);
    fy_tensor *parts[4];
    parts[0] = fy_random_from(generator, test_device(), FY_I64, shape, FY_RANDOM_NEGATIVE_BINOMIAL,
                              FY_LIST(means, fy_float(0.1)), NULL);
    parts[1] = fy_random_permutation(generator, test_device(), shape, 100000);
    parts[2] = fy_random_choice(generator, means, shape, NULL);
    parts[3] = fy_random_shuffle(generator, parts[1], 0);
    return fy_scope_end(scope, fy_stack(4, parts, 0));
}

static void a_replay_draws_what_the_calls_would(void **state) {
    fy_tensor *means = VECTOR(FY_F32, 0.5, 3, 80, 9, 1);
    fy_generator *direct = seeded(14);
    fy_generator *recorded = seeded(14);
    fy_recording *recording = fy_scope_adopt(fy_record_begin(test_device()));
    fy_tensor *result = step(recorded, means);
    assert_ok(fy_record_end(recording));
    for (int turn = 0; turn < 3; turn++) {
        assert_ok(fy_replay(recording, 1));
        assert_same_bits(result, step(direct, means));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_distribution_has_its_density),
        TEST(huge_counts_keep_their_spread_and_their_last_bits),
        TEST(an_element_depends_only_on_its_position_and_parameters),
        TEST(the_ends_of_the_ranges_are_certain),
        TEST(elements_out_of_range_are_marked_or_refused),
        TEST(bad_arguments_are_refused),
        TEST(rows_have_their_marginals),
        TEST(every_order_of_four_is_as_likely),
        TEST(long_permutations_are_whole_and_odd_or_even),
        TEST(a_long_permutation_is_the_same_as_on_cpu),
        TEST(neighbours_in_a_long_permutation_are_independent),
        TEST(a_shuffle_moves_whole_slices),
        TEST(choice_follows_the_weights),
        TEST(distinct_choices_follow_the_weights_that_are_left),
        TEST(a_replay_draws_what_the_calls_would),
    };
    return RUN_TESTS(tests);
}
