"""Packs the extension for each browser's store."""

import json
import zipfile
from pathlib import Path
from typing import Any

from seamline.settings import bundled
from seamline.storage import replacing


def build(out: Path) -> list[Path]:
    folder, built = bundled("extension"), []
    for browser in ("chromium", "firefox"):
        manifest = _manifest_for(browser, json.loads((folder / "manifest.json").read_bytes()))
        built.append(out / f"seamline-{browser}-{manifest['version']}.zip")
        with (
            replacing(built[-1]) as draft,
            zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as zip,
        ):
            zip.writestr("manifest.json", json.dumps(manifest, indent=2))
            for path in sorted(folder.rglob("*")):
                if path.suffix in (".js", ".css", ".html", ".png", ".svg"):
                    zip.write(path, path.relative_to(folder))
    return built


def _manifest_for(browser: str, manifest: dict[str, Any]) -> dict[str, Any]:
    """One manifest loads in both browsers, but each store objects to the other's keys."""
    del manifest["key"]
    if browser == "firefox":
        del manifest["side_panel"], manifest["minimum_chrome_version"]
        del manifest["background"]["service_worker"]
        manifest["permissions"].remove("sidePanel")
    else:
        del manifest["sidebar_action"], manifest["browser_specific_settings"]
        del manifest["background"]["scripts"]
    return manifest
