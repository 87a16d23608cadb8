format: 1

alternatives:
  plain-dict:
    summary: Option 3, which is to wait. Kernels stay in a `dict`, whose keys compare by identity.
    file: alternatives/plain_dict.py
  text-equality:
    summary: Option 1. Targets are equal if their texts are, and kernels are in a `dict`.
    file: alternatives/text_equality.py
  text-only-map:
    summary: Option 2, with a key that leaves out what the text leaves out.
    file: alternatives/text_only_map.py

claims:
  - id: the-map-finds-it
    claim: A `TargetMap` finds an entry from any spelling of its target, and from no other target.
    evidence:
      - pass:
          tests:
            - tests/test_lookup.py::test_a_target_made_again_finds_its_kernel
            - tests/test_lookup.py::test_spellings_of_one_target_share_an_entry
            - tests/test_lookup.py::test_the_order_of_compiler_options_counts
            - tests/test_lookup.py::test_the_map_keeps_two_compilers_apart

  - id: the-lookup-misses
    claim: In a plain `dict`, a target that is made again from the same text misses its own kernel.
    evidence:
      - fail:
          alternative: plain-dict
          tests: [tests/test_lookup.py::test_a_target_made_again_finds_its_kernel]
          with: KeyError
          saying: Target('c -O2'

  - id: equality-also-finds-it
    claim: Equality on `Target` itself would cure that miss as well.
    evidence:
      - pass:
          alternative: text-equality
          tests: [tests/test_lookup.py::test_a_target_made_again_finds_its_kernel]

  - id: text-is-not-enough
    claim: Comparing by text alone hands one compiler's entry to another, in a map or through `==`.
    evidence:
      - fail:
          alternative: text-only-map
          tests: [tests/test_lookup.py::test_the_map_keeps_two_compilers_apart]
          with: AssertionError
          saying: built by clang
      - fail:
          alternative: text-equality
          tests: [tests/test_lookup.py::test_a_cache_keeps_two_compilers_apart]
          with: AssertionError
          saying: built by gcc

  - id: no-single-meaning
    claim: Text, generated code and results disagree about which targets are the same.
    evidence:
      - pass:
          tests:
            - tests/test_lookup.py::test_two_texts_can_give_the_same_code
            - tests/test_lookup.py::test_one_text_can_stand_for_two_compilers
      - pass: {clauses: [target-independence], targets: [c -O0, c -O2, c -O3]}
