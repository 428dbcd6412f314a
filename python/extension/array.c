/* The type ferry.Array: its lifetime, properties and operators. */
#include "ndarray.h"

#include <structmember.h>

/* Objects to use again, as most arrays are brief. The GIL guards them. */
static array_object *spares[16];
static size_t spare_count;

array_object *array_allocate(void) {
    array_object *array =
        spare_count == 0 ? PyObject_New(array_object, array_type)
                         : (array_object *)PyObject_Init(&spares[--spare_count]->base, array_type);
    if (!array)
        return NULL;
    array->tensor = NULL;
    array->rank = 0;
    array->weak_references = array->shape = array->owner = NULL;
    array->place = UNKNOWN_PLACE;
    array->is_at_hand = array->of_light = array->is_scalar = false;
    return array;
}

void array_dealloc(PyObject *self) {
    PyTypeObject *type = Py_TYPE(self);
    Py_XDECREF(((array_object *)self)->owner);
    if (((array_object *)self)->weak_references)
        PyObject_ClearWeakRefs(self);
    if (((array_object *)self)->tensor)
        fy_free(tensor_of(self));
    Py_XDECREF(((array_object *)self)->shape);
    if (spare_count < sizeof spares / sizeof spares[0])
        spares[spare_count++] = (array_object *)self;
    else
        PyObject_Free(self);
    Py_DECREF((PyObject *)type);
}

/* NumPy's order for "same_kind" casts: bool, unsigned, signed, real, complex. */
static int kind_rank(fy_dtype dtype) {
    if (dtype >= FY_F16)
        return dtype >= FY_C64 ? 4 : 3;
    return dtype >= FY_U8 ? 1 : 2 * (dtype >= FY_I8);
}

static bool fits_in_place(PyObject *target, PyObject *result) {
    fy_dtype from_type = dtype_of(result);
    fy_dtype to_type = dtype_of(target);
    if (kind_rank(from_type) > kind_rank(to_type)) {
        PyErr_Format(PyExc_TypeError, "a result of type %S cannot be stored in place in %S",
                     hooks.dtypes[from_type], hooks.dtypes[to_type]);
        return false;
    }
    if (rank_of(result) == rank_of(target) &&
        (rank_of(target) == 0 || fy_size(tensor_of(result)) == fy_size(tensor_of(target))))
        return true;
    PyObject *from = tuple_from_dims(fy_shape(tensor_of(result)));
    PyObject *to = from ? tuple_from_dims(fy_shape(tensor_of(target))) : NULL;
    if (to)
        PyErr_Format(PyExc_ValueError, "a result of shape %S cannot be stored in place in %S", from,
                     to);
    Py_XDECREF(from);
    Py_XDECREF(to);
    return false;
}

/* An array that has no tensor has no views either. */
static bool calculate_in_place(operation *function, PyObject *self, PyObject *other) {
    array_object *array = (array_object *)self;
    fy_known result;
    if (array->rank > 0 || !calculate(function, self, other, &result) ||
        result.dtype != dtype_of(self))
        return false;
    if (array->tensor)
        return fy_known_assign(array->tensor, 0, NULL, &result);
    array->known = result;
    return true;
}

static inline PyObject *apply_operator(operation *function, PyObject *left, PyObject *right) {
    return needs_ufunc(function, left, right)
               ? operate_as_numpy(function, left, right, false)
               : operate(function, hooks.operator_operand, left, right);
}

static PyObject *apply_in_place(operation *function, PyObject *self, PyObject *other) {
    if (is_scalar(self))
        return apply_operator(function, self, other);
    if (is_ndarray(self) && needs_ufunc(function, self, other))
        return operate_as_numpy(function, self, other, true);
    if (calculate_in_place(function, self, other))
        return Py_NewRef(self);
    PyObject *result = apply_binary(function->binary, hooks.in_place_operand, self, other);
    if (!result || result == Py_NotImplemented)
        return result;
    bool stored = fits_in_place(self, result);
    if (stored) {
        PyThreadState *thread = is_small(self) ? release_if_delayed() : release_unless_small(self);
        fy_status status = fy_assign(tensor_of(self), tensor_of(result));
        reacquire(thread);
        stored = status == FY_OK || raise_error();
    }
    Py_DECREF(result);
    return stored ? Py_NewRef(self) : NULL;
}

