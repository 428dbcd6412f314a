#include "toolkit.h"

#include <cublas_v2.h>
#include <cuda.h>
#include <cufft.h>
#include <cusolverDn.h>
#include <nvrtc.h>
#ifdef REAL_CUDNN
#include <cudnn.h>
#endif

#define TEXT(words) #words
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define FUNCTION_ROW(result, name, suffix, parameters) \
    {TEXT(name), _Generic(&name, result(*) parameters : true, default : false)},
/* NOLINTEND(bugprone-macro-parentheses) */
#define TYPE_ROW(name, ours) LAYOUT_OF(name),
#define CONSTANT_ROW(name, ours) name,

const int toolkit_version = CUDA_VERSION;
/* From 12 on, the headers declare only the versions that take a longer struct. */
#define CUDA_KERNEL_NODE_PARAMS_v1 CUDA_KERNEL_NODE_PARAMS
const toolkit_function toolkit_functions[] = {ALL_FUNCTIONS(FUNCTION_ROW)};
#undef CUDA_KERNEL_NODE_PARAMS_v1
const type_layout toolkit_types[] = {ALL_TYPES(TYPE_ROW)};
const long toolkit_constants[] = {ALL_CONSTANTS(CONSTANT_ROW)};
const size_t toolkit_offsets[] = {CUDNN_ROWS(MEMBERS, OFFSET_ROW) 0};
