"""scrim allow and scrim deny, and the commands that follow them."""

import json
import os
import sqlite3
from contextlib import closing

import pytest
from dialog import Terminal

EMAIL = "odile@varnek.example"


def change(scrim, *args, status=0, **options) -> str:
    done = scrim(*args, **options)
    assert (done.returncode, done.stdout) == (status, b""), done.stderr
    return done.stderr.decode()


def masked(scrim, text, command="mask") -> str:
    return scrim.ok(command, "--style=redact", "--rules-only", stdin=text.encode()).decode()


def entries(scrim, command) -> list[list[str]]:
    return [line.split()[1:] for line in scrim(command, "--show").stdout.decode().splitlines()]


@pytest.mark.parametrize("command", ["mask", "gate"])
def test_denied_is_masked_and_allowed_is_not(scrim, command):
    assert change(scrim, "deny", "Blue Bird", "Zoë") == "scrim: put 2 values on the deny list\n"
    change(scrim, "allow", EMAIL.upper())
    text = f"BLUE BIRD, Blue Birds, zoe\u0308, {EMAIL}, to{EMAIL}"
    assert masked(scrim, text, command) == f"[ID_MASKED], Blue Birds, [ID_MASKED], {EMAIL}, [EMAIL_MASKED]"


def test_scan_names_the_user_as_the_source(scrim):
    change(scrim, "deny", "--category", "person", "Bluebird")
    line = json.dumps({"id": 1, "text": "森 Bluebird"}).encode()
    result = json.loads(scrim("scan", "--jsonl", "--rules-only", stdin=line).stdout)
    (found,) = result["findings"]
    assert [found[key] for key in ("category", "source", "start", "char_start")] == ["private_person", "user", 4, 2]
    assert result["action"] == "mask"


def test_a_value_that_is_allowed_in_a_phrase_is_not_repeated_from_there(scrim):
    text = "password=Otter-7731x\nthe label Otter-7731x\n"
    assert "Otter" not in masked(scrim, text)
    change(scrim, "allow", "password=Otter-7731x")
    assert masked(scrim, text) == text


def test_a_repeat_within_an_allowed_phrase_is_left(scrim):
    change(scrim, "allow", "label Otter-7731x")
    assert masked(scrim, "password=Otter-7731x\nlabel Otter-7731x") == "password=[CREDENTIAL_MASKED]\nlabel Otter-7731x"


def test_denied_beats_a_policy_that_passes(scrim):
    change(scrim, "deny", "varnek")
    (scrim.home / "config.ini").write_text("[actions]\nemail = pass\nother_pii = pass\n")
    assert masked(scrim, f"Varnek {EMAIL}") == "[ID_MASKED] odile@[ID_MASKED].example"


@pytest.mark.parametrize(
    ("content", "flags"),
    [
        (b"Ayl\xc3\xa9n\nBluebird", []),
        (b"\xef\xbb\xbfAyl\xc3\xa9n\r\n\r\n \t\r\n\xef\xbb\xbf Bluebird \r\n", ["-"]),
        (b"Ayl\xc3\xa9n\rBluebird\r", []),
        ("Aylén\r\nBluebird\r\n".encode("utf-16"), ["--encoding=UTF-16"]),
    ],
)
def test_values_come_from_standard_input(scrim, content, flags):
    assert "2 values" in change(scrim, "deny", *flags, stdin=content)
    assert masked(scrim, "Aylén, Bluebird") == "[ID_MASKED], [ID_MASKED]"


@pytest.mark.parametrize(
    ("args", "content", "words"),
    [
        ([], b"one\r\n\r\n" + b"varnek" * 1000, "line 3: an entry is one line"),
        (["one", " "], b"", "argument 2: an entry"),
        (["--pattern", "one", "(varnek"], b"", "argument 2: the pattern is malformed at byte 7"),
        ([], "varnek".encode("utf-16"), "--encoding"),
        ([], b"varnek\n" * 100_001, "at most 100000"),
    ],
    ids=["long", "blank", "pattern", "utf-16", "many"],
)
def test_a_bad_entry_adds_none_and_is_not_quoted(scrim, args, content, words):
    message = scrim.refuses("deny", *args, stdin=content)
    assert words in message
    assert "varnek" not in message
    assert not scrim.home.exists()


