"""The invented values that the tests plant, and the placeholders that stand for them."""

import re

NAME = "Odile Varnek"
OTHER_NAME = "Tomas Quillfeld"
EMAIL = "odile@varnek.example"
OTHER_EMAIL = "tomas@quillfeld.example"
PASSWORD = "plum-Otter-7731"
CARD = "4532019876543215"
SSN = "536-90-4399"
LOGIN = "ovarnek"

# Parts, in lower case, so that a value which is only half masked counts too.
_TRACES = [b"odile", b"varnek", b"tomas", b"quillfeld", b"plum-", b"otter-", CARD.encode(), SSN.encode()]

PLACEHOLDER = re.compile(r"\[([A-Z]+)_([A-Z0-9]{10})(#?)\]")


def traces(data: bytes | str) -> list[bytes]:
    """The parts of planted values that `data` holds."""
    lowered = (data.encode(errors="replace") if isinstance(data, str) else data).lower()
    return [trace for trace in _TRACES if trace in lowered]


def placeholders(text: str) -> list[str]:
    return [match[0] for match in PLACEHOLDER.finditer(text)]


def shape(text: str) -> str:
    """`text` without its placeholders' ids, which differ with the key: "ask [PERSON]"."""
    return PLACEHOLDER.sub(r"[\1\3]", text)
