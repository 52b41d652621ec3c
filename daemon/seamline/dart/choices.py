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
from seamline.progress import download_bar

if TYPE_CHECKING:
    from seamline.dart.parser import Parser

FORMAT = 1
SHIPPED = settings.bundled("models") / "dart"


@dataclass(frozen=True)
class Choices:
    """What is kept in deep.json."""

    server: Server | None = None
    """None means the local model."""
    parser: Path | None = None
    """An amrlib model folder. None means the compact parser."""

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

    def parser_folder(self, downloaded: hub.Watch | None = None) -> Path:
        if not self.parser:
            from seamline.dart.adapter import Adapter

            with download_bar("The parser") as bar:
                return Adapter.load(SHIPPED).merged(SHIPPED, downloaded or bar)
        if not self.parser.is_dir():
            remedy = "Choose it again, or go back with `seamline deep parser compact`."
            raise SeamlineError("model_unavailable", f"The parser {self.parser} is gone. {remedy}")
        return self.parser

    def load_parser(self, downloaded: hub.Watch | None = None) -> "Parser":
        from seamline.dart.parser import Parser

        return Parser(self.parser_folder(downloaded))

    def load_rephraser(self, downloaded: hub.Watch | None = None) -> Rephraser:
        if self.server:
            return ServerRephraser(self.server)
        from seamline.dart.local_rephraser import LocalRephraser

        # `thorough` uses the same model, so one download serves both.
        spec = Manifest.load(settings.bundled("models") / "thorough").perplexity_model
        assert spec
        if downloaded and not spec.cached():
            spec.fetch(downloaded)
        return LocalRephraser(spec)
