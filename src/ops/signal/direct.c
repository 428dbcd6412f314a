/* Convolution by sums of products. */
#include "ops/signal/convolve.h"

#include "kernel/kernel.h"

#include "signal/arguments.h"

/* A multiple of every CPU's block of outputs, so that no sum depends on how the work is shared. */
#define CPU_SPAN 1024
#define CPU_GROUP_PRODUCTS 262144
/* In one launch, which also keeps each running sum short. */
#define MOST_TAPS 8192
/* A shorter row of outputs leaves vectors, and neighbouring work-items, idle. */
#define SHORT_ROW 32

static bool is_convolved(const fyi_signal_pair *pair, int axis) {
    return pair->mask >> axis & 1;
}

static int64_t taps_along(const fyi_signal_pair *pair, int axis) {
    return is_convolved(pair, axis) ? fy_dim(pair->taps, axis) : 1;
}

/* The axis for the kernel's rows, along which the outputs must share their taps: the last of those
 * with several elements, unless that is short and another is longer. */
static int row_axis(const fyi_signal_pair *pair) {
    const int64_t *lengths = pair->shape.values;
    int best = (int)pair->axes.values[pair->axes.count - 1];
    bool is_last = true;
    for (int axis = (int)pair->shape.count - 1; axis >= 0; axis--) {
        bool shares = is_convolved(pair, axis) || fy_dim(pair->taps, axis) == 1;
        if (shares && is_last && lengths[axis] >= SHORT_ROW)
            return axis;
        is_last &= lengths[axis] == 1 && !is_convolved(pair, axis);
        best = shares && lengths[axis] > lengths[best] ? axis : best;
    }
    return best;
}

/* ---- Few long sums, which a reduction shares out better ---- */

static bool suits_a_reduction(const fyi_signal_pair *pair) {
    bool suits = pair->shape.count + pair->axes.count <= FY_MAX_RANK &&
                 taps_along(pair, (int)pair->axes.values[pair->axes.count - 1]) >= 64;
    for (int64_t i = 0; i < pair->axes.count; i++) {
        int axis = (int)pair->axes.values[i];
        suits &= pair->starts[axis] >= fy_dim(pair->taps, axis) - 1 &&
                 pair->starts[axis] + pair->shape.values[axis] <= fy_dim(pair->x, axis);
    }
    return suits && (pair->device->capabilities.gpu_shaped
                         ? fyi_shape_size(&pair->shape) < 4096
                         : pair->shape.values[row_axis(pair)] < SHORT_ROW / 2);
}

/* Both operands get an axis for the taps of each convolved one. */
static fy_tensor *by_reduction(const fyi_signal_pair *pair) {
    fy_tensor *x = fyi_stored(pair->x);
    fy_tensor *taps = x ? fy_flip(fyi_stored(pair->taps), pair->axes) : NULL;
    if (!taps)
        return NULL;
    fyi_layout windows = *fyi_layout_of(x);
    fyi_layout weights = *fyi_layout_of(taps);
    fy_dims added = {pair->axes.count};
    for (int64_t i = 0; i < pair->axes.count; i++) {
        int64_t axis = pair->axes.values[i];
        int64_t last = added.values[i] = pair->shape.count + i;
        int64_t length = weights.shape.values[axis];
        windows.shape.count = weights.shape.count = last + 1;
        windows.shape.values[last] = weights.shape.values[last] = length;
        windows.strides[last] = windows.strides[axis];
        weights.strides[last] = weights.strides[axis];
        windows.shape.values[axis] = pair->shape.values[axis];
        weights.shape.values[axis] = 1;
        windows.offset += (pair->starts[axis] - (length - 1)) * windows.strides[axis];
    }
    return fy_sum(fy_mul(fyi_view(x, &windows), fyi_view(taps, &weights)), added, false);
}

/* ---- The kernel ---- */

