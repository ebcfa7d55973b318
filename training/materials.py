"""The file of word lists, prose and code that `training.gather` writes and the text generators read."""

import json
import lzma
from pathlib import Path

DATA_DIR = Path(__file__).parent / "data"
WORLD = "world"  # Stands in for a language: its lists serve all of them.

# For each language, lists of strings by name.
Lists = dict[str, list[str]]
Materials = dict[str, Lists]


def write(materials: Materials, path: Path) -> None:
    path.write_bytes(lzma.compress(json.dumps(materials, ensure_ascii=False).encode()))


def read(path: Path) -> Materials:
    materials: Materials = json.loads(lzma.decompress(path.read_bytes()))
    return materials
