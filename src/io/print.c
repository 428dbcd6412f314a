/* Tensors as text: fetching what will be shown, and laying it out in rows. */
#include "base/float_mode.h"
#include "io/style.h"
#include "tensor/tensor.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SUMMARY_THRESHOLD 1000
#define EDGE INT64_C(3)
#define LINE_WIDTH 75

/* The elements that are shown, in host memory. */
typedef struct excerpt {
    fyi_layout layout;
    bool elided[FY_MAX_RANK]; /* the axis has only its two edges */
    char *elements;
    size_t element_bytes;
    size_t bytes;
} excerpt;

/* Reads each corner of `x` from `axis` on into its place, `offset` bytes into the excerpt. */
static fy_status fetch(const fy_tensor *x, const excerpt *shown, int axis, size_t offset) {
    int rank = (int)shown->layout.shape.count;
    while (axis < rank && !shown->elided[axis])
        axis++;
    if (axis == rank)
        return fy_read_strided(x, shown->elements + offset, shown->bytes - offset,
                               fy_dims_from((size_t)rank, shown->layout.strides));
    size_t half = (size_t)(EDGE * shown->layout.strides[axis]) * shown->element_bytes;
    fy_scope scope = fy_scope_begin();
    fy_status status = fetch(fy_slice(x, axis, 0, EDGE, 1), shown, axis + 1, offset);
    if (status == FY_OK)
        status = fetch(fy_slice(x, axis, -EDGE, FY_OPEN, 1), shown, axis + 1, offset + half);
    return fyi_finish_status(scope, status);
}

static fy_status excerpt_of(const fy_tensor *x, excerpt *shown) {
    fy_dims shape = fy_shape(x);
    for (int64_t i = 0; i < shape.count; i++) {
        shown->elided[i] = fy_size(x) > SUMMARY_THRESHOLD && shape.values[i] > 2 * EDGE;
        if (shown->elided[i])
            shape.values[i] = 2 * EDGE;
    }
    fyi_layout_init(&shown->layout, &shape);
    shown->element_bytes = fy_dtype_size(fyi_dtype_of(x));
    shown->bytes = (size_t)fyi_shape_size(&shape) * shown->element_bytes;
    shown->elements = fyi_allocate(shown->bytes);
    return shown->elements ? fetch(x, shown, 0, 0) : FY_ERR_MEMORY;
}

typedef struct printer {
    const excerpt *shown;
    fyi_style style;
    fyi_text *text;
    fyi_text word;
    size_t line_start;
} printer;

static void break_line(printer *out, int64_t blank_lines, int indent) {
    while (!out->text->failed && out->text->data[out->text->length - 1] == ' ')
        out->text->length--;
    for (int64_t i = 0; i <= blank_lines; i++)
        fyi_text_append(out->text, "\n", 1);
    out->line_start = out->text->length;
    fyi_text_add(out->text, "%*s", indent, "");
}

/* What stands between two items of an axis, the second of which is `width` wide. */
static void separate(printer *out, int axis, size_t width) {
    int64_t rank = out->shown->layout.shape.count;
    size_t column = out->text->length - out->line_start;
    if (axis + 1 < rank)
        break_line(out, rank - axis - 2, axis + 1);
    else if (column + 1 + width + (size_t)rank > LINE_WIDTH)
        break_line(out, 0, axis + 1);
    else
        fyi_text_append(out->text, " ", 1);
}

static void add_axis(printer *out, int axis, const char *first) {
    const fyi_layout *layout = &out->shown->layout;
    bool innermost = axis + 1 == layout->shape.count;
    fyi_text_append(out->text, "[", 1);
    for (int64_t i = 0; i < layout->shape.values[axis]; i++) {
        const char *item = first + (size_t)(i * layout->strides[axis]) * out->shown->element_bytes;
        if (i == EDGE && out->shown->elided[axis]) {
            separate(out, axis, strlen("..."));
            fyi_text_add(out->text, "...");
        }
        out->word.length = 0;
        if (innermost)
            fyi_style_add(&out->word, &out->style, item);
        if (i > 0)
            separate(out, axis, out->word.length);
        if (innermost)
            fyi_text_append(out->text, out->word.data, out->word.length);
        else
            add_axis(out, axis + 1, item);
    }
    fyi_text_append(out->text, "]", 1);
}

static void add_array(fyi_text *text, fy_dtype dtype, const excerpt *shown) {
    size_t count = shown->bytes / shown->element_bytes;
    printer out = {shown, fyi_style_fit(dtype, shown->elements, count), text};
    add_axis(&out, 0, shown->elements);
    text->failed |= out.word.failed;
    fyi_text_free(&out.word);
}

/* A failure is marked in the text. */
static fyi_text text_of(const char *operation, const fy_tensor *x) {
    fyi_text text = {0};
    excerpt shown = {0};
    if (!fyi_present(operation, x) || (fy_size(x) > 0 && excerpt_of(x, &shown) != FY_OK))
        text.failed = true;
    else if (!shown.elements)
        fyi_text_add(&text, "[]");
    else if (shown.layout.shape.count == 0)
        FYI_IN_DEFAULT_FLOAT_MODE(fyi_scalar_add(&text, fyi_dtype_of(x), shown.elements));
    else
        FYI_IN_DEFAULT_FLOAT_MODE(add_array(&text, fyi_dtype_of(x), &shown));
    free(shown.elements);
    return text;
}

int64_t fy_format(const fy_tensor *x, char *text, size_t capacity) {
    fyi_text whole = text_of("format", x);
    return fyi_text_deliver(&whole, "format", text, capacity);
}

fy_status fy_print(const fy_tensor *x) {
    fyi_text text = text_of("print", x);
    fy_status status = text.failed ? fyi_last_failure() : FY_OK;
    if (status == FY_OK && puts(text.data) == EOF)
        status = fyi_fail_io(errno, "print: cannot write to standard output: %s", strerror(errno));
    fyi_text_free(&text);
    return status;
}
