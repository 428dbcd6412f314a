/* Primary expressions and their suffixes. */
#include "user/to_opencl/translator.h"

#include <ctype.h>
#include <stdlib.h>

/* How the library names a function of the driver's that it also overloads. */
#define DRIVER_PREFIX "fy_driver_"

/* Without fp64 a double literal is a float, unless that has no such magnitude. The locale must not
 * matter, so this counts digits. */
static bool fits_float(const char *text) {
    if (strpbrk(text, "xX"))
        return !strpbrk(text, "pP") || labs(strtol(strpbrk(text, "pP") + 1, NULL, 10)) < 128;
    long point = (long)strcspn(text, ".eE");
    long first = (long)strcspn(text, "123456789eE");
    const char *exponent = strpbrk(text, "eE");
    long power = exponent ? (long)fyi_max(-9999, fyi_min(strtol(exponent + 1, NULL, 10), 9999)) : 0;
    power += point - first - (first < point);
    return !isdigit((unsigned char)text[first]) ||
           (power >= -45 && power + (text[first] > '3') <= 38);
}

static fyi_term real_literal(fyi_translator *t, const char *text) {
    int length = (int)strlen(text);
    if (strchr("fF", text[length - 1]))
        return (fyi_term){text, {FYI_C_FLOAT}, NULL, true};
    length -= strchr("lL", text[length - 1]) != NULL;
    if (!t->has_fp64 && !fits_float(text))
        FYI_REFUSE(t, "%s needs fp64, which the device lacks", text);
    return (fyi_term){FYI_TEXT(t, "%.*s%s", length, text, t->has_fp64 ? "" : "f"),
                      {t->has_fp64 ? FYI_C_DOUBLE : FYI_C_FLOAT},
                      NULL,
                      true};
}

static fyi_term number_literal(fyi_translator *t, const char *written) {
    char *text = fyi_allot(t->reading, strlen(written) + 1);
    for (char *end = text; *written; written++)
        if (*written != '\'')
            *end++ = *written;
    if (strpbrk(text, strpbrk(text, "xX") ? ".pP" : ".eE"))
        return real_literal(t, text);
    char *suffix;
    bool is_binary = text[0] == '0' && (text[1] | ' ') == 'b';
    unsigned long long value =
        is_binary ? strtoull(text + 2, &suffix, 2) : strtoull(text, &suffix, 0);
    if (suffix[strspn(suffix, "uUlL")])
        FYI_REFUSE(t, "%s is not a number", text);
    bool is_unsigned = strpbrk(suffix, "uU");
    bool is_long = strpbrk(suffix, "lL") ||
                   value > (is_unsigned || text[0] == '0' ? UINT32_MAX : (uint32_t)INT32_MAX);
    is_unsigned |= value > (is_long ? (uint64_t)INT64_MAX : INT32_MAX);
    return (fyi_term){FYI_TEXT(t, "%llu%s%s", value, is_unsigned ? "U" : "", is_long ? "L" : ""),
                      {(fyi_sort)((is_long ? FYI_C_LONG : FYI_C_INT) + is_unsigned)},
                      NULL,
                      true};
}

static fyi_term *read_arguments(fyi_translator *t, int *count) {
    int room = 1;
    for (fyi_lexeme *at = t->frame.at, *end = fyi_after_brackets(at); at != end; at = at->next)
        room += fyi_is(at, ",");
    fyi_term *arguments = fyi_allot(t->reading, (size_t)room * sizeof *arguments);
    fyi_expect(t, "(");
    for (*count = 0; *count < room && !fyi_sees(t, ")"); ++*count) {
        if (*count > 0)
            fyi_expect(t, ",");
        arguments[*count] = fyi_read_assignment(t);
    }
    fyi_expect(t, ")");
    return arguments;
}

static fyi_term call_of_driver(fyi_translator *t, const char *name, int count,
                               const fyi_term *arguments) {
    fyi_draft list = {0};
    for (int i = 0; i < count; i++)
        fyi_draft_add(t->reading, &list, "%s%s", i ? ", " : "", arguments[i].text);
    return (fyi_term){FYI_TEXT(t, "%s(%s)", name, fyi_draft_text(&list))};
}

fyi_term fyi_cast_term(fyi_translator *t, fyi_term x, fyi_ctype type) {
    if (type.sort != FYI_C_REFERENCE)
        return fyi_convert_term(t, x, type, true);
    if (!x.space)
        FYI_REFUSE(t, "a cast to a reference needs something with an address");
    type.space = x.space;
    return fyi_referent(t, type, FYI_TEXT(t, "(%s)&(%s)", fyi_spell(t, type, ""), x.text));
}

fyi_term fyi_read_construction(fyi_translator *t, fyi_ctype type) {
    if (fyi_sees(t, "{"))
        return fyi_convert_term(t, fyi_read_value(t, type), type, true);
    int count;
    const fyi_term *arguments = read_arguments(t, &count);
    if (count == 0)
        return (fyi_term){
            FYI_TEXT(t, type.layout ? "((%s){0})" : "((%s)0)", fyi_spell(t, type, "")), type};
    if (count == 1)
        return fyi_cast_term(t, arguments[0], type);
    return fyi_call_function(t, fyi_ctype_name(type), fyi_converters(t, type), count, arguments);
}

