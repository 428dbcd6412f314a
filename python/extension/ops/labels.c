/* Connected components, measurements by label, and the distance transform. */
#include "binding.h"

/* The number of spatial axes follows from the bytes of a structure or of the spacings. */
static int axes_of_structure(Py_ssize_t flags) {
    return flags == 27 ? 3 : flags == 9 ? 2 : flags == 3;
}

#define TRANSFORM(nearest)                                                                     \
    fy_distance_transform(TENSOR(0), (int)((size_t)PyBytes_Size(objects[1]) / sizeof(double)), \
                          &results[0], nearest, OPTIONS(fy_distance_options, POINTER(1)))
#define RETURN_SINGLE(expression) RETURN_ARRAYS(1, expression)

#define FUNCTIONS(X)                                                                             \
    X(PAIR, label, "tB", "x, structure, /",                                                      \
      fy_label(TENSOR(0), axes_of_structure(PyBytes_Size(objects[1])), &results[0], &results[1], \
               OPTIONS(fy_label_options, .structure = POINTER(1))))                              \
    X(ARRAY, label_sums, "tti", "values, labels, last, /",                                       \
      fy_label_sums(TENSOR(0), TENSOR(1), INTEGER(2)))                                           \
    X(ARRAY, label_centers, "tti", "weights, labels, last, /",                                   \
      fy_label_centers(TENSOR(0), TENSOR(1), INTEGER(2)))                                        \
    X(SINGLE, distances, "tB", "x, spacing, /", TRANSFORM(NULL))                                 \
    X(PAIR, distances_and_nearest, "tB", "x, spacing, /", TRANSFORM(&results[1]))

FUNCTIONS(DEFINE_ROW)

PyMethodDef labels_functions[] = {FUNCTIONS(ROW_ENTRY){NULL}};
