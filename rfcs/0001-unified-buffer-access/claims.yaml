format: 1

alternatives:
  pointer:
    summary: The first draft, in which the shared node is an expression of type `handle`.
    encoding: pointer

study_corpus: {cases: [kernels/*]}

claims:
  - id: equivalence
    claim: The two encodings give the same C and the right values, on the whole suite and on random programs.
    evidence:
      - pass: {cases: ["*"], targets: [c -O2, c -O3]}
      - fuzz: {programs: 100, seed: 42}

  - id: separate-passes
    claim: Passes that are written separately against each encoding agree too.
    evidence:
      - study: {figure: agreement.compared, at_least: 100}
      - study: {figure: agreement.disagreements, equals: 0}

  - id: t0
    claim: "T0: a unified node shortens passes that ignore direction."
    evidence:
      - study: {claim: t0}

  - id: helper
    claim: A common helper function gives explicit loads and stores most of that saving.
    evidence:
      - study: {claim: helper}

  - id: t1
    claim: "T1: a unified node makes authors forget direction more often."
    evidence:
      - study: {claim: t1}

  - id: strictly-better
    claim: The unified node is strictly better than explicit loads and stores with the helper.
    evidence:
      - study: {claim: strictly-better}

  - id: helper-is-cheaper
    claim: Over TVM's mix of passes, the helper takes fewer tokens than the unified node, to write a pass and to set up.
    evidence:
      - study: {figure: arms.explicit+util.tokens_per_pass, below: {figure: arms.unified.tokens_per_pass}}
      - study: {figure: arms.explicit+util.fixed_tokens, below: {figure: arms.unified.fixed_tokens}}

  - id: fewer-twins
    claim: The node and the helper each leave fewer places to forget one of two twin hooks.
    evidence:
      - study:
          figure: arms.unified.slips.by_kind.forget-twin
          below: {figure: arms.explicit.slips.by_kind.forget-twin}
      - study:
          figure: arms.explicit+util.slips.by_kind.forget-twin
          below: {figure: arms.explicit.slips.by_kind.forget-twin}

  - id: shared-risk
    claim: The node and the helper each open more places to ignore direction.
    evidence:
      - study:
          figure: arms.unified.slips.by_kind.ignore-direction
          above: {figure: arms.explicit.slips.by_kind.ignore-direction}
      - study:
          figure: arms.explicit+util.slips.by_kind.ignore-direction
          above: {figure: arms.explicit.slips.by_kind.ignore-direction}

  - id: types-help
    claim: A type checker stops more of the possible slips under the node than under the helper.
    evidence:
      - study:
          figure: arms.unified.slips.first_stop.type-checker
          above: {figure: arms.explicit+util.slips.first_stop.type-checker}

  - id: pointer-leaks
    claim: The `pointer` draft lets a location escape into a let or a call, past the parser and the verifier.
    evidence:
      - fail:
          alternative: pointer
          cases: [rfc1/location-escapes, encodings/location-passed-to-*]
          with: missing-error
          saying: accepts the program

  - id: leak-is-hidden
    claim: Running ordinary kernels does not show that leak.
    evidence:
      - pass: {alternative: pointer, cases: [kernels/*]}
