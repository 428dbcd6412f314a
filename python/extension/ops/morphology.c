/* Order filters and morphology. */
#include "binding.h"

/* Argument 1 is the shape, and the next two are bytes, which are empty for NULL. A shape that they
 * do not fill becomes one that the library refuses. */
static fy_footprint footprint_of(const library_call *call, PyObject *const *objects) {
    fy_footprint footprint = {call->values[1].dims};
    double volume = 1;
    for (int64_t i = 0; i < footprint.shape.count; i++)
        volume *= (double)footprint.shape.values[i];
    double members = (double)PyBytes_Size(objects[2]);
    double heights = (double)PyBytes_Size(objects[3]) / sizeof(double);
    if ((members && members != volume) || (heights && heights != volume))
        footprint.shape = FY_DIMS(0);
    footprint.members = members ? (const void *)call->values[2].text : NULL;
    footprint.heights = heights ? (const void *)call->values[3].text : NULL;
    return footprint;
}

#define FOOTPRINT "x, shape, members, heights, origin, channels_last, "
#define WINDOW OPTIONS(fy_filter_options, DIMS(6), REAL(7), DIMS(4), FLAG(5), DTYPE(8))
#define FILTER(X, name)                                                 \
    X(ARRAY, name, "tdBBdbdfy", FOOTPRINT "border, constant, dtype, /", \
      fy_##name(TENSOR(0), footprint_of(&call, objects), WINDOW))
#define BINARY(X, name)                                                  \
    X(ARRAY, name, "tdBBdbiob", FOOTPRINT "iterations, mask, border, /", \
      fy_##name(TENSOR(0), footprint_of(&call, objects),                 \
                OPTIONS(fy_binary_options, INTEGER(6), GIVEN(7), FLAG(8), DIMS(4), FLAG(5))))

#define FUNCTIONS(X)                                                                  \
    FILTER(X, minimum_filter)                                                         \
    FILTER(X, maximum_filter)                                                         \
    FILTER(X, grey_erosion)                                                           \
    FILTER(X, grey_opening)                                                           \
    FILTER(X, grey_closing)                                                           \
    FILTER(X, grey_dilation)                                                          \
    X(ARRAY, rank_filter, "tdBBdbdfyi", FOOTPRINT "border, constant, dtype, rank, /", \
      fy_rank_filter(TENSOR(0), footprint_of(&call, objects), INTEGER(9), WINDOW))    \
    BINARY(X, binary_erosion)                                                         \
    BINARY(X, binary_dilation)

FUNCTIONS(DEFINE_ROW)

PyMethodDef morphology_functions[] = {FUNCTIONS(ROW_ENTRY){NULL}};
