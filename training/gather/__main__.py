"""Collects word lists, clean prose and source code into one file. Needs apt-get and dpkg, but installs nothing."""

import argparse
import subprocess
import tomllib
from pathlib import Path

from training import materials
from training.gather import code, lexicon, prose, sample, tools


def unpack(packages: list[str], root: Path) -> Path:
    if not (root / "usr").exists():
        root.mkdir(parents=True, exist_ok=True)
        subprocess.run(["apt-get", "download", "-qq", *packages], cwd=root, check=True)
        for archive in sorted(root.glob("*.deb")):
            subprocess.run(["dpkg", "-x", archive, root], check=True)
            archive.unlink()
    return root


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, required=True, help="folder to unpack the packages in")
    parser.add_argument("--out", type=Path, required=True, help="the file to write, such as materials.json.xz")
    args = parser.parse_args()

    sources = tomllib.loads((materials.DATA_DIR / "sources.toml").read_text())
    roots = {kind: unpack(packages, args.cache / kind) for kind, packages in sources["packages"].items()}
    gathered = lexicon.gather(sources, roots["words"])
    first_names = {name for lists in gathered.values() for name in lists["first"]}
    for language, settings in sources["languages"].items():
        lists = gathered[language]
        lists["prose"] = prose.sentences(roots["prose"], settings.get("catalogues", [language]), lists, first_names)
        lists["word"] = prose.common_words(lists["prose"], roots["words"], settings.get("dictionary"))
        print(language, {name: len(items) for name, items in lists.items()})
    everyday = prose.wordnet_sentences(roots["words"])
    gathered["en"]["prose"] += sample(everyday, prose.WORDNET_SENTENCES)
    gathered["en"]["about_someone"] = sample(filter(prose.PRONOUN.search, everyday), prose.WORDNET_SENTENCES)
    world = gathered[materials.WORLD]
    world["prose"] = prose.sentences(roots["prose"], sources["world"]["catalogues"], world, first_names)
    world["code"] = code.snippets(roots["code"], first_names)
    world["output"] = tools.snippets(sources["tools"]["commands"], roots["code"], first_names)
    materials.write(gathered, args.out)


if __name__ == "__main__":
    main()
