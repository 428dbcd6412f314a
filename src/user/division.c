/* Rewrites each `/` and `%` of a user's text that could trap into a macro of user/division.h. A
 * processor traps on an integer divisor of 0, and a driver's signal handler is not ours to keep.
 *
 * Operands are bracketed before the compiler expands the user's macros. Where that would change
 * what a macro without brackets means, the text is refused. */
#include "user/expression.h"

#include <stdlib.h>
#include <string.h>

/* Compilers take no more. It also bounds the recursion here. */
#define MAX_BRACKET_DEPTH 256
/* FY_DIVIDE repeats its operands more often than FY_DIVIDE_CALL, which compounds when they nest. */
#define MAX_NESTED_CONSTANTS 4

typedef struct rewriter {
    fyi_names_in_scope scope;
    size_t capacity;
    fyi_user_name *macro; /* whose text is in hand, or NULL */
    fyi_text out;
    const char *copied; /* the text before this is in `out` */
    int depth;
    bool divides;
} rewriter;

/* What the tokens before a place in the text mean for it. */
typedef enum context {
    BEFORE_OPERAND,
    AFTER_OPERAND,
    WITHIN_PRODUCT /* that a directive has cut */
} context;

static fy_status write_range(rewriter *r, fyi_token at, const char *end, context *before);

static void copy_to(rewriter *r, const char *place) {
    fyi_text_append(&r->out, r->copied, (size_t)(place - r->copied));
    r->copied = place;
}

static void insert(rewriter *r, const char *place, const char *text) {
    copy_to(r, place);
    fyi_text_add(&r->out, "%s", text);
}

static void replace_sign(rewriter *r, fyi_token sign, const char *before) {
    insert(r, sign.text, before);
    fyi_text_add(&r->out, ", fy_user_%s, (", sign.text[0] == '/' ? "quotient" : "remainder");
    r->copied += sign.length;
    r->divides = true;
}

static fy_status refuse_sign(const rewriter *r, fyi_token sign) {
    return fyi_fail(FY_ERR_ARGUMENT,
                    "%s: the division at \"%.*s\" lacks an operand; both must stand beside it, "
                    "with no directive within them",
                    r->scope.kernel->name, (int)fyi_min((int64_t)strcspn(sign.text, "\n"), 40),
                    sign.text);
}

/* For a parameter of the macro in hand, the demand passes to its arguments. */
static fy_status forbid(rewriter *r, fyi_token macro, fyi_form form, unsigned flags) {
    for (int i = 0; r->macro && i < FYI_MACRO_PARAMETERS; i++)
        r->macro->forbidden[i] |= (uint8_t)(form.parameters >> i & 1 ? flags : 0);
    if (!(form.flags & flags))
        return FY_OK;
    return fyi_fail(FY_ERR_ARGUMENT,
                    "%s: the macro %.*s mixes with a division; put parentheses around its text, "
                    "and around each use of its parameters",
                    r->scope.kernel->name, (int)fyi_min((int64_t)macro.length, 100), macro.text);
}

static fy_status check_operand(rewriter *r, const fyi_user_operand *operand, unsigned forbidden) {
    forbidden |= operand->primary.text != operand->first.text ? FYI_IS_DIVISION : 0;
    FYI_TRY(forbid(r, operand->primary, fyi_form_of_operand(&r->scope, operand), forbidden));
    const fyi_user_name *macro = fyi_user_name_of(&r->scope, operand->primary);
    if (!macro)
        return FY_OK;
    fyi_form arguments[FYI_MACRO_PARAMETERS];
    fyi_forms_of_arguments(&r->scope, operand, arguments);
    for (int i = 0; i < FYI_MACRO_PARAMETERS; i++)
        FYI_TRY(forbid(r, operand->primary, arguments[i], macro->forbidden[i]));
    return FY_OK;
}

