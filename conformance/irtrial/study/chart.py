"""The size of an average pass in each arm, as one self-contained SVG."""

from xml.etree.ElementTree import Element, SubElement, tostring

from irtrial.study.model import Json
from irtrial.study.summary import against_baseline

_ROW, _PLOT, _TOP, _LETTER = 40, 300, 84, 7
_STYLE = """
.study-chart { font: 13px system-ui, sans-serif; --ink: #1f2328; --soft: #59636e; --paper: #fff; --bar: #0969da }
@media (prefers-color-scheme: dark) {
  .study-chart { --ink: #e6edf3; --soft: #9da7b3; --paper: #0d1117; --bar: #58a6ff } }
.study-chart text { fill: var(--ink) } .study-chart .soft { fill: var(--soft) } .study-chart .bold { font-weight: 600 }
.study-chart .end { text-anchor: end } .study-chart .paper { fill: var(--paper) }
.study-chart .bar { fill: var(--bar) } .study-chart .baseline { fill: var(--soft) }
"""


def render_chart(result: Json) -> str:
    arms = result["arms"]
    left = 32 + _LETTER * max(16, *map(len, arms), *[len(arm["summary"]) for arm in arms.values()])
    width, height = left + _PLOT + 128, _TOP + _ROW * len(arms) - 8
    longest = max(arm["tokens_per_pass"] or 1 for arm in arms.values())

    title = "Tokens to write an average pass (fewer is better)"
    size = {"viewBox": f"0 0 {width} {height}", "width": str(width), "height": str(height)}
    svg = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "class": "study-chart", "role": "img", **size})
    SubElement(svg, "title").text = title
    SubElement(svg, "style").text = _STYLE
    SubElement(svg, "rect", {"class": "paper"}, width="100%", height="100%")

    def text(x: float, y: float, words: str, style: str = "") -> None:
        SubElement(svg, "text", {"x": f"{x:g}", "y": f"{y:g}", "class": style}).text = words

    text(16, 26, title, "bold")
    text(16, 46, f"Percentages are the change against {result['baseline']}.", "soft")
    for row, (name, arm) in enumerate(arms.items()):
        y, tokens = _TOP + _ROW * row, arm["tokens_per_pass"]
        text(16, y - 4, name, "bold")
        text(16, y + 12, arm["summary"].replace("`", ""), "soft")
        if tokens is None:
            text(left, y + 4, "does not solve all the tasks", "soft")
            continue
        style = {"class": "baseline" if name == result["baseline"] else "bar"}
        SubElement(svg, "rect", style, x=str(left), y=str(y - 10), width=f"{tokens / longest * _PLOT:.1f}", height="18")
        text(width - 76, y + 4, f"{tokens:.1f}", "end")
        text(width - 16, y + 4, against_baseline(arm["weighted_saving"]), "soft end")
    return tostring(svg, encoding="unicode") + "\n"
