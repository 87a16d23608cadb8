format: 1

supersedes: [int-overflow]
impact: {programs: 10}

alternatives:
  only-in-c:
    summary: Compile `int32` arithmetic through `uint32`, and leave the passes as they are.
    file: alternatives/only_in_c.py
    base: today
  plain-division:
    summary: Leave division to C, as `-fwrapv` alone does.
    file: alternatives/plain_division.py

claims:
  - id: wraps
    claim: "`int32` arithmetic wraps, optimised or not, where today it is undefined."
    evidence:
      - pass: {files: [rfc.md, cases/*], targets: [c -O0, c -O3]}
      - fail: {alternative: today, cases: [rfc8/hash], with: integer-overflow}

  - id: no-miscompile
    claim: Once they are told, no pass miscompiles.
    evidence:
      - impact: {miscompiles: none}

  - id: passes-must-know
    claim: Wrapping in C alone is not enough, since `simplify` reasons from the absence of overflow.
    evidence:
      - fail: {alternative: only-in-c, cases: [rfc8/test-for-overflow], with: wrong-output, stage: simplify}

  - id: division-traps
    claim: Without a lowering of its own, the least value divided by -1 kills the kernel on x86-64.
    evidence:
      - fail: {alternative: plain-division, cases: [rfc8/least-by-minus-one], with: crash}

  - id: nothing-else-breaks
    claim: Only cases about overflow break, and every pass does as much as it did.
    evidence:
      - impact: {breaks: intended, holds_back: none}

  - id: hides-faults
    claim: An index that overflows, which the oracle reports today, then goes unseen.
    evidence:
      - fail: {alternative: today, cases: [rfc8/index-overflows-in-silence], with: integer-overflow}
