"""scrim gate, scan's action, and the configuration that both follow."""

import json
import subprocess
import sys

import pytest

EMAIL = b"write to odile@varnek.example\n"
SSN = b"SSN 219-09-9999\n"
KEY = "\n".join(["-----BEGIN PRIVATE" + " KEY-----", *["Zm9vYmFy7Qx1" * 5] * 3, "-----END PRIVATE KEY-----"]).encode()
ENVIRONMENT = {"PATH": "/usr/bin:/bin", "HOME": "/srv", "SHELL": "/bin/sh", "NOTE": 'a "b\n\nquince', "ZONE": "zebra"}
LOCAL_MODEL = "[local]\nurl = http://127.0.0.1:1\nmodel = small\n"


@pytest.fixture
def configure(scrim):
    def write(content):
        scrim.home.mkdir(exist_ok=True)
        (scrim.home / "config.ini").write_text(content)

    return write


def held_back(scrim, text, status):
    done = scrim("gate", "--rules-only", stdin=text)
    assert (done.returncode, done.stdout, done.stderr.count(b"\n")) == (status, b"", 1)
    return done.stderr.decode()


def scanned(scrim, text, *flags):
    return json.loads(scrim("scan", "--json", *flags, stdin=text).stdout)


def test_text_that_may_leave_is_printed_masked(scrim):
    assert scrim.ok("gate", stdin=b"nothing here\r\n") == b"nothing here\r\n"
    assert scrim.ok("restore", stdin=scrim.ok("gate", stdin=EMAIL)) == EMAIL
    assert scrim.ok("gate", "--style", "redact", "--format", "yaml", stdin=EMAIL) == b"write to <EMAIL_MASKED>\n"


@pytest.mark.parametrize(("text", "kind", "value"), [(SSN, "us_ssn", "9999"), (KEY, "private_key", "Zm9v")])
def test_a_rejection_names_the_kind_and_the_cure(scrim, text, kind, value):
    message = held_back(scrim, text, 4)
    assert f"`{kind} = mask`" in message
    assert value not in message


@pytest.mark.parametrize(
    "command",
    [
        ["env"],
        ["sh", "-c", "export -p"],
        ["bash", "-c", "export -p"],
        ["bash", "-c", "set"],
        ["bash", "-c", "printenv | cat -n"],
        [sys.executable, "-c", "import os; print(os.environ)"],
        [sys.executable, "-c", "import json, os; print(json.dumps(dict(os.environ), indent=1))"],
    ],
)
def test_a_real_dump_is_rejected_and_mask_covers_its_values(scrim, command):
    dump = subprocess.run(command, env=ENVIRONMENT, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE).stdout
    for text in [dump, json.dumps({"output": dump.decode()}).encode()]:
        assert "environment_dump" in held_back(scrim, text, 4)
        masked = scrim.ok("mask", "--rules-only", stdin=text)
        assert [word for word in [b"quince", b"zebra", b"ZONE"] if word in masked] == [b"ZONE"]
        assert scrim.ok("restore", stdin=masked) == text


def test_a_projects_env_file_is_masked(scrim):
    text = b"HOST=db\nPORT=80\nUSER=shop\nDEBUG=1\nPATH=/api\nDB_PASS=plum7731\n"
    assert scrim.ok("gate", "--rules-only", stdin=text) == text.replace(b"plum7731", b"[CREDENTIAL_1]")


def test_sensitive_text_with_paths_stays_local_if_there_is_a_local_model(scrim, configure):
    text = "".join(f"/var/mail/box: to{i}@varnek.example\n" for i in range(10)).encode()
    assert b"[EMAIL_10]" in scrim.ok("gate", "--rules-only", stdin=text)
    configure(LOCAL_MODEL)
    assert "kept local" in held_back(scrim, text, 3)


def test_local_as_an_action_needs_a_local_model(scrim, configure):
    configure("[actions]\nemail = local\n")
    assert "no local model is configured" in held_back(scrim, EMAIL, 4)
    configure("[actions]\nemail = local\n" + LOCAL_MODEL)
    assert "(email)" in held_back(scrim, EMAIL, 3)


