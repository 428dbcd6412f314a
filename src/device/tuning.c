#include "device/tuning.h"

#include "device/device.h"

#include <stddef.h>
#include <string.h>

#define KIB(count) (INT64_C(count) << 10)
#define MIB(count) (INT64_C(count) << 20)
#define TWO_TO(power) (INT64_C(1) << (power))
/* Beyond any job, with room to be multiplied by the size of a group. */
#define UNLIMITED (INT64_MAX / 1024)

typedef struct field {
    size_t offset;
    int64_t least;
    int64_t most;
    bool is_power_of_two;
} field;

#define AT(name) offsetof(fyi_tuning, name)

static const field fields[] = {
    {AT(vector_bytes), 16, 64, true},
    {AT(subgroup_width), 1, 128, true},
    {AT(first_cache_bytes), KIB(4), MIB(1)},
    {AT(second_cache_bytes), KIB(32), MIB(64)},
    {AT(last_cache_bytes), KIB(32), MIB(4096)},
    /* Every device has the local memory that the kernels take for 256 work-items. */
    {AT(group_size), 1, FYI_LARGEST_GROUP, true},
    {AT(small_group_size), 1, FYI_LARGEST_GROUP, true},
    {AT(groups_per_unit), 1, 65536},
    {AT(team_form), 1, 2},
    {AT(block_bytes), KIB(1), KIB(8), true},
    /* A larger cache serves many more cores, which often run other programs. */
    {AT(cached_bytes), KIB(16), MIB(80)},
    {AT(streaming_bytes), KIB(16), MIB(48)},
    {AT(panel_bytes), KIB(16), MIB(1)},
    /* With more, one task could pass FY_CONV_LOW_MEMORY_BYTES. */
    {AT(patch_bytes), KIB(16), KIB(512)},
    {AT(sorted_alone), 4096, TWO_TO(18)},
    {AT(thread_cost), 1, 64},
    {AT(product_rows), 4, 8, true},
    {AT(product_columns), 4, 8, true},
    {AT(product_depth), 8, 16, true},
    {AT(product_tiles), 1, 65536},
    {AT(library_reuse), 1, UNLIMITED},
    {AT(cached_library_reuse), 1, UNLIMITED},
    {AT(library_work), 1, UNLIMITED},
    {AT(unit_steps), TWO_TO(16), TWO_TO(40)},
    {AT(launch_steps), TWO_TO(16), INT64_MAX},
    {AT(item_turns), 256, UNLIMITED},
    {AT(batch_turns), 64, UNLIMITED},
    {AT(fence_steps), TWO_TO(24), UNLIMITED},
    {AT(tiny_work), 1, TWO_TO(20)},
    {AT(hot_work), 1, UNLIMITED},
    {AT(hot_launches), 1, TWO_TO(30)},
    {AT(mean_waits_from), 1, UNLIMITED},
    {AT(norm_waits_from), 1, UNLIMITED},
    {AT(norm_doubles_below), 1, UNLIMITED},
};

_Static_assert(FYI_COUNT(fields) * sizeof(int64_t) == sizeof(fyi_tuning), "a row for each field");

enum {
    CPU_SHAPED = 1,
    GPU_SHAPED = 2,
    INTEGRATED = 4,
    DISCRETE = 8,
    RDNA = 16,
    ADRENO = 32,
    MALI = 64,
    MOBILE = 128
};

#define ANY_MAKER (-1)

