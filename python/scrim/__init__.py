"""Finds personal data and credentials in text, swaps them for placeholders and puts them back.

`Scrim` works in this process, and `Client` asks a running `scrim serve`. They have the same methods.
"""

from ._client import Client
from ._errors import InputError, ScrimError, ServerError, UnknownPlaceholderWarning
from ._local import Scrim
from ._methods import Methods
from ._types import Action, Decision, Finding, Format, Result, Style

__all__ = [
    "Action",
    "Client",
    "Decision",
    "Finding",
    "Format",
    "InputError",
    "Methods",
    "Result",
    "Scrim",
    "ScrimError",
    "ServerError",
    "Style",
    "UnknownPlaceholderWarning",
]
