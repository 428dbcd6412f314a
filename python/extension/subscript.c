/* x[key] and x[key] = value, by NumPy's rules. */
#include "known.h"

enum {
    MOST_PARTS = 2 * FY_MAX_RANK + 1
};

typedef enum part_kind {
    PART_INTEGER,
    PART_SLICE,
    PART_NEW_AXIS,
    PART_ELLIPSIS,
    PART_ARRAY
} part_kind;

typedef struct key_part {
    part_kind kind;
    int width; /* the axes of x that it stands for */
    Py_ssize_t start;
    Py_ssize_t stop;
    Py_ssize_t step;
    fy_tensor *array; /* owned */
} key_part;

/* Slices and new axes make a view, in which arrays then pick along `axes`. */
typedef struct selection {
    key_part parts[MOST_PARTS];
    int part_count;
    bool has_arrays;
    const fy_tensor *view;
    fy_tensor *owned_view;
    fy_dims axes;
    fy_tensor *indices[MOST_PARTS];
} selection;

static bool is_mask(const fy_tensor *x) {
    return fy_dtype_of(x) == FY_BOOL;
}

static inline bool is_position(PyObject *object, int64_t *position) {
    int overflow = 0;
    if (!PyLong_CheckExact(object))
        return is_array(object) && known_integer(object, position);
    *position = PyLong_AsLongLongAndOverflow(object, &overflow);
    return !overflow;
}

static bool parse_integer_part(PyObject *object, key_part *part) {
    part->kind = PART_INTEGER;
    int64_t position;
    part->start = is_position(object, &position) && position == (Py_ssize_t)position
                      ? (Py_ssize_t)position
                      : PyNumber_AsSsize_t(object, PyExc_IndexError);
    return part->start != -1 || !PyErr_Occurred();
}

static bool parse_array_part(PyObject *object, key_part *part) {
    const fy_tensor *array = tensor_of(object);
    bool usable = fy_isdtype(fy_dtype_of(array), FY_KIND_BOOL | FY_KIND_INTEGRAL);
    if (!usable && fy_size(array) > 0) {
        PyErr_Format(PyExc_IndexError, "an index array holds integers or bools, not %S",
                     hooks.dtypes[fy_dtype_of(array)]);
        return false;
    }
    if (fy_ndim(array) == 0 && !is_mask(array))
        return parse_integer_part(object, part);
    part->kind = PART_ARRAY;
    part->width = is_mask(array) ? fy_ndim(array) : 1;
    if (part->width == 0)
        part->array = fy_reshape(array, FY_DIMS(1));
    else
        part->array = usable ? fy_retain(array) : fy_astype(array, FY_I64);
    return part->array || raise_error();
}

static bool parse_plain_part(PyObject *object, key_part *part) {
    *part = (key_part){.width = 1};
    if (PyBool_Check(object)) {
        bool truth = object == Py_True;
        *part = (key_part){.kind = PART_ARRAY};
        part->array = fy_from_host(fy_device_get("cpu"), FY_BOOL, FY_DIMS(1), &truth);
        return part->array || raise_error();
    }
    if (PySlice_Check(object)) {
        part->kind = PART_SLICE;
        return PySlice_Unpack(object, &part->start, &part->stop, &part->step) == 0;
    }
    if (PyLong_CheckExact(object) || PyLong_Check(object))
        return parse_integer_part(object, part);
    if (is_array(object))
        return known_integer(object, &(int64_t){0}) ? parse_integer_part(object, part)
                                                    : parse_array_part(object, part);
    *part = (key_part){.kind = object == Py_None ? PART_NEW_AXIS : PART_ELLIPSIS};
    return object == Py_None || object == Py_Ellipsis;
}

static bool parse_part(PyObject *object, key_part *part) {
    if (parse_plain_part(object, part))
        return true;
    if (PyErr_Occurred())
        return false;
    /* Indices on the host are checked without waiting for the device. */
    PyObject *converted = PyObject_CallFunctionObjArgs(hooks.host_operand, object, Py_None, NULL);
    if (converted == Py_NotImplemented && PyIndex_Check(object)) {
        Py_DECREF(converted);
        converted = PyNumber_Index(object);
    }
    if (!converted && PyErr_ExceptionMatches(PyExc_TypeError)) {
        PyErr_Clear();
        return PyErr_Format(PyExc_IndexError,
                            "an index holds integers or bools, and this %R does not",
                            Py_TYPE(object));
    }
    bool parsed = converted && parse_plain_part(converted, part);
    Py_XDECREF(converted);
    if (!parsed && !PyErr_Occurred())
        PyErr_Format(PyExc_IndexError,
                     "an index is an integer, a slice, None, ... or an array, not %R",
                     Py_TYPE(object));
    return parsed;
}

