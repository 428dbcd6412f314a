#include "ops/basic/elementwise.h"

#include "fusion/build.h"
#include "ops/basic/compare.h"
#include "tensor/known.h"
#include "tensor/lifted.h"

#include <math.h>

typedef struct call {
    fyi_operation operation;
    const char *name;
    const fy_tensor *const *operands;
    int count;
    fy_device *device;
    fy_dtype dtype; /* that the operands are brought to */
    fy_dtype result;
    fy_dims shape;
} call;

static fy_status choose_types(call *c) {
    fyi_rule rule = fyi_operations[c->operation].rule;
    c->dtype = FY_BOOL;
    if (rule != FYI_RULE_LOGIC)
        FYI_TRY(fyi_common_type(c->name, (size_t)fyi_min(c->count, 2), c->operands, &c->dtype));
    if ((rule == FYI_RULE_FLOAT || rule == FYI_RULE_PAIR) && !fyi_is_inexact(c->dtype))
        c->dtype = fy_default_float();
    if (!fyi_operation_expression(c->operation, c->dtype))
        return fyi_fail(FY_ERR_TYPE, "%s: it does not take %s", c->name, fy_dtype_name(c->dtype));
    c->result = fyi_operation_result(c->operation, c->dtype);
    return fyi_device_check_type(c->name, c->device, c->dtype);
}

static fy_status check(call *c) {
    c->device = fyi_common_device(c->name, (size_t)c->count, c->operands);
    if (!c->device)
        return fyi_last_failure();
    FYI_TRY(choose_types(c));
    fyi_dims_copy(&c->shape, fyi_shape_of(c->operands[0]));
    for (int i = 1; i < c->count; i++) {
        const fy_dims *shape = fyi_shape_of(c->operands[i]);
        if (shape->count > 0 && !fyi_dims_equal(&c->shape, shape))
            FYI_TRY(fyi_shape_broadcast(c->name, &c->shape, shape, &c->shape));
    }
    return c->shape.count == 0 ? fyi_device_ready(c->device)
                               : fyi_check_new(c->name, c->device, &c->result, &c->shape);
}

/* The next f16 or bf16 is not the next f32, so the step is taken on the 16 bits. */
static fy_tensor *next_half(const call *c) {
    fy_scope scope = fy_scope_begin();
    fy_tensor *a = fyi_convert(c->name, c->operands[0], c->device, c->dtype, &c->shape);
    fy_tensor *b = fyi_convert(c->name, c->operands[1], c->device, c->dtype, &c->shape);
    fy_tensor *from = fyi_reinterpret(a, FY_U16);
    fy_tensor *to = fyi_reinterpret(b, FY_U16);
    fy_tensor *sign = fy_int(0x8000);
    fy_tensor *one = fy_int(1);
    fy_tensor *away = fy_logical_and(fy_less(fy_bitwise_xor(from, to), sign), fy_greater(to, from));
    fy_tensor *step = fy_where(away, fy_add(from, one), fy_sub(from, one));
    fy_tensor *least = fy_bitwise_or(fy_bitwise_and(to, sign), one);
    fy_tensor *next =
        fyi_reinterpret(fy_where(fy_bitwise_left_shift(from, one), step, least), c->dtype);
    fy_tensor *unordered = fy_logical_or(fy_isnan(a), fy_isnan(b));
    return fyi_finish(scope, fy_where(unordered, fy_add(a, b), fy_where(fy_equal(a, b), b, next)));
}

/* Whether the result is one of the operands, which must then be rounded only once. */
static bool selects(fyi_operation operation) {
    return operation == FYI_OP_where || operation == FYI_OP_maximum ||
           operation == FYI_OP_minimum || operation == FYI_OP_copysign;
}

/* f16 and bf16 are widened for the operation, and its result is rounded. Integers go straight to
 * the wider type. */
