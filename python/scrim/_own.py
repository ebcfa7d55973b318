"""The gateways that the user runs. The user's token opens every vault, so whatever else has a port must not get it."""

import fcntl
import os
from pathlib import Path
from urllib.parse import SplitResult, urlsplit

_ENTRY_FORMAT = "1"
_LOCALHOST = ("127.0.0.1", "::1")


def _state_folder() -> Path:
    home = os.environ.get("SCRIM_HOME")
    state = Path(os.environ.get("XDG_STATE_HOME", ""))
    return Path(home) if home else (state if state.is_absolute() else Path("~/.local/state").expanduser()) / "scrim"


def _root_if_running(entry: Path) -> SplitResult | None:
    """A gateway holds a lock on its entry for as long as it lives."""
    with entry.open(errors="replace") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            version, _, root = file.read().partition("\n")
            return urlsplit(root) if version == _ENTRY_FORMAT else None
    return None


def find_own_gateway(wanted: SplitResult) -> tuple[str, str] | None:
    """Its address and the token. `localhost` has two addresses, and another program may listen on the other."""
    folder = _state_folder()
    hosts = _LOCALHOST if wanted.hostname == "localhost" else (wanted.hostname,)
    for entry in folder.glob("running/*.gateway"):
        try:
            root = _root_if_running(entry)
            if root and root.hostname in hosts and (root.scheme, root.port) == (wanted.scheme, wanted.port or 80):
                return root.netloc, (folder / "token").read_text(errors="replace")
        except OSError:
            continue
    return None
