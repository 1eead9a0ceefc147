"""The other processes of a measurement: `python -m benchmarks.servers KIND ARGUMENTS`."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import msgpack
import zmq

import punchin
from punchin.adapters.host.connection import read_connections
from punchin.testing.server import serve_simulator

from . import sets

PERIOD = 0.010


@contextmanager
def running(kind, *arguments, env=None):
    """Start one, and give the first line that it prints. It ends when its input closes."""
    command = [sys.executable, "-m", __spec__.name, kind, *map(str, arguments)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=os.environ | (env or {}), **pipes) as child:
        yield child.stdout.readline().strip()


@contextmanager
def simulated_live(*sizes):
    """A simulated Live on the wall clock, with pure-Python msgpack; gives its home and a client."""
    with (
        tempfile.TemporaryDirectory() as home,
        running("live", home, *sizes, env={"MSGPACK_PUREPYTHON": "1"}),
        punchin.connect(home=home) as live,
    ):
        yield home, live


def in_background(work):
    threading.Thread(target=work, daemon=True).start()


def live(home, *sizes):
    with serve_simulator(Path(home), sets.studio(*map(int, sizes))):
        print("ready", flush=True)
        sys.stdin.read()


def polled():
    """What most bridges do: answer whatever has arrived, once a timer period."""
    socket = zmq.Context().socket(zmq.ROUTER)
    print(socket.bind_to_random_port("tcp://127.0.0.1"), flush=True)

    def answer():
        due = time.perf_counter()
        while True:
            due += PERIOD
            time.sleep(max(due - time.perf_counter(), 0))
            arrived = []
            while socket.poll(0):
                arrived.append(socket.recv_multipart())
            for route, _ in arrived:
                socket.send_multipart([route, msgpack.packb({"tempo": 120.0})])

    in_background(answer)
    sys.stdin.read()


def flood(home):
    """Keep a hundred requests waiting at all times."""
    (found,) = read_connections(Path(home))
    socket = zmq.Context().socket(zmq.DEALER)
    socket.plain_username, socket.plain_password = b"punchin", found.secret.encode()
    socket.connect(f"tcp://127.0.0.1:{found.port}")
    request = msgpack.packb({"protocol": 1, "tool": "list_tracks"})

    def ask():
        for _ in range(100):
            socket.send(request)
        while socket.recv():
            socket.send(request)

    in_background(ask)
    print("ready", flush=True)
    sys.stdin.read()


if __name__ == "__main__":
    {"live": live, "polled": polled, "flood": flood}[sys.argv[1]](*sys.argv[2:])
    os._exit(0)
