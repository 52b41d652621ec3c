"""A profile's folder: its manifest, and files that are checked against it."""

from pathlib import Path

from seamline.backbones.checksums import sha256
from seamline.errors import SeamlineError
from seamline.profiles.manifest import Manifest


class Profile:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.manifest = Manifest.load(folder)

    def verify(self) -> None:
        for name in self.manifest.files:
            self.file(name)

    def file(self, name: str) -> Path:
        """The path of one of the profile's files, once it is known to be the right one."""
        path = self.manifest.path(self._folder, name)
        if not path.is_file() or sha256(path) != self.manifest.files.get(name):
            raise SeamlineError(
                "model_unavailable",
                f"{path} is missing or is not the file that the model `{self.manifest.name}` was "
                "fitted with. Install or train the model again.",
            )
        return path
