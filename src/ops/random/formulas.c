/* Each distribution as a formula over the samplers. These run in a scope, and most of what they
 * return is pending, so it fuses into what uses it. */
#include "ops/random/formulas.h"

#include <math.h>

#define PI 3.141592653589793
#define LARGEST_MEAN 9.223372006484771e18

#define FORMULA(name) static fy_tensor *name(fyi_draw *draw, const fyi_parameter *p)

static fy_tensor *one_less(const fy_tensor *x) {
    return fy_sub(fy_int(1), x);
}

static fyi_parameter half_of(fyi_parameter whole) {
    return (fyi_parameter){fy_mul(whole.x, fy_float(0.5)), whole.known / 2};
}

/* In (0, 1): 0 becomes half of the smallest step. */
static fy_tensor *open_fraction(fyi_draw *draw) {
    double least = draw->real == FY_F64 ? 0x1p-54 : 0x1p-25;
    return fy_maximum(fyi_draw_floats(draw, false), fy_float(least));
}

/* Positive and finite. */
static fy_tensor *unit_exponential(fyi_draw *draw) {
    return fy_negative(fy_log(open_fraction(draw)));
}

/* For the parameters (location, scale). */
static fy_tensor *moved(const fyi_parameter *p, fy_tensor *standard) {
    fy_tensor *scaled = p[1].known == 1 ? standard : fy_mul(standard, p[1].x);
    return p[0].known == 0 ? scaled : fy_add(scaled, p[0].x);
}

/* ---- By inversion, and from normal numbers ---- */

FORMULA(uniform) {
    return fy_add(fy_mul(fyi_draw_floats(draw, false), fy_sub(p[1].x, p[0].x)), p[0].x);
}

FORMULA(normal) {
    return moved(p, fyi_draw_floats(draw, true));
}

FORMULA(lognormal) {
    return fy_exp(normal(draw, p));
}

FORMULA(exponential) {
    return fy_mul(fy_log(open_fraction(draw)), fy_negative(p[0].x));
}

FORMULA(laplace) {
    fy_tensor *u = open_fraction(draw);
    fy_tensor *logarithm = fy_log(fy_mul(fy_minimum(u, one_less(u)), fy_int(2)));
    return moved(p, fy_copysign(logarithm, fy_sub(u, fy_float(0.5))));
}

FORMULA(logistic) {
    fy_tensor *u = open_fraction(draw);
    return moved(p, fy_log(fy_div(u, one_less(u))));
}

FORMULA(gumbel) {
    return moved(p, fy_negative(fy_log(unit_exponential(draw))));
}

FORMULA(cauchy) {
    return moved(p, fy_tan(fy_mul(fy_sub(open_fraction(draw), fy_float(0.5)), fy_float(PI))));
}

FORMULA(rayleigh) {
    return fy_mul(fy_sqrt(fy_mul(fy_log(open_fraction(draw)), fy_int(-2))), p[0].x);
}

FORMULA(weibull) {
    fy_tensor *root = fy_exp(fy_div(fy_log(unit_exponential(draw)), p[0].x));
    return fy_where(fy_equal(p[0].x, fy_int(0)), fy_int(0), root);
}

FORMULA(pareto) {
    return fy_expm1(fy_div(unit_exponential(draw), p[0].x));
}

FORMULA(power) {
    return fy_exp(fy_div(fy_log(open_fraction(draw)), p[0].x));
}

FORMULA(triangular) {
    fy_tensor *u = fyi_draw_floats(draw, false);
    fy_tensor *base = fy_sub(p[2].x, p[0].x);
    fy_tensor *rise = fy_div(fy_sub(p[1].x, p[0].x), base);
    fy_tensor *is_left = fy_less(u, rise);
    fy_tensor *area = fy_where(is_left, fy_mul(u, rise), fy_mul(one_less(u), one_less(rise)));
    fy_tensor *reach = fy_where(fy_equal(base, fy_int(0)), base, fy_mul(fy_sqrt(area), base));
    return fy_where(is_left, fy_add(p[0].x, reach), fy_sub(p[2].x, reach));
}

/* Michael, Schucany and Haas's two roots are the mean times and over one factor. */
FORMULA(wald) {
    fy_tensor *y = fy_mul(fy_square(fyi_draw_floats(draw, true)), fy_div(half_of(p[0]).x, p[1].x));
    fy_tensor *factor =
        fy_add(fy_add(y, fy_int(1)), fy_mul(fy_sqrt(y), fy_sqrt(fy_add(y, fy_int(2)))));
    fy_tensor *is_far = fy_less(fy_mul(open_fraction(draw), fy_add(factor, fy_int(1))), fy_int(1));
    return fy_where(is_far, fy_mul(p[0].x, factor), fy_div(p[0].x, factor));
}

