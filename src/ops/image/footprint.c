/* Reading a footprint. */
#include "ops/image/order.h"

#include <math.h>
#include <stdlib.h>

/* Forgets the arrays that say nothing, so that a box is known for one. */
static fy_status count_members(fyi_order *order, int64_t *taps) {
    int64_t volume = fyi_volume(order->window.taps);
    bool is_flat = true;
    *taps = volume;
    for (int64_t i = 0; (order->members || order->heights) && i < volume; i++) {
        bool is_member = !order->members || order->members[i];
        double height = is_member && order->heights ? order->heights[i] : 0;
        if (isnan(height))
            return fyi_fail(FY_ERR_ARGUMENT, "%s: a height is NaN", order->operation);
        *taps -= !is_member;
        is_flat &= height == 0;
    }
    if (*taps == volume)
        order->members = NULL;
    if (is_flat)
        order->heights = NULL;
    return FY_OK;
}

fy_status fyi_order_read(const char *operation, const fy_tensor *x, const fy_footprint *footprint,
                         const fy_filter_options *options, fyi_order *order, int64_t *taps,
                         fy_dtype *result_type) {
    fyi_filter filter;
    FYI_TRY(fyi_filter_read(operation, x, &footprint->shape, options, &filter));
    *order = (fyi_order){operation,     filter.device,      fyi_dtype_of(x),   filter.image,
                         filter.window, footprint->members, footprint->heights};
    for (int i = 0; i < 3; i++)
        if (filter.window.borders[i] == FY_BORDER_CONSTANT)
            order->constant = filter.options.constant;
    *result_type = filter.options.dtype;
    return count_members(order, taps);
}

fyi_order fyi_order_dilating(fyi_order order) {
    for (int i = 0; i < 3; i++)
        order.window.before[i] = order.window.taps[i] - 1 - order.window.before[i];
    order.is_turned = order.prefers_greatest = true;
    return order;
}

/* With NULL for `runs` it only counts them. */
static int64_t list_runs(const fyi_order *order, const int64_t first[3], const int64_t sides[3],
                         fyi_run *runs) {
    const int64_t *taps = order->window.taps;
    int64_t count = 0;
    for (int64_t row = 0; row < sides[0] * sides[1]; row++) {
        fyi_run run = {{row / sides[1], row % sides[1]}};
        int64_t start = ((first[0] + run.at[0]) * taps[1] + first[1] + run.at[1]) * taps[2];
        for (int64_t column = 0; column < sides[2]; column++) {
            int64_t place = start + first[2] + column;
            place = order->is_turned ? fyi_volume(taps) - 1 - place : place;
            if (order->members && !order->members[place]) {
                run.length = 0;
                continue;
            }
            double height = order->heights ? order->heights[place] : 0;
            if (run.length == 0 || height != run.height) {
                run = (fyi_run){{run.at[0], run.at[1], column}, 0, height};
                count++;
            }
            run.length++;
            if (runs)
                runs[count - 1] = run;
        }
    }
    return count;
}

fyi_run *fyi_order_runs(const fyi_order *order, const int64_t first[3], const int64_t sides[3],
                        int64_t *count) {
    *count = list_runs(order, first, sides, NULL);
    fyi_run *runs = fyi_allocate_zeroed((size_t)*count + 1, sizeof *runs);
    if (runs)
        list_runs(order, first, sides, runs);
    return runs;
}
