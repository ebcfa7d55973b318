"""Real clients against a mock. They run only where they can reach nothing else: `unshare -rn pytest THIS_FOLDER`."""

import fcntl
import socket
import struct
import subprocess

import pytest

from ..dialects import says
from ..mock import HANG_SECONDS, Upstream
from .project import ENTRIES, Project, after, traces

SIOCSIFFLAGS, IFF_UP = 0x8914, 1


def is_cut_off() -> bool:
    return [name for _, name in socket.if_nameindex()] == ["lo"]


collect_ignore_glob = [] if is_cut_off() else ["test_*.py"]


@pytest.fixture(scope="session", autouse=True)
def loopback_alone():
    assert is_cut_off(), "run these in a network namespace, as the Makefile does"
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture
def decoy():
    """A server that the user's other settings point to, and that must hear nothing."""
    with Upstream(says("This went past Scrim.")) as mock:
        yield mock
    assert not [request.path for request in mock.requests]


@pytest.fixture
def run(scrim, project, upstream):
    """Runs a client in the project through `scrim run`, and checks that no part of a value reached the mock."""

    def run_client(*command, root=upstream.url, typed=""):
        env = project.env | {"SCRIM_HOME": str(scrim.home)}
        flags = ["--upstream", root] if root else []
        # Unlike a kill, this signal is passed on, and so leaves no client running.
        words = ["timeout", str(3 * HANG_SECONDS), *scrim.command("run", *flags, "--", *command)]
        done = subprocess.run(words, cwd=project.path, env=env, input=typed.encode(), capture_output=True)
        assert not [trace for request in upstream.requests for trace in traces(request.raw)]
        return done

    return run_client


@pytest.fixture
def does_the_job(run, project):
    def check(*command, **options):
        done = run(*command, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        assert project.file.read_bytes() == after(ENTRIES).encode(), done.stdout + done.stderr
        assert b"and masked" in done.stderr
        return done

    return check
