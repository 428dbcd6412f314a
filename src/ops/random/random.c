/* Uniform, normal and integer draws, and how any kernel gets its blocks. */
#include "ops/random/random.h"

#include "tensor/interval.h"

#include <inttypes.h>

#define CPU_TURNS 128
#define GPU_TURNS 4

static fy_status run(fyi_draw *draw, const fyi_kernel_call *call, random_arguments *arguments) {
    fyi_recorder *recorder = fyi_generator_recorder(draw->source);
    if (recorder && recorder->list.device == draw->device) {
        FYI_TRY(fyi_kernel_run(draw->device, call));
        fyi_recorder_supply(recorder, (fyi_supply *)draw->source);
        return FY_OK;
    }
    if (recorder)
        recorder->depends_on_others = true;
    fyi_generator_take(draw->source, arguments);
    if (draw->blocks == 0)
        draw->first = *arguments;
    draw->blocks += (uint64_t)fyi_blocks_of(arguments);
    return fyi_kernel_run(draw->device, call);
}

fy_tensor *fyi_draw_run(fyi_draw *draw, const fyi_kernel_call *call, random_arguments *arguments,
                        fy_tensor *out) {
    if (run(draw, call, arguments) == FY_OK)
        return out;
    fy_free(out);
    return NULL;
}

fy_tensor *fyi_draw_end(const fyi_draw *draw, fy_tensor *result) {
    if (!result && draw->blocks > 0)
        fyi_generator_give_back(draw->source, &draw->first, draw->blocks);
    return result;
}

/* `arguments` describes the distribution. */
static fy_tensor *fill(fyi_draw *draw, fy_dtype dtype, random_arguments arguments) {
    fy_tensor *out = fyi_empty(draw->operation, draw->device, dtype, &draw->shape);
    if (!out || (arguments.count = fyi_shape_size(&draw->shape)) == 0)
        return out;
    bool gpu_shaped = draw->device->capabilities.gpu_shaped;
    fyi_kernel_call call = {
        .file = "random/draw.cl",
        .entry = "random_fill",
        .dtype = fyi_is_inexact(dtype) ? dtype : fyi_unsigned_type(fy_dtype_size(dtype)),
        FYI_ARGUMENTS(random_arguments, &arguments),
        .addresses = {fyi_address_of(out)},
        .group_size = fyi_usual_group(draw->device)};
    size_t blocks_a_turn = RANDOM_CPU_BLOCKS;
    if (gpu_shaped && fyi_kernel_group_size(draw->device, &call, &blocks_a_turn) != FY_OK) {
        fy_free(out);
        return NULL;
    }
    arguments.turns = gpu_shaped ? GPU_TURNS : CPU_TURNS;
    call.groups =
        fyi_divide_up(fyi_blocks_of(&arguments), arguments.turns * (int64_t)blocks_a_turn);
    return fyi_draw_run(draw, &call, &arguments, out);
}

fy_tensor *fyi_draw_floats(fyi_draw *draw, bool normal) {
    static const int32_t digits[FYI_DTYPE_COUNT] = {
        [FY_F16] = 11, [FY_BF16] = 8, [FY_F32] = 24, [FY_F64] = 53};
    random_arguments arguments = {
        .words = draw->real == FY_F64 ? 2 : 1, .digits = digits[draw->real], .normal = normal};
    return fill(draw, draw->real, arguments);
}

static fy_tensor *fill_integers(fyi_draw *draw, fy_dtype dtype, uint64_t lowest, uint64_t span) {
    random_arguments arguments = {
        .lowest = lowest, .span = span, .words = span > UINT32_MAX ? 4 : 2};
    return fill(draw, dtype, arguments);
}

fy_tensor *fyi_draw_up_to(fyi_draw *draw, uint64_t span) {
    return fill_integers(draw, FY_U64, 0, span);
}

static fy_tensor *draw_floats(const char *operation, fy_generator *generator, fy_device *device,
                              fy_dtype dtype, const fy_dims *shape, bool normal) {
    fyi_generator *source = fyi_generator_of(operation, generator);
    if (!source || fyi_check_new(operation, device, &dtype, shape) != FY_OK)
        return NULL;
    if (fyi_kind_of(dtype) != FYI_KIND_REAL)
        return fyi_fail_null(FY_ERR_TYPE, "%s: needs a real float type, not %s", operation,
                             fy_dtype_name(dtype));
    fyi_draw draw = {operation, source, device, dtype, *shape};
    return fyi_draw_end(&draw, fyi_draw_floats(&draw, normal));
}

