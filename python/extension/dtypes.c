/* Questions about types, and the default float. */
#include "binding.h"

#define FUNCTIONS(X)                                                              \
    X(DTYPE, result_type, "l", "operands, /", fy_result_type(LIST(0), &dtype))    \
    X(DTYPE, default_float, "", "/", dtype = fy_default_float(), FY_OK)           \
    X(STATUS, set_default_float, "y", "dtype, /", fy_set_default_float(DTYPE(0))) \
    X(BOOL, can_cast, "yy", "source, target, /", fy_can_cast(DTYPE(0), DTYPE(1))) \
    X(BOOL, isdtype, "ya", "dtype, kinds, /", fy_isdtype(DTYPE(0), (unsigned)INT(1)))

#define RETURN_DTYPE(expression) \
    fy_dtype dtype;              \
    return end_call(&call, (expression) == FY_OK) ? Py_NewRef(hooks.dtypes[dtype]) : NULL

FUNCTIONS(DEFINE_ROW)

BINDING(finfo) {
    BEGIN_CALL("y");
    fy_float_limits limits = {sizeof limits};
    if (!end_call(&call, fy_finfo(DTYPE(0), &limits) == FY_OK))
        return NULL;
    return Py_BuildValue("iddddO", limits.bits, limits.eps, limits.max, limits.min,
                         limits.smallest_normal, hooks.dtypes[limits.dtype]);
}

BINDING(iinfo) {
    BEGIN_CALL("y");
    fy_integer_limits limits = {sizeof limits};
    if (!end_call(&call, fy_iinfo(DTYPE(0), &limits) == FY_OK))
        return NULL;
    return Py_BuildValue("iKLO", limits.bits, limits.max, limits.min, hooks.dtypes[limits.dtype]);
}

#define OTHER_ENTRIES        \
    ENTRY(finfo, "dtype, /") \
    ENTRY(iinfo, "dtype, /")

PyMethodDef dtype_functions[] = {FUNCTIONS(ROW_ENTRY) OTHER_ENTRIES{NULL}};
