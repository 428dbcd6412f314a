#include "tensor/known.h"

#include "backends.h"
#include "fusion/overwrite.h"
#include "fusion/walk.h"

#include <float.h>

/* Beyond this many round trips, a launch and one trip cost less. */
#define MAX_FETCHES 2
/* The host takes about as long for so many nodes as a device takes to answer. */
#define MAX_ROW_STEPS 8192

fy_tensor *fyi_handle_of_number(fy_device *device, fy_dtype dtype, const fyi_element *element) {
    static const fyi_layout no_axes;
    fyi_node *node = fyi_node_scalar(device, dtype, *element, &no_axes.shape);
    fyi_storage *storage = node ? fyi_storage_new(device, NULL, node) : NULL;
    fyi_node_release(device, node);
    return fyi_handle_new(device, storage, dtype, &no_axes);
}

static inline bool see(fy_device *device, const fyi_buffer *buffer, fy_dtype dtype, int64_t offset,
                       fyi_element *element) {
    size_t size = fy_dtype_size(dtype);
    const unsigned char *seen = fyi_visible(device, buffer, (size_t)offset * size, size);
    if (!seen)
        return false;
    *element = (fyi_element){0};
    fyi_copy_element(element->bytes, seen, size);
    if (dtype == FY_BOOL)
        element->bytes[0] = element->bytes[0] != 0;
    return true;
}

bool fyi_peek(const fyi_record *x, int64_t offset, fyi_element *element) {
    const fyi_node *node = x->storage->node;
    if (x->storage->standing != FYI_REAL)
        return false;
    if (!node)
        return see(x->device, x->storage->buffer, x->dtype, offset, element);
    if (node->dtype != x->dtype)
        return false;
    if (node->action == FYI_SCALAR) {
        *element = node->element;
        return true;
    }
    return node->action == FYI_LOAD &&
           (node->layout.shape.count == 0 || fyi_node_is_stored(node)) &&
           see(x->device, node->buffer, x->dtype, node->layout.offset + offset, element);
}

/* On the bits, which no floating-point mode affects. The lowest binade of normal numbers is left
 * out too, as a result may be flushed before it is rounded up into it. */
static bool is_ordinary_part(uint64_t bits, int width, int fraction) {
    uint64_t magnitude = bits & (UINT64_MAX >> (65 - width));
    uint64_t infinity = (UINT64_MAX >> (65 - width)) >> fraction << fraction;
    return magnitude == 0 || (magnitude >> fraction > 1 && magnitude <= infinity);
}

bool fyi_is_ordinary(fy_dtype dtype, const fyi_element *element) {
    if (fyi_needs_fp64(dtype))
        return is_ordinary_part(element->words[0], 64, DBL_MANT_DIG - 1) &&
               (dtype == FY_F64 || is_ordinary_part(element->words[1], 64, DBL_MANT_DIG - 1));
    if (fyi_is_half(dtype)) {
        uint16_t bits;
        memcpy(&bits, element->bytes, sizeof bits);
        return is_ordinary_part(bits, 16, fyi_digits_of(dtype) - 1);
    }
    uint32_t parts[2];
    memcpy(parts, element->bytes, sizeof parts);
    return !fyi_is_inexact(dtype) ||
           (is_ordinary_part(parts[0], 32, FLT_MANT_DIG - 1) &&
            (dtype == FY_F32 || is_ordinary_part(parts[1], 32, FLT_MANT_DIG - 1)));
}

/* Whether the result follows from IEEE 754's rules or from those of integers. OpenCL leaves a
 * driver some room in dividing f32, and in its square root. What costs no more than an addition
 * rounds once or not at all. */
static bool is_exact(const fy_device *device, fyi_operation operation, fy_dtype dtype) {
    if (!fyi_is_inexact(dtype))
        return true;
    if (fyi_kind_of(dtype) == FYI_KIND_COMPLEX)
        return operation == FYI_OP_real || operation == FYI_OP_imag;
    if (operation == FYI_OP_div || operation == FYI_OP_reciprocal || operation == FYI_OP_sqrt)
        return dtype == FY_F64 || device->capabilities.divides_exactly;
    return fyi_operations[operation].cost == 1;
}

