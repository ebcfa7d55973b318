"""Constrained BIOES Viterbi and span scores, as the program does them, for validation."""

import numpy as np
from numpy.typing import NDArray

from training.labels import BEGIN, END, INSIDE, N_TAGS, OUTSIDE, SINGLE

Floats = NDArray[np.float32]

KEEP_ABOVE = 0.40

_TAGS = np.arange(N_TAGS)
_CATEGORY, _PART = np.divmod(_TAGS - 1, 4)
_OPENS = (_TAGS == OUTSIDE) | np.isin(_PART, (BEGIN, SINGLE))
_CLOSES = (_TAGS == OUTSIDE) | np.isin(_PART, (END, SINGLE))
_CONTINUES = ~_CLOSES[:, None] & ~_OPENS & (_CATEGORY[:, None] == _CATEGORY)
_TRANSITIONS = np.where((_CLOSES[:, None] & _OPENS) | _CONTINUES, 0, -np.inf)


def viterbi(logits: Floats) -> list[int]:
    best = np.where(_OPENS, logits[0], -np.inf)
    came_from = []
    for row in logits[1:]:
        reach = best[:, None] + _TRANSITIONS
        came_from.append(reach.argmax(0))
        best = reach.max(0) + row
    path = [int(np.where(_CLOSES, best, -np.inf).argmax())]
    for step in reversed(came_from):
        path.append(int(step[path[-1]]))
    return path[::-1]


def spans(logits: Floats) -> list[tuple[int, int, float]]:
    """The first token, the last token and the score of each span that is kept."""
    weights = np.exp(logits - logits.max(1, keepdims=True))
    private = 1 - weights[:, OUTSIDE] / weights.sum(1)
    found, first = [], 0
    for at, tag in enumerate(viterbi(logits)):
        if tag == OUTSIDE or _PART[tag] == INSIDE:
            continue
        first = at if _OPENS[tag] else first
        if _CLOSES[tag]:
            found.append((first, at, float(private[first : at + 1].mean())))
    return [span for span in found if span[2] > KEEP_ABOVE]
