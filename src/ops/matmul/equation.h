/* What the subscripts of fy_einsum say, and the order in which its operands are best multiplied. */
#ifndef FYI_EQUATION_H
#define FYI_EQUATION_H

#include "tensor/tensor.h"

#define FYI_MAX_LABELS 64

/* One bit for each label. */
typedef uint64_t fyi_labels;

/* A label stands for a letter, or for one axis of the ellipsis. They are numbered from 0, and
 * those of the result come first, in its order. */
typedef struct fyi_equation {
    size_t count;
    uint8_t labels[FY_EINSUM_MAX_OPERANDS][FY_MAX_RANK]; /* of each operand's axes */
    fyi_labels sets[FY_EINSUM_MAX_OPERANDS];             /* those along which an operand varies */
    int label_count;
    int64_t lengths[FYI_MAX_LABELS];
    fy_dims shape;     /* of the result */
    fyi_labels output; /* the first shape.count */
} fyi_equation;

static inline fyi_labels fyi_label(int64_t label) {
    return (fyi_labels)1 << label;
}

/* Checks a caller's arguments, all but the operands' devices and types. */
fy_status fyi_equation_read(const char *operation, size_t count, fy_tensor *const *operands,
                            const char *subscripts, fyi_equation *equation);

/* The number of elements of a tensor with these labels, and of its axes. */
double fyi_labels_size(const fyi_equation *equation, fyi_labels labels);
int fyi_labels_count(fyi_labels labels);

/* What the result, or any of `count` sets but the two named, still needs. */
fyi_labels fyi_labels_needed(const fyi_equation *equation, const fyi_labels *sets, size_t count,
                             size_t first, size_t second);

/* Fills in count - 1 steps, as fy_einsum_path describes them. */
void fyi_equation_order(const fyi_equation *equation, fy_einsum_step *steps);

#endif
