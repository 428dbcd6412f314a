/* C's lexical rules, with C++'s `::`. */
#include "user/definition.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

/* Compilers take letters of any alphabet, in UTF-8. */
static bool is_word_character(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           (unsigned char)c > 127;
}

/* Of what an editor or a web page leaves in a text unseen; else 0. */
static size_t unseen_length(const char *at) {
    return strncmp(at, BYTE_ORDER_MARK, 3) == 0 ? 3 : strncmp(at, NO_BREAK_SPACE, 2) == 0 ? 2 : 0;
}

static bool continues_word(const char *at) {
    return is_word_character(*at) && unseen_length(at) == 0;
}

static bool begins_number(const char *at) {
    at += *at == '.';
    return *at >= '0' && *at <= '9';
}

/* The length of a backslash and the end of its line, which join two lines; else 0. */
static size_t splice_length(const char *at) {
    size_t length = *at == '\\' ? 1 + strspn(at + 1, " \t\r") : 0;
    return length > 0 && at[length] == '\n' ? length + 1 : 0;
}

static const char *skip_blanks(const char *at, bool *starts_line) {
    for (;;) {
        at += strspn(at, " \t\r\f\v");
        if (*at == '\n') {
            *starts_line = true;
            at++;
        } else if (splice_length(at) + unseen_length(at) > 0) {
            at += splice_length(at) + unseen_length(at);
        } else if (at[0] == '/' && at[1] == '/') {
            while (*at && *at != '\n')
                at += fyi_max((int64_t)splice_length(at), 1);
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            return at;
        }
    }
}

static size_t number_length(const char *at) {
    size_t length = 1;
    while (continues_word(at + length) || at[length] == '.' ||
           (at[length] == '\'' && continues_word(at + length + 1)) ||
           ((at[length] == '+' || at[length] == '-') && strchr("eEpP", at[length - 1])))
        length++;
    return length;
}

static size_t length_of(const char *at) {
    if (begins_number(at))
        return number_length(at);
    size_t length = 0;
    while (continues_word(at + length))
        length++;
    if (length > 0 || !*at)
        return length;
    if (*at == '"' || *at == '\'') {
        for (length = 1; at[length] && at[length] != *at && at[length] != '\n'; length++)
            length += at[length] == '\\' && at[length + 1];
        return length + (at[length] == *at);
    }
    if (strchr("<>", at[0]) && at[1] == at[0])
        return at[2] == '=' ? 3 : 2;
    if (strncmp(at, "...", 3) == 0)
        return 3;
    bool doubled = strchr("+-&|#:", at[0]) && at[1] == at[0];
    bool with_equals = strchr("+-*/%&|^<>=!", at[0]) && at[1] == '=';
    return doubled || with_equals || (at[0] == '-' && at[1] == '>') ? 2 : 1;
}

fyi_token fyi_token_first(const char *text) {
    bool starts_line = false;
    text = skip_blanks(text, &starts_line);
    return (fyi_token){text, length_of(text), starts_line};
}

fyi_token fyi_token_next(fyi_token token) {
    return fyi_token_first(token.text + token.length);
}

bool fyi_token_is_word(fyi_token token) {
    return token.length > 0 && is_word_character(token.text[0]);
}

bool fyi_token_is_number(fyi_token token) {
    return token.length > 0 && begins_number(token.text);
}

bool fyi_token_is(fyi_token token, const char *list) {
    while (*list) {
        size_t length = strcspn(list, " ");
        if (length == token.length && memcmp(list, token.text, length) == 0)
            return true;
        list += length + (list[length] == ' ');
    }
    return false;
}
