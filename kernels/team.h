/* Totals and scans within teams, in the GPU shape. A team is an aligned run of a
 * group's work-items, whose size is a power of two and the same in the whole group.
 *
 * The whole group must reach each call, but a call is no barrier. `Type` is any scalar or struct.
 * COMBINE(a, b) gets the earlier members' value as `a`. `slots` is local memory for one Type a
 * work-item, which nothing else may be using, and which is free again afterwards.
 *
 * Values are combined in a balanced tree of neighbours, so the bits do not depend on the width of a
 * subgroup. The tree's lowest and highest levels are exchanges, as far as subgroups reach, and the
 * rest go through the slots. */
#ifndef FY_TEAM_H
#define FY_TEAM_H

#include "dialect/subgroups.h"

/* Makes `value` the total of the team, in every member. */
#define FY_TEAM_REDUCE(Type, value, COMBINE, team, slots) \
    FY_CLIMB_TREE(Type, 0, value, value, COMBINE, team, slots)

/* Does that too, and makes `before`, which must hold the neutral element, the total of the earlier
 * members. */
#define FY_TEAM_SCAN(Type, before, value, COMBINE, team, slots) \
    FY_CLIMB_TREE(Type, 1, before, value, COMBINE, team, slots)

/* A constant in the portable form, where no barrier then lies in a branch. */
#define FY_FITS_SUBGROUP(team) (FY_SHUFFLES && (team) <= fy_subgroup_width())

/* The slot of a node of the tree: that of the last subgroup in the `size` work-items around `item`.
 * A node that is the left one of a pair is never overwritten. */
#define FY_NODE(slots, item, size) (slots)[((item) | ((size)-1)) >> fy_width_bits]

FY_FUNCTION int fy_bits_below(int width) {
    return (width > 1) + (width > 2) + (width > 4) + (width > 8) + (width > 16);
}

/* Climbs through `nodes` neighbouring nodes, of which lane i holds number i % nodes in `value`.
 * The work-item itself lies under the node `own`. */
#define FY_CLIMB_LANES(Type, scans, before, value, COMBINE, nodes, own, is_own)               \
    for (int fy_reach = 1; FY_SHUFFLES && fy_reach < (nodes); fy_reach *= 2) {                \
        Type fy_other;                                                                        \
        FY_EXCHANGE(Type, fy_other, value, fy_reach);                                         \
        Type fy_sibling = fy_other;                                                           \
        if ((scans) && !(is_own))                                                             \
            FY_EXCHANGE(Type, fy_sibling, value, (fy_item ^ (own) ^ fy_reach) & ((nodes)-1)); \
        if ((scans) && ((own)&fy_reach))                                                      \
            (before) = COMBINE(fy_sibling, before);                                           \
        const Type fy_left = fy_item & fy_reach ? fy_other : (value);                         \
        const Type fy_right = fy_item & fy_reach ? (value) : fy_other;                        \
        (value) = COMBINE(fy_left, fy_right);                                                 \
    }

/* Climbs from nodes of one subgroup to nodes of `top` work-items. */
#define FY_CLIMB_SLOTS(scans, before, value, COMBINE, top, slots)                                  \
    if ((fy_item & (fy_width - 1)) == 0)                                                           \
        FY_NODE(slots, fy_item, fy_width) = (value);                                               \
    fy_barrier();                                                                                  \
    for (int fy_size = fy_width; fy_size < (top); fy_size *= 2) {                                  \
        if ((scans) && (fy_item & fy_size))                                                        \
            (before) = COMBINE(FY_NODE(slots, fy_item - fy_size, fy_size), before);                \
        if ((fy_item & (2 * fy_size - 1)) == fy_size)                                              \
            FY_NODE(slots, fy_item, fy_size) = COMBINE(FY_NODE(slots, fy_item - fy_size, fy_size), \
                                                       FY_NODE(slots, fy_item, fy_size));          \
        fy_barrier();                                                                              \
    }

#define FY_CLIMB_TREE(Type, scans, before, value, COMBINE, team, slots)                        \
    do {                                                                                       \
        const int fy_item = (int)fy_local_id(0);                                               \
        const int fy_width = FY_SHUFFLES ? FY_MIN(fy_subgroup_width(), team) : 1;              \
        const int fy_width_bits = fy_bits_below(fy_width);                                     \
        FY_CLIMB_LANES(Type, scans, before, value, COMBINE, fy_width, fy_item, 1)              \
        if (FY_FITS_SUBGROUP(team))                                                            \
            break;                                                                             \
        const int fy_top = FY_MAX(fy_width, (team) >> fy_width_bits);                          \
        const int fy_nodes = FY_MIN(fy_width, (team) >> fy_width_bits);                        \
        FY_CLIMB_SLOTS(scans, before, value, COMBINE, fy_top, slots)                           \
        (value) =                                                                              \
            FY_NODE(slots, (fy_item & -(team)) + (fy_item & (fy_nodes - 1)) * fy_top, fy_top); \
        fy_barrier();                                                                          \
        FY_CLIMB_LANES(Type, scans, before, value, COMBINE, fy_nodes, fy_item / fy_top, 0)     \
    } while (0)

#endif
