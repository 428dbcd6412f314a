/* What the files of the extension share. No scope owns an array's handle.
 * Py_RETURN_NONE is avoided: newer headers leave out the reference that 3.10 needs. */
#ifndef FERRY_PYTHON_BINDING_H
#define FERRY_PYTHON_BINDING_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <ferry/ferry.h>

#include <string.h>

typedef enum place {
    UNKNOWN_PLACE,
    SMALL_ON_CPU,
    LARGE_ON_CPU,
    SMALL_ON_DRIVER,
    LARGE_ON_DRIVER
} place;

typedef struct array_object {
    PyObject base;
    fy_tensor *tensor; /* NULL while `known` has the value (known.h) */
    fy_known known;
    int rank;
    PyObject *weak_references;
    PyObject *shape; /* once it has been asked for */
    /* Of an ndarray that is a view or has had one: a weak reference to the array that they all come
     * from. A strong one would have a pending array computed in full. */
    PyObject *owner;
    /* The first two remember the answers of place_of and is_at_hand. */
    place place;
    bool is_at_hand;
    bool of_light;  /* all its operands were light */
    bool is_scalar; /* a 0-d ndarray where NumPy gives a scalar, which `+=` does not change */
} array_object;

extern PyTypeObject *array_type;
extern PyTypeObject *ndarray_type;
extern PyObject *device_error;

/* What the Python half of the package hands over as it is imported. */
typedef struct package_hooks {
    PyObject *dtypes[FY_C128 + 1];
    PyObject *find_dtype; /* (anything) -> DType */
    /* ferry/_operands.py describes these. */
    PyObject *operand;
    PyObject *operator_operand;
    PyObject *in_place_operand;
    PyObject *host_operand;
    PyObject *values;
    PyObject *compare;
} package_hooks;

extern package_hooks hooks;

/* What an ndarray gives as its dtype; NULL until ferry.numpy is imported. */
extern PyObject *numpy_dtypes[FY_C128 + 1];

/* Fills a table by fy_dtype from a sequence of the 15 types, for the life of the process. */
bool keep_dtypes(PyObject *dtypes, PyObject **table);

static inline bool is_ndarray(PyObject *object) {
    return Py_TYPE(object) == ndarray_type;
}

static inline bool is_array(PyObject *object) {
    return Py_TYPE(object) == array_type || is_ndarray(object);
}

static inline bool is_scalar(PyObject *object) {
    return is_ndarray(object) && ((array_object *)object)->is_scalar;
}

/* Turns a result that nothing else has seen into an ndarray. It passes on what is no Array. */
static inline PyObject *as_ndarray(PyObject *result, bool may_be_scalar) {
    if (!result || !is_array(result))
        return result;
    Py_INCREF((PyObject *)ndarray_type);
    Py_DECREF((PyObject *)Py_TYPE(result));
    Py_SET_TYPE(result, ndarray_type);
    ((array_object *)result)->is_scalar = may_be_scalar && ((array_object *)result)->rank == 0;
    return result;
}

/* The same for each item of a tuple, which may be NULL. */
PyObject *as_ndarrays(PyObject *tuple);

/* What is computed from an ndarray is one too. `second` may be NULL. */
static inline PyObject *result_like(PyObject *result, PyObject *first, PyObject *second) {
    return is_ndarray(first) || (second && is_ndarray(second)) ? as_ndarray(result, true) : result;
}

/* Notes the owner of a new ndarray, which may be NULL, if it is a view of `source`. That of a
 * scalar becomes a copy. */
PyObject *with_owner(PyObject *result, PyObject *source);

/* So is another version of it: a view, a copy or a cast. */
static inline PyObject *version_like(PyObject *result, PyObject *source) {
    return is_ndarray(source) ? with_owner(as_ndarray(result, is_scalar(source)), source) : result;
}

fy_tensor *give_tensor(array_object *array);

/* The first call for an array needs the GIL. It gives NULL only if memory has run out, and the
 * library passes that error on. */
static inline fy_tensor *tensor_of(PyObject *array) {
    fy_tensor *tensor = ((array_object *)array)->tensor;
    return tensor ? tensor : give_tensor((array_object *)array);
}

static inline int rank_of(PyObject *array) {
    return ((array_object *)array)->rank;
}

static inline fy_dtype dtype_of(PyObject *array) {
    const array_object *self = (array_object *)array;
    return self->tensor ? fy_dtype_of(self->tensor) : self->known.dtype;
}

/* Raises the thread's last Ferry error, and returns NULL. */
PyObject *raise_error(void);

