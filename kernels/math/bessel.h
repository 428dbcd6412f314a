/* The modified Bessel functions of the first kind. A part of math/special.h. The inner forms give
 * the function below 8, and the outer ones give it times exp(-size) from there up. */

#define FY_BESSEL_LIMIT K(0.39894228040143267794)

FY_FUNCTION T FY_NAME(fy_i0_inner)(T size) {
    T z = size * size;
#if FY_BITS == 32
    T p = FY_MAD(FY_MAD(5.698645e-17f, z, 5.8607688e-15f), z, 2.6293872e-12f);
    p = FY_HORNER(p, z, 4.6262288e-10f, 6.7996226e-08f, 6.7794763e-06f);
    p = FY_HORNER(p, z, 4.3404216e-04f, 1.5624958e-02f, 2.5000003e-01f);
#else
    T p = FY_MAD(7.911439829558586e-31, z, 3.2162230443735483e-28);
    p = FY_HORNER(p, z, 2.671720947586166e-25, 1.4907191041632753e-22, 7.245167176877559e-20);
    p = FY_HORNER(p, z, 2.896797953525558e-17, 9.385993939844023e-15, 2.40280706696073e-12);
    p = FY_HORNER(p, z, 4.709502856414093e-10, 6.781684022940542e-08, 6.781684028024429e-06);
    p = FY_HORNER(p, z, 4.3402777777706185e-04, 1.5625000000001e-02, 2.4999999999999953e-01);
#endif
    return FY_MAD(p, z, K(1.0));
}

FY_FUNCTION T FY_NAME(fy_i0_outer)(T size) {
    T u = 1 / size;
    T t = FY_MAD(u, K(16.0), K(-1.0));
#if FY_BITS == 32
    T p = FY_MAD(5.7624547e-06f, t, 2.0543797e-05f);
    p = FY_HORNER(p, t, 1.5725862e-04f, 2.0211774e-03f, 5.1747724e-02f);
#else
    T p = 1.4443552314553263e-09;
    p = FY_HORNER(p, t, -8.239381747275884e-10, -9.505834074299645e-09, 4.816316055071116e-09);
    p = FY_HORNER(p, t, 2.9695339530519917e-08, -1.1565774734020647e-08, -6.083511216560481e-08);
    p = FY_HORNER(p, t, 1.0130210473469659e-08, 9.420199476962421e-08, 2.3587210053086558e-08);
    p = FY_HORNER(p, t, -1.0388422563317132e-07, -1.0952896293175388e-07, -1.5896845629550845e-10);
    p = FY_HORNER(p, t, 1.2076650464246294e-07, 2.2431258390889436e-07, 4.049394703584418e-07);
    p = FY_HORNER(p, t, 1.0145839203718505e-06, 3.743170748767204e-06, 1.9998392010084733e-05);
    p = FY_HORNER(p, t, 1.582901487570189e-04, 2.021167041478079e-03, 5.1747664697206514e-02);
#endif
    return FY_MAD(p, u, FY_BESSEL_LIMIT) / M(sqrt)(size);
}

FY_FUNCTION T FY_NAME(fy_i1_inner)(T size) {
    T z = size * size;
#if FY_BITS == 32
    T p = FY_MAD(FY_MAD(5.4834473e-18f, z, 7.055905e-16f), z, 3.230455e-13f);
    p = FY_HORNER(p, z, 6.639645e-11f, 1.1323157e-08f, 1.3560643e-06f);
    p = FY_HORNER(p, z, 1.0850892e-04f, 5.2083265e-03f, 1.25e-01f);
#else
    T p = FY_MAD(5.172945087071145e-32, z, 2.3394098565406754e-29);
    p = FY_HORNER(p, z, 2.0474063261360453e-26, 1.2431031875573676e-23, 6.585929507104201e-21);
    p = FY_HORNER(p, z, 2.896825898091789e-18, 1.042887289085748e-15, 3.003509047938792e-13);
    p = FY_HORNER(p, z, 6.727861189288363e-11, 1.1302806708557367e-08, 1.3563368055798108e-06);
    p = FY_HORNER(p, z, 1.0850694444436737e-04, 5.208333333333454e-03, 1.2499999999999993e-01);
#endif
    return FY_MAD(p, z, K(1.0)) * (size * K(0.5));
}

FY_FUNCTION T FY_NAME(fy_i1_outer)(T size) {
    T u = 1 / size;
    T t = FY_MAD(u, K(16.0), K(-1.0));
#if FY_BITS == 32
    T p = FY_MAD(-6.691486e-06f, t, -2.5556323e-05f);
    p = FY_HORNER(p, t, -2.1451591e-04f, -3.2921045e-03f, -1.5270121e-01f);
#else
    T p = -1.5241640261494908e-09;
    p = FY_HORNER(p, t, 9.549012325886942e-10, 9.923052513147603e-09, -5.549561621726506e-09);
    p = FY_HORNER(p, t, -3.0777546997278255e-08, 1.3475146892137803e-08, 6.295965062303922e-08);
    p = FY_HORNER(p, t, -1.3136194989916353e-08, -9.819131220969798e-08, -2.1246843611752352e-08);
    p = FY_HORNER(p, t, 1.1053739540013626e-07, 1.1295497054783262e-07, -3.4495715633473043e-09);
    p = FY_HORNER(p, t, -1.3114357950248557e-07, -2.4314846026997055e-07, -4.4695474102631346e-07);
    p = FY_HORNER(p, t, -1.1532192771988342e-06, -4.4209470277721424e-06, -2.4937616814787938e-05);
    p = FY_HORNER(p, t, -2.1567913850131237e-04, -3.2920930828049134e-03, -1.5270114200896573e-01);
#endif
    return FY_MAD(p, u, FY_BESSEL_LIMIT) / M(sqrt)(size);
}

FY_FUNCTION T FY_NAME(fy_bessel)(T x, int order, int is_scaled) {
    T size = is_scaled ? M(fabs)(x) : FY_NAME(fy_size_up_to)(x, FY_PICK(100.0, 720.0));
    T inner = order ? FY_NAME(fy_i1_inner)(size) : FY_NAME(fy_i0_inner)(size);
    T outer = order ? FY_NAME(fy_i1_outer)(size) : FY_NAME(fy_i0_outer)(size);
    if (is_scaled)
        inner = FY_NAME(fy_times_exp)(inner, -size, 0);
    else
        outer = FY_NAME(fy_times_exp)(outer, size, 0);
    T result = size < 8 ? inner : outer;
    return order & (x < 0) ? -result : result;
}

FY_FUNCTION T FY_NAME(fy_special_i0)(T x) {
    return FY_NAME(fy_bessel)(x, 0, 0);
}

FY_FUNCTION T FY_NAME(fy_special_i0e)(T x) {
    return FY_NAME(fy_bessel)(x, 0, 1);
}

FY_FUNCTION T FY_NAME(fy_special_i1)(T x) {
    return FY_NAME(fy_bessel)(x, 1, 0);
}

FY_FUNCTION T FY_NAME(fy_special_i1e)(T x) {
    return FY_NAME(fy_bessel)(x, 1, 1);
}
