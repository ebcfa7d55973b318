"""The Python package, in process and as a client, against the commands."""

import importlib
import json
import multiprocessing
import pickle
import shutil
import sys
import threading

import pytest
from model_servers import Vllm
from networks import write_small

from ..mock import HANG_SECONDS, Reply, Upstream
from ..test_concurrency import at_once
from ..values import CARD, EMAIL, LOGIN, NAME, SSN, traces
from .spec import ROOT

CONFIG = "[actions]\npayment_card = pass\niban = local\n[local]\nurl = http://127.0.0.1:1\nmodel = small\n"
TEXTS = {
    "": "pass",
    f"\ufeff😀 e\u0301 Ask {NAME} to write to {EMAIL}.\r\n": "mask",
    f"{CARD}": "pass",
    f"see /srv/{LOGIN}/notes": "mask",
    "the project quince-falcon, and open@desk.example": "mask",
    "pay GB82 WEST 1234 5698 7654 32": "local",
    f"SSN {SSN}": "reject",
    "PATH=/usr/bin:/bin\nHOME=/srv\nSHELL=/bin/sh\nPWD=/srv\nZONE=zebra\n": "reject",
}


@pytest.fixture(scope="module")
def package(build, tmp_path_factory):
    """The sources, with the library that is already built."""
    site = tmp_path_factory.mktemp("site")
    shutil.copytree(ROOT / "python/scrim", site / "scrim")
    name = "libscrim.dylib" if sys.platform == "darwin" else "libscrim.so"
    (site / "scrim" / name).symlink_to(build / name)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(site)
        yield importlib.import_module("scrim")


@pytest.fixture(autouse=True)
def same_user(scrim, monkeypatch):
    scrim.env["USER"] = LOGIN
    for name in ("USER", "SCRIM_HOME"):
        monkeypatch.setenv(name, scrim.env[name])
    scrim.home.mkdir(0o700)
    (scrim.home / "config.ini").write_text(CONFIG)


@pytest.fixture(params=["in process", "client"])
def api(request, package, serve):
    return package.Client(serve().url) if request.param == "client" else package.Scrim()


def test_it_gives_what_the_commands_give(api, scrim):
    # After it was opened, as the lists may change under it.
    assert scrim("deny", "quince-falcon").returncode == scrim("allow", "open@desk.example").returncode == 0
    for text, action in TEXTS.items():
        printed = json.loads(scrim("scan", "--json", stdin=text.encode()).stdout)
        result = api.scan(text)
        assert (result.action, result.sensitivity) == (printed["action"], printed["sensitivity"])
        assert [
            (f.category, f.kind, f.byte_start, f.byte_end, f.start, f.end, f.score, f.source) for f in result.findings
        ] == [tuple(f.values()) for f in printed["findings"]]

        masked = api.mask(text)
        assert masked == scrim.ok("mask", stdin=text.encode()).decode()
        assert api.restore(masked) == text

        decision, done = api.gate(text), scrim("gate", stdin=text.encode())
        assert decision.action == action
        assert decision.text == (done.stdout.decode() if done.returncode == 0 else None)
        assert done.returncode == 0 or f"because {decision.reason} ({decision.kind})" in done.stderr.decode()


def test_offsets_index_the_string(api):
    text = f"😀𝒳 é {EMAIL} 😀"
    assert [text[f.start : f.end] for f in api.scan(text).findings] == [EMAIL]


def test_styles_formats_and_vaults_are_the_commands(api, package, scrim):
    text = f'{{"to": "{EMAIL}", "phone": "+44 20 7946 0958", "pin": 536904399, "password": "a,b-Otter-7731"}}'
    types = sys.modules["scrim._types"]
    choices = [{"style": style} for style in types.STYLES] + [{"format": format} for format in types.FORMATS]
    for choice in choices:
        flags = [f"--{name}={value}" for name, value in choice.items()]
        printed = scrim.ok("mask", "--vault=job", *flags, stdin=text.encode()).decode()
        assert api.mask(text, vault="job", **choice) == printed
    assert api.restore("[EMAIL_1]", vault="job") == EMAIL
    with pytest.warns(package.UnknownPlaceholderWarning, match=r"default.*\[EMAIL_1\]"):
        assert api.restore("[EMAIL_1]") == "[EMAIL_1]"


