"""Whole processes, from start to exit, against importing the libraries alone."""

import os
import subprocess
import sys

from .measure import at_most, medians, ms
from .servers import simulated_live


def rows():
    with simulated_live() as (home, _):

        def python(*arguments):
            options = {"env": os.environ | {"PUNCHIN_HOME": home}, "stdout": subprocess.DEVNULL}
            return lambda: subprocess.run([sys.executable, *arguments], check=True, **options)

        floor, connect, status = medians(
            python("-c", "import attrs, cattrs, msgpack, zmq"),
            python("-c", "import punchin; punchin.connect().close()"),
            python("-m", "punchin", "status"),
            rounds=9,
        )
    against = f"against {ms(floor)} to import the libraries"
    yield at_most("`import punchin` and connect", f"{ms(connect)} {against}", connect / floor, 2)
    yield at_most("`punchin status`", ms(status), status / floor, 4)
