/* Connected components in the GPU shape: forests over the pixels of each tile, and then one over
 * the tiles' roots. A parent never comes after its child, so whatever the order of the work-items a
 * root ends as the first pixel of its component.
 *
 * A pixel's `seat` is its tile's root. label_roots points that on to the image's root, whose own
 * becomes LABEL_RANKED plus its rank among the roots of its chunk. */
#include "dialect/atomics.h"
#include "image/label_links.h"

#define LABEL_NONE 0xffffffffu
#define LABEL_RANKED 0x80000000u

/* Parents change under other work-items, so even reading one is atomic. A search halves its path.
 * A union is tried again only if another has succeeded, and so waits for nobody.
 *
 * The root must be the loop's own variable: llvmpipe 22.3 zeroes the result of a work-item's last
 * atomic while its neighbours go on turning. */
#define LABEL_FOREST(find, unite, Pointer)                                      \
    FY_FUNCTION T find(Pointer parents, T node) {                               \
        for (T parent; (parent = fy_atomic_add(parents + node, 0u)) != node;) { \
            const T above = fy_atomic_add(parents + parent, 0u);                \
            if (above != parent)                                                \
                fy_atomic_replace(parents + node, parent, above);               \
            node = above;                                                       \
        }                                                                       \
        return node;                                                            \
    }                                                                           \
    FY_FUNCTION void unite(Pointer parents, T a, T b) {                         \
        do {                                                                    \
            const T first = find(parents, a);                                   \
            const T second = find(parents, b);                                  \
            a = FY_MAX(first, second);                                          \
            b = FY_MIN(first, second);                                          \
        } while (a != b && fy_atomic_replace(parents + a, a, b) != a);          \
    }
LABEL_FOREST(label_find_near, label_unite_near, FY_LOCAL T *)
LABEL_FOREST(label_find, label_unite, FY_GLOBAL T *)

typedef struct {
    int z;
    int y;
    int x;
} label_place;

FY_FUNCTION int64_t label_image_start(fy_work work, const label_arguments *a) {
    return work.group / a->parts * a->lengths[0] * a->lengths[1] * a->lengths[2];
}

FY_FUNCTION label_place label_corner(fy_work work, const label_arguments *a) {
    const T tile = (T)(work.group % a->parts);
    const T across = (T)((a->lengths[2] - 1) >> a->tile_bits[2]) + 1;
    const T down = (T)((a->lengths[1] - 1) >> a->tile_bits[1]) + 1;
    label_place corner = {(int)(tile / across / down << a->tile_bits[0]),
                          (int)(tile / across % down << a->tile_bits[1]),
                          (int)(tile % across << a->tile_bits[2])};
    return corner;
}

/* A tile's first axis takes the bits that the others leave, if only beyond the image. */
FY_FUNCTION label_place label_in_tile(const label_arguments *a, label_place corner, int i) {
    const int row = i >> a->tile_bits[2];
    label_place place = {corner.z + (row >> a->tile_bits[1]),
                         corner.y + (row & ((1 << a->tile_bits[1]) - 1)),
                         corner.x + (i & ((1 << a->tile_bits[2]) - 1))};
    return place;
}

/* The inverse, or LABEL_NONE. */
FY_FUNCTION T label_tile_index(const label_arguments *a, label_place corner, label_place place) {
    const T z = (T)(place.z - corner.z);
    const T y = (T)(place.y - corner.y);
    const T x = (T)(place.x - corner.x);
    if (z >> a->tile_bits[0] | y >> a->tile_bits[1] | x >> a->tile_bits[2])
        return LABEL_NONE;
    return (z << a->tile_bits[1] | y) << a->tile_bits[2] | x;
}

FY_FUNCTION T label_index(const label_arguments *a, label_place place) {
    if ((T)place.z >= (T)a->lengths[0] || (T)place.y >= (T)a->lengths[1] ||
        (T)place.x >= (T)a->lengths[2])
        return LABEL_NONE;
    return ((T)place.z * (T)a->lengths[1] + (T)place.y) * (T)a->lengths[2] + (T)place.x;
}

FY_FUNCTION label_place label_neighbour(label_place place, int number) {
    label_place moved = {place.z + LABEL_ROW_DEPTH(number / 3),
                         place.y + LABEL_ROW_HEIGHT(number / 3), place.x + number % 3 - 1};
    return moved;
}

FY_FUNCTION label_pixels label_around(const label_arguments *a, const FY_GLOBAL uint8_t *x,
                                      label_place place) {
    const T at = label_index(a, place);
    label_pixels pixels = {0, 0, 0};
    if (at != LABEL_NONE) {
        pixels.left = place.x > 0 && x[at - 1];
        pixels.middle = x[at] != 0;
        pixels.right = place.x + 1 < (int)a->lengths[2] && x[at + 1];
    }
    return pixels;
}

/* A bit for each earlier neighbour that the pixel must be joined to. */
FY_FUNCTION T label_links_of(const label_arguments *a, const FY_GLOBAL uint8_t *x,
                             label_place place) {
    const int structure = (int)a->structure;
    const label_pixels own = label_around(a, x, place);
    if (!own.middle)
        return 0;
    T links = (T)structure & (T)own.left << LABEL_LEFT;
    for (int row = 0; row < LABEL_ROWS; row++) {
        if (!(structure >> 3 * row & 7))
            continue;
        const label_pixels other = label_around(a, x, label_neighbour(place, 3 * row + 1));
        FY_UNROLL for (int step = -1; step <= 1; step++) {
            links |= (T)label_links(structure, row, step, own, other) << (3 * row + step + 1);
        }
    }
    return links;
}

