"""Which rephraser and parser the user has chosen for the deep check."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from seamline import settings
from seamline.backbones import hub
from seamline.dart import records
from seamline.dart.rephrasing import Rephraser
from seamline.dart.server_rephraser import Server, ServerRephraser
from seamline.errors import SeamlineError
from seamline.profiles.manifest import Manifest

if TYPE_CHECKING:
    from seamline.dart.parser import Parser

FORMAT = 1
NO_PARSER = (
    "The deep check needs a parser. `seamline deep parser bart` downloads amrlib's (492 MB), and "
    "`seamline train --parser` trains a compact one."
)


@dataclass(frozen=True)
class Choices:
    """What is kept in deep.json."""

    server: Server | None = None
    """Without one, the local model rephrases."""
    parser: Path | None = None
    """An amrlib model folder."""

    @classmethod
    def load(cls) -> "Choices":
        path = settings.config_folder() / "deep.json"
        try:
            return records.read(path, cls, FORMAT)
        except FileNotFoundError:
            return cls()
        except (OSError, ValueError) as error:
            message = f"{path} cannot be used ({error}). Mend it, or move it away to start anew."
            raise SeamlineError("bad_settings", message) from error

    def save(self) -> None:
        records.write(settings.config_folder() / "deep.json", self, FORMAT)

    def parser_folder(self) -> Path:
        if not (self.parser and self.parser.is_dir()):
            raise SeamlineError("model_unavailable", NO_PARSER)
        return self.parser

    def load_parser(self) -> "Parser":
        from seamline.dart.parser import Parser

        return Parser(self.parser_folder())

    def load_rephraser(self, downloaded: hub.Watch | None = None) -> Rephraser:
        if self.server:
            return ServerRephraser(self.server)
        from seamline.dart.local_rephraser import LocalRephraser

        # It is the model that `thorough` reads with, so one download serves both.
        spec = Manifest.load(settings.bundled("models") / "thorough").perplexity_model
        assert spec
        if downloaded and not spec.cached():
            hub.fetch(spec.name, spec.files, downloaded)
        return LocalRephraser(spec)
