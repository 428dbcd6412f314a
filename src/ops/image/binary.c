/* Binary morphology, as minimum and maximum filters of bools. */
#include "base/float_mode.h"
#include "device/queue.h"
#include "ops/image/order.h"

#define MOST_UNCHECKED_STEPS 256
#define PARTS 16
#define LEAST_PART (1 << 20)

/* Half of an opening, or all of an erosion or a dilation. The order's greatest means a dilation. */
typedef struct process {
    fyi_order order;
    int64_t taps;
    int64_t iterations;
    fy_tensor *mask; /* stored bools of the image's shape, or NULL */
} process;

/* Every image here is contiguous bools, so that no chain of pending steps builds up. */
static fy_tensor *step(const process *p, const fy_tensor *x) {
    fy_scope scope = fy_scope_begin();
    fy_tensor *next = p->taps > 0 ? fyi_order_extreme(&p->order, fyi_stored(x))
                                  : fy_full_like(x, fy_bool(!p->order.prefers_greatest));
    if (p->mask)
        next = fy_where(p->mask, next, x);
    return fyi_finish(scope, next ? fyi_contiguous(next, FY_BOOL) : NULL);
}

/* Whether the pixel this far from the origin is under the footprint. */
static bool has_member(const fyi_order *order, const int64_t distances[3]) {
    const image_window *window = &order->window;
    int64_t place = 0;
    for (int i = 0; i < 3; i++) {
        int64_t at = window->before[i] + distances[i];
        if (at < 0 || at >= window->taps[i])
            return false;
        place = place * window->taps[i] + at;
    }
    return !order->members ||
           order->members[order->is_turned ? fyi_volume(window->taps) - 1 - place : place];
}

/* Whether the footprint is a structure that fy_label takes, with the origin as a member. */
static bool is_neighbourhood(const process *p, bool structure[27]) {
    int64_t count = 0;
    for (int i = 0; i < 27; i++)
        count += structure[i] =
            has_member(&p->order, (int64_t[]){i / 9 - 1, i / 3 % 3 - 1, i % 3 - 1});
    for (int i = 0; i < 13; i++)
        if (structure[i] != structure[26 - i])
            return false;
    return structure[13] && count == p->taps && fyi_volume(p->order.image.lengths) < INT32_MAX;
}

/* Labels the pixels that may still change. Each image has its own `apart` numbers. */
static fy_tensor *label_open(const process *p, const fy_tensor *x, const bool structure[27],
                             int64_t apart, int64_t size) {
    const image_layout *image = &p->order.image;
    int axes = image->lengths[0] > 1 ? 3 : image->lengths[1] > 1 ? 2 : 1;
    bool has_channels = image->channels > 1;
    fy_dims shape = {1 + axes + has_channels, {image->planes}};
    for (int i = 0; i < axes; i++)
        shape.values[1 + i] = image->lengths[3 - axes + i];
    shape.values[axes + 1] = image->channels;
    const fy_tensor *open = p->order.prefers_greatest ? fy_logical_not(x) : x;
    if (p->mask)
        open = fy_logical_and(open, p->mask);
    int middle = axes == 3 ? 0 : axes == 2 ? 9 : 12;
    fy_label_options options = {sizeof options, .structure = structure + middle,
                                .channels_last = has_channels};
    fy_tensor *labels;
    if (fy_label(fy_reshape(open, shape), axes, &labels, NULL, &options) != FY_OK)
        return NULL;
    if (size > apart) {
        for (int i = 0; i < axes; i++)
            shape.values[1 + i] = 1;
        fy_dtype dtype = size > INT32_MAX ? FY_I64 : FY_I32;
        fy_tensor *starts = fy_arange_int(p->order.device, dtype, 0, size, apart);
        labels = fy_add(labels, fy_reshape(starts, shape));
    }
    return fy_reshape(labels, fy_shape(x));
}

static fy_tensor *part_of(const fy_tensor *x, int64_t first, int64_t end) {
    return fy_slice(fy_reshape(x, FY_DIMS(-1)), 0, first, end, 1);
}

/* The pixels that may still change form components, and each changes whole if one step enters it.
 */