static bool parse_key(selection *chosen, PyObject *key) {
    bool several = PyTuple_CheckExact(key) || PyTuple_Check(key);
    Py_ssize_t count = several ? PyTuple_Size(key) : 1;
    if (count > MOST_PARTS)
        return PyErr_Format(PyExc_IndexError, "%zd indices are too many", count);
    key_part *ellipsis = NULL;
    int width = 0;
    for (int i = 0; i < count; i++) {
        key_part *part = &chosen->parts[i];
        if (!parse_part(several ? PyTuple_GetItem(key, i) : key, part))
            return false;
        chosen->part_count++;
        chosen->has_arrays |= part->kind == PART_ARRAY;
        width += part->width;
        if (part->kind == PART_ELLIPSIS && ellipsis)
            return PyErr_Format(PyExc_IndexError, "an index can have only one \"...\"");
        if (part->kind == PART_ELLIPSIS)
            ellipsis = part;
    }
    int rank = fy_ndim(chosen->view);
    if (width > rank)
        return PyErr_Format(PyExc_IndexError, "%d indices are too many for %d axes", width, rank);
    if (ellipsis)
        ellipsis->width = rank - width;
    return true;
}

/* After a failure the view is NULL, which fails every later step and keeps the error. */
static void replace_view(selection *chosen, fy_tensor *view) {
    fy_free(chosen->owned_view);
    chosen->view = chosen->owned_view = view;
}

static fy_range range_of(const key_part *part) {
    if (part->kind == PART_INTEGER)
        return (fy_range){part->start};
    /* FY_OPEN is also what Python clips a huge negative bound to. */
    return (fy_range){part->start == FY_OPEN ? FY_OPEN + 1 : part->start,
                      part->stop == FY_OPEN ? FY_OPEN + 1 : part->stop, part->step};
}

/* Arrays with anything between them put their result first, even across an empty "...". */
static void move_picked_axes_first(selection *chosen, fy_dims picked) {
    fy_dims front = {picked.count};
    for (int i = 0, next = 0; i < picked.count; i++) {
        front.values[i] = i;
        if (next < chosen->axes.count && chosen->axes.values[next] == picked.values[i])
            chosen->axes.values[next++] = i;
    }
    replace_view(chosen, fy_moveaxis(chosen->view, picked, front));
}

/* Needs no GIL. */
static void make_view(selection *chosen) {
    fy_dims picked;
    picked.count = 0;
    int axis = 0;
    int last_array = -1;
    bool apart = false;
    for (int i = 0; i < chosen->part_count && chosen->view; i++) {
        key_part *part = &chosen->parts[i];
        if (part->kind == PART_INTEGER && !chosen->has_arrays) {
            replace_view(chosen, fy_select(chosen->view, axis, part->start));
            continue;
        }
        int width = part->width;
        if (part->kind == PART_SLICE) {
            fy_range range = range_of(part);
            replace_view(chosen, fy_slice(chosen->view, axis, range.start, range.stop, range.step));
        } else if (part->kind != PART_ELLIPSIS && width == 0) {
            replace_view(chosen, fy_expand_dims(chosen->view, FY_DIMS(axis)));
            width = 1;
        }
        if (chosen->view && (part->kind == PART_INTEGER || part->kind == PART_ARRAY)) {
            if (part->kind == PART_INTEGER)
                part->array = fy_int(part->start);
            apart |= last_array >= 0 && last_array != i - 1;
            last_array = i;
            chosen->indices[chosen->axes.count] = part->array;
            chosen->axes.values[chosen->axes.count++] = axis;
            for (int covered = 0; covered < width; covered++)
                picked.values[picked.count++] = axis + covered;
        }
        axis += width;
    }
    if (apart)
        move_picked_axes_first(chosen, picked);
}

static bool is_leading_mask(const selection *chosen) {
    return chosen->axes.count == 1 && chosen->axes.values[0] == 0 && is_mask(chosen->indices[0]);
}

