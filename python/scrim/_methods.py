"""The four methods, and the checks that their arguments pass wherever the work is done."""

import re
import warnings
from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass

from ._errors import InputError, UnknownPlaceholderWarning
from ._types import FORMATS, STYLES, Decision, Format, Result, Style

_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def checked(text: str, name: str = "text") -> str:
    if not isinstance(text, str):
        raise TypeError(f"{name} must be a str, not {type(text).__name__}")
    fault = _NOT_TEXT.search(text)
    if fault is None:
        return text
    if fault[0] == "\0":
        raise InputError(f"{name} has a NUL at index {fault.start()}: it is binary data, or UTF-16 decoded as UTF-8")
    raise InputError(f"{name} has a lone surrogate at index {fault.start()}: decode it with the encoding that it has")


def _check_choice(value: str, name: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}")


@dataclass(frozen=True)
class Masking:
    style: Style
    format: Format
    vault: str

    def __post_init__(self) -> None:
        _check_choice(self.style, "style", STYLES)
        _check_choice(self.format, "format", FORMATS)
        checked(self.vault, "vault")


class Methods(ABC):
    """What `Scrim` and `Client` both do. Threads may share one."""

    def scan(self, text: str) -> Result:
        """Lists what is private in `text`."""
        return self._scan(checked(text))

    def mask(self, text: str, *, style: Style = "numbered", format: Format = "text", vault: str = "default") -> str:
        """Swaps what is private for placeholders, keeping the syntax of `format`. The values go into `vault`."""
        return self._mask(checked(text), Masking(style, format, vault))

    def gate(
        self, text: str, *, style: Style = "numbered", format: Format = "text", vault: str = "default"
    ) -> Decision:
        """Decides whether `text` may leave this machine, and masks it if so."""
        return self._gate(checked(text), Masking(style, format, vault))

    def restore(self, text: str, *, vault: str = "default") -> str:
        """Puts the values back. A placeholder that `vault` does not hold stays, with an UnknownPlaceholderWarning."""
        restored, unknown = self._restore(checked(text), checked(vault, "vault"))
        if unknown:
            message = f"not in the vault {vault}, and left as found: {', '.join(unknown)}"
            warnings.warn(message, UnknownPlaceholderWarning, stacklevel=2)
        return restored

    @abstractmethod
    def _scan(self, text: str) -> Result: ...

    @abstractmethod
    def _mask(self, text: str, how: Masking) -> str: ...

    @abstractmethod
    def _gate(self, text: str, how: Masking) -> Decision: ...

    @abstractmethod
    def _restore(self, text: str, vault: str) -> tuple[str, list[str]]: ...
