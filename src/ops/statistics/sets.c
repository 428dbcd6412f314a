/* Distinct values and membership, by sorting. */
#include "ops/basic/compare.h"
#include "ops/index/search.h"
#include "tensor/interval.h"

static fy_tensor *flattened(const fy_tensor *x) {
    return x ? fy_reshape(x, FY_DIMS(fy_size(x))) : NULL;
}

/* For positions that are known to be in range, so that nothing waits for a check. */
static fy_tensor *taken(const fy_tensor *x, const fy_tensor *positions) {
    return fy_take(x, positions, 0, FY_INDEX_CLIP);
}

/* Where an element that equals each of `x` lies in the sorted `set`, or -1. NaN finds NaN. */
static fy_tensor *places_in(const fy_tensor *sorted, const fy_tensor *x) {
    return fyi_search("isin", sorted, x, SEARCH_EXACT);
}

/* Replaces complex numbers with integers that are equal where they are: each part becomes its place
 * among that part of the set. A number with a part that the set lacks becomes negative. */
static void number_by_parts(fy_tensor **x, fy_tensor **set) {
    fy_tensor *reals = fy_sort(fy_real(*set), 0, false);
    fy_tensor *imaginaries = fy_sort(fy_imag(*set), 0, false);
    fy_tensor *count = fy_int(fy_size(*set));
    fy_tensor **both[] = {x, set};
    for (int i = 0; i < 2; i++) {
        fy_tensor *high = places_in(reals, fy_real(*both[i]));
        fy_tensor *low = places_in(imaginaries, fy_imag(*both[i]));
        *both[i] = fy_where(fy_less(low, fy_int(0)), low, fy_add(fy_mul(high, count), low));
    }
}

fy_tensor *fy_isin(const fy_tensor *x, const fy_tensor *set, bool invert) {
    fy_device *device;
    fy_dtype dtype;
    if (fyi_check_lookup("isin", set, x, &device, &dtype) != FY_OK)
        return NULL;
    if (fyi_is_weak(set))
        return (invert ? fy_not_equal : fy_equal)(x, set);
    bool meet = fyi_meet_exactly(x, set);
    fy_scope scope = fy_scope_begin();
    fy_tensor *elements =
        meet ? fyi_operand("isin", x, device, dtype) : fyi_neighbour(x, device, dtype);
    fy_tensor *sought = elements;
    fy_tensor *members = flattened(fyi_operand("isin", set, device, dtype));
    if (fyi_kind_of(dtype) == FYI_KIND_COMPLEX)
        number_by_parts(&sought, &members);
    fy_tensor *found = fy_greater_equal(places_in(fy_sort(members, 0, false), sought), fy_int(0));
    if (fyi_is_inexact(dtype) || !meet)
        found = fy_logical_and(found, fy_equal(elements, meet ? elements : x));
    if (invert)
        found = fy_logical_not(found);
    /* Left pending, the result would keep eight bytes alive for each of its own. */
    return fyi_finish(scope, fy_eval(1, &found) == FY_OK ? found : NULL);
}

/* A NaN in either part goes last. */
static fy_status sort_complex(const fy_tensor *x, fyi_sorted *sorted) {
    fy_tensor *imaginary = fy_imag(x);
    fy_tensor *real = fy_where(fy_isnan(imaginary), imaginary, fy_real(x));
    sorted->positions = fy_lexsort(FY_LIST(imaginary, real), 0);
    sorted->values = taken(x, sorted->positions);
    return sorted->values ? FY_OK : fyi_last_failure();
}

/* Whether each sorted element begins a run of equal ones, and a last true to end the last run. */
static fy_tensor *run_starts(const char *operation, const fy_tensor *sorted) {
    int64_t count = fy_size(sorted);
    fy_tensor *flags =
        fyi_empty(operation, fyi_device_of(sorted), FY_BOOL, &(fy_dims){1, {count + 1}});
    fy_tensor *changes = fy_not_equal(fy_view(sorted, "1:"), fy_view(sorted, ":-1"));
    bool done = fy_assign(fy_slice(flags, 0, 0, FY_OPEN, count), fy_bool(true)) == FY_OK &&
                fy_assign(fy_view(flags, "1:-1"), changes) == FY_OK;
    return done ? flags : NULL;
}

