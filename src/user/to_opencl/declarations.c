/* Declarations of variables, types and functions, and the whole text as a list of those. */
#include "user/to_opencl/translator.h"

/* A constant's text stands for it wherever it is read, as C takes no variable for a length. */
#define MAX_CONSTANT_LENGTH 400

/* The functions that Ferry's own code calls, one of which ends the text. */
#define ENTRIES "fy_main fy_element fy_user_combine"

static fyi_term read_list(fyi_translator *t, fyi_ctype type) {
    fyi_draft text = {0};
    const fyi_symbol *member = type.layout ? type.layout->members : NULL;
    bool is_typed = true; /* until a designator, or braces that are left out */
    while (!fyi_accept(t, "}")) {
        for (; fyi_sees(t, ". ["); is_typed = false)
            for (bool is_done = false; !is_done && t->frame.at->text[0];) {
                is_done = fyi_sees(t, "=");
                const fyi_lexeme *piece = fyi_advance(t);
                fyi_draft_add(t->reading, &text, "%s", fyi_local_name(t, piece));
            }
        fyi_ctype wanted = !is_typed                  ? (fyi_ctype){FYI_C_UNKNOWN}
                           : type.sort == FYI_C_ARRAY ? *type.target
                           : member                   ? member->term.type
                                                      : (fyi_ctype){FYI_C_UNKNOWN};
        fyi_term x = fyi_sees(t, "{") ? fyi_read_initializer(t, wanted) : fyi_read_assignment(t);
        if (fyi_c_is_number(x.type) && wanted.layout && wanted.layout->is_complex)
            x.text = FYI_TEXT(t, "{%s, 0}", x.text);
        else if (wanted.sort == FYI_C_ARRAY || (wanted.layout && !x.type.layout))
            is_typed = x.text[0] == '{';
        else
            x = fyi_convert_term(t, x, wanted, false);
        /* A sleeping thread must read nothing and change nothing. */
        if (fyi_has_sleepers(t) && !x.is_constant && x.text[0] != '{' && x.text[0] != '"')
            x.text =
                FYI_TEXT(t, "fy_off ? %s : (%s)",
                         x.type.layout ? FYI_TEXT(t, "(%s){0}", x.type.layout->text) : "0", x.text);
        fyi_draft_add(t->reading, &text, "%s, ", x.text);
        member = member ? member->next : NULL;
        if (!fyi_sees(t, "}"))
            fyi_expect(t, ",");
    }
    return (fyi_term){FYI_TEXT(t, "{%s}", text.data ? text.data : "0"), type};
}

fyi_term fyi_read_initializer(fyi_translator *t, fyi_ctype type) {
    if (!fyi_accept(t, "{")) {
        fyi_term x = fyi_read_assignment(t);
        return type.sort == FYI_C_ARRAY ? x : fyi_convert_term(t, x, type, false);
    }
    fyi_descend(t->reading, t->place);
    fyi_term x = {"0", type, NULL, true};
    if (!fyi_c_is_number(type) && type.sort != FYI_C_POINTER) {
        x = read_list(t, type);
    } else if (!fyi_accept(t, "}")) {
        x = fyi_read_initializer(t, type);
        fyi_expect(t, "}");
    }
    t->reading->depth--;
    return x;
}

fyi_term fyi_read_value(fyi_translator *t, fyi_ctype type) {
    fyi_term x = fyi_read_initializer(t, type);
    if (x.text[0] == '{')
        x.text = FYI_TEXT(t, "((%s)%s)", fyi_spell(t, type, ""), x.text);
    return x;
}

static fyi_symbol *read_parameters(fyi_translator *t) {
    fyi_symbol *first = NULL;
    fyi_expect(t, "(");
    if (fyi_is(t->frame.at->next, ")"))
        fyi_accept(t, "void");
    for (fyi_symbol **end = &first; !fyi_accept(t, ")"); end = &(*end)->next) {
        if (first)
            fyi_expect(t, ",");
        fyi_specifiers specifiers = fyi_read_specifiers(t);
        fyi_symbol *parameter = *end = fyi_allot(t->reading, sizeof *parameter);
        *parameter = fyi_read_declarator(t, &specifiers);
        fyi_term *term = &parameter->term;
        if (term->type.sort == FYI_C_ARRAY)
            term->type = fyi_derive(t, FYI_C_POINTER, *term->type.target,
                                    term->space ? term->space : fyi_new_space(t));
        if (fyi_sees(t, "="))
            fyi_refuse_construct(t, "a default argument");
    }
    return first;
}

static bool same_parameters(const fyi_symbol *a, const fyi_symbol *b) {
    for (; a && b && fyi_same_ctype(a->term.type, b->term.type); a = a->next, b = b->next)
        if (a->term.type.target && a->term.type.target->is_const != b->term.type.target->is_const)
            return false;
    return !a && !b;
}

/* The newest of equal overloads wins, so the user's function replaces the library's. Gives whether
 * it had a body. */
