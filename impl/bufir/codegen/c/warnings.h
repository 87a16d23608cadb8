/* Warnings that a valid program can draw. */

//: comparisons
/* The source program may hold comparisons that are always true. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wtautological-compare"
#else
#pragma GCC diagnostic ignored "-Wtautological-compare"
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Wbool-compare"
#endif
#pragma GCC diagnostic ignored "-Wsign-compare"

//: constants
/* The source program may hold an overflow that is never reached. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Winteger-overflow"
#else
#pragma GCC diagnostic ignored "-Woverflow"
#endif

//: allocations
/* The compiler cannot always tell which accesses to an allocation are reached, or in what order. */
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#pragma GCC diagnostic ignored "-Waggressive-loop-optimizations"
#endif
