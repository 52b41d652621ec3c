"""One version of Seamline in the user's data folder: its files, and an environment for them."""

import filecmp
import functools
import json
import os
import shutil
import sys
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch_build
import uv_tool
from steps import ROOT, SetupError, point_at_source, python_in, step

_FORMAT = 1
_FOLDERS = ("daemon", "extension", "installer", "models")
_FILES = ("LICENSE", "README.md", "constraints.txt", "install-windows.cmd", "pyproject.toml")
_OLD_RUNTIME = "If a DLL could not be loaded, install Microsoft's latest Visual C++ runtime."


@dataclass(frozen=True)
class Copy:
    folder: Path

    @property
    def python(self) -> Path:
        return python_in(self.folder / "env")

    @property
    def stamp(self) -> Path:
        """Written last and deleted first, so a folder without it is never used."""
        return self.folder / "installation.json"

    def about(self) -> dict[str, Any]:
        about: dict[str, Any] = json.loads(self.stamp.read_bytes())
        if about["format"] != _FORMAT:
            raise SetupError("A newer Seamline is installed. Use its installer, or uninstall it.")
        return about

    def is_finished(self) -> bool:
        try:
            return bool(self.about())
        except (FileNotFoundError, ValueError):
            return False

    def has_this_source(self) -> bool:
        names = _source_files(ROOT)
        return names == _source_files(self.folder) and all(
            filecmp.cmp(ROOT / name, self.folder / name) for name in names
        )

    def is_up_to_date(self, gpu: str | None) -> bool:
        about = self.about()
        return (about["python"], about["gpu"]) == (sys.base_prefix, gpu) and self.has_this_source()

    def build(self, extras: set[str], gpu: str | None) -> None:
        for name in _source_files(ROOT):
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, self.folder / name)
        environment = self.folder / "env"
        uv_tool.run("Making an environment", "venv", "--python", sys.executable, environment)
        point_at_source(environment, self.folder)
        if (gpu or extras & torch_build.NEEDED_BY) and not self._install_torch(gpu):
            # With no GPU noted, the next run tries again.
            gpu = None
        self._install_packages(extras | torch_build.extras_for(gpu))
        self.try_out()
        self._note({"python": sys.base_prefix, "gpu": gpu, "extras": sorted(extras)})

    def add(self, extras: set[str]) -> None:
        """In place, since the daemon may be waiting for them. The lock keeps the rest as it is."""
        about = self.about()
        if not self.python.exists():
            raise SetupError("The Python that Seamline uses is gone. Run the installer again.")
        if extras <= set(about["extras"]):
            return
        if extras & torch_build.NEEDED_BY and not about["gpu"]:
            self._install_torch(None)
        self._install_packages(extras)
        self._note(about | {"extras": sorted({*about["extras"], *extras})})

    def try_out(self) -> None:
        remedy = _OLD_RUNTIME if sys.platform == "win32" else ""
        with tempfile.TemporaryDirectory() as home:
            usual = {"SEAMLINE_HOME": home, "SEAMLINE_DEVICE": "cpu", "SEAMLINE_PRECISION": "auto"}
            trial = (self.python, "-I", "-m", "seamline.desktop.trial", self.folder / "LICENSE")
            try:
                step("Trying a check", *trial, remedy=remedy, variables={**os.environ, **usual})
            except SetupError:
                # The packages' files are links to those in the cache, which shares any damage.
                shutil.rmtree(uv_tool.cache_folder(), ignore_errors=True)
                raise

    def delete(self) -> None:
        self.stamp.unlink(missing_ok=True)
        # Windows keeps a link to a library that the new version has loaded. A later run deletes it.
        shutil.rmtree(self.folder, ignore_errors=True)

    def _install(self, purpose: str, *args: str | Path) -> None:
        # uv would split a path at its spaces, so it is given plain names in this folder.
        target = ("--directory", self.folder, "--python", self.python, "-c", "constraints.txt")
        uv_tool.run(purpose, "pip", "install", *target, *args)

    def _install_torch(self, gpu: str | None) -> bool:
        return torch_build.install(gpu, functools.partial(self._install, "Installing torch"))

    def _install_packages(self, extras: set[str]) -> None:
        project = tomllib.loads((self.folder / "pyproject.toml").read_text("utf-8"))["project"]
        if unknown := extras - project["optional-dependencies"].keys():
            raise SetupError(f"There is no extra named {', '.join(sorted(unknown))}.")
        chosen = [f"--extra={extra}" for extra in sorted({"tray", *extras})]
        # Nothing is compiled, since few users have a compiler. smatch is plain Python.
        wheels = ("--only-binary=:all:", "--no-binary=smatch")
        self._install("Installing Seamline's packages", *wheels, "-r", "pyproject.toml", *chosen)

    def _note(self, about: dict[str, Any]) -> None:
        draft = self.stamp.with_suffix(".part")
        with draft.open("w") as file:
            json.dump({"format": _FORMAT, **about}, file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.stamp)


def _source_files(root: Path) -> list[Path]:
    paths = [
        *(root / name for name in _FILES),
        *(p for f in _FOLDERS for p in root.glob(f"{f}/**/*")),
    ]
    names = (path.relative_to(root) for path in paths if path.is_file())
    return sorted(name for name in names if not {"__pycache__", ".DS_Store"} & set(name.parts))