/* What is left to launch. The addresses are the kernel's. */
typedef struct job {
    fy_device *device;
    fy_dtype dtype;
    const fyi_address *addresses;
    convolve_arguments arguments;
    int count;
    convolve_axis axes[FY_MAX_RANK];
} job;

static int64_t stride_of(const fy_tensor *x, int axis) {
    return fy_dim(x, axis) == 1 ? 0 : fyi_layout_of(x)->strides[axis];
}

/* The operands have their `row` axis last, and the taps are reversed. Axes that are not convolved
 * join where they can. */
static void describe(job *j, const fyi_signal_pair *pair, int row, const fy_tensor *x,
                     const fy_tensor *taps) {
    int rank = (int)pair->shape.count;
    for (int place = 0; place < rank; place++) {
        int axis = place == rank - 1 ? row : place + (place >= row);
        int64_t outputs = pair->shape.values[axis];
        convolve_axis next = {
            outputs, 1, outputs, 0, stride_of(x, place), 0, stride_of(taps, place)};
        convolve_axis *previous = j->count > 0 ? &j->axes[j->count - 1] : NULL;
        if (is_convolved(pair, axis)) {
            next.length = fy_dim(x, place);
            next.taps = fy_dim(taps, place);
            next.first = pair->starts[axis] - (next.taps - 1);
            next.tap_stride = next.own_stride;
            next.own_stride = 0;
        } else if (outputs == 1) {
            continue;
        } else if (previous && previous->taps == 1 &&
                   previous->x_stride == next.x_stride * outputs &&
                   previous->own_stride == next.own_stride * outputs) {
            next.length = next.outputs = outputs * previous->outputs;
            j->count--;
        }
        j->axes[j->count++] = next;
    }
}

static int64_t most_taps(const fy_device *device) {
    return fyi_min(MOST_TAPS, device->tuning.item_turns / 8);
}

/* For a job of at most CONVOLVE_AXES axes. */
static fy_status launch(const job *j, int64_t taps) {
    convolve_arguments s = j->arguments;
    int64_t rows = 1;
    for (int i = 0, from = j->count - CONVOLVE_AXES; i < CONVOLVE_AXES; i++, from++) {
        s.axes[i] = from < 0 ? (convolve_axis){1, 1, 1} : j->axes[from];
        rows *= i < CONVOLVE_AXES - 1 ? s.axes[i].outputs : 1;
    }
    int64_t outputs = s.axes[CONVOLVE_AXES - 1].outputs;
    fyi_kernel_call call = {
        .file = "signal/convolve.cl",
        .entry = "convolve",
        .dtype = j->dtype,
        FYI_ARGUMENTS(convolve_arguments, &s),
        .group_size = fyi_usual_group(j->device),
        .steps = (double)rows * (double)outputs *
                 (FYI_STEPS_PER_ACCESS + (double)taps * (4 + fyi_steps_of(j->dtype)))};
    memcpy(call.addresses, j->addresses, 4 * sizeof *j->addresses);
    size_t items = 0;
    if (j->device->capabilities.gpu_shaped)
        FYI_TRY(fyi_kernel_group_size(j->device, &call, &items));
    /* Rows that leave much of their last piece empty get smaller pieces. */
    for (s.chunk = (int64_t)items; s.chunk > 1; s.chunk /= 2)
        if (outputs >= (s.chunk > 32 ? 4 : 1) * CONVOLVE_ITEM_OUTPUTS * s.chunk)
            break;
    s.span = items ? s.chunk * CONVOLVE_ITEM_OUTPUTS : CPU_SPAN;
    s.row_pieces = fyi_divide_up(outputs, s.span);
    s.pieces = rows * s.row_pieces;
    if (!items)
        s.chunk = fyi_even_share(
            j->device, s.pieces,
            fyi_divide_up(CPU_GROUP_PRODUCTS, (taps + 4) * fyi_min(outputs, s.span)));
    call.groups = fyi_divide_up(s.pieces, items ? (int64_t)items / s.chunk : s.chunk);
    return fyi_kernel_run(j->device, &call);
}