/* An object with no axes, which lacks its tensor or its value. */
array_object *array_allocate(void);
void array_dealloc(PyObject *self);

/* Takes a new handle, which may be NULL, out of the scope of a suspended call. */
fy_tensor *outside_scopes(fy_tensor *tensor);

/* These own what they are given, and raise for NULL. */
PyObject *array_from(fy_tensor *tensor);
PyObject *arrays_from(size_t count, fy_tensor **tensors);
PyObject *handle_from(void *pointer, const char *name, PyCapsule_Destructor destructor);

PyObject *tuple_from_dims(fy_dims dims);

/* These raise when they fail. None stands for the current device, and for FY_DEFAULT_TYPE. */
bool parse_dims(PyObject *object, fy_dims *dims);
bool parse_dtype(PyObject *object, fy_dtype *dtype);
fy_device *parse_device(PyObject *object);

/* Raises, and returns NULL. */
PyObject *refuse_count(size_t expected, Py_ssize_t count);

/* A new reference to `object` as an Array, or NotImplemented. Numbers become weak scalars, and
 * `hook` converts anything else. `peer` is the Array that it meets, or NULL. */
PyObject *as_operand(PyObject *object, PyObject *peer, PyObject *hook);

/* The same, with a TypeError in place of NotImplemented. */
PyObject *require_operand(PyObject *object, PyObject *peer, PyObject *hook);

/* A new reference to `object` as an Array whose values are about to become `dtype`, which may be
 * FY_DEFAULT_TYPE. Numbers must fit that type. `where` is an Array, a device or None. */
PyObject *require_values(PyObject *object, PyObject *where, fy_dtype dtype);

/* A weak scalar, for the caller to free, if `object` is exactly a float or an integer of 64 bits.
 * Otherwise NULL, with no exception. */
fy_tensor *plain_number(PyObject *object);

/* Whether `object` is an Array, or a number that a weak scalar holds exactly. */
bool is_exact_operand(PyObject *object);

/* A number as a double, from which one more rounding gives the nearest value of `dtype`. */
double double_for(PyObject *number, fy_dtype dtype);

enum {
    MOST_SMALL_ELEMENTS = 16384
};

bool is_cpu(const fy_device *device);

/* For the calls after which the current device may be a default that is yet to be found. */
void forget_current_device(void);

/* While the main thread is without the GIL, its long calls run Python's signal handlers, and stop
 * if one raises an exception. */
PyThreadState *release_gil(void);
void regain_gil(PyThreadState *thread);

/* release_gil, put off until the library gives notice of a delay, which it does to the second. It
 * is for the calls that fy_set_delay_notice names, and no Python code may run before regain_gil. */
PyThreadState *release_if_delayed(void);
void release_on_notice(void);

/* Raises what stopped the call that has failed with FY_ERR_INTERRUPTED, and returns NULL. */
PyObject *raise_interruption(void);

/* The calls in whose middle Python code runs: a signal handler or a solver's function. They may
 * have scopes open. */
extern int suspended_calls;

/* These work out the answers of the functions that follow. */
place find_place(PyObject *array);
bool find_is_at_hand(PyObject *array);

static inline place place_of(PyObject *array) {
    place known = ((array_object *)array)->place;
    return known ? known : find_place(array);
}

/* Whether the array has few elements and is on "cpu", where releasing the GIL would cost more than
 * a call on it. */
static inline bool is_small(PyObject *array) {
    return place_of(array) == SMALL_ON_CPU;
}

/* Whether the array is on "cpu" and takes little work to read. Even one element may be a view of
 * something large and pending. */
static inline bool is_at_hand(PyObject *array) {
    return ((array_object *)array)->is_at_hand || find_is_at_hand(array);
}

/* A small result of light operands is light itself, pending or not. */
static inline bool is_light(PyObject *array) {
    return is_small(array) && is_at_hand(array);
}

static inline bool has_one_element(PyObject *array) {
    return rank_of(array) == 0 || fy_size(tensor_of(array)) == 1;
}

/* array_from, for a result whose operands may all be light. */
static inline PyObject *result_from(fy_tensor *tensor, bool of_light) {
    PyObject *result = array_from(tensor);
    if (result)
        ((array_object *)result)->of_light = of_light;
    return result;
}

static inline PyThreadState *release_unless_small(PyObject *array) {
    return is_small(array)                      ? NULL
           : place_of(array) == SMALL_ON_DRIVER ? release_if_delayed()
                                                : release_gil();
}

