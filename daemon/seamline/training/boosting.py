"""Fits boosted trees that correct a linear model. Cross-validation chooses their number."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from seamline.arrays import Floats, Ints
from seamline.detect.trees import Trees
from seamline.errors import SeamlineError

_PARAMETERS = {
    "objective": "binary",
    "learning_rate": 0.03,
    "num_leaves": 6,
    "min_data_in_leaf": 40,
    "lambda_l2": 10,
    "feature_fraction": 0.6,
    "use_missing": False,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbosity": -1,
}


def fit(
    rows: Floats, labels: Sequence[bool], weights: Floats, start: Floats, folds: Ints, rising: int
) -> Trees:
    """The trees add to the log-odds `start`, and never fall as the first `rising` columns rise.

    Their number is that which does best on each of `folds` when it is left out.
    """
    monotone = [int(column < rising) for column in range(rows.shape[1])]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        parameters = {**_PARAMETERS, "monotone_constraints": monotone}
        (folder / "parameters.json").write_text(json.dumps(parameters))
        np.savez(
            folder / "data.npz", rows=rows, labels=labels, weights=weights, start=start, folds=folds
        )
        command = [sys.executable, "-m", "seamline.training.lightgbm_process", name]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise SeamlineError("internal", f"LightGBM failed: {done.stderr.strip()[-500:]}")
        with np.load(folder / "fitted.npz") as file:
            trees = Trees.from_arrays(file, "trees")
            if not np.allclose(trees(rows), file["own"], atol=1e-6):
                raise SeamlineError("internal", "The exported trees do not score as LightGBM does.")
    return trees
