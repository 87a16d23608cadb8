"""Errors that only the harness has."""

from bufir.codes import ErrorCode

NO_CLUSTER = ErrorCode("no-cluster")
NO_TYPE_CHECKER = ErrorCode("no-type-checker")
INEXACT_DECISION = ErrorCode("inexact-decision")
NOT_CHECKED = ErrorCode("not-checked")


class SetupError(Exception):
    """Something that a run needs is missing or broken. No program is at fault, so no case can expect this."""

    def __init__(self, code: ErrorCode, message: str, hint: str = "") -> None:
        super().__init__(code, message, hint)
        self.code = code
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"error[{self.code}]: {self.message}" + (self.hint and f"; {self.hint}")