/* Regains the GIL unless `thread` is NULL, and delivers the log. */
void reacquire(PyThreadState *thread);

/* Passes the library's queued messages to the Python callback. */
void deliver_log(void);

typedef union argument {
    fy_tensor *tensor;
    fy_dims dims;
    fy_dtype dtype;
    int64_t integer;
    uint64_t natural;
    double real;
    void *pointer;
    const char *text;
    struct {
        size_t count;
        void *items;
    } list;
} argument;

enum {
    MOST_ARGUMENTS = 26
};

typedef struct library_call {
    argument values[MOST_ARGUMENTS];
    PyObject *kept[2 * MOST_ARGUMENTS];
    int kept_count;
    PyThreadState *thread;
    bool has_ndarray;
} library_call;

/* Converts the arguments and releases the GIL. There is a letter for each:
 *   t tensor     o tensor or None   l tensors   d dims       x axes, or None for all
 *   y dtype      v device           b bool      a int        i int64_t    u uint64_t
 *   f double     s text or None     S texts     p address    B bytes
 *   g generator  k kernel           m timer     F file       w tensor to write
 *   Z binary sparse tensor          R CSR matrix             r recording  T transfer
 *   e elements to be stored as the call's dtype on its device, or else in its first argument
 *   h tensor that may stay on the host      H such tensors
 *   c integer, clipped to the range of Py_ssize_t
 * After a leading "!" it keeps the GIL if the device is "cpu" and the operands are light, for a
 * call that never takes long then. */
bool begin_call(library_call *call, const char *letters, PyObject *const *objects,
                Py_ssize_t count);

/* Takes the GIL back and drops the arguments. It raises unless `succeeded`, which it returns. */
bool end_call(library_call *call, bool succeeded);

/* end_call, and then the result, which they own. */
PyObject *end_with_array(library_call *call, fy_tensor *result);
PyObject *end_with_arrays(library_call *call, fy_status status, size_t count, fy_tensor **results);

#define TENSOR(n) call.values[n].tensor
#define GIVEN(n) (TENSOR(n) ? fy_given(TENSOR(n)) : (fy_optional){0})
#define DIMS(n) call.values[n].dims
#define INTEGER(n) call.values[n].integer
#define NATURAL(n) call.values[n].natural
#define REAL(n) call.values[n].real
#define TEXT(n) call.values[n].text
#define POINTER(n) call.values[n].pointer
#define LENGTH(n) call.values[n].list.count
#define ITEMS(n) call.values[n].list.items
#define LIST(n) LENGTH(n), ITEMS(n)
#define INT(n) ((int)INTEGER(n))
#define FLAG(n) (INTEGER(n) != 0)
#define DTYPE(n) call.values[n].dtype
#define DEVICE(n) ((fy_device *)POINTER(n))

#define OPTIONS(Type, ...) (&(Type){sizeof(Type), __VA_ARGS__})

#define BINDING(name) \
    static PyObject *bound_##name(PyObject *self, PyObject *const *objects, Py_ssize_t count)

#define BEGIN_CALL(letters)                          \
    library_call call;                               \
    if (!begin_call(&call, letters, objects, count)) \
    return NULL

/* A table's rows are (result, name, letters, parameters, expression). The letters are begin_call's,
 * the parameters are as Python lists them, and the result is one of these. */
#define RETURN_ARRAY(expression) return end_with_array(&call, expression)
#define RETURN_VERSION(expression) \
    return version_like(end_with_array(&call, expression), objects[0])
#define RETURN_ARRAYS(length, expression) \
    fy_tensor *results[length];           \
    return end_with_arrays(&call, expression, length, results)
#define RETURN_PAIR(expression) RETURN_ARRAYS(2, expression)
#define RETURN_STATUS(expression) \
    return end_call(&call, (expression) == FY_OK) ? Py_NewRef(Py_None) : NULL
#define RETURN_NOTHING(expression) RETURN_STATUS(((expression), FY_OK))
#define RETURN_VALUE(Type, convert, expression) \
    Type result = expression;                   \
    end_call(&call, true);                      \
    return convert(result)
#define RETURN_BOOL(expression) RETURN_VALUE(bool, PyBool_FromLong, expression)
#define RETURN_NATURAL(expression) RETURN_VALUE(uint64_t, PyLong_FromUnsignedLongLong, expression)
#define RETURN_TEXT(expression) RETURN_VALUE(const char *, PyUnicode_FromString, expression)
#define RETURN_HANDLE(name, destructor, expression) \
    void *result = expression;                      \
    return end_call(&call, result != NULL) ? handle_from(result, name, destructor) : NULL
