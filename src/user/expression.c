#include "user/expression.h"

#include <string.h>

#define PREFIXES "+ - * & ! ~ ++ --"
#define STATEMENT_WORDS "return else do case goto if for while switch"
#define TYPE_WORDS                                                                              \
    "bool char short int long float double half signed unsigned uchar ushort uint ulong const " \
    "volatile size_t ptrdiff_t intptr_t uintptr_t int8_t int16_t int32_t int64_t uint8_t "      \
    "uint16_t uint32_t uint64_t __typeof__"

static bool same(fyi_token a, fyi_token b) {
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

static fyi_token within(fyi_token token, const char *end) {
    return token.text < end ? token : (fyi_token){end, 0};
}

static fyi_token next(fyi_token token, const char *end) {
    return within(fyi_token_next(token), end);
}

fyi_user_name *fyi_user_name_of(const fyi_names_in_scope *scope, fyi_token token) {
    for (size_t i = 0; i < scope->count; i++)
        if (same(scope->names[i].token, token))
            return &scope->names[i];
    return NULL;
}

static int parameter_number(const fyi_names_in_scope *scope, fyi_token token) {
    fyi_token each = scope->parameters;
    for (int i = 0; i < FYI_MACRO_PARAMETERS && fyi_token_is_word(each); i++) {
        if (same(each, token))
            return i;
        each = fyi_token_next(each);
        if (!fyi_token_is(each, ","))
            break;
        each = fyi_token_next(each);
    }
    return -1;
}

bool fyi_names_type(const fyi_names_in_scope *scope, fyi_token token) {
    if (parameter_number(scope, token) >= 0)
        return false;
    const fyi_user_name *name = fyi_user_name_of(scope, token);
    if (name)
        return name->is_type;
    for (int i = 0; i < scope->kernel->count && token.length == 1; i++)
        if (scope->kernel->parameters[i].type.generic == token.text[0])
            return true;
    return fyi_token_is(token, TYPE_WORDS) ||
           (token.length > strlen("fy__t") && memcmp(token.text, "fy_", 3) == 0 &&
            memcmp(token.text + token.length - 2, "_t", 2) == 0);
}

fyi_token fyi_closing_bracket(fyi_token open, const char *end) {
    for (int depth = 0; open.length > 0; open = next(open, end)) {
        depth += fyi_token_is(open, "( [ {") - fyi_token_is(open, ") ] }");
        if (depth == 0)
            break;
    }
    return open;
}

fyi_token fyi_expression_end(fyi_token first, const char *end) {
    fyi_token at = within(first, end);
    for (int conditions = 0; at.length > 0 && !fyi_token_is(at, ", ; ) ] }"); at = next(at, end)) {
        conditions += fyi_token_is(at, "?") - fyi_token_is(at, ":");
        if (conditions < 0)
            break;
        if (fyi_token_is(at, "( [ {"))
            at = fyi_closing_bracket(at, end);
    }
    return at;
}

static bool is_primary(fyi_token token) {
    return (fyi_token_is_word(token) && !fyi_token_is(token, STATEMENT_WORDS)) ||
           fyi_token_is_number(token) || (token.length > 0 && strchr("\"'", token.text[0]));
}

/* Brackets hold a cast if they hold a type, or if what follows could not follow a value. */
static bool is_cast(const fyi_names_in_scope *scope, fyi_token open, fyi_token close,
                    const char *end) {
    fyi_token after = next(close, end);
    fyi_token last = open;
    for (fyi_token at = open; at.text < close.text; at = fyi_token_next(at))
        last = at;
    fyi_token first = fyi_token_next(open);
    bool is_type = fyi_token_is(last, "*") ||
                   (fyi_names_type(scope, first) && (!fyi_token_is(fyi_token_next(first), "(") ||
                                                     fyi_token_is(first, "__typeof__")));
    return is_primary(after) || fyi_token_is(after, "! ~ {") || (is_type && after.length > 0);
}

/* The last token of the suffix that begins here; of length 0 if none does. */
static fyi_token suffix_end(fyi_token at, const char *end) {
    if (fyi_token_is(at, "( ["))
        return fyi_closing_bracket(at, end);
    if (fyi_token_is(at, ". -> ##") && is_primary(next(at, end)))
        return next(at, end);
    return fyi_token_is(at, "++ --") ? at : (fyi_token){at.text, 0};
}

static fyi_token skip_prefixes(const fyi_names_in_scope *scope, fyi_token at, const char *end) {
    for (;; at = next(at, end)) {
        if (fyi_token_is(at, PREFIXES) ||
            (fyi_token_is(at, "sizeof") && !fyi_token_is(next(at, end), "(")))
            continue;
        fyi_token close = fyi_token_is(at, "(") ? fyi_closing_bracket(at, end) : (fyi_token){0};
        if (close.length == 0 || !is_cast(scope, at, close, end))
            return at;
        at = close;
    }
}

static fyi_user_operand operand_at(const fyi_names_in_scope *scope, fyi_token first,
                                   const char *end) {
    fyi_user_operand operand = {first, skip_prefixes(scope, within(first, end), end)};
    fyi_token last = operand.primary;
    bool has_prefix = last.text != first.text;
    if (fyi_token_is(last, has_prefix ? "( {" : "("))
        last = fyi_closing_bracket(last, end);
    else if (!is_primary(last))
        return operand;
    for (bool is_member = false; last.length > 0; last = suffix_end(operand.after, end)) {
        operand.end = last.text + last.length;
        operand.members = is_member && !has_prefix ? operand.members : operand.end;
        operand.after = next(last, end);
        is_member = fyi_token_is(operand.after, ".");
    }
    return operand;
}

static bool has_any(fyi_token token, const char *letters) {
    for (size_t i = 0; i < token.length; i++)
        if (strchr(letters, token.text[i]))
            return true;
    return false;
}

static bool is_float_literal(fyi_token token) {
    return fyi_token_is_number(token) && has_any(token, has_any(token, "xX") ? ".pP" : ".eE");
}

bool fyi_is_safe_divisor(fyi_token token) {
    fyi_token digits = token;
    if (token.length > 2 && token.text[0] == '0' && strchr("bB", token.text[1]))
        digits = (fyi_token){token.text + 2, token.length - 2};
    return is_float_literal(token) ||
           (fyi_token_is_number(token) && has_any(digits, "123456789abcdefABCDEF"));
}

/* The operand's one token, signs aside; else a token of length 0. */
static fyi_token literal_of(const fyi_user_operand *operand, const char *signs) {
    fyi_token at = operand->first;
    if (fyi_token_is(at, signs))
        at = fyi_token_next(at);
    return at.text + at.length == operand->end ? at : (fyi_token){at.text, 0};
}

fyi_product fyi_product_first(const fyi_names_in_scope *scope, fyi_token first, const char *end) {
    fyi_user_operand operand = operand_at(scope, first, end);
    return (fyi_product){operand, {first.text, 0}, is_float_literal(literal_of(&operand, "+ -"))};
}

bool fyi_product_next(const fyi_names_in_scope *scope, fyi_product *product, const char *end) {
    fyi_token sign = product->operand.after;
    if (!fyi_token_is(sign, "* / %"))
        return false;
    fyi_product following = fyi_product_first(scope, next(sign, end), end);
    if (!following.operand.end)
        return false;
    following.sign = sign;
    following.is_float |= product->is_float;
    following.may_trap = !fyi_token_is(sign, "*") && !following.is_float &&
                         !fyi_is_safe_divisor(literal_of(&following.operand, "+"));
    *product = following;
    return true;
}

void fyi_forms_of_arguments(const fyi_names_in_scope *scope, const fyi_user_operand *operand,
                            fyi_form forms[FYI_MACRO_PARAMETERS]) {
    memset(forms, 0, FYI_MACRO_PARAMETERS * sizeof *forms);
    fyi_token at = next(operand->primary, operand->end);
    for (int i = 0; i < FYI_MACRO_PARAMETERS && fyi_token_is(at, i ? "," : "("); i++) {
        fyi_token first = fyi_token_next(at);
        at = fyi_expression_end(first, operand->end);
        forms[i] = fyi_form_of_text(scope, first, at.text);
    }
}

static void join(fyi_form *form, fyi_form part) {
    form->flags |= part.flags;
    form->parameters |= part.parameters;
}

fyi_form fyi_form_of_operand(const fyi_names_in_scope *scope, const fyi_user_operand *operand) {
    int parameter = parameter_number(scope, operand->primary);
    if (parameter >= 0)
        return (fyi_form){0, UINT32_C(1) << parameter};
    const fyi_user_name *macro = fyi_user_name_of(scope, operand->primary);
    fyi_form form = {macro ? macro->form.flags : 0};
    if (!macro || macro->form.parameters == 0)
        return form;
    fyi_form arguments[FYI_MACRO_PARAMETERS];
    fyi_forms_of_arguments(scope, operand, arguments);
    for (int i = 0; i < FYI_MACRO_PARAMETERS; i++)
        if (macro->form.parameters >> i & 1)
            join(&form, arguments[i]);
    return form;
}

fyi_form fyi_form_of_text(const fyi_names_in_scope *scope, fyi_token first, const char *end) {
    fyi_product product = fyi_product_first(scope, first, end);
    if (!product.operand.end)
        return (fyi_form){first.text < end ? FYI_IS_LOOSE : 0};
    fyi_form form = fyi_form_of_operand(scope, &product.operand);
    while (fyi_product_next(scope, &product, end)) {
        join(&form, fyi_form_of_operand(scope, &product.operand));
        form.flags |= FYI_IS_PRODUCT | (product.may_trap ? FYI_IS_DIVISION : 0);
    }
    form.flags |= product.operand.after.length > 0 ? FYI_IS_LOOSE : 0;
    return form;
}