def test_a_value_moves_between_the_lists_and_comes_off_its_own(scrim):
    change(scrim, "deny", "Bluebird", "Heron")
    change(scrim, "allow", "heron")
    assert (entries(scrim, "deny"), entries(scrim, "allow")) == ([["value", "other_pii", "Bluebird"]], [["heron"]])
    message = change(scrim, "deny", "--remove", "BLUEBIRD", "Heron", status=1)
    assert message == "scrim: took 1 value off the deny list; 1 was not on it\n"
    assert (entries(scrim, "deny"), entries(scrim, "allow")) == ([], [["heron"]])


def test_patterns(scrim):
    change(scrim, "deny", "--pattern", r"EMP-\d{6}", "--pattern", r"room \K\d+", "--category=secret")
    text = "EMP-123456 EMP-12 room 41"
    assert masked(scrim, text) == "[CREDENTIAL_MASKED] EMP-12 room [CREDENTIAL_MASKED]"
    change(scrim, "deny", "--remove", "--pattern", r"EMP-\d{6}")
    assert masked(scrim, text) == "EMP-123456 EMP-12 room [CREDENTIAL_MASKED]"


def test_an_env_file_is_followed_as_it_changes(scrim, tmp_path):
    file = tmp_path / ".env"
    file.write_bytes(b'\xef\xbb\xbfBUCKET="plum-store-1"\r\nPORT=3000\r\n')
    change(scrim, "deny", "--env-file", ".env", cwd=tmp_path)
    text = "plum-store-1 plum-store-2 3000"
    assert masked(scrim, text) == "[CREDENTIAL_MASKED] plum-store-2 3000"
    file.write_text("BUCKET=plum-store-2\nOWNER=Zoe\u0308-9")
    assert masked(scrim, text + " Zoë-9") == "plum-store-1 [CREDENTIAL_MASKED] 3000 [CREDENTIAL_MASKED]"
    file.write_text("BUCKET=plum-store-2", encoding="utf-16")
    assert f"{file} is not UTF-8" in scrim.refuses("mask", stdin=text.encode())
    file.unlink()
    assert masked(scrim, text) == text
    assert "took 1 file" in change(scrim, "deny", "--remove", "--env-file", file)


def test_an_env_file_that_gives_nothing_is_told_of(scrim, tmp_path):
    file = tmp_path / "secrets.json"
    assert "cannot read" in scrim.refuses("deny", "--env-file", file)
    file.write_text('{"bucket": "plum-store-1"}')
    assert "warning" in change(scrim, "deny", "--env-file", file)
    os.mkfifo(tmp_path / "pipe")
    assert "not a regular file" in scrim.refuses("deny", "--env-file", tmp_path / "pipe")


def test_values_are_listed_only_on_a_terminal(scrim):
    change(scrim, "deny", "Blue\x1b[2Jbird")
    piped = scrim("deny")
    assert piped.stdout.split()[1:] == [b"value", b"other_pii", b"(hidden)"]
    assert b"--show" in piped.stderr
    with closing(Terminal()) as user:
        user.start(scrim.command("deny"), scrim.env, stdin=user.program_end, stdout=user.program_end)
        user.wait_for("Blue�[2Jbird")


def test_without_lists_no_file_is_made(scrim):
    assert "is empty" in change(scrim, "allow")
    change(scrim, "deny", "--remove", "Bluebird", status=1)
    scrim.ok("scan", "--rules-only")
    assert not scrim.home.exists()


@pytest.mark.parametrize("command", ["scan", "mask", "gate"])
def test_a_damaged_list_fails_the_scan(scrim, command):
    change(scrim, "deny", "Bluebird")
    with closing(sqlite3.connect(scrim.home / "lists/lists.db")) as lists, lists:
        lists.execute("UPDATE entries SET type = 1")
    assert "is damaged" in scrim.refuses(command, "--rules-only", stdin=b"Bluebird")


@pytest.mark.parametrize("command", ["allow", "deny"])
def test_a_value_that_looks_like_an_option_is_not_quoted(scrim, command):
    done = scrim(command, "-quiet-Meadow-88")
    assert done.returncode == 2
    assert b"put -- before" in done.stderr
    assert b"Meadow" not in done.stderr
