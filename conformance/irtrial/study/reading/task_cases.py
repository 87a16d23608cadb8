"""Reading the cases of a task."""

from types import ModuleType

from irtrial.cases import Case, Expect
from irtrial.cases.errors import quoted
from irtrial.cases.model import Origin
from irtrial.cases.yaml.document import Field
from irtrial.study.model import DIRECTION, PROBES, TaskCase
from irtrial.study.programs import canonical


def read_cases(field: Field, rewrites: bool, driver: ModuleType) -> tuple[TaskCase, ...]:
    cases: dict[str, TaskCase] = {}
    for item in field.items():
        case = _case(item, rewrites, observes=hasattr(driver, "observe"))
        if cases.setdefault(case.id, case) is not case:
            raise item.error(f"two cases have the id {quoted(case.id)}")
    for item, case in zip(field.items(), cases.values(), strict=True):
        for control in item.entries()["controls"].items() if case.controls else ():
            control.choice([each.id for each in cases.values() if each.probe != DIRECTION], "control")
    return tuple(cases.values())


def _case(item: Field, rewrites: bool, observes: bool) -> TaskCase:
    item.name = "a case"
    optional = ("description", "probe", "controls", "arguments", *(["inputs"] if rewrites else []))
    fields = item.mapping(("id", "program", "expect"), optional)
    answers = ["answer"] if observes or not rewrites else []
    expect = fields["expect"].mapping(answers, ["outputs"] if rewrites else [])
    probe = fields["probe"].choice(PROBES, "probe") if "probe" in fields else PROBES[0]
    if (probe == DIRECTION) != ("controls" in fields):
        raise item.error("a case has `controls` if, and only if, its `probe` is `direction`")

    def data(parent: dict[str, Field], key: str) -> dict[str, object]:
        return {name: each.data() for name, each in parent[key].entries().items()} if key in parent else {}

    start = fields["program"].text_start()
    origin = Origin(
        fields["id"].place, {"program": (start or fields["program"].place)[1:]}, frozenset(["program"] if start else [])
    )
    case = Case(
        id=fields["id"].text(),
        program=fields["program"].text(),
        inputs=data(fields, "inputs"),
        expect=Expect(outputs=data(expect, "outputs")),
        origin=origin,
    )
    return TaskCase(
        case=case,
        probe=probe,
        controls=fields["controls"].texts() if "controls" in fields else (),
        arguments=data(fields, "arguments"),
        answer=canonical(None if expect["answer"].is_null else expect["answer"].data()) if answers else None,
    )
