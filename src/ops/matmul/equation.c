/* Reads the subscripts of fy_einsum. */
#include "ops/matmul/equation.h"

#include <inttypes.h>

/* A symbol is a letter, or below FY_MAX_RANK an axis of the ellipsis, counted from its last. */
#define SYMBOLS 128

typedef struct reader {
    const char *operation;
    const char *subscripts;
    const char *next;
    int64_t ellipsis_rank;
    int uses[SYMBOLS];
    int64_t lengths[SYMBOLS];
} reader;

typedef struct term {
    fy_dims letters;
    int64_t ellipsis; /* how many letters go before it, or -1 */
} term;

static bool is_letter(int symbol) {
    return (symbol >= 'a' && symbol <= 'z') || (symbol >= 'A' && symbol <= 'Z');
}

static fy_status refuse_text(const reader *r, const char *complaint) {
    return fyi_fail(FY_ERR_ARGUMENT, "%s: the subscripts \"%s\" %s, at position %d", r->operation,
                    r->subscripts, complaint, (int)(r->next - r->subscripts));
}

/* Stops at a comma, an arrow or the end. */
static fy_status read_term(reader *r, term *t) {
    t->letters.count = 0;
    t->ellipsis = -1;
    for (; *r->next && *r->next != ',' && strncmp(r->next, "->", 2) != 0; r->next++) {
        if (strncmp(r->next, "...", 3) == 0) {
            if (t->ellipsis >= 0)
                return refuse_text(r, "have a second ellipsis in one term");
            t->ellipsis = t->letters.count;
            r->next += 2;
        } else if (is_letter(*r->next)) {
            if (t->letters.count == FY_MAX_RANK)
                return refuse_text(r, "name more axes than a tensor can have");
            t->letters.values[t->letters.count++] = (unsigned char)*r->next;
        } else if (*r->next != ' ') {
            return refuse_text(r, "have something other than a letter, \"...\", \",\" or \"->\"");
        }
    }
    return FY_OK;
}

/* The symbol of one of `rank` axes. */
static int symbol_at(const term *t, int64_t rank, int64_t axis) {
    int64_t spread = rank - t->letters.count;
    if (axis >= t->ellipsis + spread)
        return (int)t->letters.values[axis - spread];
    return (int)(axis < t->ellipsis ? t->letters.values[axis] : t->ellipsis + spread - 1 - axis);
}

static fy_status refuse_length(const reader *r, int symbol, int64_t earlier, size_t operand,
                               const fy_dims *shape) {
    char letter[] = {'\'', (char)symbol, '\'', 0};
    return fyi_fail(
        FY_ERR_SHAPE,
        "%s: in \"%s\", %s has length %" PRId64 ", and another in operand %zu of shape %s",
        r->operation, r->subscripts, is_letter(symbol) ? letter : "an axis of the ellipsis",
        earlier, operand, FYI_DIMS_TEXT(shape));
}

static fy_status read_operand(reader *r, size_t operand, const fy_dims *shape, uint8_t *symbols) {
    term t;
    FYI_TRY(read_term(r, &t));
    if (t.letters.count > shape->count || (t.ellipsis < 0 && t.letters.count < shape->count))
        return fyi_fail(FY_ERR_SHAPE, "%s: \"%s\" names %d axes of operand %zu, whose shape is %s",
                        r->operation, r->subscripts, (int)t.letters.count, operand,
                        FYI_DIMS_TEXT(shape));
    r->ellipsis_rank = fyi_max(r->ellipsis_rank, shape->count - t.letters.count);
    for (int64_t axis = 0; axis < shape->count; axis++) {
        int symbol = symbol_at(&t, shape->count, axis);
        int64_t length = shape->values[axis];
        /* A diagonal does not broadcast. */
        for (int64_t other = 0; other < axis; other++)
            if (symbols[other] == symbol && shape->values[other] != length)
                return refuse_length(r, symbol, shape->values[other], operand, shape);
        if (r->uses[symbol]++ == 0 || r->lengths[symbol] == 1)
            r->lengths[symbol] = length;
        else if (length != 1 && length != r->lengths[symbol])
            return refuse_length(r, symbol, r->lengths[symbol], operand, shape);
        symbols[axis] = (uint8_t)symbol;
    }
    return FY_OK;
}

