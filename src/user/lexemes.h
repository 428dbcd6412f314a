/* A user's text as a list of tokens, and what the passes over that list share. */
#ifndef FYI_USER_LEXEMES_H
#define FYI_USER_LEXEMES_H

#include "user/definition.h"

#include <setjmp.h>
#include <string.h>

/* One for each spelling. */
typedef struct fyi_spelling {
    const char *text;
    struct fyi_user_macro *macro;
    struct fyi_symbol *symbol; /* at file scope */
    const void *varies_in;     /* the function in which each thread has its own value for it */
    struct fyi_spelling *next;
} fyi_spelling;

/* A list from fyi_preprocess ends with a lexeme whose text is empty, and which follows itself. A
 * pragma is one lexeme. */
typedef struct fyi_lexeme {
    const char *text;
    fyi_spelling *spelling;
    const char *part; /* what messages call its text; NULL within Ferry's library */
    int line;
    bool starts_line;
    bool follows_space;
    bool is_final;                 /* a macro's name that is not to be expanded */
    struct fyi_user_macro *closes; /* it only marks the end of this macro's text */
    struct fyi_lexeme *next;
} fyi_lexeme;

/* An #if on a macro of the device's compiler is for that compiler to decide. Ferry reads the text
 * once for each way that such conditions can turn out. */
typedef struct fyi_guesses {
    unsigned answers; /* a bit for each condition, in the order met */
    int count;
    fyi_text premise; /* what was assumed, each with `&&` before it */
} fyi_guesses;

/* Owns all that is allocated for one text, so a failure just jumps out. */
typedef struct fyi_reading {
    const char *name; /* the kernel's */
    struct fyi_allotment *allotments;
    size_t bytes;
    int depth;
    fyi_guesses *guesses; /* NULL if the compiler's macros count as undefined */
    fyi_spelling *spellings[1024];
    jmp_buf escape;
} fyi_reading;

fy_status fyi_read(const char *name, void (*work)(fyi_reading *reading, void *context),
                   void *context);

/* Ends the reading with FY_ERR_COMPILE. The place may be NULL. */
_Noreturn void fyi_refuse(fyi_reading *reading, const fyi_lexeme *place, const char *format, ...)
    FYI_PRINTF(3);

/* Bounds a recursion. Decrement `depth` on the way out. */
void fyi_descend(fyi_reading *reading, const fyi_lexeme *place);

/* Zeroed. */
void *fyi_allot(fyi_reading *reading, size_t bytes);
const char *fyi_format(fyi_reading *reading, const char *format, ...) FYI_PRINTF(2);

/* A growing string, whose `data` is NULL while it is empty. */
typedef struct fyi_draft {
    char *data;
    size_t length;
    size_t capacity;
} fyi_draft;

void fyi_draft_add(fyi_reading *reading, fyi_draft *draft, const char *format, ...) FYI_PRINTF(3);

static inline const char *fyi_draft_text(const fyi_draft *draft) {
    return draft->data ? draft->data : "";
}

fyi_spelling *fyi_spelling_of(fyi_reading *reading, const char *text, size_t length);

/* Ends with NULL. */
fyi_lexeme *fyi_lex(fyi_reading *reading, const char *text);

static inline fyi_token fyi_token_of(const fyi_lexeme *lexeme) {
    return (fyi_token){lexeme ? lexeme->text : "", lexeme ? strlen(lexeme->text) : 0};
}

/* Whether it is in a list separated by spaces. NULL is in none. */
static inline bool fyi_is(const fyi_lexeme *lexeme, const char *list) {
    return lexeme && fyi_token_is(fyi_token_of(lexeme), list);
}

static inline bool fyi_is_name(const fyi_lexeme *lexeme) {
    return lexeme && fyi_token_is_word(fyi_token_of(lexeme)) &&
           !fyi_token_is_number(fyi_token_of(lexeme));
}

/* What follows the bracket that closes this one, or the end. */
fyi_lexeme *fyi_after_brackets(fyi_lexeme *open);

/* Carries out the directives and expands the macros. All before the first #line is library. */
fyi_lexeme *fyi_preprocess(fyi_reading *reading, const char *text);

/* The expanded condition of an #if. */
bool fyi_condition_holds(fyi_reading *reading, const fyi_lexeme *place, const fyi_lexeme *first);

/* How tightly a binary operator binds, from 1 for `||`; 0 for any other lexeme. */
int fyi_precedence(const fyi_lexeme *lexeme);

/* These give the text for a backend's compiler. */
const char *fyi_to_opencl(fyi_reading *reading, fyi_lexeme *first, bool has_fp64, bool has_grid);
const char *fyi_to_cuda(fyi_reading *reading, fyi_lexeme *first);

#endif
