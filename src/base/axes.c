#include "base/axes.h"

#include "base/base.h"

static bool continues(const fyi_axes *axes, int outer, int inner) {
    for (int i = 0; i < axes->operand_count; i++)
        if (axes->strides[i][outer] != axes->strides[i][inner] * axes->lengths[inner])
            return false;
    return true;
}

static void place(const fyi_axes *axes, int from, int to, int64_t length) {
    axes->lengths[to] = length;
    for (int i = 0; from != to && i < axes->operand_count; i++)
        axes->strides[i][to] = axes->strides[i][from];
}

int fyi_axes_merge(fyi_axes *axes, int first, int end) {
    int kept = first;
    for (int axis = first; axis < end; axis++) {
        int64_t length = axes->lengths[axis];
        if (length == 1)
            continue;
        if (kept > first && continues(axes, kept - 1, axis))
            length *= axes->lengths[--kept];
        place(axes, axis, kept++, length);
    }
    for (int axis = end; axis < axes->rank; axis++)
        place(axes, axis, axis - end + kept, axes->lengths[axis]);
    axes->rank -= end - kept;
    return kept - first;
}

static void swap(int64_t *values, int a, int b) {
    int64_t kept = values[a];
    values[a] = values[b];
    values[b] = kept;
}

void fyi_axes_swap(const fyi_axes *axes, int a, int b) {
    swap(axes->lengths, a, b);
    for (int i = 0; i < axes->operand_count; i++)
        swap(axes->strides[i], a, b);
}

void fyi_axes_sort(const fyi_axes *axes, int end, int leader) {
    const int64_t *strides = axes->strides[leader];
    for (int axis = 1; axis < end; axis++)
        for (int at = axis; at > 0 && fyi_abs(strides[at - 1]) < fyi_abs(strides[at]); at--)
            fyi_axes_swap(axes, at - 1, at);
}
