/* The lines of a source form units: a macro, a function, the directives of a conditional that only
 * the compiler can decide, or anything else. Units without a name are kept. One with a name is kept
 * if the words of the kept ones can be joined to spell it, which is all that macros could do with
 * them, so none need be expanded. A conditional is kept if anything within it is. */
#include "kernel/prune.h"

#include "kernel/macros.h"

#include <stdlib.h>

#define MAX_CONDITIONALS 32
#define MAX_NAME 63
#define WORD_BITS 65536

typedef struct line {
    fyi_piece text;
    struct line *unit;   /* its first line, which alone has the fields after `next` */
    struct line *within; /* the unit of the conditional around it */
    struct line *next;   /* of the unit, in no order */
    fyi_piece name[3];   /* in parts, of which the later may be empty */
    fyi_macro macro;
    bool is_root;
    bool is_kept;
} line;

typedef struct conditional {
    line *unit;      /* NULL while its conditions have all been decided */
    bool is_settled; /* no later branch can be taken */
    bool is_skipped; /* the present branch */
    int brackets;    /* that were open at its start */
} conditional;

typedef struct pruner {
    fyi_macros macros;
    conditional open[MAX_CONDITIONALS];
    int depth;
    line *within;
    line *statement; /* the unit that is not finished yet */
    int brackets;
    bool ends_at_bracket; /* the statement is a macro that makes a function */
    /* The words of the kept lines, as two bits each. A word seen by mistake only keeps more. */
    uint8_t words[WORD_BITS / 8];
    size_t count;
    line lines[];
} pruner;

static bool has_bit(const pruner *p, uint32_t bit) {
    return p->words[bit % WORD_BITS / 8] >> bit % 8 & 1;
}

static void set_bit(pruner *p, uint32_t bit) {
    p->words[bit % WORD_BITS / 8] |= (uint8_t)(1 << bit % 8);
}

static void note_words(pruner *p, fyi_piece text) {
    for (const char *c = text.at; c < text.end; c++) {
        if (!fyi_is_word_character(*c))
            continue;
        uint32_t hash = 0;
        for (; c < text.end && fyi_is_word_character(*c); c++)
            hash = fyi_hash_more(hash, *c);
        set_bit(p, hash);
        set_bit(p, hash >> 16);
    }
}

static bool can_spell(const pruner *p, const fyi_piece *parts) {
    char name[MAX_NAME];
    size_t length = 0;
    for (int i = 0; i < 3; i++)
        for (const char *c = parts[i].at; c != parts[i].end; c++) {
            if (length == MAX_NAME)
                return true;
            name[length++] = *c;
        }
    uint64_t reached = 1;
    for (size_t from = 0; from < length; from++) {
        uint32_t hash = 0;
        for (size_t to = from; reached >> from & 1 && to < length; to++) {
            hash = fyi_hash_more(hash, name[to]);
            reached |= (uint64_t)(has_bit(p, hash >> 16) && has_bit(p, hash)) << (to + 1);
        }
    }
    return reached >> length & 1;
}

static void keep(pruner *p, line *unit) {
    if (!unit || unit->is_kept)
        return;
    unit->is_kept = true;
    for (const line *each = unit; each; each = each->next) {
        note_words(p, each->text);
        keep(p, each->within);
    }
}

/* To `unit`, or as the start of one if that is NULL. */
static line *add_line(pruner *p, fyi_piece text, line *unit) {
    line *added = &p->lines[p->count++];
    *added = (line){text, unit ? unit : added, p->within, unit ? unit->next : NULL};
    if (unit)
        unit->next = added;
    return added;
}

static bool is_macro(const pruner *p, fyi_piece word) {
    const fyi_macro *macro = fyi_macros_find(&p->macros, word);
    return macro && macro->defined != FYI_NO;
}

