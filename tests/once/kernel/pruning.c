/* What is dropped from a kernel's source, and what must stay. Nothing here is compiled. */
#include "kernel/prune.h"
#include "support/support.h"

static const char *pruned(const char *text) {
    fyi_text source = {0};
    fyi_text_add(&source, "key\n%s", text);
    fyi_source_prune(&source, 4, test_cpu());
    assert_false(source.failed);
    assert_int_equal(strlen(source.data), source.length);
    const char *result = test_text("%s", source.data);
    fyi_text_free(&source);
    assert_memory_equal(result, "key\n", 4);
    return result + 4;
}

#define assert_stays(text) assert_string_equal(pruned(text), text)

static void only_what_is_referred_to_stays(void **state) {
    assert_string_equal(pruned("#define USED 1\n#define IDLE 2\n"
                               "FY_FUNCTION int inner(void) {\nreturn USED;\n}\n"
                               "FY_FUNCTION int idle(int a,\nint b) {\nreturn IDLE + inner();\n}\n"
                               "FY_SLOW_FUNCTION int outer(void) { return inner(); }\n"
                               "void root(void) { outer(); }\n"),
                        "#define USED 1\n"
                        "FY_FUNCTION int inner(void) {\nreturn USED;\n}\n"
                        "FY_SLOW_FUNCTION int outer(void) { return inner(); }\n"
                        "void root(void) { outer(); }\n");
    assert_stays("FY_FUNCTION int late(void);\nint root = late();\n"
                 "FY_FUNCTION int early(void) { return 1; }\n"
                 "FY_FUNCTION int late(void) { return early(); }\n");
}

static void names_that_macros_join_stay(void **state) {
    assert_string_equal(pruned("#define GET_ONE 1\n#define GET_TWO 2\n#define GET(n) GET_##n\n"
                               "int root = GET(TWO);\n"),
                        "#define GET_TWO 2\n#define GET(n) GET_##n\nint root = GET(TWO);\n");
    const char *typed = "#define FY_TYPE _f32\n#define MAKE(from) \\\n"
                        "FY_FUNCTION T FY_NAME(cast_##from)(from a) { \\\nreturn a; \\\n}\n"
                        "MAKE(i8)\nMAKE(u8)\nFY_FUNCTION T FY_NAME(half)(T a) { return a; }\n";
    const char *kept = pruned(test_text("%sint root = cast_u8_f32(1);\n", typed));
    assert_contains(kept, "#define MAKE", "MAKE(u8)");
    assert_null(strstr(kept, "MAKE(i8)"));
    assert_null(strstr(kept, "half"));
    assert_string_equal(
        pruned(test_text("%sint root = half_f32(1);\n", typed)),
        "FY_FUNCTION T FY_NAME(half)(T a) { return a; }\nint root = half_f32(1);\n");
}

static void the_compiler_decides_what_only_it_knows(void **state) {
    assert_stays("#ifdef __x86_64__\n#define FY_WIDE 1\n#else\n#define FY_WIDE 0\n#endif\n"
                 "#if FY_WIDE\nint a;\n#else\nint b;\n#endif\n");
    assert_string_equal(
        pruned("#if 0\nint a;\n#elif __has_builtin(x)\nint b;\n#else\nint c;\n#endif\n"),
        "#if __has_builtin(x)\nint b;\n#else\nint c;\n#endif\n");
    assert_string_equal(pruned("#ifdef __FMA__\n#define IDLE 1\n#endif\nint a;\n"), "int a;\n");
    /* Its body is no single operand, so the condition is 1 + 0 * 0. */
    assert_stays("#define FY_SUM 1 + 0\n#if FY_SUM * 0\nint a;\n#endif\n");
    assert_stays("#if 1 << 1 < 2\nint a;\n#endif\n#if 1 / 0\nint b;\n#endif\n");
    assert_stays("#define FY_SELF FY_SELF\n#if FY_SELF\nint a;\n#endif\n");
}

static void odd_sources_stay_whole(void **state) {
    assert_stays(
        "FY_FUNCTION int idle(void) {\n#ifdef X\nreturn 1; }\n#else\nreturn 2; }\n#endif\n");
    assert_stays("FY_FUNCTION int idle(void) { return 1; } int root;\n");
    assert_stays("#define IDLE\n#if 0\nint a;\n");
    assert_stays("#define IDLE\n#endif\n");
    assert_stays("#define IDLE\nFY_FUNCTION int idle(void) {\n");
    assert_stays("");
}

