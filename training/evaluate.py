"""Scores a tagger alone, without rules, on the validation split."""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

from training import decode, tagger, validation
from training.align import is_sensitive
from training.labels import Label
from training.validation import Example

CERTAIN = 0.65


def tally(example: Example, logits: decode.Floats) -> tuple[Counter[str], set[int], set[int]]:
    """Counts for one example, with the characters that were missed and those that were wrongly found."""
    text, tokens = example.text, example.tokens

    def characters(start: int, end: int) -> set[int]:
        return {at for at in range(start, end) if not text[at].isspace()}

    wanted = [characters(start, end) for start, end, label in example.spans if label != Label.UNKNOWN]
    marked = {at for start, end, _ in example.spans for at in range(start, end)}
    counts = Counter(characters=len(text), spans=len(wanted))
    found: set[int] = set()
    for first, last, score in decode.spans(logits):
        covered = characters(tokens.starts[first], tokens.ends[last])
        band = "certain" if score >= CERTAIN else "marginal"
        counts.update({band: 1, f"{band} right": int(bool(covered & marked))})
        found |= covered
    private = set().union(*wanted)
    missed, alarms = private - found, found - marked
    leaks = sum(any(text[at].isalnum() for at in span - found) for span in wanted)
    counts.update(hits=len(private & found), misses=len(missed), alarms=len(alarms), leaks=leaks)
    return counts, missed, alarms


def figures(counts: Counter[str]) -> str:
    hits, misses, alarms = counts["hits"], counts["misses"], counts["alarms"]
    masked = f"wrongly masked per 1,000 {1000 * alarms / counts['characters']:.2f}"
    if not counts["spans"]:
        return masked
    return (
        f"precision {hits / max(hits + alarms, 1):.3f}  recall {hits / (hits + misses):.3f}  "
        f"F1 {2 * hits / (2 * hits + alarms + misses):.3f}  leak rate {counts['leaks'] / counts['spans']:.3f}  "
        f"spans {counts['spans']:4}  {masked}"
    )


def annotated(text: str, missed: set[int], alarms: set[int]) -> str:
    """The text on one line, with ⟦misses⟧ and ⟪false alarms⟫ marked."""
    marked = []
    for at, character in enumerate(text):
        errors, marks = (missed, "⟦⟧") if at in missed else (alarms, "⟪⟫")
        opens, closes = (at in errors and beside not in errors for beside in (at - 1, at + 1))
        marked.append(marks[0] * opens + character + marks[1] * closes)
    return "".join(marked).replace("⟧ ⟦", " ").replace("⟫ ⟪", " ").replace("\n", "\\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--materials", type=Path, required=True, help="the file that training.gather wrote")
    parser.add_argument("--models", type=Path, default=Path("models"))
    parser.add_argument("--tagger", type=Path, help="a tagger file to score in place of the one in --models")
    parser.add_argument("--public", type=Path, default=Path("../shared/training"), help="folder of public records")
    parser.add_argument("--int8", action="store_true", help="quantise activations too, as the program does")
    parser.add_argument("--errors", type=Path, help="a file to list the errors in")
    args = parser.parse_args()

    model = tagger.load(args.models, args.tagger)
    for linear in model.int8_linears().values():
        linear.rounds_input = args.int8
    examples = validation.examples(args.materials, args.public)
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    errors, judged = [], Counter[tuple[bool, bool]]()
    for example, (logits, sensitivity) in zip(examples, validation.outputs(model, examples), strict=True):
        counts, missed, alarms = tally(example, logits)
        for group in (example.group, "all", *["public"] * example.group.startswith("public")):
            totals[group].update(counts)
        judged[is_sensitive(example.tags()), sensitivity >= 0] += 1
        if missed or alarms:
            errors.append(f"{example.group}\t{annotated(example.text, missed, alarms)}\n")

    for group, counts in sorted(totals.items()):
        print(f"{group:22} {figures(counts)}")
    for band in ("marginal", "certain"):
        print(f"{band} spans: {totals['all'][band]}, of which {totals['all'][f'{band} right']} touch a labelled one")
    print(f"sensitive texts: {judged[True, True]} found, {judged[True, False]} missed, {judged[False, True]} false")
    if args.errors:
        args.errors.write_text("".join(errors), encoding="utf-8")


if __name__ == "__main__":
    main()
