"""The error codes that a case may expect.

Faults of the machine or of the compiler itself, such as `no-compiler` and `broken-pass`, are not among them.
"""

_REFUSALS = (
    # The parser
    "syntax-error",
    "unsupported-construct",
    "unsupported-dtype",
    "ambiguous-dialect",
    "undefined-name",
    "literal-out-of-range",
    "limit-exceeded",
    "no-entry",
    # The verifier
    "type-mismatch",
    "rank-mismatch",
    "not-an-expression",
    "foreign-node",
    "redefinition",
    "impure-layout",
    "invalid-layout",
    "invalid-view",
    "view-out-of-bounds",
    "view-misaligned",
    "invalid-match",
    "call-signature",
    "recursion",
    "misplaced-jump",
    "missing-return",
    # Schedules and passes
    "illegal-schedule",
    "unknown-pass",
)
_STOPS = (
    "bad-argument",
    "index-out-of-bounds",
    "uninitialised-read",
    "division-by-zero",
    "integer-overflow",
    "shift-out-of-range",
    "cast-out-of-range",
    "misaligned-access",
    "forbidden-alias",
    "nan-bits",
    "assertion-failed",
)

ERROR_CODES = (*_REFUSALS, *_STOPS)

RUN_CODES = (
    *_STOPS,
    "no-entry",
    "limit-exceeded",
    "invalid-layout",
    "invalid-match",
    "view-out-of-bounds",
    "view-misaligned",
)
"""Those that can still come once a program is accepted. A module needs no entry, and sizes need not be constant."""
