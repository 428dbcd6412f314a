/* One mapping serves a whole file, as a process may have fewer mappings than a file has members. */
#include "io/mapping.h"

#include "tensor/borrow.h"
#include "tensor/pin.h"

#include <stdatomic.h>
#include <stdlib.h>

#define VECTOR_ALIGNMENT 16

struct fyi_mapping {
    char *data;
    size_t bytes;
    atomic_size_t references;
};

/* What one tensor has of it. */
typedef struct part {
    fyi_mapping *mapping;
    char *data;
    size_t bytes;
} part;

fyi_mapping *fyi_mapping_new(const fyi_input *input) {
    if ((size_t)input->size != input->size)
        return fyi_fail_null(FY_ERR_MEMORY, "it is too large to map");
    fyi_mapping *mapping = fyi_allocate(sizeof *mapping);
    char *data = mapping ? fyi_input_map(input) : NULL;
    if (!data) {
        free(mapping);
        return NULL;
    }
    *mapping = (fyi_mapping){data, (size_t)input->size, 1};
    return mapping;
}

void fyi_mapping_release(fyi_mapping *mapping) {
    if (!mapping || atomic_fetch_sub(&mapping->references, 1) > 1)
        return;
    fyi_unmap(mapping->data, mapping->bytes);
    free(mapping);
}

/* Weights that were converted and freed must not stay resident for the sake of the others. */
static void release_part(void *context) {
    part *held = context;
    fyi_mapped_pages_drop(held->data, held->bytes);
    fyi_mapping_release(held->mapping);
    free(held);
}

fy_tensor *fyi_mapping_tensor(fyi_mapping *mapping, uint64_t offset, fy_device *device,
                              fy_dtype dtype, const fy_dims *shape) {
    part *held = fyi_allocate(sizeof *held);
    if (!held)
        return NULL;
    size_t bytes = (size_t)fyi_shape_size(shape) * fy_dtype_size(dtype);
    *held = (part){mapping, mapping->data + offset, bytes};
    atomic_fetch_add(&mapping->references, 1);
    fyi_foreign_memory foreign = {.memory = held->data,
                                  .bytes = bytes,
                                  .aligned = offset % VECTOR_ALIGNMENT == 0,
                                  .immutable = true,
                                  .release = release_part,
                                  .release_context = held};
    fyi_layout layout;
    fyi_layout_init(&layout, shape);
    fy_tensor *x = fyi_wrap("its tensor", device, dtype, &layout, &foreign);
    if (!x)
        release_part(held);
    else if (dtype == FY_BOOL)
        fyi_note_foreign_bools(x);
    return x;
}
