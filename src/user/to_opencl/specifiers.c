/* Reading types: specifiers, structs, enums and declarators. */
#include "user/to_opencl/translator.h"

#define NUMBER_WORDS "void bool _Bool char short int long float double signed unsigned auto"
#define IGNORED_WORDS                                                                         \
    "inline __inline __inline__ __forceinline__ __noinline__ __device__ __host__ __global__ " \
    "register __restrict __restrict__ restrict FY_RESTRICT FY_FUNCTION FY_SLOW_FUNCTION FY_KERNEL"
#define SPACE_WORDS \
    "FY_GLOBAL __global FY_LOCAL FY_SHARED __local __shared__ __constant __constant__"
#define ATTRIBUTE_WORDS "__attribute__ __align__ alignas FY_ALIGNED __launch_bounds__"
#define OTHER_WORDS "const constexpr volatile static extern typedef struct union enum __private"

static bool is_complex(const fyi_lexeme *at) {
    return fyi_is(at, "complex") && fyi_is(at->next, "<") && fyi_is(at->next->next->next, "> >>");
}

/* OpenCL's spaces without their underscores, which in CUDA are names like any other. */
static bool is_bare_space(const fyi_translator *t, const fyi_lexeme *at) {
    if (!fyi_is(at, "global local constant private") || !fyi_is_name(at->next))
        return false;
    const fyi_symbol *symbol = fyi_symbol_named(t, at->spelling);
    return !symbol || !symbol->is_type;
}

bool fyi_begins_type(const fyi_translator *t, fyi_lexeme *at) {
    if (is_bare_space(t, at))
        return true;
    at = fyi_after_namespaces(at);
    const fyi_symbol *symbol = fyi_symbol_named(t, at->spelling);
    if (symbol)
        return symbol->is_type;
    return is_complex(at) || fyi_is(at, NUMBER_WORDS " " IGNORED_WORDS " " SPACE_WORDS
                                                     " " ATTRIBUTE_WORDS " " OTHER_WORDS);
}

void fyi_close_angle(fyi_translator *t) {
    if (!fyi_sees(t, ">>")) {
        fyi_expect(t, ">");
        return;
    }
    /* The list may be read again, so it stays as it is. */
    fyi_lexeme *second = fyi_allot(t->reading, sizeof *second);
    *second = *t->frame.at;
    second->text = ">";
    t->frame.at = second;
}

/* Only those that change a layout are kept. */
static const char *read_attributes(fyi_translator *t, const char *text) {
    while (fyi_sees(t, ATTRIBUTE_WORDS)) {
        const fyi_lexeme *word = fyi_advance(t);
        if (fyi_is(word, "__align__ alignas FY_ALIGNED")) {
            fyi_expect(t, "(");
            text =
                FYI_TEXT(t, "%s __attribute__((aligned(%s)))", text, fyi_read_assignment(t).text);
            fyi_expect(t, ")");
            continue;
        }
        const char *own = "__attribute__";
        bool shapes = false;
        for (const fyi_lexeme *end = fyi_after_brackets(t->frame.at); t->frame.at != end;) {
            shapes |= fyi_sees(t, "aligned packed __aligned__ __packed__");
            own = FYI_TEXT(t, "%s %s", own, fyi_advance(t)->text);
        }
        text = shapes ? FYI_TEXT(t, "%s %s", text, own) : text;
    }
    return text;
}

