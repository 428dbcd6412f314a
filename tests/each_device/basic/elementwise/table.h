/* The parts of the elementwise suite. */
#ifndef TEST_ELEMENTWISE_TABLE_H
#define TEST_ELEMENTWISE_TABLE_H

#include "support/support.h"

#include <complex.h>

#define MAX_OPERANDS 3

typedef long double complex number;

/* Bools and integers use `integer`, and the other types `number`. */
typedef struct element {
    number number;
    uint64_t integer;
} element;

enum {
    BOOLS = 1,
    INTEGERS = 2,
    REALS = 4,
    COMPLEXES = 8,
    ORDERED = BOOLS | INTEGERS | REALS,
    NUMBERS = INTEGERS | REALS | COMPLEXES,
    ANY = BOOLS | NUMBERS
};

typedef enum result_rule {
    SAME,
    FLOATING, /* the default float for bools and integers */
    PART,     /* the real type for complex numbers */
    COMPLEX,
    TRUTH
} result_rule;

enum {
    /* The standard leaves infinite complex operands open, and the usual formula may overflow. */
    TEXTBOOK = 1,
    /* The sign of a zero result is not specified. */
    ANY_ZERO = 2,
    /* A result near zero is a difference of terms near one, and has their error. */
    CANCELS = 4
};

typedef struct operation {
    const char *name;
    int operand_count;
    unsigned kinds;
    result_rule result;
    double ulps;
    unsigned flags;
    fy_tensor *(*call)(fy_tensor *const *operands);
    element (*reference)(fy_dtype dtype, const element *operands);
} operation;

extern const operation operations[];
extern const size_t operation_count;

number complex_of(long double real, long double imaginary);
bool is_finite(number z);

bool operation_takes(const operation *op, fy_dtype dtype);
fy_dtype operation_result(const operation *op, fy_dtype dtype);

/* One line of special_cases.txt. */
typedef struct special_case {
    const operation *op;
    number result;
    bool any_sign[2];
} special_case;

/* The operands that all operations on one type share, so that one kernel can run many. */
typedef struct sample {
    fy_dtype dtype;
    size_t count;
    element (*operands)[MAX_OPERANDS];
    size_t special_count; /* the first elements are those of the special cases */
    special_case *specials;
} sample;

sample sample_make(fy_dtype dtype);
element element_load(fy_dtype dtype, const void *data, size_t index);

/* One operand of the sample on the device under test, with its elements `step` apart. */
fy_tensor *sample_upload(const sample *inputs, int operand, int step);

/* Compares each element of a result with the reference, and with the special cases. It prints the
 * first differences, and returns whether there were none. */
bool result_is_right(const operation *op, const sample *inputs, const fy_tensor *result);

#endif
