/* `ferry selftest`: runs the checks on a device and reports them. */
#include "cli/selftest.h"

#include "base/base.h"
#include "cli/commands.h"
#include "cli/display.h"
#include "platform/platform.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum outcome {
    PASSED,
    UNCOMPARED, /* on "cpu", which is the reference itself */
    SKIPPED,
    FAILED,
    OUTCOME_COUNT
} outcome;

/* A tensor's elements in host memory, each widened to one or two 8-byte parts. */
typedef struct values {
    size_t count; /* of parts */
    size_t parts; /* in an element */
    bool integral;
    union part {
        double real;
        int64_t integer;
    } * data;
} values;

static fy_status read_values(const fy_tensor *x, values *result) {
    if (!x)
        return fyi_last_failure();
    fy_dtype dtype = fy_dtype_of(x);
    result->integral = dtype < FY_F16;
    result->parts = dtype >= FY_C64 ? 2 : 1;
    result->count = (size_t)fy_size(x) * result->parts;
    result->data = fyi_allocate_zeroed(result->count + 1, sizeof *result->data);
    if (!result->data)
        return FY_ERR_MEMORY;
    fy_dtype wide = result->integral ? FY_I64 : result->parts == 2 ? FY_C128 : FY_F64;
    return fy_read(fy_astype(x, wide), result->data, result->count * sizeof *result->data);
}

static double error_at(const values *got, const values *wanted, size_t index) {
    if (got->integral)
        return got->data[index].integer == wanted->data[index].integer ? 0 : INFINITY;
    double a = got->data[index].real;
    double b = wanted->data[index].real;
    if (a == b || (isnan(a) && isnan(b)))
        return 0;
    return isfinite(a) && isfinite(b) ? fabs(a - b) / fmax(fabs(b), 1) : INFINITY;
}

static outcome compare_values(const values *got, const values *wanted, double tolerance) {
    size_t wrong = 0;
    size_t first = 0;
    double worst = 0;
    for (size_t i = 0; i < got->count; i++) {
        double error = error_at(got, wanted, i);
        worst = fmax(worst, error);
        if (error > tolerance && wrong++ == 0)
            first = i;
    }
    if (wrong == 0) {
        if (worst == 0)
            printf("ok, exact\n");
        else
            printf("ok, error %.1e of %.0e allowed\n", worst, tolerance);
        return PASSED;
    }
    printf("FAILED\n    %zu of %zu values differ; element %zu is ", wrong, got->count,
           first / got->parts);
    if (got->integral)
        printf("%lld, not %lld\n", (long long)got->data[first].integer,
               (long long)wanted->data[first].integer);
    else
        printf("%.17g, not %.17g\n", got->data[first].real, wanted->data[first].real);
    return FAILED;
}

static bool have_one_form(const fy_tensor *a, const fy_tensor *b) {
    fy_dims first = fy_shape(a);
    fy_dims second = fy_shape(b);
    return fy_dtype_of(a) == fy_dtype_of(b) && first.count == second.count &&
           memcmp(first.values, second.values, (size_t)first.count * sizeof(int64_t)) == 0;
}

static outcome report_error(const char *where) {
    if (fy_error_code() == FY_ERR_UNAVAILABLE) {
        printf("skipped\n    %s\n", fy_error_message());
        return SKIPPED;
    }
    printf("FAILED\n    %s on %s: %s\n", fy_status_name(fy_error_code()), where,
           fy_error_message());
    return FAILED;
}

static bool are_equal(const values *a, const values *b) {
    size_t same = 0;
    while (a->count == b->count && same < a->count && error_at(a, b, same) == 0)
        same++;
    return same == a->count && same == b->count;
}

/* A driver's compiler meets both the generated kernels and the interpreter. */
static outcome compare(const fyi_check *check, fy_device *device, fy_device *cpu, values *got,
                       values *interpreted, values *wanted) {
    fy_tensor *result = fyi_check_compute(check, device, FY_COMPILE_ALWAYS);
    if (read_values(result, got) != FY_OK ||
        (device != cpu &&
         read_values(fyi_check_compute(check, device, FY_COMPILE_NEVER), interpreted) != FY_OK))
        return report_error(fy_device_name(device));
    if (device == cpu && !check->answer) {
        printf("ran\n");
        return UNCOMPARED;
    }
    fy_tensor *reference = fyi_check_reference(check);
    if (read_values(reference, wanted) != FY_OK)
        return report_error("cpu");
    if (!have_one_form(result, reference)) {
        printf("FAILED\n    the result has another type or shape than on cpu\n");
        return FAILED;
    }
    if (device != cpu && !are_equal(got, interpreted)) {
        printf("FAILED\n    the interpreter and the compiled kernels disagree\n");
        return FAILED;
    }
    return compare_values(got, wanted, check->tolerance);
}

static outcome run_check(const fyi_check *check, fy_device *device, bool has_fp64) {
    /* If the driver takes the process down, the last line names the check. */
    printf("%-12s %-38s %-5s ", check->family, check->name, fy_dtype_name(check->dtype));
    fflush(stdout);
    if (!has_fp64 && (check->dtype == FY_F64 || check->dtype == FY_C128)) {
        printf("skipped, no fp64\n");
        return SKIPPED;
    }
    values got = {0};
    values interpreted = {0};
    values wanted = {0};
    fy_error_clear();
    fy_scope scope = fy_scope_begin();
    outcome result = compare(check, device, fy_device_get("cpu"), &got, &interpreted, &wanted);
    fy_scope_end(scope, NULL);
    free(got.data);
    free(interpreted.data);
    free(wanted.data);
    return result;
}

/* No names choose every check. */
static bool is_chosen(const fyi_check *check, int count, char **families) {
    for (int i = 0; i < count; i++)
        if (strcmp(families[i], check->family) == 0)
            return true;
    return count <= 0;
}

static bool is_family(char *name) {
    for (size_t i = 0; i < fyi_check_count; i++)
        if (is_chosen(&fyi_checks[i], 1, &name))
            return true;
    return false;
}

int fyi_command_selftest(int count, char **arguments) {
    for (int i = 0; i < count; i++)
        if (i == 0 ? arguments[i][0] == '-' : !is_family(arguments[i]))
            return fyi_command_refuse("selftest", arguments[i]);
    uint64_t start = fyi_nanoseconds();
    fy_device *device = count > 0 ? fy_device_get(arguments[0]) : fy_device_current();
    fy_device_properties properties = {.size = sizeof properties};
    if (fy_device_info(device, &properties) != FY_OK || fyi_display_device(device) != FY_OK)
        return fyi_command_fail();
    printf("\n");

    size_t totals[OUTCOME_COUNT] = {0};
    for (size_t i = 0; i < fyi_check_count; i++)
        if (is_chosen(&fyi_checks[i], count - 1, arguments + 1))
            totals[run_check(&fyi_checks[i], device, properties.has_fp64)]++;

    printf("\n%zu passed, %zu failed, %zu skipped", totals[PASSED], totals[FAILED],
           totals[SKIPPED]);
    if (totals[UNCOMPARED] > 0)
        printf(", %zu ran with nothing to compare with", totals[UNCOMPARED]);
    printf(" in %.1f s\n", (double)(fyi_nanoseconds() - start) * 1e-9);
    return totals[FAILED] > 0 || totals[PASSED] + totals[UNCOMPARED] == 0 ? FYI_EXIT_FAILED
                                                                          : FYI_EXIT_OK;
}
