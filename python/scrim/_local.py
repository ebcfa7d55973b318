"""The methods, done in this process by libscrim."""

import ctypes
import os
import threading
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from ctypes import c_void_p
from typing import Any, Literal

from . import _library
from ._errors import InputError, ScrimError
from ._library import call, load
from ._methods import Masking, Methods
from ._types import FORMATS, STYLES, Decision, Finding, Result

_Path = str | os.PathLike[str]
_MAX_COUNT = 1_000_000_000
_SCORE_DIGITS = 4  # as in `scrim scan --json`


def _as_string(value: _Path | None, name: str) -> bytes | None:
    encoded = None if value is None else os.fsencode(value)
    if encoded is not None and (not encoded or b"\0" in encoded):
        raise InputError(f"{name} is empty or has a NUL")
    return encoded


def _as_count(value: int | None, name: str) -> int:
    if value is not None and not 1 <= value <= _MAX_COUNT:
        raise InputError(f"{name} must be from 1 to {_MAX_COUNT}")
    return value or 0


def _close_gate(handle: c_void_p, owner: int) -> None:
    # A forked child has none of the threads that closing waits for.
    if os.getpid() == owner:
        load().scrim_gate_close(handle)


class _Gate:
    """A scrim_gate, which belongs to one process and serves one thread at a time."""

    def __init__(self, config: bytes | None, options: _library.Options) -> None:
        self.owner = os.getpid()
        self.lock = threading.Lock()
        self.handle = c_void_p()
        call(load().scrim_gate_open, self.handle, config, options)
        self.close = weakref.finalize(self, _close_gate, self.handle, self.owner)
        # A daemon thread may still be scanning then.
        self.close.atexit = False


class _Job(ExitStack):
    """One text on its way through the library. What it opens is released at the end of the block."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.library = load()
        self.data = text.encode()  # the library borrows it
        self.text = self._handle(self.library.scrim_text_close)
        self.vault = self._handle(self.library.scrim_vault_close)
        self.result = self._handle(self.library.scrim_result_free)
        self.output = _library.Output()
        self.callback(self.library.scrim_output_free, self.output)
        # The writer is the library's own: ctypes would swallow an exception in one of ours, and cut the text short.
        write = ctypes.cast(self.library.scrim_output_write, c_void_p)
        self.writer = _library.Writer(write, ctypes.pointer(self.output))
        call(self.library.scrim_text_from_memory, self.text, self.data, len(self.data))

    def _handle(self, close: Any) -> c_void_p:
        handle = c_void_p()
        self.callback(close, handle)
        return handle

    def open_vault(self, name: str) -> None:
        call(self.library.scrim_vault_open, self.vault, name.encode())

    def scan(self, gate: c_void_p, how: Masking | None = None) -> _library.Decision:
        if how is not None and how.style != "redact":
            self.open_vault(how.vault)
        decision = _library.Decision()
        call(self.library.scrim_gate_scan, gate, self.result, decision, self.text)
        return decision

    def finding(self, index: int) -> Finding:
        found = self.library.scrim_result_finding(self.result, index).contents
        return Finding(
            category=self.library.scrim_category_name(found.category).decode(),
            kind=found.kind.decode(),
            start=found.char_start,
            end=found.char_end,
            byte_start=found.start,
            byte_end=found.end,
            score=round(found.score, _SCORE_DIGITS),
            source=self.library.scrim_source_name(found.source).decode(),
        )

    def mask(self, gate: c_void_p, how: Masking) -> str:
        look = (STYLES[how.style], FORMATS[how.format])
        call(self.library.scrim_gate_mask, gate, self.vault, self.writer, self.text, self.result, *look)
        return self.written()

    def written(self) -> str:
        # Not string_at, whose length is a C int.
        return str((ctypes.c_char * self.output.len).from_address(self.output.bytes or 0), "utf-8")


class Scrim(Methods):
    """Loads the model and the user's configuration. The options are those of the commands, with the same defaults."""

    def __init__(
        self,
        model: _Path | None = None,
        *,
        config: _Path | None = None,
        rules_only: bool = False,
        precision: Literal["int8", "f32"] | None = None,
        kernels: str | None = None,
        device: Literal["cpu", "cuda"] | None = None,
        threads: int | None = None,
        window: int | None = None,
        overlap: int | None = None,
        model_files: _Path | None = None,
        model_timeout: int | None = None,
        allow_remote: bool = False,
    ) -> None:
        self._config = _as_string(config, "config")
        self._options = _library.Options(
            struct_size=ctypes.sizeof(_library.Options),
            model=_as_string(model, "model"),
            rules_only=rules_only,
            precision=_as_string(precision, "precision"),
            kernels=_as_string(kernels, "kernels"),
            device=_as_string(device, "device"),
            threads=_as_count(threads, "threads"),
            window_tokens=_as_count(window, "window"),
            overlap_tokens=_as_count(overlap, "overlap"),
            model_files=_as_string(model_files, "model_files"),
            model_timeout_seconds=_as_count(model_timeout, "model_timeout"),
            allow_remote=allow_remote,
        )
        self._open = _Gate(self._config, self._options)

    def close(self) -> None:
        """Frees the model, once the call that is under way has ended."""
        gate = self._open
        with gate.lock if gate.owner == os.getpid() else ExitStack():
            gate.close()

    def __enter__(self) -> "Scrim":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @contextmanager
    def _turn(self) -> Iterator[c_void_p]:
        gate = self._open
        if gate.owner != os.getpid():
            gate = self._open = _Gate(self._config, self._options)
        with gate.lock:
            if not gate.close.alive:
                raise ScrimError("this Scrim is closed")
            yield gate.handle

    def _scan(self, text: str) -> Result:
        with self._turn() as gate, _Job(text) as job:
            decision = job.scan(gate)
            findings = tuple(map(job.finding, range(job.library.scrim_result_count(job.result))))
            sensitivity = job.library.scrim_result_sensitivity(job.result)
            return Result(findings, round(sensitivity, _SCORE_DIGITS), decision.action.decode())

    def _mask(self, text: str, how: Masking) -> str:
        with self._turn() as gate, _Job(text) as job:
            job.scan(gate, how)
            return job.mask(gate, how)

    def _gate(self, text: str, how: Masking) -> Decision:
        with self._turn() as gate, _Job(text) as job:
            decided = job.scan(gate, how)
            masked = job.mask(gate, how) if decided.may_leave else None
            kind = decided.kind.decode() if decided.kind else None
            return Decision(decided.action.decode(), decided.reason.decode(), kind, masked)

    def _restore(self, text: str, vault: str) -> tuple[str, list[str]]:
        unknown: list[str] = []
        report = _library.Report(lambda _, placeholder: unknown.append(placeholder.decode()))
        with _Job(text) as job:
            job.open_vault(vault)
            call(job.library.scrim_restore, job.vault, job.writer, _library.Unknown(report), job.text)
            return job.written(), unknown
