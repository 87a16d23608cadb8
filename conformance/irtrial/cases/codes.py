"""The error codes that a case may expect.

Faults of the machine or of the compiler itself, such as `no-compiler` and `broken-pass`, are not among them.
"""

ERROR_CODES = (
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
    # A run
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
