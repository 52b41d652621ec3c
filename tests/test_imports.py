import ast
from graphlib import TopologicalSorter

from samples import ROOT


def imported(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_no_import_runs_in_a_circle_between_modules_or_between_packages():
    paths = (path for path in (ROOT / "daemon").rglob("*.py") if path.stem != "__init__")
    files = {".".join(p.relative_to(ROOT / "daemon").with_suffix("").parts): p for p in paths}
    modules = {name: set(imported(path)) & files.keys() for name, path in files.items()}
    assert len([*TopologicalSorter(modules).static_order()]) == len(files)

    packages = {name.split(".")[1]: set() for name in files}
    for name, others in modules.items():
        own = name.split(".")[1]
        packages[own] |= {other.split(".")[1] for other in others} - {own}
    order = [*TopologicalSorter(packages).static_order()]
    layers = ["backbones", "features", "detect", "training", "research"]
    assert sorted(layers, key=order.index) == layers
    assert {name for name, others in packages.items() if "research" in others} == {"cli"}
