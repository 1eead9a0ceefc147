"""Failures as JSON on standard output, for programs. People get them on standard error."""

from collections.abc import Iterator
from contextlib import contextmanager

from ...adapters.client.errors import CommandError, NotConnected, Partial
from ..streams import ignore_output_failures
from .terminal import print_json


@contextmanager
def reporting_as_json() -> Iterator[None]:
    try:
        yield
    except CommandError as error:
        _report({"error": error.error})
        raise
    except Partial as partial:
        _report(partial.reply)
        raise
    except NotConnected as absent:
        _report({"error": {"code": "not_connected", "message": str(absent)}})
        raise


def _report(reply: object) -> None:
    ignore_output_failures()
    print_json(reply)
