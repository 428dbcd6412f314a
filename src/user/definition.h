/* A user's kernel, as read from its text. */
#ifndef FYI_USER_DEFINITION_H
#define FYI_USER_DEFINITION_H

#include "base/dtype.h"
#include "base/text.h"

#include <ferry/kernel.h>

#define FYI_MAX_PARAMETERS 32
#define FYI_NAME_BYTES 64

typedef enum fyi_user_kind {
    FYI_USER_ELEMENTWISE,
    FYI_USER_REDUCTION,
    FYI_USER_RAW
} fyi_user_kind;

typedef struct fyi_user_type {
    fy_dtype dtype;
    char generic; /* the letter, or 0 */
} fyi_user_type;

/* A tensor that the body uses only as `name[i]` is seen one element at a time, as a variable, and
 * so may have any strides. Any other use makes it an array: the whole tensor in row-major order. */
typedef struct fyi_parameter {
    char name[FYI_NAME_BYTES];
    fyi_user_type type;
    bool is_tensor;
    bool is_const;
    bool is_array;
    bool is_output;
    bool is_value;    /* declared `in` or `out`: the name alone is the element */
    bool is_raw;      /* declared so: an array of any size, even for `name[i]` */
    bool is_at_i;     /* `name[i]` occurs */
    bool is_indexed;  /* so does another subscript, or the bare pointer */
    bool is_replaced; /* an output whose old element is never needed */
} fyi_parameter;

/* What the text asks of the library that comes before it. */
enum {
    FYI_MENTIONS_COMPLEX = 1,
    FYI_MENTIONS_CUCOMPLEX = 2,
    FYI_MENTIONS_HALF = 4,
    FYI_MENTIONS_BACKEND = 8,
    FYI_MENTIONS_EXTERN = 16 /* and __shared__ */
};

typedef struct fyi_user_kernel {
    fyi_user_kind kind;
    char name[FYI_NAME_BYTES];
    int count;
    fyi_parameter parameters[FYI_MAX_PARAMETERS];
    fyi_user_type result; /* of a reduction */
    bool uses_i;          /* besides as the subscript of an element */
    bool has_loop;
    bool is_module;    /* a raw kernel that is a __global__ function within `body` */
    bool drops_const;  /* the text may cast a pointer's const away */
    unsigned mentions; /* FYI_MENTIONS_ bits */
    fyi_text body;     /* or the map; rewritten, line for line */
    fyi_text preamble;
    fyi_text combine;
    fyi_text identity;
    fyi_text key; /* all the text that it was made from */
} fyi_user_kernel;

/* NULL, with an error, if the kernel is NULL or has been freed. */
const fyi_user_kernel *fyi_user_kernel_of(const char *operation, const fy_kernel *handle);

/* A piece of C that is neither space nor comment. Its length is 0 at the end. */
typedef struct fyi_token {
    const char *text;
    size_t length;
    bool starts_line;
} fyi_token;

fyi_token fyi_token_first(const char *text);
fyi_token fyi_token_next(fyi_token token);
bool fyi_token_is_word(fyi_token token);
bool fyi_token_is_number(fyi_token token);
/* Whether it is one of the tokens in a list separated by spaces. */
bool fyi_token_is(fyi_token token, const char *list);

/* Finds out how the body uses each parameter, and sets the kernel's rewritten body. */
fy_status fyi_user_read_body(fyi_user_kernel *kernel, const char *body);

/* Whether the text may turn a pointer to const into one that writes. */
bool fyi_user_drops_const(const char *text);

/* Sets a module's parameters. */
fy_status fyi_user_read_signature(fyi_user_kernel *kernel);

/* The type with these words, which single spaces separate; 0 if there is none. */
fy_dtype fyi_user_type_named(const char *words);

#define FYI_WORDS_BESIDE_TYPES \
    "FY_GLOBAL __global restrict __restrict __restrict__ volatile std thrust pycuda cuda ::"

/* What NVRTC defines, as a format that takes the architecture. */
#define FYI_CUDA_MACROS                                                                     \
    "#define __CUDACC__ 1\n#define __CUDACC_RTC__ 1\n#define __cplusplus 201703L\n#define " \
    "__CUDA_ARCH__ %d\n"

#endif
