/* fy_lfilter and fy_sosfilt: both are a cascade of sections of one order. */
#include "kernel/kernel.h"
#include "tensor/tensor.h"

#include "signal/arguments.h"

#include <inttypes.h>
#include <stdio.h>

/* Up to here a convolution keeps the zeros and the small values that a recursion would. */
#define FEWEST_FOR_TRANSFORMS 1024
#define GPU_HELD_STATES 32
/* The work of one line in a launch, so that a long call can be interrupted. */
#define MOST_TURNS (1 << 26)

typedef struct filter {
    const char *operation;
    fy_device *device;
    fy_dtype result_type;
    fy_dtype dtype; /* that it is computed in */
    int axis;
    int64_t sections;
    int64_t order;
    bool has_sections; /* whether a state has an axis for them */
    fy_dims state_shape;
    const fy_tensor *x;
    const fy_tensor *initial; /* or NULL */
} filter;

/* ---- Kernels ---- */

static void share_on_cpu(const fy_device *device, recur_arguments *s, fyi_kernel_call *call) {
    int64_t size = (int64_t)fy_dtype_size(call->dtype);
    int64_t states = s->sections * s->order;
    int64_t vectors = RECUR_STATE_BYTES / RECUR_VECTOR_BYTES / states;
    s->chunk = fyi_divide_up(4096, s->length);
    if (fyi_kind_of(call->dtype) == FYI_KIND_COMPLEX || vectors == 0 ||
        s->order > RECUR_LANES_ORDER)
        return;
    call->file = "signal/recur_cpu.cl";
    call->entry = "recur_lanes";
    /* Lines that lie side by side share pages and cache lines, so a group takes many of them, for a
     * few samples at a time. */
    int64_t lanes = RECUR_VECTOR_BYTES / size;
    bool is_wide = s->inner > lanes;
    s->steps = is_wide ? RECUR_TILE_STEPS / 8 : RECUR_TILE_STEPS;
    int64_t all = fyi_divide_up(s->lines, lanes);
    int64_t usual = is_wide ? fyi_divide_up(all, fyi_max(1, device->capabilities.compute_units))
                            : fyi_divide_up(s->chunk, lanes);
    s->chunk = lanes * fyi_min(vectors, usual);
}

/* The samples are (outer, length, inner). `states` are contiguous, and are advanced in place. */
static fy_tensor *run(const filter *f, const fy_tensor *table, const fy_tensor *x,
                      fy_tensor *states) {
    fy_device *device = f->device;
    fy_tensor *y = fyi_empty(f->operation, device, fyi_dtype_of(x), fyi_shape_of(x));
    if (!y || fyi_write_begin(f->operation, states, false) != FY_OK)
        return NULL;
    recur_arguments s = {.lines = fy_dim(x, 0) * fy_dim(x, 2),
                         .length = fy_dim(x, 1),
                         .inner = fy_dim(x, 2),
                         .sections = f->sections,
                         .order = f->order,
                         .chunk = device->tuning.small_group_size};
    fyi_kernel_call call = {.file = "signal/recur.cl",
                            .entry = "recur",
                            .dtype = fyi_dtype_of(x),
                            FYI_ARGUMENTS(recur_arguments, &s),
                            .addresses = {fyi_address_of(table), fyi_address_of(x),
                                          fyi_address_of(states), fyi_address_of(y)},
                            .group_size = (size_t)s.chunk};
    char defines[64];
    int64_t turns = f->sections * (f->order + 1) + 2;
    if (!device->capabilities.gpu_shaped) {
        share_on_cpu(device, &s, &call);
    } else if (f->sections * f->order <= GPU_HELD_STATES) {
        snprintf(defines, sizeof defines, "#define ORDER %d\n#define SECTIONS %d\n", (int)f->order,
                 (int)f->sections);
        call.defines = defines;
    }
    call.groups = fyi_divide_up(s.lines, s.chunk);
    int64_t most = fyi_max(1, fyi_min(device->tuning.item_turns / 2, MOST_TURNS) / turns);
    fy_status status = FY_OK;
    for (; status == FY_OK && s.begin < s.length; s.begin = s.end) {
        s.end = fyi_min(s.length, s.begin + most);
        call.steps = (double)s.lines * (double)(s.end - s.begin) *
                     (2 * FYI_STEPS_PER_ACCESS + 4 * (double)turns * fyi_steps_of(call.dtype));
        status = fyi_kernel_run(device, &call);
    }
    return fyi_write_end(states, status) == FY_OK ? y : NULL;
}

