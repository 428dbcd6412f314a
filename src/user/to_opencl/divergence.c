/* Whether some threads of a block may pass a barrier by. CUDA lets those that have returned do so,
 * and OpenCL does not, so such a function is written in the masked form of masks.c. That form
 * is right for any function, and this only looks at the lexemes to spare the others its cost. */
#include "user/to_opencl/translator.h"

#define BARRIERS "fy_synchronize fy_barrier barrier"
#define PLACES \
    "fy_local_id fy_global_id get_local_id get_global_id get_sub_group_id get_sub_group_local_id"
#define MAX_TURNS 8

static unsigned traits_of(fyi_translator *t, const fyi_lexeme *at);

static unsigned traits_of_function(fyi_translator *t, fyi_function *function) {
    if (!function->has_traits && function->body) {
        function->has_traits = true;
        fyi_descend(t->reading, t->place);
        const fyi_lexeme *end = fyi_after_brackets(function->body);
        for (const fyi_lexeme *at = function->body; at != end; at = at->next)
            function->traits |= traits_of(t, at);
        t->reading->depth--;
    }
    return function->traits;
}

static unsigned traits_of(fyi_translator *t, const fyi_lexeme *at) {
    if (!fyi_is(at->next, "("))
        return fyi_is(at, "threadIdx") ? FYI_VARIES : 0;
    bool varies = fyi_is(at, PLACES) || strncmp(at->text, "atom", strlen("atom")) == 0;
    unsigned traits = (fyi_is(at, BARRIERS) ? FYI_WAITS : 0) | (varies ? FYI_VARIES : 0);
    for (const fyi_symbol *each = at->spelling->symbol; each && each->function; each = each->next)
        traits |= each->name->part ? traits_of_function(t, each->function) : 0;
    return traits;
}

bool fyi_function_waits(fyi_translator *t, const fyi_symbol *symbol) {
    return symbol->name->part && traits_of_function(t, symbol->function) & FYI_WAITS;
}

bool fyi_has_barrier(fyi_translator *t, const fyi_lexeme *at, const fyi_lexeme *end) {
    for (; at != end && at->text[0]; at = at->next)
        if (traits_of(t, at) & FYI_WAITS)
            return true;
    return false;
}

bool fyi_is_barrier(const fyi_lexeme *at) {
    return fyi_is(at, BARRIERS " FY_BEGIN_KERNEL");
}

fyi_lexeme *fyi_after_statement(fyi_translator *t, fyi_lexeme *at) {
    while (at->text[0] == '#')
        at = at->next;
    if (fyi_is_label(at))
        return at->next->next;
    if (fyi_is(at, "case")) {
        while (at->text[0] && !fyi_is(at, ": }"))
            at = fyi_after_brackets(at);
        return fyi_is(at, ":") ? at->next : at;
    }
    if (fyi_is(at, "{"))
        return fyi_after_brackets(at);
    if (fyi_is(at, "if for while switch do")) {
        fyi_descend(t->reading, t->place);
        fyi_lexeme *end =
            fyi_after_statement(t, fyi_is(at, "do") ? at->next : fyi_after_brackets(at->next));
        if (fyi_is(at, "do") || (fyi_is(at, "if") && fyi_is(end, "else")))
            end = fyi_after_statement(t, end->next);
        t->reading->depth--;
        return end;
    }
    while (at->text[0] && !fyi_is(at, "; }"))
        at = fyi_after_brackets(at);
    return fyi_is(at, ";") ? at->next : at;
}

typedef struct context {
    bool varies;      /* only some threads get here */
    bool loop_waits;  /* the innermost loop has a barrier */
    bool any_follows; /* a barrier may still lie ahead */
} context;

static void mark(fyi_translator *t, fyi_spelling *name, bool varies) {
    t->marks += varies - (name->varies_in == t->frame.instance);
    name->varies_in = varies ? t->frame.instance : NULL;
}

/* The variable that a `for` declares, which is another than those of that name outside it. */
static fyi_spelling *counter_of(fyi_translator *t, fyi_lexeme *at) {
    if (!fyi_begins_type(t, at))
        return NULL;
    while (fyi_is_name(at->next))
        at = at->next;
    return fyi_is(at->next, "=") ? at->spelling : NULL;
}

/* Whether the variable, or a part of it, may be written here. */
static bool may_change(const fyi_lexeme *before, fyi_lexeme *name, bool is_passed) {
    fyi_lexeme *after = name->next;
    while (fyi_is(after, ". -> ["))
        after = fyi_is(after, "[") ? fyi_after_brackets(after) : after->next->next;
    return fyi_is(after, "= += -= *= /= %= &= |= ^= <<= >>= ++ -- {") || fyi_is(before, "++ --") ||
           (fyi_is(after, "(") && fyi_is_name(before) && !fyi_is(before, "return else")) ||
           (is_passed && fyi_is(before, "( ,") && fyi_is(after, ", )"));
}

/* Whether it names a function of the user's that can write to what it is given. */
static bool takes_addresses(const fyi_lexeme *at) {
    for (const fyi_symbol *each = at->spelling->symbol; each && each->function; each = each->next)
        for (const fyi_symbol *p = each->function->parameters; p && each->name->part; p = p->next)
            if (p->term.type.target && !p->term.type.target->is_const)
                return true;
    return false;
}

