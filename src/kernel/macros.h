/* What is known of a source's macros at one place in it, and of the conditions that test them. */
#ifndef FYI_KERNEL_MACROS_H
#define FYI_KERNEL_MACROS_H

#include "base/base.h"

#include <string.h>

/* A piece of a source. */
typedef struct fyi_piece {
    const char *at;
    const char *end;
} fyi_piece;

typedef enum fyi_answer {
    FYI_NO,
    FYI_YES,
    FYI_UNKNOWN
} fyi_answer;

typedef struct fyi_macro {
    fyi_piece name;
    fyi_piece rest; /* the parameters, if any, and the body */
    fyi_answer defined;
    const struct fyi_macro *next;
} fyi_macro;

/* Start from zeros and the options. */
typedef struct fyi_macros {
    const char *options; /* the compiler's, which may define more */
    const fyi_macro *buckets[512];
} fyi_macros;

static inline bool fyi_is_word_character(char c) {
    return (unsigned)((c | 32) - 'a') < 26 || (unsigned)(c - '0') < 10 || c == '_';
}

static inline size_t fyi_piece_length(fyi_piece piece) {
    return (size_t)(piece.end - piece.at);
}

static inline uint32_t fyi_hash_more(uint32_t hash, char c) {
    return (hash + (unsigned char)c + 1) * 0x9e3779b1u;
}

bool fyi_piece_is(fyi_piece piece, const char *text);

/* Takes the next word, number or operator off the front. It is empty at the end. */
fyi_piece fyi_take_token(fyi_piece *text);

/* Records a #define or an #undef. The record must last as long as the table. */
void fyi_macros_note(fyi_macros *macros, fyi_macro *macro);

/* The last record of a name, or NULL. */
const fyi_macro *fyi_macros_find(const fyi_macros *macros, fyi_piece name);

/* A name that the source has not mentioned may be the driver's, unless it begins with FY_. */
fyi_answer fyi_macros_define(const fyi_macros *macros, fyi_piece name);

/* The suffix that kernels/type.h puts on names; empty if it is not known. */
fyi_piece fyi_macros_type(const fyi_macros *macros);

/* The condition of an #if. */
fyi_answer fyi_macros_test(const fyi_macros *macros, fyi_piece condition);

#endif
