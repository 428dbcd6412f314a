/* Graphs of kernel nodes. Nodes that do not depend on each other run last to first, so that a
 * missing edge gives a wrong answer. */
#include "stand_in.h"

#include <stdlib.h>

/* The backend calls the first versions, which driver 11.4 has. */
#undef cuGraphAddKernelNode
#undef cuGraphExecKernelNodeSetParams
CUresult cuGraphAddKernelNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                              size_t count, const CUDA_KERNEL_NODE_PARAMS_v1 *given);
CUresult cuGraphExecKernelNodeSetParams(CUgraphExec instance, CUgraphNode node,
                                        const CUDA_KERNEL_NODE_PARAMS_v1 *given);

struct CUgraphNode_st {
    CUgraphNode older;
    CUgraph graph;
    size_t index;
    size_t depth; /* of the longest path to it */
    struct launch *launch;
};

/* Destroyed graphs and instances are kept, so that a later use is caught. */
struct CUgraph_st {
    CUgraph older;
    bool destroyed;
    size_t count;
    CUgraphNode newest;
};

struct CUgraphExec_st {
    CUgraphExec older;
    CUcontext context; /* NULL once it is destroyed */
    CUgraph graph;
    size_t count;
    struct CUgraphNode_st *nodes;
};

static CUgraph newest_graph;
static CUgraphExec newest_instance;

static CUresult check_graph(const char *function, CUgraph graph) {
    REQUIRE(graph && !graph->destroyed, CUDA_ERROR_INVALID_VALUE, "%s on a dead graph", function);
    return CUDA_SUCCESS;
}

static CUresult check_instance(const char *function, CUgraphExec instance) {
    REQUIRE(instance && instance->context == current_context(), CUDA_ERROR_INVALID_VALUE,
            "%s: the graph's instance is destroyed, or of another context", function);
    return CUDA_SUCCESS;
}

CUresult cuGraphCreate(CUgraph *graph, unsigned flags) {
    IN_CONTEXT;
    REQUIRE(flags == 0, CUDA_ERROR_INVALID_VALUE, "graph flags %u", flags);
    *graph = allocate_or_abort(sizeof **graph);
    **graph = (struct CUgraph_st){.older = newest_graph};
    newest_graph = *graph;
    stand_in_count.graphs++;
    return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph) {
    IN_CONTEXT;
    TRY(check_graph(__func__, graph));
    for (CUgraphNode node = graph->newest; node; node = node->older)
        free(node->launch);
    graph->destroyed = true;
    stand_in_count.graphs--;
    return CUDA_SUCCESS;
}

CUresult cuGraphAddKernelNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                              size_t count, const CUDA_KERNEL_NODE_PARAMS_v1 *given) {
    IN_CONTEXT;
    TRY(check_graph(__func__, graph));
    size_t depth = 0;
    for (size_t i = 0; i < count; i++) {
        REQUIRE(dependencies && dependencies[i] && dependencies[i]->graph == graph,
                CUDA_ERROR_INVALID_VALUE, "a dependency that is no node of the graph");
        depth = dependencies[i]->depth >= depth ? dependencies[i]->depth + 1 : depth;
    }
    struct launch *launch;
    TRY(make_launch(__func__, given, &launch));
    *node = allocate_or_abort(sizeof **node);
    **node = (struct CUgraphNode_st){graph->newest, graph, graph->count++, depth, launch};
    graph->newest = *node;
    return CUDA_SUCCESS;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *instance, CUgraph graph,
                                     unsigned long long flags) {
    IN_CONTEXT;
    TRY(check_graph(__func__, graph));
    REQUIRE(flags == 0, CUDA_ERROR_INVALID_VALUE, "the stand-in lacks flags for instances");
    if (setting("FERRY_STAND_IN_NO_GRAPHS", 0))
        return CUDA_ERROR_OUT_OF_MEMORY;
    struct CUgraphNode_st *nodes = allocate_or_abort((graph->count + 1) * sizeof *nodes);
    for (CUgraphNode node = graph->newest; node; node = node->older) {
        nodes[node->index] = *node;
        nodes[node->index].launch = copy_launch(node->launch);
    }
    *instance = allocate_or_abort(sizeof **instance);
    **instance =
        (struct CUgraphExec_st){newest_instance, current_context(), graph, graph->count, nodes};
    newest_instance = *instance;
    stand_in_count.graphs++;
    return CUDA_SUCCESS;
}

CUresult cuGraphExecDestroy(CUgraphExec instance) {
    IN_CONTEXT;
    TRY(check_instance(__func__, instance));
    for (size_t i = 0; i < instance->count; i++)
        free(instance->nodes[i].launch);
    free(instance->nodes);
    instance->context = NULL;
    stand_in_count.graphs--;
    return CUDA_SUCCESS;
}

CUresult cuGraphExecKernelNodeSetParams(CUgraphExec instance, CUgraphNode node,
                                        const CUDA_KERNEL_NODE_PARAMS_v1 *given) {
    IN_CONTEXT;
    TRY(check_instance(__func__, instance));
    REQUIRE(node && node->graph == instance->graph && node->index < instance->count,
            CUDA_ERROR_INVALID_VALUE, "a node that the instance was not made from");
    TRY(check_graph(__func__, node->graph));
    struct launch *launch;
    TRY(make_launch(__func__, given, &launch));
    free(instance->nodes[node->index].launch);
    instance->nodes[node->index].launch = launch;
    stand_in_count.node_updates++;
    return CUDA_SUCCESS;
}

CUresult cuGraphLaunch(CUgraphExec instance, CUstream stream) {
    IN_CONTEXT;
    TRY(check_instance(__func__, instance));
    TRY(check_stream(__func__, stream));
    for (size_t depth = 0; depth < instance->count; depth++)
        for (size_t i = instance->count; i-- > 0;)
            if (instance->nodes[i].depth == depth)
                enqueue(stream, run_launch, copy_launch(instance->nodes[i].launch));
    stand_in_count.graph_launches++;
    return CUDA_SUCCESS;
}
