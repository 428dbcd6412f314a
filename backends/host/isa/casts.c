/* A loop for each cast. */
#include "host/isa/isa.h"

#define CAST_LOOP(enumerator, suffix) \
    FYI_LOOP(FY_NAME(cast##suffix), T, fy##suffix##_t, T, FY_NAME(fy_cast##suffix)(a[i]))
#define CAST_ENTRY(enumerator, suffix) [enumerator] = FY_NAME(cast##suffix),

#ifdef __F16C__
/* Whole vectors go through the processor's conversions, which round as the portable ones do. */
static void widen_f16(const fyi_loop_call *call, int count) {
    const uint16_t *from = call->inputs[0];
    float *to = call->out;
    int done = 0;
    for (; done + 8 <= count; done += 8)
        _mm256_storeu_ps(to + done,
                         _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)(from + done))));
    for (; done < count; done++)
        to[done] = fy_widen_f16(from[done]);
}

static void narrow_f16(const fyi_loop_call *call, int count) {
    const float *from = call->inputs[0];
    uint16_t *to = call->out;
    int done = 0;
    for (; done + 8 <= count; done += 8)
        _mm_storeu_si128((__m128i *)(to + done),
                         _mm256_cvtps_ph(_mm256_loadu_ps(from + done), _MM_FROUND_TO_NEAREST_INT));
    for (; done < count; done++)
        to[done] = fy_narrow_f16(from[done]);
}

#undef CAST_ENTRY
#define CAST_ENTRY(enumerator, suffix)                                                     \
    [enumerator] = (enumerator) == FY_F16 && (int)FY_NAME(FYI_DTYPE) == FY_F32 ? widen_f16 \
                   : (enumerator) == FY_F32 && (int)FY_NAME(FYI_DTYPE) == FY_F16           \
                       ? narrow_f16                                                        \
                       : FY_NAME(cast##suffix),
#endif

#define FYI_TEMPLATE "host/isa/casts_template.h"
#include "base/each_type.h"

#define CASTS(enumerator, suffix) [enumerator] = casts##suffix,
const fyi_loop *const FYI_FOR_ISA(fyi_casts)[FYI_DTYPE_COUNT] = {FYI_ALL_TYPES(CASTS)};