static fy_status check_depth(const rewriter *r, size_t depth) {
    if (depth <= MAX_BRACKET_DEPTH)
        return FY_OK;
    return fyi_fail(FY_ERR_ARGUMENT, "%s: the text is nested more than %d deep",
                    r->scope.kernel->name, MAX_BRACKET_DEPTH);
}

static fy_status write_inner(rewriter *r, fyi_token first, const char *end) {
    FYI_TRY(check_depth(r, (size_t)++r->depth));
    FYI_TRY(write_range(r, first, end, &(context){BEFORE_OPERAND}));
    r->depth--;
    return FY_OK;
}

/* Rewrites what the brackets from `at` to `end` hold. */
static fy_status write_brackets(rewriter *r, fyi_token at, const char *end) {
    for (; at.text < end; at = fyi_token_next(at)) {
        if (fyi_token_is(at, "( [ {")) {
            fyi_token close = fyi_closing_bracket(at, end);
            FYI_TRY(write_inner(r, fyi_token_next(at), close.text));
            at = close;
        }
    }
    return FY_OK;
}

static int count_divisions(fyi_token at, const char *end) {
    int count = 0;
    for (; at.text < end; at = fyi_token_next(at))
        count += fyi_token_is(at, "/ %") && !fyi_is_safe_divisor(fyi_token_next(at));
    return count;
}

/* a / b * c % d becomes, with the names cut short, FY_DIVIDE((FY_DIVIDE((a), quotient, (b)) * c),
 * remainder, (d)). Leaves the product at its last operand. */
static fy_status write_product(rewriter *r, fyi_product *product, const char *end, context before) {
    int traps = 0;
    fyi_product last = *product;
    while (fyi_product_next(&r->scope, &last, end)) {
        traps += last.may_trap;
        if (last.may_trap && before == WITHIN_PRODUCT)
            return refuse_sign(r, last.sign);
    }
    bool is_deep = traps > 0 &&
                   count_divisions(product->operand.first, last.operand.end) > MAX_NESTED_CONSTANTS;
    for (int i = 0; i < traps; i++)
        insert(r, product->operand.first.text, is_deep ? " FY_DIVIDE_CALL((" : " FY_DIVIDE((");
    do {
        const fyi_user_operand *operand = &product->operand;
        FYI_TRY(check_operand(r, operand,
                              (traps > 0 ? FYI_IS_LOOSE : 0) |
                                  (product->may_trap ? FYI_IS_PRODUCT : 0) |
                                  (product->sign.length > 0 ? FYI_IS_DIVISION : 0)));
        if (product->may_trap)
            replace_sign(r, product->sign, ")");
        FYI_TRY(write_brackets(r, operand->first, operand->end));
        if (product->may_trap)
            insert(r, operand->end, "))");
        traps -= product->may_trap;
    } while (fyi_product_next(&r->scope, product, end));
    return FY_OK;
}

/* Whether a target is followed by `/=` or `%=`, and then by more than a safe literal. */
static bool divides_into(const fyi_user_operand *target, const char *end) {
    if (!fyi_token_is(target->after, "/= %="))
        return false;
    fyi_token divisor = fyi_token_next(target->after);
    return !fyi_is_safe_divisor(divisor) ||
           fyi_token_next(divisor).text < fyi_expression_end(divisor, end).text;
}

/* a.b /= c becomes FY_DIVIDE_INTO((a), .b, fy_user_quotient, (c)). Sets `at` to what follows. */
static fy_status write_assignment(rewriter *r, const fyi_user_operand *target, const char *end,
                                  fyi_token *at) {
    fyi_token first = fyi_token_next(target->after);
    fyi_token stop = fyi_expression_end(first, end);
    if (first.text >= stop.text || (stop.length == 0 && !r->macro && *end == '#'))
        return refuse_sign(r, target->after);
    FYI_TRY(check_operand(r, target, FYI_IS_LOOSE));
    insert(r, target->first.text, " FY_DIVIDE_INTO((");
    FYI_TRY(write_brackets(r, target->first, target->members));
    insert(r, target->members, "), ");
    replace_sign(r, target->after, "");
    FYI_TRY(write_inner(r, first, stop.text));
    fyi_token last = first;
    for (*at = first; at->text < stop.text; *at = fyi_token_next(*at))
        last = *at;
    insert(r, last.text + last.length, "))");
    return FY_OK;
}

