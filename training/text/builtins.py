"""Rules that a grammar cannot express: a key with its own value, tables, and Korean particles."""

from training.text.operators import OPERATORS, capitalised
from training.text.scene import Piece, Rules, Scene, Template

# What starts a row, parts its cells and ends it.
TABLE_STYLES = [
    ("", ",", "\n"),
    ("", ",", "\n"),
    ("", ";", "\n"),
    ("", "\t", "\n"),
    ("", "   ", "\n"),
    ('"', '","', '"\n'),
    ("| ", " | ", " |\n"),
    (" ", " | ", "\n"),
    ("('", "', '", "'),\n"),
    ("<tr><td>", "</td><td>", "</td></tr>\n"),
]

HANGUL_FIRST = 0xAC00
HANGUL_FINALS = 28


def _key(kind: str) -> Template:
    def write(scene: Scene, out: Piece) -> None:
        scene.field_name = scene.text(f"{kind}_field")
        out += scene.piece(f"{kind}.{scene.field_name}")

    return write


def _value(scene: Scene, out: Piece) -> None:
    out += scene.piece(f"value.{scene.field_name}")


def _table(scene: Scene, out: Piece) -> None:
    start, between, end = scene.pick(TABLE_STYLES)
    kind = scene.pick(("key", "code"))
    fields = [scene.text(f"{kind}_field") for _ in range(scene.chance.randint(2, 6))]
    header = [scene.piece(f"{kind}.{name}") for name in fields]
    rows = [[capitalised(cell) if kind == "key" else OPERATORS["snake"](scene, _known(cell), "") for cell in header]]
    for _ in range(scene.chance.randint(1, 5)):
        rows.append([OPERATORS["inline"](scene, scene.pick(scene.rules[f"value.{name}"]), "") for name in fields])
    for row in rows:
        for column, cell in enumerate(row):
            out += [(between if column else start, None), *cell]
        out.append((end, None))


def _known(piece: Piece) -> Template:
    return lambda _, out: out.extend(piece)


def _particle(after_consonant: str, after_vowel: str) -> Template:
    def write(_: Scene, out: Piece) -> None:
        last = next((text[-1] for text, _ in reversed(out) if text), " ")
        out.append((after_consonant if (ord(last) - HANGUL_FIRST) % HANGUL_FINALS else after_vowel, None))

    return write


BUILTINS: Rules = {
    "key": [_key("key")],
    "code_key": [_key("code")],
    "value": [_value],
    "table": [_table],
    "topic": [_particle("은", "는")],
    "subject": [_particle("이", "가")],
    "object": [_particle("을", "를")],
    "with": [_particle("과", "와"), _particle("이랑", "랑")],
    "vocative": [_particle("아", "야")],
}
