"""The case format: from a YAML document to cases, refusing whatever would leave a check undone."""

import re
from typing import Any

from bufir import codes, seams
from bufir.codes import codes_in
from irtrial.cases.errors import CaseError, quoted
from irtrial.cases.limits import MAX_CASES
from irtrial.cases.model import UNCHANGED, Case, Expect, Origin, Query, Tolerance
from irtrial.cases.yaml.document import Field

FORMAT = 1
CASE_KEYS = ("id", "description", "tags", "clauses", "allow", "program", "inputs", "schedule", "passes", "expect")
EXPECT_KEYS = ("outputs", "tolerance", "error", "ir", "analysis", "c")
ANALYSIS_KEYS = {
    "undefined_vars": ((), ("block", "loop")),
    "may_alias": (("buffers",), ()),
    "carries_dependence": (("loop",), ()),
}
"""For each analysis, the required and the optional keys that go beside its answer."""

_SWALLOWED_KEY = re.compile(
    rf"^({'|'.join(('allow', 'inputs', 'schedule', 'passes', 'expect', *EXPECT_KEYS))}):\s", re.MULTILINE
)


def case_fields(root: Field) -> list[Field]:
    """The cases of a file, which is a list of them under `cases`, or else just one."""
    if root.is_list:
        raise root.error("the file is a list", "put `cases:` on a line above it")
    entries = root.entries()
    if "cases" not in entries and ("id" in entries or "program" in entries):
        return [root]
    if "format" in entries and entries["format"].integer() != FORMAT:
        raise entries["format"].error(f"this release reads only format {FORMAT}", "upgrade irtrial")
    anchor_holders = [key for key in entries if key.startswith("x-")]
    cases = root.mapping(("cases",), dict.fromkeys(["format", *anchor_holders]))["cases"]
    if cases.is_list and len(cases.node) > MAX_CASES:
        raise cases.error(f"the file is past the limit of {MAX_CASES:,} cases", "split it")
    return cases.items()


def read_case(field: Field) -> Case:
    return _CaseReader().case(field)


class _CaseReader:
    def __init__(self) -> None:
        self.parts: dict[str, tuple[int, int]] = {}
        self.verbatim: list[str] = []

    def case(self, field: Field) -> Case:
        field.name = "a case"
        for key, misplaced in field.entries(allow_empty=True).items():
            if key in EXPECT_KEYS:
                raise misplaced.error(f"unknown key `{key}` in a case", "it goes under `expect`")
        fields = field.mapping(("id", "program"), [key for key in CASE_KEYS if key not in ("id", "program")])
        transformed = any(fields[key].node for key in ("schedule", "passes") if key in fields)
        expect = self.expect(fields["expect"], transformed) if "expect" in fields else Expect()
        return Case(
            id=_name(fields["id"]),
            program=self.script("program", fields["program"]),
            description=_description(fields["description"]) if "description" in fields else "",
            tags=tuple([_name(item) for item in _items(fields.get("tags"))]),
            clauses=tuple([_name(item) for item in _items(fields.get("clauses"))]),
            inputs=self.values("inputs", fields["inputs"].entries(allow_empty=True)) if "inputs" in fields else {},
            schedule=tuple([_step(item) for item in _items(fields.get("schedule"))]),
            passes=tuple([_pass(item, expect) for item in _items(fields.get("passes"))]),
            expect=expect,
            allow=self.allowed(fields["allow"], expect) if "allow" in fields else (),
            origin=Origin(fields["id"].place, self.parts, frozenset(self.verbatim)),
        )

    def allowed(self, field: Field, expect: Expect) -> tuple[str, ...]:
        self.parts["allow"] = field.place[1:]
        allowed = dict.fromkeys([item.choice(codes.PROMISES, "promise") for item in _items(field)])
        if expect.error in allowed:
            raise field.error(f"the case expects `{expect.error}`, so it cannot allow it")
        if allowed and expect.error and expect.error not in codes_in(codes.Phase.RUN):
            raise field.error("a program that is refused breaks no promise", "remove `allow`")
        return tuple(allowed)

    def expect(self, field: Field, transformed: bool) -> Expect:
        fields = field.mapping(optional=EXPECT_KEYS)
        if "error" in fields:
            for key, other in fields.items():
                if key != "error":
                    raise other.error(f"`{key}` cannot be checked in a case that expects an `error`", "use two cases")
            return Expect(error=fields["error"].choice(codes_in(), "error code"))
        if "tolerance" in fields and "outputs" not in fields:
            raise fields["tolerance"].error("`tolerance` applies to `outputs`, and there are none")
        ir = self.script("expect.ir", fields["ir"]) if "ir" in fields else None
        if ir is not None and len(ir.split(maxsplit=1)) == 1:
            if ir.strip() != UNCHANGED:
                raise fields["ir"].error(f"`ir` must be TVMScript or `{UNCHANGED}`, not {quoted(ir.strip())}")
            if not transformed:
                raise fields["ir"].error(f"`ir: {UNCHANGED}` cannot fail in a case with no `passes` or `schedule`")
            ir = UNCHANGED
        contains, absent = _patterns(fields["c"]) if "c" in fields else ((), ())
        queries = fields["analysis"].items() if "analysis" in fields else []
        for index, query in enumerate(queries):
            self.parts[f"expect.analysis.{index}"] = query.place[1:]
        return Expect(
            outputs=self.values("expect.outputs", fields["outputs"].entries()) if "outputs" in fields else {},
            tolerance=_tolerance(fields["tolerance"]) if "tolerance" in fields else None,
            ir=ir,
            analysis=tuple([_query(query) for query in queries]),
            c_contains=contains,
            c_absent=absent,
        )

    def script(self, part: str, field: Field) -> str:
        text, start = field.text(), field.text_start()
        _refuse_swallowed_key(field, text)
        self.parts[part] = (start or field.place)[1:]
        if start:
            self.verbatim.append(part)
        return text

    def values(self, part: str, fields: dict[str, Field]) -> dict[str, Any]:
        """Only the program can say whether they fit, so that is left to `bind`."""
        for name, field in fields.items():
            self.parts[f"{part}.{name}"] = field.place[1:]
        return {name: _input(field) if part == "inputs" else field.data() for name, field in fields.items()}


