"""Turns the base model's Unigram vocabulary into models/vocabulary.safetensors: `python -m training.vocabulary`.

src/tokenizer/unigram.h describes the trie. Ids are the base's; a piece that is left out keeps its id and never matches.
"""

import json
import unicodedata
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save_file

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
VOCABULARY = Path(__file__).resolve().parent.parent / "models" / "vocabulary.safetensors"

UNKNOWN = 3
UNKNOWN_PENALTY = 10.0
WORD_START = "▁"
LEAF, PIECE, VALUE_SHIFT = 1 << 8, 1 << 9, 10

# These stand around values, and hardly ever at their ends.
DELIMITERS = set("\"'`.,:;<>،。、")
BRACKETS_AND_QUOTES = {"Ps", "Pe", "Pi", "Pf"}
NEVER_AT_AN_EDGE = {"://", "</"}


def straddles_an_edge(piece: str) -> bool:
    """Whether a value could begin or end inside the piece, as in `2018,` or `(+`: a label covers whole tokens."""
    signs = [c for c in piece if unicodedata.category(c)[0] in "PS"]
    if not signs or len(set(piece)) == 1 or piece in NEVER_AT_AN_EDGE:
        return False
    only_delimiters = all(c in DELIMITERS or unicodedata.category(c) in BRACKETS_AND_QUOTES for c in signs)
    return len(signs) < len(piece) or not only_delimiters


class DoubleArray:
    """Gives each node the lowest base whose slots are free. No two share a base, so a slot's byte proves its parent."""

    WINDOW = 8192  # Holes further back than this are given up, which keeps the bit sets short.

    def __init__(self) -> None:
        self.words = {0: 0}
        self.origin = 0
        self.used_slots = 1
        self.used_bases = 0

    def claim(self, labels: list[int]) -> int:
        blocked = self.used_bases
        for label in labels:
            blocked |= self.used_slots >> label
        offset = (~blocked & (blocked + 1)).bit_length() - 1
        self.used_bases |= 1 << offset
        for label in labels:
            self.used_slots |= 1 << (offset + label)
        base = self.origin + offset
        behind = max(0, offset - self.WINDOW)
        self.origin += behind
        self.used_slots >>= behind
        self.used_bases >>= behind
        return base

    def add(self, pieces: list[tuple[bytes, int]], depth: int) -> int:
        """Stores what follows the first `depth` bytes, which the sorted pieces share. Returns their node's word."""
        ends_here = len(pieces[0][0]) == depth
        if ends_here and len(pieces) == 1:
            return pieces[0][1] << VALUE_SHIFT | LEAF
        children = {
            label: list(group)
            for label, group in groupby(pieces, lambda piece: piece[0][depth] if len(piece[0]) > depth else 0)
        }
        base = self.claim(list(children))
        for label, group in children.items():
            self.words[base + label] = label | self.add(group, depth + (label != 0))
        return base << VALUE_SHIFT | (PIECE if ends_here else 0)


def build_trie(ids: dict[str, int]) -> NDArray[np.uint32]:
    array = DoubleArray()
    array.words[0] = array.add(sorted((piece.replace(WORD_START, " ").encode(), i) for piece, i in ids.items()), 0)
    trie: NDArray[np.uint32] = np.zeros(max(array.words) + 256, np.uint32)  # Every base has room for every byte.
    trie[list(array.words)] = list(array.words.values())
    return trie


def convert(tokenizer_json: Path, output: Path) -> None:
    source = json.loads(tokenizer_json.read_text(encoding="utf-8"))
    if source["model"]["unk_id"] != UNKNOWN:
        raise ValueError(f"the unknown piece of {tokenizer_json} must have the id {UNKNOWN}")
    pieces = source["model"]["vocab"]
    special = {added["id"] for added in source["added_tokens"]}
    ids = {
        piece: i
        for i, (piece, _) in enumerate(pieces)
        if i not in special and not straddles_an_edge(piece.removeprefix(WORD_START))
    }
    scores = np.array([score for _, score in pieces], np.float32)
    scores[UNKNOWN] = scores.min() - UNKNOWN_PENALTY
    save_file({"trie": build_trie(ids), "scores": scores}, output)


def main() -> None:
    from huggingface_hub import hf_hub_download

    convert(Path(hf_hub_download(BASE, "tokenizer.json", revision=REVISION)), VOCABULARY)
    print(f"wrote {VOCABULARY}: {VOCABULARY.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
