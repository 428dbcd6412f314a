/* Passing values between the work-items of a subgroup, for groups of one axis in the GPU shape.
 * FY_SUBGROUPS says that the device can; the compiler's own macros then say how.
 *
 *   FY_SHUFFLES           1 if there is a way, else 0
 *   fy_subgroup_width()   a power of two up to 32: each aligned run of so many work-items lies in
 *                         one subgroup. It is the same in a whole group, and 1 if there is no way.
 *   fy_exchange_word(word, difference)
 *                         the word of the work-item whose number differs from this one's in the
 *                         bits of `difference`, which is less than the width and the group's size
 *
 * The whole group must reach an exchange, as PoCL makes a barrier of it. */
#ifndef FY_DIALECT_SUBGROUPS_H
#define FY_DIALECT_SUBGROUPS_H

#if FY_SUBGROUPS && defined(FY_CUDA)
#define FY_SHUFFLES 1
#define fy_subgroup_width() 32
#define fy_exchange_word(word, difference) __shfl_xor_sync(0xffffffffu, word, difference)

#elif FY_SUBGROUPS && defined(__AMDGCN__)
/* AMD's drivers offer no extension with shuffles. A wave has 32 or 64 consecutive work-items, and
 * on RDNA the instruction reaches only 32 of them. It wraps the lane's number by itself. */
#define FY_SHUFFLES 1
#define fy_subgroup_width() 32
#define fy_exchange_word(word, difference) \
    (uint) __builtin_amdgcn_ds_bpermute(((int)get_local_id(0) ^ (difference)) << 2, (int)(word))

#elif FY_SUBGROUPS && (defined(cl_intel_subgroups) || \
                       (defined(cl_khr_subgroup_shuffle) && __OPENCL_C_VERSION__ >= 200))
#define FY_SHUFFLES 1
/* OpenCL promises only that all subgroups but the last have one size. It does not say which
 * work-items they hold, so those are numbered by their subgroups. */
#undef fy_local_id
#define fy_local_id(axis) (get_sub_group_id() * get_max_sub_group_size() + get_sub_group_local_id())

FY_FUNCTION int fy_subgroup_width(void) {
    const int size = (int)get_max_sub_group_size() | 32;
    return size & -size;
}

FY_FUNCTION uint fy_exchange_word(uint word, int difference) {
    const uint lane = get_sub_group_local_id() ^ (uint)difference;
#if __OPENCL_C_VERSION__ >= 200
    word = sub_group_shuffle(word, lane);
#else
    word = intel_sub_group_shuffle(word, lane);
#endif
#ifdef POCL_DEVICE_ADDRESS_BITS
    /* Its shuffle goes through memory, which a loop's next turn would overwrite too early. */
    fy_barrier();
#endif
    return word;
}

#else
#define FY_SHUFFLES 0
#define fy_subgroup_width() 1
#define fy_exchange_word(word, difference) (word)
#endif

/* Sets `result` to the `value`, of any type, of the work-item that fy_exchange_word would read. */
#define FY_EXCHANGE(Type, result, value, difference)                                     \
    do {                                                                                 \
        union {                                                                          \
            uint32_t words[(sizeof(Type) + 3) / 4];                                      \
            Type whole;                                                                  \
        } fy_parts = {{0}};                                                              \
        fy_parts.whole = (value);                                                        \
        FY_UNROLL for (int fy_at = 0; fy_at < (int)(sizeof(Type) + 3) / 4; fy_at++) {    \
            fy_parts.words[fy_at] = fy_exchange_word(fy_parts.words[fy_at], difference); \
        }                                                                                \
        (result) = fy_parts.whole;                                                       \
    } while (0)

#endif
