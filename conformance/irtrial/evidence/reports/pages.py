"""Reports as HTML pages, each with no script and nothing to fetch."""

from collections.abc import Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from irtrial.evidence.prose import sections
from irtrial.evidence.reports import impact_tables, markdown, tables, text
from irtrial.evidence.reports.data import counter_examples_of, failures_of, setting_of
from irtrial.runner.reports.render import printable
from irtrial.study import render_chart
from irtrial.study.model import Json
from irtrial.study.summary import summaries


def page(data: Json, prose: str) -> str:
    parts = sections(printable(prose), {claim["id"]: claim["verdict"] for claim in data["claims"]})
    study = data["study"]
    return (
        _environment()
        .get_template("report.html")
        .render(
            report=data,
            impact_view=impact_tables,
            sections=[(title, Markup(html)) for title, html in parts],
            failures=failures_of(data),
            counter_examples={each["name"]: counter_examples_of(data, each["name"]) for each in data["alternatives"]},
            matrix=tables.matrix_tables(data),
            coverage=tables.clause_table(data),
            study_tables=study and summaries(study),
            chart=study and Markup(render_chart(study)),  # built by ElementTree, which escapes
            setting=setting_of(data),
            stale=markdown.STALE,
            no_evidence=markdown.NO_EVIDENCE,
        )
    )


def index(reports: Sequence[Json]) -> str:
    return _environment().get_template("index.html").render(reports=reports)


def _python(source: str) -> Markup:
    return Markup(highlight(printable(source), PythonLexer(), HtmlFormatter(nowrap=True)).rstrip())


def _wrapping(code: Markup) -> Markup:
    """A line that is too long for its column goes on below, further in than it began."""
    line = Markup('<span class="line" style="--hang: {}ch">{}</span>')
    return Markup().join(line.format(len(each) - len(each.lstrip()) + 6, each) for each in code.split("\n"))


def _without_imports(source: str) -> str:
    """A solution from its first definition on."""
    start = min([at for keyword in ("\ndef ", "\nclass ") if (at := source.find(keyword)) >= 0], default=0)
    return source[start:].strip()


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("irtrial.evidence.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters.update(
        text=text.html, plain=text.plain, python=_python, wrapping=_wrapping, without_imports=_without_imports
    )
    return environment
