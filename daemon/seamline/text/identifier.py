"""Loads py3langid's model of languages."""

import io
import lzma
from array import array
from typing import Any

import numpy as np


def load() -> Any:
    from py3langid.langid import MODEL_DIR, MODEL_FILE, LanguageIdentifier

    try:
        return LanguageIdentifier.from_model_file(MODEL_FILE)
    except OSError:
        # It unpacks 70 MB into a temporary file. With no room for that, memory has to serve.
        with np.load(io.BytesIO(lzma.decompress((MODEL_DIR / MODEL_FILE).read_bytes()))) as model:
            moves, rows = (
                array(part.dtype.char, part.tobytes())
                for part in (model["nextmove"], model["nextmove_row"])
            )
            classes, outputs = model["classes"].tolist(), model["out_feat"].tolist()
            return LanguageIdentifier(
                model["ptc"], model["pc"], classes, moves, outputs, tk_row=rows
            )
