"""The stored form of the built-in model's weights."""

from pathlib import Path

import torch
from safetensors.torch import load_file

from training import int8, tagger

MODELS = Path(__file__).resolve().parents[2] / "models"


def random_weight() -> torch.Tensor:
    return torch.randn(32, 128, generator=torch.Generator().manual_seed(0))


def test_unpacking_returns_the_weight_within_a_rounding() -> None:
    weight = random_weight()
    packed = int8.pack(weight)
    error = int8.rotate(int8.unpack(packed["weight"], packed["scale"]) - weight)
    assert (error.abs() <= 0.501 * packed["scale"][:, None]).all()


def test_a_panel_holds_four_inputs_of_each_of_sixteen_rows() -> None:
    rotated = torch.zeros(32, 128)
    rotated[16 * 1 + 5, 4 * 7 + 2] = 1
    packed = int8.pack(int8.rotate(rotated))
    assert packed["weight"].nonzero().tolist() == [[1, 7, 5, 2]]
    assert packed["offset"][21] == -128 * 127


def test_no_pair_of_the_shipped_weights_can_overflow_sixteen_bits() -> None:
    for name, tensor in load_file(MODELS / tagger.TAGGER_FILE).items():
        if tensor.dtype == torch.int8:
            levels = tensor.int()
            assert levels.abs().max() <= 127, name
            assert (levels[..., 0::2] + levels[..., 1::2]).abs().max() <= 128, name


def test_a_saved_model_gives_the_same_logits(tmp_path: Path) -> None:
    model = tagger.load(MODELS)
    tagger.save(model, tmp_path)
    again = tagger.load(MODELS, tmp_path / tagger.TAGGER_FILE)
    ids, layouts = torch.arange(1000, 1020)[None], torch.full((1, 20), 8)
    with torch.no_grad():
        torch.testing.assert_close(again(ids, layouts), model(ids, layouts), atol=0.25, rtol=0)
