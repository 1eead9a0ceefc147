"""What a revert reports."""

from attrs import frozen

from ... import Outcome


@frozen(kw_only=True)
class RevertStep:
    tool: str
    summary: str
    command_id: str | None
    outcome: Outcome


@frozen(kw_only=True)
class RevertReceipt:
    """`put_back` are the steps that were read back. `kept` is what its plan left alone, and why."""

    reverts: str
    put_back: tuple[str, ...]
    kept: tuple[str, ...]
    steps: tuple[RevertStep, ...]
    write_requested: bool
    error: str | None