#define BINARY_OPERATORS(X)          \
    X(add, fy_add)                   \
    X(subtract, fy_sub)              \
    X(multiply, fy_mul)              \
    X(true_divide, fy_div)           \
    X(floor_divide, fy_floor_divide) \
    X(remainder, fy_remainder)       \
    X(matrix_multiply, fy_matmul)    \
    X(and, fy_bitwise_and)           \
    X(or, fy_bitwise_or)             \
    X(xor, fy_bitwise_xor)           \
    X(lshift, fy_bitwise_left_shift) \
    X(rshift, fy_bitwise_right_shift)
#define DEFINE_BINARY(name, function)                                        \
    static operation name##_operation = BINARY(function);                    \
    static PyObject *array_##name(PyObject *left, PyObject *right) {         \
        return apply_operator(&name##_operation, left, right);               \
    }                                                                        \
    static PyObject *array_inplace_##name(PyObject *self, PyObject *other) { \
        return apply_in_place(&name##_operation, self, other);               \
    }
#define BINARY_SLOTS(name, function) \
    {Py_nb_##name, array_##name}, {Py_nb_inplace_##name, array_inplace_##name},
BINARY_OPERATORS(DEFINE_BINARY)

#define UNARY_OPERATORS(X)   \
    X(negative, fy_negative) \
    X(positive, fy_positive) \
    X(absolute, fy_abs)      \
    X(invert, fy_bitwise_invert)
#define DEFINE_UNARY(name, function)                \
    static PyObject *array_##name(PyObject *self) { \
        static operation own = UNARY(function);     \
        return operate_on_one(&own, self);          \
    }
#define UNARY_SLOT(name, function) {Py_nb_##name, array_##name},
UNARY_OPERATORS(DEFINE_UNARY)

static operation power = BINARY(fy_pow);

static PyObject *array_power(PyObject *left, PyObject *right, PyObject *modulus) {
    return modulus == Py_None ? apply_operator(&power, left, right) : Py_NewRef(Py_NotImplemented);
}

static PyObject *array_inplace_power(PyObject *self, PyObject *other, PyObject *modulus) {
    return apply_in_place(&power, self, other);
}

static PyObject *array_compare(PyObject *self, PyObject *other, int comparison) {
    if (needs_ufunc(&comparisons[comparison], self, other))
        return operate_as_numpy(&comparisons[comparison], self, other, false);
    return apply_comparison(comparison, hooks.operator_operand, self, other);
}

static PyObject *array_divmod(PyObject *left, PyObject *right) {
    PyObject *quotient = array_floor_divide(left, right);
    if (!quotient || quotient == Py_NotImplemented)
        return quotient;
    return Py_BuildValue("NN", quotient, array_remainder(left, right));
}

static PyObject *convert_item(PyObject *self, PyObject *(*convert)(PyObject *)) {
    if (!has_one_element(self))
        return PyErr_Format(PyExc_TypeError, "an array of %lld elements is not a number",
                            (long long)fy_size(tensor_of(self)));
    PyObject *item = array_item(self, NULL);
    PyObject *number = item ? convert(item) : NULL;
    Py_XDECREF(item);
    return number;
}

static PyObject *array_int(PyObject *self) {
    return convert_item(self, PyNumber_Long);
}

static PyObject *array_float(PyObject *self) {
    return convert_item(self, PyNumber_Float);
}

static PyObject *array_index(PyObject *self) {
    if (rank_of(self) > 0 || !fy_isdtype(dtype_of(self), FY_KIND_INTEGRAL))
        return PyErr_Format(PyExc_TypeError, "only a 0-d integer array can serve as an integer");
    return array_item(self, NULL);
}

static int array_bool(PyObject *self) {
    bool is_true;
    if (known_truth(self, &is_true))
        return is_true;
    if (!has_one_element(self)) {
        PyErr_Format(PyExc_ValueError,
                     "the truth of an array of %lld elements is ambiguous: use any() or all()",
                     (long long)fy_size(tensor_of(self)));
        return -1;
    }
    PyObject *item = array_item(self, NULL);
    int truth = item ? PyObject_IsTrue(item) : -1;
    Py_XDECREF(item);
    return truth;
}

