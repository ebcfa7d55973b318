"""Turns labelled ranges of characters into a BIOES tag for each token."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from training.labels import BEGIN, END, INSIDE, NO_TAG, OUTSIDE, SINGLE, Label, tag
from training.text.scene import Piece

Ints = NDArray[np.int64]


class Span(NamedTuple):
    start: int
    end: int
    label: Label


def spans_of(piece: Piece) -> list[Span]:
    """The private and the unknown spans, without white space at their edges."""
    spans, at = [], 0
    for text, label in piece:
        if label is not None and label <= Label.UNKNOWN and (core := text.strip()):
            start = at + text.index(core)
            spans.append(Span(start, start + len(core), label))
        at += len(text)
    return spans


def token_tags(spans: list[Span], starts: Ints, ends: Ints) -> Ints:
    """A token belongs to the first span that it touches. One of no width goes with the character after it."""
    tags = np.full(len(starts), OUTSIDE)
    if not spans:
        return tags
    firsts = np.maximum(ends, starts + 1).searchsorted([span.start for span in spans], side="right").tolist()
    stops = starts.searchsorted([span.end for span in spans]).tolist()
    taken = 0
    for span, touched, stop in zip(spans, firsts, stops, strict=True):
        first = max(touched, taken)
        if first >= stop:
            continue
        taken = stop
        if span.label == Label.UNKNOWN:
            tags[first:stop] = NO_TAG
        elif stop - first == 1:
            tags[first] = tag(span.label, SINGLE)
        else:
            tags[first:stop] = tag(span.label, INSIDE)
            tags[first], tags[stop - 1] = tag(span.label, BEGIN), tag(span.label, END)
    return tags


def is_sensitive(tags: Ints) -> bool:
    """Whether the tags hold a credential, an account number, or three kinds of personal data."""
    kinds = {(each - 1) // 4 for each in set(tags.tolist()) if each > OUTSIDE}
    return Label.SECRET in kinds or Label.ACCOUNT in kinds or len(kinds) >= 3
