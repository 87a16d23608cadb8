"""The case file that a new project or proposal starts from."""

STARTER = """\
# `irtrial run` compiles each program, runs it, and holds it against the oracle and against `expect`.
# `irtrial schema` gives your editor completion for this format.
cases:
  - id: {name}/row-sums
    description: Each element of B is the sum of one row of A.
    tags: [example]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 3), "float32"), B: T.Buffer((2,), "float32")):
          for i in range(2):
              B[i] = T.float32(0)
              for k in range(3):
                  B[i] = B[i] + A[i, k]
    inputs:  # one that is left out gets small seeded values
      A: [[1, 2, 3], [0.5, 0.25, -4]]
    passes: [simplify]  # run ahead of the standard lowering
    expect:  # `irtrial record` can fill this in
      outputs:
        B: [6, -3.25]
"""
