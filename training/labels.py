"""The tagger's labels, in the order of PII-Tracer's head so that one decoder serves both models."""

from enum import IntEnum


class Label(IntEnum):
    """What a span of training text is. The first nine are the categories that the tagger reports."""

    PERSON = 0
    EMAIL = 1
    PHONE = 2
    ADDRESS = 3
    URL = 4
    DATE = 5
    ACCOUNT = 6
    SECRET = 7
    OTHER = 8
    UNKNOWN = 9  # May or may not be private, so it is left out of the loss.
    PLACE = 10  # Not private. Places and organisations are marked so that they can be swapped for others.
    ORGANISATION = 11
    WORK = 12  # Not private: the name of a product, a book or the like.


CATEGORIES = (
    "private_person",
    "private_email",
    "private_phone",
    "private_address",
    "private_url",
    "private_date",
    "account_number",
    "secret",
    "other_pii",
)

OUTSIDE = 0
BEGIN, INSIDE, END, SINGLE = range(4)
N_TAGS = 1 + 4 * len(CATEGORIES)
NO_TAG = -100


def tag(category: int, part: int) -> int:
    """The index among the logits of a category's BEGIN, INSIDE, END or SINGLE."""
    return 1 + 4 * category + part
