/* Translates the part of CUDA C++ that is nearly C into OpenCL C 1.2, in one pass that knows each
 * expression's type. docs/contributing/algorithms.md has the method.
 *
 * A name that nothing declares is left to the device's compiler, and so is its type. Any text made
 * here either binds as tightly as a name or keeps the user's own operators and brackets. */
#ifndef FYI_USER_TRANSLATOR_H
#define FYI_USER_TRANSLATOR_H

#include "user/lexemes.h"

/* Numbers are in the order of C's usual conversions. */
typedef enum fyi_sort {
    FYI_C_UNKNOWN,
    FYI_C_VOID,
    FYI_C_BOOL,
    FYI_C_CHAR,
    FYI_C_UCHAR,
    FYI_C_SHORT,
    FYI_C_USHORT,
    FYI_C_INT,
    FYI_C_UINT,
    FYI_C_LONG,
    FYI_C_ULONG,
    FYI_C_FLOAT,
    FYI_C_DOUBLE,
    FYI_C_POINTER,
    FYI_C_REFERENCE,
    FYI_C_ARRAY,
    FYI_C_STRUCT,
    FYI_C_AUTO
} fyi_sort;

/* An address space, which may be known only once the whole text has been read. The first few are
 * the real ones. */
typedef struct fyi_space {
    int number;
    bool is_spelled;
    struct fyi_space *same; /* another that it has turned out to equal */
    struct fyi_space *older;
} fyi_space;

enum {
    FYI_IN_PRIVATE,
    FYI_IN_GLOBAL,
    FYI_IN_SHARED,
    FYI_IN_CONSTANT,
    FYI_REAL_SPACES
};

typedef struct fyi_ctype {
    fyi_sort sort;
    bool is_const;
    bool is_volatile;
    const struct fyi_ctype *target; /* of a pointer, a reference or an array */
    fyi_space *space;               /* of the target; NULL for a reference that is a copy */
    const char *text;               /* an array's length, or an unknown type's name if it has one */
    struct fyi_struct *layout;
} fyi_ctype;

typedef struct fyi_term {
    const char *text;
    fyi_ctype type;
    fyi_space *space; /* NULL unless it has an address */
    bool is_constant;
    const char *variable; /* the name for which a constant's text stands */
} fyi_term;

/* A variable, a member, a parameter, a type's name or a function. */
typedef struct fyi_symbol {
    const fyi_lexeme *name; /* NULL for an unnamed parameter or member */
    fyi_term term;          /* of a function, the result's type */
    bool is_type;
    int order; /* among all declarations */
    bool is_shared;
    const char *constant;   /* its value, if that is known while compiling */
    const char *attributes; /* of a member */
    struct fyi_function *function;
    struct fyi_symbol *next; /* in its list, or the one that it hides or overloads */
} fyi_symbol;

typedef struct fyi_struct {
    const char *name; /* in the user's terms */
    const char *text;
    const char *attributes;
    fyi_symbol *members;
    bool is_complete;
    bool is_written;
    bool is_complex;
} fyi_struct;

/* A function is translated when it is called, once for each set of its pointers' spaces. */
typedef struct fyi_instance {
    const char *name;
    fyi_symbol *parameters;
    fyi_ctype result;
    bool uses_shared;
    bool takes_mask; /* sleeping threads call it too (masks.c) */
    struct fyi_instance *next;
} fyi_instance;

enum {
    FYI_WAITS = 1, /* at a barrier */
    FYI_VARIES = 2 /* from thread to thread */
};

typedef struct fyi_function {
    fyi_symbol *parameters;
    fyi_lexeme *body; /* NULL if Ferry or the driver defines it */
    int horizon;      /* the order of the last declaration that the body sees */
    fyi_instance *instances;
    bool is_open;
    bool has_traits;
    unsigned traits;
} fyi_function;

/* What belongs to the function in hand. */
typedef struct fyi_frame {
    fyi_lexeme *at;
    fyi_symbol *locals;
    fyi_instance *instance; /* NULL at file scope */
    const fyi_symbol *function;
    fyi_draft out;
    int line; /* that the text has reached */
    const char *unrolling;
    bool is_masked;  /* masks.c has this and the rest */
    int masked_loop; /* the place where the innermost one ends */
    int exit;        /* the label after the statement without barriers that is in hand, or 0 */
    int plain_loops; /* that are open within that statement */
    int plain_switches;
    const fyi_lexeme *plain_first; /* that statement's lexemes */
    const fyi_lexeme *plain_end;
} fyi_frame;

