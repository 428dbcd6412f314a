#include "ops/conv/library.h"

#include "device/conv_library.h"
#include "device/queue.h"
#include "device/watchdog.h"
#include "fusion/graph.h"
#include "kernel/setups.h"

#include <stdlib.h>

/* With fewer multiplications a launch costs more than the arithmetic, and the built-in kernel saves
 * one by taking the elementwise work that follows. */
#define LEAST_WORK 0x1p24
/* With fewer filters a group, or taps a filter, the work is bound by memory and no matrix product.
 */
#define LEAST_FILTERS 16
#define LEAST_DEPTH 16
/* Beside room for a copy of the operands and the result in another layout. */
#define SPARE_WORKSPACE ((int64_t)256 << 20)

const char *fy_conv_provider(fy_device *device) {
    if (!fyi_present("conv_provider", device))
        return NULL;
    return fyi_provider_name(device, device->backend->conv ? device->backend->conv->find : NULL);
}

static int64_t filters_of(const conv_geometry *s) {
    return s->groups * s->group_outputs;
}

static int64_t depth_of(const conv_geometry *s) {
    return s->group_inputs * s->rows.taps * s->columns.taps;
}

/* These three are for one image. */
static int64_t inputs_of(const conv_geometry *s) {
    return s->groups * s->group_inputs * s->rows.input * s->columns.input;
}

static int64_t outputs_of(const conv_geometry *s) {
    return filters_of(s) * s->rows.output * s->columns.output;
}

static double work_of(const conv_geometry *s) {
    return (double)outputs_of(s) * (double)depth_of(s);
}

/* ---- Plans ---- */

typedef struct plan {
    fyi_setup setup;
    void *handle; /* NULL records a refusal, so that the library is not asked again */
    size_t workspace_bytes;
} plan;

static void destroy(fyi_setup *setup) {
    fy_device *device = setup->resource.device;
    plan *p = (plan *)setup;
    if (p->handle)
        device->backend->conv->release(device, p->handle);
    free(p);
}

/* Each is below 2^31. */
static int64_t pair(int64_t high, int64_t low) {
    return high << 32 | low;
}

static fyi_setup_key key_of(fy_dtype dtype, const conv_geometry *s) {
    const conv_axis *r = &s->rows;
    const conv_axis *c = &s->columns;
    return (fyi_setup_key){{pair(dtype, 'C'), pair(s->batch, s->groups),
                            pair(s->group_inputs, s->group_outputs), pair(r->input, c->input),
                            pair(r->taps, c->taps), pair(r->stride, c->stride),
                            pair(r->padding, c->padding), pair(r->dilation, c->dilation)}};
}

static fyi_conv_sweep sweep_of(const conv_axis *a) {
    return (fyi_conv_sweep){(int)a->input,  (int)a->output,  (int)a->taps,
                            (int)a->stride, (int)a->padding, (int)a->dilation};
}

/* The bound on the workspace ignores how much memory is free, which would change results. */
static plan *acquire_plan(const fyi_convolution *conv, const conv_geometry *s) {
    fy_device *device = fyi_device_of(conv->x);
    fyi_setup_key key = key_of(conv->dtype, s);
    fyi_setup *found = fyi_setup_find(device, &key);
    if (found)
        return (plan *)found;
    plan *p = fyi_allocate_zeroed(1, sizeof *p);
    if (!p)
        return NULL;
    fyi_setup_begin(&p->setup, device, &key, destroy);
    int64_t elements = s->batch * (inputs_of(s) + outputs_of(s)) + filters_of(s) * depth_of(s);
    int64_t most = fyi_min(SPARE_WORKSPACE + elements * (int64_t)fy_dtype_size(conv->dtype),
                           (int64_t)(device->capabilities.max_allocation / 8));
    fyi_conv_request request = {
        conv->dtype,           (int)s->batch,  (int)(s->groups * s->group_inputs),
        (int)filters_of(s),    (int)s->groups, sweep_of(&s->rows),
        sweep_of(&s->columns), (size_t)most};
    fy_status status = device->backend->conv->prepare(device, conv->operation, &request, &p->handle,
                                                      &p->workspace_bytes);
    if (status == FY_OK || status == FY_ERR_UNAVAILABLE)
        return (plan *)fyi_setup_keep(&p->setup, 0);
    destroy(&p->setup);
    return NULL;
}

/* ---- Running ---- */

static bool is_padded_evenly(const conv_axis *axis) {
    int64_t room = axis->input + 2 * axis->padding - axis->dilation * (axis->taps - 1) - 1;
    return room >= 0 && room < INT32_MAX && axis->output == room / axis->stride + 1;
}

/* How many images one call takes, within the bounds on a launch and with each call's memory
 * aligned; or 0 if the library cannot have the problem. */
static int64_t images_at_once(const fyi_convolution *conv) {
    const conv_geometry *s = &conv->shape;
    if (!is_padded_evenly(&s->rows) || !is_padded_evenly(&s->columns) ||
        fy_size(conv->weights) > INT32_MAX)
        return 0;
    double steps = work_of(s) * fyi_steps_of(conv->dtype);
    double in_time = (double)fyi_device_of(conv->x)->tuning.launch_steps / steps;
    int64_t images = INT32_MAX / fyi_max(inputs_of(s), outputs_of(s));
    if (in_time < (double)images)
        images = (int64_t)in_time;
    if (images >= s->batch)
        return s->batch;
    int64_t aligned = FYI_CONV_ALIGNMENT / (int64_t)fy_dtype_size(conv->dtype);
    return (inputs_of(s) | outputs_of(s)) % aligned == 0 ? images : images - images % aligned;
}

