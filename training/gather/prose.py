"""Cased sentences that hold no personal data: translated messages, help pages and dictionary glosses."""

import html
import re
import struct
from collections.abc import Iterator
from pathlib import Path

from training.gather import sample
from training.materials import Lists

SENTENCES_PER_LANGUAGE = 3500
WORDNET_SENTENCES = 20_000
WORDS_PER_LANGUAGE = 9000

UNWANTED = re.compile(r"[@%{}<>\\|©\ufffd]|https?:|www\.|Copyright|\d{5}|^[-?]")
ACCELERATOR = re.compile(r"\(_\w\)|_")
CAPITALISED = re.compile(r"(?<=[\w,] )[^\W\da-z]\w+")
PRONOUN = re.compile(r"\b(?:[Hh]e|[Ss]he|him|[Hh]is)\b")
# This catalogue tells of kings and explorers, whose names would pass unlabelled.
NAMES_PEOPLE = "freeciv-nations"


def _catalogue(data: bytes) -> Iterator[tuple[str, str]]:
    """The pairs of original and translation in a little-endian gettext catalogue."""
    count, originals, translations = struct.unpack_from("<3I", data, 8)

    def entry(table: int, index: int) -> str:
        length, start = struct.unpack_from("<2I", data, table + 8 * index)
        with_context = data[start : start + length].partition(b"\0")[0]
        return with_context.rpartition(b"\4")[2].decode(errors="replace")

    return ((entry(originals, index), entry(translations, index)) for index in range(count))


def _messages(root: Path, folder: str) -> Iterator[str]:
    # Every catalogue holds the English originals, so any language's will do for them.
    for path in sorted(root.glob(f"usr/**/locale/{'de' if folder == 'C' else folder}/LC_MESSAGES/*.mo")):
        if path.stem == NAMES_PEOPLE or not path.is_file():
            continue
        for original, translation in _catalogue(path.read_bytes()):
            if original and "translator" not in original.lower():
                yield ACCELERATOR.sub("", original if folder == "C" else translation)


def _help_paragraphs(root: Path, folder: str) -> Iterator[str]:
    english = {} if folder == "C" else dict.fromkeys(_help_paragraphs(root, "C"))
    for path in sorted(root.glob(f"usr/share/help/{folder}/*/*.page")):
        for markup in re.findall(r"<p>(.*?)</p>", path.read_text(), re.DOTALL):
            paragraph = " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())
            if paragraph not in english:
                yield paragraph


def sentences(root: Path, folders: list[str], lists: Lists, first_names: set[str]) -> list[str]:
    """Mostly long texts, with some labels and headings. Any that seems to name someone is dropped."""
    texts = {
        " ".join(text.split()) for at in folders for read in (_messages, _help_paragraphs) for text in read(root, at)
    }
    names = first_names | set(lists["last"])
    clean = [text for text in texts if not UNWANTED.search(text) and names.isdisjoint(CAPITALISED.findall(text))]
    long = sample((text for text in clean if 45 <= len(text.encode()) <= 500), SENTENCES_PER_LANGUAGE)
    short = sample((text for text in clean if len(text.encode()) < 45 and text not in names), 1000)
    return long + short


def wordnet_sentences(root: Path) -> list[str]:
    """Definitions and examples without a proper noun: everyday English with a wide vocabulary."""
    glosses = (
        line.partition(" | ")[2]
        for path in sorted(root.glob("usr/share/wordnet/data.*"))
        for line in path.read_text().splitlines()
    )
    parts = (part.strip(' "') for gloss in glosses for part in gloss.split(";"))
    plain = (part for part in parts if len(part) > 20 and part[1:].islower() and '"' not in part)
    opening = (part for part in plain if part[0].islower() or part.startswith(("He ", "She ", "I ", "We ", "The ")))
    return [f"{part[0].upper()}{part[1:]}{'.' * part[-1].isalnum()}" for part in opening]


def common_words(prose: list[str], root: Path, dictionary: str | None) -> list[str]:
    words = (word.strip('.,:;!?()"') for text in prose for word in text.split())
    found = sample((word for word in words if 2 <= len(word) <= 12 and word == word.lower()), WORDS_PER_LANGUAGE)
    found = [word for word in found if not re.search(r"[\d!-/:-@\[-`]", word)]
    if dictionary:
        listed = (root / "usr/share/dict" / dictionary).read_text(errors="ignore").split()
        found += sample((word for word in listed if word.isalpha() and word.islower()), WORDS_PER_LANGUAGE)
    return found
