"""Hosts a script as `serve_script` does, and evaluates each line of its input between two ticks."""

import _thread
import os
import runpy
import signal
import sys
import threading  # noqa: F401 - some builds of Python load it before the host isolates them
from functools import partial
from pathlib import Path

host, folder, windows = sys.argv[1:]
if os.name != "nt" and not windows:
    # Python ignores it, but a program that embeds Python need not.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
start_thread = partial(_thread.start_new_thread)  # wrapped, so that isolating does not find it
sim = runpy.run_path(host)["isolate"](Path(folder), windows=bool(windows))
names = {"sim": sim, "sys": sys, "os": os, "Set": type(sim.set)}
names["load"] = lambda: sim.load_script(__import__("Punchin").create_instance) and None
ended = []


def answer(line):
    try:
        return eval(line, names)
    except Exception as error:
        return f"raised {type(error).__name__}: {error}"


def listen():
    for line in sys.stdin:
        print(ascii(sim.submit(lambda line=line: answer(line))), flush=True)
    ended.append(True)


start_thread(listen, ())
with sim:
    sim.serve(lambda: ended)
