"""A user at a pseudo-terminal, whose screen is kept by a terminal emulator."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import termios
import time
from contextlib import suppress

import pyte

PATIENCE_SECONDS = 60
ENTER, ESCAPE, TAB, BACKSPACE = "\r", "\x1b", "\t", "\x7f"
UP, DOWN, RIGHT, LEFT = (f"\x1b[{letter}" for letter in "ABCD")
SECOND_SCREEN, FIRST_SCREEN = b"\x1b[?1049h", b"\x1b[?1049l"


class Terminal:
    """It is the controlling terminal of what it starts, whose input and output stay pipes unless they are given."""

    def __init__(self, columns=80, rows=24):
        self.user_end, self.program_end = pty.openpty()
        self.modes_before = self.modes
        self.screen = pyte.Screen(columns, rows)
        self.stream = pyte.ByteStream(self.screen)
        self.received = b""
        self.process = None
        self.resize(columns, rows)

    def start(self, command, env, text=b"", **streams):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        self.process = subprocess.Popen(command, env=env, preexec_fn=self._take, **(pipes | streams))
        if self.process.stdin:
            self.process.stdin.write(text)
            self.process.stdin.close()

    def _take(self):
        os.setsid()
        fcntl.ioctl(self.program_end, termios.TIOCSCTTY, 0)

    def close(self):
        if self.process:
            with self.process:
                self.process.kill()
        os.close(self.program_end)
        with suppress(OSError):  # a test may have hung up
            os.close(self.user_end)

    @property
    def modes(self):
        return termios.tcgetattr(self.program_end)

    @property
    def shown(self) -> str:
        return "\n".join(row.rstrip() for row in self.screen.display).strip()

    @property
    def preview(self) -> str:
        return self.shown.partition("What would be printed")[2].partition("\n")[2].partition("\n\n")[0]

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        fcntl.ioctl(self.user_end, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def press(self, *keys):
        os.write(self.user_end, "".join(keys).encode())

    def read(self, seconds=0.02):
        while select.select([self.user_end], [], [], seconds)[0]:
            more = os.read(self.user_end, 1 << 16)
            self.received += more
            self.stream.feed(more)

    def wait_until(self, holds):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not holds():
            assert time.monotonic() < deadline, self.shown
            self.read()

    def wait_for(self, words):
        self.wait_until(lambda: words in self.shown)

    def wait_for_question(self):
        self.wait_for("Enter approve")

    def assert_put_back(self):
        assert self.modes == self.modes_before
        assert self.received.count(SECOND_SCREEN) == self.received.count(FIRST_SCREEN)

    def finish(self, *keys) -> tuple[int, str]:
        """Presses the last keys, and gives the exit status and what was printed."""
        self.press(*keys)
        self.wait_until(lambda: self.process.poll() is not None)
        self.read()
        self.assert_put_back()
        return self.process.returncode, self.process.stdout.read().decode()
