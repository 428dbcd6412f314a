/* Counting up from the first byte of one view, and down from the last of the other, the two meet if
 * some multiples of their strides add up to the distance between those bytes. */
#include "tensor/overlap.h"

#include "base/dtype.h"

#define MAX_TRIES 64

typedef struct term {
    int64_t step;
    int64_t reach; /* its greatest multiple */
} term;

typedef struct equation {
    int count;
    int tries;
    term terms[2 * FY_MAX_RANK + 1]; /* by falling step, with no step twice */
} equation;

static void add_term(equation *e, int64_t step, int64_t reach) {
    int place = 0;
    while (place < e->count && e->terms[place].step > step)
        place++;
    if (place < e->count && e->terms[place].step == step) {
        e->terms[place].reach += reach;
        return;
    }
    for (int i = e->count++; i > place; i--)
        e->terms[i] = e->terms[i - 1];
    e->terms[place] = (term){step, reach};
}

static void add_axes(equation *e, const fyi_layout *layout, int64_t size) {
    for (int64_t axis = 0; axis < layout->shape.count; axis++) {
        if (layout->shape.values[axis] == 1 || layout->strides[axis] == 0)
            continue;
        int64_t step = fyi_abs(layout->strides[axis]) * size;
        add_term(e, step, step * (layout->shape.values[axis] - 1));
    }
}

/* `reach` is that of all the terms from `first` on, and `distance` lies between 0 and that. */
static bool can_reach(equation *e, int first, int64_t distance, int64_t reach) {
    if (first == e->count || ++e->tries > MAX_TRIES)
        return true;
    term own = e->terms[first];
    int64_t rest = reach - own.reach;
    for (int64_t taken = fyi_min(own.reach, distance / own.step * own.step);
         taken >= 0 && distance - taken <= rest; taken -= own.step)
        if (can_reach(e, first + 1, distance - taken, rest))
            return true;
    return false;
}

bool fyi_views_overlap(const fyi_layout *a, fy_dtype a_type, const fyi_layout *b, fy_dtype b_type) {
    int64_t a_size = (int64_t)fy_dtype_size(a_type);
    int64_t b_size = (int64_t)fy_dtype_size(b_type);
    int64_t a_first, a_last, b_first, b_last;
    fyi_layout_span(a, &a_first, &a_last);
    fyi_layout_span(b, &b_first, &b_last);
    int64_t distance = (b_last + 1) * b_size - 1 - a_first * a_size;
    int64_t reach = (a_last + 1 - a_first) * a_size + (b_last + 1 - b_first) * b_size - 2;
    if (distance < 0 || distance > reach)
        return false;
    equation e;
    e.count = e.tries = 0;
    add_axes(&e, a, a_size);
    add_axes(&e, b, b_size);
    add_term(&e, 1, a_size + b_size - 2);
    return can_reach(&e, 0, distance, reach);
}
