#include "ops/sort/steps.h"

static size_t element_bytes(const fyi_sorting *s) {
    return fy_dtype_size(fyi_dtype_of(s->now.values));
}

int fyi_bits_for(uint64_t greatest) {
    int bits = 0;
    while (bits < 64 && greatest >> bits)
        bits++;
    return bits;
}

fy_status fyi_sort_allocate(const fyi_sorting *s, const fy_dims *shape, fyi_sorted *result) {
    *result = (fyi_sorted){fyi_empty(s->operation, s->device, fyi_dtype_of(s->now.values), shape)};
    if (result->values && s->arguments.positions)
        result->positions = fyi_empty(s->operation, s->device, FY_I64, shape);
    bool made = s->arguments.positions ? result->positions : result->values;
    return made ? FY_OK : fyi_last_failure();
}

void fyi_sort_addresses(fyi_address *addresses, fyi_sorted elements) {
    addresses[0] = fyi_address_of(elements.values);
    addresses[1] = elements.positions ? fyi_address_of(elements.positions) : addresses[0];
}

fyi_kernel_call fyi_sort_call(const fyi_sorting *s, const char *file, const char *entry) {
    return (fyi_kernel_call){.file = file,
                             .entry = entry,
                             .dtype = fyi_unsigned_type(element_bytes(s)),
                             FYI_ARGUMENTS(sort_arguments, &s->arguments),
                             .group_size = s->group_size};
}

fy_status fyi_sort_fit_group(const fyi_sorting *s, fyi_kernel_call call, int pointers,
                             size_t *size) {
    if (call.local_bytes > s->device->capabilities.local_bytes && *size > 1) {
        *size /= 2;
        return FY_OK;
    }
    for (int i = 0; i < pointers; i++)
        call.addresses[i] = fyi_address_of(s->now.values);
    return fyi_kernel_group_size(s->device, &call, size);
}

fy_status fyi_sort_step(fyi_sorting *s, fyi_kernel_call call, int64_t groups, int64_t length) {
    fy_dims shape = *fyi_shape_of(s->now.values);
    shape.values[shape.count - 1] = length;
    if (!s->next.values || fy_dim(s->next.values, -1) != length)
        FYI_TRY(fyi_sort_allocate(s, &shape, &s->next));
    fyi_sort_addresses(call.addresses, s->now);
    fyi_sort_addresses(call.addresses + 2, s->next);
    call.groups = groups;
    FYI_TRY(fyi_kernel_run(s->device, &call));
    fyi_sorted used = s->now_is_input ? (fyi_sorted){0} : s->now;
    s->now = s->next;
    s->next = used;
    s->now_is_input = false;
    s->arguments.length = length;
    s->arguments.positions = s->now.positions ? SORT_GIVEN_POSITIONS : SORT_NO_POSITIONS;
    return FY_OK;
}

int fyi_sort_narrow_keys(fyi_sorting *s, uint64_t lowest, uint64_t highest) {
    sort_order *order = &s->arguments.order;
    uint64_t all = UINT64_MAX >> (64 - 8 * element_bytes(s));
    uint64_t keys[2] = {(lowest ^ order->flip) & all, (highest ^ order->flip) & all};
    order->least = keys[0] < keys[1] ? keys[0] : keys[1];
    return fyi_bits_for((highest - lowest) | 1);
}

int fyi_sort_key_bits(fyi_sorting *s) {
    if (!fyi_is_bounded(s->values))
        return 8 * (int)element_bytes(s);
    return fyi_sort_narrow_keys(s, (uint64_t)s->values.lowest, (uint64_t)s->values.highest);
}
