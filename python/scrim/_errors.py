"""What can go wrong. No message holds a private value."""


class ScrimError(Exception):
    """The work failed, and no text came of it."""


class InputError(ScrimError, ValueError):
    """An argument, the configuration or the text is wrong, or is past a limit."""


class ServerError(ScrimError):
    """The server refused or failed. `status` is its HTTP status, or None if it gave none."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class UnknownPlaceholderWarning(UserWarning):
    """`restore` left placeholders that its vault does not hold."""
