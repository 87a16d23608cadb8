"""Showing how two texts differ."""

from irtrial.runner.result import Listing

_SHORT = 30  # lines


def diff_listing(old_name: str, old: str, new_name: str, new: str) -> Listing:
    import difflib

    lines = difflib.unified_diff(old.splitlines(), new.splitlines(), old_name, new_name, lineterm="", n=5)
    return Listing("difference", "\n".join(lines))


def before_and_after(stage: str, before: str, after: str) -> tuple[Listing, ...]:
    """Both programs, or only what changed if they are long."""
    old, new = f"IR before {stage}", f"IR after {stage}"
    if max(before.count("\n"), after.count("\n")) <= _SHORT:
        return Listing(old, before), Listing(new, after)
    return (diff_listing(old, before, new, after),)
