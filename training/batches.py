"""Packs texts into rows of one window's length, so that every batch has one shape and no padding."""

from collections.abc import Callable, Iterator
from enum import IntEnum

import numpy as np

from training.align import Ints, is_sensitive, spans_of, token_tags
from training.labels import NO_TAG
from training.tagger import WINDOW
from training.text.scene import Piece, flatten
from training.tokenizer import Tokenizer

# A shorter cut from a longer text shows too little to judge by.
MIN_CUT_TOKENS = 12


class Plane(IntEnum):
    """The planes of a batch [plane, row, token]."""

    IDS = 0
    LAYOUTS = 1
    TAGS = 2
    POSITIONS = 3
    WINDOWS = 4  # Tokens attend to those of their row that have the same number here.
    SENSITIVE = 5


def _tagged(piece: Piece, tokenizer: Tokenizer) -> Ints:
    tokens = tokenizer.encode(flatten(piece))
    return np.stack([tokens.ids, tokens.layouts, token_tags(spans_of(piece), tokens.starts, tokens.ends)])


def batches(next_text: Callable[[], Piece], tokenizer: Tokenizer, n_rows: int) -> Iterator[Ints]:
    """A text that overruns its row goes on in the next, which gives windows cut at arbitrary tokens."""
    rest = np.empty((3, 0), np.int64)
    positions = np.arange(WINDOW)
    while True:
        batch = np.empty((len(Plane), n_rows, WINDOW), np.int64)
        for row in batch.swapaxes(0, 1):
            at = 0
            while at < WINDOW:
                if rest.shape[1] < MIN_CUT_TOKENS:
                    rest = _tagged(next_text(), tokenizer)
                window, rest = rest[:, : WINDOW - at], rest[:, WINDOW - at :]
                length = window.shape[1]
                planes = row[:, at : at + length]
                planes[: Plane.POSITIONS] = window
                planes[Plane.POSITIONS] = positions[:length]
                planes[Plane.WINDOWS] = at
                planes[Plane.SENSITIVE] = is_sensitive(window[Plane.TAGS])
                if rest.size and length < MIN_CUT_TOKENS:
                    planes[Plane.TAGS] = NO_TAG
                at += length
        yield batch
