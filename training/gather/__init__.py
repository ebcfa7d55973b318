"""Collects word lists, clean prose and source code from Debian's and Python's packages."""

import random
from collections.abc import Iterable


def sample(items: Iterable[str], limit: int) -> list[str]:
    """At most `limit` distinct items, the same ones on every run."""
    distinct = sorted({item for item in items if item and item.strip()})
    return sorted(random.Random(0).sample(distinct, min(limit, len(distinct))))
