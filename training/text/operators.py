"""What `{name:...}` does to the template that it holds."""

import re
import unicodedata
from collections.abc import Callable

from training.text.scene import Piece, Scene, Template, flatten, rewritten

# Takes the scene, the template, and the template as it was written.
Operator = Callable[[Scene, Template, str], Piece]

LONG_WORD = re.compile(r"(?<= )[^\W\d]{4,}(?=[ ,.])")


def _changing(change: Callable[[str], str]) -> Operator:
    return lambda scene, template, _: rewritten(scene.expand(template), change)


def _speaking(language_rule: str) -> Operator:
    def operator(scene: Scene, template: Template, _: str) -> Piece:
        rules = scene.rules
        scene.rules = scene.languages[scene.text(language_rule)]
        piece = scene.expand(template)
        scene.rules = rules
        return piece

    return operator


def _same(scene: Scene, template: Template, source: str) -> Piece:
    if source not in scene.remembered:
        scene.remembered[source] = scene.expand(template)
    return scene.remembered[source]


def capitalised(piece: Piece) -> Piece:
    for at, (text, label) in enumerate(piece):
        if text:
            return [(text[0].upper() + text[1:], label), *piece[at + 1 :]]
    return piece


def _slug(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return "".join(filter(str.isalnum, plain)).lower() or "x"


def _camel(text: str) -> str:
    first, *rest = text.split(" ")
    return first + "".join(word.capitalize() for word in rest)


def _oblique(scene: Scene, template: Template, _: str) -> Piece:
    """Puts each word in one grammatical case, by the first row of `declension` whose ending it has."""
    rows = [str(row).split(">") for row in scene.rules.get("declension", ())]
    case = scene.chance.randrange(60)

    def decline(word: str) -> str:
        for ending, endings in rows if len(word) > 2 and word[-1].islower() else ():
            if word.endswith(ending):
                forms = endings.split(",")
                return word.removesuffix(ending) + forms[case % len(forms)]
        return word

    return rewritten(scene.expand(template), lambda text: " ".join(map(decline, text.split(" "))))


def with_name(scene: Scene, piece: Piece) -> Piece:
    """Puts a person in the place of the first pronoun. A row of `pronouns` is a pattern, `>`, and the rule to use."""
    for row in scene.rules.get("pronouns", ()):
        pattern, _, rule = str(row).rpartition(">")
        for at, (text, label) in enumerate(piece):
            if label is None and (found := re.search(pattern, text, re.IGNORECASE)):
                named = [(text[: found.start()], None), *scene.piece(rule), (text[found.end() :], None)]
                return [*piece[:at], *named, *piece[at + 1 :]]
    return piece


def with_value(scene: Scene, piece: Piece) -> Piece:
    """Puts a value in the place of a random word, so that its form counts where no frame gives it away."""
    gaps = [(at, gap) for at, (text, label) in enumerate(piece) if label is None for gap in LONG_WORD.finditer(text)]
    if not gaps:
        return piece
    at, gap = scene.pick(gaps)
    planted = [(gap.string[: gap.start()], None), *scene.piece("planted"), (gap.string[gap.end() :], None)]
    return [*piece[:at], *planted, *piece[at + 1 :]]


OPERATORS: dict[str, Operator] = {
    "upper": _changing(str.upper),
    "lower": _changing(str.lower),
    "title": _changing(str.title),
    "initial": _changing(lambda text: text[:1]),
    "tail": _changing(lambda text: text[-1:]),
    "slug": _changing(_slug),
    "snake": _changing(lambda text: text.replace(" ", "_")),
    "kebab": _changing(lambda text: text.replace(" ", "-")),
    "camel": _changing(_camel),
    "inline": lambda scene, template, _: rewritten(scene.expand(template), _joiner(scene.text("line_joint"))),
    "cap": lambda scene, template, _: capitalised(scene.expand(template)),
    "whole": lambda scene, template, _: [(flatten(scene.expand(template)), None)],
    "named": lambda scene, template, _: with_name(scene, scene.expand(template)),
    "planted": lambda scene, template, _: with_value(scene, scene.expand(template)),
    "same": _same,
    "oblique": _oblique,
    "abroad": _speaking("latin_language"),
    "english": _speaking("english_language"),
}


def _joiner(joint: str) -> Callable[[str], str]:
    return lambda text: text.replace("\n", joint)