/* Halves the taps until a launch can take them. The later parts add to the first. */
static fy_status launch_in_parts(job *j) {
    int64_t taps = 1;
    int cut = 0;
    for (int i = j->count - 1; i >= 0; i--) {
        taps *= j->axes[i].taps;
        cut = j->axes[i].taps > 1 ? i : cut;
    }
    if (taps <= most_taps(j->device))
        return launch(j, taps);
    job part = *j;
    convolve_axis *axis = &j->axes[cut];
    int64_t half = part.axes[cut].taps = axis->taps / 2;
    FYI_TRY(launch_in_parts(&part));
    axis->taps -= half;
    axis->first += half;
    j->arguments.tap_offset += half * axis->tap_stride;
    j->arguments.adds = true;
    return launch_in_parts(j);
}

/* The host walks the axes that the kernel has no room for. */
static fy_status run(job *j) {
    if (j->count <= CONVOLVE_AXES)
        return launch_in_parts(j);
    const convolve_axis *axis = &j->axes[0];
    int64_t inner = 1;
    for (int i = 1; i < j->count; i++)
        inner *= j->axes[i].outputs;
    for (int64_t output = 0; output < axis->outputs; output++) {
        int64_t at = output + axis->first;
        int64_t low = fyi_max(0, -at);
        for (int64_t tap = low; tap < fyi_min(axis->taps, axis->length - at); tap++) {
            job rest = {j->device, j->dtype, j->addresses, j->arguments, j->count - 1};
            memcpy(rest.axes, j->axes + 1, (size_t)rest.count * sizeof *rest.axes);
            rest.arguments.x_offset += (at + tap) * axis->x_stride;
            rest.arguments.tap_offset += tap * axis->tap_stride + output * axis->own_stride;
            rest.arguments.out_offset += output * inner;
            rest.arguments.adds |= tap > low;
            FYI_TRY(run(&rest));
        }
    }
    return FY_OK;
}

/* ---- Operands ---- */

/* Real tensors, with the axis of the rows last. `wanted` may be NULL. */
typedef struct operands {
    const fyi_signal_pair *pair;
    int row;
    fy_dtype dtype;
    fy_tensor *wanted;
} operands;

static fy_tensor *row_last(const operands *o, const fy_tensor *x) {
    return fy_moveaxis(x, FY_DIMS(o->row), FY_DIMS(-1));
}

static fy_tensor *stored_rows(const operands *o, const fy_tensor *x) {
    fy_tensor *rows = fyi_in_type(row_last(o, x), o->dtype);
    if (!rows)
        return NULL;
    return stride_of(rows, fy_ndim(rows) - 1) == 1 ? fyi_stored(rows)
                                                   : fyi_contiguous(rows, FY_DEFAULT_TYPE);
}

static fy_status sum_into(const operands *o, fy_tensor *out, bool adds, const fy_tensor *x,
                          const fy_tensor *taps) {
    taps = x && taps ? fyi_contiguous(row_last(o, fy_flip(taps, o->pair->axes)), o->dtype) : NULL;
    if (!taps || !out)
        return fyi_last_failure();
    FYI_TRY(fyi_write_begin("convolve", out, !adds));
    fyi_address addresses[] = {fyi_address_of(x), fyi_address_of(taps),
                               fyi_address_of(o->wanted ? o->wanted : taps), fyi_address_of(out)};
    job j = {o->pair->device, o->dtype, addresses, {.adds = adds, .picks = o->wanted != NULL}};
    describe(&j, o->pair, o->row, x, taps);
    return fyi_write_end(out, run(&j));
}

/* One part of the result: that of the estimate, with zeros where the sums are wanted. */
static fy_tensor *begun(const operands *o, const fy_tensor *estimate, bool imaginary) {
    fy_dims shape = o->pair->shape;
    for (int64_t axis = o->row; axis < shape.count; axis++)
        shape.values[axis] = o->pair->shape.values[axis + 1 < shape.count ? axis + 1 : o->row];
    fy_tensor *out = fyi_empty("convolve", o->pair->device, o->dtype, &shape);
    if (!out || !estimate)
        return out;
    fy_tensor *part = row_last(o, imaginary ? fy_imag(estimate) : fy_real(estimate));
    fy_tensor *kept = fy_where(o->wanted, fy_int(0), fy_astype(part, o->dtype));
    return fy_assign(out, kept) == FY_OK ? out : NULL;
}

