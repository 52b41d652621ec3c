"""An evaluation's pictures."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from seamline.research.roft.cases import NONE
from seamline.research.roft.figures import Figures


def confusion(method: Figures, path: Path) -> None:
    counts, names = np.array(method["confusion"])[1:], [*map(str, range(NONE)), "none"]
    figure = Figure(figsize=(6, 5.5), layout="constrained")
    axes = figure.subplots()
    axes.imshow(counts, cmap="Blues")
    for (row, column), count in np.ndenumerate(counts):
        if count:
            colour = "white" if count > counts.max() / 2 else "black"
            axes.text(column, row, str(count), ha="center", va="center", color=colour)
    axes.set_xticks(range(NONE + 1), names)
    axes.set_yticks(range(NONE), names[1:])
    axes.set(title=method["title"].replace("`", ""), xlabel="onset found", ylabel="true onset")
    figure.savefig(path)


def reliability(method: Figures, path: Path) -> None:
    figure = Figure(figsize=(5.5, 5.5), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], ":", color="grey")
    labels = {"onset": "that the onset is exact", "machine text": "that there is machine text"}
    for name, bins in method["reliability"].items():
        points = [(found["stated"], found["right"]) for found in bins]
        (line,) = axes.plot(*np.reshape(points, (-1, 2)).T, "o-", label=labels[name])
        for point, found in zip(points, bins, strict=True):
            axes.annotate(
                found["texts"], point, (5, -12), textcoords="offset points", color=line.get_color()
            )
    axes.set(xlabel="probability stated (texts beside each point)", ylabel="how often it was so")
    axes.set_title(method["title"].replace("`", ""))
    axes.legend(loc="lower right")
    figure.savefig(path)
