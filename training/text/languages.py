"""Joins the grammars and the gathered lists into one set of rules for each language."""

import zlib

from training.materials import DATA_DIR, WORLD, Materials
from training.text import grammar
from training.text.builtins import BUILTINS
from training.text.scene import Rules

# One frame in ten of these rules is kept for validation.
SPLIT_RULES = ("say", "clean", "log_line", "shell", "secret_line")
HELD_OUT_ONE_IN = 10


def is_held_out(text: str, one_in: int) -> bool:
    return zlib.crc32(text.encode()) % one_in == 0


def _split(read: grammar.Grammar, validation: bool) -> Rules:
    rules: Rules = {}
    for name, options in read.items():
        kept = [template for source, template in options if is_held_out(source, HELD_OUT_ONE_IN) == validation]
        rules[name] = kept if name in SPLIT_RULES and kept else [template for _, template in options]
    return rules


def _split_lists(lists: dict[str, list[str]], validation: bool) -> Rules:
    rules: Rules = dict(lists)
    for name in {"prose", "about_someone", "code", "output", "first", "last"} & set(lists):
        rules[name] = [item for item in lists[name] if is_held_out(item, 25) == validation] or lists[name]
    return rules


def load(materials: Materials, validation: bool) -> dict[str, Rules]:
    """A language's own grammar comes first, then its lists, the common grammars, and English for what is left."""
    common = dict(BUILTINS)
    common |= {f"world_{name}": items for name, items in _split_lists(materials[WORLD], validation).items()}
    for path in sorted(DATA_DIR.glob("*.txt")):
        common |= _split(grammar.read(path), validation)
    own = {
        path.stem: _split_lists(materials[path.stem], validation) | _split(grammar.read(path), validation)
        for path in sorted((DATA_DIR / "languages").glob("*.txt"))
    }
    fallback = {name: options for name, options in own["en"].items() if name != "pronouns"}
    return {language: fallback | common | rules for language, rules in own.items()}
