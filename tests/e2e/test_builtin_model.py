"""The built-in model in C against the same stored weights in PyTorch."""

from pathlib import Path

import numpy as np
import pytest
import torch
from networks import cosine, scan_logits

from training import tagger
from training.tokenizer import Tokenizer

TEXTS = [
    "Odile",
    "Dear Ms Varnek,\n\nyour card 4532 0198 7654 3215 was sent to 14 Alder Row, Leeds.\tCall 020 7946 0412.",
    "担当は森川灯子です。Иван Петров живёт в Казани. 🎉 " + 'db = connect(user="ovarnek", retries=3)\n' * 12,
]


@pytest.fixture(scope="module")
def reference():
    network = tagger.load(Path(__file__).resolve().parents[2] / "models")
    tokenizer = Tokenizer()

    @torch.no_grad()
    def run(text):
        ids, layouts, starts, ends = tokenizer.encode(text)
        logits, sensitivity = network(*(torch.tensor(row.astype(np.int64))[None] for row in (ids, layouts)))
        return ids.tolist(), np.stack([starts, ends], 1).tolist(), logits[0].numpy(), sensitivity.item()

    return run


@pytest.mark.parametrize("text", TEXTS, ids=["word", "letter", "scripts"])
def test_f32_gives_the_logits_of_pytorch(scrim, reference, kernels, text):
    ours = scan_logits(scrim, text, "--precision", "f32", "--kernels", kernels)
    ids, offsets, logits, sensitivity = reference(text)
    assert (ours["token_ids"], ours["token_offsets"]) == (ids, offsets)
    assert cosine(ours["logits"], logits) >= 0.99999
    np.testing.assert_allclose(ours["logits"], logits, atol=1e-3)
    assert ours["sensitivity_logit"] == pytest.approx(sensitivity, abs=1e-3)


@pytest.mark.parametrize("text", TEXTS, ids=["word", "letter", "scripts"])
def test_int8_stays_near_them(scrim, reference, kernels, text):
    ours = scan_logits(scrim, text, "--kernels", kernels)
    _, _, logits, sensitivity = reference(text)
    assert cosine(ours["logits"], logits) >= 0.9999
    assert ours["sensitivity_logit"] == pytest.approx(sensitivity, abs=0.25)