def _refuse_swallowed_key(field: Field, text: str) -> None:
    """Indented too far, `expect: {...}` would be a line of text, and valid Python that the parser skips."""
    if found := _SWALLOWED_KEY.search(text):
        start = field.text_start()
        place = start._replace(line=start.line + text.count("\n", 0, found.start())) if start else field.place
        raise CaseError(f"`{found[1]}:` is inside the text of {field.name}", place, "indent it less")


def _description(field: Field) -> str:
    text = field.text(allow_empty=True)
    if found := re.search(r"\s(?=(inputs|schedule|passes|expect):\s+([\[{-]|\w+:))", text):
        _refuse_swallowed_key(field, f"{text[: found.start()]}\n{text[found.end() :]}")
    return text.strip()


def _items(field: Field | None) -> list[Field]:
    return field.items(allow_empty=True) if field else []


def _name(field: Field) -> str:
    name = field.text().strip()
    if not name.isprintable():
        raise field.error(f"{field.name} must be one line of visible text, not {quoted(name)}")
    return name


def _input(field: Field) -> Any:
    if not field.is_mapping:
        return field.data()
    keys = field.mapping(optional=("alias", "byte_offset", "dtype", "values"))
    if "alias" in keys or "byte_offset" in keys:
        keys = field.mapping(("alias",), ("byte_offset",))
        return {key: each.text() if key == "alias" else each.integer() for key, each in keys.items()}
    keys = field.mapping(("dtype", "values"))
    return {"dtype": keys["dtype"].text(), "values": keys["values"].data()}


def _pass(field: Field, expect: Expect) -> str:
    from bufir.passes.manager import PASSES

    name = field.text()
    return name if name in PASSES or expect.error == codes.UNKNOWN_PASS else field.choice(PASSES.names(), "pass")


def _step(field: Field) -> dict[str, Any]:
    from bufir.schedule import STEP_ARGUMENTS

    steps = field.mapping(optional=STEP_ARGUMENTS)
    if len(steps) != 1:
        raise field.error("a schedule step has one name", "start each step with `- `")
    [(name, arguments)] = steps.items()
    given = arguments.mapping(STEP_ARGUMENTS[name])
    named = [key for key in ("block", "buffer", "scope") if key in given and not given[key].is_list]
    return {name: {key: each.text() if key in named else each.data() for key, each in given.items()}}


def _tolerance(field: Field) -> Tolerance:
    fields = field.mapping(optional=Tolerance._fields)
    for key, each in fields.items():
        if each.number() < 0:
            raise each.error(f"`{key}` cannot be negative")
    if "rtol" in fields and fields["rtol"].number() >= 1:
        raise fields["rtol"].error("an `rtol` of 1 or more lets zero pass for any value", "1e-6 is usual for float32")
    return Tolerance(**{key: each.number() for key, each in fields.items()})


def _query(field: Field) -> Query:
    analyses = dict.fromkeys(seams.ANALYSES, ((), ())) | ANALYSIS_KEYS
    fields = field.mapping(optional=(*analyses, "block", "loop", "buffers"))
    asked = [key for key in fields if key in analyses]
    if len(asked) != 1:
        raise field.error(f"each item of `analysis` gives the answer of one of {', '.join(analyses)}")
    [analysis] = asked
    required, optional = analyses[analysis]
    field.mapping((analysis, *required), optional)
    if "block" in fields and "loop" in fields:
        raise field.error("give `block` or `loop`, not both")
    buffers = fields["buffers"].texts() if "buffers" in fields else ()
    if "buffers" in fields and len(buffers) != 2:
        raise fields["buffers"].error("`buffers` names two buffers")
    answer = fields[analysis]
    gives_names = analysis == "undefined_vars" or (analysis not in ANALYSIS_KEYS and answer.is_list)
    return Query(
        analysis,
        answer.texts(allow_empty=True) if gives_names else answer.boolean(),
        block=fields["block"].text() if "block" in fields else None,
        loop=fields["loop"].text() if "loop" in fields else None,
        buffers=buffers,
    )


def _patterns(field: Field) -> tuple[tuple[str, ...], tuple[str, ...]]:
    fields = field.mapping(optional=("contains", "absent"))
    for each in fields.values():
        for item in each.items():
            pattern = item.text().strip()
            if not pattern.replace("...", "").strip():
                raise item.error(f"the pattern {quoted(pattern)} matches everything")
            if "\n" in pattern:
                raise item.error("a pattern matches within one line", "give each line its own pattern")
    contains, absent = (fields[key].texts() if key in fields else () for key in ("contains", "absent"))
    if both := sorted(set(contains) & set(absent)):
        raise fields["absent"].error(f"{quoted(both[0])} is under both `contains` and `absent`")
    return contains, absent
