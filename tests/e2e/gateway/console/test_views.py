"""The console's views and states, in Chromium."""

import re
from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import expect

from ..values import CARD, EMAIL, PASSWORD, SSN, placeholders, shape, traces

VIEWS = ["Requests", "Playground", "Findings", "Policy", "Remembered"]


def go(page, view):
    page.get_by_role("link", name=view).click()
    expect(page.locator("h1")).to_have_text(view)


def test_the_file_that_the_command_opens_signs_in_once(tab, gateway, scrim):
    tab.goto(gateway.url)
    expect(tab.locator("main")).to_contain_text("This console is locked")
    link = scrim.ok("console", "--print").decode()
    (file,) = (scrim.home / "running").glob("*.html")
    tab.goto(file.as_uri(), wait_until="commit")
    expect(tab.locator("main")).to_contain_text("No requests yet")
    assert tab.url == f"{gateway.url}/"
    assert not file.exists()
    tab.evaluate("sessionStorage.clear()")
    tab.goto(link)
    expect(tab.locator("main")).to_contain_text("This link is used up")


def test_a_gateway_that_stops_and_one_that_takes_its_place(page, gateway):
    gateway.stop()
    expect(page.locator("#banner")).to_contain_text("does not answer")
    expect(page.locator("#banner")).to_be_visible()
    gateway.command = [*gateway.command, "--port", str(gateway.port)]
    gateway.start()
    expect(page.locator("main")).to_contain_text("The gateway has restarted")


def test_requests_show_live_and_a_selection_in_one_can_be_denied(page, post, upstream):
    post(f"My SSN is {SSN}").result()
    post(f"🎉 Heron pays with {CARD}").result()
    masked, refused = (page.locator(".request").nth(i) for i in range(2))
    expect(refused).to_contain_text("Refused")
    expect(masked.locator(".action")).to_contain_text("Masked")
    expect(masked.locator(".chips")).to_have_text("Account1")
    expect(masked.locator(".added")).to_contain_text("s")
    masked.locator("summary").click()
    expect(masked.locator(".text")).to_have_text(upstream.last.text("🎉"))
    masked.locator(".block").focus()
    for key in [*["ArrowRight"] * 2, *["Shift+ArrowRight"] * 5, "m"]:
        page.keyboard.press(key)
    expect(page.locator("#toast")).to_have_text("Heron is masked from now on.")
    masked.get_by_role("button", name="Whole body").click()
    assert masked.locator(".text").text_content().encode() == upstream.last.body
    assert not traces(page.content())
    post("Tell heron").result()
    assert shape(upstream.last.text("Tell")) == "Tell [ID]"


def test_the_playground_masks_restores_and_allows(page, upstream):
    go(page, "Playground")
    page.get_by_label("Your text").fill(f"漢字 🎉 {EMAIL}\nDB_PASSWORD={PASSWORD}")
    expect(page.locator(".findings .value")).to_have_text([EMAIL, PASSWORD])
    masked = page.locator(".masked").text_content()
    assert shape(masked) == "漢字 🎉 [EMAIL]\nDB_PASSWORD=[CREDENTIAL]"
    page.get_by_label("A reply").fill(f"<i>Sent</i> to {placeholders(masked)[0]}.")
    expect(page.locator(".output > .text")).to_have_text(f"<i>Sent</i> to {EMAIL}.")
    page.get_by_role("button", name="Always allow").first.click()
    expect(page.locator(".masked")).to_contain_text(EMAIL)
    expect(page.locator(".findings .value")).to_have_text([PASSWORD])
    assert not upstream.requests


