"""Reading the tickets, and the attempts at them."""

import re
import textwrap
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from irtrial.cases import Case
from irtrial.cases.errors import quoted
from irtrial.cases.model import Origin
from irtrial.cases.yaml.document import Field, read_text
from irtrial.study.edits import applied, read_edits
from irtrial.study.model import DIRECTION, PROBES, WRITERS, Arm, Attempt, Round, Task, TaskCase, Ticket, Trial
from irtrial.study.reading.records import by_name, known, read_record
from irtrial.study.tickets import driver
from irtrial.study.tickets.spelling import can_spell

_GIVES_DIRECTION_AWAY = re.compile(r"\b(?:(?:over)?(?:read|writ|wrote)|load|stor(?:e|ing))\w*", re.IGNORECASE)


def load_trial(roots: Sequence[Path], arms: Mapping[str, Arm]) -> Trial:
    """The first folder says how the trial is run. Any may add passes, rounds and attempts."""
    folders = [root / "tickets" for root in roots]
    settings = read_record(folders[0] / "tickets.yaml", ("spelling", "compared", "signature", "inputs"))
    able = [name for name, arm in arms.items() if can_spell(arm)]
    first, second = (each.choice(able, "arm") for each in settings["compared"].items())

    def files(pattern: str) -> list[Path]:
        return [path for folder in folders for path in sorted(folder.glob(pattern))]

    reader = _TicketReader(settings, by_name("pass", files("passes/*.py")), read_text(folders[0] / "helpers.py"))
    rounds, tickets = {}, dict[str, Ticket]()
    for name, path in by_name("round", files("rounds/*.yaml")).items():
        fields = read_record(path, ("purpose", "summary", "tickets"))
        calibration = fields["purpose"].choice(("calibration", "trial"), "purpose") == "calibration"
        rounds[name] = Round(name, calibration, fields["summary"].text())
        for item in fields["tickets"].items():
            ticket = reader.ticket(item, name)
            if tickets.setdefault(ticket.task.id, ticket) is not ticket:
                raise item.error(f"two tickets have the id {quoted(ticket.task.id)}")
    return Trial(
        spelling=settings["spelling"].choice(able, "arm"),
        compared=(first, second),
        instructions=read_text(folders[0] / "instructions.md"),
        rounds=rounds,
        tickets=tickets,
        attempts=tuple(
            attempt
            for path in by_name("author", files("attempts/*.yaml")).values()
            for attempt in _attempts(path, able, tickets)
        ),
    )


def with_attempts(trial: Trial, root: Path, arms: Collection[str]) -> Trial:
    """`trial` with the attempts kept in a folder, of which nothing else is read."""
    kept = [each for path in root.glob("tickets/attempts/*.yaml") for each in _attempts(path, arms, trial.tickets)]
    authors = {each.author for each in kept}
    return replace(trial, attempts=(*[each for each in trial.attempts if each.author not in authors], *kept))


def read_author(path: Path) -> dict[str, Field]:
    fields = read_record(path, ("arm", "written_by"), ("note", "open", "attempts"))
    if "open" in fields:
        fields["open"].mapping(("tickets", "folder", "since"))
    return fields


def _attempts(path: Path, arms: Collection[str], tickets: Collection[str]) -> list[Attempt]:
    fields = read_author(path)
    arm, writer = fields["arm"].choice(arms, "arm"), fields["written_by"].choice(WRITERS, "writer")
    found = []
    for ticket, item in fields["attempts"].entries().items() if "attempts" in fields else ():
        parts = item.mapping(("edits",), ("seconds",))
        seconds = parts["seconds"].number() if "seconds" in parts else None
        found.append(
            Attempt(known("ticket", ticket, tickets, path), arm, path.stem, writer, read_edits(parts["edits"]), seconds)
        )
    return found


class _TicketReader:
    def __init__(self, settings: Mapping[str, Field], passes: Mapping[str, Path], helpers: str) -> None:
        self.signature, self.inputs = settings["signature"].text(), settings["inputs"].data()
        self.helpers = helpers
        self.sources = {name: read_text(path) for name, path in passes.items()}
        self.old_cases = {
            name: self.cases("existing", read_record(path.with_suffix(".yaml"), ("cases",))["cases"])
            for name, path in passes.items()
        }

    def ticket(self, item: Field, round_id: str) -> Ticket:
        item.name = "a ticket"
        fields = item.mapping(("id", "pass", "goal", "cases", "hazards", "solution", "slip"))
        name, function, goal = fields["id"].text(), fields["pass"].choice(self.sources, "pass"), fields["goal"].text()
        if not re.fullmatch(r"[a-z][a-z0-9-]*", name):
            raise fields["id"].error("a ticket's id names its file, so it is made of a-z, digits and hyphens")
        if word := _GIVES_DIRECTION_AWAY.search(goal):
            raise fields["goal"].error(f"a goal must not name a direction, and this has {quoted(word[0])}")
        ordinary = self.cases("goal", fields["cases"])
        hazards = self.cases("hazard", fields["hazards"], controls=tuple(case.id for case in ordinary))
        example = fields["cases"].items()[0].entries()["body"].text()
        statement = f"## {name}\n\nThe pass is `{function}`, in `{name}.py`.\n\n{goal}\n```python\n{example}```\n"
        task = Task(name, function, function, True, statement, driver, (*ordinary, *hazards, *self.old_cases[function]))
        source = self.sources[function]
        solution = applied(source, read_edits(fields["solution"]))
        slip = applied(solution, read_edits(fields["slip"]))
        return Ticket(task, round_id, source, f"{solution}\n\n{self.helpers}", f"{slip}\n\n{self.helpers}")

    def cases(self, label: str, field: Field, controls: tuple[str, ...] = ()) -> list[TaskCase]:
        found = []
        for number, item in enumerate(field.items(), 1):
            parts = item.mapping(("body",), ("at_most",))
            buffers = [*self.inputs, *re.findall(r"(\w+) = T.alloc_buffer", parts["body"].text())]
            limits = parts["at_most"].mapping((), (*driver.FIGURES, *buffers)) if "at_most" in parts else {}
            program = self.signature + textwrap.indent(parts["body"].text(), "    ")
            found.append(
                TaskCase(
                    Case(f"{label}-{number}", program, inputs=self.inputs, origin=Origin(item.place, {}, frozenset())),
                    probe=DIRECTION if controls else PROBES[0],
                    controls=controls,
                    same_outputs=True,
                    at_most={figure: limit.integer() for figure, limit in limits.items()},
                )
            )
        return found
