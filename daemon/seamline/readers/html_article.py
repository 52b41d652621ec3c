"""Chooses the paragraphs of a page that are its article.

What the markup itself calls a menu, a dialog or a comment is set aside first. Trafilatura chooses
among the rest, and then what it dropped from the middle of the article is put back.
"""

import re
import warnings
from collections import Counter

import lxml.etree
import lxml.html

from seamline.errors import SeamlineError
from seamline.limits import MIN_WORDS
from seamline.readers.html_page import Box, Page, Paragraph, Tally

_NEVER_TAGS = frozenset(("nav", "footer"))
_NEVER_ROLES = frozenset("navigation menu menubar search contentinfo comment".split())
_CONSENT = re.compile(r"\b(?:cookies?|consent|gdpr)\b", re.IGNORECASE)
_BESIDE_ROLES = frozenset("complementary banner dialog alertdialog".split())
_BESIDE_NAMES = re.compile(
    r"\b(?:comments?|commentlist|disqus|responses|replies|teasers?|related|recommended|sidebar"
    r"|footer|newsletter|promo|modal|popup|advert|advertisement)\b"
)
_MARK = re.compile(r"\u27e6(\d+)\u27e7")
# Trafilatura's time grows faster than the page does, so it is shown an outline of bounded size.
_MOST_NODES = 10_000
_MOST_DEPTH = 40
_MOST_CHARACTERS = 1000


class Surroundings:
    """For each paragraph, whether the markup sets it apart from the page's own text."""

    def __init__(self, page: Page) -> None:
        titles = Tally(p.box.tag == "h1" for p in page.paragraphs)
        mains = page.within(box for box in page.boxes if box.is_main)
        cores = {box.start for box in page.boxes if box.attributes.get("itemprop") == "articleBody"}
        core = Tally(i in cores or main for i, main in enumerate(mains))
        words = Tally(p.words for p in page.paragraphs)
        consent = Tally(bool(_CONSENT.search(p.text)) for p in page.paragraphs)
        never, beside = [], []
        for box in page.boxes:
            if box.start == box.end or box.tag in ("html", "body") or box.is_main:
                continue
            dialog = box.tag == "dialog" or "dialog" in box.role or "aria-modal" in box.attributes
            # A wrapper's class may name what lies beside the article, as "content-sidebar" does.
            wrapper = titles(box) or (core(box) and core(box) == core.total)
            names = "" if wrapper else box.names
            asks = (dialog and consent(box)) or _CONSENT.search(names)
            if box.tag in _NEVER_TAGS or box.role in _NEVER_ROLES or (asks and words(box) < 300):
                never.append(box)
            elif dialog or box.tag == "aside" or box.role in _BESIDE_ROLES:
                beside.append(box)
            elif _BESIDE_NAMES.search(names) or (asks and words(box) * 2 < words.total):
                beside.append(box)
        self.never = page.within(never)
        """Menus, footers and cookie banners."""
        self.beside = page.within(never + beside)
        """Those, and the sidebars, dialogs and comments, which are read if there is no more."""


def choose(page: Page, around: Surroundings, posts: list[bool]) -> list[Paragraph]:
    """`posts` marks the paragraphs of comments and teasers."""
    for apart in (around.beside, around.never):
        left = [p for p, *out in zip(page.paragraphs, apart, posts, strict=True) if not any(out)]
        if sum(p.words for p in left if p.role in ("prose", "quotation")) >= MIN_WORDS / 2:
            break
    if _is_document(page, around, left):
        return left
    left = [p for p in left if p.role != "hidden"]
    if not any(p.is_prose for p in left):
        return left
    chosen = _in_one_article(page, _extracted(page, left))
    return _filled(left, chosen) if chosen else left


def _is_document(page: Page, around: Surroundings, left: list[Paragraph]) -> bool:
    """Whether there is no sign of a site around the text, as in an essay saved as HTML."""
    links = sum(p.is_link for p in left)
    if any(around.beside) or any(box.is_main or box.is_article for box in page.boxes):
        return not links and len({p.box.parent for p in left if p.is_prose}) == 1
    return links < 3 or len({p.box.parent for p in left if p.box.tag != "li"}) == 1


