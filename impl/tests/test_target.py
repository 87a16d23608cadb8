import pickle

import pytest

from bufir import IRError, Target, TargetMap


def test_targets_compare_by_identity_and_a_map_by_text():
    first, second = Target("c -threads=2 -march=native  -O3"), Target("c -O1 -O3 -march=native -threads=2")
    assert first != second
    assert len({first, second}) == 2
    found = TargetMap([(first, 1)])
    assert found[second] == found[str(second)] == found[pickle.loads(pickle.dumps(first))] == 1
    found[second] = 2
    assert list(found.values()) == [2]
    assert found == TargetMap({first.text: 2})
    del found[first]
    assert not found


def test_canonical_text():
    assert Target("c").text == "c -O2"
    assert Target("c -fsanitize=undefined -O -fsanitize=address").text == "c -O1 -fsanitize=address,undefined"


@pytest.mark.parametrize(
    "other",
    [
        Target("c -O3 -mavx -mno-avx", "cc"),
        Target("c -mno-avx -mavx", "cc"),
        Target("c -mavx -mno-avx -threads=1", "cc"),
        Target("c -mavx -mno-avx", "ccache cc"),
    ],
)
def test_every_part_of_a_target_is_in_the_key(other):
    assert other not in TargetMap([(Target("c -mavx -mno-avx", "cc"), 1)])


@pytest.mark.parametrize(
    "text",
    [
        "",
        "llvm",
        "c O2",
        "c -O4",
        "c -threads=0",
        "c -threads",
        "c -o x",
        "c -fsanitize=thread",
        "c -fplugin=/tmp/x.so",
    ],
)
def test_malformed_targets_are_refused(text):
    with pytest.raises(IRError) as raised:
        Target(text)
    assert raised.value.code == "bad-target"


@pytest.mark.parametrize("option", ["-Ofast", "-ffast-math", "-ffp-contract=fast", "-mfpmath=387", "-fno-signed-zeros"])
def test_options_that_change_results_are_refused(option):
    with pytest.raises(IRError, match="would change what programs compute"):
        Target(f"c -O3 {option}")


def test_cc_may_hold_arguments(monkeypatch):
    monkeypatch.setenv("CC", "ccache 'my cc' -m64")
    assert Target().compiler == ("ccache", "my cc", "-m64")
    monkeypatch.setenv("CC", " ")
    assert Target().compiler == ("cc",)