static fy_tensor *flood(const process *p, const fy_tensor *x, const bool structure[27]) {
    const image_layout *image = &p->order.image;
    int64_t apart = fyi_volume(image->lengths) + 1;
    int64_t size = image->planes * image->channels * apart;
    fy_scope scope = fy_scope_begin();
    fy_tensor *labels = label_open(p, x, structure, apart, size);
    labels = fyi_finish(scope, labels ? fyi_stored(labels) : NULL);
    if (!labels)
        return NULL;
    fy_tensor *next = step(p, x);
    fy_tensor *changes = fy_zeros(p->order.device, FY_BOOL, FY_DIMS(size));
    /* The indices take four bytes a pixel, so they are made a part at a time. */
    int64_t count = fy_size(x);
    int64_t part = fyi_max(LEAST_PART, fyi_divide_up(count, PARTS));
    for (int64_t first = 0; first < count; first += part) {
        scope = fy_scope_begin();
        int64_t end = fyi_min(first + part, count);
        fy_tensor *differs = fy_not_equal(part_of(next, first, end), part_of(x, first, end));
        fy_tensor *entered = fy_where(differs, part_of(labels, first, end), fy_int(0));
        if (fyi_finish_status(scope, fy_put(changes, entered, fy_not_equal(entered, fy_int(0)), 0,
                                            FY_INDEX_CLIP)) != FY_OK)
            return NULL;
    }
    fy_free(next);
    return fy_logical_xor(x, fy_take(changes, labels, 0, FY_INDEX_CLIP));
}

/* Steps under a box, with no mask, are one step under a larger box. */
static fy_tensor *stretch(process p, const fy_tensor *x) {
    image_window *window = &p.order.window;
    for (int i = 0; i < 3; i++) {
        int64_t length = p.order.image.lengths[i];
        int64_t times = p.iterations < 0 ? length : fyi_min(p.iterations, length);
        int64_t reaches[] = {window->before[i], window->taps[i] - 1 - window->before[i]};
        for (int side = 0; side < 2; side++)
            reaches[side] = reaches[side] > length / times ? length : reaches[side] * times;
        window->before[i] = reaches[0];
        window->taps[i] = reaches[0] + 1 + reaches[1];
    }
    return step(&p, x);
}

/* A flag on the device: whether the images are equal, or else `earlier`, which is freed. */
static fy_tensor *note_equal(const fy_tensor *a, const fy_tensor *b, fy_tensor *earlier) {
    fy_scope scope = fy_scope_begin();
    fy_tensor *flag = fy_logical_or(fy_all(fy_equal(a, b), FY_ALL_AXES, false), earlier);
    flag = fyi_finish(scope, flag ? fyi_stored(flag) : NULL);
    fy_free(earlier);
    return flag;
}

/* It looks at the image after 8 steps, 16, 32 and so on. A footprint without its origin can go
 * round in a cycle, which shows when a step gives the image of the last look again (Brent's
 * method). */
static fy_tensor *iterate(const process *p, const fy_tensor *x) {
    bool is_endless = p->iterations < 0;
    bool looks = is_endless ||
                 (p->iterations > MOST_UNCHECKED_STEPS && !fyi_queue_is_recording(p->order.device));
    bool may_cycle = is_endless && !has_member(&p->order, (int64_t[3]){0});
    fy_tensor *now = fyi_stored(x);
    fy_tensor *marked = fyi_stored(x);
    fy_tensor *has_repeated = fy_bool(false);
    for (int64_t done = 1, look = 8; now && marked && has_repeated; done++) {
        fy_tensor *next = step(p, now);
        if (!next || done == p->iterations)
            return next;
        if (may_cycle)
            has_repeated = note_equal(next, marked, has_repeated);
        if (looks && done == look) {
            int64_t is_stable;
            int64_t is_cycle;
            if (fy_item_int(note_equal(next, now, fy_bool(false)), &is_stable) != FY_OK ||
                fy_item_int(has_repeated, &is_cycle) != FY_OK)
                return NULL;
            if (is_stable)
                return next;
            if (is_cycle)
                return fyi_fail_null(FY_ERR_ARGUMENT,
                                     "%s: the image never stops changing under this footprint",
                                     p->order.operation);
            look += may_cycle ? look : fyi_min(look, MOST_UNCHECKED_STEPS);
            fy_free(marked);
            marked = fyi_stored(may_cycle ? next : x);
        }
        fy_free(now);
        now = next;
    }
    return NULL;
}

