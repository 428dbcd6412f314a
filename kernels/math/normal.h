/* The tails of the error function and of the normal distribution, and their inverses. A part of
 * math/special.h. */

#define FY_ROOT_TWO K(1.4142135623730950488)

/* exp(x^2) erfc(x), for x from 0 to where it is a constant over x. */
FY_FUNCTION T FY_NAME(fy_scaled_tail)(T x) {
#if FY_BITS == 32
    T p = FY_MAD(FY_MAD(1.4931054e-02f, x, 1.2428298e-01f), x, 4.971688e-01f);
    p = FY_HORNER(p, x, 1.1536216f, 1.5509365f, 1.0f);
    T q = FY_HORNER(2.6464604e-02f, x, 2.2028583e-01f, 8.9444226e-01f, 2.1548474f);
    q = FY_HORNER(q, x, 3.1769073f, 2.6793156f, 1.0f);
#else
    T p = FY_MAD(2.116282534306353e-05, x, 4.392698737471594e-04);
    p = FY_HORNER(p, x, 4.5183418808337275e-03, 2.9855304613722124e-02, 1.391098618274317e-01);
    p = FY_HORNER(p, x, 4.7524834106275987e-01, 1.2031054166665756, 2.22984123988215);
    p = FY_HORNER(p, x, 2.906488796070308, 2.4254926132681947, 1.0);
    T q = FY_MAD(FY_MAD(3.75101312753538e-05, x, 7.785855793099334e-04), x, 8.027307532028785e-03);
    q = FY_HORNER(q, x, 5.330644242224734e-02, 2.5055133145932085e-01, 8.684250344229131e-01);
    q = FY_HORNER(q, x, 2.2517743411371876, 4.3479833156738, 6.104394565048458);
    q = FY_HORNER(q, x, 5.9166036755612454, 3.553871780363709, 1.0);
#endif
    return p / q;
}

/* factor * exp(scale * x^2), for a scale that is a power of two. Rounding the square would cost as
 * many last places as the exponent is large. */
FY_FUNCTION T FY_NAME(fy_times_bell)(T factor, T scale, T x) {
    T high = FY_NAME(fy_leading)(x);
    return FY_NAME(fy_times_exp)(factor, high * high * scale, (x - high) * (x + high) * scale);
}

FY_FUNCTION T FY_NAME(fy_special_erfc)(T x) {
    T size = FY_NAME(fy_size_up_to)(x, FY_PICK(11.0, 28.0));
    T tail = FY_NAME(fy_times_bell)(FY_NAME(fy_scaled_tail)(size), -1, size);
    return x < 0 ? 2 - tail : tail;
}

FY_FUNCTION T FY_NAME(fy_special_erfcx)(T x) {
    T limit = FY_PICK(0x1p13, 0x1p30);
    T tail = FY_NAME(fy_scaled_tail)(FY_NAME(fy_size_up_to)(x, limit));
    T mirror = FY_NAME(fy_times_bell)(2, 1, FY_NAME(fy_size_up_to)(x, FY_PICK(11.0, 28.0)));
    return x < 0 ? mirror - tail : x > limit ? K(0.56418958354775628695) / x : tail;
}

FY_FUNCTION T FY_NAME(fy_special_ndtr)(T x) {
    T size = FY_NAME(fy_size_up_to)(x, FY_PICK(15.0, 39.0));
    T scaled = FY_NAME(fy_scaled_tail)(size * (FY_ROOT_TWO / 2));
    T tail = FY_NAME(fy_times_bell)(scaled * K(0.5), K(-0.5), size);
    return x > 0 ? 1 - tail : tail;
}

/* erfinv(y) / y, where w is -log(1 - y^2), for y up to 63/64. */
FY_FUNCTION T FY_NAME(fy_inverse_middle)(T w) {
#if FY_BITS == 32
    T p = FY_HORNER(2.3592592e-04f, w, 4.1127834e-03f, 2.4097031e-02f, 2.3201366e-01f);
    T q = FY_MAD(4.045272e-05f, w, 8.61682e-04f);
    q = FY_HORNER(q, w, 2.5099993e-02f, 5.408136e-02f, 1.0f);
#else
    T p = 2.839465365352194e-07;
    p = FY_HORNER(p, w, 7.341995479479683e-06, 1.3147430087510515e-04, 1.1098702426996616e-03);
    p = FY_HORNER(p, w, 1.0774096278953883e-02, 3.653259506459404e-02, 2.3201366653465588e-01);
    T q = FY_MAD(1.1752437900881355e-08, w, 2.473595094333734e-06);
    q = FY_HORNER(q, w, 3.132512486652561e-05, 7.470902979401507e-04, 3.873500239412136e-03);
    q = FY_HORNER(q, w, 5.11416585097411e-02, 1.0768009229590961e-01, 1.0);
#endif
    return FY_MAD(w, p / q, K(0.88622692545275801365));
}

/* Where erfc is exp(-root^2), for the rest. */
FY_FUNCTION T FY_NAME(fy_inverse_tail)(T root) {
    T v = root - 2;
#if FY_BITS == 32
    T p = FY_HORNER(1.4117584e-03f, v, 4.670503e-02f, 2.5719324e-01f, 3.3181167e-01f);
    T q = FY_MAD(4.7512623e-04f, v, 2.7183345e-02f);
    q = FY_HORNER(q, v, 2.8152612e-01f, 9.2445683e-01f, 1.0f);
#else
    T p = 4.842051950205797e-11;
    p = FY_HORNER(p, v, 2.990389126232646e-08, 3.90805880103879e-06, 1.7898994427129213e-04);
    p = FY_HORNER(p, v, 3.5368680160942213e-03, 3.374697821473197e-02, 1.6676479889507645e-01);
    p = FY_HORNER(p, v, 4.4152471033165563e-01, 6.007458929039068e-01, 3.318116839415044e-01);
    T q = FY_MAD(1.1287784140881807e-11, v, 9.464779952293716e-09);
    q = FY_HORNER(q, v, 1.554828506762898e-06, 8.86901458604033e-05, 2.2194710565326616e-03);
    q = FY_HORNER(q, v, 2.774308391184165e-02, 1.88240562964584e-01, 7.291381229850703e-01);
    q = FY_HORNER(q, v, 1.6260282939029216, 1.9598433314652315, 1.0);
#endif
    return root - p / q;
}

/* Where erf is `inside` and erfc is `outside`. The caller has the smaller one exactly. */
FY_FUNCTION T FY_NAME(fy_inverse_of_erf)(T inside, T outside) {
    T w = -FY_NAME(fy_fast_log)(outside * (outside < K(0x1p-6) ? K(1.0) : 2 - outside));
    T middle = inside * FY_NAME(fy_inverse_middle)(w);
    T tail = FY_NAME(fy_inverse_tail)(M(sqrt)(w));
    return outside == 0 ? FY_INFINITY : outside < K(0x1p-6) ? tail : middle;
}

FY_FUNCTION T FY_NAME(fy_special_erfinv)(T y) {
    T size = FY_NAME(fy_inverse_of_erf)(M(fabs)(y), 1 - M(fabs)(y));
    return y < 0 ? -size : size;
}

FY_FUNCTION T FY_NAME(fy_special_ndtri)(T p) {
    T centred = 2 * p - 1;
    T size = FY_NAME(fy_inverse_of_erf)(M(fabs)(centred), 2 * (centred < 0 ? p : 1 - p));
    return M(copysign)(size * FY_ROOT_TWO, centred);
}
