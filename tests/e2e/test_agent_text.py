"""What coding agents send, with the built-in model: values are masked, and paths and code stay whole."""

import json
import random
import shlex

import pytest

LOG = "".join(f"2026-03-04 10:22:0{i} INFO [main] pool size={i} idle=2\n" for i in range(6))
LISTING = (
    "total 48\n-rw-r--r--  1 root root 39150 Mar  3  2025 Makefile\ndrwxr-xr-x  2 root root  4096 Dec  5 14:19 src\n"
)
DIFF = (
    "index 83db48f..bf269f4 100644\n--- a/src/main.c\n@@ -12,7 +12,8 @@\n-    int retries = 3;\n+    int retries = 4;\n"
)
TOOL = "type Args = {\n  // Defaults to 30000, min 10000, max 3600000.\n  timeout?: number;\n  login?: boolean;\n};\n"
SETTINGS = [
    lambda password: f"DB_PASS={password}",
    lambda password: f"DB_PASS='{password}'",
    lambda password: f'DB_PASS="{password}"',
    lambda password: f"2\tDB_PASS={json.dumps(password)}",
    lambda password: f"export DB_PASS={shlex.quote(password)}",
    lambda password: f"password = {password}",
    lambda password: f"  password: {password}",
    lambda password: f'  "password": {json.dumps(password)},',
    lambda password: f"PASSWORD = {password!r}",
]


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("/home/ovarnek/app/main.c", "/home/[PERSON_1]/app/main.c"),
        (r"C:\Users\ovarnek\app", r"C:\Users\[PERSON_1]\app"),
        ("/Users/ovarnek/a, from git.example:ovarnek/a", "/Users/[PERSON_1]/a, from git.example:[PERSON_1]/a"),
        ("postgres://app:plum7731@db.varnek.example/x", "postgres://app:[CREDENTIAL_1]@db.varnek.example/x"),
        (
            "<task-list> risk-assessment-2026 application/json odile@varnek.example",
            "<task-list> risk-assessment-2026 application/json [EMAIL_1]",
        ),
        (LOG + "smtp_password=plum-Otter-7731", LOG + "smtp_password=[CREDENTIAL_1]"),
    ],
)
def test_only_the_value_is_masked(scrim, text, masked):
    assert scrim.ok("mask", stdin=text.encode()).decode() == masked
    assert scrim.ok("restore", stdin=masked.encode()).decode() == text


@pytest.mark.parametrize(
    "text",
    [
        LISTING,
        DIFF,
        TOOL,
        "My profile is at /var/folders/me/79ewpekj1ahqaxw4hkukvjz33_us/T/x.py",
        "/home/runner/work/shop/src/config.py",
        "You are Claude Code. Today's date is 2026-03-04.",
    ],
)
def test_harmless_text_is_unchanged(scrim, text):
    assert scrim.ok("mask", stdin=text.encode()).decode() == text


@pytest.mark.parametrize("env", [{"USER": "quill"}, {"LOGNAME": "CORP\\quill"}, {"HOME": "/data/quill/"}])
def test_the_users_own_name_is_masked_wherever_it_stands(scrim, env):
    text = b"git@forge.example:Quill/shop.git quill_old tranquill"
    assert scrim.ok("mask", "--rules-only", stdin=text) == text
    masked = scrim.ok("mask", "--rules-only", stdin=text, env=env)
    assert masked == b"git@forge.example:[PERSON_1]/shop.git [PERSON_2]_old tranquill"


def test_a_generic_or_short_own_name_is_left(scrim):
    text = b"node is in /app"
    assert scrim.ok("mask", "--rules-only", stdin=text, env={"USER": "node", "LOGNAME": "is", "HOME": "/app"}) == text


def passwords():
    yield 'plum"Otter\\7731'
    chance = random.Random(1)
    for _ in range(40):
        marks = ["".join(chance.choices("\"'\\\"'\\#$!@,;-", k=chance.randint(1, 2))) for _ in range(2)]
        yield f"plum{marks[0]}{chance.choice(['nine', 'tern', 'r2'])}{marks[1]}nut5"


def files_as_tools_return_them():
    """Each as what precedes the password, the password, its line's end and the next line."""
    for password in passwords():
        for setting in SETTINGS:
            line = setting(password)
            start, end = line.index("plum"), len(line.rstrip("\"',"))
            for above in ["", '# it\'s a "long" note\n' * 15]:
                parts = [above + line[:start], line[start:end], line[end:] + "\n", "DEBUG=true\n"]
                for _ in range(3):
                    yield parts
                    parts = [json.dumps(part)[1:-1] for part in parts]
                    parts = ['{"output":"' + parts[0], *parts[1:3], parts[3] + '"}']


def test_rules_cover_a_password_with_quotes_and_backslashes_and_no_more(scrim):
    files = list(files_as_tools_return_them())
    lines = "".join(json.dumps({"text": "".join(parts)}) + "\n" for parts in files)
    results = scrim("scan", "--jsonl", "--rules-only", stdin=lines.encode()).stdout.splitlines()
    for parts, result in zip(files, results, strict=True):
        found = [(f["start"], f["end"]) for f in json.loads(result)["findings"]]
        assert found == [(len(parts[0]), len(parts[0] + parts[1]))], "".join(parts)