static void read_members(fyi_translator *t, fyi_struct *layout) {
    fyi_symbol **end = &layout->members;
    while (!fyi_accept(t, "}")) {
        bool has_no_tag = fyi_sees(t, "struct union") && fyi_is(t->frame.at->next, "{");
        fyi_specifiers specifiers = fyi_read_specifiers(t);
        bool is_unnamed = has_no_tag && specifiers.type.layout && fyi_sees(t, ";");
        do {
            fyi_symbol *member = *end = fyi_allot(t->reading, sizeof *member);
            *member = fyi_read_declarator(t, &specifiers);
            if (fyi_sees(t, "( = ~") || specifiers.is_static || specifiers.is_typedef)
                fyi_refuse_construct(t, "a class (a struct with member functions, static members "
                                        "or default values)");
            if (fyi_sees(t, ":"))
                fyi_refuse_construct(t, "a bit field");
            if (!member->name && !is_unnamed)
                fyi_refuse_syntax(t, "a member's name");
            if (member->term.type.sort == FYI_C_REFERENCE)
                fyi_refuse_construct(t, "a member that is a reference");
            member->term.text =
                is_unnamed ? fyi_global_name(t, NULL) : fyi_local_name(t, member->name);
            member->attributes = specifiers.attributes;
            end = &member->next;
        } while (fyi_accept(t, ","));
        fyi_expect(t, ";");
    }
    layout->is_complete = true;
}

/* As in C++, a tag is a type's name. */
static fyi_ctype read_struct(fyi_translator *t) {
    const char *keyword = fyi_advance(t)->text;
    const char *attributes = read_attributes(t, "");
    const fyi_lexeme *tag = fyi_is_name(t->frame.at) ? fyi_advance(t) : NULL;
    if (fyi_sees(t, ":"))
        fyi_refuse_construct(t, "a class (a struct with a base)");
    const fyi_symbol *known = tag ? fyi_symbol_named(t, tag->spelling) : NULL;
    fyi_struct *layout = known && known->is_type ? known->term.type.layout : NULL;
    if (!layout || (layout->is_complete && fyi_sees(t, "{"))) {
        layout = fyi_allot(t->reading, sizeof *layout);
        layout->name = tag ? tag->text : keyword;
        layout->is_written = layout->is_complex = fyi_is(tag, "fy_c64_t fy_c128_t");
        layout->text = layout->is_complex ? layout->name
                                          : FYI_TEXT(t, "%s %s", keyword, fyi_global_name(t, tag));
        if (tag)
            fyi_declare(t, (fyi_symbol){tag, {.type = {FYI_C_STRUCT, .layout = layout}}, true});
    }
    if (fyi_accept(t, "{")) {
        read_members(t, layout);
        layout->attributes = read_attributes(t, attributes);
    }
    return (fyi_ctype){FYI_C_STRUCT, .layout = layout};
}

static fyi_ctype read_enum(fyi_translator *t) {
    fyi_advance(t);
    if (fyi_sees(t, "class struct") || fyi_sees(t, ":") || fyi_is(t->frame.at->next, ":"))
        fyi_refuse_construct(t, "an enum class, or an enum with a base type,");
    const fyi_ctype type = {FYI_C_INT};
    if (fyi_is_name(t->frame.at))
        fyi_declare(t, (fyi_symbol){fyi_advance(t), {.type = type}, true});
    if (!fyi_accept(t, "{"))
        return type;
    for (const char *value = "0"; !fyi_accept(t, "}");) {
        if (!fyi_is_name(t->frame.at))
            fyi_refuse_syntax(t, "a name");
        const char *marker = fyi_line_marker(t);
        const fyi_lexeme *name = fyi_advance(t);
        fyi_term given = {value, type};
        if (fyi_accept(t, "="))
            given = fyi_read_assignment(t);
        const char *text = fyi_global_name(t, name);
        fyi_draft_add(t->reading, &t->declarations, "%senum { %s = %s };", marker, text,
                      given.text);
        fyi_declare(t, (fyi_symbol){name, {text, fyi_common_ctype(given.type, type), NULL, true}});
        value = FYI_TEXT(t, "%s + 1", text);
        if (!fyi_sees(t, "}"))
            fyi_expect(t, ",");
    }
    return type;
}

static fyi_ctype read_complex(fyi_translator *t) {
    fyi_advance(t);
    fyi_advance(t);
    fyi_ctype part = fyi_read_type_name(t);
    fyi_close_angle(t);
    if (part.sort != FYI_C_FLOAT && part.sort != FYI_C_DOUBLE)
        fyi_refuse_construct(t, FYI_TEXT(t, "complex<%s>", fyi_ctype_name(part)));
    fyi_spell(t, part, "");
    return fyi_global_symbol(t, part.sort == FYI_C_FLOAT ? "fy_c64_t" : "fy_c128_t")->term.type;
}