FORMULA(von_mises) {
    fy_tensor *tangent = fyi_draw_by_rejection(draw, REJECTION_VON_MISES, FY_LIST(p[1].x));
    fy_tensor *angle = fy_add(fy_mul(fy_atan(tangent), fy_int(2)), p[0].x);
    fy_tensor *turns = fy_round(fy_mul(angle, fy_float(0.5 / PI)));
    return fy_clip(fy_sub(angle, fy_mul(turns, fy_float(2 * PI))), fy_float(-PI), fy_float(PI));
}

/* ---- From gamma numbers ---- */

/* The number is base * exp(exponent), which a small shape takes below the range of floats. */
typedef struct gamma_parts {
    fy_tensor *base;
    fy_tensor *exponent;
    bool has_exponent;
} gamma_parts;

/* One of a shape below 1 is one of the shape plus 1, times a root of a uniform number. `known` may
 * be any lower bound here. */
static gamma_parts gamma_in_parts(fyi_draw *draw, fyi_parameter shape) {
    if (shape.known >= 1)
        return (gamma_parts){fyi_draw_by_rejection(draw, REJECTION_GAMMA, FY_LIST(shape.x)),
                             fy_int(0), false};
    fy_tensor *is_small = fy_less(shape.x, fy_int(1));
    fy_tensor *raised = fy_where(is_small, fy_add(fy_abs(shape.x), fy_int(1)), shape.x);
    fy_tensor *base = fyi_draw_by_rejection(draw, REJECTION_GAMMA, FY_LIST(raised));
    /* Exponents must stay finite to be compared, except that of the shape 0. */
    fy_tensor *least = fy_mul(fy_sign(shape.x), fy_float(draw->real == FY_F64 ? 1e-306 : 1e-37));
    fy_tensor *degree = fy_abs(fy_maximum(shape.x, least));
    fy_tensor *root = fy_div(fy_log(open_fraction(draw)), degree);
    return (gamma_parts){base, fy_where(is_small, root, fy_int(0)), true};
}

static fy_tensor *unit_gamma(fyi_draw *draw, fyi_parameter shape) {
    gamma_parts parts = gamma_in_parts(draw, shape);
    return parts.has_exponent ? fy_mul(parts.base, fy_exp(parts.exponent)) : parts.base;
}

static fy_tensor *gamma_ratio(fyi_draw *draw, fyi_parameter upper, fyi_parameter lower) {
    gamma_parts above = gamma_in_parts(draw, upper);
    gamma_parts below = gamma_in_parts(draw, lower);
    fy_tensor *ratio = fy_div(above.base, below.base);
    if (!above.has_exponent && !below.has_exponent)
        return ratio;
    return fy_mul(ratio, fy_exp(fy_sub(above.exponent, below.exponent)));
}

FORMULA(scaled_gamma) {
    fy_tensor *standard = unit_gamma(draw, p[0]);
    return p[1].known == 1 ? standard : fy_mul(standard, p[1].x);
}

FORMULA(beta) {
    return fy_reciprocal(fy_add(gamma_ratio(draw, p[1], p[0]), fy_int(1)));
}

FORMULA(chisquare) {
    return fy_mul(unit_gamma(draw, half_of(p[0])), fy_int(2));
}

FORMULA(student_t) {
    fyi_parameter half = half_of(p[0]);
    fy_tensor *spread = fy_sqrt(fy_div(half.x, unit_gamma(draw, half)));
    fy_tensor *z = fyi_draw_floats(draw, true);
    return fy_where(fy_isinf(half.x), z, fy_mul(z, spread));
}

FORMULA(fisher) {
    return fy_mul(gamma_ratio(draw, half_of(p[0]), half_of(p[1])), fy_div(p[1].x, p[0].x));
}

FORMULA(dirichlet) {
    gamma_parts parts = gamma_in_parts(draw, p[0]);
    fy_tensor *largest = fy_max(parts.exponent, FY_DIMS(-1), true);
    fy_tensor *share = fy_mul(parts.base, fy_exp(fy_sub(parts.exponent, largest)));
    return fy_div(share, fy_sum(share, FY_DIMS(-1), true));
}

/* ---- Counts ---- */

FORMULA(poisson) {
    return fyi_draw_by_rejection(draw, REJECTION_POISSON, FY_LIST(p[0].x));
}

/* For a mean that may be out of range: NaN becomes 0. */
static fy_tensor *poisson_of_any(fyi_draw *draw, const fy_tensor *mean) {
    fy_tensor *capped = fy_minimum(mean, fy_float(LARGEST_MEAN));
    return poisson(draw,
                   &(fyi_parameter){fy_where(fy_greater(mean, fy_int(0)), capped, fy_int(0))});
}

