"""The error codes. They are stable: cases, claims and callers match them, and never the prose."""

from enum import Flag, auto
from typing import NewType

from bufir.extension import Seam

ErrorCode = NewType("ErrorCode", str)


class Phase(Flag):
    """When a program can meet an error."""

    REFUSAL = auto()
    """Before it runs."""
    RUN = auto()
    EITHER = REFUSAL | RUN


PHASES: Seam[ErrorCode, Phase] = Seam("error code")
"""The codes that a program can cause, and so that a case may expect."""


def codes_in(phase: Phase = Phase.EITHER) -> list[ErrorCode]:
    return [code for code, phases in PHASES.items() if phases & phase]


def _declare(name: str, phase: Phase) -> ErrorCode:
    PHASES.define(ErrorCode(name), phase)
    return ErrorCode(name)


# The parser
SYNTAX_ERROR = _declare("syntax-error", Phase.REFUSAL)
UNSUPPORTED_CONSTRUCT = _declare("unsupported-construct", Phase.REFUSAL)
UNSUPPORTED_DTYPE = _declare("unsupported-dtype", Phase.REFUSAL)
AMBIGUOUS_DIALECT = _declare("ambiguous-dialect", Phase.REFUSAL)
UNDEFINED_NAME = _declare("undefined-name", Phase.REFUSAL)
LITERAL_OUT_OF_RANGE = _declare("literal-out-of-range", Phase.REFUSAL)

# The verifier
TYPE_MISMATCH = _declare("type-mismatch", Phase.REFUSAL)
RANK_MISMATCH = _declare("rank-mismatch", Phase.REFUSAL)
NOT_AN_EXPRESSION = _declare("not-an-expression", Phase.REFUSAL)
FOREIGN_NODE = _declare("foreign-node", Phase.REFUSAL)
REDEFINITION = _declare("redefinition", Phase.REFUSAL)
IMPURE_LAYOUT = _declare("impure-layout", Phase.REFUSAL)
INVALID_VIEW = _declare("invalid-view", Phase.REFUSAL)
CALL_SIGNATURE = _declare("call-signature", Phase.REFUSAL)
RECURSION = _declare("recursion", Phase.REFUSAL)
MISPLACED_JUMP = _declare("misplaced-jump", Phase.REFUSAL)
MISSING_RETURN = _declare("missing-return", Phase.REFUSAL)

# Schedules and passes
ILLEGAL_SCHEDULE = _declare("illegal-schedule", Phase.REFUSAL)
UNKNOWN_PASS = _declare("unknown-pass", Phase.REFUSAL)

# A module needs no entry until it is run, and sizes need not be constant
LIMIT_EXCEEDED = _declare("limit-exceeded", Phase.EITHER)
NO_ENTRY = _declare("no-entry", Phase.EITHER)
INVALID_LAYOUT = _declare("invalid-layout", Phase.EITHER)
INVALID_MATCH = _declare("invalid-match", Phase.EITHER)
VIEW_OUT_OF_BOUNDS = _declare("view-out-of-bounds", Phase.EITHER)
VIEW_MISALIGNED = _declare("view-misaligned", Phase.EITHER)
INVALID_KERNEL = _declare("invalid-kernel", Phase.EITHER)

# Running
BAD_ARGUMENT = _declare("bad-argument", Phase.RUN)
INDEX_OUT_OF_BOUNDS = _declare("index-out-of-bounds", Phase.RUN)
UNINITIALISED_READ = _declare("uninitialised-read", Phase.RUN)
DIVISION_BY_ZERO = _declare("division-by-zero", Phase.RUN)
INTEGER_OVERFLOW = _declare("integer-overflow", Phase.RUN)
SHIFT_OUT_OF_RANGE = _declare("shift-out-of-range", Phase.RUN)
CAST_OUT_OF_RANGE = _declare("cast-out-of-range", Phase.RUN)
MISALIGNED_ACCESS = _declare("misaligned-access", Phase.RUN)
FORBIDDEN_ALIAS = _declare("forbidden-alias", Phase.RUN)
DIVERGENT_BARRIER = _declare("divergent-barrier", Phase.RUN)
NAN_BITS = _declare("nan-bits", Phase.RUN)
ASSERTION_FAILED = _declare("assertion-failed", Phase.RUN)

# Broken promises, which a case may allow
DATA_RACE = _declare("data-race", Phase.RUN)
UNDECLARED_ACCESS = _declare("undeclared-access", Phase.RUN)
AXIS_OUT_OF_DOMAIN = _declare("axis-out-of-domain", Phase.RUN)
SPATIAL_AXIS_CONFLICT = _declare("spatial-axis-conflict", Phase.RUN)
FALSE_ASSUMPTION = _declare("false-assumption", Phase.RUN)
PROMISES = (DATA_RACE, UNDECLARED_ACCESS, AXIS_OUT_OF_DOMAIN, SPATIAL_AXIS_CONFLICT, FALSE_ASSUMPTION)

# Faults of the machine or of the compiler, which no case may expect
BAD_TARGET = ErrorCode("bad-target")
COMPILE_FAILED = ErrorCode("compile-failed")
NO_COMPILER = ErrorCode("no-compiler")
BROKEN_PASS = ErrorCode("broken-pass")
BROKEN_PLUG_IN = ErrorCode("broken-plug-in")
UNKNOWN_ENCODING = ErrorCode("unknown-encoding")
INTERNAL_ERROR = ErrorCode("internal-error")
