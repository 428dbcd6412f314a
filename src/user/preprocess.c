/* C's preprocessor. Types and operands cannot be told until it has run, so Ferry does not leave it
 * to the device's compiler. What a macro gives has the line of its use. */
#include "user/lexemes.h"

#include <stdlib.h>

#define MAX_MACRO_PARAMETERS 64
#define MAX_GUESSES 8

/* All that these declare, and that Ferry has, is there without them. */
#define USUAL_HEADERS                                                                             \
    "assert.h cassert cfloat climits cmath complex cstddef cstdint cstdio cstdlib cuComplex.h "   \
    "cuda.h cuda/std/cmath cuda/std/complex cuda/std/cstdint cuda_fp16.h cuda_runtime.h "         \
    "cuda_runtime_api.h cupy/carray.cuh cupy/complex.cuh cupy/math_constants.h "                  \
    "device_functions.h device_launch_parameters.h float.h inttypes.h limits.h math.h "           \
    "math_constants.h math_functions.h pycuda-complex.hpp pycuda-helpers.hpp stdbool.h stddef.h " \
    "stdint.h stdio.h stdlib.h thrust/complex.h vector_functions.h vector_types.h"

typedef struct fyi_user_macro {
    fyi_lexeme *body;
    const fyi_spelling **parameters; /* NULL if it has no brackets */
    int count;
    bool is_variadic;
    bool is_expanding;
} macro;

typedef struct list {
    fyi_lexeme *first;
    fyi_lexeme *last;
} list;

typedef struct branch {
    const fyi_lexeme *place;
    bool is_taken;
    bool is_settled; /* no later branch can be taken */
    struct branch *outer;
} branch;

typedef struct preprocessor {
    fyi_reading *reading;
    list out;
    list waiting; /* since the last directive */
    branch *branch;
    const char *part;
    int line_shift;
} preprocessor;

static fyi_lexeme *append(fyi_reading *reading, list *to, const fyi_lexeme *lexeme) {
    fyi_lexeme *copy = fyi_allot(reading, sizeof *copy);
    *copy = *lexeme;
    copy->next = NULL;
    *(to->last ? &to->last->next : &to->first) = copy;
    return to->last = copy;
}

static void respell(fyi_reading *reading, fyi_lexeme *lexeme, const char *text) {
    lexeme->spelling = fyi_spelling_of(reading, text, strlen(text));
    lexeme->text = lexeme->spelling->text;
    lexeme->is_final = false;
}

static const char *joined(fyi_reading *reading, const fyi_lexeme *at, bool escapes) {
    fyi_draft text = {0};
    for (; at; at = at->next) {
        fyi_draft_add(reading, &text, "%s", at->follows_space && text.length ? " " : "");
        for (const char *c = at->text; *c; c++)
            fyi_draft_add(reading, &text, "%s%c", escapes && strchr("\"\\", *c) ? "\\" : "", *c);
    }
    return fyi_draft_text(&text);
}

/* Steps over the ends of macros, which may then be expanded again. */
static fyi_lexeme *peek(fyi_lexeme **input) {
    for (; *input && (*input)->closes; *input = (*input)->next)
        (*input)->closes->is_expanding = false;
    return *input;
}

static fyi_lexeme *take(fyi_lexeme **input) {
    fyi_lexeme *taken = peek(input);
    if (taken) {
        taken->is_final |= taken->spelling->macro && taken->spelling->macro->is_expanding;
        *input = taken->next;
    }
    return taken;
}

static list *read_arguments(fyi_reading *reading, const fyi_lexeme *name, fyi_lexeme **input) {
    const macro *m = name->spelling->macro;
    list *arguments = fyi_allot(reading, (size_t)(m->count + 1) * sizeof *arguments);
    int index = 0;
    take(input);
    for (int depth = 0; index <= m->count;) {
        const fyi_lexeme *at = take(input);
        if (!at)
            fyi_refuse(reading, name, "the arguments of the macro %s do not end", name->text);
        depth += fyi_is(at, "(") - fyi_is(at, ")");
        if (depth < 0)
            break;
        if (depth == 0 && fyi_is(at, ",") && !(m->is_variadic && index == m->count - 1))
            index++;
        else
            append(reading, &arguments[index], at);
    }
    int given = index + (m->count > 0 || arguments[0].first);
    if (given > m->count || given < m->count - m->is_variadic)
        fyi_refuse(reading, name, "the macro %s takes %d arguments", name->text, m->count);
    return arguments;
}

static const list *argument_named(const macro *m, const list *arguments, const fyi_lexeme *name) {
    for (int i = 0; i < m->count && m->parameters && name; i++)
        if (m->parameters[i] == name->spelling)
            return &arguments[i];
    return NULL;
}

/* `, ## __VA_ARGS__` with no such arguments. */
static bool drops_comma(const macro *m, const list *arguments, const fyi_lexeme *at) {
    const list *rest = m->is_variadic ? &arguments[m->count - 1] : NULL;
    return rest && !rest->first && fyi_is(at, ",") && fyi_is(at->next, "##") &&
           argument_named(m, arguments, at->next->next) == rest;
}

