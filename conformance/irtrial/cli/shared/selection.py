"""Choosing cases by the options of `add_selection`."""

import argparse
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from bufir.errors import suggestion
from irtrial.cases import Case
from irtrial.cli.shared import proposals
from irtrial.cli.shared.common import UsageError


def selected_cases(args: argparse.Namespace) -> list[Case]:
    return select(loaded_cases(args), args)


def loaded_cases(args: argparse.Namespace, read: Callable[[Sequence[Path]], list[Case]] | None = None) -> list[Case]:
    for reference in args.own_passes:
        from irtrial.cli.shared.loading import load_pass

        load_pass(reference)
    args.paths += args.paths_after_encodings
    return proposals.cases_under(args) if args.rfc else (read or read_cases)(args.paths)


def read_cases(paths: Sequence[Path]) -> list[Case]:
    from irtrial.cases import load

    return load(paths)


def select(cases: Sequence[Case], args: argparse.Namespace) -> list[Case]:
    """Refuses an option that matches nothing, even beside one that does: a typo must not drop cases unseen."""
    if not cases:
        raise UsageError(f"there is no case in {', '.join(map(str, args.paths)) or 'the built-in suite'}")
    for keyword in args.keywords:
        if not any(keyword in case.id for case in cases):
            raise UsageError(f"no case has `{keyword}` in its id")
    chosen = [case for case in cases if not args.keywords or any(keyword in case.id for keyword in args.keywords)]
    labels: list[tuple[str, list[str], Callable[[Case], Iterable[str]]]] = [
        ("id", args.ids, lambda case: [case.id]),
        ("tag", args.tags, lambda case: case.tags),
        ("clause", args.clauses, lambda case: case.clauses),
    ]
    for noun, wanted, labels_of in labels:
        if wanted:
            _require(noun, wanted, {label for case in cases for label in labels_of(case)})
            allowed = set(wanted)
            chosen = [case for case in chosen if not allowed.isdisjoint(labels_of(case))]
    if not chosen:
        raise UsageError(f"none of the {len(cases)} cases meets all of the selection")
    if args.last_failed:
        from irtrial.runner.reports.history import last_failed

        failed = last_failed()
        if not (chosen := [case for case in chosen if case.id in failed]):
            raise UsageError("none of these cases failed when it was last run from this folder")
    if args.shard:
        part, parts = args.shard
        ids = set(sorted(case.id for case in chosen)[part - 1 :: parts])
        if not ids:
            raise UsageError(f"shard {part}/{parts} is empty, since only {len(chosen)} cases are selected")
        chosen = [case for case in chosen if case.id in ids]
    return chosen


def _require(noun: str, wanted: Iterable[str], known: set[str]) -> None:
    for label in wanted:
        if label not in known:
            hint = suggestion(label, sorted(known))
            raise UsageError(f"no case has the {noun} `{label}`" + (hint and f"; {hint}"))
