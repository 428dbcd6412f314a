/* fy_einsum: each pair of operands is a batched matrix product, or a fused multiply-and-sum. */
#include "ops/matmul/equation.h"
#include "ops/matmul/matmul.h"
#include "tensor/view.h"

/* A matrix product stores pending operands and copies scattered ones. That pays from this many
 * multiplications for each element of the operands and the result. */
#define LEAST_REUSE 2
/* Many products with a shorter side are slower than a copy and one product. */
#define LEAST_SIDE 16

typedef struct factor {
    fy_tensor *tensor;
    fy_dims labels; /* of its axes */
    fyi_labels set; /* those along which it varies */
} factor;

/* A view with an axis for each of the labels: a diagonal where the factor repeats one, and of
 * length 1 where it lacks it. They include all of the factor's set. */
static fyi_layout arranged(const factor *x, const fy_dims *labels) {
    const fyi_layout *from = fyi_layout_of(x->tensor);
    fyi_layout to = {.shape.count = labels->count, .offset = from->offset};
    for (int64_t i = 0; i < labels->count; i++) {
        to.shape.values[i] = 1;
        for (int64_t axis = 0; axis < x->labels.count; axis++)
            if (x->labels.values[axis] == labels->values[i] && from->shape.values[axis] != 1) {
                to.shape.values[i] = from->shape.values[axis];
                to.strides[i] += from->strides[axis];
            }
    }
    return to;
}

static fy_tensor *view_as(const factor *x, const fy_dims *labels) {
    if (!x->tensor)
        return NULL;
    fyi_layout layout = arranged(x, labels);
    return fyi_view(x->tensor, &layout);
}

static void append_in_order(fy_dims *list, fyi_labels set) {
    for (int label = 0; set; label++, set >>= 1)
        if (set & 1)
            list->values[list->count++] = label;
}

/* Those of the set that `x` has, as they lie in its memory: the widest stride first. */
static void append_as_stored(fy_dims *list, fyi_labels set, const factor *x) {
    fy_dims labels = {0};
    append_in_order(&labels, set & x->set);
    fyi_layout layout = arranged(x, &labels);
    for (int64_t done = 0; done < labels.count; done++) {
        int64_t widest = -1;
        for (int64_t i = 0; i < labels.count; i++)
            if (labels.values[i] >= 0 &&
                (widest < 0 || fyi_abs(layout.strides[i]) > fyi_abs(layout.strides[widest])))
                widest = i;
        list->values[list->count++] = labels.values[widest];
        labels.values[widest] = -1;
    }
}

static fy_tensor *widened(fy_tensor *x) {
    return x ? fyi_in_type(x, fyi_compute_type(fyi_dtype_of(x))) : NULL;
}

/* Sums over the axes whose labels are not kept. Integers wrap around in their own type. */
static factor summed(fy_tensor *x, const fy_dims *labels, fyi_labels kept) {
    factor result = {x, .set = kept};
    fy_dims axes = {0};
    for (int64_t axis = 0; axis < labels->count; axis++)
        if (kept & fyi_label(labels->values[axis]))
            result.labels.values[result.labels.count++] = labels->values[axis];
        else
            axes.values[axes.count++] = axis;
    if (x && axes.count > 0)
        result.tensor =
            fyi_in_type(fy_sum(widened(x), axes, false), fyi_compute_type(fyi_dtype_of(x)));
    return result;
}

/* The work follows the memory of the larger factor, unless it only writes the result. */
static factor multiply_and_sum(const fyi_equation *e, const factor *larger, const factor *smaller,
                               fyi_labels kept, fy_dtype dtype) {
    fyi_labels all = larger->set | smaller->set;
    fy_dims labels = {0};
    if ((all & ~e->output) == 0) {
        append_in_order(&labels, all);
    } else {
        append_as_stored(&labels, ~larger->set, smaller);
        append_as_stored(&labels, all, larger);
    }
    fy_tensor *terms = fy_mul(fyi_in_type(view_as(larger, &labels), fyi_compute_type(dtype)),
                              fyi_in_type(view_as(smaller, &labels), fyi_compute_type(dtype)));
    return summed(terms, &labels, kept);
}

/* The labels of a stack of matrix products, each group of which becomes one axis. */
typedef struct grouping {
    fy_dims batch;
    fy_dims rows;
    fy_dims inner;
    fy_dims columns;
} grouping;

/* A factor as a stack of matrices. */
typedef struct matrices {
    fyi_layout layout; /* before its axes are merged */
    fy_dims shape;
} matrices;

