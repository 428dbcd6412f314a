/* The checks behind the assert macros. */
#include "support/support.h"

void check_success(const char *file, int line, const char *call, bool succeeded) {
    if (!succeeded)
        test_fail_at(file, line, "%s failed with %s: %s", call, fy_status_name(fy_error_code()),
                     fy_error_message());
}

void check_error(const char *file, int line, const char *call, bool failed, fy_status code,
                 const char *const *words) {
    if (!failed || fy_error_code() != code)
        test_fail_at(file, line, "%s should fail with %s, but the error is %s: \"%s\"", call,
                     fy_status_name(code), fy_status_name(fy_error_code()), fy_error_message());
    check_contains(file, line, fy_error_message(), words);
}

void check_contains(const char *file, int line, const char *text, const char *const *words) {
    for (; *words; words++)
        if (!strstr(text, *words))
            test_fail_at(file, line, "\"%s\" is not in \"%s\"", *words, text);
}

void check_dims(const char *file, int line, fy_dims dims, fy_dims expected) {
    check_success(file, line, "making the list", dims.count >= 0 && dims.count <= FY_MAX_RANK);
    if (dims.count != expected.count ||
        memcmp(dims.values, expected.values, (size_t)dims.count * sizeof(int64_t)) != 0)
        test_fail_at(file, line, "%s should be %s", dims_text(dims), dims_text(expected));
}

void check_type(const char *file, int line, const fy_tensor *x, fy_dtype dtype) {
    check_success(file, line, "making the tensor", x != NULL);
    if (fy_dtype_of(x) != dtype)
        test_fail_at(file, line, "the type is %s and should be %s", fy_dtype_name(fy_dtype_of(x)),
                     fy_dtype_name(dtype));
}

static size_t part_count(const fy_tensor *x) {
    return (size_t)fy_size(x) * type_parts(fy_dtype_of(x));
}

static bool is_close(double value, double expected, double relative, double absolute) {
    if (!isfinite(expected))
        return value == expected || (isnan(value) && isnan(expected));
    return fabs(value - expected) <= absolute + relative * fabs(expected);
}

void check_close(const char *file, int line, const fy_tensor *x, size_t count,
                 const double *expected, double relative, double absolute) {
    const double *values = values_at(file, line, x);
    if (part_count(x) != count)
        test_fail_at(file, line, "there are %zu values and should be %zu", part_count(x), count);
    for (size_t i = 0; i < count; i++)
        if (!is_close(values[i], expected[i], relative, absolute))
            test_fail_at(file, line, "value %zu of %zu is %.17g and should be %.17g", i, count,
                         values[i], expected[i]);
}

void check_all(const char *file, int line, const fy_tensor *x, double value) {
    const void *data = bytes_at(file, line, x);
    fy_dtype dtype = fy_dtype_of(x);
    size_t count = part_count(x);
    if (count == 0)
        test_fail_at(file, line, "the tensor is empty");
    for (size_t i = 0; i < count; i++)
        if (!is_close(load_part(dtype, data, i), value, 0, 0))
            test_fail_at(file, line, "value %zu of %zu is %.17g and should be %.17g", i, count,
                         load_part(dtype, data, i), value);
}

void check_same_bits(const char *file, int line, const fy_tensor *a, const fy_tensor *b) {
    const char *left = bytes_at(file, line, a);
    const char *right = bytes_at(file, line, b);
    fy_dtype dtype = fy_dtype_of(b);
    check_type(file, line, a, dtype);
    check_dims(file, line, fy_shape(a), fy_shape(b));
    size_t width = fy_dtype_size(type_of_part(dtype));
    size_t count = part_count(a);
    for (size_t i = 0; i < count; i++) {
        if (memcmp(left + i * width, right + i * width, width) == 0)
            continue;
        double first = load_part(dtype, left, i);
        double second = load_part(dtype, right, i);
        if (!isnan(first) || !isnan(second))
            test_fail_at(file, line, "value %zu of %zu differs: %.17g (%a) and %.17g (%a)", i,
                         count, first, first, second, second);
    }
}

void check_at_most(const char *file, int line, const char *name, double value, double limit) {
    if (!(value <= limit))
        test_fail_at(file, line, "%s is %.17g and should be at most %.17g", name, value, limit);
}
