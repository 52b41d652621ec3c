"""Tells from a page's own styles which of its text cannot be seen.

Only `style` attributes and the rules for a single class are applied. That is all that word
processors write, and a rule that depends on more is as likely to be undone by a script.
"""

import re
from collections import Counter
from collections.abc import Mapping

Style = dict[str, str]

# Style sheets longer than this are a framework's, and are not applied at all.
_MOST_CHARACTERS = 1_000_000
_PROPERTIES = frozenset(
    "display visibility opacity color font-size white-space mso-hide mso-list mso-element".split()
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_UP_TO_A_BRACE = re.compile(r"([^{}]*+)([{}]|\Z)")
_CLASS = re.compile(r"\.([\w-]+)")
_ONE_CLASS = re.compile(r"(?:span|p|div)?\.([\w-]+)")
_WHITE = r"(?:white|#f{3}(?:f{3})?|rgb\(255, ?255, ?255\))"
_BACKGROUND = re.compile(
    rf"""(?:background(?:-color|-image)?|bgcolor)\s*+[:=][\s"']*+(?!{_WHITE}|transparent|none)"""
    r"""|rel=["']?stylesheet|color-scheme""",
    re.IGNORECASE,
)
_IS_WHITE = re.compile(_WHITE)
_ZERO = re.compile(r"0(?:\.0+)?")
_TINY = re.compile(r"0(?:\.0+)?[a-z%]*|(?:[012](?:\.\d+)?|\.\d+)p[xt]")


class Styles:
    def __init__(self, markup: str) -> None:
        self._rules: dict[str, Style] = {}
        self._size = 0
        self._mentions: Counter[str] = Counter()
        # White letters can be read on any other background, wherever that may be set.
        self._white_page = not _BACKGROUND.search(markup)

    def add_sheet(self, sheet: str) -> None:
        self._size += len(sheet)
        if self._size > _MOST_CHARACTERS:
            self._rules.clear()
            return
        depth, selector = 0, ""
        for found in _UP_TO_A_BRACE.finditer(_COMMENT.sub("", sheet)):
            if found[2] == "{":
                depth += 1
                selector = found[1].rpartition(";")[2].strip() if depth == 1 else ""
                self._mentions.update(_CLASS.findall(found[1]))
            else:
                if rule := _ONE_CLASS.fullmatch(selector):
                    self._rules[rule[1]] = _declarations(found[1])
                depth, selector = max(depth - 1, 0), ""

    def of(self, attributes: Mapping[str, str]) -> Style:
        style: Style = {}
        for name in attributes.get("class", "").split():
            rule = self._rules.get(name)
            if rule and self._mentions[name] == 1:
                # A class that shows an element is there to undo the one that hides it.
                shown = style.get("display", "none") != "none"
                style |= rule | ({"display": style["display"]} if shown else {})
        if "color" in attributes:
            style["color"] = attributes["color"].lower()
        if "style" in attributes:
            style |= _declarations(attributes["style"])
        return style

    def is_white(self, color: str) -> bool:
        """Whether letters of this colour are lost on the page."""
        return self._white_page and bool(_IS_WHITE.fullmatch(color))


def is_removed(style: Style) -> bool:
    return (
        style.get("display") == "none"
        or style.get("visibility") in ("hidden", "collapse")
        or style.get("mso-hide") == "all"
    )


def is_transparent(style: Style) -> bool:
    return bool(_ZERO.fullmatch(style.get("opacity", ""))) or style.get("color") == "transparent"


def is_tiny(size: str) -> bool:
    return bool(_TINY.fullmatch(size))


def _declarations(text: str) -> Style:
    pairs = (part.partition(":") for part in text.lower().split(";"))
    return {
        name.strip(): value.partition("!")[0].strip()[:40]
        for name, _, value in pairs
        if name.strip() in _PROPERTIES
    }
