/* Enough of C's grammar to find the operands of `*`, `/` and `%` in text whose macros are not yet
 * expanded. Every `end` is where a stretch of text stops; none holds a directive. */
#ifndef FYI_USER_EXPRESSION_H
#define FYI_USER_EXPRESSION_H

#include "user/definition.h"

#define FYI_MACRO_PARAMETERS 32

/* What a piece of text is besides one operand, once its macros are expanded. */
enum {
    FYI_IS_PRODUCT = 1,  /* it has `*`, `/` or `%` outside all brackets */
    FYI_IS_LOOSE = 2,    /* it has other operators there */
    FYI_IS_DIVISION = 4, /* it begins with a product whose division may trap */
};

typedef struct fyi_form {
    unsigned flags;
    uint32_t parameters; /* those of the macro in hand that stand in it outside all brackets */
} fyi_form;

/* A type or a macro of the user's. */
typedef struct fyi_user_name {
    fyi_token token;
    bool is_type;
    fyi_form form;
    uint8_t forbidden[FYI_MACRO_PARAMETERS]; /* the flags that each argument may not have */
} fyi_user_name;

typedef struct fyi_names_in_scope {
    const fyi_user_kernel *kernel;
    fyi_user_name *names;
    size_t count;
    fyi_token parameters; /* the first of the macro in hand; of length 0 if there is none */
} fyi_names_in_scope;

fyi_user_name *fyi_user_name_of(const fyi_names_in_scope *scope, fyi_token token);
bool fyi_names_type(const fyi_names_in_scope *scope, fyi_token token);

/* The token that closes a bracket. Its length is 0 if that is not before `end`. */
fyi_token fyi_closing_bracket(fyi_token open, const char *end);

/* The comma, semicolon, colon or closing bracket that ends an assignment or an argument. */
fyi_token fyi_expression_end(fyi_token first, const char *end);

/* A primary expression with its prefixes, casts and suffixes. */
typedef struct fyi_user_operand {
    fyi_token first;
    fyi_token primary;
    const char *members; /* where the closing run of `.name` begins, or else the end */
    const char *end;     /* NULL if no operand begins here */
    fyi_token after;
} fyi_user_operand;

/* Operands joined by `*`, `/` and `%`, one at a time. */
typedef struct fyi_product {
    fyi_user_operand operand;
    fyi_token sign; /* before the operand; of length 0 before the first */
    bool is_float;  /* one of the operands so far is a floating literal */
    bool may_trap;  /* the sign divides, and nothing shows that to be safe */
} fyi_product;

fyi_product fyi_product_first(const fyi_names_in_scope *scope, fyi_token first, const char *end);
/* False, with nothing changed, after the last operand. */
bool fyi_product_next(const fyi_names_in_scope *scope, fyi_product *product, const char *end);

/* Whether the token is a literal that nothing traps on being divided by. */
bool fyi_is_safe_divisor(fyi_token token);

fyi_form fyi_form_of_operand(const fyi_names_in_scope *scope, const fyi_user_operand *operand);
fyi_form fyi_form_of_text(const fyi_names_in_scope *scope, fyi_token first, const char *end);

/* The forms of the arguments, if the operand calls a macro. Those that it lacks are zeroed. */
void fyi_forms_of_arguments(const fyi_names_in_scope *scope, const fyi_user_operand *operand,
                            fyi_form forms[FYI_MACRO_PARAMETERS]);

#endif
