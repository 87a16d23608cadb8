"""`--rfc DIR [--alternative NAME]`: any command under a proposal, whose code is run because the command names it."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from irtrial.cli.shared.common import UsageError

if TYPE_CHECKING:
    from irtrial.cases import Case
    from irtrial.evidence.proposal import Alternative, Proposal


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rfc", type=Path, metavar="DIR", help="change the IR as this RFC proposes; its code is run")
    parser.add_argument("--alternative", metavar="NAME", help="with --rfc: as this alternative of it has it instead")


@contextmanager
def in_force(args: argparse.Namespace) -> Iterator[None]:
    if args.rfc is None:
        if args.alternative:
            raise UsageError("--alternative names an alternative of an RFC, so it needs --rfc DIR")
        yield
        return
    from irtrial.evidence.folder import find_folders
    from irtrial.evidence.proposal import read_proposal

    if len(folders := find_folders([args.rfc])) > 1:
        raise UsageError(f"{args.rfc} holds {len(folders)} RFCs; name one, such as {folders[0].path}")
    args.proposal = proposal = read_proposal(folders[0])
    alternative = _alternative(proposal, args.alternative)
    if (is_study := hasattr(args, "folders")) and proposal.folder.study:
        args.folders.insert(0, proposal.folder.study)
    with (design := proposal.design(alternative)).activated(for_study=is_study):
        if alternative and alternative.encoding:
            _choose_encodings(args, [alternative.encoding], [])
        else:
            from bufir import seams

            added = [key for each in design.own for seam, key, _ in each.load().entries if seam is seams.ENCODINGS]
            _choose_encodings(args, added, ["explicit", "unified"])
        yield


def _alternative(proposal: Proposal, name: str | None) -> Alternative | None:
    from irtrial.cases.errors import alternatives

    if name is not None and name not in proposal.choices:
        hint = alternatives(name, proposal.choices) if proposal.choices else "its claims.yaml lists none"
        raise UsageError(f"{proposal.folder.path} has no alternative `{name}`; {hint}")
    return None if name is None else proposal.choices[name]


def _choose_encodings(args: argparse.Namespace, own: list[str], beside: list[str]) -> None:
    """Where the command line has not chosen."""
    if own and getattr(args, "encodings", ()) is None:
        args.encodings = [*beside, *own]
    if own and not beside and getattr(args, "encoding", None) == "explicit":
        args.encoding = own[0]


def cases_under(args: argparse.Namespace) -> list[Case]:
    """With no path, the RFC's own cases and the suite. As a path, the RFC's folder stands for its own cases."""
    from irtrial.cases import load
    from irtrial.cases.sources import require_unique_ids

    proposal: Proposal = args.proposal
    others = [path for path in args.paths if path.resolve() != proposal.folder.path.resolve()]
    if args.paths and others == args.paths:
        return load(others)
    own = _own_cases(proposal)
    if args.paths:
        return require_unique_ids([*own, *(load(others) if others else ())])
    suite = load()
    is_selected = args.keywords or args.ids or args.tags or args.clauses
    given_up = set() if is_selected or args.alternative == "today" else set(proposal.supersedes)
    if left_out := sum(not given_up.isdisjoint(case.clauses) for case in suite):
        print(f"leaving out {left_out} cases of the clauses that the RFC supersedes", file=sys.stderr)
    return require_unique_ids([*own, *[case for case in suite if given_up.isdisjoint(case.clauses)]])


def _own_cases(proposal: Proposal) -> list[Case]:
    """They may name the proposal's passes and error codes, even where it is not in force."""
    with proposal.design().activated():
        return proposal.folder.cases()


def setting(args: argparse.Namespace) -> dict[str, Any]:
    """For a result file, so that `rfc report --results` knows which design it is of."""
    return {"rfc": {"name": args.proposal.folder.name, "alternative": args.alternative}} if args.rfc else {}
