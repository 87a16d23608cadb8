"""Error codes that only the harness has."""

from bufir.codes import ErrorCode

NO_CLUSTER = ErrorCode("no-cluster")
NO_TYPE_CHECKER = ErrorCode("no-type-checker")
INEXACT_DECISION = ErrorCode("inexact-decision")