/* A field comes from the first row that has it and fits the device, so the specific rows lead. */
static const struct {
    int family;
    int traits; /* that the device must all have */
    fyi_tuning values;
} table[] = {
    {FYI_FAMILY_HOST,
     0,
     {.thread_cost = 1, .mean_waits_from = 1, .norm_waits_from = 1, .norm_doubles_below = 1}},
    /* `groups_per_unit` is some tens of times what a unit holds at once, so the last round of a
     * grid costs little. NVIDIA's and AMD's units hold 4 to 16 groups of 256, as the general row
     * assumes. Intel counts execution units of 8 lanes, each of which holds about half a group. */
    {FYI_FAMILY_INTEL,
     GPU_SHAPED,
     {.subgroup_width = 16, .groups_per_unit = 16, .unit_steps = TWO_TO(29)}},
    {FYI_FAMILY_APPLE, GPU_SHAPED, {.groups_per_unit = 128, .unit_steps = TWO_TO(32)}},
    /* These have at most 128 registers for a work-item, which 64 sums would crowd. */
    {FYI_FAMILY_INTEL, GPU_SHAPED, {.product_rows = 4, .product_tiles = 64}},
    {FYI_FAMILY_APPLE, GPU_SHAPED, {.product_rows = 4}},
    {FYI_FAMILY_AMD, GPU_SHAPED | RDNA, {.subgroup_width = 32}},
    {FYI_FAMILY_AMD, GPU_SHAPED, {.subgroup_width = 64}},
    /* A phone's core has few registers, and refuses large groups to a kernel that needs many. Mali
     * keeps local memory in its cache, so a large group shares nothing more cheaply. */
    {ANY_MAKER, ADRENO, {.subgroup_width = 64}},
    {ANY_MAKER, MALI, {.subgroup_width = 16, .group_size = 64}},
    {ANY_MAKER,
     MOBILE,
     {.last_cache_bytes = KIB(512),
      .group_size = 128,
      .groups_per_unit = 64,
      .product_rows = 4,
      .product_columns = 4,
      .product_tiles = 16,
      .unit_steps = TWO_TO(30)}},
    {ANY_MAKER, INTEGRATED, {.unit_steps = TWO_TO(30), .fence_steps = 500000000000}},
    {ANY_MAKER, DISCRETE, {.fence_steps = 5000000000000}},
    /* A mean at two scales is bound by memory on a GPU, as a plain one is. */
    {ANY_MAKER,
     GPU_SHAPED,
     {.subgroup_width = 32,
      .group_size = 256,
      .small_group_size = 64,
      .product_rows = 8,
      .product_columns = 8,
      .product_depth = 8,
      .library_reuse = 1,
      .cached_library_reuse = 1,
      .item_turns = 65536,
      .batch_turns = 4096,
      .tiny_work = TWO_TO(12),
      .hot_work = TWO_TO(28),
      .hot_launches = TWO_TO(14),
      .mean_waits_from = UNLIMITED,
      .norm_waits_from = TWO_TO(21),
      .norm_doubles_below = 1}},
    {ANY_MAKER,
     CPU_SHAPED,
     {.subgroup_width = 1,
      .library_reuse = 64,
      .cached_library_reuse = 10,
      .launch_steps = INT64_MAX,
      .item_turns = UNLIMITED,
      .batch_turns = UNLIMITED,
      .tiny_work = TWO_TO(18),
      .hot_work = TWO_TO(29),
      .hot_launches = TWO_TO(14),
      .mean_waits_from = TWO_TO(15),
      .norm_waits_from = TWO_TO(15),
      .norm_doubles_below = TWO_TO(18)}},
    {ANY_MAKER,
     0,
     {.vector_bytes = 16,
      .first_cache_bytes = KIB(32),
      .second_cache_bytes = KIB(512),
      .last_cache_bytes = MIB(8),
      .groups_per_unit = 256,
      .team_form = 2,
      .thread_cost = 4,
      .library_work = 1,
      .unit_steps = TWO_TO(32)}},
};

static int64_t *place_of(fyi_tuning *tuning, const field *f) {
    return (int64_t *)((char *)tuning + f->offset);
}

/* The greatest legal value that is no greater than `value`, or else the least one. */
static int64_t nearest_legal(const field *f, int64_t value) {
    value = fyi_max(f->least, fyi_min(value, f->most));
    while (f->is_power_of_two && (value & (value - 1)) != 0)
        value &= value - 1;
    return value;
}