FY_FUNCTION label_place label_first_linked(label_place place, T links) {
    return label_neighbour(place, (int)image_count_bits(~links & (links - 1)));
}

FY_ENTRY(label_tiles)
(fy_work work, label_arguments a, const FY_GLOBAL uint8_t *x, FY_GLOBAL T *seats,
 FY_GLOBAL T *parents) {
    FY_LOCAL T *near = (FY_LOCAL T *)work.shared;
    const int64_t start = label_image_start(work, &a);
    const label_place corner = label_corner(work, &a);
    for (int i = work.item; i < LABEL_TILE; i += work.items)
        near[i] = (T)i;
    fy_barrier();
    for (int i = work.item; i < LABEL_TILE; i += work.items) {
        const label_place place = label_in_tile(&a, corner, i);
        for (T links = label_links_of(&a, x + start, place); links != 0; links &= links - 1) {
            const T other = label_tile_index(&a, corner, label_first_linked(place, links));
            if (other != LABEL_NONE)
                label_unite_near(near, (T)i, other);
        }
    }
    fy_barrier();
    for (int i = work.item; i < LABEL_TILE; i += work.items) {
        const T at = label_index(&a, label_in_tile(&a, corner, i));
        if (at == LABEL_NONE)
            continue;
        const T root = label_index(&a, label_in_tile(&a, corner, (int)label_find_near(near, (T)i)));
        seats[start + at] = x[start + at] ? root : LABEL_NONE;
        if (root == at && x[start + at])
            parents[start + at] = at;
    }
}

FY_ENTRY(label_seams)
(fy_work work, label_arguments a, const FY_GLOBAL uint8_t *x, const FY_GLOBAL T *seats,
 FY_GLOBAL T *parents) {
    const int64_t start = label_image_start(work, &a);
    const label_place corner = label_corner(work, &a);
    for (int i = work.item; i < LABEL_TILE; i += work.items) {
        const label_place place = label_in_tile(&a, corner, i);
        for (T links = label_links_of(&a, x + start, place); links != 0; links &= links - 1) {
            const label_place other = label_first_linked(place, links);
            if (label_tile_index(&a, corner, other) == LABEL_NONE)
                label_unite(parents + start, seats[start + label_index(&a, place)],
                            seats[start + label_index(&a, other)]);
        }
    }
}

/* The pixels of a group's chunk, within its image. */
typedef struct {
    T first;
    int count;
} label_chunk;

FY_FUNCTION label_chunk label_chunk_of(fy_work work, const label_arguments *a) {
    const int64_t first = work.group % a->parts * LABEL_TILE;
    const int64_t left = a->lengths[0] * a->lengths[1] * a->lengths[2] - first;
    label_chunk chunk = {(T)first, (int)FY_MIN(left, LABEL_TILE)};
    return chunk;
}

FY_FUNCTION T label_bits_before(const FY_LOCAL T *words, int end) {
    T count = end % 32 ? image_count_bits(words[end / 32] << (32 - end % 32)) : 0;
    for (int i = 0; i < end / 32; i++)
        count += image_count_bits(words[i]);
    return count;
}

FY_ENTRY(label_roots)
(fy_work work, label_arguments a, FY_GLOBAL int64_t *counts, FY_GLOBAL T *seats,
 FY_GLOBAL T *parents) {
    FY_LOCAL T *is_root = (FY_LOCAL T *)work.shared;
    const int64_t start = label_image_start(work, &a);
    const label_chunk chunk = label_chunk_of(work, &a);
    seats += start + chunk.first;
    for (int i = work.item; i < LABEL_TILE / 32; i += work.items)
        is_root[i] = 0;
    fy_barrier();
    for (int i = work.item; i < chunk.count; i += work.items) {
        const T at = chunk.first + (T)i;
        if (seats[i] != at)
            continue;
        seats[i] = label_find(parents + start, at);
        if (seats[i] == at)
            fy_atomic_add(is_root + i / 32, 1u << i % 32);
    }
    fy_barrier();
    for (int i = work.item; i < chunk.count; i += work.items)
        if (is_root[i / 32] >> i % 32 & 1)
            seats[i] = LABEL_RANKED + label_bits_before(is_root, i);
    if (work.item == 0)
        counts[work.group] = label_bits_before(is_root, LABEL_TILE);
}

/* Each image has a row of `totals`: the roots before each of its chunks, and then all of them. */
FY_ENTRY(label_paint)
(fy_work work, label_arguments a, const FY_GLOBAL int64_t *totals, const FY_GLOBAL T *seats,
 FY_GLOBAL T *out) {
    const int64_t start = label_image_start(work, &a);
    const label_chunk chunk = label_chunk_of(work, &a);
    totals += work.group / a.parts * (a.parts + 1);
    for (int i = work.item; i < chunk.count; i += work.items) {
        T at = chunk.first + (T)i;
        T seat = seats[start + at];
        for (; seat < LABEL_RANKED; seat = seats[start + at])
            at = seat;
        out[start + chunk.first + i] =
            seat == LABEL_NONE ? 0 : (T)totals[at / LABEL_TILE] + (seat - LABEL_RANKED) + 1;
    }
}