static fy_dims listed(const fy_dims *const groups[3]) {
    fy_dims labels = {0};
    for (int i = 0; i < 3; i++)
        for (int64_t j = 0; j < groups[i]->count; j++)
            labels.values[labels.count++] = groups[i]->values[j];
    return labels;
}

static matrices as_matrices(const factor *x, const grouping *g, bool is_left) {
    const fy_dims *groups[] = {&g->batch, is_left ? &g->rows : &g->inner,
                               is_left ? &g->inner : &g->columns};
    fy_dims labels = listed(groups);
    matrices result = {arranged(x, &labels), {3, {1, 1, 1}}};
    const int64_t *length = result.layout.shape.values;
    for (int i = 0; i < 3; i++)
        for (int64_t j = 0; j < groups[i]->count; j++)
            result.shape.values[i] *= *length++;
    return result;
}

static bool is_in_place(const factor *x, const grouping *g, bool is_left) {
    matrices stack = as_matrices(x, g, is_left);
    fyi_layout merged;
    return !fy_is_pending(x->tensor) && fyi_layout_reshape(&stack.layout, &stack.shape, &merged);
}

/* Whether the larger factor can be read where it lies. If a summed axis stands among its others, as
 * in "ijk,j", those before it become a batch that the smaller factor is broadcast along. */
static bool avoid_copy(const fyi_equation *e, const factor *larger, bool is_left, grouping *g) {
    if (is_in_place(larger, g, is_left))
        return true;
    grouping split = *g;
    fy_dims *own = is_left ? &split.rows : &split.columns;
    int64_t room = FY_MAX_RANK - g->inner.count - (is_left ? g->columns : g->rows).count;
    while (g->batch.count == 0 && own->count > 1 && split.batch.count < room &&
           e->lengths[own->values[own->count - 1]] >= LEAST_SIDE) {
        split.batch.values[split.batch.count++] = own->values[0];
        memmove(own->values, own->values + 1, (size_t)--own->count * sizeof(int64_t));
        if (is_in_place(larger, &split, is_left)) {
            *g = split;
            return true;
        }
    }
    return false;
}

static factor multiply_matrices(const fyi_equation *e, const factor *a, const factor *b,
                                const grouping *g, fyi_labels kept, fy_dtype dtype) {
    matrices left = as_matrices(a, g, true);
    matrices right = as_matrices(b, g, false);
    fy_matmul_options options = {.size = sizeof options, .dtype = dtype};
    fy_tensor *product =
        fy_matmul_with(fy_reshape(fyi_view(a->tensor, &left.layout), left.shape),
                       fy_reshape(fyi_view(b->tensor, &right.layout), right.shape), &options);
    fy_dims labels = listed((const fy_dims *[]){&g->batch, &g->rows, &g->columns});
    fy_dims shape = labels;
    for (int64_t axis = 0; axis < shape.count; axis++)
        shape.values[axis] = e->lengths[labels.values[axis]];
    return (factor){fy_reshape(product, shape), labels, kept};
}

static factor contract(const fyi_equation *e, const factor *a, const factor *b, fyi_labels kept,
                       fy_dtype dtype) {
    double sizes[] = {fyi_labels_size(e, a->set), fyi_labels_size(e, b->set)};
    const factor *larger = sizes[0] >= sizes[1] ? a : b;
    fyi_labels all = a->set | b->set;
    grouping g = {0};
    append_as_stored(&g.batch, a->set & b->set & kept, larger);
    append_as_stored(&g.rows, ~b->set, a);
    append_as_stored(&g.inner, ~kept, larger);
    append_as_stored(&g.columns, ~a->set, b);
    double reuse = fyi_labels_size(e, all) / (sizes[0] + sizes[1] + fyi_labels_size(e, kept));
    bool suits_product = g.inner.count > 0 && a->set != b->set &&
                         (avoid_copy(e, larger, larger == a, &g) || reuse >= LEAST_REUSE);
    if (suits_product || fyi_labels_count(all) > FY_MAX_RANK)
        return multiply_matrices(e, a, b, &g, kept, dtype);
    return multiply_and_sum(e, larger, larger == a ? b : a, kept, dtype);
}

static factor operand_of(const fyi_equation *e, size_t index, fy_tensor *x) {
    factor result = {x, .labels.count = fyi_shape_of(x)->count, .set = e->sets[index]};
    for (int64_t axis = 0; axis < result.labels.count; axis++)
        result.labels.values[axis] = e->labels[index][axis];
    return result;
}

