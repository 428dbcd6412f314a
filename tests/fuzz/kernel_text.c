/* Fuzzes the reading of a user's kernel: its parameters, its body and its preamble, which the input
 * holds in that order with a form feed between them. It is translated for both backends, and
 * nothing is compiled. */
#include "fuzz.h"
#include "user/lexemes.h"

static char *split(char *text) {
    char *end = text + strcspn(text, "\f");
    if (*end)
        *end++ = '\0';
    return end;
}

static size_t count_of(const char *text, char wanted) {
    size_t count = 0;
    for (; *text; text++)
        count += *text == wanted;
    return count;
}

/* A compiler's messages must count the user's own lines. Directives get #line to see to that. */
static void check_lines(const char *given, const fyi_text *rewritten) {
    REQUIRE(strchr(rewritten->data, '#') ||
            count_of(rewritten->data, '\n') == count_of(given, '\n'));
}

static void check(fy_kernel *handle, const char *body, const char *preamble) {
    if (!handle) {
        REQUIRE(fy_error_code() == FY_ERR_ARGUMENT || fy_error_code() == FY_ERR_TYPE);
        REQUIRE(strncmp(fy_error_message(), "k: ", strlen("k: ")) == 0);
        return;
    }
    const fyi_user_kernel *kernel = fyi_user_kernel_of("k", handle);
    REQUIRE(kernel->count > 0 && kernel->count <= FYI_MAX_PARAMETERS);
    for (const fyi_parameter *each = kernel->parameters; each < kernel->parameters + kernel->count;
         each++) {
        REQUIRE(each->name[0] && memchr(each->name, '\0', sizeof each->name));
        REQUIRE(each->type.generic ? each->type.generic >= 'A' && each->type.generic <= 'Z'
                                   : fy_dtype_size(each->type.dtype) > 0);
        REQUIRE(!each->is_output || (each->is_tensor && !each->is_const));
        REQUIRE(!each->is_replaced || each->is_const || each->is_output ||
                kernel->kind == FYI_USER_REDUCTION);
    }
    check_lines(body, &kernel->body);
    check_lines(preamble, &kernel->preamble);
    fy_kernel_free(handle);
}

/* The whole library would take most of each run. */
static const char library[] =
    "struct fy_c64_t { float real, imag; }; struct fy_c128_t { double real, imag; };"
    "fy_c64_t fy_to_fy_c64_t(float x) { return {x, 0}; } typedef float T; fy_opaque fy_arguments "
    "int min(int a, int b) { return a; } float min(float a, float b) { return b; }"
    "struct dim3 { int x; }; dim3 fy_threadIdx(); int operator<<(int x, int n) { return x << n; }"
    "void fy_synchronize() {} long fy_within(long size, long index);";

static fyi_guesses guesses;

static void translate(fyi_reading *reading, void *texts) {
    const char *const *parts = texts;
    reading->guesses = &guesses;
    fyi_lexeme *first = fyi_preprocess(
        reading,
        fyi_format(reading, "%s\n#line 1 \"k\"\n%s\nvoid fy_main(FY_GLOBAL T *x, T *y) {\n%s\n;}",
                   library, parts[0], parts[1]));
    if (strlen(parts[1]) % 4 == 0)
        REQUIRE(fyi_to_cuda(reading, first));
    REQUIRE(fyi_to_opencl(reading, first, strlen(parts[0]) % 2, true));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *parameters = text_of(data, size);
    char *body = split(parameters);
    char *preamble = split(body);
    const char *type = split(preamble);
    const fy_kernel_options options = {sizeof options, preamble};
    const fy_reduction reduction = {sizeof reduction, *type ? type : "int", body, "a / b", "0"};
    check(fy_elementwise_kernel(parameters, body, "k", &options), body, preamble);
    check(fy_raw_kernel(parameters, body, "k", &options), body, preamble);
    check(fy_reduction_kernel(parameters, &reduction, "k", &options), body, preamble);
    fy_kernel_free(fy_cuda_kernel(preamble, "k", NULL));
    guesses = (fyi_guesses){(unsigned)size};
    fy_status status = fyi_read("k", translate, (const char *[]){preamble, body});
    fyi_text_free(&guesses.premise);
    REQUIRE(status == FY_OK || status == FY_ERR_COMPILE);
    free(parameters);
    return 0;
}