typedef struct fyi_translator {
    fyi_reading *reading;
    bool has_fp64;
    bool has_grid;
    fyi_frame frame;
    const fyi_lexeme *place; /* the last that was the user's */
    fyi_space *spaces[FYI_REAL_SPACES];
    fyi_space *newest_space;
    int names;
    int symbols;
    int marks; /* of variables that vary (divergence.c) */
    fyi_draft declarations;
    fyi_draft shared;     /* the members of the one struct in local memory */
    bool has_cuda_shared; /* the text says `__shared__`, and so may be written for warps */
    bool has_dynamic_shared;
    bool has_votes;
    fyi_draft functions;
} fyi_translator;

#define FYI_PLACES "threadIdx blockIdx blockDim gridDim"

#define FYI_TEXT(t, ...) fyi_format((t)->reading, __VA_ARGS__)
#define FYI_WRITE(t, ...) fyi_draft_add((t)->reading, &(t)->frame.out, __VA_ARGS__)
#define FYI_REFUSE(t, ...) fyi_refuse((t)->reading, (t)->place, __VA_ARGS__)

/* cursor.c */
fyi_lexeme *fyi_advance(fyi_translator *t);
bool fyi_sees(const fyi_translator *t, const char *list);
bool fyi_accept(fyi_translator *t, const char *list);
void fyi_expect(fyi_translator *t, const char *text);
_Noreturn void fyi_refuse_construct(fyi_translator *t, const char *construct);
/* Refuses the name at the cursor if it belongs to something that only CUDA has. */
void fyi_check_portable(fyi_translator *t);
_Noreturn void fyi_refuse_syntax(fyi_translator *t, const char *wanted);
/* Steps over `std::` and the like. */
fyi_lexeme *fyi_after_namespaces(fyi_lexeme *at);
fyi_symbol *fyi_symbol_named(const fyi_translator *t, const fyi_spelling *name);
fyi_symbol *fyi_global_symbol(fyi_translator *t, const char *name);
fyi_symbol *fyi_declare(fyi_translator *t, fyi_symbol symbol);
/* A name that OpenCL does not reserve; the second is also unique. */
const char *fyi_local_name(fyi_translator *t, const fyi_lexeme *name);
const char *fyi_global_name(fyi_translator *t, const fyi_lexeme *name);
const char *fyi_line_marker(fyi_translator *t);

static inline bool fyi_is_label(const fyi_lexeme *at) {
    return fyi_is_name(at) && fyi_is(at->next, ":");
}

/* types.c */
static inline bool fyi_c_is_number(fyi_ctype type) {
    return type.sort >= FYI_C_BOOL && type.sort <= FYI_C_DOUBLE;
}

static inline bool fyi_c_is_integer(fyi_ctype type) {
    return type.sort >= FYI_C_BOOL && type.sort <= FYI_C_ULONG;
}

fyi_space *fyi_new_space(fyi_translator *t);
fyi_space *fyi_root_space(fyi_space *space);
fyi_ctype fyi_derive(fyi_translator *t, fyi_sort sort, fyi_ctype target, fyi_space *space);
fyi_ctype fyi_with_new_spaces(fyi_translator *t, fyi_ctype type);
void fyi_join_spaces(fyi_translator *t, fyi_ctype a, fyi_ctype b);
bool fyi_same_ctype(fyi_ctype a, fyi_ctype b);
fyi_ctype fyi_common_ctype(fyi_ctype a, fyi_ctype b);
/* A declaration of `name`, which may be empty. */
const char *fyi_spell(fyi_translator *t, fyi_ctype type, const char *name);
const char *fyi_ctype_name(fyi_ctype type);
/* What it gives when it is read: an array becomes a pointer. */
fyi_term fyi_read_term(fyi_translator *t, fyi_term x);
fyi_term fyi_convert_term(fyi_translator *t, fyi_term x, fyi_ctype type, bool is_cast);

/* specifiers.c */
typedef struct fyi_specifiers {
    fyi_ctype type;
    fyi_space *space;
    const char *attributes;
    bool is_placed; /* the space is the variable's own, even if that is a pointer */
    bool is_typedef;
    bool is_static;
    bool is_extern;
} fyi_specifiers;

