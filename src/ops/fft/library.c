/* Transforms through a backend's library, and the known answer that it may have to give first. */
#include "ops/fft/lines.h"

#include "device/queue.h"
#include "device/watchdog.h"
#include "fusion/graph.h"
#include "ops/fft/plans.h"
#include "trace/log.h"

#include <float.h>
#include <inttypes.h>

#define PASSES 6 /* over memory, in a long transform */

/* Libraries plan, and may compile, for each shape; the built-in kernel serves them all. With fewer
 * elements than this a launch costs more than the arithmetic, so a plan would gain nothing. */
#define FEWEST_ELEMENTS 16384
/* Of the worst element, in roundings of the largest. */
#define CHECK_TOLERANCE 64

static const char *library_name(fy_device *device) {
    const fyi_fft_library *library = fyi_fft_library_of(device);
    return library ? library->name(device) : NULL;
}

const char *fy_fft_provider(fy_device *device) {
    if (!fyi_present("fft_provider", device) || fyi_device_ready(device) != FY_OK)
        return NULL;
    const char *name = library_name(device);
    return name ? name : "built-in";
}

static fy_status run(const char *operation, fyi_fft_plan *plan, const fy_tensor *from,
                     const fy_tensor *to) {
    fy_dims bytes = FY_DIMS((int64_t)plan->library.workspace_bytes);
    fy_tensor *workspace = fyi_empty(operation, plan->device, FY_U8, &bytes);
    if (!workspace)
        return fyi_last_failure();
    fyi_transform transform = {fyi_address_of(from), fyi_address_of(to), fyi_address_of(workspace),
                               &plan->running, fyi_fft_library_of(plan->device)};
    fyi_resource *owners[] = {transform.from.owner, transform.to.owner, transform.workspace.owner};
    fyi_command command = {FYI_COMMAND_FFT,
                           .label = "fft",
                           .steps = (double)fy_nbytes(to) * PASSES * FYI_STEPS_PER_BYTE,
                           .handle = plan->library.handle,
                           .code = &plan->setup.resource,
                           .owners = owners,
                           .launch = {NULL, owners[2] ? 3 : 2, &transform, sizeof transform}};
    fy_status status = fyi_queue_submit(plan->device, &command);
    fy_free(workspace);
    return status;
}

static fy_dtype type_of_side(const fyi_fft_problem *p, bool is_output) {
    return fyi_fft_side_is_real(p, is_output) ? fyi_real_type(p->dtype) : p->dtype;
}

static fy_tensor *empty_side(const char *operation, const fyi_fft_plan *plan, bool is_output) {
    const fyi_fft_problem *p = &plan->problem;
    fy_dims shape = FY_DIMS(p->outer, fyi_fft_side_length(p, is_output), p->inner);
    return fyi_empty(operation, plan->device, type_of_side(p, is_output), &shape);
}

fy_tensor *fyi_fft_library_run(const char *operation, fyi_fft_plan *plan, const fy_tensor *x) {
    fy_tensor *stored = fyi_contiguous(x, FY_DEFAULT_TYPE);
    if (stored && (!fyi_storage_of(stored)->buffer->aligned ||
                   fyi_address_of(stored).offset % fy_dtype_size(plan->problem.dtype) != 0)) {
        fy_tensor *moved = empty_side(operation, plan, false);
        stored = moved && fy_assign(moved, stored) == FY_OK ? fyi_contiguous(moved, FY_DEFAULT_TYPE)
                                                            : NULL;
    }
    fy_tensor *out = stored ? empty_side(operation, plan, true) : NULL;
    return out && run(operation, plan, stored, out) == FY_OK ? out : NULL;
}

/* One outer index of the problem's input or output, on "cpu". */
static fy_tensor *noise(const fyi_fft_problem *p, bool is_output) {
    fy_device *cpu = fy_device_get("cpu");
    fy_dims shape = FY_DIMS(1, fyi_fft_side_length(p, is_output), p->inner);
    fy_generator *generator = fy_scope_adopt(fy_generator_new(1));
    fy_tensor *real = fy_random_normal(generator, cpu, fyi_real_type(p->dtype), shape);
    if (fyi_fft_side_is_real(p, is_output))
        return fyi_contiguous(real, FY_DEFAULT_TYPE);
    fy_tensor *imaginary = fy_random_normal(generator, cpu, fyi_real_type(p->dtype), shape);
    fy_tensor *ends = fy_slice(imaginary, 1, 0, FY_OPEN, fyi_fft_ends_apart(p->length));
    if (p->is_real && fy_assign(ends, fy_float(0)) != FY_OK)
        return NULL;
    return fyi_contiguous(fy_make_complex(real, imaginary), p->dtype);
}

static fy_status write_at(fy_tensor *to, int64_t index, const fy_tensor *values) {
    return fy_write(fy_select(to, 0, index), fyi_address_of(values).memory,
                    (size_t)fy_nbytes(values));
}

