#include "registry/selector.h"

#include <limits.h>
#include <string.h>

/* Part of a string. */
typedef struct span {
    const char *begin;
    const char *end;
} span;

static const struct {
    const char *name;
    const char *noun;
} kinds[] = {
    [FYI_DEVICE_CPU] = {"cpu", "cpu"},
    [FYI_DEVICE_CUDA] = {"cuda", "NVIDIA GPU"},
    [FYI_DEVICE_NVCUDA] = {"nvcuda", "native CUDA device"},
    [FYI_DEVICE_MPS] = {"mps", "GPU on Apple's OpenCL platform"},
    [FYI_DEVICE_ROCM] = {"rocm", "AMD GPU"},
    [FYI_DEVICE_XPU] = {"xpu", "Intel GPU"},
    [FYI_DEVICE_POCL] = {"pocl", "PoCL device"},
    [FYI_DEVICE_OPENCL] = {"opencl", "OpenCL device"},
    [FYI_DEVICE_GPU] = {"gpu", "usable GPU"},
    [FYI_DEVICE_AUTO] = {"auto"},
    [FYI_DEVICE_ID] = {"id"},
};

const char *fyi_device_kind_name(fyi_device_kind kind) {
    return kinds[kind].name;
}

const char *fyi_device_kind_noun(fyi_device_kind kind) {
    return kinds[kind].noun;
}

/* These two ignore the locale, in which "I" need not be the capital of "i". */
static char lower(char letter) {
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

static bool is_blank(char letter) {
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

static span trim(span text) {
    while (text.begin < text.end && is_blank(*text.begin))
        text.begin++;
    while (text.begin < text.end && is_blank(text.end[-1]))
        text.end--;
    return text;
}

static size_t length_of(span text) {
    return (size_t)(text.end - text.begin);
}

/* Takes the text before the first colon out of `rest`. Returns whether there was a colon. */
static bool take_field(span *rest, span *field) {
    const char *colon = memchr(rest->begin, ':', length_of(*rest));
    *field = trim((span){rest->begin, colon ? colon : rest->end});
    rest->begin = colon ? colon + 1 : rest->end;
    return colon != NULL;
}

static bool spells(span text, const char *word) {
    if (length_of(text) != strlen(word))
        return false;
    for (size_t i = 0; word[i]; i++)
        if (lower(text.begin[i]) != word[i])
            return false;
    return true;
}

static bool parse_kind(span text, fyi_device_kind *kind) {
    for (size_t i = 0; i < FYI_COUNT(kinds); i++) {
        *kind = (fyi_device_kind)i;
        if (spells(text, kinds[i].name))
            return true;
    }
    *kind = FYI_DEVICE_ROCM;
    return spells(text, "hip");
}

static bool parse_index(span text, int *index) {
    int64_t value = 0;
    for (const char *digit = text.begin; digit < text.end; digit++) {
        if (*digit < '0' || *digit > '9')
            return false;
        value = value * 10 + (*digit - '0');
        if (value > INT_MAX)
            return false;
    }
    *index = (int)value;
    return length_of(text) > 0;
}

/* The functions from here return what is wrong, or NULL. */
static const char *parse_id(span text, fyi_selector *selector) {
    static const char prefix[] = "id:";
    if (length_of(text) == 0 || length_of(text) > sizeof selector->id - sizeof prefix)
        return "an id is \"id:\" and 1 to 156 characters, as `ferry devices` shows it";
    memcpy(selector->id, prefix, sizeof prefix);
    for (size_t i = 0; i < length_of(text); i++)
        selector->id[sizeof prefix - 1 + i] = lower(text.begin[i]);
    return NULL;
}

static const char *parse_item(span rest, fyi_selector *selector) {
    static const char bad_index[] = "an index is a whole number from 0 to 2147483647";
    span field;
    bool more = take_field(&rest, &field);
    if (!parse_kind(field, &selector->kind))
        return "the names are cpu, gpu, auto, cuda, nvcuda, mps, rocm, hip, xpu, pocl and opencl, "
               "with an index after a colon as in \"cuda:0\", and id:...";
    if (selector->kind == FYI_DEVICE_ID)
        return parse_id(trim(rest), selector);
    if (!more)
        return NULL;
    if (selector->kind == FYI_DEVICE_AUTO)
        return "auto takes no index";
    more = take_field(&rest, &field);
    if (!parse_index(field, &selector->index))
        return bad_index;
    if (!more)
        return NULL;
    if (selector->kind != FYI_DEVICE_OPENCL)
        return "only opencl takes two indices, a platform and a device";
    selector->platform = selector->index;
    return parse_index(trim(rest), &selector->index) ? NULL : bad_index;
}

fy_status fyi_selector_parse(const char *whole, const char **cursor, fyi_selector *selector) {
    span item = {*cursor, *cursor + strcspn(*cursor, ",")};
    bool alone = item.begin == whole && !*item.end;
    *cursor = *item.end ? item.end + 1 : NULL;
    *selector = (fyi_selector){.index = FYI_NO_INDEX, .platform = FYI_NO_INDEX};
    const char *problem = parse_item(item, selector);
    if (!problem)
        return FY_OK;
    if (alone)
        return fyi_fail(FY_ERR_ARGUMENT, "device: \"%.200s\" is not a device string: %s", whole,
                        problem);
    item = trim(item);
    return fyi_fail(FY_ERR_ARGUMENT, "device: \"%.*s\" in \"%.200s\" is not a device string: %s",
                    (int)fyi_min((int64_t)length_of(item), 200), item.begin, whole, problem);
}
