"""Evidence from two result files: a baseline, and the author's branch."""

from dataclasses import dataclass
from typing import Self

from irtrial.cases.yaml.document import Field
from irtrial.evidence.experiments import Experiments
from irtrial.evidence.findings import Finding, NotShown, Row, Verdict, combined, counted
from irtrial.evidence.scope import Scope
from irtrial.runner import Status
from irtrial.runner.reports.result_files import SavedResult, changes, read_result_file

_COMPILER = ("impl", "compiler_version")


@dataclass(frozen=True)
class SameOutputs:
    names: tuple[str, str]
    baseline: dict[str, SavedResult]
    branch: dict[str, SavedResult]
    same_compiler: bool

    @classmethod
    def read(cls, field: Field, scope: Scope) -> Self:
        fields = field.mapping(("baseline", "branch"))
        baseline, branch = (scope.folder.file(fields[key], fields[key].text()) for key in ("baseline", "branch"))
        if baseline.samefile(branch):
            raise fields["branch"].error("`baseline` and `branch` are the same file")
        names = fields["baseline"].text(), fields["branch"].text()
        old, new = read_result_file(baseline), read_result_file(branch)
        same_compiler = all(old.environment.get(key) == new.environment.get(key) for key in _COMPILER)
        same = cls(names, old.cases, new.cases, same_compiler)
        if same.baseline.keys().isdisjoint(same.branch):
            raise field.error("the two files have no case in common")
        return same

    @property
    def test(self) -> str:
        return f"Each case of `{self.names[0]}` passes there and in `{self.names[1]}`, with the same outputs."

    def judge(self, experiments: Experiments) -> Finding:
        rows = tuple(self._row(name, before, self.branch.get(name)) for name, before in self.baseline.items())
        verdict = combined(row.verdict for row in rows)
        same = [row.id for row in rows if row.verdict is Verdict.SUPPORTED]
        ran = [name for name in same if self.baseline[name].outputs]
        if verdict is Verdict.SUPPORTED and not ran:
            raise NotShown("No case in the files has outputs to compare.")
        other_c = sum(_c_texts(self.baseline[name]) != _c_texts(self.branch[name]) for name in ran)
        summary = f"{len(same)} of {counted(len(rows), 'case')} agreed. Of the {len(ran)} of them with outputs, "
        summary += f"the C differs for {other_c}."
        if new := len(self.branch.keys() - self.baseline.keys()):
            summary += f" The branch adds {counted(new, 'case')}, with nothing to be compared with."
        exercised = sum(
            not self.same_compiler or _builds(self.baseline[each]) != _builds(self.branch[each]) for each in ran
        )
        if verdict is Verdict.SUPPORTED and not exercised:
            verdict = Verdict.NOT_SHOWN
            summary += " Nothing in the files shows that a change ran: both built the same C in the same way."
        return Finding(verdict, summary, rows=rows, exercised=exercised)

    def _row(self, name: str, before: SavedResult, after: SavedResult | None) -> Row:
        if after is None:
            return Row(name, Verdict.NOT_SHOWN, "is missing from the branch")
        if before.outputs and after.outputs and before.status is after.status:
            for _ in changes({name: before}, {name: after}):
                return Row(name, Verdict.REFUTED, "has different outputs")
        if before.status is not Status.PASSED:
            return Row(name, Verdict.NOT_SHOWN, f"has the status `{before.status}` in the baseline", before.message)
        if after.status is not Status.PASSED:
            verdict = Verdict.REFUTED if after.status is Status.FAILED else Verdict.NOT_SHOWN
            return Row(name, verdict, f"has the status `{after.status}` in the branch", after.message)
        if bool(before.outputs) != bool(after.outputs):
            return Row(name, Verdict.REFUTED, "has outputs in only one file")
        return Row(name, Verdict.SUPPORTED, "same C" if _c_texts(before) == _c_texts(after) else "other C")


def _c_texts(stored: SavedResult) -> set[str]:
    return {str(run.c_sha256) for run in stored.runs}


def _builds(stored: SavedResult) -> set[tuple[str, str, str | None]]:
    return {(run.encoding, run.target, run.c_sha256) for run in stored.runs}
