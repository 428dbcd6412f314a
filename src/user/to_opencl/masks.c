/* The masked form of a function, in which every thread reaches every barrier. A thread that would
 * be elsewhere goes along with the others and does nothing: its `fy_off` is the number of the place
 * at which it wakes, or -1 once it has returned. A loop turns while any thread is awake. Statements
 * without a barrier are written as usual, under one test. */
#include "user/to_opencl/translator.h"

static void wake(fyi_translator *t, int place) {
    FYI_WRITE(t, "if (fy_off == %d) fy_off = 0;", place);
}

static void sleep_unless(fyi_translator *t, const char *condition, int place) {
    if (condition[0])
        FYI_WRITE(t, "if (!fy_off && !(%s)) fy_off = %d;", condition, place);
}

/* Calls of functions that wait are written first, for all threads, so none may be conditional. */
static void check_calls(fyi_translator *t, const fyi_lexeme *end) {
    const fyi_lexeme *last = NULL;
    for (const fyi_lexeme *at = t->frame.at; at != end && at->text[0]; at = at->next)
        last = fyi_has_barrier(t, at, at->next) ? at : last;
    for (const fyi_lexeme *at = t->frame.at; last && at != last->next; at = at->next)
        if (fyi_is(at, "&& || ? switch") || fyi_is_barrier(at))
            fyi_refuse_construct(t, "a barrier in a switch or an expression, which some threads "
                                    "may not reach,");
}

static const char *read_condition(fyi_translator *t) {
    check_calls(t, fyi_after_brackets(t->frame.at));
    return fyi_read_condition(t);
}

static void read_if(fyi_translator *t) {
    int otherwise = ++t->names;
    int end = ++t->names;
    sleep_unless(t, read_condition(t), otherwise);
    fyi_read_scoped(t);
    FYI_WRITE(t, "if (!fy_off) fy_off = %d;", end);
    wake(t, otherwise);
    if (fyi_accept(t, "else"))
        fyi_read_scoped(t);
    wake(t, end);
}

/* The vote is a member of the struct in local memory, and kernels/user/prelude.h takes it. */
static const char *anyone_awake(fyi_translator *t) {
    t->frame.instance->uses_shared = t->has_votes = true;
    return "fy_anyone(&fy_shared->fy_vote, !fy_off)";
}

/* The body runs once even if all threads sleep, as PoCL miscompiles a loop that can be left between
 * its barriers. The place of `continue` is one after that of `break`. */
static void read_loop(fyi_translator *t, const fyi_lexeme *word) {
    fyi_symbol *locals = t->frame.locals;
    const int outer = t->frame.masked_loop;
    const int end = ++t->names;
    const int next = ++t->names;
    const char *condition = "";
    const char *step = "";
    FYI_WRITE(t, "{");
    if (!fyi_is(word, "do") && fyi_has_barrier(t, t->frame.at, fyi_after_brackets(t->frame.at)))
        fyi_refuse_construct(t, "a barrier in a loop's head, which some threads may not reach,");
    if (fyi_is(word, "for")) {
        fyi_expect(t, "(");
        fyi_read_statement(t);
        condition = fyi_read_clause(t, ";");
        step = fyi_read_clause(t, ")");
    } else if (fyi_is(word, "while")) {
        condition = fyi_read_condition(t);
    }
    sleep_unless(t, condition, end);
    FYI_WRITE(t, "do {");
    t->frame.masked_loop = end;
    fyi_read_scoped(t);
    t->frame.masked_loop = outer;
    wake(t, next);
    if (fyi_is(word, "do")) {
        fyi_expect(t, "while");
        condition = read_condition(t);
        fyi_expect(t, ";");
    }
    FYI_WRITE(t, "if (!fy_off) { %s; }", step);
    sleep_unless(t, condition, end);
    FYI_WRITE(t, "} while (%s);", anyone_awake(t));
    wake(t, end);
    FYI_WRITE(t, "}");
    t->frame.locals = locals;
}

