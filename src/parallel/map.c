/* Data parallelism: split, run, gather. */
#include "parallel/parallel.h"

#include <stdio.h>
#include <stdlib.h>

#define OPERATION "parallel_map"

typedef struct map {
    size_t count;
    fy_device *const *devices;
    fy_parallel_function function;
    void *context;
    size_t batch_count;
    fy_tensor *const *batches;
    size_t result_count;
    fy_parallel_map_options options;

    int64_t *bounds;
    fy_device **working; /* NULL for a device that is left out */
    fy_tensor **sources; /* the batches and the packed parameters */
    fy_tensor **outputs; /* `result_count` for each device, which no scope owns */
} map;

static fy_status check_batches(const map *m) {
    FYI_TRY(fyi_check_list(OPERATION, "batches", m->batch_count, m->batches));
    if (m->batch_count == 0)
        return fyi_fail(FY_ERR_ARGUMENT, OPERATION ": there is no batch to split");
    for (size_t i = 0; i < m->batch_count; i++) {
        int axis;
        FYI_TRY(fyi_axis_resolve(OPERATION, m->options.axis, fy_ndim(m->batches[i]), &axis));
        if (fy_dim(m->batches[i], axis) != fy_dim(m->batches[0], m->options.axis))
            return fyi_fail(FY_ERR_SHAPE,
                            OPERATION ": batch %zu has shape %s and batch 0 has %s, which differ "
                                      "on axis %d",
                            i, FYI_DIMS_TEXT(fyi_shape_of(m->batches[i])),
                            FYI_DIMS_TEXT(fyi_shape_of(m->batches[0])), m->options.axis);
    }
    return FY_OK;
}

static fy_status check(map *m, fy_tensor **results, const fy_parallel_map_options *options) {
    FYI_TRY(fyi_options_read(OPERATION, options, &m->options, sizeof m->options));
    FYI_TRY(fyi_devices_check(OPERATION, m->count, m->devices));
    FYI_TRY(check_batches(m));
    FYI_TRY(
        fyi_check_list(OPERATION, "parameters", m->options.parameter_count, m->options.parameters));
    if (!m->function || (m->result_count > 0 && !results))
        return fyi_fail(FY_ERR_ARGUMENT, OPERATION ": the %s is NULL",
                        m->function ? "list for the results" : "function");
    for (size_t i = 0; m->options.combiners && i < m->result_count; i++)
        FYI_TRY(fyi_combiner_check(OPERATION, m->options.combiners[i], true));
    return FY_OK;
}

static size_t input_count(const map *m) {
    return m->batch_count + m->options.parameter_count;
}

static fy_status plan(map *m) {
    if (!(m->bounds = fyi_allocate_zeroed(m->count + 1, sizeof *m->bounds)) ||
        !(m->working = fyi_allocate_zeroed(m->count, sizeof *m->working)) ||
        !(m->sources = fyi_allocate_zeroed(input_count(m), sizeof *m->sources)) ||
        !(m->outputs = fyi_allocate_zeroed(m->result_count, m->count * sizeof *m->outputs)))
        return FY_ERR_MEMORY;
    int64_t length = fy_dim(m->batches[0], m->options.axis);
    FYI_TRY(fyi_split_bounds(OPERATION, length, m->count, m->options.shares, m->bounds));
    for (size_t i = 0; i < m->count; i++)
        if (m->bounds[i] < m->bounds[i + 1] || (length == 0 && i == 0))
            m->working[i] = m->devices[i];
    /* What is pending is computed here, once. */
    for (size_t i = 0; i < input_count(m); i++) {
        fy_tensor *x =
            i < m->batch_count ? m->batches[i] : m->options.parameters[i - m->batch_count];
        m->sources[i] = fyi_storage_of(x) ? fyi_stored(x) : x;
        if (!m->sources[i])
            return fyi_last_failure();
    }
    return FY_OK;
}

/* `scope` is the thread's outermost. `handles` has room for the inputs and then the results. */
static fy_status compute_part(const map *m, size_t index, fy_scope scope, fy_tensor **handles) {
    fy_device *device = m->devices[index];
    for (size_t i = 0; i < input_count(m); i++) {
        fy_tensor *x = m->sources[i];
        if (i < m->batch_count)
            x = fy_slice(x, m->options.axis, m->bounds[index], m->bounds[index + 1], 1);
        handles[i] = x && fyi_storage_of(x) ? fy_to(x, device) : x;
        if (!handles[i])
            return fyi_last_failure();
    }
    fy_tensor **results = handles + input_count(m);
    FYI_TRY(m->function(index, handles, results, m->context));
    for (size_t i = 0; i < m->result_count; i++)
        if (!results[i] && fy_error_code() == FY_OK)
            return fyi_fail(FY_ERR_ARGUMENT, "the function left result %zu NULL", i);
    /* Computing and moving the results here overlaps them with the other devices' work. */
    FYI_TRY(fy_eval(m->result_count, results));
    for (size_t i = 0; i < m->result_count; i++) {
        fy_tensor *moved = fy_scope_keep(scope, fy_to(results[i], m->options.result_device));
        m->outputs[index * m->result_count + i] = moved;
        if (!moved)
            return fyi_last_failure();
    }
    return FY_OK;
}

static fy_status run_part(size_t index, void *context) {
    const map *m = context;
    fy_tensor **handles = fyi_allocate_zeroed(input_count(m) + m->result_count, sizeof *handles);
    if (!handles)
        return FY_ERR_MEMORY;
    fy_scope scope = fy_scope_begin();
    fy_status status = fyi_finish_status(scope, compute_part(m, index, scope, handles));
    free(handles);
    return status;
}

static fy_status gather_results(const map *m, fy_tensor **results) {
    fy_tensor **parts = fyi_allocate_zeroed(m->count, sizeof *parts);
    fy_status status = parts ? FY_OK : FY_ERR_MEMORY;
    for (size_t result = 0; result < m->result_count && status == FY_OK; result++) {
        size_t count = 0;
        for (size_t i = 0; i < m->count; i++)
            if (m->working[i])
                parts[count++] = m->outputs[i * m->result_count + result];
        char operation[48];
        snprintf(operation, sizeof operation, OPERATION ": result %zu", result);
        results[result] =
            fyi_combine(operation, count, parts,
                        m->options.combiners ? m->options.combiners[result] : FY_COMBINE_CONCAT,
                        m->options.axis, m->options.result_device);
        status = results[result] ? FY_OK : fyi_last_failure();
    }
    free(parts);
    return status;
}

static fy_status run_map(map *m, fy_tensor **results) {
    if (!m->options.result_device)
        m->options.result_device = fyi_device_of(m->batches[0]);
    FYI_TRY(plan(m));
    FYI_TRY(fyi_run_on_each(OPERATION, m->count, m->working, run_part, m));
    return gather_results(m, results);
}

fy_status fy_parallel_map(size_t count, fy_device *const *devices, fy_parallel_function function,
                          void *context, size_t batch_count, fy_tensor *const *batches,
                          size_t result_count, fy_tensor **results,
                          const fy_parallel_map_options *options) {
    map m = {count, devices, function, context, batch_count, batches, result_count};
    fy_scope scope = fy_scope_begin();
    fy_status status = check(&m, results, options);
    if (status == FY_OK)
        status = run_map(&m, results);
    for (size_t i = 0; m.outputs && i < count * result_count; i++)
        fy_free(m.outputs[i]);
    free(m.outputs);
    free(m.sources);
    free(m.working);
    free(m.bounds);
    return fyi_finish_list(scope, status, result_count, results);
}
