"""What installing and testing the setup raise."""

from ...adapters.client.errors import PunchinError


class SetupError(PunchinError):
    """`cause` says what was found, and `fix` what the user can do about it."""

    def __init__(self, cause: str, fix: str):
        super().__init__(cause, fix)
        self.cause = cause
        self.fix = fix

    def __str__(self) -> str:
        return f"{self.cause} {self.fix}"
