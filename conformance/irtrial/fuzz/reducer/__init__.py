"""Making a case smaller, one edit at a time, for as long as it still fails."""

from irtrial.fuzz.reducer.candidate import Candidate
from irtrial.fuzz.reducer.search import shrink

__all__ = ["Candidate", "shrink"]
