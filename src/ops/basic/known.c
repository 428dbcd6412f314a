/* Elementwise functions of values without handles. Operands whose types need more than a look are
 * left to the ordinary calls. */
#include "tensor/known.h"

#define EXACT_IN_F32 ((uint64_t)1 << 24)

int fy_known_operation(const char *name) {
    for (int operation = 0; name && operation < FYI_OPERATION_COUNT; operation++)
        if (fyi_operations[operation].arity < 3 && !strcmp(fyi_operations[operation].name, name))
            return operation;
    return -1;
}

/* The parts of a complex number are views, which need a tensor. */
static bool is_function(int operation, const fy_known *b) {
    return operation >= 0 && operation < FYI_OPERATION_COUNT &&
           fyi_operations[operation].arity == (b ? 2 : 1) && operation != FYI_OP_real &&
           operation != FYI_OP_imag;
}

/* Brings an operand to the type of `lead`, if that is their common type. A comparison is exact, so
 * it must not round an integer. */
static inline bool follow(const fy_known *x, const fy_known *lead, fyi_rule rule,
                          fyi_element *element) {
    if (x->device) {
        memcpy(element, x->element, sizeof *element);
        return x->device == lead->device && x->dtype == lead->dtype;
    }
    bool is_integer = x->dtype == FY_I64;
    if (lead->dtype == FY_BOOL || (!is_integer && !fyi_is_inexact(lead->dtype)) ||
        (is_integer && rule == FYI_RULE_TEST && x->element[0] + EXACT_IN_F32 > 2 * EXACT_IN_F32 &&
         fyi_is_inexact(lead->dtype)))
        return false;
    return fyi_weak_known_as(x, lead->dtype, element);
}

/* The operation with which fy_pow would raise this base. At a negative one, a power of 0.5 is exact
 * either way. */
static int power_operation(fy_dtype dtype, const fyi_element *base, const fy_known *exponent) {
    fyi_element given;
    if (exponent->device || !fyi_weak_known_as(exponent, FY_F64, &given))
        return FYI_OP_pow;
    if (given.words[0] == 0x4000000000000000)
        return FYI_OP_square;
    bool is_root = given.words[0] == 0x3fe0000000000000 && fyi_kind_of(dtype) == FYI_KIND_REAL &&
                   base->bytes[fy_dtype_size(dtype) - 1] < 0x80;
    return is_root ? FYI_OP_sqrt : FYI_OP_pow;
}

bool fy_known_apply(int operation, const fy_known *a, const fy_known *b, fy_known *result) {
    if (!a || !result || !is_function(operation, b))
        return false;
    const fy_known *lead = a->device || !b ? a : b;
    fy_device *device = lead->device;
    fy_dtype dtype = lead->dtype;
    if (!device || fy_dtype_size(dtype) == 0 || fyi_is_half(dtype) || !fyi_can_calculate(device))
        return false;
    fyi_rule rule = fyi_operations[operation].rule;
    fyi_element inputs[3];
    if (!follow(a, lead, rule, &inputs[0]) || !follow(b ? b : a, lead, rule, &inputs[1]))
        return false;
    if (b && operation == FYI_OP_pow)
        operation = power_operation(dtype, &inputs[0], b);
    /* No function that casts its operands has a definition for the types that it casts. */
    fyi_element element;
    inputs[2].words[0] = 0;
    if (!fyi_calculate(device, (fyi_operation)operation, dtype, inputs, &element))
        return false;
    result->device = device;
    result->dtype =
        rule == FYI_RULE_SAME ? dtype : fyi_operation_result((fyi_operation)operation, dtype);
    memcpy(result->element, &element, sizeof element);
    return true;
}
