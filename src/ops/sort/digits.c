/* The passes of kernels/sort/radix_gpu.cl. */
#include "kernel/fit.h"
#include "ops/sort/steps.h"

#include <stdio.h>

/* More chunks than fill the device would only lengthen the table of their counts. */
#define CHUNKS_A_UNIT 8
#define FEWEST_UNITS 4
#define TURNS_A_TILE 1024
#define MOST_TILES_A_CHUNK 64
/* For an element of a pass. */
#define COUNT_STEPS (2 * FYI_STEPS_PER_ACCESS)
#define MOVE_STEPS (8 * FYI_STEPS_PER_ACCESS)

typedef struct pass {
    fyi_sorting *sorting;
    fy_dtype place_type;
    int64_t tile;
    char defines[64];
    fyi_kernel_call count;
    fyi_kernel_call scan;
    fyi_kernel_call move;
} pass;

static fyi_kernel_call call_of(const pass *p, const char *entry, size_t local_bytes) {
    fyi_kernel_call call = fyi_sort_call(p->sorting, "sort/radix_gpu.cl", entry);
    call.defines = p->defines;
    call.local_bytes = local_bytes;
    return call;
}

static void cut_rows(const pass *p) {
    const fy_device *device = p->sorting->device;
    sort_arguments *a = &p->sorting->arguments;
    int64_t wanted = CHUNKS_A_UNIT * fyi_max(device->capabilities.compute_units, FEWEST_UNITS);
    int64_t tiles =
        fyi_divide_up(fyi_divide_up(a->length, p->tile), fyi_divide_up(wanted, a->rows));
    int64_t most = fyi_min(device->tuning.item_turns / TURNS_A_TILE, MOST_TILES_A_CHUNK);
    fyi_sort_cut(a, p->tile * fyi_max(1, fyi_min(tiles, most)));
}

static bool needs_scan(const pass *p) {
    return p->sorting->arguments.chunks > RADIX_FEW_CHUNKS;
}

static fy_status plan(void *context, size_t *size) {
    pass *p = context;
    fyi_sorting *s = p->sorting;
    size_t items = s->group_size = *size;
    size_t place = fy_dtype_size(p->place_type);
    size_t widest = fy_dtype_size(fyi_dtype_of(s->now.values)) == 8 ? 8 : place;
    p->tile = (int64_t)items * RADIX_GPU_EACH(widest);
    cut_rows(p);
    snprintf(p->defines, sizeof p->defines, "#define RADIX_ITEMS %d\n#define RADIX_PLACE_BITS %d",
             (int)items, 8 * (int)place);
    p->count = call_of(p, "radix_count", sizeof(uint32_t) * RADIX_COPIES * RADIX_COPY_WORDS);
    p->scan = call_of(p, "radix_scan", items * place);
    /* It reads no element, so one kernel serves every width. */
    p->scan.dtype = FY_U32;
    p->move = call_of(p, "radix_move", place * 2 * RADIX_DIGITS + (size_t)p->tile * widest);
    FYI_TRY(fyi_sort_fit_group(s, p->move, 5, size));
    if (*size == items)
        FYI_TRY(fyi_sort_fit_group(s, p->count, 2, size));
    return *size == items && needs_scan(p) ? fyi_sort_fit_group(s, p->scan, 1, size) : FY_OK;
}

fy_status fyi_sort_by_digits(fyi_sorting *s) {
    sort_arguments *a = &s->arguments;
    pass p = {s, a->length <= UINT32_MAX ? FY_U32 : FY_U64};
    FYI_TRY(fyi_plan_until_it_fits(fyi_usual_group(s->device), plan, &p));
    fy_tensor *table = fyi_empty(s->operation, s->device, p.place_type,
                                 &(fy_dims){3, {a->rows, a->chunks + 1, RADIX_DIGITS}});
    if (!table)
        return fyi_last_failure();
    p.count.addresses[1] = p.scan.addresses[0] = p.move.addresses[4] = fyi_address_of(table);
    p.count.groups = a->rows * a->chunks;
    p.scan.groups = a->rows * RADIX_DIGITS / RADIX_SCAN_DIGITS((int64_t)s->group_size);
    p.count.steps = (double)fy_size(s->now.values) * COUNT_STEPS;
    p.scan.steps = (double)fy_size(table) * 3 * FYI_STEPS_PER_ACCESS;
    p.move.steps = (double)fy_size(s->now.values) * MOVE_STEPS;
    int bits = fyi_sort_key_bits(s);
    a->digit_bits = (int32_t)fyi_divide_up(bits, fyi_divide_up(bits, RADIX_GPU_BITS));
    for (a->shift = 0; a->shift < bits; a->shift += a->digit_bits) {
        a->is_last_pass = a->shift + a->digit_bits >= bits;
        p.count.addresses[0] = fyi_address_of(s->now.values);
        FYI_TRY(fyi_kernel_run(s->device, &p.count));
        if (needs_scan(&p))
            FYI_TRY(fyi_kernel_run(s->device, &p.scan));
        FYI_TRY(fyi_sort_step(s, p.move, p.count.groups, a->length));
    }
    fy_free(table);
    return FY_OK;
}
