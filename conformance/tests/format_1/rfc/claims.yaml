claims:
  - id: holds
    claim: Sums are right.
    evidence:
      - pass: {cases: [stored/sums, stored/undefined], targets: [c -O0]}
      - fuzz: {programs: 2, seed: 1}
      - same_outputs: {baseline: results/O2.json, branch: results/O0.json}
  - id: fails
    claim: Every case passes.
    evidence:
      - pass: {files: [cases/cases.yaml]}
  - id: open
    claim: Nothing backs this.
