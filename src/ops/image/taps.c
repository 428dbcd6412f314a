/* Separable resampling: the tables of taps, a CPU's tiles, and the launch. */
#include "kernel/kernel.h"
#include "ops/image/resample.h"

#include <stdlib.h>

#define WIDEST_VECTOR 8
/* A tile ends soon after so many chunks, which then fit the first cache. */
#define USUAL_CHUNKS 12
#define GROUP_ELEMENTS 256
#define SPELLED(macro) SPELLED_AS(macro)
#define SPELLED_AS(value) #value
#define GPU_DEFINES(index) \
    "#define GROUP_ELEMENTS " SPELLED(GROUP_ELEMENTS) "\n#define INDEX " index

typedef struct plan {
    taps_arguments s;
    fy_dtype real;
    int64_t entries; /* of all the tables */
    int32_t *indices;
    void *weights;
    taps_tile *tiles;
    int32_t *chunks;
    int64_t chunk_count;
    int64_t span; /* of a row of the image */
} plan;

static void set_tap(plan *p, int axis, int64_t entry, int64_t tap, int64_t index, double weight) {
    int64_t at = p->s.tables[axis] + tap * p->s.entries[axis] + entry;
    p->indices[at] = (int32_t)index;
    if (p->real == FY_F32)
        ((float *)p->weights)[at] = (float)weight;
    else
        ((double *)p->weights)[at] = weight;
}

static taps_tile *new_tile(plan *p, int64_t first) {
    taps_tile *tile = &p->tiles[p->s.tiles++];
    *tile = (taps_tile){.first = (int32_t)first, .first_chunk = (int32_t)p->chunk_count};
    return tile;
}

/* The slot of a place in the image's row, whose chunk the tile gains if it is new. The last chunk
 * moves back so as to end with the row. */
static int64_t slot_of(plan *p, taps_tile *tile, int64_t place) {
    int64_t start = fyi_min(place & -TAPS_CHUNK, p->span - p->s.chunk_length);
    int64_t chunk = tile->chunks - 1;
    while (chunk >= 0 && p->chunks[tile->first_chunk + chunk] != start)
        chunk--;
    if (chunk < 0) {
        chunk = tile->chunks++;
        p->chunks[p->chunk_count++] = (int32_t)start;
    }
    return chunk * TAPS_CHUNK + place - start;
}

static bool is_full(const plan *p, const taps_tile *tile) {
    return tile->count == TAPS_TILE || tile->chunks + p->s.taps[2] > TAPS_MOST_CHUNKS ||
           (tile->chunks >= USUAL_CHUNKS && tile->count % TAPS_CHUNK == 0);
}

static void add_column(plan *p, int64_t column, const int32_t *indices, const double *weights) {
    const taps_arguments *s = &p->s;
    for (int64_t channel = 0; channel < s->result.channels; channel++) {
        int64_t element = column * s->result.channels + channel;
        if (element == 0 || is_full(p, &p->tiles[s->tiles - 1]))
            new_tile(p, element);
        taps_tile *tile = &p->tiles[s->tiles - 1];
        tile->count++;
        for (int64_t tap = 0; tap < s->taps[2]; tap++) {
            int64_t index = indices[tap];
            int64_t place = index * s->strides[3] + channel * s->strides[4] - s->lowest;
            set_tap(p, 2, element, tap, index < 0 ? TAPS_SLOT_OF(index) : slot_of(p, tile, place),
                    weights[tap]);
        }
    }
}

/* Tiles of a pixel's channels, whose chunks follow one another. One that is moved stands alone. */
static void tile_channels(plan *p) {
    taps_tile *tile = new_tile(p, 0);
    for (int64_t first = 0; first < p->span; first += TAPS_CHUNK) {
        if (tile->count == TAPS_TILE || first + TAPS_CHUNK > p->span)
            tile = new_tile(p, first);
        slot_of(p, tile, first);
        tile->count += (int32_t)fyi_min(TAPS_CHUNK, p->span - first);
    }
}

static void fill_table(plan *p, const fyi_taps *taps, int axis) {
    const int64_t count = p->s.taps[axis];
    const bool has_slots = axis == p->s.row_axes;
    for (int64_t pixel = 0; pixel < p->s.result.lengths[axis]; pixel++) {
        int32_t indices[TAPS_OF_AXIS] = {(int32_t)pixel};
        double weights[TAPS_OF_AXIS];
        weights[0] = 1;
        for (int64_t tap = 1; tap < count; tap++) {
            indices[tap] = TAP_ABSENT;
            weights[tap] = 0;
        }
        if (taps->counts[axis] > 0)
            taps->list(taps->context, axis, pixel, indices, weights);
        if (has_slots)
            add_column(p, pixel, indices, weights);
        for (int64_t tap = 0; tap < count && !has_slots; tap++)
            set_tap(p, axis, pixel, tap, indices[tap], weights[tap]);
    }
    for (int64_t entry = p->s.row_length; has_slots && entry < p->s.entries[axis]; entry++)
        for (int64_t tap = 0; tap < count; tap++)
            set_tap(p, axis, entry, tap, TAPS_SLOT_OF(TAP_ABSENT), 0);
}

