/* Keeps GCC from making a version of each loop for each stride and flag. That triples the code, and
 * some versions of a register tile run out of registers. */
#ifndef FY_GEMM_COMPILER_H
#define FY_GEMM_COMPILER_H

#if defined(FY_HOST) && defined(__GNUC__) && !defined(__clang__)
#define NO_VERSIONS \
    "no-unswitch-loops", "no-split-loops", "no-version-loops-for-strides", "no-loop-unroll-and-jam"
#define ONE_VERSION __attribute__((noclone, optimize("fp-contract=off", NO_VERSIONS)))
#define ONE_CONTRACTED_VERSION __attribute__((noclone, optimize("fp-contract=fast", NO_VERSIONS)))
#define NO_VECTORS \
    __attribute__((noclone, optimize("fp-contract=off", "no-tree-vectorize", NO_VERSIONS)))
/* It unrolls a short loop before it vectorises, and then finds no vectors in the sums. */
#define KEEP_AS_LOOP _Pragma("GCC unroll 1")
#else
#define ONE_VERSION
#define ONE_CONTRACTED_VERSION
#define NO_VECTORS
#define KEEP_AS_LOOP
#endif

#endif
