/* argmin and argmax in one pass on a CPU, for elements that lie in order. */
#include "ops/basic/reduce.h"

#include "basic/extreme_arguments.h"
#include "kernel/kernel.h"
#include "tensor/handle.h"

#define TASK_BYTES 131072
#define PIECES_PER_CORE 4
#define TURNED_COLUMNS 128
/* Fewer columns than this do not fill a vector. */
#define FEWEST_COLUMNS 8
#define MOST_FOLDED_COLUMNS (EXTREME_COLUMNS / 8)
#define LONGEST_PIECE (1 << 30) /* positions in columns are counted in 32 bits */
/* Along a shorter axis than this, storing a pending input is faster than computing it twice. */
#define SHORT_AXIS 64

/* Describes the tensor as rows of `length` by `inner`, unless the reduced axes have a gap. */
static bool describe(const fy_tensor *x, uint32_t mask, extreme_arguments *a, int64_t *rows) {
    *a = (extreme_arguments){.length = 1, .inner = 1, .fold = 1};
    *rows = 1;
    for (int axis = 0; axis < fy_ndim(x); axis++) {
        int64_t length = fyi_shape_of(x)->values[axis];
        bool reduced = mask & 1u << axis;
        if (reduced && length > 1 && a->inner > 1)
            return false;
        *(reduced ? &a->length : a->length > 1 ? &a->inner : rows) *= length;
    }
    if (a->inner == 1 &&
        a->length < EXTREME_VECTOR_BYTES / (int64_t)fy_dtype_size(fyi_dtype_of(x))) {
        a->turned = 1;
        a->inner = *rows;
        *rows = 1;
    } else if (a->inner > 1 && a->inner <= MOST_FOLDED_COLUMNS) {
        int64_t fold = a->inner <= EXTREME_COLUMNS / 32 ? 32 : 8;
        a->fold = a->length >= 4 * fold ? fold : 1;
    }
    return true;
}

/* Storing costs little for what stays in the cache, and nothing for a product, which must be. */
static bool is_cheap_to_store(const fy_tensor *x) {
    fy_device *device = fyi_device_of(x);
    if (fy_size(x) <= device->tuning.last_cache_bytes / 8 / (int64_t)fy_dtype_size(fyi_dtype_of(x)))
        return true;
    fyi_graph_lock(device);
    fyi_storage *storage = fyi_storage_of(x);
    bool cheap = fyi_storage_is_stored(device, storage) || storage->node->action == FYI_DEFERRED;
    fyi_graph_unlock(device);
    return cheap;
}

static fy_dtype kernel_type(fy_dtype dtype) {
    return fyi_is_inexact(dtype) ? dtype
                                 : FY_I8 + (fyi_unsigned_type(fy_dtype_size(dtype)) - FY_U8);
}

static uint64_t flip_for(fy_dtype dtype, bool least) {
    uint64_t sign = (uint64_t)1 << (8 * fy_dtype_size(dtype) - 1);
    if (fyi_is_inexact(dtype))
        return least ? sign : 0;
    return (least ? UINT64_MAX : 0) ^ (fyi_kind_of(dtype) == FYI_KIND_SIGNED ? 0 : sign);
}

static bool cuts_columns(const extreme_arguments *a) {
    return a->turned || (a->inner > 1 && a->fold == 1);
}

/* Cuts the rows into pieces: runs of columns, or where rows are few, parts of each. */
static void plan(const fy_tensor *x, int64_t rows, extreme_arguments *a) {
    int64_t cores = fyi_device_of(x)->capabilities.compute_units;
    int64_t worthwhile = TASK_BYTES / (int64_t)fy_dtype_size(fyi_dtype_of(x));
    int64_t whole = cuts_columns(a) ? a->inner : a->length;
    int64_t across = cuts_columns(a) ? a->length : a->inner;
    if (a->turned) {
        a->pieces = fyi_divide_up(whole, TURNED_COLUMNS);
    } else if (cuts_columns(a)) {
        a->pieces =
            fyi_max(fyi_divide_up(whole, EXTREME_COLUMNS), fyi_min(cores / rows, whole / 64));
    } else {
        a->pieces = fyi_min(cores * PIECES_PER_CORE / rows, whole * across / worthwhile);
        if (a->pieces > cores)
            a->pieces -= a->pieces % cores;
        a->pieces = fyi_max(a->pieces, fyi_divide_up(whole, LONGEST_PIECE));
    }
    a->piece = fyi_divide_up(whole, a->pieces);
    a->pieces = fyi_divide_up(whole, a->piece);
    a->tasks = rows * a->pieces;
    a->each =
        fyi_even_share(fyi_device_of(x), a->tasks, fyi_divide_up(worthwhile, a->piece * across));
}

static fy_tensor *run(const fy_tensor *x, const extreme_arguments *a, const fy_tensor *found,
                      const fy_dims *shape) {
    fy_tensor *out = fyi_empty("argmax", fyi_device_of(x), FY_I64, shape);
    if (!out)
        return NULL;
    fyi_kernel_call call = {
        .file = "basic/extreme.cl",
        .entry = "extreme",
        .dtype = kernel_type(fyi_dtype_of(x)),
        FYI_ARGUMENTS(extreme_arguments, a),
        .addresses = {fyi_address_of(x), fyi_address_of(found ? found : out), fyi_address_of(out)},
        .groups = fyi_divide_up(a->tasks, a->each)};
    return fyi_kernel_run(fyi_device_of(x), &call) == FY_OK ? out : NULL;
}

bool fyi_locate_extreme(const fy_tensor *x, uint32_t mask, bool least, const fy_dims *shape,
                        fy_tensor **result) {
    extreme_arguments a;
    int64_t rows;
    if (fyi_device_of(x)->capabilities.gpu_shaped || fyi_dtype_of(x) > FY_F64 ||
        fyi_is_half(fyi_dtype_of(x)) || fy_size(x) == 0 || !fy_is_contiguous(x) ||
        !describe(x, mask, &a, &rows) || (a.length >= SHORT_AXIS && !is_cheap_to_store(x)))
        return false;
    if (cuts_columns(&a) && !a.turned && (a.inner < FEWEST_COLUMNS || a.length >= INT32_MAX))
        return false;
    *result = NULL;
    x = fyi_stored(x);
    if (!x)
        return true;
    a.flip = flip_for(fyi_dtype_of(x), least);
    plan(x, rows, &a);
    bool in_parts = !cuts_columns(&a) && a.pieces > 1;
    *result = run(x, &a, NULL, in_parts ? &(fy_dims){2, {a.tasks, a.inner}} : shape);
    if (*result && in_parts) {
        a.merging = 1;
        a.tasks = a.each = rows;
        *result = run(x, &a, *result, shape);
    }
    return true;
}