bool fyi_begins_type(const fyi_translator *t, fyi_lexeme *at);
fyi_specifiers fyi_read_specifiers(fyi_translator *t);
fyi_symbol fyi_read_declarator(fyi_translator *t, fyi_specifiers *specifiers);
fyi_ctype fyi_read_type_name(fyi_translator *t);
void fyi_close_angle(fyi_translator *t);

/* declarations.c */
void fyi_read_declaration(fyi_translator *t);
/* An expression or a list in braces, converted. The second is for where C takes no bare list. */
fyi_term fyi_read_initializer(fyi_translator *t, fyi_ctype type);
fyi_term fyi_read_value(fyi_translator *t, fyi_ctype type);

/* expressions.c and operands.c */
fyi_term fyi_read_expression(fyi_translator *t);
fyi_term fyi_read_assignment(fyi_translator *t);
fyi_term fyi_read_unary(fyi_translator *t);
fyi_term fyi_read_postfix(fyi_translator *t);
fyi_term fyi_dereference(fyi_translator *t, fyi_term pointer, const char *text);
/* The brackets after a type, as in `float(x)` and `complex<float> z(1, 2)`. */
fyi_term fyi_read_construction(fyi_translator *t, fyi_ctype type);
fyi_term fyi_cast_term(fyi_translator *t, fyi_term x, fyi_ctype type);

/* calls.c */
/* The best of the overloads, or NULL. */
const fyi_symbol *fyi_resolve(fyi_translator *t, const fyi_symbol *overloads, int count,
                              const fyi_term *arguments);
fyi_term fyi_call_function(fyi_translator *t, const char *name, const fyi_symbol *overloads,
                           int count, const fyi_term *arguments);
/* The library's functions that make a struct of other values, or a number of a struct. */
const fyi_symbol *fyi_converters(fyi_translator *t, fyi_ctype type);
/* Where C leaves a result open, the library may have a function that does as CUDA's hardware. If it
 * has one of this name for these arguments, and the code in hand is the user's, this calls it. */
bool fyi_call_stand_in(fyi_translator *t, const char *name, int count, const fyi_term *arguments,
                       fyi_term *result);
const char *fyi_bind_reference(fyi_translator *t, fyi_ctype *reference, fyi_term x);
/* What a variable or a call of this type stands for. */
fyi_term fyi_referent(fyi_translator *t, fyi_ctype type, const char *text);
/* Writes a function. With no instance, it keeps its name, for Ferry's own code to call. */
void fyi_write_instance(fyi_translator *t, const fyi_symbol *symbol, fyi_instance *instance);

/* statements.c */
void fyi_read_statement(fyi_translator *t);
void fyi_read_scoped(fyi_translator *t);
/* An expression, which may be empty, and the lexeme that ends it. */
const char *fyi_read_clause(fyi_translator *t, const char *end);
const char *fyi_read_condition(fyi_translator *t);
/* What follows `return`. */
const char *fyi_read_result(fyi_translator *t);

/* divergence.c */
fyi_lexeme *fyi_after_statement(fyi_translator *t, fyi_lexeme *at);
bool fyi_is_barrier(const fyi_lexeme *at);
/* Also within the functions that the lexemes call. */
bool fyi_has_barrier(fyi_translator *t, const fyi_lexeme *at, const fyi_lexeme *end);
bool fyi_function_waits(fyi_translator *t, const fyi_symbol *symbol);
/* For the function in hand. A helper's arguments may be each thread's own, and a kernel's are not.
 */
bool fyi_may_pass_barrier(fyi_translator *t, fyi_lexeme *body, bool is_helper);

/* masks.c */
/* Reads a statement, unless it is to be written in the usual form. */
bool fyi_read_masked(fyi_translator *t);
/* What `break`, `continue` or a `return` without a value becomes. */
const char *fyi_jump(fyi_translator *t, const char *word);
const char *fyi_goto(fyi_translator *t, const fyi_lexeme *label);
/* Declares a variable that sleeping threads leave at zero. */
const char *fyi_set_while_awake(fyi_translator *t, fyi_ctype type, const char *name,
                                const char *value);

static inline bool fyi_has_sleepers(const fyi_translator *t) {
    return t->frame.is_masked && !t->frame.exit;
}

#endif
