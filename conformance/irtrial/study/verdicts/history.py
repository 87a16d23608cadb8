"""The study's figures beside what happened in TVM."""

from collections import Counter
from statistics import median

from irtrial.study.model import BLIND, EXPLICIT, UNIFIED, Json


def history(census: Json, tasks: list[Json], kinds: Json) -> Json:
    patch = census["pr_9391"]
    shorter, longer = patch["shorter"], patch["longer"]
    figures = {
        "classes_shortened": len(shorter),
        "lines_saved": -sum(each["net"] for each in shorter),
        "median_saving": median([-each["net"] / each["before"] for each in shorter]),
        "median_class_lines": median([each["before"] for each in shorter]),
        "classes_lengthened": len(longer),
        "lines_added": sum(each["net"] for each in longer),
        "fixed_lines": patch["ir_change"]["net"],
        "pass_files": patch["all_pass_files_against_base"]["files"],
        "pass_files_net": patch["all_pass_files_against_base"]["net"],
        "cpp_net": patch["cpp_net_against_base"],
        "predicate_sites": census["predicate_field"]["sites"]["total"],
        "predicate_twins": census["predicate_field"]["sites"]["in_load_store_pairs"],
        "slips": dict(Counter(slip["kind"] for slip in census["slips"]).most_common()),
    }
    # At the patch's own saving for each file of passes that it touched.
    figures["break_even_files"] = figures["fixed_lines"] / (-figures["pass_files_net"] / figures["pass_files"])
    return figures | {"notes": _notes(figures, tasks, kinds)}


def _notes(real: Json, tasks: list[Json], kinds: Json) -> list[str]:
    if BLIND not in kinds:
        return []
    saving = kinds[BLIND]["median_saving"][UNIFIED]
    lines = [t["arms"][EXPLICIT]["lines"] for t in tasks if t["kind"] == BLIND and EXPLICIT in t["arms"]]
    if saving is None or not lines:
        return []
    slips = ", ".join(f"{count} {kind}" for kind, count in real["slips"].items())
    return [
        f"The RFC's own patch shortened {real['classes_shortened']} classes by {real['lines_saved']} lines, "
        f"{real['median_saving']:.1%} at the median, against {saving:.1%} of tokens here. The node saves one hook "
        f"however long the pass is, and those classes had {real['median_class_lines']:.0f} lines at the median, where "
        f"the solutions here have {median(lines):.0f}: a task is a pass with little left but its hooks.",
        f"The patch still grew the C++ by {real['cpp_net']} lines. The node and its traversal took "
        f"{real['fixed_lines']}, and {real['pass_files']} files of passes gave back {-real['pass_files_net']}; at that "
        f"rate it would have broken even at about {real['break_even_files']:.0f} files. It also lengthened "
        f"{real['classes_lengthened']} classes by {real['lines_added']} lines, one of them since each of its hooks "
        "had two nodes to rebuild.",
        f"Adding a predicate to TVM's accesses touched {real['predicate_sites']} sites, {real['predicate_twins']} of "
        "them in load and store pairs.",
        f"TVM's history has these slips: {slips}. None took a load node for a store node, but TVM never merged a "
        "shared node, so its history cannot test T1.",
    ]
