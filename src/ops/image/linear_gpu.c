/* Launches the kernels of kernels/image/linear_gpu.cl. */
#include "ops/image/linear.h"

#include "kernel/kernel.h"

#define TILE_HEIGHT 16
#define TILE_WIDTH 64
/* Each size of local memory is a kernel of its own, so they are powers of two between these. */
#define LEAST_LOCAL_BYTES 16384
#define MOST_LOCAL_BYTES 32768
/* The elements of a buffer between two passes, unless the image has more bytes than two such. */
#define SMALL_BUFFER ((int64_t)1 << 18)

static fyi_kernel_call call_of(const fyi_linear *linear, const char *entry) {
    return (fyi_kernel_call){.file = "image/linear_gpu.cl",
                             .entry = entry,
                             .dtype = fyi_dtype_of(linear->weights),
                             .family = FYI_OWN_FAMILY,
                             .group_size = fyi_usual_group(linear->device)};
}

/* Whether a tile serves the window. If so, the call has its local memory. */
static bool plan_tiles(const fyi_linear *linear, linear_tile_arguments *s, fyi_kernel_call *call) {
    const linear_problem *p = &linear->problem;
    const int64_t *taps = p->window.taps;
    int64_t length = p->image.lengths[2] * p->image.channels;
    *s = (linear_tile_arguments){*p, TILE_HEIGHT, TILE_WIDTH};
    while (s->height > 1 &&
           (s->height / 2 >= p->image.lengths[1] || (taps[1] == 1 && s->width < length))) {
        s->height /= 2;
        s->width *= 2;
    }
    double pitch = (double)s->width + (double)(taps[2] - 1) * (double)p->image.channels;
    double lines = (double)((p->is_dense ? 1 : 2) * s->height + taps[1] - 1);
    double bytes = lines * pitch * (double)fy_dtype_size(call->dtype);
    call->local_bytes = bytes <= LEAST_LOCAL_BYTES ? LEAST_LOCAL_BYTES : MOST_LOCAL_BYTES;
    int64_t each = fyi_divide_up(s->height * s->width, (int64_t)call->group_size);
    return taps[0] == 1 && !p->lists[0] && bytes <= MOST_LOCAL_BYTES &&
           call->local_bytes <= linear->device->capabilities.local_bytes &&
           fyi_linear_taps(p) <= linear->device->tuning.item_turns / 2 / each;
}

static double steps_of(const fyi_linear *linear, int64_t elements, int64_t taps, double each) {
    double sum = each + fyi_steps_of(fyi_dtype_of(linear->weights));
    return (double)elements * ((double)taps * sum + 4 * FYI_STEPS_PER_ACCESS);
}

/* One pass over a range of elements, in as many launches as its taps need. */
static fy_status run_pass(const fyi_linear *linear, linear_pass_arguments *s, fy_tensor *from,
                          fy_tensor *sums, fy_tensor *to) {
    int64_t taps = fyi_volume(s->problem.window.taps);
    s->problem.source_type = fyi_linear_code(from);
    s->problem.result_type = fyi_linear_code(to);
    s->source_first = from == linear->x ? 0 : s->first;
    s->result_first = to == linear->out ? 0 : s->first;
    fyi_kernel_call call = call_of(linear, "filter_pass");
    call.argument_type = "linear_pass_arguments";
    call.arguments = s;
    call.argument_bytes = sizeof *s;
    const fy_tensor *operands[] = {from, linear->weights, sums, to};
    for (size_t i = 0; i < FYI_COUNT(operands); i++)
        call.addresses[i] = fyi_address_of(operands[i]);
    FYI_TRY(fyi_kernel_group_size(linear->device, &call, &call.group_size));
    call.groups = fyi_divide_up(s->count, (int64_t)call.group_size);
    for (s->first_tap = 0; s->first_tap < taps; s->first_tap = s->end_tap) {
        s->end_tap = s->first_tap + fyi_min(taps - s->first_tap, linear->device->tuning.item_turns);
        call.steps = steps_of(linear, s->count, s->end_tap - s->first_tap, FYI_STEPS_PER_ACCESS);
        FYI_TRY(fyi_kernel_run(linear->device, &call));
    }
    return FY_OK;
}

/* Lists the passes, of which there is at least one. Returns the elements that make a whole for
 * those after the first, which read nothing outside it. */
static int64_t plan_passes(const linear_problem *p, linear_pass_arguments passes[3], int *count) {
    const int64_t *lengths = p->image.lengths;
    int64_t whole = 1;
    passes[0] = (linear_pass_arguments){*p};
    *count = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (!p->lists[axis])
            continue;
        if (*count == 1)
            whole = (axis == 1 ? lengths[1] : 1) * lengths[2] * p->image.channels;
        linear_pass_arguments *pass = &passes[(*count)++];
        *pass = (linear_pass_arguments){*p, .first_weight = p->lists[axis]};
        for (int other = 0; other < 3; other++) {
            pass->problem.window.taps[other] = other == axis ? p->window.taps[axis] : 1;
            pass->problem.window.before[other] = other == axis ? p->window.before[axis] : 0;
        }
    }
    *count += *count == 0;
    return whole;
}

/* All the passes take one range of the image before the next, so that the buffers are small. */
static fy_status run_passes(const fyi_linear *linear) {
    linear_pass_arguments passes[3];
    int count;
    int64_t whole = plan_passes(&linear->problem, passes, &count);
    fy_dtype dtype = fyi_dtype_of(linear->weights);
    int64_t size = fy_size(linear->x);
    int64_t room = fyi_max(SMALL_BUFFER, fy_nbytes(linear->x) / 2 / (int64_t)fy_dtype_size(dtype));
    bool is_cut = fyi_linear_taps(&linear->problem) > linear->device->tuning.item_turns;
    int needed = (int)fyi_min(2, count - 1 + is_cut);
    int64_t range = needed ? fyi_min(size, fyi_max(whole, room - room % whole)) : size;
    fy_tensor *buffers[2] = {linear->out, linear->out};
    for (int i = 0; i < needed; i++)
        if (!(buffers[i] =
                  fyi_empty(linear->operation, linear->device, dtype, &(fy_dims){1, {range}})))
            return fyi_last_failure();
    for (int64_t first = 0; first < size; first += range) {
        for (int i = 0; i < count; i++) {
            passes[i].first = first;
            passes[i].count = fyi_min(range, size - first);
            FYI_TRY(run_pass(linear, &passes[i], i == 0 ? linear->x : buffers[(i - 1) % 2],
                             buffers[i % 2], i == count - 1 ? linear->out : buffers[i % 2]));
        }
    }
    return FY_OK;
}

fy_status fyi_linear_on_gpu(const fyi_linear *linear) {
    const image_layout *image = &linear->problem.image;
    linear_tile_arguments s;
    fyi_kernel_call call = call_of(linear, "filter_tiles");
    if (!plan_tiles(linear, &s, &call))
        return run_passes(linear);
    call.argument_type = "linear_tile_arguments";
    call.arguments = &s;
    call.argument_bytes = sizeof s;
    call.addresses[0] = fyi_address_of(linear->x);
    call.addresses[1] = fyi_address_of(linear->weights);
    call.addresses[2] = fyi_address_of(linear->out);
    call.groups = image->planes * image->lengths[0] * fyi_divide_up(image->lengths[1], s.height) *
                  fyi_divide_up(image->lengths[2] * image->channels, s.width);
    call.steps = steps_of(linear, call.groups * s.height * s.width,
                          fyi_linear_taps(&linear->problem), FYI_STEPS_PER_BYTE);
    return fyi_kernel_run(linear->device, &call);
}
