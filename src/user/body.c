/* Reading a body for what it does with its tensors. A tensor that it does not seem to write is
 * declared const, so a write that goes unnoticed here is a compile error and not a lost result. */
#include "user/definition.h"

#include <limits.h>
#include <string.h>

#define ASSIGNMENTS "= += -= *= /= %= &= |= ^= <<= >>= ++ --"
#define AFTER_STAR "const volatile restrict __restrict __restrict__"

typedef struct cursor {
    fyi_token token;
    fyi_token previous;
    fyi_token earlier;
    bool is_addressed; /* by an `&` that may follow a cast, and may precede parentheses */
    bool is_passed;    /* to a macro or a reference that may write it */
} cursor;

static cursor begin(const char *body) {
    return (cursor){fyi_token_first(body), {";", 1}, {";", 1}};
}

static void advance(cursor *at) {
    bool after_value = fyi_token_is_word(at->previous) || fyi_token_is(at->previous, "]") ||
                       (fyi_token_is(at->previous, ")") && !fyi_token_is(at->earlier, "*"));
    bool is_addressed = fyi_token_is(at->token, "&")
                            ? !after_value
                            : fyi_token_is(at->token, "(") && at->is_addressed;
    *at = (cursor){fyi_token_next(at->token), at->token, at->previous, is_addressed,
                   fyi_token_is(at->token, "(") && at->is_passed};
}

/* The tensor that the token names; NULL if it is something else, or only has its size taken. */
static fyi_parameter *tensor_at(fyi_user_kernel *kernel, const cursor *at) {
    if (fyi_token_is(at->previous, ". ->") || fyi_token_is(at->earlier, "FY_SIZE"))
        return NULL;
    for (int i = 0; i < kernel->count; i++)
        if (kernel->parameters[i].is_tensor && fyi_token_is(at->token, kernel->parameters[i].name))
            return &kernel->parameters[i];
    return NULL;
}

static fyi_token closing_bracket(fyi_token token) {
    for (int depth = 0; token.length > 0; token = fyi_token_next(token)) {
        depth += fyi_token_is(token, "[") - fyi_token_is(token, "]");
        if (depth == 0)
            break;
    }
    return token;
}

static bool is_subscript_i(fyi_token open) {
    fyi_token inside = fyi_token_next(open);
    return fyi_token_is(open, "[") && fyi_token_is(inside, "i") &&
           fyi_token_is(fyi_token_next(inside), "]");
}

/* `&x[k]`, which may point just past the end. */
static bool takes_address(const cursor *at) {
    return fyi_token_is(at->previous, "&") && !fyi_token_is_word(at->earlier) &&
           !fyi_token_is(at->earlier, ") ]");
}

/* Whether the thing from the cursor to `last` may be written. */
static bool is_changed(const cursor *at, fyi_token last) {
    fyi_token after = fyi_token_next(last);
    while (fyi_token_is(after, "."))
        after = fyi_token_next(fyi_token_next(after));
    return fyi_token_is(after, ASSIGNMENTS) || fyi_token_is(at->previous, "++ --") ||
           at->is_addressed || at->is_passed;
}

/* `certain` says that a statement which begins here runs for every element. */
static void note_use(const fyi_user_kernel *kernel, fyi_parameter *tensor, const cursor *at,
                     bool certain, bool *in_replacement) {
    fyi_token open = fyi_token_next(at->token);
    bool subscripted = fyi_token_is(open, "[");
    fyi_token close = tensor->is_value ? at->token : subscripted ? closing_bracket(open) : open;
    bool first = !tensor->is_at_i && !tensor->is_array;
    if (tensor->is_value) {
        tensor->is_at_i = true;
    } else {
        tensor->is_at_i |= is_subscript_i(open) && !tensor->is_raw;
        tensor->is_indexed |= !is_subscript_i(open);
        /* A pointer to an element reaches its neighbours, and may be for an atomic. */
        tensor->is_array |= tensor->is_indexed || at->is_addressed;
        tensor->is_const &=
            !(kernel->drops_const && (!subscripted || at->is_addressed || at->is_passed));
        tensor->is_output |= !tensor->is_const && (!subscripted || is_changed(at, close));
    }
    if (*in_replacement)
        tensor->is_replaced = false;
    if (first && certain && fyi_token_is(at->previous, "; }") &&
        fyi_token_is(fyi_token_next(close), "="))
        tensor->is_replaced = *in_replacement = true;
}

