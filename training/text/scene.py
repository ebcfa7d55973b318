"""What a template is expanded in: a language's rules, a source of chance, and the piece written so far."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from training.labels import Label

# A run of text and its label. Each labelled segment is one whole span.
Segment = tuple[str, Label | None]
Piece = list[Segment]

Template = str | Callable[["Scene", Piece], None]
Rules = dict[str, Sequence[Template]]

T = TypeVar("T")


@dataclass
class Scene:
    chance: random.Random
    languages: dict[str, Rules]
    rules: Rules
    field_name: str = "name"  # The field of the latest key, which the next value belongs to.
    remembered: dict[str, Piece] = field(default_factory=dict)

    def begin(self, language: str) -> None:
        self.rules = self.languages[language]
        self.remembered.clear()

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self.chance.random() * len(options))]

    def happens(self, probability: float) -> bool:
        return self.chance.random() < probability

    def write(self, template: Template, out: Piece) -> None:
        if isinstance(template, str):
            out.append((template, None))
        else:
            template(self, out)

    def expand(self, template: Template) -> Piece:
        out: Piece = []
        self.write(template, out)
        return out

    def piece(self, rule: str) -> Piece:
        return self.expand(self.pick(self.rules[rule]))

    def text(self, rule: str) -> str:
        return flatten(self.piece(rule))


def flatten(piece: Piece) -> str:
    return "".join([text for text, _ in piece])


def rewritten(piece: Piece, change: Callable[[str], str]) -> Piece:
    return [(change(text), label) for text, label in piece]
