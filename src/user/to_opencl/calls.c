/* Choosing among overloads, and writing a function for the spaces that its arguments point into. */
#include "user/to_opencl/translator.h"

/* What an argument's conversion costs. The steps are C++'s ranks. The library also avoids lossy
 * ones, which gives <cmath>'s rule: all is double unless all is float. */
enum {
    PROMOTION = 100,
    CONVERSION = 200,
    LOSS = 200,
    BY_FUNCTION = 1000,
    IMPOSSIBLE = 1000000
};

const fyi_symbol *fyi_converters(fyi_translator *t, fyi_ctype type) {
    return fyi_global_symbol(t, FYI_TEXT(t, "fy_to_%s", type.layout ? type.layout->name : "real"));
}

static int cost_of_numbers(fyi_sort from, fyi_sort to, bool is_library) {
    if (from == to)
        return 0;
    if ((from < FYI_C_INT && to == FYI_C_INT) || (from == FYI_C_FLOAT && to == FYI_C_DOUBLE))
        return PROMOTION;
    bool loses = to < from || to == FYI_C_FLOAT;
    return CONVERSION + (loses ? is_library * LOSS + FYI_C_DOUBLE - (int)to : (int)(to - from));
}

static int cost_of(fyi_translator *t, fyi_term x, fyi_ctype to, const fyi_symbol *function) {
    if (x.type.sort == FYI_C_UNKNOWN || to.sort == FYI_C_UNKNOWN)
        return 0;
    if (to.sort == FYI_C_REFERENCE && !to.target->is_const)
        return x.space && !x.type.is_const && fyi_same_ctype(x.type, *to.target) ? 0 : IMPOSSIBLE;
    to = to.sort == FYI_C_REFERENCE ? *to.target : to;
    fyi_ctype from = to.sort == FYI_C_ARRAY ? x.type : fyi_read_term(t, x).type;
    if (fyi_c_is_number(from) && fyi_c_is_number(to))
        return cost_of_numbers(from.sort, to.sort, !function->name->part);
    if (fyi_same_ctype(from, to))
        return to.target && to.target->is_const != from.target->is_const;
    if (from.sort == FYI_C_POINTER && to.sort == FYI_C_POINTER)
        return from.target->sort <= FYI_C_VOID || to.target->sort <= FYI_C_VOID ||
                       (from.target->sort == FYI_C_BOOL && to.target->sort == FYI_C_UCHAR)
                   ? CONVERSION
                   : IMPOSSIBLE;
    if (from.sort == FYI_C_POINTER || to.sort == FYI_C_POINTER)
        return to.sort == FYI_C_BOOL || x.is_constant ? CONVERSION : IMPOSSIBLE;
    /* As in C++, conversions by function do not chain. */
    if (strncmp(function->name->text, "fy_to_", strlen("fy_to_")) == 0)
        return IMPOSSIBLE;
    return fyi_resolve(t, fyi_converters(t, to), 1, &x) ? BY_FUNCTION : IMPOSSIBLE;
}

const fyi_symbol *fyi_resolve(fyi_translator *t, const fyi_symbol *overloads, int count,
                              const fyi_term *arguments) {
    const fyi_symbol *best = NULL;
    int lowest = IMPOSSIBLE;
    for (const fyi_symbol *each = overloads; each && each->function; each = each->next) {
        const fyi_symbol *parameter = each->function->parameters;
        int cost = 0;
        int i = 0;
        for (; i < count && parameter && cost < lowest; i++, parameter = parameter->next)
            cost += cost_of(t, arguments[i], parameter->term.type, each);
        if (i == count && !parameter && cost < lowest) {
            best = each;
            lowest = cost;
        }
    }
    return best;
}

const char *fyi_bind_reference(fyi_translator *t, fyi_ctype *reference, fyi_term x) {
    if (x.space && !x.is_constant && fyi_same_ctype(x.type, *reference->target) &&
        (reference->target->is_const || !x.type.is_const)) {
        fyi_join_spaces(t, *reference, fyi_derive(t, FYI_C_REFERENCE, x.type, x.space));
        return FYI_TEXT(t, "&(%s)", x.text);
    }
    if (!reference->target->is_const)
        FYI_REFUSE(t,
                   "a reference to %s needs something of that type that can be written; a "
                   "tensor may need \"inout\" before its type",
                   fyi_ctype_name(*reference->target));
    reference->space = NULL;
    return fyi_convert_term(t, x, *reference->target, false).text;
}

