"""Write a starter case file. An existing file is never overwritten."""

import argparse
import shlex
from dataclasses import replace
from pathlib import Path

from irtrial.cases.starter import STARTER
from irtrial.cli.shared import common


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", type=Path, default=Path("cases.yaml"), help="default: cases.yaml")
    parser.add_argument("--from", dest="kernels", metavar="KERNEL.py", help="make a case of each kernel in this file")


def execute(args: argparse.Namespace) -> int:
    path: Path = args.file
    if path.suffix.lower() not in (".yaml", ".yml") and (path.is_dir() or not path.suffix):
        path /= "cases.yaml"
    if path.suffix.lower() not in (".yaml", ".yml"):
        raise common.UsageError(f"{path} does not end in .yaml; to start from a kernel, use --from {path}")
    # Ids are unique in a run, so two starters in one folder must differ.
    name = "".join(each if each.isalnum() else "-" for each in path.stem).strip("-") or "cases"
    text = _from_kernels(args.kernels, name) if args.kernels else STARTER.format(name=name)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise common.UsageError(f"{path} already exists; name another file") from None
    print(f"wrote {path}; now try: irtrial run {shlex.quote(str(path))}")
    return common.PASSED


def _from_kernels(source: str, name: str) -> str:
    from irtrial.cases import dumps
    from irtrial.cases.sources import each_entry, load_kernels, parse_or_refuse
    from irtrial.recording import further_cases

    cases = [case for case in each_entry(load_kernels(source)) if not case.is_relax]
    modules = [parse_or_refuse(case) for case in cases]
    plain = [
        replace(case, id=f"{name}/{case.kernel}", program=f"{str(module).rstrip()}\n", definition=None, entry=None)
        for case, module in zip(cases, modules, strict=True)
    ]
    return dumps(each for case in plain for each in (case, *further_cases(case)))