def test_ask_means_mask(scrim, configure):
    configure("[actions]\nemail = ask\n")
    assert scanned(scrim, EMAIL)["action"] == "ask"
    assert scrim.ok("gate", stdin=EMAIL) == b"write to [EMAIL_1]\n"


def test_each_record_has_its_action(scrim):
    lines = "".join(json.dumps({"text": text.decode()}) + "\n" for text in [b"hello", EMAIL, SSN])
    results = scrim("scan", "--jsonl", stdin=lines.encode()).stdout.splitlines()
    assert [json.loads(result)["action"] for result in results] == ["pass", "mask", "reject"]


@pytest.mark.parametrize("command", ["mask", "gate"])
def test_a_passed_kind_is_left_though_the_model_sees_it_too(scrim, configure, command):
    configure("[actions]\nemail = pass\n")
    assert scrim.ok(command, stdin=b"Ask Odile Varnek, or " + EMAIL) == b"Ask [PERSON_1], or " + EMAIL
    result = scanned(scrim, EMAIL)
    assert ([f["kind"] for f in result["findings"]], result["action"]) == (["email"], "pass")


def test_a_high_threshold_leaves_only_what_rules_find(scrim, configure):
    configure("[gate]\nask_above = 1\n")
    text = b"The Tomas build failed; "
    assert [f["source"] for f in scanned(scrim, text + EMAIL)["findings"]] == ["model", "rule"]
    assert scrim.ok("mask", stdin=text + EMAIL) == text + b"write to [EMAIL_1]\n"


def test_a_low_threshold_finds_more(scrim, configure):
    text = b"Ask rose or mark in Quillfeld about the KX-515, ticket 48213, due March 3, on host varnek7."
    assert all(f["score"] > 0.4 for f in scanned(scrim, text)["findings"])
    usual = scrim.ok("mask", stdin=text)
    configure("[gate]\nask_above = 0.01\n")
    assert any(f["score"] < 0.4 for f in scanned(scrim, text)["findings"])
    assert scrim.ok("mask", stdin=text).count(b"[") > usual.count(b"[")


@pytest.mark.parametrize("command", ["scan", "mask", "gate"])
def test_a_bad_configuration_stops_the_command(scrim, configure, tmp_path, command):
    configure("[gate]\n\nmask_form = 0.5\n")
    assert "config.ini:3: unknown key 'mask_form'" in scrim.refuses(command, stdin=EMAIL)
    assert "none.ini" in scrim.refuses(command, "--config", tmp_path / "none.ini", stdin=EMAIL)
    (tmp_path / "wide.ini").write_text("[gate]\n", encoding="utf-16")
    assert "save it as UTF-8" in scrim.refuses(command, "--config", tmp_path / "wide.ini", stdin=EMAIL)


def test_a_broken_link_does_not_mean_the_defaults(scrim, tmp_path):
    scrim.home.mkdir()
    (scrim.home / "config.ini").symlink_to(tmp_path / "gone")
    assert "config.ini" in scrim.refuses("gate", stdin=EMAIL)


@pytest.mark.parametrize(("variable", "folder"), [("XDG_CONFIG_HOME", "scrim"), ("HOME", ".config/scrim")])
def test_the_users_file_follows_xdg_and_reading_creates_nothing(scrim, tmp_path, variable, folder):
    def action(*flags):
        env = {"SCRIM_HOME": "", variable: str(tmp_path)}
        return json.loads(scrim("scan", "--json", "--rules-only", *flags, stdin=EMAIL, env=env).stdout)["action"]

    assert action() == "mask"
    assert list(tmp_path.iterdir()) == []
    (tmp_path / folder).mkdir(parents=True)
    (tmp_path / folder / "config.ini").write_text("[actions]\nprivate_email = reject\n")
    assert action() == "reject"
    assert action("--config", "/dev/null") == "mask"
