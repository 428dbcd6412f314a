/* MinGW's long double functions are less exact than what they would judge. GCC's quadruple
 * precision library takes their place. */
#ifndef TEST_MINGW_REFERENCES_H
#define TEST_MINGW_REFERENCES_H

#include <quadmath.h>

#define sinl(x) ((long double)sinq(x))
#define cosl(x) ((long double)cosq(x))
#define tanl(x) ((long double)tanq(x))
#define acoshl(x) ((long double)acoshq(x))
#define tgammal(x) ((long double)tgammaq(x))
#define lgammal(x) ((long double)lgammaq(x))
#define erfl(x) ((long double)erfq(x))
#define erfcl(x) ((long double)erfcq(x))
#define powl(x, y) ((long double)powq(x, y))
#define cpowl(z, w) ((number)cpowq(z, w))
#define csqrtl(z) ((number)csqrtq(z))
#define cexpl(z) ((number)cexpq(z))
#define clogl(z) ((number)clogq(z))
#define csinl(z) ((number)csinq(z))
#define ccosl(z) ((number)ccosq(z))
#define ctanl(z) ((number)ctanq(z))
#define casinl(z) ((number)casinq(z))
#define cacosl(z) ((number)cacosq(z))
#define catanl(z) ((number)catanq(z))
#define csinhl(z) ((number)csinhq(z))
#define ccoshl(z) ((number)ccoshq(z))
#define ctanhl(z) ((number)ctanhq(z))
#define casinhl(z) ((number)casinhq(z))
#define cacoshl(z) ((number)cacoshq(z))
#define catanhl(z) ((number)catanhq(z))

#endif
