/* Whether some threads of a block may pass a barrier by. CUDA lets those that have returned do so,
 * and OpenCL does not, so such a function is written in the masked form of statements.c. That form
 * is right for any function, and this only looks at the lexemes to spare the others its cost. */
#include "user/to_opencl/translator.h"

#define BARRIERS "fy_synchronize fy_barrier barrier"
#define PLACES "fy_local_id fy_global_id get_local_id get_global_id"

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
        return 0;
    bool varies = fyi_is(at, PLACES) || strncmp(at->text, "atomic", strlen("atomic")) == 0;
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

/* Marks the variables that get values of each thread's own, and tells whether it met such a value.
 * `end` is within the same brackets as `at`. */
static bool spread(fyi_translator *t, fyi_lexeme *at, const fyi_lexeme *end, bool only_some) {
    bool has_met = false;
    bool varies = false;
    fyi_spelling *target = NULL;
    for (int depth = 0, target_depth = 0; at != end && at->text[0]; at = at->next) {
        depth += fyi_is(at, "( [ {") - fyi_is(at, ") ] }");
        if (target && (depth < target_depth || (depth == target_depth && fyi_is(at, ", ;")))) {
            target->varies_in = varies ? t->frame.instance : NULL;
            target = NULL;
        }
        if (!target && fyi_is_name(at) && fyi_is(at->next, "= += -= *= /= %= &= |= ^= <<= >>=")) {
            target = at->spelling;
            target_depth = depth;
            varies = only_some;
            if (fyi_is(at->next, "="))
                continue;
        }
        bool is_own = at->spelling->varies_in == t->frame.instance || traits_of(t, at) & FYI_VARIES;
        varies |= is_own;
        has_met |= is_own;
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
               (fyi_has_barrier(t, at, end) || (fyi_is(at, "return") && around.any_follows) ||
                (fyi_is(at, "break continue") && around.loop_waits));
    }
    bool is_do = fyi_is(at, "do");
    fyi_lexeme *head = is_do ? fyi_after_statement(t, at->next)->next : at->next;
    around.varies |= spread(t, head, fyi_after_brackets(head), around.varies);
    if (!fyi_is(at, "if"))
        around.loop_waits = fyi_has_barrier(t, at, end);
    around.any_follows |= around.loop_waits;
    return any_diverges(t, is_do ? at->next : fyi_after_brackets(head), is_do ? head : end, around);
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
        if (!each->term.type.target)
            each->name->spelling->varies_in = t->frame.instance;
    const fyi_lexeme *end = fyi_after_brackets(body);
    return fyi_has_barrier(t, body, end) && diverges(t, body, end, (context){0});
}