static fy_tensor *by_kernel(operands *o, const fy_tensor *estimate) {
    const fy_tensor *x = o->pair->x;
    const fy_tensor *taps = o->pair->taps;
    bool adds = estimate != NULL;
    fy_tensor *real = begun(o, estimate, false);
    fy_tensor *x_real = stored_rows(o, fy_real(x));
    if (sum_into(o, real, adds, x_real, fy_real(taps)) != FY_OK)
        return NULL;
    if (!fyi_holds_complex(x) && !fyi_holds_complex(taps))
        return real;
    fy_tensor *imaginary = begun(o, estimate, true);
    if (fyi_holds_complex(taps) && sum_into(o, imaginary, adds, x_real, fy_imag(taps)) != FY_OK)
        return NULL;
    if (fyi_holds_complex(x)) {
        fy_tensor *x_imaginary = stored_rows(o, fy_imag(x));
        bool both = fyi_holds_complex(taps);
        if (sum_into(o, imaginary, adds || both, x_imaginary, fy_real(taps)) != FY_OK ||
            (both && sum_into(o, real, true, x_imaginary, fy_negative(fy_imag(taps))) != FY_OK))
            return NULL;
    }
    return fy_make_complex(real, imaginary);
}

/* A bool is a count that is not 0, so that must not wrap. */
static fy_dtype summed_type(const fyi_signal_pair *pair) {
    if (fyi_is_inexact(pair->dtype))
        return pair->dtype;
    return fy_dtype_size(pair->dtype) == 8 || fy_size(pair->taps) > INT32_MAX ? FY_I64 : FY_I32;
}

fy_tensor *fyi_convolve_directly(const fyi_signal_pair *pair, const fy_tensor *estimate,
                                 const fy_tensor *doubtful) {
    if (!estimate && suits_a_reduction(pair))
        return by_reduction(pair);
    operands o = {pair, row_axis(pair), fyi_real_type(summed_type(pair))};
    if (estimate) {
        o.wanted = fyi_contiguous(row_last(&o, fy_broadcast_to(doubtful, pair->shape)), FY_BOOL);
        if (!o.wanted)
            return NULL;
    }
    return fy_moveaxis(by_kernel(&o, estimate), FY_DIMS(-1), FY_DIMS(o.row));
}

double fyi_direct_products(const fyi_signal_pair *pair) {
    double products = 1;
    for (int axis = 0; axis < pair->shape.count; axis++) {
        int64_t outputs = pair->shape.values[axis];
        if (is_convolved(pair, axis))
            outputs = fyi_min(outputs, fy_dim(pair->x, axis));
        products *= (double)outputs * (double)taps_along(pair, axis);
    }
    return products;
}

/* Near the ends of a row, and all along a short one, the sums are not in registers. */
double fyi_direct_cost(const fyi_signal_pair *pair) {
    double bytes = (double)fy_dtype_size(fyi_real_type(summed_type(pair)));
    double each = summed_type(pair) == FY_I64 ? 0.19 : 0.0085 * bytes;
    double parts = (fyi_holds_complex(pair->x) ? 2 : 1) * (fyi_holds_complex(pair->taps) ? 2 : 1);
    double products = fyi_direct_products(pair);
    if (suits_a_reduction(pair))
        return parts * products * 0.05 * bytes;
    int row = row_axis(pair);
    double length = (double)fyi_min(pair->shape.values[row], fy_dim(pair->x, row));
    return parts * (products * (each + 20 / (length + 16)) +
                    (double)fyi_shape_size(&pair->shape) * bytes / 8);
}