fyi_term fyi_referent(fyi_translator *t, fyi_ctype type, const char *text) {
    if (type.sort != FYI_C_REFERENCE)
        return (fyi_term){text, type};
    if (!type.space)
        return (fyi_term){text, *type.target, t->spaces[FYI_IN_PRIVATE]};
    return (fyi_term){FYI_TEXT(t, "(*%s)", text), *type.target, type.space};
}

static fyi_instance *new_instance(fyi_translator *t, const fyi_symbol *symbol) {
    fyi_instance *instance = fyi_allot(t->reading, sizeof *instance);
    instance->name = symbol->name->text;
    instance->result = fyi_with_new_spaces(t, symbol->term.type);
    fyi_symbol **end = &instance->parameters;
    for (const fyi_symbol *each = symbol->function->parameters; each; each = each->next) {
        *end = fyi_allot(t->reading, sizeof **end);
        **end = (fyi_symbol){each->name, {.type = fyi_with_new_spaces(t, each->term.type)}};
        end = &(*end)->next;
    }
    return instance;
}

static const char *declare_parameters(fyi_translator *t, const fyi_instance *instance) {
    fyi_draft list = {0};
    for (const fyi_symbol *each = instance->parameters; each; each = each->next) {
        const char *name = each->name ? fyi_local_name(t, each->name) : fyi_global_name(t, NULL);
        fyi_draft_add(t->reading, &list, ", %s", fyi_spell(t, each->term.type, name));
        fyi_term term = fyi_referent(t, each->term.type, name);
        term.space = term.space ? term.space : t->spaces[FYI_IN_PRIVATE];
        if (each->name)
            fyi_declare(t, (fyi_symbol){each->name, term});
    }
    return fyi_draft_text(&list);
}

/* The function in hand, once its body has been read. */
static void write_function(fyi_translator *t, const char *marker, const char *parameters) {
    const fyi_instance *instance = t->frame.instance;
    bool is_kernel = strcmp(instance->name, "fy_main") == 0;
    fyi_ctype result = instance->result;
    result.is_const = false;
    bool keeps_result = t->frame.is_masked && result.sort != FYI_C_VOID;
    fyi_draft top = {0};
    if (instance->takes_mask)
        parameters = FYI_TEXT(t, ", int fy_off%s", parameters);
    else if (t->frame.is_masked)
        fyi_draft_add(t->reading, &top, "int fy_off = 0;");
    if (instance->uses_shared && !is_kernel)
        parameters = FYI_TEXT(t, ", __local struct fy_shared *fy_shared%s", parameters);
    else if (instance->uses_shared)
        fyi_draft_add(t->reading, &top, "__local struct fy_shared fy_shared[1];");
    if (keeps_result)
        fyi_draft_add(t->reading, &top, "%s = {0};", fyi_spell(t, result, "fy_returned"));
    const char *head =
        FYI_TEXT(t, "%s(%s)", instance->name, parameters[0] ? parameters + 2 : "void");
    fyi_draft_add(t->reading, &t->functions, "%s%s %s {%s%s%s}", marker,
                  is_kernel ? "__kernel" : "FY_FUNCTION", fyi_spell(t, result, head),
                  fyi_draft_text(&top), t->frame.out.data,
                  keeps_result ? "return fy_returned;" : "");
}

void fyi_write_instance(fyi_translator *t, const fyi_symbol *symbol, fyi_instance *instance) {
    fyi_function *function = symbol->function;
    if (function->is_open)
        fyi_refuse_construct(t, FYI_TEXT(t, "recursion (%s)", symbol->name->text));
    instance = instance ? instance : new_instance(t, symbol);
    const fyi_frame caller = t->frame;
    const fyi_lexeme *place = t->place;
    t->frame = (fyi_frame){function->body, .instance = instance, .function = symbol};
    t->place = symbol->name->part ? symbol->name : place;
    const char *marker = fyi_line_marker(t);
    const char *parameters = declare_parameters(t, instance);
    bool is_helper = place && strcmp(place->part, "generated") != 0;
    t->frame.is_masked = instance->takes_mask || fyi_may_pass_barrier(t, function->body, is_helper);
    function->is_open = true;
    fyi_read_statement(t);
    function->is_open = false;
    write_function(t, marker, parameters);
    t->frame = caller;
    t->place = place;
}

