"""Opens the zip archive of XML parts that a Word or OpenDocument file is."""

import io
import zipfile
from collections import Counter
from typing import Any

import lxml.etree

from seamline import limits

Element = Any

# Each part costs at least this, since a small file can name one part any number of times.
_LEAST_PART_BYTES = 5000


class Package:
    def __init__(self, data: bytes, outer: "Package | None" = None) -> None:
        """A package that is embedded in `outer` counts against the same limits."""
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._members = {m.filename.replace("\\", "/").lower(): m for m in self._archive.infolist()}
        self._spent: Counter[str] = outer._spent if outer else Counter()
        # zipfile never gives more of a member than its stated size, so these bounds hold.
        self._spent["unpacked"] += sum(member.file_size for member in self._archive.infolist())
        limits.require_size(self._spent["unpacked"], limits.MAX_UNPACKED_BYTES, "Unpacked, it is")
        for name, member in self._members.items():
            if name.endswith(".xml"):
                _require_markup(member.file_size)

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._members

    def read(self, name: str) -> bytes:
        if name not in self:
            raise ValueError(f"its part {name} is missing")
        member = self._members[name.lower()]
        self.spend(max(member.file_size, _LEAST_PART_BYTES))
        return self._archive.read(member)

    def spend(self, size: int) -> None:
        """Count bytes against the limit on the markup that one file may have read."""
        self._spent["markup"] += size
        _require_markup(self._spent["markup"])

    def xml(self, name: str) -> Element:
        parser = lxml.etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        root = lxml.etree.fromstring(self.read(name), parser)
        if next(root.iter(lxml.etree.Entity), None) is not None:
            raise ValueError(f"its part {name} defines XML entities")
        return root


def _require_markup(size: int) -> None:
    limits.require_size(size, limits.MAX_PACKAGE_MARKUP_BYTES, "Unpacked, its markup is")


def name_of(element: Element) -> str:
    """Without its namespace, which differs between editions of a format."""
    return str(element.tag.rpartition("}")[2])


def attributes(element: Element | None) -> dict[str, str]:
    """By their names without a namespace."""
    return {} if element is None else {k.rpartition("}")[2]: v for k, v in element.items()}


def child(element: Element | None, *path: str) -> Element | None:
    for name in path:
        if element is not None:
            element = next(element.iterchildren(f"{{*}}{name}"), None)
    return element


def descendant(element: Element, name: str) -> Element | None:
    return next(element.iter(f"{{*}}{name}"), None)


def points(length: str | None, unit: float = 1) -> float | None:
    """`unit` is the points in one of a length that names no unit."""
    units = {"pt": 1, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "pc": 12, "px": 0.75}
    number = length or ""
    if number[-2:] in units:
        number, unit = number[:-2], units[number[-2:]]
    try:
        return float(number) * unit
    except ValueError:
        return None
