"""An evaluation's folder. It fills up method by method, over as many runs as that takes."""

import json
from pathlib import Path

from seamline.errors import SeamlineError
from seamline.research.roft import plots, tables
from seamline.research.roft.figures import Figures
from seamline.research.roft.method import Method
from seamline.research.roft.study import Study
from seamline.storage import write_text
from seamline.training.cache import digest

FORMAT = 1


class Results:
    def __init__(self, folder: Path, study: Study, order: list[str]) -> None:
        """Methods are listed in `order`, and any others after them."""
        self._folder, self._order, path = folder, order, folder / "results.json"
        self._stored: Figures = {"format": FORMAT, **study.inputs(), "methods": {}}
        if not path.exists():
            return
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] != FORMAT:
                raise ValueError(f"it is not in format {FORMAT}")
            if any(stored[key] != self._stored[key] for key in ("files", "texts")):
                raise ValueError("its figures are from other data, or another --texts")
            self._stored["methods"] = dict(stored["methods"])
        except (ValueError, KeyError, TypeError) as error:
            message = f"{path} cannot be added to: {error}. Name another folder with --out."
            raise SeamlineError("bad_file", message) from error

    def of(self, name: str, method: Method) -> Figures:
        """Empty if it has not been scored, or has changed since."""
        found: Figures = self._stored["methods"].get(name, {})
        return found if found.get("version") == _version(method) else {}

    def put(self, name: str, method: Method, found: Figures) -> None:
        methods = self._stored["methods"] | {name: found | {"version": _version(method)}}
        self._stored["methods"] = {n: methods[n] for n in (*self._order, *methods) if n in methods}
        write_text(self._folder / "results.json", json.dumps(self._stored, indent=2) + "\n")
        write_text(self._folder / "tables.md", self.markdown())
        plots.confusion(found, self._folder / f"confusion-{name}.png")
        if "reliability" in found:
            plots.reliability(found, self._folder / f"reliability-{name}.png")

    def markdown(self) -> str:
        return tables.markdown(self._stored)


def _version(method: Method) -> str:
    return digest(method.title, method.identity)