static bool same_spaces(const fyi_ctype *a, const fyi_ctype *b) {
    for (; a && b; a = a->target, b = b->target)
        if (fyi_root_space(a->space) != fyi_root_space(b->space))
            return false;
    return true;
}

/* `wanted`, once it is written, or an earlier instance that is the same. */
static const fyi_instance *instance_like(fyi_translator *t, const fyi_symbol *symbol,
                                         fyi_instance *wanted) {
    for (const fyi_instance *each = symbol->function->instances; each; each = each->next) {
        const fyi_symbol *a = each->parameters;
        for (const fyi_symbol *b = wanted->parameters;
             a && b && same_spaces(&a->term.type, &b->term.type); b = b->next)
            a = a->next;
        if (!a && each->takes_mask == wanted->takes_mask)
            return each;
    }
    if (symbol->function->body) {
        wanted->name = fyi_global_name(t, symbol->name);
        fyi_write_instance(t, symbol, wanted);
    }
    wanted->next = symbol->function->instances;
    return symbol->function->instances = wanted;
}

static _Noreturn void refuse_arguments(fyi_translator *t, const char *name, int count,
                                       const fyi_term *arguments) {
    fyi_draft types = {0};
    for (int i = 0; i < count; i++)
        fyi_draft_add(t->reading, &types, "%s%s%s", i ? ", " : "",
                      arguments[i].type.is_const ? "const " : "",
                      fyi_ctype_name(arguments[i].type));
    FYI_REFUSE(t, "no form of %s takes (%s)", name, fyi_draft_text(&types));
}

/* A call that sleeping threads make too is a statement of its own, before the one in hand. */
static fyi_term call_of(fyi_translator *t, const fyi_instance *instance, const char *arguments) {
    arguments = FYI_TEXT(t, "%s%s%s", instance->uses_shared ? ", fy_shared" : "",
                         instance->takes_mask ? ", fy_off ? -1 : 0" : "", arguments);
    const char *text = FYI_TEXT(t, "%s(%s)", instance->name, arguments[0] ? arguments + 2 : "");
    if (t->frame.instance)
        t->frame.instance->uses_shared |= instance->uses_shared;
    if (instance->takes_mask && instance->result.sort == FYI_C_VOID) {
        FYI_WRITE(t, "%s;", text);
        text = "((void)0)";
    } else if (instance->takes_mask) {
        const char *name = fyi_global_name(t, NULL);
        FYI_WRITE(t, "%s = %s;", fyi_spell(t, instance->result, name), text);
        text = name;
    }
    return fyi_referent(t, instance->result, text);
}

fyi_term fyi_call_function(fyi_translator *t, const char *name, const fyi_symbol *overloads,
                           int count, const fyi_term *arguments) {
    const fyi_symbol *symbol = fyi_resolve(t, overloads, count, arguments);
    if (!symbol)
        refuse_arguments(t, name, count, arguments);
    fyi_instance *wanted = new_instance(t, symbol);
    wanted->takes_mask = fyi_has_sleepers(t) && fyi_function_waits(t, symbol);
    fyi_draft list = {0};
    for (fyi_symbol *each = wanted->parameters; each; each = each->next, arguments++) {
        fyi_ctype *type = &each->term.type;
        const char *text = type->sort == FYI_C_REFERENCE
                               ? fyi_bind_reference(t, type, *arguments)
                               : fyi_convert_term(t, *arguments, *type, false).text;
        const char *kept = wanted->takes_mask ? fyi_global_name(t, NULL) : text;
        if (wanted->takes_mask)
            FYI_WRITE(t, "%s", fyi_set_while_awake(t, *type, kept, text));
        fyi_draft_add(t->reading, &list, ", %s", kept);
    }
    return call_of(t, instance_like(t, symbol, wanted), fyi_draft_text(&list));
}

bool fyi_call_stand_in(fyi_translator *t, const char *name, int count, const fyi_term *arguments,
                       fyi_term *result) {
    const fyi_symbol *overloads = fyi_global_symbol(t, name);
    if (!t->frame.function || !t->frame.function->name->part ||
        !fyi_resolve(t, overloads, count, arguments))
        return false;
    *result = fyi_call_function(t, name, overloads, count, arguments);
    return true;
}
