#include "fusion/folds.h"

#include "codegen/rows.h"
#include "fusion/build.h"
#include "fusion/joins.h"
#include "fusion/summaries.h"

#include <string.h>

/* Less work than this takes about as long as a launch. */
#define MANY_ELEMENTS 65536
/* The longest expression that is compared with those of the folds that are pending. */
#define MOST_COMPARED 8

static int64_t size_of(const fyi_node *node) {
    return fyi_shape_size(&node->layout.shape);
}

static bool is_transposed(const fyi_layout *layout) {
    int64_t last = layout->shape.count - 1;
    for (int64_t axis = 0; axis < last && layout->shape.values[last] > 1; axis++)
        if (layout->shape.values[axis] > 1 && layout->strides[axis] != 0 &&
            fyi_abs(layout->strides[axis]) < fyi_abs(layout->strides[last]))
            return true;
    return false;
}

bool fyi_fold_can_wait(const fy_device *device, fyi_node *rows) {
    int64_t length = fyi_last_length(&rows->layout.shape);
    if (length < 2 || length > FYI_LONGEST_ROW || fyi_has_joins(rows))
        return false;
    if (size_of(rows) < MANY_ELEMENTS)
        return true;
    if (size_of(rows) / length < device->capabilities.compute_units)
        return false;
    fyi_node_walk walk;
    fyi_walk_begin(&walk);
    if (!fyi_walk_add(&walk, device, rows, 0, 0))
        return false;
    for (int i = 0; i < walk.count; i++)
        if (walk.nodes[i]->action == FYI_LOAD && is_transposed(&walk.nodes[i]->layout))
            return false;
    return true;
}

static bool have_one_value(const fyi_node *a, const fyi_node *b) {
    if (a == b)
        return true;
    if (a->action != b->action || a->operation != b->operation || a->dtype != b->dtype ||
        !fyi_dims_equal(&a->layout.shape, &b->layout.shape))
        return false;
    if (a->action == FYI_SCALAR)
        return memcmp(a->element.bytes, b->element.bytes, fy_dtype_size(a->dtype)) == 0;
    bool same = a->action == FYI_APPLY || a->action == FYI_CAST;
    for (int i = 0; same && i < a->input_count; i++)
        same = have_one_value(a->inputs[i], b->inputs[i]);
    return same;
}

/* A mean and a deviation of one tensor both begin with its sums. */
static fyi_node *find_fold(const struct fyi_graph *graph, fyi_operation combine,
                           const fyi_node *rows) {
    for (int i = 0; i < graph->summary_count && rows->extent.instructions <= MOST_COMPARED; i++) {
        fyi_node *fold = graph->summaries[i];
        if (fold->action == FYI_FOLD && fold->operation == combine &&
            have_one_value(fold->inputs[0], rows))
            return fold;
    }
    return NULL;
}

fyi_node *fyi_build_fold(fy_device *device, fyi_operation combine, fyi_node *rows) {
    fyi_node *fold = find_fold(device->graph, combine, rows);
    if (fold) {
        fold->references++;
        return fold;
    }
    fold = fyi_node_compute(device, FYI_FOLD, combine, rows->dtype, &rows->layout.shape, 1, &rows);
    if (!fold)
        return NULL;
    fold->extent.row_length = (int)fyi_last_length(&rows->layout.shape);
    fold->layout.shape.values[fold->layout.shape.count - 1] = 1;
    if (fyi_summary_watch(device, fold) == FY_OK)
        return fold;
    fyi_node_release(device, fold);
    return NULL;
}

bool fyi_is_folded_from(const fyi_node *node, const fy_dims *shape) {
    return node->extent.row_length == fyi_last_length(shape) && fyi_node_is_per_row(node) &&
           size_of(node) * node->extent.row_length == fyi_shape_size(shape);
}

/* ---- Planning a job ---- */

typedef struct planner {
    const fy_device *device;
    const fyi_node_walk *walk;
    int root_count;
    fyi_node *const *roots;
    fyi_purpose purpose;
    fyi_fold_plan *plan;
} planner;

static void list(fyi_fold_plan *plan, fyi_node *node) {
    if (plan->count < (int)FYI_COUNT(plan->nodes))
        plan->nodes[plan->count++] = node;
}

/* Lists the outermost folds, but for those of the rows of `shape` if that is given. */
static void list_folds(const planner *p, const fy_dims *shape) {
    bool reached[FYI_MAX_INSTRUCTIONS];
    memset(reached, 0, (size_t)p->walk->count);
    for (int i = 0; i < p->root_count; i++)
        reached[p->roots[i]->slot] = true;
    /* The first root goes first, as it is the one that is waited for. */
    if (!shape && p->roots[0]->action == FYI_FOLD) {
        list(p->plan, p->roots[0]);
        return;
    }
    for (int i = p->walk->count - 1; i >= 0; i--) {
        fyi_node *node = p->walk->nodes[i];
        if (reached[i] && node->action == FYI_FOLD && !(shape && fyi_is_folded_from(node, shape)))
            list(p->plan, node);
        else
            for (int k = 0; reached[i] && k < node->input_count; k++)
                reached[node->inputs[k]->slot] = true;
    }
}

