"""Evidence from the study: the verdict on one of its claims, or a threshold on one of its figures."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from irtrial.cases.errors import alternatives, quoted
from irtrial.cases.yaml.document import Field
from irtrial.evidence.experiments import Experiments
from irtrial.evidence.findings import Finding, NotShown, Verdict, listed
from irtrial.evidence.scope import Scope
from irtrial.study.figures import figure_name, figure_texts, parts_of, why_missing

_RELATIONS: dict[str, Callable[[float, float], bool]] = {
    "at_least": operator.ge,
    "above": operator.gt,
    "equals": operator.eq,
    "at_most": operator.le,
    "below": operator.lt,
}


def read_measure(field: Field, scope: Scope) -> "StudyClaim | Threshold":
    if "claim" in field.entries():
        return StudyClaim(field.mapping(("claim",))["claim"])
    return Threshold.read(field)


@dataclass(frozen=True)
class StudyClaim:
    name: Field

    @property
    def test(self) -> str:
        return f"The study supports its claim `{self.name.text()}`, under every fair variant."

    def judge(self, experiments: Experiments) -> Finding:
        claims = {claim["id"]: claim for claim in _sound_study(experiments)["claims"]}
        if not claims:
            raise self.name.error("a study with a `study.yaml` has no claims of its own", "set bounds on a `figure`")
        claim = claims[self.name.choice(claims, "claim of the study")]
        return Finding(Verdict(claim["verdict"]), claim["summary"], test=claim["test"])


@dataclass(frozen=True)
class Threshold:
    figure: Field
    bounds: Mapping[str, float | Field]
    """A number, or the path of another figure."""

    @classmethod
    def read(cls, field: Field) -> Self:
        fields = field.mapping(optional=("claim", "figure", *_RELATIONS))
        bounds: dict[str, float | Field] = {
            key: each.mapping(("figure",))["figure"] if each.is_mapping else each.number()
            for key, each in fields.items()
            if key in _RELATIONS
        }
        if "figure" not in fields or not bounds:
            raise field.error(f"`study` takes a `claim`, or a `figure` with {listed(_RELATIONS, 'or')}")
        return cls(fields["figure"], bounds)

    @property
    def test(self) -> str:
        path = self.figure.text()
        bounds = [
            f"{key.replace('_', ' ').replace('equals', 'equal to')} "
            + (figure_name(bound.text()).rstrip(",") if isinstance(bound, Field) else figure_texts(path, [bound])[0])
            for key, bound in self.bounds.items()
        ]
        name = figure_name(path)
        return f"{name[0].upper()}{name[1:]} is {' and '.join(bounds)}."

    def judge(self, experiments: Experiments) -> Finding:
        study = _sound_study(experiments)
        value = _number(study, self.figure)
        limits = {key: _number(study, each) if isinstance(each, Field) else each for key, each in self.bounds.items()}
        holds = all(_RELATIONS[key](value, limit) for key, limit in limits.items())
        others = [limits[key] for key in limits if isinstance(self.bounds[key], Field)]
        summary = f"It is {', against '.join(figure_texts(self.figure.text(), [value, *others]))}."
        return Finding(Verdict.SUPPORTED if holds else Verdict.REFUTED, summary)


def _sound_study(experiments: Experiments) -> dict[str, Any]:
    study = experiments.study()
    if not study["ok"]:
        raise NotShown("The study fails its own checks, so its figures mean nothing.", "\n".join(study["problems"]))
    return study


def _number(study: dict[str, Any], path: Field) -> float:
    """A list counts as its length."""
    value: Any = study
    for step in path.text().split("."):
        if value is None:
            break
        if step not in (parts := parts_of(value)):
            raise path.error(f"the study has no figure {quoted(path.text())}", alternatives(step, parts))
        value = parts[step]
    if value is None:
        raise NotShown(why_missing(study, path.text()))
    if not isinstance(value, int | float | list):
        hint = f"choose from {', '.join(value)}" if isinstance(value, dict) else ""
        raise path.error(f"the figure {quoted(path.text())} is not a number", hint)
    return len(value) if isinstance(value, list) else value
