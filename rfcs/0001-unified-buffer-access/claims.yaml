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

  - id: lowering-is-proved
    claim: In each encoding, the lowering is proved right for all data on most programs, and not only tested on one input.
    evidence:
      - proved: {cases: [kernels/*, buffers/*, blocks/*, views/*, layout/*, statements/*, functions/*], at_least: 0.5}

  - id: separate-passes
    claim: Passes that are written separately against each encoding agree too.
    evidence:
      - study: {figure: agreement.compared, at_least: 100}
      - study: {figure: agreement.disagreements, equals: 0}

  - id: helper
    claim: A shared hook over two nodes gives most of what the unified node saves.
    evidence:
      - study: {claim: helper}

  - id: node-is-shorter
    claim: Given the same hook, the unified node makes passes shorter.
    evidence:
      - study: {claim: node-is-shorter}

  - id: node-eases-change
    claim: Given the same hook, the unified node makes the IR cheaper to change.
    evidence:
      - study: {claim: node-eases-change}

  - id: strictly-better
    claim: The unified node is strictly better than two nodes with the same hook.
    evidence:
      - study: {claim: strictly-better}

  - id: t0
    claim: "T0: a unified node shortens passes that ignore direction."
    evidence:
      - study: {claim: t0}

  - id: t1
    claim: "T1: a unified node makes authors forget direction more often."
    evidence:
      - study: {claim: t1}

  - id: direction-helps
    claim: A shared hook that sees direction makes passes shorter than a blind one.
    evidence:
      - study: {claim: direction-helps}

  - id: third-kind
    claim: A shared hook keeps passes right when a third kind of access is added.
    evidence:
      - study: {claim: third-kind}

  - id: still-silent
    claim: With the node or with the hook, an atomic update still makes some passes go silently wrong.
    evidence:
      - study: {figure: evolution.atomic.arms.unified+direction.silent, above: 0}
      - study: {figure: evolution.atomic.arms.interface+util.silent, above: 0}
      - study: {figure: evolution.atomic-as-store.arms.unified+direction.silent, above: 0}
      - study: {figure: evolution.atomic-as-store.arms.interface+util.silent, above: 0}

  - id: shared-risk
    claim: A shared hook leaves fewer places to forget a twin, and opens more places to ignore direction.
    evidence:
      - study:
          figure: arms.interface+util.slips.by_kind.forget-twin
          below: {figure: arms.explicit.slips.by_kind.forget-twin}
      - study:
          figure: arms.interface+util.slips.by_kind.ignore-direction
          above: {figure: arms.explicit.slips.by_kind.ignore-direction}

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
