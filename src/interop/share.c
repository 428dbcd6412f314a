/* Tensors over the memory of others, and the memory of tensors for others. */
#include "interop/share.h"

#include "device/region.h"
#include "device/sharing.h"
#include "tensor/object.h"
#include "tensor/pin.h"

#include <stdlib.h>

#define VECTOR_ALIGNMENT 16
/* Leaves room to add the offset to the reach of the strides. */
#define MAX_REACH_BYTES (PTRDIFF_MAX / 2)

bool fyi_has_pointers(const fy_device *device) {
    return !device->backend->sharing || device->backend->sharing->has_pointers;
}

/* Strides that no index can use are replaced, as producers put anything there. */
static fy_status lay_out(const char *operation, const fy_dims *shape, fy_dtype dtype,
                         const int64_t *strides, fyi_layout *layout) {
    fyi_layout_init(layout, shape);
    if (fyi_shape_size(shape) == 0)
        return FY_OK;
    int64_t room = MAX_REACH_BYTES / (int64_t)fy_dtype_size(dtype);
    for (int64_t i = 0; i < shape->count; i++) {
        int64_t steps = shape->values[i] - 1;
        if (steps == 0)
            continue;
        if (strides)
            layout->strides[i] = strides[i];
        if (layout->strides[i] > room / steps || layout->strides[i] < -(room / steps)) {
            fy_dims shown = fy_dims_from((size_t)shape->count, strides ? strides : layout->strides);
            return fyi_fail(FY_ERR_OVERFLOW, "%s: shape %s with strides %s is too large to address",
                            operation, FYI_DIMS_TEXT(shape), FYI_DIMS_TEXT(&shown));
        }
        room -= steps * fyi_abs(layout->strides[i]);
    }
    return FY_OK;
}

static fy_status check_address(const char *operation, const fy_device *device, fy_dtype dtype,
                               const void *memory, bool is_pointer, size_t byte_offset) {
    if (!memory)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the memory is NULL", operation);
    if (byte_offset > MAX_REACH_BYTES)
        return fyi_fail(FY_ERR_OVERFLOW, "%s: the byte offset %zu is too large", operation,
                        byte_offset);
    size_t alignment =
        fy_dtype_size(device->capabilities.host_memory ? fyi_real_type(dtype) : dtype);
    size_t excess = ((is_pointer ? (uintptr_t)memory : 0) + byte_offset) % alignment;
    if (excess != 0)
        return fyi_fail(FY_ERR_ARGUMENT,
                        "%s: %s elements must be aligned to %zu bytes, and these are off by %zu",
                        operation, fy_dtype_name(dtype), alignment, excess);
    return FY_OK;
}

/* What is owed when Ferry has done with the memory. */
typedef struct loan {
    fy_device *device;
    bool is_unified; /* the memory is the host's, whatever the device */
    void *claimed;   /* NULL unless the backend holds a reference */
    fyi_region *region;
    fyi_lent lent;
} loan;

static void end_loan(void *context) {
    loan *owed = context;
    if (owed->claimed && !fyi_device_is_inherited(owed->device))
        owed->device->backend->sharing->release(owed->claimed);
    fyi_region_end_loan(owed->region, &owed->lent);
    free(owed);
}

/* Turns a claim on host memory into one on the memory through which the device reaches that. */
static fy_status claim_unified(const char *operation, loan *owed, fyi_claim *claim,
                               int64_t *byte_offset) {
    owed->lent.data = (char *)claim->memory + claim->first;
    owed->lent.bytes = (size_t)(claim->end - claim->first);
    fyi_address address;
    FYI_TRY(fyi_region_unified(operation, owed->device, &owed->lent, &owed->region, &address));
    int64_t shift = (int64_t)address.offset - claim->first;
    *claim = (fyi_claim){address.memory, claim->first + shift, claim->end + shift};
    *byte_offset += shift;
    return FY_OK;
}

/* Takes the bytes that a layout with elements reaches, and sets its offset among them. */
static fy_status borrow(const char *operation, loan *owed, fy_dtype dtype, size_t byte_offset,
                        fyi_layout *layout, fyi_foreign_memory *foreign) {
    fy_device *device = owed->device;
    bool has_pointers = fyi_has_pointers(device);
    FYI_TRY(check_address(operation, device, dtype, foreign->memory,
                          has_pointers || owed->is_unified, byte_offset));
    int64_t size = (int64_t)fy_dtype_size(dtype);
    int64_t lowest;
    int64_t highest;
    fyi_layout_span(layout, &lowest, &highest);
    int64_t origin = (int64_t)byte_offset;
    fyi_claim claim = {foreign->memory, origin + lowest * size, origin + (highest + 1) * size};
    if (owed->is_unified)
        FYI_TRY(claim_unified(operation, owed, &claim, &origin));
    const fyi_sharing *sharing = owed->is_unified ? NULL : device->backend->sharing;
    if (sharing)
        FYI_TRY(sharing->claim(operation, device, &claim));
    if (sharing && sharing->release)
        owed->claimed = claim.memory;
    foreign->read_only |= claim.read_only;
    foreign->region = device->backend->host_access ? owed->region : NULL;

    int64_t start = has_pointers ? claim.first : 0;
    foreign->memory = (char *)claim.memory + start;
    foreign->bytes = (size_t)(claim.end - start);
    foreign->aligned = !has_pointers || (uintptr_t)foreign->memory % VECTOR_ALIGNMENT == 0;
    layout->offset = (origin - start) / size;
    return FY_OK;
}

