"""scrim scan --jsonl."""

import json

import pytest

EMAIL = "odile@varnek.example"
SCAN = ("scan", "--rules-only", "--jsonl")


def results_of(done):
    assert done.stderr == b""
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_each_record_gets_its_result_in_order(scrim, tmp_path):
    paddings = [*range(700), 300_000, 5]
    path = tmp_path / "records.jsonl"
    path.write_text("".join(json.dumps({"id": n, "text": " " * n + EMAIL}) + "\n" for n in paddings))
    done = scrim(*SCAN, path)
    assert done.returncode == 1
    assert [(r["id"], r["findings"][0]["start"]) for r in results_of(done)] == [(n, n) for n in paddings]


def test_record_gets_what_its_text_gets_alone(scrim):
    texts = ["Hello, my name is Odile Varnek.", "", f"🎉 write to {EMAIL}"]
    lines = "".join(json.dumps({"id": "x", "text": text}) + "\n" for text in texts)
    alone = [json.loads(scrim("scan", "--json", stdin=text.encode()).stdout) | {"id": "x"} for text in texts]
    assert results_of(scrim("scan", "--jsonl", stdin=lines.encode())) == alone


@pytest.mark.parametrize(
    "spelling", ['"a-1"', '"森\\"\\u0000"', "0", "-7", "18446744073709551615", "0.10", "true", "null", '[1, {"id": 2}]']
)
def test_id_keeps_its_spelling(scrim, spelling):
    lines = [
        f'{{"id":{spelling},"text":""}}',
        f'{{"more": {{"id": 9}}, "text": "\\"id\\": 8",\t"\\u0069d" : {spelling}}}',
    ]
    output = scrim.ok(*SCAN, stdin="\n".join(lines).encode()).decode()
    assert [line.partition(',"findings"')[0] for line in output.splitlines()] == [f'{{"id":{spelling}'] * 2


def test_control_characters_in_an_id_are_escaped(scrim):
    output = scrim.ok(*SCAN, stdin='{"id":[\r"\x9b\u2028"],"text":""}'.encode())
    assert output.startswith(b'{"id":["\\u009b\\u2028"],')


def test_missing_id_is_null(scrim):
    assert json.loads(scrim.ok(*SCAN, stdin=b'{"text": "hello"}'))["id"] is None


def test_byte_order_mark_crlf_and_blank_lines_are_allowed(scrim):
    lines = '\ufeff{"id": 1, "text": "a"}\r\n\r\n \t\n  {"id": 2, "text": "b"} \r\n\n'
    done = scrim(*SCAN, stdin=lines.encode())
    assert ([r["id"] for r in results_of(done)], done.returncode) == ([1, 2], 0)


@pytest.mark.parametrize("lines", [b"", b"\n\n"])
def test_no_records_give_no_output(scrim, lines):
    assert scrim.ok(*SCAN, stdin=lines) == b""


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('{"id": 1, "text": "Varnek', "is not valid JSON"),
        ('{"id": 1, "text": Varnek}', "is not valid JSON"),
        ('{"id": 1, "text": ""} "Varnek"', "is not valid JSON"),
        ('{"id": 1, "text": "Varnek \\ud83c"}', "is not valid JSON"),
        pytest.param("[" * 100_000, "is not valid JSON", id="deep"),
        ('["Varnek"]', 'has no string named "text"'),
        ('{"id": 1, "body": "Varnek"}', 'has no string named "text"'),
        ('{"id": 1, "text": ["Varnek"]}', 'has no string named "text"'),
        ('{"id": 1, "text": "Varnek", "text": ""}', "has the same key twice"),
        ('{"id": 1, "text": "\\u0000Varnek"}', "has a NUL"),
    ],
)
def test_bad_line_is_named_before_any_output_and_never_quoted(scrim, line, words):
    message = scrim.refuses(*SCAN, stdin=b'{"id": 0, "text": "fine"}\n\n' * 1000 + line.encode())
    assert f"standard input, line 2001, {words}" in message
    assert "Varnek" not in message
