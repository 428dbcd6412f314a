/* Elementwise and reduction kernels, which run as jobs and so share the fused kernels' walks over
 * memory and their order of reduction. */
#include "fusion/walk.h"
#include "ops/basic/reduce.h"
#include "user/call.h"

#include <inttypes.h>

/* In additions an element: guesses, which only decide how soon work is shared among threads. */
#define PLAIN_COST 16
#define LOOP_COST 1024

typedef struct pass {
    fyi_job job;
    fyi_custom custom;
    fyi_claims claims;
    fyi_reach reaches[FYI_MAX_OPERANDS];
    size_t reach_count;
} pass;

static bool is_element(const fyi_parameter *parameter) {
    return parameter->is_tensor && !parameter->is_array;
}

/* An input that is an array only for the sake of `&x[i]` still broadcasts, if it can. */
static bool may_broadcast(const fyi_parameter *parameter) {
    return parameter->is_array && parameter->is_at_i && !parameter->is_indexed &&
           !parameter->is_output;
}

static bool are_compatible(const fy_dims *a, const fy_dims *b) {
    for (int back = 1; back <= a->count && back <= b->count; back++) {
        int64_t first = a->values[a->count - back];
        int64_t second = b->values[b->count - back];
        if (first != second && first != 1 && second != 1)
            return false;
    }
    return true;
}

/* The outputs' shape; with none used only at `i`, what the inputs broadcast to; with none of those
 * either, that of the first output, or of a reduction's first tensor. */
static fy_status find_shape(const fyi_call *call, fy_dims *shape) {
    const fyi_user_kernel *kernel = call->kernel;
    int leader = -1;
    int addressed = -1;
    int fallback = -1;
    for (int i = kernel->count - 1; i >= 0; i--) {
        const fyi_parameter *parameter = &kernel->parameters[i];
        leader = is_element(parameter) && parameter->is_output ? i : leader;
        addressed =
            parameter->is_output && parameter->is_at_i && !parameter->is_indexed ? i : addressed;
        fallback = parameter->is_output || (call->result && parameter->is_tensor) ? i : fallback;
    }
    leader = leader >= 0 ? leader : addressed;
    *shape = *fyi_shape_of(call->arguments[leader >= 0 ? leader : fallback].given);
    bool is_guess = leader < 0;
    for (int i = 0; i < kernel->count; i++) {
        const fyi_parameter *parameter = &kernel->parameters[i];
        const fy_dims *own = fyi_shape_of(call->arguments[i].given);
        if (!is_element(parameter))
            continue;
        if (leader < 0)
            FYI_TRY(fyi_shape_broadcast(kernel->name, is_guess ? own : shape, own, shape));
        else if (!(parameter->is_output ? fyi_dims_equal : fyi_shape_broadcasts_to)(own, shape))
            return fyi_fail(FY_ERR_SHAPE, "%s: %s has shape %s, which does not %s %s of %s",
                            kernel->name, parameter->name, FYI_DIMS_TEXT(own),
                            parameter->is_output ? "equal" : "broadcast to", FYI_DIMS_TEXT(shape),
                            kernel->parameters[leader].name);
        is_guess = false;
    }
    for (int i = 0; i < kernel->count && leader < 0; i++) {
        const fy_dims *own = fyi_shape_of(call->arguments[i].given);
        if (may_broadcast(&kernel->parameters[i]) && (is_guess || are_compatible(own, shape))) {
            FYI_TRY(fyi_shape_broadcast(kernel->name, is_guess ? own : shape, own, shape));
            is_guess = false;
        }
    }
    return fyi_shape_check(kernel->name, shape, FY_U8);
}

