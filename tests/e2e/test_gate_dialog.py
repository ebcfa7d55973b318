"""The dialog of scrim gate, through a pseudo-terminal."""

import re
import shlex
import signal
import sqlite3
import subprocess
import termios
from contextlib import closing

import pytest
from dialog import BACKSPACE, DOWN, ENTER, ESCAPE, LEFT, RIGHT, SECOND_SCREEN, TAB, UP, Terminal

EMAIL = "odile@varnek.example"
TEXT = f"🎉 森の {EMAIL} about Bluebird\n"
MASKED = "🎉 森の [EMAIL_1] about Bluebird\n"
CARD = "4532019876543215"


@pytest.fixture
def terminal():
    with closing(Terminal()) as opened:
        yield opened


@pytest.fixture
def gate(scrim, terminal):
    """Starts a gate that is unsure of every email address."""

    def start(text=TEXT, *flags, config="", env=None, asks=True):
        configure(scrim, config)
        terminal.start(scrim.command("gate", "--rules-only", *flags), scrim.env | (env or {}), text.encode())
        if asks:
            terminal.wait_for_question()
        return terminal

    return start


@pytest.fixture
def shell(scrim, terminal, tmp_path):
    """A shell with job control, in which $GATE is such a gate on TEXT."""
    configure(scrim, "")
    (tmp_path / "text").write_text(TEXT)
    command = shlex.join(scrim.command("gate", "--rules-only", tmp_path / "text"))
    env = scrim.env | {"GATE": command, "PS1": "$ ", "HISTFILE": "/dev/null"}
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal.program_end)
    terminal.start(["bash", "--norc", "--noediting", "-i"], env, **streams)
    return terminal


def configure(scrim, config):
    scrim.home.mkdir(exist_ok=True)
    (scrim.home / "config.ini").write_text(f"[actions]\nemail = ask\n[gateway]\n{config}")


def count_stored(scrim):
    with closing(sqlite3.connect(scrim.home / "vaults/default/vault.db")) as vault:
        return vault.execute("SELECT (SELECT count(*) FROM entries) + (SELECT count(*) FROM counters)").fetchone()[0]


@pytest.mark.parametrize("flags", [[], ["--style=keyed"], ["--style=redact", "--format=yaml"]])
def test_approval_prints_exactly_what_was_shown(scrim, gate, flags):
    scrim.ok("mask", stdin=b"tomas@quillfeld.example")
    user = gate(f"🎉 森の {EMAIL} {CARD} tomas@quillfeld.example [EMAIL_7]", *flags)
    assert f"🎉 森の >>{EMAIL}<<(1.00) «{CARD}»" in user.shown
    assert "Unsure 1 of 2: email 1.00, masked" in user.shown
    shown = user.preview
    status, printed = user.finish(ENTER)
    assert (status, printed.split()) == (0, shown.split())
    assert "varnek" not in printed


def test_a_marginal_span_of_the_model_is_asked_about(scrim, terminal):
    scrim.home.mkdir()
    (scrim.home / "config.ini").write_text("[gate]\nmask_from = 1\n")
    terminal.start(scrim.command("gate"), scrim.env, b"Please ask Odile Varnek today.")
    terminal.wait_for_question()
    assert re.search(r">>Odile Varnek<<\([01]\.\d\d\)", terminal.shown)
    assert terminal.finish(" ", ENTER) == (0, "Please ask Odile Varnek today.")


@pytest.mark.parametrize(
    ("key", "status"), [("l", 3), (ESCAPE, 4), ("\x03", -signal.SIGINT)], ids=["local", "cancel", "ctrl-c"]
)
def test_without_approval_nothing_is_printed_or_stored(scrim, gate, key, status):
    user = gate()
    user.press("a")
    user.wait_for("always masked")
    assert count_stored(scrim) == 0
    assert user.finish(key) == (status, "")
    assert count_stored(scrim) == 0
    assert not (scrim.home / "lists").exists()