static Py_ssize_t array_length(PyObject *self) {
    if (fy_ndim(tensor_of(self)) > 0)
        return (Py_ssize_t)fy_dim(tensor_of(self), 0);
    PyErr_SetString(PyExc_TypeError, "a 0-d array has no length");
    return -1;
}

/* Python has added the length to a negative position. */
static PyObject *array_item_at(PyObject *self, Py_ssize_t position) {
    if (position < 0)
        return PyErr_Format(PyExc_IndexError, "the index is out of range");
    PyObject *key = PyLong_FromSsize_t(position);
    PyObject *item = key ? array_get(self, key) : NULL;
    Py_XDECREF(key);
    return item;
}

static fy_tensor *reverse_axes(const fy_tensor *x) {
    fy_dims axes = {fy_ndim(x)};
    for (int axis = 0; axis < axes.count; axis++)
        axes.values[axis] = axes.count - 1 - axis;
    return fy_permute_dims(x, axes);
}

static PyObject *array_reshape(PyObject *self, PyObject *arguments) {
    fy_dims shape;
    if (!parse_dims(PyTuple_Size(arguments) == 1 ? PyTuple_GetItem(arguments, 0) : arguments,
                    &shape))
        return NULL;
    PyThreadState *thread = release_unless_small(self);
    fy_tensor *result = fy_reshape(tensor_of(self), shape);
    reacquire(thread);
    return version_like(result_from(result, !thread && is_at_hand(self)), self);
}

static PyObject *shape_of(array_object *array) {
    if (!array->shape) {
        PyObject *shape = tuple_from_dims(array->tensor ? fy_shape(array->tensor) : (fy_dims){0});
        /* Making it may have run a finalizer that asked too. */
        Py_XDECREF(array->shape);
        array->shape = shape;
    }
    return Py_XNewRef(array->shape);
}

#define PROPERTIES(X)                                                                            \
    X(shape, "The length of each axis.", shape_of((array_object *)self))                         \
    X(element_strides, "The step along each axis, in elements.",                                 \
      tuple_from_dims(fy_strides(tensor_of(self))))                                              \
    X(ndim, "The number of axes.", PyLong_FromLong(rank_of(self)))                               \
    X(size, "The number of elements.", PyLong_FromLongLong(fy_size(tensor_of(self))))            \
    X(nbytes, "The bytes of all the elements.", PyLong_FromLongLong(fy_nbytes(tensor_of(self)))) \
    X(dtype, "The type of the elements.", Py_NewRef(hooks.dtypes[dtype_of(self)]))               \
    X(is_contiguous, "Whether the elements lie in row-major order with no gaps.",                \
      PyBool_FromLong(fy_is_contiguous(tensor_of(self))))                                        \
    X(T, "A view with the axes reversed.", version_like(apply_unary(reverse_axes, self), self))  \
    X(mT, "A view with the last two axes swapped.",                                              \
      version_like(apply_unary(fy_transpose, self), self))
#define DEFINE_PROPERTY(name, doc, expression)                  \
    static PyObject *get_##name(PyObject *self, void *unused) { \
        return expression;                                      \
    }
#define PROPERTY_ENTRY(name, doc, expression) {#name, get_##name, NULL, doc, NULL},
PROPERTIES(DEFINE_PROPERTY)

static PyObject *get_part(PyObject *self, void *function) {
    if (is_ndarray(self) && (unary_function)function == fy_real && dtype_of(self) < FY_C64)
        return Py_NewRef(self);
    return version_like(apply_unary((unary_function)function, self), self);
}

static int set_part(PyObject *self, PyObject *value, void *function) {
    if (is_ndarray(self) && (unary_function)function == fy_imag && dtype_of(self) < FY_C64) {
        PyErr_SetString(PyExc_TypeError, "only a complex array has imaginary parts to set");
        return -1;
    }
    PyObject *part = get_part(self, function);
    int status = part ? array_set(part, Py_Ellipsis, value) : -1;
    Py_XDECREF(part);
    return status;
}

