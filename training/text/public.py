"""Public text with labelled names: reading it, and varying it so that many passes teach more than one does."""

import gzip
import json
import math
import re
import tomllib
from collections import defaultdict
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from training.labels import CATEGORIES, Label
from training.materials import DATA_DIR
from training.text.languages import is_held_out
from training.text.operators import capitalised
from training.text.scene import Piece, Scene, flatten

SETTINGS = tomllib.loads((DATA_DIR / "public.toml").read_text())
KINDS = {"place": Label.PLACE, "organisation": Label.ORGANISATION, "work": Label.WORK, "plain": None}
SOURCE_LABELS = {source: label for kind, label in KINDS.items() for source in SETTINGS[kind]}

HELD_OUT_ONE_IN = 25
ENGLISH_BOOST = 2.0
SWAP_PERSON = 0.55
SWAP_OTHER = 0.4
RECASE = 0.8
STAND_IN_RULES = {
    Label.PLACE: "stand_in_place",
    Label.ORGANISATION: "stand_in_organisation",
    Label.WORK: "stand_in_work",
    Label.ADDRESS: "address",
    Label.PHONE: "phone",
    Label.OTHER: "handle",
}
REAL_STAND_INS = (Label.PERSON, Label.PLACE, Label.ORGANISATION, Label.WORK)

# The sets label neither dates of a life nor street addresses, so what may be one must not be taught as harmless.
FULL_DATE = re.compile(
    r"(\b\d{1,2}\.? (?:de )?\w{3,} (?:de )?\d{4}|\w{3,} \d{1,2}, \d{4}|\d{4}[年년] ?\d{1,2}[月월] ?\d{1,2}[日일])"
)
STREET = re.compile(r"(?i)\d|\b(?:street|st|road|avenue|ave|rue|rua|calle|ul|ulic\w+)\b|(?:stra(?:ß|ss)e|str\.|vej)$")
CAPITALISABLE = re.compile(r"(?<!\w)(?!(?:de|da|di|del|la|van|von|der|den|af|y|e|of|i|och)\b )\w")


class Record(NamedTuple):
    source: str
    language: str
    piece: Piece


def _label(span: dict[str, Any], text: str) -> Label | None:
    if span["label"] in CATEGORIES:
        return Label(CATEGORIES.index(span["label"]))
    label = SOURCE_LABELS.get(span["source_label"], Label.UNKNOWN)
    return Label.UNKNOWN if label == Label.PLACE and STREET.search(text) else label


def _piece(record: dict[str, Any]) -> Piece:
    text, at = record["text"], 0
    has_person = any(span["label"] == CATEGORIES[Label.PERSON] for span in record["spans"])

    def unlabelled(gap: str) -> Piece:
        parts = FULL_DATE.split(gap) if has_person else [gap]
        return [(part, Label.UNKNOWN if n % 2 else None) for n, part in enumerate(parts) if part]

    piece: Piece = []
    for span in sorted(record["spans"], key=lambda span: span["start"]):
        spanned = text[span["start"] : span["end"]]
        if (label := _label(span, spanned)) is not None:
            piece += [*unlabelled(text[at : span["start"]]), (spanned, label)]
            at = span["end"]
    return piece + unlabelled(text[at:])


def read(folder: Path) -> tuple[list[Record], list[Record]]:
    """The records for training, and those held out for validation."""
    splits: tuple[list[Record], list[Record]] = ([], [])
    for path in sorted(folder.glob("*.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            for record in map(json.loads, lines):
                held_out = is_held_out(record["text"].lower(), HELD_OUT_ONE_IN)
                source = path.name.split(".")[0]
                language = SETTINGS["languages"].get(source, record["lang"])
                splits[held_out].append(Record(source, language, _piece(record)))
    if not splits[0]:
        raise SystemExit(f"{folder} holds no *.jsonl.gz records")
    return splits


def grammar_of(language: str) -> str:
    return str(SETTINGS["stand_ins"].get(language, language))


def _needs_capitals(record: Record) -> bool:
    return record.source in SETTINGS["lower_case"] and record.language != "de"


def recased(record: Record) -> Piece:
    if not _needs_capitals(record):
        return record.piece
    named = (Label.PERSON, Label.PLACE, Label.ORGANISATION)
    piece: Piece = []
    for text, label in record.piece:
        if label in named:
            piece.append((CAPITALISABLE.sub(lambda match: match[0].upper(), text), label))
        else:
            piece += capitalised([(text, label)]) if label == Label.WORK else [(text, label)]
    return capitalised(piece)


class PublicText:
    """Draws records, languages by the square root of their size, and swaps some of their entities for others."""

    def __init__(self, records: list[Record]) -> None:
        self._records: dict[str, list[Record]] = defaultdict(list)
        self._entities: dict[tuple[str, Label, bool], list[str]] = defaultdict(list)
        for record in records:
            self._records[record.language] += [record] * SETTINGS["weights"].get(record.source, 3)
            for text, label in recased(record):
                if label is not None and record.source not in SETTINGS["few_names"]:
                    self._entities[record.language, label, " " in text].append(text)
        self._languages = list(self._records)
        boosts = (ENGLISH_BOOST if language == "en" else 1 for language in self._languages)
        sizes = (math.sqrt(len(drawn)) for drawn in self._records.values())
        self._shares = list(accumulate(boost * size for boost, size in zip(boosts, sizes, strict=True)))

    def language(self, scene: Scene) -> str:
        return scene.chance.choices(self._languages, cum_weights=self._shares)[0]

    def draw(self, scene: Scene, language: str) -> Piece:
        record = scene.pick(self._records[language])
        lower_case = record.source in SETTINGS["lower_case"]
        cased = not lower_case or (_needs_capitals(record) and scene.happens(RECASE))
        source = recased(record) if cased else record.piece
        piece: Piece = []
        for text, label in source:
            if label is None:
                if lower_case and piece and text.startswith(" ") and piece[-1][1] is not None:
                    scene.write(scene.pick(scene.rules.get("lost_suffix", [""])), piece)
                piece.append((text, label))
                continue
            swapped = self._swapped(scene, record, text, label)
            piece += swapped if cased and not text.islower() else [(new.lower(), kind) for new, kind in swapped]
        if lower_case and flatten(piece)[-1:].isalnum() and scene.happens(0.7):
            piece += scene.piece("stop")
        return piece

    def _swapped(self, scene: Scene, record: Record, text: str, label: Label) -> Piece:
        """Another entity in the same place: a real one, which is inflected as the language does, or a made one."""
        several_words = " " in text
        if label == Label.PERSON:
            swap = record.source in SETTINGS["few_names"] or scene.happens(SWAP_PERSON)
            rule = "stand_in_name" if several_words else "stand_in_short_name"
        else:
            swap = label in STAND_IN_RULES and scene.happens(SWAP_OTHER)
            rule = STAND_IN_RULES.get(label, "")
        if not swap:
            return [(text, label)]
        others = self._entities.get((record.language, label, several_words))
        if others and label in REAL_STAND_INS and scene.happens(0.4):
            return [(scene.pick(others), label)]
        return scene.piece(rule)
