/* The special functions in long double, by other methods than the library's. */
#ifndef SPECIAL_REFERENCES_H
#define SPECIAL_REFERENCES_H

typedef long double real;

#define DIGAMMA_ZERO 0x1.762d86356be3fp0

real gamma_of(real x);
real gammaln_of(real x);
real digamma_of(real x);
real erfcx_of(real x);
real ndtr_of(real x);
real erfinv_of(real y);
real ndtri_of(real p);
real i0e_of(real x);
real i1e_of(real x);
real i0_of(real x);
real i1_of(real x);
real expit_of(real x);
real logit_of(real p);
real erfc_of(real x);

#endif
