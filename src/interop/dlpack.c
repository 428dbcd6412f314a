/* DLPack import and export, as wrapping and pinning. */
#include "interop/dlpack.h"

#include "interop/devices.h"
#include "interop/share.h"
#include "tensor/pin.h"

#include <stdlib.h>
#include <string.h>

typedef struct DLManagedTensorVersioned versioned;
typedef struct DLManagedTensor legacy;

static uint8_t code_of(fy_dtype dtype) {
    static const uint8_t codes[] = {
        [FYI_KIND_BOOL] = FYI_DL_BOOL,       [FYI_KIND_SIGNED] = FYI_DL_INT,
        [FYI_KIND_UNSIGNED] = FYI_DL_UINT,   [FYI_KIND_REAL] = FYI_DL_FLOAT,
        [FYI_KIND_COMPLEX] = FYI_DL_COMPLEX,
    };
    return dtype == FY_BF16 ? (uint8_t)FYI_DL_BFLOAT : codes[fyi_kind_of(dtype)];
}

static fy_status type_of(const char *operation, const fyi_dl_tensor *tensor, fy_dtype *dtype) {
    for (int candidate = FY_BOOL; candidate < FYI_DTYPE_COUNT; candidate++) {
        *dtype = (fy_dtype)candidate;
        if (tensor->code == code_of(*dtype) && tensor->bits == 8 * fy_dtype_size(*dtype) &&
            tensor->lanes == 1)
            return FY_OK;
    }
    return fyi_fail(FY_ERR_TYPE,
                    "%s: Ferry has no type with DLPack's code %d, %d bits and %d lanes", operation,
                    tensor->code, tensor->bits, tensor->lanes);
}

/* `wrapping` has the release, and the producer's read-only flag. */
static fy_tensor *import(const char *operation, const fyi_dl_tensor *tensor,
                         const fy_dlpack_import_options *given, fy_wrap_options wrapping) {
    fy_dlpack_import_options options;
    fy_dtype dtype;
    if (fyi_options_read(operation, given, &options, sizeof options) != FY_OK ||
        type_of(operation, tensor, &dtype) != FY_OK)
        return NULL;
    if (tensor->rank < 0)
        return fyi_fail_null(FY_ERR_SHAPE, "%s: the tensor has %d axes", operation,
                             (int)tensor->rank);
    fy_device *device =
        fyi_device_for_dlpack(operation, tensor->device_type, tensor->device_id, tensor->data);
    wrapping.strides = tensor->strides;
    wrapping.byte_offset = tensor->byte_offset < SIZE_MAX ? (size_t)tensor->byte_offset : SIZE_MAX;
    wrapping.read_only |= options.read_only;
    wrapping.immutable = options.immutable;
    fy_dims shape = fy_dims_from((size_t)tensor->rank, tensor->shape);
    return fyi_wrap_native(operation, device, dtype, &shape, tensor->data, &wrapping);
}

static fy_tensor *refuse_missing(const char *operation, bool has_slot) {
    return fyi_fail_null(FY_ERR_ARGUMENT, "%s: the DLPack tensor is NULL%s", operation,
                         has_slot ? "; one can be imported only once" : "");
}

static void delete_versioned(void *context) {
    versioned *managed = context;
    if (managed->deleter)
        managed->deleter(managed);
}

static void delete_legacy(void *context) {
    legacy *managed = context;
    if (managed->deleter)
        managed->deleter(managed);
}

fy_tensor *fy_from_dlpack(versioned **managed, const fy_dlpack_import_options *options) {
    const char *operation = "from_dlpack";
    if (!managed || !*managed)
        return refuse_missing(operation, managed != NULL);
    versioned *source = *managed;
    unsigned major = source->major;
    if (major != FYI_DL_MAJOR_VERSION) {
        *managed = NULL;
        delete_versioned(source);
        return fyi_fail_null(FY_ERR_ARGUMENT,
                             "%s: the tensor is of DLPack %u; Ferry reads DLPack %d", operation,
                             major, FYI_DL_MAJOR_VERSION);
    }
    fy_wrap_options wrapping = {.read_only = (source->flags & FYI_DL_READ_ONLY) != 0,
                                .release = delete_versioned,
                                .context = source};
    fy_tensor *x = import(operation, &source->tensor, options, wrapping);
    if (x)
        *managed = NULL;
    return x;
}

