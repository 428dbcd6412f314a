/* This is no preprocessor: whatever it does not understand is unknown, and left to the compiler. */
#include "kernel/macros.h"

#include <stdio.h>
#include <stdlib.h>

#define UNKNOWN INT64_MIN
#define MAX_NESTING 24
#define PIECE(literal) ((fyi_piece){literal, &(literal)[sizeof(literal) - 1]})

bool fyi_piece_is(fyi_piece piece, const char *text) {
    return fyi_piece_length(piece) == strlen(text) && memcmp(piece.at, text, strlen(text)) == 0;
}

fyi_piece fyi_take_token(fyi_piece *text) {
    const char *at = text->at;
    while (at < text->end && (*at == ' ' || *at == '\\' || *at == '\n'))
        at++;
    const char *end = at;
    while (end < text->end && fyi_is_word_character(*end))
        end++;
    if (end == at && at < text->end) {
        bool pairs = at + 1 < text->end && ((at[1] == '=' && strchr("=!<>", *at)) ||
                                            (at[1] == *at && strchr("&|#<>", *at)));
        end += 1 + pairs;
    }
    text->at = end;
    return (fyi_piece){at, end};
}

static size_t bucket_of(const fyi_macros *macros, fyi_piece name) {
    uint32_t hash = 0;
    for (const char *c = name.at; c < name.end; c++)
        hash = fyi_hash_more(hash, *c);
    return (hash >> 16) % FYI_COUNT(macros->buckets);
}

void fyi_macros_note(fyi_macros *macros, fyi_macro *macro) {
    const fyi_macro **bucket = &macros->buckets[bucket_of(macros, macro->name)];
    macro->next = *bucket;
    *bucket = macro;
}

const fyi_macro *fyi_macros_find(const fyi_macros *macros, fyi_piece name) {
    size_t length = fyi_piece_length(name);
    const fyi_macro *macro = macros->buckets[bucket_of(macros, name)];
    while (macro && (fyi_piece_length(macro->name) != length ||
                     memcmp(macro->name.at, name.at, length) != 0))
        macro = macro->next;
    return macro;
}

fyi_answer fyi_macros_define(const fyi_macros *macros, fyi_piece name) {
    const fyi_macro *macro = fyi_macros_find(macros, name);
    if (macro)
        return macro->defined;
    char text[64];
    snprintf(text, sizeof text, "%.*s", (int)fyi_piece_length(name), name.at);
    return strncmp(text, "FY_", 3) == 0 && !strstr(macros->options, text) ? FYI_NO : FYI_UNKNOWN;
}

fyi_piece fyi_macros_type(const fyi_macros *macros) {
    static const char name[] = "FY_TYPE";
    const fyi_macro *macro = fyi_macros_find(macros, PIECE(name));
    fyi_piece rest = macro && macro->defined == FYI_YES ? macro->rest : (fyi_piece){name, name};
    fyi_piece suffix = fyi_take_token(&rest);
    return rest.at == rest.end && *suffix.at == '_' ? suffix : (fyi_piece){name, name};
}

typedef struct reader {
    const fyi_macros *macros;
    fyi_piece text;
    int nesting;
    bool lost;
} reader;

static bool accept(reader *r, const char *token) {
    fyi_piece rest = r->text;
    bool found = fyi_piece_is(fyi_take_token(&rest), token);
    if (found)
        r->text = rest;
    return found;
}

static int64_t read_expression(reader *r, int least_rank);
static int64_t read_operand(reader *r);

/* A body that is more than one operand would bind to the operators around the name. */
static int64_t value_of(reader *r, fyi_piece name) {
    char code[32];
    if (fyi_piece_is(name, "FY_CODE")) {
        fyi_piece type = fyi_macros_type(r->macros);
        snprintf(code, sizeof code, "FY_CODE%.*s", (int)fyi_piece_length(type), type.at);
        name = (fyi_piece){code, code + strlen(code)};
    }
    const fyi_macro *macro = fyi_macros_find(r->macros, name);
    if (!macro || macro->defined == FYI_NO)
        return fyi_macros_define(r->macros, name) == FYI_NO ? 0 : UNKNOWN;
    reader body = {r->macros, macro->rest, r->nesting, macro->defined != FYI_YES};
    int64_t value = read_operand(&body);
    r->lost |= body.lost || !accept(&body, "");
    return value;
}

