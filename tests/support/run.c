/* The life of one test: its scope, its memory, its random numbers and how it fails. */
#include "support/support.h"

static fy_scope scope;
static char context[512];
static void **blocks;
static size_t block_count;
static uint64_t random_state;

void test_prepare(void) {
    /* Keeps the two streams in order in a log. */
    setvbuf(stdout, NULL, _IONBF, 0);
    const char *filter = getenv("FERRY_TEST_FILTER");
    if (filter && *filter)
        cmocka_set_test_filter(filter);
}

int test_begin(void **state) {
    (void)state;
    context[0] = '\0';
    test_seed(0);
    fy_error_clear();
    scope = fy_scope_begin();
    return 0;
}

int test_end(void **state) {
    (void)state;
    fy_scope_end(scope, NULL);
    test_restore_compile_mode();
    while (block_count > 0)
        free(blocks[--block_count]);
    return 0;
}

static bool is_on(const char *variable) {
    const char *value = getenv(variable);
    return value && strcmp(value, "1") == 0;
}

bool test_full(void) {
    return is_on("FERRY_TEST_FULL");
}

bool test_small(void) {
    return is_on("FERRY_TEST_SMALL");
}

bool test_takes_wide_groups(void) {
    const char *limit = getenv("FERRY_TEST_ICD_GROUP_LIMIT");
    return !limit || strcmp(limit, "1") != 0;
}

void test_needs_speed(void) {
    if (test_small())
        SKIP("a test of large tensors, by FERRY_TEST_SMALL");
}

void test_note_skip(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    printf("Skipped: ");
    vprintf(format, arguments);
    printf("\n");
    va_end(arguments);
}

void test_context(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
}

_Noreturn void test_fail_at(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s%s", context, context[0] ? ": " : "");
    vfprintf(stderr, format, arguments);
    fprintf(stderr, "\n");
    va_end(arguments);
    _fail(file, line);
    abort();
}

void *test_memory(size_t bytes) {
    static size_t capacity;
    if (block_count == capacity) {
        void **grown = realloc(blocks, (2 * capacity + 64) * sizeof *blocks);
        if (!grown)
            FAIL("out of memory");
        blocks = grown;
        capacity = 2 * capacity + 64;
    }
    void *block = calloc(bytes + 1, 1);
    if (!block)
        FAIL("out of memory for %zu bytes", bytes);
    blocks[block_count++] = block;
    return block;
}

char *test_text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t bytes = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = test_memory(bytes);
    va_start(arguments, format);
    vsnprintf(text, bytes, format, arguments);
    va_end(arguments);
    return text;
}

void test_seed(uint64_t stream) {
    const char *seed = getenv("FERRY_TEST_SEED");
    random_state = seed ? strtoull(seed, NULL, 10) : 1;
    random_state = test_random_bits() + stream;
    random_state = test_random_bits();
}

/* SplitMix64. */
uint64_t test_random_bits(void) {
    uint64_t bits = random_state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

int64_t test_random_int(int64_t low, int64_t high) {
    return (int64_t)((uint64_t)low + test_random_bits() % ((uint64_t)high - (uint64_t)low));
}

double test_random_real(double low, double high) {
    return low + (high - low) * ((double)(test_random_bits() >> 11) * 0x1p-53);
}

double *test_random_reals(size_t count, double low, double high) {
    double *values = test_memory(count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = test_random_real(low, high);
    return values;
}