def test_entries_of_each_list_are_added_and_taken_back(page, post, upstream, tmp_path):
    (tmp_path / ".env").write_text("REGION=quiet-Meadow-88\n")
    entries = {"Always mask": "Heron", "Always allow": CARD, "Patterns": r"CASE-\d+", ".env files": f"{tmp_path}/.env"}
    text = f"Heron {CARD} CASE-12 quiet-Meadow-88"
    go(page, "Remembered")
    page.get_by_label("Add to Patterns").fill("(")
    page.keyboard.press("Enter")
    expect(page.locator(".fault:visible")).to_contain_text("pattern")
    for n_added, (name, entry) in enumerate(entries.items(), 1):
        page.get_by_label(f"Add to {name}").fill(entry)
        page.keyboard.press("Enter")
        expect(page.locator(".list .value")).to_have_text(list(entries.values())[:n_added])
    post(f"One {text}").result()
    assert shape(upstream.last.text("One")) == f"One [ID] {CARD} [ID] [CREDENTIAL]"
    for n_left in reversed(range(len(entries))):
        page.get_by_role("button", name="Remove").first.click()
        expect(page.locator(".list li")).to_have_count(n_left)
    post(f"Two Heron {CARD} CASE-12").result()
    assert shape(upstream.last.text("Two")) == "Two Heron [ACCOUNT] CASE-12"


@pytest.mark.parametrize("settings", ["iban = reject\n[gate]\nmask_from = 0.8\n"])
def test_chart_policy_and_answers_and_that_each_view_fits_a_narrow_window(page, post):
    page.set_viewport_size({"width": 380, "height": 700})
    go(page, "Findings")
    expect(page.locator(".chart")).to_contain_text("Nothing found")
    post(f"Card {CARD}\nDB_PASSWORD={PASSWORD}").result()
    expect(page.locator(".chart .chip")).to_have_text(["Credential1", "Account1"])
    go(page, "Policy")
    expect(page.locator(".scale")).to_contain_text("0.40 to 0.80")
    expect(page.locator(".facts > div", has_text="iban")).to_contain_text("Refuse")
    expect(page.locator("main")).to_contain_text("Rules alone")
    post(f"My SSN is {SSN}").result()
    go(page, "Remembered")
    expect(page.locator("main")).to_contain_text("1 text remembered")
    page.get_by_role("button", name="Forget them").click()
    expect(page.locator("main")).to_contain_text("None remembered")
    for view in VIEWS:
        go(page, view)
        assert page.evaluate("document.documentElement.scrollWidth") <= 380, view


def test_more_tabs_than_a_browser_has_connections_do_not_stall_it(chromium, gateway, scrim, post):
    with ExitStack() as stack:
        tabs = [stack.enter_context(closing(chromium.new_page())) for _ in range(7)]
        for tab in tabs:
            tab.goto(scrim.ok("console", "--print").decode())
            expect(tab.locator("#status")).to_contain_text("Live")
        expect(tabs[0].locator("main")).to_contain_text("open in newer tabs")
        tabs[0].reload()
        expect(tabs[0].locator("#status")).to_contain_text("Live")
        expect(tabs[5].locator("#status")).to_contain_text("Live")
        sent = post(f"Write to {EMAIL}")
        tabs[-1].locator("dialog.armed").get_by_role("button", name="Send").click()
        assert sent.result().status == 200


@pytest.mark.parametrize(
    ("form", "selected", "denied"),
    [("New text", "Heron", "HeronProd"), ("New text", "Wren", "Wren"), ("Whole body", r"S\\fil", r"NAS\files")],
)
def test_a_selection_is_denied_in_a_form_that_matches(page, post, upstream, form, selected, denied):
    text = r"🎉 HeronProd on NAS\files says \nWren"
    post(text).result()
    page.locator("summary").click()
    page.get_by_role("button", name=form).click()
    page.locator(".block").evaluate(
        """(block, selected) => {
            const node = block.firstChild.firstChild;
            const start = node.data.indexOf(selected);
            getSelection().setBaseAndExtent(node, start, node, start + selected.length);
        }""",
        selected,
    )
    page.get_by_role("button", name="Always mask").click()
    expect(page.locator("#toast")).to_have_text(f"{denied} is masked from now on.")
    post(f"Again {text}").result()
    assert shape(upstream.last.text("Again")) == f"Again {text}".replace(denied, re.sub(r"\w+", "[ID]", denied))
