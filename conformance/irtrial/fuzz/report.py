"""A campaign as text, and its faults as case files."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import replace

from irtrial.cases import Case, dumps
from irtrial.fuzz.faults import Fault
from irtrial.fuzz.reach import Reach, everything
from irtrial.fuzz.tally import Tally
from irtrial.runner.reports.render import printable

_MOST_REASONS = 5


def file_stem(fault: Fault) -> str:
    """Such as `simplify-wrong-output-fuzz-0-17`. It names the guilty stage and the program that it came from."""
    return re.sub(r"[^A-Za-z0-9_]+", "-", f"{fault.failure.stage}-{fault.failure.code}-{fault.case.id}")[:120].strip(
        "-"
    )


def as_file(fault: Fault, name: str, rerun: str) -> str:
    failure = fault.failure
    where = "".join(
        f", {label} {text}" for label, text in (("encoding", failure.encoding), ("target", failure.target)) if text
    )
    origin = f"{'Reduced from' if fault.reduced else 'Not fully reduced from'} {fault.case.id}"
    description = f"{origin}. Guilty stage: {failure.stage}{where}. {failure.code}: {failure.message}"
    case: Case = replace(fault.case, id=name, description=printable(description), tags=("fuzz",), clauses=())
    return f"# {' '.join(printable(rerun).splitlines())}\n{dumps([case])}"


def reach_lines(reach: Reach) -> Iterator[str]:
    counts = [
        f"{sum(bool(reach.traits[group, name]) for name in names)}/{len(names)} {group}"
        for group, names in everything().items()
    ]
    yield f"reached {', '.join(counts)}"
    if missed := reach.missed():
        yield from _listed("not reached", missed)
    if reach.ran:
        shares = [f"{name}\0{reach.changed[name]}/{reach.ran[name]}" for name in sorted(reach.ran)]
        yield from _listed("programs that a pass changed, of those it ran on", shares)


def proof_lines(reach: Reach) -> Iterator[str]:
    if tried := reach.proofs.total():
        proved, others = reach.proofs["proved"], sorted(each for each in reach.proofs.items() if each[0] != "proved")
        rest = "".join(f"; {count} {standing}" for standing, count in others)
        yield f"proved {proved} of the {tried} rewrites tried ({proved / tried:.0%}) for all data and sizes{rest}"


def _listed(title: str, items: Iterable[str]) -> Iterator[str]:
    lines = textwrap.wrap(", ".join(items), 100, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)
    yield f"{title}:"
    yield from (line.replace("\0", " ") for line in lines)


def unsupported_lines(tally: Tally) -> Iterator[str]:
    reasons = sorted(tally.unsupported.items(), key=lambda pair: (-pair[1], pair[0]))
    for reason, count in reasons[:_MOST_REASONS]:
        yield printable(f"unsupported ({count}): {reason}")
    if rest := reasons[_MOST_REASONS:]:
        yield f"unsupported ({sum(count for _, count in rest)}): for {len(rest)} other reasons"


def counts_line(tally: Tally, noun: str) -> str:
    summary = tally.summary()
    parts = [f"{tally.programs} {noun} ({tally.distinct} distinct)", f"{tally.failed} failed"]
    parts += [f"{summary[key]} {key}" for key in ("undefined", "unsupported") if summary[key]]
    if tally.abandoned:
        parts.append("the rest left out after repeated hangs")
    return ", ".join(parts)
