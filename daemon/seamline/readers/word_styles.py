"""Works out how a Word paragraph or run looks, from its own properties and its styles'."""

from typing import Any

from seamline.readers.package import Element, attributes, child, descendant, name_of, points
from seamline.readers.paragraphs import role_of_style
from seamline.readers.visibility import WHITE, Colour, colour, is_illegible

Look = dict[str, Any]
"""The properties that are set, so that `|` lays one over another."""

_TWIP = 1 / 20
_OFF = ("0", "false", "off")
_THEME_WHITES = ("background1", "light1", "bg1", "lt1")
_MOST_ANCESTORS = 30
# In percent of the letters' usual width.
_NARROWEST = 20


class Styles:
    def __init__(self, root: Element | None) -> None:
        self._own: dict[str, tuple[str, Look, Look]] = {}
        self._resolved: dict[str, tuple[Look, Look]] = {}
        self._default = ""
        self._shaded_tables = set()
        defaults = child(root, "docDefaults")
        self._paragraph = paragraph_look(child(defaults, "pPrDefault", "pPr"))
        self._run = run_look(child(defaults, "rPrDefault", "rPr"))
        for style in () if root is None else root.iterchildren("{*}style"):
            found = attributes(style)
            key, name = found.get("styleId", ""), value(style, "name") or ""
            paragraph = paragraph_look(child(style, "pPr"))
            if role := role_of_style(name) or role_of_style(key):
                paragraph["role"] = role
            elif name.lower().startswith("list"):
                paragraph["listed"] = True
            self._own[key] = value(style, "basedOn") or "", paragraph, run_look(child(style, "rPr"))
            if found.get("type") == "paragraph" and found.get("default", "0") not in _OFF:
                self._default = key
            if any(shading(shd).get("background", WHITE) != WHITE for shd in style.iter("{*}shd")):
                self._shaded_tables.add(key)

    def _style(self, key: str) -> tuple[Look, Look]:
        if key not in self._resolved:
            paragraph: Look = {}
            run: Look = {}
            if key not in self._own and (role := role_of_style(key)):
                paragraph["role"] = role
            ancestor = key
            for _ in range(_MOST_ANCESTORS):
                if ancestor not in self._own:
                    break
                ancestor, its_paragraph, its_run = self._own[ancestor]
                paragraph, run = its_paragraph | paragraph, its_run | run
            self._resolved[key] = paragraph, run
        return self._resolved[key]

    def of_paragraph(self, properties: Element | None) -> tuple[Look, Look]:
        """The paragraph's look, and the look that its runs start from."""
        paragraph, run = self._style(value(properties, "pStyle") or self._default)
        return self._paragraph | paragraph | paragraph_look(properties), self._run | run

    def of_run(self, properties: Element | None, inherited: Look) -> Look:
        if properties is None:
            return inherited
        return inherited | self._style(value(properties, "rStyle") or "")[1] | run_look(properties)

    def shades_table(self, key: str | None) -> bool:
        for _ in range(_MOST_ANCESTORS):
            if key in self._shaded_tables or key not in self._own:
                break
            key = self._own[key][0]
        return key in self._shaded_tables


def value(properties: Element | None, name: str) -> str | None:
    return attributes(child(properties, name)).get("val")


def shading(element: Element | None) -> Look:
    """A background of None is there, but its colour is not known."""
    found = attributes(element)
    pattern = found.get("val", "clear")
    if pattern == "nil":
        return {}
    if pattern != "clear":
        return {"background": colour(found.get("color")) if pattern == "solid" else None}
    if fill := colour(found.get("fill")):
        return {"background": fill}
    return {"background": None} if "themeFill" in found else {}


def paragraph_look(properties: Element | None) -> Look:
    look: Look = {}
    for element in () if properties is None else properties:
        match name_of(element):
            case "ind":
                found = attributes(element)
                if (left := points(found.get("left", found.get("start")), _TWIP)) is not None:
                    look["left"] = left
                if "hanging" in found or "firstLine" in found:
                    first = points(found.get("firstLine"), _TWIP) or 0
                    look["hanging"] = points(found.get("hanging"), _TWIP) or max(-first, 0)
            case "numPr":
                look["listed"] = value(element, "numId") != "0"
            case "outlineLvl":
                look["outlined"] = attributes(element).get("val") != "9"
            case "shd":
                look |= shading(element)
    return look


def run_look(properties: Element | None) -> Look:
    look: Look = {}
    for element in () if properties is None else properties:
        found = attributes(element)
        setting = found.get("val", "")
        match name_of(element):
            case "vanish":
                look["vanish"] = setting not in _OFF
            case "color":
                themed = found.get("themeColor") in _THEME_WHITES and "themeShade" not in found
                look["ink"] = WHITE if themed else colour(setting)
            case "sz":
                look["points"] = points(setting, 0.5)
            case "w":
                look["squeezed"] = (points(setting.rstrip("%")) or 100) < _NARROWEST
            case "highlight":
                look["highlight"] = setting
            case "shd":
                look |= shading(element)
            case "vertAlign":
                look["raised"] = setting == "superscript"
            case "textFill":
                # Here alpha is transparency, in thousandths of a percent.
                alpha = points(attributes(descendant(element, "alpha")).get("val")) or 0
                look["unfilled"] = child(element, "noFill") is not None or alpha > 90_000
            case "textOutline":
                look["outline"] = child(element, "solidFill") is not None
    return look


def is_hidden(run: Look, background: Colour | None) -> bool:
    if run.get("vanish") or run.get("squeezed"):
        return True
    if run.get("outline"):
        return is_illegible(run.get("points"), None, None)
    background = run.get("background", background)
    if run.get("highlight", "none") != "none":
        background = {"white": WHITE, "black": (0, 0, 0)}.get(run["highlight"])
    return bool(run.get("unfilled")) or is_illegible(run.get("points"), run.get("ink"), background)


def box_background(shape: Element, behind: Colour | None) -> Colour | None:
    """What lies under the text of a DrawingML or VML shape."""
    if name_of(shape) != "wsp":
        if shape.get("filled") in ("f", "false"):
            return None if "absolute" in shape.get("style", "") else behind
        fill = shape.get("fillcolor", "white")
        return WHITE if fill.startswith("white") else colour(fill)
    properties = child(shape, "spPr")
    if (solid := child(properties, "solidFill")) is not None and len(solid) and not len(solid[0]):
        fill = solid[0].get("val")
        return WHITE if fill in _THEME_WHITES else colour(fill)
    filled = child(shape, "style") is not None or any(
        child(properties, kind) is not None for kind in ("solidFill", "gradFill", "blipFill")
    )
    # A box that floats may lie over a picture, as on a cover page.
    floats = next(shape.iterancestors("{*}anchor"), None) is not None
    return None if filled or floats else behind
