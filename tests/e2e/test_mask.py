"""scrim mask."""

import csv
import io
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

EMAIL = b"odile@varnek.example"
MASK = ("mask", "--rules-only")
SAMPLE = Path(__file__).parents[2] / "examples/ticket.txt"


def mask_file(scrim, path, text, *args):
    """The masked text, which is checked to restore."""
    path.write_bytes(text.encode())
    masked = scrim.ok(*MASK, path, *args)
    assert scrim.ok("restore", stdin=masked) == text.encode()
    return masked.decode()


@pytest.mark.parametrize(
    ("style", "pattern"),
    [
        ("numbered", rb"\[EMAIL_1\]"),
        ("keyed", rb"\[EMAIL_[0-9A-Z]{10}\]"),
        ("uuid", rb"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"),
        ("redact", rb"\[EMAIL_MASKED\]"),
    ],
)
def test_style_gives_its_placeholder_on_every_run(scrim, style, pattern):
    masked = scrim.ok(*MASK, "--style", style, stdin=EMAIL)
    assert re.fullmatch(pattern, masked)
    assert scrim.ok(*MASK, "--style", style, stdin=b"to " + EMAIL) == b"to " + masked


def test_numbers_go_on_from_run_to_run(scrim):
    assert scrim.ok(*MASK, stdin=EMAIL) == b"[EMAIL_1]"
    assert scrim.ok(*MASK, stdin=b"tomas@varnek.example " + EMAIL) == b"[EMAIL_2] [EMAIL_1]"


def test_byte_order_mark_and_line_ends_are_kept(scrim):
    assert scrim.ok(*MASK, stdin=b"\xef\xbb\xbf" + EMAIL + b"\r\na\rb\n") == b"\xef\xbb\xbf[EMAIL_1]\r\na\rb\n"


def test_sample_has_no_value_left(scrim):
    masked = scrim.ok("mask", SAMPLE).decode()
    values = ["Odile", "Varnek", "varnek", "7654", "0612", "Larkspur", "0147", "Tomas", "Quillfeld", "Otter"]
    assert [value for value in values if value in masked] == []
    assert "I was charged twice for the same order" in masked


def test_redact_stores_nothing(scrim):
    assert scrim.ok(*MASK, "--style", "redact", stdin=EMAIL) == b"[EMAIL_MASKED]"
    assert not scrim.home.exists()


def test_stored_files_are_private_and_hold_no_value_in_clear(scrim):
    scrim.ok(*MASK, stdin=EMAIL, umask=0)
    paths = [scrim.home, *scrim.home.rglob("*")]
    assert {(path.is_dir(), path.stat().st_mode & 0o777) for path in paths} == {(True, 0o700), (False, 0o600)}
    assert not any(b"varnek" in path.read_bytes() for path in paths if path.is_file())


@pytest.mark.parametrize("name", ["a.json", "a.b.JSON", "a.jsonl", "a.ndjson"])
def test_masked_json_still_parses(scrim, tmp_path, name):
    text = '{"card": 4532019876543215, "note": "say \\"hi\\"\\nto odile@varnek.example", "n": 3}\n'
    masked = json.loads(mask_file(scrim, tmp_path / name, text))
    assert masked == {"card": "[ACCOUNT_1#]", "note": 'say "hi"\nto [EMAIL_1]', "n": 3}


@pytest.mark.parametrize("name", ["a.yaml", "a.Yml"])
def test_masked_yaml_still_parses(scrim, tmp_path, name):
    text = "to: odile@varnek.example\ncc: [tomas@varnek.example, 'odile@varnek.example']\nn: 3\n"
    masked = yaml.safe_load(mask_file(scrim, tmp_path / name, text))
    assert masked == {"to": "<EMAIL_1>", "cc": ["<EMAIL_2>", "<EMAIL_1>"], "n": 3}


@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.CSV", ";"), ("a.tsv", "\t")])
def test_masked_table_keeps_its_cells(scrim, tmp_path, name, delimiter):
    text = 'url,n\r\npostgres://app:plum,7731@localhost/x\r\n"odile@varnek.example",3\r\n'.replace(",", delimiter)
    rows = list(csv.reader(io.StringIO(mask_file(scrim, tmp_path / name, text)), delimiter=delimiter))
    assert [len(row) for row in rows] == [2, 2, 2]
    assert rows[2] == ["[EMAIL_1]", "3"]


def test_format_flag_wins_over_the_extension(scrim, tmp_path):
    assert mask_file(scrim, tmp_path / "a.json", EMAIL.decode(), "--format", "YAML") == "<EMAIL_1>"
    assert mask_file(scrim, tmp_path / "a.yaml", EMAIL.decode(), "--format", "text") == "[EMAIL_1]"


@pytest.mark.parametrize(
    ("encoding", "text"),
    [("CP1252", "€ café {}\r\n"), ("UTF-16LE", "\ufeff🎉 {}"), ("UTF-16BE", "森 {}"), ("CP932", "担当は {} です")],
)
def test_other_encoding_goes_out_as_it_came_in(scrim, encoding, text):
    original = text.format(EMAIL.decode()).encode(encoding)
    masked = scrim.ok(*MASK, "--encoding", encoding, stdin=original)
    assert masked == text.format("[EMAIL_1]").encode(encoding)
    assert scrim.ok("restore", "--encoding", encoding, stdin=masked) == original


def peak_bytes(scrim, args, path):
    """Read from /proc while the program waits to write its last megabyte: getrusage would count pytest too."""
    with subprocess.Popen(scrim.command(*args, path), env=scrim.env, stdout=subprocess.PIPE) as process:
        process.stdout.read(path.stat().st_size - 1_000_000)
        status = Path(f"/proc/{process.pid}/status").read_text()
        process.stdout.read()
    assert process.returncode == 0
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("args", [MASK, ("restore",)], ids=lambda args: args[0])
@pytest.mark.parametrize("line_end", [b"\n", b" "], ids=["lines", "one line"])
def test_memory_does_not_grow_with_the_file(scrim, tmp_path, args, line_end):
    megabyte = (b"and so the day went by." + line_end) * 42_000 + EMAIL + line_end
    small, large = tmp_path / "small.txt", tmp_path / "large.txt"
    small.write_bytes(megabyte * 4)
    large.write_bytes(megabyte * 40)
    assert peak_bytes(scrim, args, large) < peak_bytes(scrim, args, small) + 2_000_000
