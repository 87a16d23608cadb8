/* Library functions of float32 vectors, in line and without branches. Each is within 4 ulp, as a run over every float32
   has shown. V is the vector type, U that of its bits, and BYTES their size. OTHERWISE calls the library. */

//: IR_MATH
/* A `min` or a `max` with a NaN yields its second operand. */
#define IR_EXTREME(name, a, b) ({ __auto_type r_ = a; __asm__("v" name "ps %2, %1, %0" : "=v"(r_) : "v"(a), "v"(b)); r_; })
#define IR_FMA(a, b, c) ({ __auto_type r_ = a; __asm__("vfmadd213ps %2, %1, %0" : "+v"(r_) : "v"(b), IR_ANYWHERE(c)); r_; })

//: vector_reduced_exponent
/* x = n ln 2 + r. The sum t rounds to the integer n, and holds it in its low bits with the bias in `shift`. */
  V t = IR_FMA(x, zero + 1.442695f, shift), n = t - shift;
  V r = IR_FMA(n, zero - 0.6931472f, x);
  r = IR_FMA(n, zero + 1.9046542e-9f, r);

//: vector_exp
#if IR_AVX >= BYTES
  V zero = {0}, shift = zero + (0x1.8p23f + 2 * 127), x = IR_EXTREME("min", zero + 89, a);
  x = IR_EXTREME("max", zero - 105, x);
  REDUCED
  V p = IR_FMA(zero + 0.008290228f, r, zero + 0.041898392f);
  p = IR_FMA(p, r, zero + 0.1666764f);
  p = IR_FMA(p, r, zero + 0.49999145f);
  p = IR_FMA(p, r, zero + 0.9999997f);
  p = IR_FMA(p, r, zero + 1);
  /* 2^n comes in two factors, so that the result can overflow or be subnormal. */
  U half = (U)t >> 1;
  return p * (V)(half << 23) * (V)(((U)t - half) << 23);
#else
OTHERWISE
#endif

//: vector_tanh
#if IR_AVX >= BYTES
  /* m / (m + 2), where m = exp(2 |a|) - 1. */
  V zero = {0}, shift = zero + (0x1.8p23f + 127), size = (V)((U)a & 0x7fffffffu);
  V x = IR_EXTREME("min", zero + 20, size + size);
  REDUCED
  V p = IR_FMA(zero + 0.0013882509f, r, zero + 0.00836658f);
  p = IR_FMA(p, r, zero + 0.0416672f);
  p = IR_FMA(p, r, zero + 0.16666543f);
  p = IR_FMA(p, r, zero + 0.49999997f);
  p = IR_FMA(p, r * r, r);
  V power = (V)((U)t << 23), m = IR_FMA(p, power, power - 1);
  return (V)((U)(m / (m + 2)) | ((U)a ^ (U)size));
#else
OTHERWISE
#endif
