/* Between tensors and host memory, and between devices. */
#include "tensor/transfer.h"

#include "device/queue.h"
#include "tensor/element.h"
#include "tensor/handle.h"
#include "tensor/interval.h"
#include "tensor/pin.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

fy_status fyi_check_host_bytes(const char *operation, const fy_tensor *x, const void *data,
                               size_t bytes) {
    if (!fyi_present(operation, x))
        return fyi_last_failure();
    if (bytes != (size_t)fy_nbytes(x))
        return fyi_fail(FY_ERR_SHAPE, "%s: shape %s of %s takes %" PRId64 " bytes, not %zu",
                        operation, FYI_DIMS_TEXT(fyi_shape_of(x)), fy_dtype_name(fyi_dtype_of(x)),
                        fy_nbytes(x), bytes);
    if (!data && bytes > 0)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the data pointer is NULL", operation);
    return FY_OK;
}

bool fyi_are_clean_bools(const void *data, size_t count) {
    const unsigned char *bytes = data;
    unsigned char seen = 0;
    for (size_t i = 0; i < count; i++)
        seen |= bytes[i];
    return seen <= 1;
}

/* Into contiguous memory that is ready to be written. Kernels rely on a bool being 0 or 1. */
static fy_status upload(fy_tensor *x, const unsigned char *data, size_t bytes) {
    if (fyi_dtype_of(x) != FY_BOOL || fyi_are_clean_bools(data, bytes)) {
        FYI_TRY(fyi_queue_write(fyi_device_of(x), fyi_address_of(x), data, bytes));
        fyi_note_upload(x, data);
        return FY_OK;
    }
    unsigned char *clean = fyi_allocate(bytes);
    if (!clean)
        return FY_ERR_MEMORY;
    for (size_t i = 0; i < bytes; i++)
        clean[i] = data[i] != 0;
    fy_status status = fyi_queue_write(fyi_device_of(x), fyi_address_of(x), clean, bytes);
    free(clean);
    return status;
}

fy_tensor *fy_from_host(fy_device *device, fy_dtype dtype, fy_dims shape, const void *data) {
    fy_tensor *x = fyi_empty("from_host", device, dtype, &shape);
    size_t bytes = x ? (size_t)fy_nbytes(x) : 0;
    if (x && fyi_check_host_bytes("from_host", x, data, bytes) == FY_OK &&
        upload(x, data, bytes) == FY_OK)
        return x;
    fy_free(x);
    return NULL;
}

fy_status fy_write(fy_tensor *x, const void *data, size_t bytes) {
    FYI_TRY(fyi_check_host_bytes("write", x, data, bytes));
    if (fyi_layout_is_contiguous(fyi_layout_of(x)) || fyi_is_read_only(x)) {
        FYI_TRY(fyi_write_begin("write", x, true));
        return fyi_write_end(x, upload(x, data, bytes));
    }
    fy_scope scope = fy_scope_begin();
    return fyi_finish_status(
        scope, fy_assign(x, fy_from_host(fyi_device_of(x), fyi_dtype_of(x), fy_shape(x), data)));
}

fy_status fy_read(const fy_tensor *x, void *data, size_t bytes) {
    FYI_TRY(fyi_check_host_bytes("read", x, data, bytes));
    bool is_element = fyi_shape_of(x)->count == 0 && !fyi_is_weak(x);
    fyi_element element;
    bool is_known = false;
    if (is_element)
        FYI_TRY(fyi_read_known(x, &element, &is_known));
    if (is_known) {
        memcpy(data, element.bytes, bytes);
        return FY_OK;
    }
    fy_tensor *packed = is_element ? fyi_stored_element(x) : fyi_contiguous(x, FY_DEFAULT_TYPE);
    if (!packed)
        return fyi_last_failure();
    fy_status status = fyi_queue_read(fyi_device_of(packed), fyi_address_of(packed), data, bytes);
    fy_free(packed);
    return status;
}

static fy_tensor *wrap_host(const char *operation, fy_dtype dtype, const fyi_layout *layout,
                            const void *data, size_t bytes) {
    fyi_foreign_memory memory = {.memory = (void *)data, .bytes = bytes};
    return fyi_wrap(operation, fy_device_get("cpu"), dtype, layout, &memory);
}

/* The caller's strided memory as a tensor on "cpu", for the length of one call. */
static fy_tensor *wrap_strided(const char *operation, const fy_tensor *x, const void *data,
                               size_t bytes, const fy_dims *strides) {
    if (!fyi_present(operation, x) || fyi_dims_check(operation, "strides", strides) != FY_OK)
        return NULL;
    const fy_dims *shape = fyi_shape_of(x);
    if (strides->count != shape->count)
        return fyi_fail_null(FY_ERR_SHAPE, "%s: strides %s do not match shape %s", operation,
                             FYI_DIMS_TEXT(strides), FYI_DIMS_TEXT(shape));
    size_t size = fy_dtype_size(fyi_dtype_of(x));
    uint64_t room = data ? (bytes < INT64_MAX ? bytes : INT64_MAX) / size : 0;
    fyi_layout layout = {*shape};
    bool fits = fy_size(x) == 0 || room-- > 0;
    for (int64_t axis = 0; axis < shape->count && fits && fy_size(x) > 0; axis++) {
        uint64_t steps = (uint64_t)shape->values[axis] - 1;
        int64_t stride = steps > 0 ? strides->values[axis] : 0;
        uint64_t distance = stride < 0 ? 0 - (uint64_t)stride : (uint64_t)stride;
        fits = distance == 0 || steps <= room / distance;
        room -= steps * distance;
        layout.strides[axis] = stride;
        layout.offset += fits && stride < 0 ? (int64_t)(steps * distance) : 0;
    }
    if (!fits)
        return fyi_fail_null(FY_ERR_SHAPE,
                             "%s: shape %s of %s with strides %s reaches beyond %zu bytes",
                             operation, FYI_DIMS_TEXT(shape), fy_dtype_name(fyi_dtype_of(x)),
                             FYI_DIMS_TEXT(strides), data ? bytes : 0);
    if ((uintptr_t)data % fy_dtype_size(fyi_real_type(fyi_dtype_of(x))) != 0)
        return fyi_fail_null(FY_ERR_ARGUMENT, "%s: the address %p is not aligned for %s", operation,
                             data, fy_dtype_name(fyi_dtype_of(x)));
    return wrap_host(operation, fyi_dtype_of(x), &layout, data, bytes);
}

