"""Builds HTML in which a string is always text, and never markup."""

from xml.etree.ElementTree import Element

from seamline.report.characters import harmless

Child = Element | str | None


def element(tag: str, *children: Child, kind: str = "", **attributes: str) -> Element:
    """`kind` is the element's class."""
    made = Element(tag, attributes | ({"class": kind} if kind else {}))
    append(made, *children)
    return made


def append(parent: Element, *children: Child) -> None:
    for child in children:
        if isinstance(child, Element):
            parent.append(child)
        elif child and len(parent):
            parent[-1].tail = (parent[-1].tail or "") + harmless(child)
        elif child:
            parent.text = (parent.text or "") + harmless(child)