#define RETURN_DEVICE(expression) RETURN_HANDLE("ferry.device", NULL, expression)

/* For the calls that work like snprintf. */
#define RETURN_PRINTED(expression)         \
    size_t capacity = 4096;                \
    char *text = NULL;                     \
    int64_t length = 0;                    \
    do {                                   \
        free(text);                        \
        capacity += (size_t)length;        \
        text = malloc(capacity);           \
        length = text ? (expression) : 0;  \
    } while (length >= (int64_t)capacity); \
    return end_with_text(&call, text, length)

/* Ends the call and frees `text`. */
PyObject *end_with_text(library_call *call, char *text, int64_t length);

/* destroy_NAME, for a capsule that owns a handle. */
#define DEFINE_DESTRUCTOR(name, function)                        \
    static void destroy_##name(PyObject *capsule) {              \
        function(PyCapsule_GetPointer(capsule, "ferry." #name)); \
    }

#define DEFINE_ROW(result, name, letters, parameters, ...) \
    BINDING(name) {                                        \
        BEGIN_CALL(letters);                               \
        RETURN_##result((__VA_ARGS__));                    \
    }
#define REDUCTION(X, name) \
    X(ARRAY, name, "!txb", "x, axes, keepdims, /", fy_##name(TENSOR(0), DIMS(1), FLAG(2)))

/* The start of a docstring, from which Python takes the signature. _core.pyi repeats it. */
#define SIGNATURE(name, parameters) #name "($module, " parameters ")\n--\n\n"
#define DOCUMENTED_ENTRY(name, parameters, doc)                       \
    {#name, (PyCFunction)(void (*)(void))bound_##name, METH_FASTCALL, \
     SIGNATURE(name, parameters) doc},
#define ENTRY(name, parameters) DOCUMENTED_ENTRY(name, parameters, "")
#define ROW_ENTRY(result, name, letters, parameters, ...) ENTRY(name, parameters)
#define PLAIN_ENTRY(name, convention, parameters) \
    {#name, name, convention, SIGNATURE(name, parameters)},

/* Each is NAME_functions, which a file defines and the module takes in. */
/* clang-format off */
#define TABLES(X)                                                                          \
    X(dtype) X(device) X(exchange) X(transfer) X(thread) X(log) X(ndarray) X(filter)       \
    X(basic) X(elementwise) X(sort) X(index) X(shape) X(statistics) X(matmul) X(linalg)    \
    X(resample)                                                                            \
    X(labels)                                                                              \
    X(random) X(fft) X(conv) X(sparse) X(io) X(interop) X(user) X(parallel) X(runtime)     \
    X(signal) X(morphology) X(iterative) X(nn)
/* clang-format on */
#define DECLARE_TABLE(name) extern PyMethodDef name##_functions[];
TABLES(DECLARE_TABLE)

extern PyType_Spec array_spec;
extern PyType_Spec ndarray_spec;

/* Elements in host memory, which `owner` keeps alive. */
typedef struct host_elements {
    PyObject *owner;
    void *data;
    fy_dtype dtype;
    bool read_only;
    bool is_strided; /* or else row-major, and `strides` is not set */
    int64_t size;
    fy_dims shape;
    int64_t strides[FY_MAX_RANK];
} host_elements;

/* Whether `object` is exactly a list, a tuple or one of Python's numbers. */
bool is_plain_value(PyObject *object);

/* Lays a plain value out for a cast to `*dtype`, which it chooses if that is FY_DEFAULT_TYPE. The
 * caller gets a reference to the owner. False with no exception if a list holds something else. */
bool describe_lists(PyObject *object, fy_dtype *dtype, host_elements *elements);

/* Drops a reference, on any thread. */
void release_owner(void *owner);

typedef fy_tensor *(*unary_function)(const fy_tensor *);
typedef fy_tensor *(*binary_function)(const fy_tensor *, const fy_tensor *);

PyObject *apply_unary(unary_function function, PyObject *x);

/* NotImplemented for an operand that `hook` refuses. */
PyObject *apply_binary(binary_function function, PyObject *hook, PyObject *left, PyObject *right);

/* The same for Py_LT and its relatives. */
PyObject *apply_comparison(int comparison, PyObject *hook, PyObject *left, PyObject *right);

PyObject *array_get(PyObject *self, PyObject *key);
int array_set(PyObject *self, PyObject *key, PyObject *value);
PyObject *array_item(PyObject *self, PyObject *unused);
PyObject *array_tolist(PyObject *self, PyObject *unused);

#endif