def _extracted(page: Page, left: list[Paragraph]) -> set[Paragraph]:
    with warnings.catch_warnings():
        # It warns that it has no SOCKS support for its downloads, which are never used.
        warnings.filterwarnings("ignore", "SOCKS support")
        from trafilatura import bare_extraction
        from trafilatura.settings import Document

    found = bare_extraction(_outline(page, left), include_comments=False, fast=True)
    text = "".join(found.body.itertext()) if isinstance(found, Document) else ""
    return {left[int(number)] for number in _MARK.findall(text)}


def _outline(page: Page, left: list[Paragraph]) -> lxml.html.HtmlElement:
    """The page with each paragraph's number in its text, which is all that trafilatura keeps."""
    root = lxml.html.Element("html")
    nodes = {page.boxes[0]: (lxml.etree.SubElement(root, "body"), 0)}
    size = 0
    for number, paragraph in enumerate(left):
        if paragraph.role == "table":
            continue
        box: Box | None = paragraph.box
        new = []
        while box and box not in nodes:
            new.append(box)
            box = box.parent
        node, depth = nodes[box or page.boxes[0]]
        for box in reversed(new):
            if box.tag != "body" and (depth < _MOST_DEPTH or box is paragraph.box):
                node, depth, size = _node(node, box), depth + 1, size + 1
            nodes[box] = node, depth
        if node.tag != "p" and not re.fullmatch(r"h\d", node.tag):
            node, size = lxml.etree.SubElement(node, "p"), size + 1
        _write(node, number, paragraph)
        if size > _MOST_NODES:
            raise SeamlineError(
                "too_long",
                f"The page has over {_MOST_NODES:,} parts, too many to find its article among. "
                "Copy the article's text, and check that.",
            )
    return root


def _node(parent: lxml.html.HtmlElement, box: Box) -> lxml.html.HtmlElement:
    # Trafilatura drops forms and figures whole, and takes the text of a table for data.
    kept = re.fullmatch(r"article|main|section|header|ul|ol|li|p|h\d", box.tag)
    attributes = {name: _printable(value) for name, value in box.attributes.items()}
    if parent.tag == "p":
        parent.tag = "div"
    return lxml.etree.SubElement(parent, box.tag if kept else "div", attributes)


def _write(node: lxml.html.HtmlElement, number: int, paragraph: Paragraph) -> None:
    text = _printable(paragraph.text[:_MOST_CHARACTERS]).replace("\u27e6", "")
    text = f"\u27e6{number}\u27e7{text}"
    linked = len(text) if paragraph.is_link else int(len(text) * min(paragraph.linked, 0.9))
    if len(node) or node.text:
        node.addnext(node := lxml.html.Element("p"))
    cut = len(text) - linked if linked == len(text) else max(len(text) - linked, 10)
    node.text = text[:cut]
    if text[cut:]:
        lxml.etree.SubElement(node, "a", href="/").text = text[cut:]


def _printable(text: str) -> str:
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def _in_one_article(page: Page, chosen: set[Paragraph]) -> set[Paragraph]:
    """Where an <article> has most of what was chosen, the rest is a teaser or the next story."""
    words = Tally(p.words * (p in chosen) for p in page.paragraphs)
    most = [box for box in page.boxes if box.is_article and words(box) * 3 > words.total * 2]
    return chosen.intersection(page.paragraphs[most[-1].start : most[-1].end]) if most else chosen


def _filled(left: list[Paragraph], chosen: set[Paragraph]) -> list[Paragraph]:
    """The choice, with the rest of the boxes that it lies in, and the headings and quotations."""
    homes = Counter(_home(p) for p in chosen if p.is_prose)
    places = [i for i, p in enumerate(left) if p in chosen]
    return [
        p
        for i, p in enumerate(left)
        if p in chosen
        or (homes[_home(p)] > 1 and not p.is_link)
        or (places[0] < i < places[-1] and p.role != "prose" and not p.is_link)
    ]


def _home(paragraph: Paragraph) -> Box | None:
    """The box whose run of paragraphs this is one of."""
    box = paragraph.box
    if box.tag == "li" and box.parent:
        return box.parent.parent
    return box if box.tag in ("div", "td", "section", "article", "body") else box.parent
