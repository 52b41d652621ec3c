"""A profile's fitted parts, read from its folder."""

from pathlib import Path

from seamline.backbones.hub import sha256
from seamline.detect.heads import Heads
from seamline.detect.ngram_heads import NgramHeads
from seamline.errors import SeamlineError
from seamline.profiles.manifest import Manifest


class Profile:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.manifest = Manifest.load(folder)
        self.ngram_heads = NgramHeads.load(self.file("ngrams.npz"))
        self.heads = Heads.load(self.file("heads.npz"))

    def verify(self) -> None:
        for name in self.manifest.files.keys() - {"ngrams.npz", "heads.npz"}:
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
