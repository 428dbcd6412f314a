/* fy_rotary. It is a kernel because a composition stores its sines, and takes several times as
 * long. */
#include "base/float_mode.h"
#include "kernel/kernel.h"
#include "ops/nn/batch.h"
#include "ops/nn/operands.h"

#include "nn/arguments.h"

#include <math.h>

#define CPU_GROUP_ELEMENTS 32768
/* The rows for which a unit's sines serve, on a CPU and on a GPU. */
#define CPU_SHARERS 64
#define GPU_SHARERS 8
#define GPU_UNIT_STEPS (1024 + 4 * GPU_SHARERS * FYI_STEPS_PER_ACCESS)

enum {
    X,
    POSITIONS,
    OUT,
    OPERANDS
};

/* Checks the options, and fills in their defaults. */
static fy_status check(const fy_tensor *x, fy_rotary_options *o) {
    fy_dims rows = *fyi_shape_of(x);
    if (rows.count < 2)
        return fyi_fail(FY_ERR_SHAPE, "rotary: the shape %s has fewer than 2 axes",
                        FYI_DIMS_TEXT(&rows));
    int64_t elements = rows.values[--rows.count];
    FYI_TRY(fyi_check_layer_option("rotary", "positions", o->positions, x, &rows));
    if (o->positions.tensor && !fyi_is_integer(fyi_dtype_of(o->positions.tensor)))
        return fyi_fail(FY_ERR_TYPE, "rotary: the positions are not integers");
    FYI_TRY(fyi_check_optional("rotary", o->frequencies));
    const fy_tensor *given = o->frequencies.tensor;
    if (given && o->base != 0)
        return fyi_fail(FY_ERR_ARGUMENT, "rotary: it takes a base or frequencies, not both");
    if (o->width == 0)
        o->width = given ? 2 * fyi_min(fy_size(given), elements / 2) : elements;
    if (o->width < 0 || o->width > elements || o->width % 2)
        return fyi_fail(FY_ERR_SHAPE, "rotary: it cannot pair %lld elements in rows of %lld",
                        (long long)o->width, (long long)elements);
    if (given && (fy_ndim(given) != 1 || fy_size(given) != o->width / 2))
        return fyi_fail(FY_ERR_SHAPE, "rotary: frequencies of shape %s do not suit %lld pairs",
                        FYI_DIMS_TEXT(fyi_shape_of(given)), (long long)o->width / 2);
    FYI_TRY(fyi_check_layer_option("rotary", "frequencies", o->frequencies, x,
                                   &(fy_dims){1, {o->width / 2}}));
    o->base = o->base == 0 ? 10000 : o->base;
    if (!isfinite(o->base) || o->base < 1)
        return fyi_fail(FY_ERR_ARGUMENT, "rotary: the base is below 1 or not finite");
    return FY_OK;
}

static rotary_axes strides_of(const fyi_batch_axis *axes, int operand) {
    return (rotary_axes){axes[2].strides[operand], axes[1].strides[operand],
                         axes[0].strides[operand]};
}

/* All but the operands' addresses. The kernel's own axes are taken out of the batch. */
static fyi_kernel_call plan(const fy_device *device, fyi_batch *batch, rotary_arguments *s) {
    fyi_batch_axis axes[3];
    for (int i = 0; i < 3; i++)
        axes[i] = fyi_batch_take(batch, i == 0 ? POSITIONS : -1);
    s->lengths = (rotary_axes){axes[2].length, axes[1].length, axes[0].length};
    s->x = strides_of(axes, X);
    s->positions = strides_of(axes, POSITIONS);
    s->out = strides_of(axes, OUT);
    bool is_gpu = device->capabilities.gpu_shaped;
    int64_t run = is_gpu ? 1 : ROTARY_CPU_RUN;
    s->turned_runs = fyi_divide_up(s->pairs, run);
    s->runs = s->turned_runs + fyi_divide_up(s->elements - 2 * s->pairs, run);
    s->sharers = fyi_min(s->lengths.shared, is_gpu ? GPU_SHARERS : CPU_SHARERS);
    s->bundles = fyi_divide_up(s->lengths.shared, s->sharers);
    s->units = s->lengths.outer * s->bundles * s->lengths.inner * s->runs;
    int64_t usual = CPU_GROUP_ELEMENTS * device->tuning.thread_cost / (s->sharers * 2 * run);
    s->chunk = is_gpu ? device->tuning.group_size : fyi_even_share(device, s->units, usual);
    return (fyi_kernel_call){.file = "nn/rotary.cl",
                             .entry = "rotate_pairs",
                             FYI_ARGUMENTS(rotary_arguments, s),
                             .groups = fyi_divide_up(s->units, s->chunk),
                             .group_size = fyi_usual_group(device),
                             .steps = (double)s->units * GPU_UNIT_STEPS};
}

