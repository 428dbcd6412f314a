/* Statements. Each begins with a #line, so that the compiler's messages count the user's lines. */
#include "user/to_opencl/translator.h"

/* A compiler recurses for each `else if`, and some thousands overflow its stack. */
#define MAX_BRANCHES 500

/* In C++ a branch or a loop's body is a scope, and may be a declaration. */
void fyi_read_scoped(fyi_translator *t) {
    fyi_symbol *outer = t->frame.locals;
    FYI_WRITE(t, " {");
    if (fyi_accept(t, "{")) {
        while (!fyi_accept(t, "}"))
            fyi_read_statement(t);
    } else {
        while (fyi_is_label(t->frame.at) || fyi_sees(t, "case"))
            fyi_read_statement(t);
        fyi_read_statement(t);
    }
    FYI_WRITE(t, "}");
    t->frame.locals = outer;
}

const char *fyi_read_clause(fyi_translator *t, const char *end) {
    const char *text = fyi_sees(t, end) ? "" : fyi_read_expression(t).text;
    fyi_expect(t, end);
    return text;
}

const char *fyi_read_condition(fyi_translator *t) {
    fyi_expect(t, "(");
    return fyi_read_clause(t, ")");
}

/* `open` counts those of its kind. */
static void read_body(fyi_translator *t, int *open) {
    ++*open;
    fyi_read_scoped(t);
    --*open;
}

static void read_simple(fyi_translator *t) {
    if (fyi_sees(t, "using") || fyi_begins_type(t, t->frame.at))
        fyi_read_declaration(t);
    else
        FYI_WRITE(t, "%s;", fyi_read_clause(t, ";"));
}

static void read_for(fyi_translator *t, const char *unrolling) {
    fyi_symbol *outer = t->frame.locals;
    fyi_expect(t, "(");
    FYI_WRITE(t, "{");
    read_simple(t);
    const char *condition = fyi_read_clause(t, ";");
    const char *step = fyi_read_clause(t, ")");
    FYI_WRITE(t, "%s for (; %s; %s)", unrolling, condition, step);
    read_body(t, &t->frame.plain_loops);
    FYI_WRITE(t, "}");
    t->frame.locals = outer;
}

static void read_if(fyi_translator *t) {
    fyi_accept(t, "constexpr");
    FYI_WRITE(t, "if (%s)", fyi_read_condition(t));
    fyi_read_scoped(t);
    for (int count = 0; fyi_accept(t, "else"); count++) {
        if (count == MAX_BRANCHES)
            FYI_REFUSE(t, "an if has more than %d branches; use a switch", MAX_BRANCHES);
        FYI_WRITE(t, " else%s", fyi_line_marker(t));
        bool continues = fyi_accept(t, "if");
        if (continues)
            FYI_WRITE(t, "if (%s)", fyi_read_condition(t));
        fyi_read_scoped(t);
        if (!continues)
            return;
    }
}

const char *fyi_read_result(fyi_translator *t) {
    fyi_ctype *result = &t->frame.instance->result;
    if (fyi_sees(t, ";") || result->sort == FYI_C_VOID)
        return fyi_read_clause(t, ";");
    fyi_term x = fyi_sees(t, "{") ? fyi_read_value(t, *result) : fyi_read_expression(t);
    fyi_expect(t, ";");
    *result = result->sort == FYI_C_AUTO ? fyi_read_term(t, x).type : *result;
    return result->sort == FYI_C_REFERENCE ? fyi_bind_reference(t, result, x)
                                           : fyi_convert_term(t, x, *result, false).text;
}

static void read_return(fyi_translator *t) {
    const char *result = fyi_read_result(t);
    if (t->frame.instance->result.sort == FYI_C_VOID)
        FYI_WRITE(t, "%s; %s", result, fyi_jump(t, "return"));
    else if (t->frame.is_masked)
        FYI_WRITE(t, "fy_returned = %s; %s", result, fyi_jump(t, "return"));
    else
        FYI_WRITE(t, "return %s;", result);
}

static void read_pragma(fyi_translator *t) {
    const char *text = fyi_advance(t)->text;
    fyi_token word = fyi_token_next(fyi_token_next(fyi_token_first(text)));
    fyi_token count = fyi_token_next(word);
    if (fyi_token_is(word, "pack"))
        fyi_refuse_construct(t, "#pragma pack");
    if (fyi_token_is(word, "OPENCL"))
        FYI_WRITE(t, "\n%s\n", text);
    if (fyi_token_is(word, "unroll") && fyi_token_next(count).length == 0 &&
        (count.length == 0 || fyi_token_is_number(count)))
        t->frame.unrolling = FYI_TEXT(t, " _Pragma(\"%s\")", word.text);
}

static void read_static_assert(fyi_translator *t) {
    fyi_expect(t, "(");
    const char *condition = fyi_read_assignment(t).text;
    FYI_WRITE(t, "typedef char %sstatic_assert_failed[(%s) ? 1 : -1];", fyi_global_name(t, NULL),
              condition);
    if (fyi_accept(t, ","))
        fyi_read_assignment(t);
    fyi_expect(t, ")");
}

/* A label is read as a statement of its own, as C takes no declaration after one. */
static void read_any(fyi_translator *t, const char *unrolling) {
    const char *word = t->frame.at->text;
    if (fyi_sees(t, "{")) {
        fyi_read_scoped(t);
    } else if (fyi_accept(t, "if")) {
        read_if(t);
    } else if (fyi_accept(t, "for")) {
        read_for(t, unrolling);
    } else if (fyi_accept(t, "while switch")) {
        FYI_WRITE(t, "%s (%s)", word, fyi_read_condition(t));
        read_body(t, word[0] == 'w' ? &t->frame.plain_loops : &t->frame.plain_switches);
    } else if (fyi_accept(t, "do")) {
        FYI_WRITE(t, "do");
        read_body(t, &t->frame.plain_loops);
        FYI_WRITE(t, "%s", fyi_line_marker(t));
        fyi_expect(t, "while");
        FYI_WRITE(t, "while (%s);", fyi_read_condition(t));
        fyi_expect(t, ";");
    } else if (fyi_accept(t, "return")) {
        read_return(t);
    } else if (fyi_accept(t, "break continue")) {
        FYI_WRITE(t, "%s", fyi_jump(t, word));
        fyi_expect(t, ";");
    } else if (fyi_accept(t, "goto")) {
        FYI_WRITE(t, "%s", fyi_goto(t, fyi_advance(t)));
        fyi_expect(t, ";");
    } else if (fyi_accept(t, "case")) {
        FYI_WRITE(t, "case %s:;", fyi_read_clause(t, ":"));
    } else if (fyi_accept(t, "static_assert")) {
        read_static_assert(t);
    } else if (fyi_is_label(t->frame.at)) {
        FYI_WRITE(t, "%s:;", fyi_local_name(t, fyi_advance(t)));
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
    FYI_WRITE(t, "%s", fyi_line_marker(t));
    /* At file scope, a pragma stands alone. */
    bool has_more = t->frame.instance ? !fyi_sees(t, "}") : fyi_sees(t, "; static_assert");
    if (has_more && !fyi_read_masked(t))
        read_any(t, unrolling);
    t->reading->depth--;
}
