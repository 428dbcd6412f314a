/* A hint to a CPU that memory will be wanted soon. The address need not be valid. */
#ifndef FY_PREFETCH_H
#define FY_PREFETCH_H

#if defined(FY_HOST) && defined(__GNUC__)
#define PREFETCH(address) __builtin_prefetch(address)
#elif defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define PREFETCH(address) __builtin_prefetch((const void *)(uint64_t)(address))
#else
#define PREFETCH(address)
#endif

#endif