def test_bad_input_is_refused_with_its_cause(api, package):
    for method in (api.scan, api.mask, api.restore, api.gate):
        for text, words in [(f"😀{EMAIL}\0", "NUL at index 21"), (f"\udcff{EMAIL}", "lone surrogate at index 0")]:
            with pytest.raises(package.InputError, match=words) as raised:
                method(text)
            assert not traces(repr(raised.value))
        with pytest.raises(TypeError, match="must be a str, not bytes"):
            method(b"text")
    for name, value in [("style", "bold"), ("format", "xml"), ("vault", "../up"), ("vault", "job\0b"), ("vault", "")]:
        with pytest.raises(package.InputError, match=name):
            api.mask(EMAIL, **{name: value})


def test_threads_may_share_it(api):
    texts = [f"Ask {NAME} to write to user{index}@varnek.example. " * 20 for index in range(8)]
    masked = at_once(lambda index: api.mask(texts[index]), len(texts))
    assert not traces("".join(masked))
    assert at_once(lambda index: api.restore(masked[index]), len(texts)) == texts


def test_the_gil_is_released_and_the_options_arrive(package, tmp_path):
    """The model server is a thread of this process, and could not answer otherwise."""
    with Vllm() as server:
        own = package.Scrim(server.url, model_files=write_small(tmp_path / "model"), window=48, model_timeout=1)
        own.scan("Hello. " * 20)
        assert server.longest(server.requests[-1]) == 48
        ended = threading.Event()
        server.answer = lambda request: ended.wait(HANG_SECONDS) and Reply()
        with pytest.raises(package.ScrimError, match="--model-timeout"):
            own.mask("Hello.")
        ended.set()


def test_what_cannot_be_opened_raises(package, tmp_path):
    for options, words in [
        ({"model": tmp_path / "absent"}, "absent"),
        ({"config": tmp_path / "absent.ini"}, "absent.ini"),
        ({"threads": -1}, "threads"),
        ({"model": "builtin\0"}, "NUL"),
    ]:
        with pytest.raises(package.ScrimError, match=words):
            package.Scrim(**options)
    with package.Scrim(rules_only=True) as own:
        assert own.mask(f"{NAME}, {EMAIL}") == f"{NAME}, [EMAIL_1]"
    with pytest.raises(package.ScrimError, match="closed"):
        own.scan("")


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_may_use_it_and_close_it(package):
    own = package.Scrim(threads=2)

    def work():
        with own:
            assert own.mask(f"Ask {NAME}.") == "Ask [PERSON_1]."

    # As when another thread is scanning at that moment.
    with own._open.lock:
        child = multiprocessing.get_context("fork").Process(target=work, daemon=True)
        child.start()
    child.join(HANG_SECONDS)
    assert child.exitcode == 0
    assert own.restore("[PERSON_1]") == NAME


def test_the_client_uses_no_proxy_and_follows_no_redirect(package, gateway, monkeypatch):
    with Upstream(lambda request: Reply(status=307, headers={"Location": f"{gateway.url}/v1/scan"})) as other:
        for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
            monkeypatch.setenv(name, other.url)
        assert package.Client(f"{gateway.url}/").mask(EMAIL) == "[EMAIL_1]"
        assert not other.requests
        with pytest.raises(package.ServerError, match="answered 307"):
            package.Client(other.url).scan(EMAIL)


def test_the_clients_own_token_goes_to_loopback_alone(package, serve):
    exposed = serve("--rules-only", "--bind", "0.0.0.0")
    unnamed = f"http://0.0.0.0:{exposed.port}"
    with pytest.raises(package.ServerError, match="X-Scrim-Token is missing") as raised:
        package.Client(unnamed).scan(EMAIL)
    assert pickle.loads(pickle.dumps(raised.value)).status == 401
    assert package.Client(unnamed, token=f"{exposed.token}\r\n").mask(EMAIL) == "[EMAIL_1]"
    assert package.Client(f"http://localhost:{exposed.port}").mask(EMAIL) == "[EMAIL_1]"
    exposed.stop()
    with pytest.raises(package.ServerError, match="is `scrim serve` running"):
        package.Client(exposed.url).scan(EMAIL)


def test_another_program_on_loopback_does_not_get_the_token(package, gateway, scrim):
    with Upstream(lambda request: Reply(status=404)) as other:
        (scrim.home / "running/0-killed.gateway").write_text(f"1\n{other.url}")
        with pytest.raises(package.ServerError, match="answered 404"):
            package.Client(other.url).mask("Hello.")
        assert gateway.token.encode() not in other.last.raw


@pytest.mark.parametrize("url", ["localhost:8002", "ftp://localhost", "http://localhost:x", "http://:b@localhost", ""])
def test_the_client_refuses_what_is_no_root(package, url):
    with pytest.raises(package.InputError, match="server's root"):
        package.Client(url)
