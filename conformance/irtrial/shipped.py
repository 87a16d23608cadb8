"""Where the suite, the spec, the study and the RFCs are, in a wheel and in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent.parent

CASES = _ROOT / "conformance" / "cases"
STUDY = _ROOT / "conformance" / "study"
SPEC = _ROOT / "spec"
RFCS = _ROOT / "rfcs"