fy_status fy_read_strided(const fy_tensor *x, void *data, size_t bytes, fy_dims strides) {
    fyi_recorder *recorder = fyi_is_live(x) ? fyi_recorder_on(fyi_device_of(x)) : NULL;
    if (recorder)
        return fyi_recorder_refuse_answer(recorder, "read_strided");
    fy_scope scope = fy_scope_begin();
    fy_tensor *host = wrap_strided("read_strided", x, data, bytes, &strides);
    if (!host)
        return fyi_finish_status(scope, fyi_last_failure());
    return fyi_finish_status(scope, fy_assign(host, fy_to(x, fyi_device_of(host))));
}

fy_status fy_write_strided(fy_tensor *x, const void *data, size_t bytes, fy_dims strides) {
    fy_scope scope = fy_scope_begin();
    fy_tensor *host = wrap_strided("write_strided", x, data, bytes, &strides);
    if (!host)
        return fyi_finish_status(scope, fyi_last_failure());
    /* The caller's memory may be gone by the time of a replay. */
    if (fyi_queue_is_recording(fy_device_of(host))) {
        fyi_recorder *recorder = fyi_recorder_swap(NULL);
        host = fy_copy(host);
        fyi_recorder_swap(recorder);
    }
    return fyi_finish_status(scope,
                             fy_assign(x, fyi_device_of(x) && fyi_device_of(x) != fy_device_of(host)
                                              ? fy_to(host, fyi_device_of(x))
                                              : host));
}

static fy_tensor *cross(const fy_tensor *x, fy_device *device, fy_dtype dtype) {
    fy_tensor *source = fyi_contiguous(x, dtype);
    fyi_recorder *recorder = source ? fyi_recorder_on(device) : NULL;
    if (recorder && (recorder->depends_on_others || !fyi_device_of(x)->capabilities.host_memory)) {
        fyi_recorder_refuse(
            recorder, "to",
            "a replay does not see what another device holds by then; move the tensor first");
        return NULL;
    }
    fy_tensor *copy = source ? fyi_empty("to", device, dtype, fyi_shape_of(x)) : NULL;
    if (!copy || fyi_queue_move(device, fyi_address_of(copy), fyi_device_of(source),
                                fyi_address_of(source), (size_t)fy_nbytes(copy)) != FY_OK)
        return NULL;
    fyi_note_move(copy, source);
    return copy;
}

static bool holds(const fy_device *device, fy_dtype dtype) {
    return device->capabilities.fp64 || !fyi_needs_fp64(dtype);
}

fy_tensor *fy_to_as(const fy_tensor *x, fy_device *device, fy_dtype dtype) {
    if (!fyi_present("to", x))
        return NULL;
    dtype = dtype == FY_DEFAULT_TYPE ? fyi_dtype_of(x) : dtype;
    if (fyi_check_new("to", device, &dtype, fyi_shape_of(x)) != FY_OK ||
        fyi_check_cast("to", fyi_dtype_of(x), dtype) != FY_OK)
        return NULL;
    if (fyi_is_weak(x))
        return fyi_convert("to", x, device, dtype, fyi_shape_of(x));
    if (fyi_device_of(x) == device)
        return fy_astype(x, dtype);
    /* Where both sides can cast, the narrower type travels. */
    bool cast_first =
        !holds(device, fyi_dtype_of(x)) ||
        (holds(fyi_device_of(x), dtype) && fy_dtype_size(dtype) < fy_dtype_size(fyi_dtype_of(x)));
    fy_scope scope = fy_scope_begin();
    fy_tensor *moved = cross(x, device, cast_first ? dtype : fyi_dtype_of(x));
    return fyi_finish(scope,
                      moved && fyi_dtype_of(moved) != dtype ? fy_astype(moved, dtype) : moved);
}

fy_tensor *fy_to(const fy_tensor *x, fy_device *device) {
    return fy_to_as(x, device, FY_DEFAULT_TYPE);
}

static fy_dtype default_type_for(fy_dtype dtype) {
    if (!fyi_is_inexact(dtype))
        return dtype;
    return fyi_kind_of(dtype) == FYI_KIND_REAL ? fy_default_float()
                                               : fyi_complex_type(fy_default_float());
}

fy_tensor *fy_to_default(const fy_tensor *x) {
    return fyi_present("to_default", x)
               ? fy_to_as(x, fy_device_current(), default_type_for(fyi_dtype_of(x)))
               : NULL;
}

fy_tensor *fy_from_host_default(fy_dtype dtype, fy_dims shape, const void *data) {
    if (fyi_dtype_resolve("from_host_default", &dtype) != FY_OK)
        return NULL;
    if (default_type_for(dtype) == dtype)
        return fy_from_host(fy_device_current(), dtype, shape, data);
    fy_scope scope = fy_scope_begin();
    return fyi_finish(scope, fy_to_default(fy_from_host(fy_device_get("cpu"), dtype, shape, data)));
}