/* A token that is part of no operand. Sets `at` to what follows. */
static fy_status write_other(rewriter *r, fyi_token *at, const char *end, context *before) {
    fyi_token token = *at;
    *at = fyi_token_next(token);
    if (fyi_token_is(token, "/ % /= %=") && !fyi_is_safe_divisor(*at))
        return refuse_sign(r, token);
    *before = fyi_token_is(token, "* / %") ? WITHIN_PRODUCT
              : fyi_token_is(token, ") ]") ? AFTER_OPERAND
                                           : BEFORE_OPERAND;
    if (!fyi_token_is(token, "if for while switch") || !fyi_token_is(*at, "(") || at->text >= end)
        return FY_OK;
    fyi_token close = fyi_closing_bracket(*at, end);
    if (close.length > 0) {
        FYI_TRY(write_inner(r, fyi_token_next(*at), close.text));
        *at = fyi_token_next(close);
    }
    return FY_OK;
}

static fy_status write_range(rewriter *r, fyi_token at, const char *end, context *before) {
    while (at.text < end) {
        bool is_binary = *before == AFTER_OPERAND && fyi_token_is(at, "+ - * &");
        fyi_product product = is_binary ? (fyi_product){0} : fyi_product_first(&r->scope, at, end);
        if (!product.operand.end) {
            FYI_TRY(write_other(r, &at, end, before));
            continue;
        }
        if (divides_into(&product.operand, end)) {
            FYI_TRY(write_assignment(r, &product.operand, end, &at));
        } else {
            FYI_TRY(write_product(r, &product, end, *before));
            at = fyi_token_first(product.operand.end);
        }
        *before = AFTER_OPERAND;
    }
    return FY_OK;
}

/* A name that is defined again, as in two branches of an #if, gathers what is known of each. */
static fyi_user_name *define_name(rewriter *r, fyi_token token) {
    fyi_user_name *name = fyi_user_name_of(&r->scope, token);
    if (name)
        return name;
    if (r->scope.count == r->capacity) {
        r->capacity = 2 * r->capacity + 16;
        fyi_user_name *names = fyi_reallocate(r->scope.names, r->capacity * sizeof *names);
        if (!names)
            return NULL;
        r->scope.names = names;
    }
    name = &r->scope.names[r->scope.count++];
    *name = (fyi_user_name){token};
    return name;
}

static fy_status write_macro(rewriter *r, fyi_token name, const char *end) {
    r->macro = define_name(r, name);
    if (!r->macro)
        return FY_ERR_MEMORY;
    fyi_token first = fyi_token_next(name);
    if (name.text[name.length] == '(') {
        r->scope.parameters = fyi_token_next(first);
        first = fyi_token_next(fyi_closing_bracket(first, end));
    }
    fyi_form form = fyi_form_of_text(&r->scope, first, end);
    FYI_TRY(write_inner(r, first, end));
    r->macro->is_type |= first.text < end && fyi_names_type(&r->scope, first);
    r->macro->form.flags |= form.flags;
    r->macro->form.parameters |= form.parameters;
    r->macro = NULL;
    r->scope.parameters = (fyi_token){0};
    return FY_OK;
}

/* The preprocessor can call no function, so a condition sees plain division. */
static void switch_division(rewriter *r, const char *place, const char *manner, int line) {
    copy_to(r, place);
    fyi_text_add(&r->out, "\n#undef FY_DIVIDE\n#define FY_DIVIDE FY_DIVIDE_%s\n#line %d\n", manner,
                 line);
}

static int count_lines(const char *from, const char *end) {
    int count = 0;
    for (; from < end; from++)
        count += *from == '\n';
    return count;
}

