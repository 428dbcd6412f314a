#include "user/lexemes.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* Macros can make a short text as long and as deep as they like. */
#define MAX_BYTES ((size_t)256 << 20)
#define MAX_DEPTH 200
#define ALLOTMENT_BYTES ((size_t)64 << 10)

typedef struct fyi_allotment {
    struct fyi_allotment *older;
    size_t left;
    uint64_t words[];
} fyi_allotment;

static bool completes(fyi_reading *reading, void (*work)(fyi_reading *, void *), void *context) {
    if (setjmp(reading->escape))
        return false;
    work(reading, context);
    return true;
}

fy_status fyi_read(const char *name, void (*work)(fyi_reading *reading, void *context),
                   void *context) {
    fyi_reading *reading = fyi_allocate_zeroed(1, sizeof *reading);
    if (!reading)
        return FY_ERR_MEMORY;
    reading->name = name;
    bool is_done = completes(reading, work, context);
    for (fyi_allotment *each = reading->allotments, *older; each; each = older) {
        older = each->older;
        free(each);
    }
    free(reading);
    return is_done ? FY_OK : fyi_last_failure();
}

void fyi_refuse(fyi_reading *reading, const fyi_lexeme *place, const char *format, ...) {
    char cause[512];
    va_list values;
    va_start(values, format);
    vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    if (place && place->part)
        fyi_set_error(FY_ERR_COMPILE, "%s: %s:%d: %s", reading->name, place->part, place->line,
                      cause);
    else
        fyi_set_error(FY_ERR_COMPILE, "%s: %s", reading->name, cause);
    longjmp(reading->escape, 1);
}

void fyi_descend(fyi_reading *reading, const fyi_lexeme *place) {
    if (++reading->depth > MAX_DEPTH)
        fyi_refuse(reading, place, "the text is nested too deeply");
}

void *fyi_allot(fyi_reading *reading, size_t bytes) {
    size_t words = bytes / sizeof(uint64_t) + 1;
    if ((reading->bytes += bytes) > MAX_BYTES)
        fyi_refuse(reading, NULL, "the text is too long once its macros are expanded");
    fyi_allotment *newest = reading->allotments;
    if (!newest || newest->left < words) {
        size_t room = words + ALLOTMENT_BYTES / sizeof(uint64_t);
        newest = fyi_allocate_zeroed(1, sizeof *newest + room * sizeof(uint64_t));
        if (!newest)
            longjmp(reading->escape, 1);
        newest->older = reading->allotments;
        newest->left = room;
        reading->allotments = newest;
    }
    return &newest->words[newest->left -= words];
}

static void add(fyi_reading *reading, fyi_draft *draft, const char *format, va_list values) {
    va_list again;
    va_copy(again, values);
    size_t length = (size_t)vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (!draft->data || draft->length + length >= draft->capacity) {
        draft->capacity = 2 * draft->length + length + 1;
        draft->data =
            memcpy(fyi_allot(reading, draft->capacity), fyi_draft_text(draft), draft->length);
    }
    vsnprintf(draft->data + draft->length, length + 1, format, values);
    draft->length += length;
}

void fyi_draft_add(fyi_reading *reading, fyi_draft *draft, const char *format, ...) {
    va_list values;
    va_start(values, format);
    add(reading, draft, format, values);
    va_end(values);
}

const char *fyi_format(fyi_reading *reading, const char *format, ...) {
    fyi_draft draft = {0};
    va_list values;
    va_start(values, format);
    add(reading, &draft, format, values);
    va_end(values);
    return draft.data;
}

fyi_spelling *fyi_spelling_of(fyi_reading *reading, const char *text, size_t length) {
    size_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = (hash * 31 + (unsigned char)text[i]) % FYI_COUNT(reading->spellings);
    for (fyi_spelling *each = reading->spellings[hash]; each; each = each->next)
        if (strncmp(each->text, text, length) == 0 && !each->text[length])
            return each;
    fyi_spelling *made = fyi_allot(reading, sizeof *made);
    made->text = memcpy(fyi_allot(reading, length + 1), text, length);
    made->next = reading->spellings[hash];
    return reading->spellings[hash] = made;
}

fyi_lexeme *fyi_lex(fyi_reading *reading, const char *text) {
    fyi_lexeme *first = NULL;
    fyi_lexeme **end = &first;
    int line = 1;
    const char *previous_end = text;
    for (fyi_token token = fyi_token_first(text); token.length > 0; token = fyi_token_next(token)) {
        for (; text < token.text; text++)
            line += *text == '\n';
        fyi_spelling *spelling = fyi_spelling_of(reading, token.text, token.length);
        *end = fyi_allot(reading, sizeof **end);
        **end = (fyi_lexeme){spelling->text, spelling, .line = line,
                             .starts_line = token.starts_line || end == &first,
                             .follows_space = token.text > previous_end};
        previous_end = token.text + token.length;
        end = &(*end)->next;
    }
    return first;
}

fyi_lexeme *fyi_after_brackets(fyi_lexeme *open) {
    int depth = 0;
    do {
        depth += fyi_is(open, "( [ {") - fyi_is(open, ") ] }");
        open = open->next;
    } while (depth > 0 && open->text[0]);
    return open;
}

int fyi_precedence(const fyi_lexeme *lexeme) {
    static const char *const levels[] = {"||",    "&&",        "|",     "^",   "&",
                                         "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
    for (size_t i = 0; i < FYI_COUNT(levels); i++)
        if (fyi_is(lexeme, levels[i]))
            return (int)i + 1;
    return 0;
}