static bool declare_function(fyi_translator *t, fyi_symbol symbol) {
    symbol.function = fyi_allot(t->reading, sizeof *symbol.function);
    symbol.function->parameters = read_parameters(t);
    fyi_accept(t, "noexcept");
    if (fyi_sees(t, "{")) {
        symbol.function->body = t->frame.at;
        t->frame.at = fyi_after_brackets(t->frame.at);
        if (!t->frame.at->text[0] && !fyi_is(symbol.name, ENTRIES))
            FYI_REFUSE(t, "a bracket in %s is never closed", symbol.name->text);
    }
    symbol.function->horizon = t->symbols + 1;
    const fyi_symbol *same = symbol.name->spelling->symbol;
    while (same && !(same->function &&
                     same_parameters(same->function->parameters, symbol.function->parameters)))
        same = same->next;
    if (same && !same->function->body && same->name->part)
        *same->function = *symbol.function;
    if (!same || symbol.function->body)
        fyi_declare(t, symbol);
    if (symbol.function->body && fyi_is(symbol.name, ENTRIES))
        fyi_write_instance(t, &symbol, NULL);
    return symbol.function->body != NULL;
}

/* OpenCL has local memory only at the top of a kernel, so all of it becomes one struct there. */
static void declare_shared(fyi_translator *t, fyi_symbol symbol, const fyi_specifiers *specifiers,
                           const char *marker) {
    if (!t->has_grid)
        FYI_REFUSE(t, "shared memory needs a grid, which only a raw kernel has");
    fyi_ctype type = symbol.term.type;
    if (specifiers->is_extern && type.sort == FYI_C_ARRAY) {
        fyi_ctype pointer = fyi_derive(t, FYI_C_POINTER, *type.target, symbol.term.space);
        symbol.term.text = FYI_TEXT(t, "((%s)fy_shared->fy_dynamic)", fyi_spell(t, pointer, ""));
        t->has_dynamic_shared = true;
    } else {
        const char *name = fyi_global_name(t, symbol.name);
        const char *member = fyi_spell(t, type, name);
        /* Programs read arrays of floats as float4. */
        fyi_draft_add(t->reading, &t->shared, "%s%s %s%s;", marker, member, specifiers->attributes,
                      type.sort == FYI_C_ARRAY ? " FY_ALIGNED(16)" : "");
        symbol.term.text = FYI_TEXT(t, "fy_shared->%s", name);
    }
    symbol.is_shared = true;
    fyi_declare(t, symbol);
}

/* Replaces the `auto` in a type. */
static fyi_ctype deduced(fyi_translator *t, fyi_ctype type, fyi_term x) {
    fyi_ctype found = fyi_read_term(t, x).type;
    if (type.sort == FYI_C_AUTO) {
        found.is_const = type.is_const;
        return found;
    }
    fyi_ctype target = type.sort == FYI_C_REFERENCE ? x.type : found.target ? *found.target : found;
    target.is_const |= type.target->is_const;
    return fyi_derive(t, type.sort, target, type.space);
}

/* The text is NULL if there is none. It may complete the symbol's type. */
static fyi_term read_first_value(fyi_translator *t, fyi_term *variable) {
    fyi_ctype *type = &variable->type;
    bool is_auto = (type->target ? type->target : type)->sort == FYI_C_AUTO;
    if (fyi_sees(t, "("))
        return fyi_read_construction(t, *type);
    if (!fyi_accept(t, "=") && !fyi_sees(t, "{"))
        return (fyi_term){type->layout && type->layout->is_complex ? "{0, 0}" : NULL};
    if (!is_auto && type->sort != FYI_C_REFERENCE)
        return fyi_read_initializer(t, *type);
    fyi_term x = fyi_read_assignment(t);
    *type = is_auto ? deduced(t, *type, x) : *type;
    if (type->sort == FYI_C_REFERENCE)
        return (fyi_term){fyi_bind_reference(t, type, x)};
    return fyi_convert_term(t, x, *type, false);
}

static void declare_variable(fyi_translator *t, fyi_symbol read, const fyi_specifiers *specifiers,
                             const char *marker) {
    bool is_global = !t->frame.instance || read.term.space == t->spaces[FYI_IN_CONSTANT];
    const char *name = is_global ? fyi_global_name(t, read.name) : fyi_local_name(t, read.name);
    read.term.text = name;
    read.term.space = t->spaces[is_global ? FYI_IN_CONSTANT : FYI_IN_PRIVATE];
    fyi_symbol *symbol = fyi_declare(t, read);
    fyi_term *variable = &symbol->term;
    fyi_term first = read_first_value(t, variable);
    if ((is_global && !first.text) ||
        (!is_global && specifiers->is_static && !variable->type.is_const))
        fyi_refuse_construct(
            t, FYI_TEXT(t, "a variable that outlives the kernel (%s)", read.name->text));
    if (fyi_has_sleepers(t) && !is_global && first.text && !first.is_constant &&
        variable->type.sort != FYI_C_ARRAY)
        FYI_WRITE(t, "%s%s", marker, fyi_set_while_awake(t, variable->type, name, first.text));
    else
        fyi_draft_add(t->reading, is_global ? &t->declarations : &t->frame.out, "%s%s%s%s%s%s;",
                      marker, is_global ? "__constant " : "", fyi_spell(t, variable->type, name),
                      specifiers->attributes, first.text ? " = " : "",
                      first.text ? first.text : "");
    if (variable->type.sort == FYI_C_REFERENCE) {
        *variable = fyi_referent(t, variable->type, name);
    } else if (first.is_constant && variable->type.is_const && fyi_c_is_number(variable->type) &&
               strlen(first.text) < MAX_CONSTANT_LENGTH) {
        symbol->constant = fyi_convert_term(t, first, variable->type, true).text;
    }
}

