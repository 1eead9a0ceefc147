"""Why a revert is refused, beside the reasons of its steps."""

from ... import Code

NOTHING_TO_REVERT = Code(
    "nothing_to_revert", "Change it by hand, or choose another command.", "get_command_receipt"
)
