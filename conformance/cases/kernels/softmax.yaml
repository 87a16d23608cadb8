cases:
  - id: kernels/softmax-plain
    tags: [kernels, plain]
    clauses: [math-library, min-max, compare-vector-math]
    program: |
      @T.prim_func
      def main(X: T.Buffer((3, 10), "float32"), Y: T.Buffer((3, 10), "float32")):
          T.func_attr({"tirx.noalias": True})
          for i in range(3):
              peak: T.float32 = T.float32("-inf")
              total: T.float32 = T.float32(0)
              for j in range(10):
                  peak = T.max(peak, X[i, j])
              for j in range(10):
                  Y[i, j] = T.exp(X[i, j] - peak)
                  total = total + Y[i, j]
              for j in T.vectorized(10):
                  Y[i, j] = Y[i, j] / total
    inputs:
      X:
        - [2.5, 5.0, -1.0, 2.5, -4.5, 2.0, -4.5, -5.0, 4.5, 1.0]
        - [998.0, 992.5, 995.5, 1005.0, 999.5, 1007.5, 1006.5, 1006.0, 992.0, 992.5]
        - [1.5, -2.5, 5.5, -.inf, -5.5, -6.5, -3.5, 2.0, -6.0, 5.0]
    expect:
      outputs:
        Y:
          - [0.044575624, 0.5430423, 0.0013460673, 0.044575624, 4.064771e-05, 0.027036484, 4.064771e-05, 2.4654082e-05,
             0.3293718, 0.009946167]
          - [4.4727396e-05, 1.8279066e-07, 3.6714484e-06, 0.04904955, 0.00020045429, 0.5975458, 0.21982482, 0.1333305,
             1.10868136e-07, 1.8279066e-07]
          - [0.011063271, 0.00020263088, 0.6040341, 0.0, 1.0088398e-05, 3.711314e-06, 7.4543736e-05, 0.01824025,
             6.1189226e-06, 0.36636522]
      tolerance: {rtol: 2e-6}

  - id: kernels/softmax-tiled
    tags: [kernels, tiled]
    clauses: [math-library, min-max, compare-vector-math]
    program: |
      @T.prim_func
      def main(X: T.Buffer((3, 10), "float32"), Y: T.Buffer((3, 10), "float32")):
          T.func_attr({"tirx.noalias": True})
          for i in T.parallel(3):
              peak: T.float32 = T.float32("-inf")
              total: T.float32 = T.float32(0)
              for jo in range(3):
                  before: T.let = peak
                  for ji in range(T.min(4, 10 - jo * 4)):
                      peak = T.max(peak, X[i, jo * 4 + ji])
                  total = total * T.exp(before - peak)
                  for ji in range(T.min(4, 10 - jo * 4)):
                      total = total + T.exp(X[i, jo * 4 + ji] - peak)
              for j in T.vectorized(10):
                  Y[i, j] = T.exp(X[i, j] - peak) / total
    inputs:
      X:
        - [2.5, 5.0, -1.0, 2.5, -4.5, 2.0, -4.5, -5.0, 4.5, 1.0]
        - [998.0, 992.5, 995.5, 1005.0, 999.5, 1007.5, 1006.5, 1006.0, 992.0, 992.5]
        - [1.5, -2.5, 5.5, -.inf, -5.5, -6.5, -3.5, 2.0, -6.0, 5.0]
    expect:
      outputs:
        Y:
          - [0.044575624, 0.5430423, 0.0013460673, 0.044575624, 4.064771e-05, 0.027036484, 4.064771e-05, 2.4654082e-05,
             0.3293718, 0.009946167]
          - [4.4727396e-05, 1.8279066e-07, 3.6714484e-06, 0.04904955, 0.00020045429, 0.5975458, 0.21982482, 0.1333305,
             1.10868136e-07, 1.8279066e-07]
          - [0.011063271, 0.00020263088, 0.6040341, 0.0, 1.0088398e-05, 3.711314e-06, 7.4543736e-05, 0.01824025,
             6.1189226e-06, 0.36636522]
      tolerance: {rtol: 2e-6}