static fy_tensor *wrap_memory(const char *operation, fy_device *device, fy_dtype dtype,
                              const fy_dims *shape, void *memory, bool is_unified,
                              const fy_wrap_options *options) {
    fyi_layout layout;
    if (fyi_check_new(operation, device, &dtype, shape) != FY_OK ||
        lay_out(operation, shape, dtype, options->strides, &layout) != FY_OK)
        return NULL;
    loan *owed = fyi_allocate(sizeof *owed);
    if (!owed)
        return NULL;
    *owed = (loan){device, is_unified,
                   .lent = {.read_only = options->read_only || options->immutable,
                            .release = options->release,
                            .context = options->context}};
    bool has_elements = fyi_shape_size(shape) > 0;
    /* A read that is put off would take the whole allocation when the host has its turn again. */
    bool takes_turns = is_unified && !device->capabilities.host_memory;
    fyi_foreign_memory foreign = {.memory = has_elements ? memory : NULL,
                                  .read_only = owed->lent.read_only,
                                  .immutable = options->immutable && !takes_turns,
                                  .release = end_loan,
                                  .release_context = owed};
    fy_tensor *x = NULL;
    if (!has_elements ||
        borrow(operation, owed, dtype, options->byte_offset, &layout, &foreign) == FY_OK)
        x = fyi_wrap(operation, device, dtype, &layout, &foreign);
    if (!x) {
        owed->lent.release = NULL;
        end_loan(owed);
    }
    return x;
}

fy_tensor *fyi_wrap_native(const char *operation, fy_device *device, fy_dtype dtype,
                           const fy_dims *shape, void *memory, const fy_wrap_options *options) {
    return wrap_memory(operation, device, dtype, shape, memory, false, options);
}

static fy_tensor *wrap(const char *operation, fy_device *device, fy_dtype dtype,
                       const fy_dims *shape, void *memory, bool is_unified,
                       const fy_wrap_options *given) {
    fy_wrap_options options;
    if (!fyi_present(operation, device) ||
        fyi_options_read(operation, given, &options, sizeof options) != FY_OK)
        return NULL;
    return wrap_memory(operation, device, dtype, shape, memory, is_unified, &options);
}

fy_tensor *fy_wrap_host(fy_dtype dtype, fy_dims shape, void *data, const fy_wrap_options *options) {
    return wrap("wrap_host", fy_device_get("cpu"), dtype, &shape, data, false, options);
}

fy_tensor *fy_wrap_unified(fy_device *device, fy_dtype dtype, fy_dims shape, void *data,
                           const fy_wrap_options *options) {
    return wrap("wrap_unified", device, dtype, &shape, data, true, options);
}

fy_tensor *fy_wrap_native(fy_device *device, fy_dtype dtype, fy_dims shape, void *memory,
                          const fy_wrap_options *options) {
    return wrap("wrap_native", device, dtype, &shape, memory, false, options);
}

fy_tensor *fyi_pin_memory(const char *operation, const fy_tensor *x, fy_native_memory *native) {
    fy_tensor *pinned = fyi_pin(operation, x);
    if (!pinned)
        return NULL;
    fyi_address address = fy_size(pinned) > 0 ? fyi_address_of(pinned) : (fyi_address){0};
    *native = (fy_native_memory){sizeof *native, address.memory, address.offset,
                                 fyi_is_read_only(pinned)};
    return pinned;
}

static void end_pin(void *pinned) {
    fyi_unpin(pinned);
}

static const fyi_object_type pin_type = {"a pin", end_pin};

fy_pin *fy_pin_memory(const fy_tensor *x, fy_native_memory *native) {
    fy_native_memory found;
    fy_pin *pin = fyi_object_handle(&pin_type, fyi_pin_memory("pin_memory", x, &found));
    if (pin && fyi_info_write("pin_memory", native, &found, sizeof found) != FY_OK) {
        fy_unpin(pin);
        return NULL;
    }
    return pin;
}

void fy_unpin(fy_pin *pin) {
    fyi_object_free("unpin", &pin_type, pin);
}
