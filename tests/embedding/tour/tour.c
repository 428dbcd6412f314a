#include "embedding/tour/tour.h"

#define MAX_PARTS 32

static void complain(tour *t, const char *format, ...) {
    if (t->complaint[0])
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(t->complaint, sizeof t->complaint, format, arguments);
    va_end(arguments);
}

bool tour_note(tour *t, int line, bool succeeded) {
    if (!succeeded && (fy_error_code() == FY_OK || !fy_error_message()[0]))
        complain(t, "line %d failed and set no error", line);
    if (!succeeded && t->failure == FY_OK)
        t->failure = fy_error_code();
    return succeeded;
}

void tour_require(tour *t, int line, bool holds, const char *condition) {
    if (!holds)
        complain(t, "line %d: %s does not hold; the error is \"%s\"", line, condition,
                 fy_error_message());
}

void tour_expect(tour *t, int line, const fy_tensor *x, size_t count, const double *expected) {
    double data[MAX_PARTS];
    if (!tour_note(t, line, x != NULL))
        return;
    fy_dtype dtype = fy_dtype_of(x);
    if (count > MAX_PARTS || (size_t)fy_size(x) * type_parts(dtype) != count) {
        complain(t, "line %d has %d elements", line, (int)fy_size(x));
        return;
    }
    if (!tour_note(t, line, fy_read(x, data, (size_t)fy_nbytes(x)) == FY_OK))
        return;
    for (int64_t i = 0; i < fy_nbytes(x); i++)
        t->digest = t->digest * 1000003 + ((const unsigned char *)data)[i];
    for (size_t i = 0; i < count; i++) {
        double value = load_part(dtype, data, i);
        /* No comparison here may raise an exception, which the caller may have set to trap. */
        bool right = isfinite(expected[i]) && isfinite(value)
                         ? fabs(value - expected[i]) <= 1e-4 * (1 + fabs(expected[i]))
                         : value == expected[i] || (isnan(value) && isnan(expected[i]));
        if (!right)
            complain(t, "line %d: part %zu is %g, not %g", line, i, value, expected[i]);
    }
}

bool tour_is_thorough(const tour *t) {
    return t->is_lost || test_full() || strcmp(fy_device_name(t->device), "cpu") == 0;
}

const tour_stop *tour_stop_named(const char *name) {
    const tour_stop *stop = tour_stops;
    while (strcmp(stop->name, name) != 0)
        stop++;
    return stop;
}

tour tour_on_test_devices(const char *path) {
    return (tour){test_device(), test_second_device(), path};
}

void tour_begin(tour *t) {
    *t = (tour){t->device, t->other, t->path, .written = {1, 2, 3, 4}};
    fy_error_clear();
    t->scope = fy_scope_begin();
    t->x = FLOATS(t, FY_DIMS(2, 2), 3, 1, 4, 2);
    t->target = FLOATS(t, FY_DIMS(4), 1, 2, 3, 4);
    t->reader = fy_mul(t->target, fy_int(2));
    IS_MADE(t, t->x);
    IS_MADE(t, t->reader);
}

void tour_visit(tour *t, const tour_stop *stop) {
    fy_scope scope = fy_scope_begin();
    stop->visit(t);
    fy_scope_end(scope, NULL);
    if (t->failure == FY_OK && fy_error_code() != FY_OK)
        complain(t, "no call failed, yet the error is \"%s\"", fy_error_message());
}

void tour_check_tensors(tour *t) {
    fy_status earlier = t->failure;
    t->failure = FY_OK;
    EXPECT(t, t->x, 3, 1, 4, 2);
    EXPECT(t, t->reader, 2, 4, 6, 8);
    tour_expect(t, __LINE__, t->target, COUNT_OF(t->written), t->written);
    if (t->failure != FY_OK)
        complain(t, "the tensors cannot be read afterwards: %s", fy_error_message());
    t->failure = earlier;
}

const char *tour_end(tour *t, bool may_fail) {
    if (t->failure != FY_OK && !may_fail)
        complain(t, "a call failed: %s", fy_error_message());
    fy_scope_end(t->scope, NULL);
    if (t->open_loans != 0)
        complain(t, "%d more loans were made than released", t->open_loans);
    return t->complaint[0] ? t->complaint : NULL;
}

const char *tour_take(tour *t, const tour_stop *stop) {
    tour_begin(t);
    tour_visit(t, stop);
    tour_check_tensors(t);
    return tour_end(t, false);
}

void check_no_complaint(const char *file, int line, const char *complaint) {
    if (complaint)
        test_fail_at(file, line, "%s", complaint);
}
