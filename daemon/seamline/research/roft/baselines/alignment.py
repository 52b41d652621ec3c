"""The global alignment kernel (Cuturi, 2011), from one series to many.

The values and the bandwidth are tslearn's. Its own functions take a pair at a time, which for 3,000
texts is most of an hour, so the recursion runs here on all of them at once.
"""

from collections.abc import Sequence

import numpy as np
from tslearn.metrics import sigma_gak
from tslearn.utils import to_time_series_dataset

from seamline.arrays import Floats

_AT_ONCE = 512


class AlignmentKernel:
    def __init__(self, known: Sequence[Floats]) -> None:
        self.sigma = float(sigma_gak(to_time_series_dataset(list(known)), random_state=0))
        # Batch series of similar length, to save on padding.
        order = np.argsort([len(series) for series in known])
        self._places = np.argsort(order)
        self._batches = [
            _padded([known[i] for i in order[at : at + _AT_ONCE]])
            for at in range(0, len(known), _AT_ONCE)
        ]
        self._sizes = np.array([self._size(series) for series in known])

    def __call__(self, series: Floats) -> Floats:
        """Its normalised similarity to each known series, which is 1 for itself."""
        logs = np.concatenate([self._logs(series, batch) for batch in self._batches])
        found: Floats = np.exp(logs[self._places] - self._sizes - self._size(series))
        return found

    def _size(self, series: Floats) -> float:
        return float(self._logs(series, series[:, None])[0] / 2)

    def _logs(self, series: Floats, others: Floats) -> Floats:
        """`others` is [step, series], with NaN after each one's end."""
        steps, count = others.shape
        sums, logs = np.zeros((steps + 1, count)), np.zeros(count)
        sums[0] = 1
        for value in series:
            near = np.nan_to_num(np.exp(-((others - value) ** 2) / (2 * self.sigma**2)))
            local = near / (2 - near)
            sums[1:] = (sums[1:] + sums[:-1]) * local
            sums[0] = 0
            for step in range(1, steps):
                sums[step + 1] += sums[step] * local[step]
            # The sums grow about sixfold with each step, and would overflow on a long text.
            largest = sums.max(axis=0)
            sums /= largest
            logs += np.log(largest)
        found: Floats = logs + np.log(sums[np.isfinite(others).sum(axis=0), np.arange(count)])
        return found


def _padded(series: Sequence[Floats]) -> Floats:
    return np.ascontiguousarray(to_time_series_dataset(list(series))[:, :, 0].T)
