"""A worker that misbehaves to order, on the real channel."""

import ctypes
import os
import queue
import signal
import sys
import threading
import time

from seamline.service import worker_channel

orders = queue.SimpleQueue()
emit = worker_channel.connect(orders.put)
emit({"pid": os.getpid(), "standard input": sys.stdin.read()})
way = orders.get()["type"]
if way == "wait":
    time.sleep(1.5)
elif way == "crawl":
    with worker_channel.computing():
        for _ in range(8):
            began = time.process_time()
            while time.process_time() < began + 0.03:
                pass
            time.sleep(0.2)
elif way == "deadlock":
    with worker_channel.computing():
        threading.Event().wait()
elif way == "spin":
    with worker_channel.computing():
        while True:
            pass
elif way == "hang in a library":
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    emit({"hanging": True})
    # A call through PyDLL keeps the interpreter's lock, so no other thread runs.
    ctypes.PyDLL(None).sleep(600)
emit({"done": True})
orders.get()
