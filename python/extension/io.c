/* Files and printing. */
#include "binding.h"

DEFINE_DESTRUCTOR(file, fy_file_close)

#define RETURN_FILE(made) RETURN_HANDLE("ferry.file", destroy_file, made)

#define FUNCTIONS(X)                                                             \
    X(FILE, file_open, "s", "path, /", fy_file_open(TEXT(0)))                    \
    X(FILE, file_map, "s", "path, /", fy_file_map(TEXT(0)))                      \
    X(ARRAY, file_read, "Fvs", "file, device, name, /",                          \
      fy_file_read(POINTER(0), DEVICE(1), TEXT(2)))                              \
    X(ARRAY, file_read_rows, "Fvsii", "file, device, name, start, stop, /",      \
      fy_file_read_rows(POINTER(0), DEVICE(1), TEXT(2), INTEGER(3), INTEGER(4))) \
    X(PRINTED, format, "t", "x, /", fy_format(TENSOR(0), text, capacity))

FUNCTIONS(DEFINE_ROW)

BINDING(save) {
    BEGIN_CALL("sSlabSS");
    if (LENGTH(1) != LENGTH(2) || LENGTH(5) != LENGTH(6)) {
        end_call(&call, true);
        return PyErr_Format(PyExc_ValueError, "save: there are not as many names as values");
    }
    fy_save_options options = {sizeof options, (fy_file_format)INT(3), FLAG(4), LIST(5), ITEMS(6)};
    RETURN_STATUS(fy_save_members(TEXT(0), ITEMS(1), LIST(2), &options));
}

static PyObject *number_from(const fy_metadata_value *value) {
    if (value->dtype == FY_BOOL)
        return PyBool_FromLong((long)value->integer);
    if (value->dtype == FY_F32 || value->dtype == FY_F64)
        return PyFloat_FromDouble(value->real);
    return value->dtype == FY_U64 ? PyLong_FromUnsignedLongLong((uint64_t)value->integer)
                                  : PyLong_FromLongLong(value->integer);
}

static PyObject *metadata_at(const fy_file *file, const char *key, fy_dims position) {
    fy_metadata_value value = {sizeof value};
    if (fy_file_metadata(file, key, position, &value) != FY_OK)
        return raise_error();
    if (value.kind == FY_METADATA_NUMBER)
        return number_from(&value);
    if (value.kind == FY_METADATA_STRING)
        return PyUnicode_DecodeUTF8(value.text, (Py_ssize_t)value.length, "surrogateescape");
    PyObject *list = PyList_New((Py_ssize_t)value.length);
    int64_t *index = &position.values[position.count++];
    for (*index = 0; list && *index < (int64_t)value.length; ++*index) {
        PyObject *item = metadata_at(file, key, position);
        if (!item || PyList_SetItem(list, (Py_ssize_t)*index, item) < 0)
            Py_CLEAR(list);
    }
    return list;
}

BINDING(file_info) {
    BEGIN_CALL("F");
    fy_file_properties info = {sizeof info};
    if (!end_call(&call, fy_file_info(POINTER(0), &info) == FY_OK))
        return NULL;
    PyObject *metadata = PyDict_New();
    for (size_t i = 0; metadata && i < info.metadata_count; i++) {
        PyObject *value = metadata_at(POINTER(0), info.metadata_keys[i], FY_NO_DIMS);
        if (!value || PyDict_SetItemString(metadata, info.metadata_keys[i], value) < 0)
            Py_CLEAR(metadata);
        Py_XDECREF(value);
    }
    return Py_BuildValue("inN", (int)info.format, (Py_ssize_t)info.member_count, metadata);
}

BINDING(file_member) {
    BEGIN_CALL("Fu");
    fy_member_properties info = {sizeof info};
    if (!end_call(&call, fy_file_member_info(POINTER(0), (size_t)NATURAL(1), &info) == FY_OK))
        return NULL;
    PyObject *dtype = info.dtype == FY_DEFAULT_TYPE ? Py_None : hooks.dtypes[info.dtype];
    return Py_BuildValue("sONz", info.name, dtype, tuple_from_dims(info.shape), info.unsupported);
}

#define OTHER_ENTRIES                                                     \
    ENTRY(save, "path, names, arrays, format, compress, keys, values, /") \
    ENTRY(file_info, "file, /")                                           \
    ENTRY(file_member, "file, index, /")

PyMethodDef io_functions[] = {FUNCTIONS(ROW_ENTRY) OTHER_ENTRIES{NULL}};
