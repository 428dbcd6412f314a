/* What the kernels of teams share. */
#include "linalg/gpu_arguments.h"
#include "linalg/scalar.h"
#include "team.h"

#define SLAB LINALG_SLAB(FY_BITS / 8)
#define WIDE_SLAB LINALG_WIDE_SLAB(FY_BITS / 8)

/* A barrier that also orders the group's accesses to global memory. */
#ifdef FY_OPENCL
#define MEET() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#else
#define MEET() fy_barrier()
#endif

#define LARGER(a, b) FY_MAX(a, b)

/* A team without a task must still meet the others, so it gets the last one with sizes of 0. */
typedef struct {
    int64_t task;
    int is_busy;
    int team; /* its size */
    int team_bits;
    int member;
    int base; /* the team's first work-item */
} linalg_seat;

FY_FUNCTION int bits_of_power(int power) {
    return (int)(fy_bits_of_f32((float)power) >> 23) - 127;
}

FY_FUNCTION linalg_seat take_seat(fy_work work, linalg_teams teams) {
    int team = (int)teams.size;
    int bits = bits_of_power(team);
    int64_t task = (work.group * work.items + work.item) >> bits;
    linalg_seat seat = {FY_MIN(task, teams.count - 1), task < teams.count, team, bits,
                        work.item & (team - 1),        work.item & -team};
    return seat;
}

/* The larger part's magnitude, which cannot overflow, with infinity for a NaN. */
FY_FUNCTION R extent_of(T x) {
    R real = M(fabs)(REAL_PART(x));
    R imaginary = M(fabs)(IMAGINARY_PART(x));
    return real < FY_INFINITY && imaginary < FY_INFINITY ? FY_MAX(real, imaginary) : FY_INFINITY;
}

FY_FUNCTION R magnitude_of(T x) {
#if FY_IS_COMPLEX
    return FY_REAL(fy_norm)(x.real, x.imag);
#else
    return M(fabs)(x);
#endif
}

FY_FUNCTION R square_of(T x) {
    return REAL_PART(FY_MUL(x, FY_NAME(conjugate)(x)));
}

FY_FUNCTION T times(T x, R factor) {
    return FROM_PARTS(REAL_PART(x) * factor, IMAGINARY_PART(x) * factor);
}

FY_FUNCTION T over(T x, R divisor) {
    return FROM_PARTS(REAL_PART(x) / divisor, IMAGINARY_PART(x) / divisor);
}

/* A choice between whole structs may become one between their addresses, and move them to memory.
 */
FY_FUNCTION T chosen(int condition, T x, T y) {
    return FROM_PARTS(condition ? REAL_PART(x) : REAL_PART(y),
                      condition ? IMAGINARY_PART(x) : IMAGINARY_PART(y));
}

/* sum - a * b */
FY_FUNCTION T less_product(T sum, T a, T b) {
    return FY_NAME(gemm_step)(sum, FY_NAME(negated)(a), b);
}
