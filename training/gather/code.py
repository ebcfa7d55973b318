"""Snippets of real source code and configuration that hold no personal data."""

import random
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from training.gather import sample

# File name endings, and how many snippets to take of each.
QUOTAS = {
    (".py",): 5000,
    (".js", ".ts"): 2500,
    (".go",): 2000,
    (".c", ".h"): 2000,
    (".hpp",): 700,
    (".java",): 1500,
    (".rs",): 1200,
    (".rb",): 900,
    (".php",): 500,
    (".pm", ".pl"): 400,
    (".sh", ".bash", ".cmake", ".mk"): 900,
    (".sql",): 500,
    (".json", ".yml", ".yaml", ".toml", ".xml", ".conf", ".service", ".sum", ".mod"): 1500,
    (".md", ".rst", ".html", ".css"): 1200,
}
SNIPPETS_PER_FILE = 12

MAY_BE_PRIVATE = re.compile(
    r"[\w.]@[\w-]+\.\w|copyright|\(c\) |©|author|maintainer|contribut|written by|thanks|TODO\("
    r"|/home/|/Users/|-----BEGIN"
    r"""|(?:passw|secret|token|api_?key)\w*["']?\s*[:=]+\s*["'][^"']{4}""",
    re.IGNORECASE,
)
TWO_CAPITALISED = re.compile(r"\b([A-Z][a-z]+) (?:[A-Z]\. )?[A-Z][a-z]+|\b[A-Z]\. [A-Z][a-z]+")


def _sources(root: Path, files: list[Path], endings: tuple[str, ...], limit: int) -> Iterator[bytes]:
    chance = random.Random(0)
    if ".java" in endings:
        with zipfile.ZipFile(next(path for path in root.rglob("src.zip") if path.is_file())) as archive:
            members = [name for name in archive.namelist() if name.endswith(endings)]
            yield from map(archive.read, chance.sample(members, min(limit, len(members))))
    paths = [path for path in files if path.name.endswith(endings)]
    yield from (path.read_bytes() for path in chance.sample(paths, min(limit, len(paths))))


def _cut(source: str, chance: random.Random) -> Iterator[str]:
    lines = source.splitlines()
    for _ in range(min(SNIPPETS_PER_FILE, 1 + len(lines) // 25)):
        start = chance.randrange(len(lines) + 1)
        yield "\n".join(lines[start : start + chance.randint(3, 22)])[:900].strip("\n")


def is_clean(snippet: str, first_names: set[str]) -> bool:
    named = any(not first or first in first_names for first in TWO_CAPITALISED.findall(snippet))
    return (
        len(snippet) > 40 and not named and not MAY_BE_PRIVATE.search(snippet) and not set(snippet) & {"\0", "\ufffd"}
    )


def snippets(root: Path, first_names: set[str]) -> list[str]:
    chance = random.Random(0)
    files = sorted(path for path in root.rglob("*.*") if path.is_file())
    found: list[str] = []
    for endings, quota in QUOTAS.items():
        sources = (source.decode(errors="replace") for source in _sources(root, files, endings, quota // 2))
        cuts = (snippet for source in sources for snippet in _cut(source, chance))
        found += sample((snippet for snippet in cuts if is_clean(snippet, first_names)), quota)
    return found
