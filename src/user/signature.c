/* Finding a __global__ function's parameters. Little else is read, as the rest of the text may be
 * any C++ that a CUDA device can compile. */
#include "kernel/source.h"
#include "user/lexemes.h"

#include <stdio.h>

typedef struct search {
    fyi_reading *reading;
    fyi_lexeme *first;
    fyi_draft words; /* of the type in hand */
    int stars;
    bool is_const;
} search;

static void read_words(search *s, fyi_lexeme *at, const fyi_lexeme *end);

/* Reads the type that a typedef or a `using` before `use` gives that name. False if none does. */
static bool read_alias(search *s, const fyi_lexeme *use) {
    for (fyi_lexeme *at = s->first; at != use && at->text[0]; at = at->next) {
        if (!fyi_is(at, "typedef using"))
            continue;
        fyi_lexeme *last = at;
        while (last->next->text[0] && last->next != use && !fyi_is(last->next, "; {"))
            last = last->next;
        bool is_typedef = fyi_is(at, "typedef");
        if (fyi_is(last->next, ";") && (is_typedef ? last : at->next)->spelling == use->spelling &&
            (is_typedef || fyi_is(at->next->next, "="))) {
            read_words(s, is_typedef ? at->next : at->next->next->next,
                       is_typedef ? last : last->next);
            return true;
        }
    }
    return false;
}

static void read_words(search *s, fyi_lexeme *at, const fyi_lexeme *end) {
    fyi_descend(s->reading, at);
    int stars_before = s->stars;
    /* A type has one name at most. */
    for (bool is_named = false; at != end && at->text[0]; at = at->next) {
        if (fyi_is(at, "*"))
            s->stars++;
        else if (fyi_is(at, "const"))
            s->is_const |= s->stars == stars_before;
        else if (!is_named && fyi_is_name(at) && read_alias(s, at))
            is_named = true;
        else if (!fyi_is(at, FYI_WORDS_BESIDE_TYPES))
            fyi_draft_add(s->reading, &s->words, "%s%s", s->words.data ? " " : "", at->text);
    }
    s->reading->depth--;
}

/* Gives the comma or the bracket that follows. */
static fyi_lexeme *read_parameter(search *s, fyi_user_kernel *kernel, fyi_lexeme *first) {
    fyi_lexeme *name = first;
    while (name->text[0] && !fyi_is(name->next, ", ) [ ="))
        name = name->next;
    bool is_named =
        name != first && fyi_is_name(name) && !fyi_is(name, "int char short long float double");
    *s = (search){s->reading, s->first};
    /* In `const pointer_t p`, it is the pointer that is const. */
    bool has_star = false;
    for (const fyi_lexeme *at = first; at != name->next && at->text[0]; at = at->next)
        has_star |= fyi_is(at, "*");
    read_words(s, first, is_named ? name : name->next);
    fyi_lexeme *end = name->next;
    bool is_array = fyi_is(end, "[");
    while (end->text[0] && !fyi_is(end, ", )"))
        end = fyi_after_brackets(end);

    fyi_parameter *parameter = &kernel->parameters[kernel->count++];
    snprintf(parameter->name, sizeof parameter->name, "%s", is_named ? name->text : "a parameter");
    parameter->is_tensor = parameter->is_array = s->stars > 0 || is_array;
    parameter->is_const = parameter->is_tensor && s->is_const && (has_star || s->stars == 0);
    parameter->is_output = parameter->is_tensor && (!parameter->is_const || kernel->drops_const);
    const char *words = fyi_draft_text(&s->words);
    parameter->type.dtype = fyi_user_type_named(words);
    if (!parameter->is_tensor && (strcmp(words, "float2") == 0 || strcmp(words, "double2") == 0))
        parameter->type.dtype = words[0] == 'f' ? FY_C64 : FY_C128;
    if (s->stars + is_array > 1 || (!parameter->is_tensor && !parameter->type.dtype))
        fyi_refuse(s->reading, first, "%s is %s; a kernel takes numbers and pointers to data",
                   parameter->name,
                   parameter->is_tensor ? "a pointer to pointers"
                                        : fyi_format(s->reading, "a \"%s\"", words));
    return end;
}

/* The name, which the parameters follow. */
static fyi_lexeme *find_function(const search *s, const char *name) {
    fyi_draft others = {0};
    const fyi_lexeme *pattern = NULL;
    bool is_kernel = false;
    for (fyi_lexeme *at = s->first; at->text[0]; at = at->next) {
        pattern = fyi_is(at, "template") ? at : fyi_is(at, "; { }") ? NULL : pattern;
        is_kernel = fyi_is(at, "__global__") || (is_kernel && !fyi_is(at, "; { }"));
        while (fyi_is(at, "__launch_bounds__ __attribute__"))
            at = fyi_after_brackets(at->next);
        if (!is_kernel || !fyi_is_name(at) || !fyi_is(at->next, "("))
            continue;
        is_kernel = false;
        if (strcmp(at->text, name) != 0)
            fyi_draft_add(s->reading, &others, "%s%s", others.data ? ", " : "; it has ", at->text);
        else if (pattern)
            fyi_refuse(s->reading, pattern, "the kernel is a template; write it for one type");
        else if (fyi_is(fyi_after_brackets(at->next), "{"))
            return at;
    }
    fyi_refuse(s->reading, NULL, "the text defines no __global__ function of this name%s",
               fyi_draft_text(&others));
}

typedef struct request {
    fyi_user_kernel *kernel;
    const char *text;
} request;

static void read_signature(fyi_reading *reading, void *context) {
    const request *r = context;
    fyi_user_kernel *kernel = r->kernel;
    search s = {reading, fyi_preprocess(reading, r->text)};
    fyi_lexeme *name = find_function(&s, kernel->name);
    fyi_lexeme *at = name->next;
    if (fyi_is(at->next, ")") || (fyi_is(at->next, "void") && fyi_is(at->next->next, ")")))
        fyi_refuse(reading, name, "the kernel has no parameters, and so no results");
    for (; fyi_is(at, "( ,"); at = read_parameter(&s, kernel, at->next))
        if (kernel->count == FYI_MAX_PARAMETERS)
            fyi_refuse(reading, at, "a kernel takes at most %d parameters", FYI_MAX_PARAMETERS);
}

fy_status fyi_user_read_signature(fyi_user_kernel *kernel) {
    fyi_text text = {0};
    fyi_text_add(&text, "#define FY_CUDA 1\n#define FY_FP64 1\n" FYI_CUDA_MACROS, 600);
    fyi_source_include(&text, "user/macros.h");
    fyi_text_add(&text, "\n#line 1 \"%s.preamble\"\n%s\n\n#line 1 \"%s\"\n%s\n", kernel->name,
                 kernel->preamble.data, kernel->name, kernel->body.data);
    fy_status status = text.failed
                           ? FY_ERR_MEMORY
                           : fyi_read(kernel->name, read_signature, &(request){kernel, text.data});
    fyi_text_free(&text);
    return status;
}
