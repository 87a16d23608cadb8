"""The C declarations and support functions that programs share. A program gets only those that it uses."""

import re
from functools import cache, cached_property

from bufir.codegen.byte_gathers import ByteGathers
from bufir.codegen.syntax import value_type
from bufir.ir import Cast, DType, Module
from bufir.ir.walk import subexpressions

_PREAMBLE = """\
/* Compile with -std=c11 -ffp-contract=off -fno-builtin -fno-strict-aliasing. */
#include <stdint.h>"""

# {name} is the function's name, {T} its type and {U} the unsigned type of the same width.
_TEMPLATES = {
    "min": "static inline {T} {name}({T} a, {T} b) {{ return a < b ? a : b; }}",
    "max": "static inline {T} {name}({T} a, {T} b) {{ return a > b ? a : b; }}",
    "abs": "static inline {T} {name}({T} a) {{ return ({T})(a < 0 ? -a : a); }}",
    "div": "static inline {T} {name}({T} a, {T} b) {{ return ({T})(a / b); }}",
    "umod": "static inline {T} {name}({T} a, {T} b) {{ return ({T})(a % b); }}",
    "mod": "static inline {T} {name}({T} a, {T} b) {{ return ({T})(b == -1 ? 0 : a % b); }}",
    "floordiv": "static inline {T} {name}({T} a, {T} b) {{ return ({T})(a / b - (a % b != 0 && (a ^ b) < 0)); }}",
    "floormod": """\
static inline {T} {name}({T} a, {T} b) {{
  {T} rest = ({T})(b == -1 ? 0 : a % b);
  return ({T})(rest != 0 && (rest ^ b) < 0 ? rest + b : rest);
}}""",
    "floordiv_positive": """\
static inline {T} {name}({T} a, {T} b) {{
  {T} sign = ({T})(a >> ({bits} - 1));
  return ({T})(({T})(({U})(a ^ sign) / ({U})b) ^ sign);
}}""",
    "floormod_positive": """\
static inline {T} {name}({T} a, {T} b) {{
  {T} rest = ({T})(a % b);
  return ({T})(rest + (b & rest >> ({bits} - 1)));
}}""",
    "select": "static inline {T} {name}(_Bool first, {T} a, {T} b) {{ return first ? a : b; }}",
    "shl": "static inline {T} {name}({T} a, {T} count) {{ return ({T})(({U})a << count); }}",
    "shr": "static inline {T} {name}({T} a, {T} count) {{ return ({T})(a >> count); }}",
    "clz": "static inline {T} {name}({T} a) {{ return ({T})(a ? __builtin_clzll(({U})a) + {bits} - 64 : {bits}); }}",
    "bitwise_not": "static inline {T} {name}({T} a) {{ return ({T})~a; }}",
    "popcount": "static inline {T} {name}({T} a) {{ return ({T})__builtin_popcountll(({U})a); }}",
    # Without this, gcc folds `(float)(int)x` to `truncf(x)`, which makes -0.75 into -0.0.
    "zero_if_small": "static inline {T} {name}({T} a) {{ return __builtin_fabs(a) < 1 ? 0 : a; }}",
    # Written in line, gcc folds `0.0 - (double)i` to a negation, which gives -0.0.
    "add": "static inline {T} {name}({T} a, {T} b) {{ return a + b; }}",
    "sub": "static inline {T} {name}({T} a, {T} b) {{ return a - b; }}",
}

