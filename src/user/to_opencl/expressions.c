/* Operators. */
#include "user/to_opencl/translator.h"

#include <stdlib.h>

#define MAX_NESTED_CONSTANTS 7
#define MAX_NESTED_UNKNOWNS 14

static fyi_term call_operator(fyi_translator *t, const char *sign, int count,
                              const fyi_term *operands) {
    const char *name = FYI_TEXT(t, "operator %s", sign);
    return fyi_call_function(t, name, fyi_global_symbol(t, name), count, operands);
}

static fyi_term read_sizeof(fyi_translator *t) {
    const char *text;
    if (fyi_sees(t, "(") && fyi_begins_type(t, t->frame.at->next)) {
        fyi_advance(t);
        text = fyi_spell(t, fyi_read_type_name(t), "");
        fyi_expect(t, ")");
    } else {
        /* A comparison is an int in C and a bool in C++. */
        fyi_term x = fyi_read_unary(t);
        text = fyi_c_is_number(x.type) ? fyi_spell(t, x.type, "") : x.text;
    }
    return (fyi_term){FYI_TEXT(t, "((ulong)sizeof(%s))", text), {FYI_C_ULONG}, NULL, true};
}

/* Whether the brackets at the cursor hold a type, and not an expression like `float(x) * 2`. */
static bool sees_cast(fyi_translator *t) {
    if (!fyi_sees(t, "(") || !fyi_begins_type(t, t->frame.at->next))
        return false;
    fyi_lexeme *at = t->frame.at->next;
    while (at->text[0] && !fyi_is(at, "( ) { * &"))
        at = at->next;
    return fyi_is(at, ") * &") || (fyi_is(at->next, "* &") && fyi_is(at->next->next, ")"));
}

static fyi_term read_cast(fyi_translator *t) {
    fyi_advance(t);
    fyi_ctype type = fyi_read_type_name(t);
    fyi_expect(t, ")");
    if (fyi_sees(t, "{"))
        return fyi_read_value(t, type);
    if (type.sort != FYI_C_UNKNOWN)
        return fyi_cast_term(t, fyi_read_unary(t), type);
    /* More brackets would turn the parts of an OpenCL vector into one value. */
    return (fyi_term){FYI_TEXT(t, "(%s)%s", type.text, fyi_read_unary(t).text), type};
}

static fyi_term read_prefixed(fyi_translator *t) {
    const fyi_lexeme *sign = fyi_advance(t);
    fyi_term x = fyi_read_unary(t);
    bool is_address = fyi_is(sign, "&");
    const char *text =
        FYI_TEXT(t, "%s %s", sign->text, is_address && x.variable ? x.variable : x.text);
    if (is_address)
        return (fyi_term){text, x.space ? fyi_derive(t, FYI_C_POINTER, x.type, x.space)
                                        : (fyi_ctype){FYI_C_UNKNOWN}};
    if (x.type.layout)
        return call_operator(t, sign->text, 1, &x);
    if (fyi_is(sign, "*"))
        return fyi_dereference(t, x, text);
    x = fyi_read_term(t, x);
    if (fyi_is(sign, "!") && x.type.sort != FYI_C_UNKNOWN)
        x.type = (fyi_ctype){FYI_C_BOOL};
    else if (fyi_is(sign, "+ - ~") && fyi_c_is_number(x.type))
        x.type = fyi_common_ctype(x.type, x.type);
    x.text = text;
    return x;
}

fyi_term fyi_read_unary(fyi_translator *t) {
    fyi_descend(t->reading, t->place);
    fyi_term x = fyi_accept(t, "sizeof")            ? read_sizeof(t)
                 : sees_cast(t)                     ? read_cast(t)
                 : fyi_sees(t, "+ - ! ~ * & ++ --") ? read_prefixed(t)
                                                    : fyi_read_postfix(t);
    t->reading->depth--;
    return x;
}

/* A processor traps on an integer divisor of 0, and a driver's signal handler is not ours to keep.
 * kernels/user/division.h has the macros. */