static fy_tensor *read_selection(selection *chosen) {
    if (is_leading_mask(chosen))
        return fy_take_masked(chosen->view, chosen->indices[0]);
    if (chosen->has_arrays)
        return fy_gather(chosen->view, chosen->axes, (size_t)chosen->axes.count, chosen->indices,
                         FY_INDEX_CHECK);
    fy_tensor *view = chosen->owned_view;
    chosen->owned_view = NULL;
    return view ? view : fy_retain(chosen->view);
}

static fy_status write_selection(const selection *chosen, const fy_tensor *values) {
    fy_tensor *view = (fy_tensor *)chosen->view;
    if (is_leading_mask(chosen))
        return fy_put_masked(view, chosen->indices[0], values);
    if (chosen->has_arrays)
        return fy_scatter(view, chosen->axes, (size_t)chosen->axes.count, chosen->indices, values,
                          FY_INDEX_CHECK);
    return fy_assign(view, values);
}

static void end_selection(selection *chosen) {
    fy_free(chosen->owned_view);
    for (int i = 0; chosen->has_arrays && i < chosen->part_count; i++)
        fy_free(chosen->parts[i].array);
}

/* Needs end_selection only if it succeeds. */
static bool begin_selection(selection *chosen, const fy_tensor *x, PyObject *key) {
    chosen->part_count = 0;
    chosen->has_arrays = false;
    chosen->view = x;
    chosen->owned_view = NULL;
    chosen->axes.count = 0;
    if (parse_key(chosen, key))
        return true;
    end_selection(chosen);
    return false;
}

static PyThreadState *release_to_write(const fy_tensor *view) {
    return fy_size(view) > MOST_SMALL_ELEMENTS ? release_gil() : release_if_delayed();
}

static PyObject *get_element(PyObject *self, int count, const int64_t *indices) {
    fy_known value;
    if (fy_known_at(tensor_of(self), (size_t)count, indices, &value))
        return result_like(array_from_known(&value), self, NULL);
    PyThreadState *thread = is_at_hand(self) ? NULL : release_if_delayed();
    fy_tensor *element = fy_element(tensor_of(self), (size_t)count, indices);
    if (thread)
        reacquire(thread);
    return result_like(result_from(element, place_of(self) <= LARGE_ON_CPU), self, NULL);
}

/* An integer for every axis, and nothing else, gives a value. */
static bool names_element(const selection *chosen, int64_t *indices) {
    if (chosen->part_count != fy_ndim(chosen->view))
        return false;
    for (int i = 0; i < chosen->part_count; i++) {
        if (chosen->parts[i].kind != PART_INTEGER)
            return false;
        indices[i] = chosen->parts[i].start;
    }
    return true;
}

static PyObject *view_from(fy_tensor *view, PyObject *self, bool of_array_at_hand) {
    PyObject *result = array_from(view);
    if (result)
        ((array_object *)result)->is_at_hand = of_array_at_hand;
    return is_ndarray(self) ? with_owner(as_ndarray(result, false), self) : result;
}

static PyObject *get_selection(PyObject *self, selection *chosen) {
    int64_t indices[FY_MAX_RANK];
    if (names_element(chosen, indices))
        return get_element(self, chosen->part_count, indices);
    /* A view takes no work, and never waits. */
    PyThreadState *thread = chosen->has_arrays ? release_gil() : NULL;
    make_view(chosen);
    fy_tensor *result = read_selection(chosen);
    reacquire(thread);
    if (!result && chosen->has_arrays && fy_error_code() == FY_ERR_SHAPE)
        return PyErr_Format(PyExc_IndexError, "%s", fy_error_message());
    return view_from(result, self, !thread && is_at_hand(self));
}

typedef enum key_kind {
    ELEMENT_KEY, /* an integer at hand for every axis */
    RANGES_KEY,  /* such integers and slices */
    OTHER_KEY,
    BAD_KEY
} key_kind;

/* The commonest keys, which need none of the general rules. */
typedef struct plain_key {
    int count;
    int64_t indices[FY_MAX_RANK];
    fy_range ranges[FY_MAX_RANK];
} plain_key;

