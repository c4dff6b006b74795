import re

from playwright.sync_api import expect

from tests.browser.steps import (
    PHONE,
    become_administrator,
    click,
    click_word,
    drag,
    has_saved,
    join,
    open_campaign,
    point,
    submit,
    swipe,
    upload,
)

STORIES = """\
{"id": "pumps", "text": "Heat pumps warm houses in winter.\\n\\nA compressor moves the refrigerant."}
{"id": "bees", "text": "Honey bees carry pollen between orchards."}
"""


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def tab_to(page, selector):
    for _ in range(15):
        if page.locator(f"{selector}:focus").count():
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab does not reach {selector}")


def by_mouse(page, invite):
    join(page, invite, "mouse")
    drag(page, "Heat pumps")
    click_word(page, "compressor")
    click_word(page, "houses")
    submit(page)
    drag(page, "Honey bees")
    click_word(page, "pollen")
    submit(page)


def by_keyboard(page, invite):
    page.goto(invite)
    tab_to(page, "[name=name]")
    page.keyboard.type("keyboard\n")
    expect(page.get_by_role("link", name="Start labelling")).to_be_focused()
    press(page, "Enter")
    expect(page.locator("#text")).to_be_focused()
    press(page, "Shift+ArrowRight Enter ArrowDown End Enter ArrowLeft Enter Delete Alt+ArrowUp /")
    page.keyboard.type("home heating\n")
    press(page, "Escape Alt+ArrowUp")
    has_saved(page, "Heat pumps", "home heating", "refrigerant")
    tab_to(page, "#phrases .show")
    press(page, "Alt+ArrowDown Delete")
    has_saved(page, "home heating", "refrigerant")
    press(page, "Control+z Control+z Control+y Control+Enter")
    expect(page.locator("#progress")).to_have_text("1 done")
    press(page, "Home ArrowRight Enter Control+Enter")


def by_phone(page, invite):
    join(page, invite, "phone")
    swipe(page, "Heat pumps")
    page.touchscreen.tap(*point(page, "compressor"))
    has_saved(page, "Heat pumps", "compressor")
    page.tap("#submit")
    expect(page.locator("#progress")).to_have_text("1 done")
    page.touchscreen.tap(*point(page, "pollen"))
    page.tap("#submit")


def test_three_annotators_from_an_invite_to_a_comparison_against_their_gold(
    server, new_page, tmp_path
):
    (tmp_path / "stories.jsonl").write_text(STORIES)
    page = new_page()
    become_administrator(page, server)
    upload(page, tmp_path / "stories.jsonl")
    invite = open_campaign(page, completion_code="C0DE")
    click(page, "Dashboard", "link")
    for label, options in [(by_mouse, {}), (by_keyboard, {}), (by_phone, PHONE)]:
        label(theirs := new_page(**options), invite)
        expect(theirs.locator("#code")).to_have_text("C0DE")
    expect(page.locator("#coverage")).to_contain_text("6 of 6 answers")  # with no reload

    click(page, "Gold", "link")
    click(page, "Freeze a gold set")
    expect(page.locator("tbody td:last-child")).to_have_text(["Heat pumps · compressor", "pollen"])

    page.go_back()
    page.get_by_role("link", name="Honey bees").click()
    page.get_by_label("Merge Honey bees").check()
    page.get_by_label("Merge bees").check()
    click(page, "Merge the ticked phrases")
    expect(page.locator(".ballot tbody tr")).to_have_count(2)
    click(page, "Reject pollen")
    expect(page.locator(".ballot")).to_contain_text("rejected")
    click(page, "rule", "link")
    page.select_option("[name=kind]", "union")
    expect(page.locator("tr.chosen")).to_contain_text("every phrase")
    click(page, "Freeze a gold set")
    click(page, "Show the differences")
    expect(page.locator("main")).to_contain_text("2 kept, 4 added, 1 removed")

    page.go_back()
    click(page, "Compare methods against it", "link")
    click(page, "Run and compare")
    page.wait_for_url(re.compile(r"/comparisons/\d+/"), timeout=120_000)
    expect(page.locator("#rules")).to_contain_text("2 documents against stories, version 2")
    assert min(map(float, page.locator("#scores tbody td:last-child").all_inner_texts())) > 0
