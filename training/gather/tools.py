"""Snippets of what real commands print, run over the unpacked packages."""

import getpass
import random
import subprocess
import sys
from pathlib import Path

from training.gather import sample
from training.gather.code import is_clean

SNIPPETS_PER_COMMAND = 250


def snippets(commands: list[str], root: Path, first_names: set[str]) -> list[str]:
    """A command that this machine lacks gives nothing."""
    chance = random.Random(0)
    environment = {"PATH": "/usr/bin:/bin", "LANG": "C.UTF-8", "PYTHON": sys.executable}
    found: list[str] = []
    for command in commands:
        done = subprocess.run(command, shell=True, cwd=root, env=environment, capture_output=True, check=False)
        lines = done.stdout.decode(errors="replace").replace(getpass.getuser(), "root").splitlines()
        starts = (chance.randrange(len(lines)) for _ in range(min(len(lines), SNIPPETS_PER_COMMAND)))
        cuts = ("\n".join(lines[start : start + chance.randint(1, 9)])[:600] for start in starts)
        found += sample((cut for cut in cuts if is_clean(cut, first_names)), SNIPPETS_PER_COMMAND)
    return found