static fy_tensor *packed(const fy_tensor *x, fy_dtype dtype) {
    fy_tensor *stored = fyi_contiguous(x, dtype);
    if (!stored || (fyi_storage_of(stored)->buffer->aligned &&
                    fyi_address_of(stored).offset % FYI_CONV_ALIGNMENT == 0))
        return stored;
    fy_tensor *copy = fyi_empty("copy", fyi_device_of(x), dtype, fyi_shape_of(x));
    return fy_assign(copy, stored) == FY_OK ? copy : NULL;
}

static fy_status queue(plan *p, fyi_conv_operands operands, double steps) {
    fy_device *device = p->setup.resource.device;
    if (!p->handle)
        return fyi_fail(FY_ERR_UNAVAILABLE, "%s: it has no suitable method", operands.operation);
    fy_dims bytes = FY_DIMS((int64_t)p->workspace_bytes);
    fy_tensor *workspace = fyi_empty(operands.operation, device, FY_U8, &bytes);
    if (!workspace)
        return fyi_last_failure();
    operands.workspace = p->workspace_bytes > 0 ? fyi_address_of(workspace) : (fyi_address){0};
    fyi_resource *owners[] = {operands.out.owner, operands.x.owner, operands.weights.owner,
                              operands.workspace.owner};
    fyi_command command = {FYI_COMMAND_CONV,
                           .label = operands.operation,
                           .steps = steps,
                           .handle = p->handle,
                           .code = &p->setup.resource,
                           .owners = owners,
                           .launch = {NULL, owners[3] ? 4 : 3, &operands, sizeof operands}};
    fy_status status = fyi_queue_submit(device, &command);
    fy_free(workspace);
    return status;
}

static fy_status take_images(const fyi_convolution *conv, fyi_conv_operands operands) {
    conv_geometry part = conv->shape;
    size_t element = fy_dtype_size(conv->dtype);
    int64_t most = images_at_once(conv);
    if (most == 0)
        return fyi_fail(FY_ERR_UNAVAILABLE, "%s: an image is too much work", conv->operation);
    for (int64_t left = conv->shape.batch; left > 0; left -= part.batch) {
        part.batch = fyi_min(left, most);
        plan *p = acquire_plan(conv, &part);
        if (!p)
            return fyi_last_failure();
        fy_status status =
            queue(p, operands, (double)part.batch * work_of(&part) * fyi_steps_of(conv->dtype));
        fyi_setup_release(&p->setup);
        FYI_TRY(status);
        operands.x.offset += (size_t)(part.batch * inputs_of(&part)) * element;
        operands.out.offset += (size_t)(part.batch * outputs_of(&part)) * element;
    }
    return FY_OK;
}

/* The sums of f16 and bf16 start from the bias, so that they are rounded once. For the other types
 * it is added afterwards, in the kernel of whatever elementwise work follows. */
static bool starts_from_bias(const fyi_convolution *conv) {
    return conv->bias && fyi_is_half(conv->dtype);
}

fy_status fyi_conv_library_attempt(const fyi_convolution *conv, fy_tensor **result) {
    const conv_geometry *s = &conv->shape;
    fy_dims planes = FY_DIMS(s->batch, filters_of(s), s->rows.output * s->columns.output);
    fy_tensor *x = packed(conv->x, conv->dtype);
    fy_tensor *weights = x ? packed(conv->weights, conv->dtype) : NULL;
    fy_tensor *out =
        weights ? fyi_empty(conv->operation, fyi_device_of(x), conv->dtype, &planes) : NULL;
    if (!out)
        return fyi_last_failure();
    fy_tensor *bias =
        conv->bias ? fy_expand_dims(fy_astype(conv->bias, conv->dtype), FY_DIMS(1)) : NULL;
    if (starts_from_bias(conv))
        FYI_TRY(fy_assign(out, bias));
    FYI_TRY(take_images(conv, (fyi_conv_operands){conv->operation, fyi_address_of(out),
                                                  fyi_address_of(x), fyi_address_of(weights),
                                                  .accumulates = starts_from_bias(conv)}));
    *result = conv->bias && !starts_from_bias(conv) ? fy_add(out, bias) : out;
    return *result ? FY_OK : fyi_last_failure();
}

fy_status fyi_conv_by_library(const fyi_convolution *conv, fy_tensor **result) {
    const conv_geometry *s = &conv->shape;
    fy_device *device = fyi_device_of(conv->x);
    *result = NULL;
    if (!device->backend->conv || s->group_outputs < LEAST_FILTERS || depth_of(s) < LEAST_DEPTH ||
        (double)s->batch * work_of(s) < LEAST_WORK || images_at_once(conv) == 0)
        return FY_OK;
    FYI_TRY(fyi_device_ready(device));
    fyi_route route = {device, device->backend->conv->find(device),
                       starts_from_bias(conv) ? "convolution with a bias" : "convolution",
                       starts_from_bias(conv), conv->dtype};
    bool goes_on = false;
    if (route.library)
        FYI_TRY(fyi_route_check(&route, fyi_conv_library_knows_answer, &goes_on));
    if (!goes_on)
        return FY_OK;
    fyi_error earlier;
    fyi_error_save(&earlier);
    fy_scope scope = fy_scope_begin();
    fy_status status = fyi_conv_library_attempt(conv, result);
    *result = fy_scope_end(scope, *result);
    return fyi_route_settle(&route, status, &earlier, &goes_on);
}