/* `line` is that of the `#`. Sets `at` to what follows. */
static fy_status write_directive(rewriter *r, fyi_token *at, int line) {
    const fyi_token hash = *at;
    const char *end;
    do {
        end = at->text + at->length;
        *at = fyi_token_next(*at);
    } while (at->length > 0 && !at->starts_line);
    fyi_token word = fyi_token_next(hash);
    if (word.text >= end)
        return FY_OK;
    if (fyi_token_is(word, "define") && fyi_token_next(word).text < end)
        return write_macro(r, fyi_token_next(word), end);
    if (fyi_token_is(word, "if ifdef ifndef"))
        switch_division(r, hash.text, "PLAINLY", line);
    if (fyi_token_is(word, "if ifdef ifndef elif else endif"))
        switch_division(r, at->text, "SAFELY", line + count_lines(hash.text, at->text));
    return FY_OK;
}

/* Each name that a typedef declares stands before a comma or the semicolon. */
static fy_status note_types(rewriter *r, fyi_token at, const char *end) {
    while (at.text < end && !fyi_token_is(at, ";")) {
        fyi_token after =
            fyi_token_next(fyi_token_is(at, "( [ {") ? fyi_closing_bracket(at, end) : at);
        if (fyi_token_is_word(at) && fyi_token_is(after, ", ;")) {
            fyi_user_name *name = define_name(r, at);
            if (!name)
                return FY_ERR_MEMORY;
            name->is_type = true;
        }
        at = after;
    }
    return FY_OK;
}

static fy_status write_text(rewriter *r, const char *text) {
    context before = BEFORE_OPERAND;
    int line = 1;
    const char *counted = text;
    for (fyi_token at = fyi_token_first(text); at.length > 0;) {
        line += count_lines(counted, at.text);
        counted = at.text;
        if (fyi_token_is(at, "#")) {
            FYI_TRY(write_directive(r, &at, line));
            continue;
        }
        fyi_token stop = at;
        while (stop.length > 0 && !fyi_token_is(stop, "#"))
            stop = fyi_token_next(stop);
        for (fyi_token each = at; each.text < stop.text; each = fyi_token_next(each))
            if (fyi_token_is(each, "typedef"))
                FYI_TRY(note_types(r, each, stop.text));
        FYI_TRY(write_range(r, at, stop.text, &before));
        at = stop;
    }
    return FY_OK;
}

static size_t deepest_bracket(const char *text) {
    size_t depth = 0;
    size_t deepest = 0;
    for (fyi_token at = fyi_token_first(text); at.length > 0; at = fyi_token_next(at)) {
        depth += fyi_token_is(at, "( [ {");
        depth -= depth > 0 && fyi_token_is(at, ") ] }");
        deepest = depth > deepest ? depth : deepest;
    }
    return deepest;
}

static fy_status rewrite(rewriter *r, const char *text, fyi_text *result) {
    FYI_TRY(check_depth(r, deepest_bracket(text)));
    r->copied = text;
    fy_status status = write_text(r, text);
    copy_to(r, text + strlen(text));
    *result = r->out;
    r->out = (fyi_text){0};
    return status == FY_OK && result->failed ? FY_ERR_MEMORY : status;
}

fy_status fyi_user_guard_divisions(fyi_user_kernel *kernel) {
    /* In the order of the source, as macros hold from their definition on. */
    fyi_text *parts[] = {&kernel->preamble, &kernel->combine, &kernel->identity, &kernel->body};
    fyi_text results[FYI_COUNT(parts)] = {{0}};
    rewriter r = {{kernel}};
    fy_status status = FY_OK;
    for (size_t i = 0; i < FYI_COUNT(parts) && status == FY_OK; i++)
        status = rewrite(&r, parts[i]->data, &results[i]);
    free(r.scope.names);
    kernel->divides = status == FY_OK && r.divides;
    for (size_t i = 0; i < FYI_COUNT(parts); i++) {
        fyi_text_free(kernel->divides ? parts[i] : &results[i]);
        if (kernel->divides)
            *parts[i] = results[i];
    }
    return status;
}
