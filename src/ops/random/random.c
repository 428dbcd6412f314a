/* Random draws. */
#include "ops/random/random.h"

#include "kernel/kernel.h"
#include "tensor/interval.h"

#include <inttypes.h>

#define CPU_TURNS 128
#define GPU_TURNS 4

static fy_status launch(const fy_tensor *out, random_arguments *arguments) {
    fy_dtype dtype = fyi_dtype_of(out);
    bool gpu_shaped = fyi_device_of(out)->capabilities.gpu_shaped;
    fyi_kernel_call call = {
        .file = "random/draw.cl",
        .entry = "random_fill",
        .dtype = fyi_is_inexact(dtype) ? dtype : fyi_unsigned_type(fy_dtype_size(dtype)),
        FYI_ARGUMENTS(random_arguments, arguments),
        .addresses = {fyi_address_of(out)},
        .group_size = fyi_usual_group(fyi_device_of(out))};
    size_t blocks_a_turn = RANDOM_CPU_BLOCKS;
    if (gpu_shaped)
        FYI_TRY(fyi_kernel_group_size(fyi_device_of(out), &call, &blocks_a_turn));
    arguments->turns = gpu_shaped ? GPU_TURNS : CPU_TURNS;
    call.groups =
        fyi_divide_up(fyi_blocks_of(arguments), arguments->turns * (int64_t)blocks_a_turn);
    return fyi_kernel_run(fyi_device_of(out), &call);
}

static fy_status fill(const fy_tensor *out, fyi_generator *source, random_arguments *arguments) {
    fyi_recorder *recorder = fyi_generator_recorder(source);
    if (recorder && recorder->list.device == fyi_device_of(out)) {
        FYI_TRY(launch(out, arguments));
        fyi_recorder_supply(recorder, (fyi_supply *)source);
        return FY_OK;
    }
    if (recorder)
        recorder->depends_on_others = true;
    fyi_generator_take(source, arguments);
    fy_status status = launch(out, arguments);
    if (status != FY_OK)
        fyi_generator_give_back(source, arguments);
    return status;
}

/* `arguments` describes the distribution. */
static fy_tensor *draw(const char *operation, fyi_generator *source, fy_device *device,
                       fy_dtype dtype, const fy_dims *shape, random_arguments arguments) {
    fy_tensor *out = fyi_empty(operation, device, dtype, shape);
    arguments.count = fyi_shape_size(shape);
    if (!out || arguments.count == 0 || fill(out, source, &arguments) == FY_OK)
        return out;
    fy_free(out);
    return NULL;
}

static fy_tensor *draw_floats(const char *operation, fy_generator *generator, fy_device *device,
                              fy_dtype dtype, const fy_dims *shape, bool normal) {
    fyi_generator *source = fyi_generator_of(operation, generator);
    if (!source || fyi_check_new(operation, device, &dtype, shape) != FY_OK)
        return NULL;
    if (fyi_kind_of(dtype) != FYI_KIND_REAL)
        return fyi_fail_null(FY_ERR_TYPE, "%s: needs a real float type, not %s", operation,
                             fy_dtype_name(dtype));
    static const int32_t digits[FYI_DTYPE_COUNT] = {
        [FY_F16] = 11, [FY_BF16] = 8, [FY_F32] = 24, [FY_F64] = 53};
    random_arguments arguments = {
        .words = dtype == FY_F64 ? 2 : 1, .digits = digits[dtype], .normal = normal};
    return draw(operation, source, device, dtype, shape, arguments);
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
    uint64_t span = highest->integer - lowest->integer;
    random_arguments arguments = {
        .lowest = lowest->integer, .span = span, .words = span > UINT32_MAX ? 4 : 2};
    return fyi_known_within(draw(operation, source, device, dtype, shape, arguments),
                            fyi_interval_between(lowest, highest));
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
