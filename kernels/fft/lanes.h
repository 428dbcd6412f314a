/* V: a vector of reals with a lane for each line, or one real where the compiler cannot shuffle. */
#undef LANES
#if !defined(__clang__) && !(defined(FY_HOST) && defined(__GNUC__))
#define LANES 1
#elif FY_VECTOR_BYTES >= 32 && FY_BITS == 32
#define LANES 8
#elif FY_VECTOR_BYTES >= 32 || FY_BITS == 32
#define LANES 4
#else
#define LANES 2
#endif

#ifndef V
#define V FY_NAME(fft_vector)
#define SPACE FY_GLOBAL
#define LOAD FY_NAME(fft_load)
#define STORE FY_NAME(fft_store)
#ifdef FY_OPENCL
#define ZERO_LANES ((V)(0))
#else
#define ZERO_LANES ((V){0})
#endif

/* Of two vectors: the lanes of their low or high halves in turn, and their even or odd lanes. */
#define ZIP_LOW_8 0, 8, 1, 9, 2, 10, 3, 11
#define ZIP_HIGH_8 4, 12, 5, 13, 6, 14, 7, 15
#define EVEN_8 0, 2, 4, 6, 8, 10, 12, 14
#define ODD_8 1, 3, 5, 7, 9, 11, 13, 15
#define ZIP_LOW_4 0, 4, 1, 5
#define ZIP_HIGH_4 2, 6, 3, 7
#define EVEN_4 0, 2, 4, 6
#define ODD_4 1, 3, 5, 7
#define ZIP_LOW_2 0, 2
#define ZIP_HIGH_2 1, 3
#define EVEN_2 0, 2
#define ODD_2 1, 3
#define ZIP_LOW_1 0
#define ZIP_HIGH_1 1
#define EVEN_1 0
#define ODD_1 1
/* Of 32 bytes: whole halves, and zips within each half. Each is one instruction, unlike a zip. */
#define HALVES_LOW_8 0, 1, 2, 3, 8, 9, 10, 11
#define HALVES_HIGH_8 4, 5, 6, 7, 12, 13, 14, 15
#define PAIRS_LOW_8 0, 8, 1, 9, 4, 12, 5, 13
#define PAIRS_HIGH_8 2, 10, 3, 11, 6, 14, 7, 15
#define HALVES_LOW_4 0, 1, 4, 5
#define HALVES_HIGH_4 2, 3, 6, 7
#define PAIRS_LOW_4 0, 4, 2, 6
#define PAIRS_HIGH_4 1, 5, 3, 7
#if LANES == 1
#define PICK(pattern, a, b) (pattern##_1 ? (b) : (a))
#elif defined(__clang__)
#define PICK(pattern, a, b) __builtin_shufflevector(a, b, FY_JOIN(pattern##_, LANES))
#else
#define PICK(pattern, a, b) \
    __builtin_shuffle(a, b, (FY_NAME(fft_pattern)){FY_JOIN(pattern##_, LANES)})
#endif
#endif

#if LANES == 1
typedef R V;
#elif defined(FY_HOST)
typedef R V __attribute__((vector_size(LANES * sizeof(R))));
typedef U FY_NAME(fft_pattern) __attribute__((vector_size(LANES * sizeof(R))));
#elif FY_BITS == 32
typedef FY_JOIN(float, LANES) V;
#else
typedef FY_JOIN(double, LANES) V;
#endif

FY_FUNCTION V LOAD(FY_GLOBAL const R *from) {
#if LANES == 1
    return *from;
#elif defined(FY_HOST)
    V value;
    memcpy(&value, from, sizeof value);
    return value;
#else
    return FY_JOIN(vload, LANES)(0, from);
#endif
}

FY_FUNCTION void STORE(FY_GLOBAL R *to, V value) {
#if LANES == 1
    *to = value;
#elif defined(FY_HOST)
    memcpy(to, &value, sizeof value);
#else
    FY_JOIN(vstore, LANES)(value, 0, to);
#endif
}

FY_FUNCTION void FY_NAME(fft_transpose)(V *square) {
    FY_UNROLL for (int apart = LANES / 2; apart > 0; apart /= 2) {
        FY_UNROLL for (int row = 0; row < LANES; row++) {
            if (row & apart)
                continue;
            const V a = square[row];
            const V b = square[row + apart];
#if FY_VECTOR_BYTES >= 32 && LANES > 1
            const int is_first = apart == LANES / 2;
            square[row] = is_first ? PICK(HALVES_LOW, a, b) : PICK(PAIRS_LOW, a, b);
            square[row + apart] = is_first ? PICK(HALVES_HIGH, a, b) : PICK(PAIRS_HIGH, a, b);
#else
            square[row] = PICK(ZIP_LOW, a, b);
            square[row + apart] = PICK(ZIP_HIGH, a, b);
#endif
        }
    }
}
