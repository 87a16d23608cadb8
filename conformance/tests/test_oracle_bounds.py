"""The bounds for vector math admit every result that the spec allows, and little else."""

import numpy as np
import pytest

import bufir
from bufir.errors import IRError
from irtrial.oracle import math_bounds

X = np.linspace(-3, 3, 25, dtype="float32")


def bounds_of(expression, x=X):
    module = bufir.parse(
        f'@T.prim_func\ndef main(X: T.Buffer({x.shape}, "float32"), Y: T.Buffer({x.shape}, "float32")):\n'
        f"    for i in range({x.size}):\n        x: T.let = X[i]\n        Y[i] = {expression}\n"
    )
    y = np.zeros_like(x)
    bounds = math_bounds(module, [x, y])
    assert not y.any()
    return bounds["Y"]


def off_by(values, ulps):
    return (values.view("int32") + np.where(values == 0, abs(ulps), ulps).astype("int32")).view("float32")


class InexactMath:
    """Stands for `T`: each library function is off by up to 4 ulp, at random."""

    def __init__(self, seed):
        self.random = np.random.default_rng(seed)
        self.max, self.abs, self.sqrt = np.maximum, np.abs, np.sqrt

    def __getattr__(self, name):
        def function(*operands):
            nearest = getattr(np, name)(*[each.astype("float64") for each in operands]).astype("float32")
            return off_by(nearest, self.random.integers(-4, 5, nearest.shape))

        return function


@pytest.mark.parametrize(
    "expression",
    [
        "T.exp(x)",
        "T.exp(x) - T.exp(x)",
        "T.exp(x) - 1.0",
        "T.log(T.exp(x) + 1.0) * x",
        "T.sin(T.exp(x) * 1.5707964)",
        "T.cos((T.exp(x) - 1.0) * 300000.0)",
        "T.cosh(T.exp(x) - T.exp(x))",
        "T.abs(T.tanh(x) - T.tanh(x))",
        "T.max(T.tanh(x), 0.5) / T.sqrt(T.exp(x))",
        "1.0 / (T.exp(x) - 1.0)",
        "T.hypot(T.sin(x), T.cos(x))",
    ],
)
def test_every_allowed_result_is_admitted(expression):
    x = X[X < 1] if "300000" in expression else X
    bounds = bounds_of(expression, x)
    for seed in range(50):
        with np.errstate(all="ignore"):
            assert bounds.admits(eval(expression, {"T": InexactMath(seed), "x": x})).all()


@pytest.mark.parametrize("ulps", [-10, 10])
def test_a_larger_error_is_not(ulps):
    exact = np.exp(X[X != 0].astype("float64")).astype("float32")
    assert not bounds_of("T.exp(x)", X[X != 0]).admits(off_by(exact, ulps)).any()


def test_what_no_library_function_reaches_stays_exact():
    bounds = bounds_of("T.if_then_else(x > 0.0, T.exp(x), T.sqrt(x * x) * 0.1)")
    assert ((bounds.low == bounds.high) == (X <= 0)).all()
    assert not bounds.admits(off_by(bounds.low, 1))[X <= 0].any()


def test_nan_and_the_sign_of_zero_are_exact():
    x = np.array([-1, -1, 2, -0.0, -0.0], "float32")
    bounds = bounds_of("T.if_then_else(x == 0.0, x, T.log(x))", x)
    actual = np.array([np.nan, 0, np.nan, -0.0, 0.0], "float32")
    assert bounds.admits(actual).tolist() == [True, False, False, True, False]


@pytest.mark.parametrize(
    "expression",
    [
        "T.Select(T.exp(x) > 1.0, 1.0, 0.0)",
        "T.Select(T.exp(x) == 1.0, 1.0, 0.0)",
        'T.Cast("int32", T.exp(x))',
        'T.reinterpret("int32", T.exp(x))',
        "T.sqrt(T.exp(x) - 1.0)",
    ],
)
def test_a_decision_that_could_go_either_way_has_no_bounds(expression):
    with pytest.raises(IRError) as caught:
        bounds_of(expression, np.zeros(1, "float32"))
    assert caught.value.code == "inexact-decision"


def test_a_clear_decision_is_exact():
    bounds = bounds_of("T.Select(T.exp(x) > 1.5, 1.0, 0.0)")
    assert bounds.low.tolist() == bounds.high.tolist() == (X >= 0.5).tolist()