fy_tensor *fy_random_uniform(fy_generator *generator, fy_device *device, fy_dtype dtype,
                             fy_dims shape) {
    return draw_floats("random_uniform", generator, device, dtype, &shape, false);
}

fy_tensor *fy_random_normal(fy_generator *generator, fy_device *device, fy_dtype dtype,
                            fy_dims shape) {
    return draw_floats("random_normal", generator, device, dtype, &shape, true);
}

static bool is_negative(const fyi_number *number) {
    return number->kind == FYI_KIND_SIGNED && (int64_t)number->integer < 0;
}

static bool is_less(const fyi_number *a, const fyi_number *b) {
    return fyi_number_compare(a, b) == FYI_BELOW;
}

/* The arguments for "%s%" PRIu64. */
#define SIGN_AND_SIZE(number) \
    is_negative(number) ? "-" : "", is_negative(number) ? 0 - (number)->integer : (number)->integer

static fy_status check_range(const char *operation, fy_dtype dtype, const fyi_number *lowest,
                             const fyi_number *highest) {
    if (fyi_is_inexact(dtype))
        return fyi_fail(FY_ERR_TYPE, "%s: needs an integer type or bool, not %s", operation,
                        fy_dtype_name(dtype));
    if (is_less(highest, lowest))
        return fyi_fail(FY_ERR_ARGUMENT,
                        "%s: the range from %s%" PRIu64 " to %s%" PRIu64 " is empty", operation,
                        SIGN_AND_SIZE(lowest), SIGN_AND_SIZE(highest));
    fyi_number least = fyi_number_lowest(dtype);
    fyi_number greatest = fyi_number_highest(dtype);
    if (is_less(lowest, &least) || is_less(&greatest, highest))
        return fyi_fail(
            FY_ERR_OVERFLOW, "%s: the values from %s%" PRIu64 " to %s%" PRIu64 " do not all fit %s",
            operation, SIGN_AND_SIZE(lowest), SIGN_AND_SIZE(highest), fy_dtype_name(dtype));
    return FY_OK;
}

static fy_tensor *draw_integers(const char *operation, fy_generator *generator, fy_device *device,
                                fy_dtype dtype, const fy_dims *shape, const fyi_number *lowest,
                                const fyi_number *highest) {
    if (dtype == FY_DEFAULT_TYPE)
        dtype = FY_I64;
    fyi_generator *source = fyi_generator_of(operation, generator);
    if (!source || fyi_check_new(operation, device, &dtype, shape) != FY_OK ||
        check_range(operation, dtype, lowest, highest) != FY_OK)
        return NULL;
    fyi_draw draw = {operation, source, device, .shape = *shape};
    fy_tensor *out =
        fill_integers(&draw, dtype, lowest->integer, highest->integer - lowest->integer);
    return fyi_known_within(fyi_draw_end(&draw, out), fyi_interval_between(lowest, highest));
}

fy_tensor *fy_random_integers(fy_generator *generator, fy_device *device, fy_dtype dtype,
                              fy_dims shape, int64_t low, int64_t high) {
    const char *operation = "random_integers";
    if (!fyi_generator_of(operation, generator) || !fyi_present(operation, device))
        return NULL;
    if (low >= high)
        return fyi_fail_null(FY_ERR_ARGUMENT, "%s: the range [%" PRId64 ", %" PRId64 ") is empty",
                             operation, low, high);
    fyi_number lowest = {.kind = FYI_KIND_SIGNED, .integer = (uint64_t)low};
    fyi_number highest = {.kind = FYI_KIND_SIGNED, .integer = (uint64_t)(high - 1)};
    return draw_integers(operation, generator, device, dtype, &shape, &lowest, &highest);
}

static bool is_weak_integer(const fy_tensor *x) {
    return fyi_is_weak(x) && fyi_number_of(x).kind < FYI_KIND_REAL;
}

fy_tensor *fy_random_integers_inclusive(fy_generator *generator, fy_device *device, fy_dtype dtype,
                                        fy_dims shape, const fy_tensor *lowest,
                                        const fy_tensor *highest) {
    const char *operation = "random_integers_inclusive";
    if (!fyi_present(operation, lowest) || !fyi_present(operation, highest))
        return NULL;
    if (!is_weak_integer(lowest) || !is_weak_integer(highest))
        return fyi_fail_null(FY_ERR_TYPE, "%s: the ends must come from fy_int or fy_uint",
                             operation);
    return draw_integers(operation, generator, device, dtype, &shape, FYI_NUMBER(lowest),
                         FYI_NUMBER(highest));
}
