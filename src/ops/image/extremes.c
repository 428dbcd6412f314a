/* Plans a minimum or a maximum filter as steps over a patch. The least of n keys in a row comes
 * from those of n / 5, so a box takes a few steps an axis. Any other footprint is a list of runs,
 * and from the shortest to the longest each is read from the minima of its length. */
#include "ops/image/order.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A box whose patch has more keys than this for each result is filtered an axis at a time. */
#define MOST_REDUNDANCY 2.0
#define MOST_WIDENINGS 96 /* of a box: each axis is shorter than 5^32 */
#define TURNS_A_STEP 16   /* of a work-item on a GPU */

/* Two buffers take turns to hold the minima of runs, and a third gathers the result. */
typedef struct plan {
    const fyi_order *order;
    fyi_tiling tiling;
    order_step *steps;
    int64_t minima;                /* where they are now */
    int64_t valid;                 /* how many there are */
    order_step waiting;            /* the sources that have yet to be gathered */
    double heights[ORDER_SOURCES]; /* of those */
} plan;

/* Lower keys are preferred, so a height is taken off a key in either direction. */
static order_lift lift_for(const fyi_order *order, double height) {
    size_t width = fy_dtype_size(order->dtype);
    if (fyi_is_inexact(order->dtype))
        return (order_lift){(int64_t)fyi_pixel_bits(-height, order->dtype)};
    uint64_t amount = fyi_pixel_bits(fabs(height), fyi_unsigned_type(width));
    uint64_t lowest = UINT64_MAX << (8 * width - 1);
    if (height > 0)
        return (order_lift){(int64_t)(0 - amount), (int64_t)(lowest + amount), (int64_t)~lowest};
    return (order_lift){(int64_t)amount, (int64_t)lowest, (int64_t)(~lowest - amount)};
}

static void add_step(plan *p, order_step step, const double heights[ORDER_SOURCES]) {
    for (int64_t i = 0; i < ORDER_SOURCES; i++) {
        int64_t source = fyi_min(i, step.sources - 1);
        step.from[i] = step.from[source];
        step.lifts[i] = lift_for(p->order, heights[source]);
        step.is_lifted |= heights[source] != 0;
    }
    p->steps[p->tiling.arguments.entries++] = step;
    p->tiling.arguments.result = step.to;
}

/* Turns the minima of `length` keys into those of up to `wanted`, and returns their new length. */
static int64_t widen(plan *p, int64_t length, int64_t wanted, int64_t stride) {
    int64_t reach = fyi_min(wanted, ORDER_SOURCES * length) - length;
    p->valid -= reach * stride;
    order_step step = {p->tiling.buffer - p->minima, p->valid, fyi_divide_up(reach, length) + 1};
    for (int64_t i = 0; i < step.sources; i++)
        step.from[i] = p->minima + fyi_min(i * length, reach) * stride;
    add_step(p, step, (double[ORDER_SOURCES]){0});
    p->minima = step.to;
    return length + reach;
}

static void plan_box(plan *p, const int64_t sides[3]) {
    for (int i = 0; i < 3; i++)
        for (int64_t length = 1; length < sides[i];)
            length = widen(p, length, sides[i], p->tiling.strides[i]);
    if (p->tiling.arguments.entries == 0)
        widen(p, 1, 1, 0);
}

/* Makes a step of the waiting sources. Its result is the first source of the next. */
static void gather(plan *p) {
    int64_t result = 2 * p->tiling.buffer;
    order_step *step = &p->waiting;
    if (step->sources == 0 || (step->sources == 1 && step->from[0] == result))
        return;
    step->to = result;
    step->count = p->tiling.arguments.span;
    add_step(p, *step, p->heights);
    p->heights[0] = 0;
    *step = (order_step){.sources = 1, .from = {result}};
}

static void read_minima(plan *p, int64_t offset, double height) {
    p->heights[p->waiting.sources] = height;
    p->waiting.from[p->waiting.sources++] = p->minima + offset;
    if (p->waiting.sources == ORDER_SOURCES)
        gather(p);
}

static int by_length(const void *a, const void *b) {
    int64_t difference = ((const fyi_run *)a)->length - ((const fyi_run *)b)->length;
    return (difference > 0) - (difference < 0);
}

static void plan_runs(plan *p, fyi_run *runs, int64_t count) {
    int64_t stride = p->tiling.strides[2];
    int64_t length = 1;
    qsort(runs, (size_t)count, sizeof *runs, by_length);
    for (const fyi_run *run = runs; run < runs + count; run++) {
        /* A few more reads of shorter minima cost less than a step. */
        while ((runs + count - run) * ((run->length - 1) / length) >= ORDER_SOURCES) {
            for (int64_t i = 0; i < p->waiting.sources; i++)
                if (p->waiting.from[i] / p->tiling.buffer == (p->minima == 0))
                    gather(p);
            length = widen(p, length, run->length, stride);
        }
        int64_t start = fyi_tiling_offset(&p->tiling, run->at);
        for (int64_t done = 0; done < run->length; done += length)
            read_minima(p, start + fyi_min(done, run->length - length) * stride, run->height);
    }
    gather(p);
}

static bool is_box(const fyi_order *order) {
    return !order->members && !order->heights;
}