/* Finds the name in the head of a function: `name(`, `FY_NAME(name)(` or `FY_NAME(name##more)(`. */
static bool read_name(const pruner *p, fyi_piece head, fyi_piece *name) {
    fyi_piece token = fyi_take_token(&head);
    if (!fyi_piece_is(token, "FY_FUNCTION") && !fyi_piece_is(token, "FY_SLOW_FUNCTION"))
        return false;
    for (name[0] = token; token.at != token.end && *token.at != '('; token = fyi_take_token(&head))
        name[0] = token;
    if (fyi_piece_is(name[0], "FY_NAME")) {
        name[0] = fyi_take_token(&head);
        if (fyi_piece_is(fyi_take_token(&head), "##")) {
            name[1] = fyi_take_token(&head);
            fyi_take_token(&head);
        }
        name[2] = fyi_macros_type(&p->macros);
        token = fyi_take_token(&head);
        if (name[2].at == name[2].end || (token.at != token.end && *token.at != '('))
            return false;
    }
    return *name[0].at != '_' && fyi_is_word_character(*name[0].at) && !is_macro(p, name[0]);
}

/* A function may come from a macro whose first argument ends its name. */
static bool read_name_through_macro(pruner *p, fyi_piece head, fyi_piece *name) {
    const fyi_macro *macro = fyi_macros_find(&p->macros, fyi_take_token(&head));
    if (!macro || macro->defined != FYI_YES || *macro->rest.at != '(' || *head.at++ != '(')
        return false;
    fyi_piece body = {macro->rest.at + 1, macro->rest.end};
    fyi_piece parameter = fyi_take_token(&body);
    body.at = strchr(body.at, ')') + 1;
    const char *brace = memchr(body.at, '}', fyi_piece_length(body));
    if ((brace && brace + 1 != body.end) || !read_name(p, body, name))
        return false;
    fyi_piece *last = name[1].at ? &name[1] : &name[0];
    size_t length = fyi_piece_length(parameter);
    if (fyi_piece_length(*last) != length || memcmp(last->at, parameter.at, length) != 0)
        return false;
    *last = fyi_take_token(&head);
    p->ends_at_bracket = brace != NULL;
    return !is_macro(p, *last) && (*head.at == ',' || *head.at == ')');
}

static void read_code(pruner *p, fyi_piece text, const char *end) {
    line *unit = add_line(p, text, p->statement)->unit;
    if (!p->statement) {
        p->ends_at_bracket = false;
        fyi_piece head = {text.at, end};
        unit->is_root =
            !read_name(p, head, unit->name) && !read_name_through_macro(p, head, unit->name);
    }
    char last = 0;
    for (const char *c = text.at; c < text.end; c++) {
        /* What follows the end of a function on its line may be another. */
        unit->is_root |= p->brackets == 0 && (last == '}' || last == ';') && *c != ' ';
        p->brackets += (*c == '{' || *c == '(') - (*c == '}' || *c == ')');
        if (*c != ' ')
            last = *c;
    }
    bool ends = last == '}' || last == ';' || (last == ')' && p->ends_at_bracket);
    p->statement = ends && p->brackets == 0 ? NULL : unit;
    /* Another branch would have another end for it. */
    unit->is_root |= !p->statement && p->within != unit->within;
}

static fyi_answer test(const pruner *p, fyi_piece directive, fyi_piece rest) {
    if (fyi_piece_is(directive, "else"))
        return FYI_YES;
    if (fyi_piece_is(directive, "if") || fyi_piece_is(directive, "elif"))
        return fyi_macros_test(&p->macros, rest);
    fyi_answer defined = fyi_macros_define(&p->macros, fyi_take_token(&rest));
    if (defined == FYI_UNKNOWN || fyi_piece_is(directive, "ifdef"))
        return defined;
    return defined == FYI_YES ? FYI_NO : FYI_YES;
}

static void read_branch(pruner *p, fyi_piece text, fyi_piece directive, fyi_piece rest) {
    conditional *top = &p->open[p->depth];
    if (top->unit) {
        p->brackets = top->brackets;
        add_line(p, text, top->unit);
        return;
    }
    fyi_answer taken = top->is_settled ? FYI_NO : test(p, directive, rest);
    top->is_skipped = taken == FYI_NO;
    top->is_settled |= taken == FYI_YES;
    if (taken == FYI_UNKNOWN)
        p->within = top->unit = add_line(p, text, NULL);
}

static void read_macro(pruner *p, fyi_piece text, fyi_piece rest, bool defines) {
    line *unit = add_line(p, text, NULL);
    unit->name[0] = fyi_take_token(&rest);
    fyi_answer defined = defines ? FYI_YES : FYI_NO;
    unit->macro = (fyi_macro){unit->name[0], rest, p->within ? FYI_UNKNOWN : defined};
    fyi_macros_note(&p->macros, &unit->macro);
}

