format: 1

supersedes: [hints]
impact: {programs: 10}

alternatives:
  any-arithmetic:
    summary: Compute integer arithmetic in the padding too.
    file: alternatives/any_arithmetic.py
  float-sums:
    summary: Add the padding's zeros to a float sum too.
    file: alternatives/float_sums.py

claims:
  - id: undef-can-be-stored
    claim: Padding can be marked with `T.undef()`, which today is an error, and reading it is still reported.
    evidence:
      - pass: {files: [rfc.md], cases: [rfc9/padding-cannot-be-read]}
      - fail: {alternative: today, files: [rfc.md], with: uninitialised-read}

  - id: guards-go
    claim: "`overcompute` takes out a guard where the padding is undefined or assumed to be zero, and nowhere else."
    evidence:
      - pass: {cases: [rfc9/*-its-guard, rfc9/sum-without-a-promise, rfc9/false-promise-is-found], targets: [c -O2, c -O3]}

  - id: breaks-nothing
    claim: Only cases about `T.undef` break, and no pass miscompiles.
    evidence:
      - impact: {breaks: intended, miscompiles: none}

  - id: not-integers
    claim: Computing with integers in the padding adds undefined behaviour.
    evidence:
      - fail: {alternative: any-arithmetic, cases: [rfc9/division-keeps-its-guard], with: wrong-output, saying: division-by-zero}

  - id: not-float-sums
    claim: Adding the padding's zeros changes a float sum.
    evidence:
      - fail: {alternative: float-sums, cases: [rfc9/float-sum-keeps-its-guard], with: wrong-output}

  - id: splitting-does-it
    claim: Today's passes already take such a guard out of the loop, with no promise about the padding.
    evidence:
      - pass: {alternative: today, cases: [rfc9/splitting-needs-no-promise]}