/* The type of the products of pairs. Only the last may round to f16 or bf16. */
static fy_dtype type_of_pairs(const fyi_equation *e, fy_dtype common) {
    return e->count > 2 ? fyi_compute_type(common) : common;
}

/* Summed over what only this operand has. It takes the common type, unless a product will widen it
 * as it reads it. */
static factor prepared(const fyi_equation *e, size_t index, fy_tensor *x, fy_device *device,
                       fy_dtype dtype) {
    factor whole = operand_of(e, index, x);
    if (fyi_is_weak(x))
        whole.tensor = fyi_convert("einsum", x, device, dtype, fyi_shape_of(x));
    if (!whole.tensor)
        return whole;
    fy_dims labels = {0};
    append_as_stored(&labels, whole.set, &whole);
    fyi_labels kept = whole.set & fyi_labels_needed(e, e->sets, e->count, index, index);
    fy_tensor *view = view_as(&whole, &labels);
    bool stays =
        kept == whole.set && fyi_form_of(fyi_dtype_of(whole.tensor), type_of_pairs(e, dtype));
    return summed(stays ? view : fyi_in_type(fyi_in_type(view, dtype), type_of_pairs(e, dtype)),
                  &labels, kept);
}

/* Leaves the product of all the factors in the first. */
static fy_status contract_all(const fyi_equation *e, factor *factors, fy_dtype dtype) {
    fy_einsum_step steps[FY_EINSUM_MAX_OPERANDS];
    fyi_labels sets[FY_EINSUM_MAX_OPERANDS];
    fyi_equation_order(e, steps);
    for (size_t i = 0; i < e->count; i++)
        sets[i] = factors[i].set;
    for (const fy_einsum_step *step = steps; step < steps + e->count - 1; step++) {
        factor *a = &factors[step->first];
        factor *b = &factors[step->second];
        fyi_labels kept =
            (a->set | b->set) & fyi_labels_needed(e, sets, e->count, step->first, step->second);
        if (fyi_labels_count(kept) > FY_MAX_RANK)
            return fyi_fail(FY_ERR_SHAPE,
                            "einsum: a product on the way would have more than %d axes",
                            FY_MAX_RANK);
        fy_scope scope = fy_scope_begin();
        factor product = contract(e, a, b, kept, dtype);
        if (!fyi_finish(scope, product.tensor))
            return fyi_last_failure();
        fy_free(a->tensor);
        fy_free(b->tensor);
        *a = product;
        sets[step->first] = kept;
        sets[step->second] = 0;
    }
    return FY_OK;
}

static fy_tensor *evaluate(const fyi_equation *e, fy_tensor *const *operands, fy_device *device,
                           fy_dtype dtype) {
    fy_dims output = {0};
    append_in_order(&output, e->output);
    factor factors[FY_EINSUM_MAX_OPERANDS] = {{0}};
    if (e->count == 1 && e->label_count == output.count) {
        factors[0] = operand_of(e, 0, operands[0]);
        return view_as(&factors[0], &output);
    }
    for (int label = 0; label < e->label_count; label++)
        if (e->lengths[label] == 0)
            return fy_zeros(device, dtype, e->shape);
    fy_dtype working = fyi_product_type(dtype, e->count, (const fy_tensor *const *)operands);
    for (size_t i = 0; i < e->count; i++) {
        factors[i] = prepared(e, i, operands[i], device, working);
        if (!factors[i].tensor)
            return NULL;
    }
    if (contract_all(e, factors, type_of_pairs(e, working)) != FY_OK)
        return NULL;
    fy_tensor *result = fyi_in_type(view_as(&factors[0], &output), dtype);
    /* A sum over axes of length 1 has left a view of the operand. */
    return e->count == 1 && factors[0].set == e->sets[0] ? fy_copy(result) : result;
}

fy_tensor *fy_einsum(size_t count, fy_tensor *const *operands, const char *subscripts) {
    fyi_equation equation;
    if (fyi_equation_read("einsum", count, operands, subscripts, &equation) != FY_OK)
        return NULL;
    const fy_tensor *const *inputs = (const fy_tensor *const *)operands;
    fy_device *device = fyi_common_device("einsum", count, inputs);
    fy_dtype dtype;
    if (!device || fyi_common_type("einsum", count, inputs, &dtype) != FY_OK ||
        fyi_check_new("einsum", device, &dtype, &equation.shape) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    return fyi_finish(scope, evaluate(&equation, operands, device, dtype));
}