static fy_status make_tables(plan *p, const fyi_taps *taps, bool has_tiles) {
    taps_arguments *s = &p->s;
    for (int axis = 0; axis < 3; axis++) {
        s->taps[axis] = fyi_max(taps->counts[axis], 1);
        s->tables[axis] = p->entries;
        s->entries[axis] =
            axis == s->row_axes ? s->row_length + WIDEST_VECTOR : s->result.lengths[axis];
        p->entries += s->taps[axis] * s->entries[axis];
    }
    if (!(p->indices = fyi_allocate((size_t)p->entries * sizeof *p->indices)) ||
        !(p->weights = fyi_allocate((size_t)p->entries * fy_dtype_size(p->real))))
        return FY_ERR_MEMORY;
    /* These are bounds, and most of their pages are never touched. */
    int64_t tiles = s->row_axes == 2 ? s->row_length : s->row_length / TAPS_CHUNK + 1;
    if (has_tiles && (!(p->tiles = fyi_allocate((size_t)tiles * sizeof *p->tiles)) ||
                      !(p->chunks = fyi_allocate((size_t)(tiles * s->taps[2]) * sizeof(int32_t)))))
        return FY_ERR_MEMORY;
    for (int axis = 0; axis < 3; axis++)
        fill_table(p, taps, axis);
    if (has_tiles && s->row_axes == 3)
        tile_channels(p);
    /* A tile that reads only the constant has no chunk, but the kernel needs memory. */
    if (has_tiles && p->chunk_count == 0)
        p->chunks[p->chunk_count++] = 0;
    return FY_OK;
}

/* Notes the strides, and gives whether a CPU can read rows with them: it reads all that lies
 * between the elements too. */
static bool describe_rows(plan *p, const fy_tensor *x) {
    taps_arguments *s = &p->s;
    const fyi_layout *layout = fyi_layout_of(x);
    int64_t elements = 1;
    p->span = 1;
    s->lowest = 0;
    for (int axis = 0; axis < 5; axis++) {
        s->strides[axis] = layout->shape.values[axis] > 1 ? layout->strides[axis] : 0;
        if (axis <= s->row_axes)
            continue;
        int64_t reach = (layout->shape.values[axis] - 1) * s->strides[axis];
        s->lowest += fyi_min(reach, 0);
        p->span += fyi_abs(reach);
        elements *= layout->shape.values[axis];
    }
    s->chunk_length = fyi_min(p->span, TAPS_CHUNK);
    return s->row_axes == 3 ? s->strides[4] == 1
                            : p->span <= fyi_min(4 * elements, FYI_LONGEST_IMAGE_AXIS);
}

static fy_status launch(fy_device *device, const plan *p, const fy_tensor *x, fy_tensor *out) {
    const taps_arguments *s = &p->s;
    const bool is_gpu = device->capabilities.gpu_shaped;
    const int64_t size = fy_size(out);
    fyi_kernel_call call = {.file = is_gpu ? "image/taps_gpu.cl" : "image/taps.cl",
                            .entry = "sum_taps",
                            .dtype = p->real,
                            FYI_ARGUMENTS(taps_arguments, s),
                            .addresses = {fyi_address_of(x)},
                            .groups = is_gpu ? fyi_divide_up(size, GROUP_ELEMENTS)
                                             : fyi_divide_up(s->tiles, TAPS_GROUP_TILES) *
                                                   fyi_divide_up(s->rows, TAPS_GROUP_ROWS),
                            .group_size = fyi_usual_group(device),
                            .steps = (double)size *
                                     (double)(2 + s->taps[0] * s->taps[1] * s->taps[2]) *
                                     FYI_STEPS_PER_ACCESS};
    if (is_gpu)
        call.defines = size <= UINT32_MAX ? GPU_DEFINES("uint32_t") : GPU_DEFINES("int64_t");
    const void *lists[] = {p->indices, p->weights, p->tiles, p->chunks};
    const int64_t lengths[] = {p->entries, p->entries, 4 * s->tiles, p->chunk_count};
    const int count = is_gpu ? 2 : 4;
    for (int i = 0; i < count; i++) {
        fy_tensor *table =
            fy_from_host(device, i == 1 ? p->real : FY_I32, FY_DIMS(lengths[i]), lists[i]);
        if (!table)
            return fyi_last_failure();
        call.addresses[1 + i] = fyi_address_of(table);
    }
    call.addresses[1 + count] = fyi_address_of(out);
    return fyi_kernel_run(device, &call);
}

fy_tensor *fyi_sum_taps(const fyi_resampling *r, fy_tensor *x, const fyi_taps *taps) {
    const bool is_gpu = r->device->capabilities.gpu_shaped;
    const int64_t channels = r->image.channels;
    const int64_t *lengths = r->lengths;
    if (channels > FYI_LONGEST_IMAGE_AXIS /
                       (channels < TAPS_CHUNK ? fyi_max(lengths[2], r->image.lengths[2]) : 1))
        return fyi_fail_null(FY_ERR_SHAPE, "%s: a row has more than 2^30 values", r->operation);
    plan p = {.s = {.result = {r->image.planes, {lengths[0], lengths[1], lengths[2]}, channels},
                    .row_axes = is_gpu || channels >= TAPS_CHUNK ? 3 : 2},
              .real = r->real};
    x = fyi_readable_pixels(r, x);
    if (!x || !(x = fyi_stored(x)))
        return NULL;
    if (!describe_rows(&p, x) && !is_gpu) {
        if (!(x = fyi_contiguous(x, FY_DEFAULT_TYPE)))
            return NULL;
        describe_rows(&p, x);
    }
    fy_tensor *out = fyi_resampled_room(r, x, &p.s.pixels);
    if (!out)
        return NULL;
    p.s.row_length = p.s.row_axes == 3 ? channels : lengths[2] * channels;
    p.s.rows = fy_size(out) / p.s.row_length;
    bool has_run =
        make_tables(&p, taps, !is_gpu) == FY_OK && launch(r->device, &p, x, out) == FY_OK;
    free(p.indices);
    free(p.weights);
    free(p.tiles);
    free(p.chunks);
    return has_run ? out : NULL;
}
