#include "known.h"

PyObject *array_from_known(const fy_known *value) {
    array_object *array = array_allocate();
    if (array)
        array->known = *value;
    return (PyObject *)array;
}

fy_tensor *give_tensor(array_object *array) {
    array->tensor = outside_scopes(fy_from_known(&array->known));
    if (array->tensor) {
        array->is_at_hand = is_cpu(array->known.device);
        array->place = array->is_at_hand ? SMALL_ON_CPU : SMALL_ON_DRIVER;
    }
    return array->tensor;
}

static inline const fy_known *find_known(PyObject *object, fy_known *room) {
    if (is_array(object)) {
        array_object *array = (array_object *)object;
        if (!array->tensor)
            return &array->known;
        return array->rank == 0 && fy_known_at(array->tensor, 0, NULL, room) ? room : NULL;
    }
    if (PyLong_CheckExact(object)) {
        int overflow;
        int64_t integer = PyLong_AsLongLongAndOverflow(object, &overflow);
        *room = (fy_known){NULL, FY_I64, {(uint64_t)integer}};
        return overflow ? NULL : room;
    }
    /* A float is a weak scalar whichever class it has. */
    if (!PyFloat_Check(object))
        return NULL;
    double real = PyFloat_AsDouble(object);
    *room = (fy_known){NULL, FY_F64};
    memcpy(room->element, &real, sizeof real);
    return room;
}

const fy_known *known_of(PyObject *object, fy_known *room) {
    return find_known(object, room);
}

bool calculate(operation *function, PyObject *left, PyObject *right, fy_known *result) {
    if (function->number == 0)
        function->number = fy_known_operation(function->name + strlen("fy_")) + 2;
    fy_known rooms[2];
    const fy_known *b = right ? find_known(right, &rooms[1]) : NULL;
    const fy_known *a = b || !right ? find_known(left, &rooms[0]) : NULL;
    return a && fy_known_apply(function->number - 2, a, b, result);
}

static bool is_single(PyObject *object) {
    return is_array(object) && rank_of(object) == 0;
}

PyObject *operate_on_one(operation *function, PyObject *x) {
    fy_known result;
    bool is_known = is_single(x) && calculate(function, x, NULL, &result);
    return result_like(is_known ? array_from_known(&result) : apply_unary(function->unary, x), x,
                       NULL);
}

PyObject *operate(operation *function, PyObject *hook, PyObject *left, PyObject *right) {
    fy_known result;
    bool is_known =
        is_single(is_array(left) ? left : right) && calculate(function, left, right, &result);
    return result_like(is_known ? array_from_known(&result)
                                : apply_binary(function->binary, hook, left, right),
                       left, right);
}

#define READ(Type, result)                            \
    do {                                              \
        Type value;                                   \
        memcpy(&value, known->element, sizeof value); \
        *(result) = value;                            \
    } while (0)

/* A replay would not see a later value, so a recording asks the library, which refuses. */
static inline bool is_readable(const array_object *array) {
    return !array->tensor && !fy_is_recording();
}

bool known_integer(PyObject *array, int64_t *integer) {
    const fy_known *known = &((array_object *)array)->known;
    switch (is_readable((array_object *)array) ? known->dtype : FY_DEFAULT_TYPE) {
    case FY_I8:
        READ(uint8_t, integer);
        *integer = (*integer ^ 0x80) - 0x80;
        return true;
    case FY_I16:
        READ(int16_t, integer);
        return true;
    case FY_I32:
        READ(int32_t, integer);
        return true;
    case FY_U8:
        READ(uint8_t, integer);
        return true;
    case FY_U16:
        READ(uint16_t, integer);
        return true;
    case FY_U32:
        READ(uint32_t, integer);
        return true;
    case FY_I64:
        READ(int64_t, integer);
        return true;
    default:
        return false;
    }
}

bool known_truth(PyObject *array, bool *truth) {
    const array_object *self = (array_object *)array;
    *truth = self->known.element[0] != 0;
    return is_readable(self) && self->known.dtype < FY_F16;
}

bool known_real(PyObject *array, double *real) {
    const array_object *self = (array_object *)array;
    memcpy(real, self->known.element, sizeof *real);
    return is_readable(self) && self->known.dtype == FY_F64;
}
