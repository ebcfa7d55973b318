"""scrim console"""

import os
import re
import subprocess
import sys
import time

import pytest

from ..serving import Client
from .desk import Desk

LINK = re.compile(r"http://127\.0\.0\.1:(\d+)/#ticket=([0-9a-f]{64})")


def links(scrim, *flags):
    """Each gateway's port, with a ticket for it."""
    lines = scrim.ok("console", "--print", *flags).decode().splitlines()
    return {int(port): ticket for port, ticket in (LINK.fullmatch(line).groups() for line in lines)}


def redeem(gateway, ticket):
    return Desk(gateway, "").send("session", ticket=ticket)


def test_without_a_gateway_it_says_how_to_start_one(scrim):
    assert "scrim serve" in scrim.refuses("console")
    assert not scrim.home.exists()


def test_serve_mentions_it(gateway):
    assert "`scrim console`" in gateway.stop()


def test_a_ticket_works_once_and_gives_a_token_that_ends_with_the_gateway(gateway, token, scrim):
    ticket = links(scrim)[gateway.port]
    assert Desk(gateway, ticket).send("policy").status == 401
    own = redeem(gateway, ticket).json["token"]
    assert redeem(gateway, ticket).status == 401
    assert own != token
    assert Desk(gateway, own).send("policy").status == 200
    gateway.restart()
    assert Desk(gateway, own).send("policy").status == 401


def test_an_old_ticket_is_refused_and_removed(gateway, scrim):
    ticket = links(scrim)[gateway.port]
    (page,) = (scrim.home / "running").glob("*.html")
    os.utime(page, (0, time.time() - 11 * 60))
    assert redeem(gateway, ticket).status == 401
    links(scrim)
    assert not page.exists()


def test_each_of_several_gateways_has_tickets_of_its_own(gateway, serve, scrim):
    other = serve("--rules-only")
    tickets = links(scrim)
    assert set(tickets) == {gateway.port, other.port}
    assert redeem(other, tickets[gateway.port]).status == 401
    assert redeem(other, tickets[other.port]).status == 200
    assert list(links(scrim, "--port", other.port)) == [other.port]
    assert "no gateway of yours is on port 1;" in scrim.refuses("console", "--port", 1)


def test_a_killed_gateway_is_forgotten_whatever_now_has_its_port(gateway, scrim, tmp_path, upstream):
    gateway.kill()
    command = scrim.command("serve", "--rules-only", "--port", gateway.port, "--upstream", upstream.url)
    env = scrim.env | {"SCRIM_HOME": str(tmp_path / "stranger")}
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE) as stranger:
        try:
            assert b"listening" in stranger.stderr.readline()
            assert "no gateway is running" in scrim.refuses("console", "--print")
        finally:
            stranger.terminate()
    assert not list((scrim.home / "running").iterdir())
    gateway.start()


def test_the_gateway_of_run_is_found_until_it_is_killed_though_its_command_lives(scrim, upstream):
    command = scrim.command("run", "--rules-only", "--upstream", upstream.url, "--", "sh", "-c", "echo up; read line")
    with subprocess.Popen(command, env=scrim.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
        assert run.stdout.readline() == b"up\n"
        ((port, ticket),) = links(scrim).items()
        assert redeem(Client(port), ticket).status == 200
        run.kill()
        run.wait()
        assert "no gateway is running" in scrim.refuses("console")


def test_the_browser_is_given_a_private_file_and_no_secret(gateway, scrim, tmp_path):
    browser = tmp_path / "my browser"
    browser.write_text(f'#!/bin/sh\necho "$@" > "{tmp_path}/arguments"\n')
    browser.chmod(0o700)
    done = scrim("console", env={"BROWSER": str(browser)})
    assert (done.returncode, done.stdout) == (0, b"")
    assert f"opened the console of {gateway.url}".encode() in done.stderr
    (page,) = (scrim.home / "running").glob("*.html")
    assert (tmp_path / "arguments").read_text() == f"{page.resolve()}\n"
    assert page.stat().st_mode & 0o777 == 0o600
    assert LINK.search(page.read_text())[2] not in str(page)


@pytest.mark.parametrize("browser", ["false", "/no/such/browser", *([""] if sys.platform == "linux" else [])])
def test_without_a_browser_it_prints_the_link(gateway, scrim, browser):
    done = scrim("console", env={"BROWSER": browser})
    assert done.returncode == 0
    assert b"no browser could be started" in done.stderr
    assert redeem(gateway, LINK.fullmatch(done.stdout.decode().strip())[2]).status == 200
