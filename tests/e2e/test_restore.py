"""scrim restore."""

import pytest

EMAIL = b"odile@varnek.example"


@pytest.fixture(autouse=True)
def first_email_is_issued(scrim):
    assert scrim.ok("mask", "--rules-only", stdin=EMAIL) == b"[EMAIL_1]"


def test_reply_in_a_file_gets_its_values(scrim, tmp_path):
    reply = tmp_path / "reply.txt"
    reply.write_bytes(b"I wrote to [EMAIL_1].\r\nIs [ email_1 ] right?")
    assert scrim.ok("restore", reply) == b"I wrote to %s.\r\nIs %s right?" % (EMAIL, EMAIL)


def test_placeholder_never_issued_is_left_and_reported_once(scrim):
    done = scrim("restore", stdin=b"[EMAIL_2] [EMAIL_1] [PERSON_7] [email_2] [EMAIL_2]")
    assert done.returncode == 0
    assert done.stdout == b"[EMAIL_2] %s [PERSON_7] [email_2] [EMAIL_2]" % EMAIL
    assert done.stderr.decode().splitlines() == [
        "scrim: [EMAIL_2] is not in this vault, and was left as it is",
        "scrim: [PERSON_7] is not in this vault, and was left as it is",
    ]


def test_vaults_are_kept_apart(scrim):
    assert scrim.ok("mask", "--rules-only", "--vault", "work", stdin=b"tomas@varnek.example") == b"[EMAIL_1]"
    assert scrim.ok("restore", "--vault", "work", stdin=b"[EMAIL_1]") == b"tomas@varnek.example"
    assert scrim.ok("restore", stdin=b"[EMAIL_1]") == EMAIL


def test_value_without_a_form_in_the_encoding_is_refused(scrim):
    masked = scrim.ok("mask", "--rules-only", stdin="postgres://app:plum森7731@localhost/x".encode())
    message = scrim.refuses("restore", "--encoding", "CP1252", stdin=b"filler " * 20_000 + masked)
    assert "no form in CP1252" in message
    assert "森" not in message
