/* The gamma function, its logarithm and the derivative of that. A part of math/special.h. Each
 * raises a small argument by 1, and reflects a negative one. */

/* sin(pi r) / pi, for |r| up to a half. */
FY_FUNCTION T FY_NAME(fy_sine_over_pi)(T r) {
    T z = r * r;
#if FY_BITS == 32
    T p = FY_HORNER(2.4754338e-02f, z, -1.9046162e-01f, 8.117185e-01f, -1.6449335f);
#else
    T p = FY_MAD(2.4509091384002694e-07, z, -6.9721647531334215e-06);
    p = FY_HORNER(p, z, 1.4842786976808863e-04, -2.3460809020055995e-03, 2.6147847806408747e-02);
    p = FY_HORNER(p, z, -1.9075182412155975e-01, 8.117424252833418e-01, -1.6449340668482264);
#endif
    return FY_MAD(p * z, r, r);
}

/* log(a) - 1 for a from 1 to 200, in two parts that have 8 more bits than the type. It returns the
 * first, which has half of the digits. */
FY_FUNCTION T FY_NAME(fy_split_log_less_one)(T a, T *low) {
    T k = FY_NAME(fy_binade)(a * K(1.41421356));
    T f = a * FY_NAME(fy_two_to)(FY_NAME(fy_bits_of)(FY_ROUNDER - k)) - 1;
    /* log(1 + f) is 2 atanh(s), where s is f / (f + 2). */
    T inverse = 1 / (f + 2);
    T s_high = FY_NAME(fy_leading)(f * inverse);
    T f_high = FY_NAME(fy_leading)(f);
    T s_low = (f - 2 * s_high - s_high * f_high - s_high * (f - f_high)) * inverse;
    T s = s_high + s_low;
    T small = FY_MAD(FY_NAME(fy_atanh_series)(s * s), s * s * s, FY_MAD(k, FY_LN2_LOW, 2 * s_low));
    T whole = FY_MAD(k, FY_LN2_HIGH, K(-1.0));
    T high = FY_NAME(fy_leading)(whole + 2 * s_high + small);
    *low = whole - high + 2 * s_high + small;
    return high;
}

/* gamma(a) / exp((a - 1/2) (log(a) - 1)), for a from 1 to 200. */
FY_FUNCTION T FY_NAME(fy_gamma_factor)(T a) {
#if FY_BITS == 32
    T p = FY_MAD(FY_MAD(8.94016f, a, 7.6188784f), a, 3.5975595f);
    T q = FY_HORNER(7.0563995e+01f, a, 5.7198322e+01f, 2.8251871e+01f, 1.0f);
#else
    T p = FY_MAD(2.4089298680546932e+01, a, 1.2922625392831577e+02);
    p = FY_HORNER(p, a, 3.792211121159128e+02, 6.371670634228404e+02, 6.575888574661512e+02);
    p = FY_HORNER(p, a, 3.8448809266612903e+02, 1.0950611125417558e+02, 6.758483574930556);
    T q =
        FY_MAD(FY_MAD(1.9013528028624813e+02, a, 1.0120521814593459e+03), a, 2.957116709063448e+03);
    q = FY_HORNER(q, a, 4.938992611136417e+03, 5.080661006381725e+03, 2.9804241682279417e+03);
    q = FY_HORNER(q, a, 8.898967196707646e+02, 8.453499218091588e+01, 1.0);
#endif
    return K(1.5203469010662808056) + p / q;
}

/* The factorial of n - 1 from a value within 7 last places of it, wherever the type holds it
 * exactly. It is a multiple of 2^(n - 4) up to 12!, and of 2^(n - 5) up to 21!. */
FY_FUNCTION T FY_NAME(fy_exact_factorial)(T n, T nearly) {
    T last = FY_PICK(14.0, 23.0);
    T step = FY_NAME(fy_two_to)(FY_NAME(fy_bits_of)(n + (FY_ROUNDER - FY_PICK(4.0, 5.0))));
    T rounded = M(rint)(nearly / step) * step;
    return n < last    ? rounded
           : n == last ? FY_PICK(6227020800.0, 1124000727777607680000.0)
                       : nearly;
}