/* Gives each field that is still 0 the offer's value. An illegal one is no answer, unless it is a
 * formula's, which `bends` into range. */
static void take(fyi_tuning *tuning, fyi_tuning offer, bool bends) {
    for (const field *f = fields; f < fields + FYI_COUNT(fields); f++) {
        int64_t offered = *place_of(&offer, f);
        int64_t legal = nearest_legal(f, offered);
        if (*place_of(tuning, f) == 0 && offered != 0 && (bends || legal == offered))
            *place_of(tuning, f) = legal;
    }
}

static fyi_caches caches;

static void find_caches(void) {
    caches = fyi_processor_caches();
}

static fyi_tuning ask_system(void) {
    static fyi_once once = FYI_ONCE_INIT;
    fyi_call_once(&once, find_caches);
    return (fyi_tuning){.first_cache_bytes = caches.first,
                        .second_cache_bytes = caches.second,
                        .last_cache_bytes = caches.last};
}

/* Drivers tell generations apart only in their names: AMD's own gives a code such as gfx1030, and
 * Mesa's that or the chip's name. The codes of GCN and CDNA end at gfx9. */
static int traits_in_name(const fyi_identity *identity) {
    static const struct {
        const char *mark;
        int traits;
    } marks[] = {{"gfx1", RDNA},
                 {"navi", RDNA},
                 {"Adreno", ADRENO | MOBILE},
                 {"Mali", MALI | MOBILE},
                 {"Immortalis", MALI | MOBILE},
                 {"PowerVR", MOBILE}};
    for (size_t i = 0; i < FYI_COUNT(marks); i++)
        if (strstr(identity->architecture, marks[i].mark) || strstr(identity->name, marks[i].mark))
            return marks[i].traits;
    return 0;
}

static int traits_of(const fy_device *device) {
    int shape = device->capabilities.gpu_shaped ? GPU_SHAPED : CPU_SHAPED;
    if (!device->identity.is_gpu)
        return shape;
    return shape | (device->identity.is_integrated ? INTEGRATED : DISCRETE) |
           traits_in_name(&device->identity);
}

static fyi_tuning derive(const fyi_tuning *known, int64_t units) {
    return (fyi_tuning){.block_bytes = known->first_cache_bytes / 8,
                        .cached_bytes = known->last_cache_bytes / 8 * 5,
                        .streaming_bytes = known->last_cache_bytes / 8 * 3,
                        .panel_bytes = known->second_cache_bytes / 2,
                        .patch_bytes = known->second_cache_bytes / 4,
                        .sorted_alone = known->second_cache_bytes / 8,
                        .product_tiles = fyi_max(64, units),
                        .launch_steps = units * known->unit_steps,
                        .fence_steps = units * known->unit_steps};
}

static int64_t fit_group(const fyi_capabilities *can, int64_t size) {
    while (size > 1 && (size_t)size > can->max_group_size)
        size /= 2;
    return can->gpu_shaped ? size : 0;
}

fyi_tuning fyi_tuning_complete(const fy_device *device, fyi_tuning answers) {
    fyi_tuning tuning = {0};
    take(&tuning, answers, false);
    /* A driver for the CPU runs on this processor. */
    if (device->identity.is_cpu)
        take(&tuning, ask_system(), false);
    for (size_t i = 0; i < FYI_COUNT(table); i++)
        if ((table[i].family == ANY_MAKER || table[i].family == (int)device->identity.family) &&
            (table[i].traits & ~traits_of(device)) == 0)
            take(&tuning, table[i].values, false);
    take(&tuning, derive(&tuning, fyi_min(device->capabilities.compute_units, 65536)), true);
    tuning.group_size = fit_group(&device->capabilities, tuning.group_size);
    tuning.small_group_size = fyi_min(tuning.small_group_size, tuning.group_size);
    tuning.team_form = device->capabilities.shuffles ? tuning.team_form : 1;
    return tuning;
}
