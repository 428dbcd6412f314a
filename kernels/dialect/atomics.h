/* Atomic updates of 32-bit words in global or local memory, in the GPU shape. Each gives the old
 * value. They are for integers, whose sums do not depend on the order. */
#ifndef FY_ATOMICS_H
#define FY_ATOMICS_H

#ifdef FY_CUDA
#define fy_atomic_add(word, amount) atomicAdd(word, amount)
#define fy_atomic_replace(word, expected, value) atomicCAS(word, expected, value)
#define fy_atomic_add_64(word, amount) atomicAdd(word, amount)
#else
#define fy_atomic_add(word, amount) atomic_add(word, amount)
#define fy_atomic_replace(word, expected, value) atomic_cmpxchg(word, expected, value)
/* Only some devices have this one. */
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define fy_atomic_add_64(word, amount) atom_add(word, amount)
#endif
#endif

#endif