/* `so_far` is what the earlier words of the type came to. `long double` is double on a GPU. */
static fyi_sort with_word(fyi_sort so_far, const fyi_lexeme *word) {
    static const char *const words[] = {
        [FYI_C_VOID] = "void",     [FYI_C_BOOL] = "bool _Bool", [FYI_C_CHAR] = "char",
        [FYI_C_SHORT] = "short",   [FYI_C_LONG] = "long",       [FYI_C_FLOAT] = "float",
        [FYI_C_DOUBLE] = "double", [FYI_C_AUTO] = "auto"};
    for (size_t sort = 0; sort < FYI_COUNT(words); sort++)
        if (words[sort] && fyi_is(word, words[sort]))
            return so_far == FYI_C_DOUBLE ? so_far : (fyi_sort)sort;
    return so_far ? so_far : FYI_C_INT;
}

static fyi_ctype qualified(fyi_translator *t, fyi_ctype type, fyi_ctype qualifiers) {
    if (type.sort == FYI_C_ARRAY)
        type.target = fyi_derive(t, type.sort, qualified(t, *type.target, qualifiers), NULL).target;
    type.is_const |= qualifiers.is_const;
    type.is_volatile |= qualifiers.is_volatile;
    return type;
}

/* A type that is no keyword. False if there is none. */
static bool read_named_type(fyi_translator *t, fyi_ctype *type) {
    fyi_lexeme *at = fyi_after_namespaces(t->frame.at);
    const fyi_symbol *symbol = fyi_symbol_named(t, at->spelling);
    if (is_complex(at) || fyi_is(at, "struct union enum")) {
        t->frame.at = at;
        *type = is_complex(at)       ? read_complex(t)
                : fyi_is(at, "enum") ? read_enum(t)
                                     : read_struct(t);
        return true;
    }
    if (!symbol || !symbol->is_type)
        return false;
    t->frame.at = at;
    fyi_advance(t);
    *type = symbol->term.type;
    return true;
}

/* `private` is what a variable is anyway, and a pointer so marked may lead anywhere. */
static fyi_space *space_named(const fyi_translator *t, const fyi_lexeme *word) {
    if (fyi_is(word, "private"))
        return NULL;
    return t->spaces[fyi_is(word, "FY_GLOBAL __global global")          ? FYI_IN_GLOBAL
                     : fyi_is(word, "__constant __constant__ constant") ? FYI_IN_CONSTANT
                                                                        : FYI_IN_SHARED];
}

fyi_specifiers fyi_read_specifiers(fyi_translator *t) {
    fyi_descend(t->reading, t->place);
    fyi_specifiers s = {.attributes = ""};
    fyi_ctype qualifiers = {0};
    bool has_type = false;
    bool is_unsigned = false;
    for (;; fyi_advance(t)) {
        s.attributes = read_attributes(t, s.attributes);
        if (!has_type && (has_type = read_named_type(t, &s.type)))
            s.attributes = read_attributes(t, s.attributes);
        if (fyi_sees(t, NUMBER_WORDS)) {
            s.type.sort = with_word(s.type.sort, t->frame.at);
            has_type = true;
        } else if (fyi_sees(t, SPACE_WORDS) || is_bare_space(t, t->frame.at)) {
            s.space = space_named(t, t->frame.at);
            t->has_cuda_shared |= fyi_sees(t, "__shared__");
            s.is_placed |= fyi_sees(t, "__shared__ __constant__ FY_SHARED");
        } else if (!fyi_sees(t, IGNORED_WORDS " " OTHER_WORDS) ||
                   fyi_sees(t, "struct union enum")) {
            break;
        }
        is_unsigned |= fyi_sees(t, "unsigned");
        qualifiers.is_const |= fyi_sees(t, "const constexpr");
        qualifiers.is_volatile |= fyi_sees(t, "volatile");
        s.is_typedef |= fyi_sees(t, "typedef");
        s.is_static |= fyi_sees(t, "static");
        s.is_extern |= fyi_sees(t, "extern");
    }
    if (!has_type)
        fyi_refuse_syntax(t, "a type");
    if (is_unsigned && s.type.sort >= FYI_C_CHAR && s.type.sort <= FYI_C_LONG)
        s.type.sort++;
    s.type = qualified(t, s.type, qualifiers);
    t->reading->depth--;
    return s;
}