_FIXED = {
    "ir_bits_of": "static inline uint32_t ir_bits_of(float x) { return (union { float f; uint32_t u; }){.f = x}.u; }",
    "ir_float_of": "static inline float ir_float_of(uint32_t x) { return (union { float f; uint32_t u; }){.u = x}.f; }",
    "ir_pick": """\
/* Without a branch, which would keep a loop from becoming vector code. */
static inline uint32_t ir_pick(int first, uint32_t a, uint32_t b) { return b ^ ((a ^ b) & -(uint32_t)first); }""",
    "ir_hidden": """\
/* The same index. When gcc can see that it is a truth value, it may read element -1 for element 1. */
static inline int64_t ir_hidden(int64_t index) {
#ifndef __clang__
  __asm__("" : "+r"(index));
#endif
  return index;
}""",
    "ir_unpack_half": """\
/* A float16 is 16 bits in memory and a float in a variable. Not every compiler has _Float16. */
__attribute__((unused)) static inline float ir_unpack_half(uint32_t half) {
  uint32_t size = half << 17 >> 4;
  uint32_t subnormal = ir_bits_of(ir_float_of(size + 0x38800000u) - 0x1p-14f);
  uint32_t finite = ir_pick(size < 0x800000u, subnormal, size + 0x38000000u);
  return ir_float_of(half >> 15 << 31 | ir_pick(size < 0xf800000u, finite, size | 0x70000000u));
}""",
    "ir_pack_half": """\
__attribute__((unused)) static inline uint16_t ir_pack_half(float x) {
  uint32_t size = ir_bits_of(x) & 0x7fffffffu, payload = size >> 13 & 0x3ffu;
  uint32_t normal = (size - 0x38000000u + 0xfffu + (size >> 13 & 1)) >> 13;
  uint32_t finite = ir_pick(size < 0x38800000u, ir_bits_of(ir_float_of(size) + 0.5f) - 0x3f000000u, normal);
  uint32_t beyond = ir_pick(size > 0x7f800000u, 0x7c00u | ir_pick(payload != 0, payload, 0x200u), 0x7c00u);
  return (uint16_t)(ir_bits_of(x) >> 31 << 15 | ir_pick(size < 0x47800000u, finite, beyond));
}""",
    "ir_floats": """\
#ifdef __AVX512F__
typedef float ir_floats __attribute__((vector_size(64), aligned(4)));
#else
typedef float ir_floats __attribute__((vector_size(32), aligned(4)));
#endif
typedef uint16_t ir_halves __attribute__((vector_size(sizeof(ir_floats) / 2), aligned(2)));""",
    "ir_unpack_halves": """\
static inline void ir_unpack_halves(float to[16], const uint16_t from[16]) {
#ifdef __F16C__
  for (unsigned i = 0; i < 64 / sizeof(ir_floats); i++)
    __asm__("vcvtph2ps %1, %0" : "=v"(((ir_floats *)to)[i]) : "v"(((const ir_halves *)from)[i]));
#else
  for (int i = 0; i < 16; i++) to[i] = ir_unpack_half(from[i]);
#endif
}""",
    "ir_pack_halves": """\
static inline void ir_pack_halves(uint16_t to[16], const float from[16]) {
#ifdef __F16C__
  for (unsigned i = 0; i < 64 / sizeof(ir_floats); i++)
    __asm__("vcvtps2ph $0, %1, %0" : "=v"(((ir_halves *)to)[i]) : "v"(((const ir_floats *)from)[i]));
#else
  for (int i = 0; i < 16; i++) to[i] = ir_pack_half(from[i]);
#endif
}""",
    "ir_half": """\
__attribute__((unused)) static inline float ir_half(float x) { return ir_unpack_half(ir_pack_half(x)); }""",
    "ir_half_of_double": """\
/* Rounds to odd on the way through float, so that the second rounding is the only one that shows. */
static inline float ir_half_of_double(double x) {
  float near = (float)x;
  uint32_t towards_zero = ir_bits_of(near) - (__builtin_fabs(near) > __builtin_fabs(x));
  return ir_half(ir_float_of(towards_zero | (near != x)));
}""",
    "ir_widen": """\
#if defined(__x86_64__) && !defined(__clang__)
/* gcc has a dot product of 16-bit lanes, but uses a slower sequence if it can see that they came from bytes. */
__attribute__((const, noipa)) static int16_t ir_hidden_zero(void) { return 0; }
static inline int32_t ir_widen(int16_t byte) { return (int16_t)(byte ^ ir_hidden_zero()); }
#else
static inline int32_t ir_widen(int16_t byte) { return byte; }
#endif""",
    "ir_allocate": """\
int posix_memalign(void **, __SIZE_TYPE__, __SIZE_TYPE__);
__attribute__((malloc, noinline)) static void *ir_allocate(uint64_t count, uint64_t size) {
  void *memory;
  if (count > ((uint64_t)1 << 40) / size) return 0;
  return posix_memalign(&memory, 64, count ? count * size : 1) ? 0 : memory;
}""",
    "ir_release": """\
void free(void *);
static inline void ir_release(void *variable) { free(*(void **)variable); }""",
    "ir_parallel": """\
typedef int ir_task(const void *shared, int64_t begin, int64_t end);
static int ir_parallel(ir_task *task, const void *shared, int64_t begin, int64_t end, double work, int threads);""",
    "comparisons": """\
/* The source program may hold comparisons that are always true. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wtautological-compare"
#else
#pragma GCC diagnostic ignored "-Wtautological-compare"
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Wbool-compare"
#endif
#pragma GCC diagnostic ignored "-Wsign-compare\"""",
    "constants": """\
/* The source program may hold an overflow that is never reached. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Winteger-overflow"
#else
#pragma GCC diagnostic ignored "-Woverflow"
#endif""",
    "allocations": """\
/* The compiler cannot always tell which accesses to an allocation are reached, or in what order. */
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#pragma GCC diagnostic ignored "-Waggressive-loop-optimizations"
#endif""",
    "IR_KEEP_SCALAR": """\
/* gcc can vectorize a group of conditional loads wrongly. A loop that holds this is not vectorized. */
#if defined(__AVX__) && !defined(__clang__)
#define IR_KEEP_SCALAR __asm__ volatile("")
#else
#define IR_KEEP_SCALAR
#endif""",
    "IR_KEEP_ORDER": """\
/* gcc can vectorize a loop across a dependence between its iterations. A loop that holds this is not vectorized. */
#ifndef __clang__
#define IR_KEEP_ORDER __asm__ volatile("")
#else
#define IR_KEEP_ORDER
#endif""",
    "IR_VECTOR_MATH": """\
#if defined(__x86_64__) && !defined(__clang__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 235
#define IR_VECTOR_MATH __attribute__((simd("notinbranch")))
#else
#define IR_VECTOR_MATH
#endif""",
}

