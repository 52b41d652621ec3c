"""A checked text as HTML, with its paragraphs, pages and marks."""

import re
from collections.abc import Mapping
from xml.etree.ElementTree import Element

from seamline.detect.result import Result
from seamline.report import wording
from seamline.report.elements import append, element

_LINE_BREAK = re.compile("\r\n?|[\v\f\x85\u2028]")
_BETWEEN_PARAGRAPHS = re.compile("\n[ \t]*\n|\u2029")


def marked_text(text: str, result: Result, anchors: Mapping[int, str]) -> Element:
    """`anchors` are the ids of the passages, by where each starts."""
    body, paragraph = element("div", kind="text", lang="en"), element("p")
    done, page, skipping = 0, None, None
    sentences = result["sentences"]
    for sentence, is_marked in zip(sentences, wording.marked(sentences, result), strict=True):
        start, skipped = sentence["start"], sentence["skipped"]
        first, *others = _BETWEEN_PARAGRAPHS.split(_LINE_BREAK.sub("\n", text[done:start]))
        append(paragraph, first)
        for other in others:
            append(body, _unless_blank(paragraph))
            paragraph = element("p", other.lstrip("\n"))
        if sentence["page"] and sentence["page"] != page:
            append(paragraph, element("span", f"Page {(page := sentence['page'])}", kind="page"))
        if start in anchors:
            append(paragraph, element("span", "Looks generated", kind="tag on", id=anchors[start]))
        elif skipped and skipped not in ("heading", skipping):
            append(paragraph, element("span", f"Skipped: {wording.skip_name(skipped)}", kind="tag"))
        words = _LINE_BREAK.sub("\n", text[start : (done := sentence["end"])])
        if skipped:
            append(paragraph, element("span", words, kind=f"skipped {skipped}"))
        else:
            append(paragraph, element("mark", words) if is_marked else words)
        skipping = skipped
    append(paragraph, text[done:].rstrip())
    append(body, _unless_blank(paragraph))
    return body


def _unless_blank(paragraph: Element) -> Element | None:
    return paragraph if len(paragraph) or (paragraph.text or "").strip() else None