bool fyi_known_cast(const fy_device *device, fy_dtype from, fy_dtype to, fyi_element *element) {
    if (from == to)
        return true;
    bool is_host = device->capabilities.host_memory;
    if (!is_host && !fyi_is_ordinary(from, element))
        return false;
    fyi_number number = fyi_number_from(from, element->bytes);
    *element = fyi_number_as(&number, to);
    return is_host || fyi_is_ordinary(to, element);
}

bool fyi_calculate(const fy_device *device, fyi_operation operation, fy_dtype dtype,
                   const fyi_element *inputs, fyi_element *result) {
    bool is_sure = device->capabilities.host_memory || !fyi_is_inexact(dtype);
    if (!is_sure && !(is_exact(device, operation, dtype) && fyi_is_ordinary(dtype, &inputs[0]) &&
                      (fyi_operations[operation].arity == 1 || fyi_is_ordinary(dtype, &inputs[1]))))
        return false;
    return fyi_host_calculate(operation, dtype, inputs, result) &&
           (is_sure || fyi_is_ordinary(fyi_operation_result(operation, dtype), result));
}

static inline bool number_as(const fyi_number *number, fy_dtype dtype, fyi_element *element) {
    if (number->kind <= FYI_KIND_UNSIGNED && fyi_is_integer(dtype) && number->integer > INT8_MAX &&
        !fyi_number_is_value_of(number, dtype))
        return false;
    *element = fyi_number_as(number, dtype);
    return true;
}

bool fyi_weak_known_as(const fy_known *weak, fy_dtype dtype, fyi_element *element) {
    if (weak->dtype != FY_I64 && weak->dtype != FY_F64)
        return false;
    if (weak->dtype == dtype) {
        *element = (fyi_element){.words = {weak->element[0]}};
        return true;
    }
    fyi_number number = {weak->dtype == FY_I64 ? FYI_KIND_SIGNED : FYI_KIND_REAL, weak->element[0]};
    memcpy(&number.real, weak->element, sizeof number.real);
    return number_as(&number, dtype, element);
}

bool fyi_known_as(const fy_tensor *x, fy_dtype dtype, fyi_element *element) {
    const fyi_record *record = fyi_record_of(x);
    if (record->storage)
        return fyi_peek(record, record->layout.offset, element) &&
               fyi_known_cast(record->device, record->dtype, dtype, element);
    return number_as(FYI_NUMBER(x), dtype, element);
}

static bool can_calculate(const fy_device *device, const fyi_node *node) {
    switch (node->action) {
    case FYI_LOAD:
        return device->capabilities.host_memory || fyi_can_have_window(node->buffer);
    case FYI_APPLY:
        return device->capabilities.host_memory ||
               is_exact(device, node->operation, node->inputs[0]->dtype);
    default:
        return node->action == FYI_SCALAR || node->action == FYI_CAST;
    }
}

/* An element of a leaf that is out of sight. */
typedef struct miss {
    const fyi_node *leaf;
    int64_t offset;
} miss;

static fy_status fetch(fy_device *device, miss unseen) {
    size_t size = fy_dtype_size(unseen.leaf->dtype);
    return fyi_window_fetch(device, unseen.leaf->buffer, (size_t)unseen.offset * size, size);
}

static int64_t offset_in_row(const fyi_layout *layout, int64_t index) {
    int64_t last = layout->shape.count - 1;
    return layout->offset +
           (last >= 0 && layout->shape.values[last] > 1 ? index * layout->strides[last] : 0);
}