/* On a GPU neighbouring lines must lie side by side, so there the samples' axis may go first. */
static fy_tensor *run_coalesced(const filter *f, const fy_tensor *table, const fy_tensor *x,
                                fy_tensor *states) {
    if (!x || !states)
        return NULL;
    int64_t outer = fy_dim(x, 0);
    int64_t length = fy_dim(x, 1);
    int64_t inner = fy_dim(x, 2);
    bool turns = f->device->capabilities.gpu_shaped && inner < 8 && outer >= 8;
    if (turns)
        x = fy_reshape(fy_permute_dims(x, FY_DIMS(1, 0, 2)), FY_DIMS(1, length, outer * inner));
    x = fyi_contiguous(x, FY_DEFAULT_TYPE);
    fy_tensor *y = x ? run(f, table, x, states) : NULL;
    if (!turns)
        return y;
    return fy_copy(fy_permute_dims(fy_reshape(y, FY_DIMS(length, outer, inner)), FY_DIMS(1, 0, 2)));
}

/* ---- Layouts ---- */

/* The kernels keep a state with its sections and its order last. */
static fy_tensor *moved_state(const filter *f, const fy_tensor *state, bool back) {
    fy_dims given = f->has_sections ? FY_DIMS(0, f->axis + 1) : FY_DIMS(f->axis);
    fy_dims kept = f->has_sections ? FY_DIMS(-2, -1) : FY_DIMS(-1);
    return back ? fy_moveaxis(state, kept, given) : fy_moveaxis(state, given, kept);
}

static fy_tensor *initial_state(const filter *f) {
    return fyi_convert(f->operation, f->initial ? f->initial : fy_int(0), f->device, f->dtype,
                       &f->state_shape);
}

/* Real coefficients filter the parts of complex numbers as twice as many lines. */
static fy_tensor *apart(const fy_tensor *x) {
    return fy_concat(FY_LIST(fy_real(x), fy_imag(x)), 0);
}

static fy_tensor *together(const fy_tensor *x) {
    int64_t half = x ? fy_dim(x, 0) / 2 : 0;
    return fy_make_complex(fy_slice(x, 0, 0, half, 1), fy_slice(x, 0, half, FY_OPEN, 1));
}

/* `table` is (sections, b and a). The results are the samples and the final state. */
static void recur(const filter *f, fy_tensor *table, fy_tensor **results) {
    table = fy_div(table, fy_slice(table, 1, f->order + 1, f->order + 2, 1));
    table = fyi_contiguous(table, FY_DEFAULT_TYPE);
    fy_tensor *initial = table ? moved_state(f, initial_state(f), false) : NULL;
    if (!initial)
        return;
    const fy_dims *shape = fyi_shape_of(f->x);
    fy_dims folded = FY_DIMS(1, shape->values[f->axis], 1);
    for (int axis = 0; axis < shape->count; axis++)
        folded.values[axis < f->axis ? 0 : 2] *= axis == f->axis ? 1 : shape->values[axis];
    fy_tensor *x = fyi_in_type(fy_reshape(f->x, folded), f->dtype);
    fy_tensor *rows = fy_reshape(initial, FY_DIMS(folded.values[0], -1));
    bool splits = fyi_dtype_of(table) != f->dtype;
    fy_tensor *states = fy_copy(splits ? apart(rows) : rows);
    fy_tensor *y = run_coalesced(f, table, splits ? apart(x) : x, states);
    results[0] = fy_reshape(splits ? together(y) : y, *shape);
    states = fy_reshape(splits ? together(states) : states, fy_shape(initial));
    results[1] = fy_copy(moved_state(f, states, true));
}

