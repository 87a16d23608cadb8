"""Judging a claim under every fair way to set it up. It has a verdict only if they all give the same one."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from irtrial.study.model import Json

SUPPORTED, REFUTED, NOT_SHOWN = "supported", "refuted", "not shown"


class Choice(NamedTuple):
    """Something that a fair study could settle in more than one way."""

    name: str
    options: Mapping[str, Any]
    """By the words that follow "with" in a report."""


class Outcome(NamedTuple):
    verdict: str
    value: float | None


def under_each(choices: Sequence[Choice], judge: Callable[..., Outcome]) -> list[Json]:
    """`judge` is called with one option of each choice."""
    variants = []
    for picked in product(*[choice.options.items() for choice in choices]):
        labels = {choice.name: label for choice, (label, _) in zip(choices, picked, strict=True)}
        variants.append({"choices": labels, **judge(*[option for _, option in picked])._asdict()})
    return variants


def unanimous(variants: Sequence[Json]) -> str:
    verdicts = {variant["verdict"] for variant in variants}
    return verdicts.pop() if len(verdicts) == 1 else NOT_SHOWN


def deciding(choices: Sequence[Choice], variants: Sequence[Json]) -> list[Json]:
    """The choices that alone can change the verdict, each with how often its options support the claim."""
    found = []
    for choice in choices:
        groups: dict[tuple[str, ...], set[str]] = {}
        for variant in variants:
            others = tuple(label for name, label in variant["choices"].items() if name != choice.name)
            groups.setdefault(others, set()).add(variant["verdict"])
        if changed := sum(len(verdicts) > 1 for verdicts in groups.values()):
            supporting = [variant["choices"][choice.name] for variant in variants if variant["verdict"] == SUPPORTED]
            counts = {label: supporting.count(label) for label in choice.options}
            found.append((changed / len(groups), {"choice": choice.name, "of": len(groups), "supported": counts}))
    return [record for _, record in sorted(found, key=lambda each: -each[0])]


def explanation(decided_by: Sequence[Json]) -> str:
    """Of the weightiest choice, and the names of the rest."""
    first, *others = decided_by
    by_count: dict[int, list[str]] = {}
    for label, count in sorted(first["supported"].items(), key=lambda each: -each[1]):
        by_count.setdefault(count, []).append(label)
    shares = {first["of"]: "always", 0: "never"}
    parts = [
        f"{shares.get(count) or 'in {} of {} variants'.format(count, first['of'])} with {' or '.join(labels)}"
        for count, labels in by_count.items()
    ]
    also = f" It also turns on {' and '.join(each['choice'] for each in others)}." if others else ""
    return f"It turns on {first['choice']}: it holds {'; '.join(parts)}.{also}"