static fy_dtype input_type(const call *c, int input) {
    fy_dtype dtype = input == 2 ? FY_BOOL : c->dtype;
    return fyi_is_half(dtype) && fyi_is_integer(fyi_dtype_of(c->operands[input])) &&
                   !selects(c->operation)
               ? FY_F32
               : dtype;
}

static fyi_node *build(const call *c, bool lifted) {
    fyi_node *inputs[3] = {NULL};
    fyi_node *node = NULL;
    int made = 0;
    for (; made < c->count; made++) {
        fy_dtype dtype = input_type(c, made);
        const fy_tensor *x = c->operands[made];
        /* One number broadcasts alike with an axis and without. */
        bool lifts = lifted || (fyi_is_squeezed(fyi_record_of(x)) && fyi_shape_of(x)->count == 0 &&
                                c->shape.count > 0);
        fyi_node *input = (lifts ? fyi_lifted_node_of : fyi_node_of)(c->name, c->device, x, dtype);
        inputs[made] = fyi_build_cast(c->device, input, fyi_compute_type(dtype));
        if (!inputs[made])
            break;
    }
    if (made == c->count)
        node = fyi_build(c->device, FYI_APPLY, c->operation, fyi_compute_type(c->result), &c->shape,
                         c->count, inputs);
    for (int i = 0; i < made; i++)
        fyi_node_release(c->device, inputs[i]);
    return fyi_build_cast(c->device, node, c->result);
}

/* The same steps on known values, for a 0-d result. */
static bool calculate(const call *c, fyi_element *result) {
    if (!fyi_can_calculate(c->device))
        return false;
    fyi_element inputs[3] = {0};
    for (int i = 0; i < c->count; i++) {
        fy_dtype dtype = input_type(c, i);
        if (!fyi_known_as(c->operands[i], dtype, &inputs[i]) ||
            (fyi_is_half(dtype) && !fyi_known_cast(c->device, dtype, FY_F32, &inputs[i])))
            return false;
    }
    return fyi_calculate(c->device, c->operation, fyi_compute_type(c->dtype), inputs, result) &&
           (!fyi_is_half(c->result) || fyi_known_cast(c->device, FY_F32, c->result, result));
}

static bool reads_pinned(const call *c) {
    bool pinned = false;
    for (int i = 0; i < c->count; i++)
        pinned |= fyi_is_pinned(c->operands[i]);
    return pinned;
}

static fy_tensor *pending_result(call *c) {
    bool lifted = false;
    for (int i = 0; i < c->count; i++)
        lifted |= fyi_calls_for_lifting(c->operands[i], &c->shape);
    if (!lifted)
        return fyi_tensor_of_node(c->device, build(c, false), reads_pinned(c));
    c->shape.values[c->shape.count++] = 1;
    return fyi_tensor_of_lifted(c->device, build(c, true), reads_pinned(c));
}

/* The exponent of a power if it is a weak real or a weak 2, else 0. */
static double weak_exponent(const call *c) {
    if (c->operation != FYI_OP_pow || !fyi_is_weak(c->operands[1]))
        return 0;
    const fyi_number *number = FYI_NUMBER(c->operands[1]);
    return number->kind == FYI_KIND_REAL ? number->real : number->integer == 2 ? 2 : 0;
}

/* Unlike a square root, the power is 0 at -0 and infinite at -inf. */
static fy_tensor *half_power(const call *c) {
    fy_scope scope = fy_scope_begin();
    fy_tensor *x = fyi_convert(c->name, c->operands[0], c->device, c->dtype, &c->shape);
    fy_tensor *base = fy_where(fy_equal(x, fy_float(-INFINITY)), fy_float(INFINITY), x);
    return fyi_finish(scope, fy_abs(fy_sqrt(base)));
}