static fyi_ctype read_lengths(fyi_translator *t, fyi_ctype element) {
    if (!fyi_accept(t, "["))
        return element;
    fyi_descend(t->reading, t->place);
    const char *length = fyi_sees(t, "]") ? "" : fyi_read_assignment(t).text;
    fyi_expect(t, "]");
    fyi_ctype array = fyi_derive(t, FYI_C_ARRAY, read_lengths(t, element), NULL);
    array.text = length;
    array.is_const = element.is_const;
    t->reading->depth--;
    return array;
}

/* An operator's name is one lexeme, such as "operator +". */
static const fyi_lexeme *read_name(fyi_translator *t) {
    if (!fyi_is_name(t->frame.at))
        return NULL;
    if (!fyi_sees(t, "operator"))
        return fyi_advance(t);
    fyi_lexeme *name = fyi_allot(t->reading, sizeof *name);
    *name = *fyi_advance(t);
    if (fyi_sees(t, "( [") || fyi_is_name(t->frame.at))
        fyi_refuse_construct(t, "a class (a struct with member functions)");
    name->text = FYI_TEXT(t, "operator %s", fyi_advance(t)->text);
    name->spelling = fyi_spelling_of(t->reading, name->text, strlen(name->text));
    return name;
}

/* `space` is that which the text gives to the first pointer's target, which uses it up. */
static fyi_symbol read_around(fyi_translator *t, fyi_ctype type, fyi_space **space) {
    while (fyi_sees(t, "* &")) {
        fyi_sort sort = fyi_is(fyi_advance(t), "*") ? FYI_C_POINTER : FYI_C_REFERENCE;
        type = fyi_derive(t, sort, type, *space ? *space : fyi_new_space(t));
        *space = NULL;
        while (fyi_sees(t, "const volatile __restrict __restrict__ restrict FY_RESTRICT"))
            type.is_const |= fyi_is(fyi_advance(t), "const");
    }
    if (!fyi_sees(t, "(") || !fyi_is(t->frame.at->next, "* &")) {
        const fyi_lexeme *name = read_name(t);
        return (fyi_symbol){name, {.type = read_lengths(t, type)}};
    }
    fyi_lexeme *inner = t->frame.at->next;
    t->frame.at = fyi_after_brackets(t->frame.at);
    if (fyi_sees(t, "("))
        fyi_refuse_construct(t, "a pointer to a function");
    type = read_lengths(t, type);
    fyi_lexeme *after = t->frame.at;
    t->frame.at = inner;
    fyi_descend(t->reading, t->place);
    fyi_symbol symbol = read_around(t, type, space);
    t->reading->depth--;
    fyi_expect(t, ")");
    t->frame.at = after;
    return symbol;
}

/* The symbol's space is the one that the text puts the variable itself in, if any. */
fyi_symbol fyi_read_declarator(fyi_translator *t, fyi_specifiers *specifiers) {
    fyi_space *space = specifiers->is_placed ? NULL : specifiers->space;
    fyi_symbol symbol = read_around(t, fyi_with_new_spaces(t, specifiers->type), &space);
    symbol.term.space = specifiers->is_placed ? specifiers->space : space;
    specifiers->attributes = read_attributes(t, specifiers->attributes);
    return symbol;
}

fyi_ctype fyi_read_type_name(fyi_translator *t) {
    fyi_specifiers specifiers = fyi_read_specifiers(t);
    fyi_symbol symbol = fyi_read_declarator(t, &specifiers);
    if (symbol.name)
        FYI_REFUSE(t, "expected only a type, without \"%s\"", symbol.name->text);
    return symbol.term.type;
}
