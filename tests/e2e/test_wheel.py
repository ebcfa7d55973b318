"""The Python package's wheel, installed and used away from the repository."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]

PROGRAM = """
import importlib.metadata, pathlib, scrim
own = scrim.Scrim()
masked = own.mask("Ask Odile Varnek.")
print(masked, own.restore(masked), importlib.metadata.version("scrim-gate"), sep="\\n")
print(pathlib.Path(scrim.__file__).with_name("py.typed").exists())
"""


def test_the_wheel_installs_and_works_by_itself(scrim, tmp_path):
    def run(*command, **options):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    pip = sys.executable, "-m", "pip"
    # Without optimisation, the library compiles in a third of the time.
    unoptimised = "--config-settings=cmake.define.CMAKE_C_FLAGS_RELEASE=-O0"
    run(*pip, "wheel", "--no-build-isolation", "--no-index", unoptimised, ROOT)
    (wheel,) = tmp_path.glob("scrim_gate-*-py3-none-*.whl")
    run(sys.executable, "-m", "venv", "--without-pip", "venv")
    python = tmp_path / "venv/bin/python"
    run(*pip, "--python", python, "install", "--no-index", wheel)

    version = scrim.ok("--version").split()[-1].decode()
    assert run(python, "-c", PROGRAM, env=scrim.env).splitlines() == [
        "Ask [PERSON_1].",
        "Ask Odile Varnek.",
        version,
        "True",
    ]