static int64_t read_operand(reader *r) {
    fyi_piece token = fyi_take_token(&r->text);
    r->lost |= ++r->nesting > MAX_NESTING || token.at == token.end;
    int64_t value = UNKNOWN;
    if (r->lost)
        return value;
    if (fyi_piece_is(token, "(")) {
        value = read_expression(r, 0);
        r->lost |= !accept(r, ")");
    } else if (fyi_piece_is(token, "!")) {
        value = read_operand(r);
        value = value == UNKNOWN ? UNKNOWN : !value;
    } else if (fyi_piece_is(token, "defined")) {
        bool bracketed = accept(r, "(");
        fyi_answer answer = fyi_macros_define(r->macros, fyi_take_token(&r->text));
        value = answer == FYI_UNKNOWN ? UNKNOWN : answer == FYI_YES;
        r->lost |= bracketed && !accept(r, ")");
    } else if (*token.at >= '0' && *token.at <= '9') {
        char *end;
        value = strtoll(token.at, &end, 0);
        r->lost |= end != token.end || value > INT32_MAX;
    } else if (!fyi_is_word_character(*token.at)) {
        r->lost = true;
    } else if (accept(r, "(")) {
        /* A question to the compiler, such as __has_builtin(name). */
        fyi_take_token(&r->text);
        r->lost |= *token.at != '_' || !accept(r, ")");
    } else {
        value = value_of(r, token);
    }
    r->nesting--;
    return value;
}

/* Each with how tightly it binds. */
/* clang-format off */
#define OPERATORS(X) \
    X(OR, ||, 0) X(AND, &&, 1) X(EQUAL, ==, 2) X(UNEQUAL, !=, 2) \
    X(LESS, <, 3) X(AT_MOST, <=, 3) X(MORE, >, 3) X(AT_LEAST, >=, 3) \
    X(PLUS, +, 4) X(MINUS, -, 4) X(TIMES, *, 5) X(OVER, /, 5) X(MODULO, %, 5)
/* clang-format on */

#define ENUMERATOR(name, symbol, rank) name,
enum {
    OPERATORS(ENUMERATOR) OPERATOR_COUNT
};

static int64_t apply(int operation, int64_t a, int64_t b) {
    if (operation == OR && ((a != UNKNOWN && a != 0) || (b != UNKNOWN && b != 0)))
        return 1;
    if (operation == AND && (a == 0 || b == 0))
        return 0;
    if (a != (int32_t)a || b != (int32_t)b || (operation >= OVER && b == 0))
        return UNKNOWN;
#define CASE(name, symbol, rank) \
    case name:                   \
        return a symbol b;
    switch (operation) {
        OPERATORS(CASE)
    default:
        return UNKNOWN;
    }
}

static int64_t read_expression(reader *r, int least_rank) {
#define ROW(name, symbol, rank) {#symbol, rank},
    static const struct {
        char symbol[3];
        int8_t rank;
    } operators[] = {OPERATORS(ROW)};
    int64_t value = read_operand(r);
    for (int i = 0; i < OPERATOR_COUNT && !r->lost; i++)
        if (operators[i].rank >= least_rank && accept(r, operators[i].symbol)) {
            value = apply(i, value, read_expression(r, operators[i].rank + 1));
            i = -1;
        }
    return value;
}

fyi_answer fyi_macros_test(const fyi_macros *macros, fyi_piece condition) {
    reader r = {macros, condition};
    int64_t value = read_expression(&r, 0);
    if (r.lost || !accept(&r, "") || value == UNKNOWN)
        return FYI_UNKNOWN;
    return value != 0 ? FYI_YES : FYI_NO;
}