/* Notes whether the text's macros use i, and lists those that take an address. */
static void read_macros(fyi_user_kernel *kernel, const char *text, fyi_text *addressing) {
    fyi_token macro = {0};
    for (cursor at = begin(text); at.token.length > 0 && !addressing->failed; advance(&at)) {
        if (fyi_token_is(at.earlier, "#") && fyi_token_is(at.previous, "define"))
            macro = at.token;
        else if (at.token.starts_line)
            macro.length = 0;
        if (macro.length == 0)
            continue;
        kernel->uses_i |= fyi_token_is(at.token, "i");
        if ((at.is_addressed || fyi_token_is(at.token, addressing->data)) &&
            !fyi_token_is(macro, addressing->data))
            fyi_text_add(addressing, "%.*s ", (int)macro.length, macro.text);
    }
}

/* Lists the functions with a reference parameter that is not const, as they too take an address. */
static void read_functions(const char *text, fyi_text *addressing) {
    fyi_token function = {0};
    bool is_const = false;
    int depth = 0;
    for (cursor at = begin(text); at.token.length > 0 && !addressing->failed; advance(&at)) {
        if (depth == 0 && fyi_token_is(at.token, "("))
            function = at.previous;
        depth += fyi_token_is(at.token, "( {") - fyi_token_is(at.token, ") }");
        function.length = depth > 0 && !fyi_token_is(at.token, "{") ? function.length : 0;
        is_const = fyi_token_is(at.token, "const") || (is_const && !fyi_token_is(at.token, ", ("));
        if (function.length > 0 && !is_const && fyi_token_is(at.token, "&") &&
            (fyi_token_is_word(at.previous) || fyi_token_is(at.previous, ">")))
            fyi_text_add(addressing, "%.*s ", (int)function.length, function.text);
    }
}

/* A cast's type ends in `*` or `&`, unless it has a name, or the cast is of no kind that C has. */
bool fyi_user_drops_const(const char *text) {
    bool is_const = false;
    bool names_type = false;
    bool is_macro = false;
    for (cursor at = begin(text); at.token.length > 0; advance(&at)) {
        fyi_token next = fyi_token_next(at.token);
        is_const = (fyi_token_is(at.token, "const") && !fyi_token_is(at.previous, "*")) ||
                   (is_const && !fyi_token_is(at.token, "( ) , ; { = #"));
        names_type = fyi_token_is(at.token, "typedef using") ||
                     (names_type && !fyi_token_is(at.token, "; {"));
        is_macro = fyi_token_is(at.token, "define") || (is_macro && !at.token.starts_line);
        bool ends = fyi_token_is(next, ") > >> , " AFTER_STAR) || names_type ||
                    (is_macro && (next.starts_line || next.length == 0));
        if (fyi_token_is(at.token, "const_cast asm __asm __asm__") ||
            (fyi_token_is(at.token, "* &") && !is_const && ends &&
             !fyi_token_is_word(fyi_token_is(next, AFTER_STAR) ? fyi_token_next(next)
                                                               : (fyi_token){0})))
            return true;
    }
    return false;
}

/* Whether some `name[i]` stands for the element in hand, whatever `i` has become. */
static bool has_elements_at_i(const fyi_user_kernel *kernel) {
    for (int i = 0; i < kernel->count; i++)
        if (kernel->parameters[i].is_at_i && !kernel->parameters[i].is_value)
            return true;
    return false;
}