static PyGetSetDef properties[] = {
    {"real", get_part, set_part, "A view of the real parts.", fy_real},
    {"imag", get_part, set_part, "A view of the imaginary parts.", fy_imag},
    PROPERTIES(PROPERTY_ENTRY){NULL}};

/* NumPy's float64, and its ufuncs for the four operators in array_ufunc, once it has called. */
static PyObject *numpy_objects[5];

static bool find_numpy_objects(void) {
    static const char *const names[] = {"add", "subtract", "multiply", "true_divide", "float64"};
    PyObject *numpy = PyImport_ImportModule("numpy");
    for (size_t i = 0; numpy && i < 5 && !PyErr_Occurred(); i++)
        if (!numpy_objects[i])
            numpy_objects[i] = PyObject_GetAttrString(numpy, names[i]);
    Py_XDECREF(numpy);
    return !PyErr_Occurred();
}

/* NumPy sends `scalar * x` here. In a loop, a method in Python would cost more than the product. */
static PyObject *array_ufunc(PyObject *self, PyObject *arguments, PyObject *options) {
    static const binaryfunc operators[] = {array_add, array_subtract, array_multiply,
                                           array_true_divide};
    if (!numpy_objects[4] && !find_numpy_objects())
        return NULL;
    if (Py_SIZE(arguments) == 4 && (!options || PyDict_Size(options) == 0)) {
        PyObject *method = PyTuple_GetItem(arguments, 1);
        PyObject *first = PyTuple_GetItem(arguments, 2);
        bool is_reflected = (PyObject *)Py_TYPE(first) == numpy_objects[4] &&
                            PyUnicode_Check(method) &&
                            PyUnicode_CompareWithASCIIString(method, "__call__") == 0;
        for (size_t i = 0; is_reflected && i < 4; i++)
            if (PyTuple_GetItem(arguments, 0) == numpy_objects[i])
                return operators[i](first, self);
    }
    PyObject *general = PyObject_GetAttrString(self, "_apply_ufunc");
    PyObject *result = general ? PyObject_Call(general, arguments, options) : NULL;
    Py_XDECREF(general);
    return result;
}

static PyMethodDef methods[] = {
    {"__array_ufunc__", (PyCFunction)(void (*)(void))array_ufunc, METH_VARARGS | METH_KEYWORDS,
     "__array_ufunc__($self, ufunc, method, /, *inputs, **options)\n--\n\n"},
    {"item", array_item, METH_NOARGS,
     "item($self, /)\n--\n\nThe only element, as a Python number."},
    {"tolist", array_tolist, METH_NOARGS, "tolist($self, /)\n--\n\nThe elements, as nested lists."},
    {"reshape", array_reshape, METH_VARARGS,
     "reshape($self, /, *shape)\n--\n\nThe elements in a new shape: a view if possible."},
    {NULL}};

static PyMemberDef members[] = {
    {"__weaklistoffset__", T_PYSSIZET, offsetof(array_object, weak_references), READONLY}, {NULL}};

static PyType_Slot slots[] = {
    {Py_tp_doc, "An N-dimensional array on a device. Make one with ferry.asarray."},
    {Py_tp_dealloc, array_dealloc},
    {Py_tp_getset, properties},
    {Py_tp_methods, methods},
    {Py_tp_members, members},
    {Py_tp_richcompare, array_compare},
    {Py_mp_length, array_length},
    {Py_mp_subscript, array_get},
    {Py_mp_ass_subscript, array_set},
    /* Without these, NumPy and pandas take any array for a number. */
    {Py_sq_length, array_length},
    {Py_sq_item, array_item_at},
    {Py_nb_divmod, array_divmod},
    {Py_nb_power, array_power},
    {Py_nb_inplace_power, array_inplace_power},
    {Py_nb_int, array_int},
    {Py_nb_float, array_float},
    {Py_nb_index, array_index},
    {Py_nb_bool, array_bool},
    BINARY_OPERATORS(BINARY_SLOTS) UNARY_OPERATORS(UNARY_SLOT){0, NULL}};

/* The type stays mutable, as ferry/_methods.py adds to it. */
PyType_Spec array_spec = {
    "ferry.Array", sizeof(array_object), 0,
    Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