def test_unmasking_holds_for_that_value_alone(gate):
    user = gate(f"{EMAIL} {CARD} tomas@quillfeld.example {EMAIL}")
    user.press(" ", TAB, " ", " ")
    user.wait_for("Unsure 2 of 3")
    assert user.finish(ENTER) == (0, f"{EMAIL} [ACCOUNT_1] [EMAIL_1] {EMAIL}")


def test_edges_move_by_whole_characters(scrim, gate):
    user = gate(f"森👩‍👧 {EMAIL} é森")
    status, printed = user.finish("[[", RIGHT * 2, ENTER)
    assert (status, printed) == (0, "森[EMAIL_1]森")
    assert scrim.ok("restore", stdin=b"[EMAIL_1]").decode() == f"👩‍👧 {EMAIL} é"


def test_edges_stop_at_the_text_at_a_neighbour_and_at_each_other(gate):
    user = gate(f"森 {EMAIL} or {CARD}")
    user.press("[" * 9, RIGHT * 9)
    user.wait_for(f">>森 {EMAIL} or <<(1.00)«{CARD}»")
    assert user.finish(LEFT * 40, "]]", ENTER) == (0, f"[EMAIL_1] {EMAIL} or [ACCOUNT_1]")


def test_selected_text_is_masked_wherever_it_stands(gate):
    user = gate(f"{EMAIL}\n🎉 青い鳥計画 is\n青い鳥計画")
    user.press("s", DOWN, DOWN, UP, RIGHT * 2, " ", RIGHT * 5)
    user.wait_for("🎉 >>青い鳥計画<< is")
    assert user.finish(" ", ENTER) == (0, "[EMAIL_1]\n🎉 [ID_1] is\n[ID_1]")


def test_typed_text_is_masked_or_said_to_be_missing(gate):
    user = gate()
    user.press("tbluebird森", ENTER)
    user.wait_for("does not hold that")
    assert user.finish(BACKSPACE, ENTER, ENTER) == (0, MASKED.replace("Bluebird", "[ID_1]"))


def test_always_is_remembered(scrim, gate):
    assert gate().finish(" a", "tBluebird", ENTER, "a", ENTER) == (0, TEXT.replace("Bluebird", "[ID_1]"))
    assert scrim.ok("mask", "--rules-only", stdin=TEXT.encode()).decode() == TEXT.replace("Bluebird", "[ID_1]")


def test_always_for_part_of_a_word_denies_the_word(scrim, gate):
    text = f"{EMAIL}\nHeronProd\n"
    assert gate(text).finish("s", DOWN, RIGHT, " ", RIGHT * 4, " a", ENTER) == (0, "[EMAIL_1]\nH[ID_1]Prod\n")
    assert scrim.ok("mask", "--rules-only", "--style=redact", stdin=b"See HeronProd") == b"See [ID_MASKED]"


def test_what_the_lists_deny_cannot_be_unmasked(scrim, gate):
    assert scrim("deny", "varnek", "Bluebird").returncode == 0
    user = gate()
    user.press(" ", DOWN, " ")
    user.wait_for("your lists deny it")
    assert user.finish(LEFT, ENTER) == (0, "🎉 森の odile@[ID_1].example about [ID_2]\n")


def test_keys_typed_ahead_or_pasted_do_not_answer(gate, terminal):
    terminal.press(" ", ENTER)
    termios.tcflow(terminal.program_end, termios.TCOOFF)  # holds the dialog up as it is about to appear
    user = gate(asks=False)
    user.wait_until(lambda: user.modes != user.modes_before)
    user.press("still", ENTER)
    termios.tcflow(terminal.program_end, termios.TCOON)
    user.wait_for_question()
    unknown_key = "\x1b[1;5l"
    assert user.finish("\x1b[200~ l\r\x1b[201~", unknown_key, ENTER) == (0, MASKED)


def test_without_an_answer_only_more_is_masked(gate):
    user = gate(config="ask_seconds = 3")
    assert user.finish(" ", "tBluebird", ENTER) == (0, MASKED.replace("Bluebird", "[ID_1]"))
    assert b"nobody answered" in user.process.stderr.read()