fy_tensor *fy_from_dlpack_legacy(legacy **managed, const fy_dlpack_import_options *options) {
    const char *operation = "from_dlpack_legacy";
    if (!managed || !*managed)
        return refuse_missing(operation, managed != NULL);
    fy_wrap_options wrapping = {.release = delete_legacy, .context = *managed};
    fy_tensor *x = import(operation, &(*managed)->tensor, options, wrapping);
    if (x)
        *managed = NULL;
    return x;
}

/* One allocation holds both forms, and all that they point to. */
typedef struct exported {
    versioned current;
    legacy old;
    fy_dims shape;
    fy_dims strides;
    fy_tensor *pinned;
} exported;

static void end_export(exported *record) {
    if (record->pinned)
        fyi_unpin(record->pinned);
    free(record);
}

static void end_versioned(versioned *managed) {
    end_export(managed->manager);
}

static void end_legacy(legacy *managed) {
    end_export(managed->manager);
}

static fyi_dl_tensor describe(exported *record, const fy_tensor *x,
                              const fy_native_memory *native) {
    fy_native_device place = fyi_native_device(fyi_device_of(x));
    record->shape = fy_shape(x);
    record->strides = fy_strides(x);
    /* Some consumers take no negative stride, even one that no index can use. */
    for (int64_t axis = 0; axis < record->shape.count; axis++)
        if (record->shape.values[axis] == 1 || fy_size(x) == 0)
            record->strides.values[axis] = fyi_abs(record->strides.values[axis]);
    fyi_dl_tensor tensor = {
        .data = native->memory,
        .device_type = (int32_t)place.api,
        .device_id = place.index,
        .rank = (int32_t)record->shape.count,
        .code = code_of(fyi_dtype_of(x)),
        .bits = (uint8_t)(8 * fy_dtype_size(fyi_dtype_of(x))),
        .lanes = 1,
        .shape = record->shape.values,
        .strides = record->strides.values,
        .byte_offset = native->byte_offset,
    };
    /* Several consumers ignore or refuse an offset, so it is added in wherever it can be. */
    if (tensor.data && fyi_has_pointers(fyi_device_of(x))) {
        tensor.data = (char *)tensor.data + native->byte_offset;
        tensor.byte_offset = 0;
    }
    return tensor;
}

static exported *export_tensor(const char *operation, const fy_tensor *x,
                               const fy_dlpack_export_options *given) {
    fy_dlpack_export_options options;
    if (!fyi_present(operation, x) ||
        fyi_options_read(operation, given, &options, sizeof options) != FY_OK)
        return NULL;
    exported *record = fyi_allocate_zeroed(1, sizeof *record);
    if (!record)
        return NULL;
    fy_scope scope = fy_scope_begin();
    fy_native_memory native;
    record->pinned = fyi_pin_memory(operation, options.copy ? fy_copy(x) : x, &native);
    fyi_finish(scope, NULL);
    if (!record->pinned ||
        (!options.no_wait && fy_synchronize(fyi_device_of(record->pinned)) != FY_OK)) {
        end_export(record);
        return NULL;
    }
    fyi_dl_tensor tensor = describe(record, record->pinned, &native);
    uint64_t flags =
        (native.read_only ? FYI_DL_READ_ONLY : 0) | (options.copy ? FYI_DL_IS_COPIED : 0);
    record->current = (versioned){
        FYI_DL_MAJOR_VERSION, FYI_DL_MINOR_VERSION, record, end_versioned, flags, tensor};
    record->old = (legacy){tensor, record, end_legacy};
    return record;
}

versioned *fy_to_dlpack(const fy_tensor *x, const fy_dlpack_export_options *options) {
    exported *record = export_tensor("to_dlpack", x, options);
    return record ? &record->current : NULL;
}

legacy *fy_to_dlpack_legacy(const fy_tensor *x, const fy_dlpack_export_options *options) {
    exported *record = export_tensor("to_dlpack_legacy", x, options);
    if (record && (record->current.flags & FYI_DL_READ_ONLY)) {
        end_export(record);
        return fyi_fail_null(FY_ERR_ARGUMENT,
                             "to_dlpack_legacy: the tensor is read-only, which the legacy form "
                             "cannot say; use the versioned form, or export a copy");
    }
    return record ? &record->old : NULL;
}
