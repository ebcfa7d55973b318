"""PII-Tracer's own weights, where SCRIM_TRACER names them in any layout, against spans that it is known to give."""

import json
import os

import pytest


@pytest.mark.skipif("SCRIM_TRACER" not in os.environ, reason="SCRIM_TRACER names no copy of PII-Tracer")
@pytest.mark.parametrize("precision", ["f32", "int8"])
def test_the_tagged_characters_are_those_of_the_known_spans(scrim, shared, precision):
    """From the logits, since the rules would hide a miss. The known spans are decoded, so a token may differ."""
    flags = ["--model", os.environ["SCRIM_TRACER"], "--precision", precision]
    for case in json.loads((shared / "model/golden_spans.json").read_text())["cases"]:
        raw = json.loads(scrim.ok("scan", "--logits", *flags, stdin=case["text"].encode()))
        assert raw["token_ids"] == case["token_ids"]
        tagged = [pair for pair, row in zip(raw["token_offsets"], raw["logits"], strict=True) if max(row) > row[0]]
        ours = {at for start, end in tagged for at in range(start, end) if not case["text"][at].isspace()}
        known = {at for span in case["spans"] for at in range(span["start"], span["end"])}
        known = {at for at in known if not case["text"][at].isspace()}
        assert len(ours & known) >= 0.9 * len(ours | known), case["name"]
