/* Shapes, axes and strides. */
#ifndef FYI_DIMS_H
#define FYI_DIMS_H

#include <ferry/dtype.h>

/* Counts that no list has. */
#define FYI_DIMS_ALL (-1)
#define FYI_DIMS_FAILED (-2)  /* from a failed call, whose error stays */
#define FYI_DIMS_MISSING (-3) /* from a NULL pointer */

typedef struct fyi_dims_text {
    char text[FY_MAX_RANK * 22 + 4];
} fyi_dims_text;

fyi_dims_text fyi_dims_format(const fy_dims *dims);

/* "(3, 2)", valid until the end of the enclosing block. */
#define FYI_DIMS_TEXT(dims) ((const char *)(fyi_dims_text[]){fyi_dims_format(dims)})

/* Checks that a caller's list has 0 to FY_MAX_RANK values. `what` names it: "shape", "strides". */
fy_status fyi_dims_check(const char *operation, const char *what, const fy_dims *dims);

/* Checks a caller's shape: no negative length, and a size in bytes that fits 63 bits. */
fy_status fyi_shape_check(const char *operation, const fy_dims *shape, fy_dtype dtype);

/* The number of elements of a checked shape. */
int64_t fyi_shape_size(const fy_dims *shape);
bool fyi_dims_equal(const fy_dims *a, const fy_dims *b);

/* `result` may be `a` or `b`. */
fy_status fyi_shape_broadcast(const char *operation, const fy_dims *a, const fy_dims *b,
                              fy_dims *result);
bool fyi_shape_broadcasts_to(const fy_dims *from, const fy_dims *to);

/* Brings an axis into 0 to rank - 1. */
fy_status fyi_axis_resolve(const char *operation, int64_t axis, int64_t rank, int *resolved);

/* Resolves each axis in place, refusing repeats; FY_ALL_AXES becomes the full list. `mask` gets one
 * bit for each. */
fy_status fyi_axes_resolve(const char *operation, fy_dims *axes, int64_t rank, uint32_t *mask);

/* Where the elements of a tensor lie in a buffer, counted in elements. */
typedef struct fyi_layout {
    fy_dims shape;
    int64_t strides[FY_MAX_RANK];
    int64_t offset;
} fyi_layout;

/* Row-major from offset 0. */
void fyi_layout_init(fyi_layout *layout, const fy_dims *shape);
bool fyi_layout_is_contiguous(const fyi_layout *layout);
bool fyi_layout_equal(const fyi_layout *a, const fyi_layout *b);

/* Whether an axis longer than 1 has stride 0. */
bool fyi_layout_repeats(const fyi_layout *layout);

/* The lowest and the highest element that a layout with elements reaches. */
void fyi_layout_span(const fyi_layout *layout, int64_t *lowest, int64_t *highest);

/* The strides that read the layout as a shape of `rank` axes that it broadcasts to. */
void fyi_layout_broadcast_strides(const fyi_layout *layout, int64_t rank, int64_t *strides);

#endif
