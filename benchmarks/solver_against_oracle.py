"""Hold the solver to the oracle on generated programs, and on mutants of them that the oracle stops."""

import argparse
import sys
from collections import Counter

from irtrial.fuzz.proofs import disagreement, mutants


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=100)
    args = parser.parse_args()
    ends, wrong = Counter[str](), 0
    for index in range(args.count):
        for case, trial in mutants(args.seed, index):
            ends[trial.error.code if trial.error else "defined"] += 1
            for is_given in (False, True):
                if found := disagreement(case, trial, is_given=is_given):
                    wrong += 1
                    print(f"program {index}, data {'given' if is_given else 'unknown'}: {found}", flush=True)
    print(", ".join(f"{count} {end}" for end, count in ends.most_common()) + f"; {wrong} disagreements")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main())