static int buffer_count(const fyi_order *order) {
    return is_box(order) ? 2 : 3;
}

/* Takes the part of the window that begins at `first` into the result, which `has_begun` or not. */
static fy_status run_part(const fyi_order *order, const int64_t first[3], const int64_t sides[3],
                          const fy_tensor *x, fy_tensor *out, bool *has_begun) {
    image_window part = order->window;
    for (int i = 0; i < 3; i++) {
        part.taps[i] = fyi_min(sides[i], part.taps[i] - first[i]);
        part.before[i] -= first[i];
    }
    int64_t count = 0;
    fyi_run *runs = is_box(order) ? NULL : fyi_order_runs(order, first, part.taps, &count);
    if (!is_box(order) && !runs)
        return fyi_last_failure();
    plan p = {order, fyi_order_tiling(order, &part, fyi_order_limits(order, buffer_count(order)))};
    order_arguments *a = &p.tiling.arguments;
    /* A run's reads take at most two steps, and it may widen the minima once more than a box. */
    p.steps = fyi_allocate_zeroed((size_t)(3 * count + MOST_WIDENINGS), sizeof *p.steps);
    p.valid = a->size;
    fy_status status = p.steps ? FY_OK : FY_ERR_MEMORY;
    if (p.steps && runs)
        plan_runs(&p, runs, count);
    else if (p.steps)
        plan_box(&p, part.taps);
    if (a->entries > 0) {
        a->scratch = buffer_count(order) * p.tiling.buffer;
        a->accumulates = *has_begun;
        *has_begun = true;
        fy_tensor *table = fyi_order_table(order, p.steps, a->entries * (int64_t)sizeof *p.steps);
        status = fyi_order_launch(order, a, table, x, out);
        fy_free(table);
    }
    free(p.steps);
    free(runs);
    return status;
}

/* A GPU takes a window in parts that leave room for results in its local memory. */
static void choose_part(const fyi_order *order, int64_t sides[3]) {
    memcpy(sides, order->window.taps, sizeof order->window.taps);
    if (!order->device->capabilities.gpu_shaped)
        return;
    int64_t channels = order->image.channels > ORDER_MOST_UNIT ? 4 : order->image.channels;
    int64_t most = fyi_order_limits(order, buffer_count(order)).most / channels / 2;
    if (!is_box(order))
        most = fyi_min(most, order->device->tuning.item_turns / TURNS_A_STEP);
    while (fyi_volume(sides) > fyi_max(most, 1)) {
        int longest = sides[1] >= sides[2] ? 1 : 2;
        longest = sides[0] >= sides[longest] ? 0 : longest;
        sides[longest] = fyi_divide_up(sides[longest], 2);
    }
}

static fy_tensor *run_pass(const fyi_order *given, const fy_tensor *x) {
    if (!x)
        return NULL;
    fyi_order order = fyi_order_settled(*given);
    const int64_t *taps = order.window.taps;
    fy_tensor *out = fyi_empty(order.operation, order.device, order.dtype, fyi_shape_of(x));
    int64_t sides[3];
    choose_part(&order, sides);
    bool has_begun = false;
    for (int64_t first[3] = {0}; out && first[0] < taps[0];) {
        if (run_part(&order, first, sides, x, out, &has_begun) != FY_OK)
            return NULL;
        for (int i = 2; (first[i] += sides[i]) >= taps[i] && i > 0; i--)
            first[i] = 0;
    }
    return out;
}

static bool suits_one_pass(const fyi_order *given) {
    fyi_order order = fyi_order_settled(*given);
    const int64_t *taps = order.window.taps;
    fyi_patch_limits limits = fyi_order_limits(&order, 2);
    if (taps[0] == 1 && taps[1] == 1)
        return true;
    double volume = (double)taps[0] * (double)taps[1] * (double)taps[2];
    if (volume * (double)fyi_min(order.image.channels, ORDER_MOST_UNIT) > (double)limits.preferred)
        return false;
    limits.most = limits.preferred;
    fyi_tiling tiling = fyi_order_tiling(&order, &order.window, limits);
    return tiling.redundancy <= MOST_REDUNDANCY || tiling.arguments.tiles == 1;
}

fy_tensor *fyi_order_extreme(const fyi_order *order, fy_tensor *x) {
    if (!is_box(order))
        return run_pass(order, x);
    /* Every border repeats within twice the length, so a longer reach sees nothing new. */
    fyi_order rest = *order;
    image_window *window = &rest.window;
    for (int i = 0; i < 3; i++) {
        int64_t period = 2 * order->image.lengths[i];
        int64_t after = fyi_min(window->taps[i] - 1 - window->before[i], period);
        window->before[i] = fyi_min(window->before[i], period);
        window->taps[i] = window->before[i] + 1 + after;
    }
    for (bool is_last = false; x && !is_last;) {
        fyi_order pass = rest;
        int axis = window->taps[0] > 1 ? 0 : 1;
        is_last = suits_one_pass(&rest);
        for (int i = 0; i < 3 && !is_last; i++) {
            image_window *without = i == axis ? window : &pass.window;
            without->taps[i] = 1;
            without->before[i] = 0;
        }
        fy_tensor *next = run_pass(&pass, x);
        fy_free(x);
        x = next;
    }
    return x;
}