static fy_status check_arrays(fyi_call *call, const fy_dims *shape) {
    int64_t size = fyi_shape_size(shape);
    for (int i = 0; i < call->kernel->count; i++) {
        const fyi_parameter *parameter = &call->kernel->parameters[i];
        fyi_argument *argument = &call->arguments[i];
        int64_t own = fy_size(argument->given);
        if (may_broadcast(parameter) &&
            fyi_shape_broadcasts_to(fyi_shape_of(argument->given), shape))
            argument->spread = shape;
        else if (parameter->is_array && own < (parameter->is_at_i ? size : size > 0))
            return fyi_fail(FY_ERR_SHAPE, "%s: %s has %" PRId64 " elements, too few for shape %s",
                            call->kernel->name, parameter->name, own, FYI_DIMS_TEXT(shape));
    }
    return FY_OK;
}

static fy_status check_room(const fyi_call *call, const fy_dims *shape) {
    /* Besides the parameters: i, n, and a result. */
    int operands = 2;
    int words = 1;
    for (int i = 0; i < call->kernel->count; i++) {
        const fyi_parameter *parameter = &call->kernel->parameters[i];
        operands += parameter->is_tensor;
        operands += is_element(parameter) && parameter->is_output && !parameter->is_replaced;
        words += is_element(parameter) ? 0 : 2;
    }
    if (fyi_job_fits(call->runner, shape->count, operands, words))
        return FY_OK;
    return fyi_fail(FY_ERR_ARGUMENT, "%s: %d parameters over shape %s are more than %s can take",
                    call->kernel->name, call->kernel->count, FYI_DIMS_TEXT(shape),
                    call->runner->name);
}

static fy_status check_shapes(fyi_call *call, fy_dims *shape) {
    FYI_TRY(find_shape(call, shape));
    FYI_TRY(check_arrays(call, shape));
    return check_room(call, shape);
}

static int add_count(fyi_job *job, int64_t count) {
    return fyi_job_add_scalar(job, FY_I64, (fyi_element){.words = {(uint64_t)count}});
}

static int add_output(fyi_job *job, const fyi_buffer *buffer, const fy_tensor *x) {
    /* The instruction only gives the output its type. */
    job->instructions[job->instruction_count] =
        (fyi_instruction){.action = FYI_CAST, .dtype = (uint8_t)fyi_dtype_of(x)};
    fyi_job_add_output(job, job->instruction_count++, buffer, fyi_layout_of(x));
    return job->operand_count - 1;
}

static void add_arguments(pass *p, fyi_call *call) {
    for (int i = 0; i < call->kernel->count; i++) {
        const fyi_parameter *parameter = &call->kernel->parameters[i];
        fyi_argument *argument = &call->arguments[i];
        if (parameter->is_array) {
            fyi_address *array = &p->custom.arrays[p->custom.array_count++];
            p->reaches[p->reach_count++] = fyi_reach_of_array(argument, array);
            argument->value =
                add_count(&p->job, (int64_t)fyi_address_of(fyi_array_of(argument)).offset);
            add_count(&p->job, fy_size(argument->spread ? argument->source : argument->given));
        } else if (!parameter->is_tensor) {
            fyi_element element = fyi_number_as(FYI_NUMBER(argument->given), argument->dtype);
            argument->value = fyi_job_add_scalar(&p->job, argument->dtype, element);
        } else if (parameter->is_output) {
            const fy_tensor *target = argument->target;
            argument->output =
                add_output(&p->job, (fyi_buffer *)fyi_address_of(target).owner, target);
        }
    }
}

/* Loads come first, so each one's value is also its operand. Arguments that read the same elements
 * have one leaf, and so share a load. */