static inline key_kind parse_plain_key(PyObject *key, int rank, plain_key *plain) {
    bool several = PyTuple_CheckExact(key);
    if ((several ? Py_SIZE(key) : 1) > rank)
        return OTHER_KEY;
    plain->count = several ? (int)Py_SIZE(key) : 1;
    key_kind kind = plain->count == rank ? ELEMENT_KEY : RANGES_KEY;
    for (int axis = 0; axis < plain->count; axis++) {
        PyObject *object = several ? PyTuple_GetItem(key, axis) : key;
        key_part part;
        part.kind = PART_SLICE;
        if (is_position(object, &plain->indices[axis])) {
            plain->ranges[axis] = (fy_range){plain->indices[axis]};
        } else if (!PySlice_Check(object)) {
            return OTHER_KEY;
        } else if (PySlice_Unpack(object, &part.start, &part.stop, &part.step) == 0) {
            plain->ranges[axis] = range_of(&part);
            kind = RANGES_KEY;
        } else {
            return BAD_KEY;
        }
    }
    return kind;
}

static fy_tensor *view_of(PyObject *self, const plain_key *plain) {
    return fy_subscript(tensor_of(self), (size_t)plain->count, plain->ranges);
}

static fy_tensor *take_rows(const fy_tensor *x, const fy_tensor *indices) {
    return fy_take(x, indices, 0, FY_INDEX_CHECK);
}

PyObject *array_get(PyObject *self, PyObject *key) {
    int rank = rank_of(self);
    plain_key plain;
    key_kind kind = parse_plain_key(key, rank, &plain);
    if (kind == ELEMENT_KEY)
        return get_element(self, rank, plain.indices);
    if (kind != OTHER_KEY)
        return kind == RANGES_KEY ? view_from(view_of(self, &plain), self, is_at_hand(self)) : NULL;
    if (rank > 0 && is_array(key) && rank_of(key) == 1 && dtype_of(key) == FY_I64)
        return result_like(apply_binary(take_rows, hooks.operand, self, key), self, NULL);
    selection chosen;
    if (!begin_selection(&chosen, tensor_of(self), key))
        return NULL;
    PyObject *result = get_selection(self, &chosen);
    end_selection(&chosen);
    return result;
}

static bool assign_element(PyObject *self, const int64_t *indices, const fy_tensor *values) {
    PyThreadState *thread = release_if_delayed();
    fy_status status = fy_assign_element(tensor_of(self), (size_t)rank_of(self), indices, values);
    reacquire(thread);
    return status == FY_OK || raise_error();
}

static bool assign_to_ranges(PyObject *self, const plain_key *plain, const fy_tensor *values) {
    fy_tensor *view = view_of(self, plain);
    PyThreadState *thread = release_to_write(view);
    fy_status status = fy_assign(view, values);
    reacquire(thread);
    bool done = status == FY_OK || raise_error();
    fy_free(view);
    return done;
}

static bool assign_to_key(PyObject *self, PyObject *key, const fy_tensor *values) {
    const fy_tensor *x = tensor_of(self);
    selection chosen;
    if (!begin_selection(&chosen, x, key))
        return false;
    make_view(&chosen);
    PyThreadState *thread = chosen.has_arrays ? release_gil() : release_to_write(chosen.view);
    fy_status status = write_selection(&chosen, values);
    reacquire(thread);
    bool done = status == FY_OK || raise_error();
    end_selection(&chosen);
    return done;
}

int array_set(PyObject *self, PyObject *key, PyObject *value) {
    if (!value) {
        PyErr_SetString(PyExc_TypeError, "the elements of an array cannot be deleted");
        return -1;
    }
    plain_key plain;
    key_kind kind = parse_plain_key(key, rank_of(self), &plain);
    if (kind == BAD_KEY)
        return -1;
    /* A float must fit an integer type, which the library does not ask of it. */
    bool is_plain = is_array(value) || PyLong_CheckExact(value) || dtype_of(self) >= FY_F16;
    fy_known room;
    const fy_known *known = kind == ELEMENT_KEY && is_plain ? known_of(value, &room) : NULL;
    if (known && fy_known_assign(tensor_of(self), (size_t)plain.count, plain.indices, known))
        return 0;
    fy_tensor *number = is_plain ? plain_number(value) : NULL;
    PyObject *array = number ? NULL : require_values(value, self, dtype_of(self));
    if (!number && !array)
        return -1;
    const fy_tensor *values = number ? number : tensor_of(array);
    bool done = kind == ELEMENT_KEY  ? assign_element(self, plain.indices, values)
                : kind == RANGES_KEY ? assign_to_ranges(self, &plain, values)
                                     : assign_to_key(self, key, values);
    fy_free(number);
    Py_XDECREF(array);
    return done ? 0 : -1;
}