static rotary_arguments arguments_of(const fy_tensor *x, const fy_rotary_options *o) {
    double ratio = pow(o->base, -2 / (double)o->width);
    const fy_tensor *given = o->frequencies.tensor;
    return (rotary_arguments){.elements = fy_dim(x, -1),
                              .pairs = o->width / 2,
                              .ratio = ratio < 1 ? (uint64_t)(ratio * 0x1p64) : UINT64_MAX,
                              .interleaved = o->interleaved,
                              .reads_positions = o->positions.tensor != NULL,
                              .frequency_bits = !given                          ? 0
                                                : fyi_dtype_of(given) == FY_F64 ? 64
                                                                                : 32};
}

static fy_tensor *rotated(const fy_tensor *given, const fy_rotary_options *o, fy_dtype dtype) {
    fy_device *device = fyi_device_of(given);
    rotary_arguments s = arguments_of(given, o);
    const fy_tensor *x = fyi_stored_rows(given, dtype);
    const fy_tensor *positions =
        s.reads_positions ? fyi_stored_as(o->positions.tensor, device, FY_I64) : x;
    const fy_tensor *frequencies =
        s.frequency_bits
            ? fyi_stored_rows(o->frequencies.tensor, s.frequency_bits == 64 ? FY_F64 : FY_F32)
            : x;
    fy_tensor *out = fyi_empty("rotary", device, dtype, fyi_shape_of(given));
    if (!x || !positions || !frequencies || !out)
        return NULL;
    int rank = fy_ndim(x);
    const fyi_layout counting = {{1, {fy_dim(x, -2)}}, {1}};
    const fyi_layout *layouts[] = {fyi_layout_of(x),
                                   s.reads_positions ? fyi_layout_of(positions) : &counting,
                                   fyi_layout_of(out)};
    fyi_batch batch;
    fyi_batch_init(&batch, fyi_shape_of(x), rank - 1, OPERANDS, layouts,
                   (int[]){rank, rank - 1, rank});
    fyi_kernel_call call = plan(device, &batch, &s);
    call.dtype = dtype;
    for (int64_t place = 0; place < fyi_batch_size(&batch); place++) {
        int64_t passed = s.reads_positions ? 0 : fyi_batch_offset(&batch, POSITIONS, place);
        s.start = (uint64_t)o->start + (uint64_t)passed;
        call.addresses[0] = fyi_batch_address(&batch, X, place, x);
        call.addresses[1] = s.reads_positions
                                ? fyi_batch_address(&batch, POSITIONS, place, positions)
                                : call.addresses[0];
        call.addresses[2] = fyi_address_of(frequencies);
        call.addresses[3] = fyi_batch_address(&batch, OUT, place, out);
        if (fyi_kernel_run(device, &call) != FY_OK)
            return NULL;
    }
    return out;
}

static fy_tensor *rotary(const fy_tensor *x, const fy_rotary_options *options) {
    fy_rotary_options o;
    fy_dtype dtype;
    if (fyi_layer_type("rotary", 1, &x, &dtype) != FY_OK ||
        fyi_options_read("rotary", options, &o, sizeof o) != FY_OK || check(x, &o) != FY_OK)
        return NULL;
    if (fy_size(x) == 0 || o.width == 0)
        return fy_astype(x, dtype);
    fy_scope scope = fy_scope_begin();
    /* Kernels for f16 and bf16 would add more to the library than they save the host. */
    fy_dtype stored = fyi_device_of(x)->backend->built_in_kernel ? fyi_compute_type(dtype) : dtype;
    return fyi_finish(scope, fyi_in_type(rotated(x, &o, stored), dtype));
}

fy_tensor *fy_rotary(const fy_tensor *x, const fy_rotary_options *options) {
    fy_tensor *result;
    FYI_IN_DEFAULT_FLOAT_MODE(result = rotary(x, options));
    return result;
}