static void begin_pass(pass *p, fyi_call *call, const fy_dims *shape) {
    const fyi_user_kernel *kernel = call->kernel;
    p->custom = (fyi_custom){.label = kernel->name,
                             .cost = kernel->has_loop ? LOOP_COST : PLAIN_COST,
                             .dtypes = fyi_call_types(call),
                             .write_compute = fyi_user_write_compute,
                             .write_definitions = fyi_user_write_definitions,
                             .context = call};
    p->reach_count = 0;
    fyi_node_walk walk;
    fyi_walk_begin(&walk);
    fyi_graph_lock(call->device);
    for (int i = 0; i < kernel->count && call->stage != FYI_STAGE_IDENTITY; i++) {
        fyi_argument *argument = &call->arguments[i];
        if (!argument->leaf || (call->stage == FYI_STAGE_PARTIAL && i > 0))
            continue;
        fyi_walk_add(&walk, call->runner, argument->leaf, shape->count, 0);
        argument->value = argument->leaf->slot;
    }
    fyi_walk_to_job(&walk, shape, &p->job, &p->claims);
    fyi_graph_unlock(call->device);
    p->job.custom = &p->custom;

    fyi_layout positions;
    fyi_layout_init(&positions, shape);
    bool counts = kernel->uses_i && call->stage == FYI_STAGE_BODY;
    call->index = counts ? fyi_job_add_load(&p->job, NULL, FY_I64, &positions) : -1;
    call->size = add_count(&p->job, fyi_shape_size(shape));
    if (call->stage == FYI_STAGE_BODY)
        add_arguments(p, call);
}

static void abandon_pass(pass *p, const fyi_call *call) {
    fyi_graph_lock(call->device);
    fyi_claims_release(call->device, &p->claims);
    fyi_graph_unlock(call->device);
}

static size_t bytes_reached(const fyi_job *job, int index) {
    const fyi_operand *operand = &job->operands[index];
    int64_t highest = operand->offset;
    for (int axis = 0; axis < job->rank; axis++) {
        bool segmented = job->reduces && index >= job->input_count && axis == job->rank - 1;
        int64_t length = segmented ? fyi_divide_up(job->shape[axis], FY_SEGMENT) : job->shape[axis];
        highest += fyi_max(0, (length - 1) * operand->strides[axis]);
    }
    return (size_t)(highest + 1) * fy_dtype_size(operand->dtype);
}

static fy_status submit(fy_device *runner, void *job) {
    return fyi_job_submit(runner, job, FYI_JOB_RUN);
}

static fy_status run_pass(pass *p, const fyi_call *call) {
    fyi_job *job = &p->job;
    if (!job->reduces)
        fyi_job_simplify(job);
    for (int i = 0; i < job->operand_count; i++)
        if (job->operands[i].memory)
            p->reaches[p->reach_count++] =
                (fyi_reach){&job->operands[i].memory, bytes_reached(job, i), i >= job->input_count};
    fyi_call_write_key(&p->custom.key, call);
    fy_status status = p->custom.key.failed
                           ? FY_ERR_MEMORY
                           : fyi_call_launch(call, p->reaches, p->reach_count, submit, job);
    fyi_text_free(&p->custom.key);
    abandon_pass(p, call);
    return status;
}

/* `result` is a reduction's; a kernel that writes only arrays gets one too, as a job needs one. */
static fy_status run_map(fyi_call *call, const fy_dims *shape, const fy_tensor *result) {
    pass p;
    begin_pass(&p, call, shape);
    if (result)
        add_output(&p.job, fyi_storage_of(result)->buffer, result);
    return run_pass(&p, call);
}

static fy_status run_elementwise(fyi_call *call, const fy_dims *shape) {
    bool has_output = false;
    for (int i = 0; i < call->kernel->count; i++)
        has_output |=
            is_element(&call->kernel->parameters[i]) && call->kernel->parameters[i].is_output;
    fy_tensor *unused =
        has_output ? NULL : fyi_empty(call->kernel->name, call->device, FY_U8, shape);
    if (!has_output && !unused)
        return fyi_last_failure();
    FYI_TRY(fyi_call_begin(call));
    return run_map(call, shape, unused);
}

