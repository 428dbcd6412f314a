/* Statements. Each begins with a #line, so that the compiler's messages count the user's lines. */
#include "user/to_opencl/translator.h"

#define WRITE(t, ...) fyi_draft_add((t)->reading, &(t)->frame.out, __VA_ARGS__)

/* In C++ a branch or a loop's body is a scope, and may be a declaration. */
static void read_scoped(fyi_translator *t) {
    fyi_symbol *outer = t->frame.locals;
    WRITE(t, " {");
    if (!fyi_accept(t, "{"))
        fyi_read_statement(t);
    else
        while (!fyi_accept(t, "}"))
            fyi_read_statement(t);
    WRITE(t, "}");
    t->frame.locals = outer;
}

/* An expression, which may be empty, and the lexeme that ends it. */
static const char *read_clause(fyi_translator *t, const char *end) {
    const char *text = fyi_sees(t, end) ? "" : fyi_read_expression(t).text;
    fyi_expect(t, end);
    return text;
}

static const char *read_condition(fyi_translator *t) {
    fyi_expect(t, "(");
    return read_clause(t, ")");
}

/* `T(x) = ...` would declare x, but `T(x) + 1;` is no use as a statement. */
static void read_simple(fyi_translator *t) {
    if (fyi_sees(t, "using") || fyi_begins_type(t, t->frame.at))
        fyi_read_declaration(t);
    else
        WRITE(t, "%s;", read_clause(t, ";"));
}

static void read_for(fyi_translator *t, const char *unrolling) {
    fyi_symbol *outer = t->frame.locals;
    fyi_expect(t, "(");
    WRITE(t, "{");
    read_simple(t);
    const char *condition = read_clause(t, ";");
    const char *step = read_clause(t, ")");
    WRITE(t, "%s for (; %s; %s)", unrolling, condition, step);
    read_scoped(t);
    WRITE(t, "}");
    t->frame.locals = outer;
}

static void read_if(fyi_translator *t) {
    fyi_accept(t, "constexpr");
    WRITE(t, "if (%s)", read_condition(t));
    read_scoped(t);
    while (fyi_accept(t, "else")) {
        WRITE(t, " else%s", fyi_line_marker(t));
        bool continues = fyi_accept(t, "if");
        if (continues)
            WRITE(t, "if (%s)", read_condition(t));
        read_scoped(t);
        if (!continues)
            return;
    }
}

static void read_return(fyi_translator *t) {
    fyi_ctype *result = &t->frame.instance->result;
    if (fyi_sees(t, ";")) {
        WRITE(t, "return;");
    } else if (result->sort == FYI_C_VOID) {
        WRITE(t, "%s; return;", fyi_read_expression(t).text);
    } else if (fyi_sees(t, "{")) {
        WRITE(t, "return %s;", fyi_read_value(t, *result).text);
    } else {
        fyi_term x = fyi_read_expression(t);
        *result = result->sort == FYI_C_AUTO ? fyi_read_term(t, x).type : *result;
        WRITE(t, "return %s;",
              result->sort == FYI_C_REFERENCE ? fyi_bind_reference(t, result, x)
                                              : fyi_convert_term(t, x, *result, false).text);
    }
    fyi_expect(t, ";");
}

static void read_pragma(fyi_translator *t) {
    const char *text = fyi_advance(t)->text;
    fyi_token word = fyi_token_next(fyi_token_next(fyi_token_first(text)));
    fyi_token count = fyi_token_next(word);
    if (fyi_token_is(word, "pack"))
        fyi_refuse_construct(t, "#pragma pack");
    if (fyi_token_is(word, "OPENCL"))
        WRITE(t, "\n%s\n", text);
    if (fyi_token_is(word, "unroll") && fyi_token_next(count).length == 0 &&
        (count.length == 0 || fyi_token_is_number(count)))
        t->frame.unrolling = FYI_TEXT(t, " _Pragma(\"%s\")", word.text);
}

static void read_static_assert(fyi_translator *t) {
    fyi_expect(t, "(");
    const char *condition = fyi_read_assignment(t).text;
    WRITE(t, "typedef char %sstatic_assert_failed[(%s) ? 1 : -1];", fyi_global_name(t, NULL),
          condition);
    if (fyi_accept(t, ","))
        fyi_read_assignment(t);
    fyi_expect(t, ")");
}

/* A label is read as a statement of its own, as C takes no declaration after one. */
static void read_any(fyi_translator *t, const char *unrolling) {
    const char *word = t->frame.at->text;
    if (fyi_sees(t, "{")) {
        read_scoped(t);
    } else if (fyi_accept(t, "if")) {
        read_if(t);
    } else if (fyi_accept(t, "for")) {
        read_for(t, unrolling);
    } else if (fyi_accept(t, "while switch")) {
        WRITE(t, "%s (%s)", word, read_condition(t));
        read_scoped(t);
    } else if (fyi_accept(t, "do")) {
        WRITE(t, "do");
        read_scoped(t);
        WRITE(t, "%s", fyi_line_marker(t));
        fyi_expect(t, "while");
        WRITE(t, "while (%s);", read_condition(t));
        fyi_expect(t, ";");
    } else if (fyi_accept(t, "return")) {
        read_return(t);
    } else if (fyi_accept(t, "break continue goto")) {
        WRITE(t, "%s %s;", word, word[0] == 'g' ? fyi_advance(t)->text : "");
        fyi_expect(t, ";");
    } else if (fyi_accept(t, "case")) {
        WRITE(t, "case %s:;", read_clause(t, ":"));
    } else if (fyi_accept(t, "static_assert")) {
        read_static_assert(t);
    } else if (fyi_is_name(t->frame.at) && fyi_is(t->frame.at->next, ":")) {
        WRITE(t, "%s:;", fyi_advance(t)->text);
        fyi_advance(t);
    } else if (!fyi_accept(t, ";")) {
        read_simple(t);
    }
}

void fyi_read_statement(fyi_translator *t) {
    fyi_descend(t->reading, t->place);
    while (t->frame.at->text[0] == '#')
        read_pragma(t);
    const char *unrolling = t->frame.unrolling ? t->frame.unrolling : "";
    t->frame.unrolling = NULL;
    WRITE(t, "%s", fyi_line_marker(t));
    /* At file scope, a pragma stands alone. */
    if (t->frame.instance ? !fyi_sees(t, "}") : fyi_sees(t, "; static_assert"))
        read_any(t, unrolling);
    t->reading->depth--;
}