static fy_status is_close(const fy_tensor *got, const fy_tensor *wanted, bool *close) {
    double epsilon = fyi_real_type(fyi_dtype_of(wanted)) == FY_F64 ? DBL_EPSILON : FLT_EPSILON;
    fy_tensor *largest = fy_max(fy_abs(wanted), FY_ALL_AXES, false);
    fy_tensor *within = fy_less_equal(fy_abs(fy_sub(got, wanted)),
                                      fy_mul(largest, fy_float(CHECK_TOLERANCE * epsilon)));
    return fy_read(fy_all(within, FY_ALL_AXES, false), close, sizeof *close);
}

/* Runs the whole plan, with noise at the first and the last outer index, and compares those with
 * the transform on "cpu". The output starts as noise too, so a line left unwritten shows. */
static fy_status gives_known_answer(fyi_fft_plan *plan, bool *right) {
    const fyi_fft_problem *p = &plan->problem;
    fyi_fft_form real_form = p->inverse ? FYI_FFT_FROM_HALF : FYI_FFT_TO_HALF;
    fyi_fft_step step = {"fft",
                         p->is_real ? real_form : FYI_FFT_COMPLEX,
                         p->inverse,
                         p->length,
                         fyi_fft_side_length(p, true),
                         1};
    fy_tensor *signal = noise(p, false);
    fy_tensor *wanted = fyi_fft_lines(&step, signal);
    fy_tensor *filling = wanted ? noise(p, true) : NULL;
    fy_tensor *from = filling ? empty_side("fft", plan, false) : NULL;
    fy_tensor *to = from ? empty_side("fft", plan, true) : NULL;
    if (!to)
        return fyi_last_failure();
    int64_t apart = fyi_max(p->outer - 1, 1);
    for (int64_t index = 0; index < p->outer; index += apart) {
        FYI_TRY(write_at(from, index, signal));
        FYI_TRY(write_at(to, index, filling));
    }
    FYI_TRY(run("fft", plan, from, to));
    *right = true;
    for (int64_t index = 0; *right && index < p->outer; index += apart)
        FYI_TRY(is_close(fy_to(fy_select(to, 0, index), fyi_device_of(signal)), wanted, right));
    return FY_OK;
}

/* A plan with no handle records a refusal, so that the library is not asked again. */
static fy_status refuse(fyi_fft_plan *plan) {
    fyi_fft_library_of(plan->device)->release(plan->device, plan->library.handle);
    plan->library = (fyi_fft_prepared){0};
    return FY_OK;
}

static fy_status make_plan(fyi_fft_plan *plan) {
    fy_device *device = plan->device;
    FYI_TRY(fyi_fft_library_of(device)->prepare(device, &plan->problem, &plan->library));
    /* A plan too large to keep would be compiled and checked again at every call. */
    if (plan->library.held_bytes > fyi_setups_budget(device))
        return refuse(plan);
    if (!plan->library.handle || !plan->library.needs_check)
        return FY_OK;
    fyi_error earlier;
    fyi_error_save(&earlier);
    bool right = false;
    fy_status status = gives_known_answer(plan, &right);
    if (status == FY_ERR_MEMORY || (status == FY_OK && right))
        return status;
    fyi_log(FY_LOG_WARNING, "%s: %s %s for %" PRId64 " points of %s; using the built-in FFT",
            device->name, library_name(device), status == FY_OK ? "is wrong" : "does not run",
            plan->problem.length, fy_dtype_name(plan->problem.dtype));
    fyi_error_restore(&earlier);
    return refuse(plan);
}

fy_status fyi_fft_library_plan(const fyi_fft_step *step, const fy_tensor *x, fyi_fft_plan **plan) {
    fyi_fft_problem problem = {
        fyi_complex_type(fyi_dtype_of(x)), fy_dim(x, 0), step->points, fy_dim(x, 2), step->inverse,
        step->form != FYI_FFT_COMPLEX};
    *plan = NULL;
    if (!fyi_fft_library_of(fyi_device_of(x)) || problem.length < 2 ||
        (problem.is_real && problem.inner > 1))
        return FY_OK;
    FYI_TRY(fyi_device_ready(fyi_device_of(x)));
    double elements = (double)problem.outer * (double)problem.length * (double)problem.inner;
    double room = (double)fyi_device_of(x)->capabilities.max_allocation;
    if (elements < FEWEST_ELEMENTS || elements * (double)fy_dtype_size(problem.dtype) > room ||
        !library_name(fyi_device_of(x)))
        return FY_OK;
    fyi_fft_plan *found =
        fyi_fft_plan_acquire(fyi_device_of(x), FYI_FFT_LIBRARY, &problem, make_plan);
    if (!found)
        return fyi_last_failure();
    if (found->library.handle)
        *plan = found;
    else
        fyi_fft_plan_release(found);
    return FY_OK;
}
