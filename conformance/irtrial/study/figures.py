"""The figures of a result: finding one by its path, and giving it a name that a reader knows."""

import re
from collections.abc import Sequence
from typing import Any

from irtrial.study.model import Json

_ARM, _STEP = r"arms\.(?P<arm>[^.]+)", r"([^.]+)"
_CHANGE = rf"evolution\.{_STEP}\.{_ARM}"

# `{0}` and so on are the parts of the path that vary, in order.
_NAMES = {
    rf"{_ARM}\.tokens_per_pass": "the size of an average pass under `{0}`, in tokens,",
    rf"{_ARM}\.fixed_tokens": "the cost of setting up `{0}`, in tokens,",
    rf"{_ARM}\.weighted_saving": "the saving of `{0}` on an average pass",
    rf"{_ARM}\.break_even_passes": "the number of passes that repay the cost of `{0}`",
    rf"{_ARM}\.slips\.tried": "the number of possible slips under `{0}`",
    rf"{_ARM}\.slips\.by_kind\.{_STEP}": "the number of possible `{1}` slips under `{0}`",
    rf"{_ARM}\.slips\.first_stop\.{_STEP}": "the number of slips under `{0}` whose first stop is `{1}`",
    rf"kinds\.{_STEP}\.median_saving\.{_STEP}": "the median saving of `{1}` on `{0}` tasks",
    rf"kinds\.{_STEP}\.tokens\.{_STEP}": "the size of the `{0}` solutions under `{1}`, in tokens,",
    rf"tasks\.{_STEP}\.{_ARM}\.(tokens|hooks|lines)": "the number of {2} in `{0}` under `{1}`",
    rf"{_CHANGE}\.right": "the number of passes under `{1}` that stay right after the change `{0}`",
    rf"{_CHANGE}\.loud": "the number of passes under `{1}` that fail loudly after the change `{0}`",
    rf"{_CHANGE}\.silent": "the number of passes under `{1}` that go silently wrong after the change `{0}`",
    rf"{_CHANGE}\.edits": "the number of edits that repair the passes under `{1}` after the change `{0}`",
    rf"tickets\.{_ARM}\.attempts": "the number of attempts at tickets under `{0}`",
    rf"tickets\.{_ARM}\.failed": "the number of failed attempts at tickets under `{0}`",
    rf"tickets\.{_ARM}\.upper_bound": "the upper bound on the share of tickets that trip an author under `{0}`",
    r"agreement\.compared": "the number of comparisons between the arms",
    r"agreement\.disagreements": "the number of disagreements between the arms",
}
_SHARES = re.compile(r"saving|_rate$|upper_bound$")


def figure(result: Json, path: str) -> Any:
    """The value at a dotted path, in which an item of a list goes by its id: `tasks.cache_read.arms.unified.tokens`."""
    value: Any = result
    for step in path.split("."):
        if step not in (parts := parts_of(value)):
            raise KeyError(path)
        value = parts[step]
    return value


def parts_of(value: object) -> Json:
    """What one more step of a path can reach."""
    if isinstance(value, list):
        return {item["id"]: item for item in value if isinstance(item, dict) and "id" in item}
    return value if isinstance(value, dict) else {}


def figure_name(path: str) -> str:
    """A noun phrase, which may end in a comma."""
    for pattern, name in _NAMES.items():
        if match := re.fullmatch(pattern, path):
            return name.format(*match.groups())
    return f"the study's `{path}`"


def figure_texts(path: str, values: Sequence[float]) -> list[str]:
    """Four digits, or as many more as it takes for different values to read differently."""
    scale, unit = (100, "%") if _SHARES.search(path) else (1, "")
    for digits in range(4, 13):
        rounded = [value * scale if value % 1 == 0 else float(f"{value * scale:.{digits}g}") for value in values]
        texts = [f"{value:.12g}{unit}" for value in rounded]
        if len(set(texts)) == len(set(values)):
            break
    return texts


def why_missing(result: Json, path: str) -> str:
    """A sentence on a figure whose value is null."""
    for name, arm in result["arms"].items():
        if name in path.split(".") and arm["tokens_per_pass"] is None:
            solved, wanted = arm["solved"], len(result["compared_tasks"])
            return f"`{name}` has solutions to {solved} tasks, and not to all the {wanted} that the totals are over."
    return f"The study has no value for `{path}`."
