"""Asks trafilatura which of a page's paragraphs are its article.

It is shown an outline of the page, for two reasons. It keeps nothing of an element but its text,
so each paragraph's number is put in that text. And its time grows faster than the page does.
"""

import re
import warnings

import lxml.etree
from lxml.html import Element, HtmlElement

from seamline.errors import SeamlineError
from seamline.readers.html_page import Box, Page, Paragraph

_MOST_NODES = 8_000
_MOST_DEPTH = 40
_MOST_CHARACTERS = 600
_NUMBER = re.compile(r"\u27e6(\d+)\u27e7")
# Any other becomes a div. Trafilatura would drop a form or a figure whole.
_KEPT_TAG = re.compile(r"article|main|section|header|ul|ol|li|p|h\d")
_TEXT_TAG = re.compile(r"p|h\d")


def article(page: Page, paragraphs: list[Paragraph]) -> set[Paragraph]:
    with warnings.catch_warnings():
        # It warns that it has no SOCKS support for its downloads, which are never used.
        warnings.filterwarnings("ignore", "SOCKS support")
        from trafilatura import bare_extraction
        from trafilatura.settings import Document

    found = bare_extraction(_outline(page, paragraphs), include_comments=False)
    text = "".join(found.body.itertext()) if isinstance(found, Document) else ""
    return {paragraphs[int(number)] for number in _NUMBER.findall(text)}


def _outline(page: Page, paragraphs: list[Paragraph]) -> HtmlElement:
    root = Element("html")
    nodes = {page.boxes[0]: (lxml.etree.SubElement(root, "body"), 0)}
    size = 0
    for number, paragraph in enumerate(paragraphs):
        if paragraph.role == "table":
            continue
        box, new = paragraph.box, []
        while box.parent and box not in nodes:
            new.append(box)
            box = box.parent
        node, depth = nodes[box]
        for box in reversed(new):
            if box.tag != "body" and depth < _MOST_DEPTH:
                node, depth, size = _node(node, box), depth + 1, size + 1
            nodes[box] = node, depth
        if not (_TEXT_TAG.fullmatch(node.tag) and new):
            node, size = _node(node, Box("p", {}, None, 0)), size + 1
        _write(node, number, paragraph)
        if size > _MOST_NODES:
            raise SeamlineError(
                "too_long",
                f"The page has over {_MOST_NODES:,} parts, too many to find its article among. "
                "Copy the article's text, and check that.",
            )
    return root


def _node(parent: HtmlElement, box: Box) -> HtmlElement:
    if _TEXT_TAG.fullmatch(parent.tag):
        parent.tag = "div"
    tag = box.tag if _KEPT_TAG.fullmatch(box.tag) else "div"
    return lxml.etree.SubElement(parent, tag, {k: _printable(v) for k, v in box.attributes.items()})


def _write(node: HtmlElement, number: int, paragraph: Paragraph) -> None:
    """With as much of it in a link as there was, since that is how menus are told from prose."""
    text = _printable(paragraph.text[:_MOST_CHARACTERS]).replace("\u27e6", "")
    cut = 0 if paragraph.is_link else round(len(text) * (1 - paragraph.linked))
    mark = f"\u27e6{number}\u27e7"
    node.text = mark + text[:cut] if cut else ""
    if cut < len(text) or not cut:
        lxml.etree.SubElement(node, "a", href="/").text = text[cut:] if cut else mark + text


def _printable(text: str) -> str:
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)