/* If a clause has a value of each thread's own, or only some threads run it, this marks all that it
 * may write. What has its address taken may be written anywhere. Tells whether it met such a value.
 */
static bool spread_in_clause(fyi_translator *t, fyi_lexeme *first, const fyi_lexeme *end,
                             bool only_some) {
    bool has_met = false;
    const fyi_lexeme *before = NULL;
    for (const fyi_lexeme *at = first; at != end; before = at, at = at->next)
        has_met |= !fyi_is(before, ". ->") &&
                   (at->spelling->varies_in == t->frame.instance || traits_of(t, at) & FYI_VARIES);
    bool is_passed = false;
    bool is_addressed = false;
    before = NULL;
    for (fyi_lexeme *at = first; at != end; before = at, at = at->next) {
        is_passed |= takes_addresses(at);
        if (fyi_is_name(at) && !fyi_is(before, ". ->") && !fyi_is(at, FYI_PLACES) &&
            (is_addressed || ((has_met || only_some) && may_change(before, at, is_passed))))
            mark(t, at->spelling, true);
        is_addressed = fyi_is(at, "&") && fyi_is(before, "= ( ,");
    }
    return has_met;
}

/* Of a simple statement, or of the brackets after `if`, `for` and the like. */
static bool spread(fyi_translator *t, fyi_lexeme *at, const fyi_lexeme *end, bool only_some) {
    bool has_met = false;
    int depth = 0;
    for (fyi_lexeme *first = at; at != end && at->text[0]; at = at->next) {
        depth += fyi_is(at, "( [ {") - fyi_is(at, ") ] }");
        if (at->next == end || fyi_is(at, ";") || (depth == 0 && fyi_is(at, ","))) {
            has_met |= spread_in_clause(t, first, at->next, only_some);
            first = at->next;
        }
    }
    return has_met;
}

static bool any_diverges(fyi_translator *t, fyi_lexeme *at, const fyi_lexeme *end, context around);

static bool diverges(fyi_translator *t, fyi_lexeme *at, const fyi_lexeme *end, context around) {
    if (fyi_is(at, "{"))
        return any_diverges(t, at->next, end, around);
    if (!fyi_is(at, "if for while switch do")) {
        spread(t, at, end, around.varies);
        return around.varies &&
               (fyi_has_barrier(t, at, end) || (fyi_is(at, "return goto") && around.any_follows) ||
                (fyi_is(at, "break continue") && around.loop_waits));
    }
    bool is_do = fyi_is(at, "do");
    fyi_lexeme *head = is_do ? fyi_after_statement(t, at->next)->next : at->next;
    fyi_spelling *counter = fyi_is(at, "for") ? counter_of(t, head->next) : NULL;
    const void *outer = counter ? counter->varies_in : NULL;
    if (counter)
        mark(t, counter, false);
    around.varies |= spread(t, head, fyi_after_brackets(head), around.varies);
    /* A loop's step runs as often as each thread's own condition says. */
    if (around.varies && !fyi_is(at, "if switch"))
        spread(t, head, fyi_after_brackets(head), true);
    /* `continue` passes through a switch. */
    if (!fyi_is(at, "if"))
        around.loop_waits =
            fyi_has_barrier(t, at, end) || (fyi_is(at, "switch") && around.loop_waits);
    around.any_follows |= around.loop_waits;
    bool found =
        (around.varies && fyi_has_barrier(t, head, fyi_after_brackets(head))) ||
        any_diverges(t, is_do ? at->next : fyi_after_brackets(head), is_do ? head : end, around);
    if (!counter)
        return found;
    found |= !around.varies && counter->varies_in == t->frame.instance;
    mark(t, counter, outer == t->frame.instance);
    return found;
}

static bool any_diverges(fyi_translator *t, fyi_lexeme *at, const fyi_lexeme *end, context around) {
    const fyi_lexeme *last_barrier = NULL;
    for (const fyi_lexeme *each = at; each != end && each->text[0]; each = each->next)
        last_barrier = traits_of(t, each) & FYI_WAITS ? each : last_barrier;
    fyi_descend(t->reading, t->place);
    bool found = false;
    while (!found && at != end && at->text[0] && !fyi_is(at, "}") && at->next != end) {
        if (fyi_is(at, "else") || at->text[0] == '#') {
            at = at->next;
            continue;
        }
        fyi_lexeme *after = fyi_after_statement(t, at);
        context inner = around;
        inner.any_follows |= last_barrier != NULL;
        found = diverges(t, at, after, inner);
        for (; at != after && at != end; at = at->next)
            last_barrier = at == last_barrier ? NULL : last_barrier;
    }
    t->reading->depth--;
    return found;
}

bool fyi_may_pass_barrier(fyi_translator *t, fyi_lexeme *body, bool is_helper) {
    for (const fyi_symbol *each = t->frame.locals; each && is_helper; each = each->next)
        mark(t, each->name->spelling, true);
    const fyi_lexeme *end = fyi_after_brackets(body);
    if (!fyi_has_barrier(t, body, end))
        return false;
    /* A loop carries values backwards, so the search goes on until it marks no more. */
    for (int turn = 0; turn < MAX_TURNS; turn++) {
        int marks = t->marks;
        if (diverges(t, body, end, (context){0}))
            return true;
        if (marks == t->marks)
            return false;
    }
    return true;
}