/* Without feedback, the state is what the convolution has beyond the last sample. */
static void convolve(const filter *f, const fy_tensor *taps, fy_tensor **results) {
    fy_dims shape = fy_shape(f->x);
    for (int axis = 0; axis < shape.count; axis++)
        shape.values[axis] = axis == f->axis ? f->order + 1 : 1;
    fy_convolve_options options = {
        sizeof options, .axes = FY_DIMS(f->axis),
        .method = f->order + 1 < FEWEST_FOR_TRANSFORMS ? FY_CONVOLVE_DIRECT : FY_CONVOLVE_AUTO};
    fy_tensor *x = fy_astype(f->x, f->dtype);
    fy_tensor *full = fy_convolve(x, fy_reshape(taps, shape), &options);
    fy_tensor *head = f->initial ? fy_slice(full, f->axis, 0, f->order, 1) : NULL;
    if (f->initial && fy_assign(head, fy_add(head, initial_state(f))) != FY_OK)
        return;
    int64_t length = fy_dim(f->x, f->axis);
    fy_tensor *y = fy_slice(full, f->axis, 0, length, 1);
    results[0] = !y || fy_is_contiguous(y) ? y : fy_copy(y);
    /* If it were pending, the state would keep all the samples alive. */
    results[1] = fyi_stored(fy_copy(fy_slice(full, f->axis, length, FY_OPEN, 1)));
}

/* ---- Arguments ---- */

/* `operands` are the coefficients and then `x`, with room for one more. */
static fy_status check_operands(filter *f, size_t count, const fy_tensor **operands, int axis,
                                fy_tensor **y, const fy_lfilter_options *given) {
    fy_lfilter_options options;
    FYI_TRY(fyi_options_read(f->operation, given, &options, sizeof options));
    FYI_TRY(fyi_check_optional(f->operation, options.initial));
    f->x = operands[count - 1];
    f->initial = operands[count] = options.initial.tensor;
    count += f->initial != NULL;
    f->device = fyi_common_device(f->operation, count, operands);
    if (!f->device)
        return fyi_last_failure();
    if (!y)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the pointer for the result is NULL", f->operation);
    FYI_TRY(fyi_common_type(f->operation, count, operands, &f->result_type));
    f->result_type = fyi_inexact_type(f->result_type);
    f->dtype = fyi_compute_type(f->result_type);
    return fyi_axis_resolve(f->operation, axis, fy_ndim(f->x), &f->axis);
}

static fy_status check_state(filter *f, bool recurs) {
    const fy_dims *shape = fyi_shape_of(f->x);
    fy_dims *state = &f->state_shape;
    if (shape->count + f->has_sections > FY_MAX_RANK)
        return fyi_fail(FY_ERR_SHAPE, "%s: the state would have more than %d axes", f->operation,
                        FY_MAX_RANK);
    *state = (fy_dims){f->has_sections, {f->sections}};
    for (int axis = 0; axis < shape->count; axis++)
        state->values[state->count++] = axis == f->axis ? f->order : shape->values[axis];
    FYI_TRY(fyi_check_new(f->operation, f->device, &f->dtype, state));
    if (f->initial && !fyi_shape_broadcasts_to(fyi_shape_of(f->initial), state))
        return fyi_fail(FY_ERR_SHAPE, "%s: the initial state has shape %s, not %s", f->operation,
                        FYI_DIMS_TEXT(fyi_shape_of(f->initial)), FYI_DIMS_TEXT(state));
    int64_t most = f->device->tuning.item_turns / 2;
    if (recurs && f->sections * f->order > fyi_max(most, GPU_HELD_STATES))
        return fyi_fail(FY_ERR_ARGUMENT,
                        "%s: a state of %" PRId64 " elements is more than the device's %" PRId64,
                        f->operation, f->sections * f->order, most);
    return FY_OK;
}