static fy_status refuse_rank(const reader *r) {
    return fyi_fail(FY_ERR_SHAPE, "%s: the result of \"%s\" would have more than %d axes",
                    r->operation, r->subscripts, FY_MAX_RANK);
}

static fy_status imply_output(const reader *r, term *t) {
    *t = (term){.ellipsis = 0};
    for (int symbol = 'A'; symbol <= 'z'; symbol++) {
        if (r->uses[symbol] != 1)
            continue;
        if (t->letters.count == FY_MAX_RANK)
            return refuse_rank(r);
        t->letters.values[t->letters.count++] = symbol;
    }
    return FY_OK;
}

static fy_status read_output(reader *r, term *t) {
    if (!*r->next)
        return imply_output(r, t);
    r->next += 2;
    FYI_TRY(read_term(r, t));
    if (*r->next)
        return refuse_text(r, "go on after the result's");
    if (t->ellipsis < 0 && r->ellipsis_rank > 0)
        return refuse_text(r, "lack the ellipsis in the result");
    for (int64_t i = 0; i < t->letters.count; i++) {
        int symbol = (int)t->letters.values[i];
        bool is_repeated = false;
        for (int64_t other = 0; other < i; other++)
            is_repeated |= t->letters.values[other] == symbol;
        if (is_repeated || r->uses[symbol] == 0)
            return fyi_fail(FY_ERR_ARGUMENT, "%s: in \"%s\", the result has '%c'%s", r->operation,
                            r->subscripts, symbol,
                            is_repeated ? " twice" : ", and no operand does");
    }
    return FY_OK;
}

/* Replaces the symbols in the equation by labels. */
static fy_status number_labels(const reader *r, const term *output, fy_tensor *const *operands,
                               fyi_equation *e) {
    uint8_t numbers[SYMBOLS] = {0}; /* one more than the label */
    e->shape.count = output->letters.count + r->ellipsis_rank;
    if (e->shape.count > FY_MAX_RANK)
        return refuse_rank(r);
    e->output = fyi_label(e->shape.count) - 1;
    e->label_count = 0;
    for (int64_t axis = 0; axis < e->shape.count; axis++) {
        int symbol = symbol_at(output, e->shape.count, axis);
        e->lengths[axis] = e->shape.values[axis] = r->lengths[symbol];
        numbers[symbol] = (uint8_t)++e->label_count;
    }
    for (size_t i = 0; i < e->count; i++) {
        const fy_dims *shape = fyi_shape_of(operands[i]);
        e->sets[i] = 0;
        for (int64_t axis = 0; axis < shape->count; axis++) {
            int symbol = e->labels[i][axis];
            if (!numbers[symbol]) {
                if (e->label_count == FYI_MAX_LABELS)
                    return fyi_fail(FY_ERR_SHAPE, "%s: \"%s\" has more than %d different axes",
                                    r->operation, r->subscripts, FYI_MAX_LABELS);
                e->lengths[e->label_count] = r->lengths[symbol];
                numbers[symbol] = (uint8_t)++e->label_count;
            }
            e->labels[i][axis] = (uint8_t)(numbers[symbol] - 1);
            if (shape->values[axis] != 1)
                e->sets[i] |= fyi_label(e->labels[i][axis]);
        }
    }
    return FY_OK;
}

fy_status fyi_equation_read(const char *operation, size_t count, fy_tensor *const *operands,
                            const char *subscripts, fyi_equation *equation) {
    if (count == 0 || count > FY_EINSUM_MAX_OPERANDS)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: it takes 1 to %d operands, not %zu", operation,
                        FY_EINSUM_MAX_OPERANDS, count);
    FYI_TRY(fyi_check_list(operation, "operands", count, operands));
    if (!subscripts)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the subscripts are NULL", operation);
    size_t terms = 1;
    for (const char *at = subscripts; *at && strncmp(at, "->", 2) != 0; at++)
        terms += *at == ',';
    if (terms != count)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: \"%s\" is for %zu operands, not %zu", operation,
                        subscripts, terms, count);
    reader r = {operation, subscripts, subscripts};
    equation->count = count;
    for (size_t i = 0; i < count; i++) {
        r.next += i > 0;
        FYI_TRY(read_operand(&r, i, fyi_shape_of(operands[i]), equation->labels[i]));
    }
    term output;
    FYI_TRY(read_output(&r, &output));
    return number_labels(&r, &output, operands, equation);
}
