#include "support/support.h"

/* A * stands for any text. */
static bool matches(const char *pattern, const char *name) {
    if (*pattern == '*')
        return matches(pattern + 1, name) || (*name && matches(pattern, name + 1));
    return *pattern == *name && (!*name || matches(pattern + 1, name + 1));
}

bool test_is_excluded(const char *function, fy_dtype dtype) {
    const char *patterns = getenv("FERRY_TEST_EXCLUDE");
    const char *name = test_text("%s.%s", function, fy_dtype_name(dtype));
    char *rest = test_text("%s", patterns ? patterns : "");
    for (char *one = strtok_r(rest, " ,", &rest); one; one = strtok_r(NULL, " ,", &rest)) {
        if (matches(one, name)) {
            test_note_skip("%s, by FERRY_TEST_EXCLUDE", name);
            return true;
        }
    }
    return false;
}
