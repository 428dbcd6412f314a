/* A model that runs each call at once. It knows no strides: a view is a list of pointers to
 * elements. */
#ifndef TEST_PROGRAMS_MODEL_H
#define TEST_PROGRAMS_MODEL_H

#include "support/support.h"

enum {
    SLOTS = 8,
    MAX_AXES = 3
};

typedef struct value {
    fy_tensor *tensor;
    fy_dims shape;
    uint32_t **cells;
    bool repeats;
} value;

extern value slots[SLOTS];
extern fy_dtype element_type; /* FY_I32, FY_U8 or FY_BOOL */

/* The result of wrapping arithmetic as an element. */
uint32_t as_element(uint32_t number);
/* Often at a limit of the type. */
uint32_t random_element(void);

bool one_in(int64_t chances);
value *any_slot(void);
size_t size_of(value x);
size_t elements_after(value x, int axis);

/* These two check the tensor's shape, unless it is NULL. */
value without_cells(fy_tensor *tensor, fy_dims shape);
value with_own_cells(fy_tensor *tensor, fy_dims shape);

/* The present elements of `x`, as those of `tensor`. */
value snapshot(fy_tensor *tensor, value x);

value random_view(value x);

/* A view of some live tensor with this shape. Its handle may leave broadcasting to the call. */
value operand_of_shape(fy_dims shape);
/* The same with a handle of the whole shape. */
value whole_operand(fy_dims shape);

/* indexing.c: one of the calls that read or write picked elements. A read's result has no tensor if
 * it picked nothing. */
value random_gather(value x);
void random_scatter(value x);

/* outside.c: pins the memory of `x`, and returns it or a tensor that wraps it. */
value share(value x);
/* Writes some pinned element behind Ferry's back, or ends its pin. */
void meddle(void);
void end_sharing(void);

#endif
