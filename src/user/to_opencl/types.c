/* Types, address spaces, and conversions. */
#include "user/to_opencl/translator.h"

static const char *const sort_names[] = {
    "an unknown type", "void",      "bool",        "char",     "uchar",  "short",
    "ushort",          "int",       "uint",        "long",     "ulong",  "float",
    "double",          "a pointer", "a reference", "an array", "struct", "auto"};

fyi_space *fyi_new_space(fyi_translator *t) {
    fyi_space *space = fyi_allot(t->reading, sizeof *space);
    *space =
        (fyi_space){t->newest_space ? t->newest_space->number + 1 : 0, .older = t->newest_space};
    return t->newest_space = space;
}

fyi_space *fyi_root_space(fyi_space *space) {
    while (space && space->same)
        space = space->same;
    return space;
}

fyi_ctype fyi_derive(fyi_translator *t, fyi_sort sort, fyi_ctype target, fyi_space *space) {
    int depth = 0;
    for (const fyi_ctype *each = &target; each; each = each->target)
        if (++depth > 16)
            FYI_REFUSE(t, "the type is nested too deeply");
    fyi_ctype *kept = fyi_allot(t->reading, sizeof *kept);
    *kept = target;
    return (fyi_ctype){sort, .target = kept, .space = space};
}

/* Spaces that the text spells out stay. */
fyi_ctype fyi_with_new_spaces(fyi_translator *t, fyi_ctype type) {
    if (type.target)
        type.target = fyi_derive(t, type.sort, fyi_with_new_spaces(t, *type.target), NULL).target;
    if (type.space && type.space->number >= FYI_REAL_SPACES)
        type.space = fyi_new_space(t);
    return type;
}

void fyi_join_spaces(fyi_translator *t, fyi_ctype a, fyi_ctype b) {
    static const char *const names[] = {"private", "global", "shared", "constant"};
    fyi_space *first = fyi_root_space(a.space);
    fyi_space *second = fyi_root_space(b.space);
    if (first && second && first != second) {
        if (first->number < FYI_REAL_SPACES && second->number < FYI_REAL_SPACES)
            fyi_refuse_construct(t, FYI_TEXT(t, "one pointer into both %s and %s memory",
                                             names[first->number], names[second->number]));
        if (first->number < second->number)
            second->same = first;
        else
            first->same = second;
    }
    if (a.target && b.target)
        fyi_join_spaces(t, *a.target, *b.target);
}

/* Qualifiers, lengths and spaces aside. */
bool fyi_same_ctype(fyi_ctype a, fyi_ctype b) {
    return a.sort == b.sort && a.layout == b.layout &&
           (!a.target || fyi_same_ctype(*a.target, *b.target));
}

fyi_ctype fyi_common_ctype(fyi_ctype a, fyi_ctype b) {
    if (!fyi_c_is_number(a) || !fyi_c_is_number(b))
        return (fyi_ctype){FYI_C_UNKNOWN};
    return (fyi_ctype){(fyi_sort)fyi_max(fyi_max(a.sort, b.sort), FYI_C_INT)};
}

const char *fyi_ctype_name(fyi_ctype type) {
    return type.layout ? type.layout->name : sort_names[type.sort];
}

/* Only the structs that are used reach the compiler. */
static void write_struct(fyi_translator *t, fyi_struct *layout) {
    if (layout->is_written || !layout->is_complete)
        return;
    layout->is_written = true;
    fyi_descend(t->reading, t->place);
    fyi_draft members = {0};
    for (const fyi_symbol *each = layout->members; each; each = each->next)
        fyi_draft_add(t->reading, &members, "%s%s; ",
                      fyi_spell(t, each->term.type, each->term.text), each->attributes);
    t->reading->depth--;
    fyi_draft_add(t->reading, &t->declarations, "\n%s { %s} %s;", layout->text,
                  fyi_draft_text(&members), layout->attributes);
}

static const char *base_text(fyi_translator *t, fyi_ctype type) {
    if (type.layout) {
        write_struct(t, type.layout);
        return type.layout->text;
    }
    if (type.sort == FYI_C_DOUBLE && !t->has_fp64)
        FYI_REFUSE(t, "the type double needs fp64, which the device lacks; use float");
    if (type.sort == FYI_C_AUTO || (type.sort == FYI_C_UNKNOWN && !type.text))
        FYI_REFUSE(t, "the type cannot be deduced here; name it");
    return type.sort == FYI_C_UNKNOWN ? type.text : sort_names[type.sort];
}

