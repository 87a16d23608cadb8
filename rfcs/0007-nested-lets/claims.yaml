format: 1

impact: {programs: 10}

claims:
  - id: same-values
    claim: With nested lets, programs compute what they did, and no pass miscompiles.
    evidence:
      - pass: {files: [rfc.md], clauses: [let-statement]}
      - impact: {miscompiles: none}

  - id: long-functions
    claim: A long function is still accepted.
    evidence:
      - pass: {cases: [rfc7/a-thousand-lets]}

  - id: passes-keep-working
    claim: The existing passes do as much as they did.
    evidence:
      - impact: {holds_back: none}

  - id: shorter-passes
    claim: Over six tasks about lets, passes are shorter with nested ones.
    evidence:
      - study: {figure: arms.nested.tokens_per_pass, below: {figure: arms.flat.tokens_per_pass}}

  - id: scopes-are-easier
    claim: A pass that must know what is in scope is shorter with nested lets.
    evidence:
      - study: {figure: tasks.lets_in_scope.arms.nested.tokens, below: {figure: tasks.lets_in_scope.arms.flat.tokens}}

  - id: neighbours-are-harder
    claim: A pass that looks at neighbouring statements is longer with them.
    evidence:
      - study: {figure: tasks.longest_run.arms.nested.tokens, above: {figure: tasks.longest_run.arms.flat.tokens}}