/* A Poisson mixture. What exceeds the largest mean, or is NaN, joins the count as it is. */
FORMULA(noncentral_chisquare) {
    fy_tensor *mean = half_of(p[1]).x;
    fy_tensor *count = fy_astype(poisson_of_any(draw, mean), draw->real);
    fy_tensor *beyond = fy_maximum(fy_sub(mean, fy_float(LARGEST_MEAN)), fy_int(0));
    fyi_parameter shape = half_of(p[0]);
    shape.x = fy_add(fy_add(shape.x, beyond), count);
    return fy_mul(unit_gamma(draw, shape), fy_int(2));
}

FORMULA(binomial) {
    fy_tensor *rarer = fy_minimum(p[1].x, one_less(p[1].x));
    fy_tensor *count = fyi_draw_by_rejection(draw, REJECTION_BINOMIAL, FY_LIST(p[0].x, rarer));
    if (p[1].known <= 0.5)
        return count;
    return fy_where(fy_greater(p[1].x, fy_float(0.5)), fy_sub(p[0].x, count), count);
}

FORMULA(negative_binomial) {
    return poisson_of_any(draw, fy_mul(unit_gamma(draw, p[0]), fy_div(one_less(p[1].x), p[1].x)));
}

/* The cast saturates. */
FORMULA(geometric) {
    fy_tensor *failures = fy_div(fy_log(open_fraction(draw)), fy_log1p(fy_negative(p[0].x)));
    return fy_astype(fy_add(fy_floor(failures), fy_int(1)), FY_I64);
}

/* Kemp's mixture of geometric counts. */
FORMULA(logseries) {
    fy_tensor *chance = fy_exp(fy_mul(open_fraction(draw), fy_log1p(fy_negative(p[0].x))));
    return geometric(draw, &(fyi_parameter){chance});
}

/* The kernel counts the rarer kind of item, in the sample or in the rest if that is smaller. */
FORMULA(hypergeometric) {
    fy_tensor *rare = fy_minimum(p[1].x, fy_sub(p[0].x, p[1].x));
    fy_tensor *part = fy_minimum(p[2].x, fy_sub(p[0].x, p[2].x));
    fy_tensor *count =
        fyi_draw_by_rejection(draw, REJECTION_HYPERGEOMETRIC, FY_LIST(p[0].x, rare, part));
    count = fy_where(fy_equal(part, p[2].x), count, fy_sub(rare, count));
    return fy_where(fy_equal(rare, p[1].x), count, fy_sub(p[2].x, count));
}

FORMULA(zipf) {
    return fyi_draw_by_rejection(draw, REJECTION_ZIPF, FY_LIST(fy_sub(p[0].x, fy_int(1))));
}

static fy_tensor *columns(const fy_tensor *x, int64_t start, int64_t stop) {
    return fy_slice(x, -1, start, stop, 1);
}

/* Pairs the categories, shares the trials among the pairs, and splits each pair's by a binomial
 * count. An odd one in the middle has no partner. */
static fy_tensor *share_out(fyi_draw *draw, fy_tensor *trials, fy_tensor *weights, int64_t width) {
    int64_t *last = &draw->shape.values[draw->shape.count - 1];
    int64_t pairs = width / 2;
    if (pairs == 0) {
        *last = width;
        return fy_copy(fy_broadcast_to(trials, draw->shape));
    }
    fy_tensor *right = columns(weights, width - pairs, width);
    fy_tensor *both = fy_add(columns(weights, 0, pairs), right);
    fy_tensor *merged = fy_concat(FY_LIST(both, columns(weights, pairs, width - pairs)), -1);
    fy_tensor *totals = share_out(draw, trials, merged, width - pairs);
    fy_tensor *paired = columns(totals, 0, pairs);
    fy_tensor *chance = fy_where(fy_greater(right, fy_int(0)), fy_div(right, both), fy_int(0));
    *last = pairs;
    fy_tensor *moving = binomial(draw, (fyi_parameter[]){{paired, NAN}, {chance, NAN}});
    return fy_concat(FY_LIST(fy_sub(paired, moving), columns(totals, pairs, FY_OPEN), moving), -1);
}

FORMULA(multinomial) {
    fy_tensor *weights = fy_div(p[1].x, fy_max(p[1].x, FY_DIMS(-1), true));
    return share_out(draw, p[0].x, weights, draw->shape.values[draw->shape.count - 1]);
}

FORMULA(integers) {
    fy_tensor *offset = fyi_draw_up_to_each(draw, fy_sub(p[1].x, p[0].x));
    return p[0].x ? fy_add(fyi_in_type(offset, fyi_dtype_of(p[0].x)), p[0].x) : NULL;
}