/* `space` is that of the thing declared, with a blank after it, or else empty. */
static const char *spell_in(fyi_translator *t, fyi_ctype type, const char *space,
                            const char *name) {
    if (type.sort == FYI_C_ARRAY)
        return spell_in(t, *type.target, space,
                        FYI_TEXT(t, name[0] == '*' ? "(%s)[%s]" : "%s[%s]", name, type.text));
    const char *qualifiers = FYI_TEXT(t, "%s%s%s", space, type.is_const ? "const " : "",
                                      type.is_volatile ? "volatile " : "");
    if (!type.target)
        return FYI_TEXT(t, "%s%s %s", qualifiers, base_text(t, type), name);
    if (!type.space)
        return spell_in(t, *type.target, "", name);
    type.space->is_spelled = true;
    return spell_in(t, *type.target, FYI_TEXT(t, "FY_SPACE_%d ", type.space->number),
                    FYI_TEXT(t, "*%s%s", qualifiers, name));
}

const char *fyi_spell(fyi_translator *t, fyi_ctype type, const char *name) {
    return spell_in(t, type, "", name);
}

fyi_term fyi_read_term(fyi_translator *t, fyi_term x) {
    if (x.type.sort == FYI_C_ARRAY)
        x.type = fyi_derive(t, FYI_C_POINTER, *x.type.target,
                            x.space ? x.space : t->spaces[FYI_IN_PRIVATE]);
    x.type.is_const = x.type.is_volatile = false;
    x.space = NULL;
    x.variable = NULL;
    return x;
}

/* C would only warn of these, and a write through the result would go unseen. */
static void check_pointers(fyi_translator *t, fyi_ctype from, fyi_ctype to) {
    if (from.target->is_const && !to.target->is_const)
        FYI_REFUSE(t, "the pointer would lose its const");
    if (from.target->sort > FYI_C_VOID && to.target->sort > FYI_C_VOID &&
        !fyi_same_ctype(from, to) &&
        !(from.target->sort == FYI_C_BOOL && to.target->sort == FYI_C_UCHAR))
        FYI_REFUSE(t, "a pointer to %s does not convert to a pointer to %s",
                   fyi_ctype_name(*from.target), fyi_ctype_name(*to.target));
}

fyi_term fyi_convert_term(fyi_translator *t, fyi_term x, fyi_ctype type, bool is_cast) {
    x = fyi_read_term(t, x);
    type.is_const = type.is_volatile = false;
    bool is_known = x.type.sort != FYI_C_UNKNOWN && type.sort > FYI_C_VOID;
    if (is_known && type.layout != x.type.layout) {
        const fyi_symbol *converters = fyi_converters(t, type);
        if (!fyi_resolve(t, converters, 1, &x))
            FYI_REFUSE(t, "%s does not convert to %s", fyi_ctype_name(x.type),
                       fyi_ctype_name(type));
        x = fyi_call_function(t, "a conversion", converters, 1, &x);
    }
    if (x.type.sort >= FYI_C_FLOAT && fyi_c_is_number(x.type) && fyi_c_is_integer(type) &&
        !x.is_constant)
        fyi_call_stand_in(t, FYI_TEXT(t, "fy_saturated_%s", sort_names[type.sort]), 1, &x, &x);
    bool are_pointers = type.sort == FYI_C_POINTER && x.type.sort == FYI_C_POINTER;
    if (are_pointers && !is_cast)
        check_pointers(t, x.type, type);
    if (are_pointers)
        fyi_join_spaces(t, x.type, type);
    else if (type.sort == FYI_C_POINTER && fyi_c_is_number(x.type) && !x.is_constant)
        fyi_refuse_construct(t, "a pointer made from an integer");
    if (is_cast && !type.layout)
        x.text = FYI_TEXT(t, "((%s)(%s))", fyi_spell(t, type, ""), x.text);
    x.type = type;
    x.is_constant &= fyi_c_is_number(type);
    return x;
}
