/* NumPy subscripts, as text and as numbers. */
#include "tensor/view.h"

#include <stdlib.h>
#include <string.h>

#define MAX_ITEMS (2 * FY_MAX_RANK + 1)

typedef enum item_kind {
    INDEX,
    SLICE,
    NEW_AXIS,
    ELLIPSIS
} item_kind;

typedef struct item {
    item_kind kind;
    int64_t numbers[3]; /* start, stop and step; an index is the first */
} item;

static bool accept(const char **cursor, const char *word) {
    *cursor += strspn(*cursor, " \t");
    if (strncmp(*cursor, word, strlen(word)) != 0)
        return false;
    *cursor += strlen(word);
    return true;
}

/* A number too large for 64 bits saturates, which clips a bound and fails as an index. */
static bool accept_number(const char **cursor, int64_t *number) {
    char *end;
    long long value = strtoll(*cursor, &end, 10);
    if (end == *cursor)
        return false;
    *number = fyi_max(value, -INT64_MAX);
    *cursor = end;
    return true;
}

static bool accept_item(const char **cursor, item *parsed) {
    *parsed = (item){INDEX, {FY_OPEN, FY_OPEN, 1}};
    if (accept(cursor, "None"))
        parsed->kind = NEW_AXIS;
    else if (accept(cursor, "..."))
        parsed->kind = ELLIPSIS;
    if (parsed->kind != INDEX)
        return true;
    bool has_number = accept_number(cursor, &parsed->numbers[0]);
    for (int part = 1; part < 3 && accept(cursor, ":"); part++) {
        parsed->kind = SLICE;
        accept_number(cursor, &parsed->numbers[part]);
    }
    return has_number || parsed->kind == SLICE;
}

static fy_status parse(const char *subscript, item *items, int *count) {
    const char *cursor = subscript;
    *count = 0;
    while (accept(&cursor, "") && *cursor) {
        const char *start = cursor;
        if (*count == MAX_ITEMS || !accept_item(&cursor, &items[(*count)++]) ||
            (!accept(&cursor, ",") && *cursor))
            return fyi_fail(FY_ERR_ARGUMENT,
                            "view: in \"%s\", \"%s\" does not begin with an integer, a slice, None "
                            "or \"...\" followed by a comma",
                            subscript, start);
    }
    return FY_OK;
}

static fy_status apply(const char *subscript, fyi_layout *layout) {
    item items[MAX_ITEMS];
    int count;
    FYI_TRY(parse(subscript, items, &count));
    int skipped = (int)layout->shape.count;
    int ellipses = 0;
    for (int i = 0; i < count; i++) {
        skipped -= items[i].kind == INDEX || items[i].kind == SLICE;
        ellipses += items[i].kind == ELLIPSIS;
    }
    if (skipped < 0 || ellipses > 1)
        return fyi_fail(FY_ERR_INDEX, "view: \"%s\" has too many %s for shape %s", subscript,
                        skipped < 0 ? "indices" : "ellipses", FYI_DIMS_TEXT(&layout->shape));
    for (int i = 0, axis = 0; i < count; i++) {
        const int64_t *numbers = items[i].numbers;
        if (items[i].kind == ELLIPSIS)
            axis += skipped;
        else if (items[i].kind == NEW_AXIS)
            FYI_TRY(fyi_layout_insert_axis("view", layout, axis++));
        else if (items[i].kind == INDEX)
            FYI_TRY(fyi_layout_select("view", layout, axis, numbers[0]));
        else
            FYI_TRY(fyi_layout_slice("view", layout, axis++, numbers[0], numbers[1], numbers[2]));
    }
    return FY_OK;
}

fy_tensor *fy_view(const fy_tensor *x, const char *subscript) {
    if (!fyi_present("view", x))
        return NULL;
    if (!subscript)
        return fyi_fail_null(FY_ERR_ARGUMENT, "view: the subscript is NULL");
    fyi_layout layout = *fyi_layout_of(x);
    return apply(subscript, &layout) == FY_OK ? fyi_view(x, &layout) : NULL;
}

fy_tensor *fy_subscript(const fy_tensor *x, size_t count, const fy_range *ranges) {
    if (!fyi_present("subscript", x))
        return NULL;
    fyi_layout layout;
    fyi_layout_copy(&layout, fyi_layout_of(x));
    if (count > (size_t)layout.shape.count)
        return fyi_fail_null(FY_ERR_INDEX, "subscript: %zu ranges are too many for shape %s", count,
                             FYI_DIMS_TEXT(&layout.shape));
    if (count > 0 && !ranges)
        return fyi_fail_null(FY_ERR_ARGUMENT, "subscript: the list of ranges is NULL");
    int axis = 0;
    for (size_t i = 0; i < count; i++) {
        const fy_range *r = &ranges[i];
        if ((r->step ? fyi_layout_slice("subscript", &layout, axis++, r->start, r->stop, r->step)
                     : fyi_layout_select("subscript", &layout, axis, r->start)) != FY_OK)
            return NULL;
    }
    return fyi_view(x, &layout);
}
