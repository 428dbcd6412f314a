/* What can be had from a pending expression without running it: its kernel, and its source. */
#include "codegen/recent.h"
#include "fusion/deferred.h"
#include "fusion/rehearse.h"
#include "kernel/prune.h"
#include "tensor/handle.h"

static fy_status compile_job(fy_device *device, fyi_job *job, void *context) {
    (void)context;
    for (int i = 0; i < job->input_count; i++)
        FYI_TRY(fyi_recent_compile(device, job->operands[i].memory));
    return fyi_job_submit(device, job, FYI_JOB_COMPILE);
}

static fy_status compile_nodes(fy_device *device, size_t count, fyi_node **nodes, void *context) {
    size_t jobs = 0;
    for (size_t i = 0; i < count; i++) {
        fyi_node *node = nodes[i];
        bool done;
        FYI_TRY(fyi_deferred_prepare(device, node, &done));
        if (!done) {
            nodes[i] = nodes[jobs];
            nodes[jobs++] = node;
        }
    }
    return fyi_rehearse(device, jobs, nodes, &(fyi_rehearsal){compile_job, context});
}

fy_status fy_prepare(size_t count, fy_tensor *const *tensors) {
    FYI_TRY(fyi_for_pending("prepare", count, tensors, compile_nodes, NULL));
    for (size_t i = 0; i < count; i++) {
        fy_device *device = fyi_device_of(tensors[i]);
        if (!device || fyi_device_is_inherited(device))
            continue;
        fyi_graph_lock(device);
        const fyi_buffer *buffer = fyi_storage_of(tensors[i])->buffer;
        const void *memory = buffer ? buffer->memory : NULL;
        fyi_graph_unlock(device);
        FYI_TRY(fyi_recent_compile(device, memory));
    }
    return FY_OK;
}

static void list_instruction(fyi_text *text, const fyi_job *job, int value) {
    static const char *const actions[] = {[FYI_LOAD] = "load",
                                          [FYI_INDEX] = "index",
                                          [FYI_SCALAR] = "scalar",
                                          [FYI_CAST] = "cast",
                                          [FYI_TABLE] = "table",
                                          [FYI_GATHER] = "gather",
                                          [FYI_REINTERPRET] = "reinterpret",
                                          [FYI_FOLD] = "fold",
                                          [FYI_SPREAD] = "spread"};
    const fyi_instruction *instruction = &job->instructions[value];
    fyi_text_add(text, "%s v%d = %s(", fy_dtype_name(instruction->dtype), value,
                 instruction->action == FYI_APPLY ? fyi_operations[instruction->operation].name
                                                  : actions[instruction->action]);
    if (instruction->action == FYI_LOAD || instruction->action == FYI_TABLE)
        fyi_text_add(text, "input%d", instruction->inputs[0]);
    for (int i = 0; i < instruction->input_count; i++)
        fyi_text_add(text, "%sv%d", i > 0 ? ", " : "", instruction->inputs[i]);
    fyi_text_add(text, ")\n");
}

static fy_status describe_job(fy_device *device, fyi_job *job, void *text) {
    if (!device->backend->run_job) {
        size_t start = ((fyi_text *)text)->length;
        fyi_job_write_source(text, device, job);
        fyi_source_prune(text, start, device);
        return FY_OK;
    }
    for (int value = 0; value < job->instruction_count; value++)
        list_instruction(text, job, value);
    fyi_text_add(text, "%s(v%d)\n", job->reduces ? "reduce" : "store",
                 job->operands[job->input_count].value);
    return FY_OK;
}

static fy_status describe_nodes(fy_device *device, size_t count, fyi_node **nodes, void *text) {
    return fyi_rehearse(device, count, nodes, &(fyi_rehearsal){describe_job, text});
}

int64_t fy_generated_source(const fy_tensor *x, char *text, size_t capacity) {
    fyi_text source = {0};
    fy_tensor *pending = (fy_tensor *)x;
    if (fyi_for_pending("generated_source", 1, &pending, describe_nodes, &source) != FY_OK)
        source.failed = true;
    return fyi_text_deliver(&source, "generated_source", text, capacity);
}
