/* The iterative solvers, whose operators and monitor may be Python's functions. */
#include "binding.h"

/* The first exception, which ends the solve and is raised after it. */
typedef struct raised {
    PyObject *type;
    PyObject *value;
    PyObject *traceback;
} raised;

typedef struct callback {
    PyObject *function;
    raised *exception;
} callback;

/* The function gets its own version of `x`, or None, and then `number` if there is one. With
 * `product`, it must give an Array. */
static fy_status call_back(const callback *c, const fy_tensor *x, const double *number,
                           fy_tensor **product) {
    PyGILState_STATE state = PyGILState_Ensure();
    suspended_calls++;
    PyObject *array = x ? as_ndarray(array_from(fy_copy(x)), false) : Py_NewRef(Py_None);
    PyObject *result = !array   ? NULL
                       : number ? PyObject_CallFunction(c->function, "Od", array, *number)
                                : PyObject_CallFunctionObjArgs(c->function, array, NULL);
    if (result && product && is_array(result))
        *product = fy_scope_adopt(fy_retain(tensor_of(result)));
    else if (result && product)
        PyErr_SetString(PyExc_TypeError, "an operator must give a Ferry array");
    PyErr_Fetch(&c->exception->type, &c->exception->value, &c->exception->traceback);
    Py_XDECREF(array);
    Py_XDECREF(result);
    suspended_calls--;
    PyGILState_Release(state);
    return c->exception->type ? fy_error_set(FY_ERR_ARGUMENT, "a function raised an exception")
                              : FY_OK;
}

static fy_tensor *multiply(const fy_tensor *x, void *context) {
    fy_tensor *product = NULL;
    return call_back(context, x, NULL, &product) == FY_OK ? product : NULL;
}

static fy_status monitor(const fy_tensor *x, double residual, void *context) {
    return call_back(context, x, &residual, NULL);
}

/* The context's object is None, a CSR matrix, an Array or a function. */
static fy_operator operator_of(callback *c) {
    if (c->function == Py_None)
        return (fy_operator){0};
    if (PyCapsule_IsValid(c->function, "ferry.csr"))
        return fy_operator_csr(PyCapsule_GetPointer(c->function, "ferry.csr"));
    return is_array(c->function) ? fy_operator_dense(tensor_of(c->function))
                                 : fy_operator_function(multiply, c);
}

enum {
    CALLBACKS = 3
};

BINDING(solve_iteratively) {
    const char *letters = "btoffii";
    if ((size_t)count != CALLBACKS + strlen(letters))
        return refuse_count(CALLBACKS + strlen(letters), count);
    raised exception = {0};
    callback callbacks[] = {
        {objects[0], &exception}, {objects[1], &exception}, {objects[2], &exception}};
    fy_operator a = operator_of(&callbacks[0]);
    fy_operator preconditioner = operator_of(&callbacks[1]);
    library_call call;
    if (!begin_call(&call, letters, objects + CALLBACKS, count - CALLBACKS))
        return NULL;
    fy_iterative_options options = {sizeof options,
                                    GIVEN(2),
                                    preconditioner,
                                    REAL(3),
                                    REAL(4),
                                    INTEGER(5),
                                    INTEGER(6),
                                    .monitor = objects[2] == Py_None ? NULL : monitor,
                                    .monitor_context = &callbacks[2]};
    fy_iterative_report report = {sizeof report};
    fy_tensor *x;
    (FLAG(0) ? fy_cg : fy_gmres)(a, TENSOR(1), &x, &report, &options);
    PyObject *solution = end_with_array(&call, x);
    if (exception.type)
        PyErr_Restore(exception.type, exception.value, exception.traceback);
    return solution ? Py_BuildValue("NiLd", solution, (int)report.ending, (long long)report.steps,
                                    report.residual)
                    : NULL;
}

PyMethodDef iterative_functions[] = {
    ENTRY(solve_iteratively, "a, preconditioner, monitor, is_cg, b, start, relative, absolute, "
                             "max_steps, restart, /"){NULL}};
