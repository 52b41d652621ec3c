"""Which check the worker reads a window of next."""

from collections.abc import Mapping

_HEAD_START_SECONDS = 0.25


class Turns:
    """The check with the least left goes first, so that a short one does not wait for a long one.

    Once the others have waited out its head start, half of the time goes to them, in rotation.
    """

    def __init__(self) -> None:
        self._rotation: list[str] = []
        self._owed = 0.0
        self._repaying = False

    def pick(self, left: Mapping[str, float]) -> str:
        """`left` has the work that remains of each check that is ready."""
        self._rotation = [id for id in dict.fromkeys([*self._rotation, *left]) if id in left]
        if len(left) == 1:
            self._owed = 0
        self._repaying = self._owed > _HEAD_START_SECONDS
        id = self._rotation[0] if self._repaying else min(left, key=left.__getitem__)
        self._rotation.remove(id)
        self._rotation.append(id)
        return id

    def took(self, seconds: float) -> None:
        if len(self._rotation) > 1:
            self._owed += -seconds if self._repaying else seconds