static bool may_trap(const fyi_lexeme *sign, fyi_term a, fyi_term b) {
    char *end;
    bool is_safe = strtoull(b.text, &end, 10) > 0 && b.text[0] != '-' && !end[strspn(end, "UL")];
    bool is_real = (fyi_c_is_number(a.type) && !fyi_c_is_integer(a.type)) ||
                   (fyi_c_is_number(b.type) && !fyi_c_is_integer(b.type));
    return fyi_is(sign, "/ % /= %=") && !is_safe && !is_real;
}

static const char *division_of(const fyi_lexeme *sign) {
    return sign->text[0] == '/' ? "fy_user_quotient" : "fy_user_remainder";
}

static int count_of(const char *text, const char *wanted) {
    int count = 0;
    for (; (text = strstr(text, wanted)); text++)
        count++;
    return count;
}

/* The forms for constants and for unknown types repeat their operands, so nesting them multiplies
 * the compiler's work. */
static fyi_term divided(fyi_translator *t, const fyi_lexeme *sign, fyi_term a, fyi_term b,
                        fyi_term result) {
    const char *operands = FYI_TEXT(t, "(%s), %s, (%s)", a.text, division_of(sign), b.text);
    result.is_constant &= count_of(operands, "FY_DIVIDE_CONSTANTS") < MAX_NESTED_CONSTANTS;
    if (result.is_constant)
        result.text = FYI_TEXT(t, "FY_DIVIDE_CONSTANTS(%s)", operands);
    else if (fyi_c_is_integer(result.type))
        result.text = FYI_TEXT(t, "FY_DIVIDE_AS(%s, %s)", fyi_ctype_name(result.type), operands);
    else if (count_of(operands, "FY_DIVIDE(") < MAX_NESTED_UNKNOWNS)
        result.text = FYI_TEXT(t, "FY_DIVIDE(%s)", operands);
    else
        FYI_REFUSE(t, "too many divisions are nested whose types only the driver knows; cast them");
    return result;
}

static bool shifts_as_cuda(fyi_translator *t, const fyi_lexeme *sign, fyi_term a, fyi_term b,
                           fyi_term *result) {
    return fyi_is(sign, "<< >> <<= >>=") && fyi_c_is_integer(a.type) && fyi_c_is_integer(b.type) &&
           !b.is_constant && !a.type.is_volatile &&
           fyi_call_stand_in(t, FYI_TEXT(t, "operator %s", sign->text), 2, (fyi_term[]){a, b},
                             result);
}

static fyi_ctype type_of_binary(const fyi_lexeme *sign, fyi_ctype a, fyi_ctype b) {
    if (fyi_is(sign, "&& || == != < > <= >="))
        return (fyi_ctype){FYI_C_BOOL};
    if (a.target && b.target)
        return (fyi_ctype){FYI_C_LONG};
    if (a.target || b.target)
        return a.target ? a : b;
    return fyi_common_ctype(a, fyi_is(sign, "<< >>") ? a : b);
}

static fyi_term combine(fyi_translator *t, const fyi_lexeme *sign, fyi_term a, fyi_term b) {
    if (a.type.layout || b.type.layout)
        return call_operator(t, sign->text, 2, (fyi_term[]){a, b});
    a = fyi_read_term(t, a);
    b = fyi_read_term(t, b);
    if (!fyi_is(sign, "&& ||"))
        fyi_join_spaces(t, a.type, b.type);
    fyi_term x = {NULL, type_of_binary(sign, a.type, b.type), NULL, a.is_constant && b.is_constant};
    /* OpenCL's vectors compare to vectors. */
    if (!x.type.target && ((!a.type.sort && a.type.text) || (!b.type.sort && b.type.text)))
        x.type = (fyi_ctype){FYI_C_UNKNOWN};
    if (may_trap(sign, a, b))
        return divided(t, sign, a, b, x);
    if (!shifts_as_cuda(t, sign, a, b, &x))
        x.text = FYI_TEXT(t, "%s %s %s", a.text, sign->text, b.text);
    return x;
}

static fyi_term read_binary(fyi_translator *t, int lowest) {
    fyi_term x = fyi_read_unary(t);
    for (int level; (level = fyi_precedence(t->frame.at)) >= lowest;) {
        const fyi_lexeme *sign = fyi_advance(t);
        x = combine(t, sign, x, read_binary(t, level + 1));
    }
    return x;
}

