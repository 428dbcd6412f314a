/* Operands: the special cases, every pair of awkward values, then random ones. */
#include "table.h"

#define MAX_SPECIALS 1024
#define AWKWARD_COUNT 32
#define RANDOM_COUNT 1500

static const long double pi = 3.14159265358979323846264338327950288L;

element element_load(fy_dtype dtype, const void *data, size_t index) {
    if (type_is_complex(dtype))
        return (element){
            complex_of(load_part(dtype, data, 2 * index), load_part(dtype, data, 2 * index + 1))};
    if (type_is_float(dtype))
        return (element){load_part(dtype, data, index)};
    return (element){.integer = load_integer(dtype, data, index)};
}

static void element_store(fy_dtype dtype, void *data, size_t index, element value) {
    if (type_is_complex(dtype)) {
        store_part(dtype, data, 2 * index, (double)creall(value.number));
        store_part(dtype, data, 2 * index + 1, (double)cimagl(value.number));
    } else if (type_is_float(dtype)) {
        store_part(dtype, data, index, (double)creall(value.number));
    } else {
        store_integer(dtype, data, index, value.integer);
    }
}

static long double parse_part(char **text, bool *any_sign) {
    *any_sign = **text == '?';
    *text += *any_sign;
    long double value = strtold(*text, text);
    if (strncmp(*text, "pi", 2) != 0)
        return value;
    *text += 2;
    return value * pi;
}

static number parse_number(char *word, bool *any_sign) {
    long double real = parse_part(&word, &any_sign[0]);
    long double imaginary = 0;
    if (*word == ',') {
        word++;
        imaginary = parse_part(&word, &any_sign[1]);
    }
    if (*word)
        FAIL("special_cases.txt: \"%s\" is not a number", word);
    return complex_of(real, imaginary);
}

static const operation *operation_named(const char *name) {
    for (size_t i = 0; i < operation_count; i++)
        if (strcmp(operations[i].name, name) == 0)
            return &operations[i];
    FAIL("special_cases.txt: there is no operation \"%s\"", name);
}

static void add_special(sample *inputs, const operation *op, char *text) {
    if (inputs->count + 2 > MAX_SPECIALS)
        FAIL("special_cases.txt has more than %d cases", MAX_SPECIALS);
    special_case *special = &inputs->specials[inputs->count];
    element *operands = inputs->operands[inputs->count++];
    char *rest;
    special->op = op;
    for (int i = 0; i <= op->operand_count; i++) {
        char *word = strtok_r(i ? NULL : text, " =", &rest);
        if (!word)
            FAIL("special_cases.txt: a case of %s is too short", op->name);
        number value = parse_number(word, special->any_sign);
        *(i < op->operand_count ? &operands[i].number : &special->result) = value;
    }
    if (type_is_complex(inputs->dtype) && op->result == FLOATING && op->operand_count == 1) {
        special[1] = *special;
        special[1].result = conjl(special->result);
        inputs->operands[inputs->count++][0].number = conjl(operands[0].number);
    }
}

static void add_specials(sample *inputs) {
    char *text = test_read_file(
        FERRY_SOURCE_DIR "/tests/each_device/basic/elementwise/special_cases.txt", NULL);
    char *lines;
    for (char *line = strtok_r(text, "\n", &lines); line; line = strtok_r(NULL, "\n", &lines)) {
        if (*line == '#' || (strchr(line, ',') != NULL) != type_is_complex(inputs->dtype))
            continue;
        char *cases;
        const operation *op = operation_named(strtok_r(line, " ", &cases));
        for (char *one = strtok_r(NULL, ";", &cases); one; one = strtok_r(NULL, ";", &cases))
            add_special(inputs, op, one);
    }
    inputs->special_count = inputs->count;
}

static double awkward_real(fy_dtype dtype, size_t index) {
    double huge = type_huge(dtype), tiny = type_tiny(dtype), epsilon = type_epsilon(dtype);
    double overflow = log(huge) + 0.25; /* exp overflows here, and cosh does not yet */
    /* 1e7 stands before a small value: PoCL 3.1's vector sine lets it spoil its neighbours. */
    /* clang-format off */
    const double values[AWKWARD_COUNT] = {
        0, -0.0, 1, -1, 0.5, -0.5, 2, -2, 1e7, 0.00091, 1.5, 2.5, -2.5, 3, -3, 0.1,
        INFINITY, -INFINITY, NAN, huge, -huge, tiny, -tiny, tiny * epsilon, epsilon, 1 + epsilon,
        1 - epsilon / 2, 1 / epsilon - 0.5, overflow, -overflow, 20, -1e4};
    /* clang-format on */
    return values[index];
}