static fy_tensor *inverse_of(const char *operation, const fy_tensor *flags,
                             const fy_tensor *positions, const fy_dims *shape) {
    fy_tensor *runs = fy_cumulative_sum(fy_view(flags, "1:-1"), 0, true);
    fy_tensor *inverse =
        fyi_empty(operation, fyi_device_of(positions), FY_I64, fyi_shape_of(positions));
    if (fy_put(inverse, positions, runs, 0, FY_INDEX_CLIP) != FY_OK)
        return NULL;
    return fy_reshape(inverse, *shape);
}

enum {
    VALUES,
    INDICES,
    INVERSE,
    COUNTS,
    RESULT_COUNT
};

static fy_status find_unique(const char *operation, const fy_tensor *x, fy_tensor **const *wanted,
                             fy_tensor **results) {
    fy_tensor *flat = fyi_present(operation, x) ? flattened(x) : NULL;
    if (!flat)
        return fyi_last_failure();
    if (fy_size(flat) == 0) {
        for (int i = 0; i < RESULT_COUNT; i++)
            results[i] =
                fyi_empty(operation, fyi_device_of(flat), i == VALUES ? fyi_dtype_of(flat) : FY_I64,
                          fyi_shape_of(i == INVERSE ? x : flat));
        return FY_OK;
    }
    fyi_sorted sorted;
    fyi_sort_request request = {operation, fy_size(flat),
                                .with_positions = wanted[INDICES] || wanted[INVERSE]};
    FYI_TRY(fyi_holds_complex(flat) ? sort_complex(flat, &sorted)
                                    : fyi_sort_rows(flat, request, &sorted));
    fy_tensor *flags = run_starts(operation, sorted.values);
    fy_tensor *bounds = fy_flatnonzero(flags);
    fy_tensor *starts = fy_view(bounds, ":-1");
    if (!starts)
        return fyi_last_failure();
    if (wanted[VALUES])
        results[VALUES] = taken(sorted.values, starts);
    if (wanted[INDICES])
        results[INDICES] = taken(sorted.positions, starts);
    if (wanted[INVERSE]) {
        fy_tensor *inverse = inverse_of(operation, flags, sorted.positions, fyi_shape_of(x));
        results[INVERSE] = fyi_known_below(inverse, fy_size(starts));
    }
    if (wanted[COUNTS])
        results[COUNTS] = fy_diff(bounds, 1, 0, NULL);
    return FY_OK;
}

static fy_status unique(const char *operation, const fy_tensor *x, fy_tensor **values,
                        fy_tensor **indices, fy_tensor **inverse, fy_tensor **counts) {
    fy_scope scope = fy_scope_begin();
    fy_tensor **outputs[RESULT_COUNT] = {values, indices, inverse, counts};
    fy_tensor *results[RESULT_COUNT] = {0};
    fy_status status = find_unique(operation, x, outputs, results);
    return fyi_finish_several(scope, status, RESULT_COUNT, results, outputs);
}

fy_tensor *fy_unique_values(const fy_tensor *x) {
    fy_tensor *values;
    unique("unique_values", x, &values, NULL, NULL, NULL);
    return values;
}

fy_status fy_unique_counts(const fy_tensor *x, fy_tensor **values, fy_tensor **counts) {
    return unique("unique_counts", x, values, NULL, NULL, counts);
}

fy_status fy_unique_inverse(const fy_tensor *x, fy_tensor **values, fy_tensor **inverse) {
    return unique("unique_inverse", x, values, NULL, inverse, NULL);
}

fy_status fy_unique_all(const fy_tensor *x, fy_tensor **values, fy_tensor **indices,
                        fy_tensor **inverse, fy_tensor **counts) {
    return unique("unique_all", x, values, indices, inverse, counts);
}
