"""Failures as JSON on standard output, for programs. People get them on standard error."""

from collections.abc import Iterator
from contextlib import contextmanager

from ...adapters.client.errors import CommandError, NotConnected, Partial
from .terminal import print_json


@contextmanager
def reporting_as_json() -> Iterator[None]:
    try:
        yield
    except CommandError as error:
        print_json({"error": error.error})
        raise
    except Partial as partial:
        print_json(partial.reply)
        raise
    except NotConnected as absent:
        print_json({"error": {"code": "not_connected", "message": str(absent)}})
        raise
