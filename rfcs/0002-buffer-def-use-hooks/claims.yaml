format: 1

alternatives:
  fields-at-uses:
    summary: Visit a buffer's shape, strides and offset at every load, store and region too.
    file: alternatives/fields_at_uses.py
  fields-nowhere:
    summary: Treat a buffer as a leaf, whose fields no traversal visits.
    file: alternatives/fields_nowhere.py
  no-data-flag:
    summary: Have one kind of definition, which always defines the data variable.
    file: alternatives/no_data_flag.py
  no-remapping:
    summary: Rewrite a buffer at its definition, and leave its uses to each pass.
    file: alternatives/no_remapping.py

claims:
  - id: right-variables
    claim: With the two hooks, the undefined variables of a statement are right, and programs compute what they should.
    evidence:
      - pass: {files: [rfc.md], clauses: [undefined-vars, buffer-def-use, scope]}

  - id: not-at-uses
    claim: Visiting a buffer's fields at its uses reports variables that the statement does not use.
    evidence:
      - fail:
          alternative: fields-at-uses
          cases: [rfc2/size-belongs-to-the-declaration]
          with: wrong-analysis
          saying: is [A, i, k, n], not [A, i]

  - id: at-definitions
    claim: Not visiting them at its definition misses variables that the statement needs.
    evidence:
      - fail:
          alternative: fields-nowhere
          cases: [rfc2/size-belongs-to-the-declaration]
          with: wrong-analysis
          saying: is [A], not [A, k, n]

  - id: data-flag
    claim: The definition hook must be told whether it defines the data variable or only uses it.
    evidence:
      - fail:
          alternative: no-data-flag
          cases: [rfc2/size-belongs-to-the-declaration]
          with: wrong-analysis
          saying: is [k, n], not [A, k, n]

  - id: uses-follow
    claim: Unless the mutator carries a changed buffer to its uses, a pass that only inlines a let breaks the program.
    evidence:
      - fail:
          alternative: no-remapping
          cases: [rfc2/accesses-follow-a-new-shape]
          with: broken-pass
          saying: undefined-name

  - id: less-duplication
    claim: Three passes that must see inside a buffer take less code with the hooks, even against a shared helper.
    evidence:
      - pass: {tests: [tests/test_same_passes.py]}
      - size: {of: designs/with_hooks.py, below: designs/without_hooks.py}
