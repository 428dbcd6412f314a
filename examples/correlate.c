/* correlate IN.npy OUT.npy [DEVICE]: the correlation matrix of a table's columns, as
 * numpy.corrcoef(table, rowvar=False) gives it. */
#include <ferry/ferry.h>

#include <stdio.h>

/* Each column with mean 0 and variance 1. Taking away the first row makes a constant column exactly
 * zero, which a rounded mean would not. */
static fy_tensor *standardise(const fy_tensor *x) {
    fy_tensor *shifted = fy_sub(x, fy_select(x, 0, 0));
    fy_tensor *centred = fy_sub(shifted, fy_mean(shifted, FY_DIMS(0), false));
    return fy_div(centred, fy_std(shifted, FY_DIMS(0), 0, false));
}

static fy_tensor *correlate(const fy_tensor *table, fy_device *device, bool has_fp64) {
    bool is_complex = fy_dtype_of(table) == FY_C64 || fy_dtype_of(table) == FY_C128;
    fy_dtype wide = is_complex ? FY_C128 : FY_F64;
    fy_dtype narrow = is_complex ? FY_C64 : FY_F32;
    fy_device *cpu = fy_device_get("cpu");

    /* Centring cancels digits, so a device without doubles gets the columns once that is done. */
    fy_tensor *z = has_fp64 ? standardise(fy_to_as(table, device, wide))
                            : fy_to_as(standardise(fy_astype(table, wide)), device, narrow);
    fy_tensor *products = fy_matmul(fy_transpose(z), is_complex ? fy_conj(z) : z);
    fy_tensor *r = fy_div(fy_to_as(products, cpu, wide), fy_int(fy_dim(table, 0)));
    return is_complex ? r : fy_clip(r, fy_float(-1), fy_float(1));
}

static int fail(const char *problem) {
    fprintf(stderr, "correlate: %s\n", problem);
    return 1;
}

static int run(const char *input, const char *output, fy_device *device) {
    fy_device_properties properties = {.size = sizeof properties};
    if (fy_device_info(device, &properties) != FY_OK)
        return fail(fy_error_message());
    fy_tensor *table = fy_load(fy_device_get("cpu"), input);
    if (fy_ndim(table) == 1)
        table = fy_view(table, ":, None");
    if (!table)
        return fail(fy_error_message());
    if (fy_ndim(table) != 2 || fy_dim(table, 0) == 0) {
        fprintf(stderr,
                "correlate: %s has %d axes and %lld values; a table has 1 or 2 axes and at "
                "least one row\n",
                input, fy_ndim(table), (long long)fy_size(table));
        return 1;
    }

    fy_tensor *r = correlate(table, device, properties.has_fp64);
    fy_tensor *undefined = fy_all(fy_isnan(r), FY_DIMS(0), false);
    int64_t count;
    if (fy_item_int(fy_count_nonzero(undefined, FY_ALL_AXES, false), &count) != FY_OK ||
        fy_save(output, r) != FY_OK)
        return fail(fy_error_message());
    if (count > 0)
        fprintf(stderr, "correlate: %lld of the columns are constant or not finite, and give NaN\n",
                (long long)count);
    printf("%lld rows of %lld columns, on %s in %s precision\n", (long long)fy_dim(table, 0),
           (long long)fy_dim(table, 1), fy_device_name(device),
           properties.has_fp64 ? "double" : "single");
    return 0;
}

int main(int argc, char **argv) {
    if (argc < 3 || argc > 4) {
        fprintf(stderr, "usage: correlate IN.npy OUT.npy [DEVICE]\n"
                        "The rows of IN.npy are observations, and its columns variables.\n");
        return 2;
    }
    fy_scope scope = fy_scope_begin();
    int status = run(argv[1], argv[2], argc > 3 ? fy_device_get(argv[3]) : fy_device_current());
    fy_scope_end(scope, NULL);
    return status;
}
