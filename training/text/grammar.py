r"""Reads the grammar files of `training/data`.

A rule is `name = option|option`, with more options on indented lines. In an option:

    {name}          another rule, a gathered list, or a rule of `builtins`
    {a|b|}          one of the options; `3*a` counts three times, here and in a rule
    {1..28}         a whole number
    {#4} {#2-5}     so many random characters of one of the ALPHABETS
    {2-5:...}       the rest, so many times
    {PERSON:...}    the rest, as one span with that label
    {upper:...}     the rest, changed by one of the `operators`
    \n \t \s        a line break, a tab, a space; `\{`, `\}`, `\|` and `\\` are those characters
"""

import re
import string
from collections.abc import Iterator
from pathlib import Path

from training.labels import Label
from training.text.operators import OPERATORS
from training.text.scene import Piece, Scene, Template, flatten

ALPHABETS = {
    "#": string.digits,
    "A": string.ascii_uppercase,
    "a": string.ascii_lowercase,
    "W": string.ascii_uppercase + string.digits,
    "l": string.ascii_lowercase + string.digits,
    "w": string.ascii_letters + string.digits,
    "u": string.ascii_letters + string.digits + "-_",
    "b": string.ascii_letters + string.digits + "+/",
    "p": string.ascii_letters + string.digits * 2 + "!@#$%^&*_-+=?.~",
    "x": string.digits + "abcdef",
    "X": string.digits + "ABCDEF",
}
ESCAPES = {"n": "\n", "t": "\t", "s": " "}

# For each rule, its options as they were written and as templates.
Grammar = dict[str, list[tuple[str, Template]]]


def _top_level(source: str) -> Iterator[tuple[int, str]]:
    """Each bar, and each opening and closing brace, that is neither escaped nor inside other braces."""
    depth = 0
    for match in re.finditer(r"\\.|[{|}]", source):
        mark = match.group()
        depth -= mark == "}"
        if depth == 0 and len(mark) == 1:
            yield match.start(), mark
        depth += mark == "{"
    if depth:
        raise ValueError(f"unbalanced braces in: {source}")


def _options(source: str) -> list[tuple[str, Template]]:
    bars = [at for at, mark in _top_level(source) if mark == "|"]
    options = []
    for start, end in zip([-1, *bars], [*bars, len(source)], strict=True):
        option = source[start + 1 : end]
        weighted = re.fullmatch(r"(\d+)\*(.*)", option)
        weight, option = (int(weighted[1]), weighted[2]) if weighted else (1, option)
        options += [(option, _sequence(option))] * weight
    return options


def _sequence(source: str) -> Template:
    braces = [at for at, _ in _top_level(source)]
    chunks = [source[start + 1 : end] for start, end in zip([-1, *braces], [*braces, len(source)], strict=True)]
    parts = [_group(chunk) if n % 2 else _unescape(chunk) for n, chunk in enumerate(chunks) if chunk]
    if len(parts) == 1:
        return parts[0]

    def write(scene: Scene, out: Piece) -> None:
        for part in parts:
            if isinstance(part, str):
                out.append((part, None))
            else:
                part(scene, out)

    return write


def _unescape(source: str) -> str:
    return re.sub(r"\\(.)", lambda match: ESCAPES.get(match[1], match[1]), source)


def _group(source: str) -> Template:
    if match := re.fullmatch(r"(\d+)\.\.(\d+)", source):
        numbers = range(int(match[1]), int(match[2]) + 1)
        return lambda scene, out: out.append((str(scene.pick(numbers)), None))
    if (match := re.fullmatch(r"(\D)(\d+)(?:-(\d+))?", source)) and match[1] in ALPHABETS:
        alphabet, lengths = ALPHABETS[match[1]], range(int(match[2]), int(match[3] or match[2]) + 1)
        return lambda scene, out: out.append(("".join(scene.chance.choices(alphabet, k=scene.pick(lengths))), None))
    if re.fullmatch(r"[a-z_.0-9]+", source):
        return lambda scene, out: scene.write(scene.pick(scene.rules[source]), out)
    head, colon, body = source.partition(":")
    if colon and (match := re.fullmatch(r"(\d+)-(\d+)", head)):
        return _repeat(_choice(body), range(int(match[1]), int(match[2]) + 1))
    if colon and head in Label.__members__:
        label, spanned = Label[head], _choice(body)
        return lambda scene, out: out.append((flatten(scene.expand(spanned)), label))
    if colon and head in OPERATORS:
        operator, operand = OPERATORS[head], _choice(body)
        return lambda scene, out: out.extend(operator(scene, operand, body))
    return _choice(source)


def _choice(source: str) -> Template:
    templates = [template for _, template in _options(source)]
    if len(templates) == 1:
        return templates[0]
    return lambda scene, out: scene.write(scene.pick(templates), out)


def _repeat(template: Template, counts: range) -> Template:
    def write(scene: Scene, out: Piece) -> None:
        for _ in range(scene.pick(counts)):
            scene.write(template, out)

    return write


def read(path: Path) -> Grammar:
    grammar: Grammar = {}
    name = ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            continue
        if line and not line.startswith(" "):
            name, _, line = (part.strip() for part in line.partition("="))
        if line.strip():
            grammar.setdefault(name, []).extend(_options(line.strip()))
    return grammar
