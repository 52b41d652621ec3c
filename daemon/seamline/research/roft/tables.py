"""An evaluation's results as Markdown."""

from collections.abc import Sequence

from seamline.research.roft.experiments import KINDS
from seamline.research.roft.figures import Figures


def markdown(results: Figures) -> str:
    methods = list(results["methods"].values())
    rows = [
        [m["title"], *(_figure(m["in_domain"], name) for name in ("acc", "soft_acc1", "mse"))]
        + [m["note"]] * any(other["note"] for other in methods)
        for m in methods
    ]
    header = ["method", "Acc", "SoftAcc1", "MSE", "smaller than in the paper"][: len(rows[0])]
    count = methods[0]["in_domain"]["texts"]
    sections = [f"## In domain\n\n{count:,} texts of {results['test']}, with 95% intervals."]
    sections.append(_table(header, rows))
    if transferred := [method for method in methods if KINDS[0] in method]:
        for kind in KINDS:
            sections += [f"## A {kind} left out", _transfer(transferred, kind)]
    return "\n\n".join(sections) + "\n"


def _transfer(methods: Sequence[Figures], kind: str) -> str:
    if not (parts := methods[0][kind]):
        return f"No {kind} has enough test texts and leaves enough others to fit on."
    header = ["method", *(f"{name} ({part['seen']['texts']})" for name, part in parts.items())]
    rows = [
        [method["title"]]
        + [
            " → ".join(f"{part[way]['acc']['value']:.2f}" for way in ("seen", "left_out"))
            for part in method[kind].values()
        ]
        for method in methods
    ]
    return f"Acc with it seen → left out. Test texts are in brackets.\n\n{_table(header, rows)}"


def _figure(figures: Figures, name: str) -> str:
    places, (low, high) = 1 if name == "mse" else 2, figures[name]["interval"]
    return f"{figures[name]['value']:.{places}f} ({low:.{places}f}\N{EN DASH}{high:.{places}f})"


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