_IN_LIBMVEC = frozenset(
    [
        "acos",
        "acosh",
        "asin",
        "asinh",
        "atan",
        "atan2",
        "atanh",
        "cos",
        "cosh",
        "erf",
        "exp",
        "exp10",
        "exp2",
        "hypot",
        "log",
        "log10",
        "log1p",
        "log2",
        "pow",
        "sin",
        "sinh",
        "tan",
        "tanh",
    ]
)


class Support:
    """Collects what one program needs. Each method returns the name to call."""

    def __init__(self, module: Module, vector_math: bool) -> None:
        self.module = module
        self.vector_math = vector_math
        self.parts = {"": _PREAMBLE}
        self.byte_gathers = ByteGathers(module)

    @cached_property
    def casts_to_floats(self) -> bool:
        """Whether an integer may become a float anywhere in the program."""
        parts = (each for function in self.module.functions for each in subexpressions(function.body))
        return any(isinstance(each, Cast) and each.dtype.is_float and not each.value.dtype.is_float for each in parts)

    def fixed(self, name: str) -> str:
        if name not in self.parts:
            for needed in _needed_by(name):
                self.fixed(needed)
            self.parts[name] = _FIXED[name]
        return name

    def typed(self, operation: str, dtype: DType) -> str:
        ctype = value_type(dtype)
        name = f"ir_{operation}_{ctype.removesuffix('_t').strip('_').lower()}"
        if name not in self.parts:
            self.parts[name] = _TEMPLATES[operation].format(
                name=name, T=ctype, U=f"uint{dtype.bits}_t", bits=dtype.bits
            )
        return name

    def libm(self, function: str, dtype: DType, arity: int) -> str:
        """Declared here, since <math.h> takes longer to compile than most kernels."""
        ctype = value_type(dtype)
        name = function if ctype == "double" else f"{function}f"
        if name not in self.parts:
            operands = f"{ctype}, int" if function == "ldexp" else ", ".join([ctype] * arity)
            simd = f" {self.fixed('IR_VECTOR_MATH')}" if self.vector_math and function in _IN_LIBMVEC else ""
            self.parts[name] = f"{ctype} {name}({operands}) __attribute__((const)){simd};"
        return name


@cache
def _needed_by(name: str) -> list[str]:
    return [other for other in re.findall(r"\bir_\w+", _FIXED[name]) if other != name and other in _FIXED]
