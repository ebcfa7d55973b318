"""scrim bench."""

import json
import re


def test_json_tells_what_was_measured(scrim):
    figures = json.loads(scrim.ok("bench", "--tokens", 16, "--json", "--kernels", "portable", "--threads", 3))
    assert figures.pop("tokens_per_second") > 0
    assert figures.pop("peak_bytes") > 1_000_000
    assert figures == {"tokens": 16, "kernels": "portable", "threads": 3}


def test_plain_output_has_speed_kernels_and_memory(scrim):
    pattern = rb"speed +[\d.]+ tokens/s, on 256 tokens\nkernels +\w+\nthreads +\d+\npeak memory +[\d.]+ MB\n"
    assert re.fullmatch(pattern, scrim.ok("bench"))


def test_peak_is_not_the_parents(scrim):
    ballast = b"x" * 300_000_000
    assert json.loads(scrim.ok("bench", "--tokens", 16, "--json"))["peak_bytes"] < len(ballast)


def test_window_too_long_for_the_model_is_refused(scrim):
    assert "tokens" in scrim.refuses("bench", "--tokens", 1_000_000_000)


def test_more_tokens_than_the_window_holds_are_read_in_several(scrim):
    assert json.loads(scrim.ok("bench", "--tokens", 512, "--json"))["tokens"] == 512
