/* Cuts a linear filter into the tasks of kernels/image/linear.cl. The cut changes the speed, and
 * never the result. */
#include "ops/image/linear.h"

#include "kernel/kernel.h"

/* Narrower strips spend too long on the start of each row. */
#define NARROWEST_STRIP_BYTES 2048
#define GROUPS_PER_THREAD 4
/* In multiply-adds of one element: moving a pixel, and the least work for a group. */
#define PIXEL_COST 8
#define GROUP_COST 1e6
/* The groups' scratch memory stays within the image's own bytes, or else within these. */
#define SMALL_SCRATCH_BYTES ((int64_t)1 << 20)

static int64_t round_up(int64_t value, int64_t multiple) {
    return fyi_divide_up(value, multiple) * multiple;
}

/* Those of linear_plan, and one that the last sum may read into. */
static int64_t count_lines(const linear_problem *p, int64_t levels) {
    const int64_t *taps = p->window.taps;
    return (p->is_dense ? taps[0] * taps[1] : taps[1] + (p->lists[0] ? taps[0] : 0)) + levels + 4;
}

/* The lines should stay in the first cache, but neighbouring strips each work on the columns that
 * their windows share. */
static int64_t choose_strip(const linear_cpu_arguments *s, const fyi_tuning *tuning,
                            int64_t element) {
    const linear_problem *p = &s->problem;
    int64_t bytes = fyi_max(tuning->first_cache_bytes / s->lines, NARROWEST_STRIP_BYTES);
    int64_t shared = p->window.taps[2] - 1;
    int64_t fewest = fyi_max(shared, fyi_min(8 * shared, 4096));
    int64_t pixels = fyi_max(bytes / element / p->image.channels, fewest);
    int64_t strips = fyi_max(1, p->image.lengths[2] / fyi_max(1, pixels));
    int64_t even = fyi_divide_up(p->image.lengths[2], strips);
    return fyi_min(p->image.lengths[2], round_up(even, p->image.channels < 8 ? 64 : 1));
}

/* A flat window's blocks begin at multiples of its height, wherever the bands do. */
static void cut_rows(linear_cpu_arguments *s, int64_t groups) {
    const linear_problem *p = &s->problem;
    const int64_t *lengths = p->image.lengths;
    int64_t height = p->window.taps[1];
    int64_t others = p->image.planes * lengths[0] * fyi_divide_up(lengths[2], s->strip);
    int64_t usual = height > 1 ? fyi_max(64, 16 * height) : s->strip < lengths[2] ? 16 : 256;
    int64_t bands = fyi_max(fyi_divide_up(lengths[1], usual), fyi_divide_up(groups, others));
    s->band = round_up(fyi_divide_up(lengths[1], bands), p->is_flat[1] ? height : 1);
    s->tasks = others * fyi_divide_up(lengths[1], s->band);
}

fy_status fyi_linear_on_cpu(const fyi_linear *linear) {
    const linear_problem *p = &linear->problem;
    fy_device *device = linear->device;
    fy_dtype dtype = fyi_dtype_of(linear->weights);
    int64_t element = (int64_t)fy_dtype_size(dtype);
    linear_cpu_arguments s = {*p};
    while (p->is_flat[2] && p->window.taps[2] >> 2 * s.levels >= 8)
        s.levels++;
    s.lines = count_lines(p, s.levels);
    s.taps = round_up(fyi_linear_taps(p) + 4 * s.levels, 16);
    s.strip = choose_strip(&s, &device->tuning, element);
    s.pads_late = s.strip == p->image.lengths[2] && p->lists[2] && (p->lists[0] || p->lists[1]);
    double span = (double)(s.strip + p->window.taps[2] - 1) * (double)p->image.channels;
    if (span * (double)s.lines > 1e17)
        return fyi_fail(FY_ERR_MEMORY, "%s: the window is too large", linear->operation);
    /* A sum may begin within its line. An odd number of cache lines spreads the ring over the sets.
     */
    int64_t lead = s.pads_late ? p->window.before[2] * p->image.channels : 0;
    s.pitch = round_up((int64_t)span, LINEAR_CHUNK) + round_up(lead, 32) + 16;

    int64_t room = s.lines * s.pitch + s.taps;
    int64_t threads = device->capabilities.compute_units;
    double worthwhile = (double)fy_size(linear->x) * (double)(fyi_linear_taps(p) + PIXEL_COST) /
                        (GROUP_COST * (double)device->tuning.thread_cost);
    int64_t groups = fyi_min(threads > 1 ? GROUPS_PER_THREAD * threads : 1,
                             fyi_max(fy_nbytes(linear->x), SMALL_SCRATCH_BYTES) / element / room);
    groups = fyi_max(1, worthwhile < (double)groups ? (int64_t)worthwhile : groups);
    cut_rows(&s, groups);
    groups = fyi_min(groups, s.tasks);
    groups -= groups > threads ? groups % threads : 0;

    fy_tensor *scratch = fyi_empty(linear->operation, device, dtype, &(fy_dims){2, {groups, room}});
    fy_tensor *offsets =
        scratch ? fyi_empty(linear->operation, device, FY_I64, &(fy_dims){2, {groups, s.taps}})
                : NULL;
    if (!offsets)
        return fyi_last_failure();
    fyi_kernel_call call = {.file = "image/linear.cl",
                            .entry = "filter_strips",
                            .dtype = dtype,
                            FYI_ARGUMENTS(linear_cpu_arguments, &s),
                            .addresses = {fyi_address_of(linear->x),
                                          fyi_address_of(linear->weights), fyi_address_of(scratch),
                                          fyi_address_of(offsets), fyi_address_of(linear->out)},
                            .groups = groups,
                            .steps = worthwhile * GROUP_COST * fyi_steps_of(dtype)};
    return fyi_kernel_run(device, &call);
}