/* Fails if the conditionals do not nest. */
static bool read_line(pruner *p, fyi_piece text, const char *end) {
    fyi_piece rest = text;
    fyi_piece first = fyi_take_token(&rest);
    fyi_piece directive = fyi_piece_is(first, "#") ? fyi_take_token(&rest) : (fyi_piece){end, end};
    const conditional *top = &p->open[p->depth];
    bool is_long = fyi_piece_length(directive) >= 2;
    if (is_long && strncmp(directive.at, "if", 2) == 0) {
        if (++p->depth == MAX_CONDITIONALS)
            return false;
        p->open[p->depth] = (conditional){.is_settled = top->is_skipped, .brackets = p->brackets};
        read_branch(p, text, directive, rest);
    } else if (is_long && strncmp(directive.at, "el", 2) == 0) {
        read_branch(p, text, directive, rest);
        return p->depth > 0;
    } else if (fyi_piece_is(directive, "endif")) {
        if (top->unit)
            p->within = add_line(p, text, top->unit)->unit->within;
        return --p->depth >= 0;
    } else if (top->is_skipped || first.at == first.end) {
        return true;
    } else if (fyi_piece_is(directive, "define") || fyi_piece_is(directive, "undef")) {
        read_macro(p, text, rest, *directive.at == 'd');
    } else if (is_long) {
        add_line(p, text, p->statement)->is_root = !p->statement;
    } else {
        read_code(p, text, end);
    }
    return true;
}

static bool read_lines(pruner *p, fyi_piece source) {
    for (const char *at = source.at, *end; at < source.end; at = end + 1) {
        end = at;
        while (end < source.end && (*end != '\n' || (end > at && end[-1] == '\\')))
            end++;
        if (!read_line(p, (fyi_piece){at, end}, source.end))
            return false;
    }
    return p->depth == 0 && p->brackets == 0 && (!p->statement || p->statement->is_root);
}

/* Most uses come after their definitions, so going backwards takes few rounds. */
static void keep_what_is_used(pruner *p) {
    for (bool grew = true; grew;) {
        grew = false;
        for (line *each = p->lines + p->count; each-- != p->lines;)
            if (!each->is_kept &&
                (each->is_root || (each->name[0].at && can_spell(p, each->name)))) {
                keep(p, each);
                grew = true;
            }
    }
}

/* Moves the kept lines to `to`, and returns their end. */
static char *write_lines(const pruner *p, char *to) {
    for (const line *each = p->lines; each < p->lines + p->count; each++) {
        fyi_piece text = each->text;
        if (!each->unit->is_kept)
            continue;
        /* The branches before this one are gone. */
        fyi_piece rest = text;
        if (each == each->unit && *fyi_take_token(&rest).at == '#' &&
            fyi_piece_is(fyi_take_token(&rest), "elif")) {
            text.at = rest.at - 2;
            *to++ = '#';
        }
        memmove(to, text.at, fyi_piece_length(text) + 1);
        to += fyi_piece_length(text) + 1;
    }
    return to;
}

const char *fyi_source_users_part(const char *source) {
    const char *found = strstr(source, "\n#line ");
    return found ? found + 1 : NULL;
}

void fyi_source_prune(fyi_text *source, size_t start, const fy_device *device) {
    if (source->failed || source->length == start || source->data[source->length - 1] != '\n')
        return;
    const char *end = source->data + source->length;
    const char *users = fyi_source_users_part(source->data + start);
    fyi_piece own = {source->data + start, users ? users : end};
    size_t lines = 0;
    for (const char *c = own.at; c < own.end; c++)
        lines += *c == '\n';
    pruner *p = fyi_allocate_zeroed(1, sizeof *p + lines * sizeof(line));
    source->failed = !p;
    if (!p)
        return;
    const fyi_backend *backend = device->backend;
    p->macros.options = backend->compiler_options ? backend->compiler_options(device) : "";
    if (read_lines(p, own)) {
        note_words(p, (fyi_piece){own.end, end});
        keep_what_is_used(p);
        char *to = write_lines(p, source->data + start);
        memmove(to, own.end, (size_t)(end - own.end) + 1);
        source->length -= (size_t)(own.end - to);
    }
    free(p);
}