fy_status fy_kernel_run(const fy_kernel *kernel, size_t count, fy_tensor *const *arguments) {
    fyi_call call;
    fy_dims shape;
    FYI_TRY(fyi_call_bind(&call, FYI_USER_ELEMENTWISE, kernel, count, arguments));
    FYI_TRY(check_shapes(&call, &shape));
    if (fyi_shape_size(&shape) == 0)
        return FY_OK;
    fy_scope scope = fy_scope_begin();
    return fyi_finish_status(scope, fyi_call_end(&call, run_elementwise(&call, &shape)));
}

static fy_tensor *new_result(const fyi_call *call, const fy_dims *shape) {
    return fyi_empty(call->kernel->name, call->device, fyi_compute_type(call->result), shape);
}

/* In row-major order, neighbouring axes always merge. */
static fy_status pack_inputs(fyi_call *call, const fy_dims *shape) {
    for (int i = 0; i < call->kernel->count; i++) {
        fyi_argument *argument = &call->arguments[i];
        if (argument->leaf)
            FYI_TRY(fyi_call_read(
                call, argument,
                fyi_contiguous(fy_broadcast_to(argument->source, *shape), FY_DEFAULT_TYPE)));
    }
    return FY_OK;
}

/* Leaves `shape` as that of the result, which becomes the next pass's input. */
static fy_tensor *reduce_once(fyi_call *call, fy_dims *shape, uint32_t mask, int last) {
    const fy_dims before = *shape;
    int first = fyi_reduce_plan_pass(shape, mask, last);
    fy_tensor *partial = new_result(call, shape);
    while (partial) {
        pass p;
        begin_pass(&p, call, &before);
        p.job.reduces = true;
        p.job.combine = 0;
        add_output(&p.job, fyi_storage_of(partial)->buffer, partial);
        if (fyi_job_simplify_reduction(&p.job, first, last)) {
            fy_status status = run_pass(&p, call);
            call->stage = FYI_STAGE_PARTIAL;
            if (status == FY_OK)
                status = fyi_call_read(call, &call->arguments[0], partial);
            return status == FY_OK ? partial : NULL;
        }
        abandon_pass(&p, call);
        if (pack_inputs(call, &before) != FY_OK)
            break;
    }
    return NULL;
}

/* With the reduced axes kept. */
static fy_tensor *reduce(fyi_call *call, fy_dims shape, uint32_t mask) {
    bool is_empty = fyi_shape_size(&shape) == 0;
    if (is_empty)
        call->stage = FYI_STAGE_IDENTITY;
    else if (fyi_call_begin(call) != FY_OK)
        return NULL;
    fy_tensor *result = NULL;
    for (int axis = (int)shape.count - 1; axis >= 0; axis--) {
        if (is_empty && mask & 1u << axis)
            shape.values[axis] = 1;
        while (mask & 1u << axis && shape.values[axis] > 1)
            if (!(result = reduce_once(call, &shape, mask, axis)))
                return NULL;
    }
    if (result)
        return result;
    result = new_result(call, &shape);
    return result && (fy_size(result) == 0 || run_map(call, &shape, result) == FY_OK) ? result
                                                                                      : NULL;
}

fy_tensor *fy_kernel_reduce(const fy_kernel *kernel, fy_dims axes, bool keepdims, size_t count,
                            fy_tensor *const *arguments) {
    fyi_call call;
    fy_dims shape;
    uint32_t mask;
    if (fyi_call_bind(&call, FYI_USER_REDUCTION, kernel, count, arguments) != FY_OK ||
        check_shapes(&call, &shape) != FY_OK ||
        fyi_axes_resolve(call.kernel->name, &axes, shape.count, &mask) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    fy_tensor *result = reduce(&call, shape, mask);
    fyi_call_end(&call, FY_OK);
    if (!keepdims)
        result = fy_squeeze(result, axes);
    if (result && fyi_dtype_of(result) != call.result)
        result = fy_astype(result, call.result);
    return fyi_finish(scope, result);
}
