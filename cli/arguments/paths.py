"""Paths as people type them."""

import os
from pathlib import Path
from typing import Any

import click


class TypedPath(click.Path):
    """Windows shells leave a leading ~ for the program to expand."""

    def __init__(self, **checks: Any):
        super().__init__(path_type=Path, **checks)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(os.path.expanduser(value), param, ctx)  # noqa: PTH111 - never raises