static void expand(fyi_reading *reading, fyi_lexeme *input, list *out);

static list substitute(fyi_reading *reading, const macro *m, const list *arguments) {
    list out = {0};
    bool pastes = false;
    bool has_left = false;
    for (const fyi_lexeme *at = m->body; at; at = at->next) {
        if (fyi_is(at, "##")) {
            pastes = true;
            continue;
        }
        if (drops_comma(m, arguments, at))
            continue;
        list piece = {0};
        const list *quoted = fyi_is(at, "#") ? argument_named(m, arguments, at->next) : NULL;
        const list *argument = argument_named(m, arguments, at);
        if (!argument)
            append(reading, &piece, at);
        if (quoted) {
            respell(reading, piece.first,
                    fyi_format(reading, "\"%s\"", joined(reading, quoted->first, true)));
            at = at->next;
        }
        for (const fyi_lexeme *each = argument ? argument->first : NULL; each; each = each->next)
            append(reading, &piece, each);
        fyi_lexeme *rest = piece.first;
        if (pastes && has_left && rest && out.last && !fyi_is(out.last, ",")) {
            respell(reading, out.last, fyi_format(reading, "%s%s", out.last->text, rest->text));
            rest = rest->next;
        }
        if (argument && !pastes && !fyi_is(at->next, "##"))
            expand(reading, rest, &out);
        else
            for (; rest; rest = rest->next)
                append(reading, &out, rest);
        has_left = piece.first || (pastes && has_left);
        pastes = false;
    }
    return out;
}

static void expand(fyi_reading *reading, fyi_lexeme *input, list *out) {
    fyi_descend(reading, input);
    for (fyi_lexeme *at; (at = take(&input));) {
        macro *m = at->is_final ? NULL : at->spelling->macro;
        if (!m || (m->parameters && !fyi_is(peek(&input), "("))) {
            fyi_lexeme *copy = append(reading, out, at);
            if (fyi_is(at, "__LINE__"))
                respell(reading, copy, fyi_format(reading, "%d", at->line));
            continue;
        }
        list text = substitute(reading, m, m->parameters ? read_arguments(reading, at, &input) : 0);
        for (fyi_lexeme *each = text.first; each; each = each->next) {
            each->part = at->part;
            each->line = at->line;
        }
        append(reading, &text, &(fyi_lexeme){.closes = m})->next = input;
        m->is_expanding = true;
        input = text.first;
    }
    reading->depth--;
}

static void define(fyi_reading *reading, const fyi_lexeme *name) {
    macro *m = name->spelling->macro = fyi_allot(reading, sizeof *m);
    fyi_lexeme *at = m->body = name->next;
    if (!fyi_is(at, "(") || at->follows_space)
        return;
    m->parameters = fyi_allot(reading, MAX_MACRO_PARAMETERS * sizeof *m->parameters);
    for (at = at->next; !fyi_is(at, ")"); at = fyi_is(at, ",") ? at->next : at) {
        if (m->is_variadic || m->count == MAX_MACRO_PARAMETERS ||
            !(fyi_is_name(at) || fyi_is(at, "...")))
            fyi_refuse(reading, name, "the parameters of the macro %s are malformed", name->text);
        m->parameters[m->count++] =
            fyi_is_name(at) ? at->spelling
                            : fyi_spelling_of(reading, "__VA_ARGS__", strlen("__VA_ARGS__"));
        at = fyi_is_name(at) ? at->next : at;
        m->is_variadic = fyi_is(at, "...");
        at = m->is_variadic ? at->next : at;
    }
    m->body = at->next;
}

