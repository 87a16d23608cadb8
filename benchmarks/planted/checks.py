"""Plant a fault in the checks themselves, one at a time, and see whether their tests catch it.

Each makes a check claim too much, or raise a false alarm. Exits with 1 if one is missed.
"""

import argparse
import subprocess
import sys
from pathlib import Path

import yaml
from planting import Fault, plant

TESTS = [
    Path(__file__).parents[2] / "conformance/tests" / name for name in ("test_checks.py", "test_check_commands.py")
]


class CheckFault(Fault):
    @property
    def module(self) -> str:
        return f"irtrial.{self.place.partition(':')[0]}"


def read_check_faults() -> dict[str, Fault]:
    faults = yaml.safe_load(Path(__file__).with_name("checks.yaml").read_text())
    return {name: CheckFault(name, "check", **fields) for name, fields in faults.items()}


def main() -> int:
    known = read_check_faults()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faults", nargs="*", metavar="FAULT", help="by name (default: all)")
    parser.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.here:
        import pytest

        plant(known[args.faults[0]])
        return int(pytest.main(["-xq", "--tb=no", "-p", "no:cacheprovider", *map(str, TESTS)]))
    missed = 0
    for name in args.faults or known:
        run = subprocess.run([sys.executable, __file__, "--here", name], capture_output=True, text=True)
        caught = [line.partition("::")[2].partition(" - ")[0] for line in run.stdout.splitlines() if "FAILED" in line]
        missed += not caught
        print(f"{name}: {caught[0] if caught else 'MISSED ' + run.stderr[-300:]}", flush=True)
    print(f"{len(args.faults or known) - missed} caught, {missed} missed")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