static const fyi_domain any = {"a number", -INFINITY, INFINITY};
static const fyi_domain not_negative = {"at least 0", 0, INFINITY};
static const fyi_domain weight = {"finite and at least 0", 0, INFINITY, .lacks_high = true};
static const fyi_domain positive = {"above 0", 0, INFINITY, .lacks_low = true};
static const fyi_domain above_one = {"above 1", 1, INFINITY, .lacks_low = true};
static const fyi_domain countable = {"from 0 to 9.2e18", 0, LARGEST_MEAN};
static const fyi_domain probability = {"in [0, 1]", 0, 1};
static const fyi_domain possible = {"in (0, 1]", 0, 1, .lacks_low = true};
static const fyi_domain uncertain = {"in [0, 1)", 0, 1, .lacks_high = true};
static const fyi_domain natural = {"at least 0", 0, INFINITY, .is_whole = true};
static const fyi_domain integer = {"an integer", -INFINITY, INFINITY, .is_whole = true};

/* clang-format off */
#define SCALE {"scale", &not_negative}
#define PLACED {{"location", &any}, SCALE}
#define FREEDOM {"degrees of freedom", &positive}

const fyi_distribution fyi_distributions[FY_RANDOM_INTEGERS + 1] = {
    [FY_RANDOM_UNIFORM] = {"uniform", uniform, {{"low end", &any}, {"high end", &any}}},
    [FY_RANDOM_NORMAL] = {"normal", normal, PLACED},
    [FY_RANDOM_LOGNORMAL] = {"lognormal", lognormal, PLACED},
    [FY_RANDOM_EXPONENTIAL] = {"exponential", exponential, {SCALE}},
    [FY_RANDOM_LAPLACE] = {"laplace", laplace, PLACED},
    [FY_RANDOM_LOGISTIC] = {"logistic", logistic, PLACED},
    [FY_RANDOM_GUMBEL] = {"gumbel", gumbel, PLACED},
    [FY_RANDOM_CAUCHY] = {"cauchy", cauchy, PLACED},
    [FY_RANDOM_RAYLEIGH] = {"rayleigh", rayleigh, {SCALE}},
    [FY_RANDOM_WEIBULL] = {"weibull", weibull, {{"shape", &not_negative}}},
    [FY_RANDOM_PARETO] = {"pareto", pareto, {{"shape", &positive}}},
    [FY_RANDOM_POWER] = {"power", power, {{"shape", &positive}}},
    [FY_RANDOM_TRIANGULAR] =
        {"triangular", triangular, {{"left end", &any, 2}, {"mode", &any, 3}, {"right end", &any}}},
    [FY_RANDOM_WALD] = {"wald", wald, {{"mean", &positive}, {"scale", &positive}}},
    [FY_RANDOM_VON_MISES] =
        {"von_mises", von_mises, {{"mode", &any}, {"concentration", &not_negative}}},
    [FY_RANDOM_GAMMA] = {"gamma", scaled_gamma, {{"shape", &not_negative}, SCALE}},
    [FY_RANDOM_BETA] = {"beta", beta, {{"first shape", &positive}, {"second shape", &positive}}},
    [FY_RANDOM_CHISQUARE] = {"chisquare", chisquare, {FREEDOM}},
    [FY_RANDOM_NONCENTRAL_CHISQUARE] =
        {"noncentral_chisquare", noncentral_chisquare, {FREEDOM, {"noncentrality", &not_negative}}},
    [FY_RANDOM_STUDENT_T] = {"student_t", student_t, {FREEDOM}},
    [FY_RANDOM_F] = {"f", fisher, {FREEDOM, FREEDOM}},
    [FY_RANDOM_DIRICHLET] = {"dirichlet", dirichlet, {{"concentrations", &weight}}, true},
    [FY_RANDOM_POISSON] = {"poisson", poisson, {{"mean", &countable}}},
    [FY_RANDOM_BINOMIAL] =
        {"binomial", binomial, {{"trials", &natural}, {"probability", &probability}}},
    [FY_RANDOM_NEGATIVE_BINOMIAL] = {"negative_binomial", negative_binomial,
                                     {{"successes", &positive}, {"probability", &possible}}},
    [FY_RANDOM_GEOMETRIC] = {"geometric", geometric, {{"probability", &possible}}},
    [FY_RANDOM_HYPERGEOMETRIC] =
        {"hypergeometric", hypergeometric,
         {{"items", &natural}, {"good items", &natural, 1}, {"sample", &natural, 1}}},
    [FY_RANDOM_ZIPF] = {"zipf", zipf, {{"exponent", &above_one}}},
    [FY_RANDOM_LOGSERIES] = {"logseries", logseries, {{"probability", &uncertain}}},
    [FY_RANDOM_MULTINOMIAL] =
        {"multinomial", multinomial, {{"trials", &natural}, {"weights", &weight}}, true},
    [FY_RANDOM_INTEGERS] =
        {"integers", integers, {{"lowest value", &integer, 2}, {"highest value", &integer}}},
};
/* clang-format on */
