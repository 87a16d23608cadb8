"""Handing tickets out, and taking them back. The author's file of attempts also notes what is still out."""

import os
import zlib
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

import yaml

from irtrial.cases import CaseError, Place
from irtrial.cases.errors import quoted
from irtrial.cases.yaml.document import read_text
from irtrial.files import write_text
from irtrial.study.edits import applied, edits_between, read_edits
from irtrial.study.model import Json, Solution, Study, Ticket, Trial
from irtrial.study.reading.records import FORMAT
from irtrial.study.tickets.analysis import LEAST_AUTHORS
from irtrial.study.tickets.folders import read_author
from irtrial.study.tickets.spelling import respelt

PACKET = "TASK.md"


def in_arm(study: Study, source: str, arm: str) -> str:
    assert study.trial
    return respelt(source, study.arms[study.trial.spelling], study.arms[arm])


def assigned_arm(trial: Trial, author: str, written_by: str, waiting: Sequence[str]) -> str:
    """The compared arm with the fewer authors of this kind, so that nobody picks their own. The name breaks a tie."""
    arms = {each.author: each.arm for each in trial.attempts if each.written_by == written_by}
    counts = Counter([*arms.values(), *waiting])
    first, second = trial.compared if zlib.crc32(author.encode()) % 2 else trial.compared[::-1]
    return min(first, second, key=counts.__getitem__)


def next_ticket(trial: Trial, author: str, arm: str, written_by: str) -> Ticket | None:
    """The one that is nearest to having enough authors in both arms, or else the one that this arm has tried least."""
    peers = [each for each in trial.attempts if each.written_by == written_by]
    own, both = Counter(each.ticket for each in peers if each.arm == arm), Counter(each.ticket for each in peers)
    seen = {each.ticket for each in trial.attempts if each.author == author}
    left = [name for name in trial.tickets if name not in seen]
    name = min(left, key=lambda each: -both[each] if own[each] < LEAST_AUTHORS else own[each], default=None)
    return trial.tickets[name] if name else None


class Desk:
    """One author's record, `tickets/attempts/AUTHOR.yaml` in a study folder."""

    def __init__(self, root: Path, author: str) -> None:
        self.path = root / "tickets" / "attempts" / f"{author}.yaml"
        self.record: Json = {}
        if self.path.exists():
            fields = read_author(self.path)
            self.record = {key: field.data() for key, field in fields.items()}
            for name, item in fields["attempts"].entries().items() if "attempts" in fields else ():
                edits = read_edits(item.entries()["edits"])
                self.record["attempts"][name]["edits"] = [{"old": each.old, "new": each.new} for each in edits]

    @property
    def folder(self) -> Path | None:
        """Where the tickets that are out lie."""
        return Path(self.record["open"]["folder"]) if "open" in self.record else None

    def waiting_arms(self) -> list[str]:
        """The arms of other authors here who have a ticket out and have handed none in."""
        others = [read_author(path) for path in sorted(self.path.parent.glob("*.yaml")) if path != self.path]
        return [fields["arm"].text() for fields in others if "attempts" not in fields]

    def hand_out(self, study: Study, tickets: Sequence[Ticket], arm: str, written_by: str, folder: Path) -> None:
        assert study.trial
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise CaseError(f"{folder} is not an empty folder", hint="an author must see the packet alone")
        statements = [ticket.task.statement for ticket in tickets]
        packet = [study.trial.instructions, study.arms[arm].guide, "# Tickets\n", *statements]
        write_text(folder / PACKET, "\n".join(packet))
        for ticket in tickets:
            write_text(folder / f"{ticket.task.id}.py", in_arm(study, ticket.source, arm))
        out = {"tickets": [ticket.task.id for ticket in tickets], "folder": os.path.abspath(folder)}
        self.record = {"format": FORMAT, "arm": arm, "written_by": written_by} | self.record
        self.record["open"] = out | {"since": datetime.now(UTC).isoformat()}
        self._save()

    def hand_in(self, study: Study, give_up: bool) -> list[Solution]:
        """Record the tickets that are out. Several that went out together have no time of their own."""
        assert study.trial
        assert self.folder
        out, arm = self.record["open"], self.record["arm"]
        seconds = (datetime.now(UTC) - datetime.fromisoformat(out["since"])).total_seconds()
        attempts, solutions = {}, []
        for name in out["tickets"]:
            if name not in study.trial.tickets:
                hint = "give the --with that it was handed out with"
                raise CaseError(f"there is no ticket {quoted(name)}", Place(str(self.path)), hint)
            path, before = self.folder / f"{name}.py", in_arm(study, study.trial.tickets[name].source, arm)
            after = read_text(path).replace("\r\n", "\n") if path.exists() or not give_up else before
            edits = edits_between(before, after)
            if not edits and not give_up:
                hint = "edit it and run this again, or give --give-up to record a failure"
                raise CaseError("the pass has not been changed", Place(str(path)), hint)
            timed = {"seconds": round(seconds)} if len(out["tickets"]) == 1 else {}
            attempts[name] = timed | {"edits": [{"old": each.old, "new": each.new} for each in edits]}
            solutions.append(Solution(name, arm, applied(before, edits)))
        del self.record["open"]
        self.record["attempts"] = self.record.get("attempts", {}) | attempts
        self._save()
        return solutions

    def _save(self) -> None:
        write_text(self.path, yaml.dump(self.record, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=120))


class _Dumper(yaml.SafeDumper):
    def represent_scalar(self, tag: str, value: str, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)
