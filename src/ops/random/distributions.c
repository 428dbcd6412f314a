/* fy_random_from: checking a distribution's parameters, and running its formula. */
#include "base/float_mode.h"
#include "ops/random/formulas.h"

#include <math.h>

typedef struct request {
    fyi_draw draw;
    const fyi_distribution *distribution;
    fy_dtype dtype;
    bool checks;
    size_t count;
    fy_tensor *const *given;
    fyi_parameter parameters[FYI_MOST_PARAMETERS];
    fy_tensor *faults; /* where a tensor is out of range; NULL if all the parameters are weak */
} request;

static fy_status choose_types(request *r, fy_distribution distribution, fy_dtype precision) {
    fyi_draw *draw = &r->draw;
    bool of_reals = distribution < FY_RANDOM_POISSON;
    if (r->dtype == FY_DEFAULT_TYPE && !of_reals)
        r->dtype = FY_I64;
    FYI_TRY(fyi_check_new(draw->operation, draw->device, &r->dtype, &draw->shape));
    if (of_reals ? fyi_kind_of(r->dtype) != FYI_KIND_REAL
                 : r->dtype != FY_I64 && (r->dtype != FY_U64 || distribution != FY_RANDOM_INTEGERS))
        return fyi_fail(FY_ERR_TYPE, "%s: needs %s, not %s", draw->operation,
                        of_reals ? "a real float type" : "i64", fy_dtype_name(r->dtype));
    if (precision == FY_DEFAULT_TYPE)
        precision = of_reals ? fyi_compute_type(r->dtype) : fyi_widest_real(draw->device);
    if (precision != FY_F32 && precision != FY_F64)
        return fyi_fail(FY_ERR_TYPE, "%s: the precision must be f32 or f64", draw->operation);
    draw->real = precision;
    return fyi_check_new(draw->operation, draw->device, &draw->real, &draw->shape);
}

static fy_status check_form(const request *r, size_t index) {
    const fyi_draw *draw = &r->draw;
    const char *name = r->distribution->parameters[index].name;
    const fy_tensor *x = r->given[index];
    bool is_whole = r->distribution->parameters[index].domain->is_whole;
    if (fyi_kind_of(fyi_dtype_of(x)) >= (is_whole ? FYI_KIND_REAL : FYI_KIND_COMPLEX))
        return fyi_fail(FY_ERR_TYPE, "%s: the %s must be %s, not %s", draw->operation, name,
                        is_whole ? "integers" : "real", fy_dtype_name(fyi_dtype_of(x)));
    if (!fyi_is_weak(x) && fyi_device_of(x) != draw->device)
        return fyi_refuse_devices(draw->operation, draw->device, fyi_device_of(x));
    const fy_dims *own = fyi_shape_of(x);
    if (!fyi_shape_broadcasts_to(own, &draw->shape))
        return fyi_fail(FY_ERR_SHAPE, "%s: the %s, of shape %s, cannot be broadcast to %s",
                        draw->operation, name, fyi_dims_format(own).text,
                        fyi_dims_format(&draw->shape).text);
    if (!r->distribution->fills_rows)
        return FY_OK;
    int64_t width = own->count ? own->values[own->count - 1] : 0;
    if (is_whole ? width > 1 : width == 0 || width != draw->shape.values[draw->shape.count - 1])
        return fyi_fail(FY_ERR_SHAPE, "%s: the %s, of shape %s, must have %s", draw->operation,
                        name, fyi_dims_format(own).text,
                        is_whole ? "one value for each row" : "whole rows that are not empty");
    return FY_OK;
}

static fy_status refuse(const request *r, size_t index, const char *rule, const char *text) {
    return fyi_fail(FY_ERR_ARGUMENT, "%s: the %s must %s%s", r->draw.operation,
                    r->distribution->parameters[index].name, rule, text);
}

/* Notes where a rule is broken, or refuses it. */
static fy_status require(request *r, fy_tensor *broken, size_t index, const char *rule,
                         const char *text) {
    if (!r->checks) {
        r->faults = r->faults ? fy_logical_or(r->faults, broken) : broken;
        return r->faults ? FY_OK : fyi_last_failure();
    }
    bool is_broken;
    FYI_TRY(fy_read(fy_any(broken, FY_ALL_AXES, false), &is_broken, sizeof is_broken));
    return is_broken ? refuse(r, index, rule, text) : FY_OK;
}

