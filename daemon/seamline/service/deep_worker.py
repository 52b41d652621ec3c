"""The process of one deep check, or of its installation. It yields to all other work."""

import queue
import sys
from collections.abc import Callable

import psutil

from seamline.dart import installing
from seamline.service import pages, protocol, worker_channel
from seamline.service.failures import explain
from seamline.service.worker_messages import DeepEvent, DeepOrder


def _answer(order: DeepOrder, emit: Callable[[DeepEvent], None]) -> DeepEvent:
    id, told = order["id"], -1
    if order["type"] == "install_deep":
        emit(protocol.progress(id, "installing"))
        installing.install()
        return {"type": "installed", "id": id}

    def downloaded(done: int, total: int) -> None:
        nonlocal told
        if told != (told := 100 * done // total):
            emit(protocol.progress(id, "downloading" if done < total else "loading", done, total))

    emit(protocol.progress(id, "loading"))
    from seamline.dart.choices import Choices
    from seamline.dart.deep_check import DeepCheck

    found = DeepCheck(Choices.load(), downloaded).check(
        pages.contents(order),
        order.get("spans", []),
        lambda stage: emit(protocol.progress(id, stage)),
        order.get("quotations", False),
    )
    return {"type": "dart", "id": id, "dart": found}


def main() -> None:
    # Before any thread starts, since on Linux each has a priority of its own.
    if sys.platform == "win32":
        psutil.Process().nice(psutil.IDLE_PRIORITY_CLASS)
    else:
        psutil.Process().nice(19)
    orders: queue.SimpleQueue[DeepOrder] = queue.SimpleQueue()
    emit = worker_channel.connect(orders.put)
    while True:
        order = orders.get()
        try:
            emit(_answer(order, emit))
        except Exception as failure:
            emit(protocol.error(order["id"], explain(failure)))


if __name__ == "__main__":
    main()
