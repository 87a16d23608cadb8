"""Time `irtrial run` beside TVM on the same case files, whole process against whole process.

    python benchmarks/suite.py CORPUS BASELINE.py

BASELINE.py takes case files and `-j N`, and compiles, runs and compares each case with TVM.
The commands take turns, and each figure is the median of the rounds.
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

import yaml
from timing import Cost, measure

ROWS = (
    ("Corpus, empty cache", "cold", "tvm"),
    ("Corpus, compiled objects cached", "warm", "tvm"),
    ("One kernel, empty cache", "one", "tvm-one"),
    ("Corpus through pytest, against the CLI (both -j 1, empty cache)", "pytest", "cli"),
)


def one_kernel(corpus: Path, case_id: str | None, folder: Path) -> Path:
    """A file that holds one case of the corpus: by default, the one whose program is of median length."""
    files = sorted(corpus.rglob("*.yaml"))
    cases = [case for file in files for case in yaml.load(file.read_bytes(), yaml.CSafeLoader)["cases"]]
    by_length = sorted(cases, key=lambda case: len(case["program"]))
    chosen = {case["id"]: case for case in cases}[case_id] if case_id else by_length[len(cases) // 2]
    print(f"{len(cases)} cases; the single kernel is {chosen['id']}\n")
    path = folder / "one.yaml"
    path.write_text(yaml.safe_dump({"cases": [chosen]}, default_flow_style=None))
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path, help="a folder of case files")
    parser.add_argument("baseline", type=Path, help="the script that runs them through TVM")
    parser.add_argument("-j", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=3, help="each takes a little longer than TVM does")
    parser.add_argument("--kernel", metavar="ID", help="the case to time alone")
    args = parser.parse_args()
    run = ["-m", "irtrial", "run"]
    costs: dict[str, list[Cost]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        one = one_kernel(args.corpus, args.kernel, Path(scratch))
        commands = {
            "tvm": [args.baseline, args.corpus, "-j", args.j],
            "cold": [*run, args.corpus, "-j", args.j],
            "warm": [*run, args.corpus, "-j", args.j],
            "tvm-one": [args.baseline, one],
            "one": [*run, one],
            "cli": [*run, args.corpus, "-j", 1],
            "pytest": ["-m", "pytest", "-q", "-p", "no:cacheprovider", "--irtrial-jobs", 1, args.corpus],
        }
        for round_ in range(args.rounds):
            for name, command in commands.items():
                costs[name].append(measure(command, Path(scratch, f"{round_}-{'cold' if name == 'warm' else name}")))
    print("| What | Seconds | Peer's seconds | Speed-up | Speed-up in CPU time |\n| --- | --- | --- | --- | --- |")
    for title, *names in ROWS:
        ours, peer = (Cost(*map(median, zip(*costs[name], strict=True))) for name in names)
        ratios = f"{peer.wall / ours.wall:.2f}x | {peer.cpu / ours.cpu:.2f}x"
        print(f"| {title} | {ours.wall:.2f} | {peer.wall:.2f} | {ratios} |")


if __name__ == "__main__":
    main()
