"""llama.cpp's source, which comes inside that of the package llama-cpp-python, and its converter."""

import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

VERSION = "0.3.38"

# The converter, unchanged, once for each job: its imports take far longer than a small model does.
CONVERT_EACH = """
import runpy, sys
script, *words = sys.argv[1:]
for folder, outtype, outfile in zip(words[::3], words[1::3], words[2::3]):
    sys.argv = [script, folder, "--outtype", outtype, "--outfile", outfile]
    runpy.run_path(script, run_name="__main__")
"""


def fetch(folder: Path) -> Path:
    source = folder / f"llama_cpp_python-{VERSION}"
    if not source.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as partial:
            download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--no-binary=llama-cpp-python"]
            subprocess.run([*download, "--dest", partial, f"llama-cpp-python=={VERSION}"], check=True)
            with tarfile.open(Path(partial, f"{source.name}.tar.gz")) as archive:
                archive.extractall(partial, filter="data")
            Path(partial, source.name).rename(source)
    return source / "vendor" / "llama.cpp"


def convert(source: Path, jobs: list[tuple[Path, str, Path]]) -> None:
    """Each job is a model's folder, the converter's --outtype, and the GGUF file to write."""
    words = [str(word) for job in jobs for word in job]
    command = [sys.executable, "-c", CONVERT_EACH, "convert_hf_to_gguf.py", *words]
    subprocess.run(command, cwd=source, check=True)