static fy_status find_uses(fyi_user_kernel *kernel, const char *body, const char *addressing) {
    int macro_depth = INT_MAX; /* of the arguments of a macro that takes an address */
    bool in_replacement[FYI_MAX_PARAMETERS] = {false};
    bool may_skip = strstr(kernel->preamble.data, "define") != NULL;
    bool sets_i = false;
    bool declares_reference = false;
    int depth = 0;
    for (cursor at = begin(body); at.token.length > 0; advance(&at)) {
        fyi_parameter *tensor = tensor_at(kernel, &at);
        if (depth < macro_depth && !fyi_token_is(at.previous, addressing))
            macro_depth = INT_MAX;
        if (depth < macro_depth && fyi_token_is(at.token, addressing))
            macro_depth = depth + 1;
        at.is_passed |= depth == macro_depth && fyi_token_is(at.previous, "( ,");
        at.is_passed |= fyi_token_is(at.previous, "=") && declares_reference;
        declares_reference = fyi_token_is(at.earlier, "&") && fyi_token_is(at.token, "=");
        if (tensor)
            note_use(kernel, tensor, &at, depth == 0 && !may_skip,
                     &in_replacement[tensor - kernel->parameters]);
        if (fyi_token_is(at.token, ";"))
            memset(in_replacement, 0, sizeof in_replacement);
        depth += fyi_token_is(at.token, "( {") - fyi_token_is(at.token, ") }");
        may_skip |= fyi_token_is(at.token, "return continue break goto #");
        kernel->has_loop |= fyi_token_is(at.token, "for while");
        sets_i |= fyi_token_is(at.token, "i") && !fyi_token_is(at.previous, ". ->") &&
                  is_changed(&(cursor){at.token, at.previous, at.earlier,
                                       at.is_addressed && takes_address(&at)},
                             at.token);
    }
    if (sets_i && kernel->kind != FYI_USER_RAW && has_elements_at_i(kernel))
        return fyi_fail(FY_ERR_ARGUMENT,
                        "%s: the body sets i, which is the element's position; count with another "
                        "name",
                        kernel->name);
    return FY_OK;
}

/* Spaces keep the compiler's columns right, as well as its lines. */
static void blank(fyi_text *out, const char *from, const char *end) {
    for (; from < end; from++)
        fyi_text_append(out, *from == '\n' ? "\n" : " ", 1);
}

/* Writes the text from the cursor up to `end`, and leaves the cursor there. An element loses its
 * subscript, and an array's is kept in range. */
static void rewrite(fyi_user_kernel *kernel, cursor *at, const char *from, const char *end,
                    int room) {
    fyi_text *out = &kernel->body;
    for (; at->token.text < end; advance(at)) {
        const fyi_parameter *tensor = tensor_at(kernel, at);
        fyi_token open = fyi_token_next(at->token);
        kernel->uses_i |= fyi_token_is(at->token, "i");
        if (!tensor || tensor->is_value || !fyi_token_is(open, "["))
            continue;
        fyi_token close = closing_bracket(open);
        if (close.length == 0 || (tensor->is_array && takes_address(at)))
            continue;
        fyi_text_append(out, from, (size_t)(open.text - from));
        advance(at);
        advance(at);
        from = close.text + 1;
        if (!tensor->is_array) {
            blank(out, open.text, from);
            advance(at);
        } else if (room > 0) {
            fyi_text_add(out, "[fy_within(FY_SIZE(%s), (", tensor->name);
            rewrite(kernel, at, open.text + 1, close.text, room - 1);
            fyi_text_add(out, "))]");
        } else {
            fyi_text_add(out, "\n#error subscripts are nested too deeply\n");
            return;
        }
    }
    if (from < end)
        fyi_text_append(out, from, (size_t)(end - from));
}

fy_status fyi_user_read_body(fyi_user_kernel *kernel, const char *body) {
    fyi_text addressing = {0};
    fyi_text_append(&addressing, "", 0);
    read_functions(kernel->preamble.data, &addressing);
    read_macros(kernel, kernel->preamble.data, &addressing);
    read_macros(kernel, body, &addressing);
    fy_status status = addressing.failed ? FY_ERR_MEMORY : find_uses(kernel, body, addressing.data);
    fyi_text_free(&addressing);
    FYI_TRY(status);
    bool writes = false;
    for (int i = 0; i < kernel->count; i++) {
        fyi_parameter *parameter = &kernel->parameters[i];
        parameter->is_array |= parameter->is_tensor && kernel->kind == FYI_USER_RAW;
        parameter->is_output &= kernel->kind != FYI_USER_REDUCTION;
        parameter->is_replaced &= parameter->is_output && !parameter->is_array;
        writes |= parameter->is_output;
    }
    if (!writes && kernel->kind != FYI_USER_REDUCTION)
        return fyi_fail(FY_ERR_ARGUMENT,
                        "%s: the body assigns to no tensor that is not const; one that only a "
                        "macro writes needs \"inout\" before its type",
                        kernel->name);
    cursor at = begin(body);
    fyi_text_append(&kernel->body, "", 0);
    rewrite(kernel, &at, body, body + strlen(body), 64);
    return kernel->body.failed ? FY_ERR_MEMORY : FY_OK;
}
