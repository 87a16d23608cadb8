import numpy as np
import pytest

from irtrial.cases import Tolerance
from irtrial.runner.judging.compare import exact_difference, expected_difference, output_hash

NAN, INF = float("nan"), float("inf")


def one(value, dtype="float32"):
    return {"B": np.array(value, dtype)}


def other_nan():
    return {"B": np.array(0xFFC00123, np.uint32).view(np.float32)}


def test_against_the_oracle_only_nans_are_lenient():
    assert exact_difference(other_nan(), one(NAN)) is None
    assert exact_difference(one(-0.0), one(0.0))
    assert exact_difference(one(NAN), one(1))
    assert exact_difference({"B": np.array([2], np.uint8).view(bool)}, one([True], bool)).got == "the byte 2"


def test_the_first_differing_element_is_named_with_both_values():
    found = exact_difference(one([[1, 2], [3.5, 9]]), one([[1, 2], [3, 4]]))
    assert found.describe("it should be") == "`B[1, 0]` is 3.5, but it should be 3.0 (2 of 4 elements differ)"


@pytest.mark.parametrize(
    ("got", "wanted", "dtype", "tolerance", "agrees"),
    [
        (-0.0, 0.0, "float32", None, True),
        (0.0, -0.0, "float32", None, False),
        (1.0000001, 1, "float32", None, False),
        (1.05, 1, "float32", Tolerance(rtol=0.1), True),
        (1.2, 1, "float32", Tolerance(rtol=0.1), False),
        (0.05, 0, "float16", Tolerance(atol=0.1), True),
        (1, INF, "float32", Tolerance(rtol=0.1), False),
        (-INF, INF, "float64", Tolerance(rtol=1, atol=1), False),
        (INF, INF, "float32", Tolerance(rtol=0.1), True),
        (NAN, 1, "float32", Tolerance(atol=1e30), False),
        (NAN, NAN, "float32", Tolerance(atol=1), True),
        (2**62 + 1, 2**62, "int64", Tolerance(atol=0.5), False),
        (-(2**63), 2**63 - 1, "int64", Tolerance(atol=2), False),
        (-1, 0, "int8", Tolerance(atol=1), True),
        (0, 255, "uint8", Tolerance(atol=1), False),
        (True, False, "bool", Tolerance(atol=5), False),
    ],
)
def test_against_expected_values(got, wanted, dtype, tolerance, agrees):
    assert (expected_difference(one(got, dtype), one(wanted, dtype), tolerance) is None) == agrees


def test_hashes_ignore_the_bits_of_a_nan_and_nothing_else():
    assert output_hash(other_nan()) == output_hash(one(NAN))
    distinct = [one(0.0), one(-0.0), one([0.0]), one(0, "int32"), one(NAN), {"A": np.array(0, "float32")}]
    assert len({output_hash(each) for each in distinct}) == len(distinct)
