"""Time `irtrial run` beside TVM on the same case files, whole process against whole process.

    python benchmarks/suite.py [FOLDER]

Without a folder of case files, TVM prints the programs now, and gives their expected outputs. The peer compiles, runs
and compares each case once with TVM. Needs the `tvm` extra.
The commands take turns, and each figure is the median of the rounds. The last row is taken only in the first.
"""

import argparse
import multiprocessing
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import tvm
import yaml
from peer import buffers, cases_in, run
from programs import Program, programs
from timing import Cost, measure

ROWS = (
    ("Corpus, empty cache", "cold", "tvm"),
    ("Corpus, compiled objects cached", "warm", "tvm"),
    ("One kernel, empty cache", "one", "tvm-one"),
    ("Corpus through pytest, against the CLI (both -j 1, empty cache)", "pytest", "cli"),
)


def case_of(program: Program) -> dict[str, Any]:
    """Inputs are eighths, so that sums are exact whatever their order."""
    random, function = np.random.default_rng(0), tvm.script.from_source(program.text)
    *given, (output, (_, result)) = buffers(function).items()
    inputs = {}
    for buffer, (shape, dtype) in given:
        values = random.integers(-24, 24, shape)
        inputs[buffer] = (values / 8 if "float" in dtype else values).astype(dtype).tolist()
    expect = {"outputs": {output: run(function, inputs, {})[output].tolist()}}
    if "float" in result:
        expect["tolerance"] = {"rtol": 2e-5, "atol": 2e-6}
    return {"id": program.name, "program": program.text, "inputs": inputs, "expect": expect}


def write_corpus(folder: Path, jobs: int, only_aside: bool) -> None:
    """A file for each operator."""
    files = defaultdict(list)
    with multiprocessing.get_context("fork").Pool(jobs) as pool:
        for case in pool.imap(case_of, (each for each in programs("tiny") if each.is_aside or not only_aside)):
            files[case["id"].partition("/")[0]].append(case)
    folder.mkdir(parents=True)
    for name, cases in files.items():
        write_cases(folder / f"{name}.yaml", cases)


def write_cases(path: Path, cases: list[object]) -> None:
    path.write_text(yaml.dump({"cases": cases}, Dumper=yaml.CSafeDumper, default_flow_style=None, sort_keys=False))


def one_kernel(corpus: Path, case_id: str | None, folder: Path) -> Path:
    """A file that holds one case of the corpus: by default, the one whose program is of median length."""
    cases = list(cases_in(corpus))
    by_length = sorted(cases, key=lambda case: len(case["program"]))
    chosen = {case["id"]: case for case in cases}[case_id] if case_id else by_length[len(cases) // 2]
    print(f"{len(cases)} cases; the single kernel is {chosen['id']}\n")
    path = folder / "one.yaml"
    write_cases(path, [chosen])
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", nargs="?", type=Path, help="a folder of case files; one that is not there is written")
    parser.add_argument("-j", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=3, help="each takes a little longer than TVM does")
    parser.add_argument("--aside", action="store_true", help="print only the programs that are set aside from tuning")
    parser.add_argument("--kernel", metavar="ID", help="the case to time alone")
    args = parser.parse_args()
    ours, peer = ["-m", "irtrial", "run"], Path(__file__).with_name("peer.py")
    costs: dict[str, list[Cost]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        corpus = args.corpus or Path(scratch, "corpus")
        if not corpus.exists():
            write_corpus(corpus, args.j, args.aside)
        one = one_kernel(corpus, args.kernel, Path(scratch))
        commands = {
            "tvm": [peer, corpus, "-j", args.j],
            "cold": [*ours, corpus, "-j", args.j],
            "warm": [*ours, corpus, "-j", args.j],
            "tvm-one": [peer, one],
            "one": [*ours, one],
        }
        once = {
            "cli": [*ours, corpus, "-j", 1],
            "pytest": ["-m", "pytest", "-q", "-p", "no:cacheprovider", "--irtrial-jobs", 1, corpus],
        }
        for round_ in range(args.rounds):
            for name, command in (commands if round_ else commands | once).items():
                costs[name].append(measure(command, Path(scratch, f"{round_}-{'cold' if name == 'warm' else name}")))
                print(f"round {round_ + 1}, {name}: {costs[name][-1].wall:.2f} s", file=sys.stderr)
    print("| What | Seconds | Peer's seconds | Speed-up | Speed-up in CPU time |\n| --- | --- | --- | --- | --- |")
    for title, *names in ROWS:
        own, other = (Cost(*map(median, zip(*costs[name], strict=True))) for name in names)
        ratios = f"{other.wall / own.wall:.2f}x | {other.cpu / own.cpu:.2f}x"
        print(f"| {title} | {own.wall:.2f} | {other.wall:.2f} | {ratios} |")


if __name__ == "__main__":
    main()
