format: 1

impact: {programs: 20}

alternatives:
  a-store:
    summary: Passes take the update for a store, which only writes.
    file: alternatives/a_store.py
  a-load:
    summary: Passes take the update for a load, which only reads.
    file: alternatives/a_load.py
  opaque-call:
    summary: The update is a call of which passes know nothing, as an external function is.
    file: alternatives/opaque_call.py

claims:
  - id: right-values
    claim: Updates compute the right values in both encodings, under any order of passes.
    evidence:
      - pass: {files: [rfc.md, cases/*], targets: [c -O2, c -O3]}
      - fuzz: {programs: 10, seed: 6}

  - id: no-race
    claim: In a parallel loop, updates of one element do not race with each other, and do with an earlier load or an update of another kind.
    evidence:
      - pass: {cases: [rfc6/histogram, rfc6/races-with-*]}

  - id: breaks-nothing
    claim: No existing program changes, and no existing pass miscompiles one that holds an update.
    evidence:
      - impact: {breaks: none, miscompiles: none}

  - id: a-store-will-do
    claim: Passes may take the update for a store, since they already take any node's write for a read as well.
    evidence:
      - pass: {alternative: a-store, files: [rfc.md, cases/*]}

  - id: not-a-load
    claim: A pass that takes it for a load forwards a stale value past it.
    evidence:
      - fail: {alternative: a-load, cases: [rfc6/changes-what-a-load-sees], with: wrong-output, stage: forward-stores}

  - id: better-than-a-call
    claim: Passes optimise other memory around the update, which they cannot do around an opaque call.
    evidence:
      - fail: {alternative: opaque-call, cases: [rfc6/other-memory-is-left-alone], with: wrong-ir}

  - id: costs-no-optimisation
    claim: Passes do as much around an update as around the load and store that it stands for.
    evidence:
      - impact: {holds_back: none}