static void read_using(fyi_translator *t) {
    if (fyi_is_name(t->frame.at) && fyi_is(t->frame.at->next, "=")) {
        const fyi_lexeme *name = fyi_advance(t);
        fyi_advance(t);
        fyi_declare(t, (fyi_symbol){name, {.type = fyi_read_type_name(t)}, true});
    } else {
        fyi_accept(t, "namespace");
        if (!fyi_sees(t, "std thrust pycuda cuda"))
            fyi_refuse_syntax(t, "std, thrust or pycuda");
        t->frame.at = fyi_after_namespaces(t->frame.at);
        fyi_advance(t);
    }
    fyi_expect(t, ";");
}

void fyi_read_declaration(fyi_translator *t) {
    if (fyi_accept(t, "using")) {
        read_using(t);
        return;
    }
    fyi_specifiers specifiers = fyi_read_specifiers(t);
    for (bool is_first = true; !fyi_accept(t, ";"); is_first = false) {
        if (!is_first && !fyi_accept(t, ","))
            fyi_refuse_syntax(t, "\";\"");
        const char *marker = fyi_line_marker(t);
        fyi_symbol symbol = fyi_read_declarator(t, &specifiers);
        if (!symbol.name)
            fyi_refuse_syntax(t, "a name");
        if (fyi_sees(t, ":"))
            fyi_refuse_construct(t, "a range-based for");
        symbol.is_type = specifiers.is_typedef;
        bool is_function = fyi_sees(t, "(") && !t->frame.instance &&
                           (fyi_begins_type(t, t->frame.at->next) ||
                            fyi_is_name(t->frame.at->next) || fyi_is(t->frame.at->next, ")"));
        if (symbol.is_type)
            fyi_declare(t, symbol);
        else if (is_function && declare_function(t, symbol))
            return;
        else if (!is_function && symbol.term.space == t->spaces[FYI_IN_SHARED])
            declare_shared(t, symbol, &specifiers, marker);
        else if (!is_function)
            declare_variable(t, symbol, &specifiers, marker);
    }
}

static void read_file(fyi_translator *t) {
    for (int linkages = 0; t->frame.at->text[0];) {
        if (fyi_sees(t, "extern") && t->frame.at->next->text[0] == '"') {
            t->frame.at = t->frame.at->next->next;
            linkages += fyi_accept(t, "{");
        } else if (linkages > 0 && fyi_accept(t, "}")) {
            linkages--;
        } else if (fyi_accept(t, "fy_opaque")) {
            const fyi_lexeme *name = fyi_advance(t);
            fyi_declare(t, (fyi_symbol){name, {.type = {FYI_C_UNKNOWN, .text = name->text}}, true});
        } else if (fyi_sees(t, "; static_assert") || t->frame.at->text[0] == '#') {
            fyi_read_statement(t);
        } else {
            fyi_read_declaration(t);
        }
    }
    fyi_draft_add(t->reading, &t->declarations, "%s", fyi_draft_text(&t->frame.out));
}

const char *fyi_to_opencl(fyi_reading *reading, fyi_lexeme *first, bool has_fp64, bool has_grid) {
    static const char *const qualifiers[] = {"", "__global", "__local", "__constant"};
    fyi_translator t = {reading, has_fp64, has_grid, {first}};
    for (int i = 0; i < FYI_REAL_SPACES; i++)
        t.spaces[i] = fyi_new_space(&t);
    read_file(&t);
    fyi_draft out = {0};
    for (fyi_space *each = t.newest_space; each; each = each->older) {
        int root = fyi_root_space(each)->number;
        if (each->is_spelled)
            fyi_draft_add(reading, &out, "#define FY_SPACE_%d %s\n", each->number,
                          qualifiers[root < FYI_REAL_SPACES ? root : FYI_IN_PRIVATE]);
    }
    fyi_draft_add(reading, &out, "%s\n", fyi_draft_text(&t.declarations));
    if (t.has_votes)
        fyi_draft_add(reading, &t.shared, "\nint fy_vote;");
    if (t.shared.data || t.has_dynamic_shared)
        fyi_draft_add(reading, &out, "struct fy_shared {%s%s\n};\n", fyi_draft_text(&t.shared),
                      t.has_dynamic_shared ? "\nuint fy_dynamic[FY_DYNAMIC_WORDS] FY_ALIGNED(16);"
                                           : "");
    fyi_draft_add(reading, &out, "%s\n", fyi_draft_text(&t.functions));
    return out.data;
}
