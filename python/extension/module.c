/* The module ferry._core, and its errors. */
#include "binding.h"

PyTypeObject *array_type;
PyTypeObject *ndarray_type;
PyObject *device_error;
package_hooks hooks;

static PyObject *exception_for(fy_status status) {
    switch (status) {
    case FY_ERR_ARGUMENT:
    case FY_ERR_SHAPE:
    case FY_ERR_FORMAT:
    case FY_ERR_NUMERIC:
        return PyExc_ValueError;
    case FY_ERR_TYPE:
        return PyExc_TypeError;
    case FY_ERR_INDEX:
        return PyExc_IndexError;
    case FY_ERR_OVERFLOW:
        return PyExc_OverflowError;
    case FY_ERR_DEVICE:
        return device_error;
    case FY_ERR_MEMORY:
        return PyExc_MemoryError;
    case FY_ERR_IO:
        return PyExc_OSError;
    default:
        return PyExc_RuntimeError;
    }
}

/* OSError's constructor picks the subclass for the number. */
static PyObject *raise_system_error(void) {
    PyObject *arguments =
        Py_BuildValue("iN", fy_error_errno(), PyUnicode_FromFormat("%s", fy_error_message()));
    if (arguments)
        PyErr_SetObject(PyExc_OSError, arguments);
    Py_XDECREF(arguments);
    return NULL;
}

PyObject *raise_error(void) {
    if (fy_error_code() == FY_ERR_INTERRUPTED)
        return raise_interruption();
    if (fy_error_errno() != 0)
        return raise_system_error();
    return PyErr_Format(exception_for(fy_error_code()), "%s", fy_error_message());
}

bool keep_dtypes(PyObject *dtypes, PyObject **table) {
    for (int dtype = FY_BOOL; dtype <= FY_C128; dtype++) {
        table[dtype] = PySequence_GetItem(dtypes, dtype - FY_BOOL);
        if (!table[dtype])
            return false;
    }
    return true;
}

static PyObject *set_hooks(PyObject *self, PyObject *arguments) {
    PyObject *dtypes;
    if (!PyArg_ParseTuple(arguments, "OOOOOOOO", &dtypes, &hooks.find_dtype, &hooks.operand,
                          &hooks.operator_operand, &hooks.in_place_operand, &hooks.host_operand,
                          &hooks.values, &hooks.compare))
        return NULL;
    /* The tuple keeps the functions for the life of the process. */
    Py_INCREF(arguments);
    return keep_dtypes(dtypes, hooks.dtypes) ? Py_NewRef(Py_None) : NULL;
}

#define HOOKS                                                                                 \
    "dtypes, find_dtype, operand, operator_operand, in_place_operand, host_operand, values, " \
    "compare, /"

static PyMethodDef module_functions[] = {PLAIN_ENTRY(set_hooks, METH_VARARGS, HOOKS){NULL}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "ferry._core",
                                 "The C library, for the package's own use.", -1, module_functions};

static bool populate(PyObject *module) {
    fy_set_delay_notice(release_on_notice);
#define TABLE(name) name##_functions,
    PyMethodDef *tables[] = {TABLES(TABLE)};
    for (size_t i = 0; i < sizeof tables / sizeof tables[0]; i++)
        if (PyModule_AddFunctions(module, tables[i]) < 0)
            return false;
    array_type = (PyTypeObject *)PyType_FromSpec(&array_spec);
    if (!array_type || PyModule_AddType(module, array_type) < 0)
        return false;
    ndarray_type = (PyTypeObject *)PyType_FromSpecWithBases(&ndarray_spec, (PyObject *)array_type);
    if (!ndarray_type || PyModule_AddType(module, ndarray_type) < 0)
        return false;
    PyObject *bases = PyTuple_Pack(2, PyExc_ValueError, PyExc_RuntimeError);
    if (!bases)
        return false;
    device_error = PyErr_NewExceptionWithDoc(
        "ferry.DeviceError", "No such device, or operands on different devices.", bases, NULL);
    Py_DECREF(bases);
    return PyModule_AddObjectRef(module, "DeviceError", device_error) == 0;
}

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void) {
    PyObject *module = PyModule_Create(&definition);
    if (module && !populate(module))
        Py_CLEAR(module);
    return module;
}