/* With its folds gone, a value of one a row is broadcast like any other. */
static void list_repeated(const planner *p) {
    fyi_walk_review_costs(p->walk);
    for (int i = 0; i < p->walk->count; i++) {
        const fyi_node *node = p->walk->nodes[i];
        for (int k = 0; k < node->input_count; k++)
            if (node->inputs[k]->extent.row_length > 0 &&
                fyi_is_costly_to_repeat(p->device, node->inputs[k], &node->layout.shape))
                list(p->plan, node->inputs[k]);
    }
    for (int i = 0; i < p->walk->count; i++)
        p->walk->nodes[i]->extent.row_length = 0;
}

static bool has_room(const planner *p) {
    int instructions = p->walk->count;
    size_t room = 0;
    size_t fold_bytes = 0;
    for (int i = 0; i < p->walk->count; i++) {
        const fyi_node *node = p->walk->nodes[i];
        if (node->action == FYI_FOLD)
            fold_bytes += fy_dtype_size(node->dtype);
        instructions += fyi_node_is_per_row(node);
        if (node->action != FYI_SCALAR)
            room += fy_dtype_size(node->dtype) * (fyi_node_is_per_row(node) ? 1 : FYI_ROOM_PER_ROW);
    }
    for (int i = 0; i < p->root_count; i++)
        if (p->roots[i]->input_count == 0)
            return false;
    return instructions <= FYI_MAX_INSTRUCTIONS &&
           fyi_rows_fit(p->device, fyi_last_length(&p->plan->shape), room / FYI_ROOM_PER_ROW,
                        fold_bytes);
}

/* One fold with nothing as wide after it reads its rows once in any case, and has faster passes. */
static bool pays(const planner *p, int fold_count) {
    if (fold_count > 1 || !fyi_node_is_per_row(p->roots[0]))
        return true;
    return fyi_shape_size(&p->plan->shape) < MANY_ELEMENTS &&
           (p->purpose == FYI_TO_ASSIGN || p->roots[0]->action != FYI_FOLD);
}

/* Lists the outermost values of one a row that would have to be folded again for someone else. */
static void list_wanted(const planner *p) {
    const fyi_node_walk *walk = p->walk;
    int uses[FYI_MAX_INSTRUCTIONS];
    bool wanted[FYI_MAX_INSTRUCTIONS];
    bool stored[FYI_MAX_INSTRUCTIONS];
    bool folded[FYI_MAX_INSTRUCTIONS];
    fyi_walk_count_uses(walk, uses);
    for (int i = 0; i < walk->count; i++) {
        const fyi_node *node = walk->nodes[i];
        wanted[i] = node->storages > 0 || node->consumers > uses[i];
        stored[i] = false;
        folded[i] = node->action == FYI_FOLD;
        for (int k = 0; k < node->input_count; k++)
            folded[i] |= folded[node->inputs[k]->slot];
    }
    for (int i = 0; i < p->root_count && p->purpose == FYI_TO_STORE; i++)
        stored[p->roots[i]->slot] = true;
    for (int i = walk->count - 1; i >= 0; i--) {
        fyi_node *node = walk->nodes[i];
        if (!wanted[i] || stored[i] || !folded[i])
            continue;
        if (!fyi_node_is_per_row(node))
            for (int k = 0; k < node->input_count; k++)
                wanted[node->inputs[k]->slot] = true;
        else if (fyi_job_fits(p->device, p->plan->shape.count,
                              walk->operands + p->root_count + p->plan->count + 1,
                              walk->scalar_words))
            list(p->plan, node);
    }
}

void fyi_plan_folds(const fy_device *device, const fyi_node_walk *walk, int root_count,
                    fyi_node *const *roots, fyi_purpose purpose, fyi_fold_plan *plan) {
    const planner p = {device, walk, root_count, roots, purpose, plan};
    plan->folds = false;
    plan->count = 0;
    int fold_count = 0;
    int length = 0;
    for (int i = 0; i < walk->count; i++) {
        if (walk->nodes[i]->action != FYI_FOLD)
            continue;
        fold_count++;
        length = walk->nodes[i]->extent.row_length;
    }
    if (fold_count == 0) {
        list_repeated(&p);
        return;
    }
    fyi_dims_copy(&plan->shape, &roots[0]->layout.shape);
    if (roots[0]->action == FYI_FOLD)
        length = roots[0]->extent.row_length;
    if (fyi_node_is_per_row(roots[0]))
        plan->shape.values[plan->shape.count - 1] = length;
    if (purpose != FYI_TO_REDUCE)
        list_folds(&p, &plan->shape);
    if (plan->count > 0)
        return;
    plan->folds = purpose != FYI_TO_REDUCE && pays(&p, fold_count) && has_room(&p);
    if (plan->folds)
        list_wanted(&p);
    else
        list_folds(&p, NULL);
}
