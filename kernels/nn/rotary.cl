/* The rotary embedding, in either shape. An angle is an integer that counts 2^-64 of a turn, so a
 * position times a frequency wraps to the reduced angle, exactly. */
/* host types: f32 f64 */
/* host code: compact */
#include "nn/arguments.h"

#ifndef FY_ROTARY_STEPS
#define FY_ROTARY_STEPS

#if FY_GPU_SHAPED
#define RUN 1
#else
#define RUN ROTARY_CPU_RUN
#endif

/* Four radians, which is 2 / pi of a turn. */
#define FOUR_RADIANS 0xa2f9836e4e44152aUL
/* Stands for a frequency that is not finite. Every other step is even. */
#define NO_STEP 1

/* The angle of so many radians, from the bits of a float, which a device may not compute with. */
FY_FUNCTION uint64_t step_of_bits(uint64_t bits, int width) {
    int exponent_bits = width == 32 ? 8 : 11;
    int bias = (1 << (exponent_bits - 1)) - 1;
    bits <<= 64 - width;
    int exponent = (int)(bits << 1 >> (64 - exponent_bits)) - bias;
    uint64_t size = fy_multiply_high_u64(bits << exponent_bits | (uint64_t)1 << 63, FOUR_RADIANS);
    size = exponent < -62 || exponent > 64 ? 0
           : exponent > 0                  ? size << (exponent - 1)
                                           : size >> (1 - exponent);
    return exponent > bias ? NO_STEP : (bits >> 63 ? 0 - size : size) & ~(uint64_t)NO_STEP;
}

/* The angles by which `count` pairs from `first` turn in one position. */
FY_FUNCTION void find_steps(const rotary_arguments *s, const FY_GLOBAL void *frequencies,
                            int64_t first, int count, uint64_t *steps) {
    uint64_t step = FOUR_RADIANS >> 2;
    uint64_t power = s->ratio;
    for (int64_t left = s->frequency_bits ? 0 : first; left > 0; left >>= 1) {
        step = left & 1 ? fy_multiply_high_u64(step, power) : step;
        power = fy_multiply_high_u64(power, power);
    }
    for (int i = 0; i < count; i++) {
        if (s->frequency_bits == 0) {
            steps[i] = step & ~(uint64_t)NO_STEP;
            step = fy_multiply_high_u64(step, s->ratio);
        } else {
            steps[i] = step_of_bits(s->frequency_bits == 32
                                        ? ((const FY_GLOBAL uint32_t *)frequencies)[first + i]
                                        : ((const FY_GLOBAL uint64_t *)frequencies)[first + i],
                                    s->frequency_bits);
        }
    }
}

#endif

FY_FUNCTION void FY_NAME(turn_pairs)(const FY_GLOBAL T *x, FY_GLOBAL T *out, int stride,
                                     int64_t apart, int count, const A *sines, const A *cosines) {
    FY_INDEPENDENT for (int64_t i = 0; i < count; i++) {
        A first = FY_WIDEN(x[i * stride]);
        A second = FY_WIDEN(x[i * stride + apart]);
        out[i * stride] = FY_NARROW(first * cosines[i] - second * sines[i]);
        out[i * stride + apart] = FY_NARROW(second * cosines[i] + first * sines[i]);
    }
}

FY_FUNCTION void FY_NAME(find_sines)(const uint64_t *steps, uint64_t position, int count, A *sines,
                                     A *cosines) {
    for (int i = 0; i < count; i++)
        sines[i] = steps[i] == NO_STEP ? (A)fy_f32_of_bits(0x7fc00000u)
                                       : (A)(int64_t)(steps[i] * position);
    for (int i = 0; i < count; i++) {
        A angle = sines[i] * K(0x1.921fb54442d18p-62);
        sines[i] = FY_REAL(fy_fast_sin)(angle);
        cosines[i] = FY_REAL(fy_fast_cos)(angle);
    }
}

FY_ENTRY(rotate_pairs)
(fy_work work, rotary_arguments s, const FY_GLOBAL T *x, const FY_GLOBAL int64_t *positions,
 const FY_GLOBAL void *frequencies, FY_GLOBAL T *out) {
    uint64_t steps[RUN];
    int64_t known_run = -1;
    int64_t end = FY_MIN(s.units, (work.group + 1) * s.chunk);
    for (int64_t unit = work.group * s.chunk + work.item; unit < end; unit += work.items) {
        int64_t run = unit % s.runs;
        int64_t inner = unit / s.runs % s.lengths.inner;
        int64_t bundle = unit / s.runs / s.lengths.inner;
        int64_t outer = bundle / s.bundles;
        int64_t shared = bundle % s.bundles * s.sharers;
        int64_t rows = FY_MIN(s.sharers, s.lengths.shared - shared);
        const FY_GLOBAL T *from = x + outer * s.x.outer + inner * s.x.inner + shared * s.x.shared;
        FY_GLOBAL T *to = out + outer * s.out.outer + inner * s.out.inner + shared * s.out.shared;
        if (run >= s.turned_runs) {
            int64_t first = 2 * s.pairs + (run - s.turned_runs) * RUN;
            for (int64_t row = 0; row < rows; row++)
                FY_INDEPENDENT for (int64_t i = first; i < FY_MIN(first + RUN, s.elements); i++) {
                    to[row * s.out.shared + i] = from[row * s.x.shared + i];
                }
            continue;
        }
        int count = (int)FY_MIN(RUN, s.pairs - run * RUN);
        if (run != known_run)
            find_steps(&s, frequencies, run * RUN, count, steps);
        known_run = run;
        int64_t place = outer * s.positions.outer + inner * s.positions.inner;
        uint64_t position = s.start + (uint64_t)(s.reads_positions ? positions[place] : place);
        A sines[RUN];
        A cosines[RUN];
        FY_NAME(find_sines)(steps, position, count, sines, cosines);
        for (int64_t row = 0; row < rows; row++) {
            int64_t first = run * RUN * (s.interleaved + 1);
            const FY_GLOBAL T *given = from + row * s.x.shared + first;
            FY_GLOBAL T *turned = to + row * s.out.shared + first;
            if (s.interleaved)
                FY_NAME(turn_pairs)(given, turned, 2, 1, count, sines, cosines);
            else
                FY_NAME(turn_pairs)(given, turned, 1, s.pairs, count, sines, cosines);
        }
    }
}
