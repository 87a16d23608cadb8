"""Reports as reviewers get them: Markdown through a parser, and HTML in a browser."""

import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from irtrial import study
from irtrial.cli import main
from irtrial.evidence.reports import text

HOSTILE = (
    "</pre></code></details><img src=x onerror=alert(1)><script>alert(2)</script>\"'|[a](http://e.test) {{7*7}} @all"
)
PROGRAM = f'@T.prim_func\ndef main(A: T.Buffer((1,), "int32")):\n    A[0] = 1  # ``` {HOSTILE}\n'
GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])
BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    root = tmp_path_factory.mktemp("reports")
    case = {"id": f"``{HOSTILE}", "description": HOSTILE, "clauses": [HOSTILE], "program": PROGRAM}
    passing = {"id": "fine", "program": PROGRAM}
    claims = [
        {"id": HOSTILE, "claim": f"# {HOSTILE}\n\n- more", "evidence": [{"pass": {"files": ["cases/*"]}}]},
        {"id": "fine", "claim": "It works.", "evidence": [{"pass": {"cases": ["fine"]}}]},
        {"id": "study", "claim": "It is studied.", "evidence": [{"study": {"figure": "tasks", "equals": 1}}]},
    ]
    run = {"id": HOSTILE, "status": "passed", "message": "", "runs": []}
    files = {
        "p/rfc.md": f"# {HOSTILE}\n\n## Recommendation\n\n[Do it](evidence.md#fine).\n\n## Design\n\n<script>alert(3)"
        "</script> [x](javascript:alert(4)) ![y](http://e.test/y.png)\n\n```<script>\n<script>\n```\n",
        "p/cases/c.yaml": json.dumps({"cases": [case | {"expect": {"outputs": {"A": [2]}}}, passing]}),
        "p/claims.yaml": json.dumps(
            {"alternatives": {HOSTILE: {"summary": HOSTILE, "file": "a.py"}}, "claims": claims}
        ),
        "p/a.py": f"# {HOSTILE}",
        "cell.json": json.dumps({"format": 1, "environment": {"python": HOSTILE}, "cases": [run]}),
    }
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        patch.setenv("IRTRIAL_CACHE", str(root / "cache"))
        whole = study.load_study
        patch.setattr(study, "load_study", lambda folders: whole(folders).only(["replace_buffer"]))
        assert main(["rfc", "update", "p"]) == 0
        assert main(["rfc", "report", "p", "--out", "out", "--results", "cell.json"]) == 0
    return root


@pytest.mark.parametrize("name", ["out/p.md", "p/evidence.md"])
def test_hostile_text_stays_text_in_markdown(reports, name):
    blocks = GITHUB.parse((reports / name).read_text(encoding="utf-8"))
    inline = [child for block in blocks for child in block.children or ()]
    assert {each.type for each in inline} <= {
        "text",
        "code_inline",
        "strong_open",
        "strong_close",
        "em_open",
        "em_close",
        "image",
    }
    assert all(each.attrs["src"] == "chart.svg" for each in inline if each.type == "image")
    assert not [each for each in blocks if each.type == "html_block" and "alert" in each.content]
    assert not [each for each in inline if each.type == "text" and ("@all" in each.content or "://" in each.content)]
    cells = ["".join(c.content for c in blocks[at + 1].children) for at, b in enumerate(blocks) if b.type == "td_open"]
    assert cells[1:3] == [f"# {HOSTILE} - more", HOSTILE]


PIECES = st.sampled_from([*"`*_[]()<>&\\|#-+=!~. 1a\n", "``", "@a", "&amp;", "<b>", "http://a", "1. ", "#1"])


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.lists(PIECES, max_size=12).map("".join))
def test_any_text_reads_back_from_markdown(words):
    blocks = GITHUB.parse(text.markdown(words))
    assert [block.type for block in blocks] in ([], ["paragraph_open", "inline", "paragraph_close"])
    inline = blocks[1].children if blocks else []
    assert {each.type for each in inline} <= {"text", "code_inline"}
    assert "".join(each.content for each in inline) == text.plain(words)
    (fence,) = GITHUB.parse(text.fenced(words))
    assert fence.content == words.rstrip() + "\n"


