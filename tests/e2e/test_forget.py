"""scrim forget."""

MASK = ("mask", "--rules-only")


def test_forgotten_value_is_not_restored_and_its_number_is_not_reused(scrim):
    scrim.ok(*MASK, stdin=b"odile@varnek.example tomas@varnek.example")
    done = scrim("forget")
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"scrim: forgot 2 values of the vault 'default'\n")
    assert scrim.ok(*MASK, stdin=b"ines@varnek.example") == b"[EMAIL_3]"
    assert scrim("restore", stdin=b"[EMAIL_1] [EMAIL_3]").stdout == b"[EMAIL_1] ines@varnek.example"


def test_only_the_named_vault_is_emptied(scrim):
    scrim.ok(*MASK, stdin=b"odile@varnek.example")
    scrim.ok(*MASK, "--vault", "work", stdin=b"tomas@varnek.example")
    assert b"forgot 1 value of the vault 'work'" in scrim("forget", "--vault", "work").stderr
    assert scrim("restore", "--vault", "work", stdin=b"[EMAIL_1]").stdout == b"[EMAIL_1]"
    assert scrim.ok("restore", stdin=b"[EMAIL_1]") == b"odile@varnek.example"


def test_nothing_to_forget_is_no_error(scrim):
    done = scrim("forget")
    assert done.returncode == 0
    assert b"forgot 0 values" in done.stderr