static void read_waiting_expression(fyi_translator *t, const fyi_lexeme *end) {
    check_calls(t, end);
    if (fyi_begins_type(t, t->frame.at)) {
        fyi_read_declaration(t);
    } else if (!fyi_accept(t, "return")) {
        FYI_WRITE(t, "if (!fy_off) { %s; }", fyi_read_clause(t, ";"));
    } else {
        const char *result = fyi_read_result(t);
        FYI_WRITE(t, "if (!fy_off) { %s%s; fy_off = -1; }",
                  t->frame.instance->result.sort == FYI_C_VOID ? "" : "fy_returned = ", result);
    }
}

static const fyi_lexeme *find_label(const fyi_lexeme *name, const fyi_lexeme *at,
                                    const fyi_lexeme *end) {
    for (; at != end && at->text[0]; at = at->next)
        if (fyi_is(at, "; { } : ) else") && at->next->spelling == name->spelling &&
            fyi_is_label(at->next))
            return at->next;
    return NULL;
}

/* The places of labels are below -1. */
static int place_of_label(const fyi_translator *t, const fyi_lexeme *label) {
    int place = -2;
    for (const fyi_lexeme *at = t->frame.function->function->body; at != label; at = at->next)
        place--;
    return place;
}

/* A jump past a barrier is a sleep until the label. */
const char *fyi_goto(fyi_translator *t, const fyi_lexeme *label) {
    const fyi_frame *frame = &t->frame;
    if (!frame->is_masked || find_label(label, frame->plain_first, frame->plain_end))
        return FYI_TEXT(t, "goto %s;", fyi_local_name(t, label));
    fyi_lexeme *at = frame->function->function->body;
    const fyi_lexeme *found = find_label(label, frame->at, fyi_after_brackets(at));
    /* Only a label of the function's own block is sure to be passed by all. */
    for (at = at->next; found && at != found && at->text[0] && !fyi_is(at, "}");)
        at = fyi_after_brackets(at);
    if (!found || at != found)
        fyi_refuse_construct(t, "a goto backwards or into a block, beside a barrier that some "
                                "threads may not reach,");
    return FYI_TEXT(t, "fy_off = %d; goto fy_exit_%d;", place_of_label(t, found), frame->exit);
}

bool fyi_read_masked(fyi_translator *t) {
    if (!t->frame.is_masked || t->frame.exit || fyi_sees(t, "{ using") ||
        fyi_is_barrier(t->frame.at))
        return false;
    const fyi_lexeme *end = fyi_after_statement(t, t->frame.at);
    bool waits = fyi_has_barrier(t, t->frame.at, end);
    if (fyi_is_label(t->frame.at)) {
        wake(t, place_of_label(t, fyi_advance(t)));
        fyi_advance(t);
    } else if (waits && fyi_accept(t, "if")) {
        read_if(t);
    } else if (waits && fyi_sees(t, "for while do")) {
        read_loop(t, fyi_advance(t));
    } else if (waits || fyi_begins_type(t, t->frame.at)) {
        read_waiting_expression(t, end);
    } else {
        t->frame.exit = ++t->names;
        t->frame.plain_first = t->frame.at;
        t->frame.plain_end = end;
        FYI_WRITE(t, "if (!fy_off) {");
        fyi_read_statement(t);
        FYI_WRITE(t, "} fy_exit_%d:;", t->frame.exit);
        t->frame.exit = 0;
    }
    return true;
}

const char *fyi_jump(fyi_translator *t, const char *word) {
    const fyi_frame *frame = &t->frame;
    bool is_break = strcmp(word, "break") == 0;
    bool is_own = strcmp(word, "return") != 0 && (!frame->masked_loop || frame->plain_loops > 0 ||
                                                  (is_break && frame->plain_switches > 0));
    if (!frame->is_masked || is_own)
        return FYI_TEXT(t, "%s;", word);
    return FYI_TEXT(t, "fy_off = %d; goto fy_exit_%d;",
                    word[0] == 'r' ? -1 : frame->masked_loop + !is_break, frame->exit);
}

const char *fyi_set_while_awake(fyi_translator *t, fyi_ctype type, const char *name,
                                const char *value) {
    type.is_const = false;
    const char *cast = value[0] == '{' ? FYI_TEXT(t, "(%s)", fyi_spell(t, type, "")) : "";
    return FYI_TEXT(t, "%s = {0}; if (!fy_off) %s = %s%s;", fyi_spell(t, type, name), name, cast,
                    value);
}
