"""The case format as a JSON Schema. Its keys and names come from the reader's own tables."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from bufir.codes import PROMISES, codes_in
from bufir.ir import scalar_types
from bufir.passes.manager import PASSES
from bufir.schedule import STEP_ARGUMENTS
from irtrial.cases.format.reader import ANALYSIS_KEYS, CASE_KEYS, EXPECT_KEYS, FORMAT
from irtrial.cases.model import UNCHANGED

Schema: TypeAlias = dict[str, Any]

_TEXT: Schema = {"type": ["string", "number", "boolean"], "minLength": 1}
_VALUES: Schema = {"$ref": "#/definitions/values"}
_CASE: Schema = {"$ref": "#/definitions/case"}


def schema() -> Schema:
    file = _object({"format": {"const": FORMAT}, "cases": _list(_CASE, 1)}, ["cases"])
    not_finite = {"type": "string", "pattern": r"^[-+]?\.?([nN][aA][nN]|[iI][nN][fF](inity|INITY)?)$"}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "irtrial cases",
        "if": {"anyOf": [{"required": ["id"]}, {"required": ["program"]}]},
        "then": _CASE,
        "else": file | {"patternProperties": {"^x-": {"description": "A place for anchors."}}},
        "definitions": {
            "case": _case(),
            "values": {"anyOf": [{"type": ["number", "boolean"]}, not_finite, _list(_VALUES)]},
        },
    }


def _object(properties: Mapping[str, Schema], required: Iterable[str] = ()) -> Schema:
    closed = {"type": "object", "properties": dict(properties), "additionalProperties": False, "minProperties": 1}
    return closed | ({"required": list(required)} if required else {})


def _list(items: Schema, least: int = 0) -> Schema:
    return {"type": "array", "items": items, "minItems": least}


def _described(keys: Iterable[str], **parts: tuple[str, Schema]) -> dict[str, Schema]:
    return {key: {"description": parts[key][0], **parts[key][1]} for key in keys}


def _case() -> Schema:
    alias = _object({"alias": _TEXT, "byte_offset": {"type": "integer"}}, ["alias"])
    dtype = {"enum": [each.name for each in scalar_types()]}
    typed = _object({"dtype": dtype, "values": _VALUES}, ["dtype", "values"])
    steps = {name: _object({key: {} for key in keys}, keys) for name, keys in STEP_ARGUMENTS.items()}
    properties = _described(
        CASE_KEYS,
        id=("Unique among the cases of a run.", _TEXT),
        description=("What the case shows.", _TEXT | {"minLength": 0}),
        tags=("For selecting cases. Under pytest they are marks.", _list(_TEXT)),
        clauses=("Anchors in the spec that the case tests.", _list(_TEXT)),
        program=("TVMScript, in a `|` block.", {"type": "string", "minLength": 1}),
        allow=("The promises that the program breaks on purpose.", _list({"enum": list(PROMISES)})),
        inputs=(
            "By parameter, matched buffer or size variable. One that is left out gets small seeded values.",
            {"type": "object", "additionalProperties": {"anyOf": [_VALUES, alias, typed]}},
        ),
        schedule=("Steps to apply before the passes.", _list(_object(steps) | {"maxProperties": 1})),
        passes=("Run in this order ahead of the standard lowering.", _list({"enum": PASSES.names()})),
        expect=("Checked on top of agreement with the oracle.", _expect()),
    )
    return _object(properties, ["id", "program"])


def _expect() -> Schema:
    bound = {"type": "number", "minimum": 0}
    properties = _described(
        EXPECT_KEYS,
        outputs=(
            "Values after the run, by buffer name or `return`.",
            {"type": "object", "additionalProperties": _VALUES, "minProperties": 1},
        ),
        tolerance=("For `outputs`. Absent: exact.", _object({"rtol": bound | {"exclusiveMaximum": 1}, "atol": bound})),
        error=("The code with which the program is refused or stopped.", {"enum": codes_in()}),
        ir=(
            f"The IR after the schedule and the passes: TVMScript, or `{UNCHANGED}`.",
            {"anyOf": [{"const": UNCHANGED}, {"type": "string", "pattern": r"\S\s+\S"}]},
        ),
        analysis=("What analyses answer about that IR.", _list({"anyOf": [_query(name) for name in ANALYSIS_KEYS]}, 1)),
        c=(
            "Text in the generated C. `...` stands for anything within a line.",
            _object({"contains": _list(_TEXT, 1), "absent": _list(_TEXT, 1)}),
        ),
    )
    return _object(properties) | {"dependencies": {"tolerance": ["outputs"], "error": {"maxProperties": 1}}}


def _query(analysis: str) -> Schema:
    required, optional = ANALYSIS_KEYS[analysis]
    subjects = {"block": _TEXT, "loop": _TEXT, "buffers": _list(_TEXT, 2) | {"maxItems": 2}}
    answer = _list(_TEXT) if analysis == "undefined_vars" else {"type": "boolean"}
    properties = {analysis: answer} | {key: subjects[key] for key in (*required, *optional)}
    return _object(properties, [analysis, *required]) | {"maxProperties": 2}