static fy_tensor *apply(process p, bool dilates, const fy_tensor *x) {
    bool structure[27];
    if (dilates)
        p.order = fyi_order_dilating(p.order);
    fy_scope scope = fy_scope_begin();
    x = x ? fyi_contiguous(x, FY_BOOL) : NULL;
    if (!x)
        return fyi_finish(scope, NULL);
    if (!p.mask && !p.order.members)
        return fyi_finish(scope, stretch(p, x));
    bool floods = p.iterations < 0 && is_neighbourhood(&p, structure);
    return fyi_finish(scope, floods ? flood(&p, x, structure) : iterate(&p, x));
}

static fy_status read_mask(process *p, const fy_tensor *x, fy_optional mask) {
    const char *operation = p->order.operation;
    FYI_TRY(fyi_check_optional(operation, mask));
    if (!mask.tensor)
        return FY_OK;
    if (!fyi_common_device(operation, 2, (const fy_tensor *[]){x, mask.tensor}))
        return fyi_last_failure();
    const fy_dims *shape = fyi_shape_of(x);
    fy_dims common;
    if (fy_broadcast_shapes(fy_shape(mask.tensor), *shape, &common) != FY_OK ||
        !fyi_dims_equal(&common, shape))
        return fyi_fail(FY_ERR_SHAPE, "%s: the mask's shape %s does not broadcast to %s", operation,
                        FYI_DIMS_TEXT(fyi_shape_of(mask.tensor)), FYI_DIMS_TEXT(shape));
    p->mask = fyi_convert(operation, mask.tensor, p->order.device, FY_BOOL, shape);
    p->mask = p->mask ? fyi_stored(p->mask) : NULL;
    return p->mask ? FY_OK : fyi_last_failure();
}

/* `halves` has a letter for each: e erodes, and d dilates. */
static fy_tensor *run(const char *operation, const char *halves, const fy_tensor *x,
                      const fy_footprint *footprint, const fy_binary_options *given) {
    fy_binary_options options;
    if (fyi_options_read(operation, given, &options, sizeof options) != FY_OK)
        return NULL;
    fy_filter_options window = {sizeof window,  FY_DIMS(FY_BORDER_CONSTANT), options.border,
                                options.origin, options.channels_last,       FY_BOOL};
    process p = {.iterations = options.iterations == 0 ? 1 : options.iterations};
    if (fyi_order_read(operation, x, footprint, &window, &p.order, &p.taps, &p.order.dtype) !=
        FY_OK)
        return NULL;
    if (footprint->heights)
        return fyi_fail_null(FY_ERR_ARGUMENT, "%s: only grey morphology takes heights", operation);
    if (p.iterations < FY_UNTIL_STABLE)
        return fyi_fail_null(FY_ERR_ARGUMENT, "%s: the number of iterations is negative",
                             operation);
    if (read_mask(&p, x, options.mask) != FY_OK)
        return NULL;
    if (fy_size(x) == 0)
        return fyi_empty(operation, p.order.device, FY_BOOL, fyi_shape_of(x));
    fy_tensor *out = apply(p, halves[0] == 'd', x);
    return halves[1] ? apply(p, halves[1] == 'd', out) : out;
}

#define DEFINE_BINARY(name, halves)                                                     \
    fy_tensor *fy_##name(const fy_tensor *x, fy_footprint footprint,                    \
                         const fy_binary_options *options) {                            \
        fy_scope scope = fy_scope_begin();                                              \
        fy_tensor *result;                                                              \
        FYI_IN_DEFAULT_FLOAT_MODE(result = run(#name, halves, x, &footprint, options)); \
        return fyi_finish(scope, result);                                               \
    }

DEFINE_BINARY(binary_erosion, "e")
DEFINE_BINARY(binary_dilation, "d")
DEFINE_BINARY(binary_opening, "ed")
DEFINE_BINARY(binary_closing, "de")
