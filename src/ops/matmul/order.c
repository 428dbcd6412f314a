/* Chooses the order in which fy_einsum multiplies its operands, two at a time. */
#include "base/float_mode.h"
#include "ops/matmul/equation.h"

#include <math.h>

/* Finding the best order of n operands tries 3^n splits. */
#define MOST_FOR_BEST 8

double fyi_labels_size(const fyi_equation *equation, fyi_labels labels) {
    double size = 1;
    for (int label = 0; labels; label++, labels >>= 1)
        if (labels & 1)
            size *= (double)equation->lengths[label];
    return size;
}

int fyi_labels_count(fyi_labels labels) {
    int count = 0;
    for (; labels; labels &= labels - 1)
        count++;
    return count;
}

fyi_labels fyi_labels_needed(const fyi_equation *equation, const fyi_labels *sets, size_t count,
                             size_t first, size_t second) {
    fyi_labels needed = equation->output;
    for (size_t i = 0; i < count; i++)
        if (i != first && i != second)
            needed |= sets[i];
    return needed;
}

/* A group is a set of operands, with one bit for each. */
typedef struct group {
    fyi_labels all;
    fyi_labels kept; /* in the group's product */
    double cost;
    unsigned part; /* of its best split, the half with its first operand */
} group;

static size_t first_of(unsigned members) {
    return (size_t)fyi_labels_count((members & (0 - members)) - 1);
}

static fy_einsum_step *list_steps(const fyi_equation *e, const group *groups, unsigned members,
                                  fy_einsum_step *steps) {
    unsigned part = groups[members].part;
    if (!part)
        return steps;
    unsigned rest = members ^ part;
    steps = list_steps(e, groups, rest, list_steps(e, groups, part, steps));
    *steps = (fy_einsum_step){first_of(part), first_of(rest),
                              fyi_labels_size(e, groups[part].kept | groups[rest].kept)};
    return steps + 1;
}

static void order_best(const fyi_equation *e, fy_einsum_step *steps) {
    group groups[1 << MOST_FOR_BEST];
    unsigned everyone = (1u << e->count) - 1;
    groups[0] = (group){0};
    for (unsigned members = 1; members <= everyone; members++)
        groups[members] = (group){groups[members & (members - 1)].all | e->sets[first_of(members)]};
    for (unsigned members = 1; members <= everyone; members++) {
        group *g = &groups[members];
        g->kept = g->all & (e->output | groups[everyone ^ members].all);
        unsigned others = members & (members - 1);
        for (unsigned rest = others; rest; rest = (rest - 1) & others) {
            const group *a = &groups[members ^ rest];
            const group *b = &groups[rest];
            double cost = a->cost + b->cost + fyi_labels_size(e, a->kept | b->kept);
            if (!g->part || cost <= g->cost) {
                g->cost = cost;
                g->part = members ^ rest;
            }
        }
        if (fyi_labels_count(g->kept) > FY_MAX_RANK)
            g->cost = INFINITY;
    }
    list_steps(e, groups, everyone, steps);
}

/* Each step takes the pair whose product adds the fewest elements, or else needs the least work,
 * among those that share a label if any do. It gives the cost. */
static double order_greedily(const fyi_equation *e, bool by_growth, fy_einsum_step *steps) {
    fyi_labels sets[FY_EINSUM_MAX_OPERANDS];
    double total = 0;
    bool is_gone[FY_EINSUM_MAX_OPERANDS] = {false};
    for (size_t i = 0; i < e->count; i++)
        sets[i] = e->sets[i] & fyi_labels_needed(e, e->sets, e->count, i, i);
    for (fy_einsum_step *step = steps; step < steps + e->count - 1; step++) {
        double least = INFINITY;
        int best_rating = -1;
        fyi_labels product = 0;
        for (size_t j = 0; j < e->count; j++)
            for (size_t i = 0; i < j && !is_gone[j]; i++) {
                if (is_gone[i])
                    continue;
                fyi_labels kept = (sets[i] | sets[j]) & fyi_labels_needed(e, sets, e->count, i, j);
                int rating = 2 * (fyi_labels_count(kept) <= FY_MAX_RANK) + !!(sets[i] & sets[j]);
                double work = fyi_labels_size(e, sets[i] | sets[j]);
                double growth = fyi_labels_size(e, kept) - fyi_labels_size(e, sets[i]) -
                                fyi_labels_size(e, sets[j]);
                double score = by_growth ? growth : work;
                if (rating < best_rating || (rating == best_rating && score >= least))
                    continue;
                *step = (fy_einsum_step){i, j, work};
                least = score;
                best_rating = rating;
                product = kept;
            }
        sets[step->first] = product;
        sets[step->second] = 0;
        is_gone[step->second] = true;
        total += fyi_labels_count(product) <= FY_MAX_RANK ? step->multiplications : INFINITY;
    }
    return total;
}

/* Going by growth suits networks, and going by work suits chains that end in a vector. */
void fyi_equation_order(const fyi_equation *equation, fy_einsum_step *steps) {
    fy_einsum_step others[FY_EINSUM_MAX_OPERANDS];
    fyi_float_mode callers;
    fyi_float_mode_enter(&callers);
    if (equation->count <= MOST_FOR_BEST)
        order_best(equation, steps);
    else if (order_greedily(equation, true, steps) > order_greedily(equation, false, others))
        memcpy(steps, others, (equation->count - 1) * sizeof *steps);
    fyi_float_mode_leave(&callers);
}

fy_status fy_einsum_path(size_t count, fy_tensor *const *operands, const char *subscripts,
                         fy_einsum_step *steps) {
    fyi_equation equation;
    FYI_TRY(fyi_equation_read("einsum_path", count, operands, subscripts, &equation));
    if (count > 1 && !steps)
        return fyi_fail(FY_ERR_ARGUMENT, "einsum_path: the list of steps is NULL");
    fyi_equation_order(&equation, steps);
    return FY_OK;
}
