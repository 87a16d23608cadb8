"""The tokens of every solution, as one self-contained SVG."""

import math
from itertools import cycle
from xml.etree.ElementTree import Element, SubElement, tostring

from irtrial.study.model import Json

_ROW, _COLUMN, _PLOT, _TOP = 22, 92, 300, 92
# A later arm's mark is smaller, so that marks at one value all show.
_MARKS = (
    "M0-8V8",
    "M-7 0a7 7 0 1 0 14 0a7 7 0 1 0-14 0",
    "M-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
    "M0-5L5 4H-5Z",
    "M-4-4L4 4M4-4L-4 4",
)
_STYLE = """
.study-chart { font: 13px system-ui, sans-serif; --ink: #1f2328; --soft: #59636e; --line: #d8dee4; --paper: #fff;
  --a0: #1f2328; --a1: #0969da; --a2: #c4500a; --a3: #1a7f37; --a4: #8250df }
@media (prefers-color-scheme: dark) { .study-chart { --ink: #e6edf3; --soft: #9da7b3; --line: #30363d; --paper: #0d1117;
  --a0: #e6edf3; --a1: #58a6ff; --a2: #f0883e; --a3: #56d364; --a4: #bc8cff } }
.study-chart text { fill: var(--ink) } .study-chart .soft { fill: var(--soft) } .study-chart .bold { font-weight: 600 }
.study-chart .end { text-anchor: end } .study-chart .middle { text-anchor: middle }
.study-chart rect { fill: var(--paper) } .study-chart line { stroke: var(--line) }
.study-chart path { fill: none; stroke-width: 2 } .study-chart .a2 { fill: var(--a2) }
""" + "".join(f".study-chart .a{n} {{ stroke: var(--a{n}) }}\n" for n in range(len(_MARKS)))


def render_chart(result: Json) -> str:
    arms = dict(zip(result["arms"], cycle(range(len(_MARKS)))))
    tasks = result["tasks"]
    left = max(208, 40 + 7 * max(len(task["id"]) for task in tasks))
    column = max(_COLUMN, 8 + 7 * max(map(len, arms)))
    columns = {arm: left + _PLOT + column * (at + 1) for at, arm in enumerate(arms)}
    width, bottom = max(columns.values()) + 16, _TOP + _ROW * (len(tasks) + len(result["kinds"]))
    most = max(solution["tokens"] for task in tasks for solution in task["arms"].values())
    step = 100 * math.ceil(most / 500)
    scale = _PLOT / (math.ceil(most / step) * step)

    title = "Tokens to write each pass (fewer is better)"
    size = {"viewBox": f"0 0 {width} {bottom + 24}", "width": str(width), "height": str(bottom + 24)}
    svg = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "class": "study-chart", "role": "img", **size})
    SubElement(svg, "title").text = title
    SubElement(svg, "style").text = _STYLE
    SubElement(svg, "rect", width="100%", height="100%")

    def text(x: float, y: float, words: object, style: str = "") -> None:
        SubElement(svg, "text", {"x": f"{x:g}", "y": f"{y:g}", "class": style}).text = str(words)

    def mark(x: float, y: float, arm: str) -> None:
        SubElement(
            svg, "path", {"d": _MARKS[arms[arm]], "class": f"a{arms[arm]}", "transform": f"translate({x:.1f} {y})"}
        )

    text(16, 26, title, "bold")
    text(16, 46, "Percentages are the median change against explicit.", "soft")
    for arm, x in columns.items():
        mark(x - 12, _TOP - 44, arm)
        text(x, _TOP - 20, arm, "end")
    for tokens in range(0, most + step, step):
        x = round(left + tokens * scale, 1)
        SubElement(svg, "line", x1=str(x), x2=str(x), y1=str(_TOP + 8), y2=str(bottom - 10))
        text(x, bottom + 8, tokens, "soft middle")
    y = _TOP
    for kind, summary in result["kinds"].items():
        text(16, y + 4, f"{kind} ({summary['weight']:.0%} of TVM)", "bold")
        for arm, saving in summary["median_saving"].items():
            if saving is not None:
                text(columns[arm], y + 4, f"{-saving:+.0%}" if saving else "0%", "bold end")
        y += _ROW
        for task in [task for task in tasks if task["kind"] == kind]:
            text(28, y + 4, task["id"])
            for arm, solution in task["arms"].items():
                mark(left + solution["tokens"] * scale, y, arm)
                text(columns[arm], y + 4, solution["tokens"] if solution["passed"] else "fails", "soft end")
            y += _ROW
    return tostring(svg, encoding="unicode") + "\n"
