#include "fusion/interval.h"

#include "fusion/graph.h"

static const fyi_interval everything = {-FYI_FAR, FYI_FAR};

fyi_interval fyi_interval_of_type(fy_dtype dtype) {
    if (!fyi_is_integer(dtype))
        return dtype == FY_BOOL ? (fyi_interval){0, 1} : everything;
    bool is_signed = fyi_kind_of(dtype) == FYI_KIND_SIGNED;
    size_t size = fy_dtype_size(dtype);
    if (size == 8)
        return (fyi_interval){is_signed ? -FYI_FAR : 0, FYI_FAR};
    int64_t end = INT64_C(1) << (8 * size - is_signed);
    return (fyi_interval){is_signed ? -end : 0, end - 1};
}

static int64_t end_at(const fyi_number *number) {
    if (number->kind != FYI_KIND_SIGNED && number->integer > FYI_FAR)
        return FYI_FAR;
    return fyi_max(-FYI_FAR, fyi_min((int64_t)number->integer, FYI_FAR));
}

fyi_interval fyi_interval_between(const fyi_number *lowest, const fyi_number *highest) {
    return (fyi_interval){end_at(lowest), end_at(highest)};
}

/* For an exact result, which wraps if the type does not hold it. */
static fyi_interval unless_it_wraps(fyi_interval exact, fy_dtype dtype) {
    fyi_interval all = fyi_interval_of_type(dtype);
    return fyi_is_bounded(exact) && fyi_lies_in(exact, all) ? exact : all;
}

fyi_interval fyi_buffer_interval(const fyi_buffer *buffer, fy_dtype dtype) {
    return buffer->interval_type == dtype ? buffer->interval : fyi_interval_of_type(dtype);
}

void fyi_buffer_set_interval(fyi_buffer *buffer, fy_dtype dtype, fyi_interval known) {
    if (!buffer->block || buffer->was_shared || buffer->pins > 0)
        return;
    buffer->interval_type = dtype;
    buffer->interval = known;
}

fyi_interval fyi_node_interval(const fyi_node *node) {
    if (!fyi_is_integer(node->dtype))
        return fyi_interval_of_type(node->dtype);
    if (node->input_count > 0)
        return node->interval;
    if (node->buffer)
        return fyi_buffer_interval(node->buffer, node->dtype);
    if (node->action == FYI_SCALAR) {
        fyi_number number = fyi_number_from(node->dtype, node->element.bytes);
        return fyi_interval_between(&number, &number);
    }
    fyi_interval span = everything;
    if (node->action == FYI_INDEX)
        fyi_layout_span(&node->layout, &span.lowest, &span.highest);
    return unless_it_wraps(span, node->dtype);
}

static fyi_interval negated(fyi_interval a) {
    return (fyi_interval){-a.highest, -a.lowest};
}

static fyi_interval sum(fyi_interval a, fyi_interval b) {
    return fyi_is_bounded(a) && fyi_is_bounded(b)
               ? (fyi_interval){a.lowest + b.lowest, a.highest + b.highest}
               : everything;
}

static int64_t magnitude(fyi_interval a) {
    return fyi_max(-a.lowest, a.highest);
}

static fyi_interval scaled(fyi_interval a, int64_t factor) {
    fyi_interval ends = {a.lowest * factor, a.highest * factor};
    return factor < 0 ? (fyi_interval){ends.highest, ends.lowest} : ends;
}

static fyi_interval product(fyi_interval a, fyi_interval b) {
    bool is_small = (magnitude(a) | magnitude(b)) <= INT32_MAX;
    if (!is_small && magnitude(a) >= FYI_FAR / (magnitude(b) + 1))
        return everything;
    return fyi_hull(scaled(a, b.lowest), scaled(a, b.highest));
}

static fyi_interval quotient(fyi_interval a, fyi_interval b) {
    return a.lowest >= 0 && fyi_is_bounded(a) && b.lowest > 0
               ? (fyi_interval){a.lowest / b.highest, a.highest / b.lowest}
               : everything;
}

static fyi_interval shifted_right(fyi_interval a, fyi_interval b) {
    return a.lowest >= 0 && fyi_is_bounded(a) && fyi_lies_in(b, (fyi_interval){0, 63})
               ? (fyi_interval){a.lowest >> b.highest, a.highest >> b.lowest}
               : everything;
}

static fyi_interval masked(fyi_interval a, fyi_interval b) {
    return (fyi_interval){
        0, fyi_min(a.lowest < 0 ? FYI_FAR : a.highest, b.lowest < 0 ? FYI_FAR : b.highest)};
}

/* Of an operation on integers that could leave their type. It is unbounded if nothing is known. */
static fyi_interval calculated(fyi_operation operation, fyi_interval a, fyi_interval b) {
    switch (operation) {
    case FYI_OP_add:
        return sum(a, b);
    case FYI_OP_sub:
        return sum(a, negated(b));
    case FYI_OP_mul:
        return product(a, b);
    case FYI_OP_negative:
        return negated(a);
    case FYI_OP_abs:
        return (fyi_interval){0, magnitude(a)};
    case FYI_OP_floor_divide:
        return quotient(a, b);
    case FYI_OP_remainder:
        return b.lowest > 0 && fyi_is_bounded(b) ? (fyi_interval){0, b.highest - 1} : everything;
    case FYI_OP_bitwise_and:
        return masked(a, b);
    case FYI_OP_bitwise_right_shift:
        return shifted_right(a, b);
    default:
        return everything;
    }
}

static fyi_interval inferred(const fyi_node *node) {
    fyi_interval a = fyi_node_interval(node->inputs[0]);
    fyi_interval b = node->input_count > 1 ? fyi_node_interval(node->inputs[1]) : a;
    if (node->action == FYI_GATHER)
        return b;
    if (node->action == FYI_CONCAT)
        return fyi_hull(a, b);
    if (node->action != FYI_APPLY)
        return unless_it_wraps(node->action == FYI_CAST ? a : everything, node->dtype);
    switch (node->operation) {
    case FYI_OP_where:
        return fyi_hull(a, b);
    case FYI_OP_minimum:
        return (fyi_interval){fyi_min(a.lowest, b.lowest), fyi_min(a.highest, b.highest)};
    case FYI_OP_maximum:
        return (fyi_interval){fyi_max(a.lowest, b.lowest), fyi_max(a.highest, b.highest)};
    default:
        return unless_it_wraps(calculated(node->operation, a, b), node->dtype);
    }
}

void fyi_node_infer_interval(fyi_node *node) {
    node->interval = inferred(node);
}

void fyi_node_narrow_interval(fyi_node *node, fyi_interval known) {
    if (node->input_count > 0 && fyi_is_integer(node->dtype))
        node->interval = (fyi_interval){fyi_max(node->interval.lowest, known.lowest),
                                        fyi_min(node->interval.highest, known.highest)};
}