/* Gives an element of a walk's last node, which is one row. */
static bool calculate(fy_device *device, const fyi_node_walk *walk, int64_t index,
                      fyi_element *result, miss *unseen) {
    fyi_element values[FYI_MAX_INSTRUCTIONS];
    for (int i = 0; i < walk->count; i++) {
        const fyi_node *node = walk->nodes[i];
        fyi_element inputs[3] = {0};
        for (int k = 0; k < node->input_count; k++)
            inputs[k] = values[node->inputs[k]->slot];
        *result = node->action == FYI_SCALAR ? node->element : inputs[0];
        if (node->action == FYI_LOAD &&
            !see(device, node->buffer, node->dtype, offset_in_row(&node->layout, index), result)) {
            *unseen = (miss){node, offset_in_row(&node->layout, index)};
            return false;
        }
        if (node->action == FYI_CAST &&
            !fyi_known_cast(device, node->inputs[0]->dtype, node->dtype, result))
            return false;
        if (node->action == FYI_APPLY &&
            !fyi_calculate(device, node->operation, node->inputs[0]->dtype, inputs, result))
            return false;
        values[i] = *result;
    }
    return true;
}

/* Walks an expression, and tells whether it is one that the host could calculate. */
static bool walk_node(fy_device *device, fyi_node *root, fyi_node_walk *walk) {
    fyi_walk_begin(walk);
    if (!fyi_walk_add(walk, device, root, 0, 0))
        return false;
    for (int i = 0; i < walk->count; i++)
        if (!can_calculate(device, walk->nodes[i]))
            return false;
    return true;
}

static bool walk_expression(const fyi_record *x, fyi_node_walk *walk) {
    fyi_overwrite_await(x->device, x->storage->node);
    fyi_node *root = x->storage->node;
    return root && x->storage->standing == FYI_REAL && root->dtype == x->dtype &&
           fyi_shape_size(&root->layout.shape) == 1 && walk_node(x->device, root, walk);
}

bool fyi_could_work_out(const fyi_record *x) {
    fyi_node_walk walk;
    return walk_expression(x, &walk);
}

fy_status fyi_work_out(const fyi_record *x, fyi_element *element, bool *found) {
    fy_device *device = x->device;
    *found = fyi_peek(x, x->layout.offset, element);
    fyi_node_walk walk;
    for (int fetches = 0; !*found && walk_expression(x, &walk); fetches++) {
        miss unseen = {0};
        *found = calculate(device, &walk, 0, element, &unseen);
        if (*found && x->storage->node->layout.shape.count == 0) {
            fyi_node *number = fyi_node_scalar(device, x->dtype, *element, &(fy_dims){0});
            if (!number)
                return FY_ERR_MEMORY;
            fyi_storage_replace_node(x, number);
            fyi_node_release(device, number);
        }
        if (!unseen.leaf || fetches == MAX_FETCHES)
            break;
        FYI_TRY(fetch(device, unseen));
    }
    return FY_OK;
}

fy_status fyi_work_out_row(fy_device *device, fyi_node *node, int64_t length, unsigned char *row,
                           bool *found) {
    size_t size = fy_dtype_size(node->dtype);
    fyi_node_walk walk;
    *found = false;
    while (walk_node(device, node, &walk) && walk.count * length <= MAX_ROW_STEPS) {
        miss unseen = {0};
        fyi_element element;
        int64_t done = 0;
        for (; done < length && calculate(device, &walk, done, &element, &unseen); done++)
            fyi_copy_element(row + (size_t)done * size, element.bytes, size);
        *found = done == length;
        if (!unseen.leaf || !fyi_window_spend(device))
            break;
        FYI_TRY(fetch(device, unseen));
    }
    return FY_OK;
}

void fyi_storage_replace_node(const fyi_record *x, fyi_node *node) {
    fyi_storage *storage = x->storage;
    node->references++;
    node->storages++;
    storage->node->storages--;
    fyi_node_release(x->device, storage->node);
    storage->node = node;
    if (fyi_node_is_number(node))
        fyi_storage_forget_unscoped(storage);
    else if (x->scope_depth == 0)
        fyi_storage_mark_lasting(x->device, storage, true);
}
