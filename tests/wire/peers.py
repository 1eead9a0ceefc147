"""Both ends of the wire for tests: bytes as the RFCs spell them, and a Live that echoes."""

import os
import threading
import time
import uuid
from contextlib import suppress

from punchin.adapters.host.connection import Connection, new_secret, publish, withdraw
from punchin.adapters.host.router import Router

SECRET = "correct horse battery staple"
PATIENCE = 20.0
MORE, COMMAND = 1, 4


def frame(body, flags=0):
    if len(body) > 255:
        return long_header(len(body), flags) + body
    return bytes([flags, len(body)]) + body


def long_header(size, flags=0):
    return bytes([flags | 2]) + size.to_bytes(8)


def message(*frames):
    return b"".join(frame(each, MORE) for each in frames[:-1]) + frame(frames[-1])


def short(field):
    return bytes([len(field)]) + field


def command(name, data=b""):
    return frame(short(name) + data, COMMAND)


def greeting(mechanism=b"PLAIN", version=b"\x03\x01"):
    return b"\xff" + bytes(8) + b"\x7f" + version + mechanism.ljust(52, b"\0")


def hello(secret=SECRET, user=b"punchin"):
    return command(b"HELLO", short(user) + short(secret.encode()))


def initiate(kind=b"DEALER"):
    return command(b"INITIATE", short(b"Socket-Type") + len(kind).to_bytes(4) + kind)


LOGIN = greeting() + hello() + initiate()
READY = command(b"READY", short(b"Socket-Type") + (6).to_bytes(4) + b"ROUTER")


def until(condition):
    """Return the first true value of `condition`, failing if there is none in good time."""
    give_up = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < give_up, "the condition never held"
    return value


def next_request(router):
    return until(lambda: router.receive(0.01))


def was_dropped(caller):
    """Use up what has arrived on a non-blocking socket, and say whether it has ended."""
    try:
        while caller.recv(1 << 16):
            pass
    except BlockingIOError:
        return False
    except ConnectionError:
        pass
    return True


def offer(caller, data):
    """Send as much as a non-blocking socket takes, and say how much that was."""
    with suppress(BlockingIOError, ConnectionError):
        return caller.send(data)
    return 0


class EchoLive:
    """A Router on a thread, with a connection file. It holds requests that begin with `hold`."""

    def __init__(self, home, title="Song", port=0, secret=None, simulated=True):
        self.requests = []
        self.instance = uuid.uuid4().hex
        self._home, self._port, self._secret = home, port, secret
        self._title, self._simulated = title, simulated
        self._held = []
        self._thread = None
        self.start()

    def start(self):
        secret = self._secret or new_secret()
        self._router = Router(secret, self._port)
        self.connection = Connection(
            port=self._router.port,
            secret=secret,
            run=uuid.uuid4().hex,
            instance=self.instance,
            pid=os.getpid(),
            simulated=self._simulated,
            title=self._title,
            protocol=1,
        )
        self.endpoint = f"tcp://127.0.0.1:{self._router.port}"
        self.file = publish(self._home, self.connection)
        self.resume()

    def stall(self):
        if self._thread:
            self._serving = False
            self._thread.join()

    def resume(self):
        self._serving = True
        self._thread = threading.Thread(target=self._serve)
        self._thread.start()

    def answer_held(self):
        self.stall()
        while self._held:
            self._router.send(*self._held.pop())
        self.resume()

    def crash(self):
        self.stall()
        self._router.close()

    def stop(self):
        withdraw(self.file)
        self.crash()

    def wait_for(self, request):
        until(lambda: time.sleep(0.002) or request in self.requests)

    def _serve(self):
        while self._serving:
            if received := self._router.receive(0.005):
                if received[1].startswith(b"hold"):
                    self._held.append(received)
                self.requests.append(received[1])
                if not received[1].startswith(b"hold"):
                    self._router.send(*received)
