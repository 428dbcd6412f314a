/* A user's text for NVRTC, which understands all of it. A few lexemes change, so that
 * kernels/user/cuda.h can stand in for the headers and Ferry's own kernel can call the user's. */
#include "user/lexemes.h"

typedef struct writer {
    fyi_reading *reading;
    fyi_draft out;
    const char *part;
    int line;
    int depth; /* of braces, those of linkages and namespaces aside */
    const fyi_lexeme *previous;
    bool has_own_complex;
    bool has_own_parts; /* member functions called real or imag */
} writer;

static void put(writer *w, const fyi_lexeme *place, const char *text) {
    if (place->part != w->part || place->line < w->line || place->line > w->line + 8) {
        fyi_draft_add(w->reading, &w->out, "\n#line %d \"%s\"\n", place->line > 0 ? place->line : 1,
                      place->part ? place->part : "library");
        w->part = place->part;
        w->line = place->line;
    }
    for (; w->line < place->line; w->line++)
        fyi_draft_add(w->reading, &w->out, "\n");
    bool is_directive = text[0] == '#';
    fyi_draft_add(w->reading, &w->out, is_directive ? "\n%s" : "%s ", text);
    w->line = is_directive ? INT32_MAX - 8 : w->line;
}

static fyi_lexeme *after_statement(fyi_lexeme *at) {
    while (at->text[0] && !fyi_is(at, ";"))
        at = at->next;
    return at->next;
}

/* `extern __shared__ T name[];` becomes a name for the one array that has a size. */
static fyi_lexeme *put_dynamic_shared(writer *w, fyi_lexeme *first) {
    fyi_draft type = {0};
    fyi_lexeme *at = first;
    while (at->text[0] && !fyi_is(at->next, "[ ;")) {
        if (fyi_is(at, "__align__ alignas __attribute__"))
            at = fyi_after_brackets(at->next);
        else if (fyi_is(at, "extern __shared__ __device__") || (fyi_is(at, "std thrust pycuda ::")))
            at = at->next;
        else {
            fyi_draft_add(w->reading, &type, "%s%s ",
                          fyi_is(at, "complex") && !w->has_own_complex ? "fy_library::" : "",
                          at->text);
            at = at->next;
        }
    }
    fyi_lexeme *end = fyi_after_brackets(at->next);
    if (!fyi_is(at->next, "[") || !fyi_is(end, ";"))
        fyi_refuse(w->reading, first, "extern __shared__ takes one array of one axis");
    const char *name = at->text;
    const char *text = fyi_draft_text(&type);
    put(w, first,
        w->depth > 0
            ? fyi_format(w->reading, "%s*const %s = (%s*)fy_dynamic_shared;", text, name, text)
            : fyi_format(w->reading, "#define %s ((%s*)fy_dynamic_shared)", name, text));
    return end->next;
}

/* kernels/user/division.h explains the guards. */
static const char *guarded(writer *w, const fyi_lexeme *sign) {
    const char *divisor = sign->next->text;
    bool is_safe = divisor[0] >= '1' && divisor[0] <= '9' && !sign->text[1];
    if (is_safe || fyi_is(w->previous, "operator"))
        return sign->text;
    return fyi_format(w->reading, "%s fy_guard() %s", sign->text, sign->text[1] ? "=" : sign->text);
}

/* Writes what begins here, and gives what follows it. */
static fyi_lexeme *put_next(writer *w, fyi_lexeme *at) {
    fyi_lexeme *next = at->next;
    bool is_users = at->part && strcmp(at->part, "generated") != 0;
    if (fyi_is(at, "using") && fyi_is(next, "std thrust pycuda cuda") && is_users)
        return after_statement(at);
    if (fyi_is(at, "std thrust pycuda cuda") && fyi_is(next, "::"))
        return next->next;
    if (fyi_is(at, "__launch_bounds__"))
        return fyi_after_brackets(next);
    if (fyi_is(at, "extern __shared__") && fyi_is(next, "extern __shared__"))
        return put_dynamic_shared(w, at);
    if (fyi_is(at, "real imag") && fyi_is(w->previous, ". ->") && fyi_is(next, "(") &&
        !w->has_own_parts) {
        bool sets = !fyi_is(next->next, ")");
        put(w, at, fyi_format(w->reading, "%s%s", at->text, sets ? " =" : ""));
        return sets ? next : next->next->next;
    }
    const char *text = at->text;
    if (fyi_is(at, "complex") && fyi_is(next, "<") && !(w->has_own_complex && is_users))
        text = "fy_library::complex";
    else if (is_users && fyi_is(at, "fy_c64_t fy_c128_t"))
        text =
            fyi_is(at, "fy_c64_t") ? "fy_library::complex<float>" : "fy_library::complex<double>";
    else if (is_users && fyi_is(at, "/ % /= %="))
        text = guarded(w, at);
    else if (fyi_is(at, "__global__"))
        text = "__device__";
    else if (fyi_is(at, "restrict"))
        text = "__restrict__";
    put(w, at, text);
    return next;
}

const char *fyi_to_cuda(fyi_reading *reading, fyi_lexeme *first) {
    writer w = {reading, .line = INT32_MAX - 8};
    for (const fyi_lexeme *at = first; at->text[0]; at = at->next) {
        const fyi_lexeme *next = at->next;
        w.has_own_complex |= fyi_is(at, "struct class") && fyi_is(next, "complex");
        w.has_own_parts |= fyi_is(at, "real imag") && fyi_is(next, "(") &&
                           fyi_is(next->next, ")") && fyi_is(next->next->next, "{ const");
    }
    for (fyi_lexeme *at = first; at->text[0];) {
        if (fyi_is(at, "{"))
            w.depth += w.depth > 0 || fyi_is(w.previous, ") const");
        else
            w.depth -= w.depth > 0 && fyi_is(at, "}");
        fyi_lexeme *next = put_next(&w, at);
        w.previous = at;
        at = next;
    }
    return fyi_format(reading, "%s\n", fyi_draft_text(&w.out));
}
