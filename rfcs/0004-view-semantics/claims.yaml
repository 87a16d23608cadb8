format: 1

alternatives:
  shift-in-elements:
    summary: The shift counts elements of the view's type.
    file: alternatives/shift_in_elements.py
  shift-as-offset:
    summary: The view shares its source's data pointer, keeps the shift as its element offset, and hands a callee the address of its first element.
    file: alternatives/shift_as_offset.py
  any-shift:
    summary: As in MLIR, the shift may be any number of bytes.
    file: alternatives/any_shift.py
  any-shift-as-offset:
    summary: The shift may be any number of bytes, and is kept as an element offset.
    file: alternatives/any_shift_as_offset.py
  any-source:
    summary: Any 1-D buffer of bytes may be the source, whatever its strides and offset.
    file: alternatives/any_source.py
  views-do-not-alias:
    summary: Passes take each view for a buffer of its own.
    file: alternatives/views_do_not_alias.py

claims:
  - id: meaning
    claim: Views, overlapping or not, compute the values that their bytes spell, with and without optimisation.
    evidence:
      - pass: {clauses: [view, view-aliasing], targets: [c -O0, c -O2, c -O3]}

  - id: byte-shift
    claim: Counting the shift in elements silently reads other bytes.
    evidence:
      - fail: {alternative: shift-in-elements, cases: [rfc4/shift-counts-bytes], with: wrong-output}

  - id: offset-works
    claim: Where shifts are aligned, an element offset does as well as a moved pointer, across calls too.
    evidence:
      - pass:
          alternative: shift-as-offset
          clauses: [view, view-aliasing]
          except: {clauses: [pass-*]}

  - id: three-bytes
    claim: A moved pointer can express a shift of 3 bytes into `float64`, which MLIR accepts and this proposal refuses.
    evidence:
      - pass: {alternative: any-shift, tests: [tests/test_three_bytes.py]}
      - pass: {cases: [rfc4/three-bytes-into-float64]}

  - id: offset-is-as-general
    claim: An element offset can express that shift too.
    evidence:
      - pass: {alternative: any-shift-as-offset, tests: [tests/test_three_bytes.py]}

  - id: identity-layout
    claim: A source that is not contiguous bytes at offset 0 is refused, and no other rule of the verifier would refuse it.
    evidence:
      - pass: {clauses: [view-source]}
      - fail: {alternative: any-source, cases: [rfc4/strided-source-is-refused], with: missing-error}

  - id: aliasing
    claim: A pass that does not trace views to their source forwards a stale value, past a store or a call.
    evidence:
      - fail:
          alternative: views-do-not-alias
          cases: [rfc4/call-writes-through-a-view, rfc4/store-through-another-type]
          with: wrong-output

  - id: bounds
    claim: A view that overruns its source or is misaligned is refused, or reported when it runs.
    evidence:
      - pass: {clauses: [view-bounds, view-alignment]}

  - id: examples-run
    claim: Every example in the proposal runs, and does what the proposal says.
    evidence:
      - pass: {files: [rfc.md]}
