"""scrim eval."""

import json
import subprocess
import sys

import pytest


def span(start, end, label):
    return {"start": start, "end": end, "label": label}


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


# Rules find each address of 11 characters, the phone's 13 and the IP address's 12, and no name.
LABELLED = lines(
    {
        "lang": "en",
        "text": "🎉 Odile V: o@b.example",
        "spans": [span(2, 9, "private_person"), span(11, 22, "private_email")],
    },
    {"lang": "en", "text": "t@b.example 203.0.113.57", "spans": []},
    {
        "lang": "fr",
        "text": "<u@b.example> v@b.example",
        "spans": [span(0, 13, "private_email"), span(14, 25, "ignore")],
    },
    {"lang": "fr", "text": "+44 20 7946 0958", "spans": [span(0, 16, "account_number"), span(0, 3, "account_number")]},
)


def figures(scrim, *args, **options):
    return json.loads(scrim.ok("eval", "--rules-only", "--json", *args, **options))


def test_figures_follow_from_the_counted_characters(scrim):
    def row(spans, hits, misses, false_alarms, leaks, masked, characters=87):
        exact = {
            "spans": spans,
            "precision": hits / max(hits + false_alarms, 1),
            "recall": hits / (hits + misses),
            "f1": 2 * hits / (2 * hits + misses + false_alarms),
            "leak_rate": leaks / spans,
            "masked_per_1000": 1000 * masked / characters,
        }
        return {key: round(value, 3) for key, value in exact.items()}

    assert figures(scrim, stdin=LABELLED) == row(5, 35, 8, 11, 1, 69) | {
        "file": "standard input",
        "categories": {
            "private_person": row(1, 0, 6, 0, 1, 0),
            "private_email": row(2, 22, 2, 11, 0, 44),
            "private_phone": {"spans": 0, "masked_per_1000": 149.425},
            "private_url": {"spans": 0, "masked_per_1000": 137.931},
            "account_number": row(2, 13, 0, 0, 0, 0),
        },
        "languages": {"en": row(2, 11, 6, 11, 1, 34, 46), "fr": row(3, 24, 2, 0, 0, 35, 41)},
    }


def test_table_has_a_part_for_each_file(scrim, tmp_path):
    (tmp_path / "a").write_bytes(b"\xef\xbb\xbf" + LABELLED.replace(b"\n", b"\r\n\r\n"))
    (tmp_path / "b").write_bytes(lines({"text": "to o@b.example today", "spans": []}))
    rows = [line.split() for line in scrim.ok("eval", "--rules-only", "a", "b", cwd=tmp_path).decode().splitlines()]
    assert [row for row in rows if row[0] in ("a", "b", "all")] == [
        ["a"],
        ["all", "5", "0.761", "0.814", "0.787", "0.200", "793.103"],
        ["b"],
        ["all", "0", "-", "-", "-", "-", "550.000"],
    ]


def test_errors_show_their_text_only_when_asked(scrim):
    places = ["standard input:1: leak private_person 2-9", "standard input:2: false_alarm private_email 0-11"]
    assert scrim.ok("eval", "--rules-only", "--errors", stdin=LABELLED).decode().splitlines() == places
    shown = scrim.ok("eval", "--rules-only", "--errors", "--show", stdin=LABELLED).decode().splitlines()
    assert shown == [f"{places[0]} Odile V", f"{places[1]} t@b.example"]


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({}, 'no list named "spans"'),
        ({"spans": [], "lang": 'e"n'}, "no tag"),
        ({"spans": [span(0, 2, "PER")]}, "neither a category"),
        *[
            ({"spans": [span(*ends, "secret")]}, "not a range")
            for ends in [(0, 6), (-1, 2), (3, 2), (0, 1.5), ("0", 2)]
        ],
    ],
)
def test_bad_label_is_refused_with_its_line(scrim, members, words):
    message = scrim.refuses("eval", "--rules-only", stdin=LABELLED + lines({"text": "Renée"} | members))
    assert "line 5" in message
    assert words in message
    assert "Renée" not in message


@pytest.mark.parametrize(
    "name", ["ja_privacy_filter", "openmed_i18n", "pl_pii_bench", "secrets_pii_anon_code", "neg_tool_logs"]
)
def test_figures_equal_those_of_the_reference_scorer(scrim, shared, name):
    path = shared / "corpora" / f"{name}.jsonl"
    findings = scrim("scan", "--rules-only", "--jsonl", path).stdout
    expected = json.loads(subprocess.check_output([sys.executable, shared / "score.py", path], input=findings))
    assert expected.pop("set") == name
    found = figures(scrim, path)
    assert {key: found[key] for key in expected} == expected
