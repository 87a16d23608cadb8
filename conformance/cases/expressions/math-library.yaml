cases:
  - id: expressions/exponentials-float16
    tags: [expressions]
    clauses: [math-library]
    program: |
      @T.prim_func
      def main(A: T.Buffer((11,), "float16"), R: T.Buffer((9, 11), "float16")):
          for i in range(11):
              R[0, i] = T.exp(A[i])
              R[1, i] = T.exp2(A[i])
              R[2, i] = T.exp10(A[i])
              R[3, i] = T.log(A[i])
              R[4, i] = T.log2(A[i])
              R[5, i] = T.log10(A[i])
              R[6, i] = T.log1p(A[i])
              R[7, i] = T.sigmoid(A[i])
              R[8, i] = T.erf(A[i])
    inputs:
      A: [0.0, -0.0, 0.0625, -0.75, 1.0, -1.0, 2.5, -7.0, .inf, -.inf, .nan]
    expect:
      outputs:
        R:
          - [1.0, 1.0, 1.064453125, 0.472412109375, 2.71875, 0.367919921875, 12.1796875, 0.000911712646484375, .inf,
             0.0, .nan]
          - [1.0, 1.0, 1.0439453125, 0.5947265625, 2.0, 0.5, 5.65625, 0.0078125, .inf, 0.0, .nan]
          - [1.0, 1.0, 1.154296875, 0.1778564453125, 10.0, 0.0999755859375, 316.25, 1.1920928955078125e-07, .inf, 0.0,
             .nan]
          - [-.inf, -.inf, -2.7734375, .nan, 0.0, .nan, 0.91650390625, .nan, .inf, .nan, .nan]
          - [-.inf, -.inf, -4.0, .nan, 0.0, .nan, 1.322265625, .nan, .inf, .nan, .nan]
          - [-.inf, -.inf, -1.2041015625, .nan, 0.0, .nan, 0.39794921875, .nan, .inf, .nan, .nan]
          - [0.0, -0.0, 0.060638427734375, -1.38671875, 0.693359375, -.inf, 1.2529296875, .nan, .inf, .nan, .nan]
          - [0.5, 0.5, 0.515625, 0.32080078125, 0.73095703125, 0.26904296875, 0.92431640625, 0.0009112358093261719, 1.0,
             0.0, .nan]
          - [0.0, -0.0, 0.0704345703125, -0.7109375, 0.8427734375, -0.8427734375, 0.99951171875, -1.0, 1.0, -1.0, .nan]
      tolerance: {rtol: 1e-3}

  - id: expressions/circular-float16
    tags: [expressions]
    clauses: [math-library]
    program: |
      @T.prim_func
      def main(A: T.Buffer((11,), "float16"), R: T.Buffer((6, 11), "float16")):
          for i in range(11):
              R[0, i] = T.sin(A[i])
              R[1, i] = T.cos(A[i])
              R[2, i] = T.tan(A[i])
              R[3, i] = T.asin(A[i])
              R[4, i] = T.acos(A[i])
              R[5, i] = T.atan(A[i])
    inputs:
      A: [0.0, -0.0, 0.0625, -0.75, 1.0, -1.0, 2.5, -7.0, .inf, -.inf, .nan]
    expect:
      outputs:
        R:
          - [0.0, -0.0, 0.062469482421875, -0.681640625, 0.84130859375, -0.84130859375, 0.5986328125, -0.6572265625,
             .nan, .nan, .nan]
          - [1.0, 1.0, 0.998046875, 0.7314453125, 0.54052734375, 0.54052734375, -0.80126953125, 0.75390625, .nan, .nan,
             .nan]
          - [0.0, -0.0, 0.06256103515625, -0.931640625, 1.5576171875, -1.5576171875, -0.7470703125, -0.87158203125,
             .nan, .nan, .nan]
          - [0.0, -0.0, 0.06256103515625, -0.84814453125, 1.5703125, -1.5703125, .nan, .nan, .nan, .nan, .nan]
          - [1.5703125, 1.5703125, 1.5078125, 2.41796875, 0.0, 3.140625, .nan, .nan, .nan, .nan, .nan]
          - [0.0, -0.0, 0.062408447265625, -0.6435546875, 0.78515625, -0.78515625, 1.1904296875, -1.4287109375,
             1.5703125, -1.5703125, .nan]
      tolerance: {rtol: 1e-3}

  - id: expressions/hyperbolic-float16
    tags: [expressions]
    clauses: [math-library]
    program: |
      @T.prim_func
      def main(A: T.Buffer((11,), "float16"), R: T.Buffer((6, 11), "float16")):
          for i in range(11):
              R[0, i] = T.sinh(A[i])
              R[1, i] = T.cosh(A[i])
              R[2, i] = T.tanh(A[i])
              R[3, i] = T.asinh(A[i])
              R[4, i] = T.acosh(A[i])
              R[5, i] = T.atanh(A[i])
    inputs:
      A: [0.0, -0.0, 0.0625, -0.75, 1.0, -1.0, 2.5, -7.0, .inf, -.inf, .nan]
    expect:
      outputs:
        R:
          - [0.0, -0.0, 0.06256103515625, -0.822265625, 1.1748046875, -1.1748046875, 6.05078125, -548.5, .inf, -.inf,
             .nan]
          - [1.0, 1.0, 1.001953125, 1.294921875, 1.54296875, 1.54296875, 6.1328125, 548.5, .inf, .inf, .nan]
          - [0.0, -0.0, 0.062408447265625, -0.63525390625, 0.76171875, -0.76171875, 0.98681640625, -1.0, 1.0, -1.0,
             .nan]
          - [0.0, -0.0, 0.062469482421875, -0.693359375, 0.88134765625, -0.88134765625, 1.6474609375, -2.64453125, .inf,
             -.inf, .nan]
          - [.nan, .nan, .nan, .nan, 0.0, .nan, 1.56640625, .nan, .inf, .nan, .nan]
          - [0.0, -0.0, 0.06256103515625, -0.97314453125, .inf, -.inf, .nan, .nan, .nan, .nan, .nan]
      tolerance: {rtol: 1e-3}

  - id: expressions/library-binary-float16
    tags: [expressions]
    clauses: [math-library]
    program: |
      @T.prim_func
      def main(A: T.Buffer((11,), "float16"), B: T.Buffer((11,), "float16"), R: T.Buffer((4, 11), "float16")):
          for i in range(11):
              R[0, i] = T.pow(A[i], B[i])
              R[1, i] = T.atan2(A[i], B[i])
              R[2, i] = T.hypot(A[i], B[i])
              R[3, i] = T.pow(A[i], T.float16(0.5))
    inputs:
      A: [2.0, -2.0, -2.0, 0.0, -0.0, .nan, 1.0, .inf, 3.0, -.inf, -0.0]
      B: [0.5, 3.0, 0.5, 0.0, -1.0, 0.0, .nan, .nan, -4.0, 0.5, 0.5]
    expect:
      outputs:
        R:
          - [1.4140625, -8.0, .nan, 1.0, -.inf, 1.0, 1.0, .nan, 0.0123443603515625, .inf, 0.0]
          - [1.326171875, -0.587890625, -1.326171875, 0.0, -3.140625, .nan, .nan, .nan, 2.498046875, -1.5703125, -0.0]
          - [2.0625, 3.60546875, 2.0625, 0.0, 1.0, .nan, .nan, .inf, 5.0, .inf, 0.5]
          - [1.4140625, .nan, .nan, 0.0, 0.0, .nan, 1.0, .inf, 1.732421875, .inf, 0.0]
      tolerance: {rtol: 1e-3}

  - id: expressions/exponentials-float32
    tags: [expressions]
    clauses: [math-library]
    program: |
      @T.prim_func
      def main(A: T.Buffer((11,), "float32"), R: T.Buffer((9, 11), "float32")):
          for i in range(11):
              R[0, i] = T.exp(A[i])
              R[1, i] = T.exp2(A[i])
              R[2, i] = T.exp10(A[i])
              R[3, i] = T.log(A[i])
              R[4, i] = T.log2(A[i])
              R[5, i] = T.log10(A[i])
              R[6, i] = T.log1p(A[i])
              R[7, i] = T.sigmoid(A[i])
              R[8, i] = T.erf(A[i])
    inputs:
      A: [0.0, -0.0, 0.0625, -0.75, 1.0, -1.0, 2.5, -7.0, .inf, -.inf, .nan]
    expect:
      outputs:
        R:
          - [1.0, 1.0, 1.0644945, 0.47236654, 2.7182817, 0.36787945, 12.182494, 0.000911882, .inf, 0.0, .nan]
          - [1.0, 1.0, 1.0442737, 0.59460354, 2.0, 0.5, 5.656854, 0.0078125, .inf, 0.0, .nan]
          - [1.0, 1.0, 1.1547819, 0.17782794, 10.0, 0.1, 316.22775, 1e-07, .inf, 0.0, .nan]
          - [-.inf, -.inf, -2.7725887, .nan, 0.0, .nan, 0.91629076, .nan, .inf, .nan, .nan]
          - [-.inf, -.inf, -4.0, .nan, 0.0, .nan, 1.3219281, .nan, .inf, .nan, .nan]
          - [-.inf, -.inf, -1.20412, .nan, 0.0, .nan, 0.39794, .nan, .inf, .nan, .nan]
          - [0.0, -0.0, 0.06062462, -1.3862944, 0.6931472, -.inf, 1.2527629, .nan, .inf, .nan, .nan]
          - [0.5, 0.5, 0.51561993, 0.32082132, 0.7310586, 0.26894143, 0.9241418, 0.0009110512, 1.0, 0.0, .nan]
          - [0.0, -0.0, 0.07043198, -0.71115565, 0.8427008, -0.8427008, 0.999593, -1.0, 1.0, -1.0, .nan]
      tolerance: {rtol: 6e-7}

  - id: expressions/circular-float32
    tags: [expressions]
    clauses: [math-library]
    program: |
      @T.prim_func
      def main(A: T.Buffer((11,), "float32"), R: T.Buffer((6, 11), "float32")):
          for i in range(11):
              R[0, i] = T.sin(A[i])
              R[1, i] = T.cos(A[i])
              R[2, i] = T.tan(A[i])
              R[3, i] = T.asin(A[i])
              R[4, i] = T.acos(A[i])
              R[5, i] = T.atan(A[i])
    inputs:
      A: [0.0, -0.0, 0.0625, -0.75, 1.0, -1.0, 2.5, -7.0, .inf, -.inf, .nan]
    expect:
      outputs:
        R:
          - [0.0, -0.0, 0.062459316, -0.6816388, 0.84147096, -0.84147096, 0.5984721, -0.6569866, .nan, .nan, .nan]
          - [1.0, 1.0, 0.99804753, 0.73168886, 0.5403023, 0.5403023, -0.8011436, 0.75390226, .nan, .nan, .nan]
          - [0.0, -0.0, 0.06258151, -0.93159646, 1.5574077, -1.5574077, -0.7470223, -0.871448, .nan, .nan, .nan]
          - [0.0, -0.0, 0.06254076, -0.8480621, 1.5707964, -1.5707964, .nan, .nan, .nan, .nan, .nan]
          - [1.5707964, 1.5707964, 1.5082556, 2.4188583, 0.0, 3.1415927, .nan, .nan, .nan, .nan, .nan]
          - [0.0, -0.0, 0.06241881, -0.6435011, 0.7853982, -0.7853982, 1.19029, -1.4288993, 1.5707964, -1.5707964, .nan]
      tolerance: {rtol: 6e-7}

  - id: expressions/hyperbolic-float32
    tags: [expressions]
    clauses: [math-library]
    program: |
      @T.prim_func
      def main(A: T.Buffer((11,), "float32"), R: T.Buffer((6, 11), "float32")):
          for i in range(11):
              R[0, i] = T.sinh(A[i])
              R[1, i] = T.cosh(A[i])
              R[2, i] = T.tanh(A[i])
              R[3, i] = T.asinh(A[i])
              R[4, i] = T.acosh(A[i])
              R[5, i] = T.atanh(A[i])
    inputs:
      A: [0.0, -0.0, 0.0625, -0.75, 1.0, -1.0, 2.5, -7.0, .inf, -.inf, .nan]
    expect:
      outputs:
        R:
          - [0.0, -0.0, 0.062540695, -0.8223167, 1.1752012, -1.1752012, 6.0502043, -548.3161, .inf, -.inf, .nan]
          - [1.0, 1.0, 1.0019537, 1.2946833, 1.5430807, 1.5430807, 6.1322894, 548.317, .inf, .inf, .nan]
          - [0.0, -0.0, 0.062418748, -0.63514894, 0.7615942, -0.7615942, 0.9866143, -0.99999833, 1.0, -1.0, .nan]
          - [0.0, -0.0, 0.06245938, -0.6931472, 0.8813736, -0.8813736, 1.6472311, -2.6441207, .inf, -.inf, .nan]
          - [.nan, .nan, .nan, .nan, 0.0, .nan, 1.5667993, .nan, .inf, .nan, .nan]
          - [0.0, -0.0, 0.06258157, -0.97295505, .inf, -.inf, .nan, .nan, .nan, .nan, .nan]
      tolerance: {rtol: 6e-7}

  - id: expressions/library-binary-float32
    tags: [expressions]
    clauses: [math-library]
    program: |
      @T.prim_func
      def main(A: T.Buffer((11,), "float32"), B: T.Buffer((11,), "float32"), R: T.Buffer((4, 11), "float32")):
          for i in range(11):
              R[0, i] = T.pow(A[i], B[i])
              R[1, i] = T.atan2(A[i], B[i])
              R[2, i] = T.hypot(A[i], B[i])
              R[3, i] = T.pow(A[i], T.float32(0.5))
    inputs:
      A: [2.0, -2.0, -2.0, 0.0, -0.0, .nan, 1.0, .inf, 3.0, -.inf, -0.0]
      B: [0.5, 3.0, 0.5, 0.0, -1.0, 0.0, .nan, .nan, -4.0, 0.5, 0.5]
    expect:
      outputs:
        R:
          - [1.4142135, -8.0, .nan, 1.0, -.inf, 1.0, 1.0, .nan, 0.012345679, .inf, 0.0]
          - [1.3258177, -0.5880026, -1.3258177, 0.0, -3.1415927, .nan, .nan, .nan, 2.4980915, -1.5707964, -0.0]
          - [2.0615528, 3.6055512, 2.0615528, 0.0, 1.0, .nan, .nan, .inf, 5.0, .inf, 0.5]
          - [1.4142135, .nan, .nan, 0.0, 0.0, .nan, 1.0, .inf, 1.7320508, .inf, 0.0]
      tolerance: {rtol: 6e-7}

  - id: expressions/constant-operands-float32
    description: A C compiler folds these with correct rounding, which the library does not always have.
    tags: [expressions]
    clauses: [math-library, compare-oracle]
    program: |
      @T.prim_func
      def main(R: T.Buffer((21,), "float32")):
          R[0] = T.sinh(T.float32(0.3))
          R[1] = T.sinh(T.float32(0.7))
          R[2] = T.sinh(T.float32(1.9))
          R[3] = T.tanh(T.float32(0.3))
          R[4] = T.tanh(T.float32(0.7))
          R[5] = T.tanh(T.float32(1.9))
          R[6] = T.log10(T.float32(0.3))
          R[7] = T.log10(T.float32(0.7))
          R[8] = T.log10(T.float32(1.9))
          R[9] = T.erf(T.float32(0.3))
          R[10] = T.erf(T.float32(0.7))
          R[11] = T.erf(T.float32(1.9))
          R[12] = T.asinh(T.float32(0.3))
          R[13] = T.asinh(T.float32(0.7))
          R[14] = T.asinh(T.float32(1.9))
          R[15] = T.exp10(T.float32(0.3))
          R[16] = T.exp10(T.float32(0.7))
          R[17] = T.exp10(T.float32(1.9))
          R[18] = T.cosh(T.float32(0.3))
          R[19] = T.cosh(T.float32(0.7))
          R[20] = T.cosh(T.float32(1.9))
    expect:
      outputs:
        R: [0.3045203, 0.75858366, 3.2681627, 0.29131263, 0.6043678, 0.95623744, -0.5228787, -0.15490197, 0.2787536,
          0.32862678, 0.6778012, 0.9927904, 0.29567307, 0.65266657, 1.3979983, 1.9952624, 5.0118723, 79.432816,
          1.0453385, 1.255169, 3.4177315]
      tolerance: {rtol: 6e-7}

  - id: expressions/exponentials-float64
    tags: [expressions]
    clauses: [math-library]
    program: |
      @T.prim_func
      def main(A: T.Buffer((11,), "float64"), R: T.Buffer((9, 11), "float64")):
          for i in range(11):
              R[0, i] = T.exp(A[i])
              R[1, i] = T.exp2(A[i])
              R[2, i] = T.exp10(A[i])
              R[3, i] = T.log(A[i])
              R[4, i] = T.log2(A[i])
              R[5, i] = T.log10(A[i])
              R[6, i] = T.log1p(A[i])
              R[7, i] = T.sigmoid(A[i])
              R[8, i] = T.erf(A[i])
    inputs:
      A: [0.0, -0.0, 0.0625, -0.75, 1.0, -1.0, 2.5, -7.0, .inf, -.inf, .nan]
    expect:
      outputs:
        R:
          - [1.0, 1.0, 1.0644944589178593, 0.4723665527410147, 2.718281828459045, 0.36787944117144233,
             12.182493960703473, 0.0009118819655545162, .inf, 0.0, .nan]
          - [1.0, 1.0, 1.0442737824274138, 0.5946035575013605, 2.0, 0.5, 5.656854249492381, 0.0078125, .inf, 0.0, .nan]
          - [1.0, 1.0, 1.1547819846894583, 0.1778279410038923, 10.0, 0.1, 316.22776601683796, 1e-07, .inf, 0.0, .nan]
          - [-.inf, -.inf, -2.772588722239781, .nan, 0.0, .nan, 0.9162907318741551, .nan, .inf, .nan, .nan]
          - [-.inf, -.inf, -4.0, .nan, 0.0, .nan, 1.3219280948873624, .nan, .inf, .nan, .nan]
          - [-.inf, -.inf, -1.2041199826559248, .nan, 0.0, .nan, 0.3979400086720376, .nan, .inf, .nan, .nan]
          - [0.0, -0.0, 0.06062462181643484, -1.3862943611198906, 0.6931471805599453, -.inf, 1.252762968495368, .nan,
             .inf, .nan, .nan]
          - [0.5, 0.5, 0.5156199157230156, 0.320821300824607, 0.7310585786300049, 0.2689414213699951,
             0.9241418199787564, 0.0009110511944006454, 1.0, 0.0, .nan]
          - [0.0, -0.0, 0.07043197772238707, -0.7111556336535151, 0.8427007929497149, -0.8427007929497149,
             0.999593047982555, -1.0, 1.0, -1.0, .nan]
      tolerance: {rtol: 1.2e-15}

  - id: expressions/circular-float64
    tags: [expressions]
    clauses: [math-library]
    program: |
      @T.prim_func
      def main(A: T.Buffer((11,), "float64"), R: T.Buffer((6, 11), "float64")):
          for i in range(11):
              R[0, i] = T.sin(A[i])
              R[1, i] = T.cos(A[i])
              R[2, i] = T.tan(A[i])
              R[3, i] = T.asin(A[i])
              R[4, i] = T.acos(A[i])
              R[5, i] = T.atan(A[i])
    inputs:
      A: [0.0, -0.0, 0.0625, -0.75, 1.0, -1.0, 2.5, -7.0, .inf, -.inf, .nan]
    expect:
      outputs:
        R:
          - [0.0, -0.0, 0.0624593178423802, -0.6816387600233341, 0.8414709848078965, -0.8414709848078965,
             0.5984721441039565, -0.6569865987187891, .nan, .nan, .nan]
          - [1.0, 1.0, 0.9980475107000991, 0.7316888688738209, 0.5403023058681398, 0.5403023058681398,
             -0.8011436155469337, 0.7539022543433046, .nan, .nan, .nan]
          - [0.0, -0.0, 0.06258150756627502, -0.9315964599440725, 1.5574077246549023, -1.5574077246549023,
             -0.7470222972386603, -0.8714479827243188, .nan, .nan, .nan]
          - [0.0, -0.0, 0.06254076179649139, -0.848062078981481, 1.5707963267948966, -1.5707963267948966, .nan, .nan,
             .nan, .nan, .nan]
          - [1.5707963267948966, 1.5707963267948966, 1.5082555649984053, 2.4188584057763776, 0.0, 3.141592653589793,
             .nan, .nan, .nan, .nan, .nan]
          - [0.0, -0.0, 0.06241880999595735, -0.6435011087932844, 0.7853981633974483, -0.7853981633974483,
             1.1902899496825317, -1.4288992721907328, 1.5707963267948966, -1.5707963267948966, .nan]
      tolerance: {rtol: 1.2e-15}

  - id: expressions/hyperbolic-float64
    tags: [expressions]
    clauses: [math-library]
    program: |
      @T.prim_func
      def main(A: T.Buffer((11,), "float64"), R: T.Buffer((6, 11), "float64")):
          for i in range(11):
              R[0, i] = T.sinh(A[i])
              R[1, i] = T.cosh(A[i])
              R[2, i] = T.tanh(A[i])
              R[3, i] = T.asinh(A[i])
              R[4, i] = T.acosh(A[i])
              R[5, i] = T.atanh(A[i])
    inputs:
      A: [0.0, -0.0, 0.0625, -0.75, 1.0, -1.0, 2.5, -7.0, .inf, -.inf, .nan]
    expect:
      outputs:
        R:
          - [0.0, -0.0, 0.06254069805219183, -0.82231673193583, 1.1752011936438014, -1.1752011936438014,
             6.0502044810397875, -548.3161232732465, .inf, -.inf, .nan]
          - [1.0, 1.0, 1.0019537608656677, 1.2946832846768448, 1.5430806348152437, 1.5430806348152437,
             6.132289479663686, 548.3170351552121, .inf, .inf, .nan]
          - [0.0, -0.0, 0.062418746747512514, -0.6351489523872873, 0.7615941559557649, -0.7615941559557649,
             0.9866142981514303, -0.9999983369439447, 1.0, -1.0, .nan]
          - [0.0, -0.0, 0.062459381255540306, -0.6931471805599453, 0.881373587019543, -0.881373587019543,
             1.6472311463710958, -2.644120761058629, .inf, -.inf, .nan]
          - [.nan, .nan, .nan, .nan, 0.0, .nan, 1.566799236972411, .nan, .inf, .nan, .nan]
          - [0.0, -0.0, 0.06258157147700301, -0.9729550745276566, .inf, -.inf, .nan, .nan, .nan, .nan, .nan]
      tolerance: {rtol: 1.2e-15}

  - id: expressions/library-binary-float64
    tags: [expressions]
    clauses: [math-library]
    program: |
      @T.prim_func
      def main(A: T.Buffer((11,), "float64"), B: T.Buffer((11,), "float64"), R: T.Buffer((4, 11), "float64")):
          for i in range(11):
              R[0, i] = T.pow(A[i], B[i])
              R[1, i] = T.atan2(A[i], B[i])
              R[2, i] = T.hypot(A[i], B[i])
              R[3, i] = T.pow(A[i], T.float64(0.5))
    inputs:
      A: [2.0, -2.0, -2.0, 0.0, -0.0, .nan, 1.0, .inf, 3.0, -.inf, -0.0]
      B: [0.5, 3.0, 0.5, 0.0, -1.0, 0.0, .nan, .nan, -4.0, 0.5, 0.5]
    expect:
      outputs:
        R:
          - [1.4142135623730951, -8.0, .nan, 1.0, -.inf, 1.0, 1.0, .nan, 0.012345679012345678, .inf, 0.0]
          - [1.3258176636680326, -0.5880026035475675, -1.3258176636680326, 0.0, -3.141592653589793, .nan, .nan, .nan,
             2.498091544796509, -1.5707963267948966, -0.0]
          - [2.0615528128088303, 3.605551275463989, 2.0615528128088303, 0.0, 1.0, .nan, .nan, .inf, 5.0, .inf, 0.5]
          - [1.4142135623730951, .nan, .nan, 0.0, 0.0, .nan, 1.0, .inf, 1.7320508075688772, .inf, 0.0]
      tolerance: {rtol: 1.2e-15}

  - id: expressions/constant-operands-float64
    description: A C compiler folds these with correct rounding, which the library does not always have.
    tags: [expressions]
    clauses: [math-library, compare-oracle]
    program: |
      @T.prim_func
      def main(R: T.Buffer((21,), "float64")):
          R[0] = T.sinh(T.float64(0.3))
          R[1] = T.sinh(T.float64(0.7))
          R[2] = T.sinh(T.float64(1.9))
          R[3] = T.tanh(T.float64(0.3))
          R[4] = T.tanh(T.float64(0.7))
          R[5] = T.tanh(T.float64(1.9))
          R[6] = T.log10(T.float64(0.3))
          R[7] = T.log10(T.float64(0.7))
          R[8] = T.log10(T.float64(1.9))
          R[9] = T.erf(T.float64(0.3))
          R[10] = T.erf(T.float64(0.7))
          R[11] = T.erf(T.float64(1.9))
          R[12] = T.asinh(T.float64(0.3))
          R[13] = T.asinh(T.float64(0.7))
          R[14] = T.asinh(T.float64(1.9))
          R[15] = T.exp10(T.float64(0.3))
          R[16] = T.exp10(T.float64(0.7))
          R[17] = T.exp10(T.float64(1.9))
          R[18] = T.cosh(T.float64(0.3))
          R[19] = T.cosh(T.float64(0.7))
          R[20] = T.cosh(T.float64(1.9))
    expect:
      outputs:
        R: [0.3045202934471426, 0.7585837018395334, 3.2681629115283166, 0.2913126124515909, 0.6043677771171636,
          0.9562374581277391, -0.5228787452803376, -0.1549019599857432, 0.2787536009528289, 0.3286267594591274,
          0.6778011938374184, 0.9927904292352575, 0.29567304756342244, 0.6526665660823557, 1.3979983651114345,
          1.9952623149688795, 5.011872336272722, 79.43282347242814, 1.0453385141288605, 1.255169005630943,
          3.417731530750952]
      tolerance: {rtol: 1.2e-15}
