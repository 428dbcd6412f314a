/* The arithmetic of #if. */
#include "user/lexemes.h"

#include <stdlib.h>

typedef struct evaluator {
    fyi_reading *reading;
    const fyi_lexeme *place;
    const fyi_lexeme *at;
} evaluator;

typedef struct number {
    uint64_t bits;
    bool is_unsigned;
} number;

static bool take(evaluator *e, const char *text) {
    bool is_there = e->at && fyi_is(e->at, text);
    if (is_there)
        e->at = e->at->next;
    return is_there;
}

static _Noreturn void refuse(const evaluator *e) {
    fyi_refuse(e->reading, e->place, "the condition is not an integer expression");
}

static number read_choice(evaluator *e);

static number read_literal(evaluator *e, const fyi_lexeme *literal) {
    const char *text = literal->text;
    if (fyi_is_name(literal))
        return (number){fyi_is(literal, "true")};
    if (text[0] == '\'' && strlen(text) == 3)
        return (number){(uint64_t)text[1]};
    char *suffix;
    bool is_binary = text[0] == '0' && (text[1] | ' ') == 'b';
    uint64_t bits = is_binary ? strtoull(text + 2, &suffix, 2) : strtoull(text, &suffix, 0);
    if (suffix == text || suffix[strspn(suffix, "uUlL")])
        refuse(e);
    return (number){bits, strpbrk(suffix, "uU") || bits > INT64_MAX};
}

static number read_operand(evaluator *e) {
    const fyi_lexeme *first = e->at;
    if (!first)
        refuse(e);
    e->at = first->next;
    if (!fyi_is(first, "( + - ! ~"))
        return read_literal(e, first);
    fyi_descend(e->reading, e->place);
    number x = fyi_is(first, "(") ? read_choice(e) : read_operand(e);
    e->reading->depth--;
    if (fyi_is(first, "(") && !take(e, ")"))
        refuse(e);
    x.bits = fyi_is(first, "-") ? 0 - x.bits : fyi_is(first, "~") ? ~x.bits : x.bits;
    return fyi_is(first, "!") ? (number){!x.bits} : x;
}

static number apply(const fyi_lexeme *sign, number left, number right) {
    uint64_t a = left.bits;
    uint64_t b = right.bits;
    bool is_unsigned = left.is_unsigned || (right.is_unsigned && !fyi_is(sign, "<< >>"));
    bool is_less = is_unsigned ? a < b : (int64_t)a < (int64_t)b;
    if (fyi_is(sign, "&& ||"))
        return (number){fyi_is(sign, "&&") ? a && b : a || b};
    if (fyi_is(sign, "== != < > <= >="))
        return (number){fyi_is(sign, a == b ? "== <= >=" : is_less ? "!= < <=" : "!= > >=")};
    uint64_t quotient = b == 0            ? 0
                        : is_unsigned     ? a / b
                        : b == UINT64_MAX ? 0 - a
                                          : (uint64_t)((int64_t)a / (int64_t)b);
    uint64_t shifted = is_unsigned ? a >> b % 64 : (uint64_t)((int64_t)a >> b % 64);
    static const char signs[] = "|^&+-*/%<>";
    const uint64_t results[] = {
        a | b, a ^ b, a & b, a + b, a - b, a * b, quotient, a - quotient * b, a << b % 64, shifted};
    return (number){results[strchr(signs, sign->text[0]) - signs], is_unsigned};
}

static number read_binary(evaluator *e, int lowest) {
    number x = read_operand(e);
    while (e->at && fyi_precedence(e->at) >= lowest) {
        const fyi_lexeme *sign = e->at;
        e->at = sign->next;
        x = apply(sign, x, read_binary(e, fyi_precedence(sign) + 1));
    }
    return x;
}

static number read_choice(evaluator *e) {
    number x = read_binary(e, 1);
    if (!take(e, "?"))
        return x;
    fyi_descend(e->reading, e->place);
    number yes = read_choice(e);
    if (!take(e, ":"))
        refuse(e);
    number no = read_choice(e);
    e->reading->depth--;
    return (number){x.bits ? yes.bits : no.bits, yes.is_unsigned || no.is_unsigned};
}

bool fyi_condition_holds(fyi_reading *reading, const fyi_lexeme *place, const fyi_lexeme *first) {
    evaluator e = {reading, place, first};
    number x = read_choice(&e);
    if (e.at)
        refuse(&e);
    return x.bits != 0;
}
