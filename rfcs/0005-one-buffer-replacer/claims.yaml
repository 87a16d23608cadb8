format: 1

alternatives:
  mutator-for-each:
    summary: Each step has a mutator of its own, with only the duties that it needs.
    file: alternatives/mutator_for_each.py
  one-mutator:
    summary: The proposal itself, written out in the same way, to be measured against that.
    file: alternatives/one_mutator.py
  accesses-only:
    summary: Replace the buffer at its definition and in loads and stores, but not in regions.
    file: alternatives/accesses_only.py
  keep-match-targets:
    summary: Replace the source of a `match_buffer`, and leave its target as it is.
    file: alternatives/keep_match_targets.py
  no-reuse-record:
    summary: Rebuild blocks without recording what each became.
    file: alternatives/no_reuse_record.py
  replace-aliases:
    summary: Put the new buffer for every buffer on the old one's data variable.
    file: alternatives/replace_aliases.py

claims:
  - id: three-steps
    claim: One mutator carries out `set_scope`, `set_axis_separator` and `transform_layout`, and programs keep their meaning.
    evidence:
      - pass: {clauses: [schedule-*]}
      - pass: {tests: [tests/test_handles.py::test_the_step_is_built_on_the_mutator]}

  - id: each-works-too
    claim: A mutator for each step is just as right.
    evidence:
      - pass: {alternative: mutator-for-each, clauses: [schedule-*]}

  - id: less-code
    claim: One mutator takes less code than one for each step.
    evidence:
      - pass: {alternative: one-mutator, clauses: [schedule-*]}
      - size: {of: alternatives/one_mutator.py, below: alternatives/mutator_for_each.py}

  - id: every-mention
    claim: Replacing the buffer in loads and stores alone leaves an invalid program.
    evidence:
      - fail: {alternative: accesses-only, cases: [rfc5/declared-region-follows], with: broken-pass, saying: undefined-name}

  - id: match-targets
    claim: Without a hook for match targets, they keep the old scope and the old separators.
    evidence:
      - fail:
          alternative: keep-match-targets
          cases: [schedule/scope/match-targets-and-alias, schedule/separators/match-targets]
          with: wrong-ir

  - id: handles
    claim: Handles follow the blocks that a step rebuilds, and the other blocks keep their identity.
    evidence:
      - pass: {tests: [tests/test_handles.py::test_only_blocks_that_changed_are_new]}

  - id: block-reuse
    claim: Without the record of rebuilt blocks, a second step on the same block silently does nothing.
    evidence:
      - fail: {alternative: no-reuse-record, cases: [rfc5/second-step-finds-the-new-buffer], with: wrong-ir}

  - id: aliases
    claim: Replacing every buffer on the same data variable gives a wrong result.
    evidence:
      - fail: {alternative: replace-aliases, cases: [rfc5/alias-keeps-its-shape], with: wrong-output}
