"""`scrim run` as a parent: what its command inherits, signals, the terminal and the exit status."""

import os
import pty
import re
import resource
import select
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from .dialects import says
from .mock import HANG_SECONDS
from .values import EMAIL, SSN, shape, traces

# Defines ask(text) for the script that follows it.
CLIENT = """
import json, os, signal, sys, urllib.request
def ask(text):
    body = json.dumps({"model": "m", "messages": [{"role": "user", "content": text}]}).encode()
    url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
    try:
        reply = urllib.request.urlopen(urllib.request.Request(url, body, {"Content-Type": "application/json"}))
    except urllib.error.HTTPError as error:
        return error.code
    return json.load(reply)["choices"][0]["message"]["content"]
"""


@pytest.fixture
def flags(upstream):
    return ["run", "--rules-only", "--upstream", upstream.url, "--"]


def python(script):
    return [sys.executable, "-ISuc", CLIENT + script]


def test_command_is_served_and_a_count_follows(scrim, flags, upstream):
    upstream.answer = says(lambda request: request.after("Write to "))
    done = scrim(*flags, *python("print(ask('Write to ' + input()))"), stdin=EMAIL.encode())
    assert (done.returncode, done.stdout.decode()) == (0, f"{EMAIL}\n")
    assert shape(upstream.last.text("Write")) == "Write to [EMAIL]"
    assert done.stderr == b"scrim: sent 1 request and masked 1 email address\n"


def test_reports_wait_for_the_end_and_come_once(scrim, flags):
    script = f"print(*(ask('SSN {SSN}') for _ in range(2)), file=sys.stderr)"
    first, report, count = scrim(*flags, *python(script)).stderr.splitlines()
    assert first == b"400 400"
    assert report.startswith(b"scrim: ")
    assert not traces(report)
    assert b"2 refused" in count


def test_command_that_asked_nothing_gets_a_warning(scrim, flags):
    assert scrim(*flags, "true").stderr.startswith(b"scrim: warning: the gateway saw no request")


@pytest.mark.parametrize(("script", "status"), [("exit 0", 0), ("exit 7", 7), ("kill -KILL $$", 137)])
def test_exit_status_is_the_commands(scrim, flags, script, status):
    ignore_children = lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # noqa: E731
    assert scrim(*flags, "sh", "-c", script, preexec_fn=ignore_children).returncode == status


@pytest.mark.parametrize(("program", "status"), [("no-such-program", 127), (os.devnull, 126)])
def test_command_that_cannot_run_ends_as_in_a_shell(scrim, flags, program, status):
    done = scrim(*flags, program)
    assert done.returncode == status
    assert re.fullmatch(f"scrim: cannot run {program}: .+\n", done.stderr.decode())


def test_command_needs_no_dashes_and_keeps_its_options(scrim):
    assert scrim("run", "--rules-only", "printf", "%s|", "--help", "--", "a b").stdout == b"--help|--|a b|"


def test_command_does_not_run_without_a_gateway(scrim):
    assert "name the command" in scrim.refuses("run")
    assert "--upstream" in scrim.refuses("run", "--upstream", "nowhere", "--", "echo", "ran")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_command_inherits_what_it_would_have_without_scrim(scrim, flags):
    def as_the_user_has_it():
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        hard = resource.getrlimit(resource.RLIMIT_CORE)[1]
        resource.setrlimit(resource.RLIMIT_CORE, (hard, hard))

    with open(os.devnull) as own_file:  # noqa: PTH123
        options = {"preexec_fn": as_the_user_has_it, "pass_fds": [own_file.fileno()]}
        for look in (
            ["ls", "/proc/self/fd"],
            ["grep", "-hE", "^Sig[IB]|^Max", "/proc/self/status", "/proc/self/limits"],
        ):
            assert scrim(*flags, *look, **options).stdout == subprocess.check_output(look, **options)


@pytest.mark.parametrize("name", ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2"])
def test_signal_is_passed_on_and_the_gateway_stays(scrim, flags, name):
    script = f"signal.pthread_sigmask(signal.SIG_BLOCK, [signal.{name}]); print(); signal.sigwait([signal.{name}])"
    command = scrim.command(*flags, *python(f"signal.alarm({HANG_SECONDS}); {script}; print(ask('Hi'))"))
    with subprocess.Popen(command, env=scrim.env, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(getattr(signal, name))
        assert process.stdout.read() == b"Done.\n"
    assert process.returncode == 0


class Terminal:
    """An interactive shell, with job control."""

    def __init__(self, fd):
        self.fd = fd
        self.unread = b""

    def type(self, keys):
        os.write(self.fd, keys.encode())

    def expect(self, pattern):
        while not (match := re.search(pattern.encode(), self.unread)):
            assert select.select([self.fd], [], [], HANG_SECONDS)[0], self.unread
            self.unread += os.read(self.fd, 4096)
        self.unread = self.unread[match.end() :]
        return match


@contextmanager
def at_a_terminal(scrim, flags, script):
    words = scrim.command(*flags, *python(script))
    env = scrim.env | {f"W{i}": word for i, word in enumerate(words)}
    ours, theirs = pty.openpty()
    shell = subprocess.Popen(["bash", "--norc", "-i"], env=env, preexec_fn=lambda: os.login_tty(theirs))
    os.close(theirs)
    try:
        terminal = Terminal(ours)
        terminal.type(" ".join(f'"$W{i}"' for i in range(len(words))) + "\n")
        terminal.expect("ready")
        yield terminal
    finally:
        os.close(ours)
        shell.wait(HANG_SECONDS)


def test_ctrl_c_reaches_the_command_once_and_spares_the_gateway(scrim, flags):
    # Scrim handles its signals in turn, so a second SIGINT would be here before SIGUSR1 is.
    script = """
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGUSR1])
print("ready", os.getppid())
signal.sigwait([signal.SIGINT])
print("answer", ask("Hi"))
signal.sigwait([signal.SIGUSR1])
print("pending", len(signal.sigpending()))
"""
    with at_a_terminal(scrim, flags, script) as terminal:
        scrim_pid = int(terminal.expect(r"(\d+)\r")[1])
        terminal.type("\x03")
        terminal.expect("answer Done.")
        os.kill(scrim_pid, signal.SIGUSR1)
        assert terminal.expect(r"pending (\d)")[1] == b"0"
        terminal.expect("sent 1 request")


@pytest.mark.parametrize("keys", ["\x1a", "stop\n"], ids=["ctrl-z", "by-itself"])
def test_stopped_command_gives_the_shell_back_and_goes_on(scrim, flags, keys):
    script = """
print("ready")
if input() == "stop":
    os.kill(os.getpid(), signal.SIGSTOP)
    input()
print("answer", ask("Hi"))
"""
    with at_a_terminal(scrim, flags, script) as terminal:
        terminal.type(keys)
        terminal.expect("Stopped.*\n")
        terminal.type("fg\n")
        terminal.expect("W0")
        terminal.type("go\n")
        terminal.expect("answer Done.")
        terminal.expect("sent 1 request")