@pytest.mark.parametrize(
    ("flags", "options"), [(["--no-ask"], {}), ([], {"config": "unattended = yes"}), ([], {"env": {"TERM": "dumb"}})]
)
def test_it_can_be_told_not_to_ask(gate, flags, options):
    user = gate(TEXT, *flags, asks=False, **options)
    assert (user.finish(), user.received) == ((0, MASKED), b"")


def test_certain_findings_need_no_key(gate):
    user = gate(CARD, asks=False)
    assert (user.finish(), user.received) == ((0, "[ACCOUNT_1]"), b"")


def test_without_a_terminal_it_masks(scrim):
    configure(scrim, "")
    assert scrim.ok("gate", "--rules-only", stdin=TEXT.encode()).decode() == MASKED


def test_text_is_shown_only_as_text(gate):
    hostile = "\x1b]0;title\x07\x1b[2J\x9b1m\r\x08\u202e\u200f\U000e0041"
    user = gate(f"\ufeff{hostile} {EMAIL}\r\nnext", env={"NO_COLOR": "1"})
    assert user.preview == "�]0;title��[2J�1m����� [EMAIL_1]\nnext"
    assert not re.search(rb"\x1b\[[\d;]*m|[\x07\x08]", user.received)
    assert user.finish(ENTER) == (0, f"\ufeff{hostile} [EMAIL_1]\r\nnext")


def test_the_span_stays_in_sight_in_any_window(gate):
    user = gate("森" * 5000 + f" {EMAIL} " + "🎉" * 5000)
    assert b"\x1b[1;33m" in user.received
    user.resize(27, 22)
    user.wait_until(lambda: "\n" + "森" * 13 + "\n" in user.shown and f">>{EMAIL}<<" in user.shown)
    user.wait_until(lambda: "[EMAIL_1]" in user.preview and "Enter approve" in user.shown)
    for size in [(1, 1), (2, 300), (900, 3)]:
        user.resize(*size)
        user.press(RIGHT, LEFT)
        user.read(0.15)
    assert user.finish(ESCAPE) == (4, "")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_puts_the_terminal_back(gate, number):
    user = gate()
    user.process.send_signal(number)
    assert user.finish() == (-number, "")


def test_ctrl_z_puts_the_terminal_back_until_fg(shell):
    shell.press("$GATE | sed s/about/ABOUT/", ENTER)
    shell.wait_for_question()
    shell.press(" \x1a")
    shell.wait_for("Stopped")
    shell.assert_put_back()
    shell.press("fg", ENTER)
    shell.wait_for_question()
    shell.press(ENTER)
    shell.wait_for(f"{EMAIL} ABOUT")


def test_a_job_that_goes_to_the_background_masks(shell):
    shell.press("$GATE | sed s/about/ABOUT/", ENTER)
    shell.wait_for_question()
    shell.press(" \x1a")
    shell.wait_for("Stopped")
    shell.press("bg", ENTER)
    shell.wait_for("[EMAIL_1] ABOUT")
    shell.assert_put_back()


def test_a_background_job_does_not_ask(shell):
    shell.press("$GATE &", ENTER)
    shell.wait_for(MASKED.strip())
    assert SECOND_SCREEN not in shell.received


def test_gates_side_by_side_ask_in_turn(scrim, terminal, tmp_path):
    configure(scrim, "")
    (tmp_path / "text").write_text(TEXT)
    command = shlex.join(scrim.command("gate", "--rules-only", tmp_path / "text"))
    terminal.start(["sh", "-c", f"{command} & {command}; wait"], scrim.env, stdin=subprocess.DEVNULL)
    terminal.wait_for_question()
    assert terminal.received.count(SECOND_SCREEN) == 1
    terminal.press(" ", ENTER)
    terminal.wait_until(lambda: terminal.received.count(SECOND_SCREEN) == 2)
    terminal.wait_for_question()
    assert terminal.finish(ENTER) == (0, TEXT + MASKED)