FY_FUNCTION T FY_NAME(fy_special_gamma)(T x) {
    T size = FY_NAME(fy_size_up_to)(x, FY_PICK(50.0, 200.0));
    T a = size + (size < 1 ? K(1.0) : K(0.0));
    T log_low;
    T log_high = FY_NAME(fy_split_log_less_one)(a, &log_low);
    T power = a - K(0.5);
    T power_high = FY_NAME(fy_leading)(power);
    T high = power_high * log_high;
    T low = FY_MAD(power - power_high, log_high, power * log_low);
    T factor = FY_NAME(fy_gamma_factor)(a);

    T nearest = M(rint)(x);
    T parity = M(rint)(nearest * K(0.5)) == nearest * K(0.5) ? K(1.0) : K(-1.0);
    T sine = FY_NAME(fy_sine_over_pi)(x - nearest) * parity;
    T reflected = 1 / (factor * (size < 1 ? K(1.0) : size * sine));
    T side = M(copysign)(K(1.0), x);
    T result = FY_NAME(fy_times_exp)(side < 0 ? reflected : factor, high * side, low * side);
    /* This comes last, as the reciprocal alone could overflow. */
    T near_zero = result / (side < 0 ? M(copysign)(sine, x) : x);
    T at_whole = x < 0 ? FY_NAN : FY_NAME(fy_exact_factorial)(size, result);
    return size < 1 ? near_zero : x == nearest ? at_whole : result;
}

/* gammaln(a) / ((a - 1) (a - 2)), for a from 1/2 to 8. */
FY_FUNCTION T FY_NAME(fy_gammaln_without_zeros)(T a) {
#if FY_BITS == 32
    T p = FY_MAD(FY_MAD(2.2751866e-03f, a, 7.2312367e-01f), a, 1.09612255e+01f);
    p = FY_HORNER(p, a, 3.200553e+01f, 2.0380968e+01f, 2.1573353f);
    T q = FY_MAD(FY_MAD(2.0735176e-01f, a, 6.103904f), a, 3.548153e+01f);
    q = FY_HORNER(q, a, 5.3112305e+01f, 1.8836185e+01f, 1.0f);
#else
    T p = FY_MAD(2.8645209292877524e-03, a, 5.463084795624384e-01);
    p = FY_HORNER(p, a, 2.2927395001578578e+01, 3.401241227030192e+02, 2.1413456218857696e+03);
    p = FY_HORNER(p, a, 6.195762285058737e+03, 8.42632497941006e+03, 5.261806654797245e+03);
    p = FY_HORNER(p, a, 1.4004728169813816e+03, 1.3279703717621197e+02, 2.800652827433984);
    T q = FY_MAD(FY_MAD(4.802122996886605e-04, a, 1.4387845541030359e-01), a, 8.575508676652026);
    q = FY_HORNER(q, a, 1.7701127968840544e+02, 1.5607165376558064e+03, 6.472229620314545e+03);
    q = FY_HORNER(q, a, 1.3116671858798078e+04, 1.2942970508461562e+04, 5.942253768058555e+03);
    q = FY_HORNER(q, a, 1.150882829599344e+03, 7.636813598536519e+01, 1.0);
#endif
    return p / q;
}

/* gammaln(a) - (a - 1/2) (log(a) - 1), from 8 up. */
FY_FUNCTION T FY_NAME(fy_gammaln_rest)(T a) {
    T u = 1 / a;
    T z = u * u;
#if FY_BITS == 32
    T p = FY_MAD(-2.7624657e-03f, z, 8.3333276e-02f);
#else
    T p = FY_MAD(7.663384738311904e-04, z, -5.940953817196801e-04);
    p = FY_HORNER(p, z, 7.936431077752312e-04, -2.7777777565645557e-03, 8.333333333331691e-02);
#endif
    return FY_MAD(p, u, K(0.41893853320467274178));
}

