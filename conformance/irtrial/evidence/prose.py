"""rfc.md: its title, the claims that it cites, and its sections as HTML that holds nothing of the author's but text."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from irtrial.evidence.folder import CHART, EVIDENCE

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_CLAIM_LINK = re.compile(rf"(?:\./)?{re.escape(EVIDENCE)}#(.+)")


class Section(NamedTuple):
    title: str
    html: str


def title_of(prose: str) -> str:
    tokens = _MARKDOWN.parse(prose)
    return next((_plain(tokens[at + 1]) for at, token in enumerate(tokens) if token.tag == "h1"), "")


def cited_claims(prose: str) -> Iterator[tuple[str, int]]:
    """The claim that each link to `evidence.md#ID` names, and the line of its paragraph."""
    line = 1
    for token in _MARKDOWN.parse(prose):
        line = token.map[0] + 1 if token.map else line
        for child in token.children or ():
            if link := _CLAIM_LINK.fullmatch(str(child.attrs.get("href", ""))):
                yield unquote(link[1]), line


def sections(prose: str, verdicts: Mapping[str, str]) -> list[Section]:
    """Split at `##`. A link to a claim wears that claim's verdict, so prose that it contradicts stands out."""
    parts: list[tuple[str, list[Token]]] = [("", [])]
    tokens = iter(_MARKDOWN.parse(prose))
    for token in tokens:
        if token.type == "heading_open" and token.tag in ("h1", "h2") and token.level == 0:
            heading, _ = next(tokens), next(tokens)
            if token.tag == "h2" or len(parts) > 1:
                parts.append((_plain(heading), []))
            continue
        if token.type.startswith("heading"):
            token.tag = "h4"
        if token.children:
            token.children = list(_self_contained(token.children, verdicts))
        parts[-1][1].append(token)
    render = _MARKDOWN.renderer.render
    return [Section(title, render(body, _MARKDOWN.options, {})) for title, body in parts if body]


def _self_contained(tokens: list[Token], verdicts: Mapping[str, str]) -> Iterator[Token]:
    """The page fetches no image, and has no neighbours to link to."""
    kept = True
    for token in tokens:
        if token.type == "image":
            if token.attrs["src"] != CHART:
                yield Token("text", "", 0, content=f"[image: {token.content}]")
            continue
        if token.type == "link_open":
            href = str(token.attrs["href"])
            kept = href.startswith(("https://", "http://"))
            if (link := _CLAIM_LINK.fullmatch(href)) and (claim := unquote(link[1])) in verdicts:
                verdict, kept = verdicts[claim], True
                token.attrs = {"href": f"#claim-{quote(claim)}", "data-verdict": verdict, "title": verdict}
            elif link and link[1] == "impact":
                kept, token.attrs = True, {"href": "#impact"}
        if kept or not token.type.startswith("link_"):
            yield token


def _plain(inline: Token) -> str:
    return "".join(
        f"`{each.content}`" if each.type == "code_inline" else each.content for each in inline.children or ()
    )
