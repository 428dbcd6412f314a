/* A sequence of launches as a graph: a chain of kernel nodes. It is built node by node, as a
 * capture would take in what other threads put on the stream meanwhile. */
#include "cuda/card.h"

#include "device/sequencer.h"

#include <stdlib.h>

typedef struct chain {
    CUgraph graph; /* kept, as its nodes name those of the instance */
    CUgraphExec instance;
    CUgraphNode nodes[];
} chain;

static CUresult build(chain *c, size_t count, fyi_command *const *commands) {
    FYI_CUDA_TRY(fyi_driver.cuGraphCreate(&c->graph, 0));
    for (size_t i = 0; i < count; i++) {
        fyi_cuda_call call;
        FYI_CUDA_TRY(fyi_cuda_describe_call(commands[i]->handle, &commands[i]->launch, &call));
        FYI_CUDA_TRY(fyi_driver.cuGraphAddKernelNode(
            &c->nodes[i], c->graph, i > 0 ? &c->nodes[i - 1] : NULL, i > 0, &call.node));
    }
    CUgraphExec instance;
    FYI_CUDA_TRY(fyi_driver.cuGraphInstantiateWithFlags(&instance, c->graph, 0));
    c->instance = instance;
    return CUDA_SUCCESS;
}

/* The driver frees an instance that is in flight once it has run. */
static void release(fy_device *device, void *sequence) {
    chain *c = sequence;
    fyi_visit visit = fyi_cuda_enter(device->state);
    if (visit.result == CUDA_SUCCESS && c->instance)
        fyi_driver.cuGraphExecDestroy(c->instance);
    if (visit.result == CUDA_SUCCESS && c->graph)
        fyi_driver.cuGraphDestroy(c->graph);
    fyi_cuda_leave(visit);
    free(c);
}

static fy_status prepare(fy_device *device, size_t count, fyi_command *const *commands,
                         void **sequence) {
    chain *c = fyi_allocate_zeroed(1, sizeof *c + count * sizeof(CUgraphNode));
    if (!c)
        return FY_ERR_MEMORY;
    CUresult result;
    FYI_IN_CONTEXT(result, device->state, build(c, count, commands));
    if (result == CUDA_SUCCESS)
        *sequence = c;
    else
        release(device, c);
    return fyi_cuda_check(device, "building a graph", result);
}

static fy_status update(fy_device *device, void *sequence, size_t index,
                        const fyi_command *command) {
    const chain *c = sequence;
    fyi_cuda_call call;
    CUresult result = fyi_cuda_describe_call(command->handle, &command->launch, &call);
    if (result == CUDA_SUCCESS)
        FYI_IN_CONTEXT(
            result, device->state,
            fyi_driver.cuGraphExecKernelNodeSetParams(c->instance, c->nodes[index], &call.node));
    return fyi_cuda_check(device, "updating a graph", result);
}

static fy_status run(fy_device *device, void *sequence) {
    const fyi_card *card = device->state;
    const chain *c = sequence;
    CUresult result;
    FYI_IN_CONTEXT(result, card, fyi_driver.cuGraphLaunch(c->instance, card->stream));
    return fyi_cuda_check(device, "launching a graph", result);
}

const fyi_sequencer fyi_cuda_graphs = {FYI_COMMAND_KERNEL, prepare, update, run, release};