fy_tensor *fyi_apply(fyi_operation operation, const fy_tensor *const *operands) {
    call c;
    c.operation = operation;
    c.name = fyi_operations[operation].name;
    c.operands = operands;
    c.count = fyi_operations[operation].arity;
    if (fyi_operations[operation].rule == FYI_RULE_TEST && c.count == 2 &&
        fyi_is_live(operands[0]) && fyi_is_live(operands[1]) &&
        !fyi_meet_exactly(operands[0], operands[1]))
        return fyi_compare(operation, operands[0], operands[1]);
    if (check(&c) != FY_OK)
        return NULL;
    if (fyi_shape_size(&c.shape) == 0)
        return fyi_empty(c.name, c.device, c.result, &c.shape);
    if (operation == FYI_OP_nextafter && fyi_is_half(c.dtype))
        return next_half(&c);
    double exponent = weak_exponent(&c);
    if (exponent == 0.5 && fyi_kind_of(c.dtype) == FYI_KIND_REAL && !fyi_is_weak(operands[0]))
        return half_power(&c);
    if (exponent == 2) {
        c.operation = FYI_OP_square;
        c.count = 1;
    }
    fyi_graph_lock(c.device);
    fyi_element number;
    fy_tensor *result = c.shape.count == 0 && calculate(&c, &number)
                            ? fyi_handle_of_number(c.device, c.result, &number)
                            : pending_result(&c);
    fyi_graph_unlock(c.device);
    return result;
}

#define DEFINE_UNARY(name)                     \
    fy_tensor *fy_##name(const fy_tensor *x) { \
        return fyi_apply(FYI_OP_##name, &x);   \
    }
#define DEFINE_BINARY(name)                                           \
    fy_tensor *fy_##name(const fy_tensor *a, const fy_tensor *b) {    \
        return fyi_apply(FYI_OP_##name, (const fy_tensor *[]){a, b}); \
    }
#define DEFINE_SELECT(name)
#define DEFINE_VIEW(name)
#define FY_OPERATION(name, form, rule, cost, definitions) DEFINE_##form(name)
#include "operations.h"

fy_tensor *fy_where(const fy_tensor *condition, const fy_tensor *a, const fy_tensor *b) {
    return fyi_apply(FYI_OP_where, (const fy_tensor *[]){a, b, condition});
}

/* A weak integer that lies beyond the type on its own side bounds nothing. */
static const fy_tensor *within_type(const fy_tensor *bound, fy_dtype dtype, fyi_relation side) {
    if (!fyi_is_weak(bound) || !fyi_is_integer(dtype))
        return bound;
    fyi_number end = side == FYI_BELOW ? fyi_number_lowest(dtype) : fyi_number_highest(dtype);
    return fyi_number_compare(FYI_NUMBER(bound), &end) == side ? fyi_weak_of(end) : bound;
}

fy_tensor *fy_clip(const fy_tensor *x, const fy_tensor *low, const fy_tensor *high) {
    const fy_tensor *operands[] = {x, low, high};
    fy_device *device = fyi_common_device("clip", 3, operands);
    fy_dtype dtype;
    fy_dims shape;
    if (!device || fyi_common_type("clip", 3, operands, &dtype) != FY_OK ||
        fyi_shape_broadcast("clip", fyi_shape_of(x), fyi_shape_of(low), &shape) != FY_OK ||
        fyi_shape_broadcast("clip", &shape, fyi_shape_of(high), &shape) != FY_OK)
        return NULL;
    if (fyi_kind_of(dtype) == FYI_KIND_COMPLEX)
        return fyi_fail_null(FY_ERR_TYPE, "clip: it does not take %s", fy_dtype_name(dtype));
    fy_scope scope = fy_scope_begin();
    /* Otherwise the bounds would meet `x` one at a time, each in a type of its own. */
    if (fyi_is_weak(x) || fyi_dtype_of(x) != dtype)
        x = fy_to_as(x, device, dtype);
    x = fy_maximum(x, within_type(low, dtype, FYI_BELOW));
    return fyi_finish(scope, fy_minimum(x, within_type(high, dtype, FYI_ABOVE)));
}
