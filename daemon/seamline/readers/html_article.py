"""Chooses the paragraphs of a page that are its article.

What the markup itself calls a menu, a dialog or a comment is set aside first. Trafilatura chooses
among the rest, and then what it dropped from the middle of the article is put back.
"""

import re
from collections import Counter, defaultdict

from seamline.limits import MIN_WORDS
from seamline.readers import html_outline
from seamline.readers.html_page import Box, Page, Paragraph, Tally

_NEVER_TAGS = frozenset(("nav", "footer", "aside"))
_NEVER_ROLES = frozenset(
    "navigation menu menubar search contentinfo complementary banner comment".split()
)
_CONSENT = re.compile(r"\b(?:cookies?|consent|gdpr)\b", re.IGNORECASE)
_BESIDE_NAMES = re.compile(
    r"\b(?:comments?|commentlist|disqus|responses|replies|teasers?|related|recommended|sidebar"
    r"|footer|newsletter|promo|modal|popup|advert|advertisement)\b"
)
_LONGEST_BANNER = 300
_LONGEST_TEASER = 80
_FEWEST_LINKS_IN_A_MENU = 3


class Surroundings:
    """For each paragraph, whether the markup sets it apart from the page's own text."""

    def __init__(self, page: Page) -> None:
        titles = Tally(p.box.tag == "h1" for p in page.paragraphs)
        core = Tally(page.within(filter(_is_core, page.boxes)))
        words = Tally(p.words for p in page.paragraphs)
        consent = Tally(bool(_CONSENT.search(p.text)) for p in page.paragraphs)
        never, beside = [], []
        for box in page.boxes:
            # A wrapper's class may name what lies beside the article, as "content-sidebar" does.
            if not words(box) or box.tag in ("html", "body") or 0 < core(box) == core.total:
                continue
            names = "" if titles(box) or _is_named_for_its_heading(page, box) else box.names
            dialog = box.tag == "dialog" or "dialog" in box.role or "aria-modal" in box.attributes
            asks = (dialog and consent(box)) or _CONSENT.search(names)
            banner = asks and words(box) < _LONGEST_BANNER
            if banner or box.tag in _NEVER_TAGS or box.role in _NEVER_ROLES:
                never.append(box)
            elif dialog or asks or _BESIDE_NAMES.search(names):
                beside.append(box)
        beside += _teasers(page, page.within(never + beside))
        self.never = page.within(never)
        """Menus, footers, asides and cookie banners."""
        self.beside = page.within(never + beside)
        """Those, and the dialogs, comments and teasers, which are read if there is nothing else."""


def _teasers(page: Page, apart: list[bool]) -> list[Box]:
    """Boxes side by side, each with a linked title over a few lines."""
    words = Tally(p.words * p.is_prose for p in page.paragraphs)
    rows: defaultdict[Box | None, list[Box]] = defaultdict(list)
    for box in page.boxes:
        if 0 < words(box) <= _LONGEST_TEASER and not apart[box.start]:
            title = page.paragraphs[box.start]
            if title.role == "heading" and title.linked > 0.5:
                rows[box.parent].append(box)
    found = [box for row in rows.values() if len(row) > 1 for box in row]
    # Where they are most of the page, it is a list of things that link to where they are sold.
    return found if sum(map(words, found)) * 2 < _words(_without(page, apart)) else []


def _is_core(box: Box) -> bool:
    return box.is_main or box.attributes.get("itemprop") == "articleBody"


def _is_named_for_its_heading(page: Page, box: Box) -> bool:
    """An essay's section "Related work" may have the id "related-work"."""
    first = page.paragraphs[box.start]
    if first.role != "heading" or "id" not in box.attributes:
        return False
    name = box.attributes["id"].lower()
    return name != "comments" and name.split("-") == first.text.lower().split()


def choose(page: Page, around: Surroundings, posts: list[bool]) -> list[Paragraph]:
    """`posts` marks the paragraphs of comments and teasers."""
    left = _without(page, around.beside, posts)
    if not any(posts) and _words(left) < MIN_WORDS / 2:
        left = _without(page, around.never, posts)
    links = sum(p.is_link for p in left)
    site = any(around.beside) or any(box.is_main or box.is_article for box in page.boxes)
    flat = len({_home(p) for p in left}) == 1
    if not site and (links < _FEWEST_LINKS_IN_A_MENU or flat):
        # An essay saved as HTML has nothing around it, and so nothing is taken away.
        return left
    left = [p for p in left if p.role != "hidden"]
    if not links and len({_home(p) for p in left if p.is_prose}) <= 1:
        chosen = set(left)
    else:
        chosen = _filled(left, html_outline.article(page, left) or set(left))
    chosen = _without_strays(page, chosen)
    return [p for p in left if p in chosen]


def _without(page: Page, *marks: list[bool]) -> list[Paragraph]:
    return [p for p, *out in zip(page.paragraphs, *marks, strict=True) if not any(out)]


def _words(paragraphs: list[Paragraph]) -> int:
    return sum(p.words for p in paragraphs if p.is_prose or p.role == "quotation")


def _filled(left: list[Paragraph], chosen: set[Paragraph]) -> set[Paragraph]:
    """The choice, with the rest of the boxes that it lies in and of their like.

    Headings, quotations and tables in the midst of it are kept too, to be counted as unchecked.
    """
    homes = Counter(_likeness(_home(p)) for p in chosen if p.words > 5 and p.role == "prose")
    chosen = chosen | {p for p in left if homes[_likeness(_home(p))] > 1 and not p.is_link}
    places = [i for i, p in enumerate(left) if p in chosen]
    midst = left[places[0] : places[-1]] if places else []
    return chosen | {p for p in midst if p.role != "prose" and not p.is_link}


def _home(paragraph: Paragraph) -> Box:
    """The box whose run of paragraphs this is one of."""
    box = paragraph.box
    if box.tag == "li" and box.parent:
        box = box.parent
    elif box.tag in ("div", "td", "section", "article", "main", "body"):
        return box
    return box.parent or box


def _likeness(box: Box) -> object:
    """An article that is cut up by pictures or advertisements lies in boxes that are alike."""
    return (box.kind, box.parent.kind) if box.parent and "class" in box.attributes else box


def _without_strays(page: Page, chosen: set[Paragraph]) -> set[Paragraph]:
    """Drop what lies far from the bulk of the choice: a teaser, a notice or the next story."""
    words = Tally(p.words * (p in chosen and p.role != "heading") for p in page.paragraphs)
    bulk = [box for box in page.boxes if words(box) * 3 > words.total * 2]
    if articles := [box for box in bulk if box.is_article]:
        return chosen.intersection(page.paragraphs[articles[-1].start : articles[-1].end])
    bulk = [box for box in bulk if box.end - box.start > 1]
    if len(bulk) < 2:
        return chosen
    near = set(page.paragraphs[bulk[-2].start : bulk[-2].end])
    homes: Counter[Box] = Counter()
    for paragraph in chosen:
        homes[_home(paragraph)] += paragraph.words
    return {p for p in chosen if p in near or p.box.tag == "h1" or homes[_home(p)] >= MIN_WORDS}