/* Coefficients stay real if they all are. */
static fy_tensor *coefficients(const filter *f, const fy_tensor *x) {
    return fy_astype(x, fyi_holds_complex(x) ? f->dtype : fyi_real_type(f->dtype));
}

static fy_tensor *padded(const filter *f, const fy_tensor *x) {
    return fy_pad(coefficients(f, x), FY_DIMS(0), FY_DIMS(f->order + 1 - fy_size(x)), FY_PAD_ZEROS);
}

static fy_status finish(const filter *f, fy_scope scope, fy_status status, fy_tensor **results,
                        fy_tensor **y, fy_tensor **final) {
    if (status == FY_OK && fy_size(f->x) == 0) {
        results[0] = fy_zeros(f->device, f->dtype, fy_shape(f->x));
        results[1] = fy_copy(initial_state(f));
    }
    for (int i = 0; i < 2 && status == FY_OK; i++) {
        results[i] = fyi_in_type(results[i], f->result_type);
        status = results[i] ? FY_OK : fyi_last_failure();
    }
    return fyi_finish_several(scope, status, 2, results, (fy_tensor * *[]){y, final});
}

static fy_status check_vectors(filter *f, const fy_tensor *b, const fy_tensor *a) {
    if (fy_ndim(b) != 1 || fy_ndim(a) != 1 || fy_size(b) == 0 || fy_size(a) == 0)
        return fyi_fail(FY_ERR_SHAPE,
                        "lfilter: the coefficients have shapes %s and %s, but must be vectors with "
                        "elements",
                        FYI_DIMS_TEXT(fyi_shape_of(b)), FYI_DIMS_TEXT(fyi_shape_of(a)));
    f->order = fyi_max(fy_size(b), fy_size(a)) - 1;
    return check_state(f, fy_size(a) > 1);
}

fy_status fy_lfilter(const fy_tensor *b, const fy_tensor *a, const fy_tensor *x, int axis,
                     fy_tensor **y, fy_tensor **final, const fy_lfilter_options *options) {
    filter f = {"lfilter", .sections = 1};
    fy_tensor *results[2] = {NULL, NULL};
    fy_status status =
        check_operands(&f, 3, (const fy_tensor *[]){b, a, x, NULL}, axis, y, options);
    if (status == FY_OK)
        status = check_vectors(&f, b, a);
    fy_scope scope = fy_scope_begin();
    bool has_work = status == FY_OK && fy_size(x) > 0;
    if (has_work && fy_size(a) == 1)
        convolve(&f, fy_div(coefficients(&f, b), coefficients(&f, a)), results);
    else if (has_work)
        recur(&f, fy_reshape(fy_concat(FY_LIST(padded(&f, b), padded(&f, a)), 0), FY_DIMS(1, -1)),
              results);
    return finish(&f, scope, status, results, y, final);
}

static fy_status check_sections(filter *f, const fy_tensor *sections) {
    const fy_dims *shape = fyi_shape_of(sections);
    if (shape->count != 2 || shape->values[0] == 0 || shape->values[1] != 6)
        return fyi_fail(FY_ERR_SHAPE, "sosfilt: the sections have shape %s, but must be rows of 6",
                        FYI_DIMS_TEXT(shape));
    f->sections = shape->values[0];
    return check_state(f, true);
}

fy_status fy_sosfilt(const fy_tensor *sections, const fy_tensor *x, int axis, fy_tensor **y,
                     fy_tensor **final, const fy_lfilter_options *options) {
    filter f = {"sosfilt", .order = 2, .has_sections = true};
    fy_tensor *results[2] = {NULL, NULL};
    fy_status status =
        check_operands(&f, 2, (const fy_tensor *[]){sections, x, NULL}, axis, y, options);
    if (status == FY_OK)
        status = check_sections(&f, sections);
    fy_scope scope = fy_scope_begin();
    if (status == FY_OK && fy_size(x) > 0)
        recur(&f, coefficients(&f, sections), results);
    return finish(&f, scope, status, results, y, final);
}