/* NaN is in range where the result can be NaN. */
static fy_status take_parameter(request *r, size_t index) {
    const fyi_domain *domain = r->distribution->parameters[index].domain;
    const fy_tensor *given = r->given[index];
    fyi_parameter *p = &r->parameters[index];
    fy_dtype dtype = domain->is_whole ? r->dtype : r->draw.real;
    bool bars_nan = fyi_is_integer(r->dtype);
    p->x = fyi_convert(r->draw.operation, given, r->draw.device, dtype, fyi_shape_of(given));
    p->known = NAN;
    if (!p->x)
        return fyi_last_failure();
    if (fyi_is_weak(given)) {
        fyi_element element = fyi_number_as(FYI_NUMBER(given), FY_F64);
        memcpy(&p->known, &element, sizeof p->known);
        bool broken = (domain->lacks_low ? p->known <= domain->low : p->known < domain->low) ||
                      (domain->lacks_high ? p->known >= domain->high : p->known > domain->high) ||
                      (bars_nan && isnan(p->known));
        return broken ? refuse(r, index, "be ", domain->text) : FY_OK;
    }
    if (isinf(domain->low))
        return FY_OK;
    fy_tensor *low = (domain->lacks_low ? fy_less_equal : fy_less)(p->x, fy_float(domain->low));
    fy_tensor *high =
        (domain->lacks_high ? fy_greater_equal : fy_greater)(p->x, fy_float(domain->high));
    fy_tensor *broken = fy_logical_or(low, high);
    if (bars_nan)
        broken = fy_logical_or(broken, fy_isnan(p->x));
    return require(r, broken, index, "be ", domain->text);
}

static fy_status check_limit(request *r, size_t index) {
    int limit = r->distribution->parameters[index].limit - 1;
    if (limit < 0)
        return FY_OK;
    const char *rule = "not exceed the ";
    const char *name = r->distribution->parameters[limit].name;
    if (!fyi_is_weak(r->given[index]) || !fyi_is_weak(r->given[limit]))
        return require(r, fy_greater(r->parameters[index].x, r->parameters[limit].x), index, rule,
                       name);
    bool broken =
        fyi_number_compare(FYI_NUMBER(r->given[limit]), FYI_NUMBER(r->given[index])) == FYI_BELOW;
    return broken ? refuse(r, index, rule, name) : FY_OK;
}

static fy_status check_rows(request *r) {
    size_t last = r->count - 1;
    fy_tensor *largest = fy_max(r->parameters[last].x, FY_DIMS(-1), true);
    FYI_TRY(require(r, fy_equal(largest, fy_int(0)), last, "not all be 0", ""));
    if (r->faults && !(r->faults = fy_any(r->faults, FY_DIMS(-1), true)))
        return fyi_last_failure();
    return FY_OK;
}

static fy_status take_parameters(request *r) {
    for (size_t i = 0; i < r->count; i++) {
        FYI_TRY(check_form(r, i));
        FYI_TRY(take_parameter(r, i));
    }
    for (size_t i = 0; i < r->count; i++)
        FYI_TRY(check_limit(r, i));
    return r->distribution->fills_rows ? check_rows(r) : FY_OK;
}

/* The samplers never see a parameter that is out of range: 1 serves them all. */
static fy_tensor *run_formula(request *r) {
    for (size_t i = 0; r->faults && i < r->count; i++)
        r->parameters[i].x = fy_where(r->faults, fy_int(1), r->parameters[i].x);
    fy_tensor *result = fyi_in_type(r->distribution->formula(&r->draw, r->parameters), r->dtype);
    if (!r->faults)
        return result;
    fy_tensor *mark = r->dtype == FY_U64   ? fy_uint(UINT64_MAX)
                      : r->dtype == FY_I64 ? fy_int(-1)
                                           : fy_float(NAN);
    return fy_where(r->faults, mark, result);
}

static fy_tensor *draw_from(fy_generator *generator, fy_device *device, fy_dtype dtype,
                            fy_dims shape, fy_distribution distribution, size_t count,
                            fy_tensor *const *parameters, const fy_random_options *options) {
    if ((size_t)distribution >= FYI_COUNT(fyi_distributions))
        return fyi_fail_null(FY_ERR_ARGUMENT, "random_from: there is no distribution %d",
                             (int)distribution);
    const fyi_distribution *chosen = &fyi_distributions[distribution];
    const char *operation = chosen->name;
    size_t wanted = 0;
    while (wanted < FYI_MOST_PARAMETERS && chosen->parameters[wanted].name)
        wanted++;
    if (count != wanted)
        return fyi_fail_null(FY_ERR_ARGUMENT, "%s: the number of parameters is %zu, not %zu",
                             operation, wanted, count);
    fy_random_options own;
    if (fyi_check_list(operation, "parameters", count, parameters) != FY_OK ||
        fyi_options_read(operation, options, &own, sizeof own) != FY_OK)
        return NULL;
    request r = {{operation, fyi_generator_of(operation, generator), device, .shape = shape},
                 chosen,
                 dtype,
                 own.check,
                 count,
                 parameters};
    if (!r.draw.source || choose_types(&r, distribution, own.precision) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    fy_tensor *result = take_parameters(&r) == FY_OK ? run_formula(&r) : NULL;
    return fyi_draw_end(&r.draw, fyi_finish(scope, result));
}

fy_tensor *fy_random_from(fy_generator *generator, fy_device *device, fy_dtype dtype, fy_dims shape,
                          fy_distribution distribution, size_t count, fy_tensor *const *parameters,
                          const fy_random_options *options) {
    fy_tensor *result;
    FYI_IN_DEFAULT_FLOAT_MODE(result = draw_from(generator, device, dtype, shape, distribution,
                                                 count, parameters, options));
    return result;
}
