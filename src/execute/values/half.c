/* Converts between half precision and the host's doubles, for reading and printing lanes. */
#include "execute/values/softfloat.h"
#include "execute/values/values.h"

#include <float.h>
#include <math.h>

double half_to_double(uint16_t half)
{
    const Real real = float_unpack(&FLOAT_HALF, half);
    double magnitude = ldexp((double)real.significand, real.exponent);

    if (!float_is_finite(&FLOAT_HALF, half))
        magnitude = float_is_nan(&FLOAT_HALF, half) ? NAN : INFINITY;
    return real.negative ? -magnitude : magnitude;
}

uint16_t half_from_double(double number)
{
    FloatUnit unit = {.format = &FLOAT_HALF};
    const bool negative = signbit(number);
    int exponent;

    if (!isfinite(number))
        return (uint16_t)((negative ? FLOAT_HALF.sign : 0) | FLOAT_HALF.infinity |
                          (isnan(number) ? FLOAT_HALF.quiet : 0));

    const double whole = ldexp(frexp(fabs(number), &exponent), DBL_MANT_DIG);

    return (uint16_t)float_pack(&unit, (Real){(uint64_t)whole, exponent - DBL_MANT_DIG, negative});
}