/* Whether fp64 may be used is Ferry's to say. */
static bool is_compilers(const fyi_reading *reading, const fyi_lexeme *name) {
    static const char *const prefixes[] = {"__", "cl_", "cles_", "CL_", "FP_FAST_", "defined "};
    if (!reading->guesses || name->spelling->macro || fyi_is(name, "cl_khr_fp64"))
        return false;
    for (size_t i = 0; i < FYI_COUNT(prefixes); i++)
        if (strncmp(name->text, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

static bool guess(fyi_reading *reading, const fyi_lexeme *place, const char *condition) {
    fyi_guesses *guesses = reading->guesses;
    const char *outcomes[] = {fyi_format(reading, " && !(%s)", condition),
                              fyi_format(reading, " && !!(%s)", condition)};
    for (int i = 0; i < 2 && guesses->premise.data; i++)
        if (strstr(guesses->premise.data, outcomes[i]))
            return i;
    if (guesses->count == MAX_GUESSES)
        fyi_refuse(reading, place, "more than %d conditions depend on the compiler's own macros",
                   MAX_GUESSES);
    bool answer = guesses->answers >> guesses->count++ & 1;
    fyi_text_add(&guesses->premise, "%s", outcomes[answer]);
    return answer;
}

static bool holds(fyi_reading *reading, fyi_lexeme *word) {
    if (fyi_is(word, "else"))
        return true;
    if (fyi_is(word, "ifdef ifndef") && word->next) {
        bool is_defined =
            is_compilers(reading, word->next)
                ? guess(reading, word, fyi_format(reading, "defined %s", word->next->text))
                : word->next->spelling->macro != NULL;
        return is_defined == fyi_is(word, "ifdef");
    }
    for (fyi_lexeme *at = word->next; at; at = at->next) {
        if (!fyi_is(at, "defined"))
            continue;
        bool has_brackets = fyi_is(at->next, "(");
        const fyi_lexeme *name = has_brackets ? at->next->next : at->next;
        if (!fyi_is_name(name) || (has_brackets && !fyi_is(name->next, ")")))
            fyi_refuse(reading, word, "\"defined\" needs a name");
        respell(reading, at,
                is_compilers(reading, name) ? fyi_format(reading, "defined %s", name->text)
                : name->spelling->macro     ? "1"
                                            : "0");
        at->next = has_brackets ? name->next->next : name->next;
    }
    list condition = {0};
    expand(reading, word->next, &condition);
    for (fyi_lexeme *at = condition.first; at; at = at->next) {
        if (!is_compilers(reading, at))
            continue;
        for (at = condition.first; at; at = at->next)
            at->follows_space = true;
        return guess(reading, word, joined(reading, condition.first, false));
    }
    return fyi_condition_holds(reading, word, condition.first);
}

static bool is_skipping(const preprocessor *p) {
    return p->branch && !p->branch->is_taken;
}

static void change_branch(preprocessor *p, fyi_lexeme *word) {
    if (fyi_is(word, "if ifdef ifndef")) {
        branch *inner = fyi_allot(p->reading, sizeof *inner);
        *inner = (branch){word, .is_settled = is_skipping(p), .outer = p->branch};
        p->branch = inner;
    }
    if (!p->branch)
        fyi_refuse(p->reading, word, "#%s has no #if", word->text);
    if (fyi_is(word, "endif")) {
        p->branch = p->branch->outer;
        return;
    }
    p->branch->is_taken = !p->branch->is_settled && holds(p->reading, word);
    p->branch->is_settled |= p->branch->is_taken;
}

/* `text` has its quotes or angle brackets. */
static const char *unquoted(fyi_reading *reading, const char *text) {
    return strlen(text) < 2 ? "" : fyi_format(reading, "%.*s", (int)strlen(text) - 2, text + 1);
}

static void check_header(fyi_reading *reading, const fyi_lexeme *word) {
    const char *header = unquoted(reading, joined(reading, word->next, false));
    if (!fyi_token_is((fyi_token){header, strlen(header)}, USUAL_HEADERS))
        fyi_refuse(reading, word, "the header <%s>%s is not available", header,
                   strstr(header, "cooperative_groups") ? ", for cooperative groups," : "");
}

static void obey(preprocessor *p, fyi_lexeme *word) {
    fyi_reading *reading = p->reading;
    if (fyi_is(word, "define") && fyi_is_name(word->next)) {
        define(reading, word->next);
    } else if (fyi_is(word, "undef") && word->next) {
        word->next->spelling->macro = NULL;
    } else if (fyi_is(word, "include")) {
        check_header(reading, word);
    } else if (fyi_is(word, "line") && fyi_token_is_number(fyi_token_of(word->next))) {
        int next_line = (int)fyi_min(strtol(word->next->text, NULL, 10), 1 << 30);
        p->line_shift += next_line - word->line - 1;
        p->part = word->next->next ? unquoted(reading, word->next->next->text) : p->part;
    } else if (fyi_is(word, "pragma")) {
        list words = {fyi_is(word->next, "OPENCL") ? word->next : NULL};
        if (!words.first)
            expand(reading, word->next, &words);
        respell(reading, append(reading, &p->out, word),
                fyi_format(reading, "#pragma %s", joined(reading, words.first, false)));
    } else if (!fyi_is(word, "warning")) {
        fyi_refuse(reading, word, "#%s", joined(reading, word, false));
    }
}

fyi_lexeme *fyi_preprocess(fyi_reading *reading, const char *text) {
    preprocessor p = {reading};
    for (fyi_lexeme *at = fyi_lex(reading, text); at;) {
        bool is_directive = fyi_is(at, "#");
        list line = {0};
        do {
            at->part = p.part;
            at->line += p.line_shift;
            if (is_directive || !is_skipping(&p))
                append(reading, is_directive ? &line : &p.waiting, at);
            at = at->next;
        } while (at && !at->starts_line);
        if (is_directive || !at) {
            expand(reading, p.waiting.first, &p.out);
            p.waiting = (list){0};
        }
        fyi_lexeme *word = line.first ? line.first->next : NULL;
        if (!word)
            continue;
        if (fyi_is(word, "if ifdef ifndef elif else endif"))
            change_branch(&p, word);
        else if (!is_skipping(&p))
            obey(&p, word);
    }
    if (p.branch)
        fyi_refuse(reading, p.branch->place, "#%s has no #endif", p.branch->place->text);
    fyi_lexeme *end = append(reading, &p.out, p.out.last ? p.out.last : &(fyi_lexeme){0});
    respell(reading, end, "");
    end->next = end;
    return p.out.first;
}
