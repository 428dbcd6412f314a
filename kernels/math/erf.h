/* The error function with no branches, as a template over f32 and f64. Below 1 it is x times a
 * polynomial in x^2. From there to where it rounds to 1, it falls short of 1 by 2 to the power of a
 * polynomial for f32, and by exp(-x^2) times a polynomial in (x - 2) / (x + 2) for f64. The
 * polynomials are Chebyshev or minimax fits. */

FY_FUNCTION T FY_NAME(fy_fast_erf)(T x) {
    T top = FY_PICK(4.0, 6.0);
    T size = top < M(fabs)(x) ? top : M(fabs)(x);
    T z = size * size;
#if FY_BITS == 32
    T inner = 7.875875063e-05f;
    inner = FY_MAD(inner, z, -8.016864287e-04f);
    inner = FY_MAD(inner, z, 5.189087423e-03f);
    inner = FY_MAD(inner, z, -2.685421201e-02f);
    inner = FY_MAD(inner, z, 1.128359472e-01f);
    inner = FY_MAD(inner, z, -3.761262667e-01f);
    inner = FY_MAD(inner, z, 1.283791658e-01f);
    T t = size - 1;
    T power = -1.659728e-03f;
    power = FY_MAD(power, t, 1.30218435e-02f);
    power = FY_MAD(power, t, -5.91879562e-02f);
    power = FY_MAD(power, t, -1.21651936f);
    power = FY_MAD(power, t, -3.80721235f);
    power = FY_MAD(power, t, -2.66841674f);
    T rounded = power + FY_ROUNDER;
    T rest = power - (rounded - FY_ROUNDER);
    T outer = 1.32764876e-03f;
    outer = FY_MAD(outer, rest, 9.67554655e-03f);
    outer = FY_MAD(outer, rest, 5.55071309e-02f);
    outer = FY_MAD(outer, rest, 2.40221202e-01f);
    outer = FY_MAD(outer, rest, 6.93146944e-01f);
    outer = FY_MAD(outer, rest, 1.00000012f);
    T scale = FY_NAME(fy_two_to)(FY_NAME(fy_bits_of)(rounded));
#else
    T inner = 5.95717614774891131e-11;
    inner = FY_MAD(inner, z, -1.13728488567916737e-09);
    inner = FY_MAD(inner, z, 1.46597752740474363e-08);
    inner = FY_MAD(inner, z, -1.63503127010546952e-07);
    inner = FY_MAD(inner, z, 1.64610004841213676e-06);
    inner = FY_MAD(inner, z, -1.49255952668311818e-05);
    inner = FY_MAD(inner, z, 1.20553311116427105e-04);
    inner = FY_MAD(inner, z, -8.54832698083379003e-04);
    inner = FY_MAD(inner, z, 5.22397762481801448e-03);
    inner = FY_MAD(inner, z, -2.68661706450767923e-02);
    inner = FY_MAD(inner, z, 1.12837916709548791e-01);
    inner = FY_MAD(inner, z, -3.76126389031837483e-01);
    inner = FY_MAD(inner, z, 1.28379167095512586e-01);
    T t = (size - 2) / (size + 2);
    T outer = -1.13525714772736269e-06;
    outer = FY_MAD(outer, t, 1.27256766184022810e-06);
    outer = FY_MAD(outer, t, 4.01174964732506695e-06);
    outer = FY_MAD(outer, t, 1.30585771222780166e-06);
    outer = FY_MAD(outer, t, -1.39982837727849762e-05);
    outer = FY_MAD(outer, t, -2.75622091611293528e-05);
    outer = FY_MAD(outer, t, 2.75271755572272460e-05);
    outer = FY_MAD(outer, t, 1.74359474002051574e-04);
    outer = FY_MAD(outer, t, 4.35555868657548168e-05);
    outer = FY_MAD(outer, t, -9.81976941103864182e-04);
    outer = FY_MAD(outer, t, -8.47143252991950052e-04);
    outer = FY_MAD(outer, t, 6.99746173697157834e-03);
    outer = FY_MAD(outer, t, 3.73289240439783360e-03);
    outer = FY_MAD(outer, t, -7.89785810157061091e-02);
    outer = FY_MAD(outer, t, 2.41658194242465846e-01);
    outer = FY_MAD(outer, t, -4.27185847413958486e-01);
    outer = FY_MAD(outer, t, 2.55395676310505748e-01);
    T scale = FY_NAME(fy_fast_exp)(-z);
#endif
    T small = FY_MAD(inner, size, size);
    T large = FY_MAD(-outer, scale, K(1.0));
    return M(copysign)(size < 1 ? small : large, x);
}
