"""What the worker holds, and the switch from one model to another."""

import logging
from collections.abc import Callable

from seamline.errors import SeamlineError
from seamline.profiles import catalogue
from seamline.service import protocol
from seamline.service.worker_messages import Coming, ModelState, Order, Stopped

_COMING = ("downloading", "loading")
_log = logging.getLogger(__name__)


class ModelStates:
    """settings.json names the active model, and is changed only once the new one has loaded."""

    def __init__(self, send: Callable[[Order], None]) -> None:
        self.states: dict[str, ModelState] = {}
        """The worker's last word on each."""
        self.wanted: str | None = None
        self.problem: str | None = None
        """Why the last switch failed."""
        self._send = send
        self._waiting: list[tuple[str, protocol.Listener]] = []

    def stage(self, model: str) -> str:
        return self.states[model]["type"] if model in self.states else "idle"

    @property
    def busy(self) -> bool:
        return any(state["type"] in _COMING for state in self.states.values())

    def has_arrived(self, model: str) -> bool:
        return self.stage(model) in ("loaded", "loading") or catalogue.has_arrived(model)

    def load(self, model: str) -> None:
        if self.stage(model) not in (*_COMING, "loaded"):
            self.states[model] = Coming(
                type="loading" if self.has_arrived(model) else "downloading",
                model=model,
                done=0,
                total=0,
            )
            self._send({"type": "load", "model": model})

    def switch(self, model: str, id: str, listener: protocol.Listener) -> None:
        """`listener` is told of the progress, and then gets the models or an error."""
        self.load(model)
        if model != self.wanted:
            self._end(SeamlineError("cancelled", f"`{model}` was chosen in the meantime."))
        self.wanted, self.problem = model, None
        self._waiting.append((id, listener))
        if self.stage(model) == "loaded":
            self._commit(model)

    def cancel_switch(self, id: str, listener: protocol.Listener) -> None:
        """The switch and its download go on if another client has asked for them too."""
        if (id, listener) not in self._waiting:
            return
        self._waiting.remove((id, listener))
        if self.wanted and not self._waiting:
            self._send({"type": "stop_download", "model": self.wanted})
            self.wanted = None
        listener(protocol.error(id, SeamlineError("cancelled", "The switch was cancelled.")))

    def receive(self, event: ModelState | Stopped) -> None:
        model = event["model"]
        if event["type"] == "stopped":
            self.states.pop(model, None)
            # It was chosen again while the order to stop was on its way.
            if model == self.wanted:
                self.load(model)
            return
        self.states[model] = event
        if event["type"] == "loaded":
            _log.info("Model %s: %s", model, event["message"] or "ready")
            if model == self.wanted:
                self._commit(model)
        elif event["type"] == "failed":
            _log.info("Model %s: %s", model, event["message"])
            if event["code"] == "cancelled":
                # The user removed it, which is no fault to report.
                del self.states[model]
            if model == self.wanted:
                self._fail(SeamlineError(event["code"], event["message"]))
        elif model == self.wanted:
            for id, listener in self._waiting:
                listener(protocol.progress(id, event["type"], event["done"], event["total"]))

    def drop_all_but(self, *kept: str) -> None:
        """The worker keeps a dropped model for as long as a check is still using it."""
        for model in [m for m in self.states if self.stage(m) == "loaded" and m not in kept]:
            del self.states[model]
            self._send({"type": "unload", "model": model})

    def worker_ended(self, failure: SeamlineError | None = None) -> None:
        self.states = {}
        if failure and self.wanted:
            self._fail(failure)

    def _commit(self, model: str) -> None:
        try:
            catalogue.use(model)
        except (SeamlineError, OSError) as error:
            self._fail(SeamlineError("bad_settings", f"The choice could not be saved: {error}"))
        else:
            self.drop_all_but(model)
            self._end(None)

    def _fail(self, failure: SeamlineError) -> None:
        if failure.code != "cancelled":
            self.problem = f"The switch to `{self.wanted}` failed. {failure.message}"
        self._end(failure)

    def _end(self, failure: SeamlineError | None) -> None:
        waiting, self._waiting, self.wanted = self._waiting, [], None
        for id, listener in waiting:
            listener(protocol.error(id, failure) if failure else protocol.models(id))
