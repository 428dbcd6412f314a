/* The backend's tables as the toolkit's own headers see them. The two sets of declarations cannot
 * meet in one file. Each array has the rows of its table, in order. */
#ifndef TEST_CUDA_TOOLKIT_H
#define TEST_CUDA_TOOLKIT_H

#include "cuda/api_tables.h"
#include "cuda/cudnn_tables.h"
#include "cuda/cusolver_tables.h"

#include <stdbool.h>
#include <stddef.h>

#ifdef REAL_CUDNN
#define CUDNN_ROWS(table, X) FYI_CUDNN_##table(X)
#else
#define CUDNN_ROWS(table, X)
#endif

#define BASIC_FUNCTIONS(X) FYI_DRIVER_FUNCTIONS(X) FYI_NVRTC_FUNCTIONS(X) FYI_CUBLAS_FUNCTIONS(X)
#define ALL_FUNCTIONS(X) \
    BASIC_FUNCTIONS(X) FYI_CUFFT_FUNCTIONS(X) FYI_CUSOLVER_FUNCTIONS(X) CUDNN_ROWS(FUNCTIONS, X)
#define ALL_TYPES(X) FYI_CUDA_TYPES(X) FYI_CUSOLVER_TYPES(X) CUDNN_ROWS(TYPES, X)
#define ALL_CONSTANTS(X) FYI_CUDA_CONSTANTS(X) FYI_CUSOLVER_CONSTANTS(X) CUDNN_ROWS(CONSTANTS, X)
#define OFFSET_ROW(type, member) offsetof(type, member),

typedef struct toolkit_function {
    const char *symbol; /* what a call compiled against the headers would link to */
    bool same_signature;
} toolkit_function;

typedef struct type_layout {
    size_t size;
    size_t alignment;
    int kind; /* tells pointers, integers and structs apart */
} type_layout;

#define LAYOUT_OF(type) \
    { sizeof(type), _Alignof(type), __builtin_classify_type(*(type *)0) }

extern const int toolkit_version;
extern const toolkit_function toolkit_functions[];
extern const type_layout toolkit_types[];
extern const long toolkit_constants[];
extern const size_t toolkit_offsets[];

#endif