static fyi_term read_choice(fyi_translator *t, fyi_term condition) {
    fyi_term a = fyi_read_term(t, fyi_read_expression(t));
    fyi_expect(t, ":");
    fyi_term b = fyi_read_term(t, fyi_read_assignment(t));
    fyi_ctype type = fyi_same_ctype(a.type, b.type) ? a.type : fyi_common_ctype(a.type, b.type);
    if (a.type.layout || b.type.layout) {
        type = a.type.layout ? a.type : b.type;
        if (a.type.layout && b.type.layout && a.type.layout != b.type.layout)
            FYI_REFUSE(t, "the results of ?: are %s and %s", a.type.layout->name,
                       b.type.layout->name);
        a = fyi_convert_term(t, a, type, false);
        b = fyi_convert_term(t, b, type, false);
    } else if (a.type.target || b.type.target) {
        fyi_join_spaces(t, a.type, b.type);
        type = !b.type.target || (a.type.target && a.type.target->is_const) ? a.type : b.type;
    }
    /* OpenCL takes no float as the condition. */
    bool is_real = fyi_c_is_number(condition.type) && !fyi_c_is_integer(condition.type);
    return (fyi_term){FYI_TEXT(t, is_real ? "(%s) != 0 ? %s : %s" : "%s ? %s : %s", condition.text,
                               a.text, b.text),
                      type, NULL, condition.is_constant && a.is_constant && b.is_constant};
}

/* `a /= b`. An OpenCL vector's element has no address, so its name goes apart. */
static const char *divided_into(fyi_translator *t, const fyi_lexeme *sign, fyi_term a, fyi_term b) {
    const char *member = a.type.sort == FYI_C_UNKNOWN ? strrchr(a.text, '.') : NULL;
    member = member && !strpbrk(member, ")]") ? member : a.text + strlen(a.text);
    return FYI_TEXT(t, "FY_DIVIDE_INTO((%.*s), %s, %s, (%s))", (int)(member - a.text), a.text,
                    member, division_of(sign), b.text);
}

static fyi_term read_change(fyi_translator *t, fyi_term target) {
    const fyi_lexeme *sign = fyi_advance(t);
    if (target.type.is_const || fyi_root_space(target.space) == t->spaces[FYI_IN_CONSTANT])
        FYI_REFUSE(t, "this assigns to what is const, or outlives the kernel; a tensor that only a "
                      "macro writes needs \"inout\" before its type");
    /* Such code counts on the threads of a warp running in step, and would be wrong here. */
    if (target.type.is_volatile && t->has_cuda_shared &&
        fyi_root_space(target.space) == t->spaces[FYI_IN_SHARED])
        fyi_refuse_construct(t, "warp-synchronous code (a write to volatile shared memory)");
    fyi_term x = fyi_is(sign, "=") ? fyi_read_value(t, target.type) : fyi_read_assignment(t);
    if (!fyi_is(sign, "=") && target.type.layout)
        return call_operator(t, sign->text, 2, (fyi_term[]){target, x});
    if (!fyi_is(sign, "=") && x.type.layout)
        x = fyi_convert_term(t, x, (fyi_ctype){FYI_C_FLOAT}, false);
    if (shifts_as_cuda(t, sign, target, x, &x))
        return x;
    return (fyi_term){may_trap(sign, target, x)
                          ? divided_into(t, sign, target, x)
                          : FYI_TEXT(t, "%s %s %s", target.text, sign->text, x.text),
                      target.type};
}

fyi_term fyi_read_assignment(fyi_translator *t) {
    fyi_descend(t->reading, t->place);
    fyi_term x = read_binary(t, 1);
    if (fyi_accept(t, "?"))
        x = read_choice(t, x);
    else if (fyi_sees(t, "= += -= *= /= %= &= |= ^= <<= >>="))
        x = read_change(t, x);
    t->reading->depth--;
    return x;
}

fyi_term fyi_read_expression(fyi_translator *t) {
    fyi_term x = fyi_read_assignment(t);
    while (fyi_accept(t, ",")) {
        fyi_term next = fyi_read_term(t, fyi_read_assignment(t));
        x = (fyi_term){FYI_TEXT(t, "%s, %s", x.text, next.text), next.type};
    }
    return x;
}