@pytest.fixture(scope="module")
def browser():
    if BROWSER is None:
        pytest.skip("no Chromium or Chrome is on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER)


@pytest.fixture
def page(browser, reports):
    """Without the page's security policy, so that it is the escaping that is tested. Nothing leaves the machine."""
    page = browser.new_page(bypass_csp=True, offline=True)
    page.set_default_timeout(15_000)
    events = []
    page.on("dialog", lambda dialog: (events.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.is_navigation_request() or events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.goto((reports / "out/p.html").as_uri())
    yield page
    page.close()
    assert events == []


def open_everything(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")


def test_hostile_text_stays_text_in_html(page, reports):
    open_everything(page)
    assert page.locator("script, img, [onerror], a[href^=javascript]").count() == 0
    assert page.locator("#failures .id").inner_text() == f"``{HOSTILE}"
    assert page.locator("#failures details p").first.inner_text() == HOSTILE
    assert page.locator("#alternatives h3").inner_text() == HOSTILE
    assert HOSTILE in page.locator("#matrix").inner_text()
    assert "<script>alert(3)</script>" in page.locator("#proposal").inner_text()
    page.goto((reports / "out/index.html").as_uri())
    assert page.locator("script, img").count() == 0
    page.locator("a.headline").first.click()
    assert page.locator(".grounds").first.is_visible()


def test_a_verdict_opens_down_to_the_program_and_its_failure(page):
    assert page.locator(".claim > summary .badge").all_inner_texts() == ["refuted", "supported", "supported"]
    assert page.locator("main > section").first.get_attribute("id") == "verdicts"
    claim = page.locator(".claim").first
    assert not claim.locator(".evidence").is_visible()
    claim.locator("summary").first.click()
    assert "1 of 2 cases passed" in claim.locator(".evidence").inner_text()
    claim.locator(".item > summary").first.click()
    assert "A[0] = 1" in claim.locator("pre.code").first.inner_text()
    assert "`A[0]` is 1, but the case expects 2" in claim.locator("pre.failure").inner_text()


def test_links_lead_to_claims_and_sections(page):
    page.locator("#recommendation a[data-verdict=supported]").click()
    assert page.locator("#claim-fine").is_visible()
    for link in page.locator("nav a").all():
        assert page.locator(link.get_attribute("href")).count() == 1


@pytest.mark.parametrize(("width", "side_by_side"), [(360, False), (1400, True)])
def test_the_page_fits_the_window(page, width, side_by_side):
    page.set_viewport_size({"width": width, "height": 800})
    open_everything(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator(".chart svg").bounding_box()["height"] > 100
    first, second = (page.locator(".sides figure").nth(at).bounding_box() for at in (0, 1))
    assert (first["y"] == second["y"]) == side_by_side


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_has_contrast(page, scheme):
    """The least ratio over all text, as WCAG defines it."""
    page.emulate_media(color_scheme=scheme)
    open_everything(page)
    paper, least = page.evaluate("""() => {
        const light = colour => colour.match(/[\\d.]+/g).slice(0, 3).map(v => v / 255)
            .map(v => v <= .04045 ? v / 12.92 : ((v + .055) / 1.055) ** 2.4)
            .reduce((sum, v, i) => sum + v * [.2126, .7152, .0722][i], .05);
        const behind = node => (colour => colour == 'rgba(0, 0, 0, 0)' ? behind(node.parentElement) : colour)
            (getComputedStyle(node).backgroundColor);
        const ratios = [...document.querySelectorAll('body *:not(svg *)')]
            .map(node => light(getComputedStyle(node).color) / light(behind(node)));
        return [light(behind(document.body)), Math.min(...ratios.map(r => Math.max(r, 1 / r)))];
    }""")
    assert (paper > 0.5) == (scheme == "light")
    assert least >= 4.5