static _Noreturn void refuse_without_grid(fyi_translator *t) {
    FYI_REFUSE(t, "threads' places and barriers need a grid, which only a raw kernel has");
}

/* `threadIdx` and its like, which a text may also hide with variables of its own. */
static fyi_term place_named(fyi_translator *t, const char *name) {
    if (!t->has_grid)
        refuse_without_grid(t);
    return fyi_call_function(t, name, fyi_global_symbol(t, FYI_TEXT(t, "fy_%s", name)), 0, NULL);
}

static fyi_term read_call(fyi_translator *t, const fyi_symbol *symbol) {
    const char *name = symbol->name->text;
    if (fyi_sees(t, "<<"))
        fyi_refuse_construct(t, "a launch from a kernel (dynamic parallelism)");
    if (!fyi_sees(t, "("))
        fyi_refuse_construct(t, FYI_TEXT(t, "a pointer to a function, or a template (%s),", name));
    if (!t->has_grid && fyi_is(symbol->name, "fy_synchronize"))
        refuse_without_grid(t);
    int count;
    const fyi_term *arguments = read_arguments(t, &count);
    const fyi_space *space =
        count > 0 ? fyi_root_space(fyi_read_term(t, arguments[0]).type.space) : NULL;
    if (!symbol->name->part && strncmp(name, "atomic", strlen("atomic")) == 0 &&
        (space == t->spaces[FYI_IN_PRIVATE] || space == t->spaces[FYI_IN_CONSTANT]))
        fyi_refuse_construct(t, FYI_TEXT(t, "%s outside a tensor and shared memory", name));
    bool are_integers = true;
    for (int i = 0; i < count; i++) {
        are_integers &= fyi_c_is_integer(arguments[i].type);
        if (arguments[i].type.sort != FYI_C_UNKNOWN || !symbol->next || !symbol->next->function)
            continue;
        if (symbol->name->part && symbol->next->function->body)
            FYI_REFUSE(t, "the type of argument %d of %s is unknown; cast it", i + 1, name);
        if (!symbol->name->part)
            return call_of_driver(t, name, count, arguments);
    }
    if (count == 2 && !symbol->name->part && fyi_is(symbol->name, "sincos"))
        return call_of_driver(t, name, count, arguments); /* OpenCL's form, not CUDA's */
    if (are_integers && !t->has_fp64 && !symbol->name->part && strcmp(name, "pow") == 0)
        FYI_REFUSE(t, "pow of integers is a double, and the device lacks fp64; use powf");
    return fyi_call_function(t, name, symbol, count, arguments);
}

static fyi_term read_name(fyi_translator *t) {
    fyi_check_portable(t);
    const fyi_lexeme *name = fyi_advance(t);
    const fyi_symbol *symbol = fyi_symbol_named(t, name->spelling);
    if (fyi_sees(t, "::"))
        fyi_refuse_construct(t, FYI_TEXT(t, "a namespace or a class (%s::)", name->text));
    if (!symbol && fyi_sees(t, "<") && fyi_begins_type(t, t->frame.at->next) &&
        fyi_is(t->frame.at->next->next, "> >> , *"))
        fyi_refuse_construct(t, FYI_TEXT(t, "a template (%s)", name->text));
    if (!symbol && fyi_is_name(t->frame.at))
        FYI_REFUSE(t, "\"%s\" is not a type", name->text);
    if (!symbol && fyi_is(name, FYI_PLACES))
        return place_named(t, name->text);
    if (symbol && symbol->function)
        return read_call(t, symbol);
    if (symbol) {
        fyi_term x = symbol->term;
        if (t->frame.instance)
            t->frame.instance->uses_shared |= symbol->is_shared;
        return symbol->constant ? (fyi_term){symbol->constant, x.type, x.space, true, x.text} : x;
    }
    /* The compiler may find fault with it, so it stands on its own line. */
    const char *text = name->text;
    text += strncmp(text, DRIVER_PREFIX, strlen(DRIVER_PREFIX)) == 0 ? strlen(DRIVER_PREFIX) : 0;
    for (int most = 100; name->part && t->frame.line < name->line && most > 0; most--) {
        text = FYI_TEXT(t, "\n%s", text);
        t->frame.line++;
    }
    return (fyi_term){text};
}

static fyi_term read_named_cast(fyi_translator *t) {
    fyi_expect(t, "<");
    fyi_ctype type = fyi_read_type_name(t);
    fyi_close_angle(t);
    fyi_expect(t, "(");
    fyi_term x = fyi_read_expression(t);
    fyi_expect(t, ")");
    return fyi_cast_term(t, x, type);
}