static void a_users_text_keeps_its_lines_and_what_it_names(void **state) {
    const char *users = "#line 1 \"k\"\n\n#if 0\n{\n#endif\n#define OWN\nfy_##make(1);\n";
    assert_string_equal(pruned(test_text("#define fy_make(a) a\n#define fy_idle\n%s", users)),
                        test_text("#define fy_make(a) a\n%s", users));
}

typedef struct condition {
    const char *text;
    int64_t values[2]; /* where the compiler's macro is 0, and where it is 1 */
    int rank;          /* of its outermost operator */
    bool is_open;      /* it has that macro */
} condition;

static const char *bracketed(condition part, int rank) {
    return part.rank < rank ? test_text("(%s)", part.text) : part.text;
}

static condition random_condition(int depth) {
    static const condition leaves[] = {{"0", {0, 0}, 9},
                                       {"2", {2, 2}, 9},
                                       {"FY_THREE", {3, 3}, 9},
                                       {"FY_ABSENT", {0, 0}, 9},
                                       {"defined(FY_THREE)", {1, 1}, 9},
                                       {"!defined FY_GONE", {1, 1}, 9},
                                       {"DRIVERS", {0, 1}, 9, true}};
    static const char *const symbols[] = {"||", "&&", "==", "!=", "<", ">=", "+", "-", "*"};
    static const int ranks[] = {0, 1, 2, 2, 3, 3, 4, 4, 5};
    if (depth == 0)
        return leaves[test_random_int(0, COUNT_OF(leaves))];
    condition left = random_condition((int)test_random_int(0, depth));
    condition right = random_condition((int)test_random_int(0, depth));
    int64_t k = test_random_int(0, COUNT_OF(symbols));
    condition made = {test_text("%s %s %s", bracketed(left, ranks[k]), symbols[k],
                                bracketed(right, ranks[k] + 1)),
                      {0},
                      ranks[k],
                      left.is_open || right.is_open};
    for (int i = 0; i < 2; i++) {
        int64_t a = left.values[i];
        int64_t b = right.values[i];
        const int64_t results[] = {a || b, a && b, a == b, a != b, a < b,
                                   a >= b, a + b,  a - b,  a * b};
        made.values[i] = results[k];
    }
    return made;
}

static void random_conditions_are_decided_as_c_would(void **state) {
    for (int turn = 0; turn < 2000; turn++) {
        condition c = random_condition(4);
        test_context("%s", c.text);
        const char *kept =
            pruned(test_text("#define FY_THREE (1 + 2)\n#define FY_GONE\n#undef FY_GONE\n"
                             "#if %s\nint yes;\n#else\nint no;\n#endif\n",
                             c.text));
        if (c.is_open && strstr(kept, "#if")) {
            assert_contains(kept, c.text, "int yes;\n#else\nint no;\n#endif\n");
            continue;
        }
        for (int i = 0; i < 2; i++)
            assert_string_equal(kept, c.values[i] ? "int yes;\n" : "int no;\n");
    }
}

static void a_small_kernel_has_a_small_source(void **state) {
    const float values[4] = {0};
    fy_tensor *x = fy_from_host(fy_device_get("pocl:0"), FY_F32, FY_DIMS(4), values);
    char *text = test_memory(1 << 17);
    assert_in_range(fy_generated_source(fy_add(fy_mul(x, x), x), text, 1 << 17), 1000, 14000);
    assert_null(strstr(text, "fy_fast_exp"));
    assert_null(strstr(text, "fy_gather"));
    assert_in_range(fy_generated_source(fy_exp(x), text, 1 << 17), 1000, 17000);
    assert_contains(text, "fy_fast_exp");
    assert_null(strstr(text, "fy_fast_log"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(only_what_is_referred_to_stays),
        TEST(names_that_macros_join_stay),
        TEST(the_compiler_decides_what_only_it_knows),
        TEST(odd_sources_stay_whole),
        TEST(a_users_text_keeps_its_lines_and_what_it_names),
        TEST(random_conditions_are_decided_as_c_would),
        TEST(a_small_kernel_has_a_small_source),
    };
    return RUN_TESTS(tests);
}