static uint64_t awkward_integer(fy_dtype dtype, size_t index) {
    static const int64_t small[] = {0,  1,  -1, 2,  -2, 3,  -3, 4,  -4, 5,  7,   8,    9,   -9,
                                    15, 16, 17, 31, 32, 33, 39, 63, 64, 65, 100, -100, 255, 256};
    if (index < COUNT_OF(small))
        return (uint64_t)small[index];
    uint64_t top_bit = UINT64_C(1) << (8 * fy_dtype_size(dtype) - 1);
    return top_bit - 2 + (index - COUNT_OF(small));
}

static element awkward_element(fy_dtype dtype, size_t first, size_t second) {
    if (dtype == FY_BOOL || type_is_integer(dtype))
        return (element){.integer = dtype == FY_BOOL ? first % 2 : awkward_integer(dtype, first)};
    return (element){complex_of(awkward_real(dtype, first), awkward_real(dtype, second))};
}

static size_t any_awkward(void) {
    return (size_t)test_random_int(0, AWKWARD_COUNT);
}

static double random_real(fy_dtype dtype, size_t style) {
    static const double widths[] = {1, 4, 4, 30};
    if (style < COUNT_OF(widths))
        return test_random_real(-widths[style], widths[style]);
    int reach = style == COUNT_OF(widths) ? ilogb(type_huge(dtype)) : 12;
    return ldexp(test_random_real(-2, 2), (int)test_random_int(-reach, reach));
}

static element random_element(fy_dtype dtype, size_t style) {
    if (dtype == FY_BOOL)
        return (element){.integer = test_random_bits() & 1};
    if (type_is_integer(dtype))
        return (element){.integer = style % 2 ? test_random_bits() >> test_random_int(0, 64)
                                              : (uint64_t)test_random_int(-70, 70)};
    double real = random_real(dtype, style);
    return (element){complex_of(real, random_real(dtype, style))};
}

sample sample_make(fy_dtype dtype) {
    size_t pairs = (size_t)AWKWARD_COUNT * AWKWARD_COUNT;
    sample inputs = {.dtype = dtype};
    inputs.operands = test_memory((MAX_SPECIALS + pairs + RANDOM_COUNT) * sizeof *inputs.operands);
    inputs.specials = test_memory(MAX_SPECIALS * sizeof *inputs.specials);
    test_seed(dtype);
    if (type_is_float(type_of_part(dtype)))
        add_specials(&inputs);
    for (size_t i = 0; i < pairs; i++) {
        element *operands = inputs.operands[inputs.count++];
        operands[0] = awkward_element(dtype, i % AWKWARD_COUNT, i / AWKWARD_COUNT);
        operands[1] = awkward_element(dtype, i / AWKWARD_COUNT, any_awkward());
        operands[2] = awkward_element(dtype, any_awkward(), 0);
    }
    /* An odd count leaves a tail after any whole number of vectors. */
    for (size_t i = 0; i < RANDOM_COUNT - 1 || inputs.count % 2 == 0; i++, inputs.count++)
        for (int j = 0; j < MAX_OPERANDS; j++)
            inputs.operands[inputs.count][j] = random_element(dtype, i % 6);
    void *stored = test_memory(fy_dtype_size(dtype));
    for (size_t i = 0; i < inputs.count; i++) {
        for (int j = 0; j < MAX_OPERANDS; j++) {
            element_store(dtype, stored, 0, inputs.operands[i][j]);
            inputs.operands[i][j] = element_load(dtype, stored, 0);
        }
    }
    return inputs;
}

fy_tensor *sample_upload(const sample *inputs, int operand, int step) {
    size_t gap = (size_t)abs(step);
    size_t length = inputs->count * gap;
    void *data = test_memory(length * fy_dtype_size(inputs->dtype));
    for (size_t i = 0; i < inputs->count; i++)
        element_store(inputs->dtype, data, step > 0 ? i * gap : length - 1 - i * gap,
                      inputs->operands[i][operand]);
    fy_tensor *whole = fy_from_host(test_device(), inputs->dtype, FY_DIMS((int64_t)length), data);
    return fy_slice(whole, 0, FY_OPEN, FY_OPEN, step);
}