FY_FUNCTION T FY_NAME(fy_special_gammaln)(T x) {
    T size = M(fabs)(x);
    T logarithm = FY_NAME(fy_fast_log)(size);
    T raise = size < K(0.5) ? K(1.0) : K(0.0);
    T zeros = (size + (raise - 1)) * (size + (raise - 2));
    T inner = zeros * FY_NAME(fy_gammaln_without_zeros)(size + raise);
    T outer = FY_MAD(size - K(0.5), logarithm - 1, FY_NAME(fy_gammaln_rest)(size));
    T of_raised = size < 8 ? inner : outer;

    T sine = M(fabs)(FY_NAME(fy_sine_over_pi)(x - M(rint)(x)));
    T reflected = -(FY_NAME(fy_fast_log)(sine * (size < K(0.5) ? K(1.0) : size)) + of_raised);
    T negative = size == FY_INFINITY ? x : sine == 0 ? FY_INFINITY : reflected;
    return x < 0 ? negative : of_raised + (size < K(0.5) ? -logarithm : K(0.0));
}

/* digamma(a), for a from 1/2 to 8, with its zero as a factor. */
FY_FUNCTION T FY_NAME(fy_digamma_inner)(T a) {
#if FY_BITS == 32
    T p = FY_MAD(7.296235e+01f, a, 3.149587e+03f);
    p = FY_HORNER(p, a, 2.3044357e+04f, 4.1128523e+04f, 1.5346875e+04f);
    T q = FY_MAD(FY_MAD(1.2909747e+01f, a, 9.438212e+02f), a, 1.092502e+04f);
    q = FY_HORNER(q, a, 3.1869672e+04f, 2.2421299e+04f, 1.0f);
#else
    T p =
        FY_MAD(FY_MAD(4.593180931528442e+03, a, 1.0582832807584917e+06), a, 5.5813936804089434e+07);
    p = FY_HORNER(p, a, 1.0986279318951688e+09, 9.751667913838009e+09, 4.2103809176277214e+10);
    p = FY_HORNER(p, a, 8.824523324325075e+10, 8.120070469008575e+10, 2.330699279462535e+10);
    T q = 6.514573032952928e+02;
    q = FY_HORNER(q, a, 2.1618050667220427e+05, 1.4821646881166553e+07, 3.6766816377245826e+08);
    q = FY_HORNER(q, a, 4.0804039292595954e+09, 2.2192783519304386e+10, 6.011421844690385e+10);
    q = FY_HORNER(q, a, 7.571499442236565e+10, 3.406624985548228e+10, 1.0);
#endif
    T from_zero = a - FY_PICK(0x1.762d86p0, 0x1.762d86356be3fp0);
    return (from_zero - FY_PICK(1.243815e-08, 9.549995429965697e-17)) * (p / q);
}

/* The same from 8 up. */
FY_FUNCTION T FY_NAME(fy_digamma_outer)(T a) {
    T u = 1 / a;
    T z = u * u;
#if FY_BITS == 32
    T p = FY_MAD(-8.248542e-03f, z, 8.3332926e-02f);
#else
    T p = FY_MAD(FY_MAD(-1.7269938878384933e-02, z, 7.4994968891487004e-03), z,
                 -4.165897339088476e-03);
    p = FY_HORNER(p, z, 3.9682500018047495e-03, -8.333333323883437e-03, 8.333333333332582e-02);
#endif
    return FY_NAME(fy_fast_log)(a) - FY_MAD(p, u, K(0.5)) * u;
}

FY_FUNCTION T FY_NAME(fy_special_digamma)(T x) {
    T a = x < K(0.5) ? 1 + M(fabs)(x) : x;
    T inner = FY_NAME(fy_digamma_inner)(a);
    T outer = FY_NAME(fy_digamma_outer)(a);
    /* What moving the argument added is 1 / x, or for a negative one pi cot(pi x). */
    T r = x - M(rint)(x);
    T cosine = FY_NAME(fy_sine_over_pi)(K(0.5) - M(fabs)(r)) * (2 * FY_HALF_PI);
    T sine = FY_NAME(fy_sine_over_pi)(r);
    T added = (x < 0 ? cosine : x < K(0.5) ? K(1.0) : K(0.0)) / (x < 0 ? sine : x);
    return (x < 0) & (r == 0) ? FY_NAN : (a < 8 ? inner : outer) - added;
}