static fyi_term read_primary(fyi_translator *t) {
    const char *text = t->frame.at->text;
    if (fyi_token_is_number(fyi_token_of(t->frame.at)))
        return number_literal(t, fyi_advance(t)->text);
    if (text[0] == '\'')
        return (fyi_term){fyi_advance(t)->text, {FYI_C_CHAR}, NULL, true};
    if (text[0] == '"') {
        for (text = ""; t->frame.at->text[0] == '"';)
            text = FYI_TEXT(t, "%s%s", text, fyi_advance(t)->text);
        return (fyi_term){text, fyi_derive(t, FYI_C_POINTER, (fyi_ctype){FYI_C_CHAR, true},
                                           t->spaces[FYI_IN_CONSTANT])};
    }
    if (fyi_accept(t, "true false nullptr"))
        return (fyi_term){text[0] == 't' ? "1" : "0", {FYI_C_BOOL}, NULL, true};
    if (fyi_accept(t, "static_cast reinterpret_cast const_cast"))
        return read_named_cast(t);
    if (fyi_accept(t, "(")) {
        fyi_term x = fyi_read_expression(t);
        fyi_expect(t, ")");
        x.text = FYI_TEXT(t, "(%s)", x.text);
        return x;
    }
    if (fyi_accept(t, "["))
        fyi_refuse_construct(t, "a lambda");
    if (fyi_begins_type(t, t->frame.at))
        return fyi_read_construction(t, fyi_read_specifiers(t).type);
    t->frame.at = fyi_after_namespaces(t->frame.at);
    if (!fyi_is_name(t->frame.at))
        fyi_refuse_syntax(t, "an expression");
    return read_name(t);
}

fyi_term fyi_dereference(fyi_translator *t, fyi_term pointer, const char *text) {
    fyi_ctype type = fyi_read_term(t, pointer).type;
    return type.target ? (fyi_term){text, *type.target, type.space} : (fyi_term){text};
}

/* Also within unnamed structs and unions. The term's text is the path to it, or else NULL. */
static fyi_term find_member(fyi_translator *t, const fyi_struct *layout, const char *name) {
    for (const fyi_symbol *each = layout->members; each; each = each->next) {
        if (each->name && strcmp(each->name->text, name) == 0)
            return each->term;
        fyi_term inner = each->name ? (fyi_term){0} : find_member(t, each->term.type.layout, name);
        if (inner.text)
            return (fyi_term){FYI_TEXT(t, "%s.%s", each->term.text, inner.text), inner.type};
    }
    return (fyi_term){0};
}

/* A complex number's parts answer to `real`, `real()` and cuComplex's `x` alike. */
static fyi_term read_member(fyi_translator *t, fyi_term whole) {
    if (!fyi_is_name(t->frame.at))
        fyi_refuse_syntax(t, "a member's name");
    const fyi_lexeme *name = fyi_advance(t);
    const fyi_struct *layout = whole.type.layout;
    if (!layout)
        return (fyi_term){FYI_TEXT(t, "%s.%s", whole.text, name->text)};
    fyi_spell(t, whole.type, "");
    const char *wanted = !layout->is_complex || !fyi_is(name, "x y") ? name->text
                         : fyi_is(name, "x")                         ? "real"
                                                                     : "imag";
    fyi_term x = find_member(t, layout, wanted);
    if (!x.text)
        FYI_REFUSE(t, "%s has no member \"%s\"", layout->name, name->text);
    x = (fyi_term){FYI_TEXT(t, "%s.%s", whole.text, x.text), x.type, whole.space};
    x.type.is_const |= whole.type.is_const;
    x.type.is_volatile |= whole.type.is_volatile;
    if (!layout->is_complex || !fyi_accept(t, "("))
        return x;
    if (!fyi_sees(t, ")"))
        x.text = FYI_TEXT(t, "(%s = %s)", x.text, fyi_read_initializer(t, x.type).text);
    fyi_expect(t, ")");
    return x;
}

static fyi_term read_subscript(fyi_translator *t, fyi_term x) {
    fyi_term index = fyi_read_expression(t);
    fyi_expect(t, "]");
    return fyi_dereference(t, index.type.target ? index : x,
                           FYI_TEXT(t, "%s[%s]", x.text, index.text));
}

fyi_term fyi_read_postfix(fyi_translator *t) {
    for (fyi_term x = read_primary(t);;) {
        if (fyi_accept(t, "[")) {
            x = read_subscript(t, x);
        } else if (fyi_accept(t, ".")) {
            x = read_member(t, x);
        } else if (fyi_accept(t, "->")) {
            x = read_member(t, fyi_dereference(t, x, FYI_TEXT(t, "(*%s)", x.text)));
        } else if (fyi_sees(t, "++ --")) {
            x = fyi_read_term(t, x);
            x.text = FYI_TEXT(t, "%s%s", x.text, fyi_advance(t)->text);
        } else if (fyi_sees(t, "(")) {
            int count;
            const fyi_term *arguments = read_arguments(t, &count);
            x = call_of_driver(t, x.text, count, arguments);
        } else {
            return x;
        }
    }
}
