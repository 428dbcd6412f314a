#include "tensor/object.h"

#include "tensor/handle.h"

void *fyi_object_handle(const fyi_object_type *type, void *object) {
    if (!object)
        return NULL;
    fyi_record *record = fyi_record_new();
    if (!record) {
        type->destroy(object);
        return NULL;
    }
    /* With a type, one that is cast to a tensor does no more harm than a scalar would. */
    *record =
        (fyi_record){.dtype = FY_BOOL, .slot = record->slot, .object_type = type, .object = object};
    return fyi_record_open(record);
}

void *fyi_object_of(const char *operation, const fyi_object_type *type, const void *handle) {
    if (!fyi_handle_present(operation, handle))
        return NULL;
    const fyi_record *record = fyi_record_of(handle);
    if (record->storage || record->object_type != type)
        return fyi_fail_null(FY_ERR_ARGUMENT, "%s: the handle is not %s", operation, type->name);
    return record->object;
}

void fyi_object_free(const char *operation, const fyi_object_type *type, void *handle) {
    if (handle && fyi_object_of(operation, type, handle))
        fyi_handle_free(operation, fyi_slot_record(handle));
}

void fyi_object_release(fyi_record *record) {
    fyi_record_close(record);
    record->object_type->destroy(record->object);
    fyi_record_free(record);
}
